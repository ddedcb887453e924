/* Parses the numbers of <init> and <event> as a Fortran program would, since such programs write
 * most of them. Errors name a field as the Les Houches accord does. */
#include "lhe/read_numbers.h"

#include "support/error.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (int)(sizeof(array) / sizeof(array)[0])

enum { LONGEST_NUMBER = 60, HIGHEST_ELEMENTARY_CODE = 100 };

/* An optional number need not be finite: MadEvent's alpha_s is NaN at a very low scale. */
typedef enum { WHOLE, REAL, OPTIONAL } NumberType;

typedef struct {
  const char *name; /* as in the Les Houches accord */
  NumberType type;
} NumberField;

static bool ends_word(char byte) {
  return (unsigned char)byte <= ' ' || byte == '<' || byte == '#';
}

static void skip_blanks(NumberReader *numbers) {
  while (*numbers->text == ' ' || *numbers->text == '\t')
    numbers->text++;
}

static void skip_empty_lines(NumberReader *numbers) {
  for (;; numbers->text++) {
    skip_blanks(numbers);
    if (*numbers->text == '#')
      numbers->text += strcspn(numbers->text, "\r\n");
    if (*numbers->text != '\r' && *numbers->text != '\n')
      return;
    numbers->line += *numbers->text == '\n' || numbers->text[1] != '\n';
  }
}

double read_fortran_real(const char *text, const char **rest) {
  char *end;
  double value = strtod(text, &end);
  *rest = end;
  if (ends_word(*end) || end == text || end - text > LONGEST_NUMBER || !strchr("Dd+-", *end))
    return value;
  const char *digits = end + (*end == 'D' || *end == 'd');
  if (ends_word(*digits))
    return value;
  const long exponent = strtol(digits, &end, 10);
  char usual[2 * LONGEST_NUMBER], *stop;
  snprintf(usual, sizeof usual, "%.*se%ld", (int)(*rest - text), text, exponent);
  value = strtod(usual, &stop);
  *rest = *stop ? text : end;
  return value;
}

static bool read_number(NumberReader *numbers, NumberType type, double *value) {
  const bool whole = type == WHOLE;
  const char *rest = numbers->text;
  if (whole) {
    char *end;
    *value = (double)strtol(numbers->text, &end, 10);
    rest = end;
  }
  if (!ends_word(*rest))
    *value = read_fortran_real(numbers->text, &rest);
  if (!ends_word(*rest) || (type != OPTIONAL && !isfinite(*value)) ||
      (whole && (fabs(*value) >= INT_MAX || *value != (int)*value)))
    return false;
  numbers->text = rest;
  return true;
}

/* Reads `count` numbers from the next line that is not empty, and ignores the rest of it as Fortran
 * does. */
static sk_status read_line(NumberReader *numbers, const char *what, const NumberField *fields,
                           int count, double *values, sk_error *error) {
  skip_empty_lines(numbers);
  for (int k = 0; k < count; k++) {
    skip_blanks(numbers);
    if (ends_word(*numbers->text))
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "%s, line %" PRIu64 ": %s needs a line of %d numbers, and this one has %d",
                  numbers->name, numbers->line, what, count, k);
    if (!read_number(numbers, fields[k].type, &values[k])) {
      const size_t length = strcspn(numbers->text, " \t\r\n<");
      return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %" PRIu64 ": %s is '%.*s', not a %s number",
                  numbers->name, numbers->line, fields[k].name,
                  length < LONGEST_NUMBER ? (int)length : LONGEST_NUMBER, numbers->text,
                  fields[k].type == WHOLE ? "whole" : "finite");
    }
  }
  numbers->text += strcspn(numbers->text, "\r\n<");
  return SK_OK;
}

/* Whether the cross section is only a placeholder. A program that writes <init> before it knows the
 * value puts in -1, as POWHEG does, or 1 +- 1, as Sherpa does. The cross section of an interference
 * can be negative too, but is then not a whole number. */
static bool is_placeholder(double sigma, double uncertainty) {
  return !isfinite(sigma) || (sigma < 0 && sigma == floor(sigma)) ||
         (sigma == 1 && uncertainty == 1);
}

