#include "xsec_checks.h"

#include "toy_pdf.h"

#include <omp.h>

enum { MOST_OPTIONS = 12 };

const char *xsec_toy_pdf(void) {
  static Path option;
  if (!option.text[0])
    CHECK(path_format(&option, "pdf=%s", toy_pdf_write().text));
  return option.text;
}

sk_collision *xsec_collision(const char *backend, const char *process, const char *const *options) {
  const char *all[MOST_OPTIONS] = {backend};
  for (int k = 0; options[k]; k++)
    all[k + 1] = options[k];
  sk_error error;
  sk_collision *collision;
  CHECK_OK(sk_collision_create(process, all, &collision, &error));
  return collision;
}

sk_xsec_job xsec_of(const char *backend, const char *process, const char *const *options,
                    double accuracy) {
  sk_error error;
  sk_collision *collision = xsec_collision(backend, process, options);
  sk_xsec_job job = {.size = sizeof job, .seed = 1, .accuracy = accuracy};
  CHECK_OK(sk_xsec(collision, &job, &error));
  CHECK(job.error_pb > 0 && job.error_pb <= accuracy * job.sigma_pb);
  CHECK(job.matrix_elements > 0 && job.matrix_elements <= job.events);
  sk_collision_destroy(collision);
  return job;
}

void xsec_check_references(const char *backend, int most_legs, double accuracy) {
  static const struct {
    const char *process, *options[6];
    int legs;
    double sigma, error;
  } rows[] = {
      {"e+ e- > mu+ mu-", {"sqrts=500"}, 4, 0.4282668, 1e-7},
      {"e+ e- > mu+ mu-", {"sqrts=91.188"}, 4, 2099.265, 1e-3},
      {"e+ e- > w+ w-", {"beams=125,500"}, 4, 7.196024, 1e-6},
      {"g g > t t~", {"sqrts=1500", "alphas=0.13"}, 4, 8.326645, 1e-6},
      {"e+ e- > mu+ mu- a",
       {"sqrts=500", "cut=pta=10", "cut=etaa=2.5", "cut=dral=0.4", "cut=mmll=20"},
       5,
       0.11319,
       4e-5},
      {"g g > t t~ g", {"sqrts=1500", "alphas=0.13", "cut=ptj=20"}, 5, 73.166, 0.063},
      {"g g > t t~ g g",
       {"sqrts=1500", "alphas=0.13", "cut=ptj=20", "cut=drjj=0.4"},
       6,
       134.39,
       0.21},
  };
  for (size_t k = 0; k < LENGTH(rows); k++) {
    if (rows[k].legs > most_legs)
      continue;
    const sk_xsec_job job = xsec_of(backend, rows[k].process, rows[k].options, accuracy);
    CHECK_NEAR(job.sigma_pb, rows[k].sigma, 3.5 * hypot(job.error_pb, rows[k].error));
  }
}

void xsec_check_hadrons(const char *backend) {
  static const struct {
    const char *process, *options[3];
  } cases[] = {
      {"p p~ > e+ ve", {"beams=700,400", "cut=etal=1.5", "scale=ht/2"}},
      {"p e- > ve j", {"beams=900,30", "cut=etaj=2", "cut=ptj=10"}},
      {"g g > t t~ g", {"sqrts=2000", "cut=ptj=60", "scale=ht/2"}},
  };
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const char *const *own = cases[k].options;
    const sk_xsec_job channels =
        xsec_of(backend, cases[k].process, OPTIONS(xsec_toy_pdf(), own[0], own[1], own[2]), 5e-3);
    const sk_xsec_job flat =
        xsec_of(backend, cases[k].process,
                OPTIONS(xsec_toy_pdf(), own[0], own[1], own[2], "phase-space=rambo"), 7e-3);
    CHECK_NEAR(channels.sigma_pb, flat.sigma_pb, 3.5 * hypot(channels.error_pb, flat.error_pb));
    CHECK(channels.matrix_elements < channels.events);
  }
}

void xsec_check_threads(const char *backend) {
  const int threads = omp_get_max_threads();
  sk_xsec_job jobs[2];
  for (int k = 0; k < 2; k++) {
    omp_set_num_threads(1 + 2 * k);
    jobs[k] = xsec_of(backend, "p p~ > e+ ve", OPTIONS(xsec_toy_pdf(), "sqrts=2000"), 2e-3);
  }
  omp_set_num_threads(threads);
  CHECK(jobs[0].sigma_pb == jobs[1].sigma_pb && jobs[0].error_pb == jobs[1].error_pb);
  CHECK(jobs[0].events == jobs[1].events);
}
