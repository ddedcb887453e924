#include "pdf/pdf.h"

#include "pdf/alpha_s.h"
#include "pdf/axis.h"
#include "pdf/find.h"
#include "pdf/interpolate.h"
#include "pdf/set_id.h"
#include "pdf/subgrids.h"
#include "support/c_locale.h"

#include <float.h>
#include <strings.h>

/* All that must be freed after reading, whether that succeeds or not. */
typedef struct {
  PdfFiles files;
  PdfSource info, member;
  Metadata metadata;
  Arena arena;
  jmp_buf exhausted;
} SetReader;

/* The nearest knot that differs from the one at `start`, which may be repeated. */
static double first_other(PdfNumbers knots, int start, int step) {
  int i = start;
  while (knots.at[i] == knots.at[start])
    i += step;
  return knots.at[i];
}

static void add_densities(const Subgrids *subgrids, Arena *arena, PdfNumbers *table,
                          PdfGrid *grid) {
  const int flavours = subgrids->flavours.count;
  for (int i = 0; i < flavours; i++)
    if (subgrids->flavours.at[i] >= -PDF_MOST_CODE && subgrids->flavours.at[i] <= PDF_MOST_CODE)
      grid->column[(int)subgrids->flavours.at[i] + PDF_MOST_CODE] = (unsigned char)(i + 1);
  grid->q_stride = (unsigned)flavours;
  grid->x_stride = grid->q_stride * (unsigned)(subgrids->q.count + 2);
  grid->x = axis_add_knots(arena, table, subgrids->x, grid->x_stride);
  grid->q2 = axis_add_knots(arena, table, squares_of(arena, subgrids->q), grid->q_stride);
  grid->second_x = first_other(subgrids->x, 0, 1);
  const double penultimate_q = first_other(subgrids->q, subgrids->q.count - 1, -1);
  grid->penultimate_q2 = penultimate_q * penultimate_q;
  grid->values = table_extend(arena, table, (size_t)grid->x_stride * (subgrids->x.count + 2));
  for (int p = 0; p < subgrids->parts.count; p++) {
    const Subgrid *part = &subgrids->parts.at[p];
    const size_t row = (size_t)part->q_count * flavours;
    double *first = table->at + grid->values + (size_t)(part->first_q + 1) * flavours;
    for (size_t i = 0; i < (size_t)subgrids->x.count; i++)
      memcpy(first + (i + 1) * grid->x_stride, part->values.at + i * row, row * sizeof(double));
  }
}

/* LHAPDF asks for a PDG code but never reads it, so some sets have a name there. */
static sk_status read_particle(Metadata *metadata, int *particle, sk_error *error) {
  static const struct {
    const char *name;
    int code;
  } named[] = {{"proton", 2212},
               {"p", 2212},
               {"p+", 2212},
               {"antiproton", -2212},
               {"anti-proton", -2212},
               {"pbar", -2212},
               {"p~", -2212},
               {"neutron", 2112},
               {"n", 2112},
               {"pi+", 211},
               {"pi-", -211},
               {"photon", 22}};
  const char *text = metadata_text(metadata, "Particle");
  *particle = 2212;
  for (size_t i = 0; i < sizeof named / sizeof *named; i++)
    if (strcasecmp(text, named[i].name) == 0) {
      *particle = named[i].code;
      return SK_OK;
    }
  if (metadata_integer(metadata, "Particle", -INT_MAX, INT_MAX, particle, NULL) != SK_OK)
    return metadata_refuse(metadata, "Particle", "must be a PDG code, such as 2212 for the proton",
                           error);
  return SK_OK;
}

