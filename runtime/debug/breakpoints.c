#include <stdlib.h>

#include "debug/debugger.h"
#include "debug/files.h"

enum { MOST_BREAKPOINTS = 1024, MOST_FILES = 4096 };

static void free_list(SkMemory *memory, SkBreakpointList *list) {
  SK_EACH (SkBreakpoint, breakpoint, *list) {
    json_decref(breakpoint->asked);
    SK_RELEASE(memory, breakpoint->hits);
  }
  SK_RELEASE(memory, *list);
}

static bool read_hit_test(SkBreakpoint *breakpoint, const char *text) {
  static const struct {
    const char *sign;
    SkHitTest test;
    int shift;
  } signs[] = {{">=", SK_HIT_AT_LEAST, 0}, {"<=", SK_HIT_AT_MOST, 0}, {"==", SK_HIT_EQUAL, 0},
               {">", SK_HIT_AT_LEAST, 1},  {"<", SK_HIT_AT_MOST, -1}, {"=", SK_HIT_EQUAL, 0},
               {"%", SK_HIT_MULTIPLE, 0},  {"", SK_HIT_EQUAL, 0}};
  size_t i = 0;
  text += strspn(text, " ");
  while (strncmp(text, signs[i].sign, strlen(signs[i].sign)) != 0) i++;
  text += strlen(signs[i].sign);
  text += strspn(text, " ");
  size_t digits = strspn(text, "0123456789");
  if (!digits || digits > 18 || text[digits + strspn(text + digits, " ")]) return false;
  long long count = strtoll(text, NULL, 10) + signs[i].shift;
  breakpoint->test = signs[i].test;
  breakpoint->wanted_hits = (uint64_t)count;
  return count > 0 || breakpoint->test == SK_HIT_AT_LEAST;
}

/* An editor sends all of a file's breakpoints each time, so one that is as it was keeps its hits. */
static SkBreakpoint take_or_make(skulk_debugger *debugger, SkBreakpointList *old, json_t *asked, SkPointKind kind) {
  SK_EACH (SkBreakpoint, known, *old) {
    if (!json_equal(known->asked, asked)) continue;
    SkBreakpoint kept = *known;
    *known = (SkBreakpoint){0};
    return kept;
  }
  SkBreakpoint made = {json_incref(asked), ++debugger->breakpoints.last_id, kind,
                       .condition = sk_text_field(asked, "condition"), .message = sk_text_field(asked, "logMessage")};
  const char *hits = sk_text_field(asked, "hitCondition");
  if (hits && !read_hit_test(&made, hits)) made.problem = "A hit count is written like 3, >= 3, < 3 or % 3.";
  return made;
}

static void replace(skulk_debugger *debugger, SkBreakpointList *list, const json_t *all, SkPointKind kind) {
  SkBreakpointList fresh = {0};
  for (size_t i = 0; i < json_array_size(all) && SK_RESERVE(&debugger->memory, fresh, i + 1); i++)
    fresh.items[fresh.count++] = take_or_make(debugger, list, json_array_get(all, i), kind);
  free_list(&debugger->memory, list);
  *list = fresh;
}

static json_t *describe(skulk_debugger *debugger, const SkBreakpoint *breakpoint) {
  const char *problem = breakpoint->problem;
  if (!problem && breakpoint->kind == SK_POINT_LINE && !breakpoint->shown_line)
    problem = "No code of a script that can be read is at or after this line.";
  SkBuffer why = {.memory = &debugger->memory};
  if (!problem && breakpoint->is_unknown) {
    sk_states_explain(debugger, breakpoint, &why);
    problem = sk_buffer_string(&why);
  }
  json_t *line = breakpoint->shown_line ? json_integer(breakpoint->shown_line - 1 + debugger->first_line) : NULL;
  json_t *made = json_pack("{sI sb so* so*}", "id", breakpoint->id, "verified", !problem, "message",
                           problem ? sk_json_text(debugger, problem) : NULL, "line", line);
  sk_buffer_free(&why);
  return made;
}

void sk_tell_of_breakpoint(skulk_debugger *debugger, const SkBreakpoint *breakpoint) {
  sk_tell(debugger, "breakpoint",
          json_pack("{ss so}", "reason", "changed", "breakpoint", describe(debugger, breakpoint)));
}

static void report(const SkEditorRequest *request, const SkBreakpointList *list) {
  json_t *all = json_array();
  SK_EACH (SkBreakpoint, breakpoint, *list) json_array_append_new(all, describe(request->debugger, breakpoint));
  sk_respond(request, json_pack("{so}", "breakpoints", all));
}

