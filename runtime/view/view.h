/* The view's state, and the parts that share it. */
#ifndef SK_VIEW_VIEW_H
#define SK_VIEW_VIEW_H

#include <skulk/inspect.h>
#include <skulk/record.h>
#include <skulk/view.h>

#include "view/assets/sound.h"
#include "view/input/devices.h"
#include "view/input/text_field.h"
#include "view/looks/looks.h"
#include "view/stage/tiles.h"

enum { SK_MAX_EFFECTS = 1024, SK_MAX_HOTSPOTS = 512, SK_MAX_REQUESTS = 4, SK_NAME_SIZE = 128 };
enum { SK_PHASES = 6, SK_MAX_COSTS = 6, SK_TICK_SAMPLES = 120, SK_MAX_SUSPENDED = 32, SK_MAX_UNFOLDED = 32 };

#define SK_PANEL_COLOR 0x12151fffU
#define SK_ACCENT SK_TEAL
#define SK_TOOLBAR_HEIGHT 66.0
#define SK_PAD 14.0

/* An actor that is on the screen in this frame. */
typedef struct SkFigure {
  skulk_actor actor;
  SkStance stance;
  SkLook look;
  SkShowing showing;
  const char *state;
  size_t first_corner, corner_count; /* its body, if that is a polygon */
  skulk_point disc;                  /* or its centre, if it is a circle */
  double disc_radius;
  SkRect covered; /* in the world, by this piece and those that continue it */
  SkFrame frame;  /* of its picture, if it has one */
  SkColor flash;  /* laid over that */
  bool moving;
  bool faulted, paused, has_body, continued; /* continued: one more piece of the figure before */
} SkFigure;

typedef struct SkCast {
  SkFigure *figures;
  size_t count, capacity;
  const SkFigure **pictured; /* room to put them in order */
  size_t pictured_capacity;
  skulk_point *corners;
  size_t corner_count, corner_capacity;
  uint32_t of_type[SK_LOOK_SLOTS]; /* how many there are, by the hash of the type */
} SkCast;

typedef struct SkEffect {
  int kind;
  int64_t tick;
  double seconds, size;
  skulk_point at, to;
  skulk_actor actor;
  SkColor color;
  char text[48];
} SkEffect;

/* What a key or a click asks of the viewer. */
typedef enum SkCommand {
  SK_DO_NOTHING,
  SK_DO_PAUSE,
  SK_DO_STEP,
  SK_DO_SPEED,   /* by the argument's power of two; 0 is normal speed */
  SK_DO_OVERLAY, /* toggles the argument's bit */
  SK_DO_PANEL,
  SK_DO_SELECT,
  SK_DO_SELECT_NEXT,
  SK_DO_PAUSE_ON,  /* the hotspot's name */
  SK_DO_SET_STATE, /* likewise */
  SK_DO_PROMPT,    /* opens it, with the hotspot's name typed */
  SK_DO_CHANGE,    /* the same, to set the value whose path is the name */
  SK_DO_FOLD,      /* or unfolds the table of that path */
  SK_DO_POINT,     /* puts the prompt's caret at the pointer */
  SK_DO_CHASE,
  SK_DO_ZOOM,
  SK_DO_RECENTRE,
  SK_DO_ESCAPE,
  SK_DO_REQUEST,
  SK_DO_FULLSCREEN,
  SK_DO_PICK,  /* an item of the scene's menu */
  SK_DO_SHIFT, /* along the timeline, by the argument in seconds; 0 is one tick back */
  SK_DO_SCRUB,
  SK_DO_TAKE_OVER
} SkCommand;

/* A place in the last frame that takes clicks. Later ones lie over earlier ones. */
typedef struct SkHotspot {
  SkRect rect;
  SkCommand command;
  int64_t argument;
  char name[SK_NAME_SIZE];
} SkHotspot;

typedef struct SkProfile {
  double phases[SK_PHASES]; /* seconds a tick */
  struct {
    char type[SK_NAME_SIZE], state[SK_NAME_SIZE];
    double seconds, resumes;
  } costs[SK_MAX_COSTS];
  size_t cost_count;
  bool filled;
  double samples[SK_TICK_SAMPLES]; /* seconds that the last ticks took */
  size_t sample_count;
  double draw_seconds;
} SkProfile;

typedef struct SkTimeline {
  int64_t first; /* where this scene was opened: the program would not know of a return to the one before */
  int64_t target;
  int64_t origin; /* the earliest that the seek under way has been at */
  SkRect track;
  bool seeking, dragged;
  bool replaying; /* the tick that is being heard came from the recording */
  bool leaving;   /* another scene has been asked for */
} SkTimeline;

