/* What the parts of planning share. */
#ifndef SK_LEVEL_PLANNER_H
#define SK_LEVEL_PLANNER_H

#include "level/geometry.h"
#include "level/plan.h"
#include "level/text.h"

typedef enum SkMatch { SK_MATCH_NAME, SK_MATCH_CLASS, SK_MATCH_LAYER, SK_MATCH_ANY } SkMatch;

/* One entry of the options `names`, `classes`, `layers` or `walls`. */
typedef struct SkRule {
  SkMatch match;
  const char *key;
  SkMapRole role;       /* SK_ROLE_NONE leaves it to the next rule, or to the conventions */
  const char *type;     /* of a spawn */
  skulk_value settings; /* the rule's table, or nil */
  bool used;
} SkRule;

typedef struct SkMapOptions {
  SkVec origin;
  const char *project, *world;
  skulk_value levels;
  bool conventions, wall_names, tile_shapes, spawns, grid;
  SkRule *rules; /* the most particular first */
  size_t rule_count;
} SkMapOptions;

typedef struct SkKnownType {
  const char *name; /* null if there is no such behaviour */
  skulk_value defaults;
} SkKnownType;

/* What one object, or every cell of one tile in one layer, is to become. */
typedef struct SkVerdict {
  SkMapRole role;
  const char *why;
  const SkRule *rule;      /* or null */
  const SkKnownType *type; /* of a spawn */
  bool referenced;
  size_t cells;
} SkVerdict;

typedef struct SkPlanner {
  SkPlan *plan;
  SkLevel *level;
  SkMemory *memory;
  SkMapOptions options;
  SkBehaviours behaviours;
  SkError *error;
  bool failed;
  SkMap types, ids;
  SkMap
      names; /* counts, by role and name: NONE for objects, ROUTE and ZONE for those given out, SPAWN for noted ones */
  SkVerdict *verdicts; /* one for each object */
  size_t work;
  const SkMapLayer *collision_layer; /* the first that says what is solid, or null */
} SkPlanner;

static inline bool sk_planner_ok(const SkPlanner *planner) { return !planner->failed && !planner->memory->failed; }

/* options.c */
bool sk_map_options_read(SkMapOptions *options, const skulk_value *table, SkArena *arena, SkError *error);
const char *sk_role_name(SkMapRole role);
const char *sk_match_option(SkMatch match);
/* Never null. `rule` may be. */
const skulk_value *sk_rule_setting(const SkRule *rule, const char *key);

/* verdict.c */
/* To be called before anything is judged. */
void sk_find_collision_layer(SkPlanner *planner);
SkVerdict sk_judge(SkPlanner *planner, const SkMapObject *object);
/* Checks that each rule names a behaviour that exists. */
void sk_check_rules(SkPlanner *planner);
void sk_note_unused_rules(SkPlanner *planner);
void sk_note_verdict(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict, size_t count);
/* Whether a name says only what kind of thing it is, as "wall" and "Marker" do. */
bool sk_is_role_word(const char *name, SkMapRole role);
/* A property of the object, or else of its layer or a group round that. Never null. */
const skulk_value *sk_inherited(const SkMapObject *object, const char *key);
/* 1 for a property such as `collides = true`, -1 for `collides = false`, and otherwise 0. */
int sk_wall_flag(const SkMapObject *object);
/* 1 or -1 if its nearest property `one_way` says so; else 1 if a name of it or of its layer does; and otherwise 0. */
int sk_one_way_flag(const SkMapObject *object, bool by_names);
/* True, or the string "true". */
bool sk_is_true(const skulk_value *value);

/* plan.c */
enum { SK_MAX_LABEL = 256 };
/* Such as `object 12 "gate"`. */
const char *sk_object_label(const SkMapObject *object, char out[SK_MAX_LABEL]);
bool sk_planner_fail(SkPlanner *planner, const SkMapObject *object, const char *format, ...) SK_PRINTF(3, 4);
/* Fails unless a name or a tag, which may be null, is short enough for a world. */
bool sk_planner_check_name(SkPlanner *planner, const SkMapObject *object, const char *name);
/* Counts against a limit, since one tile's shapes and properties are repeated for each of its cells. */
bool sk_planner_spend(SkPlanner *planner, const SkMapObject *object, size_t work);
/* The work of looking a property up, through those of the object and of its layers. */
size_t sk_lookup_cost(const SkMapObject *object);
/* The index of the object with an id, or SK_NO_OBJECT. */
size_t sk_object_with_id(const SkPlanner *planner, uint64_t id);
bool sk_name_is_taken(const SkPlanner *planner, const char *name);

/* params.c */
skulk_value sk_plan_params(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict);
skulk_value sk_plan_tags(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict);
skulk_value sk_plan_marker_fields(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict);

/* walls.c: `index` is SK_NO_OBJECT for a cell. */
void sk_plan_wall(SkPlanner *planner, const SkMapObject *object, size_t index, const SkVerdict *verdict);
void sk_merge_walls(SkPlanner *planner);

/* zones.c: the params of skulk.zone. `tag` may be null. */
skulk_value sk_plan_zone(SkPlanner *planner, const SkMapObject *object, SkBox bounds, const char *tag);

/* grid.c */

void sk_plan_grid(SkPlanner *planner);

#endif
