#include "nav/mesh.h"

#include "base/hash.h"

#define ON_PLANE 1e-5
#define STEP_ACROSS 1e-4 /* how far beyond a cell's edge its neighbours are looked for */
#define LEAST_PORTAL 1e-3
/* Walls are grown by this much less than the body, which physics forgives, so that an exact fit is a way through. */
#define SQUEEZE 0.005
#define BEVEL_COSINE 0.7 /* a sharper corner of a grown wall is cut off, to follow a round body */
#define WORLD_EDGE (SK_MAX_COORDINATE + 1)
/* Raise it with any change to how meshes are cut or fields spread, or to how either is saved. The trips of an older
 * save then plan again. */
enum { EDITION = 1 };
enum {
  MAX_CELL_CORNERS = 96,
  MAX_DEPTH = 512,
  MAX_CELLS = 1 << 22,
  FEW_SUSPECTS = 4,
  SAMPLES = 15,
  ROUND_WALL_SIDES = 16
};

typedef struct Polygon {
  uint32_t count;
  SkVec corners[MAX_CELL_CORNERS];
} Polygon;

static double height(SkPlane plane, SkVec point) { return sk_dot(plane.normal, point) - plane.offset; }
static SkVec reversed(SkVec v) { return sk_vec(-v.x, -v.y); }
static SkPlane flipped(SkPlane plane) { return (SkPlane){reversed(plane.normal), -plane.offset}; }

static double extent(const SkShape *shape, SkVec direction) {
  double most = shape->count ? -INFINITY : shape->radius;
  for (int i = 0; i < shape->count; i++) most = sk_max(most, sk_dot(direction, shape->corners[i]));
  return most;
}

static SkPlane grown_side(const SkWall *wall, const SkShape *body, SkVec normal) {
  return (SkPlane){
      normal, sk_dot(normal, wall->position) + extent(&wall->shape, normal) + extent(body, reversed(normal)) - SQUEEZE};
}

static void add_side(SkMesh *mesh, const SkWall *wall, const SkShape *body, SkVec normal) {
  SK_PUSH(mesh->memory, mesh->planes, grown_side(wall, body, normal));
}

static void add_bevels(SkMesh *mesh, const SkWall *wall, const SkShape *body, SkVec from, SkVec to) {
  if (sk_dot(from, to) >= BEVEL_COSINE) return;
  SkVec between = sk_unit(sk_vec(to.y - from.y, from.x - to.x));
  add_side(mesh, wall, body, between);
  add_bevels(mesh, wall, body, from, between);
  add_bevels(mesh, wall, body, between, to);
}

static SkVec round_wall_normal(int side) { return sk_heading(2 * SK_PI * side / ROUND_WALL_SIDES); }

uint64_t sk_mesh_edition(void) {
  uint64_t hash = EDITION;
  for (int side = 0; side < ROUND_WALL_SIDES; side++) {
    SkVec normal = round_wall_normal(side);
    hash = sk_hash_double(sk_hash_double(hash, normal.x), normal.y);
  }
  return hash;
}

void sk_mesh_add_wall(SkMesh *mesh, const SkWall *wall, const SkShape *body) {
  SK_ASSERT(mesh->cells.count == 0);
  const SkShape *shape = &wall->shape;
  uint32_t first = (uint32_t)mesh->planes.count;
  for (int i = 0; i < shape->count; i++) add_side(mesh, wall, body, shape->normals[i]);
  for (int i = 0; i < body->count; i++) add_side(mesh, wall, body, reversed(body->normals[i]));
  for (int i = 0; i < shape->count && !body->count; i++)
    add_bevels(mesh, wall, body, shape->normals[i], shape->normals[(i + 1) % shape->count]);
  for (int i = 0; i < ROUND_WALL_SIDES && !shape->count; i++) add_side(mesh, wall, body, round_wall_normal(i));
  SkBox box = {{-grown_side(wall, body, sk_vec(-1, 0)).offset, -grown_side(wall, body, sk_vec(0, -1)).offset},
               {grown_side(wall, body, sk_vec(1, 0)).offset, grown_side(wall, body, sk_vec(0, 1)).offset}};
  SK_PUSH(mesh->memory, mesh->obstacles,
          (SkObstacle){box, {first, (uint32_t)mesh->planes.count - first}, wall->serial});
  mesh->work += 4;
}

