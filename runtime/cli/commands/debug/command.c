/* skulk debug: a host that lets an editor launch a game. */
#include <skulk/debug.h>
#include <skulk/record.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/commands/debug/launch.h"
#include "os/clock.h"
#include "os/folders.h"
#include "os/program/conversation.h"
#include "os/program/location.h"
#include "os/program/signals.h"

enum { DEFAULT_TICKS = 600 };
static const double PATIENCE = 0.1, LONGEST_NAP = 0.025;

typedef struct Adapter {
  skulk_debugger *debugger;
  skulk_debug_order order;
  CliList words;     /* of the last good configuration */
  CliLaunch *launch; /* or null */
  bool is_attached;
  char home[SK_MAX_PATH]; /* the folder that it started in */
  SkMemory memory;
  SkBuffer printed;
} Adapter;

/* ---- The debugger's callbacks ---- */

static const char *take_printed(Adapter *adapter) {
  SkBuffer *text = &adapter->printed;
  text->count = 0;
  sk_os_take_printed(text);
  if (text->count && text->items[text->count - 1] == '\n') text->count--;
  return sk_buffer_string(text);
}

static void pass_on_printed(Adapter *adapter) {
  const char *text = take_printed(adapter);
  if (*text) skulk_debugger_log(adapter->debugger, SKULK_LOG_INFO, text);
}

static ptrdiff_t hear(void *user, void *bytes, size_t size, double seconds) {
  pass_on_printed(user);
  return sk_os_hear(bytes, size, seconds);
}

static bool say(void *user, const void *bytes, size_t size) {
  (void)user;
  return sk_os_say(bytes, size);
}

static bool idle(void *user) {
#ifdef SKULK_HAS_VIEW
  skulk_view *view = ((Adapter *)user)->launch->player.view;
  if (view && !skulk_view_still_frame(view)) return false;
#endif
  (void)user;
  return !sk_os_interrupted();
}

static void resume(void *user) {
#ifdef SKULK_HAS_VIEW
  skulk_view_set_paused(((Adapter *)user)->launch->player.view, false);
#endif
  (void)user;
}

static const char *configure(void *user, const skulk_value *arguments) {
  Adapter *adapter = user;
  pass_on_printed(adapter);
  CliList words = {0};
  CliLaunch trial = {0};
  char before[SK_MAX_PATH];
  bool has_left = sk_os_real_path(".", before) && sk_os_enter_folder(adapter->home);
  bool good = cli_launch_words(arguments, &words) && cli_launch_read(&trial, &words);
  cli_session_close(&trial.session);
  cli_list_free(&trial.words);
  cli_list_free(good ? &adapter->words : &words);
  if (good) adapter->words = words;
  if (!good && has_left) sk_os_enter_folder(before);
  return good ? NULL : take_printed(adapter);
}

/* The debugger takes an attached world's log to the editor. */
static void on_log(void *user, skulk_log_level level, const char *message) {
  const Adapter *adapter = user;
  if (!adapter->is_attached) skulk_debugger_log(adapter->debugger, level, message);
#ifdef SKULK_HAS_VIEW
  if (level == SKULK_LOG_WARNING) skulk_view_notify(adapter->launch->player.view, level, message);
#endif
}

/* ---- A run ---- */

static bool attach(Adapter *adapter) {
  CliSession *session = &adapter->launch->session;
  adapter->is_attached = skulk_debugger_attach(adapter->debugger, session->world) == SKULK_OK;
  return adapter->is_attached || cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
}

static bool obey(Adapter *adapter, double seconds) {
  if (adapter->order == SKULK_DEBUG_RUN) adapter->order = skulk_debugger_poll(adapter->debugger, seconds);
  return adapter->order == SKULK_DEBUG_RUN;
}

/* A scene that fails may have been stopped in, and the user may be on the way back through it. */
static bool open_scene(Adapter *adapter) {
  CliSession *session = &adapter->launch->session;
  const char *scene = adapter->launch->program;
  if (!cli_session_check_outputs(session, scene) || !cli_session_create(session) || !attach(adapter)) return false;
  bool loaded = cli_session_load(session, scene);
  return obey(adapter, 0) && loaded && cli_session_start(session);
}

static bool open_recording(Adapter *adapter) {
  CliSession *session = &adapter->launch->session;
  skulk_options callbacks = {.size = sizeof callbacks, .log = on_log, .user = adapter};
  skulk_replay_options options = {.size = sizeof options, .path = adapter->launch->program, .world = &callbacks};
  session->replay = true;
  if (!cli_session_check_outputs(session, options.path)) return false;
  if (skulk_replay(&options, &session->world) != SKULK_OK) session->status = CLI_BAD_INPUT;
  return session->world && attach(adapter) && cli_session_start(session);
}

