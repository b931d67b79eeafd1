-- headless.c again, for the stock interpreter:   lua5.4 host.lua scripts/yard.lua
local skulk = require "skulk"

local health = 100
local yard <close> = assert(skulk.create {
  seed = 1,
  log = function(level, message) io.stderr:write(level, ": ", message, "\n") end,
})
yard:register_function("hurt", function(_, amount) health = health - amount end)
yard:register_action("swing")
assert(yard:load_scene(arg[1] or "scripts/yard.lua"))
local player = assert(yard:spawn("puppet", { x = 100, y = 160, tags = { "player" } }))

for tick = 1, 240 do
  if tick <= 150 then yard:move(player, 100 + tick, 160) end
  assert(yard:step())
  for _, event in ipairs(yard:events()) do
    local who = event.actor_name or "someone"
    if event.kind == "state" then print(("%3d  %s enters %s"):format(tick, who, event.state)) end
    if event.kind == "emit" then print(("%3d  %s emits %s"):format(tick, who, event.name)) end
    if event.kind == "action" then yard:finish_action(event.action) end
  end
end
print("health: " .. health)
