-- The menu that `skulk play` opens where there is no scene. Esc in a game comes back here.

local GAMES = {
  { "showcase", "The five enemies", "Meet them all, then edit one while it chases you", "person", "blue" },
  { "graveyard", "Graveyard", "Get past zombies that see, hear and find their way", "shambler", "green" },
  { "castle", "Castle", "Slip through rooms of marching guards", "soldier", "orange" },
  { "defence", "Defence", "Build towers where two roads cross", "turret", "purple" },
  { "shooter", "Shooter", "Fly through evasive ships to a three-phase boss", "fighter", "pink" },
  { "dungeon", "Dungeon", "Outwit the patrols, one turn at a time", "beast", "yellow" },
  { "arena", "Arena", "Cut down a boss who fights in three phases", "skull", "red" },
  { "gauntlet", "Gauntlet", "Run past swinging axes, a flail and a leaping worm", "ghost", "teal" },
  { "mine", "Mine", "Ride the lifts, and outjump a hound that jumps after you", "diamond", "silver" },
}

---@param selected integer
local function show(selected)
  local items = {}
  for i, game in ipairs(GAMES) do items[i] = { text = game[2], detail = game[3], icon = game[4], color = game[5] } end
  world:show("menu", { title = "Skulk", detail = "Enemies scripted in Lua", selected = selected, items = items })
end

world:define("menu", {
  initial = "choose",
  states = {
    choose = function(self)
      local selected, held = 1, 0
      while true do
        self:wait_tick()
        local tilt = world:input("down") - world:input("up")
        local step = tilt > 0.5 and 1 or tilt < -0.5 and -1 or 0
        if step ~= 0 and step ~= held then
          selected = (selected + step - 1) % #GAMES + 1
          show(selected)
        end
        held = step

        local game = GAMES[world:input("pick")] or world:input("action") > 0 and GAMES[selected]
        if game then
          world:emit("play.open", "../" .. game[1] .. "/scene.lua")
          repeat self:wait_tick() until world:input("action") == 0
        end
      end
    end,
  },
})
world:spawn("menu")

show(1)
world:show("level", { floor = false, stars = 12 })
world:show("controls", { { "W S", "choose" }, { "Enter", "play" }, { "Esc", "back here" }, { "Ctrl+Q", "quit" } })
