#include "script/code/restyle.h"

#include "script/code/reload.h"
#include "script/code/tokens.h"
#include "script/save/parts.h"
#include "script/values/arguments.h"
#include "script/values/data.h"
#include "script/values/defaults.h"

/* A larger file is not worth its tokens' room, and restarts the scene. */
enum { LARGEST_FILE = 1 << 20, MOST_SHARED_TABLES = 64 };

/* Marks, in a token's `visit`. */
enum { IN_FUNCTION = 1, ONLY_SHOWN = 2 };

static bool has_text(const SkToken *token, const char *text, size_t length) {
  return token->length == length && memcmp(token->text, text, length) == 0;
}

/* ---- What is only shown ---- */

static bool begins_a_call(const SkToken *token) {
  return (token[-1].kind == SK_TOKEN_NAME || sk_token_is(token - 1, ") ]")) &&
         (sk_token_is(token, "( {") || token->kind == SK_TOKEN_STRING);
}

/* Marks what lies between a bracket and its partner, unless that calls anything, which might do anything. */
static void mark_data(SkToken *open) {
  if (!sk_token_is(open, "( {")) return;
  for (const SkToken *token = open + 1; token < open->last; token++) {
    if (begins_a_call(token) || sk_token_is(token, "function")) return;
  }
  for (SkToken *token = open + 1; token < open->last; token++) token->visit |= ONLY_SHOWN;
}

static bool is_showing(const SkToken *token) {
  static const char module[] = "skulk.looks";
  if (sk_token_is(token, "show")) return sk_token_is(token - 1, ":") && sk_token_is(token - 2, "world");
  if (!sk_token_is(token, "apply") || !sk_token_is(token - 1, ".")) return false;
  const SkToken *owner = token - 2 - sk_token_is(token - 2, ")");
  return sk_token_is(owner, "looks") || (owner->kind == SK_TOKEN_STRING && has_text(owner, module, strlen(module)));
}

static bool is_used_only_for_showing(const SkToken *name) {
  bool used = false;
  for (const SkToken *token = name + 1; token->kind != SK_TOKEN_END; token++) {
    if (token->kind != SK_TOKEN_NAME || !has_text(token, name->text, name->length)) continue;
    if (!(token->visit & ONLY_SHOWN)) return false;
    used = true;
  }
  return used;
}

static void mark_shown(SkTokens tokens) {
  SkToken *end = tokens.items + tokens.count;
  const SkToken *function_end = tokens.items;
  for (SkToken *token = tokens.items; token < end; token++) {
    if (token >= function_end && sk_token_is(token, "function")) function_end = token->last + 1;
    if (token < function_end) {
      token->visit |= IN_FUNCTION;
    } else if (is_showing(token)) {
      mark_data(token + 1);
    }
  }
  /* Backward, since one such table may be used in a later one. */
  int tried = 0;
  for (SkToken *token = end; token-- > tokens.items && tried < MOST_SHARED_TABLES;) {
    if (token->visit & IN_FUNCTION || !sk_token_is(token, "local") || token[1].kind != SK_TOKEN_NAME ||
        !sk_token_is(token + 2, "=") || !sk_token_is(token + 3, "{"))
      continue;
    tried++;
    if (is_used_only_for_showing(token + 1)) mark_data(token + 3);
  }
}

/* A string's opening mark says how it is read. A function's lines count, since its faults are reported by them. */
static uint64_t hash_token(const SkToken *token) {
  size_t mark = token->kind == SK_TOKEN_STRING;
  return sk_hash_u64(sk_hash_bytes(0, token->text - mark, token->length + mark),
                     token->visit & IN_FUNCTION ? (uint64_t)token->line : 0);
}

static void hash_source(SkMemory *memory, const SkSource *source, uint64_t *token_hash, uint64_t *play_hash) {
  *token_hash = *play_hash = 0;
  if (!source || source->text.count > LARGEST_FILE) return;
  SkArena arena = {.memory = memory};
  SkTokens tokens = sk_tokens_of(source, &arena);
  if (tokens.count) mark_shown(tokens);
  SK_EACH (const SkToken, token, tokens) {
    *token_hash = sk_hash_u64(*token_hash, hash_token(token));
    if (!(token->visit & ONLY_SHOWN)) *play_hash = sk_hash_u64(*play_hash, hash_token(token)) | 1;
  }
  sk_arena_free(&arena);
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
    if (lua_istable(L, played) && sk_has_key(L, played, key)) continue;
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
