/* 64-bit hashes. The sum of the hashes of a set's elements is a hash that ignores their order. */
#ifndef SIGMAKIN_SUPPORT_HASH_H
#define SIGMAKIN_SUPPORT_HASH_H

#include <stdint.h>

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

#endif
