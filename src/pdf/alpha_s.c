#include "pdf/alpha_s.h"

#include "lanes/elementary.h"
#include "pdf/axis.h"
#include "pdf/running.h"
#include "support/bits.h"
#include "support/error.h"

#include <float.h>

#define TYPE "AlphaS_Type"
#define KNOTS "AlphaS_Qs"
#define VALUES "AlphaS_Vals"

typedef struct {
  Metadata *metadata;
  Arena *arena;
  PdfNumbers *table;
  PdfGrid *grid;
} AlphaSBuilder;

typedef struct {
  char text[40];
} KeyName;

/* ---- Values at knots */

static sk_status read_knots(const AlphaSBuilder *builder, PdfNumbers *knots, sk_error *error) {
  TRY(metadata_numbers(builder->metadata, KNOTS, builder->arena, knots, error));
  if (knots->count < 2 || first_bad_knot(*knots) >= 0)
    return metadata_refuse(builder->metadata, KNOTS,
                           "must be two or more positive numbers that rise", error);
  return SK_OK;
}

static void add_cubics(const AlphaSBuilder *builder, PdfNumbers knots, const double *values) {
  PdfGrid *grid = builder->grid;
  grid->alpha_s_kind = PDF_ALPHA_S_CUBIC;
  grid->alpha_s =
      axis_add_knots(builder->arena, builder->table, squares_of(builder->arena, knots), 1);
  for (int i = 0, cell = 0; i + 1 < knots.count; i++) {
    if (knots.at[i] == knots.at[i + 1])
      continue;
    double *record = axis_record(&grid->alpha_s, *builder->table, cell);
    if (cell++ == 0)
      grid->alpha_s_power =
          portable_log(values[i + 1] / values[i]) * record[PDF_CELL_INVERSE_WIDTH];
    const double below = record[PDF_CELL_BELOW], above = record[PDF_CELL_ABOVE];
    const double rise = values[i + 1] - values[i];
    const double lower = below > 0 ? rise / 2 + below * (values[i] - values[i - 1]) : rise;
    const double upper = above > 0 ? rise / 2 + above * (values[i + 2] - values[i + 1]) : rise;
    double *coefficients = record + PDF_CELL_DATA;
    coefficients[0] = values[i];
    coefficients[1] = lower;
    coefficients[2] = 3 * rise - 2 * lower - upper;
    coefficients[3] = lower + upper - 2 * rise;
  }
}

static sk_status add_interpolated(const AlphaSBuilder *builder, sk_error *error) {
  Metadata *metadata = builder->metadata;
  if (!metadata_has(metadata, KNOTS) || !metadata_has(metadata, VALUES))
    return metadata_refuse(metadata, TYPE, "ipol needs " KNOTS " and " VALUES, error);
  PdfNumbers knots = {0}, values = {0};
  TRY(read_knots(builder, &knots, error));
  TRY(metadata_numbers(metadata, VALUES, builder->arena, &values, error));
  bool valid = values.count == knots.count;
  for (int i = 0; i < values.count; i++)
    valid &= knot_in_range(values.at[i]);
  if (!valid)
    return metadata_refuse(metadata, VALUES, "needs a positive number for each of " KNOTS, error);
  add_cubics(builder, knots, values.at);
  return SK_OK;
}

/* ---- The flavour scheme. Keys with the prefix AlphaS_ override those without. */

static KeyName key_of(const char *prefix, const char *stem, const char *quark) {
  KeyName key;
  snprintf(key.text, sizeof key.text, "%s%s%s", prefix, stem, quark);
  return key;
}

static const char *const quark_names[] = {"", "Down", "Up", "Strange", "Charm", "Bottom", "Top"};

/* Reads one key for each quark, such as its mass. With `all`, the keys are ignored unless all six
 * quarks have one: as in LHAPDF, only the masses have defaults. */
static sk_status read_quarks(Metadata *metadata, const char *prefix, const char *stem, bool all,
                             double *numbers, sk_error *error) {
  for (int quark = 1; all && quark <= QUARKS; quark++)
    if (!metadata_has(metadata, key_of(prefix, stem, quark_names[quark]).text))
      return SK_OK;
  for (int quark = 1; quark <= QUARKS; quark++) {
    const KeyName key = key_of(prefix, stem, quark_names[quark]);
    TRY(metadata_number(metadata, key.text, &numbers[quark], error));
    if (quark > 3)
      TRY(metadata_positive(metadata, key.text, &numbers[quark], error));
    numbers[quark] = fmax(fabs(numbers[quark]), 1e-10);
  }
  return SK_OK;
}

