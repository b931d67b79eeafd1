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

static inline uint64_t sk_hash_bytes(uint64_t hash, const void *data, size_t count) {
  const uint8_t *bytes = data;
  hash = sk_hash_u64(hash, count);
  for (size_t at = 0; at < count; at += 8) {
    uint64_t word = 0;
    for (size_t i = 0; i < 8 && at + i < count; i++) word |= (uint64_t)bytes[at + i] << (8 * i);
    hash = sk_hash_u64(hash, word);
  }
  return sk_mix(hash);
}

#endif
