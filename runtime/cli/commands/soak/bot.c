/* Who is at the keys with --random-input. It tries each stretch several ways in a world of its own, going back by a
 * snapshot, and gives the soak's world the inputs of the best. So that one only ever goes forward, as a game does. */
#include <math.h>
#include <skulk/inspect.h>
#include <skulk/snapshot.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/soak/hands.h"
#include "cli/commands/soak/judge.h"
#include "cli/commands/soak/soak.h"

#define BEAT_SECONDS 0.1 /* inputs change no oftener */
/* A try goes on past the beats that are kept, to see what they lead to. */
enum { KEPT_BEATS = 5, TRIED_BEATS = 10, MOST_INPUTS = 64, RECKLESS_EVERY = 4, WHIM_STRETCHES = 4 };

typedef struct Try {
  CliWhim whim;
  double inputs[KEPT_BEATS][MOST_INPUTS];
  CliOutcome kept;
  int64_t score;
  CliInputs fixed;
  skulk_snapshot *end; /* of the beats that are kept */
} Try;

struct CliBot {
  skulk_world *scout;
  int64_t tries, beat_ticks;
  SkRandom random;
  CliList names;
  CliArea bounds;
  CliJudge judge;
  Try *played, *best, *next, room[3];
  double sent[MOST_INPUTS];
  bool lost; /* the scout cannot go on, and nor will the soak's world */
};

CliBot *cli_bot_new(const CliSoak *soak, uint64_t seed) {
  CliBot *bot = memset(cli_resize(NULL, 1, sizeof *bot), 0, sizeof *bot);
  bot->played = bot->room, bot->best = bot->room + 1, bot->next = bot->room + 2;
  bot->played->fixed = soak->inputs;
  bot->random = sk_random_stream(~seed, 0);
  /* A game that is only played well never shows what comes of losing. */
  bot->tries = seed % RECKLESS_EVERY ? soak->tries : 1;
  skulk_world *scout = bot->scout = cli_soak_world(soak, seed);
  bot->lost = !scout || !cli_inputs_apply(&bot->played->fixed, scout, 0) ||
              skulk_load_scene(scout, soak->scene) != SKULK_OK ||
              skulk_take_snapshot(scout, &bot->played->end) != SKULK_OK;
  bot->beat_ticks = scout ? (int64_t)fmax(round(BEAT_SECONDS / skulk_dt(scout)), 1) : 1;
  return bot;
}

void cli_bot_free(CliBot *bot) {
  if (!bot) return;
  for (size_t i = 0; i < SK_COUNT_OF(bot->room); i++) skulk_free_snapshot(bot->room[i].end);
  skulk_destroy(bot->scout);
  cli_list_free(&bot->names);
  free(bot);
}

static void look_about(CliBot *bot) {
  skulk_value facts;
  skulk_inspect_world(bot->scout, &facts);
  const skulk_value *read = skulk_field(&facts, "inputs"), *bounds = skulk_field(&facts, "bounds");
  for (size_t i = 0; i < read->length && bot->names.count < MOST_INPUTS; i++) {
    const char *name = read->as.entries[i].value.as.string;
    bool known = cli_inputs_have(&bot->played->fixed, name);
    for (size_t at = 0; at < bot->names.count; at++) known |= strcmp(bot->names.items[at], name) == 0;
    if (!known) cli_list_add(&bot->names, name);
  }
  bot->bounds.x = skulk_to_number(skulk_field(bounds, "x"), 0);
  bot->bounds.y = skulk_to_number(skulk_field(bounds, "y"), 0);
  bot->bounds.w = skulk_to_number(skulk_field(bounds, "w"), 0);
  bot->bounds.h = skulk_to_number(skulk_field(bounds, "h"), 0);
}

static bool play_beat(CliBot *bot, const CliWhim *whim, CliInputs *fixed, double *inputs, CliOutcome *outcome) {
  skulk_world *scout = bot->scout;
  CliGesture gesture = cli_whim_gesture(whim, scout);
  for (size_t i = 0; i < bot->names.count; i++) {
    inputs[i] = cli_gesture_input(&gesture, bot->names.items[i], &bot->random);
    skulk_set_input(scout, bot->names.items[i], inputs[i]);
  }
  for (int64_t tick = 0; tick < bot->beat_ticks; tick++) {
    if (!cli_inputs_apply(fixed, scout, skulk_tick(scout) + 1) || skulk_step(scout) != SKULK_OK) return false;
    cli_judge_tick(&bot->judge, scout, outcome);
  }
  return true;
}

static bool play_try(CliBot *bot, Try *try, bool looks_ahead) {
  try->kept = (CliOutcome){0};
  try->fixed = bot->played->fixed;
  for (size_t beat = 0; beat < KEPT_BEATS; beat++) {
    if (!play_beat(bot, &try->whim, &try->fixed, try->inputs[beat], &try->kept)) return false;
  }
  CliOutcome further = try->kept;
  cli_judge_end(&bot->judge, bot->scout, &try->kept);
  if (skulk_take_snapshot(bot->scout, &try->end) != SKULK_OK) return false;
  CliInputs fixed = try->fixed;
  double unused[MOST_INPUTS];
  bool goes_on = looks_ahead;
  for (size_t beat = KEPT_BEATS; beat < TRIED_BEATS && goes_on; beat++)
    goes_on = play_beat(bot, &try->whim, &fixed, unused, &further);
  if (goes_on) cli_judge_end(&bot->judge, bot->scout, &further);
  try->score = 2 * try->kept.score + further.score;
  return true;
}

static void swap(Try **a, Try **b) {
  Try *first = *a;
  *a = *b;
  *b = first;
}

static void plan(CliBot *bot) {
  look_about(bot);
  int64_t tries = bot->names.count ? bot->tries : 1;
  for (int64_t i = 0; i < tries && !bot->lost; i++) {
    Try *try = bot->next;
    /* The first wins a tie, so a whim lasts while nothing is better. */
    bool persists = i == 0 && bot->played->whim.buttons && sk_random_between(&bot->random, 1, WHIM_STRETCHES) > 1;
    bot->lost = skulk_restore(bot->scout, bot->played->end) != SKULK_OK;
    try->whim =
        persists ? bot->played->whim : cli_whim_new(&bot->random, bot->scout, bot->bounds, bot->judge.favourite);
    bot->lost = bot->lost || !play_try(bot, try, tries > 1);
    if (i == 0 || bot->lost || try->score > bot->best->score) swap(&bot->best, &bot->next);
  }
  swap(&bot->played, &bot->best);
  cli_judge_accept(&bot->judge, &bot->played->kept);
}

void cli_bot_apply(CliBot *bot, skulk_world *world, int64_t tick) {
  if ((tick - 1) % bot->beat_ticks) return;
  size_t beat = (size_t)((tick - 1) / bot->beat_ticks % KEPT_BEATS);
  if (beat == 0 && !bot->lost) plan(bot);
  for (size_t i = 0; i < bot->names.count; i++) {
    double value = bot->played->inputs[beat][i];
    if (value != bot->sent[i]) skulk_set_input(world, bot->names.items[i], value);
    bot->sent[i] = value;
  }
}
