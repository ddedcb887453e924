/* A process with explicit particles, as parsed from one of MadGraph's strings.
 *
 * A Process is a list of external legs, divided into stages: the core and each decay. The products
 * of a decay take their parent's place among the legs, so
 *
 *   g g > t t~, t > b w+
 *
 * has the legs g g b w+ t~, numbered from 0. Stage 0 is the core and holds all five. Stage 1 has
 * the parent t, and holds legs 2 and 3. A set of legs is a bit mask, here 0xc.
 *
 * syntax.h parses the string, subprocesses.h expands labels, and trees.h finds the diagrams. */
#ifndef SIGMAKIN_PROCESS_PROCESS_H
#define SIGMAKIN_PROCESS_PROCESS_H

#include "model/parameters.h"
#include "process/orders.h"
#include "support/legs.h"

enum { MAX_STAGES = MAX_LEGS - 2, CORE_STAGE = 0, PROCESS_TEXT_BYTES = 512 };

/* The values that a coupling order may have. */
typedef struct {
  int least, most;
} OrderRange;

/* A set of helicities has bit h + 1 for helicity h. The empty set stands for no restriction. */
enum { HELICITY_MINUS = 1, HELICITY_ZERO = 2, HELICITY_PLUS = 4 };

enum { MAX_ALTERNATIVES = 6 };

/* What a string asks of the s-channel propagators, whose particles count as outgoing. */
typedef struct {
  /* A diagram must meet one of the alternatives, if there are any. Each gives the least number of
   * each required particle, so "> a | z z >" has the particles a and z, and the alternatives (1, 0)
   * and (0, 2). */
  int required_count, required[MAX_REQUIRED];
  int alternative_count;
  int8_t least[MAX_ALTERNATIVES][MAX_REQUIRED];
  ParticleSet forbidden; /* after "$$" */
  ParticleSet vetoed;    /* after "$": only events are vetoed, and |M|^2 is unchanged */
} SChannels;

static inline bool s_channels_select_diagrams(const SChannels *conditions) {
  return conditions->alternative_count || !particle_set_is_empty(&conditions->forbidden);
}

/* The core process, or one decay. Each has its own diagrams, orders and exclusions. */
typedef struct {
  unsigned legs; /* a bit for each leg that it produces; for the core, all legs */
  int parent;    /* the particle that decays */
  TrackedOrders tracked;
  unsigned helicities; /* the parent's */
  OrderRange orders[MAX_ORDERS], weighted;
  /* Squared orders, as in NP^2==1, select the products of two diagrams by the sums of their orders.
   * `squared_slots` has a bit for each range that is given, and bit MAX_ORDERS is for WEIGHTED. */
  unsigned squared_slots;
  OrderRange squared[MAX_ORDERS + 1];
  SChannels s_channels;
  int lowest_only;      /* 1 to keep only the allowed diagrams of the lowest WEIGHTED */
  ParticleSet excluded; /* the particles that may not be propagators */
} Stage;

/* A Process is part of a Request, which is hashed as bytes, so it must have no padding. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
typedef struct {
  const Model *model;
  int legs, incoming;
  int particle[MAX_LEGS];        /* incoming legs first */
  unsigned helicities[MAX_LEGS]; /* in the frame of the momenta */
  int stage_count;
  Stage stages[MAX_STAGES];      /* a stage comes before its decays */
  int symmetry;                  /* the factor for identical particles and identical decays */
  char text[PROCESS_TEXT_BYTES]; /* with standard names and single spaces */
} Process;
#pragma GCC diagnostic pop

/* Refuses a misspelt or unsupported string, pointing at the fault, and a process that does not
 * conserve one of the charges that the model names. */
sk_status process_parse(const Model *model, const char *text, Process *process, sk_error *error);

/* Like process_parse, but `one_product` also allows a single outgoing particle, as in u u~ > z.
 * Only a hadron beam can make such a process. */
sk_status process_read(const Model *model, const char *text, bool one_product, Process *process,
                       sk_error *error);

/* Returns the innermost stage that holds all of `legs`. With `strictly`, it must hold at least one
 * more leg. */
int process_stage_of(const Process *process, unsigned legs, bool strictly);

static inline bool order_is_in(OrderRange range, int order) {
  return range.least <= order && order <= range.most;
}

bool stage_allows(const Stage *stage, Orders orders);

/* Whether the product of two diagrams with these orders is a part of |M|^2. */
bool stage_allows_product(const Stage *stage, Orders a, Orders b);

/* Returns the orders with all set to zero but those that have a squared order. */
Orders stage_squared_part(const Stage *stage, Orders orders);

bool process_is_polarised(const Process *process);

static inline bool process_has_squared_orders(const Process *process) {
  return process->stages[CORE_STAGE].squared_slots != 0;
}

/* Whether it is only a part of the square of its diagrams' sum. */
static inline bool process_selects_part(const Process *process) {
  return process_is_polarised(process) || process_has_squared_orders(process);
}

static inline const Particle *process_particle(const Process *process, int leg) {
  return &process->model->particles[process->particle[leg]];
}

/* Returns a leg's particle when all legs count as incoming, which for an outgoing leg is its
 * antiparticle. */
static inline int process_crossed_particle(const Process *process, int leg) {
  return leg < process->incoming ? process->particle[leg]
                                 : process_particle(process, leg)->antiparticle;
}

const char *process_leg_name(const Process *process, int leg);
long double process_leg_mass(const Process *process, const Parameters *parameters, int leg);

#endif
