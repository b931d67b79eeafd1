/* The insides of the Lua module, in which a Lua program hosts a world through the public C API.
 *
 * A method runs in a protected call with its world at stack index 1. It may raise errors and leave things on the stack,
 * which is how whatever it lends to the C API stays alive. No error ever passes through the library. */
#ifndef SK_MODULE_HOST_H
#define SK_MODULE_HOST_H

#include <skulk/debug.h>

#include "compat.h"

#define SK_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct SkLuaHost {
  skulk_world *world;       /* null once destroyed */
  lua_State *thread;        /* the one whose method is running, and so the one that callbacks run on */
  int depth;                /* methods running: more than one when a callback reads the world */
  bool converting;          /* C holds the world's pointers, so a finalizer must not call in */
  bool failed;              /* a callback raised SK_HOST_ERROR, which the outermost method raises again */
  lua_CFunction body;       /* the callback that is about to begin, */
  void *context;            /* and what it is given */
  skulk_debugger *debugger; /* or null */
} SkLuaHost;

/* The user values of a world. */
enum {
  SK_HOST_RUN_METHOD = 1, /* LuaJIT allocates to push a C function, so these two are made once */
  SK_HOST_RUN_CALLBACK,
  SK_HOST_FUNCTIONS,
  SK_HOST_LOG,
  SK_HOST_READ_FILE,
  SK_HOST_LIST_FOLDER,
  SK_HOST_FILE_STAMP,
  SK_HOST_SPARE_COMMANDS,
  SK_HOST_REPORTS,
  SK_HOST_DEBUG_READ,
  SK_HOST_DEBUG_WRITE,
  SK_HOST_DEBUG_IDLE,
  SK_HOST_DEBUG_RESUME,
  SK_HOST_TEXT, /* the file last lent to the library; before there is a world, why there is none */
  SK_HOST_ERROR,
  SK_HOST_SLOTS = SK_HOST_ERROR
};

typedef struct SkHostMethod {
  const char *name;
  int (*run)(lua_State *L, SkLuaHost *host);
} SkHostMethod;

/* Each ends in a null name. */
extern const SkHostMethod sk_host_world_methods[], sk_host_actor_methods[], sk_host_pose_methods[],
    sk_host_talk_methods[], sk_host_draw_methods[], sk_host_inspect_methods[], sk_host_map_methods[],
    sk_host_record_methods[], sk_host_save_methods[], sk_host_snapshot_methods[], sk_host_bullet_methods[],
    sk_host_hosted_methods[], sk_host_debug_methods[];

int sk_host_free_snapshot(lua_State *L);
void sk_host_drop_debugger(SkLuaHost *host);

/* ---- check.c: arguments. Each raises an error that calls the value `what`. */

int sk_host_wrong(lua_State *L, int index, const char *what, const char *wanted);
double sk_host_number(lua_State *L, int index, const char *what);
lua_Integer sk_host_integer(lua_State *L, int index, const char *what);
const char *sk_host_string(lua_State *L, int index, const char *what);
/* A string that may hold zero bytes. */
const char *sk_host_bytes(lua_State *L, int index, const char *what, size_t *size);
const char *sk_host_optional_string(lua_State *L, int index, const char *what);
/* The position of a string in `names`, which ends in a null. */
int sk_host_choice(lua_State *L, int index, const char *what, const char *const *names);
/* An array of names as bits: the first of `names` is 1, the next 2, and so on. Nil is 0. */
uint32_t sk_host_flags(lua_State *L, int index, const char *what, const char *const *names);
/* Arrays. Nil is an empty one. */
const char *const *sk_host_strings(lua_State *L, int index, const char *what, size_t *count);
const skulk_point *sk_host_points(lua_State *L, int index, const char *what, size_t *count);

/* Refuses keys that are not in `keys`, which ends in a null. Nil is replaced by an empty table. */
void sk_host_options(lua_State *L, int index, const char *const *keys);
/* Pushes a field and gives its index. */
int sk_host_field(lua_State *L, int index, const char *key);
/* A missing field is zero, as in the C structs. */
double sk_host_number_field(lua_State *L, int index, const char *key);
uint64_t sk_host_count_field(lua_State *L, int index, const char *key, uint64_t most);
bool sk_host_boolean_field(lua_State *L, int index, const char *key);
const char *sk_host_string_field(lua_State *L, int index, const char *key);
/* Pushes a field that is a function or nil, and tells which. */
bool sk_host_function_field(lua_State *L, int index, const char *key);

/* ---- data.c: plain data */

void sk_host_open_data(lua_State *L);
/* An id, or an actor from plain data. */
skulk_actor sk_host_actor(lua_State *L, int index);
void sk_host_push_actor_value(lua_State *L, skulk_actor actor);
/* Pushes one value, which keeps the result's memory alive. */
skulk_value sk_host_value(lua_State *L, int index, const char *what);
void sk_host_push_value(lua_State *L, const skulk_value *value);

/* ---- results.c */

extern const char *const sk_host_status_names[];
/* Gives `true`, or `nil, message, status`. */
int sk_host_result(lua_State *L, const SkLuaHost *host, skulk_status status);
int sk_host_failure(lua_State *L, const char *message, skulk_status status);
/* The same, with an id or a value in place of `true`. */
int sk_host_id_result(lua_State *L, const SkLuaHost *host, skulk_status status, uint64_t id);
int sk_host_value_result(lua_State *L, const SkLuaHost *host, skulk_status status, const skulk_value *value);
/* The same, with the bytes that `get` makes as a string. */
int sk_host_bytes_result(lua_State *L, const SkLuaHost *host,
                         skulk_status (*get)(skulk_world *, const void **, size_t *));
/* These set a field of the table on top. A null string and an id of 0 set nothing. */
void sk_host_set_number(lua_State *L, const char *key, double number);
void sk_host_set_integer(lua_State *L, const char *key, int64_t integer);
void sk_host_set_boolean(lua_State *L, const char *key, bool boolean);
void sk_host_set_string(lua_State *L, const char *key, const char *string);
void sk_host_set_id(lua_State *L, const char *key, uint64_t id);
/* 0 is nil. */
void sk_host_push_id(lua_State *L, uint64_t id);
/* Checks that the top of the stack is an array to fill, and drops what it has beyond `count`. */
void sk_host_cut_array(lua_State *L, size_t count, const char *what);
void sk_host_push_points(lua_State *L, const skulk_point *points, size_t count);
/* With a world, what it shows includes its strings. */
void sk_host_push_pose(lua_State *L, skulk_world *world, const skulk_pose *pose);

/* ---- callbacks.c */

int sk_host_run_callback(lua_State *L);
/* Runs `body` in a protected call, with the world at index 1, `context` at 2 and the running method's first argument at
 * 3. An error is kept for the outermost method to raise. */
bool sk_host_call_back(SkLuaHost *host, lua_CFunction body, void *context);
/* For a body: calls the Lua function, which may read the world. */
void sk_host_call(lua_State *L, int arguments, int results);

void sk_host_log(void *user, skulk_log_level level, const char *message);
bool sk_host_read_file(void *user, const char *path, const void **data, size_t *size);
void sk_host_list_folder(void *user, const char *folder, void (*visit)(void *listing, const char *name), void *listing);
uint64_t sk_host_file_stamp(void *user, const char *path);
void sk_host_function(const skulk_call *call);

#endif
