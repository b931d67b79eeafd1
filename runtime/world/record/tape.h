/* A world's recording, and its place in it.
 *
 * `entries` is what has happened, exactly, and `cursor` is how much of it the world has lived through. Whatever would
 * be written while the cursor is behind the end forks the tape: the rest moves to `future`, from where its calls are
 * made again, and recorded again, with whatever the scripts then do. */
#ifndef SK_WORLD_RECORD_TAPE_H
#define SK_WORLD_RECORD_TAPE_H

#include <skulk/record.h>

#include "world/world.h"

enum { SK_DEFAULT_TAPE_BYTES = 256 << 20, SK_MAX_RECORDING_BYTES = INT32_MAX, SK_KEYFRAME_TICKS = 60 };

/* A file as it was recorded, or a host function's last result. */
typedef struct SkKept {
  skulk_status status;
  SkBuffer bytes; /* with a status other than SKULK_OK, the reason */
} SkKept;

typedef struct SkAnswer {
  SkEntry entry;
  uint64_t key;
  size_t next; /* with the same key, counting from 1; or 0 */
  bool taken;
} SkAnswer;

/* All that playing the tape up to `cursor` would make, just after the tick at `position`. */
typedef struct SkKeyframe {
  int64_t position;
  size_t cursor;
  SkMoment *moment;
  SK_ARRAY(SkMoment *) shelves; /* the snapshots that the calls to come may restore */

  SkRegionImage setup; /* and the four things that point into it: */
  SkSources sources;
  SkMap actions, results;
  SkFunctions functions;

  char scene[SK_MAX_PATH];
  bool scene_refused, unapplied;
  SkError scene_error;
} SkKeyframe;
typedef SK_ARRAY(SkKeyframe) SkKeyframes;

typedef enum SkPlaying { SK_NOT_PLAYING, SK_PLAYING_EXACTLY, SK_PLAYING_FUTURE } SkPlaying;

typedef struct SkTape {
  SkBuffer entries, future;
  size_t cursor, future_cursor;
  size_t call_start; /* in `entries`, of the notes of the call in progress, or of the next */
  uint64_t forks;
  int64_t position, length;
  uint64_t max_bytes;
  bool seekable;
  char version[32];
  uint64_t seed;               /* that the world began with; a save may bring another */
  SK_ARRAY(size_t) file_notes; /* where each SK_ENTRY_FILE begins in `entries` */

  SkKeyframes keyframes; /* in order, and none beyond the end of `entries` */
  SkMoment *next_moment; /* room that is being made ready for a keyframe; or null */
  bool keyframe_owed;    /* a call since the last one was slow, such as a load */
  bool refilling;        /* ticks are being played far from where keyframes are wanted */

  /* The call in progress. */
  SkEntryKind calling; /* 0 if it is not one to record */
  SkBuffer call;
  const SkStage *stage; /* when it began */
  int64_t hashed_at;    /* the position of the last whole hash */
  SkMap noted;          /* by path: a hash of each file as `entries` has it at the cursor */

  /* Its file. */
  char path[SK_MAX_PATH];
  int file;       /* -1 for none */
  size_t written; /* of `entries` */
  bool outdated;  /* it holds entries that have been forked away */
  uint32_t checksum;
  int64_t flushed_position;
  double flushed_at;
  SkBuffer chunk, image;
  SkError write_error;

  /* Playing. */
  SkPlaying playing; /* whose call is being made */
  bool seeking;
  bool resting;    /* no tick has been run since the last seek */
  bool foreign;    /* it came from a file, so the files that it names are not this machine's */
  uint32_t format; /* of the file that it was read from, or 0 */
  bool cut, mismatched;
  int64_t mismatch_position, mismatch_tick, matched_tick;
  char scripts[SK_MAX_PATH], missing_file[SK_MAX_PATH];
  uint64_t scripts_used;
  SkMap files, results; /* SkKept, by path and by function */
  SK_ARRAY(SkAnswer) answers;
  SkMap next_answers;        /* by key: the first not yet used, counting from 1 */
  SK_ARRAY(SkEntry) changes; /* that a debugger made in this call */
  size_t changes_made;
  SkBuffer retired;      /* see amend.c */
  SkFunctions functions; /* the host's own, which a seek must not lose */
  SkArena arena;
} SkTape;