/* Where an actor is in its graph. The names are copies, since one inspection ends the one before. */
typedef struct SkWhereabouts {
  const char *state;
  char by[SK_NAME_SIZE], target[SK_NAME_SIZE]; /* the ends of the arrow that it came by */
  char suspended[SK_MAX_SUSPENDED][SK_NAME_SIZE];
  size_t suspended_count;
} SkWhereabouts;

typedef struct SkPrompt {
  bool open; /* it has the keys, and the game waits */
  SkTextField field;
  double shift; /* how much of the text lies to the left of its box */
  char error[SK_LINE_SIZE], last[SK_LINE_SIZE];
  bool warned;         /* that this text will take over the replay */
  bool had_text_input; /* before it opened */
  bool muted;          /* the text that comes next is of a key that was not pressed in it */
  bool typed[SDL_NUM_SCANCODES];
} SkPrompt;

typedef struct SkViewRequest {
  skulk_request kind;
  char argument[SK_PATH_SIZE];
} SkViewRequest;

struct skulk_view {
  skulk_world *world;
  skulk_view_options options; /* without its strings */
  char error[512];

  SDL_Window *window; /* null when the renderer is the host's */
  SDL_Renderer *renderer;
  Uint32 subsystems;
  char title[SK_NAME_SIZE], default_title[SK_NAME_SIZE];
  double last_frame;
  bool was_still, is_held; /* the last frame, and the one being drawn */

  SkPainter painter;
  SkFont font;
  SkViewNotices notices;
  SkCamera camera;
  SkDevices devices;
  SkAssets assets;
  SkSpeaker speaker;
  SkLooks looks;
  SkCast cast;
  skulk_bullet_arrays bullets; /* good only while drawing */
  SkDatum shown;               /* good only while drawing */
  SkEffect effects[SK_MAX_EFFECTS];
  size_t effect_count;

  bool paused, busy, closed;
  bool requested; /* in this run of ticks */
  bool needs_faults;
  bool audible; /* the ticks are running in real time */
  int64_t ticks_run;
  double speed, fraction;
  double check_age; /* real seconds since the world was last checked for changes that raise no event */
  SkViewRequest requests[SK_MAX_REQUESTS], taken;
  size_t request_count;

  uint32_t overlays, panels;
  skulk_actor selected;
  char pause_on[SK_NAME_SIZE];
  SkProfile profile;
  SkTimeline timeline;
  SkRect sidebar;
  double scroll;
  double graph_top; /* the lowest that the chosen actor's graph has begun, down the sidebar's page */
  SkPrompt prompt;
  char unfolded[SK_MAX_UNFOLDED][SK_NAME_SIZE]; /* the paths of tables, oldest first */
  size_t unfolded_count;
  SkHotspot hotspots[SK_MAX_HOTSPOTS];
  size_t hotspot_count;
  bool game_has_pointer;
  int steps_asked;
  uint32_t taken_buttons; /* mouse buttons whose press the viewer used */
  Uint8 panning;          /* the button that is dragging the camera */
};

/* api.c and frame/clock.c */
skulk_status sk_view_fail(skulk_view *view, skulk_status status, const char *format, ...) SK_PRINTF(3, 4);
void sk_view_request(skulk_view *view, skulk_request kind, const char *argument);
void sk_view_track(skulk_view *view);
double sk_view_seconds(void);
/* Whether `pause_on` is the end of that dotted path. */
bool sk_view_pauses_on(const skulk_view *view, const char *state);

/* frame/window.c */
skulk_status sk_window_open(skulk_view *view, int width, int height);
void sk_window_close(skulk_view *view);
/* Draws, on a clean slate if the window is the view's own. */
void sk_window_draw_afresh(skulk_view *view);

/* input/commands.c */
void sk_view_do(skulk_view *view, SkCommand command, int64_t argument, const char *name);

/* stage/stage.c: the level and the overlays */
void sk_stage_draw(skulk_view *view);

/* stage/cast.c: the actors */
void sk_cast_gather(skulk_view *view);
void sk_cast_draw(skulk_view *view, int lowest_layer, int highest_layer);
/* Bars, badges, state names and the selection. */
void sk_cast_annotate(skulk_view *view);
/* Whether so many of its type are in sight that their sensors and names would be a blur. */
bool sk_cast_crowded(const SkCast *cast, const SkLook *look);
/* The actor drawn at a point of the screen, or 0. */
skulk_actor sk_cast_pick(const SkCast *cast, skulk_point at);

