/* Hashes of compiled code that leave out all that an edit farther on can change. */
#include "base/hash.h"
#include "vm/place/internals.h"

enum { OPENING_LENGTH = 6 };

static uint64_t hash_text(uint64_t hash, const TString *text) {
  return sk_hash_bytes(hash, getstr(text), tsslen(text));
}

static uint64_t hash_constant(uint64_t hash, const TValue *constant) {
  if (ttisstring(constant)) return hash_text(hash, tsvalue(constant));
  hash = sk_hash_u64(hash, rawtt(constant));
  if (ttisinteger(constant)) return sk_hash_u64(hash, (uint64_t)ivalue(constant));
  return ttisfloat(constant) ? sk_hash_double(hash, fltvalue(constant)) : hash;
}

static bool has_constant_in_c(Instruction code) {
  OpCode op = GET_OPCODE(code);
  if (op == OP_GETTABUP || op == OP_GETFIELD || (op >= OP_ADDK && op <= OP_BXORK)) return true;
  return ((op >= OP_SETTABUP && op <= OP_SETFIELD) || op == OP_SELF) && GETARG_k(code);
}

/* Constants go by their values and upvalues by their names. A jump counts only if it goes forward and stays within
 * `last`, since Lua leads a jump straight on to the end of any that it lands on. */
static uint64_t hash_instruction(const Proto *proto, int pc, int last) {
  Instruction code = proto->code[pc];
  OpCode op = GET_OPCODE(code);
  uint64_t hash = 0;
  if (has_constant_in_c(code)) {
    hash = hash_constant(hash, &proto->k[GETARG_C(code)]);
    SETARG_C(code, 0);
  }
  if (op == OP_SETTABUP || op == OP_SETFIELD || op == OP_MMBINK || op == OP_EQK) {
    hash = hash_constant(hash, &proto->k[GETARG_B(code)]);
    SETARG_B(code, 0);
  }
  switch (op) {
    case OP_LOADK: return sk_mix(sk_hash_u64(hash_constant(0, &proto->k[GETARG_Bx(code)]), code & MASK1(POS_k, 0)));
    case OP_GETUPVAL:
    case OP_SETUPVAL:
    case OP_GETTABUP:
      hash = hash_text(hash, proto->upvalues[GETARG_B(code)].name);
      SETARG_B(code, 0);
      break;
    case OP_SETTABUP:
      hash = hash_text(hash, proto->upvalues[GETARG_A(code)].name);
      SETARG_A(code, 0);
      break;
    case OP_JMP:
      if (GETARG_sJ(code) < 0 || pc + 1 + GETARG_sJ(code) > last) code = op;
      break;
    case OP_FORPREP:
    case OP_TFORPREP:
    case OP_NEWTABLE: code &= MASK1(POS_k, 0); break; /* a loop's length, or a table's size */
    case OP_EXTRAARG:
      if (GET_OPCODE(proto->code[pc - 1]) == OP_LOADKX) hash = hash_constant(hash, &proto->k[GETARG_Ax(code)]);
      code = op;
      break;
    case OP_RETURN0:
    case OP_RETURN1:
    case OP_RETURN:
    case OP_TAILCALL: /* a capture anywhere rewrites them all */
      code = CREATE_ABCk(op == OP_TAILCALL ? op : OP_RETURN, GETARG_A(code), GETARG_B(code), 0, 0);
      break;
    default: break;
  }
  return sk_mix(sk_hash_u64(hash, code));
}

static uint64_t hash_signature(const Proto *proto) { return (uint64_t)proto->numparams * 2 + (proto->is_vararg != 0); }

uint64_t sk_spot_hash(const Proto *proto, int pc, uint8_t *trail) {
  uint64_t hash = hash_signature(proto);
  for (int at = 0; at <= pc; at++) {
    uint64_t one = hash_instruction(proto, at, pc);
    if (trail) trail[at] = (uint8_t)one;
    hash = sk_hash_u64(hash, one);
  }
  for (const LocVar *local = proto->locvars; local && local < proto->locvars + proto->sizelocvars; local++) {
    if (local->startpc <= pc && pc < local->endpc) hash = hash_text(hash, local->varname);
  }
  return hash;
}

