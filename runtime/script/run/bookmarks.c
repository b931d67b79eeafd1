/* Where a `run` was when a reload or a load cut it off, so that it loses no tick and no result by starting again. */
#include "script/values/arguments.h"

enum {
  ARGUMENT_ENTRIES = 64,
  WORLD_MEM_ENTRIES = 256,
  OWN_MEM_ENTRIES = 4096,
  DEEPEST_PRINT = 8,
  LONGEST_PRINTED_TEXT = 256
};

/* Tables all hash alike. */
static uint64_t hash_scalar(lua_State *L, int index) {
  size_t length;
  switch (lua_type(L, index)) {
    case LUA_TBOOLEAN: return 1 + (uint64_t)lua_toboolean(L, index);
    case LUA_TNUMBER: return sk_hash_double((uint64_t)lua_tointeger(L, index), lua_tonumber(L, index));
    case LUA_TUSERDATA: return sk_mix(((const SkUserdata *)lua_touserdata(L, index))->order);
    case LUA_TSTRING: {
      const char *text = lua_tolstring(L, index, &length);
      return sk_hash_bytes(length, text, length < LONGEST_PRINTED_TEXT ? length : LONGEST_PRINTED_TEXT);
    }
    default: return 0;
  }
}

/* A hash of the value on top that does not depend on the order of its keys. It gives up when `room` goes below 0. */
static uint64_t hash_contents(lua_State *L, int depth, int *room) { // NOLINT(misc-no-recursion): bounded by `depth`
  if (!lua_istable(L, -1) || depth == 0) return hash_scalar(L, -1);
  uint64_t sum = 0;
  int table = lua_gettop(L);
  luaL_checkstack(L, 3, NULL);
  for (lua_pushnil(L); --*room >= 0 && lua_next(L, table); lua_pop(L, 1))
    sum += sk_mix(sk_hash_u64(sk_mix(hash_scalar(L, table + 1)), hash_contents(L, depth - 1, room)));
  lua_settop(L, table);
  return sum;
}

/* The actor's method that a thread is in or asleep in, or "". */
static const char *method_of(lua_State *L, lua_State *thread) {
  lua_Debug frame;
  if (!lua_getstack(thread, 0, &frame) || !lua_checkstack(thread, 1)) return "";
  lua_getinfo(thread, "f", &frame);
  const char *name = sk_map_pointer(&sk_script_of(L)->method_names, (uintptr_t)lua_topointer(thread, -1));
  lua_pop(thread, 1);
  return name ? name : "";
}

/* Tells a blocking call from others by its method and first two arguments, which survive an edit as its line may not.
 */
static uint64_t hash_call(lua_State *L, const SkTask *task, const char *method) {
  lua_State *thread = task->thread.L;
  uint64_t hash =
      sk_hash_bytes(strcmp(method, "follow") == 0 ? task->head.agent->actor.route : 0, method, strlen(method));
  for (int index = 2; index <= 3; index++) {
    if (index <= lua_gettop(thread) - task->values && lua_checkstack(thread, 1)) {
      lua_pushvalue(thread, index);
      lua_xmove(thread, L, 1);
    } else {
      lua_pushnil(L);
    }
    int room = ARGUMENT_ENTRIES;
    uint64_t argument = hash_contents(L, DEEPEST_PRINT, &room);
    hash = sk_hash_u64(hash, room < 0 ? 0 : argument);
    lua_pop(L, 1);
  }
  return hash;
}

static SkBookmark bookmark_of_run(const SkTask *task) {
  SkBookmark mark = {.kind = SK_BOOKMARK_RUN, .order = (uint32_t)task->head.alarm.order};
  if (task->wait.kind == SK_WAIT_EVENT) mark.kind = SK_BOOKMARK_AWAIT;
  if (task->restarting || task->wait.kind == SK_WAIT_TICK) mark.kind = SK_BOOKMARK_TICK;
  return mark;
}

