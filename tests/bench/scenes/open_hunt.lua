-- The crowd of maze_hunt.lua, with no walls.
require("hunt")(false, 5000)
