/* One job on several threads. */
#ifndef SK_OS_PROGRAM_THREADS_H
#define SK_OS_PROGRAM_THREADS_H

#include <stddef.h>

/* At least 1. */
size_t sk_os_core_count(void);

typedef struct SkOsLock SkOsLock;
void sk_os_lock(SkOsLock *lock);
void sk_os_unlock(SkOsLock *lock);

/* Runs `work` on up to `count` threads, which share one lock, and waits for them all. The caller's thread is one of
 * them, so the work is done even where no other can be started. */
void sk_os_work_together(size_t count, void (*work)(void *user, SkOsLock *lock), void *user);

#endif