/* stage/sprites.c */
/* Chooses the frame of each figure that has a picture. */
void sk_sprites_animate(skulk_view *view);
/* How far its picture reaches above it on the screen, at rest, so that a bar over it does not bob. */
double sk_sprite_height(const skulk_view *view, const SkFigure *figure);
/* Where a frame lies, from its actor, if it faces right. */
SkRect sk_sprite_place(const SkCostume *costume, SkFrame frame, double zoom);
void sk_sprite_draw(skulk_view *view, const SkLook *look, SkFrame frame, SkStance stance, double scale, SkColor tint,
                    SkColor flash);

/* stage/telegraphs.c */
void sk_telegraphs_draw(skulk_view *view);

/* stage/sounds.c. `data` is a file's name, or has one. `at` may be null. */
void sk_sounds_play(skulk_view *view, const SkDatum *data, const skulk_point *at);

/* stage/bullets.c */
void sk_bullets_gather(skulk_view *view);
void sk_bullets_draw(skulk_view *view, int layer);
/* As large as they hit. */
void sk_bullets_outline(skulk_view *view);

/* stage/shapes.c: `family` is "decor" or "shapes" */
void sk_shapes_draw(skulk_view *view, const char *family);

/* stage/effects.c */
void sk_effects_hear(skulk_view *view, const skulk_event *event, const skulk_value *by_name);
/* Complains of what is wrong with those that the scene shows, before they are set off. */
void sk_effects_check(skulk_view *view);
/* Drops those that are over, and shakes the camera. */
void sk_effects_update(skulk_view *view);
void sk_effects_draw(skulk_view *view);
/* Whitens the figures that have just been hit. */
void sk_effects_flash(skulk_view *view);

/* panels/hud.c. Gives the part of the screen that is left for notices. */
SkRect sk_hud_draw(skulk_view *view);

/* panels/widgets.c */
void sk_widget_hotspot(skulk_view *view, SkRect rect, SkCommand command, int64_t argument, const char *name);
bool sk_widget_hovered(const skulk_view *view, SkRect rect);
void sk_widget_panel(skulk_view *view, SkRect rect);
/* These give their width. */
double sk_widget_button(skulk_view *view, skulk_point at, const char *label, bool lit, SkCommand command,
                        int64_t argument);
double sk_widget_key(skulk_view *view, skulk_point at, const char *key);
/* As much of the end of a dotted path as fits the pen's limit, after an ellipsis if that is not all of it. */
const char *sk_widget_path(skulk_view *view, SkPen pen, const char *path, char room[SK_NAME_SIZE]);
double sk_widget_key_width(skulk_view *view, const char *key);
/* What keeps text readable over any game. */
void sk_widget_plate(skulk_view *view, SkRect text, double alpha);
void sk_widget_bar(skulk_view *view, SkRect rect, double amount, SkColor color);

/* frame/timeline.c */
skulk_timeline sk_timeline_of(const skulk_view *view);
void sk_timeline_shift(skulk_view *view, double ticks);
/* Seeks to where the pointer is along the bar. */
void sk_timeline_scrub(skulk_view *view);
void sk_timeline_take_over(skulk_view *view);
/* One slice of a seek. */
skulk_status sk_timeline_work(skulk_view *view);
void sk_timeline_draw(skulk_view *view, SkRect row);
void sk_timeline_draw_progress(skulk_view *view);

/* panels/prompt.c */
void sk_prompt_open(skulk_view *view, const char *text, size_t selected_from);
void sk_prompt_close(skulk_view *view);
/* True if the event is typing, which is then for nothing else. */
bool sk_prompt_handle(skulk_view *view, const SDL_Event *event);
void sk_prompt_point(skulk_view *view);
/* What `state NAME` does, at once. */
void sk_prompt_force_state(skulk_view *view, const char *state);
double sk_prompt_height(skulk_view *view);
void sk_prompt_draw(skulk_view *view, SkRect area);

/* The rest of panels/ */
void sk_values_change(skulk_view *view, const char *path);
void sk_values_fold(skulk_view *view, const char *path);
void sk_inspector_draw(skulk_view *view);
/* Gives its height. `type` is from skulk_inspect_type(). */
double sk_graph_draw(skulk_view *view, const skulk_value *type, SkRect area, const SkWhereabouts *actor);
void sk_toolbar_draw(skulk_view *view, SkRect area);
void sk_profile_sample(skulk_view *view, double seconds);
void sk_profile_draw(skulk_view *view);
void sk_help_draw(skulk_view *view);

#endif
