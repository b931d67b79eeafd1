/* Custom properties, and the defaults that a project file gives their classes. */
#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "level/loader.h"

enum { MAX_CLASS_DEPTH = 24, FOLDERS_SEARCHED = 4, BYTES_PER_VALUE = 64 };

static skulk_value read_value(SkLoader *loader, const SkNode *node, const SkNode *declared, int depth);

bool sk_loader_spend(SkLoader *loader, const SkNode *node, size_t values) {
  loader->level->values += values;
  if (loader->level->values <= SK_LEVEL_MAX_VALUES) return sk_loader_ok(loader);
  return sk_loader_fail(loader, node, "a map may have at most %d properties and points, inherited ones included",
                        SK_LEVEL_MAX_VALUES);
}

static size_t weight(const skulk_value *value) {
  size_t sum = 1 + (value->type == SKULK_STRING ? value->length / BYTES_PER_VALUE : 0);
  for (size_t i = 0; value->type == SKULK_TABLE && i < value->length; i++) {
    sum += weight(&value->as.entries[i].value) + value->as.entries[i].key.length / BYTES_PER_VALUE;
  }
  return sum;
}

skulk_value sk_merge_properties(SkLoader *loader, const SkNode *node, skulk_value weak, skulk_value strong) {
  if (weak.length == 0 || !sk_loader_ok(loader) || !sk_loader_spend(loader, node, weight(&weak))) return strong;
  if (strong.length == 0) return weak;
  skulk_entry *merged = sk_arena_alloc(&loader->level->arena, (weak.length + strong.length) * sizeof *merged);
  if (!merged) return strong;
  size_t count = 0, w = 0, s = 0;
  while (w < weak.length || s < strong.length) {
    int order = w == weak.length     ? 1
                : s == strong.length ? -1
                                     : strcmp(weak.as.entries[w].key.as.string, strong.as.entries[s].key.as.string);
    merged[count++] = order < 0 ? weak.as.entries[w] : strong.as.entries[s++];
    w += order <= 0;
  }
  return skulk_table(merged, count);
}

/* Classes may share a name if their uses differ. */
static uint64_t class_key(const char *use, const char *name) { return sk_text_key(sk_text_key(0, use), name); }

static const SkNode *class_named(const SkLoader *loader, const char *use, const char *name) {
  return name[0] ? sk_map_pointer(&loader->classes, class_key(use, name)) : NULL;
}

static uint64_t member_key(const SkNode *class_node, const char *member) {
  uint64_t key = sk_text_key(sk_text_key(1, sk_node_string(class_node, "uses")), sk_node_string(class_node, "name"));
  return sk_text_key(key, member);
}

static int by_key(const void *a, const void *b) {
  return strcmp(((const skulk_entry *)a)->key.as.string, ((const skulk_entry *)b)->key.as.string);
}

/* `class_node` supplies the types that JSON leaves off a class's members. */
static skulk_value read_table(SkLoader *loader, const SkNode *owner, const SkNode *class_node, int depth) {
  const SkNode *list = sk_node_inner(owner, "properties");
  size_t count = 0, room = sk_node_count(list, "property");
  bool wanted = room && sk_loader_spend(loader, owner, room);
  skulk_entry *entries = wanted ? sk_arena_alloc(&loader->level->arena, room * sizeof *entries) : NULL;
  if (!entries) return skulk_table(NULL, 0);
  SK_EACH_NODE(node, list, "property") {
    const char *name = sk_node_string(node, "name");
    if (!sk_loader_spend(loader, owner, strlen(name) / BYTES_PER_VALUE)) break;
    const SkNode *declared = class_node ? sk_map_pointer(&loader->classes, member_key(class_node, name)) : NULL;
    skulk_value value = read_value(loader, node, declared, depth);
    if (value.type != SKULK_NIL) entries[count++] = (skulk_entry){skulk_string(sk_loader_keep(loader, name)), value};
  }
  qsort(entries, count, sizeof *entries, by_key);
  for (size_t i = 1; i < count; i++) {
    if (by_key(&entries[i - 1], &entries[i]) == 0) {
      sk_loader_fail(loader, owner, "the property \"%.100s\" is given twice", entries[i].key.as.string);
    }
  }
  return skulk_table(entries, count);
}

