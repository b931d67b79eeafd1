/* Whether a thread or a closure keeps its place: the code that brought it there, and the constants that this code read,
 * must be as they were. */
#include "base/hash.h"
#include "vm/place/editing.h"

/* On the start of a function, through `pc`. */
typedef struct Stretch {
  const Proto *code;
  int pc; /* less than 0 if it is not what it was */
  int differs_at;
  size_t first_read, end_of_reads;
} Stretch;

static bool object_at(const Proto *code, int pc, SkObjection *objection) {
  int line = pc < 0 ? code->linedefined : luaG_getfuncline(code, pc < code->sizecode ? pc : code->sizecode - 1);
  *objection = (SkObjection){getstr(code->source) + 1, line > 0 ? line : 1};
  return false;
}

/* For a closure that has no next code, or whose parent has changed above it. */
static bool object_to_function(const SkEdit *edit, const Proto *old, SkObjection *objection) {
  const SkEditedFunction *function = sk_edited_function(edit, old);
  if (function && function->successor) return object_at(sk_outlined(function->successor)->proto, -1, objection);
  const SkOutline *file = function ? function->revision->fresh.outline : NULL;
  *objection = (SkObjection){file ? getstr(file->functions[0].proto->source) + 1 : NULL, old->linedefined};
  return false;
}

static void list_reads(SkEdit *edit, Stretch *stretch) {
  const Proto *code = stretch->code;
  stretch->first_read = edit->reads.count;
  for (int pc = 0; pc <= stretch->pc; pc++) {
    Instruction instruction = code->code[pc];
    OpCode op = GET_OPCODE(instruction);
    if (op != OP_GETUPVAL && op != OP_GETTABUP && op != OP_GETFIELD) continue;
    SkRead read = {op == OP_GETFIELD ? -1 : GETARG_B(instruction), NULL, pc};
    if (op != OP_GETUPVAL) read.field = tsvalue(&code->k[GETARG_C(instruction)]);
    if (op != OP_GETTABUP || strcmp(getstr(code->upvalues[read.upvalue].name), LUA_ENV) != 0)
      SK_EDIT_PUSH(edit, reads, read);
  }
  stretch->end_of_reads = edit->reads.count;
}

/* It is known by `place`, and is new if it has no `code`. */
static Stretch *stretch_for(SkEdit *edit, const void *place, const Proto *code) {
  SkKeyed *entry = sk_map_put(edit->memory, &edit->verdicts, sk_mix(sk_mix(sk_address(place)) + sk_address(code)) | 1);
  sk_require_memory(edit->L);
  if (!entry->pointer) entry->pointer = sk_edit_alloc(edit, sizeof(Stretch));
  return entry->pointer;
}

static const Stretch *unchanged_stretch(SkEdit *edit, const Proto *code, int pc) {
  Stretch *stretch = stretch_for(edit, code->code + pc + 1, code);
  if (stretch->code) return stretch;
  *stretch = (Stretch){.code = code, .pc = pc};
  list_reads(edit, stretch);
  return stretch;
}

static SkSpot spot_of(SkEdit *edit, const CallInfo *frame) {
  const Proto *old = ci_func(frame)->p;
  if (sk_is_ghost(old)) return *sk_ghost_spot(frame);
  int pc = pcRel(frame->u.l.savedpc, old);
  uint8_t *trail = sk_edit_alloc(edit, (size_t)pc + 1);
  return (SkSpot){pc, sk_spot_hash(old, pc, trail), trail};
}

/* Null if its closure has no next code. */
static const Stretch *stretch_of(SkEdit *edit, const CallInfo *frame) {
  const Proto *code = sk_next_code(edit, ci_func(frame), NULL);
  if (!code) return NULL;
  Stretch *stretch = stretch_for(edit, frame->u.l.savedpc, code);
  if (stretch->code) return stretch;
  SkSpot spot = spot_of(edit, frame);
  int pc = spot.pc < code->sizecode ? spot.pc : code->sizecode - 1;
  uint8_t *trail = sk_edit_alloc(edit, (size_t)pc + 1);
  bool same = sk_spot_hash(code, pc, trail) == spot.hash && pc == spot.pc;
  *stretch = (Stretch){.code = code, .pc = same ? pc : -1};
  while (stretch->differs_at < pc && trail[stretch->differs_at] == spot.trail[stretch->differs_at])
    stretch->differs_at++;
  list_reads(edit, stretch);
  return stretch;
}

int sk_next_pc(SkEdit *edit, const CallInfo *frame) {
  const Stretch *stretch = stretch_of(edit, frame);
  return stretch ? stretch->pc : -1;
}

bool sk_frames_carry_over(SkEdit *edit, const lua_State *thread) {
  for (const CallInfo *frame = thread->ci; frame != &thread->base_ci; frame = frame->previous) {
    if (isLua(frame) && sk_next_pc(edit, frame) < 0) return false;
  }
  return true;
}

