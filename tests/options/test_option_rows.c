/* The rows of the table are complete, and agree with the code that uses their values. */
#include "collision/options.h"
#include "fixture.h"
#include "harness.h"
#include "model/standard_model.h"
#include "options/lookup.h"
#include "reweight/options.h"
#include "sigmakin/schedule/switches.h"

#include <stdio.h>
#include <string.h>

static sk_error error;

static void rows_are_complete(void) {
  for (const OptionRow *row = option_rows; row < option_rows + option_row_count; row++) {
    CHECK(row->scopes && row->help && row->manual);
    CHECK((row->argument == NULL) == (row->type == TAKES_ON_OFF));
    CHECK(row->type != TAKES_TEXT || row->values);
    CHECK(row->type != TAKES_CHOICE || row->choices[0]);
    CHECK(row->type != TAKES_WHOLE || row->least < row->most);
    CHECK(!!row->preset + !!row->otherwise + !!row->required <= 1);
    OptionValue value;
    if (row->preset)
      CHECK_OK(option_read(row, row->name, row->preset, &value, &error));
    for (const OptionRow *other = option_rows; other < row; other++) {
      CHECK((row->id == other->id) == (strcmp(row->name, other->name) == 0));
      CHECK(!row->letter || row->letter != other->letter || !(row->scopes & other->scopes));
    }
  }
}

static sk_status parse(OptionScope job, const char *option) {
  const Model *model;
  CHECK_OK(standard_model(&model, &error));
  Arena arena = {0};
  static CollisionOptions collision;
  static ReweightOptions reweighting;
  const char *const list[] = {option, NULL};
  const sk_status status = job == IN_PLAN ? options_parse(list, &collision.plan, &error)
                           : job == IN_COLLISION
                               ? collision_options_parse(&arena, model, list, &collision, &error)
                               : reweight_options_parse(&arena, model, list, &reweighting, &error);
  arena_clear(&arena);
  return status;
}

/* The sample may be refused for another reason, as a card that does not exist is. */
static void each_job_uses_all_its_rows(void) {
  static const OptionScope jobs[] = {IN_PLAN, IN_COLLISION, IN_REWEIGHTING};
  for (size_t k = 0; k < LENGTH(jobs); k++) {
    FOR_EACH_OPTION(row, jobs[k]) {
      char option[128];
      if (row->choices[0] || row->type == TAKES_ON_OFF)
        snprintf(option, sizeof option, "%s=%s", row->name, row->choices[0] ? *row->choices : "on");
      else
        snprintf(option, sizeof option, "%s=%g", row->name,
                 row->type == TAKES_WHOLE ? (double)row->least : 1e-3);
      CHECK(parse(jobs[k], option) == SK_OK || !strstr(error.message, "no code uses it"));
      CHECK_FAILS(parse(jobs[k], "misspelt=1"), SK_ERROR_ARGUMENT, row->name);
    }
  }
  CHECK_FAILS(parse(IN_PLAN, "sqrts=500"), SK_ERROR_ARGUMENT, "one of the parameters");
  CHECK_FAILS(parse(IN_REWEIGHTING, "sqrts=500"), SK_ERROR_ARGUMENT, "use helicities, process");
  CHECK(!strstr(error.message, "card") && !strstr(error.message, "MT"));
}

static Options parsed(const char *option) {
  Options options;
  CHECK_OK(options_parse(OPTIONS("backend=cuda", option), &options, &error));
  return options;
}

static void choices_are_in_the_order_of_their_enums(void) {
  CHECK(parsed("precision=double").precision == PRECISION_DOUBLE);
  CHECK(parsed("precision=mixed").precision == PRECISION_MIXED);
  CHECK(parsed("precision=float-currents").precision == PRECISION_FLOAT_CURRENTS);
  CHECK(parsed("precision=float").precision == PRECISION_FLOAT);
  CHECK(parsed("spacelike-widths=kept").widths == WIDTHS_KEPT);
  CHECK(parsed("spacelike-widths=zero").widths == WIDTHS_ZERO);
  CHECK(parsed("spacelike-widths=auto").widths == WIDTHS_AUTO);
  CHECK(parsed("schedule=auto").schedule == SCHEDULE_AUTO);
  CHECK(parsed("schedule=fused").schedule == SCHEDULE_FUSED);
  CHECK(parsed("schedule=staged").schedule == SCHEDULE_STAGED);
  CHECK(parsed("rng=philox").rng == RNG_PHILOX);
  CHECK(parsed("rng=xorwow").rng == RNG_XORWOW);
  CHECK(parsed("rng=xorwow-full").rng == RNG_XORWOW_FULL);
  CHECK(strcmp(scale_name(SCALE_HALF_HT), "ht/2") == 0);
  CHECK(strcmp(scale_name(SCALE_LARGEST_MT), "max-mt") == 0);
  CHECK(strcmp(scale_name(SCALE_SQRT_S), "sqrts") == 0);
  for (const char *const *name = option_row(IN_PLAN, OPTION_BACKEND)->choices; *name; name++) {
    const Backend *backend;
    CHECK_OK(backend_find(*name, &backend, &error));
    CHECK(strcmp(backend->name, *name) == 0);
  }
}

/* A job's variant shares the code that turns a plan's choice into an enum. */
static void variants_start_with_the_choices_of_a_plan(void) {
  for (const OptionRow *row = option_rows; row < option_rows + option_row_count; row++) {
    const OptionRow *of_plan = option_row(IN_PLAN, row->id);
    for (int k = 0; of_plan && of_plan->choices[k]; k++)
      CHECK(row->choices[k] && strcmp(row->choices[k], of_plan->choices[k]) == 0);
  }
}

static void limits_are_those_of_the_planner(void) {
  const OptionRow *registers = option_row(IN_PLAN, OPTION_MAXRREGCOUNT);
  CHECK(registers->least == FEWEST_THREAD_REGISTERS && registers->most == GPU_THREAD_REGISTERS);
}

static void the_last_value_decides_which_back_end_is_needed(void) {
  Options options;
  CHECK_OK(options_parse(OPTIONS("split=on", "split=off"), &options, &error));
  CHECK(!switches_any(&options.switches));
  CHECK_FAILS(options_parse(OPTIONS("backend=cuda", "split=on", "backend=cpu"), &options, &error),
              SK_ERROR_ARGUMENT, "split applies to the cuda and hip back ends, not to cpu");
}

int main(void) {
  RUN(rows_are_complete);
  RUN(each_job_uses_all_its_rows);
  RUN(choices_are_in_the_order_of_their_enums);
  RUN(variants_start_with_the_choices_of_a_plan);
  RUN(limits_are_those_of_the_planner);
  RUN(the_last_value_decides_which_back_end_is_needed);
  return 0;
}
