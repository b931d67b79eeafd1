/* Sound files, and the device that plays them. With no device they are checked all the same. */
#ifndef SK_VIEW_ASSETS_SOUND_H
#define SK_VIEW_ASSETS_SOUND_H

#include "view/assets/assets.h"

/* All zeros has not been opened. */
typedef struct SkSpeaker {
  bool tried, ready;
  bool own; /* or else the host had opened the mixer */
} SkSpeaker;

typedef struct SkSound {
  void *bytes; /* the file, until it is first played */
  size_t size;
  struct Mix_Chunk *chunk;
  int64_t last_tick; /* at which it was played */
  double last_volume;
} SkSound;

extern const SkAssetKind sk_sound_kind;

/* `pan` is from -1, on the left, to 1. False if the mixer cannot decode it. */
bool sk_speaker_play(SkSpeaker *speaker, SkSound *sound, double volume, double pan);
/* Free the sounds first. */
void sk_speaker_close(SkSpeaker *speaker);

#endif
