/* skulk soak: dealing seeds to threads, and telling what they found. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/commands/soak/soak.h"
#include "cli/common/disk.h"
#include "cli/output/progress.h"
#include "os/folders.h"
#include "os/program/signals.h"
#include "os/program/threads.h"

/* A game that is played takes longer to show what it has, and costs more. */
enum {
  DEFAULT_TICKS = 3600,
  PLAYED_TICKS = 10800,
  DEFAULT_FLICKER = 12,
  DEFAULT_STUCK = 10,
  DEFAULT_TRIES = 8,
  MAX_JOBS = 1024
};

typedef struct Pool {
  CliSoak soak;
  const char *out;
  CliList allowed;
  bool coverage;
  uint64_t first, count;

  /* The threads' lock is over the rest. */
  uint64_t dealt, done;
  bool failed;
  CliNotes notes;
  CliProgress progress;
} Pool;

static bool parse_seeds(Pool *pool, const char *text) {
  const char *dots = strstr(text, "..");
  char *first = cli_format("%.*s", (int)(dots ? (size_t)(dots - text) : strlen(text)), text);
  uint64_t last = 0;
  bool good = cli_to_unsigned(first, &pool->first) && cli_to_unsigned(dots ? dots + 2 : first, &last) &&
              last >= pool->first && last - pool->first < UINT32_MAX;
  free(first);
  pool->count = last - pool->first + 1;
  return good ||
         cli_fail("--seeds takes A..B, such as 1..1000, with A no more than B and under %" PRIu32 " seeds; not '%s'",
                  UINT32_MAX, text);
}

static void work(void *context, SkOsLock *lock) {
  Pool *pool = context;
  sk_os_lock(lock);
  while (pool->dealt < pool->count && !pool->failed && !sk_os_interrupted()) {
    uint64_t seed = pool->first + pool->dealt++;
    sk_os_unlock(lock);
    CliNotes notes = {0};
    bool ran = cli_soak_seed(&pool->soak, seed, pool->soak.ticks, NULL, false, &notes);
    sk_os_lock(lock);
    pool->failed |= !ran;
    cli_notes_merge(&pool->notes, &notes, seed);
    pool->done += !sk_os_interrupted();
    cli_progress_show(&pool->progress, pool->done);
  }
  sk_os_unlock(lock);
}

static void run_seeds(Pool *pool, int64_t jobs) {
  pool->progress = (CliProgress){.label = "Soaking", .total = pool->count};
  cli_progress_show(&pool->progress, 0);
  sk_os_work_together((size_t)((uint64_t)jobs < pool->count ? (uint64_t)jobs : pool->count), work, pool);
  cli_progress_end(&pool->progress);
}

static bool is_allowed(const Pool *pool, const char *type, const char *state, const char *other_state) {
  char *whole = cli_format("%s.%s", type, state), *other = cli_format("%s.%s", type, other_state);
  bool allowed = false;
  for (size_t i = 0; i < pool->allowed.count; i++) {
    const char *name = pool->allowed.items[i];
    allowed |= strcmp(name, type) == 0 ||
               (strlen(name) > strlen(type) && (sk_path_is_within(whole, name) || sk_path_is_within(other, name)));
  }
  free(whole);
  free(other);
  return allowed;
}

static bool was_noted(const Pool *pool, CliNoteKind kind, const char *type, const char *state) {
  return cli_notes_find(&pool->notes, kind, type, state, NULL) != NULL;
}

/* What a note is called if it is a finding; or null. A soak that was broken off cannot say "never". */
static const char *finding_name(const Pool *pool, const CliNote *note) {
  bool whole = pool->done == pool->count;
  if (note->kind != CLI_NOTE_FAULT && is_allowed(pool, note->type, note->state, note->place)) return NULL;
  switch (note->kind) {
    case CLI_NOTE_FAULT: return "fault";
    case CLI_NOTE_STUCK: return "stuck";
    case CLI_NOTE_FLICKER: return "flicker";
    case CLI_NOTE_AWAITING: return whole && !was_noted(pool, CLI_NOTE_LEFT, note->type, note->state) ? "stuck" : NULL;
    default: return NULL;
  }
}

