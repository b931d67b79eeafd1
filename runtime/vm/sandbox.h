/* A Lua state that scripts cannot crash, hang or make differ between runs. It knows nothing of actors. */
#ifndef SK_VM_SANDBOX_H
#define SK_VM_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>

#include "base/error.h"
#include "base/random.h"
#include "vm/stack.h"

/* Why the running script is being unwound. While one is set, no pcall or coroutine.resume that was entered before it
 * can catch an error. All but a cancellation are over budget: then no further script instruction runs at all. */
typedef enum SkStop { SK_STOP_NONE, SK_STOP_CANCEL, SK_STOP_WORK, SK_STOP_MEMORY } SkStop;

/* What is left to spend. Work is in Lua instructions. Bytes are those asked for, with no credit for those freed, since
 * the collector's timing must not decide a fault. */
typedef struct SkBudget {
  int64_t work, bytes;
  int64_t review_at; /* once less work than this is left, the owner's `review` is asked; 0 for never */
} SkBudget;

/* The first bytes of every userdata that a script can see. `pairs` orders them by kind, then by `order`. */
typedef struct SkUserdata {
  uint32_t kind, order;
} SkUserdata;

typedef struct SkSandbox {
  /* The owner sets these before sk_sandbox_open(). */
  SkMemory *memory;
  void *owner;
  void (*print)(void *owner, const char *text, size_t length);
  SkRandom *(*random)(void *owner); /* the stream that math.random draws from just now */
  /* Gives how much of the budget's work may not be spent after all, and sets `review_at` to no less than that. */
  int64_t (*review)(void *owner);

  lua_State *main;
  /* The owner fills `budget` and clears `stop` before each turn. They bind only inside sk_sandbox_resume() and
   * sk_sandbox_close_thread(). */
  SkBudget budget;
  SkStop stop;
  size_t heap_bytes; /* held by Lua, garbage included */
  struct SkSandboxInner *inner;
} SkSandbox;

/* False if there is no memory. The sandbox must not move afterwards. Closing is safe after a failed open. */
bool sk_sandbox_open(SkSandbox *sandbox);
void sk_sandbox_close(SkSandbox *sandbox);

static inline SkSandbox *sk_sandbox_of(lua_State *L) { return *(SkSandbox **)lua_getextraspace(L); }

/* Use this in place of lua_pushstring, which caches by the text's address: whether a long string is allocated, and so
 * what it costs a budget, would differ between processes. Null pushes nil. */
static inline const char *sk_push_string(lua_State *L, const char *text) {
  if (text) return lua_pushlstring(L, text, strlen(text));
  lua_pushnil(L);
  return NULL;
}

/* Runs `body` on the main thread, protected. All use of the Lua API by the owner happens inside one of these, since any
 * of it may find no memory. It may be called again from a host's callback. False if `body` raised; the message is then
 * in `error`. */
bool sk_sandbox_protect(SkSandbox *sandbox, void (*body)(lua_State *L, void *context), void *context, SkError *error);

/* Pops a table of members, and gives it to the metatable under it, which has nothing in its array and must last as long
 * as the state. A member is then found with no call of __index, which must give the same. Of a userdata's members that
 * holds only for functions, and the rest may change. */
void sk_sandbox_set_members(lua_State *L);

/* Whether the table at `index` is one that scripts cannot change. Nor may the owner. */
bool sk_sandbox_is_read_only(lua_State *L, int index);
/* If the table at the absolute `index` is a read-only proxy, puts the table that it stands for in its place. */
void sk_see_through(lua_State *L, int index);

/* Pops a value and makes it a global that scripts can read. */
void sk_sandbox_set_global(lua_State *L, const char *name);

/* Pushes what stock Lua's `require` has ready under that name, such as "string"; or nothing. */
bool sk_sandbox_push_library(lua_State *L, const char *name);

/* Gives the table at `index` a metatable that makes it weak: `mode` is "k", "v" or "kv". A plain __mode field has no
 * effect in this state. Scripts must not see such a table. */
void sk_sandbox_make_weak(lua_State *L, int index, const char *mode);

/* In place of luaL_tolstring(), which shows addresses: pushes what a script's `tostring` gives. It may call __tostring.
 */
const char *sk_sandbox_to_text(lua_State *L, int index, size_t *length);

/* Compiles text, never bytecode, and pushes the function; or pushes nothing and fills `error`, with `path` in full as
 * its file. It skips a UTF-8 BOM and a first line starting with '#', and names UTF-16 as the cause when it sees it. */
bool sk_sandbox_compile(lua_State *L, const char *path, const char *text, size_t size, SkError *error);

/* Pushes a thread for the owner's scheduler. Scripts cannot get hold of it, and coroutine.yield on it is an error. */
lua_State *sk_sandbox_new_thread(lua_State *L);

