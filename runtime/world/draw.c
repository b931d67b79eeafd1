/* Debug drawing, as shapes for any renderer. */
#include "script/run/strikes.h"
#include "world/world.h"

enum { CONE_SEGMENTS = 24, LINE_CHUNK = 256 };
#define MARKER_RADIUS 3.0
#define CONTACT_LENGTH 6.0

typedef struct Drawing {
  skulk_world *world;
  SkSim *sim;
  skulk_draw_options options;
  SkBox view;
  bool culled;
} Drawing;

static bool wants(const Drawing *drawing, skulk_layer layer) {
  return !drawing->options.layers || drawing->options.layers & (uint32_t)layer;
}
static bool shows(const Drawing *drawing, SkBox box) { return !drawing->culled || sk_box_overlaps(drawing->view, box); }

static void draw_line(const Drawing *drawing, const skulk_subject *subject, const SkVec *points, size_t count) {
  if (drawing->options.line) drawing->options.line(drawing->options.user, subject, points, count);
}

static void draw_shape(const Drawing *drawing, const skulk_subject *subject, const SkShape *shape, SkVec at) {
  const skulk_draw_options *options = &drawing->options;
  SkVec corners[SK_MAX_CORNERS];
  for (int i = 0; i < shape->count; i++) corners[i] = sk_add(at, shape->corners[i]);
  if (shape->count && options->polygon) options->polygon(options->user, subject, corners, (size_t)shape->count);
  if (!shape->count && options->circle) options->circle(options->user, subject, at.x, at.y, shape->radius);
}

/* A line of any length, drawn a chunk at a time. */
typedef struct Trail {
  const Drawing *drawing;
  skulk_subject subject;
  size_t count;
  SkVec points[LINE_CHUNK];
} Trail;

static void flush_trail(Trail *trail) {
  if (trail->count < 2) return;
  draw_line(trail->drawing, &trail->subject, trail->points, trail->count);
  trail->points[0] = trail->points[trail->count - 1];
  trail->count = 1;
}

static void extend_trail(void *user, SkVec point) {
  Trail *trail = user;
  trail->points[trail->count++] = point;
  if (trail->count == LINE_CHUNK) flush_trail(trail);
}

static void draw_route(const Drawing *drawing, const SkNamedRoute *named) {
  Trail trail = {
      .drawing = drawing,
      .subject = {SKULK_LAYER_ROUTES, NULL, sk_name_text(drawing->sim->names, named->name), .active = false}};
  for (size_t i = 0; i < named->route->count; i++) extend_trail(&trail, named->route->points[i].at);
  flush_trail(&trail);
}

static void draw_level(const Drawing *drawing) {
  const SkSim *sim = drawing->sim;
  SK_EACH (const SkWall, wall, sim->physics.walls.pieces) {
    if (!wants(drawing, SKULK_LAYER_WALLS) || !wall->serial || wall->body != SK_NONE || !shows(drawing, wall->box))
      continue;
    draw_shape(drawing,
               &(skulk_subject){SKULK_LAYER_WALLS, NULL, sk_name_text(sim->names, wall->blocks), .active = wall->hides},
               &wall->shape, wall->position);
  }
  SK_EACH (const SkNamedRoute, named, sim->routes) {
    if (wants(drawing, SKULK_LAYER_ROUTES)) draw_route(drawing, named);
  }
  SK_EACH_MARKER (marker, sim->markers) {
    if (!wants(drawing, SKULK_LAYER_MARKERS) || !shows(drawing, sk_box_around(marker->at, MARKER_RADIUS))) continue;
    draw_shape(drawing,
               &(skulk_subject){SKULK_LAYER_MARKERS, NULL, sk_name_text(sim->names, marker->tag), .active = false},
               &(SkShape){.radius = MARKER_RADIUS}, marker->at);
  }
}

