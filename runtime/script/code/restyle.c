#include "script/code/restyle.h"

#include "script/code/reload.h"
#include "script/save/parts.h"
#include "script/values/arguments.h"
#include "script/values/data.h"
#include "script/values/defaults.h"

/* A larger file is not worth its tokens' room, and restarts the scene. */
enum { LARGEST_FILE = 1 << 20, MOST_SHARED_TABLES = 64 };

typedef struct Token {
  const char *text;
  uint32_t length, line;
  bool in_function, only_shown;
} Token;

typedef SK_ARRAY(Token) Tokens;

/* ---- Tokens ---- */

static bool is_word_byte(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Past the long bracket that opens at `at`; or null if none does. */
static const char *past_long_bracket(const char *at, const char *end) {
  ptrdiff_t level = 0;
  if (at == end || *at++ != '[') return NULL;
  while (at < end && *at == '=') at++, level++;
  if (at == end || *at != '[') return NULL;
  for (ptrdiff_t run = -1; at < end; at++) {
    if (*at == ']' && run == level) return at + 1;
    run = *at == ']' ? 0 : *at == '=' && run >= 0 ? run + 1 : -1;
  }
  return end;
}

static bool is_comment(const char *at, const char *end) { return end - at >= 2 && at[0] == '-' && at[1] == '-'; }

static const char *past_token(const char *at, const char *end) {
  const char *past = past_long_bracket(is_comment(at, end) ? at + 2 : at, end);
  if (past) return past;
  past = at + 1;
  if (is_comment(at, end)) {
    while (past < end && *past != '\n' && *past != '\r') past++;
  } else if (*at == '"' || *at == '\'') {
    while (past < end && *past != *at) past += *past == '\\' && past + 1 < end ? 2 : 1;
    past += past < end;
  } else if (is_word_byte(*at)) {
    while (past < end && is_word_byte(*past)) past++;
  }
  return past;
}

static bool is(const Tokens *tokens, size_t at, const char *text) {
  return at < tokens->count && tokens->items[at].length == strlen(text) &&
         memcmp(tokens->items[at].text, text, strlen(text)) == 0;
}

static void split(SkMemory *memory, const SkSource *source, Tokens *tokens) {
  const char *at = (const char *)source->text.items, *end = at + source->text.count;
  size_t depth = 0, function_depth = 0;
  for (uint32_t line = 1; at < end;) {
    const char *past = past_token(at, end);
    Token token = {at, (uint32_t)(past - at), line, function_depth > 0, false};
    bool counts = (uint8_t)*at > ' ' && !is_comment(at, end);
    for (; at < past; at++) line += *at == '\n';
    if (!counts) continue;
    if (!SK_PUSH(memory, *tokens, token)) return;
    size_t last = tokens->count - 1;
    bool is_function = is(tokens, last, "function");
    if (is_function || is(tokens, last, "do") || is(tokens, last, "if") || is(tokens, last, "repeat")) depth++;
    if (is_function && !function_depth) function_depth = depth;
    if (depth && (is(tokens, last, "end") || is(tokens, last, "until")) && depth-- == function_depth)
      function_depth = 0;
  }
}

/* ---- What is only shown ---- */

static bool is_string(const Token *token) {
  return *token->text == '"' || *token->text == '\'' || (*token->text == '[' && token->length > 1);
}

static bool begins_a_call(const Tokens *tokens, size_t at) {
  const Token *before = &tokens->items[at - 1];
  bool after_operator = is(tokens, at - 1, "and") || is(tokens, at - 1, "or") || is(tokens, at - 1, "not");
  bool after_value = is_word_byte(*before->text) || is(tokens, at - 1, ")") || is(tokens, at - 1, "]");
  return after_value && !after_operator &&
         (is(tokens, at, "(") || is(tokens, at, "{") || is_string(&tokens->items[at]));
}

/* Marks what lies between the bracket at `open` and its partner, unless that calls anything, which might do anything.
 * Gives how far it has looked. */
static size_t mark_data(Tokens *tokens, size_t open) {
  if (!is(tokens, open, "(") && !is(tokens, open, "{")) return open;
  size_t at = open + 1;
  for (size_t depth = 1; at < tokens->count; at++) {
    if (begins_a_call(tokens, at) || is(tokens, at, "function")) return at;
    depth += is(tokens, at, "(") || is(tokens, at, "{");
    if ((is(tokens, at, ")") || is(tokens, at, "}")) && !--depth) break;
  }
  for (size_t inside = open + 1; inside < at; inside++) tokens->items[inside].only_shown = true;
  return at;
}

static bool is_showing(const Tokens *tokens, size_t at) {
  if (is(tokens, at, "show")) return is(tokens, at - 1, ":") && is(tokens, at - 2, "world");
  if (!is(tokens, at, "apply") || !is(tokens, at - 1, ".")) return false;
  size_t owner = is(tokens, at - 2, ")") ? at - 3 : at - 2;
  return is(tokens, owner, "looks") || is(tokens, owner, "\"skulk.looks\"") || is(tokens, owner, "'skulk.looks'");
}

static bool is_used_only_for_showing(const Tokens *tokens, size_t name) {
  const Token *own = &tokens->items[name];
  bool used = false;
  for (const Token *token = own + 1; token < tokens->items + tokens->count; token++) {
    if (token->length != own->length || memcmp(token->text, own->text, own->length) != 0) continue;
    if (!token->only_shown) return false;
    used = true;
  }
  return used;
}

static void mark_shown(Tokens *tokens) {
  for (size_t at = 0; at < tokens->count; at++) {
    if (!tokens->items[at].in_function && is_showing(tokens, at)) at = mark_data(tokens, at + 1);
  }
  /* Backward, since one such table may be used in a later one. */
  for (size_t at = tokens->count, tried = 0; at-- > 0 && tried < MOST_SHARED_TABLES;) {
    if (tokens->items[at].in_function || !is(tokens, at, "local") || !is(tokens, at + 2, "=") ||
        !is(tokens, at + 3, "{"))
      continue;
    tried++;
    if (is_used_only_for_showing(tokens, at + 1)) mark_data(tokens, at + 3);
  }
}

static void hash_source(SkMemory *memory, const SkSource *source, uint64_t *token_hash, uint64_t *play_hash) {
  *token_hash = *play_hash = 0;
  if (!source || !source->text.count || source->text.count > LARGEST_FILE) return;
  Tokens tokens = {0};
  split(memory, source, &tokens);
  mark_shown(&tokens);
  SK_EACH (const Token, token, tokens) {
    /* A function's lines count, since its faults are reported by them. */
    uint64_t hash = sk_hash_u64(sk_hash_bytes(0, token->text, token->length), token->in_function ? token->line : 0);
    *token_hash = sk_hash_u64(*token_hash, hash);
    if (!token->only_shown) *play_hash = sk_hash_u64(*play_hash, hash) | 1;
  }
  SK_RELEASE(memory, tokens);
}

/* ---- Edits ---- */

void sk_restyle_note(SkScript *script, SkModule *module) {
  hash_source(script->memory, module->source, &module->token_hash, &module->play_hash);
}

/* Whether it ran as part of the scene, and its file has changed since. */
static bool is_edited(const SkModule *module) {
  return module->play_hash && module->source && module->source->version != module->version;
}

static size_t count_files(const SkScript *script) { return script->code.modules.count + 1; }
static SkModule *file_at(SkScript *script, size_t at) {
  return at ? script->code.modules.items[at - 1] : &script->code.scene;
}

bool sk_restyle_suffices(SkScript *script, bool or_nothing) {
  bool any = false;
  for (size_t at = 0; script->baseline && at < count_files(script); at++) {
    const SkModule *module = file_at(script, at);
    if (!is_edited(module)) continue;
    uint64_t token_hash, play_hash;
    hash_source(script->memory, module->source, &token_hash, &play_hash);
    if (play_hash != module->play_hash) return false;
    any |= or_nothing || token_hash != module->token_hash;
  }
  return any && !sk_script_scene_change_besides(script, is_edited);
}

void sk_restyle_pack(lua_State *L, SkBuffer *shown) {
  sk_push_ref(L, sk_script_of(L)->refs.world_shown);
  sk_data_pack(L, lua_gettop(L), shown, SK_PACK_TREE, "what is shown");
  lua_pop(L, 1);
}

static bool has_key(lua_State *L, int set, int key) {
  if (!lua_istable(L, set)) return false;
  lua_pushvalue(L, key);
  bool has = lua_rawget(L, set) != LUA_TNIL;
  lua_pop(L, 1);
  return has;
}

void sk_restyle_apply(lua_State *L, const SkBuffer *shown) {
  SkScript *script = sk_script_of(L);
  int live = lua_gettop(L) + 1, old = live + 1, fresh = live + 2, played = live + 3, edited = live + 4, key = live + 5;
  sk_push_ref(L, script->refs.world_shown);
  sk_push_ref(L, script->baseline->shown);
  SkReader reader = sk_reader(shown->items, shown->count);
  sk_data_unpack(L, &reader);
  sk_push_edited_keys(L, old, live);
  sk_push_edited_keys(L, old, fresh);
  for (lua_pushnil(L); lua_istable(L, edited) && lua_next(L, edited); lua_settop(L, key)) {
    if (has_key(L, played, key)) continue;
    lua_pushvalue(L, key);
    lua_pushvalue(L, key);
    lua_rawget(L, fresh);
    lua_rawset(L, live);
  }
  lua_settop(L, fresh);
  lua_rawseti(L, LUA_REGISTRYINDEX, script->baseline->shown);
  lua_settop(L, live - 1);
  script->shown_revision++;
  for (size_t at = 0; at < count_files(script); at++) {
    SkModule *module = file_at(script, at);
    if (!is_edited(module)) continue;
    module->version = module->source->version;
    sk_restyle_note(script, module);
  }
}
