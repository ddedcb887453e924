/* Plans of the default model, with and without a CKM matrix. */
#include "fixture.h"

#define REF "backend=ref"
#define MIXING_CARD "tests/reference/built_in/cards/smckm.dat"
#define UNIT_CARD "tests/reference/cards/default.dat"

static sk_error error;

static double value_of(sk_plan *plan) {
  double *momenta = fixture_momenta(plan, 1), value;
  CHECK_OK(sk_evaluate(plan, 1, momenta, &value, &error));
  free(momenta);
  return value;
}

static double value_with(const char *process, const char *const *options) {
  sk_plan *plan = fixture_plan(process, options);
  const double value = value_of(plan);
  sk_plan_destroy(plan);
  return value;
}

static sk_status set_card(sk_plan *plan, const char *path) {
  sk_card *card;
  CHECK_OK(sk_card_read(path, &card, &error));
  const sk_status status = sk_plan_set_card(plan, card, &error);
  sk_card_destroy(card);
  return status;
}

static void each_element_scales_its_vertex(void) {
  const double lambda = 0.3, a = 0.7, rho = -0.2, eta = 0.4, cube = a * lambda * lambda * lambda;
  const double squares[3][3] = {
      {pow(1 - lambda * lambda / 2, 2), lambda * lambda, cube * cube * (rho * rho + eta * eta)},
      {lambda * lambda, pow(1 - lambda * lambda / 2, 2), pow(a * lambda * lambda, 2)},
      {cube * cube * ((1 - rho) * (1 - rho) + eta * eta), pow(a * lambda * lambda, 2), 1}};
  const double unit = value_with("u d~ > e+ ve", OPTIONS(REF));
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++) {
      char process[32];
      snprintf(process, sizeof process, "%c %c~ > e+ ve", "uct"[row], "dsb"[column]);
      const double value = value_with(
          process, OPTIONS(REF, "MT=0", "MB=0", "lamWS=0.3", "AWS=0.7", "rhoWS=-0.2", "etaWS=0.4"));
      CHECK_CLOSE(value, squares[row][column] * unit, 1e-13);
    }
}

static void a_plan_with_mixing_takes_any_matrix(void) {
  const char *process = "u d~ > w+ z";
  sk_plan *plan = fixture_plan(process, OPTIONS(REF, "lamWS=0.1"));
  CHECK_OK(set_card(plan, MIXING_CARD));
  CHECK(value_of(plan) == value_with(process, OPTIONS(REF, "card=" MIXING_CARD)));
  CHECK_OK(set_card(plan, UNIT_CARD));
  const double unit = value_with(process, OPTIONS(REF, "card=" UNIT_CARD));
  CHECK_CLOSE(value_of(plan), unit, 1e-13);
  CHECK_OK(sk_plan_set_parameter(plan, "lamWS", 0.5, &error));
  CHECK_CLOSE(value_of(plan), 0.875 * 0.875 * unit, 1e-13);
  sk_plan_destroy(plan);
}

static void a_plan_without_refuses_a_matrix_that_changes_it(void) {
  sk_plan *plan = fixture_plan("u d~ > w+ z", OPTIONS(REF));
  CHECK_FAILS(set_card(plan, MIXING_CARD), SK_ERROR_ARGUMENT, "mixes the quarks");
  CHECK_FAILS(sk_plan_set_parameter(plan, "lamWS", 0.2, &error), SK_ERROR_ARGUMENT, "new plan");
  sk_plan_destroy(plan);
  plan = fixture_plan("u d~ > w+ z", OPTIONS(REF, "ignore-block=wolfenstein"));
  CHECK_OK(set_card(plan, MIXING_CARD));
  CHECK(value_of(plan) ==
        value_with("u d~ > w+ z", OPTIONS(REF, "card=" MIXING_CARD, "ignore-block=Wolfenstein")));
  sk_plan_destroy(plan);
}

static void a_matrix_that_changes_nothing_leaves_the_plan_as_it_was(void) {
  const char *process = "g g > t t~, t > b w+";
  sk_plan *plain = fixture_plan(process, OPTIONS(REF));
  sk_plan *mixed = fixture_plan(process, OPTIONS(REF, "card=" MIXING_CARD));
  CHECK_OK(set_card(plain, MIXING_CARD));
  CHECK(value_of(plain) == value_of(mixed));
  const char *name;
  for (int index = 0; sk_plan_parameter(mixed, index, &name, NULL); index++)
    CHECK(strcmp(name, "lamWS") != 0);
  sk_plan_destroy(plain);
  sk_plan_destroy(mixed);
}

int main(void) {
  RUN(each_element_scales_its_vertex);
  RUN(a_plan_with_mixing_takes_any_matrix);
  RUN(a_plan_without_refuses_a_matrix_that_changes_it);
  RUN(a_matrix_that_changes_nothing_leaves_the_plan_as_it_was);
  return 0;
}
