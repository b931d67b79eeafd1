/* A thread: its stack, its open calls, and the variables on it that are captured or are to be closed. */
#include "vm/place/freezing.h"

/* Saves hold these numbers. */
typedef enum Posture {
  IDLE, /* not started, or finished */
  SUSPENDED,
  FAILED /* all that is left to do is to close it */
} Posture;

static bool knows_frames(const SkFreezer *freezer, const lua_State *thread) {
  for (const CallInfo *frame = thread->ci; frame != &thread->base_ci; frame = frame->previous) {
    if (isLua(frame) && !sk_map_find(&freezer->function_numbers, sk_address(ci_func(frame)->p))) return false;
  }
  return true;
}

static Posture posture_of(const SkFreezer *freezer, const lua_State *thread) {
  if (thread->status == LUA_OK && thread->ci == &thread->base_ci) return IDLE;
  return thread->status == LUA_YIELD && knows_frames(freezer, thread) ? SUSPENDED : FAILED;
}

static size_t height_of(const lua_State *thread, StkId slot) { return (size_t)(slot - thread->stack.p); }

/* A metamethod's frame lies above all of its caller's registers, whose count an edit may change, so a hash leaves
 * heights out. */
static size_t code_place(SkCodec *codec, size_t height, size_t most, const char *what) {
  return (size_t)sk_code_uint(codec, sk_codec_hashes(codec) ? height != 0 : height, most, what);
}

/* When reading, makes that many slots. */
static size_t code_height(SkFreezer *freezer, lua_State *thread, size_t count) {
  count = sk_code_count(freezer->codec, count, LUAI_MAXSTACK, "a coroutine's stack");
  if (!sk_is_reading(freezer)) return count;
  bool has_room = lua_checkstack(thread, (int)count + LUA_MINSTACK);
  sk_code_check_memory(freezer->codec);
  sk_code_require(freezer->codec, has_room, "a coroutine's stack");
  lua_settop(thread, (int)count);
  return count;
}

static void code_slot(SkFreezer *freezer, lua_State *thread, StkId slot) {
  TValue value = sk_freeze(freezer, s2v(slot));
  setobj2s(thread, slot, &value);
}

/* Without those that may hold anything. */
static void hash_slots(SkFreezer *freezer, lua_State *thread) {
  StkId slot = thread->stack.p + 1;
  for (const CallInfo *frame = thread->base_ci.next; frame != thread->ci; frame = frame->next) {
    StkId known = sk_end_of_known_slots(frame), callee = sk_frame_start(frame->next);
    for (; slot < callee && (!known || slot < known); slot++) sk_freeze(freezer, s2v(slot));
    slot = callee;
  }
  for (; slot < thread->top.p; slot++) sk_freeze(freezer, s2v(slot));
}

static void write_spot(SkFreezer *freezer, const CallInfo *frame) {
  SkCodec *codec = freezer->codec;
  const Proto *proto = ci_func(frame)->p;
  size_t length = (size_t)pcRel(frame->u.l.savedpc, proto) + 1;
  if (sk_codec_hashes(codec)) {
    sk_code_bits(codec, length);
    return;
  }
  SkKeyed *known = sk_map_need(freezer->L, &freezer->spot_numbers, frame->u.l.savedpc);
  if (sk_code_uint(codec, known->number, UINT64_MAX, "a place")) return;
  known->number = freezer->spot_numbers.count;
  uint8_t *trail = sk_arena_alloc(&freezer->arena, length);
  sk_code_check_memory(codec);
  sk_code_bits(codec, sk_spot_hash(proto, (int)length - 1, trail));
  sk_code_bytes(codec, trail, &length);
}

static void read_spot(SkFreezer *freezer, CallInfo *frame) {
  SkCodec *codec = freezer->codec;
  size_t number = (size_t)sk_code_uint(codec, 0, freezer->spots.count, "a place");
  if (!number) {
    SkSpot *made = sk_arena_alloc(&freezer->arena, sizeof *made);
    sk_code_check_memory(codec);
    size_t length = 0;
    made->hash = sk_code_bits(codec, 0);
    made->trail = sk_code_bytes(codec, NULL, &length);
    sk_code_require(codec, length > 0 && length <= INT32_MAX, "a place");
    made->pc = (int)length - 1;
    SK_FREEZER_PUSH(freezer, spots, made);
    number = freezer->spots.count;
  }
  const SkSpot *spot = freezer->spots.items[number - 1];
  const Proto *proto = ci_func(frame)->p;
  sk_code_require(codec, sk_is_ghost(proto) || spot->pc < proto->sizecode, "a place");
  frame->u.l.savedpc = sk_is_ghost(proto) ? (const void *)spot : proto->code + spot->pc + 1;
}

