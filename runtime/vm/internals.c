/* What the sandbox needs of Lua that its API does not offer, read through the pinned Lua's private headers. */
#include <lgc.h>
#include <lopcodes.h>
#include <lstate.h>
#include <ltable.h>

#include "vm/inner.h"

#if LUA_VERSION_RELEASE_NUM != 50409 && LUA_VERSION_RELEASE_NUM != 50407
#error "This is not a Lua that cmake/pinned/Lua.cmake pins: check this file against the new version."
#endif

bool sk_internals_is_sweeping(const SkSandbox *sandbox) {
  int phase = G(sandbox->main)->gcstate;
  return phase >= GCSswpallgc && phase < GCSpause;
}

bool sk_internals_is_string_table(const SkSandbox *sandbox, const void *block) {
  return block == (const void *)G(sandbox->main)->strt.hash;
}

/* Lua forbids an emergency collection just while it does one of these. */
bool sk_internals_is_moving_stack_or_collecting(const SkSandbox *sandbox) { return G(sandbox->main)->gcstopem; }

/* A script can add __mode to a table that is a metatable already, where no check can see it. So the name under which
 * the collector looks for it is changed, to one that only sk_sandbox_make_weak() uses. */
void sk_internals_hide_mode(lua_State *L) {
  static const char name[] = "__mode\0\xff\x01reserved";
  _Static_assert(sizeof name <= LUAI_MAXSHORTLEN, "Lua finds a metamethod by the address of an interned name");
  lua_pushlstring(L, name, sizeof name);
  G(L)->tmname[TM_MODE] = tsvalue(s2v(L->top.p - 1));
  sk_slot_set(L, SK_SLOT_MODE_NAME);
}

/* A table remembers which metamethods it lacks, and forgets whenever it gains a key. Since __gc is never allowed, the
 * bit for that one can be set at will, and tells later whether the table has gained a key. */
enum { LACKS_GC = 1 << TM_GC };

static Table *table_at(lua_State *L, int index) { return (Table *)lua_topointer(L, index); }

void sk_internals_watch_keys(lua_State *L, int index) { table_at(L, index)->flags |= LACKS_GC; }
bool sk_internals_gained_keys(lua_State *L, int index) { return !(table_at(L, index)->flags & LACKS_GC); }

SkInstruction sk_internals_instruction(const lua_Debug *frame) {
  Instruction code = frame->i_ci->u.l.savedpc[-1];
  int a = GETARG_A(code), b = getarg(code, POS_B, SIZE_B), c = getarg(code, POS_C, SIZE_C);
  switch (GET_OPCODE(code)) {
    case OP_GETTABLE: return (SkInstruction){SK_DOES_INDEX, c + 1, 0};
    case OP_SETTABLE: return (SkInstruction){SK_DOES_INDEX, b + 1, 0};
    case OP_CONCAT: return (SkInstruction){SK_DOES_CONCAT, a + 1, a + b};
    case OP_EQ:
    case OP_LT:
    case OP_LE: return (SkInstruction){SK_DOES_COMPARE, a + 1, b + 1};
    case OP_VARARG: return (SkInstruction){c == 0 ? SK_DOES_VARARGS : SK_DOES_OTHER, 0, 0};
    default: return (SkInstruction){SK_DOES_OTHER, 0, 0};
  }
}

static void push_value(lua_State *L, const TValue *value) {
  setobj2s(L, L->top.p, value);
  L->top.p++;
}

SkStore sk_internals_push_store(lua_State *L, const lua_Debug *frame, bool *adds) {
  const CallInfo *call = frame->i_ci;
  const Instruction *at = call->u.l.savedpc - 1;
  OpCode op = GET_OPCODE(*at);
  if (op != OP_SETUPVAL && (op < OP_SETTABUP || op > OP_SETFIELD)) return SK_STORES_NOTHING;
  const LClosure *closure = clLvalue(s2v(call->func.p));
  int a = GETARG_A(*at), b = getarg(*at, POS_B, SIZE_B);
  /* Each arithmetic instruction is followed by one that names its metamethod. */
  int event = at > closure->p->code && testMMMode(GET_OPCODE(at[-1])) ? getarg(at[-1], POS_C, SIZE_C) : -1;
  *adds = event == TM_ADD || event == TM_SUB;
  if (op == OP_SETUPVAL) {
    push_value(L, s2v(call->func.p));
    lua_pushinteger(L, b + 1);
    return SK_STORES_VARIABLE;
  }
  push_value(L, op == OP_SETTABUP ? closure->upvals[a]->v.p : s2v(call->func.p + 1 + a));
  if (op == OP_SETI) {
    lua_pushinteger(L, b);
  } else {
    push_value(L, op == OP_SETTABLE ? s2v(call->func.p + 1 + b) : &closure->p->k[b]);
  }
  return SK_STORES_FIELD;
}

