#include "collision/poles.h"

#include "support/bits.h"

static void add_pole(Arena *arena, Group *group, Pole pole) {
  for (int k = 0; k < group->poles.count; k++) {
    const Pole known = group->poles.at[k];
    if (known.legs == pole.legs && known.mass == pole.mass && known.width == pole.width)
      return;
  }
  PUSH(arena, group->poles, pole);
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
}
