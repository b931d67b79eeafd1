/* What the files that code the parts of a save share. */
#ifndef SK_SCRIPT_SAVE_PARTS_H
#define SK_SCRIPT_SAVE_PARTS_H

#include "script/code/adoption.h"
#include "script/save/save.h"
#include "script/values/arguments.h"
#include "sim/save/save.h"
#include "vm/freezer.h"

/* What the scene built outside the level. */
typedef struct SkBaseline {
  int mem_keys, shown; /* references: a set of the keys of world.mem, and a copy of what it showed */
  int stand_ins;       /* and a copy of those that it gave */
  uint64_t data_hash;  /* of the maps and the like that it read */
} SkBaseline;

/* The scene, or a file that was loaded. */
typedef struct SkSavedFile {
  SkModule *module;
  SkUnit unit; /* when reading, the save's */
  int value;
} SkSavedFile;

/* A behaviour that is its type's, or that some actor still has. */
typedef struct SkSavedType {
  SkBehaviour facts;      /* what there is to know of it besides its table */
  SkBehaviour *behaviour; /* when reading, a counted reference */
  uint32_t first_actor;
  bool current;
} SkSavedType;

struct SkSave {
  SkCodec codec;
  lua_State *L;
  SkScript *script;
  SkSim *sim;
  SkFreezer *freezer;
  uint32_t last_id;

  SK_ARRAY(SkSavedFile) files;
  SK_ARRAY(SkSavedType) types;
  SkMap type_numbers; /* by the behaviour's address, from 1 */
  SK_ARRAY(SkActor *) living;
  SkKeyedList list;

  /* When reading. The first three are stack indexes of tables. */
  int discarded; /* the actors that the scene spawned, by id and by name */
  int scene_mem; /* world.mem as the scene left it */
  int actors;    /* the saved ones, by id */
  uint32_t scene_last_id;
  SkMap activities;   /* by their alarms' order */
  SkState some_state; /* stands for any, until the behaviours have been made */
  SkBaseline baseline;
  bool edited;   /* a script's text differs from the one that was saved */
  bool has_lost; /* some task was in code that no file had any more */
  uint64_t last_action;
  SkAdoption adoption;
};

/* Every part, in order. */
void sk_code_state(SkSave *save);

/* Codes the value that a reference holds, which must be nil or of `type`, unless that is LUA_TNONE. Reading gives a new
 * reference. */
int sk_code_ref(SkSave *save, int reference, int type, const char *what);
/* sk_code_value(), for those who are given a coder of values. `user` is the save. */
void sk_code_saved_value(void *user);

/* ---- save.c ---- */

void sk_code_clock(SkSave *save);
void sk_code_heap(SkSave *save);
void sk_code_contents(SkSave *save);
void sk_code_level(SkSave *save);

/* ---- files.c and types.c ---- */

/* A hash leaves out what only the inspector has loaded, so that looking does not change it. */
bool sk_is_coded(const SkSave *save, const SkModule *module);
/* Loads a file that a save names, if it is still there. */
SkModule *sk_load_saved_file(SkSave *save, const char *name);
void sk_code_files(SkSave *save);
void sk_code_file_values(SkSave *save);
/* Lists what an edit must carry over. */
void sk_list_revisions(SkSave *save);
/* Makes the saved values the files' own, but for files that were edited. */
void sk_install_files(SkSave *save);

/* Loads a living actor's type, or raises. */
void sk_require_saved_type(SkSave *save, SkName name, uint32_t id);
void sk_code_types(SkSave *save);
void sk_code_definitions(SkSave *save);
void sk_code_behaviours(SkSave *save);

/* ---- world_data.c ---- */

void sk_code_world_data(SkSave *save);
/* Adds what an edited scene puts in world.mem and world:show(). */
void sk_adopt_world_data(SkSave *save);

/* ---- actors.c ---- */

/* Takes the scene's actors out of the world, and pushes a table of them by id and by name. */
void sk_discard_actors(SkSave *save);
/* Whether a saved actor can stand for one that the scene spawned. */
bool sk_is_counterpart(const SkActor *spawned, const SkActor *saved);
/* Makes the userdata on top of the stack an actor that is dead and empty so far, with this id, type and name. */
SkAgent *sk_agent_blank(SkSave *save, SkActor saved);
/* The spawn's params and tags. `code_value` codes the value on top of the stack, in place. */
void sk_code_spawn(SkSave *save, int self, void (*code_value)(void *user), void *user);
/* A dead actor's stay. */
void sk_code_stay(SkSave *save, int self);
void sk_code_fault(SkSave *save, SkAgent *agent);
SkUserdataCoder sk_userdata_coder(SkSave *save);
void sk_code_actors(SkSave *save);
void sk_code_living(SkSave *save);

/* ---- scopes.c ---- */

void sk_code_credit(SkCodec *codec, SkCredit *credit);
/* Its tasks and timers, and how far its state has come. */
void sk_code_scopes(SkSave *save, SkAgent *agent);
/* The rest of them, once the actor has its behaviour and its body. */
void sk_code_states(SkSave *save, SkAgent *agent);
/* Asks the host again for the actions that were in progress. `last_told` is the last id that it has had. */
void sk_tell_actions(SkSave *save, uint64_t last_told);

/* ---- format1/ ---- */

void sk_read_format1(SkSave *save);
/* Starts the `run` of each actor again. */
void sk_resume_format1(SkSave *save);

#endif
