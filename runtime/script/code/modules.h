/* Script files in use: finding them, running them, and which needs which. */
#ifndef SK_SCRIPT_CODE_MODULES_H
#define SK_SCRIPT_CODE_MODULES_H

#include "script/code/sources.h"
#include "script/types.h"
#include "vm/unit.h"

typedef enum SkModuleStatus {
  SK_MODULE_UNLOADED,
  SK_MODULE_LOADING,
  SK_MODULE_LOADED,
  SK_MODULE_FAILED
} SkModuleStatus;

typedef SK_ARRAY(struct SkModule *) SkModules;

/* A script file in use, or the scene. */
typedef struct SkModule {
  char *name; /* as searched for, such as "lib/aim.lua" */
  SkModuleStatus status;
  int value;              /* a registry reference to what it returned */
  const SkSource *source; /* as last tried; null if there was none */
  uint64_t version;
  bool used;      /* play has spawned one of its types or required it, and the host has not merely looked at it */
  bool refused;   /* that try failed, and older code is running */
  bool invalid;   /* it was wanted as a behaviour, and is not a good one */
  SkError *error; /* why the last try failed; or null */
  int thrown;     /* a reference to what that try raised, unless that was a string; or 0 */
  const void *thrown_table; /* its address, if it is a table */
  SkModules needs;
  SkUnit unit;                    /* what the code that is running declared */
  uint64_t text_hash;             /* of that code's text */
  uint64_t token_hash, play_hash; /* see restyle.h; 0 unless it ran as part of the scene */
  int roots;                      /* while it loads: a reference to a table of the definitions that it has made */
  int changes;                    /* that its top level made to older objects (vm/changes.h) */
  bool has_own;                   /* some of those are not shared */
  /* While what a module requires is being listed. */
  uint64_t visit;
  size_t needs_visited;
  struct SkModule *visitor;
  /* While a reload is being tried. */
  bool dirty;     /* it is to be run again */
  bool reached;   /* something dirty requires it */
  bool announced; /* its own text has changed */
  SkModuleStatus old_status;
  int old_value, old_changes;
  SkModules old_needs;
  SkUnit old_unit;
  uint64_t old_text_hash;
} SkModule;

typedef struct SkDataFile {
  const SkSource *source;
  uint64_t version;
} SkDataFile;

enum { SK_MOST_CAUSES = 8 };

/* What the last edit did to the actors that it reached. */
typedef struct SkEditReport {
  bool made;
  size_t kept, restarted;
  size_t cause_count;
  struct {
    SkName file; /* 0 if it is not known */
    int line;
    size_t count;
  } causes[SK_MOST_CAUSES]; /* the first lines that made any start again */
} SkEditReport;

/* See sharing.h. */
typedef struct SkSharing {
  bool has_own;      /* some module may have */
  SkModule *viewer;  /* whose code is running; it may be left null if none has */
  SkModule *watched; /* the innermost whose top level is running, but for the scene */
  SkModules worn;    /* the viewer, and all that it requires */
  bool trying;       /* a reload */
  SkModules rerun;   /* by that, in the order that they finished */
  SkMap replaced;    /* the objects of the files that an edit replaces, by address */
  /* Room for working things out. */
  uint64_t visits;
  SkModules listed;
  SkMap owners, definitions;
} SkSharing;

/* All the code that a stage has loaded. */
typedef struct SkCode {
  SkModule scene;
  char folder[SK_MAX_PATH];        /* the scene's */
  SK_ARRAY(SkDataFile) data_files; /* maps and the like, whose change restarts the world */
  SK_ARRAY(struct SkLevel *) maps;
  SkModules modules;
  SkMap behaviours; /* by type */
  bool staging;     /* a reload is being tried, and new behaviours go to `staged` */
  SK_ARRAY(struct SkBehaviour *) staged;
  int extending;        /* variants that are waiting for their bases to load */
  size_t catalog_bytes; /* of all the units */
  SkSharing sharing;
  SkEditReport last_edit;
  SkError raised;        /* the last that was raised in a script, so that its own file and line can be reported */
  SkError require_error; /* one for all nested requires, which would soon fill the C stack with one each */
} SkCode;

/* Runs a scene file. With `checking`, a behaviour or a module is validated in its place. */
bool sk_script_load_scene(lua_State *L, const char *path, bool checking, SkError *error);

/* Calls the function below `arg_count` arguments on a thread of its own, as no actor's task, and leaves one result; or
 * leaves nothing and fills `error`. With `budget` it spends that in place of its caller's. */
bool sk_call_apart(lua_State *L, int arg_count, const SkBudget *budget, SkError *error);
SkBudget sk_turn_budget(const SkScript *script);
/* sk_sandbox_describe(), which also knows the place of an error from sk_raise_error(). */
void sk_describe_error(lua_State *thread, SkError *error, SkBuffer *traceback);
/* The file that a module's or a type's name means; false if it is not such a name. */
bool sk_module_file_name(const char *name, char file[SK_MAX_PATH]);
/* The module that `name` means, loaded or not. */
SkModule *sk_module_named(lua_State *L, const char *name);
SkSource *sk_module_search(SkScript *script, const SkModule *module, bool afresh);
/* Loads it if it has not been tried. If that failed, `error` says why. */
bool sk_module_load(lua_State *L, SkModule *module, bool for_scene, SkError *error);
void sk_module_add_need(SkScript *script, SkModule *needer, SkModule *module);
/* Null for none. */
void sk_module_set_error(SkScript *script, SkModule *module, const SkError *error);
/* Notes that the running code must be reloaded when `module` is. Gives that code's module, or null. */
SkModule *sk_module_note_need(SkScript *script, SkModule *module);
/* Reads a file that is not a script, such as a map, and restarts the world when it changes. */
const SkSource *sk_data_file(SkScript *script, const char *path, SkError *error);
bool sk_looks_like_a_behaviour(lua_State *L, int index);
static inline uint64_t sk_source_hash(const SkSource *source) {
  return source ? sk_hash_bytes(0, source->text.items, source->text.count) : 0;
}
/* Frees one of a module's units. */
void sk_module_drop_unit(lua_State *L, SkUnit *unit);
int sk_require(lua_State *L);
void sk_modules_free(SkScript *script);

#endif
