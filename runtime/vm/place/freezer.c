/* Values, and the order in which objects are coded. Nothing here recurses, however deep the heap is. */
#include "base/hash.h"
#include "vm/place/freezing.h"

/* Saves hold these numbers. */
typedef enum FrozenTag {
  NIL,
  NO,
  YES,
  INTEGER,
  FLOAT,
  STRING,
  SEEN,
  BUILTIN,
  TABLE,
  CLOSURE,
  NATIVE,
  COROUTINE,
  USERDATA
} FrozenTag;

static const void *address_of(const TValue *value) { return value->value_.p; }

static void note_builtin(void *user, uint64_t name, const TValue *value) {
  SkFreezer *freezer = user;
  SkMemory *memory = freezer->codec->memory;
  SkKeyed *entry =
      sk_map_put(memory, &freezer->builtins, sk_is_reading(freezer) ? name : sk_address(address_of(value)));
  if (!entry) return;
  if (!sk_is_reading(freezer)) {
    if (name > entry->number) entry->number = name;
  } else if (SK_PUSH(memory, freezer->named, *value)) {
    entry->number = freezer->named.count - 1;
  }
}

SkFreezer *sk_freezer_open(lua_State *L, SkCodec *codec, SkUserdataCoder userdata) {
  SkFreezer *freezer = sk_mem_alloc(codec->memory, sizeof *freezer);
  if (!freezer) return NULL;
  *freezer = (SkFreezer){L, codec, userdata, sk_collector_hold(L), .arena = {.memory = codec->memory}};
  sk_builtins_visit(L, note_builtin, freezer);
  return freezer;
}

void sk_freezer_close(SkFreezer *freezer) {
  if (!freezer) return;
  SkMemory *memory = freezer->codec->memory;
  sk_collector_release(freezer->L, freezer->hold);
  SkMap *maps[] = {&freezer->numbers, &freezer->builtins, &freezer->string_numbers, &freezer->function_numbers,
                   &freezer->spot_numbers};
  for (size_t i = 0; i < SK_COUNT_OF(maps); i++) sk_map_free(memory, maps[i]);
  SK_EACH (SkOutline *, ghost, freezer->ghosts) sk_outline_free(memory, *ghost);
  SK_RELEASE(memory, freezer->ghosts);
  SK_RELEASE(memory, freezer->objects);
  SK_RELEASE(memory, freezer->named);
  SK_RELEASE(memory, freezer->strings);
  SK_RELEASE(memory, freezer->functions);
  SK_RELEASE(memory, freezer->suspended);
  SK_RELEASE(memory, freezer->spots);
  SK_RELEASE(memory, freezer->entries);
  SK_RELEASE(memory, freezer->list);
  sk_arena_free(&freezer->arena);
  sk_mem_free(memory, freezer, sizeof *freezer);
}

/* ---- Strings ---- */

static void write_string(SkFreezer *freezer, const TString *string) {
  SkCodec *codec = freezer->codec;
  const char *text = getstr(string);
  size_t length = tsslen(string);
  SkKeyed *known = sk_map_need(freezer->L, &freezer->string_numbers, string);
  if (sk_codec_hashes(codec)) {
    if (!known->number) known->number = sk_hash_bytes(0, text, length);
    sk_code_bits(codec, known->number);
  } else if (known->number) {
    sk_code_uint(codec, known->number, UINT64_MAX, "a string");
  } else {
    known->number = sk_code_string(codec, &text, &length);
  }
}

static TString *read_string(SkFreezer *freezer) {
  const char *text = NULL;
  size_t length = 0, number = sk_code_string(freezer->codec, &text, &length);
  sk_code_require(freezer->codec, number, "a string");
  while (freezer->strings.count < number) SK_FREEZER_PUSH(freezer, strings, NULL);
  TString **string = &freezer->strings.items[number - 1];
  if (!*string) *string = luaS_newlstr(freezer->L, text, length);
  return *string;
}

/* ---- Outlines ---- */

static Proto *new_ghost(lua_State *L) {
  Proto *proto = luaF_newproto(L);
  proto->code = luaM_newvector(L, 1, Instruction);
  proto->code[0] = CREATE_ABCk(OP_RETURN, 0, 1, 0, 0);
  proto->sizecode = proto->maxstacksize = 1;
  return proto;
}

