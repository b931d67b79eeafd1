/* skulk copy: a demo or a bundled enemy, as files of the user's own. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/common/flags.h"
#include "cli/common/kit.h"

static const char DEMO_ENDING[] = "/scene.lua", ENEMY_ENDING[] = ".lua";

/* What comes before `ending` in each name that has it. */
static CliList stems(const CliKitFile *files, const char *ending) {
  CliList found = {0};
  for (const CliKitFile *file = files; file->name; file++) {
    if (!cli_ends_with(file->name, ending)) continue;
    cli_list_keep(&found, cli_format("%.*s", (int)(strlen(file->name) - strlen(ending)), file->name));
  }
  return found;
}

static bool is_among(const CliList *names, CliHint *hint) {
  for (size_t i = 0; i < names->count; i++) {
    if (strcmp(names->items[i], hint->wrong) == 0) return true;
    cli_hint_offer(hint, names->items[i]);
  }
  return false;
}

static void print_names(FILE *out, const char *title, const CliList *names) {
  fprintf(out, "\n%s", title);
  for (size_t i = 0; i < names->count; i++) fprintf(out, " %s", names->items[i]);
}

static char *describe(const CliList *demos, const CliList *enemies) {
  SkOsMemoryStream stream;
  FILE *out = cli_open_text(&stream);
  print_names(out, "Demos:  ", demos);
  print_names(out, "Enemies:", enemies);
  return cli_close_text(&stream);
}

/* Whether a script or a map names the type, in quotes, and the kit has no file of its own for it. */
static bool borrows(const CliKit *kit, const char *type) {
  char *quoted = cli_format("\"%s\"", type), *file = cli_format("%s%s", type, ENEMY_ENDING);
  bool named = false, owned = false;
  for (size_t i = 0; i < kit->count; i++) {
    named = named || strstr(kit->files[i].bytes, quoted);
    owned = owned || strcmp(kit->files[i].name, file) == 0;
  }
  free(quoted);
  free(file);
  return named && !owned;
}

static void add_enemy(CliKit *kit, const char *type) {
  char *file = cli_format("%s%s", type, ENEMY_ENDING);
  cli_kit_add(kit, cli_enemy_files, file, file);
  free(file);
}

static bool copy_demo(const char *name, const char *folder, const CliList *enemies) {
  CliKit kit = {0};
  char *from = cli_format("%s/", name);
  cli_kit_add(&kit, cli_demo_files, from, "");
  free(from);
  for (size_t i = 0; i < enemies->count; i++) {
    if (borrows(&kit, enemies->items[i])) add_enemy(&kit, enemies->items[i]);
  }
  cli_kit_add_editor_files(&kit, folder);
  if (!cli_kit_write(&kit, folder)) return false;
  const char *quote = cli_quote_for(folder);
  cli_print(stdout, "Copied the demo %s, with its enemies. Edit its files while it runs:\n\n  skulk play %s%s%s\n",
            name, quote, folder, quote);
  return true;
}

static bool copy_enemy(const char *name, const char *folder) {
  CliKit kit = {0};
  add_enemy(&kit, name);
  if (!cli_kit_write(&kit, folder)) return false;
  cli_print(stdout, "Wrote %s%s%s%s. A scene in that folder uses it in place of the bundled one.\n", folder,
            cli_ends_with(folder, "/") ? "" : "/", name, ENEMY_ENDING);
  return true;
}

int cli_copy(int argc, char **argv) {
  CliList demos = stems(cli_demo_files, DEMO_ENDING), enemies = stems(cli_enemy_files, ENEMY_ENDING);
  char *names = describe(&demos, &enemies);
  char *about = cli_format(
      "Copies a demo into DIR, or a folder of its name; or a bundled enemy into DIR, or this folder.\n"
      "It never replaces a file.\n%s",
      names);
  CliParser parser = {.operands = "NAME [DIR]", .about = about, .least = 1, .most = 2};
  if (cli_parse(&parser, argc, argv)) {
    const char *name = parser.args[0], *folder = parser.arg_count > 1 ? parser.args[1] : NULL;
    CliHint hint = {.wrong = name};
    bool ok;
    if (is_among(&demos, &hint)) {
      ok = copy_demo(name, folder ? folder : name, &enemies);
    } else if (is_among(&enemies, &hint)) {
      ok = copy_enemy(name, folder ? folder : ".");
    } else if (hint.best) {
      ok = cli_fail("there is no demo or enemy called '%s'; did you mean '%s'?", name, hint.best);
    } else {
      ok = cli_fail("there is no demo or enemy called '%s'%s", name, names);
    }
    parser.status = ok ? CLI_OK : CLI_BAD_INPUT;
  }
  free(about);
  free(names);
  cli_list_free(&demos);
  cli_list_free(&enemies);
  return parser.status;
}