static bool read_differs(const SkEdit *edit, const SkVariable *variable, TString *field) {
  if (!variable || !variable->differs) return false;
  const SkDeclaration *old = sk_declaration(edit, &variable->declared),
                      *fresh = sk_declaration(edit, &variable->twin->declared);
  if (!field || !old || !fresh || !ttistable(&old->object) || !ttistable(&fresh->object)) return true;
  return !sk_declared_alike(edit, luaH_getstr(old->copy, field), luaH_getstr(fresh->copy, field));
}

/* With no closure, as for a call that has returned, only the file's variables can be found. */
static const SkVariable *variable_read(const SkEdit *edit, const Proto *code, const LClosure *closure, int upvalue) {
  const TString *name = code->upvalues[upvalue].name;
  for (int i = 0; closure && i < closure->nupvalues; i++) {
    if (sk_same_text(closure->p->upvalues[i].name, name))
      return sk_map_pointer(&edit->variables, sk_address(closure->upvals[i]));
  }
  const SkEditedFunction *function = sk_edited_function(edit, code);
  bool file_level = function && sk_is_file_level(function->outline, function->number, upvalue);
  return file_level ? sk_file_local(edit, function->revision, false, name) : NULL;
}

typedef struct Judging {
  SkEdit *edit;
  Table *stale; /* or null */
  SkObjection *objection;
} Judging;

static Judging begin_judging(SkEdit *edit, int stale, SkObjection *objection) {
  return (Judging){edit, stale ? (Table *)lua_topointer(edit->L, stale) : NULL, objection};
}

static bool is_all_as_it_was(const Judging *judging) {
  return !judging->stale && !judging->edit->code_differs && !judging->edit->variables_differ;
}

static bool reads_hold(const Judging *judging, const Stretch *stretch, const LClosure *closure) {
  const SkEdit *edit = judging->edit;
  for (size_t i = stretch->first_read; (judging->stale || edit->variables_differ) && i < stretch->end_of_reads; i++) {
    const SkRead *read = &edit->reads.items[i];
    if ((judging->stale && read->field && !isempty(luaH_getstr(judging->stale, read->field))) ||
        (edit->variables_differ && read->upvalue >= 0 &&
         read_differs(edit, variable_read(edit, stretch->code, closure, read->upvalue), read->field))) {
      return object_at(stretch->code, read->pc, judging->objection);
    }
  }
  return true;
}

static bool frames_hold(const Judging *judging, const lua_State *thread) {
  for (const CallInfo *frame = &thread->base_ci; thread->status == LUA_YIELD && frame != thread->ci;) {
    frame = frame->next;
    if (!isLua(frame)) continue;
    const Stretch *stretch = stretch_of(judging->edit, frame);
    if (!stretch) return object_to_function(judging->edit, ci_func(frame)->p, judging->objection);
    if (stretch->pc < 0) return object_at(stretch->code, stretch->differs_at, judging->objection);
    if (!reads_hold(judging, stretch, ci_func(frame))) return false;
  }
  return true;
}

static bool closure_holds(const Judging *judging, const LClosure *closure) {
  SkEdit *edit = judging->edit;
  const SkEditedFunction *function = sk_edited_function(edit, closure->p);
  if (!function || sk_successor(edit, closure)) return true;
  if (!function->same_birth || !sk_next_code(edit, closure, NULL))
    return object_to_function(edit, closure->p, judging->objection);
  const SkOutlined *next = sk_outlined(function->successor);
  if (next->parent == 0 || next->parent == SK_NO_FUNCTION) return true;
  const Proto *parent = function->successor->outline->functions[next->parent].proto;
  return reads_hold(judging, unchanged_stretch(edit, parent, next->birth_pc), NULL);
}

/* ---- All that a thread or a value leads to, short of other actors and of what files declared ---- */

/* False if it is known to be lost. */
static bool reach(const Judging *judging, const TValue *value, size_t holder) {
  SkEdit *edit = judging->edit;
  if (!ttistable(value) && !ttisclosure(value) && !ttisthread(value)) return true;
  if (sk_is_declared(value)) return !ttisLclosure(value) || closure_holds(judging, clLvalue(value));
  const SkKeyed *known = sk_map_find(&edit->searched, sk_address(gcvalue(value)));
  if (known && known->pointer) *judging->objection = *(const SkObjection *)known->pointer;
  if (known) return !known->pointer;
  sk_map_need(edit->L, &edit->searched, gcvalue(value));
  SK_EDIT_PUSH(edit, search, (SkSearched){gcvalue(value), holder});
  return true;
}

