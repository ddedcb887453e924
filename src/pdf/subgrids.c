#include "pdf/subgrids.h"

#include "pdf/axis.h"

#include <math.h>

#define SEPARATOR "---"

/* Interpolation cannot overflow on values up to this size. */
static const double largest_value = 1e100;

/* Real grids have a few hundred knots on an axis, and less than a million values. */
enum { MOST_KNOTS = 10000, MOST_VALUES = 1 << 24 };

static sk_status read_header(PdfSource *source, Arena *arena, Metadata *metadata, sk_error *error) {
  /* pdf_source_line overwrites line ends, so the header is copied first. */
  const size_t most = strnlen(source->rest, PDF_MOST_METADATA_MIB << 20);
  const char *start = source->rest, *header = arena_copy(arena, start, most), *line;
  while ((line = pdf_source_line(source)) && (size_t)(line - start) <= most &&
         strcmp(line, SEPARATOR) != 0) {
  }
  if (!line)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is cut off, or is not an LHAPDF 6 grid file: it has no line '" SEPARATOR "'",
                source->path);
  if ((size_t)(line - start) > most)
    return FAIL(error, SK_ERROR_LIMIT,
                "%s is not an LHAPDF 6 grid file, or its header is larger than %d MiB: no line "
                "'" SEPARATOR "' ends it",
                source->path, PDF_MOST_METADATA_MIB);
  TRY(metadata_add(metadata, source->path, header, (size_t)(line - start), error));
  int format;
  return metadata_choice(metadata, "Format", "lhagrid1", &format, error);
}

static sk_status refuse_end(const PdfSource *source, const char *missing, sk_error *error) {
  return FAIL_IN_SOURCE(source, error, "the file is cut off: it ends without %s", missing);
}

/* Columns of fixed width may touch, as in 1.0e+00-2.0e+00 and, in CT14qed, 0.0e+000.0e+00. */
static size_t number_length(const char *text) {
  const size_t mantissa = strcspn(text, " eEdD"), end = mantissa + strlen("e+00");
  /* Where all columns touch, looking for the next blank would pass the whole line each time. */
  const bool touches = strnlen(text, end + 2) == end + 2 && !memchr(text, ' ', end + 2) &&
                       strchr("+-", text[mantissa + 1]) &&
                       (text[end] == '-' || text[end + 1] == '.');
  return touches ? end : strcspn(text, " ");
}

static sk_status add_numbers(const PdfSource *source, const char *line, Arena *arena,
                             PdfNumbers *numbers, sk_error *error) {
  for (size_t length; (length = number_length(line)); line += length + strspn(line + length, " ")) {
    double number;
    if (!pdf_parse_number(line, length, &number) || fabs(number) > largest_value)
      return FAIL_IN_SOURCE(source, error, "'%.*s' is not a usable number",
                            length < 40 ? (int)length : 40, line);
    PUSH(arena, *numbers, number);
  }
  return SK_OK;
}

/* Whether the last line taken is the file's last, and may have lost its end. */
static bool may_be_cut(const PdfSource *source) {
  return !*source->rest && source->lacks_line_end;
}

static sk_status read_numbers(PdfSource *source, const char *what, Arena *arena,
                              PdfNumbers *numbers, sk_error *error) {
  const char *line = pdf_source_line(source);
  if (line && strcmp(line, SEPARATOR) == 0)
    return FAIL_IN_SOURCE(source, error, "the subgrid ends without %s", what);
  if (!line || may_be_cut(source))
    return refuse_end(source, what, error);
  return add_numbers(source, line, arena, numbers, error);
}

static sk_status check_knots(const PdfSource *source, const char *name, PdfNumbers knots,
                             int fewest, sk_error *error) {
  if (knots.count < fewest)
    return FAIL_IN_SOURCE(source, error, "a subgrid needs at least %d knots in %s", fewest, name);
  const int bad = first_bad_knot(knots);
  if (bad >= 0)
    return FAIL_IN_SOURCE(source, error,
                          "the knots in %s must be positive and rise, but number %d is %.9g", name,
                          bad + 1, knots.at[bad]);
  return SK_OK;
}

static sk_status match_first(const PdfSource *source, const char *what, PdfNumbers found,
                             PdfNumbers *first, sk_error *error) {
  if (!first->count)
    *first = found;
  bool same = found.count == first->count;
  for (int i = 0; same && i < found.count; i++)
    same = found.at[i] == first->at[i];
  return same ? SK_OK
              : FAIL_IN_SOURCE(source, error, "the %s differ from the first subgrid's", what);
}

static sk_status read_x(PdfSource *source, Arena *arena, Subgrids *subgrids, sk_error *error) {
  PdfNumbers x = {0};
  TRY(read_numbers(source, "all its knots in x", arena, &x, error));
  TRY(check_knots(source, "x", x, 4, error));
  return match_first(source, "knots in x", x, &subgrids->x, error);
}

