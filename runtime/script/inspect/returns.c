/* A result is followed back through `and` and `or`, variables, the functions that it calls, and the tables that it
 * gives them to choose from. What a function takes from outside itself is read from its upvalues. */
#include "script/inspect/returns.h"

#include "script/script.h"

enum { DEEPEST = 24, MOST_STEPS = 1 << 24, MOST_CHOICES = SK_MAX_STATES };

#define OPERATORS "+ - * / // % ^ .. == ~= < <= > >= & | ~ << >>"

typedef struct SkReadFile {
  const SkSource *source;
  SkTokens tokens;
  struct SkReadFile *next;
} SkReadFile;

/* What is wanted of a value. */
typedef enum Use {
  AS_RESULT,  /* the name that it is */
  AS_CHOICES, /* the names that are its keys, or its items */
  AS_CALLED,  /* the names that it returns */
  USES
} Use;

/* The function that is being read. */
typedef struct Reading {
  SkReturnReader *reader;
  int closure;    /* its place on the stack */
  SkToken *start; /* its `function` */
  int depth;
  bool later;
} Reading;

/* NOLINTBEGIN(misc-no-recursion): bounded by `depth` */
static bool read_closure(Reading reading, int index, const char *role, const char *state);
static void read_body(Reading reading, SkToken *function);
static SkToken *read_expression(Reading reading, SkToken *token, Use use);

static bool spells(const SkToken *token, const char *text, size_t length) {
  return token->length == length && memcmp(token->text, text, length) == 0;
}

static bool may_step(const Reading *reading) { return reading->reader->steps++ < MOST_STEPS; }

/* Each thing is read once for each use, however many ways lead to it. */
static bool is_first_visit(const Reading *reading, SkToken *token, Use use) {
  enum { BITS = 2 * USES };
  uint32_t visit = reading->reader->visit, bit = 1U << (2 * use + reading->later);
  if (token->visit >> BITS != visit) token->visit = visit << BITS;
  bool is_first = !(token->visit & bit);
  token->visit |= bit;
  return is_first;
}

static void report_top(const Reading *reading) {
  SkReturnReader *reader = reading->reader;
  if (lua_type(reader->L, -1) == LUA_TSTRING) reader->found(reader->user, reading->later);
  lua_pop(reader->L, 1);
}

static void report(const Reading *reading, const SkToken *name) {
  lua_pushlstring(reading->reader->L, name->text, name->length);
  report_top(reading);
}

/* ---- Values from outside the function ---- */

static void read_live_choices(const Reading *reading, int table) {
  lua_State *L = reading->reader->L;
  lua_Integer count = sk_sandbox_push_keys(L, table);
  reading->reader->steps += count;
  for (lua_Integer i = 1; i <= count && i <= MOST_CHOICES; i++) {
    if (lua_rawgeti(L, -1, i) != LUA_TSTRING) lua_rawget(L, table);
    report_top(reading);
  }
}

/* The upvalue `name`, or the field of it that the tokens up to `last` lead to. */
static void read_upvalue(const Reading *reading, const SkToken *name, const SkToken *last, Use use) {
  lua_State *L = reading->reader->L;
  int value = lua_gettop(L) + 1;
  const char *known;
  for (int i = 1; (known = lua_getupvalue(L, reading->closure, i)) && !spells(name, known, strlen(known)); i++)
    lua_pop(L, 1);
  for (; known && name < last && lua_istable(L, value); name += 2) {
    lua_pushlstring(L, name[2].text, name[2].length);
    lua_rawget(L, value);
    lua_replace(L, value);
  }
  int type = known && name == last ? lua_type(L, value) : LUA_TNIL;
  if (use == AS_RESULT && type == LUA_TSTRING) report_top(reading);
  if (use == AS_CHOICES && type == LUA_TTABLE) read_live_choices(reading, value);
  if (use == AS_CALLED && type == LUA_TFUNCTION) read_closure(*reading, value, "", "");
  lua_settop(L, value - 1);
}

/* ---- Variables ---- */

/* The `=` after a variable that comes first in an assignment or a declaration; or null. */
static SkToken *assignment_to(SkToken *name) {
  if (sk_token_is(name - 1, ". : , { for") || !sk_token_is(name + 1, "= , <")) return NULL;
  SkToken *token = name + 1;
  while (token->kind == SK_TOKEN_NAME ? sk_token_is(token - 1, ", . <") : sk_token_is(token, ", . < >")) token++;
  return sk_token_is(token, "=") ? token : NULL;
}

