/* Skulk runs a 2D game's enemies: Lua state machines on a fixed native tick. This header is the host's manual.
 *
 *   skulk_world *world;
 *   skulk_create(NULL, &world);
 *   if (skulk_load_scene(world, "level1.lua") != SKULK_OK) puts(skulk_error(world));
 *   while (playing) {
 *     skulk_advance(world, seconds_since_last_frame);
 *     ... skulk_events(), skulk_poses() ...
 *   }
 *   skulk_destroy(world);
 *
 * Units      Pixels, seconds and radians. y points down.
 * Failure    A call that fails returns a status, changes nothing, and leaves its reason in skulk_error(). The library
 *            never prints, exits or aborts. Every pointer, handle and number is checked, in every build.
 * Ownership  Skulk copies what you pass in. What it hands out is its own, and each call says how long that lasts.
 * Threads    Worlds share nothing. Use each from one thread at a time. In an optimised build a stack of 128 KB (192 KB
 *            on Windows) is enough, whatever scripts do, with 16 KB of it for your own frames and callbacks.
 * Callbacks  run inside a Skulk call, in the "C" locale. They may read the world; a call that would change it returns
 *            SKULK_BUSY. The allocator must not call Skulk at all.
 * Growth     A struct that starts with `size` may gain fields. Set `size` to its sizeof and leave what you do not need
 *            at zero, which always means the default. Other structs never change. Enums may gain values.
 */
#ifndef SKULK_SKULK_H
#define SKULK_SKULK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SKULK_VERSION "0.1.0"

#if defined(__GNUC__)
#define SKULK_API __attribute__((visibility("default")))
#else
#define SKULK_API
#endif

/* The version of the library that is linked, such as "0.1.0". */
SKULK_API const char *skulk_version(void);

typedef struct skulk_world skulk_world;

/* An actor's handle is its id, as scripts and traces show it. Ids are not reused, so a stale handle is always noticed.
 * 0 is no actor. SKULK_EVENT_RESTART begins a new run of ids. */
typedef uint64_t skulk_actor;

typedef enum skulk_status {
  SKULK_OK = 0,
  SKULK_BAD_ARGUMENT = 1,  /* a null pointer, a number out of range, a struct without its size */
  SKULK_NOT_FOUND = 2,     /* no such actor, file, wall or action */
  SKULK_SCRIPT_ERROR = 3,  /* a script did not load */
  SKULK_BAD_FILE = 4,      /* a map, save or recording is cut, corrupt or not supported */
  SKULK_IO_ERROR = 5,      /* a file could not be read or written */
  SKULK_LIMIT = 6,         /* one of the limits in skulk_options was reached */
  SKULK_OUT_OF_MEMORY = 7, /* the allocator refused: the world can only be destroyed */
  SKULK_BUSY = 8           /* called from a callback, where the world cannot change */
} skulk_status;

/* A few words for a status, such as "not found". */
SKULK_API const char *skulk_status_text(skulk_status status);

/* Why the last failed call on `world` failed, with the file and line where there is one. Never null. Lasts until
 * another call fails. */
SKULK_API const char *skulk_error(const skulk_world *world);

typedef struct skulk_point {
  double x, y;
} skulk_point;

/* ---- Plain data ---------------------------------------------------------------------------------------------------
 * What crosses between host and script: params, `mem`, and the arguments of events and calls. Wherever a call takes a
 * `const skulk_value *`, null means nil. */

typedef enum skulk_type {
  SKULK_NIL = 0,
  SKULK_BOOLEAN = 1,
  SKULK_INTEGER = 2,
  SKULK_NUMBER = 3,
  SKULK_STRING = 4,
  SKULK_ACTOR = 5,
  SKULK_TABLE = 6
} skulk_type;

typedef struct skulk_value {
  skulk_type type;
  size_t length; /* a string's bytes, or a table's entries */
  union {
    bool boolean;
    int64_t integer;
    double number;
    const char *string; /* any bytes; those that Skulk hands out also end in a zero */
    skulk_actor actor;
    const struct skulk_entry *entries; /* Skulk hands them out in the order of `pairs`: an array's run 1, 2, 3... */
  } as;
} skulk_value;

typedef struct skulk_entry {
  skulk_value key, value;
} skulk_entry;

