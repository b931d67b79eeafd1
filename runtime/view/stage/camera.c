#include "view/stage/camera.h"

#include <math.h>
#include <skulk/inspect.h>

#define MARGIN 44.0         /* round a fitted level, for the HUD */
#define LARGEST_FIT 2.5     /* so that a lone actor is not blown up */
#define SMALLEST_FIT 0.9    /* a level that would be smaller than this is followed instead */
#define FOLLOW_HEIGHT 440.0 /* how much of the world a following camera shows */
#define EASING 9.0
#define LEAST_ZOOM 0.001
#define MOST_ZOOM 32.0

static void include_wall(void *user, const skulk_subject *subject, const skulk_point *points, size_t count) {
  (void)subject;
  *(SkRect *)user = sk_rect_include(*(SkRect *)user, points, count);
}

static SkRect round_walls(skulk_world *world) {
  SkRect rect = SK_NO_RECT;
  skulk_draw_options walls = {
      .size = sizeof walls, .user = &rect, .layers = SKULK_LAYER_WALLS, .polygon = include_wall};
  skulk_draw(world, &walls);
  return rect;
}

void sk_camera_check_walls(SkCamera *camera, skulk_world *world) {
  SkRect now = round_walls(world), was = camera->walls;
  if (now.x != was.x || now.y != was.y || now.w != was.w || now.h != was.h) sk_camera_measure(camera, world);
}

void sk_camera_measure(SkCamera *camera, skulk_world *world) {
  camera->walls = round_walls(world);
  skulk_value facts = {0};
  skulk_inspect_world(world, &facts);
  const skulk_value *bounds = skulk_field(&facts, "bounds");
  camera->bounds = (SkRect){skulk_to_number(skulk_field(bounds, "x"), 0), skulk_to_number(skulk_field(bounds, "y"), 0),
                            skulk_to_number(skulk_field(bounds, "w"), 0), skulk_to_number(skulk_field(bounds, "h"), 0)};
  /* With no walls round them, actors need room to move. */
  if (camera->walls.w < camera->bounds.w || camera->walls.h < camera->bounds.h) {
    camera->bounds = sk_rect_grow(camera->bounds, camera->walls.w < 0 ? 128 : 32);
  }
  camera->settled = false;
}

static bool find_target(skulk_world *world, const SkDatum *follow, double fraction, skulk_point *target) {
  if (follow->value->type == SKULK_BOOLEAN && !follow->value->as.boolean) return false;
  skulk_actor actor = follow->value->type == SKULK_ACTOR ? follow->value->as.actor : 0;
  if (!actor) {
    if (follow->value->type != SKULK_STRING && follow->value->type > SKULK_BOOLEAN) {
      sk_datum_expected(follow, "an actor, a tag, a name or false");
    }
    const char *tag = skulk_to_string(follow->value, "player");
    size_t count;
    const skulk_pose *poses = skulk_poses(world, tag, &count);
    actor = count ? poses[0].actor : skulk_find(world, tag);
  }
  skulk_pose pose;
  if (!skulk_alive(world, actor) || skulk_get_pose(world, actor, &pose) != SKULK_OK) return false;
  *target = sk_pose_between(&pose, fraction);
  return true;
}

static double zoom_to_fit(SkRect area, SkRect screen, double margin) {
  return fmin(fmax(screen.w - 2 * margin, 1) / fmax(area.w, 1), fmax(screen.h - 2 * margin, 1) / fmax(area.h, 1));
}

/* Along one axis: as near the target as shows the most of the level, but never so far that it leaves the screen. */
static double aim(double target, double start, double length, double half, double margin) {
  start -= margin;
  length += 2 * margin;
  double centre = length <= 2 * half ? start + length / 2 : sk_view_clamp(target, start + half, start + length - half);
  bool inside = target >= start + margin && target <= start + length - margin;
  double slack = inside ? half : fmax(half - margin, 0);
  return sk_view_clamp(centre, target - slack, target + slack);
}

