/* Events at which matrix element codes have gone wrong. */
#include "tables.h"

#include <fenv.h>
#include <omp.h>

static const char *const edge_tables[] = {"edge_epem_mupmum", "edge_gg_ttx", "edge_gg_ttxg",
                                          "edge_gg_ttxgg", "edge_gg_ttxggg"};

static sk_error error;

/* The tables mix ordinary events with some along the beam, at rest and at threshold. Here each is
 * also evaluated alone, as the first event of a batch. Some programs choose from that event which
 * helicities to keep, and so get later ones wrong. */
static void an_event_does_not_depend_on_its_neighbours(void) {
  for (size_t k = 0; k < LENGTH(edge_tables); k++) {
    const ReferenceTable table = table_read(edge_tables[k]);
    sk_plan *plan = table_plan(&table, "cpu", NULL);
    double together[MAX_ROWS];
    feclearexcept(FE_ALL_EXCEPT);
    CHECK_OK(sk_evaluate(plan, (size_t)table.rows, table.momenta, together, &error));
    for (int row = 0; row < table.rows; row++) {
      double alone = 0;
      CHECK_OK(sk_evaluate(plan, 1, table.momenta + 4L * table.legs * row, &alone, &error));
      CHECK(isnormal(alone) && alone == together[row]);
    }
    CHECK(!fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
    sk_plan_destroy(plan);
  }
}

static void a_special_first_event_drops_no_helicity(void) {
  const double threshold[] = {173, 0, 0, 173, 173, 0, 0, -173, 173, 0, 0, 0, 173, 0, 0, 0};
  const double collinear[] = {750, 0, 0, 750, 750, 0, 0, -750, 750, 0, 0, 750, 750, 0, 0, -750};
  const char *const names[] = {"gg_ttx", "epem_mupmum"};
  for (int k = 0; k < 2; k++) {
    const ReferenceTable table = table_read(names[k]);
    sk_plan *plan = table_plan(&table, "cpu", NULL);
    double values[MAX_ROWS];
    CHECK_OK(sk_evaluate(plan, 1, k ? collinear : threshold, values, &error));
    CHECK_OK(sk_evaluate(plan, (size_t)table.rows, table.momenta, values, &error));
    for (int row = 0; row < table.rows; row++)
      CHECK_CLOSE(values[row], table.values[row], table.tolerance);
    CHECK(sk_plan_describe(plan)->helicities == 16);
    CHECK(sk_plan_describe(plan)->nonzero_helicities == (k ? 4 : 16));
    sk_plan_destroy(plan);
  }
}

/* Two particles of mass m at an angle to the beam. With energy m, they are at rest. */
static void pair_event(double *p, double energy, double m, double cosine) {
  const double q = sqrt(energy * energy - m * m), x = q * sqrt(1 - cosine * cosine), z = q * cosine;
  const double event[] = {energy, 0, 0, energy, energy, 0,  0, -energy,
                          energy, x, 0, z,      energy, -x, 0, -z};
  memcpy(p, event, sizeof event);
}

static void w_pairs_along_the_beam_and_at_rest_share_a_batch(void) {
  enum { EVENTS = 5 };
  sk_plan *plan = fixture_plan("e+ e- > w+ w-", NULL);
  const double mw = sk_plan_mass(plan, 2);
  const double energies[EVENTS] = {mw, 250, 250, 250, mw * (1 + 1e-14)};
  const double cosines[EVENTS] = {1, 0.3, 1, -1, 0.3};
  double momenta[EVENTS][16], together[EVENTS];
  for (int event = 0; event < EVENTS; event++)
    pair_event(momenta[event], energies[event], mw, cosines[event]);
  CHECK_OK(sk_plan_load(plan, &error));
  feclearexcept(FE_ALL_EXCEPT);
  CHECK_OK(sk_evaluate(plan, EVENTS, momenta[0], together, &error));
  for (int event = 0; event < EVENTS; event++) {
    double alone = 0;
    CHECK_OK(sk_evaluate(plan, 1, momenta[event], &alone, &error));
    CHECK(isnormal(alone) && alone == together[event]);
  }
  CHECK(!fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
  CHECK_CLOSE(together[0], together[4], 1e-6);
  sk_plan_destroy(plan);
}

/* In the first event, half of the helicities are 1e-15 of the others. */
static void light_quarks_keep_their_helicities_after_a_collinear_event(void) {
  const double cosines[] = {1 - 6e-8, 0.3, -0.9};
  double momenta[LENGTH(cosines)][16], values[LENGTH(cosines)];
  for (size_t k = 0; k < LENGTH(cosines); k++)
    pair_event(momenta[k], 750, 0, cosines[k]);
  sk_plan *plan = fixture_plan("g g > u u~", NULL);
  CHECK_OK(sk_evaluate(plan, LENGTH(cosines), momenta[0], values, &error));
  for (size_t k = 0; k < LENGTH(cosines); k++) {
    const double strong = 4 * M_PI * 0.118, t = (1 - cosines[k]) / 2, u = 1 - t;
    CHECK_CLOSE(values[k], strong * strong * (1 / (6 * t * u) - 3.0 / 8) * (t * t + u * u),
                k ? 1e-13 : 1e-7);
  }
  sk_plan_destroy(plan);
}

static double top_pair(const char *const *options, const double *momenta) {
  sk_plan *plan = fixture_plan("g g > t t~", options);
  double value = 0;
  CHECK_OK(sk_evaluate(plan, 1, momenta, &value, &error));
  sk_plan_destroy(plan);
  return value;
}

/* Both top propagators of this process are spacelike. */
static void the_width_convention_is_a_small_real_difference(void) {
  const double p = sqrt(200.0 * 200 - 173 * 173);
  const double momenta[] = {200, 0, 0, 200, 200, 0, 0, -200, 200, p, 0, 0, 200, -p, 0, 0};
  const double kept = top_pair(OPTIONS("spacelike-widths=kept"), momenta);
  const double zero = top_pair(OPTIONS("spacelike-widths=zero"), momenta);
  CHECK(top_pair(NULL, momenta) == kept);
  CHECK_CLOSE(top_pair(OPTIONS("WT=0"), momenta), zero, 1e-14);
  CHECK(fabs(kept / zero - 1) > 1e-7 && fabs(kept / zero - 1) < 1e-2);

  const double strong = 4 * M_PI * 0.118, rho = 173.0 * 173 / (200 * 200), tau = 0.5;
  const double closed_form = strong * strong * (1 / (6 * tau * tau) - 3.0 / 8) *
                             (2 * tau * tau + rho - rho * rho / (4 * tau * tau));
  CHECK_CLOSE(zero, closed_form, 1e-13);
}

static void rotate(const double *from, double *to, double angle) {
  for (int k = 0; k < 16; k += 4) {
    memcpy(to + k, from + k, 4 * sizeof *to);
    to[k + 1] = cos(angle) * from[k + 1] + sin(angle) * from[k + 3];
    to[k + 3] = cos(angle) * from[k + 3] - sin(angle) * from[k + 1];
  }
}

/* E + pz cancels for a fermion near the -z axis. Quarter turns put each leg there. */
static void fermions_near_the_axis_lose_no_digits(void) {
  const char *const processes[] = {"e+ e- > mu+ mu-", "u u~ > e+ e-", "g g > t t~",
                                   "e+ e- > ta+ ta-"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    sk_plan *plan = fixture_plan(processes[k], NULL);
    const double e = 7000, p = sqrt(e * e - pow(sk_plan_mass(plan, 2), 2));
    const double momenta[] = {e, 0, 0, e, e, 0, 0, -e, e, p, 0, 0, e, -p, 0, 0};
    double expected = 0;
    CHECK_OK(sk_evaluate(plan, 1, momenta, &expected, &error));
    for (int quarter = 0; quarter < 4; quarter++)
      for (int digits = 3; digits <= 9; digits += 3) {
        double turned[16], value = 0;
        rotate(momenta, turned, quarter * M_PI / 2 + pow(10, -digits));
        CHECK_OK(sk_evaluate(plan, 1, turned, &value, &error));
        CHECK_CLOSE(value, expected, 1e-13);
      }
    sk_plan_destroy(plan);
  }
}

int main(void) {
  omp_set_num_threads(1); /* floating-point exceptions belong to a thread */
  RUN(an_event_does_not_depend_on_its_neighbours);
  RUN(a_special_first_event_drops_no_helicity);
  RUN(w_pairs_along_the_beam_and_at_rest_share_a_batch);
  RUN(light_quarks_keep_their_helicities_after_a_collinear_event);
  RUN(the_width_convention_is_a_small_real_difference);
  RUN(fermions_near_the_axis_lose_no_digits);
  return 0;
}
