/* skulk play: a scene in a window. */
#include "cli/commands/play/play.h"

#include <skulk/record.h>
#include <skulk/save.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/common/disk.h"
#include "os/folders.h"

enum { SCREENSHOT_TICKS = 60, MAX_SCENES = 64 };

typedef struct Word {
  const char *text;
  uint32_t bits;
} Word;

static const Word OVERLAYS[] = {{"states", SKULK_VIEW_STATES},
                                {"sensors", SKULK_LAYER_SENSORS},
                                {"paths", SKULK_LAYER_PATHS},
                                {"routes", SKULK_LAYER_ROUTES | SKULK_LAYER_MARKERS},
                                {"contacts", SKULK_LAYER_CONTACTS},
                                {"bodies", SKULK_LAYER_BODIES | SKULK_LAYER_WALLS | SKULK_LAYER_JOINTS},
                                {NULL, 0}};
static const Word PANELS[] = {
    {"inspector", SKULK_PANEL_INSPECTOR}, {"profile", SKULK_PANEL_PROFILE}, {"help", SKULK_PANEL_HELP}, {NULL, 0}};

static void on_world_log(void *user, skulk_log_level level, const char *message) {
  CliPlayer *player = user;
  cli_log(NULL, level, message);
  if (level == SKULK_LOG_WARNING) skulk_view_notify(player->view, level, message);
}

void cli_player_flags(CliPlayer *player, CliSession *session, CliParser *parser) {
  player->session = session;
  player->speed = 1;
  session->setup.options.log = on_world_log;
  session->setup.options.user = player;
  const CliFlag flags[] = {
      {"screenshot", "FILE", "run --ticks (60) as fast as it can, save a PNG and end",
       .text = &session->outputs.screenshot},
      {"watch", NULL, "with --screenshot: play in real time, and take the picture at the end", .on = &session->watch},
      {"size", "WxH", "of the window (default 1280x720)", .text = &player->size},
      {"select", "ACTOR", "open the inspector on an actor, by name, id or type", .text = &player->select},
      {"pause-on", "STATE", "pause when that actor enters a state, by its name or its dotted path",
       .text = &player->pause_on},
      {"overlays", "LIST", "any of states,sensors,paths,routes,contacts,bodies; or all", .text = &player->overlays},
      {"panels", "LIST", "any of inspector,profile,help", .text = &player->panels},
      {"paused", NULL, "start paused", .on = &player->paused},
      {"speed", "N", "game seconds to a real second, from 0.0625 to 16", .number = &player->speed, .max = 16},
      {"font", "FILE", "a font to use in place of the system's", .text = &player->font},
  };
  for (size_t i = 0; i < CLI_COUNT(flags); i++) cli_flag(parser, flags[i]);
}

static bool fail(CliPlayer *player, char *message) {
  cli_session_fail(player->session, CLI_BAD_INPUT, message);
  free(message);
  return false;
}

static bool parse_words(CliPlayer *player, const char *flag, const char *list, const Word *words, uint32_t *bits) {
  while (list && *list) {
    size_t length = strcspn(list, ",");
    uint32_t found = 0;
    for (const Word *word = words; word->text; word++) {
      bool all = length == 3 && strncmp(list, "all", 3) == 0;
      if (all || (strlen(word->text) == length && strncmp(list, word->text, length) == 0)) found |= word->bits;
    }
    if (!found) {
      return fail(player, cli_format("--%s has no '%.*s'; 'skulk play --help' lists them", flag, (int)length, list));
    }
    *bits |= found;
    list += length + (list[length] == ',');
  }
  return true;
}

static bool parse_size(CliPlayer *player, skulk_view_options *options) {
  if (!player->size) return true;
  char *width = cli_format("%s", player->size), *height = strchr(width, 'x');
  int64_t w = 0, h = 0;
  if (height) *height++ = '\0';
  bool ok = height && cli_to_integer(width, &w) && cli_to_integer(height, &h);
  free(width);
  if (!ok || w < 64 || h < 64 || w > 8192 || h > 8192) {
    return fail(player, cli_format("--size takes WxH, each from 64 to 8192, such as 800x600, not '%s'", player->size));
  }
  options->width = (int)w;
  options->height = (int)h;
  return true;
}

static skulk_actor find_actor(skulk_world *world, const char *text) {
  uint64_t id = skulk_find(world, text);
  if (id || cli_to_unsigned(text, &id)) return skulk_alive(world, id) ? id : 0;
  size_t count;
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++) {
    if (strcmp(poses[i].type, text) == 0) return poses[i].actor;
  }
  return 0;
}

/* The actor may be one that is spawned later. */
static void try_to_select(CliPlayer *player) {
  skulk_actor actor = player->select ? find_actor(player->session->world, player->select) : 0;
  if (!actor) return;
  player->select = NULL;
  skulk_view_select(player->view, actor);
  if (skulk_view_pause_on(player->view, player->pause_on) != SKULK_OK) {
    fail(player, cli_format("--pause-on: %s", skulk_view_error(player->view)));
  }
}

