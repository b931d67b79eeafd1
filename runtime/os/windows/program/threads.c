#include "os/program/threads.h"

#include <stdlib.h>

#include "os/windows/system.h"

enum { STACK_BYTES = 8 << 20 };

typedef struct Crew {
  void (*work)(void *user, SkOsLock *lock);
  void *user;
  SRWLOCK lock; /* what an SkOsLock is here */
} Crew;

size_t sk_os_core_count(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwNumberOfProcessors > 1 ? system.dwNumberOfProcessors : 1;
}

void sk_os_lock(SkOsLock *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }
void sk_os_unlock(SkOsLock *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }

static DWORD WINAPI take_part(void *context) {
  Crew *job = context;
  job->work(job->user, (SkOsLock *)&job->lock);
  return 0;
}

void sk_os_work_together(size_t count, void (*work)(void *user, SkOsLock *lock), void *user) {
  Crew job = {.work = work, .user = user, .lock = SRWLOCK_INIT};
  HANDLE *threads = count > 1 ? calloc(count - 1, sizeof *threads) : NULL;
  size_t started = 0;
  for (; threads && started + 1 < count; started++) {
    threads[started] = CreateThread(NULL, STACK_BYTES, take_part, &job, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!threads[started]) break;
  }
  take_part(&job);
  while (started--) {
    WaitForSingleObject(threads[started], INFINITE);
    CloseHandle(threads[started]);
  }
  free(threads);
}