void sk_mesh_free(SkMesh *mesh) {
  SK_RELEASE(mesh->memory, mesh->obstacles);
  SK_RELEASE(mesh->memory, mesh->planes);
  SK_RELEASE(mesh->memory, mesh->cells);
  SK_RELEASE(mesh->memory, mesh->corners);
  SK_RELEASE(mesh->memory, mesh->suspects);
  SK_RELEASE(mesh->memory, mesh->portals);
}

/* ---- Cutting ---- */

/* Bit 0: some of it is behind the plane. Bit 1: some is in front. */
enum { BEHIND = 1, IN_FRONT = 2 };
static int sides_of(const SkVec *corners, uint32_t count, SkPlane plane) {
  int sides = 0;
  for (uint32_t i = 0; i < count; i++) {
    double above = height(plane, corners[i]);
    sides |= (above < -ON_PLANE ? BEHIND : 0) | (above > ON_PLANE ? IN_FRONT : 0);
  }
  return sides;
}

/* Writes the part behind the plane, and gives the number of its corners. */
static uint32_t clip(const SkVec *corners, uint32_t count, SkPlane plane, SkVec *part) {
  uint32_t kept = 0;
  double here = height(plane, corners[0]);
  for (uint32_t i = 0; i < count && kept + 2 <= MAX_CELL_CORNERS; i++) {
    SkVec to = corners[i + 1 == count ? 0 : i + 1];
    double there = height(plane, to);
    if (here <= ON_PLANE) part[kept++] = corners[i];
    if ((here < -ON_PLANE && there > ON_PLANE) || (here > ON_PLANE && there < -ON_PLANE))
      part[kept++] = sk_lerp(corners[i], to, here / (here - there));
    here = there;
  }
  return kept;
}

typedef enum Overlap { APART, PARTLY, WHOLLY } Overlap;

/* How an obstacle covers a cell. If partly, `cut` is a side of it that crosses the cell. */
static Overlap overlap(SkMesh *mesh, SkSpan outline, const SkObstacle *obstacle, SkPlane *cut) {
  Polygon scratch[2];
  const SkVec *shared = mesh->corners.items + outline.first;
  uint32_t count = outline.count, crossing = 0;
  SkPlane crossers[4 * SK_MAX_CORNERS];
  mesh->work += 3;
  for (uint32_t i = 0; i < obstacle->planes.count && crossing < SK_COUNT_OF(crossers); i++) {
    SkPlane plane = mesh->planes.items[obstacle->planes.first + i];
    int sides = sides_of(shared, count, plane);
    if (!(sides & BEHIND)) return APART;
    if (!(sides & IN_FRONT)) continue;
    SkVec *part = scratch[crossing % 2].corners;
    count = clip(shared, count, plane, part);
    shared = part;
    crossers[crossing++] = plane;
  }
  for (uint32_t i = 0; i < crossing; i++) {
    *cut = crossers[i];
    for (uint32_t corner = 0; corner < count; corner++) {
      if (height(*cut, shared[corner]) > -ON_PLANE) return PARTLY;
    }
  }
  return crossing ? PARTLY : WHOLLY;
}

static SkBox box_of(const SkMesh *mesh, SkSpan outline) {
  SkBox box = sk_box_around(mesh->corners.items[outline.first], 0);
  for (uint32_t i = 1; i < outline.count; i++)
    box = sk_box_union(box, sk_box_around(mesh->corners.items[outline.first + i], 0));
  return box;
}

static void insert_in_order(double *values, int *count, double value) {
  int at = (*count)++;
  for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
  values[at] = value;
}

