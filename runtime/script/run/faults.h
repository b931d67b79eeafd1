/* Stopping one actor, and telling the host. */
#ifndef SK_SCRIPT_RUN_FAULTS_H
#define SK_SCRIPT_RUN_FAULTS_H

#include "script/types.h"

/* The actors that are stopped at one line. */
typedef struct SkFault {
  char *file, *message, *traceback, *culprit;
  int line;
  uint32_t first_actor;
  size_t count, total, logged;
} SkFault;

typedef struct SkFaults {
  SK_ARRAY(SkFault *) lines;
  size_t actors;
  bool to_log;
} SkFaults;

/* Logs the faults that are new, one message for each line. */
void sk_faults_log(SkScript *script);
/* Stops an actor for the error that a thread ended with. Its cleanup runs in sk_agent_settle(). */
void sk_fault_thread(lua_State *L, SkAgent *agent, lua_State *thread);
/* The same, placed in the function `reference` (for LUA_NOREF, its state's `run`), at `word` if that is not null. */
void sk_fault_at(lua_State *L, SkAgent *agent, int reference, const char *word, const char *format, ...)
    SK_PRINTF(5, 6);
/* Marks it as faulted, with no event. */
void sk_agent_stop(SkScript *script, SkAgent *agent);
/* Counts one that is stopped already. */
void sk_fault_list(SkScript *script, SkAgent *agent, const SkError *error, const char *traceback);
void sk_agent_revive(SkScript *script, SkAgent *agent);
void sk_fault_clear(SkScript *script, SkAgent *agent);
void sk_faults_free(SkScript *script);
/* Where the function `reference` is defined. */
bool sk_function_place(lua_State *L, int reference, const char **file, int *line);

#endif
