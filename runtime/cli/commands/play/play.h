/* A session in a window. Only a build with the viewer has these. */
#ifndef SK_CLI_COMMANDS_PLAY_PLAY_H
#define SK_CLI_COMMANDS_PLAY_PLAY_H

#include <skulk/view.h>

#include "cli/session/session.h"

/* Start from all zeros. */
typedef struct CliPlayer {
  CliSession *session;
  skulk_view *view;
  CliList scenes; /* the one being played comes last, after those that opened it */

  bool (*goes_on)(void *user); /* asked before each frame; or null */
  void *user;
  const char *headless_advice; /* for when there is no display; or null for that of `skulk play` */

  /* From the flags. */
  const char *size, *font, *overlays, *panels, *select, *pause_on;
  double speed;
  bool paused, typing;

  bool stepped; /* the session has reported the world's events already */
  struct {
    skulk_actor selected;
    int64_t position;
    bool paused, typing;
  } traced;
} CliPlayer;

/* Adds the window's flags. The world's warnings will be shown in it too. */
void cli_player_flags(CliPlayer *player, CliSession *session, CliParser *parser);
/* Opens a window on the session's world and runs it to the end. A failure ends the session. `scene` is null for
 * a replay, where a restart goes back to the start and other requests are ignored. */
void cli_player_run(CliPlayer *player, const char *scene);

/* The scene that was `given`, or that folder's. With none: this folder's, or else the demos' menu. Free it. Null means
 * that a message has been printed. */
char *cli_player_choose_scene(const char *given);

/* The slot "quick" of castle/scene.lua is castle/scene.quick.sav, unless that folder cannot be written. Free it. */
char *cli_player_slot_path(const char *scene, const char *slot);

#endif
