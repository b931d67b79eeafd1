/* What a task can be asleep in. Each kind is a row of the table in waits.c. */
#ifndef SK_SCRIPT_RUN_WAITS_H
#define SK_SCRIPT_RUN_WAITS_H

#include "script/run/durations.h"
#include "script/types.h"

/* Saves hold these numbers. */
typedef enum SkWaitKind {
  SK_WAIT_NONE, /* running, or about to */
  SK_WAIT_TICK,
  SK_WAIT_TIME,
  SK_WAIT_EVENT,
  SK_WAIT_MOVE,
  SK_WAIT_RACE,
  SK_WAIT_ALL,
  SK_WAIT_ACTION,
  SK_WAIT_WAKE, /* what it waited for has happened, and its results are on its stack */
  SK_WAIT_STRIKE,
  SK_WAIT_KINDS
} SkWaitKind;

typedef struct SkWait {
  uint8_t kind; /* SkWaitKind */
  SkName name;  /* of a time, an event, an action or a strike's sensor; otherwise 0, as it is when awaiting several */
  union {
    struct {
      int64_t ticks; /* its whole length */
    } time;
    struct {
      uint64_t turn; /* in which it began */
    } event;
    struct {
      uint64_t turn;
      int left;
    } branches;
    struct {
      uint64_t id;
      bool untold; /* it has come from a save, and the host has yet to be asked for it */
    } action;
    struct {
      bool has_been_live; /* for a step */
    } strike;
  };
} SkWait;

enum { SK_NOT_YET = -1 };

/* All but `describe` may be null. */
typedef struct SkWaitClass {
  /* Lists the task wherever this wait is looked for, and takes it off again, however the wait ends. */
  void (*begin)(SkScript *script, SkTask *task);
  void (*stop)(SkScript *script, SkTask *task);
  /* Before `stop`, if the task is being cancelled. */
  void (*cancel)(SkScript *script, SkTask *task);
  /* Its alarm has rung: pushes what the call gives, and gives their count; or sets it again, and gives SK_NOT_YET. */
  int (*expire)(lua_State *L, SkTask *task);
  /* Its own fields. Its name and its alarm are coded for it. */
  void (*code)(SkCodec *codec, SkWait *wait);
  /* In words that follow "waiting for". */
  void (*describe)(const SkScript *script, const SkTask *task, SkBuffer *text);
  enum { SK_ALARM_NEVER, SK_ALARM_MAYBE, SK_ALARM_ALWAYS } alarm;
  bool is_timed; /* its alarm counts the actor's own time, and what it has `left` is carried on */
} SkWaitClass;

extern const SkWaitClass sk_wait_classes[SK_WAIT_KINDS];

static inline bool sk_wait_suits_alarm(const SkWait *wait, bool is_set) {
  return sk_wait_classes[wait->kind].alarm != (is_set ? SK_ALARM_NEVER : SK_ALARM_ALWAYS);
}

/* A task that awaits several events has an array of their names at this index of its stack. */
enum { SK_AWAITED_LIST = 2, SK_MAX_AWAITED = 32 };
bool sk_task_awaits(const SkScript *script, const SkTask *task, SkName event);

/* Pushes what a move gives its caller, and gives their count. */
int sk_push_outcome(lua_State *L, SkOutcome outcome);

#endif
