/* One description of a save serves to write it and to read it. Each sk_code_ function is given the world's value, and
 * gives back that value or the one that it read. It checks both, so that no save is written that would be refused. */
#ifndef SK_SCRIPT_SAVE_CODEC_H
#define SK_SCRIPT_SAVE_CODEC_H

#include "script/internal.h"
#include "script/save/save.h"

/* A body or a wall may stand a little outside the world, and a velocity is a sum of several. */
#define SK_SAVED_COORDINATE (4 * SK_MAX_COORDINATE)
#define SK_SAVED_SPEED (8 * SK_MAX_SPEED)
#define SK_SAVED_TICKS ((uint64_t)1 << 56)
#define SK_SAVED_PROGRESS 1e24

/* What the scene built. */
typedef struct SkBaseline {
  SkKeyedList walls, markers; /* by id, in order: a hash of each */
  SkMap routes;               /* by name: its hash */
  SkVec gravity;
  SkCells cells;
  int mem, shown; /* references to shallow copies; 0 if there is no scene */
} SkBaseline;

typedef struct SkCodec {
  lua_State *L;
  SkScript *script;
  SkSim *sim;
  const SkBaseline *baseline;
  bool reading;
  SkReader in;
  SkBuffer *out; /* null in the survey: a dry run that finds the tables and actors to be written */

  /* Stack indexes of tables. */
  int strings;              /* to their numbers; when reading, from them */
  int tables;               /* likewise; in the survey, every table and actor found */
  int actors;               /* when reading, by id */
  int found, holders, keys; /* the survey's queue, and the way by which each was reached */
  int holder;               /* the actor or table being surveyed, or false for the world */
  lua_Integer string_count, found_count;

  uint32_t last_id;
  bool edited; /* a script differs from the one that was saved */
  SkMap by_id, by_hash;
  SkKeyedList list;
} SkCodec;

/* ---- codec.c ---- */

SK_NORETURN void sk_code_refuse(const SkCodec *codec, const char *what);
static inline void sk_code_require(const SkCodec *codec, bool holds, const char *what) {
  if (!holds) sk_code_refuse(codec, what);
}

bool sk_code_flag(SkCodec *codec, bool flag);
uint64_t sk_code_bits(SkCodec *codec, uint64_t bits);
uint64_t sk_code_uint(SkCodec *codec, uint64_t value, uint64_t most, const char *what);
uint32_t sk_code_u32(SkCodec *codec, uint32_t value, uint32_t most, const char *what);
/* Of things that each take a byte or more. */
size_t sk_code_count(SkCodec *codec, size_t count, size_t most, const char *what);
/* A tick that is `least` or more ahead of the world's. */
int64_t sk_code_due(SkCodec *codec, int64_t due, int64_t least, const char *what);
double sk_code_number(SkCodec *codec, double value, double limit, const char *what);
SkVec sk_code_vec(SkCodec *codec, SkVec value, double limit, const char *what);
const uint8_t *sk_code_bytes(SkCodec *codec, const uint8_t *bytes, size_t *size);
/* The string or nil on top of the stack, in place. */
void sk_code_string(SkCodec *codec);
/* Null is allowed. What is read lasts until the load ends. */
const char *sk_code_text(SkCodec *codec, const char *text, size_t longest, const char *what);

enum { SK_NAME_OPTIONAL = 1, SK_NAME_PASSING = 2 };
SkName sk_code_name(SkCodec *codec, SkName name, int traits, const char *what);

/* ---- values.c ---- */

/* The value on top of the stack, in place. `label` is its key in errors. */
void sk_code_value(SkCodec *codec, const char *label);
/* Finds all that the values coded so far lead to, calling `code_actor` for each actor. */
void sk_survey_values(SkCodec *codec, void (*code_actor)(SkCodec *codec, int self));
/* The tables from place `first` on in the array at `objects`; when reading, makes them. */
void sk_code_tables(SkCodec *codec, int objects, lua_Integer first);
/* The keys of `base` that `table` lacks, and with `all` also those whose values differ from `base` as `overrides`
 * amends it. Reading makes the same changes to `table`. Each is a stack index, and may hold nil. */
void sk_code_changes(SkCodec *codec, int table, int base, int overrides, bool all, const char *label);

/* ---- actors.c ---- */

/* Takes the scene's actors out of the world, and pushes a table of them by id and by name. */
void sk_discard_actors(SkCodec *codec);
/* Who the actors at the start of the array at `objects` are; gives their count. Reading fills that array. */
lua_Integer sk_code_roll(SkCodec *codec, int objects, int discarded);
void sk_code_actor(SkCodec *codec, int self);
/* Starts a restored actor's script again. */
void sk_resume_actor(SkCodec *codec, SkAgent *agent);

/* ---- bodies.c ---- */

void sk_code_body(SkCodec *codec, SkActor *actor);
/* What lies between actors: sensors' contents, contacts, joints and queued events. */
void sk_code_relations(SkCodec *codec);

/* ---- baseline.c, fixtures.c and level.c ---- */

uint64_t sk_hash_wall(const SkSim *sim, uint32_t group);
uint64_t sk_hash_marker(const SkSim *sim, const SkMarker *marker);
/* The newest piece of a wall, and the one before a piece; or null. */
SkWall *sk_wall_pieces(const SkSim *sim, uint32_t group);
SkWall *sk_wall_next_piece(const SkSim *sim, const SkWall *piece);
static inline size_t sk_cell_count(const SkCells *cells) { return (size_t)cells->columns * (size_t)cells->rows; }

void sk_code_walls(SkCodec *codec);
void sk_code_markers(SkCodec *codec);
/* Gravity, walls, the grid, markers and routes. */
void sk_code_level(SkCodec *codec);

#endif
