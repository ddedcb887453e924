/* In a vector, each lane has the bits of one event alone, whatever its neighbour holds. */
#if defined(__x86_64__)
#define LANES_TARGET "sse2"
#else
#define LANES_TARGET "+simd"
#endif
#define LANES 2

#include "pdf/extrapolate.h"
#include "pdf/pdf.h"
#include "toy_pdf.h"

typedef struct {
  double x, q;
  bool valid, outside;
} Point;

static const Point points[] = {
    {0.0123, 91.188, true, false}, {1e-7, 1.3, true, false},    {1, 1e5, true, false},
    {0.1, 4.75, true, false},      {0.7, 4.7, true, false},     {9e-8, 10, true, true},
    {0.2, 0.9, true, true},        {0.2, 1e200, true, true},    {1.5, 10, false, true},
    {0, 0, false, true},           {-1, 10, false, true},       {NAN, 10, false, true},
    {0.1, NAN, false, true},       {INFINITY, 10, false, true}, {5e-324, 1e-200, true, true},
    {1e-9, 1, true, true},         {1e-9, 1e6, true, true},     {0.2, 2e5, true, true}};

static sk_error error;

static void check_pair(const Pdf *pdf, const sk_pdf *alone, const Point *pair) {
  const Lanes x = {pair[0].x, pair[1].x}, q = {pair[0].q, pair[1].q};
  static const int partons[] = {21, 6, -5};
  Lanes xf[LENGTH(partons)];
  const LaneMask outside =
      pdf_densities(&pdf->grid, pdf->table, x, q * q, partons, LENGTH(partons), xf);
  const Lanes alpha_s = pdf_alpha_s(&pdf->grid, pdf->table, q * q);
  for (int lane = 0; lane < LANES; lane++) {
    const Point *own = &pair[lane];
    CHECK(outside[lane] == (own->outside ? -1 : 0));
    CHECK(isfinite(xf[0][lane]) && isfinite(xf[2][lane]) && isfinite(alpha_s[lane]));
    if (!own->valid)
      continue;
    double value;
    for (size_t k = 0; k < LENGTH(partons); k++) {
      CHECK_OK(sk_pdf_xf(alone, partons[k], 1, &own->x, &own->q, &value, &error));
      CHECK(xf[k][lane] == value);
    }
    CHECK_OK(sk_pdf_alpha_s(alone, 1, &own->q, &value, &error));
    CHECK(alpha_s[lane] == value);
  }
}

int main(void) {
  const Path toy = toy_pdf_write();
  Pdf *pdf;
  sk_pdf *alone;
  CHECK_OK(pdf_open(toy.text, &pdf, &error));
  CHECK_OK(sk_pdf_open(toy.text, &alone, &error));
  CHECK(pdf_has(pdf, -5) && pdf_has(pdf, 22) && !pdf_has(pdf, 6) && !pdf_has(pdf, 2212));
  for (size_t i = 0; i < LENGTH(points); i++)
    for (size_t j = 0; j < LENGTH(points); j++)
      check_pair(pdf, alone, (Point[]){points[i], points[j]});
  sk_pdf_destroy(alone);
  pdf_destroy(pdf);
  return 0;
}
