/* The weights of a made-up event of a merged sample. */
#include "pdf/extrapolate.h"
#include "systematics/declare.h"
#include "systematics/weigh.h"
#include "toy_pdf.h"

static sk_error error;

/* The first beam's gluon has become a u quark at 30 GeV. */
static const Event merged = {
    .leg_count = 4,
    .legs = {{.pdg = 21, .momentum = {100, 0, 0, 100}},
             {.pdg = -2, .momentum = {100, 0, 0, -100}},
             {.pdg = 22, .momentum = {100, 60, 0, 80}},
             {.pdg = -2, .momentum = {100, -60, 0, -80}}},
    .scales = {.renormalisation = 70,
               .strong_power = 1,
               .emission_count = 2,
               .emissions = {30, 45},
               .densities = {{2, {21, 2}, {0.1, 0.04}, {30, 80}}, {1, {-2}, {0.2}, {90}}}}};

static double density(const Pdf *pdf, int pdg, double x, double q) {
  double xf;
  pdf_densities(&pdf->grid, pdf->table, x, q * q, &pdg, 1, &xf);
  return xf / x;
}

static double coupling(const Pdf *pdf, double q) {
  return pdf_alpha_s(&pdf->grid, pdf->table, q * q);
}

static double expected_product(const Pdf *pdf, Variation varied) {
  static const double formulas[] = {0, 120, 120, 60, 200};
  const bool own = varied.dyn == OWN_SCALE;
  const double central = own ? 0 : formulas[varied.dyn];
  const double first = varied.muf * (own ? 80 : central), split = fmin(varied.alps * 30, first);
  return coupling(pdf, varied.mur * (own ? 70 : central)) * coupling(pdf, varied.alps * 30) *
         coupling(pdf, varied.alps * 45) * density(pdf, 21, 0.1, split) /
         density(pdf, 21, 0.04, split) * density(pdf, 2, 0.04, first) *
         density(pdf, -2, 0.2, varied.muf * (own ? 90 : central));
}

static Variations *create(Arena *arena, const Pdf *pdf, const char *text) {
  SystematicsArguments arguments;
  CHECK_OK(systematics_arguments_parse(arena, text, true, &arguments, &error));
  const Nominal nominal = {.densities = {pdf, pdf}, .running = pdf};
  Variations *variations;
  CHECK_OK(variations_create(arena, &arguments, &nominal, &variations, &error));
  return variations;
}

static void emissions_have_their_own_scales(void) {
  Pdf *pdf;
  CHECK_OK(pdf_open(toy_pdf_write().text, &pdf, &error));
  Arena arena = {0};
  Text text = {.arena = &arena};
  variations_declare(&text, create(&arena, pdf, NULL));
  CHECK(strstr(text.data, "<weightgroup name=\"Emission scale variation\" combine=\"envelope\">\n"
                          "<weight id=\"45\" MUR=\"1.0\"  MUF=\"1.0\"  ALPSFACT=\"0.5\""));

  const Variations *all = create(&arena, pdf, "alps=0.5,1,2 together=mur,muf,alps,dyn");
  CHECK(all->list.count == 3 * 3 * 3 * 5 - 1);
  double *ratios = NEW(&arena, double, all->list.count);
  const double own = variations_weigh(all, &merged, NEW(&arena, double, all->result_count), ratios);
  CHECK(fabs(own / expected_product(pdf, (Variation){1, 1, 1, OWN_SCALE, NULL}) - 1) < 1e-12);
  for (int k = 0; k < all->list.count; k++)
    CHECK_MESSAGE(fabs(own * ratios[k] / expected_product(pdf, all->list.at[k]) - 1) < 1e-12,
                  "weight %d", k);
  arena_clear(&arena);
  pdf_destroy(pdf);
}

int main(void) {
  RUN(emissions_have_their_own_scales);
  return 0;
}
