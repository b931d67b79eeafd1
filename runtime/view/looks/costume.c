#include "view/looks/costume.h"

#include <math.h>
#include <string.h>

#define USUAL_FRAME_SECONDS 0.1
#define TIME_SLACK 1e-6 /* so that a frame of six ticks is never seven by rounding */
enum { MOST_PIXELS = 65535 };

typedef struct Clip {
  SkTag run;
  const skulk_value *frames; /* if there is one, the run is of places in this array */
  double frame_seconds;      /* 0: each frame's own */
} Clip;

static int columns_of(const SkCostume *costume) {
  return costume->frame_w ? SDL_max(costume->picture->width / costume->frame_w, 1) : 1;
}

static int frame_count(const SkCostume *costume) {
  if (costume->aseprite) return costume->aseprite->frame_count;
  return columns_of(costume) * (costume->frame_h ? SDL_max(costume->picture->height / costume->frame_h, 1) : 1);
}

static SkFrame frame_at(const SkCostume *costume, int index) {
  if (costume->aseprite) return costume->aseprite->frames[index];
  int w = costume->picture->width, h = costume->picture->height, columns = columns_of(costume);
  if (costume->frame_w) w = SDL_min(w, costume->frame_w), h = SDL_min(h, costume->frame_h);
  return (SkFrame){{index % columns * w, index / columns * h, w, h}, {0, 0, w, h}, USUAL_FRAME_SECONDS};
}

/* ---- Reading ---- */

static void read_image(SkCostume *costume, SkAssets *assets, const SkDatum *image) {
  const char *name = sk_datum_string(image, NULL, NULL), *ending = name ? strrchr(name, '.') : NULL;
  costume->picture = NULL;
  costume->aseprite = NULL;
  if (!name) return;
  if (ending && (SDL_strcasecmp(ending, ".aseprite") == 0 || SDL_strcasecmp(ending, ".ase") == 0)) {
    sk_datum_complain(image, "cannot use %s: export it as a sprite sheet with JSON data, and name the JSON", name);
  } else if (!ending || SDL_strcasecmp(ending, ".json") != 0) {
    costume->picture = sk_asset_content(sk_assets_named(assets, &sk_picture_kind, name), image);
  } else {
    const SkAseprite *sheet = sk_asset_content(sk_assets_named(assets, &sk_aseprite_kind, name), image);
    const SkPicture *picture =
        sheet ? sk_asset_content(sk_assets_at(assets, &sk_picture_kind, sheet->image), image) : NULL;
    if (picture && (picture->width < sheet->extent.x || picture->height < sheet->extent.y)) {
      sk_datum_complain(image, "cannot use %s: its frames lie outside %s", name, sheet->image);
    } else if (picture) {
      costume->picture = picture;
      costume->aseprite = sheet;
    }
  }
}

static bool read_pair(const SkDatum *data, const char *key, double least, skulk_point *pair) {
  SkDatum field = sk_datum_field(data, key);
  if (!sk_datum_given(&field)) return false;
  if (field.value->type != SKULK_TABLE || field.value->length != 2 || sk_datum_entry(&field, 0).key) {
    sk_datum_expected(&field, "a pair of numbers, such as { 16, 16 }");
    return false;
  }
  SkDatum x = sk_datum_entry(&field, 0), y = sk_datum_entry(&field, 1);
  *pair = (skulk_point){sk_datum_number(&x, NULL, NAN, least, MOST_PIXELS),
                        sk_datum_number(&y, NULL, NAN, least, MOST_PIXELS)};
  return !isnan(pair->x + pair->y);
}

