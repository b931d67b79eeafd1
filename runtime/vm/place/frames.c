/* The calls that are open on a suspended thread. Lua's VM trusts them as it trusts its own compiler, so those from a
 * save are checked against the code, and nothing that can be worked out from the code is taken from the save. */
#include "vm/place/natives.h"

static int pc_of(const CallInfo *frame) { return pcRel(frame->u.l.savedpc, ci_func(frame)->p); }

static int live_locals(const Proto *proto, int pc) {
  int count = 0;
  for (int i = 0; i < proto->sizelocvars; i++) count += proto->locvars[i].startpc <= pc && pc < proto->locvars[i].endpc;
  return count;
}

bool sk_has_ghosts(const lua_State *thread) {
  for (const CallInfo *frame = thread->ci; frame != &thread->base_ci; frame = frame->previous) {
    if (isLua(frame) && sk_is_ghost(ci_func(frame)->p)) return true;
  }
  return false;
}

StkId sk_end_of_known_slots(const CallInfo *frame) {
  if (!isLua(frame)) return getcistrecst(frame) ? frame->func.p + 2 : NULL;
  const Proto *proto = ci_func(frame)->p;
  if (sk_is_ghost(proto)) return NULL;
  OpCode op = GET_OPCODE(frame->u.l.savedpc[-1]);
  if (op == OP_CALL || op == OP_TAILCALL || op == OP_TFORCALL) return NULL;
  return frame->func.p + 1 + live_locals(proto, pc_of(frame));
}

/* Null if the register holds no live local. */
static const LocVar *local_in(const Proto *proto, int pc, ptrdiff_t reg) {
  for (const LocVar *local = proto->locvars; local && local < proto->locvars + proto->sizelocvars; local++) {
    if (local->startpc <= pc && pc < local->endpc && reg-- == 0) return local;
  }
  return NULL;
}

/* Lua closes a local's upvalue only if it knows of a capture. A local function is made just before its own scope. */
static bool is_captured(const Proto *proto, int pc, ptrdiff_t reg) {
  const LocVar *local = local_in(proto, pc, reg);
  for (int at = local && local->startpc ? local->startpc - 1 : 0; local && at < local->endpc; at++) {
    if (GET_OPCODE(proto->code[at]) != OP_CLOSURE) continue;
    const Proto *inner = proto->p[GETARG_Bx(proto->code[at])];
    for (int i = 0; i < inner->sizeupvalues; i++) {
      if (inner->upvalues[i].instack && inner->upvalues[i].idx == reg) return true;
    }
  }
  return false;
}

static void close_cell(lua_State *thread, UpVal *cell) {
  TValue value = *cell->v.p;
  luaF_unlinkupval(cell);
  cell->v.p = &cell->u.value;
  setobj(thread, cell->v.p, &value);
  if (iswhite(cell)) return;
  nw2black(cell);
  luaC_barrier(thread, cell, cell->v.p);
}

static void close_stray_cells(lua_State *thread) {
  const CallInfo *frame = thread->ci;
  for (UpVal *cell = thread->openupval, *next; cell; cell = next) {
    next = cell->u.open.next;
    while (frame != &thread->base_ci && sk_frame_start(frame) > uplevel(cell)) frame = frame->previous;
    ptrdiff_t reg = uplevel(cell) - (frame->func.p + 1);
    if (!isLua(frame) || reg < 0 || !is_captured(ci_func(frame)->p, pc_of(frame), reg)) close_cell(thread, cell);
  }
}

bool sk_frames_fit(lua_State *thread) {
  ptrdiff_t room = 0;
  for (const CallInfo *frame = thread->ci; frame != &thread->base_ci; frame = frame->previous) {
    ptrdiff_t above = isLua(frame) ? frame->func.p - thread->top.p + 1 + ci_func(frame)->p->maxstacksize : 0;
    if (above > room) room = above;
  }
  if (room && !lua_checkstack(thread, (int)room)) return false;
  for (CallInfo *frame = thread->ci; frame != &thread->base_ci; frame = frame->previous) {
    if (isLua(frame)) frame->top.p = frame->func.p + 1 + ci_func(frame)->p->maxstacksize;
  }
  if (thread->openupval) close_stray_cells(thread);
  return true;
}

