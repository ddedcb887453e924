#include "farm/merge_header.h"

#include "support/error.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MERGED_SEEDS "! merged with the seeds"

static const char *const result_names[RESULT_COUNT] = {
    "sigma_pb",          "error_pb",         "trials",         "unit_weight_pb",
    "overweight_events", "overweight_share", "largest_weight", "negative_events"};

/* ---- Lines */

typedef struct {
  const char *start, *end;
} Span;

static Span trim(Span span) {
  while (span.start < span.end && isspace((unsigned char)*span.start))
    span.start++;
  while (span.start < span.end && isspace((unsigned char)span.end[-1]))
    span.end--;
  return span;
}

/* The part of the span before the first of some characters. */
static Span before(Span span, const char *stops) {
  const char *end = span.start;
  while (end < span.end && !strchr(stops, *end))
    end++;
  return (Span){span.start, end};
}

static int length_of(Span span) {
  return (int)(span.end - span.start);
}

static bool starts_with(Span span, const char *word) {
  return span.start && (size_t)length_of(span) >= strlen(word) &&
         strncasecmp(span.start, word, strlen(word)) == 0;
}

static bool is_word(Span span, const char *word) {
  return starts_with(span, word) && (size_t)length_of(span) == strlen(word);
}

static const char *find_in(Span span, const char *words) {
  return span.start ? memmem(span.start, (size_t)length_of(span), words, strlen(words)) : NULL;
}

typedef enum { IN_HEADER, IN_SETTINGS, IN_RESULTS, IN_CARD_OF_RUN, IN_COMMANDS, IN_INFO } Element;

typedef enum {
  LINE_COMPARED,
  LINE_FREE, /* it may differ, and the first file's is kept */
  LINE_DROPPED,
  LINE_GRIDS,
  LINE_SEED,
  LINE_EVENTS,
  LINE_RESULT,
  LINE_ISEED,
  LINE_NEVENTS,
  LINE_INFO_EVENTS,
  LINE_INFO_SIGMA
} LineKind;

typedef struct {
  Span rest;
  Element element;
  /* The present line: without its end, then also without comment and outer blanks, and its parts.
   */
  Span whole, content, name, value;
  LineKind kind;
  int result;
} Lines;

static Lines lines_of(const Header *header) {
  return (Lines){.rest = {header->data, header->data + header->bytes}};
}

static LineKind classify_setting(Lines *lines) {
  const Span name = before(lines->content, "=");
  lines->name = trim(name);
  lines->value = trim((Span){name.end + (name.end < lines->content.end), lines->content.end});
  if (is_word(lines->name, result_names[RESULT_SIGMA]))
    lines->element = IN_RESULTS;
  for (lines->result = 0; lines->element == IN_RESULTS; lines->result++) {
    if (lines->result == RESULT_COUNT)
      return LINE_DROPPED;
    if (is_word(lines->name, result_names[lines->result]))
      return LINE_RESULT;
  }
  if (is_word(lines->name, "backend") || is_word(lines->name, "accuracy"))
    return LINE_FREE;
  return is_word(lines->name, "seed")     ? LINE_SEED
         : is_word(lines->name, "events") ? LINE_EVENTS
         : is_word(lines->name, "grids")  ? LINE_GRIDS
                                          : LINE_COMPARED;
}

static LineKind classify_run_setting(Lines *lines) {
  lines->content = trim(before(lines->content, "!"));
  const char *equals = memrchr(lines->content.start, '=', (size_t)length_of(lines->content));
  if (!equals)
    return length_of(lines->content) ? LINE_COMPARED : LINE_FREE;
  lines->name = trim((Span){equals + 1, lines->content.end});
  lines->value = trim((Span){lines->content.start, equals});
  if (is_word(lines->name, "run_tag") || is_word(lines->name, "gridpack") ||
      is_word(lines->name, "python_seed"))
    return LINE_FREE;
  return is_word(lines->name, "iseed")     ? LINE_ISEED
         : is_word(lines->name, "nevents") ? LINE_NEVENTS
                                           : LINE_COMPARED;
}

