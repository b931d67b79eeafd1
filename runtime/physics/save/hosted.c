/* The record of a body that the host moves, in a save. */
#include "physics/hosted.h"

#include "physics/save/save.h"

enum { MOST_TICKS = 1000 };

static void code_contacts(SkCodec *codec, const SkPhysics *physics, SkHosted *hosted) {
  hosted->contact_count = sk_code_u32(codec, hosted->contact_count, SK_PUSHES, "a host's contacts");
  for (SkHostContact *contact = hosted->contacts; contact < hosted->contacts + hosted->contact_count; contact++) {
    SkMember *other = &contact->other;
    other->id = sk_code_u32(codec, other->id, SK_MAX_ID, "a host's contact");
    if (other->id) other->body = sk_code_index(codec, other->body, physics->bodies.count, "a host's contact");
    if (sk_code_flag(codec, !sk_same(contact->normal, sk_vec(0, 0))))
      contact->normal = sk_heading_code(codec, contact->normal);
  }
}

void sk_hosted_code(SkCodec *codec, SkPhysics *physics, uint32_t index) {
  bool claimed = sk_code_flag(codec, !codec->reading && sk_hosted(physics, index)->claimed);
  if (codec->reading) (claimed ? sk_body_claim : sk_hosted_review)(physics, index);
  sk_code_check_memory(codec);
  if (!sk_body_is_hosted(physics, index)) return;
  SkHosted *hosted = sk_hosted(physics, index);
  hosted->from = sk_code_vec(codec, hosted->from, SK_SAVED_COORDINATE, "a host body's place");
  sk_code_require(codec, sk_distance(hosted->from, sk_body(physics, index)->position) <= 2 * SK_MAX_SPEED * physics->dt,
                  "a host body's place");
  SkVec *speeds[] = {&hosted->velocity, &hosted->pace, &hosted->wish};
  for (size_t i = 0; i < SK_COUNT_OF(speeds); i++)
    *speeds[i] = sk_code_vec(codec, *speeds[i], SK_SAVED_SPEED, "a host body's velocity");
  hosted->impulse = sk_code_vec(codec, hosted->impulse, SK_LARGEST_IMPULSE, "a host body's impulse");
  hosted->leap = sk_code_between(codec, hosted->leap, 0, 4 * SK_SAVED_COORDINATE, "a host body's teleport");
  hosted->leap_age = sk_code_u32(codec, hosted->leap_age, MOST_TICKS, "a host body's teleport");
  hosted->silence = sk_code_u32(codec, hosted->silence, MOST_TICKS, "a host's silence");
  bool *flags[] = {&hosted->reported, &hosted->teleported, &hosted->stepped, &hosted->under_way};
  for (size_t i = 0; i < SK_COUNT_OF(flags); i++) *flags[i] = sk_code_flag(codec, *flags[i]);
  code_contacts(codec, physics, hosted);
}
