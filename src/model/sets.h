/* Sets of a model's particles and of its parameters, which both go by their numbers in the model.
 * A set holds no pointer and no padding, so it can be copied, compared and used as a key. The empty
 * set is all zeros. */
#ifndef SIGMAKIN_MODEL_SETS_H
#define SIGMAKIN_MODEL_SETS_H

#include "support/bits.h"

#include <stdint.h>
#include <string.h>

/* A larger model is refused when it is built. Antiparticles count apart. */
enum { MAX_PARTICLES = 256, MAX_PARAMETERS = 1024 };

/* Defines a bit set and its functions, whose names start with `prefix`. prefix_keep intersects,
 * prefix_first returns the lowest member or -1, and prefix_next steps through the members in
 * ascending order:
 *
 *   for (int id = -1; particle_set_next(&set, &id);) */
// NOLINTBEGIN(bugprone-macro-parentheses): Set is a type
#define DEFINE_SET(Set, prefix, capacity)                                                          \
  typedef struct {                                                                                 \
    uint32_t word[(capacity) / 32];                                                                \
  } Set;                                                                                           \
  static inline bool prefix##_has(const Set *set, int id) {                                        \
    return id >= 0 && id < (capacity) && has_bit(set->word[id / 32], id % 32);                     \
  }                                                                                                \
  static inline void prefix##_add(Set *set, int id) {                                              \
    if (id >= 0)                                                                                   \
      set->word[id / 32] |= 1U << id % 32;                                                         \
  }                                                                                                \
  static inline Set prefix##_of(int id) {                                                          \
    Set set = {{0}};                                                                               \
    prefix##_add(&set, id);                                                                        \
    return set;                                                                                    \
  }                                                                                                \
  static inline void prefix##_add_all(Set *set, const Set *other) {                                \
    for (int k = 0; k < (capacity) / 32; k++)                                                      \
      set->word[k] |= other->word[k];                                                              \
  }                                                                                                \
  static inline void prefix##_keep(Set *set, const Set *other) {                                   \
    for (int k = 0; k < (capacity) / 32; k++)                                                      \
      set->word[k] &= other->word[k];                                                              \
  }                                                                                                \
  static inline void prefix##_remove_all(Set *set, const Set *other) {                             \
    for (int k = 0; k < (capacity) / 32; k++)                                                      \
      set->word[k] &= ~other->word[k];                                                             \
  }                                                                                                \
  static inline bool prefix##_equal(const Set *a, const Set *b) {                                  \
    return memcmp(a, b, sizeof *a) == 0;                                                           \
  }                                                                                                \
  static inline bool prefix##_is_empty(const Set *set) {                                           \
    return prefix##_equal(set, &(Set){{0}});                                                       \
  }                                                                                                \
  static inline bool prefix##_next(const Set *set, int *id) {                                      \
    for (int from = *id + 1; from < (capacity); from = (from | 31) + 1) {                          \
      const uint32_t rest = set->word[from / 32] >> from % 32;                                     \
      if (rest) {                                                                                  \
        *id = from + lowest_bit(rest);                                                             \
        return true;                                                                               \
      }                                                                                            \
    }                                                                                              \
    return false;                                                                                  \
  }                                                                                                \
  static inline int prefix##_first(const Set *set) {                                               \
    int id = -1;                                                                                   \
    prefix##_next(set, &id);                                                                       \
    return id;                                                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

/* The number -1 stands for no particle or parameter. No set holds it, and adding it does
 * nothing. */
enum { NO_PARTICLE = -1, PARAMETER_NONE = -1 };
typedef int ParameterId;

DEFINE_SET(ParticleSet, particle_set, MAX_PARTICLES)
DEFINE_SET(ParameterSet, parameter_set, MAX_PARAMETERS)

#endif