static bool enters_element(Lines *lines) {
  static const struct {
    const char *opening, *closing;
    Element element;
  } tags[] = {{"<sigmakin", "</sigmakin", IN_SETTINGS},
              {"<MGRunCard", "</MGRunCard", IN_CARD_OF_RUN},
              {"<MG5ProcCard", "</MG5ProcCard", IN_COMMANDS},
              {"<MGGenerationInfo", "</MGGenerationInfo", IN_INFO}};
  for (size_t k = 0; k < sizeof tags / sizeof *tags; k++) {
    const bool closes = find_in(lines->content, tags[k].closing);
    if (closes || starts_with(lines->content, tags[k].opening)) {
      lines->element = closes ? IN_HEADER : tags[k].element;
      return true;
    }
  }
  return false;
}

static LineKind classify(Lines *lines) {
  if (enters_element(lines))
    return LINE_COMPARED;
  if (lines->element == IN_INFO)
    return find_in(lines->whole, "Number of Events")         ? LINE_INFO_EVENTS
           : find_in(lines->whole, "Integrated weight (pb)") ? LINE_INFO_SIGMA
                                                             : LINE_DROPPED;
  if (!length_of(lines->content))
    return LINE_FREE;
  if (lines->element == IN_SETTINGS || lines->element == IN_RESULTS)
    return classify_setting(lines);
  if (lines->element == IN_CARD_OF_RUN)
    return classify_run_setting(lines);
  return lines->element == IN_COMMANDS && starts_with(lines->content, "output") ? LINE_FREE
                                                                                : LINE_COMPARED;
}

static bool lines_next(Lines *lines) {
  if (!length_of(lines->rest))
    return false;
  lines->whole = before(lines->rest, "\r\n");
  lines->rest.start = lines->whole.end;
  lines->rest.start += starts_with(lines->rest, "\r\n") ? 2 : length_of(lines->rest) > 0;
  lines->content = trim(before(lines->whole, "#"));
  lines->name = lines->value = (Span){lines->whole.end, lines->whole.end};
  lines->kind = classify(lines);
  return true;
}

/* ---- Reading */

static void read_seeds(Arena *arena, Span span, RunFacts *facts) {
  for (const char *at = span.start; at < span.end; at++) {
    char *end;
    if (!isdigit((unsigned char)*at))
      continue;
    PUSH(arena, facts->seeds, strtoull(at, &end, 10));
    at = end;
  }
}

/* MadGraph's iseed of 0 asks for an automatic seed. */
static void read_iseed(Arena *arena, const Lines *lines, RunFacts *facts) {
  if (strtoull(lines->value.start, NULL, 10) != 0)
    read_seeds(arena, lines->value, facts);
  const char *others = find_in(lines->whole, MERGED_SEEDS);
  if (others)
    read_seeds(arena, (Span){others, lines->whole.end}, facts);
}

static Normalisation read_norm(Span value) {
  value.start += length_of(value) && strchr("'\"", *value.start);
  return starts_with(value, "sum")    ? SUM_IS_SIGMA
         : starts_with(value, "unit") ? WEIGHTS_ARE_ONE
                                      : MEAN_IS_SIGMA;
}

RunFacts header_read_facts(Arena *arena, const Header *header) {
  RunFacts facts = {.norm = NORM_IS_UNKNOWN};
  for (Lines lines = lines_of(header); lines_next(&lines);) {
    if (lines.kind == LINE_SEED)
      read_seeds(arena, lines.value, &facts);
    if (lines.kind == LINE_ISEED && !facts.seeds.count)
      read_iseed(arena, &lines, &facts);
    if (lines.kind == LINE_RESULT)
      facts.results[lines.result] = strtod(lines.value.start, NULL);
    if (lines.element == IN_CARD_OF_RUN && is_word(lines.name, "event_norm"))
      facts.norm = read_norm(lines.value);
    facts.has_packed_grids |= lines.kind == LINE_GRIDS;
  }
  return facts;
}

