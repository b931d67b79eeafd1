/* Living actors take edited code. A reload and a load both end this way, once the new behaviours are in `staged`. */
#ifndef SK_SCRIPT_CODE_ADOPTION_H
#define SK_SCRIPT_CODE_ADOPTION_H

#include "script/code/behaviour.h"
#include "vm/edit.h"

typedef struct SkAdopter {
  SkAgent *agent;
  SkBehaviour *behaviour; /* its type's next; or null */
  SkRig *rig;             /* by that */
  bool keeps_place, wound_down;
} SkAdopter;

/* All zeros to begin with. Every step may raise. */
typedef struct SkAdoption {
  SK_ARRAY(SkRevision) revisions; /* the caller lists these */
  bool revives;                   /* faulted actors */
  bool skips_exits;               /* of states that have gone, whose code is not there to run */
  SK_ARRAY(SkAdopter) actors;
  SkEdit *edit;
  int edited_keys; /* a stack index: see push_edited() */
} SkAdoption;

/* This comes first. It keeps a value on the stack until the last step. */
void sk_adoption_begin(lua_State *L, SkAdoption *adoption);
/* Works out the actors' new bodies, which runs scripts, and changes nothing. */
void sk_adoption_plan(lua_State *L, SkAdoption *adoption);
/* Decides who keeps their place, fills in the script's `last_edit`, and installs the new types. `prepare` may be null.
 */
void sk_adoption_judge(lua_State *L, SkAdoption *adoption, void (*prepare)(void *user, SkEdit *edit), void *user);
/* Lets the others clean up in their old code. A load has none, and leaves this out. */
void sk_adoption_wind_down(lua_State *L, SkAdoption *adoption);
/* Takes the heap over to the new code. False if a coroutine from a save proves corrupt. */
bool sk_adoption_carry(lua_State *L, SkAdoption *adoption);
/* After both the plan and the carrying. */
void sk_adoption_apply(lua_State *L, SkAdoption *adoption);
void sk_adoption_free(SkScript *script, SkAdoption *adoption);

/* The script's `last_edit`, as words that follow a colon, and as data. */
void sk_edit_report_print(const SkScript *script, SkBuffer *text);
skulk_value sk_edit_report_value(const SkScript *script, SkArena *arena);

#endif
