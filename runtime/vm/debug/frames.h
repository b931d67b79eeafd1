/* The calls that are open on a thread, and their variables. Nothing here touches that thread's stack, so it may be
 * running, asleep or dead of an error. */
#ifndef SK_VM_DEBUG_FRAMES_H
#define SK_VM_DEBUG_FRAMES_H

#include "vm/sandbox.h"

/* A thread, and the running ones that wait for it. All zeros has no frames. */
typedef struct SkCalls {
  lua_State *thread;
  const struct SkRun *callers;
} SkCalls;

/* Of the thread that is running. Take it outside sk_sandbox_protect(). */
SkCalls sk_running_calls(const SkSandbox *sandbox);

/* A call of a script's function. It is good until its thread runs. */
typedef struct SkCallFrame {
  SkCalls calls;
  struct CallInfo *call;
} SkCallFrame;

/* Start from `{calls}`. Goes to the innermost frame, and then each time to its caller. False when there is none. */
bool sk_frame_next(SkCallFrame *frame);
/* Counts frames, out to the end of the thread `last` if that is not null. It gives up once it has passed `most`. */
int sk_count_frames(SkCalls calls, const lua_State *last, int most);

const char *sk_frame_path(const SkCallFrame *frame);
int sk_frame_line(const SkCallFrame *frame);
/* What its caller called it, or null. `defined` is the line at which it begins, and 0 for a file's top level. */
const char *sk_frame_name(const SkCallFrame *frame, int *defined);

typedef struct SkFrameVariable {
  const char *name;
  bool is_upvalue;
  int number;
} SkFrameVariable;

enum { SK_MAX_FRAME_VARIABLES = 200 + 255 };

/* Those that its code could name where it is: the locals in order, and then the upvalues. Gives their count. */
int sk_frame_variables(const SkCallFrame *frame, SkFrameVariable variables[SK_MAX_FRAME_VARIABLES]);
void sk_frame_push(lua_State *L, const SkCallFrame *frame, const SkFrameVariable *variable);
/* Pops the value. */
void sk_frame_set(lua_State *L, const SkCallFrame *frame, const SkFrameVariable *variable);
int sk_frame_vararg_count(const SkCallFrame *frame);
void sk_frame_push_varargs(lua_State *L, const SkCallFrame *frame);

#endif
