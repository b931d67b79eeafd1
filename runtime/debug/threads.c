/* Threads and their stacks. Each task is a thread, and so is an actor that has none, and the world. */
#include <inttypes.h>
#include <limits.h>

#include "debug/debugger.h"
#include "debug/files.h"
#include "debug/lines.h"
#include "debug/versions.h"
#include "os/os.h"

enum { MOST_THREADS = 64, MOST_FRAMES = 1000 };
/* An id must fit in 31 bits. */
enum {
  WORLD_THREAD = 1,
  UNLISTED_THREAD = 2,
  FIRST_TASK_THREAD = 3,
  FIRST_ACTOR_THREAD = 1 << 30,
  IDS = (1 << 30) - 3
};

json_int_t sk_thread_id(SkStrand strand) {
  if (strand.task) return FIRST_TASK_THREAD + (json_int_t)(strand.task % IDS);
  return strand.actor ? FIRST_ACTOR_THREAD + (json_int_t)(strand.actor % IDS) : WORLD_THREAD;
}

static SkStrand first_strand(const SkAgent *agent) {
  return (SkStrand){agent->actor.id, agent->tasks.first ? agent->tasks.first->head.serial : 0};
}

static void note_first_task(void *strand, SkAgent *agent) {
  if (!((SkStrand *)strand)->actor && agent->tasks.first) *(SkStrand *)strand = first_strand(agent);
}

SkStrand sk_stopped_strand(const skulk_debugger *debugger) {
  const SkStandstill *halt = &debugger->halt;
  SkStrand strand = sk_point_strand(halt->point);
  if (halt->point->kind != SK_POINT_TICK) return strand;
  const SkAgent *stepped = sk_living_agent(sk_debugged(debugger), halt->cause.strand.actor);
  if (stepped) return first_strand(stepped);
  sk_each_agent(sk_debugged(debugger), note_first_task, &strand);
  return strand;
}

typedef struct ThreadSearch {
  json_int_t id;
  SkStrand strand;
  bool found;
} ThreadSearch;

static void offer(ThreadSearch *search, SkStrand strand) {
  if (!search->found && sk_thread_id(strand) == search->id) *search = (ThreadSearch){search->id, strand, true};
}

static void offer_agent(void *search, SkAgent *agent) {
  offer(search, (SkStrand){agent->actor.id, 0});
  for (const SkTask *task = agent->tasks.first; task; task = task->next)
    offer(search, (SkStrand){agent->actor.id, task->head.serial});
}

bool sk_request_thread(SkEditorRequest *request, SkStrand *strand) {
  ThreadSearch search = {.id = json_integer_value(json_object_get(request->arguments, "threadId"))};
  if (search.id == UNLISTED_THREAD) search.id = WORLD_THREAD;
  offer(&search, sk_point_strand(request->debugger->halt.point));
  offer(&search, (SkStrand){0});
  if (!search.found) sk_each_agent(sk_debugged(request->debugger), offer_agent, &search);
  *strand = search.strand;
  return search.found || sk_refuse(request, "there is no such thread");
}

bool sk_request_frame(SkEditorRequest *request, SkViewpoint *viewpoint) {
  const SkStandstill *halt = &request->debugger->halt;
  size_t id = (size_t)sk_count_field(request->arguments, "frameId");
  if (id > halt->frames.count) return sk_refuse(request, "there is no such frame");
  *viewpoint = id ? halt->frames.items[id - 1] : (SkViewpoint){sk_stopped_strand(request->debugger), 0};
  return true;
}

/* ---- The list ---- */

/* Coins and bullets have no stack to show, so they come last. */
typedef enum RollRank { NAMED, BUSY, IDLE, RANKS } RollRank;

typedef struct Roll {
  skulk_debugger *debugger;
  json_t *threads;
  SkStrand stopped;
  RollRank wanted;
  size_t unlisted;
} Roll;

