/* 64-bit hashes. The sum of the hashes of a set's elements is a hash that ignores their order. */
#ifndef SIGMAKIN_SUPPORT_HASH_H
#define SIGMAKIN_SUPPORT_HASH_H

#include <stdint.h>
#include <string.h>

/* The finaliser of SplitMix64. */
static inline uint64_t hash_one(uint64_t value) {
  value += 0x9e3779b97f4a7c15U;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
  value = (value ^ value >> 27) * 0x94d049bb133111ebU;
  return value ^ value >> 31;
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
  return hash_one(hash_one(first) + second);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes) {
  for (size_t k = 0; k < bytes; k += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, (const char *)data + k, bytes - k < sizeof word ? bytes - k : sizeof word);
    hash = hash_pair(hash, word);
  }
  return hash;
}

#endif
