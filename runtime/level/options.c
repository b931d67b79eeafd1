/* The options of load_map, copied and checked. */
#include <stdio.h>
#include <stdlib.h>

#include "level/planner.h"

typedef enum Kind { NUMBER, BOOLEAN, STRING, TABLE, STRINGS, STRING_OR_FALSE, STRINGS_OR_FALSE } Kind;

typedef struct Key {
  const char *name;
  Kind kind;
} Key;

static const Key option_keys[] = {
    {"x", NUMBER},
    {"y", NUMBER},
    {"project", STRING_OR_FALSE},
    {"world", STRING},
    {"levels", STRINGS},
    {"conventions", BOOLEAN},
    {"spawns", BOOLEAN},
    {"grid", BOOLEAN},
    {"tile_shapes", BOOLEAN},
    {"walls", STRINGS_OR_FALSE},
    {"names", TABLE},
    {"classes", TABLE},
    {"layers", TABLE},
    {NULL, 0},
};

static const Key rule_keys[] = {
    {"as", STRING},  {"name", STRING},   {"params", TABLE},        {"rename", STRINGS},  {"tags", STRINGS},
    {"tag", STRING}, {"blocks", STRING}, {"transparent", BOOLEAN}, {"one_way", BOOLEAN}, {NULL, 0},
};

const char *sk_role_name(SkMapRole role) {
  static const char *const names[] = {"none", "ignore", "wall", "marker", "route", "zone", "spawn"};
  return names[role];
}

const char *sk_match_option(SkMatch match) {
  static const char *const names[] = {"names", "classes", "layers", "walls"};
  return names[match];
}

const skulk_value *sk_rule_setting(const SkRule *rule, const char *key) {
  return skulk_field(rule ? &rule->settings : NULL, key);
}

static bool is_false(const skulk_value *value) { return value->type == SKULK_BOOLEAN && !value->as.boolean; }

static bool is_strings(const skulk_value *value) {
  for (size_t i = 0; value->type == SKULK_TABLE && i < value->length; i++) {
    if (value->as.entries[i].value.type != SKULK_STRING) return false;
  }
  return value->type == SKULK_TABLE;
}

/* What the value should have been, or null if it is right. */
static const char *fault_of(const skulk_value *value, Kind kind) {
  switch (kind) {
    case NUMBER: return sk_within(skulk_to_number(value, NAN), SK_MAX_COORDINATE) ? NULL : "a number of pixels";
    case BOOLEAN: return value->type == SKULK_BOOLEAN ? NULL : "true or false";
    case STRING: return value->type == SKULK_STRING && value->as.string[0] ? NULL : "a string that is not empty";
    case TABLE: return value->type == SKULK_TABLE ? NULL : "a table";
    case STRINGS: return is_strings(value) ? NULL : "a table of strings";
    case STRING_OR_FALSE: return value->type == SKULK_STRING || is_false(value) ? NULL : "a path, or false";
    case STRINGS_OR_FALSE: return is_strings(value) || is_false(value) ? NULL : "a list of names, or false";
  }
  return NULL;
}

static bool check_keys(const skulk_value *table, const Key *keys, const char *prefix, SkError *error) {
  for (size_t i = 0; i < table->length; i++) {
    const skulk_entry *entry = &table->as.entries[i];
    SkSuggestion nearest = {.wrong = skulk_to_string(&entry->key, NULL)};
    if (!nearest.wrong) {
      return sk_fail(error, SKULK_BAD_ARGUMENT, "the map options need names: write { %s%s = ... }", prefix, keys->name);
    }
    const Key *key = keys;
    for (; key->name && !sk_equal(key->name, nearest.wrong); key++) sk_suggestion_offer(&nearest, key->name);
    if (!key->name) {
      return sk_fail(error, SKULK_BAD_ARGUMENT, "there is no map option \"%s%.100s\"; did you mean \"%s\"?", prefix,
                     nearest.wrong, nearest.best);
    }
    const char *wanted = entry->value.type == SKULK_NIL ? NULL : fault_of(&entry->value, key->kind);
    if (wanted) return sk_fail(error, SKULK_BAD_ARGUMENT, "the map option %s%s must be %s", prefix, key->name, wanted);
  }
  return true;
}

