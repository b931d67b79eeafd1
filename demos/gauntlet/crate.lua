---@type skulk.Definition
return { body = { w = 20, h = 20, mass = 0.3, friction = 0.7, rotation = true } }
