/* Plans from param cards: what a process needs, light fermions with mass, and changing the card. */
#include "tables.h"

#define DEFAULT "card=tests/reference/cards/default.dat"
#define QCD_ONLY "Block SMINPUTS\n 3 0.118\nBlock MASS\n 6 173\n"

static sk_error error;

static Path card_option(const char *text) {
  Path option;
  CHECK(path_format(&option, "card=%s", fixture_file("card.dat", text).text));
  return option;
}

static sk_status try_plan(const char *process, const char *text, const char *option) {
  sk_plan *plan;
  const Path card = card_option(text);
  const sk_status status =
      sk_plan_create(process, OPTIONS("backend=ref", card.text, option), &plan, &error);
  sk_plan_destroy(plan);
  return status;
}

static double first_value(sk_plan *plan, const ReferenceTable *table) {
  double value;
  CHECK_OK(sk_evaluate(plan, 1, table->momenta, &value, &error));
  return value;
}

/* At the table's first event, whose masses must be those of the process. */
static double value_with(const char *process, const ReferenceTable *table,
                         const char *const *options) {
  sk_plan *plan = fixture_plan(process, options);
  CHECK_OK(sk_check_momenta(plan, table->momenta, &error));
  const double value = first_value(plan, table);
  sk_plan_destroy(plan);
  return value;
}

static void only_what_the_process_needs_must_be_known(void) {
  const sk_status refused = SK_ERROR_ARGUMENT;
  const ReferenceTable table = table_read("gg_ttx");
  const Path card = card_option(QCD_ONLY "DECAY 6 1.4915\nDECAY 25 Auto\nDECAY 23 x\n");
  CHECK_CLOSE(value_with(table.process, &table, OPTIONS("backend=ref", card.text)), table.values[0],
              1e-12);
  CHECK_FAILS(try_plan("g g > t t~", QCD_ONLY, NULL), refused, "WT (DECAY 6) is missing");
  CHECK_FAILS(try_plan("g g > t t~", QCD_ONLY "DECAY 6 Auto\n", NULL), refused,
              "card.dat does not give: on line 5, WT (DECAY 6) is Auto");
  CHECK_OK(try_plan("g g > t t~", QCD_ONLY "DECAY 6 Auto\n", "WT=1.5"));
  CHECK_OK(try_plan("g g > t t~", QCD_ONLY, "spacelike-widths=zero"));
  CHECK_OK(try_plan("u u~ > t t~", QCD_ONLY, NULL));
  CHECK_FAILS(try_plan("u u~ > b b~", QCD_ONLY, NULL), refused, "MB (Block MASS 5) is missing");
  CHECK_FAILS(try_plan("u u~ > t t~ h", QCD_ONLY, NULL), refused, "ymt (Block YUKAWA 6)");
  CHECK_FAILS(try_plan("e+ e- > a a", QCD_ONLY, NULL), refused, "aEWM1 (Block SMINPUTS 1)");
  CHECK_OK(try_plan("e+ e- > a a", QCD_ONLY, "aEWM1=137"));
}

static void a_derived_value_is_traced_to_its_inputs(void) {
  const char without_gf[] = "Block SMINPUTS\n 1 132\nBlock MASS\n 23 91\n";
  CHECK_FAILS(try_plan("w+ > e+ ve", without_gf, NULL), SK_ERROR_ARGUMENT,
              "give: Gf (Block SMINPUTS 2) is missing");
  CHECK_OK(try_plan("w+ > e+ ve", without_gf, "Gf=1.2e-5"));
  const char light_z[] = "Block SMINPUTS\n 1 132\n 2 1.2e-5\nBlock MASS\n 23 50\n";
  CHECK_FAILS(try_plan("w+ > e+ ve", light_z, "MT=170"), SK_ERROR_ARGUMENT, "needs MW");
  CHECK_OK(try_plan("w+ > e+ ve", light_z, "MZ=91"));
}

static void the_later_option_counts(void) {
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS("backend=ref", DEFAULT, "MT=170"));
  CHECK(sk_plan_mass(plan, 2) == 170);
  sk_plan_destroy(plan);
  plan = fixture_plan("g g > t t~", OPTIONS("backend=ref", "MT=170", DEFAULT));
  CHECK(sk_plan_mass(plan, 2) == 173);
  sk_plan_destroy(plan);
}

