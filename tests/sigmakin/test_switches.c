/* The design switches without a GPU: their values on the emulator, their effects, and refusals. */
#include "emulator.h"
#include "fixture.h"
#include "plan/plan.h"
#include "switch_checks.h"

#define CUDA "backend=cuda", "arch=sm_90"
#define EEMUMU "e+ e- > mu+ mu-"
#define GGTT "g g > t t~"

static sk_error error;

static void each_switch_gives_the_right_values(void) {
  static const struct {
    const char *process;
    size_t events;
    const char *options[8];
  } cases[] = {
      {EEMUMU, 517, {CUDA, "layout=soa", "wavefunctions=shared"}},
      {EEMUMU, 70, {CUDA, "layout=aos", "wavefunctions=global", "parameters=global"}},
      {EEMUMU, 300, {CUDA, "layout=aosoa:256", "wavefunctions=registers", "parameters=literal"}},
      {GGTT, 37, {CUDA, "layout=aosoa:4", "max-private=20", "precision=mixed", "graph=on"}},
      {GGTT, 37, {CUDA, "max-private=9", "wavefunctions=global", "precision=float-currents"}},
      {GGTT, 37, {CUDA, "tables=shared", "layout=soa", "precision=float"}},
      {GGTT, 37, {CUDA, "tables=constant", "wavefunctions=global", "parameters=literal"}},
      {"u u~ > t t~ g", 37, {CUDA, "split=on", "graph=on", "parameters=global"}},
      {EEMUMU, 70, {"backend=hip", "arch=gfx90a", "split=on", "layout=aos"}}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_plan *plan = emulator_plan(cases[k].process, cases[k].options);
    check_switched_plan(plan, cases[k].events, SK_HOST);
    emulator_destroy(plan);
  }
}

static void a_batch_beyond_one_launchs_workspace_takes_several(void) {
  sk_plan *plan = emulator_plan(EEMUMU, OPTIONS(CUDA, "wavefunctions=global", "layout=soa"));
  ProgramInfo *info = (ProgramInfo *)program_info(plan->kernel.program);
  CHECK(info->most_blocks * info->block_global <= 2e9);
  info->most_blocks = MOST_PAGE_EVENTS / info->block_events;
  check_switched_plan(plan, 2 * MOST_PAGE_EVENTS + 1, SK_HOST);
  CHECK(emulator_counts().direct_launches == 1 + 3 * 3);
  emulator_destroy(plan);
}

static void a_graph_is_recorded_once_and_then_replayed(void) {
  sk_plan *plan = emulator_plan(EEMUMU, OPTIONS(CUDA, "graph=on"));
  sk_batch *batch = fixture_batch(plan, 5);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_HOST, 1500, &error));
  CHECK_OK(sk_batch_copy(batch, SK_MOMENTA, SK_DEVICE, &error));
  for (int k = 0; k < 3; k++)
    CHECK_OK(sk_batch_evaluate(batch, &error));
  const EmulatorCounts counts = emulator_counts();
  CHECK(counts.recorded_graphs == 1 && counts.replayed_graphs == 3 && !counts.direct_launches);
  sk_batch_destroy(batch);
  emulator_destroy(plan);
}

static sk_placement all_steps(const sk_plan_info *info) {
  sk_placement sum = {0};
  for (int k = 0; k < info->placement_count; k++) {
    sum.private_values += info->placements[k].private_values;
    sum.private_reads += info->placements[k].private_reads;
    sum.stored_values += info->placements[k].stored_values;
    sum.stored_reads += info->placements[k].stored_reads;
  }
  return sum;
}

static void a_larger_budget_stores_fewer_values(void) {
  sk_plan *usual = fixture_plan(GGTT, OPTIONS(CUDA));
  const sk_placement all = all_steps(&usual->info);
  CHECK(usual->info.max_private == 255 && all.private_values > 0 && all.stored_values == 0);
  const char *const budgets[] = {"max-private=0", "max-private=8", "max-private=40"};
  size_t bytes = SIZE_MAX;
  int stored = all.private_values + 1;
  for (size_t k = 0; k < LENGTH(budgets); k++) {
    sk_plan *plan = fixture_plan(GGTT, OPTIONS(CUDA, budgets[k]));
    const sk_placement sum = all_steps(&plan->info);
    CHECK(sum.private_values + sum.stored_values == all.private_values);
    CHECK(sum.stored_values < stored && (k == 0) == (sum.private_values == 0));
    stored = sum.stored_values;
    CHECK(plan->info.workspace_bytes < bytes && strcmp(plan->info.workspace, "shared") == 0);
    bytes = plan->info.workspace_bytes;
    sk_plan_destroy(plan);
  }
  sk_plan *ample = fixture_plan(GGTT, OPTIONS(CUDA, "max-private=255"));
  CHECK(all_steps(&ample->info).stored_values == 0 && ample->info.block_shared_bytes == 0);
  sk_plan_destroy(ample);
  sk_plan_destroy(usual);
}

static void a_fused_kernel_spills_to_shared_memory_where_there_is_room(void) {
  const char *const process = "g g > t t~ g";
  sk_plan *usual = fixture_plan(process, OPTIONS(CUDA));
  CHECK(all_steps(&usual->info).stored_values > 0 && usual->info.max_private < 127);
  CHECK(strcmp(usual->info.schedule, "fused") == 0 && strcmp(usual->info.workspace, "shared") == 0);
  sk_plan *cramped = fixture_plan(process, OPTIONS("backend=hip", "arch=gfx90a", "schedule=fused"));
  CHECK(all_steps(&cramped->info).stored_values == 0 && cramped->info.block_shared_bytes == 0);
  sk_plan_destroy(cramped);
  sk_plan_destroy(usual);
}

