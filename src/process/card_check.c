/* Decides whether a card's extras matter by looking at the vertices of the process's diagrams.
 * Quark mixing, for example, changes u d~ > w+ h, but not g g > t t~. */
#include "process/card_check.h"

#include "model/card_extras.h"
#include "process/trees.h"
#include "support/error.h"

#include <stdlib.h>

/* The blocks of a card name particles by these PDG codes. */
enum { CODE_BOTTOM = 5, CODE_TOP = 6, CODE_W = 24, CODE_HIGGS = 25 };

/* Whether the process string fixes the flavour of the line between `legs` and the other legs. It
 * does if the line is an external leg, or the particle that decays in a decay chain. */
static bool is_named(const Process *process, unsigned legs) {
  const unsigned others = ((1U << process->legs) - 1) & ~legs;
  bool named = bit_count(legs) == 1 || bit_count(others) == 1;
  for (int stage = CORE_STAGE + 1; stage < process->stage_count; stage++)
    named |= process->stages[stage].legs == legs || process->stages[stage].legs == others;
  return named;
}

/* Returns the EXTRA_ bits of the quark mixing that would change a vertex. If the string names both
 * quarks at a W t b vertex, mixing cannot put a lighter quark in their place, and only V_tb
 * matters. */
static unsigned mixing_at(const Process *process, const Fork *fork) {
  bool has_w = false, named = true;
  int quark = 0;
  for (int field = 0; field < fork->fields; field++) {
    const int code = abs(process->model->particles[fork->particle[field]].pdg);
    has_w |= code == CODE_W;
    if (code <= CODE_TOP) {
      quark = larger(quark, code);
      named &= is_named(process, fork->legs[field]);
    }
  }
  if (!has_w || !quark)
    return 0;
  return quark < CODE_BOTTOM ? EXTRA_LIGHT_MIXING
         : named             ? EXTRA_VTB
                             : EXTRA_VTB | EXTRA_HEAVY_MIXING;
}

typedef struct {
  unsigned effects; /* those that would change the process */
  bool has_higgs, has_light_quark;
} Sensitivity;

static sk_status find_sensitivity(Arena *arena, const Card *card, const Process *process,
                                  Sensitivity *found, sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const ParameterSet zeros = parameters_zeros(&card->parameters);
  const Trees *trees =
      trees_find(arena, interactions_create(arena, process->model, &zeros, process->legs), process);
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++) {
    found->effects |= mixing_at(process, fork);
    for (int field = 0; field < fork->fields; field++) {
      const Particle *particle = &process->model->particles[fork->particle[field]];
      found->has_higgs |= particle->pdg == CODE_HIGGS;
      found->has_light_quark |=
          particle->role == ROLE_LIGHT_QUARK && particle->yukawa_mass == PARAMETER_NONE;
    }
  }
  return SK_OK;
}

sk_status card_extras_check(const Card *card, const IgnoredBlocks *ignored, const Process *process,
                            sk_error *error) {
  if (*card->overruled)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s: %s; correct the card, or choose a restriction that leaves it free, such as "
                "-full",
                card->name, card->overruled);
  IgnoredBlocks blocks = card_extras_list(card, ignored->names, EXTRA_COUPLINGS);
  if (*blocks.names)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s sets couplings that %s does not have, in Block %.700s: to "
                "leave them out on purpose, give --ignore-block %.700s",
                card->name, process->model->title, blocks.names, blocks.names);
  if (!card->extra_count && !card->light_yukawa)
    return SK_OK;
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  Sensitivity found = {0};
  const sk_status status = find_sensitivity(&arena, card, process, &found, error);
  arena_clear(&arena);
  TRY(status);
  blocks = card_extras_list(card, ignored->names, found.effects);
  if (*blocks.names)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s mixes the quarks in Block %.100s, which changes '%s', and the model has only "
                "the unit CKM matrix: to use that on purpose, give --ignore-block %.100s",
                card->name, blocks.names, process->text, blocks.names);
  if (card->light_yukawa && found.has_higgs && found.has_light_quark)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s sets Block YUKAWA %d, which could change '%s', and the model has no Yukawa "
                "coupling of u, d or s: to leave it out on purpose, set it to 0",
                card->name, card->light_yukawa, process->text);
  return SK_OK;
}
