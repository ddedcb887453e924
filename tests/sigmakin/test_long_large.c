/* The largest processes must give kernels that are short enough to compile, in bounded memory. */
#include "requests.h"
#include "sigmakin/program.h"

#include <sys/resource.h>

static sk_error error;

/* A strategy that recomputed every amputated current would give one codelet of 60,000
 * statements. */
static void many_diagrams_still_give_a_short_kernel(void) {
  const ReferenceTable table = {.process = "w+ w- > w+ w- z z z"};
  const Request request = table_request(&table, gpu_machine(32), 8);
  Strategy strategy;
  Program *program;
  CHECK_OK(strategy_search(&request, &strategy, &error));
  CHECK_OK(program_build(&request, &strategy, &program, &error));
  CHECK(schedule_statements(program->schedule) < 30000);
  program_destroy(program);
}

/* The kernel of the helicities has its colour sum in several phases. */
static void eight_legs_run_on_the_cpu(void) {
  enum { EVENTS = 2, HELICITIES = 256 };
  const char *const backends[] = {"backend=cpu", "backend=ref"};
  double values[2][EVENTS], shares[2][EVENTS][HELICITIES], again[EVENTS];
  for (int k = 0; k < 2; k++) {
    sk_plan *plan = fixture_plan("g g > t t~ g g g g", OPTIONS(backends[k]));
    double *momenta = fixture_momenta(plan, EVENTS);
    CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values[k], &error));
    const sk_job job = {.size = sizeof job,
                        .events = EVENTS,
                        .momenta = momenta,
                        .values = again,
                        .helicities = shares[k]};
    CHECK_OK(sk_evaluate_job(plan, &job, &error));
    CHECK_CLOSE(again[0], values[k][0], 1e-11);
    free(momenta);
    sk_plan_destroy(plan);
  }
  for (int event = 0; event < EVENTS; event++) {
    CHECK(isnormal(values[1][event]));
    CHECK_CLOSE(values[0][event], values[1][event], 1e-11);
    for (int k = 0; k < HELICITIES; k++)
      CHECK(fabs(shares[0][event][k] - shares[1][event][k]) < 1e-11 * values[1][event]);
  }
}

/* A compiler's time and memory grow with the length of its input. The test starts with an empty
 * cache, so that the compiler really runs. */
static void more_gluons_do_not_exhaust_the_compiler(void) {
  fixture_cache("gluons");
  const char *const processes[] = {"g g > t t~ g g g", "g g > t t~ g g g g"};
  const int most_statements[] = {25000, 70000};
  const size_t most_bytes[] = {2000000, 20000000}; /* tables included */
  const long most_kilobytes[] = {200000, 1000000};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    sk_plan *plan = fixture_plan(processes[k], OPTIONS("backend=cpu"));
    const char *source;
    CHECK_OK(sk_plan_source(plan, &source, &error));
    CHECK_OK(sk_plan_compile(plan, &error));
    struct rusage own, compiler;
    CHECK(getrusage(RUSAGE_SELF, &own) == 0 && getrusage(RUSAGE_CHILDREN, &compiler) == 0);
    int statements = 0;
    for (const char *c = source; *c; c++)
      statements += *c == ';';
    printf("  %s: %d statements, %zu bytes; %ld kB to plan, %ld kB to compile\n", processes[k],
           statements, strlen(source), own.ru_maxrss, compiler.ru_maxrss);
    CHECK(statements < most_statements[k] && strlen(source) < most_bytes[k]);
    CHECK(own.ru_maxrss < most_kilobytes[k] && compiler.ru_maxrss < most_kilobytes[k]);
    sk_plan_destroy(plan);
  }
}

static void eight_legs_get_a_workspace_in_global_memory(void) {
  sk_plan *plan = fixture_plan("g g > t t~ g g g g", OPTIONS("backend=cuda", "arch=sm_90"));
  const sk_plan_info *info = sk_plan_describe(plan);
  CHECK(strcmp(info->workspace, "global") == 0 && info->workspace_bytes > 1000000);
  sk_plan_destroy(plan);
}

int main(void) {
  RUN(more_gluons_do_not_exhaust_the_compiler); /* first, since it reads the peak of memory */
  RUN(many_diagrams_still_give_a_short_kernel);
  RUN(eight_legs_run_on_the_cpu);
  RUN(eight_legs_get_a_workspace_in_global_memory);
  return 0;
}
