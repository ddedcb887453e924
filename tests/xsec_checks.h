/* Cross sections that every back end must give. */
#ifndef SIGMAKIN_TESTS_XSEC_CHECKS_H
#define SIGMAKIN_TESTS_XSEC_CHECKS_H

#include "fixture.h"

/* "pdf=..." for the toy set. */
const char *xsec_toy_pdf(void);

/* The options go with `backend`, such as "backend=cpu". */
sk_collision *xsec_collision(const char *backend, const char *process, const char *const *options);
sk_xsec_job xsec_of(const char *backend, const char *process, const char *const *options,
                    double accuracy);

/* MadGraph's values at fixed energy, for processes with at most so many legs. */
void xsec_check_references(const char *backend, int most_legs, double accuracy);

/* Against RAMBO, with hadrons of either kind on either side. */
void xsec_check_hadrons(const char *backend);

void xsec_check_threads(const char *backend);

#endif
