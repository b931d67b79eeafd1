#include "os/locale.h"

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

void *sk_os_locale_new(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }

void sk_os_locale_free(void *locale) {
  if (locale) freelocale(locale);
}

void *sk_os_locale_use(void *locale) { return uselocale(locale); }
