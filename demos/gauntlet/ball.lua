-- The head of the flail.

---@type skulk.Definition
return {
  tags = { "weapon" },
  body = { radius = 9, mass = 3, elasticity = 0.5, friction = 0.5, damping = 1 },
  on = { bump = require "strike" },
}
