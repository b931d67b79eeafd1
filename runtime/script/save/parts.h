/* What the files that code the parts of a save share. */
#ifndef SK_SCRIPT_SAVE_PARTS_H
#define SK_SCRIPT_SAVE_PARTS_H

#include "base/codec.h"
#include "script/save/save.h"
#include "script/values/arguments.h"
#include "sim/save/save.h"

/* What the scene put in world.mem and world:show(). */
typedef struct SkBaseline {
  int mem, shown; /* references to shallow copies; 0 if there is no scene */
} SkBaseline;

struct SkSave {
  SkCodec codec;
  lua_State *L;
  SkScript *script;
  SkSim *sim;
  const SkBaseline *baseline;
  bool surveying; /* a dry run, to find the tables and actors to be written */
  bool lenient;   /* for a hash: what cannot be saved is passed over */

  /* Stack indexes of tables. */
  int objects;   /* an array of the actors by id, and then when writing of the tables by age */
  int discarded; /* when reading, the actors that the scene spawned */
  int strings;   /* when reading, by their numbers */
  int tables;    /* to their numbers, or when reading from them; in the survey, every table and actor found */
  int actors;    /* when reading, by id */
  int found, holders, keys; /* the survey's queue, and the way by which each was reached */
  int holder;               /* the actor or table being surveyed, or false for the world */
  lua_Integer actor_count, found_count;

  uint32_t last_id;
  bool edited; /* a script differs from the one that was saved */
};

/* Every part, in order. */
void sk_code_state(SkSave *save);

/* ---- save.c ---- */

void sk_code_clock(SkSave *save);
void sk_code_files(SkSave *save);
void sk_code_heap(SkSave *save);
void sk_code_world_data(SkSave *save);
void sk_code_level(SkSave *save);
void sk_code_actors(SkSave *save);
void sk_code_relations(SkSave *save);

/* ---- values.c ---- */

/* The value on top of the stack, in place. `label` is its key in errors. */
void sk_code_value(SkSave *save, const char *label);
/* Finds all that the values coded so far lead to, calling `code_actor` for each actor. */
void sk_survey_values(SkSave *save, void (*code_actor)(SkSave *save, int self));
/* The tables from place `first` on in the array at `objects`; when reading, makes them. */
void sk_code_tables(SkSave *save, int objects, lua_Integer first);
/* The keys of `base` that `table` lacks, and with `all` also those whose values differ from `base` as `overrides`
 * amends it. Reading makes the same changes to `table`. Each is a stack index, and may hold nil. */
void sk_code_changes(SkSave *save, int table, int base, int overrides, bool all, const char *label);

/* ---- actors.c ---- */

/* Takes the scene's actors out of the world, and pushes a table of them by id and by name. */
void sk_discard_actors(SkSave *save);
/* Who the actors at the start of the array at `objects` are; gives their count. Reading fills that array. */
lua_Integer sk_code_roll(SkSave *save, int objects, int discarded);
void sk_code_actor(SkSave *save, int self);
/* Starts a restored actor's script again. */
void sk_resume_actor(SkSave *save, SkAgent *agent);

#endif
