-- Cover from the frost, and something to make the Warden run into.
---@type skulk.Definition
return { tags = { "wall" }, body = { w = 32, h = 32, type = "static", hides = true } }
