#include "cli/commands/test/journal.h"

#include <inttypes.h>
#include <skulk/inspect.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output/account.h"
#include "cli/output/json.h"

enum { HISTORY_LENGTH = 12 };

/* By skulk_event_kind, and then the runner's own. */
static const char *const KINDS[] = {"spawn",  "despawn", "state",   "emit",   "fault",
                                    "reload", "reload",  "restart", "action", "action_cancelled",
                                    "print",  "warning", "call"};

static const char *copy_bytes(CliList *owner, const char *bytes, size_t length) {
  char *copy = cli_list_keep(owner, cli_resize(NULL, length + 1, 1));
  memcpy(copy, bytes, length);
  copy[length] = '\0';
  return copy;
}

skulk_value cli_copy_value(CliList *owner, const skulk_value *value) {
  skulk_value copy = *value;
  if (value->type == SKULK_STRING) copy.as.string = copy_bytes(owner, value->as.string, value->length);
  if (value->type != SKULK_TABLE) return copy;
  skulk_entry *entries = cli_list_keep(owner, cli_resize(NULL, value->length, sizeof *entries));
  for (size_t i = 0; i < value->length; i++) {
    entries[i].key = cli_copy_value(owner, &value->as.entries[i].key);
    entries[i].value = cli_copy_value(owner, &value->as.entries[i].value);
  }
  copy.as.entries = entries;
  return copy;
}

static void add(CliJournal *journal, CliJournalNote note) {
  skulk_event *event = &note.event;
  const char **strings[] = {&event->actor_name, &event->type, &event->state,   &event->name,     &event->from,
                            &event->cause,      &event->file, &event->message, &event->traceback};
  for (size_t i = 0; i < CLI_COUNT(strings); i++) {
    if (*strings[i]) *strings[i] = copy_bytes(&journal->owned, *strings[i], strlen(*strings[i]));
  }
  event->data = cli_copy_value(&journal->owned, &event->data);
  if (journal->count == journal->room) {
    journal->room = journal->room * 2 + 64;
    journal->notes = cli_resize(journal->notes, journal->room, sizeof note);
  }
  journal->notes[journal->count++] = note;
}

void cli_journal_add_event(CliJournal *journal, const skulk_event *event) {
  if (event->kind <= SKULK_EVENT_ACTION_CANCELLED) add(journal, (CliJournalNote){KINDS[event->kind], true, *event});
}

void cli_journal_add_own(CliJournal *journal, const char *kind, const skulk_event *event) {
  add(journal, (CliJournalNote){kind, false, *event});
}

static skulk_value text_or_nil(const char *text) { return text ? skulk_string(text) : (skulk_value){0}; }

static skulk_value note_table(CliList *owner, const CliJournalNote *note) {
  const skulk_event *event = &note->event;
  const skulk_value nil = {0};
  bool is_state = strcmp(note->kind, "state") == 0;
  const struct {
    const char *key;
    skulk_value value;
  } fields[] = {
      {"tick", skulk_integer(event->tick)},
      {"kind", skulk_string(note->kind)},
      {"actor", event->actor ? skulk_actor_value(event->actor) : nil},
      {"id", event->actor ? skulk_integer((int64_t)event->actor) : nil},
      {"type", text_or_nil(event->type)},
      {"from", text_or_nil(event->from)},
      {is_state ? "to" : "state", text_or_nil(event->state)},
      {"cause", text_or_nil(event->cause)},
      {"name", text_or_nil(event->name)},
      {"data", event->data},
      {"ok", strcmp(note->kind, "reload") == 0 ? skulk_boolean(event->kind == SKULK_EVENT_RELOAD) : nil},
      {"message", text_or_nil(event->message)},
      {"file", text_or_nil(event->file)},
      {"line", event->line ? skulk_integer(event->line) : nil},
      {"traceback", text_or_nil(event->traceback)},
  };
  skulk_entry *entries = cli_list_keep(owner, cli_resize(NULL, CLI_COUNT(fields), sizeof *entries));
  size_t count = 0;
  for (size_t i = 0; i < CLI_COUNT(fields); i++) {
    if (fields[i].value.type != SKULK_NIL)
      entries[count++] = (skulk_entry){skulk_string(fields[i].key), fields[i].value};
  }
  return skulk_table(entries, count);
}

