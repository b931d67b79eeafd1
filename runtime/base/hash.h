/* Hashing that gives the same result on every machine. It is not meant to resist an attacker. */
#ifndef SK_BASE_HASH_H
#define SK_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit. */
static inline uint64_t sk_mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31);
}

static inline uint64_t sk_hash_u64(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
  return (hash ^ (hash >> 32)) + 1;
}

static inline uint64_t sk_hash_double(uint64_t hash, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return sk_hash_u64(hash, bits);
}

/* Spelt out, so that a compiler makes one load of it. */
static inline uint64_t sk_word_at(const uint8_t *b) {
  return b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
         (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

static inline uint64_t sk_hash_bytes(uint64_t hash, const void *data, size_t count) {
  const uint8_t *bytes = data;
  hash = sk_hash_u64(hash, count);
  for (; count >= 8; count -= 8, bytes += 8) hash = sk_hash_u64(hash, sk_word_at(bytes));
  uint64_t rest = 0;
  for (size_t i = 0; i < count; i++) rest |= (uint64_t)bytes[i] << (8 * i);
  return sk_mix(count ? sk_hash_u64(hash, rest) : hash);
}

#endif
