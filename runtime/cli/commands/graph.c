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

static bool same(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

/* A name that is no state's gives the count of them. */
static size_t index_of(const skulk_value *states, const char *name) {
  size_t index = 0;
  while (index < states->length && !same(text_of(item(states, index), "name"), name)) index++;
  return index;
}

/* Its name among its siblings, and how it differs from them. To be freed. */
static char *label_of(const skulk_value *state) {
  const char *parent = text_of(state, "parent");
  return cli_format("%s%s", text_of(state, "name") + (parent ? strlen(parent) + 1 : 0),
                    skulk_field(state, "interrupts")->type == SKULK_NIL ? "" : " (interrupts)");
}

static void write_graphviz_start(const skulk_value *holder, const char *parent, int indent) {
  if (!text_of(holder, "initial")) return;
  char *start = parent ? cli_format("(start of %s)", parent) : cli_format("(start)");
  printf("%*s", indent, "");
  write_quoted("", start, " [shape=point];\n");
  printf("%*s", indent, "");
  write_quoted("", start, " -> ");
  write_quoted("", text_of(holder, "initial"), ";\n");
  free(start);
}

/* A parent is a cluster, with a node of its own for the arrows that it gives and takes. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as states nest */
static void write_graphviz_states(const skulk_value *states, const char *parent, int indent) {
  for (size_t i = 0; i < states->length; i++) {
    const skulk_value *state = item(states, i);
    if (!same(text_of(state, "parent"), parent)) continue;
    const char *name = text_of(state, "name");
    bool is_parent = text_of(state, "initial"), interrupts = skulk_field(state, "interrupts")->type != SKULK_NIL;
    char *label = label_of(state);
    if (is_parent)
      printf("%*ssubgraph cluster_%zu {\n%*s  label=\"\"; style=rounded;\n  ", indent, "", i + 1, indent, "");
    printf("%*s", indent, "");
    write_quoted("", name, "");
    if (is_parent || parent || interrupts) {
      write_quoted(" [label=", label, is_parent ? ", shape=folder, style=bold" : "");
      fputs(interrupts ? ", peripheries=2]" : "]", stdout);
    }
    puts(";");
    free(label);
    if (!is_parent) continue;
    write_graphviz_states(states, name, indent + 2);
    write_graphviz_start(state, name, indent + 2);
    printf("%*s}\n", indent, "");
  }
}

static void write_graphviz(const skulk_value *facts) {
  const skulk_value *transitions = skulk_field(facts, "transitions");
  write_quoted("digraph ", text_of(facts, "name"), " {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
  if (text_of(facts, "extends")) {
    char *title = cli_format("%s extends %s", text_of(facts, "name"), text_of(facts, "extends"));
    write_quoted("  labelloc=t;\n  label=", title, ";\n");
    free(title);
  }
  write_graphviz_states(skulk_field(facts, "states"), NULL, 2);
  write_graphviz_start(facts, NULL, 2);
  if (leaves_any_state(transitions)) printf("  \"(any)\" [label=\"%s\", style=\"rounded,dashed\"];\n", ANY_STATE);
  for (size_t i = 0; i < transitions->length; i++) {
    const skulk_value *transition = item(transitions, i);
    write_quoted("  ", skulk_to_string(skulk_field(transition, "from"), "(any)"), " -> ");
    write_quoted("", text_of(transition, "to"), "");
    write_quoted(" [label=", skulk_to_string(skulk_field(transition, "cause"), ""), "];\n");
  }
  puts("}");
}

static void write_mermaid_text(const char *text) { write_escaped(text, "\"#%&:;<>[]{}\n", escape_mermaid); }

/* Mermaid reserves many words and marks, so a state goes by its number and its name is only a label. */
static size_t mermaid_number(const skulk_value *states, const char *name) {
  return name ? index_of(states, name) + 1 : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as states nest */
static void write_mermaid_states(const skulk_value *states, const skulk_value *holder, const char *parent, int indent) {
  for (size_t i = 0; i < states->length; i++) {
    const skulk_value *state = item(states, i);
    if (!same(text_of(state, "parent"), parent)) continue;
    char *label = label_of(state);
    printf("%*sstate \"", indent, "");
    write_mermaid_text(label);
    printf("\" as s%zu%s\n", i + 1, text_of(state, "initial") ? " {" : "");
    free(label);
    if (!text_of(state, "initial")) continue;
    write_mermaid_states(states, state, text_of(state, "name"), indent + 2);
    printf("%*s}\n", indent, "");
  }
  if (text_of(holder, "initial"))
    printf("%*s[*] --> s%zu\n", indent, "", mermaid_number(states, text_of(holder, "initial")));
}

static void write_mermaid(const skulk_value *facts) {
  const skulk_value *states = skulk_field(facts, "states"), *transitions = skulk_field(facts, "transitions");
  if (text_of(facts, "extends")) {
    char *title = cli_format("%s extends %s", text_of(facts, "name"), text_of(facts, "extends"));
    write_quoted("---\ntitle: ", title, "\n---\n");
    free(title);
  }
  puts("stateDiagram-v2\n  direction LR");
  if (leaves_any_state(transitions)) printf("  state \"%s\" as s0\n", ANY_STATE);
  write_mermaid_states(states, facts, NULL, 2);
  for (size_t i = 0; i < transitions->length; i++) {
    const skulk_value *transition = item(transitions, i);
    printf("  s%zu --> s%zu: ", mermaid_number(states, text_of(transition, "from")),
           mermaid_number(states, text_of(transition, "to")));
    write_mermaid_text(skulk_to_string(skulk_field(transition, "cause"), ""));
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