/* These make values that point at your memory; they copy nothing. */
SKULK_API skulk_value skulk_boolean(bool boolean);
SKULK_API skulk_value skulk_integer(int64_t integer);
SKULK_API skulk_value skulk_number(double number);
SKULK_API skulk_value skulk_string(const char *string);
SKULK_API skulk_value skulk_actor_value(skulk_actor actor);
SKULK_API skulk_value skulk_table(const skulk_entry *entries, size_t count);

/* The value under a string key of a table. Never null: a missing key, or a value that is no table, gives a nil. */
SKULK_API const skulk_value *skulk_field(const skulk_value *table, const char *key);
/* An integer or a number as a double, and anything else as `otherwise`. */
SKULK_API double skulk_to_number(const skulk_value *value, double otherwise);
/* A string's text, and anything else as `otherwise`. */
SKULK_API const char *skulk_to_string(const skulk_value *value, const char *otherwise);

/* ---- Worlds ------------------------------------------------------------------------------------------------------ */

typedef enum skulk_log_level {
  SKULK_LOG_PRINT = 0,   /* a script's print() */
  SKULK_LOG_INFO = 1,    /* a reload that worked */
  SKULK_LOG_WARNING = 2, /* something that is allowed and probably not meant */
  SKULK_LOG_ERROR = 3    /* a fault, or a reload that did not work */
} skulk_log_level;

typedef struct skulk_options {
  size_t size;
  uint64_t seed;      /* every random stream comes from it */
  uint32_t tick_rate; /* ticks a second, up to 1000; default 60 */
  void *user;         /* the first argument of the callbacks */

  /* Like realloc, with sizes: `block` is null for a new one and `new_size` is 0 to free one. Default: the C heap. */
  void *(*allocate)(void *user, void *block, size_t old_size, size_t new_size);
  /* Takes each message as valid UTF-8 with no control bytes but newline and tab. Default: silence. */
  void (*log)(void *user, skulk_log_level level, const char *message);
  /* Supplies scripts and maps, from a pack file for instance. Returns false if there is no such file. `*data` must
   * last until the next callback or the end of the Skulk call. Default: the file system. Give `list_folder` and
   * `file_stamp` with it. */
  bool (*read_file)(void *user, const char *path, const void **data, size_t *size);

  /* Limits. docs/limits.md has the defaults and says what each protects. */
  uint64_t turn_work;    /* Lua instructions, or their worth, that one actor may use in one tick */
  uint64_t turn_bytes;   /* memory that one actor may ask for in one tick */
  uint64_t scene_work;   /* the same work, for a whole scene file */
  uint64_t heap_bytes;   /* all the memory that scripts hold */
  uint32_t max_actors;   /* alive at once */
  uint32_t max_children; /* alive at once that descend from one actor of the scene or the host */
  uint32_t max_tasks;    /* of one actor */
  uint32_t max_timers;   /* of one actor */
  uint32_t max_events;   /* queued for one tick */
  uint64_t max_bullets;  /* in flight at once, with all that they will split into */

  /* These two need `read_file`. The first calls `visit(listing, name)` for each entry of a folder, in any order; "" is
   * the top one. It finds a map's Tiled project, and the name that a misspelling meant. docs/archives.md has more. */
  void (*list_folder)(void *user, const char *folder, void (*visit)(void *listing, const char *name), void *listing);
  /* Any number that changes when a file does, comes or goes, such as a count of edits; or 0 if you cannot tell.
   * skulk_watch() then reads only the files whose number is new or 0. */
  uint64_t (*file_stamp)(void *user, const char *path);

  /* Your engine moves each actor that spawns with this tag, such as "enemy", unless it is static or a walker. */
  const char *host_tag;
} skulk_options;

/* Makes an empty world. `options` may be null. On failure `*world` is null and the log callback is told why. */
SKULK_API skulk_status skulk_create(const skulk_options *options, skulk_world **world);

/* Frees a world. No script runs. Null is allowed; a call from one of the world's own callbacks is refused. */
SKULK_API void skulk_destroy(skulk_world *world);

/* Adds a folder to look for behaviours and modules in: after the scene's folder and those added before, and ahead of
 * the bundled scripts. */
SKULK_API skulk_status skulk_add_path(skulk_world *world, const char *folder);

/* Starts the world afresh at tick 0 from a scene file. Paths, sources, inputs, functions and actions are kept; actors,
 * walls and the rest are not, so load the scene first and add your own things after. If the scene does not load, the
 * world goes on as it was, and skulk_watch() loads the scene once it is mended. A world also works with no scene. */
