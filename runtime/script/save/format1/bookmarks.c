#include "script/save/format1/bookmarks.h"

#include "script/values/arguments.h"

enum { ARGUMENT_ENTRIES = 64, DEEPEST_PRINT = 8, LONGEST_PRINTED_TEXT = 256 };

/* Saves hold these numbers. */
typedef enum SkBookmarkKind {
  /* What `run` itself was doing. */
  SK_BOOKMARK_RUN,
  SK_BOOKMARK_TICK,  /* asleep in wait_tick */
  SK_BOOKMARK_AWAIT, /* awaiting an event */
  /* For the same call, when it is made again. */
  SK_BOOKMARK_MOVE,    /* a move under way */
  SK_BOOKMARK_OUTCOME, /* a move that had ended */
  SK_BOOKMARK_RESULT   /* an event or an action's result that had come */
} SkBookmarkKind;

typedef struct SkBookmark {
  struct SkBookmark *next;
  SkBookmarkKind kind;
  uint32_t order; /* of `run` among the actor's alarms */
  uint64_t call;
  int64_t due; /* when the call was to return; a move's bookmark is no good after it */
  double progress;
  SkMoveMemo move;
  bool succeeded;
  int value; /* a registry reference to the second result */
} SkBookmark;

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

/* The name of the actor's method that is running. */
static const char *running_method(lua_State *L) {
  lua_Debug frame;
  int top = lua_gettop(L);
  lua_getstack(L, 0, &frame);
  lua_getinfo(L, "f", &frame);
  sk_push_ref(L, sk_script_of(L)->refs.actor_members);
  for (lua_pushnil(L); lua_next(L, top + 2) && !lua_rawequal(L, -1, top + 1);) lua_pop(L, 1);
  const char *name = lua_tostring(L, top + 3);
  SK_ASSERT(name);
  lua_settop(L, top);
  return name;
}

/* Tells a blocking call from others by its method and its first two arguments. */
static uint64_t hash_call(lua_State *L, const SkActor *actor) {
  const char *method = running_method(L);
  uint64_t hash = sk_hash_bytes(strcmp(method, "follow") == 0 ? actor->route : 0, method, strlen(method));
  for (int index = 2; index <= 3; index++, lua_pop(L, 1)) {
    if (lua_isnone(L, index)) {
      lua_pushnil(L);
    } else {
      lua_pushvalue(L, index);
    }
    int room = ARGUMENT_ENTRIES;
    uint64_t argument = hash_contents(L, DEEPEST_PRINT, &room);
    hash = sk_hash_u64(hash, room < 0 ? 0 : argument);
  }
  return hash;
}

static void forget(SkScript *script, lua_State *L, SkBookmark **link) {
  SkBookmark *mark = *link;
  *link = mark->next;
  if (L) luaL_unref(L, LUA_REGISTRYINDEX, mark->value);
  sk_mem_free(script->memory, mark, sizeof *mark);
}

void sk_bookmarks_free(SkScript *script, lua_State *L, SkAgent *agent) {
  while (agent->bookmarks) forget(script, L, &agent->bookmarks);
}

static bool is_stale(const SkScript *script, const SkBookmark *mark) {
  return (mark->kind == SK_BOOKMARK_MOVE || mark->kind == SK_BOOKMARK_OUTCOME) && mark->due < sk_now(script);
}

static void code_call(lua_State *L, SkCodec *codec, SkBookmark *mark, void (*code_value)(void *user), void *user) {
  mark->call = sk_code_bits(codec, mark->call);
  int64_t due = sk_code_due(codec, mark->due, sk_now(sk_script_of(L)), "a bookmark's time");
  if (codec->reading) mark->due = due;
  mark->progress = fabs(sk_code_number(codec, mark->progress, SK_SAVED_PROGRESS, "a route's progress"));
  sk_move_memo_code_patience(codec, &mark->move);
  mark->succeeded = sk_code_flag(codec, mark->succeeded);
  sk_push_ref(L, mark->value);
  code_value(user);
  if (codec->reading) mark->value = luaL_ref(L, LUA_REGISTRYINDEX);
  if (!codec->reading) lua_pop(L, 1);
  sk_move_memo_code_course(codec, &mark->move);
}

void sk_bookmarks_code(lua_State *L, SkCodec *codec, SkAgent *agent, void (*code_value)(void *user), void *user) {
  for (SkBookmark **link = &agent->bookmarks;; link = &(*link)->next) {
    while (*link && is_stale(sk_script_of(L), *link)) link = &(*link)->next;
    if (!sk_code_flag(codec, *link != NULL)) return;
    if (codec->reading) {
      *link = sk_mem_alloc(codec->memory, sizeof **link);
      if (!*link) sk_code_out_of_memory(codec);
      (*link)->value = LUA_NOREF;
    }
    SkBookmark *mark = *link;
    SK_ASSERT(mark);
    mark->kind = (SkBookmarkKind)sk_code_uint(codec, mark->kind, SK_BOOKMARK_RESULT, "a bookmark");
    if (mark->kind <= SK_BOOKMARK_AWAIT) {
      mark->order = sk_code_u32(codec, mark->order, UINT32_MAX, "a task's order");
    } else {
      code_call(L, codec, mark, code_value, user);
    }
  }
}

static int give_result(lua_State *L, SkTask *task, SkBookmark **link) {
  SkScript *script = sk_script_of(L);
  int64_t ticks = (*link)->due - sk_now(script);
  int count = (*link)->kind == SK_BOOKMARK_OUTCOME && (*link)->succeeded ? 1 : 2;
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
  uint64_t call = hash_call(L, actor);
  SkBookmark **link = &task->head.agent->bookmarks;
  while (*link) {
    SkBookmarkKind kind = (*link)->kind;
    if (is_stale(script, *link)) {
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
  SkBookmark **link = &agent->bookmarks;
  while (*link && (*link)->kind > SK_BOOKMARK_AWAIT) link = &(*link)->next;
  SkBookmarkKind kind = *link ? (*link)->kind : SK_BOOKMARK_RUN;
  if (*link) {
    run->head.alarm.order = (uint64_t)agent->actor.id << 32 | (*link)->order;
    forget(script, L, link);
  }
  if (kind == SK_BOOKMARK_TICK) {
    sk_run_next_tick(L, run);
  } else if (kind == SK_BOOKMARK_AWAIT) {
    sk_task_resume(L, run); /* even in a pause, or it would miss an event that came meanwhile */
  } else {
    sk_task_make_ready(script, run);
  }
}
