/* The weights for other scales and parton densities, with the order, the ids and the groups that
 * MadGraph's program `systematics` gives them. They need no matrix element, since an event's weight
 * depends on the scales only through the factors that its EventScales list. */
#ifndef SIGMAKIN_SYSTEMATICS_VARIATIONS_H
#define SIGMAKIN_SYSTEMATICS_VARIATIONS_H

#include "support/text.h"
#include "systematics/arguments.h"
#include "systematics/members.h"

/* How the events were made. The tables must outlive the variations. */
typedef struct {
  const Pdf *densities[2]; /* NULL for a beam whose factor is not varied */
  bool conjugates[2];      /* the beam is the antiparticle of its set's hadron */
  bool swaps_isospin[2];   /* it takes its u from the set's d, and its d from the u */
  const Pdf *running;      /* the table that alpha_s runs by; NULL if the events have none */
  bool keeps_running;      /* it is not the densities' own, so no member's replaces it */
} Nominal;

typedef struct {
  double mur, muf, alps;
  int dyn;
  const Member *member; /* NULL for the densities that made the events */
} Variation;

/* A variation's weight is a product of alpha_s's and of densities. Many variations share one of
 * the two, so each distinct product is computed once, for all members of a bundle. */
typedef struct {
  const Bundle *bundles[2]; /* by beam; for alpha_s, only the first counts */
  double factor, alps;      /* on the central scale, and on those of the emissions */
  int dyn;
  int first, count; /* its results' places among those of all products */
} Product;

typedef struct {
  int coupling, density; /* places among the results of the products */
} ProductPlaces;

typedef struct Variations {
  Nominal nominal;
  Bundle own[2], running;
  int first_id;
  ARRAY(Variation) list;
  ARRAY(ProductPlaces) places; /* for the nominal weight, and then for each of the list */
  ARRAY(Product) couplings, densities;
  int result_count;
  const char *lone_set; /* NULL, or a set whose members were wanted, but are not installed */
} Variations;

/* Loads the members that the arguments name. The result lives in the arena. */
sk_status variations_create(Arena *arena, const SystematicsArguments *arguments,
                            const Nominal *nominal, Variations **variations, sk_error *error);

/* Whether the variation has the densities that made the events. */
bool variation_keeps_densities(const Variations *variations, const Variation *variation);

static inline bool variation_keeps_scales(const Variation *variation) {
  return variation->mur == 1 && variation->muf == 1 && variation->alps == 1 &&
         variation->dyn == OWN_SCALE;
}

#endif
