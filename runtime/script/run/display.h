/* What an actor shows that has an age: its states, its strings and its telegraphs. Ages run on the actor's own time,
 * so that an animation keeps step with the waits beside it. Nothing in the simulation reads them. */
#ifndef SK_SCRIPT_RUN_DISPLAY_H
#define SK_SCRIPT_RUN_DISPLAY_H

#include "base/codec.h"
#include "script/types.h"

enum { SK_MAX_TEXTS = 32, SK_MAX_TELEGRAPHS = 16 };

typedef enum SkCueKind { SK_CUE_STATE, SK_CUE_TEXT, SK_CUE_TELEGRAPH } SkCueKind;

typedef struct SkTelegraph {
  double radius, angle, length, width;
  double seconds;     /* 0: until its state ends */
  bool placed, aimed; /* or else it follows the actor's position, or its facing */
  SkVec at;
  double facing;
} SkTelegraph;

typedef struct SkCue {
  uint8_t kind;
  uint16_t level;         /* of the scope that it ends with; a text has none */
  SkName name, text;      /* a telegraph's text is its colour */
  double age;             /* in ticks, at `settled` */
  SkTelegraph *telegraph; /* owned */
} SkCue;

/* An actor that has none has had nothing but states, whose ages are those of their scopes. */
typedef struct SkDisplay {
  int64_t settled; /* the tick that ages run on from, which in a pause is its end */
  SkCue *cues;     /* oldest first */
  uint32_t count, capacity;
} SkDisplay;

typedef struct SkDisplayRoom {
  skulk_shown_text texts[SK_MAX_TEXTS];
  skulk_telegraph telegraphs[SK_MAX_TELEGRAPHS];
} SkDisplayRoom;

/* Call it just before a time scale or an interruption changes the pace of its ages, and just after a pause does. */
void sk_display_settle(SkScript *script, SkAgent *agent);
/* Call these once the top scope has been added, and before it is taken away. */
void sk_display_enter(SkScript *script, SkAgent *agent);
void sk_display_leave(SkScript *script, SkAgent *agent);

/* A `text` of 0 removes it. False if it shows too many already. */
bool sk_display_text(SkScript *script, SkAgent *agent, SkName name, SkName text);
/* Past the limit, the oldest goes. */
void sk_display_telegraph(SkScript *script, SkAgent *agent, int level, const SkTelegraph *telegraph, SkName color);
void sk_display_clear_telegraphs(SkScript *script, SkAgent *agent, int level);

skulk_display sk_display_read(const SkScript *script, const SkAgent *agent, SkDisplayRoom *room);
/* After its scopes. */
void sk_display_code(SkCodec *codec, SkScript *script, SkAgent *agent);
bool sk_display_is_sound(const SkAgent *agent);
void sk_display_mark_names(SkNames *names, const SkAgent *agent);
void sk_display_free(SkScript *script, SkAgent *agent);

#endif