static skulk_timeline timeline_of(const CliSession *session) {
  skulk_timeline timeline = {.size = sizeof timeline};
  skulk_get_timeline(session->world, &timeline);
  return timeline;
}

static void run_headless(Adapter *adapter) {
  CliSession *session = &adapter->launch->session;
  bool is_recording = adapter->launch->is_recording;
  if (session->ticks == CLI_ENDLESS && !session->watch && !is_recording) session->ticks = DEFAULT_TICKS;
  for (double due = 0, wait = 0; obey(adapter, wait) && !cli_session_done(session);) {
    if (is_recording && !timeline_of(session).replaying) break;
    if (session->watch && skulk_watch(session->world) != SKULK_OK)
      cli_session_fail(session, CLI_FAILED, skulk_error(session->world));
    if (!session->status && (!session->watch || sk_os_seconds() >= due)) {
      cli_session_step(session);
      /* Time that was spent stopped is not made up. */
      due = due + skulk_dt(session->world) > sk_os_seconds() ? due + skulk_dt(session->world) : sk_os_seconds();
    }
    wait = !session->watch ? 0 : due - sk_os_seconds() < LONGEST_NAP ? due - sk_os_seconds() : LONGEST_NAP;
  }
}

#ifdef SKULK_HAS_VIEW
static bool goes_on(void *adapter) { return obey(adapter, 0); }
#endif

static void play(Adapter *adapter) {
#ifdef SKULK_HAS_VIEW
  CliLaunch *launch = adapter->launch;
  if (!launch->headless) {
    launch->player.goes_on = goes_on;
    launch->player.user = adapter;
    launch->player.headless_advice = "Launch with \"headless\": true to debug without one.";
    cli_player_run(&launch->player, launch->is_recording ? timeline_of(&launch->session).scene : launch->program);
    return;
  }
#endif
  run_headless(adapter);
}

static void run(Adapter *adapter) {
  CliLaunch launch;
  adapter->launch = &launch;
  adapter->order = SKULK_DEBUG_RUN;
  adapter->is_attached = false;
  bool understood = cli_launch_read(&launch, &adapter->words);
  launch.session.setup.options.log = on_log;
  launch.session.setup.options.user = adapter;
  if (understood && (launch.is_recording ? open_recording : open_scene)(adapter)) play(adapter);
  skulk_timeline timeline = timeline_of(&launch.session);
  if (timeline.mismatched)
    cli_fail("from tick %lld, the replay did not match the recording", (long long)timeline.mismatch_tick);
  int status = cli_session_close(&launch.session);
  cli_list_free(&launch.words);
  adapter->launch = NULL;
  pass_on_printed(adapter);
  if (adapter->order != SKULK_DEBUG_START)
    skulk_debugger_finish(adapter->debugger, understood ? status : CLI_BAD_INPUT);
}

static void serve(Adapter *adapter) {
  sk_os_catch_interrupts();
  while (adapter->order != SKULK_DEBUG_CLOSED && !sk_os_interrupted()) {
    if (adapter->order == SKULK_DEBUG_START) {
      run(adapter);
    } else {
      adapter->order = skulk_debugger_poll(adapter->debugger, PATIENCE);
    }
  }
}

int cli_debug(int argc, char **argv) {
  CliParser parser = {
      .operands = "",
      .about =
          "Speaks the Debug Adapter Protocol on standard input and output, for an editor to start.\n"
          "Its launch request takes \"program\" (a scene, a map or a recording), \"headless\", and the flags of\n"
          "'skulk run' and 'skulk play', each by its name or in \"args\".",
  };
  if (!cli_parse(&parser, argc, argv)) return parser.status;
#ifdef __EMSCRIPTEN__
  cli_fail("there is no debugger under Node; use a native build");
  return CLI_BAD_INPUT;
#endif
  if (sk_os_is_terminal(stdin)) {
    cli_fail("'debug' is for an editor to start, and not for a terminal; docs/debugging.md says how");
    return CLI_BAD_INPUT;
  }
  Adapter adapter = {.printed = {.memory = &adapter.memory}};
  sk_os_real_path(".", adapter.home);
  skulk_debugger_options options = {sizeof options, &adapter, hear, say, idle, configure, resume};
  bool began = sk_os_begin_conversation() && skulk_debugger_create(&options, &adapter.debugger) == SKULK_OK;
  if (began) serve(&adapter);
  skulk_debugger_destroy(adapter.debugger);
  sk_os_end_conversation();
  cli_list_free(&adapter.words);
  sk_buffer_free(&adapter.printed);
  if (!began) cli_fail("cannot take over standard output; is there a folder for temporary files?");
  return began ? CLI_OK : CLI_BAD_INPUT;
}
