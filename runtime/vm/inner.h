/* What the sandbox's files share. Nothing outside this folder includes it, but for tests. */
#ifndef SK_VM_INNER_H
#define SK_VM_INNER_H

#include <math.h>

#include "base/assert.h"
#include "vm/changes.h"
#include "vm/heap.h"

/* Instructions between two looks at the budget: a prime, so that the hook meets each instruction of a loop in turn.
 * And the calls that may be open on one thread. */
enum { SK_HOOK_PERIOD = 251, SK_MAX_CALL_DEPTH = 50000 };

/* Marks on an object's block. */
enum {
  SK_MARK_SEALED = 1,    /* a table that scripts cannot write to */
  SK_MARK_PROXY = 2,     /* an empty table that stands for its metatable's __index */
  SK_MARK_COROUTINE = 4, /* a thread that a script made */
  SK_MARK_DROPPED = 8,   /* a thread stopped over budget: its hook may be off, so it must never run again */
  SK_MARK_SCANNED = 16,  /* a table whose cursor for `next` may be trusted, unless it has gained keys */
  SK_MARK_DECLARED = 32  /* a table or a function in a file's catalog */
};

/* A thread that is running, or waiting for one that it resumed. These live on the C stack. */
typedef struct SkRun {
  lua_State *thread;
  struct SkRun *outer;
  lua_State *from; /* what resumed it */
} SkRun;

typedef enum SkCause {
  SK_CAUSE_LOOP,
  SK_CAUSE_CALL,
  SK_CAUSE_PATTERN,
  SK_CAUSE_BYTES,
  SK_CAUSE_RECURSION,
  SK_CAUSE_CALL_CHAIN
} SkCause;

/* Where the budget ran out, noted before any pcall unwinds the frames. */
typedef struct SkOverrun {
  bool recorded;
  SkCause cause;
  uint64_t loop;
  SkError error;
  SkBuffer traceback;
} SkOverrun;

typedef struct SkPacing {
  size_t allocated; /* bytes since the last tick */
  size_t rate;      /* bytes in a usual tick */
  size_t backlog;   /* bytes of bursts, still to be paid for */
  size_t owed;      /* less than the collector's smallest step */
  bool started;
} SkPacing;

/* The last allocation that was charged for. */
typedef struct SkAllocation {
  size_t size;
  int64_t work_left;
  int doublings; /* of a stack, in a row, with nothing else done between */
} SkAllocation;

typedef struct SkSandboxInner {
  SkRun *run; /* null outside a turn */
  lua_KContext cancellations;
  SkPacing pacing;
  SkAllocation last_allocation;
  uint64_t serial;
  SkLineWatcher line_watcher;
  struct SkCallGuard *guard; /* while a debugger's code runs; or null */
  bool has_cursors;
  bool free_of_charge; /* what is allocated now costs the turn nothing */
  lua_Integer labels;
  int closings;           /* of threads, in progress */
  SK_ARRAY(char *) paths; /* of all that was compiled */
  SkWatch watch;
  int log; /* a reference, while it is open; or 0 */
  SkHeap heap;
  SkOverrun overrun;
} SkSandboxInner;

/* Fixed places in the registry. */
typedef enum SkSlot {
  SK_SLOT_GLOBALS,
  SK_SLOT_CURSORS,
  SK_SLOT_LABELS,
  SK_SLOT_RANKS,
  SK_SLOT_MODE_NAME,
  SK_SLOT_NAMED,
  SK_SLOT_STAND_INS
} SkSlot;

static inline const void *sk_slot_key(lua_State *L, SkSlot slot) { return (char *)sk_sandbox_of(L)->inner + slot; }
static inline int sk_slot_push(lua_State *L, SkSlot slot) {
  return lua_rawgetp(L, LUA_REGISTRYINDEX, sk_slot_key(L, slot));
}
static inline void sk_slot_set(lua_State *L, SkSlot slot) { lua_rawsetp(L, LUA_REGISTRYINDEX, sk_slot_key(L, slot)); }