static skulk_status on_step(void *user, skulk_world *world) {
  (void)world;
  CliPlayer *player = user;
  cli_session_step(player->session);
  player->stepped = true;
  try_to_select(player);
  if (cli_session_done(player->session)) {
    player->paused = skulk_view_paused(player->view);
    skulk_view_set_paused(player->view, true);
  }
  return SKULK_OK;
}

static void on_events(void *user, skulk_world *world) {
  (void)world;
  CliPlayer *player = user;
  if (!player->stepped) cli_session_report(player->session);
  player->stepped = false;
}

static void on_view_log(void *user, skulk_log_level level, const char *message) {
  if (level != SKULK_LOG_ERROR) {
    cli_log(NULL, level, message);
  } else if (strstr(message, "no display") && ((CliPlayer *)user)->headless_advice) {
    fail(user, cli_format("%s. %s", message, ((CliPlayer *)user)->headless_advice));
  } else if (strstr(message, "no display")) {
    fail(user, cli_format("%s. Use 'skulk run SCENE --watch --account' to follow a scene without one, or set "
                          "SDL_VIDEODRIVER=dummy for a --screenshot.",
                          message));
  } else {
    fail(user, cli_format("%s", message));
  }
}

static bool open_window(CliPlayer *player) {
  skulk_view_options options = {.size = sizeof options,
                                .font = player->font,
                                .user = player,
                                .step = on_step,
                                .events = on_events,
                                .log = on_view_log};
  uint32_t overlays = 0, panels = 0;
  if (player->pause_on && !player->select) return fail(player, cli_format("--pause-on needs --select"));
  if (!parse_size(player, &options) || !parse_words(player, "overlays", player->overlays, OVERLAYS, &overlays) ||
      !parse_words(player, "panels", player->panels, PANELS, &panels) ||
      skulk_view_create(player->session->world, &options, &player->view) != SKULK_OK) {
    return false;
  }
  if (skulk_view_set_speed(player->view, player->speed) != SKULK_OK) {
    return fail(player, cli_format("--%s", skulk_view_error(player->view)));
  }
  skulk_view_set_overlays(player->view, overlays);
  skulk_view_set_panels(player->view, panels);
  try_to_select(player);
  return true;
}

/* ---- What scripts and keys ask for ---- */

static void complain(CliPlayer *player, const char *message) {
  cli_log(NULL, SKULK_LOG_ERROR, message);
  skulk_view_notify(player->view, SKULK_LOG_ERROR, message);
}

static bool load_scene(CliPlayer *player, const char *path, bool another) {
  skulk_world *world = player->session->world;
  /* A scene that is refused would be the one that the world watches from then on. */
  if ((another && skulk_check(world, path) != SKULK_OK) || !cli_session_load_scene(player->session, path)) {
    complain(player, skulk_error(world));
    return false;
  }
  if (another) {
    skulk_view_select(player->view, 0);
    skulk_view_set_camera(player->view, 0, 0, 0);
  }
  return true;
}

static void open_scene(CliPlayer *player, const char *relative) {
  CliList *scenes = &player->scenes;
  const char *current = scenes->items[scenes->count - 1], *slash = strrchr(current, '/');
  char *path = cli_format("%.*s%s", slash ? (int)(slash + 1 - current) : 0, current, relative);
  if (load_scene(player, path, true)) {
    /* A chain of levels keeps its start, and forgets its middle. */
    if (scenes->count == MAX_SCENES) free(scenes->items[--scenes->count]);
    cli_list_add(scenes, path);
  }
  free(path);
}

static void use_slot(CliPlayer *player, const char *slot, bool saving) {
  skulk_world *world = player->session->world;
  char *path = cli_player_slot_path(player->scenes.items[player->scenes.count - 1], slot);
  if (saving) cli_make_folders_above(path);
  if (!saving && !sk_os_exists(path)) {
    skulk_view_notify(player->view, SKULK_LOG_WARNING, "Nothing has been saved yet");
  } else if ((saving ? skulk_save(world, path) : skulk_load(world, path)) != SKULK_OK) {
    complain(player, skulk_error(world));
  } else {
    skulk_view_notify(player->view, SKULK_LOG_INFO, saving ? "Saved" : "Loaded");
  }
  free(path);
}