sk_status numbers_read_beams(NumberReader *numbers, InitBeams *beams, sk_error *error) {
  static const NumberField fields[] = {
      {"IDBMUP", WHOLE}, {"IDBMUP", WHOLE}, {"EBMUP", REAL},   {"EBMUP", REAL},   {"PDFGUP", WHOLE},
      {"PDFGUP", WHOLE}, {"PDFSUP", WHOLE}, {"PDFSUP", WHOLE}, {"IDWTUP", WHOLE}, {"NPRUP", WHOLE}};
  double values[LENGTH(fields)];
  TRY(read_line(numbers, "<init>", fields, LENGTH(fields), values, error));
  memcpy(beams->numbers, values, sizeof beams->numbers);
  beams->processes = (int)values[INIT_BEAM_NUMBERS];
  return SK_OK;
}

sk_status numbers_read_process(NumberReader *numbers, InitProcess *process, sk_error *error) {
  static const NumberField fields[] = {
      {"XSECUP", OPTIONAL}, {"XERRUP", OPTIONAL}, {"XMAXUP", OPTIONAL}, {"LPRUP", WHOLE}};
  double values[LENGTH(fields)];
  TRY(read_line(numbers, "each process of <init>", fields, LENGTH(fields), values, error));
  *process = (InitProcess){values[0], values[1], values[2], (int)values[3]};
  return SK_OK;
}

sk_status numbers_read_init(NumberReader *numbers, LheHead *head, sk_error *error) {
  InitBeams beams;
  TRY(numbers_read_beams(numbers, &beams, error));
  head->has_hadron_beam =
      fmax(fabs(beams.numbers[0]), fabs(beams.numbers[1])) > HIGHEST_ELEMENTARY_CODE;
  head->weighting = (int)beams.numbers[INIT_BEAM_NUMBERS - 1];
  head->processes = beams.processes;
  for (int left = head->processes; left > 0; left--) {
    InitProcess process;
    TRY(numbers_read_process(numbers, &process, error));
    head->sigma_pb += is_placeholder(process.sigma, process.error) ? NAN : process.sigma;
  }
  if (head->sigma_pb == 0) /* a file with events cannot have a cross section of 0 */
    head->sigma_pb = NAN;
  return SK_OK;
}

const char *numbers_find_weight(NumberReader numbers) {
  skip_empty_lines(&numbers);
  for (int word = 0; word < 2; word++) {
    while (!ends_word(*numbers.text))
      numbers.text++;
    skip_blanks(&numbers);
  }
  return numbers.text;
}

sk_status numbers_read_event(NumberReader *numbers, Arena *arena, LheBlock *block, LheEvent *event,
                             sk_error *error) {
  static const NumberField common[] = {{"NUP", WHOLE},       {"IDPRUP", WHOLE},
                                       {"XWGTUP", REAL},     {"SCALUP", OPTIONAL},
                                       {"AQEDUP", OPTIONAL}, {"AQCDUP", OPTIONAL}};
  static const NumberField particle[] = {{"IDUP", WHOLE},   {"ISTUP", WHOLE},  {"MOTHUP", WHOLE},
                                         {"MOTHUP", WHOLE}, {"ICOLUP", WHOLE}, {"ICOLUP", WHOLE},
                                         {"px", REAL},      {"py", REAL},      {"pz", REAL},
                                         {"E", REAL},       {"m", REAL},       {"VTIMUP", OPTIONAL},
                                         {"SPINUP", REAL}};
  double x[LENGTH(particle)];
  TRY(read_line(numbers, "an event", common, LENGTH(common), x, error));
  event->first = block->particles.count;
  event->count = (int)x[0];
  event->process = (int)x[1];
  event->weight = x[2];
  event->alpha_s = isfinite(x[5]) ? x[5] : -1;
  if (event->count < 1)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %" PRIu64 ": the event has %d particles",
                numbers->name, numbers->line, event->count);
  for (int k = 0; k < event->count; k++) {
    TRY(read_line(numbers, "each of the event's particles", particle, LENGTH(particle), x, error));
    PUSH(arena, block->particles,
         (LheParticle){.pdg = (int)x[0],
                       .status = (int)x[1],
                       .mother = x[2] >= 1 && x[2] <= event->count ? (int)x[2] - 1 : -1,
                       .momentum = {x[9], x[6], x[7], x[8]},
                       .mass = x[10],
                       .spin = x[12]});
  }
  return SK_OK;
}
