// A game that keeps its own loop, player, walls and drawing, and leaves its enemies to Skulk.
//
//   game [SCENE [FRAMES PICTURE.bmp]]
//
// The arrow keys move. Tab hides and shows what Skulk sees. Save scripts/sentry.lua while it runs.
// Given FRAMES, it runs that many at once and saves a picture of the last.
#include <SDL.h>
#include <skulk/skulk.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace {

struct Box {
  double x, y, w, h;
};

constexpr int width = 800, height = 520;
constexpr double pi = 3.14159265358979323846;
constexpr double radius = 12, player_speed = 150, swing_seconds = 0.35;
constexpr skulk_point start = {240, 170};
constexpr Box walls[] = {{0, 0, width, 16},           {0, height - 16, width, 16}, {0, 0, 16, height},
                         {width - 16, 0, 16, height}, {300, 250, 240, 20},         {140, 320, 20, 120},
                         {620, 110, 60, 60}};
constexpr SDL_Color ground = {24, 27, 36, 255}, stone = {72, 80, 102, 255}, blue = {96, 180, 255, 255},
                    amber = {226, 178, 84, 255}, red = {236, 88, 82, 255}, white = {240, 240, 232, 255},
                    faint = {255, 255, 255, 44};

struct Swing {
  skulk_actor actor;
  double seconds;
};

class Game {
 public:
  explicit Game(const char *scene) {
    skulk_options options{};
    options.size = sizeof options;
    options.log = [](void *, skulk_log_level, const char *message) { std::fprintf(stderr, "%s\n", message); };
    skulk_world *created = nullptr;
    if (skulk_create(&options, &created) != SKULK_OK) throw std::runtime_error("could not make a world");
    owner.reset(created);

    auto hurt = [](const skulk_call *call) {
      if (call->arg_count > 0) static_cast<Game *>(call->user)->health -= skulk_to_number(&call->args[0], 0);
    };
    check(skulk_register_function(world(), "hurt", hurt, this));
    check(skulk_register_action(world(), "swing"));
    check(skulk_load_scene(world(), scene));
    join();
  }
  Game(const Game &) = delete; // the world holds a pointer to this one
  Game &operator=(const Game &) = delete;

  skulk_world *world() const { return owner.get(); }

  void update(double seconds, double dx, double dy) {
    walk(dx * player_speed * seconds, dy * player_speed * seconds);
    check(skulk_move(world(), puppet, player.x, player.y));
    check(skulk_watch(world()));
    check(skulk_advance(world(), seconds));
    read_events();
    animate(seconds);
    if (health <= 0) respawn();
  }

  skulk_point player = start;
  double health = 100;
  std::map<skulk_action, Swing> swings;

 private:
  void check(skulk_status status) const {
    if (status != SKULK_OK) throw std::runtime_error(skulk_error(world()));
  }

  // Tells the world about the game's own things. A restart drops them, so it is called again then.
  void join() {
    for (const Box &box : walls) {
      skulk_wall_options wall{};
      wall.size = sizeof wall;
      wall.x = box.x, wall.y = box.y, wall.w = box.w, wall.h = box.h;
      check(skulk_add_wall(world(), &wall, nullptr));
    }
    const char *tags[] = {"player"};
    const skulk_entry entries[] = {{skulk_string("radius"), skulk_number(radius)}};
    const skulk_value params = skulk_table(entries, 1);
    skulk_spawn_options spawn{};
    spawn.size = sizeof spawn;
    spawn.name = "player", spawn.x = player.x, spawn.y = player.y;
    spawn.params = &params, spawn.tags = tags, spawn.tag_count = 1;
    check(skulk_spawn(world(), "puppet", &spawn, &puppet));
    swings.clear();
  }

  void read_events() {
    size_t count = 0;
    const skulk_event *events = skulk_events(world(), &count);
    for (size_t i = 0; i < count; i++) {
      const skulk_event &event = events[i];
      if (event.kind == SKULK_EVENT_ACTION) swings[event.action] = {event.actor, 0};
      if (event.kind == SKULK_EVENT_ACTION_CANCELLED) swings.erase(event.action);
      if (event.kind == SKULK_EVENT_RESTART && !skulk_find(world(), "player")) join();
    }
  }

