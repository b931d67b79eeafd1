/* What scripts need of the host. It outlives a restart. */
#ifndef SK_SCRIPT_HOST_H
#define SK_SCRIPT_HOST_H

#include "base/error.h"
#include "base/names.h"

struct SkPoint;

typedef struct SkHost {
  void *user;
  void (*log)(void *user, skulk_log_level level, const char *text, size_t length);
  /* Calls a registered function with `count` packed arguments, and appends its packed result. */
  bool (*call)(void *user, const char *name, uint32_t actor, SkReader args, size_t count, SkBuffer *result,
               SkError *error);
  /* Null unless a debugger or a replay wants them: see debug/points.h. */
  void (*pass)(void *user, const struct SkPoint *point);
  SkNames names;        /* its own, of inputs, actions and functions: their numbers mean nothing to a stage */
  SkMap inputs;         /* by name: the bits of a double */
  SkMap actions;        /* by name */
  uint64_t last_action; /* here, so that no id is used again after a restart */
  uint32_t tracking;
} SkHost;

#endif