static void move(SkCamera *camera, skulk_world *world, const SkDatum *data, double fraction) {
  sk_datum_record(data, "follow zoom x y w h");
  SkDatum follow = sk_datum_field(data, "follow");
  SkRect frame = {sk_datum_place(data, "x", 0), sk_datum_place(data, "y", 0), sk_datum_number(data, "w", -1, 1, SK_FAR),
                  sk_datum_number(data, "h", -1, 1, SK_FAR)};
  bool framed = frame.w > 0 && frame.h > 0;
  if (!framed && (frame.w > 0 || frame.h > 0 || frame.x != 0 || frame.y != 0)) {
    sk_datum_complain(data, "needs both w and h for a fixed rectangle");
  }
  camera->frame = framed && !camera->panned && camera->magnified >= 1 ? frame : SK_NO_RECT;
  SkRect area = framed ? frame : camera->bounds, screen = camera->screen;
  skulk_point target = {area.x + area.w / 2, area.y + area.h / 2};
  skulk_value chased = skulk_actor_value(camera->chased);
  bool found = find_target(world, camera->chased ? &(SkDatum){.value = &chased} : &follow, fraction, &target);

  double zoom = framed ? zoom_to_fit(area, screen, 0) : fmin(zoom_to_fit(area, screen, MARGIN), LARGEST_FIT);
  bool asked = sk_datum_given(&follow);
  camera->followed |= found && !camera->chased;
  if (!framed && (asked || (camera->followed && zoom < SMALLEST_FIT))) zoom = fmax(screen.h / FOLLOW_HEIGHT, 1);
  zoom = sk_datum_number(data, "zoom", zoom, LEAST_ZOOM, MOST_ZOOM);
  zoom = sk_view_clamp(zoom * camera->magnified, LEAST_ZOOM, MOST_ZOOM);

  double ease = camera->settled ? 1 - exp(-EASING * camera->age) : 1;
  if (camera->panned || fabs(zoom / camera->zoom - 1) < 0.002) {
    camera->zoom = zoom;
  } else {
    camera->zoom *= pow(zoom / camera->zoom, ease);
  }
  /* When the player dies, the camera stays where it happened. */
  if (camera->panned || (!found && !framed && camera->followed && camera->settled)) return;
  if (framed && camera->magnified <= 1) target = (skulk_point){area.x + area.w / 2, area.y + area.h / 2};
  double margin = framed ? 0 : MARGIN / zoom;
  camera->centre.x += (aim(target.x, area.x, area.w, screen.w / 2 / zoom, margin) - camera->centre.x) * ease;
  camera->centre.y += (aim(target.y, area.y, area.h, screen.h / 2 / zoom, margin) - camera->centre.y) * ease;
}

void sk_camera_update(SkCamera *camera, skulk_world *world, const SkDatum *data, SkRect screen, double fraction) {
  camera->screen = screen;
  if (camera->hosted) {
    camera->frame = SK_NO_RECT;
  } else {
    move(camera, world, data, fraction);
    double phase = (double)skulk_tick(world) + fraction;
    skulk_point centre = {camera->centre.x + camera->shake * sin(phase * 2.3),
                          camera->centre.y + camera->shake * cos(phase * 1.7)};
    /* Whole points, so that walls do not shimmer. */
    camera->origin = (skulk_point){round(screen.x + screen.w / 2 - centre.x * camera->zoom),
                                   round(screen.y + screen.h / 2 - centre.y * camera->zoom)};
    camera->settled = true;
  }
  camera->age = 0;
  skulk_point corner = sk_camera_to_world(camera, (skulk_point){screen.x, screen.y});
  camera->visible = (SkRect){corner.x, corner.y, screen.w / camera->zoom, screen.h / camera->zoom};
}

void sk_camera_pan(SkCamera *camera, double dx, double dy) {
  camera->panned = true;
  camera->centre.x -= dx / camera->zoom;
  camera->centre.y -= dy / camera->zoom;
}

void sk_camera_magnify(SkCamera *camera, double factor, skulk_point about) {
  if (camera->hosted) return;
  factor = sk_view_clamp(camera->magnified * factor, 1.0 / 256, 256) / camera->magnified;
  factor = sk_view_clamp(camera->zoom * factor, LEAST_ZOOM, MOST_ZOOM) / camera->zoom;
  camera->magnified *= factor;
  if (fabs(camera->magnified - 1) < 1e-6) camera->magnified = 1;
  if (!camera->followed && !camera->chased) camera->panned = true;
  if (!camera->panned) return;
  double shift = (1 - 1 / factor) / camera->zoom;
  camera->centre.x += (about.x - camera->screen.x - camera->screen.w / 2) * shift;
  camera->centre.y += (about.y - camera->screen.y - camera->screen.h / 2) * shift;
  camera->zoom *= factor;
}

void sk_camera_recentre(SkCamera *camera) {
  camera->magnified = 1;
  camera->panned = camera->followed = false;
  camera->chased = 0;
}