  void animate(double seconds) {
    for (auto swing = swings.begin(); swing != swings.end();) {
      swing->second.seconds += seconds;
      const bool ended = swing->second.seconds >= swing_seconds;
      if (ended) skulk_finish_action(world(), swing->first, nullptr);
      swing = ended ? swings.erase(swing) : std::next(swing);
    }
  }

  void respawn() {
    player = start;
    health = 100;
    check(skulk_teleport(world(), puppet, player.x, player.y));
  }

  // The game's own physics: one axis at a time, so that the player slides along walls.
  void walk(double dx, double dy) {
    auto clear = [](double x, double y) {
      return std::none_of(std::begin(walls), std::end(walls), [&](const Box &box) {
        return std::hypot(x - std::clamp(x, box.x, box.x + box.w), y - std::clamp(y, box.y, box.y + box.h)) < radius;
      });
    };
    if (clear(player.x + dx, player.y)) player.x += dx;
    if (clear(player.x, player.y + dy)) player.y += dy;
  }

  std::unique_ptr<skulk_world, decltype(&skulk_destroy)> owner{nullptr, skulk_destroy};
  skulk_actor puppet = 0;
};

// ---- Drawing
// ---------------------------------------------------------------------------------------------------------

SDL_FPoint around(double x, double y, double distance, double angle) {
  return {static_cast<float>(x + distance * std::cos(angle)), static_cast<float>(y + distance * std::sin(angle))};
}

void use(SDL_Renderer *renderer, SDL_Color color) {
  SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
}

void fill(SDL_Renderer *renderer, SDL_Color color, Box box) {
  const SDL_FRect rect = {static_cast<float>(box.x), static_cast<float>(box.y), static_cast<float>(box.w),
                          static_cast<float>(box.h)};
  use(renderer, color);
  SDL_RenderFillRectF(renderer, &rect);
}

// A slice of a disc, or all of it.
void slice(SDL_Renderer *renderer, SDL_Color color, double x, double y, double size, double from = 0,
           double angle = 2 * pi) {
  constexpr int steps = 24;
  std::vector<SDL_Vertex> vertices;
  for (int i = 0; i < steps; i++) {
    vertices.push_back({around(x, y, 0, 0), color, {}});
    vertices.push_back({around(x, y, size, from + angle * i / steps), color, {}});
    vertices.push_back({around(x, y, size, from + angle * (i + 1) / steps), color, {}});
  }
  SDL_RenderGeometry(renderer, nullptr, vertices.data(), static_cast<int>(vertices.size()), nullptr, 0);
}

void ring(void *renderer, const skulk_subject *, double x, double y, double size) {
  std::vector<SDL_FPoint> points;
  for (int i = 0; i <= 64; i++) points.push_back(around(x, y, size, 2 * pi * i / 64));
  SDL_RenderDrawLinesF(static_cast<SDL_Renderer *>(renderer), points.data(), static_cast<int>(points.size()));
}

void line(void *renderer, const skulk_subject *, const skulk_point *corners, size_t count) {
  std::vector<SDL_FPoint> points(count);
  for (size_t i = 0; i < count; i++) points[i] = around(corners[i].x, corners[i].y, 0, 0);
  SDL_RenderDrawLinesF(static_cast<SDL_Renderer *>(renderer), points.data(), static_cast<int>(count));
}

void draw_what_skulk_sees(SDL_Renderer *renderer, const Game &game) {
  use(renderer, faint);
  skulk_draw_options options{};
  options.size = sizeof options;
  options.user = renderer;
  options.layers = SKULK_LAYER_SENSORS | SKULK_LAYER_PATHS;
  options.lag = 1 - skulk_fraction(game.world());
  options.circle = ring;
  options.polygon = options.line = line;
  skulk_draw(game.world(), &options);
}

