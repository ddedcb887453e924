#include "systematics/variations.h"

#include "support/error.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_VARIATIONS = 20000 };

typedef struct {
  Arena *arena;
  const SystematicsArguments *arguments;
  Variations *variations;
  Members members;
  Table coupling_keys, density_keys;
} VariationLister;

/* ---- Members */

static bool is_of_set(const Pdf *pdf, const char *name) {
  return pdf && strcmp(pdf->files.name, name) == 0;
}

static bool is_member(const Pdf *pdf, const Member *member) {
  return is_of_set(pdf, member->set->name) && pdf->files.member == member->number;
}

/* If the beams have different sets, a member of one replaces only that one, and a member of a third
 * replaces the first. */
static bool replaces(const Nominal *nominal, const Member *member, int side) {
  const Pdf *const *own = nominal->densities;
  const char *name = member->set->name;
  if (is_of_set(own[0], name) || is_of_set(own[1], name))
    return is_of_set(own[side], name);
  return is_of_set(own[side], own[!own[0]]->files.name);
}

bool variation_keeps_densities(const Variations *variations, const Variation *variation) {
  const Nominal *nominal = &variations->nominal;
  bool keeps = true;
  for (int side = 0; side < 2 && variation->member; side++)
    keeps &= !replaces(nominal, variation->member, side) ||
             is_member(nominal->densities[side], variation->member);
  return keeps;
}

static sk_status add_own_members(VariationLister *lister, bool whole, sk_error *error) {
  const Pdf *const *own = lister->variations->nominal.densities;
  for (int side = 0; side < 2; side++) {
    if (!own[side] || (side && is_of_set(own[0], own[1]->files.name)))
      continue;
    const bool has_others = whole && members_are_installed(own[side]);
    TRY(members_add(lister->arena, own[side], has_others ? WHOLE_SET : own[side]->files.member,
                    &lister->members, error));
    const MemberSet *set = lister->members.at[lister->members.count - 1].set;
    if (whole && !has_others && set->size > 1)
      lister->variations->lone_set = set->name;
  }
  return SK_OK;
}

static sk_status load_members(VariationLister *lister, sk_error *error) {
  const Pdf *const *own = lister->variations->nominal.densities;
  for (int k = 0; k < lister->arguments->sets.count; k++) {
    const char *name = lister->arguments->sets.at[k];
    const bool whole = strcasecmp(name, "errorset") == 0;
    if (whole || strcasecmp(name, "central") == 0)
      TRY(add_own_members(lister, whole, error));
    else if (own[0] || own[1])
      TRY(members_add_named(lister->arena, name, &lister->members, error));
    else
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "systematics-arguments: --pdf names %s, but no beam has a set of parton "
                  "densities that it could replace",
                  name);
  }
  return SK_OK;
}

/* Which partons are conjugated follows from the set that made the events. */
static sk_status check_members(const VariationLister *lister, sk_error *error) {
  const Pdf *const *own = lister->variations->nominal.densities;
  for (int k = 0; k < lister->members.count; k++) {
    const Member *member = &lister->members.at[k];
    for (int side = 0; side < 2; side++)
      if (replaces(&lister->variations->nominal, member, side) &&
          (member->set->particle < 0) != (own[side]->particle < 0))
        return FAIL(error, SK_ERROR_ARGUMENT,
                    "systematics-arguments: %s is a set for the particle %d, and cannot replace "
                    "%s, which is one for %d",
                    member->set->name, member->set->particle, own[side]->name, own[side]->particle);
  }
  return SK_OK;
}

/* ---- Products */

/* Returns the place of the product's first result, and lists the product if it is new. */
static int place_product(VariationLister *lister, bool of_densities, Product product) {
  Variations *variations = lister->variations;
  const double key[] = {(double)(uintptr_t)product.bundles[0],
                        (double)(uintptr_t)product.bundles[1], product.factor, product.alps,
                        product.dyn};
  const int number =
      table_intern(lister->arena, of_densities ? &lister->density_keys : &lister->coupling_keys,
                   key, sizeof key);
  if (number < (of_densities ? variations->densities.count : variations->couplings.count))
    return (of_densities ? variations->densities.at : variations->couplings.at)[number].first;
  product.first = variations->result_count;
  variations->result_count += product.count;
  if (of_densities)
    PUSH(lister->arena, variations->densities, product);
  else
    PUSH(lister->arena, variations->couplings, product);
  return product.first;
}

