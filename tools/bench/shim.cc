#include "shim.h"

#include <benchmark/benchmark.h>

struct BenchState {
  benchmark::State &state;
  bool failed;
};

// Google Benchmark reports a failure, but does not count it.
static bool any_failed;

bool bench_start(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  return !benchmark::ReportUnrecognizedArguments(argc, argv);
}

void bench_describe(const char *key, const char *value) {
  benchmark::AddCustomContext(key, value);
}

void bench_add(const char *name, BenchFunction *function, const void *argument) {
  const auto run = [=](benchmark::State &state) {
    BenchState wrapped{state, false};
    function(&wrapped, argument);
  };
  benchmark::RegisterBenchmark(name, run)->UseRealTime()->Unit(benchmark::kMillisecond);
}

bool bench_run(void) {
  const bool matched = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return matched && !any_failed;
}

bool bench_next(BenchState *state) {
  return state->state.KeepRunning();
}

// A failure stops the clock for good.
void bench_pause(BenchState *state) {
  if (!state->failed)
    state->state.PauseTiming();
}

void bench_resume(BenchState *state) {
  if (!state->failed)
    state->state.ResumeTiming();
}

void bench_fail(BenchState *state, const char *message) {
  state->state.SkipWithError(message);
  state->failed = any_failed = true;
}

void bench_set_items(BenchState *state, int64_t items) {
  state->state.SetItemsProcessed(items * static_cast<int64_t>(state->state.iterations()));
}

void bench_set_counter(BenchState *state, const char *name, double value) {
  state->state.counters[name] = value;
}
