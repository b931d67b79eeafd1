-- A body with no script, for what the host's own code moves.

---@type skulk.Definition
return {
  params = { radius = 8, w = false, h = false, type = "kinematic", solid = true },
  body = function(params)
    if params.w or params.h then
      return { w = params.w, h = params.h, type = params.type, solid = params.solid }
    end
    return { radius = params.radius, type = params.type, solid = params.solid }
  end,
}
