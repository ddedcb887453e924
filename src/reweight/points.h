/* The param card of each point of a reweight card's launch. */
#ifndef SIGMAKIN_REWEIGHT_POINTS_H
#define SIGMAKIN_REWEIGHT_POINTS_H

#include "model/card.h"
#include "reweight/reweight_card.h"

/* Applies a launch's edits to `card`, which starts as the events' own in the launch's model.
 * `point` counts from 0, and picks the values of the scans. `path` is for messages. Auto widths are
 * left to be computed. An edit that has no effect adds to the card's warnings. */
sk_status point_apply(const char *path, const WeightLaunch *launch, int point, Card *card,
                      sk_error *error);

/* Prints the inputs in which two cards differ as MadGraph does, in a line for each:
 *
 *   set param_card decay 6 2 # orig: 1.4915
 *
 * If `old` is NULL, it prints all inputs that are not zero. */
void point_print(Text *text, const Parameters *old, const Parameters *own);

#endif