/* A level or upright cut that shares out a cell's many obstacles, along the edge of one so that it makes no sliver. */
static bool choose_even_cut(const SkMesh *mesh, const SkMeshCell *cell, SkPlane *cut) {
  SkBox inside = sk_box_grow(box_of(mesh, cell->corners), -2 * ON_PLANE);
  double xs[2 * SAMPLES], ys[2 * SAMPLES];
  int x_count = 0, y_count = 0;
  uint32_t samples = cell->contents.count < SAMPLES ? cell->contents.count : SAMPLES;
  for (uint32_t i = 0; i < samples; i++) {
    size_t suspect = cell->contents.first + (size_t)i * cell->contents.count / samples;
    SkBox box = mesh->obstacles.items[mesh->suspects.items[suspect]].box;
    for (int end = 0; end < 2; end++) {
      SkVec corner = end ? box.max : box.min;
      if (corner.x > inside.min.x && corner.x < inside.max.x) insert_in_order(xs, &x_count, corner.x);
      if (corner.y > inside.min.y && corner.y < inside.max.y) insert_in_order(ys, &y_count, corner.y);
    }
  }
  if (x_count + y_count < (int)samples) return false; /* they lie across the cell, and no such cut parts them */
  double x_spread = x_count ? xs[x_count - 1] - xs[0] : -1, y_spread = y_count ? ys[y_count - 1] - ys[0] : -1;
  *cut = x_spread >= y_spread ? (SkPlane){{1, 0}, xs[x_count / 2]} : (SkPlane){{0, 1}, ys[y_count / 2]};
  return sides_of(mesh->corners.items + cell->corners.first, cell->corners.count, *cut) == (BEHIND | IN_FRONT);
}

/* The same without clipping, so that it may say partly of one that is apart. */
static Overlap rough_overlap(SkMesh *mesh, SkSpan outline, const SkObstacle *obstacle) {
  int all_sides = 0;
  mesh->work++;
  for (uint32_t i = 0; i < obstacle->planes.count; i++) {
    int sides =
        sides_of(mesh->corners.items + outline.first, outline.count, mesh->planes.items[obstacle->planes.first + i]);
    if (!(sides & BEHIND)) return APART;
    all_sides |= sides;
  }
  return all_sides & IN_FRONT ? PARTLY : WHOLLY;
}

/* Drops suspects that miss a cell, and takes the cut from the first that does not. */
static SkCellKind choose_side(SkMesh *mesh, SkMeshCell *cell, SkPlane *cut) {
  uint32_t *suspects = mesh->suspects.items + cell->contents.first, kept = 0;
  for (uint32_t i = 0; i < cell->contents.count; i++) {
    const SkObstacle *obstacle = &mesh->obstacles.items[suspects[i]];
    Overlap found = kept ? rough_overlap(mesh, cell->corners, obstacle) : overlap(mesh, cell->corners, obstacle, cut);
    if (found == WHOLLY) return SK_CELL_SOLID;
    if (found == PARTLY) suspects[kept++] = suspects[i];
  }
  cell->contents.count = kept;
  return kept ? SK_CELL_CUT : SK_CELL_FREE;
}

/* Room has been reserved. */
static void add_half(SkMesh *mesh, uint32_t index, const SkMeshCell *whole, SkPlane plane) {
  SkMeshCell half = {.corners = {(uint32_t)mesh->corners.count, 0},
                     .contents = {(uint32_t)mesh->suspects.count, 0},
                     .whole = index,
                     .depth = whole->depth + 1};
  half.corners.count = clip(mesh->corners.items + whole->corners.first, whole->corners.count, plane,
                            mesh->corners.items + mesh->corners.count);
  mesh->corners.count += half.corners.count;
  SkBox inside = sk_box_grow(box_of(mesh, half.corners), -ON_PLANE);
  for (uint32_t i = 0; i < whole->contents.count; i++) {
    uint32_t suspect = mesh->suspects.items[whole->contents.first + i];
    if (sk_box_overlaps(inside, mesh->obstacles.items[suspect].box))
      mesh->suspects.items[mesh->suspects.count + half.contents.count++] = suspect;
  }
  mesh->suspects.count += half.contents.count;
  mesh->cells.items[mesh->cells.count++] = half;
  mesh->work += 2 + whole->contents.count / 8;
}

