/* Processes, as MadGraph's strings describe them: "g g > t t~, t > b w+, t~ > b~ w-". */
#ifndef SIGMAKIN_PROCESS_PROCESS_H
#define SIGMAKIN_PROCESS_PROCESS_H

#include "model/parameters.h"
#include "support/legs.h"

enum { MAX_STAGES = MAX_LEGS - 2, CORE_STAGE = 0, PROCESS_TEXT_BYTES = 512 };

/* The values that a coupling order may have. */
typedef struct {
  int least, most;
} OrderRange;

/* The core process, or one decay. Each has its own diagrams, orders and exclusions. */
typedef struct {
  unsigned legs; /* a bit for each leg that comes from it; all for the core */
  int parent;    /* the particle that decays */
  OrderRange orders[MAX_ORDERS], weighted;
  int lowest_only;      /* 1 to keep, of those diagrams, only the ones of the lowest WEIGHTED */
  ParticleSet excluded; /* these may not propagate */
} Stage;

/* A decay's products stand in their parent's place. It is part of a Request, and so has no padding.
 */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
typedef struct {
  const Model *model;
  int legs, incoming;
  int particle[MAX_LEGS]; /* incoming legs first */
  int stage_count;
  Stage stages[MAX_STAGES];      /* a stage comes before its decays */
  int symmetry;                  /* the factor for identical particles and identical decays */
  char text[PROCESS_TEXT_BYTES]; /* with standard names and single spaces */
} Process;
#pragma GCC diagnostic pop

/* Refuses a misspelt or unsupported string, pointing at the fault, and a process that does not
 * conserve one of the charges that the model names. */
sk_status process_parse(const Model *model, const char *text, Process *process, sk_error *error);

/* The same, but with `one_product` it takes a 2 > 1, which only a hadron beam can make. */
sk_status process_read(const Model *model, const char *text, bool one_product, Process *process, sk_error *error);

/* The innermost stage that holds all of `legs`; with `strictly`, and at least one more. */
int process_stage_of(const Process *process, unsigned legs, bool strictly);

static inline bool order_is_in(OrderRange range, int order) {
  return range.least <= order && order <= range.most;
}

static inline bool stage_allows(const Model *model, const Stage *stage, Orders orders) {
  bool allowed = order_is_in(stage->weighted, model_weighted_order(model, orders));
  for (int k = 0; k < model->order_count; k++)
    allowed &= order_is_in(stage->orders[k], orders.power[k]);
  return allowed;
}

static inline const Particle *process_particle(const Process *process, int leg) {
  return &process->model->particles[process->particle[leg]];
}

/* The particle that the leg brings in if it counts as incoming: an outgoing one's antiparticle. */
static inline int process_crossed_particle(const Process *process, int leg) {
  return leg < process->incoming ? process->particle[leg]
                                 : process_particle(process, leg)->antiparticle;
}

const char *process_leg_name(const Process *process, int leg);
long double process_leg_mass(const Process *process, const Parameters *parameters, int leg);

#endif
