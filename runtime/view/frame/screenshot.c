/* What the renderer holds, as a PNG file that is marked as a screenshot. */
#include <SDL_image.h>
#include <math.h>

#include "base/file_kind.h"
#include "view/view.h"

static bool holds_something_else(const char *path) {
  SDL_RWops *file = SDL_RWFromFile(path, "r+b"); /* reading alone would wait for a pipe's writer */
  if (!file) return false;
  SkFileStart start = {0};
  bool empty = SDL_RWsize(file) <= 0;
  if (!empty) SDL_RWread(file, start.bytes, 1, sizeof start.bytes - 1);
  SDL_RWclose(file);
  return !empty && sk_file_kind(&start) != SK_FILE_SCREENSHOT;
}

static bool write_marked(const char *path, const uint8_t *png, size_t size) {
  SDL_RWops *file = SDL_RWFromFile(path, "wb");
  if (!file) return false;
  bool written = SDL_RWwrite(file, png, SK_PNG_HEADER_BYTES, 1) == 1 &&
                 SDL_RWwrite(file, SK_SCREENSHOT_MARK, SK_SCREENSHOT_MARK_BYTES, 1) == 1 &&
                 SDL_RWwrite(file, png + SK_PNG_HEADER_BYTES, size - SK_PNG_HEADER_BYTES, 1) == 1;
  return SDL_RWclose(file) == 0 && written;
}

/* Through memory, since SDL_image does not notice a write that fails. */
static bool write_picture(const char *path, SDL_Surface *picture) {
  size_t capacity = (size_t)picture->h * ((size_t)picture->w * 4 + 64) + 4096;
  void *png = SDL_malloc(capacity);
  SDL_RWops *memory = png ? SDL_RWFromMem(png, (int)capacity) : NULL;
  bool written =
      memory && IMG_SavePNG_RW(picture, memory, 0) == 0 && write_marked(path, png, (size_t)SDL_RWtell(memory));
  if (memory) SDL_RWclose(memory);
  SDL_free(png);
  return written;
}

skulk_status skulk_view_screenshot(skulk_view *view, const char *path) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (!path) return sk_view_fail(view, SKULK_BAD_ARGUMENT, "a screenshot needs a path");
  const char *what = sk_file_kind_name(SK_FILE_SCREENSHOT);
  if (holds_something_else(path)) return sk_view_fail(view, SKULK_IO_ERROR, SK_WOULD_OVERWRITE, what, path, what);
  sk_window_draw_afresh(view);
  int width = (int)lround(view->painter.width * view->painter.density);
  int height = (int)lround(view->painter.height * view->painter.density);
  SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
  bool saved =
      picture &&
      SDL_RenderReadPixels(view->renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels, picture->pitch) == 0 &&
      write_picture(path, picture);
  if (!saved) sk_view_fail(view, SKULK_IO_ERROR, "cannot write the screenshot %s: %s", path, SDL_GetError());
  SDL_FreeSurface(picture);
  return saved ? SKULK_OK : SKULK_IO_ERROR;
}
