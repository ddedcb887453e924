/* The cpu back end's speed-up from one thread to all, beside that of a plain FMA loop. Each thread
 * has the same work in both cases, and the fastest of several interleaved trials counts. */
#include <math.h>
#include <omp.h>
#include <sigmakin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SEED = 20200805, SQRTS = 1500, TRIALS = 9, CHAINS = 12, LOOP_STEPS = 1 << 18 };
static const double trial_seconds = 0.04;

/* A thread's events are the CPU grids of compare.py. */
static const struct {
  const char *text;
  size_t thread_events;
} processes[] = {{"e+ e- > mu+ mu-", 16384},
                 {"g g > t t~", 16384},
                 {"g g > t t~ g", 16384},
                 {"g g > t t~ g g", 2048},
                 {"g g > t t~ g g g", 256}};

static sk_error error;

static void require(sk_status status) {
  if (status == SK_OK)
    return;
  fprintf(stderr, "sigmakin-scaling: %s\n", error.message);
  exit(EXIT_FAILURE);
}

/* ---- The loop: independent chains in registers, at the width of the kernels */

typedef double Loop(double factor);

#define LOOP(name, bytes, features, multiply_add)                                                  \
  static __attribute__((target(features))) double name(double factor) {                            \
    typedef double Vector __attribute__((vector_size(bytes)));                                     \
    const Vector scale = factor - (Vector){0};                                                     \
    Vector chains[CHAINS], sum = {0};                                                              \
    for (int k = 0; k < CHAINS; k++)                                                               \
      chains[k] = scale * (double)k;                                                               \
    for (int step = 0; step < LOOP_STEPS; step++) {                                                \
      _Pragma("GCC unroll 12") for (int k = 0; k < CHAINS; k++) {                                  \
        chains[k] = multiply_add(chains[k], scale, scale);                                         \
      }                                                                                            \
    }                                                                                              \
    for (int k = 0; k < CHAINS; k++)                                                               \
      sum += chains[k];                                                                            \
    return sum[0];                                                                                 \
  }

#if defined(__x86_64__)
#include <immintrin.h>
#define UNFUSED(a, b, c) ((a) * (b) + (c))
LOOP(loop_128, 16, "sse2", UNFUSED)
LOOP(loop_256, 32, "avx2,fma", _mm256_fmadd_pd)
LOOP(loop_512, 64, "avx512f", _mm512_fmadd_pd)

static Loop *loop_for(const char *arch) {
  if (strcmp(arch, "avx512") == 0)
    return loop_512;
  return strcmp(arch, "avx2") == 0 ? loop_256 : loop_128;
}
#else
#include <arm_neon.h>
#define FUSED(a, b, c) vfmaq_f64(c, a, b)
LOOP(loop_128, 16, "+simd", FUSED)

static Loop *loop_for(const char *arch) {
  (void)arch;
  return loop_128;
}
#endif

/* ---- Timing */

enum { FMA_LOOP, KERNEL, CHAIN, WORKS };

typedef struct {
  int threads;
  sk_plan *plan;
  sk_batch *batch;
  double seconds[WORKS]; /* of one repetition, in the fastest trial */
} Team;

static void run_once(const Team *team, int work) {
  if (work == FMA_LOOP) {
    Loop *loop = loop_for(sk_plan_describe(team->plan)->arch);
#pragma omp parallel num_threads(team->threads)
    {
      volatile double factor = 0.5;
      factor = loop(factor);
    }
    return;
  }
  if (work == CHAIN) {
    require(sk_batch_random(team->batch, SK_HOST, SEED, 0, &error));
    require(sk_batch_rambo(team->batch, SK_HOST, SQRTS, &error));
  }
  require(sk_batch_evaluate(team->batch, &error));
}

static void run_trial(Team *team, int work) {
  run_once(team, work); /* wakes the threads and fills the caches */
  const double start = omp_get_wtime();
  double seconds = 0;
  int repetitions = 0;
  for (; seconds < trial_seconds; repetitions++) {
    run_once(team, work);
    seconds = omp_get_wtime() - start;
  }
  team->seconds[work] = fmin(team->seconds[work], seconds / repetitions);
}

static Team make_team(const char *process, size_t thread_events, int threads) {
  Team team = {.threads = threads, .seconds = {INFINITY, INFINITY, INFINITY}};
  omp_set_num_threads(threads);
  require(sk_plan_create(process, NULL, &team.plan, &error));
  require(sk_batch_create(team.plan, thread_events * (size_t)threads, &team.batch, &error));
  run_once(&team, CHAIN);
  return team;
}

static void print_row(const char *process, size_t thread_events, int threads) {
  Team teams[] = {make_team(process, thread_events, 1), make_team(process, thread_events, threads)};
  for (int trial = 0; trial < TRIALS; trial++)
    for (size_t t = 0; t < COUNT(teams); t++)
      for (int work = 0; work < WORKS; work++)
        run_trial(&teams[t], work);
  const double loop = threads * teams[0].seconds[FMA_LOOP] / teams[1].seconds[FMA_LOOP];
  printf("| `%s` | %s | %.2f |", process, sk_plan_describe(teams[0].plan)->arch, loop);
  for (int work = KERNEL; work < WORKS; work++) {
    const double speed_up = threads * teams[0].seconds[work] / teams[1].seconds[work];
    printf(" %.2e | %.2f | %.0f%% |", (double)thread_events * threads / teams[1].seconds[work],
           speed_up, 100 * speed_up / loop);
  }
  putchar('\n');
  fflush(stdout);
  for (size_t t = 0; t < COUNT(teams); t++) {
    sk_batch_destroy(teams[t].batch);
    sk_plan_destroy(teams[t].plan);
  }
}

int main(int argc, char **argv) {
  if (argc > 1) {
    fprintf(stderr, "%s takes no arguments; OMP_NUM_THREADS sets the threads\n", argv[0]);
    return EXIT_FAILURE;
  }
  const int threads = omp_get_max_threads();
  printf("Speed-up from 1 to %d threads, and its share of the FMA loop's.\n\n"
         "| Process | Arch | FMA loop | Matrix element, events/s | Speed-up | Share "
         "| Whole chain, events/s | Speed-up | Share |\n"
         "| --- | --- | --- | --- | --- | --- | --- | --- | --- |\n",
         threads);
  for (size_t p = 0; p < COUNT(processes); p++)
    print_row(processes[p].text, processes[p].thread_events, threads);
  return EXIT_SUCCESS;
}
