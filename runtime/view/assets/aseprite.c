#include "view/assets/aseprite.h"

#include <jansson.h>
#include <string.h>

#include "base/text.h"

enum { MOST_PIXELS = 65535, MOST_MILLISECONDS = 65535, MOST_PASSES = 65535, MOST_FRAMES = 65535 };

static bool read_whole_number(const json_t *object, const char *key, int least, int most, int *number) {
  const json_t *field = json_object_get(object, key);
  double value = json_number_value(field);
  if (!json_is_number(field) || value < least || value > most) return false;
  *number = (int)value;
  return true;
}

static bool read_size(const json_t *object, SDL_Rect *rect) {
  return read_whole_number(object, "w", 0, MOST_PIXELS, &rect->w) &&
         read_whole_number(object, "h", 0, MOST_PIXELS, &rect->h);
}

static bool read_rect(const json_t *object, SDL_Rect *rect) {
  return read_whole_number(object, "x", 0, MOST_PIXELS, &rect->x) &&
         read_whole_number(object, "y", 0, MOST_PIXELS, &rect->y) && read_size(object, rect);
}

static bool add_frame(SkAseprite *sheet, const json_t *json) {
  SkFrame *frame = &sheet->frames[sheet->frame_count++];
  SDL_Rect kept = {0};
  int milliseconds = 100;
  const json_t *trim = json_object_get(json, "spriteSourceSize"), *whole = json_object_get(json, "sourceSize");
  const char *flaw = NULL;
  if (!read_rect(json_object_get(json, "frame"), &frame->source)) flaw = "has no good \"frame\"";
  frame->untrimmed = frame->source;
  if (trim && !read_rect(trim, &kept)) flaw = "has a bad \"spriteSourceSize\"";
  if (whole && !read_size(whole, &frame->untrimmed)) flaw = "has a bad \"sourceSize\"";
  if (json_object_get(json, "duration") && !read_whole_number(json, "duration", 1, MOST_MILLISECONDS, &milliseconds))
    flaw = "has a bad \"duration\"";
  if (json_is_true(json_object_get(json, "rotated"))) flaw = "is rotated; pack the sheet without rotation";
  if (flaw) SDL_SetError("frame %d %s", sheet->frame_count, flaw);
  frame->untrimmed.x = -kept.x;
  frame->untrimmed.y = -kept.y;
  frame->seconds = milliseconds / 1000.0;
  sheet->extent.x = SDL_max(sheet->extent.x, frame->source.x + frame->source.w);
  sheet->extent.y = SDL_max(sheet->extent.y, frame->source.y + frame->source.h);
  return !flaw;
}

static const char *text_of(const json_t *object, const char *key, const char *otherwise) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : otherwise;
}

static bool add_tag(SkAseprite *sheet, const json_t *json) {
  SkTag *tag = &sheet->tags[sheet->tag_count++];
  const char *direction = text_of(json, "direction", "forward");
  tag->name = SDL_strdup(text_of(json, "name", ""));
  if (!tag->name) return false;
  tag->bounces = strcmp(direction, "pingpong") == 0 || strcmp(direction, "pingpong_reverse") == 0;
  bool backward = strcmp(direction, "reverse") == 0 || strcmp(direction, "pingpong_reverse") == 0;
  if (!tag->bounces && !backward && strcmp(direction, "forward") != 0) {
    SDL_SetError("the tag \"%.40s\" has the unknown direction \"%.20s\"", tag->name, direction);
    return false;
  }
  if (!read_whole_number(json, "from", 0, sheet->frame_count - 1, backward ? &tag->to : &tag->from) ||
      !read_whole_number(json, "to", 0, sheet->frame_count - 1, backward ? &tag->from : &tag->to)) {
    SDL_SetError("the tag \"%.40s\" is not within its %d frames; export it without Ignore Empty", tag->name,
                 sheet->frame_count);
    return false;
  }
  /* Aseprite writes this number as a string. */
  if (!read_whole_number(json, "repeat", 0, MOST_PASSES, &tag->passes))
    tag->passes = (int)sk_view_clamp(SDL_strtod(text_of(json, "repeat", "0"), NULL), 0, MOST_PASSES);
  return true;
}

static bool read_sheet(SkAseprite *sheet, json_t *root, const char *path) {
  json_t *frames = json_object_get(root, "frames");
  const json_t *meta = json_object_get(root, "meta"), *tags = json_object_get(meta, "frameTags");
  size_t count = json_array_size(frames) + json_object_size(frames);
  const char *image = text_of(meta, "image", "");
  if (!count || count > MOST_FRAMES || json_array_size(tags) > MOST_FRAMES || !*image) {
    SDL_SetError("it is not Aseprite's export, which has 1 to %d \"frames\" and a \"meta\" with an \"image\"",
                 MOST_FRAMES);
    return false;
  }
  /* Old versions write the path that the picture had on the artist's machine. */
  bool absolute = *image == '/' || image[1] == ':';
  for (const char *at = image; absolute && *at; at++) {
    if (*at == '/' || *at == '\\') image = at + 1;
  }
  sk_path_beside(sheet->image, path, image);
  sheet->frames = SDL_calloc(count, sizeof *sheet->frames);
  sheet->tags = SDL_calloc(json_array_size(tags) + 1, sizeof *sheet->tags);
  bool good = sheet->frames && sheet->tags;
  for (size_t i = 0; good && i < json_array_size(frames); i++) good = add_frame(sheet, json_array_get(frames, i));
  for (void *at = json_object_iter(frames); good && at; at = json_object_iter_next(frames, at))
    good = add_frame(sheet, json_object_iter_value(at));
  for (size_t i = 0; good && i < json_array_size(tags); i++) good = add_tag(sheet, json_array_get(tags, i));
  return good;
}

static void free_sheet(void *content) {
  SkAseprite *sheet = content;
  for (int i = 0; i < sheet->tag_count; i++) SDL_free(sheet->tags[i].name);
  SDL_free(sheet->tags);
  SDL_free(sheet->frames);
  SDL_free(sheet);
}

static void *decode(SkAssets *assets, const char *path, const void *bytes, size_t size) {
  (void)assets;
  json_error_t problem;
  size_t mark = sk_utf8_mark(bytes, size);
  json_t *root = json_loadb((const char *)bytes + mark, size - mark, 0, &problem);
  if (!root) SDL_SetError("bad JSON on line %d: %s", problem.line, problem.text);
  SkAseprite *sheet = root ? SDL_calloc(1, sizeof *sheet) : NULL;
  if (sheet && !read_sheet(sheet, root, path)) {
    free_sheet(sheet);
    sheet = NULL;
  }
  json_decref(root);
  return sheet;
}

const SkAssetKind sk_aseprite_kind = {decode, free_sheet};
