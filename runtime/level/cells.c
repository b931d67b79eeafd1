/* The cells of a tile layer, from every encoding that Tiled writes. */
#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "level/lattice.h"
#include "level/loader.h"

typedef struct Decode {
  SkLoader *loader;
  const SkNode *node;
  const char *compression;
  uint32_t *gids;
  size_t count;
} Decode;

static bool wrong_count(const Decode *decode, size_t found) {
  if (found > decode->count) {
    return sk_loader_fail(decode->loader, decode->node, "the data has more than the %zu cells that its size needs",
                          decode->count);
  }
  return sk_loader_fail(decode->loader, decode->node, "the data has %zu cells where its size needs %zu", found,
                        decode->count);
}

static bool from_csv(const Decode *decode, const char *text) {
  size_t found = 0;
  for (;; found++) {
    while (sk_is_blank(*text)) text++;
    if (!*text) break;
    if (found == decode->count) return wrong_count(decode, found + 1);
    const char *start = text;
    uint64_t gid = 0;
    while (sk_is_digit(*text) && gid <= UINT32_MAX) gid = gid * 10 + (uint64_t)(*text++ - '0');
    if (text == start || gid > UINT32_MAX || (*text && *text != ',' && !sk_is_blank(*text))) {
      size_t length = strcspn(start, ",\r\n");
      return sk_loader_fail(decode->loader, decode->node, "cell %zu is \"%.*s\", which is not a tile's number",
                            found + 1, length < 20 ? (int)length : 20, start);
    }
    decode->gids[found] = (uint32_t)gid;
    while (sk_is_blank(*text)) text++;
    if (*text == ',') text++;
  }
  return found == decode->count || wrong_count(decode, found);
}

static bool from_base64(const Decode *decode, const char *text, SkBuffer *out) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  uint32_t bits = 0, held = 0;
  for (; *text; text++) {
    if (sk_is_blank(*text) || *text == '=') continue;
    const char *digit = strchr(alphabet, *text);
    if (!digit) return sk_loader_fail(decode->loader, decode->node, "the data is not valid base64");
    bits = bits << 6 | (uint32_t)(digit - alphabet);
    held += 6;
    if (held >= 8) {
      held -= 8;
      sk_put_u8(out, (uint8_t)(bits >> held));
    }
  }
  return sk_loader_ok(decode->loader);
}

static bool corrupt(const Decode *decode) {
  return sk_loader_fail(decode->loader, decode->node, "the %s data is cut short or corrupt", decode->compression);
}

static bool whole(const Decode *decode, size_t bytes) {
  return bytes == decode->count * 4 || wrong_count(decode, (bytes + (bytes > decode->count * 4 ? 3 : 0)) / 4);
}

static void *zlib_take(void *arena, uInt count, uInt size) { return sk_arena_alloc(arena, (size_t)count * size); }
static void zlib_give(void *arena, void *block) { (void)arena, (void)block; }

static bool from_zlib(const Decode *decode, const SkBuffer *packed) {
  enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
  SkArena arena = {.memory = packed->memory};
  /* The cells have room for one more, which shows data that is too long. */
  z_stream stream = {.next_in = packed->items,
                     .avail_in = (uInt)packed->count,
                     .next_out = (Bytef *)decode->gids,
                     .avail_out = (uInt)(decode->count + 1) * 4,
                     .zalloc = zlib_take,
                     .zfree = zlib_give,
                     .opaque = &arena};
  int result = inflateInit2(&stream, ZLIB_OR_GZIP);
  if (result == Z_OK) result = inflate(&stream, Z_FINISH);
  sk_arena_free(&arena);
  return result == Z_STREAM_END || stream.avail_out == 0 ? whole(decode, stream.total_out) : corrupt(decode);
}

/* Zstandard's allocator hook is not in its stable API, so its context is on the C heap. */
static bool from_zstd(const Decode *decode, const SkBuffer *packed) {
  size_t bytes = ZSTD_decompress(decode->gids, decode->count * 4, packed->items, packed->count);
  if (ZSTD_getErrorCode(bytes) == ZSTD_error_dstSize_tooSmall) return wrong_count(decode, decode->count + 1);
  if (ZSTD_getErrorCode(bytes) == ZSTD_error_memory_allocation) sk_mem_refuse(packed->memory);
  return ZSTD_isError(bytes) ? corrupt(decode) : whole(decode, bytes);
}

static bool unpack(const Decode *decode, const SkBuffer *packed) {
  const char *compression = decode->compression;
  if (sk_equal(compression, "zlib") || sk_equal(compression, "gzip")) return from_zlib(decode, packed);
  if (sk_equal(compression, "zstd")) return from_zstd(decode, packed);
  if (compression[0]) {
    return sk_loader_fail(decode->loader, decode->node,
                          "the compression \"%.40s\" is not supported; use zlib, gzip or zstd", compression);
  }
  if (!whole(decode, packed->count)) return false;
  if (packed->items) memcpy(decode->gids, packed->items, packed->count);
  return true;
}

