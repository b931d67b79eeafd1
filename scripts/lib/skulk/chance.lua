-- Choices by weight or by score. What is random is drawn from the running actor's stream.
--
--   return chance.weighted { slash = 3, lunge = 1 }

local chance = {}

---A key of `weights`, chosen in proportion to its value.
---@generic K
---@param weights table<K, number>
---@param avoid? K not chosen unless nothing else can be, such as the last attack
---@return K
function chance.weighted(weights, avoid)
  if type(weights) ~= "table" then
    error("chance.weighted: give a table of weights, such as { slash = 3, lunge = 1 }", 2)
  end
  local total = 0.0
  for key, weight in pairs(weights) do
    if type(weight) ~= "number" or not (weight >= 0 and weight <= 1e300) then
      error(("chance.weighted: the weight of '%s' must be a number of 0 or more, not %s"):format(key, weight), 2)
    end
    total = total + (key ~= avoid and weight or 0)
  end
  if total == 0 then
    if (weights[avoid] or 0) > 0 then return avoid end
    error("chance.weighted: at least one weight must be more than 0", 2)
  end
  local left, chosen = math.random() * total, nil
  for key, weight in pairs(weights) do
    if key ~= avoid and weight > 0 and left >= 0 then
      chosen, left = key, left - weight
    end
  end
  return chosen
end

---The key of `scores` with the highest value, or one of those that tie at random; nil if there is none.
---@generic K
---@param scores table<K, number|false> false rules a key out
---@return K?
function chance.best(scores)
  if type(scores) ~= "table" then error("chance.best: give a table of scores, such as { flee = 0.2, slash = 1 }", 2) end
  local highest, best = -math.huge, {}
  for key, score in pairs(scores) do
    if score and (type(score) ~= "number" or score ~= score) then
      error(("chance.best: the score of '%s' must be a number or false, not %s"):format(key, score), 2)
    end
    if score and score > highest then highest, best = score, {} end
    if score == highest then best[#best + 1] = key end
  end
  return best[#best > 1 and math.random(#best) or 1]
end

---One item of a list, or nil if it is empty.
---@generic T
---@param list T[]
---@return T?
function chance.pick(list)
  if type(list) ~= "table" then error("chance.pick: give a list, such as world:markers('exit')", 2) end
  if #list == 0 then return nil end
  return list[math.random(#list)]
end

return chance
