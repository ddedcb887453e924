#include "cli/check/options.h"

#include "cli/common/help.h"
#include "cli/common/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBERS = 5, COMMON_SEEDS = 2147483646 };

static void print_usage(void) {
  printf("Usage: %s [FLAG]... [BLOCKS THREADS] ITERATIONS\n"
         "       %s [FLAG]... BLOCKS THREADS ITERATIONS JSONDATE JSONRUN\n"
         "\n"
         "Times |M|^2 on random events. An iteration has BLOCKS x THREADS events.\n"
         "A lone number means iterations, of 1 x 32 events each. A leading 0 means octal.\n"
         "\n",
         program_name(), program_name());
  print_flags(IN_CHECK);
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

/* Of the flags that say where a step runs, such as --curhst and --curdev, the last one counts. */
static void set_places(CheckOptions *options) {
  const char *device_random_flag = NULL;
  for (int k = 0; k < options->flags.given_count; k++) {
    const OptionId id = options->flags.given[k].id;
    if (id == OPTION_COMMON || id == OPTION_CURHST || id == OPTION_HIRHST) {
      options->common = id == OPTION_COMMON;
      options->random = WHERE_HOST;
    } else if (id == OPTION_CURDEV || id == OPTION_HIRDEV) {
      options->common = false;
      options->random = WHERE_DEVICE;
      device_random_flag = option_name(id);
    } else if (id == OPTION_RMBHST || id == OPTION_RMBDEV) {
      options->rambo = id == OPTION_RMBHST ? WHERE_HOST : WHERE_DEVICE;
    }
  }
  if (options->random == WHERE_DEVICE)
    options->device_flag = device_random_flag;
  else if (options->rambo == WHERE_DEVICE)
    options->device_flag = option_name(OPTION_RMBDEV);
}

CheckOptions check_options_parse(int argc, char **argv) {
  uint64_t numbers[MAX_NUMBERS] = {0};
  int count = 0;
  CommandLine line;
  command_line_start(&line, IN_CHECK, argc, argv);
  const char *operand = NULL;
  for (int id; (id = command_line_next(&line, &operand)) != FLAG_END;) {
    if (id == FLAG_BAD)
      USAGE_ERROR("%s", line.problem);
    if (id == OPTION_HELP || id == OPTION_VERSION) {
      (id == OPTION_HELP ? print_usage : print_version)();
      succeed();
    }
    if (id == FLAG_OPERAND) {
      const uint64_t number = parse_number(operand);
      if (count < MAX_NUMBERS)
        numbers[count] = number;
      count++;
    }
  }
  const Flags *flags = &line.flags;
  CheckOptions options = {.flags = *flags,
                          .verbose = flag_value(flags, OPTION_VERBOSE).on,
                          .debug = flag_value(flags, OPTION_DEBUG).on,
                          .performance = flag_value(flags, OPTION_PERFORMANCE).on,
                          .json = flag_value(flags, OPTION_JSON).on,
                          .bridge = flag_value(flags, OPTION_BRIDGE).on,
                          .sqrts = flag_value(flags, OPTION_SQRTS).number,
                          .seed = flag_value(flags, OPTION_SEED).whole,
                          .blocks = 1,
                          .threads = 32};
  set_numbers(&options, numbers, count);
  set_places(&options);
  /* Other seeds would silently repeat the events of one of these. */
  if (options.common && (options.seed < 1 || options.seed > COMMON_SEEDS))
    die("--common takes a seed from 1 to %d", COMMON_SEEDS);
  if (options.common && flags->values[OPTION_RNG])
    die("--common and --rng each choose the generator: give one of them");
  return options;
}
