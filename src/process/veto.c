#include "process/veto.h"

#include <math.h>

bool has_narrow_peak(int particle, const Parameters *parameters) {
  const double width = particle_width(particle, parameters);
  return width > 0 && width < particle_mass(particle, parameters) / 10;
}

Veto veto_choose(const Process *process, const Parameters *parameters, double range) {
  Veto veto = {0};
  for (int stage = CORE_STAGE; stage < process->stage_count && range > 0; stage++)
    for (int id = -1; particle_set_next(&process->stages[stage].s_channels.vetoed, &id);)
      if (has_narrow_peak(id, parameters)) {
        particle_set_add(&veto.particles, id);
        particle_set_add(&veto.particles, process->model->particles[id].antiparticle);
      }
  if (particle_set_is_empty(&veto.particles))
    return veto;
  /* The fraction has as many digits as fit an int. */
  const double most = 1e9;
  veto.denominator = 1;
  while (veto.denominator * fmax(range, 1) * 10 <= most)
    veto.denominator *= 10;
  veto.numerator = (int)fmax(1, round(fmin(range * veto.denominator, most)));
  return veto;
}

bool process_has_veto(const Process *process) {
  for (int stage = CORE_STAGE; stage < process->stage_count; stage++)
    if (!particle_set_is_empty(&process->stages[stage].s_channels.vetoed))
      return true;
  return false;
}

bool process_vetoes(const Process *process, unsigned legs, int line) {
  const unsigned incoming = (1U << process->incoming) - 1;
  const bool is_outgoing = !(legs & incoming);
  const unsigned products = is_outgoing ? legs : ((1U << process->legs) - 1) & ~legs;
  const Stage *stage = &process->stages[process_stage_of(process, products, false)];
  const int particle = is_outgoing ? process->model->particles[line].antiparticle : line;
  /* The parent of a decay is no propagator of that decay, and an outgoing leg to the stage above.
   */
  return !(products & incoming) && stage->legs != products &&
         particle_set_has(&stage->s_channels.vetoed, particle);
}
