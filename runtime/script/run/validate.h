/* What holds of each part of a stage between two ticks. Each function only asserts. */
#ifndef SK_SCRIPT_RUN_VALIDATE_H
#define SK_SCRIPT_RUN_VALIDATE_H

#include "script/types.h"

void sk_validate_turn(SkScript *script);
void sk_validate_modules(SkScript *script);
void sk_validate_scheduler(SkScript *script);
void sk_validate_faults(SkScript *script);
void sk_validate_agents(SkScript *script);

#endif
