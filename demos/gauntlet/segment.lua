-- A piece of the worm.

---@type skulk.Definition
return {
  tags = { "worm" },
  body = { radius = 8, mass = 0.4, friction = 0.1, rotation = true, ignores = { "worm" } },
}