static int by_subject(const void *first, const void *second) {
  const CliNote *a = first, *b = second;
  int order = (int)a->kind - (int)b->kind;
  if (!order) order = strcmp(a->type, b->type);
  if (!order) order = strcmp(a->state, b->state);
  return order ? order : strcmp(a->place, b->place);
}

/* The seed is run again, which is cheaper than recording them all. It goes on a little, to show what came of it. */
static bool leave_recording(const Pool *pool, const CliNote *note, const char *name, size_t number) {
  char *path = cli_format("%s%s%zu-%s-seed-%" PRIu64 ".skrec", pool->out, cli_ends_with(pool->out, "/") ? "" : "/",
                          number, name, note->seed);
  int64_t second = pool->soak.setup.tick_rate ? pool->soak.setup.tick_rate : 60;
  int64_t ticks = pool->soak.ticks - note->tick < second ? pool->soak.ticks : note->tick + second;
  CliNotes again = {0};
  bool written = cli_make_folders_above(path) && cli_soak_seed(&pool->soak, note->seed, ticks, path, false, &again);
  int64_t from = note->tick > 2 * second ? note->tick - 2 * second : 0;
  if (written) cli_print(stdout, "  skulk replay %s --play --seek %" PRId64 "\n", path, from);
  cli_notes_free(&again);
  free(path);
  return written;
}

/* Gives how many it has told. */
static size_t tell_misses(const Pool *pool, bool of_transitions) {
  const CliCoverage *coverage = &pool->notes.coverage;
  size_t told = 0;
  for (size_t i = 0; i < coverage->count; i++) {
    const CliMark *mark = &coverage->marks[i];
    if ((*mark->to != '\0') != of_transitions || !cli_coverage_misses(coverage, mark) ||
        is_allowed(pool, mark->type, mark->state, mark->to))
      continue;
    cli_coverage_write_miss(stdout, mark);
    told++;
  }
  return told;
}

/* Gives the count of findings, which transitions are not: few games take them all. */
static size_t tell_coverage(const Pool *pool) {
  size_t unreached = tell_misses(pool, false);
  if (pool->coverage) tell_misses(pool, true);
  if (pool->coverage) cli_coverage_write_totals(stdout, &pool->notes.coverage);
  fflush(stdout);
  if (unreached && was_noted(pool, CLI_NOTE_UNSET_INPUT, NULL, NULL))
    cli_fail("the scene reads inputs, and nobody was at the keys; --random-input plays it");
  return unreached;
}

static int tell_findings(Pool *pool) {
  if (pool->notes.count) qsort(pool->notes.items, pool->notes.count, sizeof *pool->notes.items, by_subject);
  size_t found = 0;
  bool written = true;
  for (size_t i = 0; i < pool->notes.count; i++) {
    const CliNote *note = &pool->notes.items[i];
    const char *name = finding_name(pool, note);
    if (!name) continue;
    found++;
    cli_print(stdout, "%s: %s\n  in %" PRIu64 " seed%s; first in seed %" PRIu64 ", at tick %" PRId64 "\n", name,
              note->words, note->seeds, cli_plural(note->seeds), note->seed, note->tick);
    written = written && leave_recording(pool, note, name, found);
  }
  bool whole = pool->done == pool->count;
  if (whole) found += tell_coverage(pool);
  printf("%s %" PRIu64 " seed%s of %" PRId64 " tick%s: ", whole ? "Soaked" : "Interrupted after", pool->done,
         cli_plural(pool->done), pool->soak.ticks, cli_plural((uint64_t)pool->soak.ticks));
  if (found) printf("%zu finding%s.\n", found, cli_plural(found));
  if (!found) puts("nothing found.");
  return !written ? CLI_BAD_INPUT : found || !whole ? CLI_FAILED : CLI_OK;
}