void draw_enemy(SDL_Renderer *renderer, const Game &game, const skulk_pose &pose, double x, double y) {
  for (const auto &[action, swing] : game.swings) {
    if (swing.actor == pose.actor) slice(renderer, white, x, y, 30, pose.facing - 1, 2 * swing.seconds / swing_seconds);
  }
  const bool chasing = pose.state && std::string_view(pose.state) == "chase";
  slice(renderer, chasing ? red : amber, x, y, radius);
  const SDL_FPoint eye = around(x, y, radius / 2, pose.facing);
  slice(renderer, ground, eye.x, eye.y, 3.5);
}

void draw_enemies(SDL_Renderer *renderer, const Game &game) {
  const double fraction = skulk_fraction(game.world());
  size_t count = 0;
  const skulk_pose *poses = skulk_poses(game.world(), "enemy", &count);
  for (size_t i = 0; i < count; i++) {
    const skulk_pose &pose = poses[i];
    const double x = pose.previous_x + (pose.x - pose.previous_x) * fraction;
    const double y = pose.previous_y + (pose.y - pose.previous_y) * fraction;
    draw_enemy(renderer, game, pose, x, y);
  }
}

void draw(SDL_Renderer *renderer, const Game &game, bool overlay) {
  use(renderer, ground);
  SDL_RenderClear(renderer);
  if (overlay) draw_what_skulk_sees(renderer, game);
  for (const Box &box : walls) fill(renderer, stone, box);
  slice(renderer, blue, game.player.x, game.player.y, radius);
  draw_enemies(renderer, game);
  fill(renderer, stone, {32, 32, 160, 10});
  fill(renderer, blue, {32, 32, 1.6 * game.health, 10});
}

// ---- The window
// ------------------------------------------------------------------------------------------------------

void check_sdl(bool ok) {
  if (!ok) throw std::runtime_error(SDL_GetError());
}

void play(Game &game) {
  SDL_Window *window = nullptr;
  SDL_Renderer *renderer = nullptr;
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
  check_sdl(SDL_Init(SDL_INIT_VIDEO) == 0 && SDL_CreateWindowAndRenderer(width, height, 0, &window, &renderer) == 0);
  SDL_SetWindowTitle(window, "Arrow keys to move, Tab for what Skulk sees");
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);

  bool overlay = true, playing = true;
  for (Uint32 before = SDL_GetTicks(); playing; SDL_Delay(1)) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
      if (event.type == SDL_QUIT || key == SDLK_ESCAPE) playing = false;
      if (key == SDLK_TAB) overlay = !overlay;
    }
    const Uint8 *keys = SDL_GetKeyboardState(nullptr);
    const double dx = keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT];
    const double dy = keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_UP];
    const double length = std::max(1.0, std::hypot(dx, dy));
    const Uint32 now = SDL_GetTicks();
    game.update(std::min((now - before) / 1000.0, 0.05), dx / length, dy / length);
    before = now;
    draw(renderer, game, overlay);
    SDL_RenderPresent(renderer);
  }
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
}

void take_picture(Game &game, long frames, const char *path) {
  for (long i = 0; i < frames; i++) game.update(1.0 / 60, 0, 0);
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
  SDL_Renderer *renderer = surface ? SDL_CreateSoftwareRenderer(surface) : nullptr;
  check_sdl(renderer != nullptr);
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  draw(renderer, game, true);
  SDL_RenderPresent(renderer);
  check_sdl(SDL_SaveBMP(surface, path) == 0);
  SDL_DestroyRenderer(renderer);
  SDL_FreeSurface(surface);
}

} // namespace

int main(int argc, char **argv) try {
  Game game(argc > 1 ? argv[1] : "scripts/yard.lua");
  if (argc > 3) {
    take_picture(game, std::strtol(argv[2], nullptr, 10), argv[3]);
  } else {
    play(game);
  }
  std::printf("health: %g\n", game.health);
  return 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
