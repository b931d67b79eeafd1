#include "cli/session/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "cli/common/flags.h"

typedef struct CliInput {
  char *name;
  double value;
  int64_t tick;
  size_t order;
} CliInput;

/* Cuts `input->name`, which holds the whole text, into its three parts. */
static bool split(CliInput *input) {
  char *value = strrchr(input->name, '=');
  if (!value || value == input->name) return false;
  *value++ = '\0';
  char *tick = strchr(value, '@');
  if (tick) *tick++ = '\0';
  return cli_to_number(value, &input->value) && (!tick || (cli_to_integer(tick, &input->tick) && input->tick >= 0));
}

static int by_tick(const void *left, const void *right) {
  const CliInput *a = left, *b = right;
  if (a->tick != b->tick) return a->tick < b->tick ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

bool cli_inputs_parse(CliInputs *inputs) {
  inputs->items = cli_resize(NULL, inputs->texts.count, sizeof *inputs->items);
  for (size_t i = 0; i < inputs->texts.count; i++) {
    const char *text = inputs->texts.items[i];
    inputs->items[inputs->count++] = (CliInput){.name = cli_format("%s", text), .order = i};
    if (!split(&inputs->items[i])) {
      return cli_fail("--input takes NAME=NUMBER or NAME=NUMBER@TICK, such as right=1@60, not '%s'", text);
    }
  }
  qsort(inputs->items, inputs->count, sizeof *inputs->items, by_tick);
  return true;
}

static bool set(skulk_world *world, const char *name, double value) {
  return skulk_set_input(world, name, value) == SKULK_OK || cli_fail("--input %s: %s", name, skulk_error(world));
}

bool cli_inputs_apply(CliInputs *inputs, skulk_world *world, int64_t tick) {
  bool ok = true;
  while (ok && tick < inputs->reached && inputs->next > 0) ok = set(world, inputs->items[--inputs->next].name, 0);
  inputs->reached = tick;
  while (ok && inputs->next < inputs->count && inputs->items[inputs->next].tick <= tick) {
    const CliInput *input = &inputs->items[inputs->next++];
    ok = set(world, input->name, input->value);
  }
  return ok;
}

bool cli_inputs_have(const CliInputs *inputs, const char *name) {
  for (size_t i = 0; i < inputs->count; i++) {
    if (strcmp(inputs->items[i].name, name) == 0) return true;
  }
  return false;
}

void cli_inputs_free(CliInputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++) free(inputs->items[i].name);
  free(inputs->items);
  cli_list_free(&inputs->texts);
  *inputs = (CliInputs){0};
}
