/* The coupling orders of diagrams, as far as a process needs them.
 *
 * A model may have hundreds of orders, such as one for each Wilson coefficient. Keeping diagrams
 * apart by all of them would stop currents from being summed. So each stage of a process tracks
 * only a few: those that its string names and those that the model caps, or all if there is room.
 */
#ifndef SIGMAKIN_PROCESS_ORDERS_H
#define SIGMAKIN_PROCESS_ORDERS_H

#include "model/model.h"

enum { MAX_ORDERS = 8, MAX_REQUIRED = 4 };

/* The model's number of the order in each slot. */
typedef struct {
  int count;
  int order[MAX_ORDERS];
} TrackedOrders;

typedef struct {
  int8_t power[MAX_ORDERS]; /* by slot */
  /* MadGraph's order WEIGHTED, the sum of all the model's orders times their hierarchies. In the
   * Standard Model it is QCD + 2 QED. */
  int16_t weighted;
  /* How often each particle that the stage requires, as in "> z >", is an s-channel propagator.
   * These counts add up over a tree as orders do. */
  int8_t required[MAX_REQUIRED];
} Orders;

/* Returns the orders that every stage tracks. `count` is above MAX_ORDERS if they do not fit. */
TrackedOrders orders_always_tracked(const Model *model);

/* Returns the order's slot, which it adds if need be, or -1 if none is free. */
int orders_track(TrackedOrders *tracked, int order);

Orders orders_of_vertex(const Model *model, const TrackedOrders *tracked, const Vertex *vertex);

static inline Orders orders_add(Orders a, Orders b) {
  for (int k = 0; k < MAX_ORDERS; k++)
    a.power[k] = (int8_t)(a.power[k] + b.power[k]);
  for (int k = 0; k < MAX_REQUIRED; k++)
    a.required[k] = (int8_t)(a.required[k] + b.required[k]);
  a.weighted = (int16_t)(a.weighted + b.weighted);
  return a;
}

static inline bool orders_equal(Orders a, Orders b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

#endif