/* Finds out what a cell is. One that is past the limits, or has no memory, counts as solid. */
static void resolve(SkMesh *mesh, uint32_t index) {
  SkMeshCell cell = mesh->cells.items[index];
  bool even = cell.contents.count > FEW_SUSPECTS && choose_even_cut(mesh, &cell, &cell.cut);
  cell.kind = even ? SK_CELL_CUT : choose_side(mesh, &cell, &cell.cut);
  if (cell.kind == SK_CELL_CUT) {
    size_t suspects = mesh->suspects.count + 2 * (size_t)cell.contents.count;
    if (cell.depth < MAX_DEPTH && mesh->cells.count < MAX_CELLS && suspects < 16 * (size_t)MAX_CELLS &&
        SK_RESERVE(mesh->memory, mesh->cells, mesh->cells.count + 2) &&
        SK_RESERVE(mesh->memory, mesh->corners, mesh->corners.count + 2 * (size_t)MAX_CELL_CORNERS) &&
        SK_RESERVE(mesh->memory, mesh->suspects, suspects)) {
      cell.halves = (uint32_t)mesh->cells.count;
      add_half(mesh, index, &cell, cell.cut);
      add_half(mesh, index, &cell, flipped(cell.cut));
    } else {
      cell.kind = SK_CELL_SOLID;
    }
  }
  mesh->cells.items[index] = cell;
}

const SkMeshCell *sk_mesh_look_into(SkMesh *mesh, uint32_t index) {
  if (mesh->cells.items[index].kind == SK_CELL_UNKNOWN) resolve(mesh, index);
  return &mesh->cells.items[index];
}

bool sk_mesh_has_root(SkMesh *mesh) {
  if (mesh->cells.count) return true;
  if (!SK_RESERVE(mesh->memory, mesh->corners, 4) ||
      !SK_RESERVE(mesh->memory, mesh->suspects, mesh->obstacles.count + 1) ||
      !SK_PUSH(mesh->memory, mesh->cells,
               (SkMeshCell){.corners = {0, 4}, .contents = {0, (uint32_t)mesh->obstacles.count}})) {
    return false;
  }
  for (int i = 0; i < 4; i++)
    mesh->corners.items[i] = sk_vec(i == 1 || i == 2 ? WORLD_EDGE : -WORLD_EDGE, i < 2 ? -WORLD_EDGE : WORLD_EDGE);
  mesh->corners.count = 4;
  for (uint32_t i = 0; i < mesh->obstacles.count; i++) mesh->suspects.items[mesh->suspects.count++] = i;
  return true;
}

/* ---- Asking ---- */

uint32_t sk_mesh_cell_at(SkMesh *mesh, SkVec point) {
  if (!sk_mesh_has_root(mesh)) return SK_NONE;
  uint32_t index = 0;
  for (;;) {
    const SkMeshCell *cell = sk_mesh_look_into(mesh, index);
    if (cell->kind != SK_CELL_CUT) return cell->kind == SK_CELL_SOLID ? SK_NONE : index;
    index = cell->halves + (height(cell->cut, point) > 0);
  }
}

static SkVec nearest_in(const SkMesh *mesh, SkSpan outline, SkVec point) {
  const SkVec *corners = mesh->corners.items + outline.first;
  SkVec nearest = point;
  double least = INFINITY;
  for (uint32_t i = 0; i < outline.count; i++) {
    SkVec from = corners[i], to = corners[i + 1 == outline.count ? 0 : i + 1];
    if (sk_cross(sk_sub(to, from), sk_sub(point, from)) >= 0) continue;
    SkVec candidate = sk_nearest_on_segment(point, from, to), away = sk_sub(candidate, point);
    if (sk_dot(away, away) < least) {
      least = sk_dot(away, away);
      nearest = candidate;
    }
  }
  return nearest;
}

typedef struct Vicinity {
  SkMesh *mesh;
  SkVec point;
  double reach;
  double (*visit)(void *user, SkPlace place);
  void *user;
} Vicinity;

static void visit_near(Vicinity *near, uint32_t index) {
  const SkMeshCell *cell = sk_mesh_look_into(near->mesh, index);
  if (cell->kind == SK_CELL_CUT) {
    double above = height(cell->cut, near->point);
    uint32_t halves = cell->halves;
    visit_near(near, halves + (above > 0));
    if (fabs(above) <= near->reach) visit_near(near, halves + !(above > 0));
  } else if (cell->kind != SK_CELL_SOLID) {
    SkPlace place = {index, nearest_in(near->mesh, cell->corners, near->point)};
    if (sk_distance(place.at, near->point) <= near->reach) near->reach = near->visit(near->user, place);
  }
}