static sk_status read_running(Metadata *metadata, Running *running, bool *fixed, sk_error *error) {
  *running = (Running){
      .loops = MOST_LOOPS, .most_flavours = 5, .mass = {0, 0.005, 0.002, 0.1, 1.29, 4.19, 172.9}};
  TRY(metadata_integer(metadata, "AlphaS_OrderQCD", 1, MOST_LOOPS, &running->loops, error));
  TRY(read_quarks(metadata, "", "M", false, running->mass, error));
  TRY(read_quarks(metadata, "AlphaS_", "M", true, running->mass, error));
  memcpy(running->threshold, running->mass, sizeof running->mass);
  int scheme = 0;
  for (int specific = 0; specific <= 1; specific++) {
    const char *prefix = specific ? "AlphaS_" : "";
    TRY(read_quarks(metadata, prefix, "Threshold", true, running->threshold, error));
    TRY(metadata_choice(metadata, key_of(prefix, "FlavorScheme", "").text, "variable, fixed",
                        &scheme, error));
    TRY(metadata_integer(metadata, key_of(prefix, "NumFlavors", "").text, 3, QUARKS,
                         &running->most_flavours, error));
  }
  *fixed = scheme == 1;
  running->fewest_flavours = *fixed ? running->most_flavours : 0;
  return SK_OK;
}

/* ---- The differential equation */

