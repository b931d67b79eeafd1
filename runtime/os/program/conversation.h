/* Standard input and output, taken over for a protocol. What the program prints meanwhile, to either of its streams, is
 * kept for it to pass on. A process has one such conversation at most. */
#ifndef SK_OS_PROGRAM_CONVERSATION_H
#define SK_OS_PROGRAM_CONVERSATION_H

#include "base/bytes.h"

bool sk_os_begin_conversation(void);
/* Gives the streams back. */
void sk_os_end_conversation(void);

/* The count of bytes, 0 if none came in `seconds` or a signal did, or -1 at the end. */
ptrdiff_t sk_os_hear(void *bytes, size_t size, double seconds);
bool sk_os_say(const void *bytes, size_t size);
/* Appends what has been printed since the last time. */
void sk_os_take_printed(SkBuffer *text);

#endif
