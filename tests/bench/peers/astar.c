/* Plain A* on a Moving AI map: eight ways, no cut corners, a binary heap. Usage: astar MAP QUERIES */
#define _POSIX_C_SOURCE 200809L
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ALONG = 5741, ACROSS = 8119, DONE = -1, WIDEST = 8191 };

typedef struct Square {
  uint32_t search, cost;
  int place, parent; /* its place in the heap, or DONE */
} Square;

typedef struct Entry {
  uint64_t rank; /* the estimate, and then what is left of it */
  int square;
} Entry;

typedef struct Map {
  int width, queued;
  char *open;
  Square *squares;
  Entry *heap;
  uint32_t search;
} Map;

static void seat(Map *map, int place, Entry entry) {
  map->heap[place] = entry;
  map->squares[entry.square].place = place;
}

static void promote(Map *map, int place, Entry entry) {
  for (; place && map->heap[(place - 1) / 2].rank > entry.rank; place = (place - 1) / 2)
    seat(map, place, map->heap[(place - 1) / 2]);
  seat(map, place, entry);
}

static int take_best(Map *map) {
  int best = map->heap[0].square, place = 0;
  Entry last = map->heap[--map->queued];
  for (int child = 1; child < map->queued; place = child, child = 2 * place + 1) {
    child += child + 1 < map->queued && map->heap[child + 1].rank < map->heap[child].rank;
    if (map->heap[child].rank >= last.rank) break;
    seat(map, place, map->heap[child]);
  }
  seat(map, place, last);
  map->squares[best].place = DONE;
  return best;
}

/* In cells; 0 if there is no way. */
static double shortest(Map *map, int start, int goal) {
  static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
  int width = map->width, goal_x = goal % width, goal_y = goal / width;
  map->squares[start] = (Square){++map->search, 0, 0, -1};
  map->heap[0] = (Entry){0, start};
  for (map->queued = 1; map->queued;) {
    int at = take_best(map), x = at % width, y = at / width;
    if (at == goal) return map->squares[at].cost / (double)ALONG;
    for (int way = 0; way < 8; way++) {
      int dx = steps[way][0], dy = steps[way][1], to = at + dx + dy * width;
      if (!map->open[to] || (way >= 4 && !(map->open[at + dx] && map->open[at + dy * width]))) continue;
      Square *square = &map->squares[to];
      uint32_t cost = map->squares[at].cost + (way >= 4 ? ACROSS : ALONG);
      if (square->search == map->search && (square->place == DONE || square->cost <= cost)) continue;
      *square = (Square){map->search, cost, square->search == map->search ? square->place : map->queued++, at};
      int wide = abs(x + dx - goal_x), high = abs(y + dy - goal_y), slant = wide < high ? wide : high;
      uint32_t left = (uint32_t)((wide + high - 2 * slant) * ALONG + slant * ACROSS);
      promote(map, square->place, (Entry){(uint64_t)(cost + left) << 32 | left, to});
    }
  }
  return 0;
}

static double cpu_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Prints each query's milliseconds and length. */
int main(int argc, char **argv) {
  static char row[WIDEST + 1];
  static Map map;
  int height, width, from[2], to[2];
  FILE *file = argc == 3 ? fopen(argv[1], "r") : NULL;
  // NOLINTBEGIN(cert-err34-c): the benchmark writes these files
  if (!file || fscanf(file, "type %*s height %d width %d map", &height, &width) != 2 || width > WIDEST) return 2;
  map.width = width + 2;
  size_t count = (size_t)map.width * (size_t)(height + 2);
  map.open = calloc(count, 1);
  map.squares = calloc(count, sizeof(Square));
  map.heap = calloc(count, sizeof(Entry));
  if (!map.open || !map.squares || !map.heap) return 2;
  for (int y = 1; y <= height && fscanf(file, "%8191s", row) == 1; y++) {
    for (int x = 1; x <= width; x++) map.open[y * map.width + x] = row[x - 1] == '.';
  }
  file = freopen(argv[2], "r", file);
  while (file && fscanf(file, "%d %d %d %d", &from[0], &from[1], &to[0], &to[1]) == 4) {
    double began = cpu_ms();
    double length = shortest(&map, (from[1] + 1) * map.width + from[0] + 1, (to[1] + 1) * map.width + to[0] + 1);
    printf("%f %f\n", cpu_ms() - began, length);
  }
  // NOLINTEND(cert-err34-c)
  return !file;
}
