-- The C headers, the module and its annotations name the same things.
local skulk = require "skulk"
local h = require "harness"

local function read(path)
  local file <close> = assert(io.open("../../runtime/" .. path))
  return file:read("a")
end

local headers = ""
for _, name in ipairs { "skulk", "inspect", "map", "record", "save", "snapshot", "debug" } do
  headers = headers .. read("include/skulk/" .. name .. ".h")
end
local annotations = read("module/annotations/skulk.lua")

-- Lua has its own ways to make and read values, to return and to raise. A world holds its own debugger.
local not_needed = "boolean integer number string table field to_number to_string return raise "
  .. "debugger_create debugger_destroy"

local function names(text, pattern)
  local set = {}
  for name in text:gmatch(pattern) do set[name] = true end
  return set
end

local function absent(set, from)
  local list = {}
  for name in pairs(set) do list[#list + 1] = not from[name] and name or nil end
  return list
end

local bound = {}
for name in pairs(skulk) do bound[name] = true end
for name in pairs(getmetatable(skulk.create()).__index) do bound[name] = true end
bound.draw_overlay = true -- which only LÖVE has

h.test("every C function is bound under its own name", function()
  local declared = names(headers, "SKULK_API [^;(#]-skulk_([%w_]+)%(")
  declared.draw_overlay = true
  for name in not_needed:gmatch("%S+") do declared[name] = nil end
  h.same({ unbound = absent(declared, bound), unknown = absent(bound, declared) }, { unbound = {}, unknown = {} })
end)

h.test("every function is annotated", function()
  local annotated = names(annotations, "\nfunction %a+[.:]([%w_]+)%(")
  h.same({ missing = absent(bound, annotated), unknown = absent(annotated, bound) }, { missing = {}, unknown = {} })
end)

h.test("every enum's values are annotated in lower case", function()
  local quoted = names(annotations, '"([%l_]+)"')
  for enum, prefix in pairs { status = "", log_level = "LOG_", event_kind = "EVENT_", layer = "LAYER_" } do
    local body = headers:match("typedef enum skulk_" .. enum .. " (%b{})")
    h.same(absent(names(body:lower(), "skulk_" .. prefix:lower() .. "([%w_]+) ="), quoted), {})
  end
end)

h.test("the version is the header's", function() h.same(skulk.version(), headers:match('SKULK_VERSION "(.-)"')) end)

h.finish()