/* A fan of rays, each cut short where a wall hides the rest. */
static void draw_cone(const Drawing *drawing, const skulk_subject *subject, const SkSensor *sensor, SkVec centre) {
  SkVec fan[CONE_SEGMENTS * 2 + 2] = {centre};
  double half = acos(sensor->cone_cosine);
  int segments = half > SK_PI / 2 ? CONE_SEGMENTS * 2 : CONE_SEGMENTS;
  for (int i = 0; i <= segments; i++) {
    SkVec tip = sk_add(
        centre, sk_scale(sk_heading(subject->pose->look - half + 2 * half * i / segments), sensor->shape.radius));
    SkRayHit hit;
    fan[i + 1] = sensor->sight && sk_raycast(&drawing->sim->physics, centre, tip, 0, SK_NONE, &hit)
                     ? sk_lerp(centre, tip, hit.impact.at)
                     : tip;
  }
  if (drawing->options.polygon) drawing->options.polygon(drawing->options.user, subject, fan, (size_t)segments + 2);
}

/* As a line, since a host may fill a polygon as a fan. */
static void draw_outline(const Drawing *drawing, const skulk_subject *subject, SkSensorOutline outline, SkVec centre) {
  Trail trail = {.drawing = drawing, .subject = *subject};
  for (size_t i = 0; i <= outline.count; i++) extend_trail(&trail, sk_add(centre, sk_outline_corner(&outline, i)));
  flush_trail(&trail);
}

static void draw_form(const Drawing *drawing, const skulk_subject *subject, const SkRig *rig, SkForm form,
                      SkVec origin) {
  for (uint32_t part = 0; part < sk_form_size(&form); part++) {
    SkVec at = sk_add(origin, sk_form_place(&form, part));
    SkSensorOutline outline = sk_sensor_outline(rig, &form, part);
    SkShape turned;
    if (outline.count) {
      draw_outline(drawing, subject, outline, at);
    } else {
      draw_shape(drawing, subject, sk_form_shape(&form, part, &turned), at);
    }
  }
}

static void draw_sensors(const Drawing *drawing, uint32_t index, const skulk_pose *pose) {
  const SkPhysics *physics = &drawing->sim->physics;
  const SkBody *body = sk_body(physics, index);
  const SkAgent *agent = sk_agent_of(sk_actor_of_body(drawing->sim, index));
  size_t count;
  const SkOverlap *overlaps = sk_body_overlaps(physics, index, &count);
  for (const SkSensor *sensor = body->rig->sensors; sensor < body->rig->sensors + body->rig->sensor_count; sensor++) {
    skulk_subject subject = {SKULK_LAYER_SENSORS, pose, .label = sk_name_text(physics->names, sensor->name)};
    subject.striking = sk_agent_strikes_with(&drawing->world->stage->script, agent, sensor->name);
    subject.off = !subject.striking && !sk_sensor_is_on(physics, index, sensor);
    for (size_t i = 0; i < count && !subject.active; i++) subject.active = overlaps[i].exit == sensor->exit;
    SkVec centre = sk_add(sk_sensor_centre(physics, index, sensor), sk_sub(sk_vec(pose->x, pose->y), body->position));
    if (sensor->cone_cosine > -1 && !sensor->shape.count) {
      draw_cone(drawing, &subject, sensor, centre);
    } else {
      draw_form(drawing, &subject, body->rig, sk_sensor_form(physics, index, sensor), centre);
    }
  }
}

static void draw_path(const Drawing *drawing, uint32_t body, const skulk_pose *pose) {
  Trail trail = {drawing, {SKULK_LAYER_PATHS, .pose = pose}, 1, {{pose->x, pose->y}}};
  sk_move_path(drawing->sim, body, extend_trail, &trail);
  flush_trail(&trail);
}

