/* Telling how an edit went: how many actors kept their place, and which lines made the others start again. */
#include "script/code/adoption.h"
#include "script/inspect/inspect.h"
#include "script/script.h"

void sk_edit_report_print(const SkScript *script, SkBuffer *text) {
  const SkEditReport *report = &script->code.last_edit;
  sk_print(text, report->kept == 1 ? "%zu actor kept its place" : "%zu actors kept their place", report->kept);
  if (report->restarted) sk_print(text, ", and %zu started again because of", report->restarted);
  for (size_t i = 0; i < report->cause_count; i++) {
    const char *file = sk_text_of(script, report->causes[i].file);
    sk_print(text, "%s %s:%d", i ? "," : "", file ? sk_path_name(file) : "?", report->causes[i].line);
  }
}

skulk_value sk_edit_report_value(const SkScript *script, SkArena *arena) {
  const SkEditReport *report = &script->code.last_edit;
  SkTable facts = {.arena = arena}, causes = {.arena = arena};
  for (size_t i = 0; i < report->cause_count; i++) {
    SkTable cause = {.arena = arena};
    sk_table_set(&cause, "file", sk_name_value(script, report->causes[i].file, arena));
    sk_table_set(&cause, "line", skulk_integer(report->causes[i].line));
    sk_table_set(&cause, "count", skulk_integer((int64_t)report->causes[i].count));
    sk_table_append(&causes, sk_table_value(&cause));
  }
  sk_table_set(&facts, "kept", skulk_integer((int64_t)report->kept));
  sk_table_set(&facts, "restarted", skulk_integer((int64_t)report->restarted));
  sk_table_set(&facts, "causes", sk_table_value(&causes));
  return sk_table_value(&facts);
}
