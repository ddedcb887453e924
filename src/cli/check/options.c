#include "cli/check/options.h"

#include "cli/common/program.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  FLAG_COMMON = FLAG_FIRST_LONG,
  FLAG_CURHST,
  FLAG_CURDEV,
  FLAG_HIRHST,
  FLAG_HIRDEV,
  FLAG_RMBHST,
  FLAG_RMBDEV,
  FLAG_BRIDGE,
  FLAG_SQRTS,
  FLAG_SEED,
  FLAG_HELP,
  FLAG_VERSION
};

static const Flag flags[] = {
    {'p', "performance", NULL, "print the report: times, throughput, mean |M|^2"},
    {'v', "verbose", NULL, "print the parameters, and each event's momenta and value"},
    {'d', "debug", NULL, "say which back end runs, and why"},
    {'j', "json", NULL, "append to perf/data/JSONDATE-perf-test-runJSONRUN.json"},
    {FLAG_SQRTS, "sqrts", "GEV", "the collision energy (default 1500; for a decay, the mass)"},
    {FLAG_SEED, "seed", "N", "the random seed (default 20200805)"},
    {FLAG_COMMON, "common", NULL, "draw madgraph4gpu's random numbers, on the host"},
    {FLAG_CURHST, "curhst", NULL, "draw the random numbers on the host"},
    {FLAG_CURDEV, "curdev", NULL, "draw the random numbers on the GPU"},
    {FLAG_HIRHST, "hirhst", NULL, "the same as --curhst"},
    {FLAG_HIRDEV, "hirdev", NULL, "the same as --curdev"},
    {FLAG_RMBHST, "rmbhst", NULL, "run RAMBO on the host"},
    {FLAG_RMBDEV, "rmbdev", NULL, "run RAMBO on the GPU"},
    {FLAG_BRIDGE, "bridge", NULL, "start from host momenta, and time the copies with the kernel"},
    {FLAG_HELP, "help", NULL, "print this text"},
    {FLAG_VERSION, "version", NULL, "print the version"},
    {0}};

enum { MAX_NUMBERS = 5, COMMON_SEEDS = 2147483646 };

static void print_usage(void) {
  printf("Usage: %s [FLAG]... [BLOCKS THREADS] ITERATIONS\n"
         "       %s [FLAG]... BLOCKS THREADS ITERATIONS JSONDATE JSONRUN\n"
         "\n"
         "Times |M|^2 on random events. An iteration has BLOCKS x THREADS events.\n"
         "A lone number means iterations, of 1 x 32 events each. A leading 0 means octal.\n"
         "The default process is '%s', on a GPU if there is one and else on cpu.\n"
         "\n",
         program_name(), program_name(), DEFAULT_PROCESS);
  print_flags(flags);
  puts("\nThe kernel:");
  print_kernel_flags();
  printf("\nExample: %s --process 'g g > t t~' -p 2048 256 12\n", program_name());
}

/* madgraph4gpu answers a faulty command line with its usage on standard output. */
#define USAGE_ERROR(...) (print_usage(), die(__VA_ARGS__))

static bool is_digits(const char *text) {
  return *text && text[strspn(text, "0123456789")] == '\0';
}

static uint64_t parse_number(const char *text) {
  if (!is_digits(text))
    USAGE_ERROR("'%s' is neither a flag nor a whole number", text);
  char *end;
  errno = 0;
  const uint64_t number = strtoull(text, &end, 0);
  if (*end)
    USAGE_ERROR("'%s' starts with 0, which means octal, but has a digit above 7", text);
  if (errno == ERANGE)
    USAGE_ERROR("%s does not fit in 64 bits", text);
  return number;
}

static uint64_t parse_seed(const char *text) {
  errno = 0;
  const uint64_t seed = strtoull(text, NULL, 10);
  if (!is_digits(text) || errno == ERANGE)
    die("--seed takes a whole number from 0 to 2^64 - 1, not '%s'", text);
  return seed;
}

