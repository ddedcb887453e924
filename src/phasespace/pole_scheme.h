/* What the widths rule `auto` does beyond the kernel, for a collision and for its reweighting. */
#ifndef SIGMAKIN_PHASESPACE_POLE_SCHEME_H
#define SIGMAKIN_PHASESPACE_POLE_SCHEME_H

#include "phasespace/kinematics.h"
#include "process/widths.h"

/* Whether beams of this fixed energy, in GeV, need their resonances factored out. */
bool pole_scheme_factors_at(double sqrts);

/* All zeros if the process needs none. With a factored resonance, the kernel must get the widths
 * that parameters_narrowed gives. */
void pole_scheme_find(const Process *process, const Trees *trees, const Parameters *parameters,
                      bool may_factor, PoleScheme *scheme);

#endif
