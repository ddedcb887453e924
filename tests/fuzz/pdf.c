/* libFuzzer target: any bytes give a message, or parton densities that are finite everywhere. A
 * grid file's header may hold all that an .info file does. */
#include "pdf/pdf.h"
#include "pdf/extrapolate.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_at(const Pdf *pdf, double x, double q) {
  static const int partons[PDF_MOST_PARTONS] = {-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 21, 22};
  double xf[PDF_MOST_PARTONS];
  const int outside =
      pdf_densities(&pdf->grid, pdf->table, x, q * q, partons, PDF_MOST_PARTONS, xf);
  assert(outside || (x >= pdf->least_x && x <= pdf->most_x));
  for (int k = 0; k < PDF_MOST_PARTONS; k++)
    assert(isfinite(xf[k]));
  if (pdf->has_alpha_s)
    assert(isfinite(pdf_alpha_s(&pdf->grid, pdf->table, q * q)));
}

static void check_set(const Pdf *pdf) {
  const double xs[] = {NAN, -1, 0, pdf->least_x, 0.003, 0.5, pdf->most_x, INFINITY};
  const double qs[] = {NAN, 0, 0.3, pdf->least_q, 2, 4.75, 91, pdf->most_q, INFINITY};
  for (size_t i = 0; i < sizeof xs / sizeof *xs; i++)
    for (size_t j = 0; j < sizeof qs / sizeof *qs; j++)
      check_at(pdf, xs[i], qs[j]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const int file = memfd_create("pdf", 0);
  const ssize_t written = write(file, data, size);
  assert(written == (ssize_t)size);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  Pdf *pdf;
  sk_error error = {""};
  if (pdf_open(path, &pdf, &error) == SK_OK)
    check_set(pdf);
  else
    assert(strstr(error.message, path));
  pdf_destroy(pdf);
  close(file);
  return 0;
}
