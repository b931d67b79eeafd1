#include <stdio.h>
#include <stdlib.h>

#include "level/loader.h"

bool sk_loader_fail_in(SkLoader *loader, const SkMapFile *file, int line, const char *format, ...) {
  if (loader->failed) return false;
  char cause[SK_MAX_MESSAGE];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(cause, sizeof cause, format, args);
  va_end(args);
  loader->failed = true;
  return sk_fail_at(loader->error, SKULK_BAD_FILE, file->path, line, "%s", cause);
}

/* Such as `object 12 "gate": `, for the nearest node that a designer can find in Tiled. */
static void name_owner(char *out, size_t size, const SkNode *node) {
  static const char *const owners[] = {"object", "tile", "layer", "imagelayer", "group", "tileset", "class", NULL};
  out[0] = 0;
  while (node && !sk_name_among(node->name, owners)) node = node->parent;
  if (!node) return;
  const skulk_value *id = skulk_field(&node->fields, "id");
  const char *name = sk_node_string(node, "name");
  char number[32] = "";
  if (sk_equal(node->name, "object") || sk_equal(node->name, "tile")) {
    if (id->type == SKULK_STRING) (void)snprintf(number, sizeof number, " %.20s", id->as.string);
    if (id->type == SKULK_INTEGER) (void)snprintf(number, sizeof number, " %lld", (long long)id->as.integer);
  }
  (void)snprintf(out, size, "%s%s%s%.100s%s: ", node->name, number, name[0] ? " \"" : "", name, name[0] ? "\"" : "");
}

bool sk_loader_fail(SkLoader *loader, const SkNode *node, const char *format, ...) {
  if (loader->failed) return false;
  char owner[192], cause[SK_MAX_MESSAGE];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(cause, sizeof cause, format, args);
  va_end(args);
  name_owner(owner, sizeof owner, node);
  return sk_loader_fail_in(loader, node->file, node->line, "%s%s", owner, cause);
}

const char *sk_loader_keep(SkLoader *loader, const char *text) {
  const char *copy = text[0] ? sk_arena_string(&loader->level->arena, text) : NULL;
  return copy ? copy : "";
}

SkNode *sk_node_new(SkLoader *loader, const SkMapFile *file, SkNode *parent, const char *name, int line) {
  int depth = 0;
  for (const SkNode *above = parent; above; above = above->parent) depth++;
  if (depth >= SK_LEVEL_MAX_DEPTH) sk_loader_fail_in(loader, file, line, "it nests more than %d deep", depth);
  if (++loader->nodes > SK_LEVEL_MAX_ELEMENTS) {
    sk_loader_fail_in(loader, file, line, "a map's files may hold at most %d elements", SK_LEVEL_MAX_ELEMENTS);
  }
  const char *copy = sk_arena_string(&loader->scratch, name);
  SkNode *node = sk_arena_alloc(&loader->scratch, sizeof *node);
  if (!node || !sk_loader_ok(loader)) return NULL;
  *node = (SkNode){.name = copy, .file = file, .line = line, .parent = parent};
  if (parent) {
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
  }
  return node;
}

const SkNode *sk_node_find(const SkNode *from, const char *name) {
  while (from && !sk_equal(from->name, name)) from = from->next;
  return from;
}

size_t sk_node_count(const SkNode *node, const char *name) {
  size_t count = 0;
  SK_EACH_NODE(child, node, name) count++;
  return count;
}

bool sk_node_has(const SkNode *node, const char *key) { return skulk_field(&node->fields, key)->type != SKULK_NIL; }

const char *sk_node_string(const SkNode *node, const char *key) {
  return skulk_to_string(skulk_field(&node->fields, key), "");
}

const char *sk_field_text(const skulk_value *value) {
  if (value->type == SKULK_BOOLEAN) return value->as.boolean ? "true" : "false";
  return skulk_to_string(value->type == SKULK_TABLE ? &value->as.entries[0].value : value, "another kind of value");
}

const char *sk_node_class(const SkNode *node) {
  const char *class_name = sk_node_string(node, "class");
  return class_name[0] ? class_name : sk_node_string(node, "type");
}

static double any_number(SkLoader *loader, const SkNode *node, const char *key, double otherwise) {
  skulk_value value = *skulk_field(&node->fields, key);
  if (value.type == SKULK_NIL) return otherwise;
  if (value.type == SKULK_STRING) value = sk_parse_number(value.as.string, value.length);
  if (value.type != SKULK_INTEGER && value.type != SKULK_NUMBER) {
    sk_loader_fail(loader, node, "%s is \"%.40s\", which is not a number", key,
                   sk_field_text(skulk_field(&node->fields, key)));
  }
  return skulk_to_number(&value, otherwise);
}

double sk_node_number(SkLoader *loader, const SkNode *node, const char *key, double otherwise) {
  double number = any_number(loader, node, key, otherwise);
  if (sk_within(number, SK_MAX_COORDINATE)) return number;
  sk_loader_fail(loader, node, "%s is %g, beyond the limit of %g", key, number, SK_MAX_COORDINATE);
  return otherwise;
}

int64_t sk_node_whole(SkLoader *loader, const SkNode *node, const char *key, int64_t low, int64_t high) {
  double number = any_number(loader, node, key, 0);
  if (number >= (double)low && number <= (double)high && number == floor(number)) return (int64_t)number;
  if (!sk_node_has(node, key)) sk_loader_fail(loader, node, "the %s has no %s", node->name, key);
  sk_loader_fail(loader, node, "%s is %.15g, and must be a whole number from %lld to %lld", key, number, (long long)low,
                 (long long)high);
  return low > 0 ? low : 0;
}

int sk_node_size(SkLoader *loader, const SkNode *node, const char *key) {
  return (int)sk_node_whole(loader, node, key, 0, SK_LEVEL_MAX_CELLS);
}

bool sk_node_flag(SkLoader *loader, const SkNode *node, const char *key, bool otherwise) {
  skulk_value value = *skulk_field(&node->fields, key);
  if (value.type == SKULK_STRING) value = sk_parse_boolean(value.as.string);
  return value.type == SKULK_BOOLEAN ? value.as.boolean : any_number(loader, node, key, otherwise) != 0;
}

uint32_t sk_node_color(const SkNode *node, const char *key) {
  const char *text = sk_node_string(node, key);
  if (text[0] == '#') text++;
  size_t digits = strspn(text, "0123456789abcdefABCDEF");
  if (text[digits] || (digits != 6 && digits != 8)) return SK_NO_COLOR;
  return (uint32_t)strtoul(text, NULL, 16) | (digits == 6 ? 0xff000000U : 0);
}
