-- A crowd finds its way to one player through a maze. Compare with open_hunt.lua.
require("hunt")(true, 5000)