/* If the task's call deserves a bookmark, fills it in and pushes its value. */
static bool bookmark_of_call(lua_State *L, const SkTask *task, SkBookmark *mark) {
  if (task->wait.kind != SK_WAIT_MOVE && task->wait.kind != SK_WAIT_WAKE) return false;
  const SkScript *script = sk_script_of(L);
  const SkActor *actor = &task->head.agent->actor;
  lua_State *thread = task->thread.L;
  const char *method = method_of(L, thread);
  if (!method[0] || task->wait.last == SK_WAIT_RACE || task->wait.last == SK_WAIT_ALL) return false;
  *mark = (SkBookmark){.call = hash_call(L, task, method), .progress = actor->progress};
  lua_pushnil(L);
  if (task->wait.kind == SK_WAIT_MOVE) {
    mark->kind = SK_BOOKMARK_MOVE;
    mark->due = sk_state_now(script, task->head.agent) + 1;
    mark->move = sk_move_memo(script->sim, actor->body);
    return true;
  }
  mark->kind = task->wait.last == SK_WAIT_MOVE ? SK_BOOKMARK_OUTCOME : SK_BOOKMARK_RESULT;
  mark->due = task->head.alarm.due;
  mark->succeeded = task->values > 0 && lua_toboolean(thread, -task->values);
  if (task->values > 1) {
    lua_pop(L, 1);
    lua_pushvalue(thread, 1 - task->values);
    lua_xmove(thread, L, 1);
  }
  return true;
}

void sk_bookmarks_survey(lua_State *L, SkAgent *agent, void (*visit)(lua_State *L, void *user, SkBookmark mark),
                         void *user) {
  for (const SkTask *task = agent->scope.tasks.first; task; task = task->next) {
    SkBookmark mark;
    if (task->kind == SK_TASK_RUN) {
      lua_pushnil(L);
      visit(L, user, bookmark_of_run(task));
    }
    if (task->head.from_run && bookmark_of_call(L, task, &mark)) visit(L, user, mark);
  }
}

void sk_bookmark_add(lua_State *L, void *agent, SkBookmark mark) {
  SkAgent *owner = agent;
  mark.value = luaL_ref(L, LUA_REGISTRYINDEX);
  mark.next = owner->scope.bookmarks;
  SkBookmark *kept = sk_mem_alloc(sk_script_of(L)->memory, sizeof *kept);
  if (!kept) sk_raise(L, "out of memory");
  *kept = mark;
  owner->scope.bookmarks = kept;
}

static void forget(SkScript *script, lua_State *L, SkBookmark **link) {
  SkBookmark *mark = *link;
  *link = mark->next;
  if (L) luaL_unref(L, LUA_REGISTRYINDEX, mark->value);
  sk_mem_free(script->memory, mark, sizeof *mark);
}

void sk_bookmarks_free(SkScript *script, lua_State *L, SkAgent *agent) {
  while (agent->scope.bookmarks) forget(script, L, &agent->scope.bookmarks);
}

bool sk_bookmark_is_stale(const SkScript *script, const SkBookmark *mark) {
  return (mark->kind == SK_BOOKMARK_MOVE || mark->kind == SK_BOOKMARK_OUTCOME) && mark->due < sk_now(script);
}

static int give_result(lua_State *L, SkTask *task, SkBookmark **link) {
  SkScript *script = sk_script_of(L);
  int64_t ticks = (*link)->due - sk_now(script);
  int count = (*link)->kind == SK_BOOKMARK_OUTCOME && (*link)->succeeded ? 1 : 2;
  task->wait.last = (*link)->kind == SK_BOOKMARK_OUTCOME ? SK_WAIT_MOVE : SK_WAIT_EVENT;
  lua_pushboolean(L, (*link)->succeeded);
  if (count == 2) sk_push_ref(L, (*link)->value);
  forget(script, L, link);
  if (ticks <= 0) return count;
  sk_task_wake_later(L, task, count, ticks);
  return 0;
}