/* For tables, and functions other than light C ones. */
static inline SkBlock *sk_block_at(lua_State *L, int index) { return sk_block_of(lua_topointer(L, index)); }
static inline SkBlock *sk_block_of_thread(lua_State *thread) { return sk_block_of(lua_getextraspace(thread)); }

/* The sign of a NaN differs between processors, and shows when it is printed. */
static inline double sk_plain_nan(double number) { return isnan(number) ? (double)NAN : number; }

static inline void sk_plain_nan_at(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TNUMBER || !isnan(lua_tonumber(L, index))) return;
  lua_pushnumber(L, (double)NAN);
  lua_replace(L, index);
}

/* A C function that is made with upvalues as a script runs. A letter gives each one's type: `n` a count, `s` a string,
 * `o` an offset in the first, `t` a table, `c` a coroutine, `f` a C function with no upvalues, `?` any. */
typedef struct SkNativeClosure {
  lua_CFunction function;
  const char *upvalues;
} SkNativeClosure;

/* How a C function goes on when a call that it made has yielded. */
typedef struct SkContinuation {
  lua_KFunction function;
  int results;
  bool protects;
  int below; /* in a protected call, the values on the stack under the function */
} SkContinuation;

/* A save can hold only those that are listed in place/natives.c. */
extern const SkNativeClosure sk_sequence_iterator, sk_sorted_iterator, sk_wrapped_coroutine, sk_gmatch_iterator,
    sk_codes_iterator;
extern const SkContinuation sk_after_pcall, sk_after_xpcall, sk_after_handler, sk_after_pairs, sk_after_passing_on,
    sk_after_success;

/* sleepers.c: closes a small, sleeping thread that has no <close> variable; false for any other. Lua's own way would
 * also shrink its stack, which its next task would only grow again. */
bool sk_thread_empty(lua_State *thread);

/* coroutine_library.c: pushes an empty one of a script's own. */
lua_State *sk_coroutine_new(lua_State *L);

/* allocator.c */
void *sk_allocator(void *user, void *block, size_t old_size, size_t new_size);
void sk_collector_open(lua_State *L);

/* budget.c */
static inline bool sk_over_budget(const SkSandbox *sandbox) { return sandbox->stop > SK_STOP_CANCEL; }
/* Charges for the instructions since the hook last counted. */
void sk_budget_count(lua_State *L, lua_Debug *frame);
/* Stops the turn at its next instruction. It touches no Lua stack, so the allocator may call it. */
void sk_budget_trip(SkSandbox *sandbox, SkStop stop, SkCause cause);
void sk_budget_spend(lua_State *L, int64_t work, SkCause cause);
/* A function that catches errors takes a ticket first, and shows it afterwards: that raises if a stop came between. */
lua_KContext sk_stop_ticket(lua_State *L);
bool sk_stop_since(lua_State *L, lua_KContext ticket);
int sk_stop_raise(lua_State *L);
int sk_stop_resume(lua_State *thread, lua_State *from, int arg_count, int *result_count);

/* describe.c */
int sk_call_depth(lua_State *thread);
void sk_overrun_record(SkSandbox *sandbox);
/* Fills `error` from a Lua message. `path` and `line` are the place to give if the message names none. */
void sk_describe_text(SkSandbox *sandbox, const char *text, size_t length, const char *path, int line, SkError *error);

/* hook.c */
/* Starts the thread's count afresh: the budget is next looked at after `period` instructions. */
void sk_hook_arm(lua_State *thread, int period);
/* Makes an armed thread follow a change of line watcher, and leaves its count alone. */
void sk_hook_refresh(lua_State *thread);

/* debug/aside.c: the hook for a call, while there is a guard. */
void sk_guard_call(lua_State *L, lua_Debug *frame);

