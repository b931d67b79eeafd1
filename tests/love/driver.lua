-- Goes after a game's conf.lua. An error ends the program, and play.lua takes the place of the main loop.
local configure = love.conf

function love.conf(settings)
  if configure then configure(settings) end
  settings.identity, settings.modules.audio = "game", false
  if os.getenv("DISPLAY") == "" then settings.modules.window, settings.modules.graphics = false, false end
end

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

function love.run()
  if love.load then love.load({}) end
  if love.filesystem.getInfo("play.lua") then love.filesystem.load("play.lua")() end
  return function() return 0 end
end