/* ---- Comparing */

static Span next_word(Span *line) {
  const Span word = before(trim(*line), " \t");
  line->start = word.end;
  return word;
}

static bool words_agree(Span a, Span b) {
  if (length_of(a) == length_of(b) && memcmp(a.start, b.start, (size_t)length_of(a)) == 0)
    return true;
  char *first_end, *second_end;
  const double first = strtod(a.start, &first_end), second = strtod(b.start, &second_end);
  return length_of(a) && length_of(b) && first_end == a.end && second_end == b.end &&
         fabs(first - second) <= 1e-10 * fabs(first);
}

static bool lines_agree(Span a, Span b) {
  while (length_of(a) || length_of(b))
    if (!words_agree(next_word(&a), next_word(&b)))
      return false;
  return true;
}

/* Returns the next line that counts, or an empty one at the end. */
static Span next_compared(Lines *lines) {
  while (lines_next(lines))
    if (lines->kind == LINE_COMPARED)
      return lines->content;
  return lines->whole = lines->rest;
}

sk_status headers_compare(const Header *first, const Header *other, sk_error *error) {
  enum { MOST_SHOWN = 300 };
  Lines a = lines_of(first), b = lines_of(other);
  while (length_of(a.rest) || length_of(b.rest)) {
    if (lines_agree(next_compared(&a), next_compared(&b)))
      continue;
    const Span own = trim(b.whole), wanted = trim(a.whole);
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s was made with other settings than %s: it has '%.*s' in place of '%.*s'",
                other->file, first->file, (int)fmin(length_of(own), MOST_SHOWN), own.start,
                (int)fmin(length_of(wanted), MOST_SHOWN), wanted.start);
  }
  return SK_OK;
}

/* ---- Rewriting */

static void print_seeds(Text *text, const RunFacts *facts, int first, const char *separator) {
  for (int k = first; k < facts->seeds.count; k++)
    text_add(text, "%s%" PRIu64, k ? separator : "", facts->seeds.at[k]);
}

/* Prints a line without its end, or returns false to leave it out. */
static bool rewrite_line(Text *text, const Lines *lines, const RunFacts *facts) {
  const double result = lines->kind == LINE_RESULT ? facts->results[lines->result] : 0;
  if (lines->kind == LINE_DROPPED || isnan(result))
    return false;
  if (lines->kind == LINE_SEED) {
    text_add(text, "seed = ");
    print_seeds(text, facts, 0, ",");
  } else if (lines->kind == LINE_ISEED && facts->seeds.count > 1) {
    text_add(text, "%" PRIu64 " = iseed " MERGED_SEEDS, facts->seeds.at[0]);
    print_seeds(text, facts, 1, " ");
  } else if (lines->kind == LINE_EVENTS) {
    text_add(text, "events = %" PRIu64, facts->events);
  } else if (lines->kind == LINE_NEVENTS) {
    text_add(text, "%" PRIu64 " = nevents", facts->events);
  } else if (lines->kind == LINE_INFO_EVENTS) {
    text_add(text, "#  Number of Events        :       %" PRIu64, facts->events);
  } else if (lines->kind == LINE_INFO_SIGMA) {
    text_add(text, "#  Integrated weight (pb)  :       %.12e", facts->results[RESULT_SIGMA]);
  } else if (lines->kind == LINE_RESULT) {
    text_add(text, "%s = %.15g", result_names[lines->result], result);
  } else {
    text_add_bytes(text, lines->whole.start, (size_t)length_of(lines->whole));
  }
  return true;
}

void header_rewrite(Text *text, const Header *header, const RunFacts *facts) {
  for (Lines lines = lines_of(header); lines_next(&lines);)
    if (rewrite_line(text, &lines, facts))
      text_add_bytes(text, lines.whole.end, (size_t)(lines.rest.start - lines.whole.end));
}