SKULK_API skulk_status skulk_load_scene(skulk_world *world, const char *path);

/* Loads and validates a behaviour, module or scene without running the game or changing `world`, whose paths, sources
 * and functions it uses. */
SKULK_API skulk_status skulk_check(skulk_world *world, const char *path);

/* ---- Time -------------------------------------------------------------------------------------------------------- */

/* Runs one tick. A script's fault is an event, not a failure. SKULK_LIMIT means that the scripts' heap is full. */
SKULK_API skulk_status skulk_step(skulk_world *world);

/* Hands over real time, and runs the whole ticks that it adds up to: often none or one. Time beyond a quarter of a
 * second is dropped, so that a stall does not snowball. */
SKULK_API skulk_status skulk_advance(skulk_world *world, double seconds);

/* How far skulk_advance() has got into the next tick, from 0 to 1. See skulk_pose. */
SKULK_API double skulk_fraction(const skulk_world *world);

/* The number of ticks run, and the length of one in seconds. */
SKULK_API int64_t skulk_tick(const skulk_world *world);
SKULK_API double skulk_dt(const skulk_world *world);

/* A hash of all the state that a save holds. Equal runs of one release have equal hashes. It costs nearly as much as
 * one.
 */
SKULK_API uint64_t skulk_hash(skulk_world *world);

/* ---- The level --------------------------------------------------------------------------------------------------- */

typedef uint64_t skulk_wall;

typedef struct skulk_wall_options {
  size_t size;
  double x, y, w, h;         /* a rectangle from its top left corner, */
  const skulk_point *points; /* or any simple polygon, relative to x, y */
  size_t point_count;
  const char *blocks; /* the only tag that it stops; default: everything. Such a wall does not hide. */
  bool transparent;   /* sight and sound pass through it */
  bool one_way;       /* it stops only what comes down on to it, and does not hide */
} skulk_wall_options;

/* `wall` may be null. */
SKULK_API skulk_status skulk_add_wall(skulk_world *world, const skulk_wall_options *options, skulk_wall *wall);
SKULK_API skulk_status skulk_remove_wall(skulk_world *world, skulk_wall wall);

/* Sets the world's grid, with its top left corner at the origin. Each '#' is a wall `cell` pixels square. */
SKULK_API skulk_status skulk_set_grid(skulk_world *world, double cell, const char *const *rows, size_t row_count);

/* Adds a point for world:markers(tag). `fields` is a table of anything else that it carries, or null. */
SKULK_API skulk_status skulk_add_marker(skulk_world *world, const char *tag, double x, double y,
                                        const skulk_value *fields);

/* Names a line for self:follow(). It replaces a route of the same name. */
SKULK_API skulk_status skulk_add_route(skulk_world *world, const char *name, const skulk_point *points, size_t count);

SKULK_API skulk_status skulk_set_gravity(skulk_world *world, double x, double y);
/* As the host or a script last set it. */
SKULK_API skulk_point skulk_gravity(const skulk_world *world);

/* ---- Actors ------------------------------------------------------------------------------------------------------ */

typedef struct skulk_spawn_options {
  size_t size;
  double x, y;
  const char *name;          /* for skulk_find() and world:find() */
  const skulk_value *params; /* a table that overrides the behaviour's params */
  const char *const *tags;   /* added to the behaviour's own */
  size_t tag_count;
  bool host; /* your engine moves its body: see skulk_commands() */
} skulk_spawn_options;

/* Makes an actor from the behaviour `type`.lua. Its body exists at once and its script starts in the next tick.
 * `options` and `actor` may be null.
 *
 * The bundled type "puppet" is a body with no script, for what your own code moves, such as the player. Its params
 * are `radius` (8), or `w` and `h`; `type` ("kinematic"; "dynamic" lets walls stop it); and `solid` (true). */
SKULK_API skulk_status skulk_spawn(skulk_world *world, const char *type, const skulk_spawn_options *options,
                                   skulk_actor *actor);

/* Removes an actor, after running its state's cleanup. */
SKULK_API skulk_status skulk_despawn(skulk_world *world, skulk_actor actor);

SKULK_API bool skulk_alive(const skulk_world *world, skulk_actor actor);

/* The oldest living actor of that name, or 0. */
SKULK_API skulk_actor skulk_find(const skulk_world *world, const char *name);

typedef struct skulk_shown {
  const char *name;
  double value;
} skulk_shown;

