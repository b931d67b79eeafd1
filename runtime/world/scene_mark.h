/* How a save knows its scene again, after the game's folder has moved or the scene has been edited. It holds no path.
 */
#ifndef SK_WORLD_SCENE_MARK_H
#define SK_WORLD_SCENE_MARK_H

#include "script/script.h"

enum { SK_MARKED_FOLDERS = 3, SK_MARKED_PHRASES = 32 };

/* The numbers are hashes. */
typedef struct SkSceneMark {
  const char *name;                    /* of its file; empty for a world with no scene */
  bool on_disk;                        /* and not only in the host's hands */
  uint64_t code;                       /* with the maps that it read */
  uint64_t folders[SK_MARKED_FOLDERS]; /* the names of those above it, from the nearest */
  uint64_t phrases[SK_MARKED_PHRASES]; /* a sample of its text; 0 after the last */
} SkSceneMark;

void sk_scene_mark_put(SkBuffer *bytes, const SkScript *script);
/* Its name points into the input. */
SkSceneMark sk_scene_mark_get(SkReader *reader);
/* Whether the script's scene is the one that was marked. If not, `other` is what to call that one. */
bool sk_scene_mark_fits(const SkSceneMark *mark, const SkScript *script, char other[SK_MAX_PATH]);

#endif