/* A member of a nested class overrides only the members that it names. */
static skulk_value overlay(SkLoader *loader, const SkNode *node, skulk_value weak, skulk_value strong) {
  bool both = weak.type == SKULK_TABLE && strong.type == SKULK_TABLE;
  if (!both || (weak.length && weak.as.entries[0].key.type != SKULK_STRING) ||
      (strong.length && strong.as.entries[0].key.type != SKULK_STRING)) {
    return strong;
  }
  return sk_merge_properties(loader, node, weak, strong);
}

static const char *custom_type(const SkNode *node) {
  return sk_node_string(node, sk_node_has(node, "propertytype") ? "propertytype" : "propertyType");
}

/* `declared` is the member of an enclosing class that this value sets, and may have defaults of its own. */
static skulk_value read_class(SkLoader *loader, const SkNode *node, const SkNode *declared, int depth) {
  const SkNode *class_node =
      class_named(loader, "property", custom_type(declared && !custom_type(node)[0] ? declared : node));
  skulk_value defaults = skulk_table(NULL, 0);
  if (declared) {
    defaults = read_value(loader, declared, NULL, depth + 1);
  } else if (class_node) {
    defaults = read_table(loader, class_node, NULL, depth + 1);
  }
  return overlay(loader, node, defaults, read_table(loader, node, class_node, depth + 1));
}

static skulk_value read_list(SkLoader *loader, const SkNode *node, int depth) {
  SkTable list = {.arena = &loader->level->arena};
  SK_EACH_NODE(item, node, "item") {
    if (!sk_loader_spend(loader, node, 1)) break;
    sk_table_append(&list, read_value(loader, item, NULL, depth + 1));
  }
  return sk_table_value(&list);
}

static skulk_value mistyped(SkLoader *loader, const SkNode *node, skulk_value raw, const char *type) {
  const SkNode *named = sk_equal(node->name, "item") ? node->parent : node;
  sk_loader_fail(loader, node, "the property \"%.100s\" is \"%.40s\", which is not a valid %s",
                 sk_node_string(named, "name"), sk_field_text(&raw), type);
  return (skulk_value){0};
}

static skulk_value read_number(SkLoader *loader, const SkNode *node, skulk_value raw, const char *type) {
  skulk_value value = raw;
  if (raw.type == SKULK_STRING) value = raw.length ? sk_parse_number(raw.as.string, raw.length) : skulk_integer(0);
  double number = skulk_to_number(&value, NAN);
  if (isnan(number)) return mistyped(loader, node, raw, type);
  if (sk_equal(type, "float")) return skulk_number(number);
  if (sk_equal(type, "object")) {
    if (number < 0 || number > UINT32_MAX) return mistyped(loader, node, raw, "object id");
    return (skulk_value){.type = SK_REFERENCE, .as.actor = (skulk_actor)number};
  }
  bool whole = value.type == SKULK_NUMBER && number == floor(number) && sk_within(number, 0x1p53);
  return whole ? skulk_integer((int64_t)number) : value;
}

static skulk_value read_boolean(SkLoader *loader, const SkNode *node, skulk_value raw) {
  skulk_value value = raw.type == SKULK_STRING ? sk_parse_boolean(raw.as.string) : raw;
  if (value.type == SKULK_BOOLEAN) return value;
  value = read_number(loader, node, raw, "bool");
  return skulk_boolean(skulk_to_number(&value, 0) != 0);
}

static skulk_value read_value(SkLoader *loader, const SkNode *node, const SkNode *declared, int depth) {
  if (depth > MAX_CLASS_DEPTH) {
    sk_loader_fail(loader, node, "a class contains itself, or properties nest more than %d deep", MAX_CLASS_DEPTH);
  }
  if (!sk_loader_ok(loader)) return (skulk_value){0};
  const char *type = sk_node_string(declared && !sk_node_has(node, "type") ? declared : node, "type");
  if (sk_equal(type, "class")) return read_class(loader, node, declared, depth);
  if (sk_equal(type, "list")) return read_list(loader, node, depth);
  skulk_value raw = *skulk_field(&node->fields, sk_node_has(node, "default") ? "default" : "value");
  if (raw.type == SKULK_NIL) raw = skulk_string(node->text ? node->text : "");
  if (sk_equal(type, "int") || sk_equal(type, "float") || sk_equal(type, "object")) {
    return read_number(loader, node, raw, type);
  }
  if (sk_equal(type, "bool")) return read_boolean(loader, node, raw);
  if (raw.type == SKULK_TABLE) raw = skulk_string(""); /* JSON's null */
  if (raw.type != SKULK_STRING) return raw;
  if (!sk_loader_spend(loader, node, raw.length / BYTES_PER_VALUE)) return (skulk_value){0};
  bool is_path = sk_equal(type, "file") && raw.length && !strstr(raw.as.string, "://");
  return skulk_string(is_path ? sk_loader_path_from_map(loader, node, raw.as.string)
                              : sk_loader_keep(loader, raw.as.string));
}

