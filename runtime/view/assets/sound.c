#include "view/assets/sound.h"

#include <math.h>
#include <string.h>

#ifdef __EMSCRIPTEN__ /* a worker has no audio, so its page plays them */

bool sk_speaker_play(SkSpeaker *speaker, SkSound *sound, double volume, double pan) {
  (void)speaker, (void)sound, (void)volume, (void)pan;
  return true;
}

void sk_speaker_close(SkSpeaker *speaker) { (void)speaker; }
static void free_chunk(struct Mix_Chunk *chunk) { (void)chunk; }

#else

#include <SDL_mixer.h>

enum { RATE = 44100, BUFFERED_SAMPLES = 1024, VOICES = 32 };

static void open_speaker(SkSpeaker *speaker) {
  speaker->tried = true;
  speaker->ready = Mix_QuerySpec(NULL, NULL, NULL) != 0;
  if (speaker->ready || SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
  speaker->ready = speaker->own = Mix_OpenAudio(RATE, MIX_DEFAULT_FORMAT, 2, BUFFERED_SAMPLES) == 0;
  if (speaker->own) {
    Mix_AllocateChannels(VOICES);
  } else {
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }
}

static Uint8 side_of(double pan) { return (Uint8)lround(255 * fmin(1 + pan, 1)); }

bool sk_speaker_play(SkSpeaker *speaker, SkSound *sound, double volume, double pan) {
  if (!speaker->tried) open_speaker(speaker);
  if (!speaker->ready) return true;
  if (sound->bytes) sound->chunk = Mix_LoadWAV_RW(SDL_RWFromConstMem(sound->bytes, (int)sound->size), 1);
  SDL_free(sound->bytes);
  sound->bytes = NULL;
  if (!sound->chunk) return false;
  int channel = Mix_GroupAvailable(-1);
  if (channel < 0 && speaker->own) {
    channel = Mix_GroupOldest(-1);
    if (channel >= 0) Mix_HaltChannel(channel);
  }
  if (channel < 0) return true;
  /* A channel forgets its panning when it ends, but not its volume, which a host would then be left with. */
  Mix_SetPanning(channel, (Uint8)(side_of(-pan) * volume), (Uint8)(side_of(pan) * volume));
  Mix_PlayChannel(channel, sound->chunk, 0);
  return true;
}

void sk_speaker_close(SkSpeaker *speaker) {
  if (!speaker->own) return;
  Mix_CloseAudio();
  SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

static void free_chunk(Mix_Chunk *chunk) { Mix_FreeChunk(chunk); }

#endif

/* Whether its pages run unbroken to the end, and the first holds Vorbis's header. */
static bool is_ogg_vorbis(const uint8_t *bytes, size_t size) {
  enum { PAGE_HEADER = 27, FIRST_PACKET = 28, LAST_PAGE = 4 };
  if (size < FIRST_PACKET + 7 || memcmp(bytes + FIRST_PACKET, "\1vorbis", 7) != 0) return false;
  for (size_t at = 0; at + PAGE_HEADER <= size && memcmp(bytes + at, "OggS", 4) == 0;) {
    size_t segments = bytes[at + PAGE_HEADER - 1], end = at + PAGE_HEADER + segments;
    for (size_t i = 0; i < segments && end <= size; i++) end += bytes[at + PAGE_HEADER + i];
    if (bytes[at + 5] & LAST_PAGE) return end <= size;
    at = end;
  }
  return false;
}

static bool is_wav(const void *bytes, size_t size) {
  SDL_AudioSpec format;
  Uint8 *samples;
  Uint32 length;
  if (!SDL_LoadWAV_RW(SDL_RWFromConstMem(bytes, (int)size), 1, &format, &samples, &length)) return false;
  SDL_FreeWAV(samples);
  return true;
}

static void free_sound(void *content) {
  SkSound *sound = content;
  if (sound->chunk) free_chunk(sound->chunk);
  SDL_free(sound->bytes);
  SDL_free(sound);
}

static void *decode(SkAssets *assets, const char *path, const void *bytes, size_t size) {
  (void)assets, (void)path;
  if (!is_ogg_vorbis(bytes, size) && !is_wav(bytes, size)) {
    SDL_SetError("it is damaged, or is not a WAV or Ogg Vorbis sound");
    return NULL;
  }
  SkSound *sound = SDL_malloc(sizeof *sound);
  if (!sound) return NULL;
  *sound = (SkSound){SDL_malloc(size), size, .last_tick = -1};
  if (!sound->bytes) {
    free_sound(sound);
    return NULL;
  }
  memcpy(sound->bytes, bytes, size);
  return sound;
}

const SkAssetKind sk_sound_kind = {decode, free_sound};