void sk_thread_add_closer(lua_State *thread, StkId slot) {
  SK_ASSERT(slot > thread->tbclist.p);
  while (slot - thread->tbclist.p > USHRT_MAX) {
    thread->tbclist.p += USHRT_MAX;
    thread->tbclist.p->tbclist.delta = 0;
  }
  slot->tbclist.delta = (unsigned short)(slot - thread->tbclist.p);
  thread->tbclist.p = slot;
}

void sk_frames_drop(lua_State *L, lua_State *thread) {
  luaF_closeupval(thread, thread->stack.p);
  thread->ci = &thread->base_ci;
  thread->base_ci.top.p = thread->top.p;
  if (!(sk_block_of_thread(thread)->bits & SK_MARK_COROUTINE)) return;
  /* To a script it looks like one that has failed. */
  if (!lua_checkstack(thread, 1)) luaD_throw(L, LUA_ERRMEM);
  lua_pushliteral(L, "an edit has changed the code that this coroutine was in");
  lua_xmove(L, thread, 1);
  thread->status = LUA_ERRRUN;
}

/* ---- Verifying ---- */

static bool is_loop_state(StkId slots) {
  lu_byte type = rawtt(s2v(slots));
  return ttisnumber(s2v(slots)) && rawtt(s2v(slots + 1)) == type && rawtt(s2v(slots + 2)) == type;
}

/* The VM does not look at the types of a numeric loop's state, or of a table that a constructor is filling. Registers
 * from `dead` up are not used again. */
static bool has_sound_registers(const Proto *proto, int pc, StkId base, ptrdiff_t size, int dead) {
  bool made_later[MAXARG_A + 1] = {0};
  for (int at = pc + 1; at < proto->sizecode; at++) {
    Instruction code = proto->code[at];
    OpCode op = GET_OPCODE(code);
    int a = GETARG_A(code);
    if (op == OP_NEWTABLE) made_later[a] = true;
    if (a >= dead) continue;
    if (op == OP_SETLIST && !made_later[a] && !(a < size && ttistable(s2v(base + a)))) return false;
    if (op == OP_FORLOOP && at - GETARG_Bx(code) < pc && !(a + 2 < size && is_loop_state(base + a))) return false;
  }
  return true;
}

/* `size` is the count of registers below the call that it is waiting for. */
static bool verify_lua_frame(const CallInfo *frame, CallInfo *callee, ptrdiff_t size) {
  const Proto *proto = ci_func(frame)->p;
  Instruction code = frame->u.l.savedpc[-1];
  int pc = pc_of(frame), a = GETARG_A(code), dead = MAXARG_A + 1;
  bool fits = size >= live_locals(proto, pc);
  callee->nresults = 1;
  switch (GET_OPCODE(code)) {
    case OP_CALL:
      fits = size == a;
      callee->nresults = (short)(GETARG_C(code) - 1);
      callee->callstatus &= (unsigned short)~CIST_FRESH;
      break;
    case OP_TAILCALL:
      fits = size == a && !isLua(callee);
      callee->nresults = LUA_MULTRET;
      break;
    case OP_TFORCALL:
      fits = size == a + 4;
      callee->nresults = (short)GETARG_C(code);
      break;
    case OP_CONCAT: fits = size >= a + 2 && size <= a + GETARG_B(code); break;
    case OP_CLOSE:
      fits = size > a;
      dead = a;
      callee->nresults = 0;
      break;
    case OP_RETURN:
      fits = GETARG_k(code) && size >= (ptrdiff_t)a + frame->u2.nres;
      dead = callee->nresults = 0;
      break;
    case OP_SETTABUP:
    case OP_SETTABLE:
    case OP_SETI:
    case OP_SETFIELD: callee->nresults = 0; break;
    case OP_MMBIN:
    case OP_MMBINI:
    case OP_MMBINK:
    case OP_UNM:
    case OP_BNOT:
    case OP_LEN:
    case OP_GETTABUP:
    case OP_GETTABLE:
    case OP_GETI:
    case OP_GETFIELD:
    case OP_SELF:
    case OP_EQ:
    case OP_LT:
    case OP_LE:
    case OP_LTI:
    case OP_LEI:
    case OP_GTI:
    case OP_GEI: break;
    default: return false;
  }
  return fits && has_sound_registers(proto, pc, frame->func.p + 1, size, dead);
}

