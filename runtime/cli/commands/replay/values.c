#include "cli/commands/replay/values.h"

#include <stdlib.h>
#include <string.h>

#include "cli/common/text.h"

bool cli_same_value(const skulk_value *a, const skulk_value *b) {
  if (a->type != b->type) return skulk_to_number(a, NAN) == skulk_to_number(b, NAN);
  switch (a->type) {
    case SKULK_BOOLEAN: return a->as.boolean == b->as.boolean;
    case SKULK_INTEGER: return a->as.integer == b->as.integer;
    case SKULK_NUMBER: return cli_same_number(a->as.number, b->as.number);
    case SKULK_ACTOR: return a->as.actor == b->as.actor;
    case SKULK_STRING: return a->length == b->length && memcmp(a->as.string, b->as.string, a->length) == 0;
    case SKULK_TABLE:
      for (size_t i = 0; a->length == b->length && i < a->length; i++) {
        const skulk_entry *first = &a->as.entries[i], *second = &b->as.entries[i];
        if (!cli_same_value(&first->key, &second->key) || !cli_same_value(&first->value, &second->value)) return false;
      }
      return a->length == b->length;
    default: return true;
  }
}

static const skulk_value NIL = {0};

/* The two sides mostly have their keys in the same order, so the search begins at `*place`, after the last find. */
static const skulk_value *value_at(const skulk_value *table, const skulk_value *key, size_t *place) {
  for (size_t i = 0; i < table->length; i++) {
    size_t at = (*place + i) % table->length;
    if (!cli_same_value(&table->as.entries[at].key, key)) continue;
    *place = at + 1;
    return &table->as.entries[at].value;
  }
  return &NIL;
}

static CliMemDifference under(const skulk_value *key, CliMemDifference inner) {
  char *rest = inner.key;
  if (key->type == SKULK_STRING) {
    inner.key = cli_format(".%s%s", key->as.string, rest);
  } else if (key->type == SKULK_INTEGER || key->type == SKULK_NUMBER) {
    inner.key = cli_format("[%.17g]%s", skulk_to_number(key, 0), rest);
  } else {
    inner.key = cli_format("[?]%s", rest);
  }
  free(rest);
  return inner;
}

static CliMemDifference difference(const skulk_value *a, const skulk_value *b) {
  if (a->type != SKULK_TABLE || b->type != SKULK_TABLE)
    return (CliMemDifference){cli_same_value(a, b) ? NULL : cli_format("%s", ""), {a, b}};
  const skulk_value *const tables[] = {a, b};
  for (size_t side = 0; side < 2; side++) {
    for (size_t i = 0, place = 0; i < tables[side]->length; i++) {
      const skulk_entry *entry = &tables[side]->as.entries[i];
      const skulk_value *other = value_at(tables[!side], &entry->key, &place);
      if (other == &NIL ? entry->key.type == SKULK_STRING : side == 1) continue;
      CliMemDifference found = side ? difference(other, &entry->value) : difference(&entry->value, other);
      if (found.key) return under(&entry->key, found);
    }
  }
  return (CliMemDifference){0};
}

CliMemDifference cli_mem_difference(const skulk_value *a, const skulk_value *b) {
  CliMemDifference found = difference(a, b);
  char *rest = found.key;
  if (rest) found.key = cli_format("mem%s", rest);
  free(rest);
  return found;
}