skulk_value sk_load_properties(SkLoader *loader, const SkNode *node) { return read_table(loader, node, NULL, 0); }

skulk_value sk_with_class_defaults(SkLoader *loader, const SkNode *node, const char *use, const char *class_name,
                                   skulk_value own) {
  const SkNode *class_node = class_named(loader, use, class_name);
  if (!class_node) return own;
  /* Read once, and shared by every object of the class. */
  uint64_t key = sk_text_key(sk_text_key(2, use), class_name);
  skulk_value *defaults = sk_map_pointer(&loader->classes, key);
  if (!defaults) {
    defaults = sk_arena_alloc(&loader->scratch, sizeof *defaults);
    SkKeyed *slot = sk_map_put(loader->level->memory, &loader->classes, key);
    if (!defaults || !slot) return own;
    slot->pointer = defaults;
    *defaults = read_table(loader, class_node, NULL, 0);
  }
  return sk_merge_properties(loader, node, *defaults, own);
}

static void remember(SkLoader *loader, uint64_t key, SkNode *node) {
  SkKeyed *slot = sk_map_put(loader->level->memory, &loader->classes, key);
  if (slot) slot->pointer = node;
}

/* One that does not list its uses has them all. */
static bool has_use(const SkNode *class_node, const char *use) {
  char word[16];
  (void)snprintf(word, sizeof word, " %s ", use);
  return !sk_node_has(class_node, "uses") || strstr(sk_node_string(class_node, "uses"), word);
}

static void add_classes(SkLoader *loader, const SkMapFile *file) {
  static const char *const uses[] = {"property", "map", "layer", "object", "tile"};
  for (SkNode *node = file ? file->root->first : NULL; node; node = node->next) {
    if (!sk_equal(node->name, "class") && !sk_equal(node->name, "objecttype")) continue;
    for (size_t i = 0; i < SK_COUNT_OF(uses); i++) {
      if (has_use(node, uses[i])) remember(loader, class_key(uses[i], sk_node_string(node, "name")), node);
    }
    for (SkNode *member = node->first; member; member = member->next) {
      remember(loader, member_key(node, sk_node_string(member, "name")), member);
    }
  }
}

/* A map does not name its project, so the nearest is taken. */
static bool find_project(const SkLevelRequest *request, char from_map[SK_MAX_PATH]) {
  char up[SK_MAX_PATH] = "", folder[SK_MAX_PATH];
  sk_path_folder(folder, request->path);
  for (int i = 0; request->files.project_in && i < FOLDERS_SEARCHED; i++) {
    const char *name = request->files.project_in(request->files.user, folder);
    if (name) return sk_path_join(from_map, up, name);
    if (sk_equal(folder, "/") || !sk_path_join(up, up, "..") ||
        !sk_path_resolve(folder, folder, "..", request->files.links))
      break;
  }
  return false;
}

void sk_load_project(SkLoader *loader) {
  char found[SK_MAX_PATH];
  const char *name = loader->request->project;
  if (!name && find_project(loader->request, found)) name = found;
  const SkMapFile *project = name && name[0] ? sk_loader_open(loader, NULL, name, "project") : NULL;
  if (!project) return;
  loader->level->project = project->path;
  sk_level_note(loader->level, 1, "class defaults come from %s", project->path);
  const char *object_types = sk_node_string(project->root, "objectTypesFile");
  if (object_types[0]) add_classes(loader, sk_loader_open(loader, project->root, object_types, "project"));
  add_classes(loader, project);
}
