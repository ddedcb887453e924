/* The values of single helicities and colour flows, on the interpreter. */
#include "requests.h"
#include "sigmakin/instances/instances.h"

enum { MAX_ENTRIES = 1024 };

static sk_error error;

typedef struct {
  Program *program;
  int helicities, flows;
  long double value;
  /* the helicities' entries add up to |M|^2, and the flows' to 1 */
  long double entries[MAX_ENTRIES];
} Breakdown;

static void normalise(long double *numbers, int count, long double total) {
  long double sum = 0;
  for (int k = 0; k < count; k++)
    sum += numbers[k];
  for (int k = 0; k < count; k++)
    numbers[k] *= total / sum;
}

static Breakdown outputs_of(const char *process, const double *event, unsigned outputs) {
  ReferenceTable table = {0};
  snprintf(table.process, sizeof table.process, "%s", process);
  Request request = table_request(&table, (Machine){.kind = MACHINE_INTERPRETER}, 8);
  request.outputs = outputs;
  Strategy strategy;
  CHECK_OK(strategy_search(&request, &strategy, &error));
  strategy.chunk_legs = 1;                                   /* flows add up over chunks */
  strategy.outer_legs = possible_outer_legs(&request) & 0xa; /* and over passes */
  Breakdown found = {0};
  CHECK_OK(program_build(&request, &strategy, &found.program, &error));
  const ProgramInfo *info = program_info(found.program);
  found.helicities = outputs & OUTPUT_HELICITIES ? info->helicities : 0;
  found.flows = outputs & OUTPUT_FLOWS ? info->colour_structures : 0;
  CHECK(info->breakdown == found.helicities + found.flows && info->breakdown <= MAX_ENTRIES);
  long double arguments[MAX_ARGUMENTS], momenta[4 * MAX_LEGS];
  default_arguments(found.program, arguments);
  for (int k = 0; k < 4 * request.process.legs; k++)
    momenta[k] = event[k];
  void *scratch = malloc(program_scratch_bytes(found.program));
  CHECK(scratch);
  found.value = program_interpret(found.program, arguments, momenta, scratch, NULL, found.entries);
  free(scratch);
  normalise(found.entries, found.helicities, found.value);
  normalise(found.entries + found.helicities, found.flows, 1);
  return found;
}

static Breakdown breakdown_of(const char *process, const double *event) {
  return outputs_of(process, event, OUTPUT_HELICITIES | OUTPUT_FLOWS);
}

/* Returns the sum over the helicity combinations that match `wanted`, in which 9 matches any
 * helicity. */
static long double share(const Breakdown *breakdown, int legs, const int *wanted) {
  long double sum = 0;
  for (int k = 0; k < breakdown->helicities; k++) {
    int helicities[MAX_LEGS];
    program_helicities(breakdown->program, k, helicities);
    bool matches = true;
    for (int leg = 0; leg < legs; leg++)
      matches &= wanted[leg] == 9 || wanted[leg] == helicities[leg];
    sum += matches ? breakdown->entries[k] : 0;
  }
  return sum / breakdown->value;
}

#define SHARE(breakdown, ...)                                                                      \
  share(&(breakdown), (int)LENGTH(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})

static void helicities_add_up_to_madgraphs_values(void) {
  const char *const names[] = {"edge_gg_ttx", "edge_gg_ttxg", "gg_ggg",    "epem_wpwmz",
                               "uux_ttxddx",  "t_bepve",      "aa_taptam", "epem_zhh"};
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    for (int row = 0; row < (k < 2 ? table.rows : 3); row++) {
      const Breakdown breakdown =
          breakdown_of(table.process, table.momenta + 4L * table.legs * row);
      CHECK_CLOSE(breakdown.value, table.values[row], table.tolerance);
      program_destroy(breakdown.program);
    }
  }
}

