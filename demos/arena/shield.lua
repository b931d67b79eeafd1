-- What the Warden holds in his second phase. It shows which way is no use.
---@type skulk.Definition
return {
  body = { points = { { -4, -26 }, { 4, -14 }, { 4, 14 }, { -4, 26 } }, type = "kinematic", rotation = true },
}
