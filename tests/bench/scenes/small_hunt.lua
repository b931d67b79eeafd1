-- A game of the size that rollback is for: maze_hunt.lua with 500 hunters.
require("hunt")(true, 500)