/* When reading, the outline is a ghost's, and is empty. */
static void code_function(SkFreezer *freezer, SkOutline *outline, uint32_t number) {
  SkCodec *codec = freezer->codec;
  SkOutlined function = outline->functions[number];
  Proto *proto = function.proto = codec->reading ? new_ghost(freezer->L) : function.proto;
  function.parent = number ? sk_code_u32(codec, function.parent, number - 1, "a function's parent") : SK_NO_FUNCTION;
  function.after = sk_code_u32(codec, function.after, outline->count, "a function's end");
  sk_code_require(codec, function.after > number, "a function's end");
  function.birth = sk_code_bits(codec, function.birth);
  function.body = sk_code_bits(codec, function.body);
  function.opening = sk_code_bits(codec, function.opening);
  proto->linedefined = (int)sk_code_u32(codec, (uint32_t)proto->linedefined, INT32_MAX, "a function's line");
  int count = (int)sk_code_count(codec, (size_t)proto->sizeupvalues, MAXUPVAL, "a function's variables");
  if (codec->reading && count) {
    proto->upvalues =
        memset(luaM_newvector(freezer->L, (size_t)count, Upvaldesc), 0, (size_t)count * sizeof(Upvaldesc));
    proto->sizeupvalues = count;
  }
  for (Upvaldesc *up = proto->upvalues; up && up < proto->upvalues + count; up++) {
    up->instack = sk_code_flag(codec, up->instack);
    up->idx = (lu_byte)sk_code_uint(codec, up->idx, UCHAR_MAX, "a function's variable");
    if (codec->reading) {
      up->name = read_string(freezer);
    } else {
      write_string(freezer, up->name);
    }
  }
  outline->functions[number] = function;
}

SkOutline *sk_code_outline(SkFreezer *freezer, SkOutline *outline) {
  SkCodec *codec = freezer->codec;
  SkOutline *coded = outline;
  if (!sk_codec_hashes(codec)) {
    uint64_t hash = sk_code_bits(codec, codec->reading ? 0 : outline->hash);
    size_t count = sk_code_count(codec, codec->reading ? 0 : outline->count, INT32_MAX, "the count of functions");
    sk_code_require(codec, count, "the count of functions");
    if (codec->reading) {
      SK_FREEZER_PUSH(freezer, ghosts, NULL);
      coded = freezer->ghosts.items[freezer->ghosts.count - 1] = sk_outline_new(freezer->L, (uint32_t)count);
    }
    for (uint32_t number = 0; number < count; number++) code_function(freezer, coded, number);
    if (outline && outline->hash == hash && outline->count == count) coded = outline;
  }
  for (const SkOutlined *function = coded->functions; function < coded->functions + coded->count; function++) {
    SK_FREEZER_PUSH(freezer, functions, function);
    if (!codec->reading)
      sk_map_need(freezer->L, &freezer->function_numbers, function->proto)->number = freezer->functions.count;
  }
  return coded;
}

/* ---- Values ---- */

static size_t native_number(lua_CFunction function) {
  size_t number = 0;
  while (number < SK_NATIVE_CLOSURES && sk_native_closures[number]->function != function) number++;
  return number;
}

static const SkKeyed *builtin_name(const SkFreezer *freezer, const TValue *value) {
  return sk_map_find(&freezer->builtins, sk_address(address_of(value)));
}

bool sk_can_freeze(const SkFreezer *freezer, const TValue *value) {
  switch (ttypetag(value)) {
    case LUA_VLIGHTUSERDATA: return false;
    case LUA_VLCF: return builtin_name(freezer, value);
    case LUA_VCCL: return native_number(clCvalue(value)->f) < SK_NATIVE_CLOSURES || builtin_name(freezer, value);
    case LUA_VTHREAD: return sk_block_of_thread(thvalue(value))->bits & SK_MARK_COROUTINE;
    case LUA_VUSERDATA: {
      /* The libraries' own have no metatable, or one with a finalizer. */
      const Udata *userdata = uvalue(value);
      return userdata->metatable && !tofinalize(userdata) && userdata->len >= sizeof(SkUserdata);
    }
    default: return true;
  }
}

static void put_tag(SkCodec *codec, FrozenTag tag) { sk_code_uint(codec, tag, USERDATA, "a value"); }