static void code_flag_bit(SkCodec *codec, CallInfo *frame, unsigned bit) {
  if (sk_code_flag(codec, frame->callstatus & bit)) frame->callstatus |= (unsigned short)bit;
}

static void code_lua_frame(SkFreezer *freezer, CallInfo *frame) {
  SkCodec *codec = freezer->codec;
  bool writing = !codec->reading;
  bool lifted = writing && ci_func(frame)->p->is_vararg;
  bool returning = writing && GET_OPCODE(frame->u.l.savedpc[-1]) == OP_RETURN;
  if (writing) {
    write_spot(freezer, frame);
  } else {
    read_spot(freezer, frame);
  }
  code_flag_bit(codec, frame, CIST_TAIL);
  code_flag_bit(codec, frame, CIST_LEQ);
  uint32_t extra = sk_code_u32(codec, lifted ? (uint32_t)frame->u.l.nextraargs : 0, LUAI_MAXSTACK, "a call");
  uint32_t results = sk_code_u32(codec, returning ? (uint32_t)frame->u2.nres : 0, LUAI_MAXSTACK, "a call");
  if (writing) return;
  frame->u.l.nextraargs = (int)extra;
  frame->u2.nres = (int)results;
  frame->u.l.trap = 1;
}

static void code_c_frame(SkFreezer *freezer, CallInfo *frame) {
  SkCodec *codec = freezer->codec;
  size_t number = SK_CONTINUATIONS;
  while (number > 0 && sk_continuations[number - 1]->function != frame->u.c.k) number--;
  number = (size_t)sk_code_uint(codec, number, SK_CONTINUATIONS, "a call");
  bool recovering = sk_code_flag(codec, getcistrecst(frame) != LUA_OK);
  if (!codec->reading) return;
  frame->u.c.k = number ? sk_continuations[number - 1]->function : NULL;
  frame->u.c.ctx = -1; /* the ticket of a call that began while nothing was being cancelled */
  if (recovering) frame->callstatus |= LUA_ERRRUN << CIST_RECST;
}

static CallInfo *open_frame(SkFreezer *freezer, lua_State *thread, StkId function) {
  sk_code_require(freezer->codec, function > thread->ci->func.p && ttisfunction(s2v(function)), "a call");
  CallInfo *frame = thread->ci->next;
  if (!frame) {
    frame = thread->ci->next = luaM_new(freezer->L, CallInfo);
    frame->next = NULL;
    thread->nci++;
  }
  *frame = (CallInfo){.previous = thread->ci, .next = frame->next};
  frame->func.p = function;
  frame->top.p = thread->top.p + LUA_MINSTACK;
  frame->callstatus = ttisLclosure(s2v(function)) ? CIST_FRESH : CIST_C;
  return thread->ci = frame;
}

static void code_frames(SkFreezer *freezer, lua_State *thread) {
  SkCodec *codec = freezer->codec;
  size_t top = height_of(thread, thread->top.p);
  for (CallInfo *frame = &thread->base_ci; sk_code_flag(codec, frame != thread->ci);) {
    size_t height = code_place(codec, codec->reading ? 0 : height_of(thread, frame->next->func.p), top - 1, "a call");
    frame = codec->reading ? open_frame(freezer, thread, thread->stack.p + height) : frame->next;
    (isLua(frame) ? code_lua_frame : code_c_frame)(freezer, frame);
  }
}

/* Lists them from the lowest. */
static void list_closers(SkFreezer *freezer, const lua_State *thread) {
  freezer->list.count = 0;
  SK_EACH_CLOSER(slot, thread) SK_FREEZER_PUSH(freezer, list, (SkKeyed){height_of(thread, slot), {0}});
  sk_sort_keyed(freezer->codec->memory, &freezer->list);
}

static void code_closers(SkFreezer *freezer, lua_State *thread) {
  SkCodec *codec = freezer->codec;
  list_closers(freezer, thread);
  size_t count = sk_code_count(codec, freezer->list.count, LUAI_MAXSTACK, "the count of <close> variables");
  for (size_t i = 0; i < count; i++) {
    StkId slot = thread->stack.p + code_place(codec, codec->reading ? 0 : (size_t)freezer->list.items[i].key,
                                              height_of(thread, thread->top.p) - 1, "a <close> variable");
    if (!codec->reading) continue;
    sk_code_require(codec, slot > thread->tbclist.p, "a <close> variable");
    sk_thread_add_closer(thread, slot);
  }
}