static bool verify_c_frame(lua_State *thread, CallInfo *frame, CallInfo *callee, ptrdiff_t size) {
  const SkContinuation *continuation = sk_continuation_of(frame->u.c.k);
  if (!continuation) return false;
  bool recovering = getcistrecst(frame) != LUA_OK;
  callee->nresults = (short)(recovering ? 0 : continuation->results);
  if (!continuation->protects) return !recovering;
  frame->callstatus |= CIST_YPCALL | CIST_OAH;
  frame->u2.funcidx = (int)savestack(thread, frame->func.p + 1 + continuation->below);
  return recovering ? size > continuation->below : size == continuation->below;
}

/* A slot that the code will not close would be left on the list when the stack moves on. */
static bool will_close(const CallInfo *frame, StkId slot) {
  ptrdiff_t reg = slot - (frame->func.p + 1);
  if (!isLua(frame)) return getcistrecst(frame) != LUA_OK && reg > sk_continuation_of(frame->u.c.k)->below;
  const Proto *proto = ci_func(frame)->p;
  Instruction code = frame->u.l.savedpc[-1];
  if (reg < 0) return false;
  if (GET_OPCODE(code) == OP_RETURN || (GET_OPCODE(code) == OP_CLOSE && reg >= GETARG_A(code))) return true;
  const LocVar *local = local_in(proto, pc_of(frame), reg);
  if (!local) return false;
  code = proto->code[local->startpc];
  return (GET_OPCODE(code) == OP_TBC && GETARG_A(code) == reg) ||
         (GET_OPCODE(code) == OP_TFORPREP && GETARG_A(code) + 3 == reg);
}

/* Where the frame's function was put by its caller, as an offset, which cannot stray as a pointer might. */
static ptrdiff_t start_of(const lua_State *thread, const CallInfo *frame) {
  const Proto *proto = isLua(frame) ? ci_func(frame)->p : NULL;
  ptrdiff_t lifted = proto && proto->is_vararg ? (ptrdiff_t)frame->u.l.nextraargs + proto->numparams + 1 : 0;
  return frame->func.p - thread->stack.p - lifted;
}

bool sk_frames_verify(lua_State *thread) {
  CallInfo *top = thread->ci, *first = thread->base_ci.next;
  if (top == &thread->base_ci || isLua(top) || top->u.c.k || getcistrecst(top) || start_of(thread, first) != 1)
    return false;
  first->nresults = LUA_MULTRET;
  for (CallInfo *frame = first; frame != top; frame = frame->next) {
    CallInfo *callee = frame->next;
    ptrdiff_t size = start_of(thread, callee) - (frame->func.p + 1 - thread->stack.p);
    if (size < 0 ||
        !(isLua(frame) ? verify_lua_frame(frame, callee, size) : verify_c_frame(thread, frame, callee, size)))
      return false;
  }
  const CallInfo *frame = top;
  SK_EACH_CLOSER(slot, thread) {
    while (sk_frame_start(frame) > slot) frame = frame->previous;
    if (!will_close(frame, slot)) return false;
  }
  return true;
}
