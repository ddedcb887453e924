/* Two beams, and the subprocesses that they sum over. */
#ifndef SIGMAKIN_COLLISION_COLLISION_H
#define SIGMAKIN_COLLISION_COLLISION_H

#include "collision/cuts.h"
#include "phasespace/kinematics.h"
#include "plan/plan.h"
#include "process/trees.h"

enum { BEAM_LEGS = 3, MAX_WARNINGS = 96 };

typedef struct Pdf Pdf;
typedef struct Candidates Candidates;

typedef struct {
  double energy; /* for a hadron, that of a massless one with the same E + |p| */
  int hadron;    /* 1 for a proton, -1 for an antiproton, 0 for a particle of fixed energy */
} Beam;

/* One term of the sum, with its legs in the order of its group's. */
typedef struct {
  int particle[MAX_LEGS];
  bool swapped; /* leg 0 comes from the second beam */
} Subprocess;

/* Subprocesses with the same |M|^2, helicities, colour flows, masses and cuts. */
typedef struct {
  sk_plan **plans; /* one for each of the collision's devices */
  ARRAY(Subprocess) subprocesses;
  ARRAY(Pole) poles; /* no two are equal */
  double mass[MAX_LEGS];
  Cuts cuts;
  ScaleInputs scale;
  PoleScheme pole_scheme;
  Process process; /* the first subprocess, which the plans compute */
  const Trees *trees;
  const Candidates *candidates; /* for resonance lines */
} Group;

struct sk_collision {
  const Model *model;
  Arena arena; /* takes no allocation once the collision stands */
  Beam beams[2];
  double sqrts; /* of the beams */
  Pdf *pdf;     /* NULL unless a beam is a hadron */
  Pdf *tables;  /* the same or, without a hadron, NULL or one that has only a running alpha_s */
  NamedCuts cuts;
  ScaleKind scale, shower_scale;
  /* Cross sections are for averaged helicities until they are reported, and then times this. */
  double polarisation_factor;
  const char *card_path; /* NULL without a card */
  bool rambo;            /* phase-space=rambo */
  int devices;           /* 1 on the host */
  ARRAY(Group) groups;
  sk_collision_info info; /* its scale and alpha_s are those to use */
  char process_text[PROCESS_TEXT_BYTES], *cuts_text;
  const char *typed_process, *const *typed_options; /* copies of sk_collision_create's */
  sk_collision *former; /* NULL unless the last job needed it; see generate/former.h */
  int warning_count;
  char warnings[MAX_WARNINGS][1024];
};

/* The card and the parameters of any plan are those of all. */
static inline const sk_plan *first_plan(const sk_collision *collision) {
  return collision->groups.at[0].plans[0];
}

void collision_destroy(sk_collision *collision);
void collision_drop_former(sk_collision *collision);

/* Compiles and loads the groups' kernels side by side; with `breakdown`, their second kernels too.
 */
sk_status collision_load(sk_collision *collision, bool breakdown, sk_error *error);

/* Adds to sk_collision_warning's list, unless the same text is there. */
void collision_warn(sk_collision *collision, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
