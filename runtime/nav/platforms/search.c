/* A* over terraces. Trying a leap out is dear, so one is first only offered, and is tried when its turn comes. */
#include "base/hash.h"
#include "nav/platforms/chart.h"

#define LEAP_SECONDS 0.25  /* added for each, so that it walks where it can */
#define PLUNGE_SECONDS 2.0 /* by which trying them is put off */
#define HASTE 1.4
#define BRINK 0.05        /* how near the end of a ledge it will take off if it must */
#define TOEHOLD 1.0       /* and land */
#define TAKE_OFF_GRID 8.0 /* for leaps that may start anywhere, so that walkers share them */
enum { DEPTH_IN_JUMPS = 3, DEPTH_IN_HEIGHTS = 8, MOST_OFFERS = 1 << 21 };

typedef struct Searcher {
  SkChart *chart;
  SkTerrain *terrain;
  const SkQuest *quest;
  SkVec size;
} Searcher;

static SkTerrace *terrace_at(SkChart *chart, uint32_t index) {
  return index == SK_ON_PLATFORM ? &chart->platform : &chart->terraces.items[index];
}

/* ---- The heap of offers ---- */

static bool goes_first(const SkChart *chart, uint32_t a, uint32_t b) {
  double first = chart->offers.items[a].estimate, second = chart->offers.items[b].estimate;
  return first != second ? first < second : a > b;
}