/* Writes a 2 > 2 event with t = -0.2 s and u = -0.8 s. With `sign` -1, it is reflected in z. */
static void massless_event(double *p, double sign) {
  const double e = 500, x = 0.8 * e, z = 0.6 * e * sign;
  const double event[] = {e, 0, 0, sign * e, e, 0, 0, -sign * e, e, x, 0, z, e, -x, 0, -z};
  memcpy(p, event, sizeof event);
}

static void weak_currents_are_left_handed(void) {
  double p[16];
  massless_event(p, 1);
  const Breakdown breakdown = breakdown_of("u d~ > e+ ve", p);
  CHECK_NEAR(SHARE(breakdown, -1, 1, 1, -1), 1, 1e-15);
  program_destroy(breakdown.program);
}

/* By the Parke-Taylor formula, with all legs taken as outgoing, a squared amplitude is the fourth
 * power of the invariant of the two legs with negative helicity, over the product of the invariants
 * of neighbours in the colour order. */
static void four_gluons_follow_parke_and_taylor(void) {
  const double s = 1, t = 0.2, u = 0.8;
  const double all = 2 * (pow(s, 4) + pow(t, 4) + pow(u, 4));
  for (int sign = -1; sign <= 1; sign += 2) {
    double p[16];
    massless_event(p, sign);
    const Breakdown breakdown = breakdown_of("g g > g g", p);
    CHECK_CLOSE(SHARE(breakdown, 1, 1, 1, 1), pow(s, 4) / all, 1e-13);
    CHECK_CLOSE(SHARE(breakdown, 1, -1, 1, -1), pow(u, 4) / all, 1e-13);
    CHECK_CLOSE(SHARE(breakdown, 1, -1, -1, 1), pow(t, 4) / all, 1e-13);
    CHECK_NEAR(SHARE(breakdown, 1, 1, -1, 9), 0, 1e-25);
    CHECK(breakdown.flows == 6);
    for (int flow = 0; flow < breakdown.flows; flow++) {
      int tags[MAX_LEGS][2];
      program_colour_flow(breakdown.program, flow, tags);
      const bool meets_1 = tags[0][0] == tags[1][1] || tags[0][1] == tags[1][0];
      const bool meets_2 = tags[0][0] == tags[2][0] || tags[0][1] == tags[2][1];
      const double absent = !meets_1 ? s : !meets_2 ? t : u;
      CHECK_CLOSE(breakdown.entries[breakdown.helicities + flow],
                  absent * absent / (2 * (s * s + t * t + u * u)), 1e-13);
    }
    program_destroy(breakdown.program);
  }
}

static void a_top_at_rest_gives_left_handed_and_longitudinal_ws(void) {
  const double mt = 173, mb = 4.7, mw = 80.41900244575616;
  const double eb = (mt * mt + mb * mb - mw * mw) / (2 * mt), q = sqrt(eb * eb - mb * mb);
  const double p[] = {mt, 0, 0, 0, eb, 0, 0, -q, mt - eb, 0, 0, q};
  const Breakdown breakdown = breakdown_of("t > b w+", p);
  CHECK_CLOSE(SHARE(breakdown, 9, 9, 1) / SHARE(breakdown, 9, 9, -1), (eb - q) / (eb + q), 1e-10);
  CHECK_NEAR(SHARE(breakdown, 1, -1, 0), mt * mt / (mt * mt + 2 * mw * mw), 2e-3);
  CHECK_NEAR(SHARE(breakdown, -1, -1, -1), 2 * mw * mw / (mt * mt + 2 * mw * mw), 2e-3);
  program_destroy(breakdown.program);
}

static void fast_taus_have_the_helicities_of_muons(void) {
  double p[16];
  massless_event(p, 1);
  const Breakdown muons = breakdown_of("e+ e- > mu+ mu-", p);
  p[8] = p[12] = hypot(500, 1.777);
  p[0] = p[3] = p[4] = p[8];
  p[7] = -p[8];
  const Breakdown taus = breakdown_of("e+ e- > ta+ ta-", p);
  for (int k = 0; k < muons.helicities; k++)
    CHECK_NEAR(taus.entries[k], muons.entries[k], 1e-4 * muons.value);
  program_destroy(muons.program);
  program_destroy(taus.program);
}

