/* How much a stretch of play is worth to a soak: what is new is good, and the player's losses are bad. */
#ifndef SK_CLI_COMMANDS_SOAK_JUDGE_H
#define SK_CLI_COMMANDS_SOAK_JUDGE_H

#include <skulk/skulk.h>

#define CLI_PLAYER_TAG "player"

enum { CLI_MOST_NEWS = 256, CLI_MOST_HOLDINGS = 64, CLI_SEEN_WORDS = 1 << 14 };

/* All zeros is that of no play. */
typedef struct CliOutcome {
  int64_t score;
  uint64_t news[CLI_MOST_NEWS]; /* hashes of what had not been seen */
  size_t news_count;
  skulk_actor newsmaker; /* the first whose mem had some */
  struct {
    uint64_t place;
    double amount;
  } holdings[CLI_MOST_HOLDINGS]; /* the whole numbers in the players' mem */
  size_t holding_count, players;
} CliOutcome;

/* All zeros has seen nothing. */
typedef struct CliJudge {
  uint64_t seen[CLI_SEEN_WORDS]; /* a bit for each hash: a collision costs only a little curiosity */
  CliOutcome last;
  skulk_actor favourite; /* the last newsmaker */
} CliJudge;

/* After each tick, and after the last. */
void cli_judge_tick(const CliJudge *judge, skulk_world *world, CliOutcome *outcome);
void cli_judge_end(const CliJudge *judge, skulk_world *world, CliOutcome *outcome);
/* The game goes on from there. */
void cli_judge_accept(CliJudge *judge, const CliOutcome *outcome);

#endif
