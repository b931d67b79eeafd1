/* Turns an errno into words. */
#ifndef SK_OS_POSIX_REFUSAL_H
#define SK_OS_POSIX_REFUSAL_H

#include <stdbool.h>
#include <string.h>

#include "os/reason.h"

/* `reason` may be null. Returns false, for `return sk_posix_refuse(...)`. */
static inline bool sk_posix_refuse(SkOsReason *reason, int code) {
  if (!reason) return false;
  reason->text[0] = '\0';
  (void)strerror_r(code, reason->text, sizeof reason->text);
  return false;
}

#endif
