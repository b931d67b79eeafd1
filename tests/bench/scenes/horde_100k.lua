-- The workload of horde.lua at ten times the size.
require("arena")(100000, require "native_moves")
