/* Spin 2 and a model's own propagators, against textbook formulas and MadGraph's values. The
 * constants are those of tensors/parameters.py. */
#include "emulator.h"
#include "fixture.h"

#define MODEL "model=tests/model/ufo/tensors", "spacelike-widths=kept"
#define REF "backend=ref"

enum { MOST_NUMBERS = 4 * 5, MOST_COMBINATIONS = 100 };

static sk_error error;
static const double lambda = 2000, mass = 400, width = 4, sqrts = 1500;

static double value_of(const char *process, const double *momenta) {
  sk_plan *plan = fixture_plan(process, OPTIONS(MODEL, REF));
  double value;
  CHECK_OK(sk_evaluate(plan, 1, momenta, &value, &error));
  sk_plan_destroy(plan);
  return value;
}

static void graviton_exchange_has_the_textbook_angles(void) {
  const double c = 0.6, e = sqrts / 2, s = sqrts * sqrts;
  const double event[] = {e, 0, 0, e, e, 0, 0, -e, e, 0, 0.8 * e, c * e, e, 0, -0.8 * e, -c * e};
  const double resonance = pow(s - mass * mass, 2) + pow(mass * width, 2);
  const double muons = pow(s / lambda, 4) * (1 - 3 * c * c + 4 * pow(c, 4)) / 64;
  CHECK_CLOSE(value_of("e+ e- > y > mu+ mu-", event), muons / resonance, 1e-13);
  CHECK_CLOSE(value_of("e+ e- > gr > mu+ mu-", event), muons / (s * s), 1e-13);
  CHECK_CLOSE(value_of("e+ e- > a a", event), pow(s / lambda, 4) * (1 - pow(c, 4)) / 32 / resonance,
              1e-13);
}

/* The widths are m^3 / (160 pi Lambda^2) and twice that. The angles are those of Wigner's d^2. */
static void a_graviton_at_rest_has_the_textbook_decays(void) {
  const double c = 0.6, e = mass / 2, mean = pow(mass, 4) / (10 * lambda * lambda);
  const double event[] = {mass, 0, 0, 0, e, 0.8 * e, 0, c * e, e, -0.8 * e, 0, -c * e};
  CHECK_CLOSE(value_of("y > e- e+", event), mean, 1e-13);
  CHECK_CLOSE(value_of("y > a a", event), 2 * mean, 1e-13);
  CHECK_CLOSE(value_of("y{0} > e- e+", event), mean * 7.5 * c * c * (1 - c * c), 1e-13);
  CHECK_CLOSE(value_of("y{+2} > e-{R} e+", event), mean * 0.625 * (1 - c * c) * pow(1 + c, 2),
              1e-13);
  CHECK_CLOSE(value_of("y{-1} > e-{R} e+", event), mean * 0.625 * pow((1 - c) * (2 * c + 1), 2),
              1e-13);
}

/* On its pole, a polarised particle that decays is its production times its decay. It flies along z
 * with gamma = 5/4, and in its rest frame the electron has the angle of the test above. */
static void a_polarised_graviton_can_decay(void) {
  const double c = 0.6, e = mass / 2, p = 0.75 * mass, partner = hypot(p, 90);
  const double beam = (partner + 1.25 * mass) / 2;
  const double start[] = {beam, 0.8 * beam,  0,       0.6 * beam, beam, -0.8 * beam,
                          0,    -0.6 * beam, partner, 0,          0,    -p};
  double made[16] = {[12] = 1.25 * mass, 0, 0, p};
  double decayed[20] = {[12] = e * (1.25 + 0.75 * c), 0.8 * e,  0, e * (0.75 + 1.25 * c),
                        e * (1.25 - 0.75 * c),        -0.8 * e, 0, e * (0.75 - 1.25 * c)};
  memcpy(made, start, sizeof start);
  memcpy(decayed, start, sizeof start);
  const double decay =
      pow(mass, 4) / (10 * lambda * lambda) * 0.625 * pow((1 - c) * (2 * c + 1), 2);
  CHECK_CLOSE(value_of("u u~ > vc y{-1}, y > e-{R} e+", decayed),
              value_of("u u~ > vc y{-1}", made) * decay / pow(mass * width, 2), 1e-12);
}

typedef struct {
  char process[100];
  double numbers[MOST_NUMBERS + 1], value;
} MadGraphRow;

static bool read_row(FILE *file, MadGraphRow *row) {
  char line[1000];
  do
    if (!fgets(row->process, sizeof row->process, file))
      return false;
  while (row->process[0] == '#' && (strchr(row->process, '\n') || fgets(line, sizeof line, file)));
  row->process[strcspn(row->process, "\n")] = '\0';
  CHECK(fgets(line, sizeof line, file));
  int count = 0;
  for (char *rest = line; *rest != '\n'; count++) {
    CHECK(count <= MOST_NUMBERS);
    row->value = row->numbers[count] = strtod(rest, &rest);
  }
  return true;
}

typedef void RowCheck(const MadGraphRow *row);

/* Checks the rows whose processes contain `part`, and returns their number. */
static int check_rows(const char *part, RowCheck *check) {
  FILE *file = fopen("tests/model/ufo/tensors/madgraph.txt", "r");
  CHECK(file);
  int count = 0;
  for (MadGraphRow row; read_row(file, &row);)
    if (strstr(row.process, part)) {
      fprintf(stderr, "  %s\n", row.process);
      check(&row);
      count++;
    }
  fclose(file);
  return count;
}

static void check_value(sk_plan *plan, const MadGraphRow *row) {
  double value;
  CHECK_OK(sk_evaluate(plan, 1, row->numbers, &value, &error));
  CHECK_CLOSE(value, row->value, fixture_tolerance(plan, 1e-12));
}

/* The helicities have other states than |M|^2 alone, and so their sum is a second computation. */
static void check_on_ref(const MadGraphRow *row) {
  sk_plan *plan = fixture_plan(row->process, OPTIONS(MODEL, REF));
  check_value(plan, row);
  int count;
  double value, shares[MOST_COMBINATIONS], sum = 0;
  CHECK_OK(sk_plan_helicities(plan, &count, NULL, &error));
  CHECK(count <= MOST_COMBINATIONS);
  const sk_job job = {.size = sizeof job,
                      .events = 1,
                      .momenta = row->numbers,
                      .values = &value,
                      .helicities = shares};
  CHECK_OK(sk_evaluate_job(plan, &job, &error));
  for (int k = 0; k < count; k++)
    sum += shares[k];
  CHECK_CLOSE(sum, row->value, 1e-12);
  sk_plan_destroy(plan);
}

static void check_compiled(const MadGraphRow *row) {
  sk_plan *plan = fixture_plan(
      row->process, OPTIONS(MODEL, "backend=cpu", "schedule=staged", "precision=float-currents"));
  check_value(plan, row);
  sk_plan_destroy(plan);
  plan = emulator_plan(row->process, OPTIONS(MODEL, "backend=cuda", "schedule=staged"));
  check_value(plan, row);
  emulator_destroy(plan);
}

static void the_values_are_madgraphs(void) {
  CHECK(check_rows("", check_on_ref) == 20);
}

static void the_kernels_for_cpus_and_gpus_have_them_too(void) {
  CHECK(check_rows("sc tc > sc y", check_compiled) == 1);
}

int main(void) {
  RUN(graviton_exchange_has_the_textbook_angles);
  RUN(a_graviton_at_rest_has_the_textbook_decays);
  RUN(a_polarised_graviton_can_decay);
  RUN(the_values_are_madgraphs);
  RUN(the_kernels_for_cpus_and_gpus_have_them_too);
  return 0;
}