static void code_mark(SkFreezer *freezer, GCObject *object) {
  if (sk_codec_hashes(freezer->codec)) return;
  SkBlock *block = sk_block_of(object);
  if (sk_code_flag(freezer->codec, block->bits & SK_MARK_DECLARED)) block->bits |= SK_MARK_DECLARED;
}

/* 0 if it is from an older version of its file. */
static size_t function_number(const SkFreezer *freezer, const LClosure *closure) {
  const SkKeyed *entry = sk_map_find(&freezer->function_numbers, sk_address(closure->p));
  return entry ? (size_t)entry->number : 0;
}

static void write_head(SkFreezer *freezer, const TValue *value) {
  SkCodec *codec = freezer->codec;
  size_t function = ttisLclosure(value) ? function_number(freezer, clLvalue(value)) : 0;
  if (ttistable(value)) {
    put_tag(codec, TABLE);
    code_mark(freezer, gcvalue(value));
  } else if (function) {
    put_tag(codec, CLOSURE);
    sk_code_uint(codec, codec->out ? function : freezer->functions.items[function - 1]->body, UINT64_MAX, "a function");
    code_mark(freezer, gcvalue(value));
  } else if (ttisfunction(value)) {
    put_tag(codec, NATIVE);
    size_t native = native_number(ttisLclosure(value) ? sk_lost_function.function : clCvalue(value)->f);
    sk_code_uint(codec, native, SK_NATIVE_CLOSURES - 1, "a function");
  } else if (ttisthread(value)) {
    put_tag(codec, COROUTINE);
  } else {
    put_tag(codec, USERDATA);
    sk_push_value(freezer->L, value);
    freezer->userdata.head(freezer->userdata.user);
    lua_pop(freezer->L, 1);
  }
}

static void write_object(SkFreezer *freezer, const TValue *value) {
  SkCodec *codec = freezer->codec;
  const SkKeyed *builtin = builtin_name(freezer, value);
  if (builtin) {
    put_tag(codec, BUILTIN);
    sk_code_bits(codec, builtin->number);
    return;
  }
  SkKeyed *known = sk_map_need(freezer->L, &freezer->numbers, gcvalue(value));
  if (known->number) {
    put_tag(codec, SEEN);
    sk_code_uint(codec, known->number, UINT64_MAX, "a reference");
    return;
  }
  SK_FREEZER_PUSH(freezer, objects, gcvalue(value));
  known->number = freezer->objects.count;
  write_head(freezer, value);
}

static void write_value(SkFreezer *freezer, const TValue *value) {
  SkCodec *codec = freezer->codec;
  if (ttisinteger(value)) {
    put_tag(codec, INTEGER);
    sk_code_int(codec, ivalue(value));
  } else if (ttisfloat(value)) {
    double number = sk_plain_nan(fltvalue(value));
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_tag(codec, FLOAT);
    sk_code_bits(codec, bits);
  } else if (ttisstring(value)) {
    put_tag(codec, STRING);
    write_string(freezer, tsvalue(value));
  } else if (ttisboolean(value)) {
    put_tag(codec, ttistrue(value) ? YES : NO);
  } else if (ttisnil(value) || !sk_can_freeze(freezer, value)) {
    put_tag(codec, NIL);
  } else {
    write_object(freezer, value);
  }
}

static GCObject *pop_object(lua_State *L) {
  L->top.p--;
  return gcvalue(s2v(L->top.p));
}

static GCObject *read_head(SkFreezer *freezer, FrozenTag tag) {
  lua_State *L = freezer->L;
  SkCodec *codec = freezer->codec;
  if (tag == TABLE) {
    Table *table = luaH_new(L);
    code_mark(freezer, obj2gco(table));
    return obj2gco(table);
  }
  if (tag == CLOSURE) {
    size_t number = (size_t)sk_code_uint(codec, 0, freezer->functions.count, "a function");
    sk_code_require(codec, number, "a function");
    Proto *proto = freezer->functions.items[number - 1]->proto;
    LClosure *closure = luaF_newLclosure(L, proto->sizeupvalues);
    closure->p = proto;
    code_mark(freezer, obj2gco(closure));
    return obj2gco(closure);
  }
  if (tag == NATIVE) {
    const SkNativeClosure *native = sk_native_closures[sk_code_uint(codec, 0, SK_NATIVE_CLOSURES - 1, "a function")];
    int count = (int)strlen(native->upvalues);
    lua_settop(L, lua_gettop(L) + count);
    lua_pushcclosure(L, native->function, count);
  } else if (tag == COROUTINE) {
    sk_coroutine_new(L);
  } else {
    lua_pushnil(L);
    freezer->userdata.head(freezer->userdata.user);
  }
  return pop_object(L);
}

