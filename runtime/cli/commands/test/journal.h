/* All that has happened in a test case, kept for its questions and for the report of its failure. */
#ifndef SK_CLI_COMMANDS_TEST_JOURNAL_H
#define SK_CLI_COMMANDS_TEST_JOURNAL_H

#include <skulk/skulk.h>

#include "cli/common/text.h"

/* A copy of a value that lasts as long as `owner`. */
skulk_value cli_copy_value(CliList *owner, const skulk_value *value);

typedef struct CliJournalNote {
  const char *kind;  /* as a test names it */
  bool from_world;   /* false for what the runner saw itself: a print, a warning, a call */
  skulk_event event; /* its own `kind` counts only if it is from the world */
} CliJournalNote;

/* Start from all zeros. */
typedef struct CliJournal {
  CliJournalNote *notes;
  size_t count, room;
  size_t cleared; /* how many notes questions no longer see */
  CliList owned;
} CliJournal;

void cli_journal_add_event(CliJournal *journal, const skulk_event *event);
void cli_journal_add_own(CliJournal *journal, const char *kind, const skulk_event *event);

/* Answers world:call(NAME, kind, actor, name, after_tick), whose arguments may each be nil. */
void cli_journal_answer(const CliJournal *journal, const skulk_call *call, const skulk_value args[4]);

/* What an actor is doing now and its last events; or, for actor 0, the last events of all. */
void cli_journal_write_history(const CliJournal *journal, FILE *out, skulk_world *world, skulk_actor actor);

void cli_journal_free(CliJournal *journal);

#endif