/* The values to be closed, and then the error. */
static void code_failed(SkFreezer *freezer, lua_State *thread) {
  list_closers(freezer, thread);
  size_t count = code_height(freezer, thread, freezer->list.count + 1);
  sk_code_require(freezer->codec, count, "a coroutine's stack");
  if (!sk_is_reading(freezer)) {
    SK_EACH (SkKeyed, closer, freezer->list) sk_freeze(freezer, s2v(thread->stack.p + closer->key));
    sk_freeze(freezer, thread->status > LUA_YIELD ? s2v(thread->top.p - 1) : &(TValue){.tt_ = LUA_VNIL});
    return;
  }
  for (size_t height = 1; height <= count; height++) {
    code_slot(freezer, thread, thread->stack.p + height);
    if (height < count) sk_thread_add_closer(thread, thread->stack.p + height);
  }
  thread->status = LUA_ERRRUN;
}

void sk_code_thread(SkFreezer *freezer, lua_State *thread) {
  SkCodec *codec = freezer->codec;
  bool dropped = sk_block_of_thread(thread)->bits & SK_MARK_DROPPED;
  Posture posture = (Posture)sk_code_uint(codec, dropped ? IDLE : posture_of(freezer, thread), FAILED, "a coroutine");
  if (posture == FAILED) {
    code_failed(freezer, thread);
    return;
  }
  if (posture == SUSPENDED && sk_codec_hashes(codec)) {
    hash_slots(freezer, thread);
  } else {
    size_t count = code_height(freezer, thread, dropped ? 0 : height_of(thread, thread->top.p) - 1);
    for (size_t height = 1; height <= count; height++) code_slot(freezer, thread, thread->stack.p + height);
  }
  if (posture == IDLE) return;
  code_frames(freezer, thread);
  code_closers(freezer, thread);
  SK_FREEZER_PUSH(freezer, suspended, thread);
  if (!codec->reading) return;
  sk_code_require(codec, thread->ci != &thread->base_ci && !isLua(thread->ci), "a coroutine");
  thread->status = LUA_YIELD;
  thread->base_ci.top.p = thread->stack.p + 1 + LUA_MINSTACK;
}

void sk_freeze_coroutine(SkFreezer *freezer, lua_State *thread) {
  sk_code_thread(freezer, thread);
  if (sk_codec_hashes(freezer->codec)) return;
  /* Its count toward the next look at the budget goes on from one resume to the next. */
  uint32_t left = sk_code_u32(freezer->codec, (uint32_t)thread->hookcount, SK_HOOK_PERIOD, "a coroutine");
  if (left) thread->hookcount = (int)left;
}

/* Lua lists open cells from the highest. One that no closure has any more may or may not have been collected. */
static void code_open_cells(SkFreezer *freezer, lua_State *thread) {
  SkCodec *codec = freezer->codec;
  size_t above = height_of(thread, thread->top.p);
  for (const UpVal *cell = thread->openupval; cell; cell = cell->u.open.next) {
    size_t number = sk_number_of(freezer, cell);
    if (!number) continue;
    code_place(codec, height_of(thread, uplevel(cell)), above - 1, "a variable's place");
    sk_freeze_number(freezer, number);
  }
  for (UpVal **link = &thread->openupval; (above = (size_t)sk_code_uint(codec, 0, above - 1, "a variable's place"));) {
    GCObject *object = sk_freeze_number(freezer, 0);
    sk_code_require(codec, object->tt == LUA_VUPVAL && !upisopen(gco2upv(object)), "a variable");
    UpVal *cell = *link = gco2upv(object);
    cell->v.p = s2v(thread->stack.p + above);
    cell->u.open.next = NULL;
    cell->u.open.previous = link;
    link = &cell->u.open.next;
    if (isintwups(thread)) continue;
    thread->twups = G(thread)->twups;
    G(thread)->twups = thread;
  }
}

void sk_freeze_open_cells(SkFreezer *freezer) {
  SK_EACH (lua_State *, thread, freezer->suspended) {
    code_open_cells(freezer, *thread);
    /* The edit that replaces its ghosts verifies it. */
    if (!sk_is_reading(freezer) || sk_has_ghosts(*thread)) continue;
    bool sound = sk_frames_verify(*thread) && sk_frames_fit(*thread);
    sk_code_check_memory(freezer->codec);
    sk_code_require(freezer->codec, sound, "a coroutine");
  }
}
