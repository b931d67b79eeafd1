/* A row is its id less the last row's, a byte with the width of each of four numbers, and those numbers. Most engines
 * work in floats and many bodies are still, so that halves a recording and loses nothing. */
#include "world/record/reports.h"

#include <math.h>

enum { ZERO, FLOAT, DOUBLE, NUMBERS = 4 };

static unsigned width_of(double number) {
  if (number == 0 && !signbit(number)) return ZERO;
  return (double)(float)number == number ? FLOAT : DOUBLE;
}

static void put_float(SkBuffer *buffer, float number) {
  uint32_t bits;
  uint8_t bytes[8];
  memcpy(&bits, &number, sizeof bits);
  sk_store_u64(bytes, bits);
  sk_put_bytes(buffer, bytes, sizeof bits);
}

static float get_float(SkReader *reader) {
  const uint8_t *bytes = sk_get_bytes(reader, 4);
  uint32_t bits = bytes ? bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24 : 0;
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static void put_row(SkBuffer *buffer, skulk_actor *last, skulk_actor actor, const double numbers[NUMBERS]) {
  unsigned widths = 0;
  for (int i = 0; i < NUMBERS; i++) widths |= width_of(numbers[i]) << 2 * i;
  sk_put_int(buffer, (int64_t)actor - (int64_t)*last);
  sk_put_u8(buffer, (uint8_t)widths);
  for (int i = 0; i < NUMBERS; i++, widths >>= 2) {
    if ((widths & 3) == FLOAT) put_float(buffer, (float)numbers[i]);
    if ((widths & 3) == DOUBLE) sk_put_double(buffer, numbers[i]);
  }
  *last = actor;
}

static void get_row(SkReader *reader, skulk_actor *last, double numbers[NUMBERS]) {
  *last += (uint64_t)sk_get_int(reader);
  unsigned widths = sk_get_u8(reader);
  for (int i = 0; i < NUMBERS; i++, widths >>= 2)
    numbers[i] = (widths & 3) == ZERO ? 0 : (widths & 3) == FLOAT ? get_float(reader) : sk_get_double(reader);
}

void sk_reports_put(SkBuffer *buffer, SkReports reports) {
  skulk_actor last = 0;
  sk_put_uint(buffer, reports.body_count);
  for (size_t i = 0; i < reports.body_count; i++) {
    const skulk_report *body = &reports.bodies[i];
    put_row(buffer, &last, body->actor, (const double[]){body->x, body->y, body->vx, body->vy});
  }
  sk_put_uint(buffer, reports.contact_count);
  for (size_t i = 0; i < reports.contact_count; i++) {
    const skulk_contact *contact = &reports.contacts[i];
    put_row(buffer, &last, contact->actor, (const double[]){contact->nx, contact->ny, 0, 0});
    sk_put_uint(buffer, contact->other);
  }
}

bool sk_reports_get(SkReader reader, SkArena *arena, SkReports *reports) {
  enum { MOST = 1 << 24 }; /* so that no size overflows */
  skulk_actor last = 0;
  double numbers[NUMBERS];
  size_t body_count = sk_get_count(&reader);
  skulk_report *bodies = body_count <= MOST ? sk_arena_alloc(arena, body_count * sizeof *bodies + 1) : NULL;
  if (!bodies) return false;
  for (size_t i = 0; i < body_count && !reader.bad; i++) {
    get_row(&reader, &last, numbers);
    bodies[i] = (skulk_report){last, numbers[0], numbers[1], numbers[2], numbers[3]};
  }
  size_t contact_count = sk_get_count(&reader);
  skulk_contact *contacts = contact_count <= MOST ? sk_arena_alloc(arena, contact_count * sizeof *contacts + 1) : NULL;
  if (!contacts) return false;
  for (size_t i = 0; i < contact_count && !reader.bad; i++) {
    get_row(&reader, &last, numbers);
    contacts[i] = (skulk_contact){last, sk_get_uint(&reader), numbers[0], numbers[1]};
  }
  *reports = (SkReports){bodies, body_count, contacts, contact_count};
  return !reader.bad && !reader.left;
}
