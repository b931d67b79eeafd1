#include "script/run/blame.h"

#include <stdio.h>

#include "script/script.h"

#define HELPERS SK_BUNDLED_FOLDER "/skulk/"
enum { MOST_FRAMES = 64 };

static bool is_helper(const char *path) { return strncmp(path, HELPERS, strlen(HELPERS)) == 0; }

static void move_error(SkError *error, const char *file, int line) {
  char text[SK_MAX_MESSAGE];
  size_t place = (size_t)snprintf(text, sizeof text, "%s:%d: ", error->file, error->line);
  if (strncmp(error->message, text, place) != 0) return;
  (void)snprintf(text, sizeof text, "%s", error->message + place);
  sk_fail_at(error, error->status, file, line, "%s", text);
}

/* Finds the innermost script that is no helper, and gives its level + 1; or 0, with the outermost script's frame. */
static int find_caller(lua_State *thread, lua_Debug *found) {
  lua_Debug frame;
  *found = (lua_Debug){0};
  for (int level = 0; level < MOST_FRAMES && lua_getstack(thread, level, &frame); level++) {
    if (!lua_getinfo(thread, "Slt", &frame) || frame.source[0] != '@') continue;
    *found = frame;
    if (!is_helper(frame.source + 1)) return level + 1;
  }
  return 0;
}

void sk_push_caller_place(lua_State *L) {
  lua_Debug frame;
  bool in_helper = lua_getstack(L, 1, &frame) && lua_getinfo(L, "S", &frame) && frame.source[0] == '@' &&
                   is_helper(frame.source + 1);
  int found = in_helper ? find_caller(L, &frame) : 0;
  luaL_where(L, found ? found - 1 : 1);
}

void sk_blame_caller(lua_State *thread, SkError *error) {
  lua_Debug caller;
  if (is_helper(error->file) && find_caller(thread, &caller)) move_error(error, caller.source + 1, caller.currentline);
}

/* The function that the thread began with; or, where that is not kept, the `run` that most likely started it. */
static int first_function(const SkAgent *agent, const lua_State *thread) {
  const SkTask *task = agent->tasks.first;
  while (task && task->thread.L != thread) task = task->next;
  if (!task || task->head.level >= agent->depth) return LUA_NOREF;
  const SkState *state = task->head.shared ? &agent->behaviour->stateless : sk_scope_of(&task->head)->state;
  const SkHandler *handler = task->kind == SK_TASK_HANDLER ? sk_state_entry(state, task->cause) : NULL;
  if (handler) return handler->function;
  return task->kind == SK_TASK_ENTER ? state->enter : task->kind == SK_TASK_EXIT ? state->exit : state->run;
}

void sk_blame_tail_call(lua_State *L, const SkAgent *agent, lua_State *thread, SkError *error) {
  lua_Debug helper;
  if (!is_helper(error->file) || find_caller(thread, &helper) || !helper.istailcall) return;
  const char *file = agent->behaviour->file, *module = helper.source + 1 + strlen(HELPERS);
  int line = agent->behaviour->line ? agent->behaviour->line : 1;
  sk_function_place(L, first_function(agent, thread), &file, &line);
  if (is_helper(file)) return;
  char call[64];
  (void)snprintf(call, sizeof call, "return %.*s", (int)strcspn(module, "."), module);
  move_error(error, file, sk_line_of_word(sk_source(sk_script_of(L)->sources, file), line, call, strlen(call)));
}