static uint32_t pop_offer(SkChart *chart) {
  uint32_t *heap = chart->heap.items, top = heap[0], last = heap[--chart->heap.count];
  size_t at = 0;
  for (size_t child = 1; child < chart->heap.count; at = child, child = 2 * at + 1) {
    child += child + 1 < chart->heap.count && goes_first(chart, heap[child + 1], heap[child]);
    if (!goes_first(chart, heap[child], last)) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return top;
}

static double walking_time(const Searcher *searcher, double from, double to) {
  return fabs(to - from) / searcher->quest->speed;
}

/* It errs high, which costs a little in the way's length and saves most of the search. */
static double time_to_goal(const Searcher *searcher, SkVec from) {
  const SkTerrain *terrain = searcher->terrain;
  SkVec way = sk_sub(searcher->quest->goal, from);
  double highest = sk_leap_highest(terrain), across = walking_time(searcher, 0, way.x);
  double upright = way.y < 0 && highest > 0
                       ? -way.y / highest * (sk_leap_seconds(terrain, highest, highest) + LEAP_SECONDS)
                       : sqrt(2 * fabs(way.y) / terrain->gravity);
  return HASTE * (sk_max(across, upright) + sk_min(across, upright) / 2);
}

static void push_offer(SkChart *chart, SkOffer offer) {
  SkMemory *memory = chart->physics->memory;
  uint32_t index = (uint32_t)chart->offers.count;
  if (index == MOST_OFFERS || !SK_PUSH(memory, chart->offers, offer) || !SK_PUSH(memory, chart->heap, index)) return;
  size_t at = chart->heap.count - 1;
  for (; at && goes_first(chart, index, chart->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
    chart->heap.items[at] = chart->heap.items[(at - 1) / 2];
  chart->heap.items[at] = index;
}

static void make_offer(const Searcher *searcher, SkOffer offer) {
  SkChart *chart = searcher->chart;
  if (offer.terrace == SK_NONE || terrace_at(chart, offer.terrace)->reached == chart->search) return;
  offer.estimate =
      offer.cost + time_to_goal(searcher, sk_tread_at(&terrace_at(chart, offer.terrace)->tread, offer.landing));
  push_offer(chart, offer);
}

/* ---- Trying leaps ---- */

static uint64_t key_of(const Searcher *searcher, const double *numbers, size_t count) {
  uint64_t key = sk_hash_double(~searcher->quest->kind, searcher->quest->speed);
  for (size_t i = 0; i < count; i++) key = sk_hash_double(key, numbers[i]);
  return key;
}

static const SkChartEntry *keep_leap(SkChart *chart, uint64_t key, const SkLeap *leap, size_t work) {
  uint32_t first = (uint32_t)chart->leaps.count;
  return sk_chart_keep(chart, key, (SkChartEntry){first, leap && SK_PUSH(chart->physics->memory, chart->leaps, *leap)},
                       work);
}

/* The nearest x that is `inset` from any ledge. */
static double inside(const SkTerrace *terrace, double x, double inset) {
  const double *ends = terrace->tread.ends;
  inset = sk_min(inset, (ends[1] - ends[0]) / 2);
  return sk_clamp(x, ends[0] + (terrace->ends[0].halt == SK_HALT_LEDGE ? inset : 0),
                  ends[1] - (terrace->ends[1].halt == SK_HALT_LEDGE ? inset : 0));
}

/* It leaves itself room at both ends if it can. */
static bool find_leap(const Searcher *searcher, const SkTerrace *from, const SkTerrace *to, const SkOffer *offer,
                      SkLeap *leap) {
  double speed = searcher->quest->speed, width = searcher->size.x;
  const double insets[][2] = {{width / 2, width}, {width / 2, width / 2}, {BRINK, TOEHOLD}};
  int side = offer->take_off >= from->tread.ends[1];
  bool at_ledge = offer->take_off == from->tread.ends[side] && from->ends[side].halt == SK_HALT_LEDGE;
  for (size_t i = 0; i < SK_COUNT_OF(insets); i++) {
    SkVec landing = sk_tread_at(&to->tread, inside(to, offer->landing, insets[i][1]));
    if (at_ledge && i != 1 &&
        sk_leap_step_off(searcher->terrain, sk_tread_at(&from->tread, offer->take_off), side ? 1 : -1, landing, speed,
                         &to->tread, leap))
      return true;
    /* It stands back from the foot of a ledge. */
    double x = offer->take_off;
    bool climbs = sk_tread_at(&from->tread, x).y > landing.y && !to->one_way;
    if (climbs)
      x += offer->landing <= to->tread.ends[0] ? sk_min(0, offer->landing - insets[i][1] - x)
                                               : sk_max(0, offer->landing + insets[i][1] - x);
    if (sk_leap_jump(searcher->terrain, sk_tread_at(&from->tread, inside(from, x, insets[i][0])), landing, speed,
                     &to->tread, leap))
      return true;
  }
  return false;
}

static bool try_offer(const Searcher *searcher, SkOffer *offer) {
  SkChart *chart = searcher->chart;
  const SkOffer *before = &chart->offers.items[offer->from];
  const SkTerrace *from = terrace_at(chart, before->terrace), *to = terrace_at(chart, offer->terrace);
  const double numbers[] = {from->tread.ends[0], from->tread.ends[1], from->tread.y,  from->tread.slope,
                            to->tread.ends[0],   to->tread.ends[1],   to->tread.y,    to->tread.slope,
                            to->one_way,         offer->take_off,     offer->landing, from->ends[0].halt,
                            from->ends[1].halt};
  uint64_t key = key_of(searcher, numbers, SK_COUNT_OF(numbers));
  const SkChartEntry *entry = sk_chart_recall(chart, key);
  if (!entry) {
    SkLeap leap;
    searcher->terrain->work = 0;
    bool found = find_leap(searcher, from, to, offer, &leap);
    entry = keep_leap(chart, key, found ? &leap : NULL, searcher->terrain->work);
  }
  if (!entry->count) return false;
  const SkLeap *leap = &chart->leaps.items[entry->first];
  offer->leap = entry->first;
  offer->landing = leap->to.x;
  offer->cost = before->cost + walking_time(searcher, before->landing, leap->from.x) + leap->seconds + LEAP_SECONDS;
  return true;
}

/* ---- What a terrace leads to ---- */

/* A leap that is aimed at nothing, and so finds ground at any depth. */
static void offer_plunge(const Searcher *searcher, uint32_t taken, SkLeap leap) {
  SkChart *chart = searcher->chart;
  leap.flight.aimed = true;
  leap.flight.aim = copysign(SK_MAX_COORDINATE, leap.flight.own);
  const double numbers[] = {leap.from.x, leap.from.y, leap.flight.fall, leap.flight.own, leap.drops};
  uint64_t key = key_of(searcher, numbers, SK_COUNT_OF(numbers));
  const SkChartEntry *entry = sk_chart_recall(chart, key);
  if (!entry) {
    searcher->terrain->work = 0;
    bool lands = sk_leap_try(searcher->terrain, &leap, INFINITY, NULL, NULL);
    entry = keep_leap(chart, key, lands ? &leap : NULL, searcher->terrain->work);
  }
  if (!entry->count) return;
  uint32_t index = entry->first;
  leap = chart->leaps.items[index];
  const SkOffer *before = &chart->offers.items[taken];
  double cost = before->cost + walking_time(searcher, before->landing, leap.from.x) + leap.seconds + LEAP_SECONDS;
  uint32_t terrace = sk_chart_locate(chart, searcher->terrain, searcher->quest->kind, leap.to);
  make_offer(searcher, (SkOffer){cost, 0, leap.from.x, leap.to.x, taken, terrace, index, SK_OFFER_TRIED});
}

static void offer_walks(const Searcher *searcher, uint32_t taken, const SkTerrace *from) {
  const SkOffer before = searcher->chart->offers.items[taken];
  for (int side = 0; side < 2; side++) {
    const SkTerraceEnd *end = &from->ends[side];
    if (end->halt) continue;
    uint32_t next = sk_chart_locate(searcher->chart, searcher->terrain, searcher->quest->kind, end->at);
    double cost = before.cost + walking_time(searcher, before.landing, end->at.x);
    make_offer(searcher, (SkOffer){cost, 0, from->tread.ends[side], end->at.x, taken, next, SK_NONE, SK_OFFER_TRIED});
  }
}

static void offer_plunges(const Searcher *searcher, uint32_t taken) {
  const SkTerrace from = *terrace_at(searcher->chart, searcher->chart->offers.items[taken].terrace);
  double highest = searcher->terrain->rig->gait.jump;
  for (int side = 0; side < 2; side++) {
    if (from.ends[side].halt != SK_HALT_LEDGE) continue;
    double way = side ? 1 : -1, speed = way * searcher->quest->speed;
    SkVec brink = sk_tread_at(&from.tread, from.tread.ends[side]), off = {brink.x + way * SK_TOE, brink.y};
    offer_plunge(searcher, taken, (SkLeap){.from = off});
    offer_plunge(searcher, taken, (SkLeap){.from = off, .flight.own = speed});
    SkFlight flight = {.fall = -sqrt(2 * searcher->terrain->gravity * highest), .own = speed};
    if (highest > 0) offer_plunge(searcher, taken, (SkLeap){.from = brink, .flight = flight});
  }
}

static void offer_leap(const Searcher *searcher, uint32_t taken, const SkTerrace *from, uint32_t index, double take_off,
                       double landing) {
  const SkTerrain *terrain = searcher->terrain;
  SkVec start = sk_tread_at(&from->tread, take_off),
        end = sk_tread_at(&terrace_at(searcher->chart, index)->tread, landing);
  double rise = start.y - end.y, highest = sk_leap_highest(terrain), crossing = walking_time(searcher, start.x, end.x);
  if (rise > highest || crossing > sk_leap_seconds(terrain, highest, rise)) return;
  const SkOffer *before = &searcher->chart->offers.items[taken];
  double cost = before->cost + walking_time(searcher, before->landing, start.x) + LEAP_SECONDS +
                sk_max(crossing, sqrt(2 * fabs(rise) / terrain->gravity));
  make_offer(searcher, (SkOffer){cost, 0, start.x, end.x, taken, index, SK_NONE, SK_OFFER_UNTRIED});
}

/* Where a leap that may start anywhere in a range does so. */
static double spot_in(const Searcher *searcher, double x, double left, double right) {
  double inset = sk_min(searcher->size.x, (right - left) / 2);
  return sk_clamp(round(x / TAKE_OFF_GRID) * TAKE_OFF_GRID, left + inset, right - inset);
}

static void offer_leaps_to(const Searcher *searcher, uint32_t taken, const SkTerrace *from, uint32_t index) {
  const SkTerrace *to = terrace_at(searcher->chart, index);
  const double *ours = from->tread.ends, *theirs = to->tread.ends;
  double left = sk_max(ours[0], theirs[0]), right = sk_min(ours[1], theirs[1]);
  /* Straight up through it: where it is, or else at either end of the two's overlap. */
  const double wishes[] = {searcher->chart->offers.items[taken].landing, left, right};
  double last = NAN;
  for (size_t i = 0; i < SK_COUNT_OF(wishes) && to->one_way && left <= right; i++) {
    double x = spot_in(searcher, wishes[i], left, right);
    if (x != last && sk_tread_at(&from->tread, x).y > sk_tread_at(&to->tread, x).y + SK_SOLE)
      offer_leap(searcher, taken, from, index, x, x);
    last = x;
  }
  for (int side = 0; side < 2; side++) {
    double way = side ? 1 : -1, edge = theirs[!side];
    bool is_ahead = (edge - ours[side]) * way > 0;
    double climb = sk_tread_at(&from->tread, edge).y - sk_tread_at(&to->tread, edge).y;
    if (to->ends[!side].halt == SK_HALT_LEDGE && (edge - ours[!side]) * way > -TOEHOLD && (is_ahead || climb > 0)) {
      offer_leap(searcher, taken, from, index, edge, edge);
    } else if (from->ends[side].halt == SK_HALT_LEDGE || ours[0] == ours[1]) {
      /* Off its own end: onward, or back underneath. */
      bool reaches_past = (theirs[side] - ours[side]) * way > 0;
      bool is_below = sk_tread_at(&to->tread, ours[side]).y > sk_tread_at(&from->tread, ours[side]).y + SK_SOLE;
      if (reaches_past || (is_below && to->ends[side].halt == SK_HALT_LEDGE))
        offer_leap(searcher, taken, from, index, ours[side], ours[side] + way * searcher->size.x / 2);
    }
  }
}

/* From where it came on, from above the goal, and from near each end. */
static void offer_drops(const Searcher *searcher, uint32_t taken, const SkTerrace *from) {
  const double *ends = from->tread.ends;
  const double wishes[] = {searcher->chart->offers.items[taken].landing, searcher->quest->goal.x, ends[0], ends[1]};
  double last = NAN;
  for (size_t i = 0; i < SK_COUNT_OF(wishes); i++) {
    double x = spot_in(searcher, wishes[i], ends[0], ends[1]);
    if (x != last) offer_plunge(searcher, taken, (SkLeap){.from = sk_tread_at(&from->tread, x), .drops = true});
    last = x;
  }
}

static void spread_from(const Searcher *searcher, uint32_t taken) {
  SkChart *chart = searcher->chart;
  const SkTerrain *terrain = searcher->terrain;
  const SkTerrace from = *terrace_at(chart, chart->offers.items[taken].terrace);
  double highest = sk_leap_highest(terrain);
  double depth = sk_max(DEPTH_IN_JUMPS * highest, DEPTH_IN_HEIGHTS * searcher->size.y);
  double reach = searcher->quest->speed * sk_leap_seconds(terrain, highest, -depth);
  SkVec left = sk_tread_at(&from.tread, -INFINITY), right = sk_tread_at(&from.tread, INFINITY);
  SkBox box = {{left.x - reach, sk_min(left.y, right.y) - highest}, {right.x + reach, sk_max(left.y, right.y) + depth}};
  sk_chart_survey(chart, searcher->terrain, searcher->quest->kind, box);
  SK_EACH (const uint32_t, index, chart->found) {
    if (chart->terraces.items[*index].reached != chart->search) offer_leaps_to(searcher, taken, &from, *index);
  }
  offer_walks(searcher, taken, &from);
  /* Plunges are dear to try, and of little use on the way up. */
  bool goal_is_below = searcher->quest->goal.y > sk_max(left.y, right.y);
  double later = chart->offers.items[taken].estimate + (goal_is_below ? 0 : PLUNGE_SECONDS);
  if (from.ends[0].halt == SK_HALT_LEDGE || from.ends[1].halt == SK_HALT_LEDGE)
    push_offer(chart, (SkOffer){.estimate = later, .from = taken, .kind = SK_OFFER_PLUNGES});
  if (from.one_way) offer_drops(searcher, taken, &from);
}

/* ---- The search ---- */

static bool is_same_quest(const SkQuest *a, const SkQuest *b) {
  return a->kind == b->kind && a->speed == b->speed && sk_same(a->from, b->from) && sk_same(a->goal, b->goal) &&
         !a->on_body && !b->on_body;
}

static uint32_t lay_platform(const Searcher *searcher) {
  const SkQuest *quest = searcher->quest;
  SkTerrace *platform = &searcher->chart->platform;
  *platform = (SkTerrace){quest->platform, .one_way = quest->body_is_one_way};
  for (int side = 0; side < 2; side++) {
    SkFoothold hold = {.at = sk_tread_at(&quest->platform, quest->platform.ends[side])};
    SkHalt halt = quest->body_is_still ? sk_terrain_cross(searcher->terrain, &hold, side ? 1 : -1) : SK_HALT_WALL;
    platform->ends[side] = (SkTerraceEnd){halt, hold.at};
  }
  return SK_ON_PLATFORM;
}

static void begin_search(const Searcher *searcher) {
  SkChart *chart = searcher->chart;
  const SkQuest *quest = searcher->quest;
  chart->quest = *quest;
  chart->search++;
  chart->offers.count = chart->heap.count = chart->steps = 0;
  chart->best = SK_NONE;
  chart->miss = INFINITY;
  uint32_t start =
      quest->on_body ? lay_platform(searcher) : sk_chart_locate(chart, searcher->terrain, quest->kind, quest->from);
  make_offer(searcher, (SkOffer){0, 0, quest->from.x, quest->from.x, SK_NONE, start, SK_NONE, SK_OFFER_TRIED});
}

static bool can_go_on(const SkChart *chart) {
  return chart->heap.count && chart->miss > 0 && chart->steps < SK_MOST_SEARCH_STEPS;
}

static void take_step(const Searcher *searcher) {
  SkChart *chart = searcher->chart;
  uint32_t taken = pop_offer(chart);
  SkOffer *offer = &chart->offers.items[taken];
  chart->steps++;
  sk_chart_charge(chart, 1);
  if (offer->kind == SK_OFFER_PLUNGES) {
    offer_plunges(searcher, offer->from);
    return;
  }
  if (terrace_at(chart, offer->terrace)->reached == chart->search) return;
  if (offer->kind == SK_OFFER_UNTRIED && !try_offer(searcher, offer)) return;
  SkTerrace *terrace = terrace_at(chart, offer->terrace);
  terrace->reached = chart->search;
  SkVec goal = searcher->quest->goal;
  double miss = sk_tread_holds(&terrace->tread, goal) ? 0 : sk_distance(sk_tread_at(&terrace->tread, goal.x), goal);
  if (miss < chart->miss) {
    chart->miss = miss;
    chart->best = taken;
  }
  if (miss > 0) spread_from(searcher, taken);
}

SkQuestEnd sk_chart_search(SkChart *chart, SkTerrain *terrain, const SkQuest *quest, uint32_t *steps, size_t budget) {
  const Searcher searcher = {chart, terrain, quest, sk_terrain_size(terrain)};
  if (!*steps || chart->steps != *steps || !is_same_quest(&chart->quest, quest)) {
    chart->is_repeating = *steps > 0;
    begin_search(&searcher);
    while (chart->steps < *steps && can_go_on(chart)) take_step(&searcher);
    chart->is_repeating = false;
  }
  while (can_go_on(chart) && (chart->work < budget || !chart->steps)) take_step(&searcher);
  *steps = chart->steps;
  if (can_go_on(chart)) return SK_QUEST_GOES_ON;
  return chart->best == SK_NONE ? SK_QUEST_FAILS : chart->miss == 0 ? SK_QUEST_ARRIVES : SK_QUEST_FALLS_SHORT;
}

SkVec sk_chart_way(SkChart *chart, const SkTerrain *terrain, SkLeaps *leaps) {
  const SkOffer *offers = chart->offers.items;
  const SkTerrace *last = terrace_at(chart, offers[chart->best].terrace);
  double x = chart->miss == 0 ? chart->quest.goal.x : inside(last, chart->quest.goal.x, sk_terrain_size(terrain).x / 2);
  SkVec end = sk_tread_at(&last->tread, x);
  leaps->count = 0;
  for (const SkOffer *offer = &offers[chart->best]; offer->from != SK_NONE; offer = &offers[offer->from]) {
    double way = offer->landing < offer->take_off ? -1 : 1;
    SkVec turn = sk_tread_at(&terrace_at(chart, offer->terrace)->tread, offer->landing + way * TOEHOLD);
    SkLeap leap = offer->leap == SK_NONE ? (SkLeap){turn, turn, .turns = true} : chart->leaps.items[offer->leap];
    if (leap.turns && (x - offer->landing) * way >= -2 * SK_TOE) continue;
    SK_PUSH(chart->physics->memory, *leaps, leap);
    x = leap.from.x;
  }
  for (size_t i = 0; i < leaps->count / 2; i++) {
    SkLeap later = leaps->items[i];
    leaps->items[i] = leaps->items[leaps->count - 1 - i];
    leaps->items[leaps->count - 1 - i] = later;
  }
  return end;
}
