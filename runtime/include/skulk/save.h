/* Saving a world in the middle of its behaviours, and loading it again. docs/saves.md says what a save holds, what is
 * exact, and how the bytes are laid out. The conventions are those of skulk.h.
 *
 *   skulk_save(world, "quick.sav");
 *   ...
 *   skulk_load_scene(world, "level1.lua");   (unless the world is in that scene already)
 *   skulk_load(world, "quick.sav");
 *
 * None of these calls works from a callback. */
#ifndef SKULK_SAVE_H
#define SKULK_SAVE_H

#include <skulk/skulk.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes a save beside `path` and renames it into place, so that a crash or a full disk leaves the last one whole. A
 * link is followed, and the file keeps its mode. A file that is not a save is left alone: that is SKULK_IO_ERROR. The
 * world does not change. A value that is not plain data is SKULK_SCRIPT_ERROR, and the message names its actor and
 * key. */
SKULK_API skulk_status skulk_save(skulk_world *world, const char *path);

/* The same into memory. The bytes last until the next call of this, or until the world is destroyed. */
SKULK_API skulk_status skulk_save_bytes(skulk_world *world, const void **bytes, size_t *size);

/* Replaces the world with a saved one, and gives SKULK_EVENT_LOAD. The world's scene, if it has one, runs again from
 * the files as they are now; the actors come from the save, and resume as after a reload. Handles from before the
 * save are good again, and what you had added is back. The world takes the save's seed, and keeps its inputs,
 * functions and actions. On any failure the world plays on as it was.
 *   SKULK_BAD_FILE      it is cut, corrupt, not a save, or from a newer release
 *   SKULK_BAD_ARGUMENT  it is from another scene, or another tick rate
 *   SKULK_NOT_FOUND     there is no such file, or the type of a living actor has gone */
SKULK_API skulk_status skulk_load(skulk_world *world, const char *path);

/* The same from memory. */
SKULK_API skulk_status skulk_load_bytes(skulk_world *world, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif
#endif
