local love = require "love"

---@param settings table
function love.conf(settings)
  settings.identity = "skulk-warehouse"
  settings.window.title, settings.window.width, settings.window.height = "Warehouse", 800, 608
  settings.modules.audio = false
end
