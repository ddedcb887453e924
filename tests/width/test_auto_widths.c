/* Auto widths in plans and cards. */
#include "fixture.h"

static sk_error error;

static double value_in(const sk_plan *plan, const char *wanted) {
  const char *name;
  double value;
  for (int index = 0; sk_plan_parameter(plan, index, &name, &value); index++)
    if (strcmp(name, wanted) == 0)
      return value;
  CHECK_MESSAGE(false, "there is no %s", wanted);
}

static double planned(const char *process, const char *const *options, const char *name) {
  sk_plan *plan = fixture_plan(process, options);
  const double value = value_in(plan, name);
  sk_plan_destroy(plan);
  return value;
}

static double total(const char *particle, const char *const *options) {
  sk_width_job job = {.size = sizeof job};
  CHECK_OK(sk_width(particle, options, &job, &error));
  return job.width_gev;
}

static Path exact_option(const char *name, double value) {
  Path option;
  snprintf(option.text, sizeof option.text, "%s=%.17g", name, value);
  return option;
}

static double first_value(sk_plan *plan) {
  double momenta[4][4], value;
  CHECK_OK(sk_rambo(plan, 500, 1, 0, 1, momenta[0], NULL, &error));
  CHECK_OK(sk_evaluate(plan, 1, momenta[0], &value, &error));
  return value;
}

static void a_plan_computes_and_reports_what_it_needs(void) {
  sk_plan *plan =
      fixture_plan("g g > t t~", OPTIONS("backend=ref", "WT=Auto", "set=WH=AUTO", "MT=172.5"));
  CHECK_NEAR(value_in(plan, "WT"), 1.476401, 5e-7);
  CHECK(isnan(value_in(plan, "WH")));
  CHECK(strstr(sk_plan_warning(plan, 0), "WT = 1.476401") && !sk_plan_warning(plan, 1));
  const Path number = exact_option("WT", value_in(plan, "WT"));
  sk_plan *plain = fixture_plan("g g > t t~", OPTIONS("backend=ref", number.text, "MT=172.5"));
  CHECK(first_value(plan) == first_value(plain));
  sk_plan_destroy(plain);
  sk_plan_destroy(plan);
}

static void it_follows_other_parameters_until_it_is_set(void) {
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS("backend=ref", "WT=auto"));
  CHECK_OK(sk_plan_set_parameter(plan, "MT", 172.5, &error));
  CHECK_NEAR(value_in(plan, "WT"), 1.476401, 5e-7);
  CHECK(strstr(sk_plan_warning(plan, 0), "WT = 1.476401") && !sk_plan_warning(plan, 1));
  /* A top that is lighter than the b quark is stable, which the kernel cannot follow. */
  CHECK_FAILS(sk_plan_set_parameter(plan, "MT", 1, &error), SK_ERROR_ARGUMENT, "are zero");
  CHECK_OK(sk_plan_set_parameter(plan, "WT", 2, &error));
  CHECK_OK(sk_plan_set_parameter(plan, "MT", 180, &error));
  CHECK(value_in(plan, "WT") == 2 && !sk_plan_warning(plan, 0));
  sk_plan_destroy(plan);
  CHECK(planned("g g > t t~", OPTIONS("backend=ref", "WT=auto", "WT=3"), "WT") == 3);
}

/* Just below the threshold of b and W, the top's width depends strongly on the W's. */
static void widths_are_computed_in_the_order_of_their_dependence(void) {
  const Path w_width = exact_option("WW", total("w+", OPTIONS("MT=85")));
  const double expected = total("t", OPTIONS("MT=85", w_width.text));
  CHECK(total("t", OPTIONS("MT=85", "WW=4")) < 0.9 * expected);
  const char *const *both = OPTIONS("backend=ref", "MT=85", "WT=auto", "WW=auto");
  CHECK(planned("g g > t t~", both, "WT") == expected);
  CHECK(planned("b b~ > w+ w-", both, "WT") == expected);
  CHECK(planned("u d~ > w+ > b~ b w+ QCD=0", both, "WT") == expected);
}

static void a_card_gives_its_auto_widths_to_a_plan(void) {
  const Path path = fixture_file("card.dat", "Block MASS\n 5 4.7\n 6 172.5\n 23 91.188\n"
                                             "Block SMINPUTS\n 1 132.507\n 2 1.16639e-5\n 3 0.118\n"
                                             "DECAY 6 auto\nDECAY 25 auto\n");
  sk_card *card;
  CHECK_OK(sk_card_read(path.text, &card, &error));
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS("backend=ref"));
  CHECK_OK(sk_plan_set_card(plan, card, &error));
  CHECK_NEAR(value_in(plan, "WT"), 1.476401, 5e-7);
  sk_plan_destroy(plan);
  CHECK_OK(sk_card_compute_widths(card, &error));
  const char *name;
  double value;
  for (int index = 0; sk_card_parameter(card, index, &name, &value); index++) {
    if (strcmp(name, "WT") == 0)
      CHECK_NEAR(value, 1.476401, 5e-7);
    if (strcmp(name, "WH") == 0)
      CHECK(isnan(value) && strstr(sk_card_note(card, index), "MH (Block MASS 25) is missing"));
  }
  sk_card_destroy(card);
}

static void only_a_width_can_be_auto(void) {
  sk_plan *plan;
  CHECK_FAILS(sk_plan_create("g g > t t~", OPTIONS("MT=auto"), &plan, &error), SK_ERROR_ARGUMENT,
              "only a width");
  CHECK_FAILS(sk_plan_create("g g > t t~", OPTIONS("set=WX=auto"), &plan, &error),
              SK_ERROR_ARGUMENT, "unknown parameter");
}

int main(void) {
  RUN(a_plan_computes_and_reports_what_it_needs);
  RUN(it_follows_other_parameters_until_it_is_set);
  RUN(widths_are_computed_in_the_order_of_their_dependence);
  RUN(a_card_gives_its_auto_widths_to_a_plan);
  RUN(only_a_width_can_be_auto);
}
