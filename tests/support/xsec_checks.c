#include "xsec_checks.h"

#include <omp.h>

sk_collision *xsec_collision(const char *first, const char *process, const char *options) {
  char all[512];
  snprintf(all, sizeof all, "%s %s", first, options);
  return collisions_make(process, all);
}

sk_xsec_job xsec_of(const char *first, const char *process, const char *options, double accuracy) {
  sk_error error;
  sk_collision *collision = xsec_collision(first, process, options);
  sk_xsec_job job = {.size = sizeof job, .seed = 1, .accuracy = accuracy};
  CHECK_OK(sk_xsec(collision, &job, &error));
  CHECK(job.error_pb > 0 && job.error_pb <= accuracy * job.sigma_pb);
  CHECK(job.matrix_elements > 0 && job.matrix_elements <= job.events);
  sk_collision_destroy(collision);
  return job;
}

void xsec_check_references(const char *backend, int most_legs, double accuracy) {
  static const struct {
    const char *process, *options;
    int legs;
    double sigma, error;
  } rows[] = {
      {"e+ e- > mu+ mu-", "sqrts=500", 4, 0.4282668, 1e-7},
      {"e+ e- > mu+ mu-", "sqrts=91.188", 4, 2099.265, 1e-3},
      {"e+ e- > w+ w-", "beams=125,500 spacelike-widths=kept", 4, 7.196024, 1e-6},
      {"g g > t t~", "sqrts=1500 spacelike-widths=kept alphas=0.13", 4, 8.326645, 1e-6},
      {"e+ e- > mu+ mu- a", "sqrts=500 cut=pta=10 cut=etaa=2.5 cut=dral=0.4 cut=mmll=20", 5,
       0.11319, 4e-5},
      {"g g > t t~ g", "sqrts=1500 spacelike-widths=kept alphas=0.13 cut=ptj=20", 5, 73.166, 0.063},
      {"g g > t t~ g g", "sqrts=1500 spacelike-widths=kept alphas=0.13 cut=ptj=20 cut=drjj=0.4", 6,
       134.39, 0.21},
  };
  for (size_t k = 0; k < LENGTH(rows); k++) {
    if (rows[k].legs > most_legs)
      continue;
    const sk_xsec_job job = xsec_of(backend, rows[k].process, rows[k].options, accuracy);
    CHECK_NEAR(job.sigma_pb, rows[k].sigma, 3.5 * hypot(job.error_pb, rows[k].error));
  }
}

void xsec_check_rambo(const char *backend, const char *process, const char *options,
                      double accuracy) {
  char with_rambo[64];
  snprintf(with_rambo, sizeof with_rambo, "%s phase-space=rambo", backend);
  const sk_xsec_job channels = xsec_of(backend, process, options, accuracy);
  const sk_xsec_job flat = xsec_of(with_rambo, process, options, 1.5 * accuracy);
  CHECK_NEAR(channels.sigma_pb, flat.sigma_pb, 3.5 * hypot(channels.error_pb, flat.error_pb));
}

void xsec_check_hadrons(const char *backend) {
  xsec_check_rambo(backend, "p p~ > e+ ve", "toy beams=700,400 cut=etal=1.5 scale=ht/2", 5e-3);
  xsec_check_rambo(backend, "p e- > ve j", "toy beams=900,30 cut=etaj=2 cut=ptj=10", 5e-3);
  xsec_check_rambo(backend, "g g > t t~ g", "toy sqrts=2000 cut=ptj=60 scale=ht/2", 5e-3);
}

void xsec_check_threads(const char *backend) {
  const int threads = omp_get_max_threads();
  sk_xsec_job jobs[2];
  for (int k = 0; k < 2; k++) {
    omp_set_num_threads(1 + 2 * k);
    jobs[k] = xsec_of(backend, "p p~ > e+ ve", "toy sqrts=2000", 2e-3);
  }
  omp_set_num_threads(threads);
  CHECK(jobs[0].sigma_pb == jobs[1].sigma_pb && jobs[0].error_pb == jobs[1].error_pb);
  CHECK(jobs[0].events == jobs[1].events);
}
