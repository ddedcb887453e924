/* MadGraph's choice of diagrams for a reaction that states no coupling orders.
 *
 * MadGraph guesses a limit on WEIGHTED from the legs, and raises it until the reaction has a
 * diagram without its outgoing gluons. In the Standard Model that leaves only the lowest WEIGHTED.
 * In other models it can leave more. If a four-quark vertex weighs 1, the guess for u u~ > t t~ is
 * still 2, so the gluon's diagram stays. A reaction for which this makes a difference gets the
 * limit as an explicit order, which its text then shows. */
#ifndef SIGMAKIN_PROCESS_DEFAULT_ORDERS_H
#define SIGMAKIN_PROCESS_DEFAULT_ORDERS_H

#include "process/interactions.h"
#include "process/syntax.h"

/* The limits that MadGraph tries, and what the reaction's outgoing gluons weigh. */
typedef struct {
  int first, last;
  int gluon; /* the weight of one, or 0 if MadGraph does not take them away */
} OrderSearch;

/* Whether the reaction's default can differ from its lowest WEIGHTED. */
bool default_needs_search(const Model *model, const Reaction *reaction);

/* The reaction may have labels here, but not in the functions below. */
OrderSearch default_search(const Model *model, const Reaction *written);

/* The limit at which the search ends, if the reaction is its only subprocess. */
int default_limit(Arena *arena, const Interactions *interactions, const OrderSearch *search,
                  const Reaction *reaction);

/* Whether diagrams of more than one WEIGHTED are within the limit. */
bool default_limit_matters(Arena *arena, const Interactions *interactions, const Reaction *reaction,
                           int limit);

/* Writes the limits that matter into the reactions of a string without labels. */
sk_status default_orders_settle(Syntax *syntax, sk_error *error);

#endif