static bool is_in_view(const Drawing *drawing, uint32_t index, skulk_layer layer) {
  const SkBody *body = sk_body(&drawing->sim->physics, index);
  SkBox box = sk_bounds_box(body->fat);
  if (layer == SKULK_LAYER_BODIES) return body->flags & SK_BODY_SHAPED && shows(drawing, box);
  if (layer == SKULK_LAYER_PATHS) return sk_bits_have(&drawing->sim->moving, index) && shows(drawing, box);
  double reach = 0;
  for (uint32_t i = 0; i < body->rig->sensor_count; i++) reach = sk_max(reach, body->rig->sensors[i].reach);
  return body->rig->sensor_count && shows(drawing, sk_box_grow(box, reach));
}

static void draw_actors(const Drawing *drawing, skulk_layer layer) {
  SkPhysics *physics = &drawing->sim->physics;
  if (!wants(drawing, layer)) return;
  const SkRoster *everyone = sk_tagged(physics, 0);
  SK_EACH (const SkMember, member, everyone->members) {
    if (!sk_member_lives(physics, *member) || !is_in_view(drawing, member->body, layer)) continue;
    skulk_pose pose;
    sk_actor_pose(drawing->sim, sk_actor_of_body(drawing->sim, member->body), &pose);
    pose.x += (pose.previous_x - pose.x) * drawing->options.lag;
    pose.y += (pose.previous_y - pose.y) * drawing->options.lag;
    const SkBody *body = sk_body(physics, member->body);
    if (layer == SKULK_LAYER_SENSORS) draw_sensors(drawing, member->body, &pose);
    if (layer == SKULK_LAYER_PATHS) draw_path(drawing, member->body, &pose);
    if (layer == SKULK_LAYER_BODIES)
      draw_form(drawing, &(skulk_subject){layer, &pose, .active = body->rig->solid}, body->rig, sk_body_form(body),
                sk_vec(pose.x, pose.y));
  }
}

static void draw_links(const Drawing *drawing) {
  const SkPhysics *physics = &drawing->sim->physics;
  SkVec ends[2];
  SK_EACH (const SkJoint, joint, physics->joints) {
    if (!wants(drawing, SKULK_LAYER_JOINTS) || sk_joint_is_rotary(joint->kind) || !sk_joint_ends(physics, joint, ends))
      continue;
    if (joint->kind == SK_JOINT_GROOVE) ends[0] = sk_groove_end(physics, joint);
    draw_line(drawing, &(skulk_subject){.layer = SKULK_LAYER_JOINTS}, ends, 2);
  }
  SK_EACH (const SkContact, contact, physics->contacts) {
    if (!wants(drawing, SKULK_LAYER_CONTACTS) || !shows(drawing, sk_box_around(contact->point, CONTACT_LENGTH)))
      continue;
    ends[0] = sk_sub(contact->point, sk_scale(contact->normal, CONTACT_LENGTH / 2));
    ends[1] = sk_add(contact->point, sk_scale(contact->normal, CONTACT_LENGTH / 2));
    draw_line(drawing, &(skulk_subject){.layer = SKULK_LAYER_CONTACTS}, ends, 2);
  }
}

skulk_status skulk_draw(skulk_world *world, const skulk_draw_options *given) {
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  Drawing drawing = {.world = world, .sim = &world->stage->sim};
  const skulk_draw_options *options = &drawing.options;
  if (!sk_require_argument(world, given, "the options are null") ||
      !sk_read_options(&world->error, &drawing.options, sizeof *options, given, "skulk_draw_options") ||
      !sk_require_argument(world, options->lag >= 0 && options->lag <= 1, "`lag` must be from 0 to 1")) {
    return sk_leave(world, false);
  }
  drawing.culled = options->w > 0 && options->h > 0;
  drawing.view = (SkBox){{options->x, options->y}, {options->x + options->w, options->y + options->h}};
  draw_level(&drawing);
  draw_actors(&drawing, SKULK_LAYER_SENSORS);
  draw_actors(&drawing, SKULK_LAYER_PATHS);
  draw_actors(&drawing, SKULK_LAYER_BODIES);
  draw_links(&drawing);
  return sk_leave(world, true);
}
