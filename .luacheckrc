std = "lua54"
max_line_length = 120
codes = true
exclude_files = { "build*/**" }

-- A state's functions all take `self`, whether or not they need it.
ignore = { "212/self" }

-- Scripts run in a sandbox, where `world` is a global and these are absent.
local script = {
  read_globals = { world = { other_fields = true, fields = { mem = { read_only = false, other_fields = true } } } },
  not_globals = { "io", "os", "debug", "package", "dofile", "loadfile" },
}
files["scripts"] = script
files["demos"] = script
files["tests"] = { read_globals = script.read_globals }

-- Annotations declare functions without bodies.
local annotations = { globals = { "world" }, unused = false, unused_args = false }
files["scripts/annotations"] = annotations
files["runtime/module/annotations"] = annotations

-- A host is run by the stock interpreter.
files["demos/embed/host.lua"] = { std = "lua54", read_globals = { "io", "os", "package" } }

-- These run in LÖVE.
local love = { std = "luajit", globals = { "love" }, not_globals = { "world" } }
files["runtime/module/love"] = { std = "luajit" }
files["tests/bench/peers/love"] = love
files["tests/love"] = love
for _, name in ipairs { "conf", "draw", "main", "physics" } do files["demos/love/" .. name .. ".lua"] = love end
