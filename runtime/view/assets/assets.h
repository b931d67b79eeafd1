/* The files that looks and sounds name. Each is read when it is first needed, and again whenever it is saved. */
#ifndef SK_VIEW_ASSETS_ASSETS_H
#define SK_VIEW_ASSETS_ASSETS_H

#include "view/looks/datum.h"

enum { SK_MAX_ASSETS = 4096, SK_MAX_ASSET_BYTES = 64 << 20, SK_PATH_SIZE = 1024 };

typedef struct SkAssets SkAssets;

typedef struct SkAssetKind {
  /* Null on failure, with the reason in SDL_GetError(). */
  void *(*decode)(SkAssets *assets, const char *path, const void *bytes, size_t size);
  void (*free)(void *content);
} SkAssetKind;

typedef struct SkAsset {
  const SkAssetKind *kind;
  void *content;     /* the last that was good; or null */
  char trouble[160]; /* with the file as it is now; or empty */
  uint32_t key;      /* a hash of the path */
  uint64_t hash;     /* of the bytes; 0 if they could not be read */
  double due;        /* when to look at it again */
  char path[];
} SkAsset;

/* Set the first three, and zero the rest. */
struct SkAssets {
  skulk_world *world;
  SkPainter *painter;
  SkViewNotices *notices;
  char folder[SK_PATH_SIZE]; /* the scene's, with its last slash */
  SkAsset **items;
  size_t count, next;
  double now;
};

/* Call it when the world may have another scene. */
void sk_assets_find_folder(SkAssets *assets);
/* It lasts until sk_assets_forget(), and its content until sk_assets_watch(). Null if there are too many. */
const SkAsset *sk_assets_at(SkAssets *assets, const SkAssetKind *kind, const char *path);
/* The same for a path relative to the scene. */
const SkAsset *sk_assets_named(SkAssets *assets, const SkAssetKind *kind, const char *name);
/* Its content, if it has any. Any trouble is a complaint about `datum`. */
void *sk_asset_content(const SkAsset *asset, const SkDatum *datum);
/* Reads again those that have changed. */
void sk_assets_watch(SkAssets *assets, double seconds);
void sk_assets_forget(SkAssets *assets);

/* `name` as seen from the folder of the file `from`. */
void sk_path_beside(char out[SK_PATH_SIZE], const char *from, const char *name);

#endif
