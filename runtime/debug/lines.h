/* Following a line from one version of a file to another. Line endings and a BOM make no difference. */
#ifndef SK_DEBUG_LINES_H
#define SK_DEBUG_LINES_H

#include "base/bytes.h"

bool sk_same_lines(const SkBuffer *a, const SkBuffer *b);
/* The number in `to` of the line that has that number in `from`. */
int sk_follow_line(SkMemory *memory, const SkBuffer *from, const SkBuffer *to, int line);

#endif