static bool read_rule(SkRule *rule, const skulk_entry *entry, SkError *error) {
  const char *option = sk_match_option(rule->match), *as = skulk_to_string(&entry->value, NULL);
  rule->key = skulk_to_string(&entry->key, NULL);
  if (!rule->key) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "the map option %s is not a list: write %s = { crates = \"wall\" }",
                   option, option);
  }
  char prefix[SK_MAX_LABEL];
  (void)snprintf(prefix, sizeof prefix, "%s.%.100s.", option, rule->key);
  if (entry->value.type == SKULK_TABLE) {
    if (!check_keys(&entry->value, rule_keys, prefix, error)) return false;
    rule->settings = entry->value;
    as = skulk_to_string(skulk_field(&entry->value, "as"), NULL);
  } else if (is_false(&entry->value)) {
    as = "ignore";
  } else if (!as) {
    return sk_fail(error, SKULK_BAD_ARGUMENT,
                   "the map option %s.%.100s must be a role such as \"wall\", a behaviour's name, a table or false",
                   option, rule->key);
  }
  if (!as) return true;
  rule->role = SK_ROLE_IGNORE;
  while (rule->role < SK_ROLE_SPAWN && !sk_equal(as, sk_role_name(rule->role))) rule->role++;
  if (rule->role == SK_ROLE_SPAWN) rule->type = as;
  return true;
}

/* An id such as "#12" is more particular than a name. The rest of the order only keeps a table's own out of it. */
static int by_particularity(const void *left, const void *right) {
  const SkRule *a = left, *b = right;
  if (a->match != b->match) return a->match < b->match ? -1 : 1;
  if ((a->key[0] == '#') != (b->key[0] == '#')) return a->key[0] == '#' ? -1 : 1;
  return strcmp(a->key, b->key);
}

static bool read_rules(SkMapOptions *options, const skulk_value *table, SkArena *arena, SkError *error) {
  enum { MAX_RULES = 1024 };
  size_t room = 0;
  for (SkMatch match = 0; match <= SK_MATCH_ANY; match++) room += skulk_field(table, sk_match_option(match))->length;
  if (room > MAX_RULES) return sk_fail(error, SKULK_LIMIT, "the map options may have at most %d rules", MAX_RULES);
  options->rules = sk_arena_alloc(arena, room * sizeof *options->rules);
  if (!options->rules) return sk_fail_memory(error);
  for (SkMatch match = 0; match <= SK_MATCH_ANY; match++) {
    const skulk_value *rules = skulk_field(table, sk_match_option(match));
    for (size_t i = 0; i < rules->length; i++) {
      SkRule *rule = &options->rules[options->rule_count++];
      rule->match = match;
      if (match == SK_MATCH_ANY) {
        rule->key = rules->as.entries[i].value.as.string;
        rule->role = SK_ROLE_WALL;
      } else if (!read_rule(rule, &rules->as.entries[i], error)) {
        return false;
      }
    }
  }
  qsort(options->rules, options->rule_count, sizeof *options->rules, by_particularity);
  return true;
}

/* A host's strings need not end in a zero, and its tables may be malformed or cyclic. Packing sees to all that. */
static bool copy_table(const skulk_value *table, SkArena *arena, skulk_value *copy, SkError *error) {
  SkBuffer packed = {.memory = arena->memory};
  bool ok = sk_value_pack(&packed, table, error);
  SkReader reader = sk_reader(packed.items, packed.count);
  if (ok) *copy = sk_value_unpack(&reader, arena);
  sk_buffer_free(&packed);
  return ok && (!arena->memory->failed || sk_fail_memory(error));
}

bool sk_map_options_read(SkMapOptions *options, const skulk_value *table, SkArena *arena, SkError *error) {
  skulk_value copy = {0};
  if (!copy_table(table, arena, &copy, error)) return false;
  if (copy.type != SKULK_NIL && copy.type != SKULK_TABLE) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "the map options must be a table");
  }
  if (!check_keys(&copy, option_keys, "", error)) return false;
  const skulk_value *project = skulk_field(&copy, "project"), *shapes = skulk_field(&copy, "tile_shapes");
  options->origin = sk_vec(skulk_to_number(skulk_field(&copy, "x"), 0), skulk_to_number(skulk_field(&copy, "y"), 0));
  options->project = is_false(project) ? "" : skulk_to_string(project, NULL);
  options->world = skulk_to_string(skulk_field(&copy, "world"), NULL);
  options->levels = *skulk_field(&copy, "levels");
  if (options->levels.length > SK_LEVEL_MAX_PARTS)
    return sk_fail(error, SKULK_LIMIT, "the map option levels may have at most %d names", SK_LEVEL_MAX_PARTS);
  options->conventions = !is_false(skulk_field(&copy, "conventions"));
  options->wall_names = options->conventions && skulk_field(&copy, "walls")->type == SKULK_NIL;
  options->tile_shapes =
      shapes->type == SKULK_NIL ? options->conventions && !is_false(skulk_field(&copy, "walls")) : shapes->as.boolean;
  options->spawns = !is_false(skulk_field(&copy, "spawns"));
  options->grid = !is_false(skulk_field(&copy, "grid"));
  return read_rules(options, &copy, arena, error);
}
