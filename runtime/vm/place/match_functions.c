/* Finding each function of a file's old version in its new one. */
#include "vm/place/editing.h"

static SkEditedFunction *function_in(const SkEdit *edit, const SkOutline *outline, uint32_t number) {
  return sk_edited_function(edit, outline->functions[number].proto);
}

static void pair(SkEditedFunction *old, SkEditedFunction *fresh, bool same_birth) {
  old->successor = fresh;
  old->same_birth = same_birth;
  fresh->taken = true;
}

static void index_outline(SkEdit *edit, const SkRevision *revision, const SkOutline *outline, bool is_fresh) {
  SkEditedFunction *functions = sk_edit_alloc(edit, outline->count * sizeof *functions);
  for (uint32_t number = 0; number < outline->count; number++) {
    functions[number] =
        (SkEditedFunction){revision, outline, number, false, is_fresh, is_fresh ? &functions[number] : NULL};
    sk_map_need(edit->L, &edit->functions, outline->functions[number].proto)->pointer = &functions[number];
  }
}

void sk_functions_index(SkEdit *edit, const SkRevision *revision) {
  const SkOutline *old = revision->old.outline, *fresh = revision->fresh.outline;
  if (fresh) index_outline(edit, revision, fresh, true);
  if (!old || old == fresh) return;
  index_outline(edit, revision, old, false);
  bool same = fresh && old->hash == fresh->hash && old->count == fresh->count && !sk_is_ghost(old->functions[0].proto);
  edit->code_differs |= !same;
  for (uint32_t number = 0; fresh && number < (same ? old->count : 1); number++)
    pair(function_in(edit, old, number), function_in(edit, fresh, number), true);
}

/* One that a factory made says nothing of the factory's other products. */
void sk_functions_pair(SkEdit *edit, const Proto *old, const Proto *fresh) {
  SkEditedFunction *before = sk_edited_function(edit, old), *after = sk_edited_function(edit, fresh);
  if (before && after && !before->successor && !after->taken && before->revision == after->revision &&
      sk_outlined(before)->parent == 0 && sk_outlined(after)->parent == 0) {
    pair(before, after, true);
  }
}

/* From the surest sign of being the same function to the least. */
typedef enum Resemblance { BIRTH_AND_BODY, BODY, BIRTH, OPENING, ORDER } Resemblance;

/* At a file's top level, a new function is often written just where an old one was. */
static bool resembles(const SkOutlined *old, const SkOutlined *fresh, Resemblance needed) {
  switch (needed) {
    case BIRTH_AND_BODY: return old->birth == fresh->birth && old->body == fresh->body;
    case BODY: return old->body == fresh->body;
    case BIRTH: return old->birth == fresh->birth && old->parent != 0;
    case OPENING: return old->opening == fresh->opening;
    default: return true;
  }
}

static uint32_t next_unmatched(const SkEdit *edit, const SkEditedFunction *parent, uint32_t child, bool is_fresh) {
  for (; child < sk_outlined(parent)->after; child = parent->outline->functions[child].after) {
    const SkEditedFunction *function = function_in(edit, parent->outline, child);
    if (is_fresh ? !function->taken : !function->successor) return child;
  }
  return SK_NO_FUNCTION;
}

#define EACH_UNMATCHED(child, parent, first, is_fresh)                                            \
  for (uint32_t child = next_unmatched(edit, parent, first, is_fresh); (child) != SK_NO_FUNCTION; \
       (child) = next_unmatched(edit, parent, (parent)->outline->functions[child].after, is_fresh))

static size_t count_unmatched(const SkEdit *edit, const SkEditedFunction *parent, bool is_fresh) {
  size_t count = 0;
  EACH_UNMATCHED(child, parent, parent->number + 1, is_fresh) count++;
  return count;
}

static void match_children(SkEdit *edit, const SkEditedFunction *old, Resemblance needed) {
  const SkEditedFunction *fresh = old->successor;
  if (needed == ORDER && count_unmatched(edit, old, false) != count_unmatched(edit, fresh, true)) return;
  uint32_t first = fresh->number + 1;
  EACH_UNMATCHED(before, old, old->number + 1, false) {
    const SkOutlined *was = &old->outline->functions[before];
    first = next_unmatched(edit, fresh, first, true);
    EACH_UNMATCHED(after, fresh, first, true) {
      const SkOutlined *is = &fresh->outline->functions[after];
      if (!resembles(was, is, needed)) continue;
      pair(function_in(edit, old->outline, before), function_in(edit, fresh->outline, after),
           was->birth == is->birth || old->number == 0);
      break;
    }
  }
}

void sk_functions_match(SkEdit *edit, const SkRevision *revision) {
  const SkOutline *old = revision->old.outline;
  for (uint32_t number = 0; old && old != revision->fresh.outline && number < old->count; number++) {
    const SkEditedFunction *function = function_in(edit, old, number);
    for (int needed = BIRTH_AND_BODY; function->successor && needed <= ORDER; needed++)
      match_children(edit, function, (Resemblance)needed);
  }
}

static UpVal *globals_of(SkEdit *edit, const SkOutline *outline) {
  lua_rawgeti(edit->L, LUA_REGISTRYINDEX, outline->chunk);
  TValue chunk = sk_value_at(edit->L, -1);
  lua_pop(edit->L, 1);
  return clLvalue(&chunk)->upvals[0];
}

/* A variable goes by its name. New code may capture one of the file's that the old did not, and no other. */
static UpVal *cell_for(SkEdit *edit, const LClosure *closure, const SkEditedFunction *old, int upvalue) {
  const SkEditedFunction *fresh = old->successor;
  const TString *name = sk_outlined(fresh)->proto->upvalues[upvalue].name;
  bool file_level = sk_is_file_level(fresh->outline, fresh->number, upvalue);
  UpVal *own = NULL;
  for (int i = 0; i < closure->nupvalues && !own; i++) {
    if (sk_same_text(closure->p->upvalues[i].name, name) &&
        sk_is_file_level(old->outline, old->number, i) == file_level)
      own = closure->upvals[i];
  }
  if (!file_level || (own && sk_successor(edit, own))) return own;
  const SkVariable *local = sk_file_local(edit, fresh->revision, true, name);
  if (local || own) return local ? local->cell : own;
  return strcmp(getstr(name), LUA_ENV) == 0 ? globals_of(edit, fresh->outline) : NULL;
}

Proto *sk_next_code(SkEdit *edit, const LClosure *closure, UpVal **cells) {
  const GCObject *twin = sk_successor(edit, closure);
  if (twin) return twin->tt == LUA_VLCL ? ((const LClosure *)twin)->p : NULL;
  const SkEditedFunction *function = sk_edited_function(edit, closure->p);
  if (!function || function->successor == function) return closure->p;
  Proto *code = function->successor ? sk_outlined(function->successor)->proto : NULL;
  for (int i = 0; code && i < code->sizeupvalues; i++) {
    UpVal *cell = cell_for(edit, closure, function, i);
    if (!cell) return NULL;
    if (cells) cells[i] = cell;
  }
  return code;
}
