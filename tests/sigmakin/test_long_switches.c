/* The design switches on the emulator, for processes of many kinds. */
#include "emulator.h"
#include "fixture.h"
#include "switch_checks.h"

static void check(const char *process, const char *first, const char *second) {
  sk_plan *plan = emulator_plan(process, OPTIONS("backend=cuda", "arch=sm_90", first, second));
  check_switched_plan(plan, 35, SK_HOST);
  emulator_destroy(plan);
}

static void small_processes_take_every_switch(void) {
  const char *const processes[] = {"h h > h h",        "g g > g g",
                                   "w+ w- > z z",      "u d > u d QED=2",
                                   "b b~ > ta+ ta- h", "e+ e- > z h, z > mu+ mu-"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    check(processes[k], "max-private=12", "parameters=literal");
    check(processes[k], "max-private=0", "wavefunctions=global");
    check(processes[k], "tables=shared", "parameters=global");
    check(processes[k], "split=on", "layout=soa");
  }
}

static void chunks_of_states_sum_across_split_kernels(void) {
  check("u u~ > e+ e- g g g", "split=on", "graph=on");
}

static void shared_tables_take_the_room_of_some_events(void) {
  const char *const process = "g g > t t~ g g";
  sk_plan *usual = fixture_plan(process, OPTIONS("backend=cuda", "arch=sm_80"));
  sk_plan *plan = emulator_plan(process, OPTIONS("backend=cuda", "arch=sm_80", "tables=shared"));
  CHECK(sk_plan_describe(plan)->block_events < sk_plan_describe(usual)->block_events);
  CHECK(sk_plan_describe(plan)->block_shared_bytes <= 163 * 1024);
  check_switched_plan(plan, 9, SK_HOST);
  emulator_destroy(plan);
  sk_plan_destroy(usual);
}

int main(void) {
  RUN(small_processes_take_every_switch);
  RUN(chunks_of_states_sum_across_split_kernels);
  RUN(shared_tables_take_the_room_of_some_events);
}