bool sk_internals_push_newindex(lua_State *L, int index) {
  Table *metatable = table_at(L, index)->metatable;
  const TValue *found = metatable ? luaH_getshortstr(metatable, G(L)->tmname[TM_NEWINDEX]) : NULL;
  if (!found || isempty(found)) return false;
  push_value(L, found);
  return true;
}

void sk_internals_set_metatable(lua_State *L, int index) {
  Table *table = table_at(L, index);
  table->metatable = lua_istable(L, -1) ? table_at(L, -1) : NULL;
  if (table->metatable) luaC_objbarrier(L, table, table->metatable);
  lua_pop(L, 1);
}

void sk_sandbox_set_members(lua_State *L) {
  Table *metatable = table_at(L, -2);
  SK_ASSERT(lua_istable(L, -1) && !metatable->alimit);
  luaH_resizearray(L, metatable, 1);
  lua_rawseti(L, -2, 1);
  metatable->flags |= SK_HAS_MEMBERS;
}

void sk_internals_forget_members(lua_State *L) { memset(G(L)->sk_members, 0, sizeof G(L)->sk_members); }

/* Whether the value that the calling script is reading goes straight on to be called or indexed. */
bool sk_internals_read_is_used(lua_State *L) {
  const CallInfo *frame = L->ci->previous;
  if (!isLua(frame)) return false;
  const Proto *proto = clLvalue(s2v(frame->func.p))->p;
  const Instruction *at = frame->u.l.savedpc;
  int target = GETARG_A(at[-1]);
  if (GET_OPCODE(at[-1]) == OP_SELF) return true;
  for (; at < proto->code + proto->sizecode; at++) {
    OpCode op = GET_OPCODE(*at);
    int a = GETARG_A(*at), b = getarg(*at, POS_B, SIZE_B);
    bool next = at == frame->u.l.savedpc;
    if (op == OP_CALL || op == OP_TAILCALL) {
      if (a <= target) return a == target;
    } else if (next && b == target && (op == OP_SELF || (op >= OP_GETTABLE && op <= OP_GETFIELD))) {
      return true;
    } else if (op == OP_JMP || op == OP_TESTSET || ((testAMode(op) || testTMode(op)) && a <= target)) {
      return false;
    }
  }
  return false;
}

bool sk_sandbox_push_next_key(lua_State *L) {
  const CallInfo *frame = L->ci->previous;
  if (!isLua(frame)) return false;
  Instruction read = frame->u.l.savedpc[-1];
  if (GET_OPCODE(read) != OP_GETFIELD && GET_OPCODE(read) != OP_GETTABUP) return false;
  Instruction next = frame->u.l.savedpc[0];
  if (GET_OPCODE(next) != OP_GETFIELD || GETARG_A(next) != GETARG_A(read) ||
      getarg(next, POS_B, SIZE_B) != GETARG_A(read))
    return false;
  push_value(L, &clLvalue(s2v(frame->func.p))->p->k[getarg(next, POS_C, SIZE_C)]);
  return true;
}

void sk_sandbox_each_userdata(lua_State *L, void (*visit)(void *userdata)) {
  for (GCObject *object = G(L)->allgc; object; object = object->next) {
    if (object->tt == LUA_VUSERDATA && gco2u(object)->metatable == table_at(L, -1)) visit(getudatamem(gco2u(object)));
  }
  lua_pop(L, 1);
}

bool sk_same_code(lua_State *L, int first, int second) {
  const int indexes[] = {first, second};
  const Proto *protos[2];
  for (size_t i = 0; i < SK_COUNT_OF(protos); i++) {
    if (!lua_isfunction(L, indexes[i]) || lua_iscfunction(L, indexes[i])) return false;
    protos[i] = ((const LClosure *)lua_topointer(L, indexes[i]))->p;
  }
  return protos[0] == protos[1];
}
