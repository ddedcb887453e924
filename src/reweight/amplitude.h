/* One subprocess's matrix element under each of several cards. */
#ifndef SIGMAKIN_REWEIGHT_AMPLITUDE_H
#define SIGMAKIN_REWEIGHT_AMPLITUDE_H

#include "phasespace/kinematics.h"
#include "plan/plan.h"
#include "process/trees.h"

enum { OLD_CARD = 0, BATCH_EVENTS = 1024 };

typedef struct {
  Arena *arena;
  const Model *model;
  Options options;
  const Card *cards; /* the old one first */
  int card_count;
  bool factored; /* the events' resonances were factored out of their amplitudes */
  ARRAY(const Interactions *) interactions; /* for each set of zeros that has been met */
} Theories;

typedef struct {
  Parameters parameters;
  bool vanishes; /* the card leaves no diagram */
  int owner;     /* the first card with the same zeros and widths' treatment, whose plan it uses */
  const PoleScheme *poles; /* NULL if it needs none */
  sk_plan *plan;
} Variant;

typedef struct {
  Process process;
  char name[PROCESS_TEXT_BYTES]; /* for messages */
  char planned[PROCESS_TEXT_BYTES];
  Variant *variants; /* one for each card */
} Amplitude;

/* Plans nothing yet. `name` is the same process, or its twin of another generation. `massless` are
 * the masses to take as zero in all cards. Fails if the old card gives no diagram. */
sk_status amplitude_create(Theories *theories, const char *process, const char *name,
                           const ParameterSet *massless, Amplitude *amplitude, sk_error *error);
void amplitude_destroy(const Theories *theories, Amplitude *amplitude);

/* Plans and compiles. Threads may load different amplitudes at once. */
sk_status amplitude_load(const Theories *theories, Amplitude *amplitude, bool helicities,
                         sk_error *error);

/* The combinations of helicities whose code, in the bits of `given`, is `code`. */
typedef struct {
  unsigned given, code;
} Helicities;

void helicities_give(Helicities *helicities, int leg, int helicity);

typedef struct {
  int events;
  bool polarised;
  double momenta[BATCH_EVENTS * MAX_LEGS * 4];
  double alpha_s[BATCH_EVENTS]; /* where it is not positive, the card's is used */
  Helicities helicities[BATCH_EVENTS];
  /* Results, without the factor for identical particles. */
  double values[BATCH_EVENTS], all_helicities[BATCH_EVENTS];
  /* The momenta as a kernel needs them, where that differs, and the factors on its values. */
  double prepared[BATCH_EVENTS * MAX_LEGS * 8], factors[BATCH_EVENTS];
  /* Start with none. */
  double *scratch;
  int scratch_combinations;
} Sample;

sk_status amplitude_evaluate(const Theories *theories, const Amplitude *amplitude, int card,
                             Sample *sample, sk_error *error);

#endif
