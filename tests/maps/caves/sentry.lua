return {
  params = { speed = 1, rest = 2, facing = "up", beat = false, loot = false },
  tags = { "enemy" },
  body = { radius = 4 },
}