/* A fermion that is given a heavier one's parameters must give that one's values. */
static void light_fermions_take_their_masses_and_couplings(void) {
  ReferenceTable table = table_read("bbx_taptam");
  CHECK_CLOSE(value_with("b b~ > mu+ mu-", &table, OPTIONS("MM=1.777", "ymm=1.777")),
              table.values[0], 1e-12);
  CHECK_CLOSE(value_with("b b~ > e+ e-", &table, OPTIONS("backend=ref", "Me=1.777", "yme=1.777")),
              table.values[0], 1e-12);
  table = table_read("gg_ttxh");
  CHECK_CLOSE(value_with("g g > c c~ h", &table, OPTIONS("backend=ref", "MC=173", "ymc=173")),
              value_with(table.process, &table, OPTIONS("backend=ref", "WT=0")), 1e-13);
  table = table_read("gg_ttx");
  const double colours_and_charges = 3 * pow(2.0 / 3, 4);
  CHECK_CLOSE(colours_and_charges *
                  value_with("a a > ta- ta+", &table, OPTIONS("backend=ref", "MTA=173", "WTau=20")),
              value_with("a a > t t~", &table, OPTIONS("backend=ref", "WT=20")), 1e-13);
}

static void a_card_with_the_same_zeros_needs_no_new_kernel(void) {
  const Path cache = fixture_cache("same-zeros");
  static const char *const names[] = {"gg_ttxg", "gg_ttxg_alt1"};
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    Path card;
    CHECK(path_format(&card, "card=tests/reference/%s", table.card));
    CHECK_CLOSE(value_with(table.process, &table, OPTIONS(card.text)), table.values[0], 1e-12);
    CHECK(fixture_count_files(cache.text, "*-cpu", NULL) == 1);
    CHECK(fixture_count_files(cache.text, "*-strategy", NULL) == 1);
  }
}

static sk_status try_card(sk_plan *plan, const char *text) {
  sk_card *card;
  CHECK_OK(sk_card_read(fixture_file("other.dat", text).text, &card, &error));
  const sk_status status = sk_plan_set_card(plan, card, &error);
  sk_card_destroy(card);
  return status;
}

static void a_plan_takes_another_card_or_stays_as_it_was(void) {
  const ReferenceTable table = table_read("gg_ttx");
  sk_plan *plan = fixture_plan(table.process, OPTIONS("backend=ref"));
  CHECK_FAILS(try_card(plan, QCD_ONLY "DECAY 6 0\n"), SK_ERROR_ARGUMENT, "WT is zero in /");
  CHECK_FAILS(try_card(plan, QCD_ONLY " 4 1.3\n 3 0.1\nDECAY 6 1\n"), SK_ERROR_ARGUMENT,
              "MC is zero in the plan");
  CHECK_FAILS(try_card(plan, QCD_ONLY "DECAY 6 Auto\n"), SK_ERROR_ARGUMENT, "WT (DECAY 6) is Auto");
  CHECK_FAILS(sk_plan_set_card(plan, NULL, &error), SK_ERROR_ARGUMENT, "card is NULL");
  CHECK_CLOSE(first_value(plan, &table), table.values[0], 1e-12);
  CHECK(!sk_plan_warning(plan, 0));
  CHECK_OK(try_card(plan, "Block SMINPUTS\n 3 0.236\nBlock MASS\n 6 173\n 3 0.1\nDECAY 6 1.4915"));
  CHECK_CLOSE(first_value(plan, &table), 4 * table.values[0], 1e-12);
  CHECK(strstr(sk_plan_warning(plan, 0), "other.dat, line 5") && !sk_plan_warning(plan, 1));
  sk_plan_destroy(plan);
}

int main(void) {
  RUN(only_what_the_process_needs_must_be_known);
  RUN(a_derived_value_is_traced_to_its_inputs);
  RUN(the_later_option_counts);
  RUN(light_fermions_take_their_masses_and_couplings);
  RUN(a_card_with_the_same_zeros_needs_no_new_kernel);
  RUN(a_plan_takes_another_card_or_stays_as_it_was);
  return 0;
}