static bool check_list(const SkEditorRequest *request, const json_t *all) {
  return ((!all || json_is_array(all)) && json_array_size(all) <= MOST_BREAKPOINTS) ||
         sk_refuse(request, "breakpoints must be a list of %d at most", MOST_BREAKPOINTS);
}

static SkMarkedFile *marked_file(skulk_debugger *debugger, const char *path, bool is_served) {
  SkBreakpoints *breakpoints = &debugger->breakpoints;
  SK_EACH (SkMarkedFile, file, breakpoints->files) {
    if (file->is_served == is_served && strcmp(file->path, path) == 0) return file;
  }
  if (breakpoints->files.count == MOST_FILES ||
      !SK_RESERVE(&debugger->memory, breakpoints->files, breakpoints->files.count + 1))
    return NULL;
  SkMarkedFile *file = &breakpoints->files.items[breakpoints->files.count];
  *file = (SkMarkedFile){sk_text_copy(&debugger->memory, path, strlen(path)), is_served,
                         .text = {.memory = &debugger->memory}};
  breakpoints->files.count += file->path != NULL;
  return file->path ? file : NULL;
}

void sk_serve_breakpoints(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  const json_t *all = json_object_get(request->arguments, "breakpoints");
  char path[SK_MAX_PATH];
  bool is_served;
  if (!check_list(request, all)) return;
  SkMarkedFile *file = sk_read_source(debugger, json_object_get(request->arguments, "source"), path, &is_served)
                           ? marked_file(debugger, path, is_served)
                           : NULL;
  if (!file) {
    sk_refuse(request, "\"source\" must have a path, or a sourceReference from this session");
    return;
  }
  replace(debugger, &file->list, all, SK_POINT_LINE);
  sk_place_anew(debugger, file);
  report(request, &file->list);
}

void sk_serve_state_breakpoints(SkEditorRequest *request) {
  SkBreakpointList *list = &request->debugger->breakpoints.states;
  const json_t *all = json_object_get(request->arguments, "breakpoints");
  if (!check_list(request, all)) return;
  replace(request->debugger, list, all, SK_POINT_STATE);
  SK_EACH (SkBreakpoint, breakpoint, *list) {
    breakpoint->state = sk_text_field(breakpoint->asked, "name");
    if (!breakpoint->state) breakpoint->problem = "Give the name of a state, such as chase or guard:chase.";
  }
  sk_states_check(request->debugger, false);
  report(request, list);
}

void sk_serve_filters(SkEditorRequest *request) {
  SkBreakpointList *list = &request->debugger->breakpoints.filters;
  const json_t *plain = json_object_get(request->arguments, "filters");
  json_t *options = json_object_get(request->arguments, "filterOptions");
  if (!check_list(request, plain) || !check_list(request, options)) return;
  json_t *all = json_array();
  for (size_t i = 0; i < json_array_size(plain); i++)
    json_array_append_new(all, json_pack("{sO}", "filterId", json_array_get(plain, i)));
  json_array_extend(all, options);
  replace(request->debugger, list, all, SK_POINT_FAULT);
  json_decref(all);
  SK_EACH (SkBreakpoint, breakpoint, *list) {
    const char *filter = sk_text_field(breakpoint->asked, "filterId");
    if (filter && strcmp(filter, SK_STATE_FILTER) == 0) {
      breakpoint->kind = SK_POINT_STATE;
    } else if (!filter || strcmp(filter, SK_FAULT_FILTER) != 0) {
      breakpoint->problem = "The filters are " SK_FAULT_FILTER " and " SK_STATE_FILTER ".";
    }
  }
  report(request, list);
}

static void forget_hits(SkBreakpointList *list) {
  SK_EACH (SkBreakpoint, breakpoint, *list) {
    breakpoint->hits.count = 0;
    breakpoint->later_hits = 0;
    breakpoint->logged = (SkWhen){0};
  }
}

void sk_breakpoints_forget_run(skulk_debugger *debugger) {
  SkBreakpoints *breakpoints = &debugger->breakpoints;
  SK_EACH (SkMarkedFile, file, breakpoints->files) forget_hits(&file->list);
  forget_hits(&breakpoints->states);
  forget_hits(&breakpoints->filters);
  breakpoints->sources_version = 0;
}

void sk_breakpoints_free(skulk_debugger *debugger) {
  SkMemory *memory = &debugger->memory;
  SkBreakpoints *breakpoints = &debugger->breakpoints;
  SK_EACH (SkMarkedFile, file, breakpoints->files) {
    sk_text_free(memory, file->path);
    sk_text_free(memory, file->script);
    sk_buffer_free(&file->text);
    free_list(memory, &file->list);
  }
  SK_RELEASE(memory, breakpoints->files);
  free_list(memory, &breakpoints->states);
  free_list(memory, &breakpoints->filters);
}
