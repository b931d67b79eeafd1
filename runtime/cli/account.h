/* What happens, in words: one line an event. */
#ifndef SK_CLI_ACCOUNT_H
#define SK_CLI_ACCOUNT_H

#include <skulk/skulk.h>
#include <stdio.h>

/* Call it straight after the tick, since it says where the actor now is. */
void cli_account_event(FILE *out, skulk_world *world, const skulk_event *event);

#endif
