#include <stdlib.h>
#include <string.h>

#include "cli/commands/soak/soak.h"

static const char *or_empty(const char *text) { return text ? text : ""; }

CliNote *cli_notes_find(const CliNotes *notes, CliNoteKind kind, const char *type, const char *state,
                        const char *place) {
  for (size_t i = 0; i < notes->count; i++) {
    CliNote *note = &notes->items[i];
    if (note->kind == kind && strcmp(note->state, or_empty(state)) == 0 && strcmp(note->type, or_empty(type)) == 0 &&
        strcmp(note->place, or_empty(place)) == 0)
      return note;
  }
  return NULL;
}

CliNote *cli_notes_add(CliNotes *notes, CliNoteKind kind, const char *type, const char *state, const char *place) {
  if (cli_notes_find(notes, kind, type, state, place)) return NULL;
  notes->items = cli_resize(notes->items, notes->count + 1, sizeof *notes->items);
  CliNote *note = &notes->items[notes->count++];
  *note = (CliNote){.kind = kind,
                    .type = cli_format("%s", or_empty(type)),
                    .state = cli_format("%s", or_empty(state)),
                    .place = cli_format("%s", or_empty(place))};
  return note;
}

void cli_notes_merge(CliNotes *all, CliNotes *more, uint64_t seed) {
  for (size_t i = 0; i < more->count; i++) {
    CliNote *note = &more->items[i];
    cli_notes_add(all, note->kind, note->type, note->state, note->place);
    CliNote *known = cli_notes_find(all, note->kind, note->type, note->state, note->place);
    if (known->seeds++ && known->seed < seed) continue;
    char *words = known->words;
    known->words = note->words;
    note->words = words;
    known->seed = seed;
    known->tick = note->tick;
  }
  cli_coverage_merge(&all->coverage, &more->coverage);
  cli_notes_free(more);
}

void cli_notes_free(CliNotes *notes) {
  for (size_t i = 0; i < notes->count; i++) {
    char *texts[] = {notes->items[i].type, notes->items[i].state, notes->items[i].place, notes->items[i].words};
    for (size_t text = 0; text < sizeof texts / sizeof *texts; text++) free(texts[text]);
  }
  free(notes->items);
  cli_coverage_free(&notes->coverage);
  *notes = (CliNotes){0};
}
