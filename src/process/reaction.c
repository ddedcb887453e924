#include "process/reaction.h"

#include "model/particles.h"
#include "support/bits.h"
#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void spell(char *text, const char *format, ...) {
  const size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, PROCESS_TEXT_BYTES - used, format, arguments);
  va_end(arguments);
}

void reaction_spell(const Reaction *reaction, char *text) {
  for (int k = 0; k < reaction->count; k++) {
    const char *before = k == reaction->incoming ? " > " : " ";
    const Label *label = reaction->label[k];
    spell(text, "%s%s", k ? before : "",
          label ? label->name : particles[reaction->particle[k]].name);
  }
  spell(text, "%s", reaction->excluded ? " /" : "");
  for (unsigned rest = reaction->excluded; rest; rest &= rest - 1)
    spell(text, " %s", particles[lowest_bit(rest)].name);
  for (int kind = 0; kind < ORDER_KINDS; kind++) {
    const OrderBound bound = reaction->order[kind];
    if (bound.given && !bound.least)
      spell(text, " %s<=%d", order_names[kind], bound.most);
    else if (bound.given && bound.least == bound.most)
      spell(text, " %s==%d", order_names[kind], bound.most);
    else if (bound.given)
      spell(text, " %s>%d", order_names[kind], bound.least - 1);
  }
}

void reaction_spell_chain(const Syntax *syntax, int number, char *text) {
  reaction_spell(&syntax->reactions[number], text);
  for (int decay = number + 1; decay < syntax->count; decay++)
    if (syntax->reactions[decay].owner == number) {
      const bool nested = decay + 1 < syntax->count && syntax->reactions[decay + 1].owner == decay;
      spell(text, "%s", nested ? ", (" : ", ");
      reaction_spell_chain(syntax, decay, text);
      spell(text, "%s", nested ? ")" : "");
    }
}

sk_status reaction_check(const Reaction *reaction, sk_error *error) {
  static const char *const names[] = {[FAMILY_NONE] = "electric charge",
                                      [FAMILY_QUARK] = "baryon number",
                                      [FAMILY_ELECTRON] = "electron number",
                                      [FAMILY_MUON] = "muon number",
                                      [FAMILY_TAU] = "tau number"};
  int balance[sizeof names / sizeof *names] = {0};
  for (int k = 0; k < reaction->count; k++) {
    const Particle *particle = &particles[reaction->particle[k]];
    const int direction = k < reaction->incoming ? 1 : -1;
    balance[FAMILY_NONE] += direction * particle->charge;
    if (particle->family != FAMILY_NONE)
      balance[particle->family] += particle->spin == SPIN_COLUMN ? direction : -direction;
  }
  char alone[PROCESS_TEXT_BYTES] = "";
  reaction_spell(reaction, alone);
  for (size_t k = 0; k < sizeof names / sizeof *names; k++)
    if (balance[k])
      return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: it does not conserve %s", alone,
                  names[k]);
  const int first = reaction->particle[0];
  if (reaction->incoming == 1 && (has_bit(reaction->excluded, first) ||
                                  has_bit(reaction->excluded, particles[first].antiparticle)))
    return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: it excludes the particle that decays",
                alone);
  if (reaction->count < 3)
    return syntax_refuse(reaction->first, "a decay needs at least two products", error);
  return SK_OK;
}

/* A tree on n legs has n - 2 couplings, each strong or electroweak. MadGraph's default is the
 * lowest QCD + 2 QED, except that a process with one incoming particle keeps all orders. */
Stage reaction_stage(const Reaction *reaction) {
  Stage stage = {.parent = reaction->particle[0],
                 .strongest_only = reaction->incoming == 2 || reaction->owner != NO_REACTION};
  const int couplings = reaction->count - 2;
  for (int strong = 0; strong <= couplings; strong++) {
    const int order[ORDER_KINDS] = {strong, couplings - strong, 2 * couplings - strong};
    bool allowed = true;
    for (int kind = 0; kind < ORDER_KINDS; kind++) {
      const OrderBound bound = reaction->order[kind];
      allowed &= !bound.given || (bound.least <= order[kind] && order[kind] <= bound.most);
      stage.strongest_only &= !bound.given;
    }
    stage.strong_orders |= (unsigned)allowed << strong;
  }
  for (unsigned rest = reaction->excluded; rest; rest &= rest - 1)
    stage.excluded |= 1U << lowest_bit(rest) | 1U << particles[lowest_bit(rest)].antiparticle;
  return stage;
}

sk_status reaction_refuse_orphan(const Reaction *decay, sk_error *error) {
  return syntax_refuse(decay->first,
                       "the process has no such outgoing particle; the decay of a decay "
                       "product goes in parentheses, as in '(t > b w+, w+ > e+ ve)'",
                       error);
}

void reaction_explain_empty(const char *text, unsigned named, unsigned labelled,
                            uint32_t zero_parameters, sk_error *error) {
  char hint[64] = "";
  if (has_bit(labelled, PARTICLE_GLUON) && !has_bit(labelled, particle_of_pdg(5)))
    snprintf(hint, sizeof hint, "; p and j hold b only if MB is 0");
  for (unsigned rest = named | labelled; rest && has_bit(named, PARTICLE_HIGGS); rest &= rest - 1) {
    const ParameterId yukawa = particles[lowest_bit(rest)].yukawa_mass;
    if (yukawa != PARAMETER_NONE && has_bit(zero_parameters, yukawa))
      snprintf(hint, sizeof hint, "; %s is 0, which removes that Higgs vertex",
               parameter_name(yukawa));
  }
  error_write(error,
              "'%s' is forbidden: it has no tree diagram in the Standard Model with a unit CKM "
              "matrix, within any orders and exclusions given%s",
              text, hint);
}
