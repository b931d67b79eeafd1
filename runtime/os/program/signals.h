/* Signals, which act on the whole process. */
#ifndef SK_OS_PROGRAM_SIGNALS_H
#define SK_OS_PROGRAM_SIGNALS_H

#include <stdbool.h>

/* From now on Ctrl-C, a hang-up or a request to end only makes sk_os_interrupted() true. */
void sk_os_catch_interrupts(void);
bool sk_os_interrupted(void);
void sk_os_forget_interrupt(void);

#endif