static void print_strand(const skulk_debugger *debugger, SkStrand strand, SkBuffer *text) {
  static const char *const kinds[] = {"run", "task", "branch", "handler", "timer", "enter", "exit"};
  const SkScript *script = sk_debugged(debugger);
  const SkPoint *point = debugger->halt.point;
  const SkAgent *agent = sk_strand_agent(script, point, strand);
  if (!agent) {
    sk_print(text, "world");
    return;
  }
  const SkActor *actor = &agent->actor;
  sk_print(text, "%s#%" PRIu32, sk_text_of(script, actor->type), actor->id);
  if (actor->name) sk_print(text, " '%s'", actor->name);
  const SkTask *task = sk_same_strand(strand, sk_point_strand(point)) ? point->task : sk_strand_task(script, strand);
  SkName state = task && task->head.level < agent->depth ? sk_scope_of(&task->head)->state->name : actor->state;
  if (state) sk_print(text, " in %s", sk_text_of(script, state));
  if (actor->faulted) sk_print(text, ", faulted");
  if (task && task->kind != SK_TASK_RUN) sk_print(text, ", %s", kinds[task->kind]);
  if (!task || task->wait.kind == SK_WAIT_NONE) return;
  sk_print(text, ": waiting for ");
  sk_wait_classes[task->wait.kind].describe(script, task, text);
}

static void add_thread(Roll *roll, json_int_t id, SkBuffer *name) {
  json_array_append_new(roll->threads,
                        json_pack("{sI so}", "id", id, "name", sk_json_text(roll->debugger, sk_buffer_string(name))));
  sk_buffer_free(name);
}

static void add_strand(Roll *roll, SkStrand strand) {
  SkBuffer name = {.memory = &roll->debugger->memory};
  print_strand(roll->debugger, strand, &name);
  add_thread(roll, sk_thread_id(strand), &name);
}

static void add_tasks(Roll *roll, const SkAgent *agent) {
  for (const SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->head.serial == roll->stopped.task) continue;
    if (json_array_size(roll->threads) < MOST_THREADS) {
      add_strand(roll, (SkStrand){agent->actor.id, task->head.serial});
    } else {
      roll->unlisted++;
    }
  }
}

static void add_agent(void *user, SkAgent *agent) {
  Roll *roll = user;
  RollRank rank = agent->actor.name ? NAMED : agent->tasks.first ? BUSY : IDLE;
  if (agent->actor.id == roll->stopped.actor || rank != roll->wanted) return;
  add_tasks(roll, agent);
  if (agent->tasks.first) return;
  if (json_array_size(roll->threads) < MOST_THREADS) {
    add_strand(roll, first_strand(agent));
  } else {
    roll->unlisted++;
  }
}

/* The stopped one, its actor's others, those of actors with names, and then as many more as are worth listing. */
void sk_serve_threads(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  Roll roll = {debugger, json_array(), .wanted = NAMED};
  SkBuffer name = {.memory = &debugger->memory};
  if (debugger->halt.point) {
    SkScript *script = sk_debugged(debugger);
    roll.stopped = sk_stopped_strand(debugger);
    add_strand(&roll, roll.stopped);
    const SkAgent *agent = sk_living_agent(script, roll.stopped.actor);
    if (agent) add_tasks(&roll, agent);
    for (; roll.wanted < RANKS; roll.wanted++) sk_each_agent(script, add_agent, &roll);
    if (roll.unlisted) sk_print(&name, "and %zu more", roll.unlisted);
    if (roll.unlisted) add_thread(&roll, UNLISTED_THREAD, &name);
  } else {
    sk_print(&name, "world");
    add_thread(&roll, WORLD_THREAD, &name);
  }
  sk_respond(request, json_pack("{so}", "threads", roll.threads));
}

/* ---- A stack ---- */

typedef struct StackListing {
  skulk_debugger *debugger;
  json_t *frames, *source;
  const char *path; /* of `source` */
  SkBuffer edited;  /* its file, if that has changed since the world read it */
} StackListing;

/* A file that is saved during a stop is not reloaded until the tick ends, and may be refused, but the editor shows it
 * at once. */
