#include "base/names.h"

#include "base/assert.h"
#include "base/hash.h"

enum { GROWTH_BEFORE_SWEEP = 4096 };

static uint64_t hash_of(const char *text) { return sk_hash_bytes(0, text, strlen(text)) | 1; }

static SkName find_hashed(const SkNames *names, const char *text, uint64_t hash) {
  const SkKeyed *chain = sk_map_find(&names->by_hash, hash);
  SkName name = chain ? (SkName)chain->number : 0;
  while (name && strcmp(sk_name_text(names, name), text) != 0) name = names->entries.items[name - 1].next;
  return name;
}

SkName sk_name_find(const SkNames *names, const char *text) { return find_hashed(names, text, hash_of(text)); }

static bool link_entry(SkNames *names, SkName name) {
  SkNameEntry *entry = &names->entries.items[name - 1];
  SkKeyed *chain = sk_map_put(names->memory, &names->by_hash, entry->hash);
  if (!chain) return false;
  entry->next = (SkName)chain->number;
  chain->number = name;
  names->live++;
  return true;
}

SkName sk_name_passing(SkNames *names, const char *text) {
  uint64_t hash = hash_of(text);
  SkName name = find_hashed(names, text, hash);
  if (name) return name;
  if (!names->first_free) {
    if (!SK_PUSH(names->memory, names->entries, (SkNameEntry){0})) return 0;
    names->first_free = (SkName)names->entries.count;
  }
  char *copy = sk_text_copy(names->memory, text, strlen(text));
  if (!copy) return 0;
  name = names->first_free;
  names->first_free = names->entries.items[name - 1].next;
  names->entries.items[name - 1] = (SkNameEntry){.text = copy, .hash = hash};
  return link_entry(names, name) ? name : 0;
}

SkName sk_name(SkNames *names, const char *text) {
  SkName name = sk_name_passing(names, text);
  if (!name || names->entries.items[name - 1].pinned) return name;
  names->entries.items[name - 1].pinned = true;
  names->pinned_bytes += sizeof(SkNameEntry) + 2 * sizeof(SkKeyed) + strlen(text);
  return name;
}

const char *sk_name_keep(SkNames *names, SkName name) {
  SK_ASSERT(names->entries.items[name - 1].pinned); /* or its number could pass to another text */
  const char *own = sk_name_text(names, name);
  SkName kept = names->keeper ? sk_name(names->keeper, own) : 0;
  if (!kept || !SK_RESERVE(names->memory, names->kept, (size_t)name + 1)) return own;
  while (names->kept.count <= name) names->kept.items[names->kept.count++] = NULL;
  return names->kept.items[name] = sk_name_text(names->keeper, kept);
}

bool sk_names_want_sweep(const SkNames *names) {
  return names->live > names->live_after_sweep * 2 + GROWTH_BEFORE_SWEEP;
}

void sk_names_sweep(SkNames *names) {
  sk_map_clear(&names->by_hash);
  names->live = 0;
  names->first_free = 0;
  for (SkName name = (SkName)names->entries.count; name > 0; name--) {
    SkNameEntry *entry = &names->entries.items[name - 1];
    if (entry->text && (entry->pinned || entry->marked)) {
      entry->marked = false;
      link_entry(names, name);
    } else {
      sk_text_free(names->memory, entry->text);
      *entry = (SkNameEntry){.next = names->first_free};
      names->first_free = name;
    }
  }
  names->live_after_sweep = names->live;
}

void sk_names_free(SkNames *names) {
  SK_EACH (SkNameEntry, entry, names->entries) sk_text_free(names->memory, entry->text);
  SK_RELEASE(names->memory, names->entries);
  SK_RELEASE(names->memory, names->kept);
  sk_map_free(names->memory, &names->by_hash);
}
