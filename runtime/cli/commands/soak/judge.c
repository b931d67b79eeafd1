#include "cli/commands/soak/judge.h"

#include <math.h>
#include <skulk/inspect.h>
#include <string.h>

#include "base/hash.h"

enum { FOR_FAULT = 10000, FOR_PLAYER_GONE = -1000, FOR_LOSS = -30, FOR_STATE = 10, FOR_NUMBER = 1 };
enum { MOST_ACTORS = 64, MOST_ENTRIES = 64, DEEPEST = 3 };

static uint64_t hash_text(uint64_t hash, const char *text) {
  return text ? sk_hash_bytes(hash, text, strlen(text)) : hash;
}

static size_t word_of(uint64_t hash) { return (size_t)(hash / 64 % CLI_SEEN_WORDS); }

static void reward_if_new(const CliJudge *judge, CliOutcome *outcome, uint64_t hash, int64_t reward) {
  if (judge->seen[word_of(hash)] >> hash % 64 & 1 || outcome->news_count == CLI_MOST_NEWS) return;
  for (size_t i = 0; i < outcome->news_count; i++) {
    if (outcome->news[i] == hash) return;
  }
  outcome->news[outcome->news_count++] = hash;
  outcome->score += reward;
}

void cli_judge_tick(const CliJudge *judge, skulk_world *world, CliOutcome *outcome) {
  size_t count;
  for (const skulk_event *event = skulk_events(world, &count); count--; event++) {
    if (event->kind != SKULK_EVENT_STATE && event->kind != SKULK_EVENT_FAULT) continue;
    uint64_t hash = hash_text(hash_text(event->kind, event->type), event->state);
    reward_if_new(judge, outcome, hash, event->kind == SKULK_EVENT_FAULT ? FOR_FAULT : FOR_STATE);
  }
}

typedef struct Survey {
  const CliJudge *judge;
  CliOutcome *outcome;
  bool of_player;
} Survey;

static void note_holding(const Survey *survey, uint64_t place, double amount) {
  const CliOutcome *last = &survey->judge->last;
  CliOutcome *outcome = survey->outcome;
  for (size_t i = 0; i < last->holding_count; i++) {
    if (last->holdings[i].place == place && amount < last->holdings[i].amount) outcome->score += FOR_LOSS;
  }
  if (outcome->holding_count == CLI_MOST_HOLDINGS) return;
  outcome->holdings[outcome->holding_count].place = place;
  outcome->holdings[outcome->holding_count++].amount = amount;
}

/* Whole numbers count things, where the others are mostly places and times, which are always new. */
// NOLINTNEXTLINE(misc-no-recursion): see DEEPEST
static void survey_value(const Survey *survey, const skulk_value *value, uint64_t place, int depth) {
  double number = skulk_to_number(value, NAN);
  if (fabs(number) < 0x1p53 && number == floor(number)) {
    if (survey->of_player) note_holding(survey, place, number);
    reward_if_new(survey->judge, survey->outcome, sk_hash_u64(place, (uint64_t)(int64_t)number), FOR_NUMBER);
  }
  for (size_t i = 0; value->type == SKULK_TABLE && depth < DEEPEST && i < value->length && i < MOST_ENTRIES; i++) {
    const skulk_entry *entry = &value->as.entries[i];
    if (entry->key.type == SKULK_STRING)
      survey_value(survey, &entry->value, hash_text(place, entry->key.as.string), depth + 1);
  }
}

static void survey_mem(const Survey *survey, skulk_world *world, skulk_actor actor, uint64_t place) {
  skulk_value mem;
  if (skulk_inspect_mem(world, actor, &mem) == SKULK_OK) survey_value(survey, &mem, place, 0);
}

void cli_judge_end(const CliJudge *judge, skulk_world *world, CliOutcome *outcome) {
  Survey survey = {judge, outcome, true};
  const skulk_pose *poses = skulk_poses(world, CLI_PLAYER_TAG, &outcome->players);
  if (outcome->players < judge->last.players) outcome->score += FOR_PLAYER_GONE;
  skulk_actor player = outcome->players ? poses->actor : 0;
  if (player) survey_mem(&survey, world, player, sk_mix(player));
  survey.of_player = false;
  survey_mem(&survey, world, 0, 0);
  size_t count;
  poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0, surveyed = 0; i < count && surveyed < MOST_ACTORS; i++) {
    if (poses[i].actor == player || !poses[i].state) continue;
    size_t before = outcome->news_count;
    survey_mem(&survey, world, poses[i].actor, hash_text(1, poses[i].type));
    if (outcome->news_count > before && !outcome->newsmaker) outcome->newsmaker = poses[i].actor;
    surveyed++;
  }
}

void cli_judge_accept(CliJudge *judge, const CliOutcome *outcome) {
  for (size_t i = 0; i < outcome->news_count; i++)
    judge->seen[word_of(outcome->news[i])] |= (uint64_t)1 << outcome->news[i] % 64;
  judge->last = *outcome;
  if (outcome->newsmaker) judge->favourite = outcome->newsmaker;
}