/* All that is needed to draw an actor. For smooth motion draw it at previous_x + (x - previous_x) * skulk_fraction().
 * `type` and `state` last as long as the world, and its other pointers until the world next changes. */
typedef struct skulk_pose {
  skulk_actor actor;
  double x, y;
  double previous_x, previous_y; /* one tick ago; a teleport moves both */
  double vx, vy;                 /* as measured in the last tick */
  double facing;
  double look; /* where its sight points: the facing, unless the script has turned its head */
  const char *type;
  const char *name;         /* null if it has none */
  const char *state;        /* null for a prop, and before its script starts */
  const skulk_shown *shown; /* the numbers that the script gave to self:show() */
  uint32_t shown_count;
  bool has_body; /* false for a zone or a pure logic actor */
  bool faulted;
  bool paused;
  bool displays; /* false if skulk_get_display() would give no texts and no telegraphs */
} skulk_pose;

SKULK_API skulk_status skulk_get_pose(skulk_world *world, skulk_actor actor, skulk_pose *pose);

/* The poses of all living actors with `tag`, or of all if it is null, in order of id. The array lasts until the world
 * changes or this is called again. */
SKULK_API const skulk_pose *skulk_poses(skulk_world *world, const char *tag, size_t *count);

typedef struct skulk_shown_text {
  const char *name, *text;
  double seconds; /* since it changed to this */
} skulk_shown_text;

/* From self:telegraph(): an arc about x, y, or else a rectangle that runs from there along `facing`. */
typedef struct skulk_telegraph {
  double x, y, facing;
  double radius, angle; /* an arc's; the angle is its whole width */
  double length, width; /* a rectangle's */
  double progress;      /* from 0 to 1 over its `seconds`; 0 if it has none */
  const char *color;
  bool follows; /* x, y are the actor's */
} skulk_telegraph;

/* What an actor is animated by. Times are its own: they follow its pauses and time scales, a state's stands still
 * while it is interrupted, and all are exact after a load or a rewind. */
typedef struct skulk_display {
  size_t size;
  double state_seconds;
  const skulk_shown_text *texts; /* the strings that the script gave to self:show(), oldest first */
  const skulk_telegraph *telegraphs;
  uint32_t text_count, telegraph_count;
} skulk_display;

/* Set `display->size` first. Its arrays last until the world changes or this is called again. */
SKULK_API skulk_status skulk_get_display(skulk_world *world, skulk_actor actor, skulk_display *display);

/* The actors whose bodies reach within `radius` of a point, nearest first. `tag` may be null. The array lasts until
 * this or skulk_overlapping() is called again. */
SKULK_API const skulk_actor *skulk_near(skulk_world *world, double x, double y, double radius, const char *tag,
                                        size_t *count);

typedef struct skulk_hit {
  skulk_actor actor; /* 0 for a wall */
  double x, y;
  double nx, ny; /* the surface's normal */
  double distance;
} skulk_hit;

/* Whether a line meets a wall or, if `tag` is not null, a body with that tag. `hit` may be null. */
SKULK_API bool skulk_raycast(skulk_world *world, double x1, double y1, double x2, double y2, const char *tag,
                             skulk_hit *hit);

/* A shape to ask about, and what it is to meet. The calls that take one answer as the scripts' of the same names do. */
typedef struct skulk_probe {
  size_t size;
  double radius;             /* a circle; default: a point, which makes a cast a ray */
  double w, h;               /* or a box about its centre */
  const skulk_point *points; /* or a polygon of at most 64 points, as it is drawn */
  size_t point_count;
  double angle;      /* turns that box or polygon */
  skulk_actor body;  /* or this actor's body as it is turned now, which is itself never met */
  const char *tag;   /* it meets the bodies with this tag */
  skulk_actor stops; /* or the walls and bodies that would stop this actor */
} skulk_probe;

/* Whether it meets anything as it moves along a line. Without `stops` it meets the walls that stop everyone; but `body`
 * with no `tag` stands for `stops` too. The hit's x and y are where it comes to rest. `hit` may be null. */
SKULK_API bool skulk_shapecast(skulk_world *world, const skulk_probe *probe, double x1, double y1, double x2, double y2,
                               skulk_hit *hit);

/* The actors whose bodies it would overlap at a point, nearest first: with no `tag` or `stops`, any. The array lasts
 * until this or skulk_near() is called again. */
