#include "os/locale.h"

#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Windows has no locale to put on and take off. So this notes the host's, and each second use puts that back. The old
 * msvcrt.dll has one locale for all threads. */
typedef struct Switch {
  bool is_on;
  int hosts_mode;
  char *hosts_name; /* null if that was "C" already */
} Switch;

void *sk_os_locale_new(void) { return calloc(1, sizeof(Switch)); }
void sk_os_locale_free(void *locale) { free(locale); }

static void turn_on(Switch *state) {
  const char *name = setlocale(LC_ALL, NULL);
  state->hosts_name = name && strcmp(name, "C") != 0 ? _strdup(name) : NULL;
  if (!state->hosts_name) return;
  state->hosts_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  (void)setlocale(LC_ALL, "C");
}

static void turn_off(Switch *state) {
  if (!state->hosts_name) return;
  (void)setlocale(LC_ALL, state->hosts_name);
  if (state->hosts_mode == _DISABLE_PER_THREAD_LOCALE) _configthreadlocale(_DISABLE_PER_THREAD_LOCALE);
  free(state->hosts_name);
}

void *sk_os_locale_use(void *locale) {
  Switch *state = locale;
  if (!state) return NULL;
  state->is_on = !state->is_on;
  if (state->is_on) {
    turn_on(state);
  } else {
    turn_off(state);
  }
  return state;
}
