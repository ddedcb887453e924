/* The relative error of each precision against the ref back end, on the same RAMBO events. */
#include <getopt.h>
#include <math.h>
#include <sigmakin.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { CHUNK_EVENTS = 1 << 16, MOST_EVENTS = 100000000, MOST_DEFAULT_EVENTS = 4000000 };

static const char usage[] =
    "usage: sigmakin-precision [--backend B] [--sqrts GEV] [--seed N] [--events N | --operations N]"
    " [--reference B] [PROCESS...]\n"
    "The reference is ref, in long double; another back end's double is quicker.\n"
    "Without --events, each process gets 4 million, or as many as take --operations (1e9) in all.\n"
    "Without a process, the five benchmark processes are measured.\n";

static const char *const benchmark[] = {"e+ e- > mu+ mu-", "g g > t t~", "g g > t t~ g",
                                        "g g > t t~ g g", "g g > t t~ g g g"};

enum { DOUBLE, MIXED, FLOAT_CURRENTS, FLOAT, PRECISIONS, ROUNDED = PRECISIONS, ROWS };

/* The last row is the double kernel on momenta that are rounded to float. */
static const char *const row_names[ROWS] = {"double", "mixed", "float-currents", "float",
                                            "momenta in float"};

typedef struct {
  const char *backend, *reference;
  double sqrts, seed, events, operations;
} Settings;

static sk_error error;

static void fail(const char *message) {
  fprintf(stderr, "sigmakin-precision: %s\n", message);
  exit(EXIT_FAILURE);
}

static void require(sk_status status) {
  if (status != SK_OK)
    fail(error.message);
}

static double *numbers(size_t count) {
  double *memory = calloc(count, sizeof *memory);
  if (!memory)
    fail("out of memory");
  return memory;
}

static sk_plan *create_plan(const char *process, const char *backend, const char *precision) {
  char words[2][64];
  snprintf(words[0], sizeof words[0], "backend=%s", backend);
  snprintf(words[1], sizeof words[1], "precision=%s", precision);
  sk_plan *plan;
  require(sk_plan_create(process, (const char *[]){words[0], words[1], NULL}, &plan, &error));
  return plan;
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

/* The least error that this share of the events does not exceed. */
static double quantile(const double *sorted, size_t events, double share) {
  return sorted[(size_t)ceil(share * (double)events) - 1];
}

/* Turns the values into their errors. */
static void print_row(const char *name, double *values, const double *exact, size_t events) {
  long double sum = 0, exact_sum = 0;
  size_t lost = 0;
  for (size_t event = 0; event < events; event++) {
    sum += values[event];
    exact_sum += exact[event];
    const bool same = values[event] == exact[event];
    const bool is_lost = !same && (values[event] == 0 || !isfinite(values[event]));
    lost += is_lost;
    values[event] = same ? 0 : is_lost ? INFINITY : fabs(values[event] / exact[event] - 1);
  }
  qsort(values, events, sizeof *values, ascending);
  printf("| %s | %.1e | %.1e | %.1e | %.1e | %.1e | %zu |\n", name, quantile(values, events, 0.5),
         quantile(values, events, 0.99), quantile(values, events, 0.9999), values[events - 1],
         (double)fabsl(sum / exact_sum - 1), lost);
}

static void measure(const char *process, const Settings *settings) {
  sk_plan *ref = create_plan(process, settings->reference, "double"), *plans[PRECISIONS];
  for (int k = 0; k < PRECISIONS; k++)
    plans[k] = create_plan(process, settings->backend, row_names[k]);
  const sk_plan_info *info = sk_plan_describe(ref);
  const double affordable = ceil(settings->operations / (double)info->operations);
  const size_t events =
      (size_t)(settings->events ? settings->events : fmin(MOST_DEFAULT_EVENTS, affordable));
  const size_t width = 4 * (size_t)info->legs;
  const double sqrts = info->incoming == 1 ? sk_plan_mass(ref, 0) : settings->sqrts;
  double *momenta = numbers(CHUNK_EVENTS * width), *exact = numbers(events);
  double *values = numbers(ROWS * events);
  for (size_t first = 0; first < events; first += CHUNK_EVENTS) {
    const size_t count = events - first < CHUNK_EVENTS ? events - first : CHUNK_EVENTS;
    require(sk_rambo(ref, sqrts, (uint64_t)settings->seed, first, count, momenta, NULL, &error));
    require(sk_evaluate(ref, count, momenta, exact + first, &error));
    for (size_t k = 0; k < PRECISIONS; k++)
      require(sk_evaluate(plans[k], count, momenta, values + k * events + first, &error));
    for (size_t k = 0; k < count * width; k++)
      momenta[k] = (float)momenta[k];
    require(sk_evaluate(plans[DOUBLE], count, momenta, values + ROUNDED * events + first, &error));
  }
  printf("`%s`, %zu events at %g GeV on %s, against %s:\n\n", info->process, events, sqrts,
         settings->backend, settings->reference);
  puts("| Precision | Median | 99% | 99.99% | Worst | Of the mean | Lost |");
  puts("|---|---|---|---|---|---|---|");
  for (size_t row = 0; row < ROWS; row++)
    print_row(row_names[row], values + row * events, exact, events);
  puts("");
  fflush(stdout);
  free(momenta), free(exact), free(values);
  for (int k = 0; k < PRECISIONS; k++)
    sk_plan_destroy(plans[k]);
  sk_plan_destroy(ref);
}

static double parse_number(const char *flag, double least, double most, bool whole) {
  char *end;
  const double number = strtod(optarg, &end);
  if (end != optarg && !*end && number >= least && number <= most &&
      (!whole || number == floor(number)))
    return number;
  char message[200];
  snprintf(message, sizeof message, "%s takes a %snumber from %g to %g, not '%s'", flag,
           whole ? "whole " : "", least, most, optarg);
  fail(message);
  return 0;
}

static Settings parse_flags(int argc, char **argv) {
  static const struct option flags[] = {
      {"backend", required_argument, NULL, 'b'}, {"reference", required_argument, NULL, 'r'},
      {"sqrts", required_argument, NULL, 'q'},   {"seed", required_argument, NULL, 's'},
      {"events", required_argument, NULL, 'e'},  {"operations", required_argument, NULL, 'o'},
      {"help", no_argument, NULL, 'h'},          {0}};
  Settings settings = {
      .backend = "cpu", .reference = "ref", .sqrts = 1500, .seed = 1, .operations = 1e9};
  for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;)
    if (flag == 'b') {
      settings.backend = optarg;
    } else if (flag == 'r') {
      settings.reference = optarg;
    } else if (flag == 'q') {
      settings.sqrts = parse_number("--sqrts", 1e-6, 1e12, false);
    } else if (flag == 's') {
      settings.seed = parse_number("--seed", 0, 1e15, true);
    } else if (flag == 'e') {
      settings.events = parse_number("--events", 1, MOST_EVENTS, true);
    } else if (flag == 'o') {
      settings.operations = parse_number("--operations", 1, 1e18, false);
    } else {
      fputs(usage, flag == 'h' ? stdout : stderr);
      exit(flag == 'h' ? EXIT_SUCCESS : EXIT_FAILURE);
    }
  return settings;
}

int main(int argc, char **argv) {
  const Settings settings = parse_flags(argc, argv);
  for (int k = optind; k < argc; k++)
    measure(argv[k], &settings);
  for (size_t k = 0; k < COUNT(benchmark) && optind == argc; k++)
    measure(benchmark[k], &settings);
  return EXIT_SUCCESS;
}
