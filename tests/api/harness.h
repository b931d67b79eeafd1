/* A host for tests of the public API. It counts its allocations, and keeps the log and a line for each event. */
#ifndef TESTS_API_HARNESS_H
#define TESTS_API_HARNESS_H

#include <math.h>
#include <setjmp.h>
#include <skulk/inspect.h>
#include <skulk/record.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Text {
  char *bytes;
  size_t length, capacity;
} Text;

#ifdef __MINGW32__ /* where plain `printf` means Microsoft's old one */
__attribute__((format(gnu_printf, 2, 3)))
#else
__attribute__((format(printf, 2, 3)))
#endif
void text_add(Text *text, const char *format, ...);
const char *text_of(const Text *text);
void text_clear(Text *text);
/* How many times `part` occurs. */
size_t text_count(const Text *text, const char *part);

typedef struct Host {
  skulk_world *world;
  Text log; /* each message, and a newline */
  /* A line for each: "spawn WHO", "despawn WHO", "state WHO TO", "emit WHO NAME" with any number or string after it,
   * "fault WHO STATE MESSAGE", "reload FILE", "refused MESSAGE", "restart", "action WHO NAME", "cancelled WHO NAME".
   * WHO is the actor's name, or else its type, or "world". */
  Text events;
  size_t faults;
  size_t bytes, peak_bytes, allocations;
  size_t refuse_at; /* the allocation to refuse, counted from 1; or 0 */
} Host;

/* Options that send a world's memory and log to `host`. */
skulk_options host_options(Host *host);
/* `limits` may be null; its callbacks are ignored. */
Host *host_new(const skulk_options *limits);
/* At the start of what the other has recorded. */
Host *host_replaying(Host *recorded);
/* Fails the test if the world leaked. */
void host_free(Host *host);

skulk_status host_try_source(Host *host, const char *path, const char *text);
skulk_status host_try_scene(Host *host, const char *text); /* as scene.lua */
/* These fail the test if the call fails. */
void host_source(Host *host, const char *path, const char *text);
void host_scene(Host *host, const char *text);
void host_step(Host *host, int ticks);
/* Notes the events of a step that the test ran itself. */
void host_read_events(Host *host);
skulk_pose host_pose(Host *host, const char *name);
/* A number in the mem of the actor of that name, or of the world for null; 0 if there is none. */
double host_mem(Host *host, const char *name, const char *key);

/* xorshift, for tests that choose at random. The state must not be 0. */
uint64_t dice_roll(uint64_t *state, uint64_t sides);
double dice_between(uint64_t *state, double low, double high);

#define assert_ok(host, call)                                                      \
  do {                                                                             \
    if ((call) != SKULK_OK) fail_msg("%s: %s", #call, skulk_error((host)->world)); \
  } while (0)

#define assert_has(text, part)                                               \
  do {                                                                       \
    if (!strstr(text, part)) fail_msg("no \"%s\" in:\n%.4000s", part, text); \
  } while (0)

#define assert_near(value, wanted, slack)                                                         \
  do {                                                                                            \
    if (!(fabs((value) - (wanted)) <= (slack))) fail_msg("%s is %.17g", #value, (double)(value)); \
  } while (0)

#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
