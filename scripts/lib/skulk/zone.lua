-- What world:zone spawns: a place with no body, whose sensor is `inside`.
-- An actor that sends it "watch" is sent "zone" at once, and again whenever anything enters or leaves.

---@param self skulk.Actor
local function tell_watchers(self)
  for id, watcher in pairs(self.mem.watchers or {}) do
    if watcher:alive() then
      watcher:send("zone", self)
    else
      self.mem.watchers[id] = nil
    end
  end
end

---@type skulk.Definition
return {
  params = { w = 1, h = 1, radius = false, shapes = false, tag = false },
  sensors = function(params)
    if params.shapes then return { inside = { shapes = params.shapes, tag = params.tag } } end
    if params.radius then return { inside = { radius = params.radius, tag = params.tag } } end
    return { inside = { w = params.w, h = params.h, tag = params.tag } }
  end,
  on = {
    ["inside.enter"] = tell_watchers,
    ["inside.exit"] = tell_watchers,
    watch = function(self, watcher)
      self.mem.watchers = self.mem.watchers or {}
      self.mem.watchers[watcher.id] = watcher
      watcher:send("zone", self)
    end,
  },
}