/* It is made only if something is found. */
static bool check_out_folder(const char *out) {
  if (!out[0]) return cli_fail("--out needs a folder's name");
  char *part = cli_format("%s", out);
  for (char *slash; !sk_os_exists(part) && (slash = strrchr(part, '/')) && slash > part;) *slash = '\0';
  bool fits = !sk_os_exists(part) || sk_os_is_folder(part) || cli_fail("--out %s: %s is not a folder", out, part);
  free(part);
  return fits;
}

static int soak(Pool *pool, const char *seeds, int64_t jobs) {
  CliNotes trial = {0};
  bool loads = parse_seeds(pool, seeds) && check_out_folder(pool->out) && cli_inputs_parse(&pool->soak.inputs) &&
               cli_soak_seed(&pool->soak, pool->first, 0, NULL, true, &trial);
  cli_notes_free(&trial);
  if (!loads) return CLI_BAD_INPUT;
  sk_os_catch_interrupts();
  run_seeds(pool, jobs);
  sk_os_forget_interrupt();
  return pool->failed ? CLI_BAD_INPUT : tell_findings(pool);
}

int cli_soak(int argc, char **argv) {
  CliParser parser = {
      .operands = "SCENE",
      .about =
          "Runs a scene under many seeds, on all cores. It reports faults, actors that are stuck, states that flicker\n"
          "and states never reached, and leaves a recording of each finding.",
      .least = 1,
      .most = 1,
  };
  Pool pool = {.soak = {.stuck_seconds = DEFAULT_STUCK, .flicker_changes = DEFAULT_FLICKER, .tries = DEFAULT_TRIES},
               .out = "soak-findings"};
  const char *seeds = NULL;
  int64_t cores = (int64_t)sk_os_core_count(), jobs = cores > MAX_JOBS ? MAX_JOBS : cores;
  const CliFlag flags[] = {
      {"seeds", "A..B", "the seeds to run, both ends included (default 1..100; 1..20 if played)", .text = &seeds},
      {"ticks", "N", "of each seed (default 3600; 10800 if played)", .integer = &pool.soak.ticks, .min = 1,
       .max = INT64_MAX},
      {"jobs", "N", "threads (default: one a core)", .integer = &jobs, .min = 1, .max = MAX_JOBS},
      {"out", "DIR", "where recordings go (default soak-findings)", .text = &pool.out},
      {"stuck", "SECONDS", "of getting nowhere before an actor is stuck (default 10; 0 is off)",
       .number = &pool.soak.stuck_seconds, .max = 1000000},
      {"flicker", "N", "brief states in a row that make a flicker (default 12; 0 is off)",
       .integer = &pool.soak.flicker_changes, .max = INT64_MAX},
      {"allow", "TYPE[.STATE]", "report nothing of it but faults (repeatable)", .list = &pool.allowed},
      {"coverage", NULL, "also list the transitions never taken, and counts for each type", .on = &pool.coverage},
      {"random-input", NULL, "play the game, through the inputs that its scripts read", .on = &pool.soak.random_input},
      {"tries", "N", "ways that --random-input tries each half second (default 8; 1 plays blind)",
       .integer = &pool.soak.tries, .min = 1, .max = 1000},
      {"input", "NAME=VALUE[@TICK]", "set world:input(NAME) (repeatable)", .list = &pool.soak.inputs.texts},
      {"tick-rate", "N", "ticks a second (default 60)", .integer = &pool.soak.setup.tick_rate, .min = 1, .max = 1000},
  };
  for (size_t i = 0; i < CLI_COUNT(flags); i++) cli_flag(&parser, flags[i]);
  cli_setup_load_flags(&pool.soak.setup, &parser);
  if (cli_parse(&parser, argc, argv)) {
    pool.soak.scene = parser.args[0];
    if (!seeds) seeds = pool.soak.random_input ? "1..20" : "1..100";
    if (!pool.soak.ticks) pool.soak.ticks = pool.soak.random_input ? PLAYED_TICKS : DEFAULT_TICKS;
    parser.status = soak(&pool, seeds, jobs);
  }
  cli_notes_free(&pool.notes);
  cli_list_free(&pool.allowed);
  cli_inputs_free(&pool.soak.inputs);
  cli_setup_free(&pool.soak.setup);
  return parser.status;
}
