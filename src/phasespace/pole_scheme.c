/* Longitudinal W and Z bosons, and tops, cancel between diagrams by powers of E / M. A resonance
 * that is off its pole by a fraction x of M^2 leaves about x E^2 / M^2 of the amplitude
 * uncancelled.
 *
 * A decay chain lacks the diagrams that would mend this, and there x is as large as the parent's
 * mass allows. So it is evaluated on the poles wherever that could show: far above a peak, or at
 * high energy. Elsewhere it is MadGraph's. With all diagrams, x is only Gamma / M, which shows from
 * tens of TeV on. There the amplitude is taken without widths, and the shapes are a common factor.
 */
#include "phasespace/pole_scheme.h"

#include "process/veto.h"
#include "support/bits.h"

enum { BEAMS = 3 };

/* In GeV. At each, the worst of the processes that were tried is off by about 0.5% without. */
static const double chains_from = 1600, factored_from = 20000;

static const double widths_above = 15; /* MadGraph's bwcutoff */

bool pole_scheme_factors_at(double sqrts) {
  return sqrts >= factored_from;
}

/* ---- Decay chains */

/* The innermost of the bodies so far that holds the legs. */
static int parent_of(const PoleScheme *scheme, unsigned legs) {
  int parent = scheme->body_count - 1;
  while (parent > 0 && (legs & ~scheme->bodies[parent].legs))
    parent--;
  return parent;
}

static void add_body(PoleScheme *scheme, unsigned legs, int particle,
                     const Parameters *parameters) {
  const DecayBody body = {legs, parent_of(scheme, legs), 0, particle_mass(particle, parameters),
                          particle_width(particle, parameters)};
  scheme->bodies[scheme->body_count++] = body;
}

/* The masses of the body's products or, with `as_legs`, of all the legs that come from it. */
static double threshold(const PoleScheme *scheme, int number, bool as_legs) {
  double sum = 0;
  for (const DecayBody *body = scheme->bodies + 1; body < scheme->bodies + scheme->body_count;
       body++)
    if (as_legs ? bit_count(body->legs) == 1 && (body->legs & scheme->bodies[number].legs)
                : body->parent == number)
      sum += body->mass;
  return sum;
}

static void list_bodies(const Process *process, const Parameters *parameters, PoleScheme *scheme) {
  const unsigned outgoing = ((1U << process->legs) - 1) & ~BEAMS;
  scheme->bodies[scheme->body_count++] = (DecayBody){.legs = outgoing};
  for (int stage = CORE_STAGE + 1; stage < process->stage_count; stage++)
    if (process->stages[stage].legs != outgoing)
      add_body(scheme, process->stages[stage].legs, process->stages[stage].parent, parameters);
  const int parents = scheme->body_count;
  for (int leg = 2; leg < process->legs; leg++)
    add_body(scheme, 1U << leg, process->particle[leg], parameters);
  /* Of h > z z, the h goes to its pole, and the two Z keep their masses. */
  bool any = false;
  for (int k = 1; k < parents; k++) {
    DecayBody *body = &scheme->bodies[k];
    const DecayBody *parent = &scheme->bodies[body->parent];
    const bool has_room =
        body->parent == 0 ||
        (parent->goes_to_pole && parent->mass > threshold(scheme, body->parent, false));
    body->goes_to_pole = has_room && body->width > 0 && body->mass > threshold(scheme, k, true);
    any |= body->goes_to_pole;
  }
  scheme->always_from = chains_from;
  scheme->widths_above = widths_above;
  if (!any)
    *scheme = (PoleScheme){0};
}

static int heavy_parents(const Process *process) {
  int count = 0;
  for (int stage = CORE_STAGE + 1; stage < process->stage_count; stage++)
    count += is_heavy(&process->model->particles[process->stages[stage].parent]);
  return count;
}

/* ---- Factored resonances */

/* The kernel gets narrower widths by a change of the inputs, which must change nothing else. In
 * some UFO models a width is derived, or enters a coupling. */
static bool can_narrow(const Trees *trees) {
  const Model *model = trees->model;
  ParameterSet broad = {0}, used = {0};
  for (ParameterId id = 0; id < model->parameter_count; id++) {
    if (model->parameters[id].broad && model->parameters[id].formula)
      return false;
    if (model->parameters[id].broad)
      parameter_set_add(&broad, id);
  }
  for (int k = 0; k < trees->forks.count; k++) {
    const Interaction *interaction = trees->forks.at[k].interaction;
    for (int term = 0; term < interaction->terms.count; term++) {
      const Factor *coupling = &interaction->terms.at[term]->coupling;
      for (int place = 0; place < factor_length(coupling); place++)
        parameter_set_add_all(&used, &model_parameter(model, coupling->parameter[place])->inputs);
    }
  }
  parameter_set_keep(&used, &broad);
  return parameter_set_is_empty(&used);
}

static void list_factored(const Process *process, const Trees *trees, const Parameters *parameters,
                          PoleScheme *scheme) {
  Widths widths;
  widths_of_trees(WIDTHS_AUTO, process, trees, parameters, &widths);
  for (unsigned legs = 1; legs < 1U << process->legs; legs++)
    for (int particle = -1; particle_set_next(&trees->lines[legs], &particle);) {
      if (has_bit(legs, 1) || bit_count(legs) < 2 || bit_count(legs) > process->legs - 2 ||
          !particle_is_broad(process->model, particle) ||
          particle_width(particle, parameters) == 0 ||
          !widths_keep(&widths, process, legs, particle))
        continue;
      /* Only its width keeps an exchange finite. */
      if ((legs & BEAMS) || scheme->factored_count == sizeof scheme->factored / sizeof(Pole)) {
        scheme->factored_count = 0;
        return;
      }
      scheme->factored[scheme->factored_count++] =
          (Pole){legs, particle_mass(particle, parameters), particle_width(particle, parameters)};
    }
}

void pole_scheme_find(const Process *process, const Trees *trees, const Parameters *parameters,
                      bool may_factor, PoleScheme *scheme) {
  *scheme = (PoleScheme){0};
  if (process->incoming != 2 || !has_charged_heavy_line(process, trees))
    return;
  const unsigned all = (1U << process->legs) - 1;
  const int heavy = heavy_legs(process, all);
  if (process->stage_count > 1) {
    /* One W or Z beside light particles has no partner to cancel with. */
    if (heavy + heavy_parents(process) > 1)
      list_bodies(process, parameters, scheme);
    return;
  }
  /* It takes three heavy particles, and two light ones can be a resonance. */
  const int light = process->legs - 2 - heavy_legs(process, all & ~BEAMS);
  if (may_factor && heavy + light / 2 > 2 && can_narrow(trees) && !process_has_veto(process))
    list_factored(process, trees, parameters, scheme);
}
