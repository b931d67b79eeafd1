/* A type's definition, as read from its table. */
#ifndef SK_SCRIPT_CODE_BEHAVIOUR_H
#define SK_SCRIPT_CODE_BEHAVIOUR_H

#include "script/code/modules.h"

/* Counts for one state of one type, which last through reloads. */
typedef struct SkTally {
  SkName type, state;
  /* These four are since the last reload. See runaways.h. */
  uint32_t overruns, gluts; /* runaways that were stopped here; those of them that spent their bytes */
  uint64_t loops;           /* a bit for each loop that they were in */
  SkName refused;           /* in a type's `stateless`: what one in a large family could not spawn */
  uint64_t entered, resumes;
  double seconds;
} SkTally;

typedef struct SkHandler {
  SkName event;
  int function;           /* a registry reference, or LUA_NOREF */
  struct SkState *target; /* with neither, the event is not heard */
} SkHandler;

enum { SK_MAX_STATES = 1024, SK_MAX_NESTING = 8, SK_MAX_VARIANTS = 8 };

typedef struct SkState {
  SkName name; /* its dotted path */
  uint32_t handler_count;
  SkHandler *handlers;
  struct SkState *parent;  /* or null */
  struct SkState *initial; /* one inside it; null if it has none */
  bool interrupts;
  bool shuts_out;       /* the events that it has no entry for */
  int enter, run, exit; /* registry references, or LUA_NOREF */
  int inside;           /* a table from the paths within it to indexes in `states`; or LUA_NOREF */
  SkTally *tally;
} SkState;

/* One version of a type's definition. */
typedef struct SkBehaviour {
  size_t references;
  SkName type;
  SkModule *module; /* whose code defined it */
  bool is_file;     /* it is what that module returns, and not a world:define() in it */
  bool declared;    /* by running that module's file, and not by code that ran later */
  int definition;   /* a reference to a copy of its table, for saves */
  const char *file;
  int line;
  SkArena arena;
  SK_ARRAY(int) refs;
  SkName base;     /* the type that it extends, or 0 */
  SkState *states; /* sorted by name, with each before those inside it */
  size_t state_count;
  SkState stateless; /* what a prop is in. It has the definition's `on`, and all the states are `inside` it */
  SkState *initial;
  int params, mem, body, sensors; /* references; all but `params` may be LUA_NOREF */
  bool sensors_are_layers;        /* see sk_push_sensor_layers() */
  bool rig_varies;                /* with the params */
  SkRig *rig;                     /* if it varies, the latest; may be null */
  SkRig *default_rig;             /* for the default params, once that is known */
  const SkTags *tags;
} SkBehaviour;

/* Validates the definition at `index` and makes it the type's; during a reload, its next. */
SkBehaviour *sk_behaviour_define(lua_State *L, const char *type, int index, SkModule *module, bool is_file);
/* The same for the value on top of the stack, as the type that the module's own name gives. */
void sk_behaviour_define_file(lua_State *L, SkModule *module);
/* Makes one from a saved definition, and leaves it last in `staged`. */
SkBehaviour *sk_behaviour_restore(lua_State *L, int index, const SkBehaviour *facts);
void sk_drop_staged(lua_State *L);
/* The first line from `from_line` on that has the word outside a comment; else `from_line`. */
int sk_line_of_word(const SkSource *source, int from_line, const char *word, size_t length);
/* The type's behaviour, loaded if need be. */
SkBehaviour *sk_behaviour_needed(lua_State *L, const char *type);
/* Whether sk_behaviour_needed() would find a definition or a file. */
bool sk_behaviour_exists(lua_State *L, const char *type);
void sk_behaviour_install(lua_State *L, SkBehaviour *behaviour);
/* `L` is null once the Lua state is closed. */
void sk_behaviour_release(SkScript *script, lua_State *L, SkBehaviour *behaviour);
/* The next behaviour of a type, in a reload; or null. */
SkBehaviour *sk_behaviour_staged(const SkScript *script, SkName type);
/* Makes one from a definition that has been merged with its base's, and leaves it last in `staged`. */
SkBehaviour *sk_behaviour_stage(lua_State *L, int index, const SkBehaviour *facts);
/* Pops a value, and keeps it for as long as the behaviour lasts. Gives LUA_NOREF for nil and false. */
int sk_behaviour_keep(lua_State *L, SkBehaviour *behaviour);
/* Pushes a table of the definition's keys as they are now, whatever a script does to its own later. */
void sk_push_definition_copy(lua_State *L, int index);
/* Runs `read` on the value at `index`, as the behaviour's own file sees it. An error in it is placed at the line that
 * has the word at fault. */
void sk_read_in_file(lua_State *L, lua_CFunction read, int index, SkBehaviour *behaviour);
/* Raises if `event` looks like a sensor's and is not one of this rig's. */
void sk_check_sensor_event(lua_State *L, const SkRig *rig, const char *event, bool complete);
/* Checks as much of a new behaviour's rig as does not depend on params, and sets `rig` if its sensors do not. */
void sk_behaviour_check_rig(lua_State *L, SkBehaviour *behaviour);
/* The rig for the params table at `index`, for the actor `id`. The behaviour holds it until it is next asked. */
SkRig *sk_behaviour_rig(lua_State *L, SkBehaviour *behaviour, int index, uint32_t id);

void sk_check_definition_keys(lua_State *L, int index);

/* ---- states.c ---- */

/* These read the definition at `index`. The first makes the states, and the second fills them in. */
void sk_states_name(lua_State *L, SkBehaviour *behaviour, int index);
void sk_states_read(lua_State *L, SkBehaviour *behaviour, int index);
SkState *sk_behaviour_state(const SkBehaviour *behaviour, SkName path);
/* The state that the string at `index` means in the code of `from`, which is null for the definition's; or null. */
SkState *sk_state_find(lua_State *L, const SkBehaviour *behaviour, const SkState *from, int index);
/* Pushes "; did you mean …?" for a name that means none. */
const char *sk_push_state_hint(lua_State *L, const SkBehaviour *behaviour, const char *wrong);
/* sk_state_find(), which raises in place of giving null. */
SkState *sk_check_state(lua_State *L, const SkBehaviour *behaviour, const SkState *from, int index, const char *where);
/* The state's own entry in `on`; or null. */
static inline const SkHandler *sk_state_entry(const SkState *state, SkName event) {
  for (uint32_t i = 0; i < state->handler_count; i++) {
    if (state->handlers[i].event == event) return &state->handlers[i];
  }
  return NULL;
}

void sk_behaviours_free(SkScript *script);

#endif
