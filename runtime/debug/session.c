/* The list of requests, and those that begin and end a session. */
#include "debug/debugger.h"
#include "debug/files.h"

enum { DEEPEST_ARGUMENT = 8 };

static json_t *fault_filter(const char *name, const char *label, const char *example, bool by_default) {
  return json_pack("{ss ss sb sb ss}", "filter", name, "label", label, "default", by_default, "supportsCondition", true,
                   "conditionDescription", example);
}

static void initialize(SkEditorRequest *request) {
  static const char *const supported[] = {"supportsConfigurationDoneRequest",
                                          "supportsFunctionBreakpoints",
                                          "supportsConditionalBreakpoints",
                                          "supportsHitConditionalBreakpoints",
                                          "supportsLogPoints",
                                          "supportsEvaluateForHovers",
                                          "supportsStepBack",
                                          "supportsSetVariable",
                                          "supportsSetExpression",
                                          "supportsExceptionFilterOptions",
                                          "supportsExceptionInfoRequest",
                                          "supportsDelayedStackTraceLoading"};
  skulk_debugger *debugger = request->debugger;
  const char *format = sk_text_field(request->arguments, "pathFormat");
  debugger->first_line = !json_is_false(json_object_get(request->arguments, "linesStartAt1"));
  debugger->first_column = !json_is_false(json_object_get(request->arguments, "columnsStartAt1"));
  debugger->uses_uris = format && strcmp(format, "uri") == 0;
  bool launches = debugger->options.launch;
  json_t *body = json_pack("{s[oo] sb sb}", "exceptionBreakpointFilters",
                           fault_filter(SK_FAULT_FILTER, "Faults", "self.type == \"guard\"", true),
                           fault_filter(SK_STATE_FILTER, "Entering a state", "self.state == \"chase\"", false),
                           "supportsRestartRequest", launches, "supportsTerminateRequest", launches);
  for (size_t i = 0; i < SK_COUNT_OF(supported); i++) json_object_set_new(body, supported[i], json_true());
  sk_respond(request, body);
  sk_tell(debugger, "initialized", NULL);
}

static skulk_value value_of(json_t *json, SkArena *arena, int depth) {
  SkTable table = {.arena = arena};
  if (json_is_string(json)) return skulk_string(json_string_value(json));
  if (json_is_integer(json)) return skulk_integer(json_integer_value(json));
  if (json_is_real(json)) return skulk_number(json_real_value(json));
  if (json_is_boolean(json)) return skulk_boolean(json_is_true(json));
  if (json_is_null(json) || depth == DEEPEST_ARGUMENT) return (skulk_value){0};
  for (size_t i = 0; i < json_array_size(json); i++)
    sk_table_append(&table, value_of(json_array_get(json, i), arena, depth + 1));
  for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
    sk_table_set(&table, json_object_iter_key(at), value_of(json_object_iter_value(at), arena, depth + 1));
  return sk_table_value(&table);
}

static bool configure(SkEditorRequest *request, json_t *arguments) {
  skulk_debugger *debugger = request->debugger;
  SkArena arena = {.memory = &debugger->memory};
  skulk_value value = value_of(arguments, &arena, 0);
  const char *problem = debugger->options.launch ? debugger->options.launch(debugger->options.user, &value) : NULL;
  if (problem) sk_refuse(request, "%s", problem);
  sk_arena_free(&arena);
  if (problem) return false;
  debugger->stops_on_entry = json_is_true(json_object_get(arguments, "stopOnEntry"));
  debugger->never_stops = json_is_true(json_object_get(arguments, "noDebug"));
  const char *program = sk_text_field(arguments, "program");
  if (program && sk_path_join(debugger->program_folder, "", program))
    sk_path_folder(debugger->program_folder, debugger->program_folder);
  return true;
}

static void launch(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  if (debugger->running || debugger->start_due) {
    sk_refuse(request, "a game has been launched already");
  } else if (configure(request, request->arguments)) {
    debugger->start_due = debugger->launched = true;
    sk_respond(request, NULL);
  }
}

static void attach(SkEditorRequest *request) {
  if (request->debugger->options.launch) {
    sk_refuse(request, "there is no game to attach to; use \"request\": \"launch\"");
  } else {
    launch(request);
  }
}