static void every_colour_tag_closes(void) {
  const ReferenceTable table = table_read("gu_ttxu");
  const Breakdown breakdown = breakdown_of(table.process, table.momenta);
  const int carried[][2] = {{1, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 0}};
  CHECK(breakdown.flows == 4);
  for (int flow = 0; flow < breakdown.flows; flow++) {
    int tags[MAX_LEGS][2], balance[3] = {0};
    program_colour_flow(breakdown.program, flow, tags);
    for (int leg = 0; leg < table.legs; leg++)
      for (int anti = 0; anti < 2; anti++) {
        CHECK((tags[leg][anti] != 0) == carried[leg][anti]);
        if (tags[leg][anti])
          balance[tags[leg][anti] - 501] += (leg < 2) == anti ? 1 : -1;
      }
    CHECK(!balance[0] && !balance[1] && !balance[2]);
  }
  program_destroy(breakdown.program);
}

static void each_output_can_be_requested_alone(void) {
  const char *const names[] = {"gg_ttxg", "gg_ggg", "uux_ttxddx"};
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    const Breakdown both = breakdown_of(table.process, table.momenta);
    const Breakdown helicities = outputs_of(table.process, table.momenta, OUTPUT_HELICITIES);
    const Breakdown flows = outputs_of(table.process, table.momenta, OUTPUT_FLOWS);
    CHECK(helicities.helicities == both.helicities && flows.flows == both.flows);
    CHECK_CLOSE(helicities.value, both.value, 1e-12);
    CHECK_CLOSE(flows.value, both.value, 1e-12);
    for (int h = 0; h < both.helicities; h++)
      CHECK_NEAR(helicities.entries[h], both.entries[h], 1e-12 * both.value);
    for (int flow = 0; flow < both.flows; flow++)
      CHECK_NEAR(flows.entries[flow], both.entries[both.helicities + flow], 1e-12);
    program_destroy(both.program);
    program_destroy(helicities.program);
    program_destroy(flows.program);
  }
}

static void alpha_s_counts_only_as_a_requested_input(void) {
  const ReferenceTable table = table_read("ud_ud_QED2");
  long double arguments[MAX_ARGUMENTS], momenta[4 * MAX_LEGS], doubled = 0.236L;
  for (int k = 0; k < 4 * table.legs; k++)
    momenta[k] = table.momenta[k];
  for (unsigned inputs = 0; inputs <= INPUT_ALPHA_S; inputs++) {
    Request request = table_request(&table, (Machine){.kind = MACHINE_INTERPRETER}, 8);
    request.inputs = inputs;
    Strategy strategy;
    Program *program;
    CHECK_OK(strategy_search(&request, &strategy, &error));
    CHECK_OK(program_build(&request, &strategy, &program, &error));
    default_arguments(program, arguments);
    void *scratch = malloc(program_scratch_bytes(program));
    CHECK(scratch);
    const long double ratio =
        program_interpret(program, arguments, momenta, scratch, &doubled, NULL) / table.values[0];
    CHECK(inputs ? ratio > 2 : fabsl(ratio - 1) < table.tolerance);
    free(scratch);
    program_destroy(program);
  }
}

int main(void) {
  RUN(each_output_can_be_requested_alone);
  RUN(alpha_s_counts_only_as_a_requested_input);
  RUN(helicities_add_up_to_madgraphs_values);
  RUN(weak_currents_are_left_handed);
  RUN(four_gluons_follow_parke_and_taylor);
  RUN(a_top_at_rest_gives_left_handed_and_longitudinal_ws);
  RUN(fast_taus_have_the_helicities_of_muons);
  RUN(every_colour_tag_closes);
  return 0;
}