void sk_costume_apply(SkCostume *costume, SkAssets *assets, const SkDatum *data) {
  SkDatum image = sk_datum_field(data, "image"), animations = sk_datum_field(data, "animations");
  skulk_point pair;
  if (image.value->type != SKULK_NIL) read_image(costume, assets, &image);
  if (read_pair(data, "frame", 1, &pair)) costume->frame_w = (uint16_t)pair.x, costume->frame_h = (uint16_t)pair.y;
  if (read_pair(data, "origin", -MOST_PIXELS, &pair))
    costume->origin_x = (float)pair.x, costume->origin_y = (float)pair.y;
  if (sk_datum_record(&animations, NULL)) costume->animations = animations.value;
  costume->animation = sk_datum_string(data, "animation", costume->animation);
  costume->moving = sk_datum_string(data, "moving", costume->moving);
  costume->scale = (float)sk_datum_number(data, "scale", costume->scale, 0.001, 256);
  costume->tint = sk_datum_color(data, "tint", costume->tint);
  costume->flips = sk_datum_flag(data, "flips", costume->flips);
  costume->smooth = sk_datum_flag(data, "smooth", costume->smooth);
}

/* ---- Animations ---- */

/* From 1 in scripts. What is out of range has been complained of, and gives the nearest. */
static int index_of(const SkCostume *costume, const skulk_value *number, int otherwise) {
  return (int)sk_view_clamp(skulk_to_number(number, otherwise + 1), 1, frame_count(costume)) - 1;
}

static Clip read_clip(const SkCostume *costume, const skulk_value *data) {
  const skulk_value *frames = skulk_field(data, "frames"), *loop = skulk_field(data, "loop");
  double fps = skulk_to_number(skulk_field(data, "fps"), 0);
  Clip clip = {.run.passes = loop->type == SKULK_BOOLEAN && !loop->as.boolean,
               .frame_seconds = fps >= 0.01 ? 1 / fps : 0};
  if (frames->type == SKULK_TABLE && frames->length) {
    clip.frames = frames;
    clip.run.to = (int)frames->length - 1;
  } else {
    clip.run.from = index_of(costume, skulk_field(data, "from"), 0);
    clip.run.to = index_of(costume, skulk_field(data, "to"), clip.run.from);
  }
  return clip;
}

static bool is_called(const char *name, const char *text, size_t length) {
  return strncmp(name, text, length) == 0 && !name[length];
}

/* Gives the name as the look or its sheet has it; or null. `clip` may be null. */
static const char *find_clip(const SkCostume *costume, const char *text, size_t length, Clip *clip) {
  for (size_t i = 0; costume->animations && i < costume->animations->length; i++) {
    const skulk_entry *entry = &costume->animations->as.entries[i];
    const char *name = skulk_to_string(&entry->key, "");
    if (!is_called(name, text, length)) continue;
    if (clip) *clip = read_clip(costume, &entry->value);
    return name;
  }
  for (int i = 0; costume->aseprite && i < costume->aseprite->tag_count; i++) {
    const SkTag *tag = &costume->aseprite->tags[i];
    if (!is_called(tag->name, text, length)) continue;
    if (clip) *clip = (Clip){.run = *tag};
    return tag->name;
  }
  return NULL;
}

void sk_costume_meet_state(SkCostume *costume, const char *state) {
  for (size_t end = strlen(state); end && !costume->namesake;) {
    size_t start = end;
    while (start && state[start - 1] != '.') start--;
    costume->namesake = find_clip(costume, state, end, NULL);
    if (!costume->namesake) costume->namesake = find_clip(costume, state + start, end - start, NULL);
    end = start ? start - 1 : 0;
  }
}

bool sk_costume_has(const SkCostume *costume, const SkDatum *name) {
  const char *text = skulk_to_string(name->value, NULL);
  if (!text || find_clip(costume, text, strlen(text), NULL)) return true;
  char what[400] = "one of its animations:";
  size_t own = costume->animations ? costume->animations->length : 0;
  size_t count = own + (costume->aseprite ? (size_t)costume->aseprite->tag_count : 0);
  for (size_t i = 0; i < count; i++) {
    SDL_strlcat(what, " ", sizeof what);
    SDL_strlcat(
        what,
        i < own ? skulk_to_string(&costume->animations->as.entries[i].key, "") : costume->aseprite->tags[i - own].name,
        sizeof what);
  }
  sk_datum_expected(name, count ? what : "an animation, but the look has no `animations` and its image no tags");
  return false;
}

