/* One subprocess's matrix element under each card of a reweighting.
 *
 * A kernel's code depends on which parameters are zero and which propagators have widths, but not
 * on the other values. Cards that agree in those two respects therefore share one plan, which is
 * given each card's values in turn. A scan over a hundred top widths, for example, compiles one
 * kernel for each subprocess. */
#ifndef SIGMAKIN_REWEIGHT_MATRIX_ELEMENT_H
#define SIGMAKIN_REWEIGHT_MATRIX_ELEMENT_H

#include "phasespace/kinematics.h"
#include "plan/plan.h"
#include "reweight/basis.h"

enum { OLD_CARD = 0, BATCH_EVENTS = 1024 };

/* The cards of a reweighting, and what all its subprocesses share. The old card is the one that
 * made the events. */
typedef struct {
  Arena *arena;
  const Model *model;
  Options options;
  const Card *cards; /* the old one first */
  int card_count;
  bool factored; /* the events' resonances were factored out of their amplitudes */
  ARRAY(const Interactions *) interactions; /* for each set of zeros that has been met */
  Arena scratch;
} CardSet;

/* How one subprocess is evaluated under one card. */
typedef struct {
  Parameters parameters;
  bool vanishes; /* the card leaves no diagram */
  /* The card whose plan this one uses: the first that has the same zeros, and widths in the same
   * propagators. */
  int owner;
  const PoleScheme *poles; /* for its narrow resonances, or NULL */
  const Trees *trees;
  sk_plan *plan;
  Combination combination; /* of other cards, which gives this one's values; see shortcuts.h */
} CardPlan;

typedef struct {
  Process process;
  char name[PROCESS_TEXT_BYTES]; /* for messages */
  /* The process string for the planner. If the cards' zeros differ, it states the orders that the
   * old card gives. */
  char planned[PROCESS_TEXT_BYTES];
  WidthRule widths;
  CardPlan *card_plans; /* one for each card */
} MatrixElement;

/* Prepares a subprocess, but does not plan its kernels yet. `name` is for messages, and is the
 * process as the event has it, which may be `process` with two generations swapped. `massless` are
 * the masses to set to zero in all cards. Fails if the old card gives no diagram. */
sk_status matrix_element_create(CardSet *card_set, const char *process, const char *name,
                                const ParameterSet *massless, WidthRule widths,
                                MatrixElement *element, sk_error *error);
void matrix_element_destroy(const CardSet *card_set, MatrixElement *element);

/* Plans and compiles the kernels, which with `helicities` give a value for each helicity
 * combination. Threads may load different subprocesses at once. */
sk_status matrix_element_load(const CardSet *card_set, MatrixElement *element, bool helicities,
                              sk_error *error);

/* The helicities that an event specifies. `code` has three bits for each leg, which hold its
 * helicity plus 2, and `given` masks the legs that have one. The other legs are summed over. */
typedef struct {
  uint64_t given, code;
} Helicities;

void helicities_give(Helicities *helicities, int leg, int helicity);

/* A batch of events of one subprocess, with room for their results. */
typedef struct {
  int events;
  bool polarised;
  double momenta[BATCH_EVENTS * MAX_LEGS * 4];
  double alpha_s[BATCH_EVENTS]; /* where it is not positive, the card's is used */
  Helicities helicities[BATCH_EVENTS];
  /* The results for each event's own helicities, and summed over all. They leave out the factor for
   * identical particles. */
  double values[BATCH_EVENTS], all_helicities[BATCH_EVENTS];
  /* The share of the batch's new cross section that lies in helicities which the old card hardly
   * ever gives an event. It is computed only for a UFO model's cards that have the old one's plan.
   */
  double unsampled_share;
  /* The momenta as a kernel needs them, where that differs, and the factors on its values. */
  double prepared[BATCH_EVENTS * MAX_LEGS * 8], factors[BATCH_EVENTS];
  /* Room for a value for each event and helicity combination. It starts as NULL and 0, and grows on
   * demand. */
  double *scratch, *old_scratch; /* the second keeps the old card's values */
  int scratch_combinations;
} EventBatch;

sk_status matrix_element_evaluate(const CardSet *card_set, const MatrixElement *element, int card,
                                  EventBatch *batch, sk_error *error);

#endif
