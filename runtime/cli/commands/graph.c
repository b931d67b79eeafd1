/* skulk graph: a behaviour's states and transitions, as Graphviz or Mermaid. */
#include <skulk/inspect.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/session/setup.h"
#include "os/folders.h"

enum { GRAPHVIZ, MERMAID };

/* Where the definition's own `on` leads from. */
static const char ANY_STATE[] = "any state";

static const char *text_of(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), NULL);
}
static const skulk_value *item(const skulk_value *array, size_t index) { return &array->as.entries[index].value; }

static bool leaves_any_state(const skulk_value *transitions) {
  for (size_t i = 0; i < transitions->length; i++) {
    if (!text_of(item(transitions, i), "from")) return true;
  }
  return false;
}

/* Writes `text` with each byte of `special` put through `escape`. */
static void write_escaped(const char *text, const char *special, void (*escape)(char)) {
  while (*text) {
    size_t length = strcspn(text, special);
    cli_print_bytes(stdout, text, length);
    text += length;
    if (*text) escape(*text++);
  }
}

static void escape_graphviz(char byte) { printf("\\%c", byte == '\n' ? 'n' : byte); }
static void escape_mermaid(char byte) { printf("#%d;", byte); }

static void write_quoted(const char *before, const char *text, const char *after) {
  printf("%s\"", before);
  write_escaped(text, "\"\\\n", escape_graphviz);
  printf("\"%s", after);
}

static void write_graphviz(const skulk_value *facts) {
  const skulk_value *states = skulk_field(facts, "states"), *transitions = skulk_field(facts, "transitions");
  write_quoted("digraph ", text_of(facts, "name"), " {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
  for (size_t i = 0; i < states->length; i++) write_quoted("  ", text_of(item(states, i), "name"), ";\n");
  if (text_of(facts, "initial"))
    write_quoted("  \"(start)\" [shape=point];\n  \"(start)\" -> ", text_of(facts, "initial"), ";\n");
  if (leaves_any_state(transitions)) printf("  \"(any)\" [label=\"%s\", style=\"rounded,dashed\"];\n", ANY_STATE);
  for (size_t i = 0; i < transitions->length; i++) {
    const skulk_value *transition = item(transitions, i);
    write_quoted("  ", skulk_to_string(skulk_field(transition, "from"), "(any)"), " -> ");
    write_quoted("", text_of(transition, "to"), "");
    write_quoted(" [label=", skulk_to_string(skulk_field(transition, "cause"), ""), "];\n");
  }
  puts("}");
}

/* Mermaid reserves many words and marks, so a state goes by its number and its name is only a label. */
static void write_mermaid_state(const skulk_value *states, const char *name) {
  size_t index = 0;
  while (name && index < states->length && strcmp(text_of(item(states, index), "name"), name) != 0) index++;
  printf("s%zu", name ? index + 1 : 0);
}

static void write_mermaid(const skulk_value *facts) {
  static const char SPECIAL[] = "\"#%&:;<>[]{}\n";
  const skulk_value *states = skulk_field(facts, "states"), *transitions = skulk_field(facts, "transitions");
  puts("stateDiagram-v2\n  direction LR");
  if (leaves_any_state(transitions)) printf("  state \"%s\" as s0\n", ANY_STATE);
  for (size_t i = 0; i < states->length; i++) {
    fputs("  state \"", stdout);
    write_escaped(text_of(item(states, i), "name"), SPECIAL, escape_mermaid);
    printf("\" as s%zu\n", i + 1);
  }
  if (text_of(facts, "initial")) {
    fputs("  [*] --> ", stdout);
    write_mermaid_state(states, text_of(facts, "initial"));
    putchar('\n');
  }
  for (size_t i = 0; i < transitions->length; i++) {
    const skulk_value *transition = item(transitions, i);
    fputs("  ", stdout);
    write_mermaid_state(states, text_of(transition, "from"));
    fputs(" --> ", stdout);
    write_mermaid_state(states, text_of(transition, "to"));
    fputs(": ", stdout);
    write_escaped(skulk_to_string(skulk_field(transition, "cause"), ""), SPECIAL, escape_mermaid);
    putchar('\n');
  }
}

/* The type that an operand names, to be freed. A file's folder goes to the front of the script path. */
static char *find_type(CliSetup *setup, const char *operand) {
  if (!cli_ends_with(operand, ".lua")) return cli_format("%s", operand);
  const char *slash = strrchr(operand, '/'), *name = slash ? slash + 1 : operand;
  cli_setup_look_beside(setup, operand);
  return cli_format("%.*s", (int)(strlen(name) - strlen(".lua")), name);
}

static bool print_graph(CliSetup *setup, const char *operand, int format) {
  if (cli_ends_with(operand, ".lua") && !sk_os_exists(operand)) return cli_fail("%s: there is no such file", operand);
  char *type = find_type(setup, operand);
  skulk_world *world = cli_setup_world(setup);
  skulk_value facts;
  bool ok = world && (skulk_inspect_type(world, type, &facts) == SKULK_OK || cli_fail("%s", skulk_error(world)));
  if (ok) (format == MERMAID ? write_mermaid : write_graphviz)(&facts);
  skulk_destroy(world);
  free(type);
  return ok;
}

int cli_graph(int argc, char **argv) {
  CliParser parser = {
      .operands = "FILE",
      .about =
          "Prints a behaviour's states, and the transitions that can be known without running it.\n"
          "FILE may also be the name of a type, such as zombie.",
      .least = 1,
      .most = 1,
  };
  CliSetup setup = {0};
  int format = GRAPHVIZ;
  bool mermaid = false;
  cli_flag(&parser, (CliFlag){"format", "graphviz|mermaid", "the language of the graph", .choice = &format});
  cli_flag(&parser, (CliFlag){"mermaid", NULL, "short for --format mermaid", .on = &mermaid});
  cli_setup_load_flags(&setup, &parser);
  if (cli_parse(&parser, argc, argv) && !print_graph(&setup, parser.args[0], mermaid ? MERMAID : format)) {
    parser.status = CLI_BAD_INPUT;
  }
  cli_setup_free(&setup);
  return parser.status;
}