static sk_status apply_settings(Metadata *metadata, const PdfFiles *files, Pdf *pdf,
                                sk_error *error) {
  static const double least_values[] = {-DBL_MAX, 0, 1e-10};
  int interpolator, positive = 0, index;
  TRY(metadata_choice(metadata, "Interpolator", "logcubic", &interpolator, error));
  TRY(metadata_choice(metadata, "Extrapolator", "continuation, nearest, error",
                      &pdf->grid.extrapolator, error));
  TRY(metadata_integer(metadata, "ForcePositive", 0, 2, &positive, error));
  pdf->grid.least_value = least_values[positive];
  TRY(set_id_read(metadata, &index, error));
  pdf->lhapdf_id = files->lhapdf_id ? files->lhapdf_id : index ? index + files->member : 0;
  return read_particle(metadata, &pdf->particle, error);
}

static sk_status read_set(SetReader *reader, Pdf *pdf, sk_error *error) {
  const PdfFiles *files = &reader->files;
  if (*files->info) {
    TRY(pdf_source_read(&reader->info, files->info, PDF_MOST_METADATA_MIB, error));
    TRY(metadata_add(&reader->metadata, files->info, reader->info.text, strlen(reader->info.text),
                     error));
  }
  Subgrids subgrids = {0};
  TRY(pdf_source_read(&reader->member, files->grid, PDF_MOST_GRID_MIB, error));
  TRY(subgrids_read(&reader->member, &reader->arena, &reader->metadata, &subgrids, error));
  if (*files->info && !metadata_mentions(&reader->metadata, "Flavors"))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is cut off or malformed: it lists no Flavors",
                files->info);
  TRY(apply_settings(&reader->metadata, files, pdf, error));
  PdfNumbers table = {0};
  TRY(alpha_s_add(&reader->metadata, &reader->arena, &table, &pdf->grid, error));
  add_densities(&subgrids, &reader->arena, &table, &pdf->grid);

  pdf->table_count = (size_t)table.count;
  pdf->table = malloc(pdf->table_count * sizeof(double));
  if (!pdf->table)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  memcpy(pdf->table, table.at, pdf->table_count * sizeof(double));
  snprintf(pdf->name, sizeof pdf->name, files->member ? "%.250s/%d" : "%s", files->name,
           files->member);
  pdf->has_alpha_s = pdf->grid.alpha_s_kind != PDF_NO_ALPHA_S;
  pdf->least_x = pdf->grid.x.least;
  pdf->most_x = pdf->grid.x.most;
  pdf->least_q = subgrids.q.at[0];
  pdf->most_q = subgrids.q.at[subgrids.q.count - 1];
  return SK_OK;
}

static sk_status read_guarded(SetReader *reader, Pdf *pdf, sk_error *error) {
  reader->arena.exhausted = &reader->exhausted;
  if (setjmp(reader->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return read_set(reader, pdf, error);
}

static sk_status read_in_c_locale(SetReader *reader, Pdf *pdf, sk_error *error) {
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  const sk_status status = read_guarded(reader, pdf, error);
  c_locale_leave(&locale);
  return status;
}

sk_status pdf_open(const char *set, Pdf **pdf, sk_error *error) {
  *pdf = NULL;
  SetReader reader = {0};
  TRY(pdf_find(set, &reader.files, error));
  Pdf *opened = calloc(1, sizeof *opened);
  if (!opened)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const sk_status status = read_in_c_locale(&reader, opened, error);
  opened->files = reader.files;
  arena_clear(&reader.arena);
  metadata_free(&reader.metadata);
  pdf_source_free(&reader.member);
  pdf_source_free(&reader.info);
  if (status == SK_OK)
    *pdf = opened;
  else
    pdf_destroy(opened);
  return status;
}

void pdf_destroy(Pdf *pdf) {
  if (pdf)
    free(pdf->table);
  free(pdf);
}

sk_status pdf_append_table(Pdf *pdf, const Pdf *other, size_t *offset, sk_error *error) {
  double *longer = realloc(pdf->table, (pdf->table_count + other->table_count) * sizeof *longer);
  if (!longer)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  *offset = pdf->table_count;
  memcpy(longer + *offset, other->table, other->table_count * sizeof *longer);
  pdf->table = longer;
  pdf->table_count += other->table_count;
  return SK_OK;
}

bool pdf_has(const Pdf *pdf, int pdg) {
  return pdf_has_column(&pdf->grid, pdg);
}