SKULK_API const skulk_actor *skulk_overlapping(skulk_world *world, const skulk_probe *probe, double x, double y,
                                               size_t *count);

/* Whether there is a place, `within` a distance of a point, where it would overlap no wall and no solid body; with 0,
 * whether the point is such a place. `tag` and `stops` play no part. `place` gets the nearest, and may be null. */
SKULK_API bool skulk_nearest_free(skulk_world *world, const skulk_probe *probe, double x, double y, double within,
                                  skulk_point *place);

/* Moves a body to a point during the next tick, and stops it there. This is the call for mirroring a body that your
 * own physics moves: it has a velocity, pushes others, and is sensed all along the way. For an actor that has moves of
 * its own, see skulk_sync_bodies(). */
SKULK_API skulk_status skulk_move(skulk_world *world, skulk_actor actor, double x, double y);
/* Puts a body somewhere at once, without passing the places between. */
SKULK_API skulk_status skulk_teleport(skulk_world *world, skulk_actor actor, double x, double y);
/* Commands a velocity, which holds until it is changed or the actor's state ends. */
SKULK_API skulk_status skulk_set_velocity(skulk_world *world, skulk_actor actor, double vx, double vy);
SKULK_API skulk_status skulk_impulse(skulk_world *world, skulk_actor actor, double x, double y);
/* The same at a point of the world, which also spins a body that has `rotation`. */
SKULK_API skulk_status skulk_impulse_at(skulk_world *world, skulk_actor actor, double x, double y, double at_x,
                                        double at_y);
SKULK_API skulk_status skulk_face(skulk_world *world, skulk_actor actor, double angle);
/* Commands a body that has `rotation` to spin, in radians a second. It holds as a velocity does. */
SKULK_API skulk_status skulk_set_angular_velocity(skulk_world *world, skulk_actor actor, double rate);

/* Read and write one key of an actor's `mem`, or of `world.mem` when `actor` is 0. A null `key` reads the whole table.
 * What is read lasts until the next skulk_get_mem(). A table that contains itself cannot be read. */
SKULK_API skulk_status skulk_get_mem(skulk_world *world, skulk_actor actor, const char *key, skulk_value *value);
SKULK_API skulk_status skulk_set_mem(skulk_world *world, skulk_actor actor, const char *key, const skulk_value *value);

/* Sets one value at any depth. `path` is an array: "mem" or "params", and then the keys, as {"mem", "health", "now"}.
 * The tables on the way must be there, and stay the same ones. A param is checked as a spawn's is, and a body or
 * sensors that are a function of the params are made again. It holds until that param's default is edited. A refusal
 * changes nothing. */
SKULK_API skulk_status skulk_set_value(skulk_world *world, skulk_actor actor, const skulk_value *path,
                                       const skulk_value *value);

/* A table of all that scripts gave to world:show(), by name: a score, a message, a camera's target. Never null. Lasts
 * until the world changes. */
SKULK_API const skulk_value *skulk_world_shown(skulk_world *world);

/* ---- Bodies that you move -------------------------------------------------------------------------------------------
 * A body is yours by `type = "host"` in its script, by a spawn's `host`, or by the world's `host_tag`. Skulk senses,
 * plans and steers for it, and your engine moves it. Each frame: step or advance, obey the commands, run your engine,
 * and report. docs/host-bodies.md has the rules. */

/* What to make of it in your engine. */
typedef struct skulk_body {
  double x, y;
  double radius; /* 0 unless it is a circle */
  double w, h;   /* of the box about its position that holds it */
  double mass;
  bool solid, kinematic;
} skulk_body;

/* SKULK_NOT_FOUND if the actor's body is not yours. */
SKULK_API skulk_status skulk_host_body(skulk_world *world, skulk_actor actor, skulk_body *body);

/* Teleport it, then set its velocity, then add the impulse. */
typedef struct skulk_command {
  skulk_actor actor;
  double vx, vy;
  double impulse_x, impulse_y;
  double teleport_x, teleport_y;
  bool teleports;
} skulk_command;

/* One for each of your bodies that wishes to move or is to stop, in order of id. Impulses and teleports are those of
 * the last skulk_step() or skulk_advance(). The array lasts until this is called again. */
SKULK_API const skulk_command *skulk_commands(skulk_world *world, size_t *count);

typedef struct skulk_report {
  skulk_actor actor;
  double x, y;
  double vx, vy;
} skulk_report;

