/* The places where walkers can stand, the leaps between them, and the search for a way across.
 *
 * All of it is a cache of what follows from the walls, filled as searches reach it and never saved. What is saved is
 * which entries have been paid for, so that a world that has just been loaded is charged just what the saved one would
 * have been. */
#ifndef SK_NAV_PLATFORMS_CHART_H
#define SK_NAV_PLATFORMS_CHART_H

#include "base/codec.h"
#include "nav/platforms/leaps.h"

enum { SK_MOST_SEARCH_STEPS = 1 << 20 };

typedef struct SkTerraceEnd {
  SkHalt halt;
  SkVec at; /* with none, where the ground goes on */
} SkTerraceEnd;

/* As much of one face as a walker can go along unhindered. */
typedef struct SkTerrace {
  SkTread tread;
  SkTerraceEnd ends[2];
  bool one_way;
  uint64_t reached; /* by the search of this number */
} SkTerrace;

/* The terraces of one piece, or one leap, for one kind of walker. */
typedef struct SkChartEntry {
  uint32_t first, count;
} SkChartEntry;

/* The last stands for all the unaimed leaps off the ends of `from`. */
typedef enum SkOfferKind { SK_OFFER_UNTRIED, SK_OFFER_TRIED, SK_OFFER_PLUNGES } SkOfferKind;

/* A way on to a terrace, which is tried only if the search comes to need it. */
typedef struct SkOffer {
  double cost, estimate; /* seconds: to get there, and to get to the goal by way of it */
  double take_off, landing;
  uint32_t from; /* an offer that has been taken, or SK_NONE */
  uint32_t terrace;
  uint32_t leap; /* SK_NONE for a walk, or for one that has not been tried */
  SkOfferKind kind;
} SkOffer;

/* What a search is for. Points are in the walker's frame. */
typedef struct SkQuest {
  uint64_t kind; /* of walker; see sk_quest_of() */
  double speed;
  SkVec from, goal;
  SkTread platform; /* what it starts on, if that is a body */
  bool on_body, body_is_still, body_is_one_way;
} SkQuest;

/* Set `physics` and zero the rest. */
typedef struct SkChart {
  SkPhysics *physics;
  uint64_t revision;
  SkMap entries_by_key;
  SK_ARRAY(SkChartEntry) entries;
  SK_ARRAY(SkTerrace) terraces;
  SK_ARRAY(SkLeap) leaps;
  SkKeyedList pieces, cuts;
  SK_ARRAY(uint32_t) found;

  SK_ARRAY(uint64_t) paid; /* keys, in order */
  SkMap paid_by_key;
  uint64_t paid_digest;
  size_t work;       /* charged in this tick */
  bool is_repeating; /* steps that were charged for in an earlier tick */

  /* The one search that is under way. */
  SkQuest quest;
  uint64_t search;
  uint32_t steps;
  SK_ARRAY(SkOffer) offers;
  SK_ARRAY(uint32_t) heap;
  uint32_t best; /* the offer that has come nearest, or SK_NONE */
  double miss;   /* by how much */
  SkTerrace platform;
} SkChart;

#define SK_ON_PLATFORM (SK_NONE - 1) /* in place of a terrace's number */

typedef SK_ARRAY(SkLeap) SkLeaps;

typedef enum SkQuestEnd { SK_QUEST_GOES_ON, SK_QUEST_ARRIVES, SK_QUEST_FALLS_SHORT, SK_QUEST_FAILS } SkQuestEnd;

/* ---- chart.c ---- */

/* Call it before a tick's searches. With `keep` it forgets nothing for lack of room. */
void sk_chart_begin_tick(SkChart *chart, bool keep);
void sk_chart_free(SkChart *chart);
/* For one that has paid for something since the walls last changed. */
void sk_chart_code(SkCodec *codec, SkChart *chart);
size_t sk_chart_bytes(const SkChart *chart);
/* With `kind` and `speed` filled in. Walkers whose speeds are within 3% plan alike. */
SkQuest sk_quest_of(const SkTerrain *terrain, double speed);
/* Null if it is new, and then the caller makes it and calls the second with the work that it took. */
const SkChartEntry *sk_chart_recall(SkChart *chart, uint64_t key);
const SkChartEntry *sk_chart_keep(SkChart *chart, uint64_t key, SkChartEntry entry, size_t work);
/* Fills `found` with the terraces of the pieces that reach into a box, in an order that does not depend on the cache.
 */
void sk_chart_survey(SkChart *chart, SkTerrain *terrain, uint64_t kind, SkBox box);
/* The terrace that holds a point, or SK_NONE. It uses `found`. */
uint32_t sk_chart_locate(SkChart *chart, SkTerrain *terrain, uint64_t kind, SkVec point);
/* The place to stand that is meant by a point: the nearest within `slack`, or else where it would land from there. */
bool sk_chart_resolve(SkChart *chart, SkTerrain *terrain, uint64_t kind, SkVec slack, SkVec *point, SkTread *tread);

static inline void sk_chart_charge(SkChart *chart, size_t work) { chart->work += chart->is_repeating ? 0 : work; }

/* ---- search.c ---- */

/* Takes a search on from the `steps` that it has had, until it is over or the tick's work reaches `budget`. */
SkQuestEnd sk_chart_search(SkChart *chart, SkTerrain *terrain, const SkQuest *quest, uint32_t *steps, size_t budget);
/* Of a search that has arrived or fallen short: its leaps in order. Gives where it ends. */
SkVec sk_chart_way(SkChart *chart, const SkTerrain *terrain, SkLeaps *leaps);

#endif
