/* Messages for people, and the text handling that they need. */
#ifndef SK_CLI_COMMON_TEXT_H
#define SK_CLI_COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"
#include "os/program/streams.h"

/* Writes a line "skulk: ..." to standard error, made harmless. Returns false, for `return cli_fail(...)`. */
bool cli_fail(const char *format, ...) SK_PRINTF(1, 2);

/* fprintf, except that control codes but newline and tab, and invalid UTF-8, become \xNN. */
void cli_print(FILE *out, const char *format, ...) SK_PRINTF(2, 3);
void cli_print_bytes(FILE *out, const char *text, size_t length);

/* The command has nothing to do without memory, so these end the process if there is none. Release with free(). */
void *cli_resize(void *block, size_t count, size_t size);
char *cli_format(const char *format, ...) SK_PRINTF(1, 2);

/* A stream that writes into memory. Closing it gives the text, to be released with free(). */
FILE *cli_open_text(SkOsMemoryStream *stream);
char *cli_close_text(SkOsMemoryStream *stream);

bool cli_ends_with(const char *text, const char *ending);
/* "s" unless `count` is 1. */
const char *cli_plural(uint64_t count);

/* Finds the right name nearest to a wrong one. Set `wrong`, zero the rest, and offer each candidate. */
typedef struct CliHint {
  const char *wrong;
  const char *best; /* null while nothing offered is near enough to be a slip */
  size_t distance;
} CliHint;

void cli_hint_offer(CliHint *hint, const char *candidate);

/* A growing list that owns its strings. All zeros is empty. */
typedef struct CliList {
  char **items;
  size_t count;
} CliList;

void cli_list_add(CliList *list, const char *text);
/* Takes over a block from malloc(), which need not be text, and gives it back. */
void *cli_list_keep(CliList *list, void *block);
void cli_list_free(CliList *list);

#endif