/* One mention of a variable, which may give it a value or, if it is a table, a key. */
static void read_mention(const Reading *reading, SkToken *name, Use use) {
  SkToken *equals = assignment_to(name), *after = name + 1;
  if (equals && is_first_visit(reading, equals, use)) read_expression(*reading, equals + 1, use);
  if (use == AS_CALLED && sk_token_is(name - 1, "function")) read_body(*reading, name - 1);
  if (use != AS_CHOICES || sk_token_is(name - 1, ". :") || !sk_token_is(after, ". [")) return;
  SkToken *key = after + 1, *last = sk_token_is(after, ".") ? key : after->last;
  if (last->kind == SK_TOKEN_END || !sk_token_is(last + 1, "=")) return;
  if (key == last || key->kind == SK_TOKEN_STRING) {
    report(reading, key);
  } else {
    read_expression(*reading, last + 2, AS_RESULT);
  }
}

/* `last` is past any fields of it, as in `rules.choose`. */
static void read_variable(const Reading *reading, SkToken *name, const SkToken *last, Use use) {
  for (SkToken *token = reading->start; name == last && token < reading->start->last && may_step(reading); token++) {
    if (token->kind == SK_TOKEN_NAME && spells(token, name->text, name->length)) read_mention(reading, token, use);
  }
  read_upvalue(reading, name, last, use);
}

/* ---- Expressions ---- */

static void read_constructor(const Reading *reading, SkToken *brace) {
  for (SkToken *token = brace + 1; token < brace->last && may_step(reading); token = token->last + 1) {
    if (!sk_token_is(token - 1, "{ , ;")) continue;
    if (!sk_token_is(token->last + 1, "=")) {
      read_expression(*reading, token, AS_RESULT);
    } else if (token->kind == SK_TOKEN_NAME) {
      report(reading, token);
    } else {
      read_expression(*reading, token + 1, AS_RESULT);
    }
  }
}

static void read_arguments(const Reading *reading, SkToken *open, Use use) {
  if (use == AS_CHOICES && sk_token_is(open, "{")) read_constructor(reading, open);
  if (!sk_token_is(open, "(")) return;
  for (SkToken *token = open; token < open->last && sk_token_is(token, "( ,");)
    token = read_expression(*reading, token + 1, use);
}

/* What follows one operand, with its fields and calls. `suffix` is set to where the last of those begins. */
static SkToken *pass_operand(SkToken *token, SkToken **suffix) {
  bool takes_suffixes = token->kind == SK_TOKEN_NAME || sk_token_is(token, "(");
  *suffix = NULL;
  for (token = token->last + 1; takes_suffixes;) {
    bool is_field = sk_token_is(token, ". :") && token[1].kind == SK_TOKEN_NAME;
    if (!is_field && token->kind != SK_TOKEN_STRING && !sk_token_is(token, "( [ {")) break;
    *suffix = token;
    token = is_field ? token + 2 : token->last + 1;
  }
  return token;
}

/* The operand from `first`, up to but not including `end`, which has no call or index at its end. */
static void read_plain(const Reading *reading, SkToken *first, const SkToken *end, Use use) {
  const SkToken *last = first;
  while (last + 2 < end && sk_token_is(last + 1, ".")) last += 2;
  if (first->kind == SK_TOKEN_NAME && last + 1 == end) read_variable(reading, first, last, use);
  if (first->last + 1 != end) return;
  if (sk_token_is(first, "(")) read_expression(*reading, first + 1, use);
  if (use == AS_RESULT && first->kind == SK_TOKEN_STRING) report(reading, first);
  if (use == AS_CHOICES && sk_token_is(first, "{")) read_constructor(reading, first);
  if (use == AS_CALLED && sk_token_is(first, "function")) read_body(*reading, first);
}

static void read_operand(const Reading *reading, SkToken *first, SkToken *suffix, const SkToken *end, Use use) {
  if (!suffix || sk_token_is(suffix, ".")) {
    read_plain(reading, first, end, use);
  } else if (use == AS_RESULT && sk_token_is(suffix, "[")) {
    read_plain(reading, first, suffix, AS_CHOICES);
  } else if (use == AS_RESULT && !sk_token_is(suffix - 2, ":")) {
    /* A method's table, as in self:steer { flee = … }, is of options. */
    read_plain(reading, first, suffix, AS_CALLED);
    read_arguments(reading, suffix, AS_CHOICES);
  }
}