static bool thread_holds(const Judging *judging, const lua_State *thread, size_t place) {
  if (!frames_hold(judging, thread)) return false;
  /* The registers under a metamethod may hold anything. */
  const CallInfo *frame = thread->status == LUA_YIELD ? thread->base_ci.next : thread->ci;
  for (StkId slot = thread->stack.p + 1; thread->status <= LUA_YIELD && slot < thread->top.p; slot++) {
    for (; frame != thread->ci && slot >= sk_frame_start(frame->next); frame = frame->next) continue;
    StkId known = frame != thread->ci ? sk_end_of_known_slots(frame) : NULL;
    if ((!known || slot < known) && !reach(judging, s2v(slot), place)) return false;
  }
  return true;
}

static bool contents_hold(const Judging *judging, GCObject *object, size_t place) {
  bool holds = true;
  if (object->tt == LUA_VTHREAD) return thread_holds(judging, gco2th(object), place);
  if (object->tt == LUA_VCCL) {
    for (int i = 0; holds && i < gco2ccl(object)->nupvalues; i++)
      holds = reach(judging, &gco2ccl(object)->upvalue[i], place);
  } else if (object->tt == LUA_VLCL) {
    const LClosure *closure = gco2lcl(object);
    const SkEditedFunction *function = sk_edited_function(judging->edit, closure->p);
    holds = closure_holds(judging, closure);
    for (int i = 0; holds && i < closure->nupvalues; i++) {
      if (!function || !sk_is_file_level(function->outline, function->number, i))
        holds = reach(judging, closure->upvals[i]->v.p, place);
    }
  } else {
    TValue key, value;
    for (size_t at = 0; holds && sk_table_step(judging->edit->L, gco2t(object), &at, &key, &value);)
      holds = reach(judging, &key, place) && reach(judging, &value, place);
    if (!holds || !gco2t(object)->metatable) return holds;
    value = sk_object_value(obj2gco(gco2t(object)->metatable));
    holds = reach(judging, &value, place);
  }
  return holds;
}

/* What was found whole is not searched again, and nor is the way to what was not. */
static bool finish_search(const Judging *judging, bool holds) {
  SkEdit *edit = judging->edit;
  size_t place = 0;
  while (holds && place < edit->search.count) {
    place++;
    holds = contents_hold(judging, edit->search.items[place - 1].object, place);
  }
  if (!holds) {
    SK_EACH (SkSearched, searched, edit->search) sk_map_remove(&edit->searched, sk_address(searched->object));
    SkObjection *kept = place ? memcpy(sk_edit_alloc(edit, sizeof *kept), judging->objection, sizeof *kept) : NULL;
    for (; place; place = edit->search.items[place - 1].holder)
      sk_map_need(edit->L, &edit->searched, edit->search.items[place - 1].object)->pointer = kept;
  }
  edit->search.count = 0;
  return holds;
}

bool sk_edit_keeps_thread(SkEdit *edit, lua_State *thread, int stale, SkObjection *objection) {
  Judging judging = begin_judging(edit, stale, objection);
  return is_all_as_it_was(&judging) || finish_search(&judging, thread_holds(&judging, thread, 0));
}

bool sk_edit_keeps_value(SkEdit *edit, int index, int stale, SkObjection *objection) {
  Judging judging = begin_judging(edit, stale, objection);
  TValue value = sk_value_at(edit->L, index);
  return is_all_as_it_was(&judging) || finish_search(&judging, reach(&judging, &value, 0));
}

static bool is_in_call(const lua_State *thread, const LClosure *closure) {
  const CallInfo *first = thread && thread->ci != &thread->base_ci ? thread->base_ci.next : NULL;
  return thread && (!first || (isLua(first) && ci_func(first) == closure && !(first->callstatus & CIST_TAIL)));
}

bool sk_edit_keeps_call(SkEdit *edit, lua_State *thread, int old, int fresh, int stale, SkObjection *objection) {
  Judging judging = begin_judging(edit, stale, objection);
  TValue before = sk_value_at(edit->L, old), after = sk_value_at(edit->L, fresh ? fresh : old);
  *objection = (SkObjection){0};
  if (!ttisLclosure(&before) || !ttisLclosure(&after)) return sk_is_identical(&before, &after);
  const LClosure *closure = clLvalue(&before);
  const Proto *code = sk_next_code(edit, closure, NULL);
  if (fresh && code != clLvalue(&after)->p) return object_at(clLvalue(&after)->p, -1, objection);
  if (!code) return object_to_function(edit, closure->p, objection);
  if (is_in_call(thread, closure)) return true;
  /* It has run to its end, or to a tail call, so all of it is above the place. */
  const SkEditedFunction *was = sk_edited_function(edit, closure->p), *is = sk_edited_function(edit, code);
  if (code != closure->p && (!was || !is || sk_outlined(was)->body != sk_outlined(is)->body))
    return object_at(code, -1, objection);
  return reads_hold(&judging, unchanged_stretch(edit, code, code->sizecode - 1), closure);
}