static void decode_cells(const Decode *decode, const char *encoding) {
  const SkNode *node = decode->node;
  const char *text = node->text ? node->text : "";
  if (node->gids) {
    if (whole(decode, node->gid_count * 4)) memcpy(decode->gids, node->gids, decode->count * 4);
  } else if (!encoding[0] || sk_equal(encoding, "csv")) {
    from_csv(decode, text);
  } else if (sk_equal(encoding, "base64")) {
    SkBuffer packed = {.memory = decode->loader->level->memory};
    bool ok = from_base64(decode, text, &packed) && unpack(decode, &packed);
    sk_buffer_free(&packed);
    for (size_t i = 0; ok && i < decode->count; i++) {
      const uint8_t *bytes = (const uint8_t *)&decode->gids[i];
      decode->gids[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    }
  } else {
    sk_loader_fail(decode->loader, node, "the encoding \"%.40s\" is not supported; use csv or base64", encoding);
  }
}

static void load_chunk(SkLoader *loader, const SkNode *data, const SkNode *node, SkMapLayer *layer, SkChunk chunk) {
  const SkLevel *level = loader->level;
  uint64_t count = (uint64_t)chunk.width * (uint64_t)chunk.height;
  if (count > SK_LEVEL_MAX_CELLS - loader->cells) {
    sk_loader_fail(loader, node, "%d x %d cells are too many: a map's layers may have %d in all", chunk.width,
                   chunk.height, SK_LEVEL_MAX_CELLS);
  }
  SkBox box = sk_cells_box(level, chunk.x, chunk.y, chunk.width, chunk.height);
  if (!sk_in_world(sk_add(box.min, layer->offset)) || !sk_in_world(sk_add(box.max, layer->offset))) {
    sk_loader_fail(loader, node, "it reaches more than %g pixels from the origin", SK_MAX_COORDINATE);
  }
  if (!sk_loader_ok(loader) || (count == 0 && !node->gid_count && !node->text)) return;
  loader->cells += (size_t)count;
  chunk.gids = sk_arena_alloc(&loader->level->arena, ((size_t)count + 1) * sizeof *chunk.gids);
  if (!chunk.gids) return;
  Decode decode = {loader, node, sk_node_string(data, "compression"), chunk.gids, (size_t)count};
  decode_cells(&decode, sk_node_string(data, "encoding"));
  for (size_t i = 0; i < count; i++) layer->tile_count += (chunk.gids[i] & SK_GID_MASK) != 0;
  if (count) layer->chunks[layer->chunk_count++] = chunk;
}

static void load_chunks(SkLoader *loader, const SkNode *node, SkMapLayer *layer) {
  const SkLevel *level = loader->level;
  const SkNode *data = sk_node_inner(node, "data");
  size_t chunks = sk_node_count(data, "chunk");
  layer->chunks = sk_arena_alloc(&loader->level->arena, (chunks + 1) * sizeof *layer->chunks);
  if (!layer->chunks) return;
  SK_EACH_NODE(part, data, "chunk") {
    SkChunk chunk = {0};
    chunk.x = (int)sk_node_whole(loader, part, "x", -SK_LEVEL_MAX_CELLS, SK_LEVEL_MAX_CELLS);
    chunk.y = (int)sk_node_whole(loader, part, "y", -SK_LEVEL_MAX_CELLS, SK_LEVEL_MAX_CELLS);
    chunk.width = sk_node_size(loader, part, "width");
    chunk.height = sk_node_size(loader, part, "height");
    load_chunk(loader, data, part, layer, chunk);
  }
  const char *text = data->text ? data->text : "";
  if (chunks || (level->infinite && !data->gid_count && sk_trim(&text, strlen(text)) == 0)) return;
  SkChunk all = {0};
  all.width = sk_node_has(node, "width") ? sk_node_size(loader, node, "width") : level->width;
  all.height = sk_node_has(node, "height") ? sk_node_size(loader, node, "height") : level->height;
  load_chunk(loader, data, data, layer, all);
}

static int by_line(const void *left, const void *right) {
  const SkLinedCell *a = left, *b = right;
  if (a->line != b->line) return a->line < b->line ? -1 : 1;
  if (a->column != b->column) return a->column < b->column ? -1 : 1;
  return (*a->gid > *b->gid) - (*a->gid < *b->gid);
}

/* Tall tiles overlap their neighbours, in other chunks too, so the order of drawing is the whole layer's. */
static void line_up(SkLoader *loader, const SkNode *node, SkMapLayer *layer) {
  SkLevel *level = loader->level;
  if (level->tile_count + layer->tile_count > SK_LEVEL_MAX_LINED_CELLS)
    sk_loader_fail(loader, node, "a map that is not orthogonal may have at most %d tiles", SK_LEVEL_MAX_LINED_CELLS);
  if (!layer->tile_count || !sk_loader_ok(loader)) return;
  SkLinedCell *next = layer->lined = sk_arena_alloc(&level->arena, layer->tile_count * sizeof *next);
  if (!next) return;
  for (const SkChunk *chunk = layer->chunks; chunk < layer->chunks + layer->chunk_count; chunk++) {
    for (int at = 0; at < chunk->width * chunk->height; at++) {
      if (chunk->gids[at] & SK_GID_MASK)
        *next++ = sk_line_up(level, chunk->x + at % chunk->width, chunk->y + at / chunk->width, &chunk->gids[at]);
    }
  }
  qsort(layer->lined, layer->tile_count, sizeof *next, by_line);
}

void sk_load_cells(SkLoader *loader, const SkNode *node, SkMapLayer *layer) {
  load_chunks(loader, node, layer);
  if (loader->level->lattice.orientation != SK_ORTHOGONAL) line_up(loader, node, layer);
}
