/* Subprocesses that differ only by elements of the CKM matrix share a kernel. */
#include "collisions.h"
#include "group_checks.h"

/* Returns the number of groups, after checking each member against a plan of its own. */
static int check_groups(const char *process, const char *pattern, const char *option) {
  char options[256];
  snprintf(options, sizeof options, "%s toy sqrts=9000 alphas=0.118 " GROUP_CUTS, option);
  sk_collision *collision = collisions_make(process, options);
  const int count = collision->groups.count;
  for (int k = 0; k < count; k++)
    group_checks_values(&collision->groups.at[k], pattern, option);
  sk_collision_destroy(collision);
  return count;
}

static void one_w_needs_no_more_kernels(void) {
  static const char *const cases[][2] = {
      {"p p > w- c", "* * > * *"}, {"p p > e+ ve j", "* * > * * *"}, {"p p > t j", "* * > * *"}};
  for (size_t k = 0; k < LENGTH(cases); k++)
    CHECK(check_groups(cases[k][0], cases[k][1], "model=sm-ckm_no_b_mass") ==
          check_groups(cases[k][0], cases[k][1], "model=sm-no_b_mass"));
  CHECK(check_groups("p p > w- j", "* * > * *", "lamWS=0.3") == 3);
}

/* In these, a W's diagrams interfere with others, or the flavour of a propagator is summed over. */
static void diagrams_with_other_elements_keep_subprocesses_apart(void) {
  check_groups("p p > j j QCD=0", "* * > * * QCD=0", "model=sm-ckm_no_b_mass");
  check_groups("p p > w+ w-", "* * > * *", "model=sm-ckm_no_b_mass");
  check_groups("p p > z w+, w+ > j j", "* * > * w+, w+ > * *", "model=sm-ckm");
}

static void a_kernel_that_is_zero_serves_no_other(void) {
  sk_collision *collision =
      collisions_make("p p > w- c", "model=sm-ckm lamWS=0 toy sqrts=9000 cut=ptj=20");
  CHECK(collision->info.subprocesses == 4 && collision->groups.count == 2);
  sk_collision_destroy(collision);
}

int main(void) {
  RUN(one_w_needs_no_more_kernels);
  RUN(diagrams_with_other_elements_keep_subprocesses_apart);
  RUN(a_kernel_that_is_zero_serves_no_other);
  return 0;
}
