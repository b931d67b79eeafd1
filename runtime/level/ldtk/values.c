/* Checked access to a project's JSON. */
#include <stdio.h>

#include "level/ldtk/reader.h"

bool sk_ldtk_fail(SkLdtk *ldtk, const char *format, ...) {
  if (ldtk->loader->failed) return false;
  const char *const owners[][2] = {
      {"level", ldtk->level_name}, {"layer", ldtk->layer_name}, {"entity", ldtk->entity_name}};
  char text[SK_MAX_MESSAGE];
  size_t used = 0;
  for (size_t i = 0; i < SK_COUNT_OF(owners); i++) {
    if (owners[i][1])
      used += (size_t)snprintf(text + used, sizeof text - used, "%s \"%.60s\": ", owners[i][0], owners[i][1]);
  }
  va_list args;
  va_start(args, format);
  (void)vsnprintf(text + used, sizeof text - used, format, args);
  va_end(args);
  return sk_loader_fail_in(ldtk->loader, ldtk->file->file, 0, "%s", text);
}

json_t *sk_ldtk_get(const json_t *owner, const char *key) {
  json_t *value = json_object_get(owner, key);
  return json_is_null(value) ? NULL : value;
}

json_t *sk_ldtk_array(SkLdtk *ldtk, const json_t *owner, const char *key) {
  json_t *value = sk_ldtk_get(owner, key);
  if (!value || json_is_array(value)) return value;
  sk_ldtk_fail(ldtk, "\"%s\" is not an array", key);
  return NULL;
}

json_t *sk_ldtk_item(SkLdtk *ldtk, const json_t *array, size_t index, const char *key) {
  json_t *item = json_array_get(array, index);
  if (item && !json_is_object(item)) sk_ldtk_fail(ldtk, "item %zu of \"%s\" is not an object", index + 1, key);
  return sk_loader_ok(ldtk->loader) ? item : NULL;
}

const char *sk_ldtk_text(SkLdtk *ldtk, const json_t *owner, const char *key) {
  const json_t *value = sk_ldtk_get(owner, key);
  if (json_is_string(value)) return json_string_value(value);
  if (value) sk_ldtk_fail(ldtk, "\"%s\" is not a string", key);
  return "";
}

static const char *keep_name(SkLdtk *ldtk, const char *name) {
  if (strnlen(name, SK_MAX_NAME_LENGTH + 1) <= SK_MAX_NAME_LENGTH) return sk_loader_keep(ldtk->loader, name);
  sk_ldtk_fail(ldtk, "\"%.40s...\" is longer than the %d bytes of a name", name, SK_MAX_NAME_LENGTH);
  return "";
}

const char *sk_ldtk_name(SkLdtk *ldtk, const json_t *owner, const char *key) {
  return keep_name(ldtk, sk_ldtk_text(ldtk, owner, key));
}

static double checked(SkLdtk *ldtk, const json_t *value, const char *key) {
  double number = json_number_value(value);
  if (json_is_number(value) && sk_within(number, SK_MAX_COORDINATE)) return number;
  if (json_is_number(value)) sk_ldtk_fail(ldtk, "\"%s\" is %g, beyond the limit of %g", key, number, SK_MAX_COORDINATE);
  sk_ldtk_fail(ldtk, "\"%s\" is %s", key, value ? "not a number" : "missing");
  return 0;
}

double sk_ldtk_number(SkLdtk *ldtk, const json_t *owner, const char *key, double otherwise) {
  const json_t *value = json_object_get(owner, key);
  return value || isnan(otherwise) ? checked(ldtk, value, key) : otherwise;
}

int sk_ldtk_whole(SkLdtk *ldtk, const json_t *owner, const char *key, int low, double otherwise) {
  double number = sk_ldtk_number(ldtk, owner, key, otherwise);
  if (number >= low && number <= SK_LEVEL_MAX_CELLS && number == floor(number)) return (int)number;
  sk_ldtk_fail(ldtk, "\"%s\" is %.15g, and must be a whole number from %d to %d", key, number, low, SK_LEVEL_MAX_CELLS);
  return low;
}

SkVec sk_ldtk_pair(SkLdtk *ldtk, const json_t *owner, const char *key, size_t first) {
  const json_t *array = sk_ldtk_array(ldtk, owner, key);
  if (json_array_size(array) < first + 2) sk_ldtk_fail(ldtk, "\"%s\" needs %zu numbers", key, first + 2);
  double x = checked(ldtk, json_array_get(array, first), key);
  return sk_vec(x, checked(ldtk, json_array_get(array, first + 1), key));
}

static uint64_t uid_key(SkLdtkKind kind, const json_t *uid) {
  double number = json_number_value(uid);
  return sk_hash_bytes(kind, &number, sizeof number) | 1;
}

void sk_ldtk_remember(SkLdtk *ldtk, SkLdtkKind kind, const json_t *uid, void *meaning) {
  SkKeyed *slot = json_is_number(uid) ? sk_map_put(ldtk->level->memory, &ldtk->known, uid_key(kind, uid)) : NULL;
  if (slot) slot->pointer = meaning;
}

void *sk_ldtk_recall(const SkLdtk *ldtk, SkLdtkKind kind, const json_t *uid) {
  return json_is_number(uid) ? sk_map_pointer(&ldtk->known, uid_key(kind, uid)) : NULL;
}

void sk_ldtk_add_label(SkLdtk *ldtk, skulk_value *labels, const char *label) {
  if (!label || !label[0]) return;
  size_t count = labels->length;
  if (count == SK_LEVEL_MAX_LABELS)
    sk_ldtk_fail(ldtk, "an entity or a tile may have at most %d tags", SK_LEVEL_MAX_LABELS);
  if (!sk_loader_spend(ldtk->loader, ldtk->file, count + 1)) return;
  skulk_entry *entries = sk_arena_alloc(&ldtk->level->arena, (count + 1) * sizeof *entries);
  if (!entries) return;
  if (count) memcpy(entries, labels->as.entries, count * sizeof *entries);
  entries[count] = (skulk_entry){skulk_integer((int64_t)count + 1), skulk_string(keep_name(ldtk, label))};
  *labels = skulk_table(entries, count + 1);
}
