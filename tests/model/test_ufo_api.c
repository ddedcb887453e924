/* UFO models through the public functions: their cards, their lists and their lifetime. */
#include "fixture.h"

#include <malloc.h>

#define MINI "tests/model/ufo/mini"
#define TOY "tests/model/ufo/toy"
#define REF "backend=ref"

static sk_error error;

static double value_of(sk_plan *plan) {
  double *momenta = fixture_momenta(plan, 1), value;
  CHECK_OK(sk_evaluate(plan, 1, momenta, &value, &error));
  free(momenta);
  return value;
}

static Path default_card(const char *name) {
  const Path path = fixture_path("default.dat");
  sk_model *model;
  CHECK_OK(sk_model_open(name, &model, &error));
  CHECK_OK(sk_model_write_card(model, path.text, &error));
  sk_model_destroy(model);
  return path;
}

static void a_default_card_reads_back_without_warnings(void) {
  static const char *const names[] = {NULL, MINI, MINI "-massless", TOY, TOY "-even"};
  for (size_t k = 0; k < LENGTH(names); k++) {
    const Path path = default_card(names[k]);
    sk_model *model;
    sk_card *card;
    CHECK_OK(sk_model_open(names[k], &model, &error));
    char option[100];
    snprintf(option, sizeof option, "model=%s", names[k] ? names[k] : "sm");
    CHECK_OK(sk_card_read_for_model(OPTIONS(option), path.text, &card, &error));
    CHECK_MESSAGE(!sk_card_warning(card, 0), "%s", sk_card_warning(card, 0));
    const char *name;
    double value;
    int index = 0;
    for (; sk_card_parameter(card, index, &name, &value); index++) {
      const sk_parameter_info *parameter = sk_model_parameter(model, index);
      CHECK(parameter && strcmp(parameter->name, name) == 0 && parameter->value == value);
    }
    CHECK(index >= 5 && !sk_model_parameter(model, index));
    sk_card_destroy(card);
    sk_model_destroy(model);
  }
}

static void a_plan_takes_a_card_of_its_own_model(void) {
  const Path path = default_card(TOY);
  sk_plan *plan = fixture_plan("u u~ > n1 go", OPTIONS("model=" TOY, REF));
  const double expected = value_of(plan);
  CHECK_OK(sk_plan_set_parameter(plan, "ygo", 1.4, &error));
  CHECK_CLOSE(value_of(plan), 4 * expected, 1e-13);
  sk_card *card;
  CHECK_OK(sk_card_read(path.text, &card, &error));
  CHECK_FAILS(sk_plan_set_card(plan, card, &error), SK_ERROR_ARGUMENT,
              "was read for the Standard Model, and the plan is of the model toy");
  sk_card_destroy(card);
  CHECK_OK(sk_card_read_for_model(OPTIONS("model=" TOY "-even"), path.text, &card, &error));
  CHECK_FAILS(sk_plan_set_card(plan, card, &error), SK_ERROR_ARGUMENT, "the model toy-even");
  sk_card_destroy(card);
  CHECK_OK(sk_card_read_for_model(OPTIONS("model=" TOY), path.text, &card, &error));
  CHECK_OK(sk_plan_set_card(plan, card, &error));
  sk_card_destroy(card);
  CHECK(value_of(plan) == expected);
  sk_plan_destroy(plan);
}

static void misuse_is_refused(void) {
  sk_model *model;
  CHECK_FAILS(sk_model_open(TOY, NULL, &error), SK_ERROR_ARGUMENT, "model");
  CHECK_FAILS(sk_model_open("absent", &model, &error), SK_ERROR_ARGUMENT, "'absent' was not found");
  CHECK(!model && !sk_model_particle(model, 0) && !sk_model_parameter(model, 0));
  CHECK(!sk_model_order(model, 0, NULL, NULL));
  CHECK_FAILS(sk_model_write_card(model, "card.dat", &error), SK_ERROR_ARGUMENT, "model");
  CHECK_OK(sk_model_open(TOY, &model, &error));
  CHECK(!sk_model_particle(model, -1) && !sk_model_parameter(model, -1));
  CHECK(strcmp(sk_model_order(model, 0, NULL, NULL), "QCD") == 0);
  const Path path = fixture_path("absent/card.dat");
  CHECK_FAILS(sk_model_write_card(model, path.text, &error), SK_ERROR_IO, "absent/card.dat");
  sk_model_destroy(model);
}

