#include "integrate/trial_point.h"

#include "integrate/weigher.h"
#include "phasespace/backends/host_sampler.h"

#include <string.h>

void trials_redraw(const Integrand *integrand, Series series, const u32 *trials, u32 count,
                   Paged for_kernel, TrialPoint *points) {
  const Sampler *sampler = &integrand->sampler;
  const HostSampler *scalar = sampler->double_double ? &host_sampler_wide_64 : &host_sampler_64;
  double frames[MOST_REDRAWN * FRAME_NUMBERS], factors[MOST_REDRAWN];
  double beams[MOST_REDRAWN][BEAM_NUMBERS];
  const Points drawn = {for_kernel, {frames, FRAME_NUMBERS, 1, 8}};
  host_sampler_for(integrand)->redraw(integrand_tables(integrand), series, trials, count, drawn,
                                      (Paged){beams, BEAM_NUMBERS, 1, 8});
  for (u32 k = 0; k < count; k++) {
    points[k] = (TrialPoint){0};
    load_point(drawn, k, sampler->legs, points[k].p, points[k].frame);
    memcpy(&points[k].beams, beams[k], sizeof beams[k]);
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

void trial_plain_scales(const Integrand *integrand, const Subprocess *subprocess,
                        const BeamFactors *beams, int strong_power, EventScales *scales) {
  const Particle *particles = integrand->group->process.model->particles;
  scales->renormalisation = beams->scales.renormalisation;
  scales->strong_power = strong_power;
  scales->emission_count = 0;
  for (int leg = 0; leg < 2; leg++) {
    DensityFactors *own = &scales->densities[leg];
    own->count = integrand->sampler.beams[leg ^ subprocess->swapped].kind != DENSITY_NONE;
    own->pdg[0] = particles[subprocess->particle[leg]].pdg;
    own->fraction[0] = beams->x[leg];
    own->scale[0] = beams->scales.factorisation[leg];
  }
}