/* internals.c */
bool sk_internals_is_sweeping(const SkSandbox *sandbox);
bool sk_internals_is_string_table(const SkSandbox *sandbox, const void *block);
bool sk_internals_is_moving_stack_or_collecting(const SkSandbox *sandbox);
void sk_internals_hide_mode(lua_State *L);
/* Call it after changing a table of members. */
void sk_internals_forget_members(lua_State *L);
void sk_internals_watch_keys(lua_State *L, int index);
bool sk_internals_gained_keys(lua_State *L, int index);
/* In an __index function. */
bool sk_internals_read_is_used(lua_State *L);

/* An instruction whose cost can depend on its operands. These are numbered as for lua_getlocal(). */
typedef enum SkOperation { SK_DOES_OTHER, SK_DOES_COMPARE, SK_DOES_INDEX, SK_DOES_VARARGS, SK_DOES_CONCAT } SkOperation;
typedef struct SkInstruction {
  SkOperation operation;
  int first, second; /* the two values compared, the first and last joined, or the key alone */
} SkInstruction;

/* In a hook: the instruction that is about to run. */
SkInstruction sk_internals_instruction(const lua_Debug *frame);

/* In a hook. Pushes a table and a key, or a closure and an upvalue's number, if the instruction that is about to run
 * stores there; `adds` says whether it stores a sum or a difference. */
typedef enum SkStore { SK_STORES_NOTHING, SK_STORES_FIELD, SK_STORES_VARIABLE } SkStore;
SkStore sk_internals_push_store(lua_State *L, const lua_Debug *frame, bool *adds);
/* Pushes the table's __newindex, or nothing. */
bool sk_internals_push_newindex(lua_State *L, int index);
/* Pops a metatable. Unlike lua_setmetatable(), this heeds no __gc. */
void sk_internals_set_metatable(lua_State *L, int index);

/* changes/watch.c: call these before a write, if there is a watch. */
static inline bool sk_is_watching(lua_State *L) { return sk_sandbox_of(L)->inner->watch.changes; }
/* Pops the key. */
void sk_watch_field(lua_State *L, int table);
void sk_watch_metatable(lua_State *L, int table);
/* Gives whether the budget is due a look. */
bool sk_watch_instruction(lua_State *L, lua_Debug *frame);

/* globals.c */
void sk_globals_open(lua_State *L);
/* Raises if the table at `index` is sealed. */
void sk_check_writable(lua_State *L, int index);

/* Replaces the table on top of the stack with a read-only proxy. */
void sk_make_read_only(lua_State *L, const char *name);
/* What to write in place of an undefined global; or null. */
const char *sk_advice_for_global(const char *name);

/* stand_ins.c */
void sk_stand_ins_open(lua_State *L);
/* In the globals' __index: pushes what a library may have under that name, which may be nil; or nothing. */
bool sk_push_stand_in(lua_State *L, const char *name);

/* order.c and traversal.c */
typedef struct SkKey {
  uint32_t rank, place;
  union {
    lua_Integer integer;
    uint64_t age;
    const char *text;
  };
  union {
    lua_Number number;
    size_t length;
  };
} SkKey;

SkKey sk_key_at(lua_State *L, int index);
bool sk_key_before(const SkKey *a, const SkKey *b);
/* Counts a table's keys, and tells whether they are just 1 to that count. */
lua_Integer sk_keys_count(lua_State *L, int index, bool *is_sequence);
void sk_keys_push_sorted(lua_State *L, int index, lua_Integer count);
void sk_traversal_forget(lua_State *L);

/* Each of these changes the stock library on top of the stack into ours. */
void sk_library_base(lua_State *L);
void sk_library_traversal(lua_State *L);
void sk_library_coroutine(lua_State *L);
void sk_library_math(lua_State *L);
void sk_library_string(lua_State *L);
void sk_library_patterns(lua_State *L);
void sk_library_table(lua_State *L);
void sk_library_utf8(lua_State *L);

/* Replaces functions of the library on top of the stack with ones that can call the originals by sk_call_stock(). */
void sk_library_wrap(lua_State *L, const luaL_Reg *wrappers);
static inline int sk_call_stock(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }
/* A wrapper for a function that reads through its first argument if that is a string. */
int sk_call_stock_on_text(lua_State *L);

#endif
