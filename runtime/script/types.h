/* The script layer's types, by name alone, so that its headers need not include each other. */
#ifndef SK_SCRIPT_TYPES_H
#define SK_SCRIPT_TYPES_H

#include "sim/sim.h"
#include "vm/sandbox.h"

typedef struct SkScript SkScript;
typedef struct SkAgent SkAgent;
typedef struct SkTask SkTask;
typedef struct SkTimer SkTimer;
typedef struct SkSave SkSave;

/* What native work counts for against a turn's budget, in Lua instructions. */
enum { SK_COST_CALL = 12 }; /* any method; the next hook notices if it was the last straw */
enum {
  SK_COST_SMALL = 20,
  SK_COST_TASK = 60,
  SK_COST_SPAWN = 150,
  SK_COST_THREAD = 200,
  SK_COST_WALL = 200,
  SK_COST_FILE = 20000
};

enum { SK_USERDATA_ACTOR = 1, SK_USERDATA_HANDLE, SK_USERDATA_WORLD };

static inline void sk_push_ref(lua_State *L, int reference) { lua_rawgeti(L, LUA_REGISTRYINDEX, reference); }

#endif
