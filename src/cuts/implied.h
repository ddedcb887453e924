/* Writes what the further cuts imply into the tables of the usual ones. No further event is lost by
 * that. The channels and the checks for divergences read those tables, and so learn for instance
 * that ktdurham keeps two jets apart, or that ptllmin bounds the pT of a single recoiling jet. */
#ifndef SIGMAKIN_CUTS_IMPLIED_H
#define SIGMAKIN_CUTS_IMPLIED_H

#include "cuts/classes.h"
#include "phasespace/kinematics.h"

/* Also sets `rejects_all` if no event can meet the ranges. */
void cuts_add_implied(const CutLegs *legs, Cuts *cuts);

#endif
