/* The values of single helicities and colour flows, on the interpreter. */
#include "requests.h"

enum { MAX_DETAILS = 1024 };

static sk_error error;

typedef struct {
  Program *program;
  int helicities, flows;
  long double value;
  long double details[MAX_DETAILS]; /* the helicities' add up to the value, and the flows' to 1 */
} Details;

static void normalise(long double *numbers, int count, long double total) {
  long double sum = 0;
  for (int k = 0; k < count; k++)
    sum += numbers[k];
  for (int k = 0; k < count; k++)
    numbers[k] *= total / sum;
}

static Details details_of(const char *process, const double *event) {
  ReferenceTable table = {0};
  snprintf(table.process, sizeof table.process, "%s", process);
  Request request = table_request(&table, (Machine){.kind = MACHINE_INTERPRETER}, 8);
  request.details = 1;
  Strategy strategy;
  CHECK_OK(strategy_search(&request, &strategy, &error));
  strategy.chunk_legs = 1; /* flows add up over chunks */
  Details found = {0};
  CHECK_OK(program_build(&request, &strategy, &found.program, &error));
  const ProgramInfo *info = program_info(found.program);
  found.helicities = info->helicities;
  found.flows = info->colour_structures;
  CHECK(info->details == found.helicities + found.flows && info->details <= MAX_DETAILS);
  long double arguments[MAX_ARGUMENTS], momenta[4 * MAX_LEGS];
  default_arguments(found.program, arguments);
  for (int k = 0; k < 4 * request.process.legs; k++)
    momenta[k] = event[k];
  void *scratch = malloc(program_scratch_bytes(found.program));
  CHECK(scratch);
  found.value = program_interpret(found.program, arguments, momenta, scratch, NULL, found.details);
  free(scratch);
  normalise(found.details, found.helicities, found.value);
  normalise(found.details + found.helicities, found.flows, 1);
  return found;
}

/* The sum over the combinations that match; 9 matches any helicity. */
static long double share(const Details *details, int legs, const int *wanted) {
  long double sum = 0;
  for (int k = 0; k < details->helicities; k++) {
    int helicities[MAX_LEGS];
    program_helicities(details->program, k, helicities);
    bool matches = true;
    for (int leg = 0; leg < legs; leg++)
      matches &= wanted[leg] == 9 || wanted[leg] == helicities[leg];
    sum += matches ? details->details[k] : 0;
  }
  return sum / details->value;
}

#define SHARE(details, ...)                                                                        \
  share(&(details), (int)LENGTH(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})

static void helicities_add_up_to_madgraphs_values(void) {
  const char *const names[] = {"edge_gg_ttx", "edge_gg_ttxg", "gg_ggg",    "epem_wpwmz",
                               "uux_ttxddx",  "t_bepve",      "aa_taptam", "epem_zhh"};
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    for (int row = 0; row < (k < 2 ? table.rows : 3); row++) {
      const Details details = details_of(table.process, table.momenta + 4L * table.legs * row);
      CHECK_CLOSE(details.value, table.values[row], table.tolerance);
      program_destroy(details.program);
    }
  }
}

/* t = -0.2 s and u = -0.8 s; with `sign` -1, mirrored in z. */
static void massless_event(double *p, double sign) {
  const double e = 500, x = 0.8 * e, z = 0.6 * e * sign;
  const double event[] = {e, 0, 0, sign * e, e, 0, 0, -sign * e, e, x, 0, z, e, -x, 0, -z};
  memcpy(p, event, sizeof event);
}

static void weak_currents_are_left_handed(void) {
  double p[16];
  massless_event(p, 1);
  const Details details = details_of("u d~ > e+ ve", p);
  CHECK_NEAR(SHARE(details, -1, 1, 1, -1), 1, 1e-15);
  program_destroy(details.program);
}

/* Each helicity goes as the fourth power of the invariant of its two odd legs, and each colour
 * order as the inverse square of the invariants of its neighbours. */
