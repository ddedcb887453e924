/* Cross sections with the further cuts: sums of regions, and the cost of hard
 * cuts. */
#include "xsec_checks.h"

#define LHC "backend=cpu toy sqrts=13000 scale=100"

/* The rate with the first options is the sum of those with the other two. */
static void check_sum(const char *common, const char *process, const char *const options[3]) {
  sk_xsec_job jobs[3];
  for (int k = 0; k < 3; k++)
    jobs[k] = xsec_of(common, process, options[k], 3e-3);
  CHECK(fmin(jobs[1].sigma_pb, jobs[2].sigma_pb) > 0.1 * jobs[0].sigma_pb);
  CHECK_NEAR(jobs[0].sigma_pb, jobs[1].sigma_pb + jobs[2].sigma_pb,
             3.5 * hypot(jobs[0].error_pb, hypot(jobs[1].error_pb, jobs[2].error_pb)));
}

static void a_mass_window_has_its_upper_bound(void) {
  check_sum(LHC, "p p > e+ e-",
            (const char *[]){"cut=mmll=105", "cut=mmll=105 cut=mmllmax=160", "cut=mmll=160"});
}

static void a_vetoed_window_is_the_rest(void) {
  check_sum(LHC " cut=ptl=20", "p p > e+ e-",
            (const char *[]){"", "cut=mmll=89 cut=mmllmax=93", "cut=mmll=93 cut=mmllmax=89"});
}

static void bins_add_up(void) {
  check_sum(LHC " cut=mmll=50", "u u~ > e+ e- g",
            (const char *[]){"cut=ptj=100", "cut=ptllmin=100 cut=ptllmax=150", "cut=htjmin=150"});
  check_sum(LHC " cut=ktdurham=30", "u u~ > z g g",
            (const char *[]){"", "cut=htjmax=150", "cut=ht2min=150"});
}

/* Without steering, almost no trial would pass these. */
static void hard_cuts_waste_few_trials(void) {
  static const char *const cases[][2] = {
      {"u u~ > z g g", "cut=ktdurham=30 cut=htjmin=2500"},
      {"u u~ > z g g", "cut=ktdurham=30 cut=ptj1min=1500"},
      {"u u~ > e+ e- g", "cut=mmll=50 cut=ptllmin=600"},
      {"u u~ > e+ e- g", "cut=ptj=20 cut=mmnl=2000 cut=mmnlmax=2010"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const sk_xsec_job job = xsec_of(LHC, cases[k][0], cases[k][1], 1e-2);
    CHECK_MESSAGE(job.matrix_elements > job.events / 4, "%s", cases[k][1]);
  }
}

static void a_process_without_events_adds_nothing(void) {
  const sk_xsec_job both =
      xsec_of(LHC, "u u~ > e+ e-; u u~ > e+ e- g", "cut=mmll=50 cut=htjmin=100", 5e-3);
  const sk_xsec_job one = xsec_of(LHC, "u u~ > e+ e- g", "cut=mmll=50 cut=ptj=100", 5e-3);
  CHECK_NEAR(both.sigma_pb, one.sigma_pb, 3.5 * hypot(both.error_pb, one.error_pb));
}

int main(void) {
  RUN(a_mass_window_has_its_upper_bound);
  RUN(a_vetoed_window_is_the_rest);
  RUN(bins_add_up);
  RUN(hard_cuts_waste_few_trials);
  RUN(a_process_without_events_adds_nothing);
  return 0;
}
