/* Whether a breakpoint stops the world at a point: its place, then its condition, then its count of hits. */
#include "base/text.h"
#include "debug/debugger.h"
#include "script/debug/display.h"
#include "world/record/tape.h"

enum { MOST_HITS_KEPT = 1 << 20, LONGEST_LOGGED = 4096 };

/* A name is a state's, at any depth, after a type or an actor's name and a colon if it is for those alone. */
static bool enters(const SkScript *script, const SkPoint *point, const char *name) {
  const SkActor *actor = &point->agent->actor;
  const char *colon = strrchr(name, ':'), *const owners[] = {sk_text_of(script, actor->type), actor->name};
  bool is_owner = !colon;
  for (size_t i = 0; i < SK_COUNT_OF(owners) && !is_owner; i++)
    is_owner = owners[i] && strlen(owners[i]) == (size_t)(colon - name) && !strncmp(owners[i], name, strlen(owners[i]));
  return is_owner && sk_path_part_end(sk_text_of(script, actor->state), colon ? colon + 1 : name) > point->known_length;
}

static bool is_here(const skulk_debugger *debugger, const SkBreakpoint *breakpoint, const SkPoint *point) {
  if (breakpoint->kind != point->kind || breakpoint->problem) return false;
  if (point->kind == SK_POINT_LINE) return breakpoint->line == point->line;
  if (point->kind == SK_POINT_FAULT) return !point->is_repeat || breakpoint->condition;
  return !breakpoint->state || enters(sk_debugged(debugger), point, breakpoint->state);
}

static bool look(skulk_debugger *debugger, SkEvaluation *evaluation, const SkPoint *point) {
  evaluation->point = point;
  evaluation->viewpoint.strand = sk_point_strand(point);
  bool done = sk_look(debugger->world, evaluation);
  debugger->course.has_laboured |= evaluation->refused;
  return done;
}

static void take_truth(lua_State *L, int count, void *holds) { *(bool *)holds = count && lua_toboolean(L, -count); }

/* One that fails stops the world, or the mistake would pass for a bug that never happens. */
static bool condition_holds(skulk_debugger *debugger, const SkBreakpoint *breakpoint, const SkPoint *point,
                            bool tells) {
  bool holds = true;
  SkEvaluation evaluation = {.code = breakpoint->condition, .take = take_truth, .user = &holds};
  if (breakpoint->condition && !look(debugger, &evaluation, point) && tells)
    sk_say(debugger, "stderr", "The condition %.200s failed: %s", breakpoint->condition, evaluation.error.message);
  return holds;
}

static size_t hits_before(const SkBreakpoint *breakpoint, SkWhen when) {
  size_t low = 0, high = breakpoint->hits.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (sk_is_before(breakpoint->hits.items[middle], when)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/* Which hit this is. Going backwards, 0 for one that was never counted. */
static uint64_t count_hit(skulk_debugger *debugger, SkBreakpoint *breakpoint, bool forwards) {
  SkWhen now = sk_when(debugger->world);
  size_t before = sk_can_go_back(debugger) ? hits_before(breakpoint, now) : breakpoint->hits.count;
  bool is_past = before < breakpoint->hits.count;
  if (!forwards) return is_past && !sk_is_before(now, breakpoint->hits.items[before]) ? before + 1 : 0;
  if (is_past) breakpoint->later_hits = 0;
  breakpoint->hits.count = before;
  if (before == MOST_HITS_KEPT || !SK_PUSH(&debugger->memory, breakpoint->hits, now)) breakpoint->later_hits++;
  return breakpoint->hits.count + breakpoint->later_hits;
}

static bool count_suits(skulk_debugger *debugger, SkBreakpoint *breakpoint, bool forwards) {
  if (breakpoint->test == SK_ANY_HIT) return true;
  uint64_t hit = count_hit(debugger, breakpoint, forwards), wanted = breakpoint->wanted_hits;
  switch (breakpoint->test) {
    case SK_HIT_AT_LEAST: return hit && hit >= wanted;
    case SK_HIT_AT_MOST: return hit && hit <= wanted;
    case SK_HIT_MULTIPLE: return hit && hit % wanted == 0;
    default: return hit == wanted;
  }
}

static void take_words(lua_State *L, int count, void *line) {
  for (int index = -count; index < 0; index++) {
    if (index > -count) sk_print(line, ", ");
    if (lua_type(L, index) == LUA_TSTRING) {
      sk_print(line, "%.*s", LONGEST_LOGGED, lua_tostring(L, index));
    } else {
      sk_print_value(L, index, LONGEST_LOGGED, line);
    }
  }
}

static const char *closing_brace(const char *at) {
  for (int depth = 0; *at; at++) {
    depth += (*at == '{') - (*at == '}');
    if (!depth) return at;
  }
  return NULL;
}

static void write_message(skulk_debugger *debugger, SkBreakpoint *breakpoint, const SkPoint *point) {
  SkWhen now = sk_when(debugger->world);
  if (sk_is_reliving(debugger) && !sk_is_before(breakpoint->logged, now)) return;
  breakpoint->logged = now;
  SkBuffer line = {.memory = &debugger->memory}, code = line;
  for (const char *at = breakpoint->message; *at; at++) {
    const char *end = *at == '{' ? closing_brace(at) : NULL;
    if (!end) {
      sk_put_u8(&line, (uint8_t)*at);
      continue;
    }
    code.count = 0;
    sk_put_bytes(&code, at + 1, (size_t)(end - at - 1));
    SkEvaluation evaluation = {.code = sk_buffer_string(&code), .take = take_words, .user = &line};
    if (!look(debugger, &evaluation, point)) sk_print(&line, "<%s>", evaluation.error.message);
    at = end;
  }
  sk_say(debugger, "console", "%s", sk_buffer_string(&line));
  sk_buffer_free(&line);
  sk_buffer_free(&code);
}

static void judge(skulk_debugger *debugger, SkBreakpointList *list, const char *path, const SkPoint *point,
                  bool forwards, const SkBreakpoint **hit) {
  SK_EACH (SkBreakpoint, breakpoint, *list) {
    if (!is_here(debugger, breakpoint, point) || (path && strcmp(path, point->path) != 0) ||
        (breakpoint->message && !forwards) || !condition_holds(debugger, breakpoint, point, forwards) ||
        !count_suits(debugger, breakpoint, forwards))
      continue;
    if (breakpoint->message) {
      write_message(debugger, breakpoint, point);
    } else if (!*hit) {
      *hit = breakpoint;
    }
  }
}

const SkBreakpoint *sk_breakpoint_hit(skulk_debugger *debugger, const SkPoint *point, bool forwards) {
  SkBreakpoints *breakpoints = &debugger->breakpoints;
  const SkBreakpoint *hit = NULL;
  sk_breakpoints_follow(debugger);
  if (point->kind != SK_POINT_LINE) {
    judge(debugger, &breakpoints->states, NULL, point, forwards, &hit);
    judge(debugger, &breakpoints->filters, NULL, point, forwards, &hit);
    return hit;
  }
  SK_EACH (SkMarkedFile, file, breakpoints->files) {
    if (file->script) judge(debugger, &file->list, file->script, point, forwards, &hit);
  }
  return hit;
}
