/* Why the system refused, in its own words, for a caller that words the rest of the message. */
#ifndef SK_OS_REASON_H
#define SK_OS_REASON_H

typedef struct SkOsReason {
  char text[128];
} SkOsReason;

#endif
