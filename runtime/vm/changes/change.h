/* One change, and the place that it is to. */
#ifndef SK_VM_CHANGES_CHANGE_H
#define SK_VM_CHANGES_CHANGE_H

#include "vm/inner.h"

/* Saves hold all these numbers. A file's changes are a table of two lists. */
enum { SK_SHARED_LIST = 1, SK_OWN_LIST };

typedef enum SkPlaceKind {
  SK_PLACE_FIELD = 1,
  SK_PLACE_ITEM, /* appended to a list, in which it may move */
  SK_PLACE_VARIABLE,
  SK_PLACE_METATABLE
} SkPlaceKind;

/* A change is a table of these. Opening one puts the first four on the stack, after the table itself. */
enum {
  SK_CHANGE_OBJECT = 1,
  SK_CHANGE_KEY,
  SK_CHANGE_BEFORE,
  SK_CHANGE_AFTER,
  SK_CHANGE_BITS,   /* the kind of place, and flags */
  SK_CHANGE_HELD,   /* of a file's own: whichever value is not in the place. While pending: what it began from */
  SK_CHANGE_AMOUNT, /* which of the file's items in that list it is; or how much the file added to a number */
  SK_CHANGE_WRITER  /* while the file runs */
};

enum {
  SK_CHANGE_KIND_MASK = 7,
  SK_CHANGE_ADDS = 8, /* as in `count = count + 1` */
  SK_CHANGE_PENDING = 16,
  SK_CHANGE_OWN = 32,
  SK_CHANGE_ALWAYS_OWN = 64,
  SK_CHANGE_WORN = 128,
  SK_CHANGE_SPENT = 256
};

/* Stack indexes, but for the last two. */
typedef struct SkChange {
  int self, object, key, before, after;
  SkPlaceKind kind;
  lua_Integer flags;
} SkChange;

/* Pushes one of the two lists, and gives its length. */
lua_Integer sk_changes_push_list(lua_State *L, int changes, int which);
void sk_list_append(lua_State *L, int list);

/* The change is on top of the stack. False if it is spent or makes no sense. */
bool sk_change_open(lua_State *L, SkChange *change);
/* The same for an item of the list at `list`, above which it first clears the stack. */
bool sk_change_open_at(lua_State *L, int list, lua_Integer at, SkChange *change);
void sk_change_set_flags(lua_State *L, SkChange *change, lua_Integer flags);
/* Pops an object and a key, and opens a new change to that place. */
void sk_change_new(lua_State *L, SkPlaceKind kind, SkChange *change);

/* Pushes the table within the one at `root` that is for this kind of place in the value on top, which it pops. */
void sk_places_push(lua_State *L, int root, SkPlaceKind kind);
/* Pushes what stands for the change's object: many closures can share one variable. */
void sk_change_push_identity(lua_State *L, const SkChange *change);
/* Pushes its key, or for an item its number, which an edit to another file does not alter. */
void sk_change_push_name(lua_State *L, const SkChange *change);

/* These go by the key, are raw, and are logged. Setting pops the value. */
void sk_place_get(lua_State *L, const SkChange *change);
void sk_place_set(lua_State *L, const SkChange *change);
bool sk_place_holds(lua_State *L, const SkChange *change, int value);
/* These are for items, and change the key on the stack. */
void sk_item_append(lua_State *L, const SkChange *change);
bool sk_item_find(lua_State *L, const SkChange *change);
/* Closes the gap. False if it is not there. */
bool sk_item_remove(lua_State *L, const SkChange *change);

void sk_log_add(lua_State *L, const SkChange *change);

/* Unlike ==, this tells 1 from 1.0, and takes a NaN for itself. */
bool sk_same_value(lua_State *L, int a, int b);
static inline bool sk_is_object(lua_State *L, int index) { return lua_istable(L, index) || lua_isfunction(L, index); }

#endif
