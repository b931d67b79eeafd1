#include "script/run/hoards.h"

#include "script/script.h"

enum { HEAP_SHARES = 3, SUSPECT_SHARES = 16, WEIGHINGS = 64, BAR_SECONDS = 10, STEPS_PAST_SHARE = 4 };

static const struct {
  const char *name;
  size_t bytes; /* with a small function and its variables */
} kinds[] = {
    [SK_HOARD_TASKS] = {"tasks", 1280}, [SK_HOARD_TIMERS] = {"timers", 320}, [SK_HOARD_SPAWNS] = {"spawns", 1280}};

static void note_fullest(void *user, SkAgent *agent) {
  uint32_t *most = user;
  const uint32_t held[] = {
      [SK_HOARD_TASKS] = agent->tasks.count, [SK_HOARD_TIMERS] = agent->timers.count + agent->state_timers.count};
  for (size_t kind = 0; kind < SK_COUNT_OF(held); kind++) {
    if (held[kind] > most[kind]) most[kind] = held[kind];
  }
}

static uint64_t share_of_heap(const SkScript *script, SkHoardKind kind, int shares) {
  return script->sim->options->heap_bytes / (uint64_t)shares / kinds[kind].bytes + 1;
}

/* Half of what the fullest has; or no bar at all, if the actors that fill the heap are not of large families. */
static uint32_t new_bar(SkScript *script, SkHoardKind kind) {
  uint32_t most[SK_HOARD_KINDS] = {0};
  if (kind != SK_HOARD_SPAWNS) {
    sk_each_agent(script, note_fullest, most);
    return most[kind] / 2;
  }
  uint64_t excess = 0;
  SK_EACH_ENTRY (family, script->sim->family_sizes) {
    if (family->number > SK_FEW_HELD) excess += family->number - SK_FEW_HELD;
    if (family->number > most[kind]) most[kind] = (uint32_t)family->number;
  }
  return excess >= share_of_heap(script, kind, SUSPECT_SHARES) ? most[kind] / 2 : UINT32_MAX;
}

/* What each holds may be far more than is usual, so the heap is weighed each time that they have grown by a step. */
static bool fills_heap(lua_State *L, SkHoardKind kind) {
  SkScript *script = sk_script_of(L);
  SkHoard *hoard = &script->scheduler.hoards[kind];
  if (hoard->excess >= share_of_heap(script, kind, HEAP_SHARES)) return true;
  uint64_t count = kind == SK_HOARD_SPAWNS ? script->sim->living : hoard->excess;
  if (count < hoard->weighed / 2) hoard->weighed = count;
  if (count < share_of_heap(script, kind, SUSPECT_SHARES) ||
      count < hoard->weighed + share_of_heap(script, kind, WEIGHINGS))
    return false;
  hoard->weighed = count;
  return sk_heap_is_tight(L);
}

static int64_t bar_ticks(const SkScript *script) {
  return (int64_t)BAR_SECONDS * (int64_t)script->sim->options->tick_rate;
}

/* The bar outlasts the excess, so that all who leak are stopped together, and not just enough of them. */
static uint32_t bar_of(lua_State *L, SkHoardKind kind) {
  SkScript *script = sk_script_of(L);
  SkHoard *hoard = &script->scheduler.hoards[kind];
  if (hoard->until <= sk_now(script)) {
    if (!fills_heap(L, kind)) return UINT32_MAX;
    hoard->bar = new_bar(script, kind);
    hoard->until = sk_now(script) + bar_ticks(script);
  }
  /* If the excess still grows, the fullest were not the ones that leak. */
  uint32_t bar = hoard->bar;
  uint64_t share = share_of_heap(script, kind, HEAP_SHARES);
  for (uint64_t mark = share + share / STEPS_PAST_SHARE + 1; hoard->excess > mark && bar;
       mark += share / STEPS_PAST_SHARE + 1)
    bar /= 8;
  return bar > SK_FEW_HELD ? bar : SK_FEW_HELD;
}

const char *sk_hoard_refusal(lua_State *L, SkHoardKind kind, uint32_t held, uint32_t more) {
  if (held < SK_FEW_HELD || held + more <= bar_of(L, kind)) return NULL;
  SkBuffer *text = &sk_script_of(L)->scratch.text;
  text->count = 0;
  sk_print(
      text,
      "too many %s: the world's %s are filling the heap (the limit is heap_bytes), and this %s, with %u, is among the "
      "fullest; %s",
      kinds[kind].name, kinds[kind].name, kind == SK_HOARD_SPAWNS ? "actor's family" : "actor", held,
      kind == SK_HOARD_SPAWNS ? "despawn those that are done" : "let each end, or cancel it before making the next");
  return sk_buffer_string(text);
}

void sk_hoards_code(SkCodec *codec, SkScript *script) {
  for (SkHoard *hoard = script->scheduler.hoards; hoard < script->scheduler.hoards + SK_HOARD_KINDS; hoard++) {
    hoard->weighed = sk_code_uint(codec, hoard->weighed, UINT32_MAX, "the count of a hoard");
    int64_t left = hoard->until > sk_now(script) ? hoard->until - sk_now(script) : 0;
    left = (int64_t)sk_code_uint(codec, (uint64_t)left, INT32_MAX, "the time for which hoards are barred");
    if (codec->reading) hoard->until = sk_now(script) + left;
    if (left) hoard->bar = sk_code_u32(codec, hoard->bar, UINT32_MAX, "the bar on hoards");
  }
}
