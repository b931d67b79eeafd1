/* Recording a world, playing it again, and moving about in its past. docs/recording.md is the guide.
 * The conventions are those of skulk.h.
 *
 * To record:                                     To replay:
 *
 *   skulk_create(NULL, &world);                    options.path = "bug.skrec";
 *   options.path = "bug.skrec";                    skulk_replay(&options, &world);
 *   skulk_record(world, &options);                 do {
 *   skulk_load_scene(world, "level1.lua");           skulk_step(world);
 *   ... play ...                                     skulk_get_timeline(world, &timeline);
 *   skulk_destroy(world);                          } while (timeline.replaying);
 *
 * A position is a count of ticks since the recording began. It equals skulk_tick() until the world restarts, loads a
 * save or restores a snapshot.
 *
 * After skulk_replay(), or skulk_seek() to anywhere but the end, a world is *replaying*:
 *   - skulk_step() and skulk_advance() make the recorded calls before each tick, and host functions are not called:
 *     their recorded results are used. When the recording runs out, the world is live again.
 *   - Your own input, such as skulk_set_input(), skulk_move() or skulk_spawn(), is refused with SKULK_BUSY. Call
 *     skulk_go_live() to take over. Loading a scene or a save does that for you.
 *   - Edited scripts are welcome. The first tick run after a seek begins by reloading the files as they are now, and
 *     skulk_watch() rests until then. The recorded input then drives the new code, and the result replaces that part of
 *     the recording. */
#ifndef SKULK_RECORD_H
#define SKULK_RECORD_H

#include <skulk/skulk.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct skulk_record_options {
  size_t size;
  const char *path;   /* a file to add to every second, which replaces only a recording; default: none */
  bool seekable;      /* keep the recording in memory too, for skulk_seek(); always so with no `path` */
  uint64_t max_bytes; /* of that memory, after which it is not seekable; keyframes get as much again. Default 256 MB */
} skulk_record_options;

/* Starts recording. `options` may be null. Call it before the world has a scene, actors or ticks; paths, sources,
 * inputs, functions and actions may come before or after. A seekable world may be given new options at any time, and a
 * new file then gets the whole recording from its start. */
SKULK_API skulk_status skulk_record(skulk_world *world, const skulk_record_options *options);

/* Ends the recording and its file, as skulk_destroy() does. A file that cannot be written does not stop the game: the
 * log is told at the time, and this gives SKULK_IO_ERROR. */
SKULK_API skulk_status skulk_stop_recording(skulk_world *world);

/* What a file of a seekable world's recording would hold. It lasts until this is called again or the recording ends. */
SKULK_API skulk_status skulk_recording_bytes(skulk_world *world, const void **data, size_t *size);

typedef struct skulk_replay_options {
  size_t size;
  const char *path; /* the recording's file, */
  const void *data; /* or its bytes */
  size_t data_size;
  const skulk_options *world; /* for its callbacks: the seed, the tick rate and the limits are the recording's */
  /* A folder that stands for the scene's folder and the script folders. Its files are used in place of the recorded
   * ones, and skulk_watch() follows them. If it holds the scene, a file of the scene's that it lacks has been deleted;
   * any other keeps its recorded text. Default: the recording's own, and no file is read. */
  const char *scripts;
  bool scripts_as_reload; /* they arrive as a reload in the first skulk_step(), so that you can seek first */
} skulk_replay_options;

/* Makes a seekable world at position 0 of a recording, with the scene's events still to be published. A recording that
 * was cut short is good up to the cut; one that is corrupt or of a newer format is SKULK_BAD_FILE. With `scripts`, it
 * is a failure if a scene that loaded then does not load now. On failure `*world` is null and the log is told why. */
SKULK_API skulk_status skulk_replay(const skulk_replay_options *options, skulk_world **world);

/* Moves a seekable world towards a position, by simulating from the last keyframe before it. It gives up after about
 * `seconds` of real time, or never for 0, so call it again until the timeline's `position` is there. What is passed
 * over makes no events and no log messages, and handles mean what they meant at that position. */
SKULK_API skulk_status skulk_seek(skulk_world *world, int64_t position, double seconds);

/* Forgets what was recorded after the world's position, so that play goes on from there. Paths, sources, functions and
 * actions that were added later are kept; inputs are as they were then. It does nothing to a world that is live. */
SKULK_API skulk_status skulk_go_live(skulk_world *world);

typedef struct skulk_timeline {
  size_t size;
  int64_t position, length;
  bool recording; /* with this false, all else is zero */
  bool seekable;
  bool replaying;
  bool edited;     /* it is replaying with other scripts than were recorded, so no hash is checked */
  bool cut;        /* its file has no end: the game was killed, or is still running */
  bool mismatched; /* the replay has not matched a recorded hash; the next three say where that was first seen */
  int64_t mismatch_position, mismatch_tick;
  int64_t matched_tick;     /* the last tick before then at which a hash of every actor matched */
  uint64_t scripts_used;    /* how many times a file has been read from the `scripts` folder */
  const char *version;      /* of the library that began the recording; lasts as long as the recording */
  const char *scene;        /* the path of the last that was asked for, or ""; lasts until the world changes */
  const char *missing_file; /* the first that was recorded, is needed, and has gone from `scripts`; or "" */
  uint32_t format;          /* of its file. 1 was made with the system's libm, so its hashes may not match */
} skulk_timeline;

/* Set `timeline->size` first. */
SKULK_API skulk_status skulk_get_timeline(skulk_world *world, skulk_timeline *timeline);

#ifdef __cplusplus
}
#endif
#endif