static void place_variation(VariationLister *lister, const Variation *variation) {
  Variations *variations = lister->variations;
  const Nominal *nominal = &variations->nominal;
  const Member *member =
      variation_keeps_densities(variations, variation) ? NULL : variation->member;
  Product coupling = {
      {&variations->running}, variation->mur, variation->alps, variation->dyn, 0, 1};
  Product density = {{NULL}, variation->muf, variation->alps, variation->dyn, 0, 1};
  for (int side = 0; side < 2; side++) {
    const bool replaced = member && replaces(nominal, member, side);
    if (nominal->densities[side])
      density.bundles[side] = replaced ? member->bundle : &variations->own[side];
    if (replaced && !nominal->keeps_running && nominal->densities[side] == nominal->running &&
        member->bundle->grid.alpha_s_kind != PDF_NO_ALPHA_S)
      coupling.bundles[0] = member->bundle;
  }
  density.count = member ? member->bundle->count : 1;
  const ProductPlaces places = {place_product(lister, false, coupling),
                                place_product(lister, true, density) + (member ? member->slot : 0)};
  PUSH(lister->arena, variations->places, places);
}

/* ---- The list */

/* The nominal weight is the event's own, so it is left out, unless a set's group needs it to have
 * all its members. */
static void add_variation(VariationLister *lister, Variation variation) {
  Variations *variations = lister->variations;
  const Member *member = variation.member;
  if (variation_keeps_scales(&variation) && variation_keeps_densities(variations, &variation) &&
      !(member && member->with_its_set && member->set->size > 1))
    return;
  PUSH(lister->arena, variations->list, variation);
  place_variation(lister, &variation);
}

static int value_count(const VariationLister *lister, Varied varied) {
  if (varied != VARY_PDF)
    return lister->arguments->numbers[varied].count;
  return lister->members.count ? lister->members.count : 1;
}

static sk_status check_count(const VariationLister *lister, sk_error *error) {
  double count = 0;
  for (int k = 0; k < lister->arguments->blocks.count; k++) {
    const VariedTogether *block = &lister->arguments->blocks.at[k];
    double combinations = 1;
    for (int i = 0; i < block->count; i++)
      combinations *= value_count(lister, block->varied[i]);
    count += combinations;
  }
  if (count > MOST_VARIATIONS)
    return FAIL(error, SK_ERROR_LIMIT, "systematics-arguments ask for more than %d weights",
                MOST_VARIATIONS);
  return SK_OK;
}

/* Adds all combinations of the block's quantities from `depth` on. */
static void add_block(VariationLister *lister, const VariedTogether *block, int depth,
                      Variation variation) {
  if (depth == block->count) {
    add_variation(lister, variation);
    return;
  }
  const Varied varied = block->varied[depth];
  double *const factors[] = {&variation.mur, &variation.muf, &variation.alps};
  for (int k = 0; k < value_count(lister, varied); k++) {
    if (varied == VARY_PDF)
      variation.member = lister->members.count ? &lister->members.at[k] : NULL;
    else if (varied == VARY_DYN)
      variation.dyn = (int)lister->arguments->numbers[varied].at[k];
    else
      *factors[varied] = lister->arguments->numbers[varied].at[k];
    add_block(lister, block, depth + 1, variation);
  }
}

sk_status variations_create(Arena *arena, const SystematicsArguments *arguments,
                            const Nominal *nominal, Variations **variations, sk_error *error) {
  Variations *created = *variations = NEW(arena, Variations, 1);
  created->nominal = *nominal;
  created->first_id = arguments->first_id;
  if (nominal->running)
    created->running = bundle_of(nominal->running);
  for (int side = 0; side < 2; side++)
    if (nominal->densities[side])
      created->own[side] = bundle_of(nominal->densities[side]);
  VariationLister lister = {.arena = arena, .arguments = arguments, .variations = created};
  TRY(load_members(&lister, error));
  TRY(check_members(&lister, error));
  TRY(check_count(&lister, error));
  const Variation unvaried = {1, 1, 1, OWN_SCALE, NULL};
  place_variation(&lister, &unvaried);
  for (int k = 0; k < arguments->blocks.count; k++)
    add_block(&lister, &arguments->blocks.at[k], 0, unvaried);
  return SK_OK;
}
