/* Sets of tags. Scripts can make up new ones for ever, so those that nothing holds are swept away. */
#include "base/hash.h"
#include "physics/internal.h"

enum { GROWTH_BEFORE_SWEEP = 1024 };

static size_t sort_and_dedupe(const SkNames *table, SkName *names, size_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < count && kept <= SK_MAX_TAGS; i++) {
    SkName name = names[i];
    size_t at = 0;
    while (at < kept && strcmp(sk_name_text(table, names[at]), sk_name_text(table, name)) < 0) at++;
    if (at < kept && names[at] == name) continue;
    memmove(names + at + 1, names + at, (kept++ - at) * sizeof *names);
    names[at] = name;
  }
  return kept;
}

static size_t size_of(size_t count) { return sizeof(SkTags) + count * sizeof(SkName); }

/* Where that set is, or would go. */
static uint64_t key_of(const SkPhysics *physics, const SkName *names, size_t count) {
  uint64_t key = sk_hash_bytes(0, names, count * sizeof *names) | 1;
  for (const SkTags *known; (known = sk_map_pointer(&physics->tags_by_key, key)); key += 2) {
    if (known->count == count && (!count || memcmp(known->names, names, count * sizeof *names) == 0)) break;
  }
  return key;
}

static void index_tags(SkPhysics *physics, SkTags *tags) {
  SkKeyed *entry = sk_map_put(physics->memory, &physics->tags_by_key, key_of(physics, tags->names, tags->count));
  if (entry) entry->pointer = tags;
}

const SkTags *sk_tags(SkPhysics *physics, SkName *names, size_t count) {
  if (physics->memory->failed) return NULL;
  count = sort_and_dedupe(physics->names, names, count);
  if (count > SK_MAX_TAGS) return NULL;
  SkTags *tags = sk_map_pointer(&physics->tags_by_key, key_of(physics, names, count));
  if (tags) return tags;
  if (!SK_RESERVE(physics->memory, physics->tag_sets, physics->tag_sets.count + 1)) return NULL;
  tags = sk_mem_alloc(physics->memory, size_of(count));
  if (!tags) return NULL;
  tags->count = (uint32_t)count;
  if (count) memcpy(tags->names, names, count * sizeof *names);
  physics->tag_sets.items[physics->tag_sets.count++] = tags;
  index_tags(physics, tags);
  return physics->memory->failed ? NULL : tags;
}

bool sk_tags_want_sweep(const SkPhysics *physics) {
  return physics->tag_sets.count > physics->tag_sets_after_sweep * 2 + GROWTH_BEFORE_SWEEP;
}

void sk_tags_mark(const SkTags *tags) {
  if (tags) ((SkTags *)tags)->marked = true;
}

void sk_filter_mark(SkFilter filter) {
  sk_tags_mark(filter.tags);
  sk_tags_mark(filter.collides);
  sk_tags_mark(filter.ignores);
}

void sk_rig_mark_tags(SkNames *names, const SkRig *rig) {
  if (!rig) return;
  sk_tags_mark(rig->collides);
  sk_tags_mark(rig->ignores);
  for (uint32_t i = 0; i < rig->sensor_count; i++) sk_name_mark(names, rig->sensors[i].tag);
}

void sk_tags_sweep(SkPhysics *physics) {
  size_t kept = 0;
  sk_map_clear(&physics->tags_by_key);
  SK_EACH (SkTags *, entry, physics->tag_sets) {
    SkTags *tags = *entry;
    if (!tags->marked) {
      sk_mem_free(physics->memory, tags, size_of(tags->count));
      continue;
    }
    tags->marked = false;
    index_tags(physics, physics->tag_sets.items[kept++] = tags);
  }
  physics->tag_sets.count = physics->tag_sets_after_sweep = kept;
}

void sk_tags_mark_names(const SkPhysics *physics, SkNames *names) {
  SK_EACH (SkTags *const, tags, physics->tag_sets) {
    for (uint32_t i = 0; i < (*tags)->count; i++) sk_name_mark(names, (*tags)->names[i]);
  }
}

void sk_tags_free(SkPhysics *physics) {
  SK_EACH (SkTags *, tags, physics->tag_sets) sk_mem_free(physics->memory, *tags, size_of((*tags)->count));
  SK_RELEASE(physics->memory, physics->tag_sets);
  sk_map_free(physics->memory, &physics->tags_by_key);
}