GCObject *sk_freeze_number(SkFreezer *freezer, size_t number) {
  number = (size_t)sk_code_uint(freezer->codec, number, freezer->objects.count, "a reference");
  sk_code_require(freezer->codec, number, "a reference");
  return freezer->objects.items[number - 1];
}

static TValue read_value(SkFreezer *freezer) {
  SkCodec *codec = freezer->codec;
  FrozenTag tag = (FrozenTag)sk_code_uint(codec, 0, USERDATA, "a value");
  TValue value = {.tt_ = LUA_VNIL};
  switch (tag) {
    case NIL: return value;
    case NO: setbfvalue(&value); return value;
    case YES: setbtvalue(&value); return value;
    case INTEGER: setivalue(&value, sk_code_int(codec, 0)); return value;
    case FLOAT: {
      uint64_t bits = sk_code_bits(codec, 0);
      value.tt_ = LUA_VNUMFLT;
      memcpy(&value.value_.n, &bits, sizeof bits);
      return value;
    }
    case STRING: return sk_object_value((GCObject *)read_string(freezer));
    case SEEN:
      value = sk_object_value(sk_freeze_number(freezer, 0));
      sk_code_require(codec, gcvalue(&value)->tt != LUA_VUPVAL, "a reference");
      return value;
    case BUILTIN: {
      const SkKeyed *builtin = sk_map_find(&freezer->builtins, sk_code_bits(codec, 0) | 1);
      sk_code_require(codec, builtin, "the name of a built-in function");
      return freezer->named.items[builtin->number];
    }
    default: {
      GCObject *object = read_head(freezer, tag);
      SK_FREEZER_PUSH(freezer, objects, object);
      return sk_object_value(object);
    }
  }
}

TValue sk_freeze(SkFreezer *freezer, const TValue *value) {
  if (sk_is_reading(freezer)) return read_value(freezer);
  write_value(freezer, value);
  return *value;
}

void sk_code_value(SkFreezer *freezer) {
  TValue value = sk_value_at(freezer->L, -1);
  value = sk_freeze(freezer, &value);
  setobj2s(freezer->L, freezer->L->top.p - 1, &value);
}

/* ---- Contents ---- */

/* Closures that share a variable share its cell. */
static UpVal *code_cell(SkFreezer *freezer, UpVal *cell) {
  SkCodec *codec = freezer->codec;
  size_t number = codec->reading ? 0 : sk_number_of(freezer, cell);
  if (sk_code_flag(codec, number)) {
    GCObject *seen = sk_freeze_number(freezer, number);
    sk_code_require(codec, seen->tt == LUA_VUPVAL, "a variable");
    return gco2upv(seen);
  }
  if (codec->reading) {
    cell = gco2upv(luaC_newobj(freezer->L, LUA_VUPVAL, sizeof *cell));
    cell->v.p = &cell->u.value;
    setnilvalue(cell->v.p);
  }
  SK_FREEZER_PUSH(freezer, objects, obj2gco(cell));
  if (!codec->reading) sk_map_need(freezer->L, &freezer->numbers, cell)->number = freezer->objects.count;
  TValue value = sk_freeze(freezer, cell->v.p);
  if (codec->reading) *cell->v.p = value;
  return cell;
}

static void code_closure(SkFreezer *freezer, LClosure *closure) {
  if (!sk_is_reading(freezer) && !function_number(freezer, closure)) {
    put_tag(freezer->codec, NIL); /* the one upvalue of what stands for it */
    return;
  }
  for (int i = 0; i < closure->nupvalues; i++) closure->upvals[i] = code_cell(freezer, closure->upvals[i]);
}

static void code_native(SkFreezer *freezer, CClosure *closure) {
  const char *types = sk_native_closures[native_number(closure->f)]->upvalues;
  for (int i = 0; i < closure->nupvalues; i++) {
    closure->upvalue[i] = sk_freeze(freezer, &closure->upvalue[i]);
    sk_code_require(freezer->codec, sk_upvalue_suits(closure, i, types[i]), "an iterator");
  }
}

