/* Applies the rules of widths.h to the propagators of a process. A propagator is named by the set
 * of legs on either side of it. */
#include "process/widths.h"

#include "process/veto.h"
#include "support/bits.h"
#include "support/error.h"

const char *widths_name(WidthRule rule) {
  return rule == WIDTHS_KEPT ? "kept" : rule == WIDTHS_ZERO ? "zero" : "auto";
}

static unsigned incoming_legs(const Process *process) {
  return (1U << process->incoming) - 1;
}

static unsigned other_legs(const Process *process, unsigned legs) {
  return ((1U << process->legs) - 1) & ~legs;
}

static bool is_spacelike(const Process *process, unsigned legs) {
  return process->incoming == 2 && bit_count(legs & incoming_legs(process)) == 1;
}

bool is_photon_source(const Process *process, unsigned legs) {
  return bit_count(legs) == 2 && (is_spacelike(process, legs) || !(legs & incoming_legs(process)));
}

bool widths_keep(const Widths *widths, const Process *process, unsigned legs, int particle) {
  if (widths->rule == WIDTHS_ZERO)
    return !is_spacelike(process, legs);
  return !particle_set_has(&widths->distinct[widths->widthless[legs]], particle);
}

bool is_heavy(const Particle *particle) {
  return particle->width != PARAMETER_NONE && particle->role != ROLE_CHARGED_LEPTON;
}

bool has_charged_heavy_line(const Process *process, const Trees *trees) {
  for (unsigned legs = 1; legs < 1U << process->legs; legs++)
    for (int id = -1; particle_set_next(&trees->lines[legs], &id);) {
      const Particle *particle = &process->model->particles[id];
      if (is_heavy(particle) && particle->charges[ELECTRIC_CHARGE])
        return true;
    }
  return false;
}

int heavy_legs(const Process *process, unsigned legs) {
  int count = 0;
  for (; legs; legs &= legs - 1)
    count += is_heavy(process_particle(process, lowest_bit(legs)));
  return count;
}

static double summed_mass(const Process *process, const Parameters *parameters, unsigned legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1)
    sum += particle_mass(process->particle[lowest_bit(legs)], parameters);
  return sum;
}

/* Whether the beam among `legs` can decay to the rest of them and a particle of this mass. */
static bool beam_can_decay(const Process *process, const Parameters *parameters, unsigned legs,
                           double mass) {
  const unsigned beams = incoming_legs(process);
  return summed_mass(process, parameters, legs & beams) >
         mass + summed_mass(process, parameters, legs & ~beams);
}

/* Whether a propagator of this mass can go on shell. Only the masses decide, so that neither the
 * beam energy nor the cuts change a kernel. */
static bool can_resonate(const Process *process, const Parameters *parameters, unsigned legs,
                         double mass) {
  const unsigned beams = incoming_legs(process), others = other_legs(process, legs);
  if (is_spacelike(process, legs))
    return beam_can_decay(process, parameters, legs, mass) ||
           beam_can_decay(process, parameters, others, mass);
  const unsigned products = legs & beams ? others : legs;
  if (process->stages[process_stage_of(process, products, false)].legs == products)
    return true; /* the parent in a decay chain */
  if (products == other_legs(process, beams) && mass <= summed_mass(process, parameters, beams))
    return false;
  return mass > summed_mass(process, parameters, products);
}

/* Whether the propagator decays straight into two light outgoing particles. Their current is
 * conserved, so its width spoils no cancellation. */
static bool makes_light_pair(const Process *process, unsigned legs) {
  const unsigned beams = incoming_legs(process);
  const unsigned products = legs & beams ? other_legs(process, legs) : legs;
  return bit_count(products) == 2 && !(products & beams) && !heavy_legs(process, products);
}

/* Whether the string keeps only a part of a gauge-invariant set of diagrams, whose value then
 * depends on the photon's gauge. Excluding a charged leg's own particle does, since a photon on
 * that leg makes it a propagator. */
