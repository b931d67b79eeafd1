/* What the viewer has to tell: passing notices, and problems that stay up for as long as they hold. */
#ifndef SK_VIEW_PANELS_NOTICES_H
#define SK_VIEW_PANELS_NOTICES_H

#include "base/memory.h"
#include "view/paint/font.h"

enum { SK_MAX_NOTICES = 4, SK_MAX_TOLD = 64 };

typedef struct SkViewNotice {
  skulk_log_level level;
  char heading[192], text[640];
  double age;
  int count;
} SkViewNotice;

typedef struct SkViewNoticeList {
  SkViewNotice items[SK_MAX_NOTICES];
  int count, left_out;
} SkViewNoticeList;

typedef struct SkViewNotices {
  SkViewNoticeList passing;
  SkViewNoticeList faults; /* and refused files, as the world last listed them */
  SkViewNoticeList data;   /* what was wrong with the shown data in this frame */
  uint32_t told[SK_MAX_TOLD];
  size_t told_count;
  void (*log)(void *user, skulk_log_level level, const char *message);
  void *user;
} SkViewNotices;

uint32_t sk_view_hash(const void *bytes, size_t size);
/* The last part of a path. */
const char *sk_view_file_name(const char *path);

/* The same text again counts up. */
void sk_notices_add(SkViewNotices *notices, skulk_log_level level, const char *format, ...) SK_PRINTF(3, 4);
/* Logs a warning, unless it has been logged before. */
void sk_notices_tell(SkViewNotices *notices, const char *message);
void sk_notices_bad_data(SkViewNotices *notices, const char *message);
void sk_notices_read_faults(SkViewNotices *notices, skulk_world *world);
void sk_notices_age(SkViewNotices *notices, double seconds);
/* Stacks them upward from the bottom left of `area`. */
void sk_notices_draw(const SkViewNotices *notices, SkFont *font, SkRect area);

#endif
