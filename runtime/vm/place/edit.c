/* An edit's life, and its last step: every reference in the heap goes over to what takes its place. */
#include "vm/place/editing.h"

SkEdit *sk_edit_begin(lua_State *L) {
  SkMemory *memory = sk_sandbox_of(L)->memory;
  SkEdit *edit = sk_mem_alloc(memory, sizeof *edit);
  if (edit) *edit = (SkEdit){L, memory, sk_collector_hold(L), .arena = {.memory = memory}};
  return edit;
}

void sk_edit_end(SkEdit *edit) {
  if (!edit) return;
  SkMemory *memory = edit->memory;
  sk_collector_release(edit->L, edit->hold);
  SkMap *maps[] = {&edit->functions,  &edit->declarations, &edit->variables, &edit->file_locals,
                   &edit->successors, &edit->verdicts,     &edit->searched};
  for (size_t i = 0; i < SK_COUNT_OF(maps); i++) sk_map_free(memory, maps[i]);
  SK_RELEASE(memory, edit->pairs);
  SK_RELEASE(memory, edit->all_variables);
  SK_RELEASE(memory, edit->reads);
  SK_RELEASE(memory, edit->search);
  SK_RELEASE(memory, edit->keys);
  sk_arena_free(&edit->arena);
  sk_mem_free(memory, edit, sizeof *edit);
}

void *sk_edit_alloc(SkEdit *edit, size_t size) {
  void *block = sk_arena_alloc(&edit->arena, size);
  if (!block) luaD_throw(edit->L, LUA_ERRMEM);
  return block;
}

void sk_edit_substitute(SkEdit *edit) {
  TValue from = sk_value_at(edit->L, -2), to = sk_value_at(edit->L, -1);
  SK_ASSERT(rawtt(&from) == rawtt(&to) && (ttistable(&to) || ttisfulluserdata(&to)));
  sk_map_need(edit->L, &edit->successors, gcvalue(&from))->pointer = gcvalue(&to);
  lua_pop(edit->L, 2);
}

void sk_edit_match(SkEdit *edit, const SkRevision *revisions, size_t count) {
  for (size_t i = 0; i < count; i++) sk_functions_index(edit, &revisions[i]);
  sk_objects_match(edit, revisions, count);
  for (size_t i = 0; i < count; i++) sk_functions_match(edit, &revisions[i]);
}

static UpVal *next_cell(const SkEdit *edit, UpVal *cell) {
  UpVal *successor = sk_successor(edit, cell);
  return successor ? successor : cell;
}

/* Null if it stays as it is, as one does whose code has no next version. */
static GCObject *renew_closure(SkEdit *edit, LClosure *old) {
  lua_State *L = edit->L;
  const SkEditedFunction *function = sk_edited_function(edit, old->p);
  if (!function || function->successor == function) return NULL;
  UpVal *cells[MAXUPVAL];
  Proto *code = sk_next_code(edit, old, cells);
  GCObject *made;
  if (code) {
    LClosure *closure = luaF_newLclosure(L, code->sizeupvalues);
    closure->p = code;
    for (int i = 0; i < code->sizeupvalues; i++) closure->upvals[i] = next_cell(edit, cells[i]);
    made = obj2gco(closure);
  } else if (sk_is_ghost(old->p)) {
    CClosure *closure = luaF_newCclosure(L, 1);
    closure->f = sk_lost_function.function;
    setnilvalue(&closure->upvalue[0]);
    made = obj2gco(closure);
  } else {
    return NULL;
  }
  sk_block_set_serial(sk_block_of(made), sk_block_serial(sk_block_of(old)));
  return sk_map_need(L, &edit->successors, old)->pointer = made;
}

/* Gives whether it changed. */
static bool renew(SkEdit *edit, TValue *value) {
  if (!ttistable(value) && !ttisLclosure(value) && !ttisfulluserdata(value)) return false;
  GCObject *successor = sk_successor(edit, gcvalue(value));
  if (!successor && ttisLclosure(value)) successor = renew_closure(edit, clLvalue(value));
  if (!successor) return false;
  /* Field by field: a node's value and a stack's slot keep other things in what looks like padding. */
  value->value_.gc = successor;
  settt_(value, (lu_byte)ctb(successor->tt));
  return true;
}

