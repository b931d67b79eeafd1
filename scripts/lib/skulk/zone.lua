-- What world:zone spawns: a place with no body, whose sensor is `inside`.

---@type skulk.Definition
return {
  params = { w = 1, h = 1, tag = false },
  sensors = function(params)
    return { inside = { w = params.w, h = params.h, tag = params.tag } }
  end,
}