int sk_bookmark_claim(lua_State *L, SkTask *task, bool is_move) {
  SkScript *script = sk_script_of(L);
  SkActor *actor = &task->head.agent->actor;
  if (!task->head.from_run) return -1;
  uint64_t call = hash_call(L, task, method_of(L, L));
  SkBookmark **link = &task->head.agent->scope.bookmarks;
  while (*link) {
    SkBookmarkKind kind = (*link)->kind;
    if (sk_bookmark_is_stale(script, *link)) {
      forget(script, L, link);
    } else if (kind > SK_BOOKMARK_AWAIT && (*link)->call == call && is_move == (kind != SK_BOOKMARK_RESULT)) {
      break;
    } else {
      link = &(*link)->next;
    }
  }
  if (!*link) return -1;
  if (is_move) actor->progress = (*link)->progress;
  if ((*link)->kind == SK_BOOKMARK_MOVE) {
    sk_move_carry_on(script->sim, actor->body, &(*link)->move);
    forget(script, L, link);
    return -1;
  }
  if (is_move) sk_move_stop(script->sim, actor->body);
  return give_result(L, task, link);
}

void sk_run_restart(lua_State *L, SkTask *run) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = run->head.agent;
  SkBookmark **link = &agent->scope.bookmarks;
  while (*link && (*link)->kind > SK_BOOKMARK_AWAIT) link = &(*link)->next;
  SkBookmarkKind kind = *link ? (*link)->kind : SK_BOOKMARK_RUN;
  if (*link) {
    run->head.alarm.order = (uint64_t)agent->actor.id << 32 | (*link)->order;
    forget(script, L, link);
  }
  if (kind == SK_BOOKMARK_TICK) {
    run->restarting = true;
    run->wait.kind = SK_WAIT_TICK;
    sk_alarm_set(&script->sim->clock, &run->head.alarm, sk_state_now(script, agent) + 1);
  } else if (kind == SK_BOOKMARK_AWAIT) {
    sk_task_resume(L, run); /* even in a pause, or it would miss an event that came meanwhile */
  } else {
    sk_task_make_ready(script, run);
  }
}

/* Of a large one only the top level counts, and of a huge one nothing. */
static uint64_t hash_mem(lua_State *L, const SkAgent *agent, int entries) {
  sk_push_mem(L, agent);
  int room = entries;
  uint64_t hash = hash_contents(L, DEEPEST_PRINT, &room);
  if (room < 0) {
    room = entries;
    hash = hash_contents(L, 1, &room);
  }
  lua_pop(L, 1);
  return room < 0 ? 0 : hash;
}

static uint64_t hash_observable(lua_State *L, const SkAgent *agent) {
  const SkScript *script = sk_script_of(L);
  const SkSim *sim = script->sim;
  const SkActor *actor = &agent->actor;
  const SkBody *body = sk_body(&sim->physics, actor->body);
  const SkBodyExtra *extra = sk_body_extra(&sim->physics, actor->body);
  const uint64_t counts[] = {hash_mem(L, agent, OWN_MEM_ENTRIES),
                             hash_mem(L, NULL, WORLD_MEM_ENTRIES),
                             agent->created,
                             script->turn.outside_effects,
                             script->shown_revision,
                             sim->queued.events.count,
                             sim->outbox->events.count,
                             sim->last_id,
                             sim->last_marker,
                             sim->physics.walls.revision};
  const SkVec vectors[] = {body->velocity, body->command, extra->kick, sk_body_look(&sim->physics, actor->body)};
  uint64_t hash = sk_actor_hash(sim, actor, 0);
  for (size_t i = 0; i < SK_COUNT_OF(counts); i++) hash = sk_hash_u64(hash, counts[i]);
  for (uint32_t i = 0; i < actor->shown_count; i++) hash = sk_hash_double(hash, actor->shown[i].value);
  for (size_t i = 0; i < SK_COUNT_OF(vectors); i++)
    hash = sk_hash_double(sk_hash_double(hash, vectors[i].x), vectors[i].y);
  return sk_mix(hash);
}

void sk_run_resume_restarted(lua_State *L, SkTask *run) {
  SkScript *script = sk_script_of(L);
  run->restarting = false;
  SK_EACH (SkCredit, credit, run->head.agent->scope.credits) credit->ticks += credit->claimable && credit->unfinished;
  script->turn.observable = hash_observable(L, run->head.agent);
  script->turn.restarted = run;
  sk_task_resume(L, run);
  script->turn.restarted = NULL;
}

bool sk_run_has_done_nothing(lua_State *L, const SkTask *run) {
  return hash_observable(L, run->head.agent) == sk_script_of(L)->turn.observable;
}