/* False once the player has quit. */
static bool serve_requests(CliPlayer *player) {
  CliList *scenes = &player->scenes;
  const char *argument;
  for (;;) {
    skulk_request request = skulk_view_take_request(player->view, &argument);
    if (request == SKULK_REQUEST_NONE || request == SKULK_REQUEST_QUIT) return request == SKULK_REQUEST_NONE;
    if (!scenes->count) {
      if (request == SKULK_REQUEST_RESTART) skulk_view_seek(player->view, 0);
      continue;
    }
    switch (request) {
      case SKULK_REQUEST_RESTART: load_scene(player, scenes->items[scenes->count - 1], false); break;
      case SKULK_REQUEST_OPEN: open_scene(player, argument); break;
      case SKULK_REQUEST_BACK:
        if (scenes->count > 1 && load_scene(player, scenes->items[scenes->count - 2], true)) {
          free(scenes->items[--scenes->count]);
        }
        break;
      case SKULK_REQUEST_SAVE: use_slot(player, argument, true); break;
      case SKULK_REQUEST_LOAD: use_slot(player, argument, false); break;
      default: break;
    }
  }
}

/* ---- The loop ---- */

static void trace_view(CliPlayer *player) {
  CliTrace *trace = &player->session->trace;
  skulk_actor selected = skulk_view_selected(player->view);
  bool paused = skulk_view_paused(player->view), typing = skulk_view_typing(player->view);
  skulk_timeline timeline = {.size = sizeof timeline};
  skulk_get_timeline(player->session->world, &timeline);
  bool moved = paused && timeline.position != player->traced.position;
  if (!trace->json.out || skulk_view_seeking(player->view)) return;
  if (!moved && selected == player->traced.selected && paused == player->traced.paused &&
      typing == player->traced.typing)
    return;
  player->traced.position = timeline.position;
  player->traced.selected = selected;
  player->traced.paused = paused;
  player->traced.typing = typing;
  cli_trace_record(&trace->json, skulk_tick(player->session->world), "view", selected, NULL);
  cli_json_boolean(&trace->json, "paused", paused);
  cli_json_boolean(&trace->json, "replaying", timeline.replaying);
  if (typing) cli_json_boolean(&trace->json, "typing", true);
  cli_json_close(&trace->json, '}');
  cli_trace_check(trace, true);
}

static bool goes_on(const CliPlayer *player) {
  return !cli_session_done(player->session) && (!player->goes_on || player->goes_on(player->user));
}

static void play_in_real_time(CliPlayer *player) {
  CliSession *session = player->session;
  session->watch = true;
  skulk_view_set_paused(player->view, player->paused);
  while (goes_on(player) && skulk_view_frame(player->view) && serve_requests(player)) {
    if (skulk_watch(session->world) != SKULK_OK) cli_session_fail(session, CLI_FAILED, skulk_error(session->world));
    if (!cli_session_done(session)) trace_view(player);
  }
}

static void play_at_once(CliPlayer *player) {
  if (player->session->ticks == CLI_ENDLESS) player->session->ticks = SCREENSHOT_TICKS;
  bool paused = player->paused;
  while (goes_on(player) && !skulk_view_paused(player->view)) {
    skulk_view_step(player->view);
    if (!serve_requests(player)) break;
  }
  player->paused |= paused;
}

void cli_player_run(CliPlayer *player, const char *scene) {
  CliSession *session = player->session;
  const char *screenshot = session->outputs.screenshot;
  if (scene) cli_list_add(&player->scenes, scene);
  if (open_window(player)) {
    (screenshot && !session->watch ? play_at_once : play_in_real_time)(player);
    if (player->select && !session->status) {
      fail(player, cli_format("--select: no actor had the name, id or type '%s'", player->select));
    }
    if (session->steps == session->ticks) skulk_view_set_paused(player->view, player->paused);
    skulk_view_advance(player->view, 0);
    if (screenshot && session->status != CLI_BAD_INPUT && cli_session_check_pictures(session) &&
        skulk_view_screenshot(player->view, screenshot) != SKULK_OK) {
      fail(player, cli_format("%s", skulk_view_error(player->view)));
    }
  }
  skulk_view_destroy(player->view);
  player->view = NULL;
  cli_list_free(&player->scenes);
}

int cli_play(int argc, char **argv) {
  CliParser parser = {
      .operands = "[SCENE]",
      .about =
          "Plays a scene in a window, reloading its files as they are saved. F1 there lists the keys.\n"
          "A folder stands for its scene.lua. With no SCENE it plays this folder's, or else opens a menu of the demos.",
      .most = 1,
  };
  CliSession session = {.seekable = true};
  CliPlayer player = {0};
  cli_session_flags(&session, &parser);
  cli_player_flags(&player, &session, &parser);
  char *scene = NULL;
  if (cli_parse(&parser, argc, argv)) {
    scene = cli_player_choose_scene(parser.arg_count ? parser.args[0] : NULL);
    if (!scene) parser.status = CLI_BAD_INPUT;
  }
  if (scene && cli_session_open(&session, scene)) cli_player_run(&player, scene);
  int status = cli_session_close(&session);
  free(scene);
  return parser.status ? parser.status : status;
}
