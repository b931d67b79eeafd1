#include "script/debug/evaluate.h"

#include <ctype.h>

#include "script/debug/guards.h"
#include "script/script.h"
#include "vm/debug/lines.h"

#define CHUNK "expression"

enum { MOST_BOUND = 190 }; /* Lua allows a function 200 locals */

typedef struct CodeRun {
  SkEvaluation *evaluation;
  SkLicence licence;
  SkAgent *agent;
  SkCallFrame frame;
  bool has_frame, done;
  int count;
  SkFrameVariable bound[SK_MAX_FRAME_VARIABLES]; /* the frame's variables that the code names */
} CodeRun;

bool sk_viewpoint_frame(const SkScript *script, const SkPoint *point, SkViewpoint viewpoint, SkCallFrame *frame) {
  *frame = (SkCallFrame){sk_strand_calls(script, point, viewpoint.strand), NULL};
  bool found = sk_frame_next(frame);
  for (int level = 0; found && level < viewpoint.frame; level++) found = sk_frame_next(frame);
  return found;
}

static bool is_letter(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* It errs towards yes, but passes over a field of that name. */
static bool mentions(const char *code, const char *name) {
  for (const char *at = code; (at = strstr(at, name)); at++) {
    bool is_field = at > code && at[-1] == '.' && (at - 1 == code || at[-2] != '.');
    if (!is_field && (at == code || !is_letter(at[-1])) && !is_letter(at[strlen(name)])) return true;
  }
  return false;
}

static bool needs_default(const CodeRun *job, const char *name) {
  for (int i = 0; i < job->count; i++) {
    if (strcmp(job->bound[i].name, name) == 0) return false;
  }
  return job->agent && mentions(job->evaluation->code, name);
}

static bool takes_key_function(const char *code) {
  for (const char *at = code; (at = strstr(at, SK_NAME_OF_KEY)); at++) {
    char next = at[strlen(SK_NAME_OF_KEY)];
    if ((at == code || !is_letter(at[-1])) && !is_letter(next) && next != '(') return true;
  }
  return false;
}

/* Replaces the text on the stack with a function, or with a message. */
static bool load(lua_State *L) {
  size_t length;
  const char *text = lua_tolstring(L, -1, &length);
  bool loaded = luaL_loadbufferx(L, text, length, "=" CHUNK, "t") == LUA_OK;
  lua_remove(L, -2);
  return loaded;
}

/* Pushes a function whose upvalues are copies of the frame's variables. */
static void push_function(lua_State *L, CodeRun *job) {
  const char *code = job->evaluation->code, *start = job->licence == SK_MAY_SET_VALUES ? "" : "return ";
  /* Alone first, so that it cannot close the function that it is put in. */
  lua_pushfstring(L, "%s%s", start, code);
  if (!load(L)) lua_error(L);
  if (job->licence == SK_MAY_SET_VALUES && (sk_holds_functions(L, -1) || takes_key_function(code)))
    luaL_error(L, "a function cannot be set, since a save could not hold it; write it in a file");
  lua_pop(L, 1);

  luaL_Buffer text;
  luaL_buffinit(L, &text);
  luaL_addstring(&text, "local " SK_NAME_OF_ACTOR ", " SK_NAME_OF_KEY);
  for (int i = 0; i < job->count; i++) {
    luaL_addchar(&text, ',');
    luaL_addstring(&text, job->bound[i].name);
  }
  luaL_addstring(&text, " = ...;");
  if (needs_default(job, "self")) luaL_addstring(&text, "local self <const> = " SK_NAME_OF_ACTOR ";");
  if (needs_default(job, "mem")) luaL_addstring(&text, "local mem <const> = " SK_NAME_OF_ACTOR ".mem;");
  if (needs_default(job, "params")) luaL_addstring(&text, "local params <const> = " SK_NAME_OF_ACTOR ".params;");
  lua_pushfstring(L, "return function(...) %s%s\nend", start, code);
  luaL_addvalue(&text);
  luaL_pushresult(&text);
  if (!load(L)) lua_error(L);

  lua_pushnil(L);
  if (job->agent && job->agent->anchor != LUA_NOREF) {
    sk_agent_push(L, job->agent);
    lua_replace(L, -2);
  }
  lua_pushcfunction(L, sk_nth_key);
  for (int i = 0; i < job->count; i++) sk_frame_push(L, &job->frame, &job->bound[i]);
  lua_call(L, 2 + job->count, 1);
}

/* The originals are at `first`. A variable that the code has not set may have been changed by a function that it
 * called. */
static void write_back(lua_State *L, const CodeRun *job, int function, int first) {
  const char *name;
  for (int number = 1; (name = lua_getupvalue(L, function, number)); number++, lua_pop(L, 1)) {
    for (int i = 0; i < job->count; i++) {
      bool same = lua_rawequal(L, -1, first + i) && lua_isinteger(L, -1) == lua_isinteger(L, first + i);
      if (same || strcmp(name, job->bound[i].name) != 0) continue;
      lua_pushvalue(L, -1);
      sk_frame_set(L, &job->frame, &job->bound[i]);
    }
  }
}

static void run(lua_State *L, void *context) {
  CodeRun *job = context;
  SkEvaluation *evaluation = job->evaluation;
  if (strlen(evaluation->code) > SK_LONGEST_CODE) luaL_error(L, "it is longer than %d KB", SK_LONGEST_CODE >> 10);
  for (int i = 0, all = job->has_frame ? sk_frame_variables(&job->frame, job->bound) : 0; i < all; i++) {
    if (job->count < MOST_BOUND && mentions(evaluation->code, job->bound[i].name))
      job->bound[job->count++] = job->bound[i];
  }
  push_function(L, job);
  int function = lua_gettop(L);
  for (int i = 0; i < job->count; i++) sk_frame_push(L, &job->frame, &job->bound[i]);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int base = lua_gettop(L);
  lua_pushvalue(L, function);
  if (job->has_frame) sk_frame_push_varargs(L, &job->frame);
  luaL_checkstack(L, LUA_MINSTACK, NULL);

  SkCallGuard guard = job->licence == SK_MAY_READ ? sk_guard_for_reading() : sk_guard_for_setting();
  int count = sk_call_aside(L, lua_gettop(L) - base - 1, sk_turn_budget(sk_script_of(L)),
                            job->licence == SK_MAY_DO_ALL ? NULL : &guard, &evaluation->error);
  evaluation->refused = guard.refused;
  if (count == SK_ASIDE_FAILED) return;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (job->licence == SK_MAY_SET_VALUES) write_back(L, job, function, function + 1);
  for (int index = lua_gettop(L) - count + 1; index <= lua_gettop(L); index++) {
    if (lua_istable(L, index)) sk_see_through(L, index);
  }
  if (evaluation->take) evaluation->take(L, count, evaluation->user);
  job->done = true;
}

/* The place of an error in the code itself says nothing. */
static void drop_place(SkError *error) {
  char *message = error->message;
  if (strncmp(message, CHUNK ":", sizeof CHUNK) != 0) return;
  const char *rest = message + sizeof CHUNK;
  rest += strspn(rest, "0123456789: ");
  memmove(message, rest, strlen(rest) + 1);
}

bool sk_evaluate(SkScript *script, SkEvaluation *evaluation, SkLicence licence) {
  CodeRun job = {evaluation, licence,
                 .agent = sk_strand_agent(script, evaluation->point, evaluation->viewpoint.strand)};
  job.has_frame = sk_viewpoint_frame(script, evaluation->point, evaluation->viewpoint, &job.frame);
  evaluation->refused = false;
  SkTurn turn = script->turn;
  SkError raised = script->code.raised;
  script->turn.agent = job.agent && sk_actor_lives(&job.agent->actor) ? job.agent : NULL;
  script->turn.task = NULL;
  script->turn.closing = false;
  script->turn.only_reads = licence == SK_MAY_READ;
  if (script->turn.agent) script->turn.random = &job.agent->actor.random;
  bool done = sk_sandbox_protect(&script->sandbox, run, &job, &evaluation->error) && job.done;
  script->turn = turn;
  script->code.raised = raised;
  if (!done) drop_place(&evaluation->error);
  return done;
}

typedef struct SyntaxQuestion {
  const char *code;
  bool is_statement;
} SyntaxQuestion;

static void parse(lua_State *L, void *context) {
  SyntaxQuestion *job = context;
  lua_pushfstring(L, "return %s", job->code);
  if (load(L)) return;
  sk_push_string(L, job->code);
  job->is_statement = load(L);
}

bool sk_is_statement(SkScript *script, const char *code) {
  SyntaxQuestion job = {code, false};
  SkError error;
  return sk_sandbox_protect(&script->sandbox, parse, &job, &error) && job.is_statement;
}
