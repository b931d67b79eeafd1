/* skulk map: what a map holds, and what Skulk makes of it. */
#include <skulk/map.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output/json.h"
#include "cli/session/setup.h"

typedef struct MapCommand {
  CliSetup setup;
  CliList walls, levels;
  const char *project, *world;
  bool json;
} MapCommand;

static const char *text_of(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), "");
}

static uint64_t count_of(const skulk_value *table, const char *key) {
  return (uint64_t)skulk_to_number(skulk_field(table, key), 0);
}

static void write_json(const skulk_value *facts) {
  const skulk_value *counts = skulk_field(facts, "counts");
  CliJson json = {.out = stdout};
  cli_json_open(&json, NULL, '{');
  cli_json_string(&json, "orientation", text_of(facts, "orientation"));
  for (size_t i = 0; i < counts->length; i++) {
    cli_json_value(&json, counts->as.entries[i].key.as.string, &counts->as.entries[i].value);
  }
  static const char *const others[] = {"width", "height", "tile_width", "tile_height", "infinite"};
  for (size_t i = 0; i < CLI_COUNT(others); i++) cli_json_value(&json, others[i], skulk_field(facts, others[i]));
  const skulk_value *notes = skulk_field(facts, "notes"), *levels = skulk_field(facts, "levels");
  if (levels->length) cli_json_value(&json, "levels", levels);
  cli_json_open(&json, "notes", '[');
  for (size_t i = 0; i < notes->length; i++) cli_json_value(&json, NULL, &notes->as.entries[i].value);
  cli_json_close(&json, ']');
  cli_json_close(&json, '}');
}

static void write_count(const skulk_value *counts, const char *key, const char *noun, const char *after) {
  uint64_t count = count_of(counts, key);
  printf("%llu %s%s%s", (unsigned long long)count, noun, cli_plural(count), after);
}

static void write_notes(const skulk_value *notes, bool warnings) {
  const char *gap = "\n";
  for (size_t i = 0; i < notes->length; i++) {
    const skulk_value *note = &notes->as.entries[i].value;
    if (skulk_field(note, "warning")->as.boolean != warnings) continue;
    cli_print(stdout, "%s%s%s", gap, warnings ? "warning: " : "  ", text_of(note, "text"));
    if (count_of(note, "count") > 1) printf(" (%llu)", (unsigned long long)count_of(note, "count"));
    putchar('\n');
    gap = "";
  }
}

static void write_levels(const skulk_value *levels) {
  for (size_t i = 0; i < levels->length; i++) {
    const skulk_value *level = &levels->as.entries[i].value;
    const char *world = text_of(level, "world");
    cli_print(stdout, "%s  level \"%s\"%s%s%s is at %.10g, %.10g\n", i ? "" : "\n", text_of(level, "name"),
              world[0] ? " of the world \"" : "", world, world[0] ? "\"" : "",
              skulk_to_number(skulk_field(level, "x"), 0), skulk_to_number(skulk_field(level, "y"), 0));
  }
}

static void write_account(const skulk_value *facts) {
  const skulk_value *counts = skulk_field(facts, "counts"), *bounds = skulk_field(facts, "bounds");
  cli_print(stdout, "%s: %s%s, %llu x %llu pixels in cells of %llu x %llu\n", text_of(facts, "path"),
            text_of(facts, "orientation"), skulk_field(facts, "infinite")->as.boolean ? ", infinite" : "",
            (unsigned long long)count_of(bounds, "w"), (unsigned long long)count_of(bounds, "h"),
            (unsigned long long)count_of(facts, "tile_width"), (unsigned long long)count_of(facts, "tile_height"));
  fputs("It has ", stdout);
  write_count(counts, "tiles", "tile", " in ");
  write_count(counts, "tile_layers", "tile layer", ", and ");
  write_count(counts, "objects", "object", ".\nThey make ");
  write_count(counts, "walls", "wall", " after merging, ");
  write_count(counts, "spawns", "spawn", ", ");
  write_count(counts, "markers", "marker", ", ");
  write_count(counts, "routes", "route", " and ");
  write_count(counts, "zones", "zone", ".\n");
  write_levels(skulk_field(facts, "levels"));
  write_notes(skulk_field(facts, "notes"), false);
  write_notes(skulk_field(facts, "notes"), true);
}

static skulk_entry *entries_of(const CliList *list) {
  skulk_entry *entries = cli_resize(NULL, list->count + 1, sizeof *entries);
  for (size_t i = 0; i < list->count; i++) {
    entries[i] = (skulk_entry){skulk_integer((int64_t)i + 1), skulk_string(list->items[i])};
  }
  return entries;
}

static bool describe(const MapCommand *request, skulk_world *world, const char *path) {
  skulk_entry *walls = entries_of(&request->walls), *levels = entries_of(&request->levels);
  skulk_entry entries[] = {{skulk_string("project"), skulk_string(request->project)},
                           {skulk_string("world"), skulk_string(request->world)},
                           {skulk_string("levels"), skulk_table(levels, request->levels.count)},
                           {skulk_string("walls"), skulk_table(walls, request->walls.count)}};
  skulk_value options = skulk_table(entries, CLI_COUNT(entries) - !request->walls.count), facts;
  bool ok = skulk_describe_map(world, path, &options, &facts) == SKULK_OK || cli_fail("%s", skulk_error(world));
  if (ok) (request->json ? write_json : write_account)(&facts);
  free(walls);
  free(levels);
  return ok;
}

int cli_map(int argc, char **argv) {
  CliParser parser = {
      .operands = "FILE",
      .about =
          "Says what a Tiled map or an LDtk project holds, what becomes of each layer and object, and why.\n"
          "Behaviours are looked for beside the map, on the script path and among the bundled enemies.",
      .least = 1,
      .most = 1,
  };
  MapCommand request = {0};
  cli_flag(&parser, (CliFlag){"json", NULL, "print one JSON object", .on = &request.json});
  cli_flag(&parser, (CliFlag){"walls", "NAME",
                              "a layer, class or object name that is a wall, in place of the usual ones; repeatable",
                              .list = &request.walls});
  cli_flag(&parser, (CliFlag){"project", "FILE", "the Tiled project with class defaults, from the map's folder",
                              .text = &request.project});
  cli_flag(&parser, (CliFlag){"level", "NAME", "a level of an LDtk project to read, in place of all; repeatable",
                              .list = &request.levels});
  cli_flag(&parser, (CliFlag){"world", "NAME", "the one world of an LDtk project to read", .text = &request.world});
  cli_setup_load_flags(&request.setup, &parser);
  if (cli_parse(&parser, argc, argv)) {
    cli_setup_look_beside(&request.setup, parser.args[0]);
    skulk_world *world = cli_setup_world(&request.setup);
    if (!world || !describe(&request, world, parser.args[0])) parser.status = CLI_BAD_INPUT;
    skulk_destroy(world);
  }
  cli_list_free(&request.walls);
  cli_list_free(&request.levels);
  cli_setup_free(&request.setup);
  return parser.status;
}