/* Gives what follows it. Its value is an operand that has only `and` or `or` before it, and only `or` after. */
static SkToken *read_expression(Reading reading, SkToken *token, Use use) {
  bool may_read = ++reading.depth < DEEPEST && lua_checkstack(reading.reader->L, LUA_MINSTACK);
  for (bool stands_alone = true;; token++) {
    for (; sk_token_is(token, "not - # ~"); token++) stands_alone = false;
    bool is_keyword = token->kind == SK_TOKEN_KEYWORD && !sk_token_is(token, "function");
    if (is_keyword || token->kind == SK_TOKEN_END || sk_token_is(token, ") ] } ; ,")) return token;
    SkToken *first = token, *suffix;
    token = pass_operand(first, &suffix);
    bool is_computed = sk_token_is(token, OPERATORS);
    if (may_read && stands_alone && !is_computed && !sk_token_is(token, "and") && may_step(&reading))
      read_operand(&reading, first, suffix, token, use);
    if (!is_computed && !sk_token_is(token, "and or")) return token;
    stands_alone = !is_computed;
  }
}

/* ---- Functions ---- */

static void read_body(Reading reading, SkToken *function) {
  if (!is_first_visit(&reading, function, AS_CALLED)) return;
  const SkToken *inner_end = function; /* of a function inside it, whose results are not its own */
  for (SkToken *token = function + 1; token < function->last && may_step(&reading); token++) {
    if (token > inner_end && sk_token_is(token, "function")) inner_end = token->last;
    if (token > inner_end && sk_token_is(token, "return")) read_expression(reading, token + 1, AS_RESULT);
    if (!sk_token_is(token - 1, ":") || !sk_token_is(token + 1, "(")) continue;
    Reading task = reading;
    task.later = true;
    if (sk_token_is(token, "start after every")) read_arguments(&task, token + 1, AS_CALLED);
    if (sk_token_is(token, "race all")) read_arguments(&reading, token + 1, AS_CALLED);
  }
}

static SkTokens tokens_of(SkReturnReader *reader, const char *path) {
  const SkSource *source = sk_source(sk_script_of(reader->L)->sources, path);
  if (!source || !source->exists) return (SkTokens){0};
  SkReadFile *file = reader->files;
  while (file && file->source != source) file = file->next;
  if (file) return file->tokens;
  file = sk_arena_alloc(reader->arena, sizeof *file);
  if (!file) return (SkTokens){0};
  *file = (SkReadFile){source, sk_tokens_of(source, reader->arena), reader->files};
  reader->files = file;
  return file->tokens;
}

static size_t first_on_line(SkTokens tokens, int line) {
  size_t low = 0, high = tokens.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (tokens.items[middle].line < line) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static bool is_under_key(const SkToken *function, const char *key) {
  if (!sk_token_is(function - 1, "=")) return false;
  const SkToken *name = function - (sk_token_is(function - 2, "]") ? 3 : 2);
  return *key && spells(name, key, strlen(key));
}

static bool mentions_inherited(const SkToken *function) {
  const SkToken *token = function;
  while (token < function->last && !sk_token_is(token, "inherited")) token++;
  return token < function->last;
}

static bool read_closure(Reading reading, int index, const char *role, const char *state) {
  lua_Debug facts;
  lua_pushvalue(reading.reader->L, index);
  if (!lua_getinfo(reading.reader->L, ">S", &facts) || facts.source[0] != '@') return false;
  SkTokens tokens = tokens_of(reading.reader, facts.source + 1);
  bool inherits = false, is_found = false;
  reading.closure = index;
  for (int any_key = 0; any_key <= 1 && !is_found; any_key++) {
    for (size_t i = first_on_line(tokens, facts.linedefined);
         i < tokens.count && tokens.items[i].line == facts.linedefined && may_step(&reading); i++) {
      SkToken *token = reading.start = &tokens.items[i];
      if (!sk_token_is(token, "function") || token->last->line != facts.lastlinedefined) continue;
      if (!any_key && !is_under_key(token, role) && !is_under_key(token, state)) continue;
      is_found = true;
      read_body(reading, token);
      inherits |= !reading.depth && mentions_inherited(token);
    }
  }
  return inherits;
}
/* NOLINTEND(misc-no-recursion) */

bool sk_read_returns(SkReturnReader *reader, int index, const char *role, const char *state) {
  reader->visit++;
  return read_closure((Reading){.reader = reader}, index, role, state);
}
