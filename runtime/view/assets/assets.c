#include "view/assets/assets.h"

#include <skulk/inspect.h>
#include <string.h>

#include "base/hash.h"

/* SDL cannot tell when a file was written, so files are compared, and a large one less often. */
#define WATCH_PERIOD 0.25
#define WATCHED_BYTES_A_SECOND 4e6
enum { MOST_WATCHED_IN_A_FRAME = 4 };

void sk_path_beside(char out[SK_PATH_SIZE], const char *from, const char *name) {
  bool absolute = *name == '/' || *name == '\\' || (*name && name[1] == ':');
  size_t folder = absolute ? 0 : SDL_min((size_t)(sk_view_file_name(from) - from), SK_PATH_SIZE - 1);
  memcpy(out, from, folder);
  SDL_strlcpy(out + folder, name, SK_PATH_SIZE - folder);
}

void sk_assets_find_folder(SkAssets *assets) {
  skulk_value facts;
  char folder[SK_PATH_SIZE];
  if (skulk_inspect_world(assets->world, &facts) != SKULK_OK) return;
  sk_path_beside(folder, skulk_to_string(skulk_field(&facts, "scene"), ""), "");
  if (strcmp(folder, assets->folder) != 0) sk_assets_forget(assets);
  SDL_strlcpy(assets->folder, folder, sizeof assets->folder);
}

/* Null, with the reason in SDL_GetError(). */
static uint8_t *read_whole(const char *path, size_t *size) {
  SDL_RWops *file = SDL_RWFromFile(path, "rb");
  Sint64 length = file ? SDL_RWsize(file) : -1;
  uint8_t *bytes = length > 0 && length <= SK_MAX_ASSET_BYTES ? SDL_malloc((size_t)length) : NULL;
  bool read = bytes && SDL_RWread(file, bytes, (size_t)length, 1) == 1;
  if (file) SDL_RWclose(file);
  *size = read ? (size_t)length : 0;
  if (read) return bytes;
  SDL_free(bytes);
  bool large = length > SK_MAX_ASSET_BYTES && length < SDL_MAX_SINT64; /* a folder claims the most */
  SDL_SetError("%s", large ? "it is larger than 64 MB" : length == 0 ? "it is empty" : "it is missing or unreadable");
  return NULL;
}

/* Gives whether it has new content. */
static bool refresh(SkAssets *assets, SkAsset *asset) {
  size_t size;
  uint8_t *bytes = read_whole(asset->path, &size);
  uint64_t hash = bytes ? sk_hash_bytes(0, bytes, size) | 1 : 0;
  bool changed = hash != asset->hash;
  void *content = bytes && changed ? asset->kind->decode(assets, asset->path, bytes, size) : NULL;
  if (changed || !bytes) SDL_strlcpy(asset->trouble, content ? "" : SDL_GetError(), sizeof asset->trouble);
  SDL_free(bytes);
  asset->hash = hash;
  asset->due = assets->now + WATCH_PERIOD + (double)size / WATCHED_BYTES_A_SECOND;
  if (!content) return false;
  if (asset->content) asset->kind->free(asset->content);
  asset->content = content;
  return true;
}

const SkAsset *sk_assets_at(SkAssets *assets, const SkAssetKind *kind, const char *path) {
  size_t length = strlen(path);
  uint32_t key = sk_view_hash(path, length);
  for (size_t i = 0; i < assets->count; i++) {
    const SkAsset *known = assets->items[i];
    if (known->key == key && known->kind == kind && strcmp(known->path, path) == 0) return known;
  }
  if (!assets->items) assets->items = (SkAsset **)SDL_calloc(SK_MAX_ASSETS, sizeof *assets->items);
  SkAsset *asset = assets->items && assets->count < SK_MAX_ASSETS ? SDL_calloc(1, sizeof *asset + length + 1) : NULL;
  if (!asset) return NULL;
  asset->kind = kind;
  asset->key = key;
  memcpy(asset->path, path, length + 1);
  refresh(assets, asset);
  return assets->items[assets->count++] = asset;
}

const SkAsset *sk_assets_named(SkAssets *assets, const SkAssetKind *kind, const char *name) {
  char path[SK_PATH_SIZE];
  sk_path_beside(path, assets->folder, name);
  return sk_assets_at(assets, kind, path);
}

void *sk_asset_content(const SkAsset *asset, const SkDatum *datum) {
  if (!asset) {
    sk_datum_complain(datum, "is one too many: a scene may use %d files", SK_MAX_ASSETS);
  } else if (*asset->trouble) {
    sk_datum_complain(datum, "cannot use %s: %s", asset->path, asset->trouble);
  }
  return asset ? asset->content : NULL;
}

void sk_assets_watch(SkAssets *assets, double seconds) {
  assets->now += seconds;
  for (size_t i = 0, watched = 0; i < assets->count && watched < MOST_WATCHED_IN_A_FRAME; i++) {
    assets->next = (assets->next + 1) % assets->count;
    SkAsset *asset = assets->items[assets->next];
    if (asset->due > assets->now) continue;
    watched++;
    if (refresh(assets, asset))
      sk_notices_add(assets->notices, SKULK_LOG_INFO, "Reloaded %s", sk_view_file_name(asset->path));
  }
}

void sk_assets_forget(SkAssets *assets) {
  for (size_t i = 0; i < assets->count; i++) {
    if (assets->items[i]->content) assets->items[i]->kind->free(assets->items[i]->content);
    SDL_free(assets->items[i]);
  }
  SDL_free((void *)assets->items);
  assets->items = NULL;
  assets->count = 0;
}