static int compare_numbers(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* LHAPDF's default knots. They are denser below the Z mass, and hold the threshold of each heavy
 * quark twice. */
static PdfNumbers default_knots(const Running *running, double z_mass, Arena *arena) {
  PdfNumbers all = {0}, knots = {0};
  for (int tenths = 1; tenths < 10; tenths++)
    PUSH(arena, all, tenths / 10.);
  for (int quarters = 4; quarters < 4 * 2000; quarters++)
    if (quarters / 4. < z_mass || quarters % (quarters < 4 * 1000 ? 4 * 4 : 4 * 50) == 0)
      PUSH(arena, all, quarters / 4.);
  for (int quark = 4; quark <= QUARKS; quark++)
    for (int side = 0; side < 2; side++)
      PUSH(arena, all, running->threshold[quark]);
  qsort(all.at, (size_t)all.count, sizeof *all.at, compare_numbers);
  for (int i = 0; i < all.count; i++) {
    const bool close = i > 0 && !knots_rise(knots.at[knots.count - 1], all.at[i]);
    const double knot = close ? knots.at[knots.count - 1] : all.at[i];
    if (knots.count < 2 || knot != knots.at[knots.count - 2])
      PUSH(arena, knots, knot);
  }
  return knots;
}

bool alpha_s_add_solution(PdfNumbers knots, PdfNumbers values, Arena *arena, PdfNumbers *table,
                          PdfGrid *grid) {
  int first = knots.count;
  while (first > 0 && isfinite(values.at[first - 1]))
    first--;
  if (first == knots.count || knots.at[first] == knots.at[knots.count - 1])
    return false;
  add_cubics(&(AlphaSBuilder){NULL, arena, table, grid},
             (PdfNumbers){.at = knots.at + first, .count = knots.count - first}, values.at + first);
  return true;
}

static sk_status add_solved(const AlphaSBuilder *builder, sk_error *error) {
  Metadata *metadata = builder->metadata;
  Running running;
  bool fixed;
  TRY(read_running(metadata, &running, &fixed, error));
  double z_mass = 91.1876, alpha_s = 0;
  TRY(metadata_positive(metadata, "MZ", &z_mass, error));
  double q = z_mass;
  if (metadata_has(metadata, "AlphaS_Reference") &&
      metadata_has(metadata, "AlphaS_MassReference")) {
    TRY(metadata_positive(metadata, "AlphaS_MassReference", &q, error));
    TRY(metadata_positive(metadata, "AlphaS_Reference", &alpha_s, error));
  } else {
    TRY(metadata_positive(metadata, "AlphaS_MZ", &alpha_s, error));
  }
  if (alpha_s == 0)
    return metadata_refuse(
        metadata, TYPE, "ode needs AlphaS_MZ, or AlphaS_Reference and AlphaS_MassReference", error);

  PdfNumbers knots = {0};
  if (metadata_has(metadata, KNOTS))
    TRY(read_knots(builder, &knots, error));
  else
    knots = default_knots(&running, z_mass, builder->arena);
  if (knots_rise(knots.at[knots.count - 1], z_mass))
    PUSH(builder->arena, knots, z_mass);
  const PdfNumbers values = running_solve(&running, q, alpha_s, knots, builder->arena);
  if (!alpha_s_add_solution(knots, values, builder->arena, builder->table, builder->grid))
    return metadata_refuse(metadata, TYPE, "ode has no solution below 2", error);
  return SK_OK;
}

/* ---- The expansion in 1 / log(Q^2 / Lambda^2) */

static const char *const lambda_keys[QUARKS + 1] = {
    [3] = "AlphaS_Lambda3", [4] = "AlphaS_Lambda4", [5] = "AlphaS_Lambda5"};

static sk_status add_analytic(const AlphaSBuilder *builder, sk_error *error) {
  Metadata *metadata = builder->metadata;
  Running running;
  bool fixed;
  TRY(read_running(metadata, &running, &fixed, error));
  double lambda[QUARKS + 1] = {0};
  int fewest = QUARKS, most = 0;
  for (int flavours = 3; flavours <= 5; flavours++) {
    TRY(metadata_positive(metadata, lambda_keys[flavours], &lambda[flavours], error));
    if (lambda[flavours] > 0) {
      fewest = smaller(fewest, flavours);
      most = smaller(flavours, running.most_flavours);
    }
  }
  if (most == 0)
    return metadata_refuse(metadata, TYPE, "analytic needs AlphaS_Lambda3, 4 or 5", error);
  if (fixed ? lambda[running.most_flavours] == 0 : most < fewest) {
    char fault[64];
    snprintf(fault, sizeof fault, "is given, but the set's flavours need AlphaS_Lambda%d",
             running.most_flavours);
    return metadata_refuse(metadata, lambda_keys[fewest], fault, error);
  }
  if (fixed)
    fewest = most;

  /* The expansion has a pole at Lambda. */
  PdfNumbers edges = {0};
  double lowest = 2 * lambda[fewest];
  PUSH(builder->arena, edges, lowest * lowest);
  for (int flavours = fewest + 1; flavours <= most; flavours++) {
    if (lambda[flavours] == 0)
      lambda[flavours] = lambda[flavours - 1];
    lowest = fmax(fmax(lowest, running.threshold[flavours]), 2 * lambda[flavours]);
    PUSH(builder->arena, edges, nextafter(lowest * lowest, INFINITY));
  }
  PdfGrid *grid = builder->grid;
  grid->alpha_s_kind = PDF_ALPHA_S_ANALYTIC;
  grid->alpha_s_loops = running.loops;
  grid->alpha_s = axis_add(builder->arena, builder->table, edges, DBL_MAX);
  for (int flavours = fewest; flavours <= most; flavours++) {
    double *record = axis_record(&grid->alpha_s, *builder->table, flavours - fewest);
    record[PDF_CELL_LOG] = 2 * portable_log(lambda[flavours]);
    record[PDF_CELL_INVERSE_WIDTH] = 1;
    const double inverse = 1 / running_beta(0, flavours);
    double power = inverse;
    record[PDF_CELL_DATA] = inverse;
    for (int i = 1; i < 4; i++) {
      power *= inverse;
      record[PDF_CELL_DATA + i] = running_beta(i, flavours) * power;
    }
  }
  return SK_OK;
}

sk_status alpha_s_add(Metadata *metadata, Arena *arena, PdfNumbers *table, PdfGrid *grid,
                      sk_error *error) {
  enum { NONE = -1, INTERPOLATED, SOLVED, ANALYTIC };
  int type = NONE;
  for (int flavours = 3; flavours <= 5; flavours++)
    if (metadata_has(metadata, lambda_keys[flavours]))
      type = ANALYTIC;
  TRY(metadata_choice(metadata, TYPE, "ipol, ode, analytic", &type, error));
  const AlphaSBuilder builder = {metadata, arena, table, grid};
  if (type == NONE && metadata_has(metadata, VALUES))
    return metadata_refuse(metadata, VALUES, "needs '" TYPE ": ipol'", error);
  if (type == NONE)
    return SK_OK;
  if (type == INTERPOLATED)
    return add_interpolated(&builder, error);
  return type == SOLVED ? add_solved(&builder, error) : add_analytic(&builder, error);
}
