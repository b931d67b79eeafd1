/* What happens, in words: one line an event. */
#ifndef SK_CLI_OUTPUT_ACCOUNT_H
#define SK_CLI_OUTPUT_ACCOUNT_H

#include <skulk/skulk.h>
#include <stdio.h>

/* Such as "zombie #3 goes from walk to chase on eyes.stay", with no end of line. */
void cli_describe_event(FILE *out, const skulk_event *event);
/* Such as "zombie #3", from the event's `actor`, `actor_name` and `type`. */
void cli_describe_actor(FILE *out, const skulk_event *event);

/* A whole line with the time. Call it straight after the tick, since it says where the actor now is. */
void cli_account_event(FILE *out, skulk_world *world, const skulk_event *event);

#endif
