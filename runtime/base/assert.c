#include "base/assert.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef SKULK_CHECKS
void sk_assert_failed(const char *file, int line, const char *condition) {
  (void)fprintf(stderr, "%s:%d: an invariant of Skulk's is broken: %s\n", file, line, condition);
  abort();
}
#endif
