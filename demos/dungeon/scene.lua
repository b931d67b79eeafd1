-- Dungeon: find the key and reach the stairs, one turn at a time. There are more patrollers than you can fight.
--
-- The game needs no code of its own to be saved and loaded.

-- @ the hero, p patroller, + where patrollers choose their way, k key, > stairs, ! potion, * flash, ? scroll
local PLAN = {
  "######################################",
  "#       ######          #####        #",
  "#  @   +      +  p     +     +  p  ! #",
  "#       ######          #####        #",
  "#  +  * ######    +  ?  #####     +  #",
  "### ############## ############### ###",
  "### ############## ############### ###",
  "###+   +#######   +     ##########p###",
  "####### #######  #   #  ########## ###",
  "####### #######p       +      +### ###",
  "#      +   ####  #   #  ###### ### ###",
  "# !       +    +        ######+   +###",
  "#   p      ####   +   * ########## ###",
  "#  +       ####### ############### ###",
  "### ############## ###########    +  #",
  "### ############## ########### p     #",
  "#  +     ######   +    #######       #",
  "#      p+      +      +       +  p   #",
  "# >    ? ######  p   ! #######     k #",
  "######################################",
}
local ITEMS = { k = "key", [">"] = "stairs", ["!"] = "potion", ["*"] = "flash", ["?"] = "scroll" }

for _, kind in pairs(ITEMS) do
  world:define(kind, { tags = { "item" }, body = { radius = 8, type = "static", solid = false } })
end

world:grid { cell = 24, rows = PLAN }
world:spawn("skulk.referee", { name = "referee", params = { saves = true } })
for row, text in ipairs(PLAN) do
  for column, mark in text:gmatch("()([^ #])") do
    local x, y = world:cell_position(column --[[@as integer]], row)
    if mark == "@" then
      world:spawn("hero", { name = "hero", x = x, y = y })
    elseif mark == "p" then
      world:spawn("patroller", { x = x, y = y, params = { radius = 9 } })
    elseif mark == "+" then
      world:marker { x = x, y = y, tag = "connection" }
    else
      world:spawn(ITEMS[mark], { x = x, y = y })
    end
  end
end

world:show("looks", {
  hero = { shape = "person", color = "blue", layer = 1, states = { dead = { shape = "skull", color = "white" } } },
  patroller = {
    shape = "beast",
    size = 11,
    layer = 1,
    variants = { -- in the order of MOODS in screen.lua
      { color = "yellow" },
      { color = "red", badge = "!" },
      { color = "gray", badge = "z" },
      { color = "purple", badge = "?" },
    },
  },
  key = { shape = "key", color = "yellow", size = 10 },
  stairs = { shape = "stairs", color = "white", size = 10 },
  potion = { shape = "potion", color = "red" },
  flash = { shape = "star", color = "teal" },
  scroll = { shape = "diamond", color = "purple" },
})
world:show("level", { floor = "wine", walls = "slate", grid = 24 })
world:show("camera", { follow = "hero", zoom = 2 })
world:show("title", "Dungeon")
world:show("controls", {
  { "WASD", "move, strike" }, { "Space", "stun" }, { "X", "confuse" }, { "C", "wait" },
  { "K", "save" }, { "L", "load" }, { "R", "restart" },
})
