#include "debug/debugger.h"
#include "script/debug/display.h"

enum { LONGEST_LISTED = 200, LONGEST_SHOWN = 64 << 10, LARGEST_UNPAGED = 100, LARGEST_PAGE = 1000 };

typedef struct Member {
  const char *name, *code;
} Member;

static const Member actor_members[] = {
    {"id", ".id"},         {"name", ".name"},     {"type", ".type"},           {"state", ".state"},
    {"arg", ".arg"},       {"mem", ".mem"},       {"position", ":position()"}, {"velocity", ":velocity()"},
    {"params", ".params"}, {"home_x", ".home_x"}, {"home_y", ".home_y"}};
static const Member world_members[] = {{"tick", ":tick()"}, {"time", ":time()"}, {"mem", ".mem"}};

typedef struct Showing {
  skulk_debugger *debugger;
  SkViewpoint viewpoint;
  const char *code;
  json_t *made;
  /* For a list. */
  int container;
  lua_Integer first, count;
  const char *filter;
  const char *kind; /* of the value that was to be listed */
} Showing;

static int add_container(skulk_debugger *debugger, SkContainer container) {
  container.code = sk_arena_string(&debugger->halt.arena, container.code);
  return SK_PUSH(&debugger->memory, debugger->halt.containers, container) ? (int)debugger->halt.containers.count : 0;
}

/* A large table's entries are numbered in the order of `pairs`, whatever their keys, so that they can be paged. */
static json_t *describe(lua_State *L, int count, const Showing *showing, const char *code, size_t longest) {
  skulk_debugger *debugger = showing->debugger;
  SkBuffer text = {.memory = &debugger->memory};
  for (int index = -count; index < 0; index++) {
    sk_print_value(L, index, longest, &text);
    if (index < -1) sk_print(&text, ", ");
  }
  const char *kind = count == 1 ? sk_value_kind(L, -1) : "";
  lua_Integer entries = count == 1 && lua_istable(L, -1) ? sk_count_entries(L, -1) : 0;
  bool opens = entries || strcmp(kind, "actor") == 0 || strcmp(kind, "world") == 0;
  int reference = opens ? add_container(debugger, (SkContainer){SK_OF_VALUE, showing->viewpoint, code, 0}) : 0;
  json_t *made = json_pack("{so ss si}", "value", sk_json_text(debugger, sk_buffer_string(&text)), "type", kind,
                           "variablesReference", reference);
  if (entries > LARGEST_UNPAGED) json_object_set_new(made, "indexedVariables", json_integer(entries));
  sk_buffer_free(&text);
  return made;
}

static void take_description(lua_State *L, int count, void *user) {
  Showing *showing = user;
  showing->made = describe(L, count, showing, showing->code, LONGEST_SHOWN);
}

