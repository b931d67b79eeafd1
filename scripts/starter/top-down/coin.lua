-- A type with no states is a prop.

---@type skulk.Definition
return { tags = { "coin" }, body = { radius = 5, type = "static", solid = false } }