static void a_switch_selects_the_schedule_that_serves_it(void) {
  static const struct {
    const char *process, *option, *schedule, *workspace;
  } cases[] = {{EEMUMU, "wavefunctions=global", "fused", "global"},
               {EEMUMU, "tables=global", "staged", "shared"},
               {EEMUMU, "split=on", "staged", "global"},
               {"g g > t t~ g", "wavefunctions=global", "staged", "global"},
               {"g g > t t~ g", "wavefunctions=shared", "staged", "shared"},
               {"g g > t t~ g", "wavefunctions=registers", "fused", "registers"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_plan *plan = fixture_plan(cases[k].process, OPTIONS(CUDA, cases[k].option));
    const sk_plan_info *info = sk_plan_describe(plan);
    CHECK(strcmp(info->schedule, cases[k].schedule) == 0);
    CHECK(strcmp(info->workspace, cases[k].workspace) == 0);
    CHECK(strcmp(info->switches, cases[k].option) == 0);
    CHECK((info->kernels > 1) == (strcmp(cases[k].option, "split=on") == 0));
    sk_plan_destroy(plan);
  }
}

static void small_tables_leave_global_memory_where_that_costs_no_room(void) {
  static const struct {
    const char *process, *options[4], *tables;
  } cases[] = {{"e+ e- > w+ w- z", {CUDA, "schedule=staged"}, "constant"},
               {"g u > u g g g", {CUDA}, "shared"},
               {"g g > t t~ g g", {CUDA}, "global"},
               {"g g > t t~ g", {"backend=hip", "arch=gfx90a"}, "global"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_plan *plan = fixture_plan(cases[k].process, cases[k].options);
    CHECK(strcmp(plan->info.tables, cases[k].tables) == 0);
    sk_plan_destroy(plan);
  }
}

static void what_cannot_be_served_is_refused_by_name(void) {
  static const struct {
    const char *options[5], *words;
  } cases[] = {
      {{"layout=soa"}, "layout=soa applies to the cuda and hip back ends, not to cpu"},
      {{"backend=hip", "graph=on"}, "graph applies to the cuda back end"},
      {{CUDA, "layout=aosoa:24"}, "power of two"},
      {{CUDA, "layout=aosoa:512"}, "up to 256"},
      {{CUDA, "layout=aosoa"}, "aosoa:N"},
      {{CUDA, "tables=literal"}, "shared, constant, global"},
      {{CUDA, "max-private=-1"}, "whole number"},
      {{CUDA, "split=yes"}, "on or off"},
      {{CUDA, "split=on", "schedule=fused"}, "split needs the staged schedule"},
      {{CUDA, "tables=global", "schedule=fused"}, "tables needs the staged schedule"},
      {{CUDA, "max-private=9", "schedule=staged"}, "max-private needs the fused schedule"},
      {{CUDA, "wavefunctions=registers", "split=on"},
       "registers needs the fused schedule, and split"},
      {{CUDA, "split=on", "wavefunctions=shared"}, "split cannot have wavefunctions=shared"},
      {{CUDA, "split=on", "tables=shared"}, "split cannot have tables=shared"},
      {{CUDA, "max-private=9", "wavefunctions=registers"}, "max-private cannot have"}};
  sk_plan *plan;
  for (size_t k = 0; k < LENGTH(cases); k++)
    CHECK_FAILS(sk_plan_create(EEMUMU, cases[k].options, &plan, &error), SK_ERROR_ARGUMENT,
                cases[k].words);
  CHECK_FAILS(sk_plan_create("g g > t t~ g g", OPTIONS(CUDA, "max-private=9"), &plan, &error),
              SK_ERROR_LIMIT, "max-private needs the fused schedule");
  CHECK_FAILS(
      sk_plan_create("g g > t t~ g", OPTIONS("backend=hip", "max-private=9"), &plan, &error),
      SK_ERROR_LIMIT, "max-private does not fit");
  sk_plan_destroy(fixture_plan(EEMUMU, OPTIONS("split=on", "split=off", "graph=off")));
}

static void literal_parameters_stay_and_switches_are_neither_tuned_nor_exported(void) {
  const char *const *options = OPTIONS(CUDA, "parameters=literal");
  sk_plan *plan = fixture_plan(EEMUMU, options);
  CHECK_FAILS(sk_plan_set_parameter(plan, "MZ", 90, &error), SK_ERROR_ARGUMENT, "=literal");
  sk_card *card;
  CHECK_OK(sk_card_read("tests/reference/cards/default.dat", &card, &error));
  CHECK_FAILS(sk_plan_set_card(plan, card, &error), SK_ERROR_ARGUMENT, "=literal");
  CHECK_FAILS(sk_plan_export(plan, "ee", fixture_path("export").text, &error), SK_ERROR_ARGUMENT,
              "leave out parameters=literal");
  sk_tune_job job = {.size = sizeof job};
  CHECK_FAILS(sk_tune(EEMUMU, options, &job, &error), SK_ERROR_ARGUMENT, "leave out");
  sk_card_destroy(card);
  sk_plan_destroy(plan);
}

int main(void) {
  RUN(each_switch_gives_the_right_values);
  RUN(a_batch_beyond_one_launchs_workspace_takes_several);
  RUN(a_graph_is_recorded_once_and_then_replayed);
  RUN(a_larger_budget_stores_fewer_values);
  RUN(a_fused_kernel_spills_to_shared_memory_where_there_is_room);
  RUN(a_switch_selects_the_schedule_that_serves_it);
  RUN(small_tables_leave_global_memory_where_that_costs_no_room);
  RUN(what_cannot_be_served_is_refused_by_name);
  RUN(literal_parameters_stay_and_switches_are_neither_tuned_nor_exported);
}