static inline bool sk_tape_is_ahead(const SkTape *tape) {
  return tape && (tape->cursor < tape->entries.count || tape->future_cursor < tape->future.count);
}

/* record.c */
bool sk_tape_new(skulk_world *world);
void sk_tape_fork(skulk_world *world);
/* Forgets the entries from `size` on. */
void sk_tape_cut(skulk_world *world, size_t size);
void sk_tape_append(skulk_world *world, const SkEntry *entry);
/* A few facts of the tick just run that cost next to nothing to gather. */
uint32_t sk_tape_digest(const skulk_world *world);
/* sk_script_hash(), whose values are in files. It leaves the world's error alone. */
uint64_t sk_tape_hash(skulk_world *world);
bool sk_tape_hash_matches(skulk_world *world, uint64_t hash);
/* For a hash whose entry has this `x`. */
enum { SK_HASH_OF_SLICE = 1 };
bool sk_tape_slice_matches(skulk_world *world, uint64_t hash);

/* amend.c */
void sk_tape_amend(skulk_world *world, const SkEntry *change);

/* seek.c: goes to the last keyframe that is not after `position`, or to before the first call. */
void sk_tape_leap(skulk_world *world, int64_t position);

/* file.c */
bool sk_tape_open_file(skulk_world *world, const char *path);
/* Ends the file. A failure, now or earlier, is left in `write_error`. */
void sk_tape_close_file(skulk_world *world);

/* outside.c: files and host functions, as the tape hears and impersonates them. */
void sk_tape_tap_sources(skulk_world *world);
/* Takes in a file, an answer or a suggestion for the call that follows. */
void sk_tape_load_note(skulk_world *world, const SkEntry *entry);
void sk_tape_keep_first_file(skulk_world *world, const SkEntry *entry);
/* After the cursor has leapt: makes `noted` and `files` as they are there. */
void sk_tape_recall_files(skulk_world *world);
void sk_tape_index_answers(skulk_world *world);
/* Reads the file that stands for `path` in the `scripts` folder, into the sources' scratch. */
bool sk_tape_read_script(skulk_world *world, const char *path, SkError *error);
void sk_tape_free_kept(SkMemory *memory, SkMap *kept);

/* perform.c: makes a recorded call. */
skulk_status sk_tape_perform(skulk_world *world, const SkEntry *call);

/* keyframes.c. `focus` is the position around which they should lie thickest. */
void sk_keyframe_take(skulk_world *world, int64_t focus);
/* Takes one if it is time to. */
void sk_keyframes_end_tick(skulk_world *world);
/* The last that is not after `position`, or null. It is valid until a tick is run. */
const SkKeyframe *sk_keyframe_before(const SkTape *tape, int64_t position);
/* The world's shelves must be empty. */
void sk_keyframe_put_back(skulk_world *world, const SkKeyframe *keyframe);
/* Drops as many as `max_bytes` and `seekable` require. */
void sk_keyframes_thin(skulk_world *world, int64_t focus);
void sk_keyframes_drop_after(skulk_world *world, size_t cursor);

/* play.c */
/* One call or hash. */
void sk_tape_play_call(skulk_world *world);
/* Up to the next tick, through it, and then as sk_tape_finish_tick(). */
skulk_status sk_tape_play_tick(skulk_world *world);
/* Checks the hash of the tick just run. After the last tick come the calls that led to no other. */
void sk_tape_finish_tick(skulk_world *world);
/* Goes to the scene's load that ends at `end`, making only the calls whose effects outlive it. */
void sk_tape_pass_over(skulk_world *world, size_t end);
/* Makes the calls that come before the first tick. With `strictly`, a scene that no longer loads fails it. */
bool sk_tape_play_opening(skulk_world *world, bool strictly);

#endif
