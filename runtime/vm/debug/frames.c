#include "vm/debug/frames.h"

#include <ldebug.h>
#include <lgc.h>
#include <lstate.h>

#include "vm/inner.h"

SkCalls sk_running_calls(const SkSandbox *sandbox) {
  const SkRun *run = sandbox->inner->run;
  return run ? (SkCalls){run->thread, run->outer} : (SkCalls){0};
}

static LClosure *closure_of(const CallInfo *call) { return clLvalue(s2v(call->func.p)); }

static bool is_script(const CallInfo *call) {
  return isLua(call) && closure_of(call)->p->source && getstr(closure_of(call)->p->source)[0] == '@';
}

bool sk_frame_next(SkCallFrame *frame) {
  while (frame->calls.thread) {
    frame->call = frame->call ? frame->call->previous : frame->calls.thread->ci;
    if (!frame->call) {
      const SkRun *caller = frame->calls.callers;
      frame->calls = caller ? (SkCalls){caller->thread, caller->outer} : (SkCalls){0};
    } else if (is_script(frame->call)) {
      return true;
    }
  }
  return false;
}

int sk_count_frames(SkCalls calls, const lua_State *last, int most) {
  int count = 0;
  bool reached = false;
  for (SkCallFrame frame = {calls, NULL}; count <= most && sk_frame_next(&frame); count++) {
    if (reached && frame.calls.thread != last) break;
    reached = frame.calls.thread == last;
  }
  return count;
}

const char *sk_frame_path(const SkCallFrame *frame) { return getstr(closure_of(frame->call)->p->source) + 1; }

int sk_frame_line(const SkCallFrame *frame) {
  lua_Debug facts = {.i_ci = frame->call};
  lua_getinfo(frame->calls.thread, "l", &facts);
  return facts.currentline;
}

const char *sk_frame_name(const SkCallFrame *frame, int *defined) {
  lua_Debug facts = {.i_ci = frame->call};
  lua_getinfo(frame->calls.thread, "nS", &facts);
  *defined = facts.linedefined;
  return facts.name;
}

static int place_of(const SkFrameVariable *variables, int count, const char *name) {
  int place = 0;
  while (place < count && strcmp(variables[place].name, name) != 0) place++;
  return place;
}

int sk_frame_variables(const SkCallFrame *frame, SkFrameVariable variables[SK_MAX_FRAME_VARIABLES]) {
  lua_State *thread = frame->calls.thread;
  const Proto *proto = closure_of(frame->call)->p;
  int count = 0;
  StkId slot;
  const char *name;
  for (int number = 1; (name = luaG_findlocal(thread, frame->call, number, &slot)) && slot < thread->top.p; number++) {
    if (name[0] == '(') continue;
    int place = place_of(variables, count, name);
    variables[place] = (SkFrameVariable){name, false, number};
    count += place == count;
  }
  for (int number = 0; number < proto->sizeupvalues; number++) {
    name = getstr(proto->upvalues[number].name);
    if (strcmp(name, "_ENV") != 0 && place_of(variables, count, name) == count)
      variables[count++] = (SkFrameVariable){name, true, number};
  }
  return count;
}

static TValue *local_at(const SkCallFrame *frame, int number) {
  StkId slot = NULL;
  luaG_findlocal(frame->calls.thread, frame->call, number, &slot);
  SK_ASSERT(slot);
  return s2v(slot);
}

static void push_copy(lua_State *L, const TValue *value) {
  setobj2s(L, L->top.p, value);
  L->top.p++;
}

void sk_frame_push(lua_State *L, const SkCallFrame *frame, const SkFrameVariable *variable) {
  luaL_checkstack(L, 1, NULL);
  push_copy(L, variable->is_upvalue ? closure_of(frame->call)->upvals[variable->number]->v.p
                                    : local_at(frame, variable->number));
}

void sk_frame_set(lua_State *L, const SkCallFrame *frame, const SkFrameVariable *variable) {
  const TValue *value = s2v(--L->top.p);
  if (variable->is_upvalue) {
    UpVal *upvalue = closure_of(frame->call)->upvals[variable->number];
    setobj(L, upvalue->v.p, value);
    luaC_barrier(L, upvalue, value);
  } else {
    setobj(L, local_at(frame, variable->number), value);
  }
}

int sk_frame_vararg_count(const SkCallFrame *frame) {
  return closure_of(frame->call)->p->is_vararg ? frame->call->u.l.nextraargs : 0;
}

void sk_frame_push_varargs(lua_State *L, const SkCallFrame *frame) {
  int count = sk_frame_vararg_count(frame);
  luaL_checkstack(L, count, NULL);
  for (int number = 1; number <= count; number++) push_copy(L, local_at(frame, -number));
}
