/* With the factors r, f and a on the scales, an event's weight is proportional to
 *
 *   alpha_s(r muR)^n  prod_k alpha_s(a q_k)
 *
 * where the q_k are the scales of its emissions, times for each beam
 *
 *   f_m(x_m, f muF)  prod_(i < m) f_i(x_i, s_i) / f_i(x_(i+1), s_i),   s_i = min(a q_i, f muF)
 *
 * where i runs over the beam's DensityFactors. Without merging, only the first factors remain. */
#include "systematics/weigh.h"

#include <math.h>
#include <stdlib.h>

/* The choices 1 to 4 of a run card. Like MadGraph's `systematics`, and unlike MadEvent, this takes
 * the transverse energies in the laboratory frame. */
static void find_formula_scales(const Event *event, double scales[SCALE_FORMULAS + 1]) {
  double energies = 0, masses = 0, sum[4];
  for (const EventLeg *leg = event->legs + 2; leg < event->legs + event->leg_count; leg++) {
    const double *p = leg->momentum, pt2 = p[1] * p[1] + p[2] * p[2];
    energies += pt2 > 0 ? p[0] * sqrt(pt2 / (pt2 + p[3] * p[3])) : 0;
    masses += sqrt(pt2 + leg->mass * leg->mass);
  }
  scales[1] = energies;
  scales[2] = masses;
  scales[3] = masses / 2;
  scales[4] = event_sum(event, 3, sum);
}

static double multiply_couplings(const Product *product, const EventScales *own, double central) {
  double result = 1;
  if (!product->bundles[0]->count)
    return result;
  if (own->strong_power) {
    const double alpha_s = bundle_alpha_s(product->bundles[0], product->factor * central);
    for (int k = 0; k < own->strong_power; k++)
      result *= alpha_s;
  }
  for (int k = 0; k < own->emission_count; k++)
    result *= bundle_alpha_s(product->bundles[0], product->alps * own->emissions[k]);
  return result;
}

/* Returns the parton of the set's particle that stands for a parton of the beam. */
static int parton_in_set(const Nominal *nominal, int side, int pdg) {
  const int size = abs(pdg), gluon = 21, photon = 22;
  if (pdg == gluon || pdg == photon)
    return pdg;
  const int flavour = nominal->swaps_isospin[side] && size <= 2 ? 3 - size : size;
  return (pdg < 0) != nominal->conjugates[side] ? -flavour : flavour;
}

/* Multiplies each result by a density, or divides it. Where a divisor vanishes, as a b quark's does
 * below its threshold, the emission cannot happen, and the result is 0. */
static void apply_density(const Bundle *bundle, int pdg, double x, double q, bool divides,
                          int count, double *results) {
  double xf[MOST_BUNDLED];
  bundle_densities(bundle, pdg, x, q, xf);
  const double inverse = 1 / x;
  for (int k = 0; k < count; k++) {
    const double density = inverse * xf[bundle->count > 1 ? k : 0];
    results[k] = !divides ? results[k] * density : density != 0 ? results[k] / density : 0;
  }
}

static void multiply_densities(const Nominal *nominal, const Product *product,
                               const EventScales *own, const double *formulas, double *results) {
  for (int k = 0; k < product->count; k++)
    results[k] = 1;
  for (int side = 0; side < 2; side++) {
    const DensityFactors *beam = &own->densities[side];
    const Bundle *bundle = product->bundles[side];
    if (!bundle || !beam->count)
      continue;
    const int last = beam->count - 1;
    const double highest =
        product->factor * (product->dyn == OWN_SCALE ? beam->scale[last] : formulas[product->dyn]);
    for (int i = 0; i <= last; i++) {
      const int pdg = parton_in_set(nominal, side, beam->pdg[i]);
      const double scale = i == last ? highest : fmin(product->alps * beam->scale[i], highest);
      apply_density(bundle, pdg, beam->fraction[i], scale, false, product->count, results);
      if (i < last)
        apply_density(bundle, pdg, beam->fraction[i + 1], scale, true, product->count, results);
    }
  }
}

double variations_weigh(const Variations *variations, const Event *event, double *scratch,
                        double *ratios) {
  const EventScales *own = &event->scales;
  double formulas[SCALE_FORMULAS + 1];
  find_formula_scales(event, formulas);
  for (int k = 0; k < variations->couplings.count; k++) {
    const Product *product = &variations->couplings.at[k];
    scratch[product->first] = multiply_couplings(
        product, own, product->dyn == OWN_SCALE ? own->renormalisation : formulas[product->dyn]);
  }
  for (int k = 0; k < variations->densities.count; k++) {
    const Product *product = &variations->densities.at[k];
    multiply_densities(&variations->nominal, product, own, formulas, scratch + product->first);
  }
  const ProductPlaces *places = variations->places.at;
  const double nominal = scratch[places->coupling] * scratch[places->density];
  for (int k = 0; k < variations->list.count; k++) {
    places++;
    ratios[k] = scratch[places->coupling] * scratch[places->density] / nominal;
  }
  return nominal;
}
