/* A collision: two beams, cuts, and the subprocesses that one or more process strings sum over.
 *
 * Many subprocesses have the same matrix element once their legs are put in the same order, such as
 * u g > u e+ e- and g c > c mu+ mu-. These form a group, which has one kernel and one set of
 * phase-space channels; only the parton densities and constant factors tell its members apart. A
 * group never mixes two of the collision's processes, so each has its own cross section. create.h
 * sets a collision up, and the rooms integrate and generate run jobs on it. */
#ifndef SIGMAKIN_COLLISION_COLLISION_H
#define SIGMAKIN_COLLISION_COLLISION_H

#include "beams/beam.h"
#include "cluster/settings.h"
#include "collision/options.h"
#include "cuts/cuts.h"
#include "options/lookup.h"
#include "phasespace/kinematics.h"
#include "plan/plan.h"
#include "process/commands.h"
#include "process/trees.h"
#include "systematics/options.h"
#include "systematics/uncertainty.h"

enum { BEAM_LEGS = 3, MAX_WARNINGS = 96 };

typedef struct ResonanceCandidates ResonanceCandidates;

/* One term of the sum, with its legs in the order of its group's. */
typedef struct {
  int particle[MAX_LEGS];
  unsigned char typed[MAX_LEGS]; /* each leg's place in the process as it was typed */
  bool swapped;                  /* leg 0 comes from the second beam */
  double weight; /* its |M|^2 over the group's, as |V_us / V_ud|^2, times its share of polarised
                    beams */
} Subprocess;

/* Subprocesses with the same helicities, colour flows, masses and cuts, and the same |M|^2 up to a
 * constant factor. */
typedef struct {
  sk_plan **plans; /* one for each of the collision's devices */
  ARRAY(Subprocess) subprocesses;
  ARRAY(Pole) poles; /* no two are equal */
  double mass[MAX_LEGS];
  Cuts cuts;
  Damping damping;
  ScaleInputs scale;
  PoleScheme pole_scheme;
  Process process; /* the first subprocess, which the plans compute */
  const Trees *trees;
  const ResonanceCandidates *candidates; /* the resonances that its events may list */
  int owner; /* the index of the collision's process that it belongs to */
} Group;

/* One generate or add process command. */
typedef struct {
  sk_process_info info;
  WidthRule widths;
  ParticleSet choices[MAX_LEGS]; /* the particles that its labels allow for each leg */
  double largest_weight;         /* in units, among its events of the last job */
} CollisionProcess;

struct sk_collision {
  const Model *model;
  Arena arena; /* is not allocated from after creation, so needs no `exhausted` then */
  Beam beams[2];
  double sqrts;   /* of the beams */
  Pdf *pdf;       /* the set of the first beam that is a hadron, or NULL */
  Pdf *other_pdf; /* the second beam's, if that is another one; `pdf` has a copy of its table */
  Pdf *tables;    /* the same; without a hadron, NULL or a table of only a running alpha_s */
  NamedCuts cuts;
  ScaleKind scale, shower_scale;
  ScaleRule scale_rule;
  ClusterSettings clustering;
  bool alpha_s_runs; /* `tables` gives it, even if all events have one scale */
  /* A kernel averages over two helicities of each fermion, and a neutrino beam has only one. A
   * cross section is multiplied by this when it is reported. */
  double polarisation_factor;
  const char *card_path;    /* NULL without a card */
  long double card_alpha_s; /* which Auto widths are computed with; the plans may have another */
  bool rambo;               /* phase-space=rambo */
  SurrogateUse surrogate;
  int devices; /* 1 on the host */
  ARRAY(Group) groups;
  CollisionProcess *processes; /* info.processes of them */
  const char *script;          /* MadGraph's commands that name them */
  bool is_signed;              /* a process has squared orders, so weights can have either sign */
  CutSet acting_cuts;          /* those that apply to some particle */
  sk_collision_info info; /* what the caller is told; jobs take a fixed scale and alpha_s from it */
  char *cuts_text;
  const char *typed_process, *const *typed_options; /* copies of sk_collision_create's */
  sk_collision *former; /* the same with older defaults, or NULL; see generate/former.h */
  WeightOptions weights;
  Uncertainties uncertainties; /* of the last job that made events */
  int warning_count;
  char warnings[MAX_WARNINGS][1024];
};

/* The card and the parameters of any plan are those of all. */
static inline const sk_plan *first_plan(const sk_collision *collision) {
  return collision->groups.at[0].plans[0];
}

/* Whether a beam has a density of any kind, so that the partons' energy differs between events. */
static inline bool collision_energy_varies(const sk_collision *collision) {
  return collision->beams[0].density != DENSITY_NONE || collision->beams[1].density != DENSITY_NONE;
}

void collision_destroy(sk_collision *collision);
void collision_drop_former(sk_collision *collision);

/* A bit for each beam whose particle comes from a density. */
static inline unsigned collision_density_legs(const sk_collision *collision) {
  return (collision->beams[0].density != DENSITY_NONE ? 1U : 0U) |
         (collision->beams[1].density != DENSITY_NONE ? 2U : 0U);
}

/* Returns the last value that the collision was given for an option, or NULL. */
const char *typed_option(const sk_collision *collision, OptionId id);

/* Compiles and loads the groups' kernels side by side. */
sk_status collision_load(sk_collision *collision, sk_error *error);

/* Adds to sk_collision_warning's list, unless the same text is there. */
void collision_warn(sk_collision *collision, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