static void renew_table(SkEdit *edit, Table *table) {
  lua_State *L = edit->L;
  bool changed = false;
  for (unsigned i = 0, size = luaH_realasize(table); i < size; i++) changed |= renew(edit, &table->array[i]);
  edit->keys.count = 0;
  for (Node *node = table->node, *end = node + sizenode(table); node < end; node++) {
    if (isempty(gval(node))) continue;
    changed |= renew(edit, gval(node));
    TValue key, value;
    getnodekey(L, &key, node);
    if (!renew(edit, &key)) continue;
    setobj(L, &value, gval(node));
    setempty(gval(node));
    SK_EDIT_PUSH(edit, keys, key);
    SK_EDIT_PUSH(edit, keys, value);
  }
  for (size_t i = 0; i < edit->keys.count; i += 2)
    sk_table_put(L, table, &edit->keys.items[i], &edit->keys.items[i + 1]);
  Table *metatable = table->metatable ? sk_successor(edit, table->metatable) : NULL;
  if (metatable) table->metatable = metatable;
  if ((changed || metatable) && isblack(table)) luaC_barrierback_(L, obj2gco(table));
}

static void renew_slots(SkEdit *edit, StkId from, StkId to) {
  for (; from < to; from++) renew(edit, s2v(from));
}

/* One that cannot go over stays in its old code, if it has that. False if it is corrupt. */
static bool renew_thread(SkEdit *edit, lua_State *thread) {
  bool carried = thread->status == LUA_YIELD && sk_frames_carry_over(edit, thread), haunted = sk_has_ghosts(thread);
  if (haunted && !carried) sk_frames_drop(edit->L, thread);
  StkId above = thread->top.p;
  for (CallInfo *frame = thread->ci; frame != &thread->base_ci; frame = frame->previous) {
    if (!isLua(frame)) continue;
    if (carried) {
      int pc = sk_next_pc(edit, frame);
      renew(edit, s2v(frame->func.p));
      frame->u.l.savedpc = ci_func(frame)->p->code + pc + 1;
    }
    renew_slots(edit, frame->func.p + 1, above);
    above = frame->func.p;
  }
  renew_slots(edit, thread->stack.p, above);
  if (!carried) return true;
  bool sound = (!haunted || sk_frames_verify(thread)) && sk_frames_fit(thread);
  sk_require_memory(edit->L);
  if (!sound) sk_frames_drop(edit->L, thread);
  return sound;
}

static void renew_inside(SkEdit *edit, GCObject *holder, TValue *value) {
  if (renew(edit, value)) luaC_barrier(edit->L, holder, value);
}

static void renew_cells(SkEdit *edit, LClosure *closure) {
  for (int i = 0; i < closure->nupvalues; i++) {
    if (!closure->upvals[i]) continue;
    closure->upvals[i] = next_cell(edit, closure->upvals[i]);
    luaC_objbarrier(edit->L, closure, closure->upvals[i]);
  }
}

/* It visits garbage too, which is harmless: nothing that it decides depends on what else is in the heap. */
bool sk_edit_apply(SkEdit *edit) {
  global_State *state = G(edit->L);
  sk_objects_merge(edit);
  bool sound = true;
  for (GCObject *object = state->allgc; object; object = object->next) {
    SK_PREFETCH(object->next);
    if (isdead(state, object)) continue;
    switch (object->tt) {
      case LUA_VTABLE: renew_table(edit, gco2t(object)); break;
      case LUA_VTHREAD: sound &= renew_thread(edit, gco2th(object)); break;
      case LUA_VLCL: renew_cells(edit, gco2lcl(object)); break;
      case LUA_VUPVAL:
        if (!upisopen(gco2upv(object))) renew_inside(edit, object, gco2upv(object)->v.p);
        break;
      case LUA_VCCL:
        for (int i = 0; i < gco2ccl(object)->nupvalues; i++) renew_inside(edit, object, &gco2ccl(object)->upvalue[i]);
        break;
      case LUA_VUSERDATA:
        for (int i = 0; i < gco2u(object)->nuvalue; i++) renew_inside(edit, object, &gco2u(object)->uv[i].uv);
        break;
      default: break;
    }
  }
  return sound;
}
