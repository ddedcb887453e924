/* Decides whether a card's extras matter by looking at the vertices of the process's diagrams.
 * Quark mixing, for example, changes u d~ > w+ h, but not g g > t t~. */
#include "process/card_check.h"

#include "model/card_extras.h"
#include "model/mixing.h"
#include "model/standard_model.h"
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

static const char *mixing_of_model(const Model *model) {
  if (card_block_of_model(standard_model_mixed(model), BLOCK_WOLFENSTEIN))
    return "the model reads its CKM matrix only from Block " BLOCK_WOLFENSTEIN;
  return model->is_from_files ? "the model does not read that block"
                              : "the model has a unit CKM matrix, unlike sm-ckm and sm-full";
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
                "%s mixes the quarks in Block %.100s, which changes '%s', but %s; to leave the "
                "block out on purpose, give --ignore-block %.100s",
                card->name, blocks.names, process->text, mixing_of_model(process->model),
                blocks.names);
  if (card->light_yukawa && found.has_higgs && found.has_light_quark)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s sets Block YUKAWA %d, which could change '%s', and the model has no Yukawa "
                "coupling of that quark: to leave it out on purpose, set it to 0",
                card->name, card->light_yukawa, process->text);
  return SK_OK;
}

/* ---- The default model's CKM matrix */

/* Its only couplings that are no parameters are the elements of the matrix. With complex masses all
 * are such, so then the matrix always stays. */
static bool has_element(const Fork *fork) {
  const Factor *coupling = &fork->interaction->terms.at[0]->coupling;
  return coupling->parameter[larger(factor_length(coupling) - 1, 0)] >= FIRST_COUPLING;
}

static sk_status find_elements(Arena *arena, Arena *scratch, const Parameters *parameters,
                               const Process *processes, int count, bool *matters,
                               sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const ParameterSet zeros = parameters_zeros(parameters);
  const Interactions *interactions =
      interactions_create(arena, parameters->model, &zeros, MAX_LEGS);
  for (int k = 0; k < count && !*matters; k++) {
    Process process = processes[k];
    process.model = parameters->model;
    const Trees *trees = trees_find(scratch, interactions, &process);
    /* The refusal of a process without diagrams should not blame a unit matrix. */
    *matters = !trees->forks.count;
    for (int fork = 0; fork < trees->forks.count; fork++)
      *matters |= has_element(&trees->forks.at[fork]);
    arena_clear(scratch);
  }
  return SK_OK;
}

sk_status mixing_matters(const Card *card, const Parameters *parameters, const Process *processes,
                         int count, bool *matters, sk_error *error) {
  *matters = parameters_mix(parameters) && !parameter_set_is_empty(&card->automatic);
  if (*matters || !parameters_mix(parameters))
    return SK_OK;
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted}, scratch = {.exhausted = &exhausted};
  const sk_status status =
      find_elements(&arena, &scratch, parameters, processes, count, matters, error);
  arena_clear(&arena);
  arena_clear(&scratch);
  return status;
}
