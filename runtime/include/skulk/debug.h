/* Lets an editor debug a world, by the Debug Adapter Protocol, on a stream that you supply. docs/debugging.md is the
 * guide. The conventions are those of skulk.h.
 *
 *   options.read = my_read, options.write = my_write;
 *   skulk_debugger_create(&options, &debugger);
 *   skulk_debugger_attach(debugger, world);
 *   while (playing) {
 *     skulk_debugger_poll(debugger, 0);
 *     skulk_advance(world, seconds);
 *   }
 *   skulk_debugger_destroy(debugger);
 *
 * While the editor has the world stopped, the call that was running its scripts does not return. A trip into the past
 * also ends before that call or the next poll returns, so you hear no event twice and your functions are not called
 * again. Such a trip makes your snapshots void, as a seek does. A debugger allocates from the C heap. */
#ifndef SKULK_DEBUG_H
#define SKULK_DEBUG_H

#include <skulk/skulk.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct skulk_debugger skulk_debugger;

typedef struct skulk_debugger_options {
  size_t size;
  void *user; /* the first argument of the callbacks */
  /* Gives the count of bytes read, 0 if none has come in about `seconds`, or -1 once the stream has ended. */
  ptrdiff_t (*read)(void *user, void *bytes, size_t size, double seconds);
  /* Writes them all, or gives false. */
  bool (*write)(void *user, const void *bytes, size_t size);
  /* Called many times a second while the editor holds the world up, so that you can draw. Like any callback it may only
   * read the world. False means that your game is ending, and lets the world go. Default: none. */
  bool (*idle)(void *user);
  /* Takes the `arguments` of a launch or a restart, and gives null, or why they will not do. It must not change the
   * world: wait for SKULK_DEBUG_START. Default: the editor attaches to a game that you run, and cannot restart it. */
  const char *(*launch)(void *user, const skulk_value *arguments);
  /* Called as the editor steps or continues. If your game is paused, unpause it, or the step will not end. It may only
   * read the world. Default: none. */
  void (*resume)(void *user);
} skulk_debugger_options;

/* On failure `*debugger` is null. */
SKULK_API skulk_status skulk_debugger_create(const skulk_debugger_options *options, skulk_debugger **debugger);

/* Null is allowed. It does nothing inside a callback. */
SKULK_API void skulk_debugger_destroy(skulk_debugger *debugger);

/* Makes it this world's debugger, in place of any world that it had. Null detaches it, as does destroying the world.
 * Going backwards needs a seekable recording, and this starts one if the world has none and it is not too late. */
SKULK_API skulk_status skulk_debugger_attach(skulk_debugger *debugger, skulk_world *world);

typedef enum skulk_debug_order {
  SKULK_DEBUG_WAIT = 0,  /* the editor is not ready, or the game has finished */
  SKULK_DEBUG_START = 1, /* given once for each launch, attach or restart, when the breakpoints are set */
  SKULK_DEBUG_RUN = 2,
  SKULK_DEBUG_QUIT = 3,  /* end the game, and call skulk_debugger_finish() */
  SKULK_DEBUG_CLOSED = 4 /* the editor has gone, and the world is detached */
} skulk_debug_order;

/* Serves the editor, waiting up to `seconds` for it to speak, and says what it wants. Call it once a frame, outside the
 * world's callbacks. Nothing stops before it has given SKULK_DEBUG_START. */
SKULK_API skulk_debug_order skulk_debugger_poll(skulk_debugger *debugger, double seconds);

/* Writes a line to the editor's console. The world's own log goes there unasked. */
SKULK_API skulk_status skulk_debugger_log(skulk_debugger *debugger, skulk_log_level level, const char *message);

/* Tells the editor that the game has ended. */
SKULK_API skulk_status skulk_debugger_finish(skulk_debugger *debugger, int exit_status);

#ifdef __cplusplus
}
#endif
#endif
