/* Integrates a collision's cross section: the channels adapt, and then a survey with frozen
 * channels runs until it has the accuracy that the job asks for. */
#ifndef SIGMAKIN_INTEGRATE_XSEC_H
#define SIGMAKIN_INTEGRATE_XSEC_H

#include "collision/collision.h"

sk_status xsec_run(sk_collision *collision, sk_xsec_job *job, sk_error *error);

#endif
