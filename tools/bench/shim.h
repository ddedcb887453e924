/* Google Benchmark for C. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct BenchState BenchState;
typedef void BenchFunction(BenchState *state, const void *argument);

/* Takes Google Benchmark's flags. Returns false, after a message, if another is left. */
bool bench_start(int argc, char **argv);

/* A line of the report's heading, and of the JSON file's context. */
void bench_describe(const char *key, const char *value);

/* The time is wall time, as the work is in other threads, in a compiler or on a GPU. */
void bench_add(const char *name, BenchFunction *function, const void *argument);

/* Returns false if a benchmark failed, or none matched the filter. */
bool bench_run(void);

/* True once for each iteration, and false after a failure. */
bool bench_next(BenchState *state);
void bench_pause(BenchState *state);
void bench_resume(BenchState *state);
void bench_fail(BenchState *state, const char *message);

/* After the last iteration: the items of one, for items_per_second, and any other figure. */
void bench_set_items(BenchState *state, int64_t items);
void bench_set_counter(BenchState *state, const char *name, double value);

#ifdef __cplusplus
}
#endif
#endif
