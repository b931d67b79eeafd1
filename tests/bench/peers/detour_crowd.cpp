// DetourCrowd on a scene of scenes/crowds.lua, with RecastDemo's settings and its "high" quality of avoidance.
// usage: detour_crowd PLAN TIMED_TICKS
#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

constexpr float RADIUS = 8, SPEED = 60, PIXELS_A_METRE = 16, HALF_WORLD = 1024;
constexpr int RATE = 60, TICKS = 3600, SIDE = 512;

struct Wall {
  float x, y, w, h;
};

struct Walker {
  float x, y, goal_x, goal_y;
  bool arrived;
};

// The square about the origin that the mesh covers.
struct Floor {
  float half;
  float voxel() const { return 2 * half / SIDE; }
  float metres(float pixels) const { return (pixels + half) / PIXELS_A_METRE; }
  float pixels(float metres) const { return metres * PIXELS_A_METRE - half; }
};

void lay_floor(rcContext &context, rcHeightfield &field, Floor floor, const std::vector<Wall> &walls) {
  for (int row = 0; row < SIDE; row++) {
    for (int column = 0; column < SIDE; column++) {
      float x = (float(column) + 0.5F) * floor.voxel() - floor.half,
            y = (float(row) + 0.5F) * floor.voxel() - floor.half;
      auto covers = [&](Wall wall) { return x > wall.x && x < wall.x + wall.w && y > wall.y && y < wall.y + wall.h; };
      if (std::none_of(walls.begin(), walls.end(), covers))
        rcAddSpan(&context, field, column, row, 0, 1, RC_WALKABLE_AREA, 1);
    }
  }
}

bool build_mesh(dtNavMesh &mesh, Floor floor, const std::vector<Wall> &walls) {
  rcContext context(false);
  rcHeightfield field;
  rcCompactHeightfield compact;
  rcContourSet contours;
  rcPolyMesh polygons;
  const float cell = floor.voxel() / PIXELS_A_METRE, low[] = {0, -0.1F, 0}, high[] = {SIDE * cell, 5, SIDE * cell};
  if (!rcCreateHeightfield(&context, field, SIDE, SIDE, low, high, cell, 0.1F)) return false;
  lay_floor(context, field, floor, walls);
  if (!rcBuildCompactHeightfield(&context, 10, 2, field, compact) ||
      !rcErodeWalkableArea(&context, int(RADIUS / floor.voxel()), compact) ||
      !rcBuildDistanceField(&context, compact) || !rcBuildRegions(&context, compact, 0, 0, 400) ||
      !rcBuildContours(&context, compact, 0.5F, 0, contours) ||
      !rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons)) {
    return false;
  }
  std::fill_n(polygons.flags, polygons.npolys, 1);
  dtNavMeshCreateParams params = {};
  params.verts = polygons.verts, params.vertCount = polygons.nverts;
  params.polys = polygons.polys, params.polyCount = polygons.npolys, params.nvp = polygons.nvp;
  params.polyAreas = polygons.areas, params.polyFlags = polygons.flags;
  params.walkableHeight = 1, params.walkableRadius = RADIUS / PIXELS_A_METRE, params.walkableClimb = 0.2F;
  params.cs = cell, params.ch = 0.1F, params.buildBvTree = true;
  rcVcopy(params.bmin, polygons.bmin), rcVcopy(params.bmax, polygons.bmax);
  unsigned char *data = nullptr;
  int size = 0;
  return dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

void add_walker(dtCrowd &crowd, Floor floor, const Walker &walker) {
  dtCrowdAgentParams params = {};
  params.radius = RADIUS / PIXELS_A_METRE, params.height = 1, params.separationWeight = 2;
  params.maxAcceleration = 8, params.maxSpeed = SPEED / PIXELS_A_METRE;
  params.collisionQueryRange = 12 * params.radius, params.pathOptimizationRange = 30 * params.radius;
  params.updateFlags =
      DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
  const float from[] = {floor.metres(walker.x), 0, floor.metres(walker.y)};
  const float to[] = {floor.metres(walker.goal_x), 0, floor.metres(walker.goal_y)};
  int agent = crowd.addAgent(from, &params);
  float goal[3];
  dtPolyRef polygon = 0;
  crowd.getNavMeshQuery()->findNearestPoly(to, crowd.getQueryExtents(), crowd.getFilter(0), &polygon, goal);
  if (walker.x != walker.goal_x || walker.y != walker.goal_y) crowd.requestMoveTarget(agent, polygon, goal);
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  std::ifstream plan(argv[1]);
  int timed_ticks = std::stoi(argv[2]);
  float near = 0, straight = 0;
  size_t wall_count = 0, walker_count = 0;
  plan >> near >> wall_count >> walker_count;
  std::vector<Wall> walls(wall_count);
  std::vector<Walker> walkers(walker_count);
  for (Wall &wall : walls) plan >> wall.x >> wall.y >> wall.w >> wall.h;
  // A narrow corridor needs voxels of one pixel.
  Floor floor = {HALF_WORLD / 4};
  for (Walker &walker : walkers) {
    plan >> walker.x >> walker.y >> walker.goal_x >> walker.goal_y;
    straight = std::max(straight, (std::hypot(walker.goal_x - walker.x, walker.goal_y - walker.y) - near) / SPEED);
    if (std::abs(walker.x) + 2 * RADIUS > floor.half) floor.half = HALF_WORLD;
  }
  dtNavMesh mesh;
  dtCrowd crowd;
  if (!plan || !build_mesh(mesh, floor, walls) || !crowd.init(int(walker_count), RADIUS / PIXELS_A_METRE, &mesh))
    return 1;
  dtObstacleAvoidanceParams quality = *crowd.getObstacleAvoidanceParams(0);
  quality.velBias = 0.5F, quality.adaptiveDivs = 7, quality.adaptiveRings = 3, quality.adaptiveDepth = 3;
  crowd.setObstacleAvoidanceParams(0, &quality);
  for (const Walker &walker : walkers) add_walker(crowd, floor, walker);

  std::chrono::duration<double, std::milli> spent{};
  size_t arrived = 0;
  int last_tick = 0;
  for (int tick = 1; tick <= timed_ticks || (tick <= TICKS && arrived < walker_count); tick++) {
    auto start = std::chrono::steady_clock::now();
    crowd.update(1.0F / RATE, nullptr);
    if (tick <= timed_ticks) spent += std::chrono::steady_clock::now() - start;
    for (size_t i = 0; i < walker_count; i++) {
      const float *at = crowd.getAgent(int(i))->npos;
      Walker &walker = walkers[i];
      if (walker.arrived || std::hypot(floor.pixels(at[0]) - walker.goal_x, floor.pixels(at[2]) - walker.goal_y) > near)
        continue;
      walker.arrived = true;
      arrived++;
      last_tick = tick;
    }
  }
  std::cout << std::fixed << "{\"ms\":" << spent.count() / timed_ticks << ",\"missing\":" << walker_count - arrived
            << ",\"time\":" << float(last_tick) / RATE / straight << "}\n";
}
