-- What a C library has a say in: mathematics, and numbers as text.
local NAN = 0 / 0
local VALUES = { 0.0, -0.0, 1.0, -1.5, 0.5, 2.5, 0.1, 1 / 3, 1e-5, 1e15, 1e21, -1e100, 123456.789, 0.999999999999999,
  2 ^ 53, 2 ^ 63, 5e-324, 1e-310, 2.2250738585072014e-308, 1.7976931348623157e308, math.huge, -math.huge, NAN, -NAN }
local FORMATS = { "%s", "%q", "%g", "%.17g", "%#g", "%G", "%e", "%.0e", "%+.30E", "%f", "%.0f", "%5.1f", "%.40f",
  "%010.2f", "% f", "%a", "%A", "%.0a", "%.3a", "%#a", "%.20a", "%+025a", "%-25a|" }
local TEXTS = { "0.1", "1e23", "8.5e-324", "2.4703282292062327e-324", "2.4703282292062328e-324", "1e309", "1e-400",
  "9007199254740993.0", "9007199254740993.0000000000000000000001", "0x1.8p1", "0x.1", "0x1p-1074", "0x1p1024",
  "0x1.00000000000008p0", "0x1.000000000000081p0", "9223372036854775808", "0xffffffffffffffffff", "1e", "inf", "nan",
  "1,5", "1d2" }

local function each(list, convert)
  local results = {}
  for i, item in ipairs(list) do
    results[i] = tostring(select(2, pcall(convert, item)))
  end
  return table.concat(results, " ")
end

local function bits(number)
  return ("%016x"):format(string.unpack("<i8", string.pack("<d", number)))
end

local FUNCTIONS = {
  power = function(x, y) return x ^ y end,
  modulo = function(x, y) return x % y end,
  quotient = function(x, y) return x // y end,
  log2 = function(x) return math.log(x, 2) end,
  log10 = function(x) return math.log(x, 10) end,
  ln = function(x) return math.log(x) end,
  scaled = function(x) return math.ldexp(x, -1060) end, -- luacheck: ignore 143
}
for name in ("sin cos tan asin acos atan exp log sqrt fmod sinh cosh tanh frexp floor ceil modf"):gmatch("%S+") do
  FUNCTIONS[name] = math[name]
end

world:define("reckoner", { initial = "reckon", states = { reckon = function(self)
  for _, format in ipairs(FORMATS) do
    self:emit(format, each(VALUES, function(value) return format:format(value) end))
    self:wait(0.01)
  end
  self:emit("integers", ("%d %i %x %o %5.3d %c"):format(math.mininteger, math.maxinteger, -1, 1 << 40, 7, 65))
  self:emit("read", each(TEXTS, function(text) return bits(tonumber(text) or 0) end))
  self:emit("packed", { string.packsize("l"), string.packsize("T"), string.packsize("!bXl"), string.packsize("!bj"),
    #string.pack("s", ""), bits(NAN), bits(-NAN) })
  self:emit("values", VALUES)

  for name, call in pairs(FUNCTIONS) do
    for _, y in ipairs { 0.0, -3.0, 0.7, math.huge } do
      self:emit(name, each(VALUES, function(x)
        return table.concat({ bits(call(x, y)), select(2, call(x, y)) }, "/")
      end))
    end
    local sum = 0
    for i = 1, 500 do
      local result = call((self:random() - 0.25) * 10 ^ (i % 5 - 2), self:random() * 8)
      sum = sum * 31 + string.unpack("<i8", string.pack("<d", result))
    end
    self:emit(name, sum)
    self:wait(0.01)
  end
end } })
world:spawn("reckoner")