static double parse_sqrts(const char *text) {
  char *end;
  const double sqrts = strtod(text, &end);
  if (*end || !isfinite(sqrts) || sqrts <= 0)
    die("--sqrts takes a positive number of GeV, not '%s'", text);
  return sqrts;
}

static void set_numbers(CheckOptions *options, const uint64_t *numbers, int count) {
  if (count == 1) {
    options->iterations = numbers[0];
  } else if (count == 3 || count == MAX_NUMBERS) {
    options->blocks = numbers[0];
    options->threads = numbers[1];
    options->iterations = numbers[2];
    options->json_date = numbers[3];
    options->json_run = numbers[4];
  } else {
    USAGE_ERROR("expected 1, 3 or 5 numbers, but found %d", count);
  }
  if (!options->blocks || !options->threads || !options->iterations)
    USAGE_ERROR("blocks, threads and iterations must each be at least 1");
  /* Signed, because the JSON file's integers are. */
  if (options->blocks > INT64_MAX / options->threads / options->iterations)
    die("blocks x threads x iterations is more than 2^63 - 1 events");
}

CheckOptions check_options_parse(int argc, char **argv) {
  CheckOptions options = {.seed = 20200805, .blocks = 1, .threads = 32};
  uint64_t numbers[MAX_NUMBERS] = {0};
  int count = 0;
  const char *device_random_flag = NULL;
  CommandLine line;
  command_line_start(&line, argc, argv, flags);
  const char *text = NULL;
  for (int id; (id = command_line_next(&line, &text)) != FLAG_END;) {
    switch (id) {
    case FLAG_OPERAND: {
      const uint64_t number = parse_number(text);
      if (count < MAX_NUMBERS)
        numbers[count] = number;
      count++;
      break;
    }
    case 'p':
      options.performance = true;
      break;
    case 'v':
      options.verbose = true;
      break;
    case 'd':
      options.debug = true;
      break;
    case 'j':
      options.json = true;
      break;
    case FLAG_SQRTS:
      options.sqrts = parse_sqrts(text);
      break;
    case FLAG_SEED:
      options.seed = parse_seed(text);
      break;
    case FLAG_COMMON:
    case FLAG_CURHST:
    case FLAG_HIRHST:
      options.common = id == FLAG_COMMON;
      options.random = WHERE_HOST;
      break;
    case FLAG_CURDEV:
    case FLAG_HIRDEV:
      options.common = false;
      options.random = WHERE_DEVICE;
      device_random_flag = id == FLAG_CURDEV ? "curdev" : "hirdev";
      break;
    case FLAG_RMBHST:
      options.rambo = WHERE_HOST;
      break;
    case FLAG_RMBDEV:
      options.rambo = WHERE_DEVICE;
      break;
    case FLAG_BRIDGE:
      options.bridge = true;
      break;
    case FLAG_HELP:
      print_usage();
      succeed();
    case FLAG_VERSION:
      print_version();
      succeed();
    default:
      USAGE_ERROR("%s", line.problem);
    }
  }
  set_numbers(&options, numbers, count);
  /* Other seeds would silently repeat the events of one of these. */
  if (options.common && (options.seed < 1 || options.seed > COMMON_SEEDS))
    die("--common takes a seed from 1 to %d", COMMON_SEEDS);
  options.kernel = line.kernel;
  if (options.common && options.kernel.values[KERNEL_RNG])
    die("--common and --rng each choose the generator: give one of them");
  if (!options.kernel.values[KERNEL_PROCESS])
    options.kernel.values[KERNEL_PROCESS] = DEFAULT_PROCESS;
  if (options.random == WHERE_DEVICE)
    options.device_flag = device_random_flag;
  else if (options.rambo == WHERE_DEVICE)
    options.device_flag = "rmbdev";
  return options;
}
