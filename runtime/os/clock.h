/* Real time. */
#ifndef SK_OS_CLOCK_H
#define SK_OS_CLOCK_H

/* Seconds on a clock that never goes back. The simulation must never depend on it. */
double sk_os_seconds(void);

/* A signal ends the sleep early. */
void sk_os_sleep(double seconds);

#endif
