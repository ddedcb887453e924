/* What each name of the run card means: a quantity, a side, and the particles that it is of. */
#ifndef SIGMAKIN_CUTS_RULES_H
#define SIGMAKIN_CUTS_RULES_H

#include "cuts/cuts.h"

/* Classes of particles. A rule may name several at once. */
enum { JET = 1, BOTTOM = 2, PHOTON = 4, LEPTON = 8, NEUTRINO = 16, HEAVY = 32 };

typedef enum {
  /* Of each particle, */
  CUT_PT,
  CUT_ENERGY,
  CUT_RAPIDITY,
  /* of each pair, */
  CUT_DISTANCE,
  CUT_MASS,
  CUT_PAIR_PT,
  /* and of a whole class. */
  CUT_SUMMED_PT,
  CUT_SUMMED_MASS,
  CUT_LARGEST_PT, /* an event passes if it has no such particle */
  CUT_RANKED_PT,  /* it fails a lower bound if it has too few */
  CUT_HT, /* of the `rank` hardest, which passes if there are fewer; or of all, for rank 0 */
  CUT_RAPIDITY_GAP,
  CUT_TAG_RAPIDITY,
  CUT_ISOLATED_PT,
  CUT_KT,
  CUT_LUND_PT,
  CUT_PARTONS_ENERGY,
  CUT_WINDOW
} CutQuantity;

typedef enum { LEAST, MOST } CutSide;

typedef struct {
  const char *name;
  CutQuantity quantity;
  CutSide side;
  unsigned first, second; /* the classes; none for a cut by PDG code */
  int rank;
} CutRule;

extern const CutRule cut_rules[];

enum { BWCUTOFF = USUAL_CUTS - 1 };

typedef struct {
  const char *name;
  enum { IS_REAL, IS_WHOLE, IS_TRUTH } kind;
  double preset, least, most;
  const char *values; /* those that it takes, in words */
} ModifierRule;

extern const ModifierRule modifier_rules[MODIFIER_COUNT];

#endif