/* What is wrong with a question, to be freed; or null. */
static char *check_question(const skulk_value args[4]) {
  if (args[1].type != SKULK_NIL && args[1].type != SKULK_ACTOR)
    return cli_format("the events' actor must be an actor or nil");
  if (args[2].type != SKULK_NIL && args[2].type != SKULK_STRING) {
    return cli_format("an emit's name must be a string or nil; the actor comes second");
  }
  if (args[0].type == SKULK_NIL) return NULL;
  if (args[0].type != SKULK_STRING)
    return cli_format("the events' kind must be a string or nil; the actor comes second");
  CliHint hint = {.wrong = args[0].as.string};
  for (size_t i = 0; i < CLI_COUNT(KINDS); i++) {
    if (strcmp(hint.wrong, KINDS[i]) == 0) return NULL;
    cli_hint_offer(&hint, KINDS[i]);
  }
  if (hint.best) return cli_format("no event is of the kind '%s'; did you mean '%s'?", hint.wrong, hint.best);
  return cli_format("no event is of the kind '%s'; for an emit of that name, use t.emits", hint.wrong);
}

static bool matches(const skulk_value *wanted, const char *text) {
  return wanted->type == SKULK_NIL || (text && strcmp(wanted->as.string, text) == 0);
}

void cli_journal_answer(const CliJournal *journal, const skulk_call *call, const skulk_value args[4]) {
  char *problem = check_question(args);
  if (problem) {
    skulk_raise(call, problem);
    free(problem);
    return;
  }
  double after = skulk_to_number(&args[3], -1);
  size_t first = journal->count;
  while (first > journal->cleared && (double)journal->notes[first - 1].event.tick > after) first--;

  CliList owned = {0};
  skulk_entry *found = cli_list_keep(&owned, cli_resize(NULL, journal->count - first, sizeof *found));
  size_t count = 0;
  for (size_t i = first; i < journal->count; i++) {
    const CliJournalNote *note = &journal->notes[i];
    if (args[1].type == SKULK_ACTOR && args[1].as.actor != note->event.actor) continue;
    if (!matches(&args[0], note->kind) || !matches(&args[2], note->event.name)) continue;
    found[count] = (skulk_entry){skulk_integer((int64_t)count + 1), note_table(&owned, note)};
    count++;
  }
  skulk_value table = skulk_table(found, count);
  if (skulk_return(call, &table) != SKULK_OK) skulk_raise(call, skulk_error(call->world));
  cli_list_free(&owned);
}

static void write_present(FILE *out, skulk_world *world, skulk_actor actor) {
  skulk_pose pose;
  if (!skulk_alive(world, actor) || skulk_get_pose(world, actor, &pose) != SKULK_OK) return;
  cli_describe_actor(out, &(skulk_event){.actor = actor, .actor_name = pose.name, .type = pose.type});
  fputs(pose.faulted ? " is stopped" : " is", out);
  if (pose.state) cli_print(out, " in %s", pose.state);
  if (pose.has_body) fprintf(out, " at (%g, %g), moving at (%g, %g)", pose.x, pose.y, pose.vx, pose.vy);
  if (!pose.state && !pose.has_body) fputs(" in no state", out);
  fputc('\n', out);

  skulk_value facts;
  if (skulk_inspect_actor(world, actor, &facts) != SKULK_OK) return;
  const skulk_value *tasks = skulk_field(&facts, "tasks");
  for (size_t i = 0; i < tasks->length; i++) {
    const skulk_value *task = &tasks->as.entries[i].value;
    cli_print(out, "  %s: %s", skulk_to_string(skulk_field(task, "kind"), "task"),
              skulk_to_string(skulk_field(task, "waiting"), "ready"));
    const char *file = skulk_to_string(skulk_field(task, "file"), NULL);
    if (file) cli_print(out, " (%s:%.0f)", file, skulk_to_number(skulk_field(task, "line"), 0));
    fputc('\n', out);
  }
  if (!skulk_field(&facts, "mem")->length) return;
  fputs("  mem: ", out);
  cli_json_value(&(CliJson){.out = out}, NULL, skulk_field(&facts, "mem"));
}

static void write_note(FILE *out, const CliJournalNote *note) {
  fprintf(out, "  tick %-5" PRId64 " ", note->event.tick);
  if (note->from_world) {
    cli_describe_event(out, &note->event);
  } else {
    cli_print(out, "%s: %s", note->kind, note->event.message ? note->event.message : note->event.name);
  }
  fputc('\n', out);
}

void cli_journal_write_history(const CliJournal *journal, FILE *out, skulk_world *world, skulk_actor actor) {
  write_present(out, world, actor);
  size_t first = journal->count, shown = 0;
  while (first > 0 && shown < HISTORY_LENGTH) {
    first--;
    if (!actor || journal->notes[first].event.actor == actor) shown++;
  }
  if (shown) fputs(actor ? "its last events:\n" : "the last events:\n", out);
  for (size_t i = first; i < journal->count; i++) {
    if (!actor || journal->notes[i].event.actor == actor) write_note(out, &journal->notes[i]);
  }
}

void cli_journal_free(CliJournal *journal) {
  free(journal->notes);
  cli_list_free(&journal->owned);
  *journal = (CliJournal){0};
}
