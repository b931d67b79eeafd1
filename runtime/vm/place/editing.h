/* What the files that carry out an edit share. */
#ifndef SK_VM_PLACE_EDITING_H
#define SK_VM_PLACE_EDITING_H

#include "vm/edit.h"
#include "vm/place/natives.h"

/* A function of an old or a fresh outline. */
typedef struct SkEditedFunction {
  const SkRevision *revision;
  const SkOutline *outline;
  uint32_t number;
  bool taken;                         /* a fresh one that is some old one's successor */
  bool same_birth;                    /* all that comes before it in its parent is as it was */
  struct SkEditedFunction *successor; /* an old one's next version; or null */
} SkEditedFunction;

static inline const SkOutlined *sk_outlined(const SkEditedFunction *function) {
  return &function->outline->functions[function->number];
}

/* A table or a closure in a catalog. */
typedef struct SkDeclaration {
  TValue object;
  Table *copy, *metatable;
  const SkRevision *revision;
  bool fresh;
  bool differs; /* an old table's data, or that of one inside it, has been edited */
  struct SkDeclaration *twin;
} SkDeclaration;

/* A variable that such a closure has captured. */
typedef struct SkVariable {
  UpVal *cell;
  TValue declared;
  const SkRevision *revision;
  bool fresh, differs;
  struct SkVariable *twin;
} SkVariable;

/* A place where code reads a variable, or a field, or a variable's field. */
typedef struct SkRead {
  int upvalue;    /* or -1 */
  TString *field; /* or null */
  int pc;
} SkRead;

typedef struct SkSearched {
  GCObject *object;
  size_t holder; /* its place in the search, from 1; or 0 */
} SkSearched;

struct SkEdit {
  lua_State *L;
  SkMemory *memory;
  SkCollectorHold hold;
  SkArena arena;

  SkMap functions;                 /* by the address of each of these */
  SkMap declarations;              /* likewise */
  SkMap variables;                 /* by the cell's */
  SkMap file_locals;               /* by revision, side and name; null where a name is not unique */
  SK_ARRAY(SkDeclaration *) pairs; /* the old of each */
  SK_ARRAY(SkVariable *) all_variables;
  SkMap successors; /* by the address of an object or a cell: what takes its place */
  bool code_differs, variables_differ;

  SkMap verdicts; /* on stretches of code */
  SK_ARRAY(SkRead) reads;
  SkMap searched; /* objects that have been judged: their objection, or null */
  SK_ARRAY(SkSearched) search;
  SK_ARRAY(TValue) keys;
};

/* Both raise with no memory. */
#define SK_EDIT_PUSH(edit, array, ...) \
  (SK_PUSH((edit)->memory, (edit)->array, __VA_ARGS__) ? (void)0 : sk_require_memory((edit)->L))
void *sk_edit_alloc(SkEdit *edit, size_t size);

static inline SkEditedFunction *sk_edited_function(const SkEdit *edit, const Proto *proto) {
  return sk_map_pointer(&edit->functions, sk_address(proto));
}
static inline SkDeclaration *sk_declaration(const SkEdit *edit, const TValue *value) {
  return iscollectable(value) ? sk_map_pointer(&edit->declarations, sk_address(gcvalue(value))) : NULL;
}
static inline void *sk_successor(const SkEdit *edit, const void *object) {
  return sk_map_pointer(&edit->successors, sk_address(object));
}

/* match_functions.c */
void sk_functions_index(SkEdit *edit, const SkRevision *revision);
/* For two closures that are declared under one name. */
void sk_functions_pair(SkEdit *edit, const Proto *old, const Proto *fresh);
void sk_functions_match(SkEdit *edit, const SkRevision *revision);
/* The code that a closure is to have, which may be what it has; null if there is none that its variables suit. If that
 * is new code and the closure has no twin, fills in `cells`, unless that is null. */
Proto *sk_next_code(SkEdit *edit, const LClosure *closure, UpVal **cells);

/* match_objects.c */
void sk_objects_match(SkEdit *edit, const SkRevision *revisions, size_t count);
SkVariable *sk_file_local(const SkEdit *edit, const SkRevision *revision, bool fresh, const TString *name);
/* Whether an old declared value and a fresh one say the same. Any two functions do. */
bool sk_declared_alike(const SkEdit *edit, const TValue *old, const TValue *fresh);
/* The key of a fresh table that stands for an old one's. */
TValue sk_fresh_key(const SkEdit *edit, const TValue *old);

/* judge.c: the instruction at which a Lua frame goes on in its next code; less than 0 if it cannot. */
int sk_next_pc(SkEdit *edit, const CallInfo *frame);
bool sk_frames_carry_over(SkEdit *edit, const lua_State *thread);

/* merge.c: gives the fresh objects what play had done to the old. */
void sk_objects_merge(SkEdit *edit);

#endif
