-- A type with no states is a prop.

---@type skulk.Definition
return { tags = { "goal" }, body = { w = 8, h = 16, type = "static", solid = false } }
