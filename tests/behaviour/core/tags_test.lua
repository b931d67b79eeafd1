-- Tags that scripts make up as they go are freed.
local t = require "skulk.test"
local kit = require "kit"

local SMALL_HEAP = { limits = { heap_bytes = 4 << 20 } }

local function churn(count, spawn)
  local maker = kit.actor(function(self)
    for n = 1, count do
      spawn("owner" .. n):despawn()
      if n % 50 == 0 then self:wait_tick() end
    end
    self:emit("done")
  end)
  t.run_until(function()
    local done = #t.emits("done", maker) > 0
    t.clear_events()
    return done
  end)
end

local function spark(tag) return world:spawn("spark", { tags = { tag } }) end

t.case("70,000 short-lived actors each have a tag of their own", SMALL_HEAP, function()
  world:define("spark", {})
  churn(70000, spark)
  t.equal(world:tagged("owner70000"), {})
end)

t.case("70,000 each ignore and sense a tag of their own", SMALL_HEAP, function()
  world:define("shot", {
    params = { owner = "" },
    body = function(p) return { radius = 1, ignores = { p.owner } } end,
    sensors = function(p) return { home = { radius = 9, tag = p.owner } } end,
  })
  churn(70000, function(tag) return world:spawn("shot", { params = { owner = tag } }) end)
end)

t.case("tags that are in use stay, on the dead too", function()
  world:define("spark", {})
  world:define("later", { tags = { "unborn" }, body = { radius = 4, ignores = { "mist" } },
    sensors = { near = { radius = 30, tag = "prey" } } })
  local living, dead = spark("living"), spark("dead")
  dead:despawn()
  churn(10000, spark)
  t.ok(living:has_tag("living") and dead:has_tag("dead"))
  t.equal(world:tagged("living"), { living })
  local later = world:spawn("later")
  local prey = kit.actor({ tags = { "prey", "mist" }, body = { radius = 4 } }, { x = 1 })
  t.ticks(5)
  t.ok(later:has_tag("unborn"))
  t.equal(later:sensed("near"), { prey })
  t.at(prey, 1, 0)
end)
