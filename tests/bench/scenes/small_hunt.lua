-- maze_hunt.lua with 500 hunters: a world that is mostly its level.
require("hunt")(true, 500)