static bool breaks_gauge_invariance(const Process *process) {
  bool breaks = process_has_veto(process);
  for (const Stage *stage = process->stages; stage < process->stages + process->stage_count;
       stage++) {
    breaks |= stage->helicities || s_channels_select_diagrams(&stage->s_channels);
    for (unsigned legs = stage->legs; legs; legs &= legs - 1)
      breaks |= process_particle(process, lowest_bit(legs))->charges[ELECTRIC_CHARGE] &&
                particle_set_has(&stage->excluded, process->particle[lowest_bit(legs)]);
  }
  return breaks;
}

/* If there is no room, `last` ends up past the list. */
static void set_widthless(Widths *widths, unsigned legs, const ParticleSet *particles) {
  int index = 0;
  while (index <= widths->last && index < MOST_WIDTHLESS_SETS &&
         !particle_set_equal(&widths->distinct[index], particles))
    index++;
  widths->last = larger(widths->last, index);
  if (index == MOST_WIDTHLESS_SETS)
    return;
  widths->distinct[index] = *particles;
  widths->widthless[legs] = (uint8_t)index;
}

void widths_of_trees(WidthRule rule, const Process *process, const Trees *trees,
                     const Parameters *parameters, Widths *widths) {
  *widths = (Widths){.rule = rule};
  if (rule != WIDTHS_AUTO)
    return;
  bool as_kept = true, as_zero = true, charged_resonance = false, soft_photon = false;
  for (unsigned legs = 1; legs < 1U << process->legs; legs++) {
    const unsigned others = other_legs(process, legs);
    if (bit_count(legs) < 2 || bit_count(others) < 2)
      continue;
    ParticleSet widthless = {0};
    for (int particle = -1; particle_set_next(&trees->lines[legs], &particle);) {
      const Particle *line = &process->model->particles[particle];
      soft_photon |= line->role == ROLE_PHOTON && is_photon_source(process, legs);
      if (particle_width(particle, parameters) == 0)
        continue;
      const bool kept =
          can_resonate(process, parameters, legs, particle_mass(particle, parameters));
      if (!kept)
        particle_set_add(&widthless, particle);
      charged_resonance |= kept && line->charges[ELECTRIC_CHARGE];
      widths->near_peaks |= kept && !makes_light_pair(process, legs);
      as_kept &= kept;
      as_zero &= kept != is_spacelike(process, legs);
    }
    set_widthless(widths, legs, &widthless);
  }
  /* With four legs, both ends of the photon are conserved currents. */
  widths->axial_photons =
      charged_resonance && soft_photon && process->legs > 4 && !breaks_gauge_invariance(process);
  widths->near_peaks &= has_charged_heavy_line(process, trees);
  if (!widths->axial_photons && !widths->near_peaks && (as_kept || as_zero))
    *widths = (Widths){.rule = as_kept ? WIDTHS_KEPT : WIDTHS_ZERO};
}

static sk_status choose_or_run_out(Arena *arena, const Process *process,
                                   const Parameters *parameters, Widths *widths, sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const ParameterSet zeros = parameters_zeros(parameters);
  const Interactions *interactions =
      interactions_create(arena, process->model, &zeros, process->legs);
  widths_of_trees(WIDTHS_AUTO, process, trees_find(arena, interactions, process), parameters,
                  widths);
  if (widths->last == MOST_WIDTHLESS_SETS)
    return FAIL(
        error, SK_ERROR_LIMIT,
        "'%s' has too many kinds of propagators for spacelike-widths=auto: use zero or kept",
        process->text);
  return SK_OK;
}

sk_status widths_choose(WidthRule rule, const Process *process, const Parameters *parameters,
                        Widths *widths, sk_error *error) {
  *widths = (Widths){.rule = rule};
  if (rule != WIDTHS_AUTO)
    return SK_OK;
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const sk_status status = choose_or_run_out(&arena, process, parameters, widths, error);
  arena_clear(&arena);
  return status;
}