static void code_contents(SkFreezer *freezer, GCObject *object) {
  switch (object->tt) {
    case LUA_VTABLE: sk_freeze_table(freezer, gco2t(object)); break;
    case LUA_VLCL: code_closure(freezer, gco2lcl(object)); break;
    case LUA_VCCL: code_native(freezer, gco2ccl(object)); break;
    case LUA_VTHREAD: sk_freeze_coroutine(freezer, gco2th(object)); break;
    case LUA_VUSERDATA: {
      TValue value = sk_object_value(object);
      sk_push_value(freezer->L, &value);
      freezer->userdata.body(freezer->userdata.user);
      lua_pop(freezer->L, 1);
      break;
    }
    default: break;
  }
}

static bool has_age(const GCObject *object) { return object->tt != LUA_VUPVAL && object->tt != LUA_VUSERDATA; }

/* `pairs` orders keys by age. Ages count every object that was ever made, so only their order is kept. */
static void code_ages(SkFreezer *freezer) {
  SkKeyedList *aged = &freezer->list;
  aged->count = 0;
  for (size_t i = 0; i < freezer->objects.count && !sk_is_reading(freezer); i++) {
    GCObject *object = freezer->objects.items[i];
    if (has_age(object))
      SK_FREEZER_PUSH(freezer, list, (SkKeyed){sk_block_serial(sk_block_of_object(object)), {i + 1}});
  }
  sk_sort_keyed(freezer->codec->memory, aged);
  size_t count = sk_code_count(freezer->codec, aged->count, freezer->objects.count, "the count of objects");
  for (size_t i = 0; i < count; i++) {
    GCObject *object = sk_freeze_number(freezer, aged->count ? (size_t)aged->items[i].number : 0);
    sk_code_require(freezer->codec, has_age(object), "an object's age");
    if (sk_is_reading(freezer))
      sk_block_set_serial(sk_block_of_object(object), ++sk_sandbox_of(freezer->L)->inner->serial);
  }
}

/* The numbers by which `tostring` shows objects. */
static void code_labels(SkFreezer *freezer) {
  lua_State *L = freezer->L;
  SkCodec *codec = freezer->codec;
  lua_Integer *last = &sk_sandbox_of(L)->inner->labels;
  *last = (lua_Integer)sk_code_uint(codec, (uint64_t)*last, SK_SAVED_TICKS, "an object's label");
  sk_slot_push(L, SK_SLOT_LABELS);
  Table *labels = gco2t(pop_object(L));
  freezer->list.count = freezer->entries.count = 0;
  TValue key = {.tt_ = LUA_VNIL}, label = key;
  for (size_t at = 0; !codec->reading && sk_table_step(L, labels, &at, &key, &label);) {
    if (!sk_number_of(freezer, address_of(&key)) && !builtin_name(freezer, &key)) continue;
    SK_FREEZER_PUSH(freezer, list, (SkKeyed){(uint64_t)ivalue(&label), {freezer->entries.count}});
    SK_FREEZER_PUSH(freezer, entries, (SkFrozenEntry){.key = key});
  }
  sk_sort_keyed(codec->memory, &freezer->list);
  size_t count = sk_code_count(codec, freezer->list.count, SIZE_MAX, "the count of labels");
  for (size_t i = 0; i < count; i++) {
    SkKeyed entry = codec->reading ? (SkKeyed){0} : freezer->list.items[i];
    setivalue(&label, (lua_Integer)sk_code_uint(codec, entry.key, SK_SAVED_TICKS, "an object's label"));
    key = sk_freeze(freezer, codec->reading ? &label : &freezer->entries.items[entry.number].key);
    sk_code_require(codec, ttype(&key) > LUA_TSTRING && freezer->filled == freezer->objects.count, "an object's label");
    if (codec->reading) sk_table_put(L, labels, &key, &label);
  }
}

void sk_freezer_finish(SkFreezer *freezer) {
  while (freezer->filled < freezer->objects.count) code_contents(freezer, freezer->objects.items[freezer->filled++]);
  sk_freeze_open_cells(freezer);
  if (!sk_codec_hashes(freezer->codec)) code_ages(freezer);
  code_labels(freezer);
  sk_code_check_memory(freezer->codec);
}
