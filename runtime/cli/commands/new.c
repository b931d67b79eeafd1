/* skulk new: a working game to start from. */
#include "cli/cli.h"
#include "cli/common/flags.h"
#include "cli/common/kit.h"

int cli_new(int argc, char **argv) {
  CliParser parser = {
      .operands = "DIR",
      .about =
          "Writes a small game, seen from above: a hero, an enemy to edit, a map, tests, and settings for the Lua\n"
          "language server and the debugger. It never replaces a file.",
      .least = 1,
      .most = 1,
  };
  bool side_view = false;
  cli_flag(&parser, (CliFlag){"side-view", NULL, "a game of platforms, seen from the side", .on = &side_view});
  if (!cli_parse(&parser, argc, argv)) return parser.status;

  const char *folder = parser.args[0], *quote = cli_quote_for(folder);
  CliKit kit = {0};
  cli_kit_add(&kit, cli_starter_files, side_view ? "side-view/" : "top-down/", "");
  cli_kit_add_editor_files(&kit, folder);
  if (!cli_kit_write(&kit, folder)) return CLI_BAD_INPUT;
  cli_print(stdout,
            "Wrote a starter game. Next:\n\n  cd %s%s%s\n"
            "  skulk play      # edit %s and save while it runs\n"
            "  skulk test .\n",
            quote, folder, quote, side_view ? "hopper.lua" : "sentry.lua");
  return CLI_OK;
}