/* An expression is put in brackets unless it is a name or what follows one, since keys will be added to it. */
json_t *sk_describe_expression(skulk_debugger *debugger, SkEvaluation *evaluation) {
  const char *code = evaluation->code;
  bool is_plain = !code[strspn(code, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.")];
  SkBuffer prefix = {.memory = &debugger->memory};
  sk_print(&prefix, is_plain ? "%s" : strstr(code, "--") ? "(%s\n)" : "(%s)", code);
  Showing showing = {debugger, evaluation->viewpoint, .code = sk_buffer_string(&prefix)};
  evaluation->point = debugger->halt.point;
  evaluation->take = take_description;
  evaluation->user = &showing;
  sk_look(debugger->world, evaluation);
  sk_buffer_free(&prefix);
  return showing.made;
}

/* ---- Scopes ---- */

static void add_scope(json_t *scopes, skulk_debugger *debugger, const char *name, SkContainer container) {
  json_array_append_new(
      scopes, json_pack("{ss si sb ss*}", "name", name, "variablesReference", add_container(debugger, container),
                        "expensive", false, "presentationHint", container.kind == SK_OF_LOCALS ? "locals" : NULL));
}

void sk_serve_scopes(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  SkViewpoint viewpoint;
  if (!sk_request_frame(request, &viewpoint)) return;
  json_t *scopes = json_array();
  add_scope(scopes, debugger, "Locals", (SkContainer){SK_OF_LOCALS, .viewpoint = viewpoint});
  add_scope(scopes, debugger, "Upvalues", (SkContainer){SK_OF_UPVALUES, .viewpoint = viewpoint});
  if (viewpoint.strand.actor) {
    add_scope(scopes, debugger, "mem", (SkContainer){SK_OF_VALUE, viewpoint, SK_NAME_OF_ACTOR ".mem", 0});
    add_scope(scopes, debugger, "params", (SkContainer){SK_OF_VALUE, viewpoint, SK_NAME_OF_ACTOR ".params", 0});
  }
  add_scope(scopes, debugger, "world", (SkContainer){SK_OF_WORLD, .viewpoint = viewpoint});
  sk_respond(request, json_pack("{so}", "scopes", scopes));
}

/* ---- What a container holds ---- */

/* Takes over `variable`. */
static void list(const Showing *showing, const char *name, const char *code, json_t *variable) {
  skulk_debugger *debugger = showing->debugger;
  SkArena *arena = &debugger->halt.arena;
  if (!variable) return;
  json_object_set_new(variable, "name", sk_json_text(debugger, name));
  json_object_set_new(variable, "evaluateName", sk_json_text(debugger, code));
  json_array_append_new(showing->made, variable);
  SkListedValue listed = {showing->container, sk_arena_string(arena, name), sk_arena_string(arena, code)};
  if (listed.name && listed.code) SK_PUSH(&debugger->memory, debugger->halt.listed, listed);
}

static void list_expression(const Showing *showing, const char *name, const char *code) {
  SkEvaluation evaluation = {.viewpoint = showing->viewpoint, .code = code};
  list(showing, name, code, sk_describe_expression(showing->debugger, &evaluation));
}

/* They are not variables, though what is in their tables may be set. */
static void list_members(const Showing *showing, const char *owner, const Member *members, size_t count) {
  SkBuffer code = {.memory = &showing->debugger->memory};
  for (size_t i = 0; i < count; i++, code.count = 0) {
    sk_print(&code, "%s%s", owner, members[i].code);
    SkEvaluation evaluation = {.viewpoint = showing->viewpoint, .code = sk_buffer_string(&code)};
    json_t *variable = sk_describe_expression(showing->debugger, &evaluation);
    json_object_set_new(variable, "presentationHint", json_pack("{s[s]}", "attributes", "readOnly"));
    list(showing, members[i].name, evaluation.code, variable);
  }
  sk_buffer_free(&code);
}

static void list_frame(const Showing *showing, bool upvalues) {
  SkCallFrame frame;
  if (!sk_viewpoint_frame(sk_debugged(showing->debugger), showing->debugger->halt.point, showing->viewpoint, &frame)) {
    if (!upvalues && showing->viewpoint.strand.actor) list_expression(showing, "self", "self");
    return;
  }
  SkFrameVariable variables[SK_MAX_FRAME_VARIABLES];
  for (int i = 0, count = sk_frame_variables(&frame, variables); i < count; i++) {
    if (variables[i].is_upvalue == upvalues) list_expression(showing, variables[i].name, variables[i].name);
  }
  if (!upvalues && sk_frame_vararg_count(&frame)) list_expression(showing, "...", "{...}");
}

/* For an editor that does not ask for pages. */
static void list_rest(const Showing *showing, lua_Integer first, lua_Integer entries) {
  int rest =
      add_container(showing->debugger, (SkContainer){SK_OF_VALUE, showing->viewpoint, showing->code, (int)first});
  json_array_append_new(showing->made,
                        json_pack("{ss so si}", "name", "...", "value",
                                  json_sprintf("%lld more", (long long)(entries - first)), "variablesReference", rest));
}

static void take_entries(lua_State *L, int count, void *user) {
  Showing *showing = user;
  showing->kind = count ? sk_value_kind(L, -count) : "";
  if (!count || !lua_istable(L, -count)) return;
  int table = lua_absindex(L, -count);
  lua_Integer entries = sk_sandbox_push_keys(L, table);
  if (showing->filter && strcmp(showing->filter, entries > LARGEST_UNPAGED ? "indexed" : "named") != 0) return;
  lua_Integer wanted = showing->count ? showing->count : entries, page = wanted < LARGEST_PAGE ? wanted : LARGEST_PAGE;
  SkBuffer name = {.memory = &showing->debugger->memory}, code = name;
  for (lua_Integer place = showing->first + 1; place <= entries && place <= showing->first + page; place++) {
    name.count = code.count = 0;
    lua_rawgeti(L, -1, place);
    sk_print_key(L, -1, place, showing->code, &name, &code);
    if (lua_rawget(L, table) == LUA_TTABLE) sk_see_through(L, lua_gettop(L));
    list(showing, sk_buffer_string(&name), sk_buffer_string(&code),
         describe(L, 1, showing, sk_buffer_string(&code), LONGEST_LISTED));
    lua_pop(L, 1);
  }
  if (page < wanted && showing->first + page < entries) list_rest(showing, showing->first + page, entries);
  sk_buffer_free(&name);
  sk_buffer_free(&code);
}

static void list_value(Showing *showing) {
  skulk_debugger *debugger = showing->debugger;
  SkEvaluation evaluation = {debugger->halt.point, showing->viewpoint, showing->code, take_entries, .user = showing};
  if (!sk_look(debugger->world, &evaluation)) return;
  if (strcmp(showing->kind, "actor") == 0)
    list_members(showing, showing->code, actor_members, SK_COUNT_OF(actor_members));
  if (strcmp(showing->kind, "world") == 0)
    list_members(showing, showing->code, world_members, SK_COUNT_OF(world_members));
}

void sk_serve_variables(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  int reference = sk_count_field(request->arguments, "variablesReference");
  if (!reference || (size_t)reference > debugger->halt.containers.count) {
    sk_refuse(request, "there is no such variablesReference");
    return;
  }
  SkContainer container = debugger->halt.containers.items[reference - 1];
  Showing showing = {debugger,
                     container.viewpoint,
                     container.code,
                     json_array(),
                     reference,
                     (lua_Integer)container.first + sk_count_field(request->arguments, "start"),
                     sk_count_field(request->arguments, "count"),
                     .filter = sk_text_field(request->arguments, "filter")};
  if (container.kind == SK_OF_VALUE) {
    list_value(&showing);
  } else if (container.kind == SK_OF_WORLD) {
    list_members(&showing, "world", world_members, SK_COUNT_OF(world_members));
  } else {
    list_frame(&showing, container.kind == SK_OF_UPVALUES);
  }
  sk_respond(request, json_pack("{so}", "variables", showing.made));
}
