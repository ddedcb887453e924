#include "collision/poles.h"

#include "phasespace/graph.h"
#include "support/bits.h"

static void add_pole(Arena *arena, Group *group, Pole pole) {
  for (int k = 0; k < group->poles.count; k++) {
    const Pole known = group->poles.at[k];
    if (known.legs == pole.legs && known.mass == pole.mass && known.width == pole.width)
      return;
  }
  PUSH(arena, group->poles, pole);
}

static bool has_pole(const Group *group, unsigned legs) {
  for (int k = 0; k < group->poles.count; k++)
    if (group->poles.at[k].legs == legs)
      return true;
  return false;
}

/* A channel splits in two at each step, so a vertex of four or more fields is taken as a sequence
 * of decays through infinitely heavy particles. Without those, no channel would lead to the peak of
 * a heavy neutrino that decays through a four-fermion vertex. */
static void add_contacts(Arena *arena, const Fork *fork, Group *group) {
  unsigned joined = 0;
  for (int field = 1; field < fork->fields; field++) {
    if (fork->legs[field] & BEAM_LEGS)
      continue;
    joined |= fork->legs[field];
    if (joined != fork->legs[field] && !has_pole(group, joined))
      PUSH(arena, group->poles, (Pole){joined, INFINITY, 0});
  }
}

sk_status poles_check(const Group *group, sk_error *error) {
  int total = 0, of_set[LEG_SETS] = {0};
  for (int k = 0; k < group->poles.count; k++) {
    const Pole *pole = &group->poles.at[k];
    if (pole->width > 0 && !(pole->legs & BEAM_LEGS) &&
        (++total > MOST_PEAKS || ++of_set[pole->legs] > MOST_PEAKS_OF_SET))
      return FAIL(error, SK_ERROR_LIMIT,
                  "'%s' has more than %d possible resonances, or more than %d with the same "
                  "products: exclude some particles with '/', or write a decay chain",
                  group->process.text, MOST_PEAKS, MOST_PEAKS_OF_SET);
  }
  return SK_OK;
}

void poles_list(Arena *arena, const Parameters *parameters, Group *group) {
  const int count = group->process.legs;
  for (unsigned legs = 1; legs < 1U << count; legs++) {
    if (has_bit(legs, 1) || bit_count(legs) < 2 || bit_count(legs) > count - 2)
      continue;
    for (int particle = -1; particle_set_next(&group->trees->lines[legs], &particle);) {
      /* A card need not give a width that only t-channels have, if those drop it. */
      const double width = particle_width(particle, parameters);
      add_pole(arena, group,
               (Pole){legs, particle_mass(particle, parameters), isnan(width) ? 0 : width});
    }
  }
  /* The built-in model's four-point vertices come with diagrams that have propagators instead. */
  for (int k = 0; k < group->trees->forks.count && !group->process.model->is_default; k++)
    add_contacts(arena, &group->trees->forks.at[k], group);
}
