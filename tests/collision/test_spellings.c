/* Strings that name the same diagrams give the same cross section, and polarised legs have theirs
 * in a stated frame. */
#include "xsec_checks.h"

#include <math.h>

static sk_error error;

static void check_same(const char *first, const char *first_options, const char *second,
                       const char *second_options) {
  const sk_xsec_job a = xsec_of("backend=cpu", first, first_options, 0.01);
  const sk_xsec_job b = xsec_of("backend=cpu", second, second_options, 0.01);
  CHECK_MESSAGE(fabs(a.sigma_pb - b.sigma_pb) < 4 * hypot(a.error_pb, b.error_pb), "%s: %g and %g",
                first, a.sigma_pb, b.sigma_pb);
}

static void an_s_channel_that_every_diagram_has(void) {
  const char *options = "toy sqrts=13000 cut=ptl=10";
  check_same("p p > w+ > e+ ve", options, "p p > e+ ve", options);
}

static void an_order_after_the_last_of_two_equal_decays(void) {
  check_same("mu+ mu- > h h z QED = 3 , h > b b~, h > b b~  QED = 2", "sqrts=1000",
             "mu+ mu- > h h z QED = 3 , h > b b~, h > b b~", "sqrts=1000");
  /* The two decays are still one, so e+ e- mu+ mu- must not come in both orders. */
  sk_collision *collision =
      collisions_make("e+ e- > z z, z > l+ l-, z > l- l+ QED=2 / h", "sqrts=500");
  CHECK(collision->info.subprocesses == 3);
  sk_collision_destroy(collision);
  CHECK_FAILS(
      collisions_try("e+ e- > z z, z > b b~ h, z > b b~ h / b", "sqrts=1000", &collision, &error),
      SK_ERROR_PROCESS, "unless they keep the same diagrams");
}

/* A boost along the beams would turn longitudinal W bosons into transverse ones, which are 50 times
 * as many. */
static void helicities_are_those_of_the_rest_frame(void) {
  const char *process = "e+ e- > w+{0} w-{0}";
  check_same(process, "sqrts=500", process, "beams=1000,62.5");
  sk_collision *collision = collisions_make(process, "sqrts=500");
  CHECK(strstr(sk_collision_describe(collision)->helicity_frame, "rest frame of the incoming"));
  sk_collision_destroy(collision);
}

/* A W at rest has its spin along the antiquark, and two protons bring that from either side. */
static void a_spin_at_rest_is_along_the_first_beam(void) {
  const char *options = "toy sqrts=13000";
  check_same("p p > w+{L}", options, "p p > w+{R}", options);
  check_same("p p > w+{L}", options, "u d~ > w+; c s~ > w+", options);
  check_same("p p > w+{L}, w+ > e+ ve", options, "p p > w+{R}, w+ > e+ ve", options);
}

int main(void) {
  RUN(an_s_channel_that_every_diagram_has);
  RUN(an_order_after_the_last_of_two_equal_decays);
  RUN(helicities_are_those_of_the_rest_frame);
  RUN(a_spin_at_rest_is_along_the_first_beam);
  return 0;
}