typedef struct skulk_contact {
  skulk_actor actor;
  skulk_actor other; /* any actor; or 0 for a wall, or anything else of your own */
  double nx, ny;     /* the normal, which points at `actor`; or 0, 0 if you do not know it */
} skulk_contact;

/* Says where your bodies are now, and what they touch. An array may be null if its count is 0. A body that is left out
 * stays where it was, and one that has despawned is passed over. */
SKULK_API skulk_status skulk_sync_bodies(skulk_world *world, const skulk_report *reports, size_t report_count,
                                         const skulk_contact *contacts, size_t contact_count);

/* ---- Bullets ----------------------------------------------------------------------------------------------------- */

/* A run of bullets that were fired together, and have one radius and one variant. */
typedef struct skulk_volley {
  uint64_t id;         /* what self:fire() gave. Several runs may share it */
  size_t first, count; /* its place in the arrays */
  const char *type;    /* lasts as long as the world */
  const char *hits;    /* the tag; or null */
  skulk_actor source;  /* it may have despawned; or 0 */
  double damage;
} skulk_volley;

/* All that self:fire() has in flight. Each array has `count` entries. A bullet's place in them may change each tick. */
typedef struct skulk_bullet_arrays {
  size_t size;
  size_t count;
  const double *x, *y;
  const double *previous_x, *previous_y; /* as in skulk_pose, by its velocity now */
  const double *vx, *vy;
  const double *facing_x, *facing_y; /* a unit vector, which one that stands still keeps */
  const double *radius;
  const uint32_t *variant;
  size_t volley_count;
  const skulk_volley *volleys; /* oldest first */
} skulk_bullet_arrays;

/* Set `bullets->size` first. The arrays last until the world changes or this is called again. */
SKULK_API skulk_status skulk_bullets(skulk_world *world, skulk_bullet_arrays *bullets);

/* ---- Talking to scripts ------------------------------------------------------------------------------------------ */

/* Sets the number that world:input(name) gives from now on. An input never set reads 0. */
SKULK_API skulk_status skulk_set_input(skulk_world *world, const char *name, double value);

/* Queue an event for one actor or for all. It arrives in the next tick. */
SKULK_API skulk_status skulk_send(skulk_world *world, skulk_actor actor, const char *event, const skulk_value *arg);
SKULK_API skulk_status skulk_broadcast(skulk_world *world, const char *event, const skulk_value *arg);

/* Puts an actor in a state, by its dotted path, at the start of the next tick. Right after a spawn, that is its first.
 */
SKULK_API skulk_status skulk_set_state(skulk_world *world, skulk_actor actor, const char *state,
                                       const skulk_value *arg);

/* Names one run of a long action. */
typedef uint64_t skulk_action;

typedef enum skulk_event_kind {
  SKULK_EVENT_SPAWN = 0,
  SKULK_EVENT_DESPAWN = 1,
  SKULK_EVENT_STATE = 2,            /* `from` (null at first), `state`, `cause` */
  SKULK_EVENT_EMIT = 3,             /* `name`, `data` */
  SKULK_EVENT_FAULT = 4,            /* `message`, `file`, `line`, `traceback`: the actor stops until a good reload */
  SKULK_EVENT_RELOAD = 5,           /* `file`, `message`; if it reached any actor, `data` is the inspector's `edit` */
  SKULK_EVENT_RELOAD_FAILED = 6,    /* `file`, `line`, `message`: the old code plays on */
  SKULK_EVENT_RESTART = 7,          /* the world was replaced: drop your handles, and add your own things again */
  SKULK_EVENT_ACTION = 8,           /* `name`, `data`, `action`: begin it, and call skulk_finish_action() later */
  SKULK_EVENT_ACTION_CANCELLED = 9, /* `name`, `action`: its script no longer waits for it */
  SKULK_EVENT_LOAD = 10             /* a save replaced the world, your own things too: drop actions in progress */
} skulk_event_kind;

/* A string that does not apply to the kind is null. */
typedef struct skulk_event {
  skulk_event_kind kind;
  int line;
  int64_t tick;
  skulk_actor actor; /* 0 if it is about no actor */
  const char *actor_name, *type, *state;
  const char *name;
  const char *from, *cause; /* the cause is an event's name, or "spawn", "return" or "reload" */
  const char *file, *message, *traceback;
  skulk_action action;
  skulk_value data;
} skulk_event;

/* What happened in the last skulk_step() or skulk_advance(), and in any calls since the one before, in order. Read it
 * after each of them and you see every event once. The array lasts until the next of them. */