static bool warns_of_yukawa(const char *const *options) {
  sk_plan *plan = fixture_plan("g g > t t~ h", options);
  const char *warning = sk_plan_warning(plan, 0);
  CHECK(!warning || strstr(warning, "MT is set, but the Yukawa mass ymt"));
  sk_plan_destroy(plan);
  return warning != NULL;
}

static void a_mass_that_leaves_its_yukawa_mass_behind_gets_a_warning(void) {
  CHECK(warns_of_yukawa(OPTIONS(REF, "set=MT=170")));
  CHECK(warns_of_yukawa(OPTIONS(REF, "card=tests/reference/cards/default.dat", "set=mt=170")));
  CHECK(!warns_of_yukawa(OPTIONS(REF, "set=MT=173", "set=MH=120")));
  CHECK(!warns_of_yukawa(OPTIONS(REF, "set=MT=170", "set=ymt=170")));
  CHECK(!warns_of_yukawa(OPTIONS(REF, "set=MT=170", "set=ymt=173")));
  sk_collision *collision;
  CHECK_OK(sk_collision_create("g g > t t~", OPTIONS(REF, "sqrts=500", "set=MT=170"), &collision,
                               &error));
  const char *warning = sk_collision_warning(collision, 0);
  CHECK(warning && strstr(warning, "the Yukawa mass ymt"));
  sk_collision_destroy(collision);
}

/* Every kind of owner opens a model, once with success and once to fail afterwards. */
static void open_and_close(void) {
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS("model=" MINI, REF));
  sk_plan_destroy(plan);
  CHECK(sk_plan_create("g g > z", OPTIONS("model=" MINI), &plan, &error) != SK_OK);
  CHECK(sk_plan_create("g g > t t~", OPTIONS("model=" MINI, "x=1"), &plan, &error) != SK_OK);
  CHECK(sk_plan_create("g g > t t~", OPTIONS("model=" MINI "-x"), &plan, &error) != SK_OK);
  sk_collision *collision;
  CHECK(sk_collision_create("g g > t t~", OPTIONS("model=" MINI), &collision, &error) != SK_OK);
  CHECK_OK(sk_collision_create("g g > t t~", OPTIONS("model=" MINI, REF, "sqrts=500"), &collision,
                               &error));
  sk_collision_destroy(collision);
  sk_card *card;
  CHECK(sk_card_read_for_model(OPTIONS("model=" MINI), "absent.dat", &card, &error) != SK_OK);
  CHECK_OK(
      sk_card_read_for_model(OPTIONS("model=" MINI), MINI "/restrict_massless.dat", &card, &error));
  sk_card_destroy(card);
  sk_model *model;
  CHECK_OK(sk_model_open(MINI, &model, &error));
  sk_model_destroy(model);
}

static double bytes_in_use(void) {
  const struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd);
}

/* The allocator's caches make the count inexact, but by less than two models. Under the sanitizers
 * it stays 0, and LeakSanitizer does the checking. */
static void a_model_is_freed_with_its_last_owner(void) {
  enum { ROUNDS = 30 };
  for (int round = 0; round < ROUNDS; round++)
    open_and_close();
  const double before = bytes_in_use();
  sk_card *card;
  CHECK_OK(
      sk_card_read_for_model(OPTIONS("model=" MINI), MINI "/restrict_massless.dat", &card, &error));
  const double one_model = bytes_in_use() - before;
  sk_card_destroy(card);
  for (int round = 0; round < ROUNDS; round++)
    open_and_close();
  CHECK_NEAR(bytes_in_use(), before, 2 * one_model);
}

int main(void) {
  RUN(a_default_card_reads_back_without_warnings);
  RUN(a_plan_takes_a_card_of_its_own_model);
  RUN(misuse_is_refused);
  RUN(a_mass_that_leaves_its_yukawa_mass_behind_gets_a_warning);
  RUN(a_model_is_freed_with_its_last_owner);
  return 0;
}
