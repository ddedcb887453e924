/* The precision "guarded" beside double, on the same RAMBO events: its worst error, the share of
 * events that it computes again, and its speed. It keeps no values, so any number of events fit. */
#include <math.h>
#include <omp.h>
#include <sigmakin.h>
#include <stdio.h>
#include <stdlib.h>

enum { DOUBLE, GUARDED, PRECISIONS };

static const double promised_error = 1e-5;

typedef struct {
  sk_plan *plan;
  sk_batch *batch;
  double *values, seconds;
} Contestant;

static sk_error error;

static void require(sk_status status) {
  if (status == SK_OK)
    return;
  fprintf(stderr, "sigmakin-guarded: %s\n", error.message);
  exit(EXIT_FAILURE);
}

static Contestant start(const char *process, const char *backend, const char *precision,
                        size_t events) {
  char word[64];
  snprintf(word, sizeof word, "backend=%s", backend);
  Contestant own = {.values = calloc(events, sizeof(double))};
  if (!own.values)
    abort();
  require(sk_plan_create(process, (const char *[]){word, precision, NULL}, &own.plan, &error));
  require(sk_batch_create(own.plan, events, &own.batch, &error));
  return own;
}

/* The first batch warms up, and is not timed. */
static void run(Contestant *own, double sqrts, size_t first, size_t events) {
  require(sk_batch_draw(own->batch, SK_DEVICE, 1, first, sqrts, &error));
  const double begun = omp_get_wtime();
  require(sk_batch_evaluate(own->batch, &error));
  own->seconds += first ? omp_get_wtime() - begun : 0;
  require(sk_batch_copy(own->batch, SK_VALUES, SK_HOST, &error));
  require(sk_batch_read(own->batch, SK_VALUES, 0, events, own->values, &error));
}

int main(int argc, char **argv) {
  const double sqrts = argc == 6 ? strtod(argv[3], NULL) : 0;
  const double all = argc == 6 ? strtod(argv[4], NULL) : 0;
  const size_t events = argc == 6 ? strtoul(argv[5], NULL, 10) : 0;
  if (!events || all < 2 * (double)events) {
    fputs("usage: sigmakin-guarded BACKEND PROCESS SQRTS EVENTS EVENTS_IN_A_BATCH\n"
          "There must be two batches or more. It fails if an error exceeds 1e-5.\n",
          stderr);
    return EXIT_FAILURE;
  }
  Contestant both[PRECISIONS] = {start(argv[2], argv[1], "precision=double", events),
                                 start(argv[2], argv[1], "precision=guarded", events)};
  double worst = 0;
  size_t done = 0, in_double = 0;
  for (; (double)done < all; done += events) {
    for (int k = 0; k < PRECISIONS; k++)
      run(&both[k], sqrts, done, events);
    for (size_t event = 0; event < events; event++) {
      const double off = fabs(both[GUARDED].values[event] / both[DOUBLE].values[event] - 1);
      worst = isnan(off) ? INFINITY : fmax(worst, off);
      in_double += off < 1e-13;
    }
  }
  printf("| `%s` | %g | %.1e | %.1e | %.1f%% | %.2f |\n", argv[2], sqrts, (double)done, worst,
         100 * (double)in_double / (double)done, both[DOUBLE].seconds / both[GUARDED].seconds);
  for (int k = 0; k < PRECISIONS; k++) {
    sk_batch_destroy(both[k].batch);
    sk_plan_destroy(both[k].plan);
    free(both[k].values);
  }
  return worst <= promised_error ? EXIT_SUCCESS : EXIT_FAILURE;
}
