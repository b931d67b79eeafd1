/* What a host says of its bodies, as the bytes of an entry. */
#ifndef SK_WORLD_RECORD_REPORTS_H
#define SK_WORLD_RECORD_REPORTS_H

#include "base/value.h"

typedef struct SkReports {
  const skulk_report *bodies;
  size_t body_count;
  const skulk_contact *contacts;
  size_t contact_count;
} SkReports;

/* Their ids and numbers must have been checked. */
void sk_reports_put(SkBuffer *buffer, SkReports reports);
/* The arrays lie in `arena`. False if they are malformed, or there is no memory. */
bool sk_reports_get(SkReader reader, SkArena *arena, SkReports *reports);

#endif