static void check_clip(const SkDatum *clip, int count) {
  if (!sk_datum_record(clip, "frames from to fps loop")) return;
  SkDatum frames = sk_datum_field(clip, "frames");
  size_t length = sk_datum_list(&frames);
  for (size_t i = 0; i < length; i++) {
    SkDatum frame = sk_datum_entry(&frames, i);
    sk_datum_number(&frame, NULL, 1, 1, count);
  }
  if (!length && skulk_field(clip->value, "from")->type == SKULK_NIL)
    sk_datum_complain(clip, "needs `frames`, or `from` and `to`");
  sk_datum_number(clip, "from", 1, 1, count);
  sk_datum_number(clip, "to", 1, 1, count);
  sk_datum_number(clip, "fps", 1, 0.01, 1000);
  sk_datum_flag(clip, "loop", true);
}

void sk_costume_check(const SkCostume *costume, const SkDatum *data) {
  const SkPicture *picture = costume->picture;
  SkDatum animations = sk_datum_field(data, "animations"), frame = sk_datum_field(data, "frame");
  for (size_t i = 0; animations.value->type == SKULK_TABLE && i < animations.value->length; i++) {
    SkDatum clip = sk_datum_entry(&animations, i);
    check_clip(&clip, picture ? frame_count(costume) : MOST_PIXELS);
  }
  if (!picture) return;
  if (sk_datum_given(&frame) && costume->aseprite) {
    sk_datum_complain(&frame, "is for a grid; Aseprite's JSON says where its own frames are");
  } else if (sk_datum_given(&frame) && costume->frame_w &&
             (picture->width % costume->frame_w || picture->height % costume->frame_h)) {
    sk_datum_complain(&frame, "does not divide the image, which is %d by %d", picture->width, picture->height);
  }
  SkDatum animation = sk_datum_field(data, "animation"), moving = sk_datum_field(data, "moving");
  sk_costume_has(costume, &animation);
  sk_costume_has(costume, &moving);
}

/* `step` is within one period. */
static SkFrame frame_of_step(const SkCostume *costume, const Clip *clip, int step) {
  int span = SDL_abs(clip->run.to - clip->run.from), along = step <= span ? step : 2 * span - step;
  int index = clip->run.from + (clip->run.to < clip->run.from ? -along : along);
  SkFrame frame =
      frame_at(costume, clip->frames ? index_of(costume, &clip->frames->as.entries[index].value, 0) : index);
  if (clip->frame_seconds > 0) frame.seconds = clip->frame_seconds;
  return frame;
}

SkFrame sk_costume_frame(const SkCostume *costume, const char *animation, double seconds) {
  bool has_any =
      (costume->animations && costume->animations->length) || (costume->aseprite && costume->aseprite->tag_count);
  Clip clip = {.run.to = has_any ? 0 : frame_count(costume) - 1};
  if (!animation) animation = "idle";
  find_clip(costume, animation, strlen(animation), &clip);
  int span = SDL_abs(clip.run.to - clip.run.from), period = clip.run.bounces ? 2 * span : span + 1, step = 0;
  if (!span) return frame_of_step(costume, &clip, 0);
  double length = 0;
  for (int i = 0; i < period; i++) length += frame_of_step(costume, &clip, i).seconds;
  double periods = floor((seconds + TIME_SLACK) / length), left = seconds + TIME_SLACK - periods * length;
  for (; step + 1 < period; step++) {
    left -= frame_of_step(costume, &clip, step).seconds;
    if (left < 0) break;
  }
  double last = clip.run.bounces ? (double)clip.run.passes * span : (double)clip.run.passes * period - 1;
  if (clip.run.passes && periods * period + step > last) step = (int)fmod(last, period);
  return frame_of_step(costume, &clip, step);
}