void sk_mesh_visit_near(SkMesh *mesh, SkVec point, double reach, double (*visit)(void *user, SkPlace place),
                        void *user) {
  if (sk_mesh_has_root(mesh)) visit_near(&(Vicinity){mesh, point, reach, visit, user}, 0);
}

typedef struct Nearest {
  SkVec point;
  SkPlace place;
} Nearest;

static double keep_nearest(void *user, SkPlace place) {
  Nearest *nearest = user;
  nearest->place = place;
  return sk_distance(place.at, nearest->point) - ON_PLANE;
}

SkPlace sk_mesh_place(SkMesh *mesh, SkVec point, double reach) {
  Nearest nearest = {point, {sk_mesh_cell_at(mesh, point), point}};
  if (nearest.place.cell == SK_NONE) sk_mesh_visit_near(mesh, point, reach, keep_nearest, &nearest);
  return nearest.place;
}

/* Adds a portal for each free cell that the segment, moved by `across`, passes through. */
static void find_portals(SkMesh *mesh, uint32_t index, SkVec right, SkVec left, SkVec across) {
  const SkMeshCell *cell = sk_mesh_look_into(mesh, index);
  for (; cell->kind == SK_CELL_CUT; cell = sk_mesh_look_into(mesh, index)) {
    double from = height(cell->cut, sk_add(right, across)), to = height(cell->cut, sk_add(left, across));
    index = cell->halves + (to > 0);
    if ((from > 0) == (to > 0)) continue;
    SkVec middle = sk_lerp(right, left, from / (from - to));
    if (sk_distance(right, middle) >= LEAST_PORTAL)
      find_portals(mesh, cell->halves + (from > 0), right, middle, across);
    right = middle;
    if (sk_distance(right, left) < LEAST_PORTAL) return;
  }
  mesh->work += 3;
  if (cell->kind != SK_CELL_SOLID) SK_PUSH(mesh->memory, mesh->portals, (SkPortal){left, right, index});
}

static bool is_world_edge(SkVec from, SkVec to) { return !sk_in_world(sk_lerp(from, to, 0.5)); }

/* The smallest cell that is known to hold a box. */
static uint32_t cell_around(const SkMesh *mesh, SkBox box) {
  SkVec centre = sk_lerp(box.min, box.max, 0.5), half = sk_sub(box.max, centre);
  uint32_t index = 0;
  while (mesh->cells.items[index].kind == SK_CELL_CUT) {
    SkPlane cut = mesh->cells.items[index].cut;
    double above = height(cut, centre);
    if (fabs(above) <= fabs(cut.normal.x) * half.x + fabs(cut.normal.y) * half.y) break;
    index = mesh->cells.items[index].halves + (above > 0);
  }
  return index;
}

SkSpan sk_mesh_portals(SkMesh *mesh, uint32_t cell) {
  SK_ASSERT(mesh->cells.items[cell].kind == SK_CELL_FREE || mesh->cells.items[cell].kind == SK_CELL_LINKED);
  if (mesh->cells.items[cell].kind == SK_CELL_LINKED) return mesh->cells.items[cell].contents;
  SkSpan outline = mesh->cells.items[cell].corners, portals = {(uint32_t)mesh->portals.count, 0};
  uint32_t around = cell_around(mesh, sk_box_grow(box_of(mesh, outline), 2 * STEP_ACROSS));
  for (uint32_t i = 0; i < outline.count; i++) {
    SkVec from = mesh->corners.items[outline.first + i],
          to = mesh->corners.items[outline.first + (i + 1) % outline.count];
    double length = sk_distance(from, to);
    if (length < LEAST_PORTAL || is_world_edge(from, to)) continue;
    find_portals(mesh, around, from, to, sk_scale(sk_vec(to.y - from.y, from.x - to.x), STEP_ACROSS / length));
  }
  portals.count = (uint32_t)mesh->portals.count - portals.first;
  mesh->cells.items[cell].kind = SK_CELL_LINKED;
  return mesh->cells.items[cell].contents = portals;
}
