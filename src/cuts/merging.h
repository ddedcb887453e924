/* Sets up the cuts on the merging scale of CKKW-L, ktdurham and ptlund, for one subprocess. Each
 * function returns whether its cut acts. `radiating` is as in MergingCut. */
#ifndef SIGMAKIN_CUTS_MERGING_H
#define SIGMAKIN_CUTS_MERGING_H

#include "cuts/classes.h"
#include "phasespace/kinematics.h"

bool merging_add_kt(const CutLegs *legs, unsigned radiating, double least, Cuts *cuts);
bool merging_add_lund_pt(const CutLegs *legs, unsigned radiating, double least, Cuts *cuts);

#endif
