/* A mesh in a save. */
#include "nav/save/save.h"

#define FARTHEST_PLANE (16 * SK_SAVED_COORDINATE)
#define UNIT_TOLERANCE 1e-6
enum { MOST_PLANES = 4 * SK_MAX_CORNERS };

/* All that is left of a wall that has gone since the mesh was made. */
static void code_outline(SkCodec *codec, SkMesh *mesh, SkObstacle obstacle) {
  obstacle.box.min = sk_code_vec(codec, obstacle.box.min, FARTHEST_PLANE, "an obstacle");
  obstacle.box.max = sk_code_vec(codec, obstacle.box.max, FARTHEST_PLANE, "an obstacle");
  obstacle.planes.count = (uint32_t)sk_code_count(codec, obstacle.planes.count, MOST_PLANES, "an obstacle");
  if (codec->reading) obstacle.planes.first = (uint32_t)mesh->planes.count;
  for (uint32_t i = 0; i < obstacle.planes.count; i++) {
    SkPlane plane = codec->reading ? (SkPlane){0} : mesh->planes.items[obstacle.planes.first + i];
    plane.normal = sk_code_vec(codec, plane.normal, 1 + UNIT_TOLERANCE, "an obstacle's side");
    plane.offset = sk_code_number(codec, plane.offset, FARTHEST_PLANE, "an obstacle's side");
    sk_code_require(codec, fabs(sk_length(plane.normal) - 1) < UNIT_TOLERANCE, "an obstacle's side");
    if (codec->reading) SK_PUSH(mesh->memory, mesh->planes, plane);
  }
  if (codec->reading) SK_PUSH(mesh->memory, mesh->obstacles, obstacle);
}

/* A wall that stands is given by how far its serial is past the last such; 0 is for one that has gone. */
static void code_obstacles(SkCodec *codec, SkMesh *mesh, const SkShape *body, const SkMap *walls_by_serial) {
  size_t count = sk_code_count(codec, mesh->obstacles.count, INT32_MAX, "the count of obstacles");
  uint32_t serial = 0;
  for (size_t i = 0; i < count; i++) {
    SkObstacle obstacle = codec->reading ? (SkObstacle){0} : mesh->obstacles.items[i];
    bool stands = obstacle.wall && sk_map_find(walls_by_serial, obstacle.wall);
    uint32_t step = sk_code_u32(codec, stands ? obstacle.wall - serial : 0, INT32_MAX - serial, "an obstacle");
    serial += step;
    if (!step) {
      code_outline(codec, mesh, obstacle);
    } else if (codec->reading) {
      const SkWall *wall = sk_map_pointer(walls_by_serial, serial);
      sk_code_require(codec, wall, "an obstacle");
      sk_mesh_add_wall(mesh, wall, body);
    }
    sk_code_check_memory(codec);
  }
}

/* In the order in which they were made, so that every cell has its old number. */
static void code_cuts(SkCodec *codec, SkMesh *mesh) {
  if (!sk_code_flag(codec, mesh->cells.count)) return;
  if (!sk_mesh_has_root(mesh)) sk_code_out_of_memory(codec);
  size_t cuts = sk_code_count(codec, mesh->cells.count / 2, INT32_MAX, "the count of cuts");
  for (uint32_t made = 1; made < 2 * cuts; made += 2) {
    uint32_t back = codec->reading ? 0 : made - 1 - mesh->cells.items[made].whole;
    uint32_t whole = made - 1 - sk_code_index(codec, back, made, "a cut");
    if (!codec->reading) continue;
    sk_mesh_look_into(mesh, whole);
    sk_code_check_memory(codec);
    sk_code_require(codec, mesh->cells.count == made + 2, "a cut");
  }
}

static void code_kinds(SkCodec *codec, SkMesh *mesh) {
  size_t count = mesh->cells.count;
  for (uint32_t index = 0; index < count; index++) {
    if (mesh->cells.items[index].kind == SK_CELL_CUT) continue;
    uint32_t kind = sk_code_u32(codec, mesh->cells.items[index].kind, SK_CELL_LINKED, "a cell's kind");
    if (!codec->reading || kind == SK_CELL_UNKNOWN) continue;
    if (sk_mesh_look_into(mesh, index)->kind == SK_CELL_FREE && kind == SK_CELL_LINKED) sk_mesh_portals(mesh, index);
    sk_code_check_memory(codec);
    sk_code_require(codec, mesh->cells.items[index].kind == kind && mesh->cells.count == count, "a cell's kind");
  }
}

void sk_mesh_code(SkCodec *codec, SkMesh *mesh, const SkShape *body, const SkMap *walls_by_serial) {
  if (sk_codec_hashes(codec)) {
    const size_t sizes[] = {mesh->obstacles.count, mesh->planes.count, mesh->cells.count, mesh->portals.count};
    for (size_t i = 0; i < SK_COUNT_OF(sizes); i++) sk_code_bits(codec, sizes[i]);
  } else {
    code_obstacles(codec, mesh, body, walls_by_serial);
    code_cuts(codec, mesh);
    code_kinds(codec, mesh);
  }
  mesh->work = (int64_t)sk_code_uint(codec, (uint64_t)mesh->work, SK_SAVED_WORK, "a search's work");
}
