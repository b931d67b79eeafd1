/* Makes up behaviours from the whole of the script API and of Lua. A new feature gets a row in inventor.c. */
#ifndef TESTS_API_INVENTOR_H
#define TESTS_API_INVENTOR_H

#include "harness.h"

/* Edits that change nothing above any actor's place, and nothing that an actor does. */
typedef enum Edit { EDIT_COMMENTS = 1, EDIT_STATE = 2, EDIT_HELPER = 4, EDIT_BELOW = 8, EDIT_ALL = 15 } Edit;

/* The scene spawns the type "made", which requires "kit". The host must have the action "wave", whose data is the tick
 * at which to finish it, and the function "echo". */
extern const char invented_scene[];
void invent_behaviour(Text *text, uint64_t seed, unsigned edits);
void invent_kit(Text *text, unsigned edits);

#endif
