/* A stage is the core of a process or one of its decays, with what the process string asks of its
 * diagrams. */
#ifndef SIGMAKIN_PROCESS_STAGE_H
#define SIGMAKIN_PROCESS_STAGE_H

#include "process/orders.h"

/* The values that a coupling order may have. */
typedef struct {
  int least, most;
} OrderRange;

/* A set of helicities has a bit for each. The empty set stands for no restriction. */
enum { HELICITY_MINUS = 1, HELICITY_ZERO = 2, HELICITY_PLUS = 4 };
enum { HELICITY_PLUS_TWO = 8, HELICITY_MINUS_TWO = 16 };

static inline unsigned helicity_bit(int helicity) {
  return helicity == -2 ? HELICITY_MINUS_TWO : 1U << (helicity + 1);
}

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
  ParticleSet vetoed;    /* after "$"; see veto.h */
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

static inline bool order_is_in(OrderRange range, int order) {
  return range.least <= order && order <= range.most;
}

bool stage_allows(const Stage *stage, Orders orders);

/* Whether the product of two diagrams with these orders is a part of |M|^2. */
bool stage_allows_product(const Stage *stage, Orders a, Orders b);

/* Returns the orders with all set to zero but those that have a squared order. */
Orders stage_squared_part(const Stage *stage, Orders orders);

#endif