/* lua_resume, within the budget. Calls may nest. If `sandbox->stop` is over budget afterwards, the status is an error
 * even where the thread ended or yielded just after the trip. A thread that returned may be used again. */
int sk_sandbox_resume(lua_State *thread, lua_State *from, int arg_count, int *result_count);

/* For a debugger: `watcher` is called before each line that a script's thread runs, or no longer if it is null. It
 * changes no budget, so a watched run is the same run. It must not raise or yield, and uses Lua only inside
 * sk_sandbox_protect(). Set it outside one of those for it to reach the threads that are running. */
typedef void (*SkLineWatcher)(void *owner, lua_State *thread, int line);
void sk_sandbox_watch_lines(SkSandbox *sandbox, SkLineWatcher watcher);

/* For a C function to return at once, in place of lua_yield(L, 0). */
int sk_sandbox_sleep(lua_State *L);
/* Cuts a sleeping thread's stack down to what it holds, with room for two values more. Resuming it widens it again. */
void sk_thread_narrow(lua_State *thread);
/* Gives an empty thread the room of a new one. False with no memory. */
bool sk_thread_widen(lua_State *thread);

/* Asks the cache for what resuming a thread will read: its state at stage 0, and one more of its calls at each later
 * stage. A stage waits for the one before it, so leave some time between them. */
void sk_sandbox_prefetch(lua_State *thread, int stage);

/* Closes the <close> variables of a thread that is suspended or has failed, within the budget, and empties it. Calls
 * must not nest. On LUA_OK the thread may be used again; otherwise the error is on its stack, and it must be dropped.
 * After an over-budget stop, drop a thread without closing it. */
int sk_sandbox_close_thread(lua_State *thread, lua_State *from);

/* For after such a stop: makes a sleeping thread fit to be used again, if that would run no script. */
bool sk_sandbox_salvage_thread(lua_State *thread);

/* Describes the error that `thread` ended with, or the over-budget stop if one is set, and appends a traceback of the
 * script's frames (one a line, innermost first, with no newline at the end) if `traceback` is not null. It gives the
 * file and line wherever any script frame or the message has them, takes error values that are not strings, and runs no
 * script code. The message is harmless text. */
void sk_sandbox_describe(lua_State *thread, SkError *error, SkBuffer *traceback);

/* The innermost script frame of a thread: its path in full (valid while the function lives) and line. */
bool sk_sandbox_where(lua_State *thread, const char **path, int *line);
/* Pushes on `L` the next local of a call from lua_getstack(thread), and gives its name; or null after the last. Begin
 * with `*number` at 0: it is left as lua_getlocal() counts. The thread is only read, so it may be a sleeper. */
const char *sk_sandbox_push_local(lua_State *L, lua_State *thread, const lua_Debug *frame, int *number);

/* In an __index function. If all that the script does with the result is to read one field, as in `a.b.c`, pushes that
 * field's key. The script then never has the result itself. */
bool sk_sandbox_push_next_key(lua_State *L);

/* Whether two values are Lua functions that were made from the same text. */
bool sk_same_code(lua_State *L, int first, int second);
/* For a C function to return: calls the bottom of its stack with the rest, and gives the results. The call may yield.
 */
int sk_sandbox_pass_on(lua_State *L);
/* The same, with `true` before the results. */
int sk_sandbox_pass_on_as_success(lua_State *L);

/* For C functions whose cost depends on their input. Raises if the budget is spent; free outside a turn. */
void sk_sandbox_charge(lua_State *L, int64_t work);
/* The most that can be charged, for work whose size is known only as it is done. INT64_MAX outside a turn. */
int64_t sk_sandbox_work_left(lua_State *L);

/* An odd number for the innermost loop that is running, or that was when the budget ran out; or for the function, if
 * there is none. Code that compiles alike has the same, in any file. */
uint64_t sk_sandbox_loop(const SkSandbox *sandbox);

/* Sets SK_STOP_CANCEL and raises the string "cancelled". The owner clears `stop` once the thread has ended. Closing
 * that thread gives the same error again, unless a <close> handler raises another. */
int sk_sandbox_cancel(lua_State *L);

/* Pushes an array of the keys of the table at `index`, raw, in the fixed order of `pairs`, and gives their count. The
 * order: 1, 2, 3..., then other numbers ascending, strings by bytes, false, true, userdata, then other objects by age.
 */
lua_Integer sk_sandbox_push_keys(lua_State *L, int index);

/* Pops a metatable, and visits each userdata that has it, including garbage that has yet to be freed. */
void sk_sandbox_each_userdata(lua_State *L, void (*visit)(void *userdata));

/* A tick's share of garbage collection. Call it once a tick, inside sk_sandbox_protect(). */
void sk_sandbox_collect(SkSandbox *sandbox);

#endif
