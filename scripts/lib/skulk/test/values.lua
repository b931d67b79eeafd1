-- Comparing and showing values, for the messages of skulk.test.
local values = {}

local DEEPEST, MOST_ENTRIES = 4, 24

--- A value as it would be typed, shortened if it is large.
---@param value any
---@param depth? integer
---@return string
function values.show(value, depth)
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if math.type(value) == "float" and tonumber(tostring(value)) ~= value then return ("%.17g"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  depth = (depth or 0) + 1
  if depth > DEEPEST then return "{...}" end
  local parts = {}
  for key, item in next, value do
    if #parts == MOST_ENTRIES then
      parts[#parts + 1] = "..."
      break
    end
    local label = ""
    if type(key) == "string" and key:find("^[%a_][%w_]*$") then
      label = key .. " = "
    elseif key ~= #parts + 1 then
      label = "[" .. values.show(key, depth) .. "] = "
    end
    parts[#parts + 1] = label .. values.show(item, depth)
  end
  return #parts == 0 and "{}" or "{ " .. table.concat(parts, ", ") .. " }"
end

---@param path string
---@param key any
---@return string
local function step_into(path, key)
  return path .. (type(key) == "string" and "." .. key or "[" .. values.show(key) .. "]")
end

---@param a any
---@param b any
---@param path string
---@param seen table<table, table<table, boolean>> the pairs being compared, so that a cycle ends
---@return string? path
---@return any a
---@return any b
local function first_difference(a, b, path, seen)
  if a == b then return nil end
  if type(a) ~= "table" or type(b) ~= "table" then return path, a, b end
  seen[a] = seen[a] or {}
  if seen[a][b] then return nil end
  seen[a][b] = true
  for key, item in next, a do
    local other = rawget(b, key)
    if item ~= other then
      local where, left, right = first_difference(item, other, step_into(path, key), seen)
      if where then return where, left, right end
    end
  end
  for key, other in next, b do
    if rawget(a, key) == nil then return step_into(path, key), nil, other end
  end
  return nil
end

--- Where two values first differ, such as ".pos[2]", and what each has there. Nil if they are equal.
---@param a any
---@param b any
---@return string? path
---@return any a
---@return any b
function values.difference(a, b) return first_difference(a, b, "", {}) end

return values
