/* Events that are made up here, as Les Houches text and in checkpoints. */
#include "fixture.h"
#include "generate/files/checkpoint.h"
#include "lhe/write.h"
#include "model/card.h"
#include "models.h"

#include <unistd.h>

static sk_error error;

/* g g > t g, t > b w+, w+ > e+ ve; the writer does not mind that it is unphysical. */
static const Event chain = {
    .weight = 1.5,
    .scale = 91.188,
    .alpha_s = 0.118,
    .leg_count = 6,
    .resonance_count = 2,
    .legs = {{21, 1, {501, 502}, 0, {100, 0, 0, 100}},
             {21, -1, {502, 503}, 0, {50, 0, 0, -50}},
             {5, -1, {501, 0}, 4.7, {20, -3, 0, 0}},
             {-11, 1, {0, 0}, 0, {40, 0, 40, 0}},
             {12, -1, {0, 0}, 0, {10, 3, -10, 0}},
             {21, 1, {504, 503}, 0, {9.99999999999999, 1e-120, -0.0, 1e-3}}},
    .resonances = {{0x1c, 6, {501, 0}}, {0x18, 24, {0, 0}}}};

static void an_event_has_its_mothers_and_sums(void) {
#define ZERO " +0.000000000000e+00"
  static const char expected[] =
      "<event>\n"
      " 8 1 +3.000000000000e+00 +9.118800000000e+01 -1.000000000000e+00 +1.180000000000e-01\n"
      "   21 -1  0  0 501 502" ZERO ZERO " +1.000000000000e+02 +1.000000000000e+02" ZERO
      " 0.0  1.0\n"
      "   21 -1  0  0 502 503" ZERO ZERO " -5.000000000000e+01 +5.000000000000e+01" ZERO
      " 0.0 -1.0\n"
      "    6  2  1  2 501   0" ZERO " +3.000000000000e+01" ZERO
      " +7.000000000000e+01 +6.324555320337e+01 0.0  9.0\n"
      "   24  2  3  3   0   0 +3.000000000000e+00 +3.000000000000e+01" ZERO
      " +5.000000000000e+01 +3.988734135036e+01 0.0  9.0\n"
      "    5  1  3  3 501   0 -3.000000000000e+00" ZERO ZERO
      " +2.000000000000e+01 +4.700000000000e+00 0.0 -1.0\n"
      "  -11  1  4  4   0   0" ZERO " +4.000000000000e+01" ZERO " +4.000000000000e+01" ZERO
      " 0.0  1.0\n"
      "   12  1  4  4   0   0 +3.000000000000e+00 -1.000000000000e+01" ZERO
      " +1.000000000000e+01" ZERO " 0.0 -1.0\n"
      "   21  1  1  2 504 503 +1.000000000000e-120" ZERO
      " +1.000000000000e-03 +1.000000000000e+01" ZERO " 0.0  1.0\n"
      "</event>\n";
  char text[MOST_EVENT_BYTES];
  text[write_event(&chain, 1, 2, NAN, NULL, text)] = '\0';
  CHECK_MESSAGE(strcmp(text, expected) == 0, "%s", text);
}

static void check_digits(double number) {
  Event event = chain;
  event.scale = number;
  char text[MOST_EVENT_BYTES], found[32];
  text[write_event(&event, 1, 1, 1, NULL, text)] = '\0';
  CHECK(sscanf(text, "<event> %*s %*s %*s %31s", found) == 1);
  CHECK_MESSAGE(found[1] != '0' && found[2] == '.' && found[15] == 'e', "%s", found);
  const double last_digit = pow(10, (double)strtol(found + 16, NULL, 10) - 12);
  CHECK_MESSAGE(fabs(strtod(found, NULL) - number) < 0.55 * last_digit, "%.17g: %s", number, found);
}

static void numbers_of_any_size_keep_thirteen_digits(void) {
  const double mantissas[] = {1, 1 - 2e-16, 1 - 4e-14, 1 - 6e-14, 1 + 1e-12, -1.2345678901234, 7.7};
  for (size_t k = 0; k < LENGTH(mantissas); k++) {
    for (int exponent = -290; exponent < 300; exponent++)
      check_digits(mantissas[k] * pow(10, exponent));
    for (int exponent = -70; exponent < 70; exponent++)
      check_digits(ldexp(mantissas[k], exponent));
  }
}

