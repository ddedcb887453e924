/* |M|^2 of g g > t t~ for two events, each with its own alpha_s. */
#include <sigmakin.h>
#include <stdio.h>

int main(void) {
  const double momenta[2][4][4] = {
      {{295, 0, 0, 295}, {295, 0, 0, -295}, {295, 150, 0, 186}, {295, -150, 0, -186}},
      {{295, 0, 0, 295}, {295, 0, 0, -295}, {295, 0, 210, 114}, {295, 0, -210, -114}}};
  const double alpha_s[2] = {0.118, 0.1};
  double values[2];
  const sk_job job = {
      .size = sizeof job, .events = 2, .momenta = momenta, .alpha_s = alpha_s, .values = values};

  const char *options[] = {"backend=cpu", "WT=0", NULL};
  sk_plan *plan;
  sk_error error;
  sk_status status = sk_plan_create("g g > t t~", options, &plan, &error);
  if (status == SK_OK)
    status = sk_evaluate_job(plan, &job, &error);
  if (status == SK_OK)
    printf("%.6f\n%.6f\n", values[0], values[1]);
  else
    fprintf(stderr, "%s\n", error.message);
  sk_plan_destroy(plan);
  return status != SK_OK;
}
