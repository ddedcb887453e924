/* Cross sections that every back end must give. */
#ifndef SIGMAKIN_TESTS_XSEC_CHECKS_H
#define SIGMAKIN_TESTS_XSEC_CHECKS_H

#include "collisions.h"

/* The options are two strings as for collisions_make, the first with the back end. */
sk_collision *xsec_collision(const char *first, const char *process, const char *options);
sk_xsec_job xsec_of(const char *first, const char *process, const char *options, double accuracy);

/* The channels agree with RAMBO. */
void xsec_check_rambo(const char *backend, const char *process, const char *options,
                      double accuracy);

/* MadGraph's values at fixed energy, for processes with at most so many legs. */
void xsec_check_references(const char *backend, int most_legs, double accuracy);

/* Against RAMBO, with hadrons of either kind on either side. */
void xsec_check_hadrons(const char *backend);

void xsec_check_threads(const char *backend);

#endif