static sk_status read_q(PdfSource *source, Arena *arena, PdfNumbers *all, sk_error *error) {
  PdfNumbers q = {0};
  TRY(read_numbers(source, "all its knots in Q", arena, &q, error));
  TRY(check_knots(source, "Q", q, 2, error));
  if (all->count && q.at[0] != all->at[all->count - 1])
    return FAIL_IN_SOURCE(source, error,
                          "the subgrid starts at Q = %.9g, but the one before ends at %.9g",
                          q.at[0], all->at[all->count - 1]);
  for (int i = 0; i < q.count; i++)
    PUSH(arena, *all, q.at[i]);
  return SK_OK;
}

static sk_status read_flavours(PdfSource *source, Arena *arena, Subgrids *subgrids,
                               sk_error *error) {
  PdfNumbers codes = {0};
  TRY(read_numbers(source, "all its flavours", arena, &codes, error));
  if (codes.count > PDF_MOST_FLAVOURS)
    return FAIL_IN_SOURCE(source, error, "more than %d flavours", PDF_MOST_FLAVOURS);
  for (int i = 0; i < codes.count; i++) {
    if (codes.at[i] != floor(codes.at[i]))
      return FAIL_IN_SOURCE(source, error, "%.9g is not a flavour's PDG code", codes.at[i]);
    if (codes.at[i] == 0)
      codes.at[i] = 21;
    for (int j = 0; j < i; j++)
      if (codes.at[j] == codes.at[i])
        return FAIL_IN_SOURCE(source, error, "flavour %.9g is listed twice", codes.at[i]);
  }
  return match_first(source, "flavours", codes, &subgrids->flavours, error);
}

static sk_status read_values(PdfSource *source, long long rows, int flavours, Arena *arena,
                             PdfNumbers *values, sk_error *error) {
  for (long long row = 0; row < rows; row++) {
    const int before = values->count;
    TRY(read_numbers(source, "all its values", arena, values, error));
    if (values->count - before != flavours)
      return FAIL_IN_SOURCE(source, error, "%d values for %d flavours", values->count - before,
                            flavours);
  }
  const char *line = pdf_source_line(source);
  if (!line)
    return SK_OK; /* many of Pythia's grids have no separator at their end */
  if (may_be_cut(source) && strcmp(line, SEPARATOR) != 0)
    return refuse_end(source, "a line '" SEPARATOR "'", error);
  if (strcmp(line, SEPARATOR) != 0)
    return FAIL_IN_SOURCE(source, error, "expected '" SEPARATOR "' after the subgrid's %lld rows",
                          rows);
  return SK_OK;
}

static bool at_end(const PdfSource *source) {
  const char *text = source->rest + strspn(source->rest, " \n");
  while (*text == '#') {
    text = strchr(text, '\n');
    text += strspn(text, " \n");
  }
  return !*text;
}

/* A file that is cut off between two subgrids looks whole, but ends at a quark's mass. The test is
 * loose, because a set's QMax is not always exact. */
static sk_status check_range(const PdfSource *source, Metadata *metadata, double last_q,
                             sk_error *error) {
  double stated = last_q;
  TRY(metadata_number(metadata, "QMax", &stated, error));
  if (last_q < 200 && stated > 2 * last_q)
    return FAIL_IN_SOURCE(source, error, "the file is cut off: it ends at Q = %g, but QMax is %g",
                          last_q, stated);
  return SK_OK;
}

static sk_status check_size(const PdfSource *source, const Subgrids *subgrids, sk_error *error) {
  const int x = subgrids->x.count, q = subgrids->q.count, flavours = subgrids->flavours.count;
  if (x <= MOST_KNOTS && q <= MOST_KNOTS && (long long)x * q * flavours <= MOST_VALUES)
    return SK_OK;
  return FAIL(
      error, SK_ERROR_LIMIT,
      "%s, line %d: the grid has %d knots in x, %d in Q and %d flavours, and the limits are "
      "%d knots on an axis and %d values",
      source->path, source->line, x, q, flavours, MOST_KNOTS, MOST_VALUES);
}

sk_status subgrids_read(PdfSource *source, Arena *arena, Metadata *metadata, Subgrids *subgrids,
                        sk_error *error) {
  TRY(read_header(source, arena, metadata, error));
  do {
    Subgrid part = {.first_q = subgrids->q.count};
    TRY(read_x(source, arena, subgrids, error));
    TRY(read_q(source, arena, &subgrids->q, error));
    TRY(read_flavours(source, arena, subgrids, error));
    TRY(check_size(source, subgrids, error));
    part.q_count = subgrids->q.count - part.first_q;
    TRY(read_values(source, (long long)subgrids->x.count * part.q_count, subgrids->flavours.count,
                    arena, &part.values, error));
    PUSH(arena, subgrids->parts, part);
  } while (!at_end(source));
  return check_range(source, metadata, subgrids->q.at[subgrids->q.count - 1], error);
}
