/* Running a debugger's Lua as if it were written in a frame. Besides the frame's variables it may name `self`, `mem`
 * and `params`, and the two below, which no script is likely to hide. */
#ifndef SK_SCRIPT_DEBUG_EVALUATE_H
#define SK_SCRIPT_DEBUG_EVALUATE_H

#include "script/debug/points.h"

#define SK_NAME_OF_ACTOR "_ACTOR"
#define SK_NAME_OF_KEY "_KEY" /* _KEY(t, n) is the nth key that `pairs` gives */

enum { SK_LONGEST_CODE = 64 << 10 };

/* A frame, counting from the innermost. One that is not there has no variables. */
typedef struct SkViewpoint {
  SkStrand strand;
  int frame;
} SkViewpoint;

bool sk_viewpoint_frame(const SkScript *script, const SkPoint *point, SkViewpoint viewpoint, SkCallFrame *frame);

typedef enum SkLicence {
  SK_MAY_READ,      /* an expression, which is given up before any call that could have an effect */
  SK_MAY_DO_ALL,    /* an expression, for a stage that will be put back */
  SK_MAY_SET_VALUES /* statements, which may not act on the world or make a function */
} SkLicence;

typedef struct SkEvaluation {
  const SkPoint *point;
  SkViewpoint viewpoint;
  const char *code;
  /* If not null, it is given the results, which are the top `count` values. */
  void (*take)(lua_State *L, int count, void *user);
  void *user;
  SkBuffer *printed; /* if not null, it gets the lines that the code prints */

  bool refused; /* it went beyond its licence */
  SkError error;
} SkEvaluation;

bool sk_evaluate(SkScript *script, SkEvaluation *evaluation, SkLicence licence);
/* Whether `code` compiles as statements, and not as an expression. */
bool sk_is_statement(SkScript *script, const char *code);

#endif