static uint64_t hash_exactly(uint64_t hash, const Proto *proto) {
  hash = sk_hash_u64(sk_hash_u64(hash, hash_signature(proto)), (uint64_t)proto->sizep << 8 | proto->maxstacksize);
  for (int i = 0; i < proto->sizecode; i++) hash = sk_hash_u64(hash, proto->code[i]);
  for (int i = 0; i < proto->sizek; i++) hash = hash_constant(hash, &proto->k[i]);
  for (const Upvaldesc *up = proto->upvalues; up && up < proto->upvalues + proto->sizeupvalues; up++)
    hash = hash_text(sk_hash_u64(hash, (uint64_t)up->idx << 1 | up->instack), up->name);
  return hash;
}

static uint32_t count_functions(const Proto *proto) { // NOLINT(misc-no-recursion): the parser limits nesting
  uint32_t count = 1;
  for (int i = 0; i < proto->sizep; i++) count += count_functions(proto->p[i]);
  return count;
}

/* Gives the number after the last that it used. */
static uint32_t describe(SkOutline *outline, uint32_t number, SkOutlined function) { // NOLINT(misc-no-recursion)
  const Proto *proto = function.proto;
  uint64_t so_far = function.body = hash_signature(proto);
  outline->hash = hash_exactly(outline->hash, proto);
  function.after = number + 1;
  for (int pc = 0; pc < proto->sizecode; pc++) {
    Instruction code = proto->code[pc];
    function.body = sk_hash_u64(function.body, hash_instruction(proto, pc, proto->sizecode));
    so_far = sk_hash_u64(so_far, hash_instruction(proto, pc, -1));
    if (pc < OPENING_LENGTH) function.opening = so_far;
    if (GET_OPCODE(code) != OP_CLOSURE) continue;
    SkOutlined child = {.proto = proto->p[GETARG_Bx(code)], .parent = number, .birth_pc = pc, .birth = so_far};
    function.after = describe(outline, function.after, child);
  }
  outline->functions[number] = function;
  return function.after;
}

static size_t size_of(uint32_t count) { return sizeof(SkOutline) + count * sizeof(SkOutlined); }

SkOutline *sk_outline_new(lua_State *L, uint32_t count) {
  SkOutline *outline = sk_mem_alloc(sk_sandbox_of(L)->memory, size_of(count));
  if (!outline) luaD_throw(L, LUA_ERRMEM);
  outline->count = count;
  outline->chunk = LUA_NOREF;
  return outline;
}

void sk_outline_free(SkMemory *memory, SkOutline *outline) {
  if (outline) sk_mem_free(memory, outline, size_of(outline->count));
}

void sk_outline_make(lua_State *L, SkUnit *unit, int chunk) {
  TValue compiled = sk_value_at(L, chunk);
  Proto *main = clLvalue(&compiled)->p;
  unit->outline = sk_outline_new(L, count_functions(main));
  uint32_t described = describe(unit->outline, 0, (SkOutlined){.proto = main, .parent = SK_NO_FUNCTION});
  SK_ASSERT(described == unit->outline->count);
  lua_pushvalue(L, chunk);
  unit->outline->chunk = luaL_ref(L, LUA_REGISTRYINDEX);
}

uint64_t sk_outline_hash(const SkOutline *outline) { return outline->hash; }

bool sk_is_file_level(const SkOutline *outline, uint32_t function, int upvalue) {
  while (function != 0) {
    const SkOutlined *inner = &outline->functions[function];
    if (upvalue >= inner->proto->sizeupvalues) return false;
    const Upvaldesc *source = &inner->proto->upvalues[upvalue];
    if (source->instack) return inner->parent == 0;
    upvalue = source->idx;
    function = inner->parent;
  }
  return true;
}
