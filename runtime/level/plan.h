/* What a map means to a game: the walls, actors, markers and routes that conventions and options make of it. */
#ifndef SK_LEVEL_PLAN_H
#define SK_LEVEL_PLAN_H

#include "level/level.h"

typedef enum SkMapRole {
  SK_ROLE_NONE,
  SK_ROLE_IGNORE,
  SK_ROLE_WALL,
  SK_ROLE_MARKER,
  SK_ROLE_ROUTE,
  SK_ROLE_ZONE,
  SK_ROLE_SPAWN
} SkMapRole;

typedef enum SkWallKind { SK_WALL_BOX, SK_WALL_CIRCLE, SK_WALL_POLYGON, SK_WALL_LINE } SkWallKind;

#define SK_NO_OBJECT SIZE_MAX
#define SK_LINE_WALL_WIDTH 2.0

typedef struct SkPlannedWall {
  SkWallKind kind;
  bool transparent, one_way;
  const char *blocks;  /* or null */
  SkBox box;           /* the bounds, of every kind */
  const SkVec *points; /* a polygon has either winding, and may cross itself */
  size_t point_count;
  size_t object; /* for a wall with a name of its own, which is never merged; else SK_NO_OBJECT */
} SkPlannedWall;

/* A spawn, or with no `type` a zone. */
typedef struct SkPlannedActor {
  const char *type, *name; /* `name` may be null */
  SkBox box;               /* it stands at the centre */
  double facing;
  skulk_value params, tags; /* tags: an array of strings */
  const char *label;        /* how to name the object in a message */
  int line;
  size_t object;
} SkPlannedActor;

typedef struct SkPlannedMarker {
  const char *tag;
  SkVec at;
  skulk_value fields;
} SkPlannedMarker;

typedef struct SkPlannedRoute {
  const char *name;
  const SkVec *points; /* a closed route ends where it starts */
  size_t point_count;
} SkPlannedRoute;

typedef struct SkPlannedGrid {
  SkVec origin;
  double cell;
  char **rows;      /* '#' where a wall covers a cell's centre, else '.' */
  size_t row_count; /* 0 if there is no grid */
} SkPlannedGrid;

typedef struct SkFate {
  SkMapRole role;
  const char *name;  /* what the world knows its actor or route by, or null */
  skulk_actor actor; /* these two are for whoever carries the plan out to fill in */
  skulk_wall wall;
} SkFate;

/* Its strings and tables last until it is freed. */
typedef struct SkPlan {
  SkLevel *level;
  SkArena arena;
  SK_ARRAY(SkPlannedWall) walls;
  SK_ARRAY(SkPlannedActor) actors;
  SK_ARRAY(SkPlannedMarker) markers;
  SK_ARRAY(SkPlannedRoute) routes;
  size_t zone_count;
  SkPlannedGrid grid;
  SkFate *fates; /* one for each of the level's objects */
} SkPlan;

typedef struct SkBehaviours {
  void *user;
  /* Gives a table of the default params, in `arena`. It fails with SKULK_NOT_FOUND if there is no such behaviour. */
  bool (*find)(void *user, const char *type, SkArena *arena, skulk_value *defaults, SkError *error);
} SkBehaviours;

/* Reads a map and plans it. `options` may be null. The plan must be freed whether or not this works. */
bool sk_plan_map(SkPlan *plan, SkMemory *memory, const char *path, const skulk_value *options, SkLevelFiles files,
                 SkBehaviours behaviours, SkError *error);
/* To keep the level, take it and set `plan->level` to null first. */
void sk_plan_free(SkPlan *plan);

/* The table that <skulk/map.h> documents. It is built in `arena`, and outlasts the plan. */
skulk_value sk_plan_describe(const SkPlan *plan, SkArena *arena);

#endif