static void check_integer(int number) {
  Event event = chain;
  event.legs[0].pdg = event.legs[0].tags[0] = number;
  char text[MOST_EVENT_BYTES], header[32], line[64];
  text[write_event(&event, number, 1, 1, NULL, text)] = '\0';
  snprintf(header, sizeof header, "<event>\n 8 %d +", number);
  snprintf(line, sizeof line, "\n %4d -1  0  0 %3d 502 +", number, number);
  CHECK_MESSAGE(strstr(text, header) && strstr(text, line), "%d: %s", number, text);
}

static void integers_are_written_as_printf_would(void) {
  for (int number = -1100; number <= 1100; number++)
    check_integer(number);
  check_integer(-1000022);
  check_integer(INT32_MAX);
}

/* The same event as a merged sample has it. */
static Event merged_chain(void) {
  Event event = chain;
  for (int leg = 2; leg < event.leg_count; leg++)
    event.legs[leg].merging_scale = leg == 5 ? 25 : 13000;
  event.scales = (EventScales){.renormalisation = 70,
                               .strong_power = 2,
                               .emission_count = 1,
                               .emissions = {25},
                               .densities = {{2, {21, -2}, {0.5, 0.25}, {25, 80}}}};
  return event;
}

static void scales_and_weights_follow_the_particles(void) {
  static const char expected[] =
      " 0.0  1.0\n"
      "<scales pt_clust_5=\"+1.3000000e+04\" pt_clust_6=\"+1.3000000e+04\" "
      "pt_clust_7=\"+1.3000000e+04\" pt_clust_8=\"+2.5000000e+01\"></scales>\n"
      "<mgrwt>\n<rscale> 2 +7.000000000000e+01</rscale>\n<asrwt> 1 +2.500000000000e+01</asrwt>\n"
      "<pdfrwt beam=\"1\"> 2 21 -2 +5.000000000000e-01 +2.500000000000e-01 +2.500000000000e+01 "
      "+8.000000000000e+01</pdfrwt>\n<pdfrwt beam=\"2\"> 0</pdfrwt>\n"
      "<totfact> +4.000000000000e+00</totfact>\n</mgrwt>\n"
      "<rwgt>\n<wgt id='1'> +1.5000000e+00 </wgt>\n<wgt id='b'> -1.0000000e+01 </wgt>\n</rwgt>\n"
      "</event>\n";
  const Event event = merged_chain();
  const WeightRow row = {2, (const char *[]){"1", "b"}, (double[]){0.5, -3.333333333}, true, 4};
  char text[2 * MOST_EVENT_BYTES];
  text[write_event(&event, 1, 2, 1, &row, text)] = '\0';
  CHECK_MESSAGE(strstr(text, expected), "%s", text);
}

static void the_card_reads_back_exactly(void) {
  Parameters parameters = parameters_default(sm());
  CHECK_OK(parameters_set(&parameters, "MT", 172 + 1 / 3.0, &error));
  CHECK_OK(parameters_set(&parameters, "MC", 1.27, &error));
  parameters.value[sm_parameter("WH")] = NAN;
  const Preamble preamble = {.commands = "generate g g > t t~ QED<=2\n",
                             .settings = "pdf = </slha>&\xff\n",
                             .results = "",
                             .parameters = &parameters};
  char *text;
  CHECK_OK(write_preamble(&preamble, &text, &error));
  CHECK(strstr(text, "pdf = &lt;/slha&gt;&amp;?\n"));
  static Card card;
  CHECK_OK(card_read(sm(), fixture_file("header.lhe", text).text, &card, &error));
  free(text);
  CHECK(card.warning_count == 0 && isnan(card.parameters.value[sm_parameter("WH")]));
  for (int id = 0; id < sm()->parameter_count; id++)
    CHECK(id == sm_parameter("WH") || card.parameters.value[id] == parameters.value[id]);
}

/* Round `number` has that many events, which after the first are merged. */
static void write_round(Checkpoint *checkpoint, uint64_t number) {
  Round *round = malloc(sizeof *round + number * sizeof(Event));
  CHECK(round);
  *round = (Round){.estimate = {1.5, 0.25, 1ULL << 40, 7}, .count = number};
  for (uint64_t k = 0; k < number; k++)
    round->events[k] = k ? merged_chain() : chain;
  CHECK_OK(checkpoint_write(checkpoint, round, &error));
  free(round);
}

