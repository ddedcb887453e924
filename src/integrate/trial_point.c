#include "integrate/trial_point.h"

#include "integrate/weigher.h"
#include "phasespace/backends/host_sampler.h"

void trials_redraw(const Integrand *integrand, Series series, const u32 *trials, u32 count,
                   Paged for_kernel, TrialPoint *points) {
  const Sampler *sampler = &integrand->sampler;
  const HostSampler *scalar = sampler->double_double ? &host_sampler_wide_64 : &host_sampler_64;
  double frames[MOST_REDRAWN * FRAME_NUMBERS], factors[MOST_REDRAWN];
  const Points drawn = {for_kernel, {frames, FRAME_NUMBERS, 1, 8}};
  host_sampler_for(integrand)->redraw(integrand_tables(integrand), series, trials, count, drawn);
  for (u32 k = 0; k < count; k++) {
    points[k] = (TrialPoint){0};
    load_point(drawn, k, sampler->legs, points[k].p, points[k].frame);
  }
  if (sampler->poles.body_count)
    scalar->prepare(&sampler->poles, sampler->mass, for_kernel, count, factors);
}

static double term_value(const Integrand *integrand, const BeamFactors *beams, double swapped,
                         int subprocess) {
  const LuminosityTerm term = integrand->terms[subprocess];
  return term.swapped == swapped
             ? term.weight * beams->xf[0][term.parton[0]] * beams->xf[1][term.parton[1]]
             : 0;
}

const Subprocess *trial_choose_flavours(const Integrand *integrand, const TrialPoint *point,
                                        const BeamFactors *beams, double uniform,
                                        double *luminosity, double *sum) {
  const int count = integrand->group->subprocesses.count;
  const double swapped = point->frame[FRAME_SWAPPED];
  double sizes = 0;
  *sum = 0;
  for (int k = 0; k < count; k++) {
    *sum += term_value(integrand, beams, swapped, k);
    sizes += fabs(term_value(integrand, beams, swapped, k));
  }
  int chosen = 0;
  double left = uniform * sizes;
  for (int k = 0; k < count && left > 0; k++) {
    const double size = fabs(term_value(integrand, beams, swapped, k));
    chosen = size > 0 ? k : chosen;
    left -= size;
  }
  *luminosity = copysign(sizes, term_value(integrand, beams, swapped, chosen));
  return &integrand->group->subprocesses.at[chosen];
}

EventScales trial_plain_scales(const Integrand *integrand, const Subprocess *subprocess,
                               const BeamFactors *beams, int strong_power) {
  const Particle *particles = integrand->group->process.model->particles;
  EventScales scales = {beams->scales.renormalisation, .strong_power = strong_power};
  for (int leg = 0; leg < 2; leg++)
    if (integrand->sampler.beams[leg ^ subprocess->swapped].kind != DENSITY_NONE)
      scales.densities[leg] = (DensityFactors){1,
                                               {particles[subprocess->particle[leg]].pdg},
                                               {beams->x[leg]},
                                               {beams->scales.factorisation[leg]}};
  return scales;
}
