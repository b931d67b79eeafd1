#include "cli/output/coverage.h"

#include <skulk/inspect.h>
#include <stdlib.h>
#include <string.h>

static int by_subject(const void *first, const void *second) {
  const CliMark *a = first, *b = second;
  int order = strcmp(a->type, b->type);
  if (!order) order = strcmp(a->file, b->file);
  if (!order) order = strcmp(a->state, b->state);
  if (!order) order = strcmp(a->to, b->to);
  return order ? order : strcmp(a->cause, b->cause);
}

static void free_mark(const CliMark *mark) {
  char *texts[] = {mark->type, mark->file, mark->state, mark->to, mark->cause};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) free(texts[i]);
}

void cli_coverage_merge(CliCoverage *coverage, CliCoverage *more) {
  if (!more->count) return;
  size_t count = coverage->count + more->count, kept = 0;
  CliMark *marks = cli_resize(coverage->marks, count, sizeof *marks);
  memcpy(marks + coverage->count, more->marks, more->count * sizeof *marks);
  free(more->marks);
  *more = (CliCoverage){0};
  qsort(marks, count, sizeof *marks, by_subject);
  for (size_t i = 0; i < count; i++) {
    if (kept && by_subject(&marks[kept - 1], &marks[i]) == 0) {
      marks[kept - 1].reached |= marks[i].reached;
      free_mark(&marks[i]);
    } else {
      marks[kept++] = marks[i];
    }
  }
  *coverage = (CliCoverage){marks, kept};
}

static char *copy_of(const skulk_value *table, const char *key) {
  return cli_format("%s", skulk_to_string(skulk_field(table, key), ""));
}

/* `facts` is of a state or a transition; or nil for the type itself. */
static CliMark mark_of(const skulk_value *type, const skulk_value *facts, const char *state_key,
                       const char *count_key) {
  return (CliMark){copy_of(type, "name"),     copy_of(type, "file"),
                   copy_of(facts, state_key), copy_of(facts, "to"),
                   copy_of(facts, "cause"),   skulk_to_number(skulk_field(facts, count_key), 0) > 0};
}

static void add_type(CliCoverage *unsorted, const skulk_value *type) {
  const skulk_value *states = skulk_field(type, "states"), *ways = skulk_field(type, "transitions");
  unsorted->marks = cli_resize(unsorted->marks, unsorted->count + 1 + states->length + ways->length, sizeof(CliMark));
  CliMark *whole = &unsorted->marks[unsorted->count], *next = whole + 1;
  *whole = mark_of(type, &(skulk_value){0}, "name", "entered");
  for (size_t i = 0; i < states->length; i++, next++) {
    *next = mark_of(type, &states->as.entries[i].value, "name", "entered");
    whole->reached |= next->reached;
  }
  for (size_t i = 0; i < ways->length; i++) *next++ = mark_of(type, &ways->as.entries[i].value, "from", "taken");
  unsorted->count = (size_t)(next - unsorted->marks);
}

void cli_coverage_add(CliCoverage *coverage, skulk_world *world, bool (*ignores)(void *user, const char *file),
                      void *user) {
  skulk_value facts;
  skulk_inspect_world(world, &facts);
  const skulk_value *listed = skulk_field(&facts, "types");
  CliList types = {0}; /* which the next inspection would end */
  for (size_t i = 0; i < listed->length; i++) cli_list_add(&types, listed->as.entries[i].value.as.string);
  CliCoverage more = {0};
  for (size_t i = 0; i < types.count; i++) {
    if (skulk_inspect_type(world, types.items[i], &facts) != SKULK_OK) continue;
    if (!ignores || !ignores(user, skulk_to_string(skulk_field(&facts, "file"), ""))) add_type(&more, &facts);
  }
  cli_coverage_merge(coverage, &more);
  cli_list_free(&types);
}

void cli_coverage_free(CliCoverage *coverage) {
  for (size_t i = 0; i < coverage->count; i++) free_mark(&coverage->marks[i]);
  free(coverage->marks);
  *coverage = (CliCoverage){0};
}

/* Of the state of the same type whose path is the first `length` bytes of `path`. */
static bool was_reached(const CliCoverage *coverage, const CliMark *like, const char *path, size_t length) {
  char none[] = "";
  CliMark wanted = {like->type, like->file, cli_format("%.*s", (int)length, path), none, none, false};
  const CliMark *found = bsearch(&wanted, coverage->marks, coverage->count, sizeof wanted, by_subject);
  free(wanted.state);
  return found && found->reached;
}

bool cli_coverage_misses(const CliCoverage *coverage, const CliMark *mark) {
  if (mark->reached) return false;
  if (*mark->to) {
    return was_reached(coverage, mark, mark->state, strlen(mark->state)) &&
           was_reached(coverage, mark, mark->to, strlen(mark->to));
  }
  const char *dot = strrchr(mark->state, '.');
  return was_reached(coverage, mark, mark->state, dot ? (size_t)(dot - mark->state) : 0);
}

void cli_coverage_write_miss(FILE *out, const CliMark *mark) {
  cli_print(out, "never %s: %s%s%s", *mark->to ? "taken" : "reached", mark->type, *mark->state ? "." : "", mark->state);
  if (*mark->to) cli_print(out, " -> %s, on %s", mark->to, mark->cause);
  fputc('\n', out);
}

void cli_coverage_write_totals(FILE *out, const CliCoverage *coverage) {
  for (const CliMark *type = coverage->marks, *mark = type; coverage->count && type < coverage->marks + coverage->count;
       type = mark) {
    size_t all[2] = {0}, reached[2] = {0};
    /* Only a type's own mark, which is its first, has neither a state nor a target. */
    for (mark++; mark < coverage->marks + coverage->count && (*mark->state || *mark->to); mark++) {
      all[*mark->to != '\0']++;
      reached[*mark->to != '\0'] += mark->reached;
    }
    if (!type->reached) continue;
    cli_print(out, "%s: %zu of %zu state%s, %zu of %zu transition%s\n", type->type, reached[0], all[0],
              cli_plural(all[0]), reached[1], all[1], cli_plural(all[1]));
  }
}
