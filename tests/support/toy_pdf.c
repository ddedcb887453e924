#include "toy_pdf.h"

enum { SMALL_X_KNOTS = 24, X_KNOTS = SMALL_X_KNOTS + 19 };

static const double bottom_mass = 4.75;
static const double low_q[] = {1.3, 2, 3, 4.75};
static const double high_q[] = {4.75, 8, 15, 30, 60, 91.1876, 200, 500, 1500, 5e3, 2e4, 1e5};
static const int flavours[] = {-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 21, 22};

double toy_pdf_alpha_s(double q) {
  return 0.118 / (1 + 0.118 * 23 / (6 * M_PI) * log(q / 91.1876));
}

double toy_pdf_xf(int pdg, double x, double q) {
  const double s = log(toy_pdf_alpha_s(low_q[0]) / toy_pdf_alpha_s(q));
  const double sea = 0.12 * pow(x, -0.15 - 0.18 * s) * pow(1 - x, 7 + 2 * s);
  const double valence = pow(x, 0.6 - 0.1 * s) * pow(1 - x, 3 + s);
  const double gluon = (2 - s) * pow(x, -0.1 - 0.4 * s) * pow(1 - x, 5 + 2.5 * s);
  switch (abs(pdg)) {
  case 1:
    return 1.1 * sea + (pdg > 0 ? (1.6 - 0.5 * s) * valence * (1 - x) : 0);
  case 2:
    return sea + (pdg > 0 ? (2.8 - 0.8 * s) * valence : 0);
  case 3:
    return 0.7 * sea;
  case 4:
    return 0.5 * s * sea;
  case 5:
    return 0.5 * fmax(0, log(toy_pdf_alpha_s(bottom_mass) / toy_pdf_alpha_s(q))) * sea;
  case 21:
    return gluon;
  default:
    return pdg == 22 ? 0.003 * gluon : 0;
  }
}

static double x_knot(int i) {
  return i < SMALL_X_KNOTS ? pow(10, -7 + i / 4.) : (i - SMALL_X_KNOTS + 2) / 20.;
}

static void write_subgrid(FILE *file, const double *q, size_t count) {
  for (int i = 0; i < X_KNOTS; i++)
    fprintf(file, "%.8e%c", x_knot(i), i + 1 < X_KNOTS ? ' ' : '\n');
  for (size_t j = 0; j < count; j++)
    fprintf(file, "%.8e%c", q[j], j + 1 < count ? ' ' : '\n');
  for (size_t f = 0; f < LENGTH(flavours); f++)
    fprintf(file, "%d%c", flavours[f], f + 1 < LENGTH(flavours) ? ' ' : '\n');
  for (int i = 0; i < X_KNOTS; i++)
    for (size_t j = 0; j < count; j++)
      for (size_t f = 0; f < LENGTH(flavours); f++)
        fprintf(file, "%.8e%c", toy_pdf_xf(flavours[f], x_knot(i), q[j]),
                f + 1 < LENGTH(flavours) ? ' ' : '\n');
  fputs("---\n", file);
}

static void write_alpha_s_list(FILE *file, const char *key, bool values) {
  fprintf(file, "%s: [", key);
  for (size_t j = 0; j < LENGTH(low_q) + LENGTH(high_q); j++) {
    const double q = j < LENGTH(low_q) ? low_q[j] : high_q[j - LENGTH(low_q)];
    fprintf(file, "%s%.8e", j ? ", " : "", values ? toy_pdf_alpha_s(q) : q);
  }
  fputs("]\n", file);
}

static FILE *create(const char *name) {
  FILE *file = fopen(fixture_file(name, "").text, "w");
  CHECK(file);
  return file;
}

Path toy_pdf_write(void) {
  FILE *info = create("pdf/toy/toy.info");
  fprintf(info,
          "SetDesc: 'A toy proton'\nSetIndex: %d\nFormat: lhagrid1\nDataVersion: 1\nNumMembers: 1\n"
          "Particle: 2212\nFlavors: [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 21, 22]\n"
          "ForcePositive: 1\nXMin: 1e-7\nXMax: 1\nQMin: 1.3\nQMax: 1e5\nAlphaS_Type: ipol\n",
          TOY_PDF_ID);
  write_alpha_s_list(info, "AlphaS_Qs", false);
  write_alpha_s_list(info, "AlphaS_Vals", true);
  CHECK(fclose(info) == 0);

  FILE *grid = create("pdf/toy/toy_0000.dat");
  fputs("PdfType: central\nFormat: lhagrid1\n---\n", grid);
  write_subgrid(grid, low_q, LENGTH(low_q));
  write_subgrid(grid, high_q, LENGTH(high_q));
  CHECK(fclose(grid) == 0);
  return fixture_path("pdf/toy");
}