static void four_gluons_follow_parke_and_taylor(void) {
  const double s = 1, t = 0.2, u = 0.8;
  const double all = 2 * (pow(s, 4) + pow(t, 4) + pow(u, 4));
  for (int sign = -1; sign <= 1; sign += 2) {
    double p[16];
    massless_event(p, sign);
    const Details details = details_of("g g > g g", p);
    CHECK_CLOSE(SHARE(details, 1, 1, 1, 1), pow(s, 4) / all, 1e-13);
    CHECK_CLOSE(SHARE(details, 1, -1, 1, -1), pow(u, 4) / all, 1e-13);
    CHECK_CLOSE(SHARE(details, 1, -1, -1, 1), pow(t, 4) / all, 1e-13);
    CHECK_NEAR(SHARE(details, 1, 1, -1, 9), 0, 1e-25);
    CHECK(details.flows == 6);
    for (int flow = 0; flow < details.flows; flow++) {
      int tags[MAX_LEGS][2];
      program_colour_flow(details.program, flow, tags);
      const bool meets_1 = tags[0][0] == tags[1][1] || tags[0][1] == tags[1][0];
      const bool meets_2 = tags[0][0] == tags[2][0] || tags[0][1] == tags[2][1];
      const double absent = !meets_1 ? s : !meets_2 ? t : u;
      CHECK_CLOSE(details.details[details.helicities + flow],
                  absent * absent / (2 * (s * s + t * t + u * u)), 1e-13);
    }
    program_destroy(details.program);
  }
}

static void a_top_at_rest_gives_left_handed_and_longitudinal_ws(void) {
  const double mt = 173, mb = 4.7, mw = 80.41900244575616;
  const double eb = (mt * mt + mb * mb - mw * mw) / (2 * mt), q = sqrt(eb * eb - mb * mb);
  const double p[] = {mt, 0, 0, 0, eb, 0, 0, -q, mt - eb, 0, 0, q};
  const Details details = details_of("t > b w+", p);
  CHECK_CLOSE(SHARE(details, 9, 9, 1) / SHARE(details, 9, 9, -1), (eb - q) / (eb + q), 1e-10);
  CHECK_NEAR(SHARE(details, 1, -1, 0), mt * mt / (mt * mt + 2 * mw * mw), 2e-3);
  CHECK_NEAR(SHARE(details, -1, -1, -1), 2 * mw * mw / (mt * mt + 2 * mw * mw), 2e-3);
  program_destroy(details.program);
}

static void fast_taus_have_the_helicities_of_muons(void) {
  double p[16];
  massless_event(p, 1);
  const Details muons = details_of("e+ e- > mu+ mu-", p);
  p[8] = p[12] = hypot(500, 1.777);
  p[0] = p[3] = p[4] = p[8];
  p[7] = -p[8];
  const Details taus = details_of("e+ e- > ta+ ta-", p);
  for (int k = 0; k < muons.helicities; k++)
    CHECK_NEAR(taus.details[k], muons.details[k], 1e-4 * muons.value);
  program_destroy(muons.program);
  program_destroy(taus.program);
}

static void every_colour_tag_closes(void) {
  const ReferenceTable table = table_read("gu_ttxu");
  const Details details = details_of(table.process, table.momenta);
  const int carried[][2] = {{1, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 0}};
  CHECK(details.flows == 4);
  for (int flow = 0; flow < details.flows; flow++) {
    int tags[MAX_LEGS][2], balance[3] = {0};
    program_colour_flow(details.program, flow, tags);
    for (int leg = 0; leg < table.legs; leg++)
      for (int anti = 0; anti < 2; anti++) {
        CHECK((tags[leg][anti] != 0) == carried[leg][anti]);
        if (tags[leg][anti])
          balance[tags[leg][anti] - 501] += (leg < 2) == anti ? 1 : -1;
      }
    CHECK(!balance[0] && !balance[1] && !balance[2]);
  }
  program_destroy(details.program);
}

int main(void) {
  RUN(helicities_add_up_to_madgraphs_values);
  RUN(weak_currents_are_left_handed);
  RUN(four_gluons_follow_parke_and_taylor);
  RUN(a_top_at_rest_gives_left_handed_and_longitudinal_ws);
  RUN(fast_taus_have_the_helicities_of_muons);
  RUN(every_colour_tag_closes);
  return 0;
}
