/* Which part of the world is on the screen. */
#ifndef SK_VIEW_STAGE_CAMERA_H
#define SK_VIEW_STAGE_CAMERA_H

#include "view/looks/datum.h"

typedef struct SkCamera {
  SkRect screen;      /* the part of the window that no panel covers */
  SkRect visible;     /* the same, in the world */
  SkRect frame;       /* the scene's fixed rectangle, outside which nothing is drawn; or none */
  skulk_point origin; /* where the world's 0, 0 is on the screen */
  double zoom;

  SkRect walls, bounds; /* of the level, as it began */
  skulk_point centre;
  bool settled, followed; /* it has been placed; it has had someone to follow */
  double age;             /* real seconds since it last moved */
  double shake;           /* in world pixels */

  double magnified; /* the user's zoom, over the scene's */
  bool panned;
  skulk_actor chased; /* chosen by the user to be followed */
  bool hosted;
} SkCamera;

static inline skulk_point sk_camera_to_screen(const SkCamera *camera, double x, double y) {
  return (skulk_point){camera->origin.x + x * camera->zoom, camera->origin.y + y * camera->zoom};
}
static inline skulk_point sk_camera_to_world(const SkCamera *camera, skulk_point point) {
  return (skulk_point){(point.x - camera->origin.x) / camera->zoom, (point.y - camera->origin.y) / camera->zoom};
}
static inline SkRect sk_camera_rect(const SkCamera *camera, SkRect rect) {
  skulk_point corner = sk_camera_to_screen(camera, rect.x, rect.y);
  return (SkRect){corner.x, corner.y, rect.w * camera->zoom, rect.h * camera->zoom};
}
static inline skulk_point sk_pose_between(const skulk_pose *pose, double fraction) {
  return (skulk_point){pose->previous_x + (pose->x - pose->previous_x) * fraction,
                       pose->previous_y + (pose->y - pose->previous_y) * fraction};
}

/* Takes the size of the level anew, and makes the next move a jump. */
void sk_camera_measure(SkCamera *camera, skulk_world *world);
/* Does so if the walls now reach elsewhere. */
void sk_camera_check_walls(SkCamera *camera, skulk_world *world);
/* `data` is what the scene shows as "camera". */
void sk_camera_update(SkCamera *camera, skulk_world *world, const SkDatum *data, SkRect screen, double fraction);
void sk_camera_pan(SkCamera *camera, double dx, double dy);
void sk_camera_magnify(SkCamera *camera, double factor, skulk_point about);
/* Forgets the user's panning and zooming. */
void sk_camera_recentre(SkCamera *camera);

#endif
