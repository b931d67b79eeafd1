#include "debug/lines.h"

#include "base/hash.h"
#include "base/text.h"

enum { NEIGHBOURS = 8 };

typedef SK_ARRAY(uint64_t) LineHashes;

static SkReader start_of(const SkBuffer *text) {
  size_t mark = sk_utf8_mark((const char *)text->items, text->count);
  return sk_reader(mark ? text->items + mark : text->items, text->count - mark);
}

static bool is_break(uint8_t byte) { return byte == '\n' || byte == '\r'; }

/* Its indentation does not count. */
static uint64_t take_line(SkReader *text) {
  while (text->left && (*text->at == ' ' || *text->at == '\t')) sk_get_u8(text);
  size_t length = 0;
  while (length < text->left && !is_break(text->at[length])) length++;
  uint64_t hash = sk_hash_bytes(0, sk_get_bytes(text, length), length);
  uint8_t first = text->left ? sk_get_u8(text) : 0;
  if (text->left && is_break(*text->at) && *text->at != first) sk_get_u8(text);
  return hash;
}

bool sk_same_lines(const SkBuffer *a, const SkBuffer *b) {
  SkReader one = start_of(a), other = start_of(b);
  while (one.left && other.left) {
    if (take_line(&one) != take_line(&other)) return false;
  }
  return !one.left && !other.left;
}

static LineHashes hash_lines(SkMemory *memory, const SkBuffer *text) {
  LineHashes lines = {0};
  for (SkReader rest = start_of(text); rest.left && SK_PUSH(memory, lines, take_line(&rest));) continue;
  return lines;
}

/* The line itself counts for most, and each neighbour for more than all those beyond it. */
static int likeness(const LineHashes *from, size_t a, const LineHashes *to, size_t b) {
  int score = from->items[a] == to->items[b] ? 4 << NEIGHBOURS : 0;
  for (size_t step = 1; step <= NEIGHBOURS; step++) {
    bool above = a >= step && b >= step && from->items[a - step] == to->items[b - step];
    bool below = a + step < from->count && b + step < to->count && from->items[a + step] == to->items[b + step];
    score += (above + below) << (NEIGHBOURS - step);
  }
  return score;
}

static size_t distance(size_t a, size_t b) { return a > b ? a - b : b - a; }

static size_t follow(const LineHashes *from, const LineHashes *to, size_t line) {
  size_t head = 0, tail = 0, fewest = from->count < to->count ? from->count : to->count;
  while (head < fewest && from->items[head] == to->items[head]) head++;
  while (head + tail < fewest && from->items[from->count - 1 - tail] == to->items[to->count - 1 - tail]) tail++;
  if (line < head) return line;
  if (line >= from->count - tail) return line + to->count - from->count;
  size_t best = head;
  int most = -1;
  for (size_t other = head; other < to->count - tail; other++) {
    int score = likeness(from, line, to, other);
    if (score < most || (score == most && distance(other, line) >= distance(best, line))) continue;
    best = other;
    most = score;
  }
  return best;
}

int sk_follow_line(SkMemory *memory, const SkBuffer *from, const SkBuffer *to, int line) {
  LineHashes old = hash_lines(memory, from), fresh = hash_lines(memory, to);
  if (line >= 1 && (size_t)line <= old.count) line = (int)follow(&old, &fresh, (size_t)line - 1) + 1;
  SK_RELEASE(memory, old);
  SK_RELEASE(memory, fresh);
  return line;
}
