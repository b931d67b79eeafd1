/* skulk soak: one scene under many seeds, watched for what goes wrong. */
#ifndef SK_CLI_COMMANDS_SOAK_SOAK_H
#define SK_CLI_COMMANDS_SOAK_SOAK_H

#include "cli/output/coverage.h"
#include "cli/session/inputs.h"
#include "cli/session/setup.h"

typedef struct CliSoak {
  const char *scene;
  CliSetup setup;
  CliInputs inputs;
  int64_t ticks;
  double stuck_seconds;    /* 0: do not look */
  int64_t flicker_changes; /* likewise */
  bool random_input;
  int64_t tries;
} CliSoak;

typedef enum CliNoteKind {
  CLI_NOTE_FAULT,
  CLI_NOTE_STUCK,
  CLI_NOTE_FLICKER,
  /* These are findings only once every seed has been heard. */
  CLI_NOTE_AWAITING, /* at the end, for a long while, in a state that is meant to be left */
  CLI_NOTE_LEFT,
  CLI_NOTE_UNSET_INPUT /* a script read one that nothing sets */
} CliNoteKind;

/* Something seen of one state of one type. Notes that agree in their first four fields are the same. */
typedef struct CliNote {
  CliNoteKind kind;
  char *type, *state, *place; /* each may be empty */
  char *words;                /* these three are of the lowest seed's first time */
  uint64_t seed;
  int64_t tick;
  uint64_t seeds; /* how many saw it */
} CliNote;

/* All zeros is empty. */
typedef struct CliNotes {
  CliNote *items;
  size_t count;
  CliCoverage coverage;
} CliNotes;

/* Null if there is none. */
CliNote *cli_notes_find(const CliNotes *notes, CliNoteKind kind, const char *type, const char *state,
                        const char *place);
/* Adds a note to be filled in, or gives null if the same is there already. A null string counts as empty. */
CliNote *cli_notes_add(CliNotes *notes, CliNoteKind kind, const char *type, const char *state, const char *place);
/* Adds one seed's notes to those of all, and empties them. */
void cli_notes_merge(CliNotes *all, CliNotes *more, uint64_t seed);
void cli_notes_free(CliNotes *notes);

/* With no scene yet. Null means that a message has been printed. */
skulk_world *cli_soak_world(const CliSoak *soak, uint64_t seed);

typedef struct CliBot CliBot;
CliBot *cli_bot_new(const CliSoak *soak, uint64_t seed);
/* Sets what scripts should read in each `tick` in turn, from 1. It depends on nothing but the soak and the seed. */
void cli_bot_apply(CliBot *bot, skulk_world *world, int64_t tick);
void cli_bot_free(CliBot *bot);

/* Runs one seed for `ticks`, on any thread. `recording` may be null. False means that a message has been printed: with
 * `strictly`, that includes a scene that does not load, which is otherwise a fault. */
bool cli_soak_seed(const CliSoak *soak, uint64_t seed, int64_t ticks, const char *recording, bool strictly,
                   CliNotes *notes);

#endif
