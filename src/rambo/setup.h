/* Computes, on the host, what RAMBO needs that is the same for all events of a process and an
 * energy: the beams' momenta, the outgoing masses and the volume of phase space. */
#ifndef SIGMAKIN_RAMBO_SETUP_H
#define SIGMAKIN_RAMBO_SETUP_H

#include "process/process.h"
#include "rambo/rambo.h"

/* Refuses an energy at which the process has no phase space. */
sk_status rambo_setup(const Process *process, const Parameters *parameters, double sqrts,
                      RamboSetup *setup, sk_error *error);

#endif
