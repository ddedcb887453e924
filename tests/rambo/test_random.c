/* Tests Philox against published answers and Random123, and madgraph4gpu's common random numbers
 * against values from libstdc++. */
#include "harness.h"
#include "lanes/philox.h"
#include "rambo/common_random.h"

#include <Random123/philox.h>

static void philox_gives_the_published_answers(void) {
  const struct {
    PhiloxBlock counter;
    u64 key;
    PhiloxBlock answer;
  } known[] = {
      {{{0, 0, 0, 0}}, 0, {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}}},
      {{{~0U, ~0U, ~0U, ~0U}}, ~0ULL, {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}}},
      {{{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}},
       0x299f31d0a4093822,
       {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}},
  };
  for (size_t i = 0; i < LENGTH(known); i++) {
    PhiloxBlock blocks[2] = {known[i].counter, known[i].counter};
    philox(blocks, known[i].key);
    for (int word = 0; word < 8; word++)
      CHECK(blocks[word / 4].word[word % 4] == known[i].answer.word[word % 4]);
  }
}

static void the_stream_follows_its_definition_in_random123(void) {
  double numbers[12];
  const Paged random = {numbers, LENGTH(numbers), 1, 8};
  for (u64 trial = 0; trial < 1000; trial++) {
    const u64 seed = trial * 0x9E3779B97F4A7C15U, event = trial * trial * 0xD1342543DE82EF95U;
    philox_event(random, 0, seed, event);
    for (uint32_t i = 0; i < LENGTH(numbers); i++) {
      const philox4x32_ctr_t counter = {{(uint32_t)event, (uint32_t)(event >> 32), i / 2, 0}};
      const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
      const philox4x32_ctr_t words = philox4x32_R(10, counter, key);
      const u64 bits = words.v[i % 2 * 2] + ((u64)words.v[i % 2 * 2 + 1] << 32);
      CHECK(numbers[i] == ldexp((double)(bits >> 12) + 0.5, -52));
    }
  }
}

static void uniform_numbers_are_never_0_or_1(void) {
  CHECK(uniform_from_words(0, 0) == ldexp(1, -53));
  CHECK(uniform_from_words(~0U, ~0U) == 1 - ldexp(1, -53));
}

static int compare_numbers(const void *a, const void *b) {
  const double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static void seeds_and_events_count_with_all_64_bits(void) {
  enum { EVENTS = 200, WIDTH = 8 };
  const u64 wrap = 1ULL << 32;
  const struct {
    u64 seed, first;
  } runs[] = {{1, 0}, {2, 0}, {wrap + 1, 0}, {1, wrap - EVENTS / 2}};
  static double numbers[LENGTH(runs) * EVENTS * WIDTH];
  const Paged random = {numbers, WIDTH, 1, 8};
  for (size_t run = 0; run < LENGTH(runs); run++)
    for (u64 event = 0; event < EVENTS; event++)
      philox_event(random, run * EVENTS + event, runs[run].seed, runs[run].first + event);
  qsort(numbers, LENGTH(numbers), sizeof *numbers, compare_numbers);
  for (size_t i = 1; i < LENGTH(numbers); i++)
    CHECK(numbers[i - 1] < numbers[i]);
}

static void common_numbers_are_those_of_libstdcxx(void) {
  enum { EVENTS = 12505, WIDTH = 8, PADDED = 12512 };
  const u64 draws[] = {0, 9, 100000};
  const struct {
    u64 seed;
    double numbers[LENGTH(draws)];
  } known[] = {
      {20200805, {0.92382002152504505, 0.65430621939507683, 0.35012521188665896}},
      {0, {0.085032448717433665, 0.96661136330079034, 0.78391229210272195}},
      {4294967297, {0.25509734708362364, 0.89983408897104833, 0.35173687630816575}},
  };
  static double numbers[PADDED * WIDTH];
  for (size_t i = 0; i < LENGTH(known); i++)
    for (int page = 1; page <= 32; page *= 2) {
      const Paged random = {numbers, WIDTH, page, 8};
      memset(numbers, 0, sizeof numbers);
      common_random_fill(random, EVENTS, known[i].seed, 2);
      for (size_t k = 0; k < LENGTH(draws); k++) {
        const u64 event = draws[k] / (8 * WIDTH) * 8 + draws[k] % 8;
        CHECK(paged_load(random, event, (int)(draws[k] / 8 % WIDTH)) == known[i].numbers[k]);
      }
      CHECK(paged_load(random, EVENTS - 1, WIDTH - 1) > 0 && paged_load(random, EVENTS, 0) == 0);
    }
}

int main(void) {
  RUN(philox_gives_the_published_answers);
  RUN(the_stream_follows_its_definition_in_random123);
  RUN(uniform_numbers_are_never_0_or_1);
  RUN(seeds_and_events_count_with_all_64_bits);
  RUN(common_numbers_are_those_of_libstdcxx);
}