static void read_edit(StackListing *tracing) {
  const SkSource *script =
      sk_text_field(tracing->source, "path") ? sk_loaded_source(tracing->debugger, tracing->path) : NULL;
  char file[SK_MAX_PATH];
  bool is_served;
  SkError error;
  tracing->edited.count = 0;
  if (!script || !sk_read_source(tracing->debugger, tracing->source, file, &is_served) ||
      !sk_os_read(file, SK_MAX_FILE_BYTES, &tracing->edited, &error) ||
      sk_same_lines(sk_running_text(tracing->debugger, script), &tracing->edited))
    tracing->edited.count = 0;
}

static void add_frame(StackListing *tracing, SkViewpoint viewpoint, SkBuffer *name, const char *path, int line) {
  skulk_debugger *debugger = tracing->debugger;
  SK_PUSH(&debugger->memory, debugger->halt.frames, viewpoint);
  if (path != tracing->path) {
    json_decref(tracing->source);
    tracing->source = path ? sk_describe_source(debugger, path) : NULL;
    tracing->path = path;
    read_edit(tracing);
  }
  if (tracing->edited.count)
    line = sk_follow_line(&debugger->memory, sk_running_text(debugger, sk_loaded_source(debugger, path)),
                          &tracing->edited, line);
  json_array_append_new(
      tracing->frames,
      json_pack("{sI so sO* si si}", "id", (json_int_t)debugger->halt.frames.count, "name",
                sk_json_text(debugger, sk_buffer_string(name)), "source", tracing->source, "line",
                path && line ? line - 1 + debugger->first_line : 0, "column", path ? debugger->first_column : 0));
  name->count = 0;
}

/* What C calls has no name of its own, and is nearly always its state's. */
static void print_function(const SkScript *script, const SkCallFrame *frame, const SkTask *task, SkBuffer *text) {
  int defined;
  const char *name = sk_frame_name(frame, &defined);
  SkCallFrame caller = *frame;
  bool is_root = task && frame->calls.thread == task->thread.L && task->head.level < task->head.agent->depth &&
                 (!sk_frame_next(&caller) || caller.calls.thread != task->thread.L);
  SkName state = is_root && task->kind == SK_TASK_RUN ? sk_scope_of(&task->head)->state->name : 0;
  if (name || state) {
    sk_print(text, "%s", name ? name : sk_text_of(script, state));
  } else if (defined) {
    sk_print(text, "function at line %d", defined);
  } else {
    sk_print(text, "top level");
  }
}

void sk_serve_stack_trace(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  const SkScript *script = sk_debugged(debugger);
  const SkPoint *point = debugger->halt.point;
  SkStrand strand;
  if (!sk_request_thread(request, &strand)) return;
  bool is_stopped = sk_same_strand(strand, sk_point_strand(point));
  const SkTask *task = is_stopped ? point->task : sk_strand_task(script, strand);
  int first = sk_count_field(request->arguments, "startFrame"), levels = sk_count_field(request->arguments, "levels");
  if (!levels || levels > MOST_FRAMES) levels = MOST_FRAMES;
  StackListing tracing = {debugger, .frames = json_array(), .edited = {.memory = &debugger->memory}};
  SkBuffer name = {.memory = &debugger->memory};
  int count = 0;
  for (SkCallFrame frame = {sk_strand_calls(script, point, strand), NULL}; sk_frame_next(&frame); count++) {
    if (count < first || count - first >= levels) continue;
    print_function(script, &frame, task, &name);
    add_frame(&tracing, (SkViewpoint){strand, count}, &name, sk_frame_path(&frame), sk_frame_line(&frame));
  }
  /* An editor shows scopes only for a frame. */
  if (!count && !first) {
    print_strand(debugger, strand, &name);
    add_frame(&tracing, (SkViewpoint){strand, 0}, &name, is_stopped ? point->path : NULL, point->line);
  }
  sk_buffer_free(&name);
  sk_buffer_free(&tracing.edited);
  json_decref(tracing.source);
  sk_respond(request, json_pack("{so si}", "stackFrames", tracing.frames, "totalFrames", count ? count : 1));
}