static void restart(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  json_t *arguments = json_object_get(request->arguments, "arguments");
  if (!debugger->options.launch || !debugger->launched) {
    sk_refuse(request, "no game has been launched");
  } else if (!json_is_object(arguments) || configure(request, arguments)) {
    debugger->start_due = true;
    sk_respond(request, NULL);
  }
}

static void configuration_done(SkEditorRequest *request) {
  request->debugger->configured = true;
  sk_respond(request, NULL);
}

static void terminate(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  debugger->quit_due = debugger->running;
  debugger->start_due = false;
  sk_respond(request, NULL);
  if (!debugger->running) sk_tell(debugger, "terminated", NULL);
}

void sk_bid_farewell(skulk_debugger *debugger) {
  if (!debugger->farewell) return;
  sk_respond(&(SkEditorRequest){debugger, debugger->farewell, NULL}, NULL);
  json_decref(debugger->farewell);
  debugger->farewell = NULL;
  debugger->channel.closed = true;
}

/* An editor may kill the process once it has the answer, so a game that it launched first writes its files. */
static void disconnect(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  debugger->farewell = json_incref(request->message);
  debugger->start_due = false;
  debugger->quit_due = debugger->running && debugger->options.launch;
  if (!debugger->quit_due) sk_bid_farewell(debugger);
}

typedef struct Service {
  const char *command;
  void (*serve)(SkEditorRequest *request);
  bool needs_stop;
} Service;

static const Service services[] = {{"initialize", initialize, false},
                                   {"launch", launch, false},
                                   {"attach", attach, false},
                                   {"restart", restart, false},
                                   {"configurationDone", configuration_done, false},
                                   {"terminate", terminate, false},
                                   {"disconnect", disconnect, false},
                                   {"setBreakpoints", sk_serve_breakpoints, false},
                                   {"setFunctionBreakpoints", sk_serve_state_breakpoints, false},
                                   {"setExceptionBreakpoints", sk_serve_filters, false},
                                   {"source", sk_serve_source, false},
                                   {"threads", sk_serve_threads, false},
                                   {"pause", sk_serve_pause, false},
                                   {"continue", sk_serve_continue, true},
                                   {"next", sk_serve_next, true},
                                   {"stepIn", sk_serve_step_in, true},
                                   {"stepOut", sk_serve_step_out, true},
                                   {"stepBack", sk_serve_step_back, true},
                                   {"reverseContinue", sk_serve_reverse_continue, true},
                                   {"exceptionInfo", sk_serve_exception_info, true},
                                   {"stackTrace", sk_serve_stack_trace, true},
                                   {"scopes", sk_serve_scopes, true},
                                   {"variables", sk_serve_variables, true},
                                   {"evaluate", sk_serve_evaluate, true},
                                   {"setVariable", sk_serve_set_variable, true},
                                   {"setExpression", sk_serve_set_expression, true}};

static void serve(skulk_debugger *debugger, json_t *message) {
  SkEditorRequest request = {debugger, message, json_object_get(message, "arguments")};
  const char *type = sk_text_field(message, "type"), *command = sk_text_field(message, "command");
  if (!type || strcmp(type, "request") != 0 || !command) {
    sk_refuse(&request, "a message must have \"type\": \"request\", and a \"command\"");
    return;
  }
  const Service *service = services, *end = services + SK_COUNT_OF(services);
  while (service < end && strcmp(service->command, command) != 0) service++;
  if (service == end) {
    sk_refuse(&request, "Skulk does not support the request '%.100s'", command);
  } else if (request.arguments && !json_is_object(request.arguments) && !json_is_null(request.arguments)) {
    sk_refuse(&request, "a request's \"arguments\" must be an object");
  } else if (service->needs_stop && !debugger->halt.point) {
    sk_refuse(&request, "the game is not stopped");
  } else {
    service->serve(&request);
  }
}

/* What follows a request that lets the world go, or starts it, is meant for what comes of that. */
void sk_serve_requests(skulk_debugger *debugger, double seconds) {
  const SkPoint *stopped_at = debugger->halt.point;
  while (!debugger->farewell && !debugger->quit_due && !(debugger->start_due && debugger->configured) &&
         debugger->halt.point == stopped_at) {
    json_t *message = sk_channel_next(debugger, seconds);
    if (!message) break;
    serve(debugger, message);
    json_decref(message);
    seconds = 0;
  }
}
