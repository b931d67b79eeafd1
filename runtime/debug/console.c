/* What the user types. An expression is only looked at, and an assignment changes the run. */
#include "debug/debugger.h"

static bool change(SkEditorRequest *request, SkViewpoint viewpoint, const char *code) {
  skulk_debugger *debugger = request->debugger;
  SkEvaluation evaluation = {debugger->halt.point, viewpoint, .code = code};
  if (!debugger->world->observing.passed)
    return sk_refuse(request, "a value can be set only while a tick or a script is running; take a step first");
  return sk_change(debugger->world, &evaluation) || sk_refuse(request, "%s", evaluation.error.message);
}

static void show(SkEditorRequest *request, SkViewpoint viewpoint, const char *code, const char *key, bool is_typed) {
  skulk_debugger *debugger = request->debugger;
  SkBuffer text = {.memory = &debugger->memory};
  SkEvaluation evaluation = {.viewpoint = viewpoint, .code = code, .printed = is_typed ? &text : NULL};
  json_t *body = sk_describe_expression(debugger, &evaluation);
  if (body) {
    const char *value = sk_text_field(body, "value");
    /* A call that gives nothing was made for its effect. */
    if (is_typed && evaluation.refused && !text.count && (!value || !debugger->halt.has_explained)) {
      debugger->halt.has_explained = true;
      sk_say(debugger, "console", "Whatever an expression does is undone. To change the run, assign: mem.hp = 3");
    }
    if (value) sk_print(&text, "%s", value);
    if (!value && text.count) text.count--;
    json_object_del(body, "value");
    json_object_set_new(body, key, sk_json_text(debugger, sk_buffer_string(&text)));
    sk_respond(request, body);
  } else {
    sk_refuse(request, "%s", evaluation.error.message);
  }
  sk_buffer_free(&text);
}

void sk_serve_evaluate(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  const char *code = sk_text_field(request->arguments, "expression");
  const char *context = sk_text_field(request->arguments, "context");
  bool is_typed = context && strcmp(context, "repl") == 0;
  SkViewpoint viewpoint;
  if (!sk_request_frame(request, &viewpoint)) return;
  if (code && strncmp(code, "return ", strlen("return ")) == 0) code += strlen("return ");
  if (!code) {
    sk_refuse(request, "\"expression\" must be some Lua");
  } else if (!is_typed || !sk_is_statement(sk_debugged(debugger), code)) {
    show(request, viewpoint, code, "result", is_typed);
  } else if (change(request, viewpoint, code)) {
    sk_respond(request, json_pack("{ss si}", "result", "", "variablesReference", 0));
  }
}

static void assign(SkEditorRequest *request, SkViewpoint viewpoint, const char *place) {
  const char *value = sk_text_field(request->arguments, "value");
  if (!value || !place) {
    sk_refuse(request, "%s", place ? "\"value\" must be some Lua" : "there is no such variable");
    return;
  }
  SkBuffer code = {.memory = &request->debugger->memory};
  sk_print(&code, "%s = %s", place, value);
  if (change(request, viewpoint, sk_buffer_string(&code))) show(request, viewpoint, place, "value", false);
  sk_buffer_free(&code);
}

void sk_serve_set_variable(SkEditorRequest *request) {
  const SkStandstill *halt = &request->debugger->halt;
  int container = sk_count_field(request->arguments, "variablesReference");
  const char *name = sk_text_field(request->arguments, "name"), *place = NULL;
  SK_EACH (const SkListedValue, listed, halt->listed) {
    if (name && listed->container == container && strcmp(listed->name, name) == 0) place = listed->code;
  }
  assign(request, place ? halt->containers.items[container - 1].viewpoint : (SkViewpoint){0}, place);
}

void sk_serve_set_expression(SkEditorRequest *request) {
  SkViewpoint viewpoint;
  if (sk_request_frame(request, &viewpoint))
    assign(request, viewpoint, sk_text_field(request->arguments, "expression"));
}