SKULK_API const skulk_event *skulk_events(const skulk_world *world, size_t *count);

/* One call of a host function. Its values last until the function returns. */
typedef struct skulk_call {
  skulk_world *world;
  void *user;
  const char *name;
  skulk_actor actor; /* whose script is calling; 0 for the scene */
  const skulk_value *args;
  size_t arg_count;
} skulk_call;

typedef void skulk_function(const skulk_call *call);

/* Lets scripts call `function` as world:call(name, ...). It returns nil unless it uses skulk_return(). */
SKULK_API skulk_status skulk_register_function(skulk_world *world, const char *name, skulk_function *function,
                                               void *user);
/* From inside a host function: give the script a result, or raise an error in it. */
SKULK_API skulk_status skulk_return(const skulk_call *call, const skulk_value *result);
SKULK_API skulk_status skulk_raise(const skulk_call *call, const char *message);

/* Lets scripts block on self:perform(name, data), for something that takes the host a while, such as an animation.
 * Each use is a SKULK_EVENT_ACTION, and ends when you finish it or with a SKULK_EVENT_ACTION_CANCELLED. */
SKULK_API skulk_status skulk_register_action(skulk_world *world, const char *name);
/* Wakes the script in the next tick with `true, result`. SKULK_NOT_FOUND if the action has already ended. */
SKULK_API skulk_status skulk_finish_action(skulk_world *world, skulk_action action, const skulk_value *result);

/* ---- Reloading ------------------------------------------------------------------------------------------------------
 * Living actors take new code between two ticks. Code that does not load is refused and the old code plays on. Either
 * way there is an event and a line in the log. A changed scene or map restarts the world. */

/* Call it every frame to follow files as they are saved. It looks at them 20 times a second at most, and takes a file
 * once it has stopped changing. A broken save is not a failure of this call. */
SKULK_API skulk_status skulk_watch(skulk_world *world);

/* Reads every file in use now, and reloads those that changed. */
SKULK_API skulk_status skulk_reload(skulk_world *world);

/* Hands over the text of a file, which then stands in for any file at `path`; if that is in use, it reloads now. A
 * path with no folder, such as "zombie.lua", is found before every script folder. Null `text` takes it back. */
SKULK_API skulk_status skulk_set_source(skulk_world *world, const char *path, const char *text, size_t size);

/* ---- Debug drawing ----------------------------------------------------------------------------------------------- */

typedef enum skulk_layer {
  SKULK_LAYER_WALLS = 1,
  SKULK_LAYER_ROUTES = 2,
  SKULK_LAYER_MARKERS = 4,
  SKULK_LAYER_SENSORS = 8,
  SKULK_LAYER_PATHS = 16, /* where each moving actor is going */
  SKULK_LAYER_BODIES = 32,
  SKULK_LAYER_JOINTS = 64,
  SKULK_LAYER_CONTACTS = 128
} skulk_layer;

/* What a drawn shape belongs to. */
typedef struct skulk_subject {
  skulk_layer layer;
  const skulk_pose *pose; /* the actor, with x and y already interpolated; null for walls, routes and markers */
  const char *label;      /* a sensor's or route's name, a marker's tag, the tag that a wall blocks; or null */
  bool active;            /* a sensor that holds someone, a body that is solid, a wall that hides */
  bool off;               /* a sensor that is switched off, and in no live strike */
  bool striking;          /* a sensor in a live strike */
} skulk_subject;

typedef struct skulk_draw_options {
  size_t size;
  void *user;
  uint32_t layers;   /* skulk_layer bits; default: all */
  double x, y, w, h; /* what is on screen, so that the rest can be skipped; default: everything */
  double lag;        /* how many ticks in the past to draw, from 0 to 1: pass 1 - skulk_fraction() */
  /* Any may be null. A polygon can be filled as a fan from its first point. */
  void (*circle)(void *user, const skulk_subject *subject, double x, double y, double radius);
  void (*polygon)(void *user, const skulk_subject *subject, const skulk_point *points, size_t count);
  void (*line)(void *user, const skulk_subject *subject, const skulk_point *points, size_t count);
} skulk_draw_options;

/* Describes the world in world coordinates, layer by layer in the order above. */
SKULK_API skulk_status skulk_draw(skulk_world *world, const skulk_draw_options *options);

#ifdef __cplusplus
}
#endif
#endif
