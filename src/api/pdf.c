/* Parton densities in the public interface. */
#include "pdf/pdf.h"
#include "api/arguments.h"
#include "pdf/extrapolate.h"

#include <stdlib.h>

struct sk_pdf {
  Pdf *set;
  sk_pdf_info info;
};

sk_status sk_pdf_open(const char *set, sk_pdf **pdf, sk_error *error) {
  REQUIRE(pdf, error);
  *pdf = NULL;
  REQUIRE(set, error);
  Pdf *opened;
  TRY(pdf_open(set, &opened, error));
  *pdf = malloc(sizeof **pdf);
  if (!*pdf) {
    pdf_destroy(opened);
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  }
  **pdf = (sk_pdf){opened,
                   {.name = opened->name,
                    .lhapdf_id = opened->lhapdf_id,
                    .has_alpha_s = opened->has_alpha_s,
                    .x = {opened->least_x, opened->most_x},
                    .q = {opened->least_q, opened->most_q}}};
  return SK_OK;
}

void sk_pdf_destroy(sk_pdf *pdf) {
  if (pdf)
    pdf_destroy(pdf->set);
  free(pdf);
}

const sk_pdf_info *sk_pdf_describe(const sk_pdf *pdf) {
  return pdf ? &pdf->info : NULL;
}

static sk_status check_scale(const double *q, size_t i, sk_error *error) {
  if (q[i] > 0 && isfinite(q[i]))
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "q[%zu] is not a positive, finite number", i);
}

/* For a point outside the grid. As in LHAPDF, there is no continuation to a larger x. */
static sk_status check_outside(const Pdf *set, double x, double q, sk_error *error) {
  const int extrapolator = set->grid.extrapolator;
  if (extrapolator == PDF_NEAREST || (extrapolator == PDF_CONTINUATION && x <= set->most_x))
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "x = %.9g at Q = %.9g GeV is outside the grid of %s, which has x from %g to %g and Q "
              "from %g to %g GeV, and %s",
              x, q, set->name, set->least_x, set->most_x, set->least_q, set->most_q,
              extrapolator == PDF_ERROR ? "the set says 'Extrapolator: error'"
                                        : "densities are not continued to a larger x");
}

sk_status sk_pdf_xf(const sk_pdf *pdf, int pdg, size_t count, const double *x, const double *q,
                    double *values, sk_error *error) {
  REQUIRE(pdf, error);
  if (count == 0)
    return SK_OK;
  REQUIRE(x, error);
  REQUIRE(q, error);
  REQUIRE(values, error);
  const Pdf *set = pdf->set;
  for (size_t i = 0; i < count; i++) {
    if (!(x[i] > 0 && x[i] <= 1))
      return FAIL(error, SK_ERROR_ARGUMENT, "x[%zu] is not above 0 and at most 1", i);
    TRY(check_scale(q, i, error));
    const int code = pdg == 0 ? 21 : pdg;
    double value;
    if (pdf_densities(&set->grid, set->table, x[i], q[i] * q[i], &code, 1, &value) &&
        pdf_has(set, code))
      TRY(check_outside(set, x[i], q[i], error));
    values[i] = value;
  }
  return SK_OK;
}

sk_status sk_pdf_alpha_s(const sk_pdf *pdf, size_t count, const double *q, double *values,
                         sk_error *error) {
  REQUIRE(pdf, error);
  const Pdf *set = pdf->set;
  if (!set->has_alpha_s)
    return FAIL(error, SK_ERROR_ARGUMENT, "the parton densities %s have no alpha_s", set->name);
  if (count == 0)
    return SK_OK;
  REQUIRE(q, error);
  REQUIRE(values, error);
  for (size_t i = 0; i < count; i++) {
    TRY(check_scale(q, i, error));
    values[i] = pdf_alpha_s(&set->grid, set->table, q[i] * q[i]);
  }
  return SK_OK;
}