static uint64_t read_rounds(Checkpoint *checkpoint) {
  char expected[MOST_EVENT_BYTES], found[MOST_EVENT_BYTES];
  for (uint64_t number = 0;; number++) {
    const Round *round;
    CHECK_OK(checkpoint_read(checkpoint, &round, &error));
    if (!round)
      return number;
    CHECK(round->count == number && round->estimate.trials == 1ULL << 40);
    for (uint64_t k = 0; k < number; k++) {
      const Event event = k ? merged_chain() : chain;
      const WeightRow row = {.has_scales = k > 0};
      const size_t length = write_event(&event, 1, 1, 1, &row, expected);
      CHECK(write_event(&round->events[k], 1, 1, 1, &row, found) == length &&
            memcmp(found, expected, length) == 0);
    }
  }
}

/* Returns the rounds that were there. */
static uint64_t complete(const char *output, const char *settings) {
  Checkpoint *checkpoint;
  CHECK_OK(checkpoint_open(sm(), output, settings, &checkpoint, &error));
  const uint64_t found = read_rounds(checkpoint);
  for (uint64_t number = found; number < 3; number++)
    write_round(checkpoint, number);
  checkpoint_rewind(checkpoint);
  CHECK(read_rounds(checkpoint) == 3);
  checkpoint_close(checkpoint, true);
  return found;
}

static void check_holds(const char *path, Bytes expected) {
  Bytes found;
  CHECK(file_read(path, 1 << 20, &found));
  CHECK(found.size == expected.size && memcmp(found.data, expected.data, found.size) == 0);
  free(found.data);
}

static void a_torn_or_damaged_round_is_made_again(void) {
  const Path output = fixture_path("torn"), path = fixture_path("torn.checkpoint");
  Bytes whole;
  CHECK(complete(output.text, "seed = 1\n") == 0 && file_read(path.text, 1 << 20, &whole));
  CHECK(complete(output.text, "seed = 1\n") == 3);
  uint64_t most = 0;
  for (size_t size = 0; size < whole.size; size += size < 100 ? 1 : 13) {
    CHECK(truncate(path.text, (off_t)size) == 0);
    const uint64_t found = complete(output.text, "seed = 1\n");
    CHECK(found >= most);
    most = found;
    check_holds(path.text, whole);
  }
  CHECK(most == 2);
  for (size_t place = 43; place < whole.size; place += 7) {
    ((char *)whole.data)[place] ^= 4;
    CHECK(file_write(path.text, &whole, 1));
    ((char *)whole.data)[place] ^= 4;
    CHECK(complete(output.text, "seed = 1\n") < 3);
    check_holds(path.text, whole);
  }
  free(whole.data);
}

static void another_runs_checkpoint_is_left_alone(void) {
  const Path output = fixture_path("other"), path = fixture_path("other.checkpoint");
  Checkpoint *first, *second;
  CHECK_OK(checkpoint_open(sm(), output.text, "without rounds = 1\n", &first, &error));
  CHECK_FAILS(checkpoint_open(sm(), output.text, "", &second, &error), SK_ERROR_IO, "another run");
  checkpoint_close(first, true);

  Bytes whole;
  CHECK(complete(output.text, "a = 1\nseed = 1\n") == 0 && file_read(path.text, 1 << 20, &whole));
  CHECK_FAILS(checkpoint_open(sm(), output.text, "a = 1\nseed = 12\n", &second, &error),
              SK_ERROR_ARGUMENT, "'seed = 1', not 'seed = 12'");
  check_holds(path.text, whole);
  const struct {
    size_t place;
    sk_status status;
    const char *words;
  } changes[] = {{32, SK_ERROR_IO, "damaged"},
                 {20, SK_ERROR_ARGUMENT, "version 3"},
                 {0, SK_ERROR_ARGUMENT, "not a checkpoint"}};
  for (size_t k = 0; k < LENGTH(changes); k++) {
    ((char *)whole.data)[changes[k].place] = '3';
    CHECK(file_write(path.text, &whole, 1));
    CHECK_FAILS(checkpoint_open(sm(), output.text, "a = 1\nseed = 1\n", &second, &error),
                changes[k].status, changes[k].words);
    check_holds(path.text, whole);
  }
  free(whole.data);
}

int main(void) {
  RUN(an_event_has_its_mothers_and_sums);
  RUN(numbers_of_any_size_keep_thirteen_digits);
  RUN(integers_are_written_as_printf_would);
  RUN(scales_and_weights_follow_the_particles);
  RUN(the_card_reads_back_exactly);
  RUN(a_torn_or_damaged_round_is_made_again);
  RUN(another_runs_checkpoint_is_left_alone);
  return 0;
}
