/* Finds the blocks of a card that set what the model lacks, and works out which couplings each
 * would change. */
#include "model/card_extras.h"

#include "model/mixing.h"
#include "model/standard_model.h"
#include "support/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ", "

/* A light quark's Yukawa mass up to this value, in GeV, is ignored. Full cards list the physical
 * values, which are smaller and negligible beside the b quark's. */
static const double harmless_yukawa_mass = 0.15;

/* Whether an entry is present and may differ from `value`, as an unreadable one may. */
static bool differs(CardEntries *entries, CardPlace place, double value) {
  const CardEntry *entry = card_entry(entries, place);
  return entry->kind != ENTRY_MISSING && (entry->kind != ENTRY_NUMBER || entry->value != value);
}

static unsigned matrix_effects(CardEntries *entries, const char *name) {
  unsigned effects = 0;
  for (int row = 1; row <= 3; row++)
    for (int column = 1; column <= 3; column++)
      if (differs(entries, (CardPlace){name, 2, {row, column}}, row == column))
        effects |= row == 3 && column == 3   ? EXTRA_VTB
                   : row == 3 || column == 3 ? EXTRA_LIGHT_MIXING | EXTRA_HEAVY_MIXING
                                             : EXTRA_LIGHT_MIXING;
  return effects;
}

static unsigned mixing_effects(CardEntries *entries, MixingBlock block) {
  const char *name = mixing_block_names[block];
  if (block >= MGCKM)
    return matrix_effects(entries, name);
  bool is_set[4];
  for (int key = 1; key <= 3; key++)
    is_set[key] = differs(entries, (CardPlace){name, 1, {key}}, 0);
  const unsigned cabibbo = is_set[1] ? EXTRA_LIGHT_MIXING : 0;
  /* Wolfenstein's A (key 2) appears only times powers of lambda (key 1), and MadGraph's form of the
   * matrix has V_tb = 1. */
  if (block == WOLFENSTEIN)
    return cabibbo && is_set[2] ? cabibbo | EXTRA_HEAVY_MIXING : cabibbo;
  if (block == VCKMIN && (is_set[2] || is_set[3]))
    return EXTRA_LIGHT_MIXING | EXTRA_HEAVY_MIXING | EXTRA_VTB;
  return cabibbo;
}

static void add_extra(Card *card, const char *name, unsigned effects) {
  CardExtra *extra = &card->extras[card->extra_count++];
  snprintf(extra->block, sizeof extra->block, "%s", name);
  extra->effects = effects;
}

bool card_block_is_listed(const char *list, const char *name) {
  for (size_t length; *(list += strspn(list, SEPARATORS)); list += length) {
    length = strcspn(list, SEPARATORS);
    if (length == strlen(name) && strncasecmp(list, name, length) == 0)
      return true;
  }
  return false;
}

IgnoredBlocks card_extras_list(const Card *card, const char *ignored, unsigned effects) {
  IgnoredBlocks list = {""};
  char *end = list.names;
  for (const CardExtra *extra = card->extras; extra < card->extras + card->extra_count; extra++)
    if ((extra->effects & effects) && !card_block_is_listed(ignored, extra->block))
      end = stpcpy(stpcpy(end, *list.names ? "," : ""), extra->block);
  return list;
}

void card_extras_find(CardEntries *entries, Card *card) {
  const Model *model = entries->model;
  for (int k = 0; k < entries->unknown_count; k++)
    add_extra(card, entries->unknown[k], EXTRA_COUPLINGS);
  for (MixingBlock block = 0; block < MIXING_BLOCKS; block++) {
    const unsigned effects = mixing_effects(entries, block);
    if (effects && !card_block_of_model(model, mixing_block_names[block]))
      add_extra(card, mixing_block_names[block], effects);
  }
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++)
    if (p->role == ROLE_LIGHT_QUARK && p->pdg > card->light_yukawa &&
        p->yukawa_mass == PARAMETER_NONE && !model->is_from_files &&
        fabs(card_entry(entries, (CardPlace){BLOCK_YUKAWA, 1, {p->pdg}})->value) >
            harmless_yukawa_mass)
      card->light_yukawa = p->pdg;
  if (!parameters_mix(&card->parameters))
    model = standard_model_unmixed(model);
  if (card->extra_count)
    snprintf(
        card->extras_warning, sizeof card->extras_warning,
        "%s: the model, which is %.60s%.60s, lacks what Block %.200s sets; a job that this could "
        "change is refused",
        card->name, model->title, model->restriction, card_extras_list(card, "", ~0U).names);
}

sk_status card_extras_ignore(const Model *model, IgnoredBlocks *ignored, const char *names,
                             sk_error *error) {
  /* The default model can do without its inputs of mixing. */
  for (ParameterId id = 0; id < standard_model_unmixed(model)->input_count; id++) {
    const CardPlace whole = {.block = model->parameters[id].place.block};
    if (card_block_is_listed(names, whole.block))
      return FAIL(error, SK_ERROR_ARGUMENT, "%s holds the model's inputs, and cannot be ignored",
                  card_place_text(whole).text);
  }
  const size_t used = strlen(ignored->names), room = sizeof ignored->names - used;
  if ((size_t)snprintf(ignored->names + used, room, ",%s", names) >= room)
    return FAIL(error, SK_ERROR_LIMIT, "the names of the ignored blocks take more than %zu bytes",
                sizeof ignored->names);
  return SK_OK;
}
