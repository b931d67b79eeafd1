#include "os/program/threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* As much as a main thread has, where the default may be far less. */
enum { STACK_BYTES = 8 << 20 };

struct SkOsLock {
  pthread_mutex_t mutex;
};

typedef struct SharedJob {
  void (*work)(void *user, SkOsLock *lock);
  void *user;
  SkOsLock lock;
} SharedJob;

size_t sk_os_core_count(void) {
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
  return cores > 1 ? (size_t)cores : 1;
}

void sk_os_lock(SkOsLock *lock) { pthread_mutex_lock(&lock->mutex); }
void sk_os_unlock(SkOsLock *lock) { pthread_mutex_unlock(&lock->mutex); }

static void *take_part(void *context) {
  SharedJob *job = context;
  job->work(job->user, &job->lock);
  return NULL;
}

void sk_os_work_together(size_t count, void (*work)(void *user, SkOsLock *lock), void *user) {
  SharedJob job = {.work = work, .user = user};
  pthread_t *threads = count > 1 ? calloc(count - 1, sizeof *threads) : NULL;
  pthread_attr_t attributes;
  size_t started = 0;
  pthread_mutex_init(&job.lock.mutex, NULL);
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  while (threads && started + 1 < count && pthread_create(&threads[started], &attributes, take_part, &job) == 0)
    started++;
  take_part(&job);
  while (started) pthread_join(threads[--started], NULL);
  pthread_attr_destroy(&attributes);
  pthread_mutex_destroy(&job.lock.mutex);
  free(threads);
}
