/* Turns the named cuts into those of one subprocess. */
#ifndef SIGMAKIN_CUTS_APPLY_H
#define SIGMAKIN_CUTS_APPLY_H

#include "cuts/cuts.h"
#include "phasespace/kinematics.h"
#include "process/process.h"

/* `radiating` has a bit for each incoming leg that comes from a density. Adds the cuts that act on
 * the subprocess to `acting`, and returns whether there is one. */
bool cuts_apply(const NamedCuts *named, const Process *process, const Parameters *parameters,
                unsigned radiating, Cuts *cuts, CutSet *acting);

#endif
