/* Checks the squares of single diagrams against MadGraph's. */
#include "harness.h"
#include "models.h"
#include "sigmakin/diagram_squares.h"

static sk_error error;

/* From MadGraph 3.5.7's standalone output with its default card: |AMP|^2 of each diagram that has
 * only vertices of three fields, summed over helicities. */
static const struct {
  const char *process;
  double momenta[24];
  int count;
  double squares[16];
} cases[] = {
    {"g g > t t~ g",
     {500,
      0,
      0,
      500,
      500,
      0,
      0,
      -500,
      457.75889887874399,
      156.60521144032265,
      350.86817420874223,
      -178.831041991696,
      378.33360363100786,
      -16.940091495976191,
      -321.34122637100813,
      98.286139261388101,
      163.9074974902482,
      -139.66511994434649,
      -29.526947837734003,
      80.544902730307925},
     15,
     {2.6269626047334e-06, 9.4368705440295e-05, 6.7757504137588e-04, 8.6669082244474e-05,
      3.8585178391969e-04, 1.2030090314491e-03, 2.9037620028309e-04, 8.0475280430414e-04,
      4.5869851549367e-04, 6.6524840979587e-03, 7.2409652575307e-03, 6.2224528922943e-03,
      3.5915661564971e-03, 2.6994864478543e-04, 5.8606976157099e-04}},
    {"u g > e+ e- u g",
     {500,
      0,
      0,
      500,
      500,
      0,
      0,
      -500,
      88.551333054502976,
      -22.100690287689982,
      40.080353191685326,
      -75.805430956936632,
      328.32941922709853,
      -103.84961188345629,
      -301.93375538954007,
      76.494921387165888,
      152.35810946743064,
      -105.88095966659219,
      -97.709638326975707,
      49.548385226792817,
      430.76113825096763,
      231.83126183773845,
      359.56304052483051,
      -50.237875657022109},
     16,
     {2.2312276247013e-12, 9.7986157834006e-13, 3.9913832104003e-12, 1.5559350160202e-12,
      1.5465193308613e-11, 7.3324154948799e-12, 4.3626720898330e-12, 1.8967484215166e-12,
      4.2277709664130e-11, 1.9422841838345e-11, 2.8485352119405e-11, 4.1442035993858e-11,
      1.2783186860859e-11, 1.8878481648451e-11, 3.3654016749105e-11, 1.5057748830011e-11}},
    {"g g > g g g",
     {500,
      0,
      0,
      500,
      500,
      0,
      0,
      -500,
      458.57878788544019,
      169.45322030967981,
      379.65366207819869,
      -193.50247465025248,
      364.0666207368177,
      -18.329869293191848,
      -347.70430131936706,
      106.34960775870815,
      177.35459137774205,
      -151.12335101648799,
      -31.94936075883156,
      87.152866891544363},
     15,
     {1.1964418854610e-06, 3.4541362115132e-05, 2.9592173907099e-04, 3.2839615108368e-04,
      8.5512957384648e-04, 5.0178685982513e-03, 8.1518021344673e-03, 6.6586525258495e-03,
      3.3241782902167e-03, 4.2204652210940e-02, 1.6757095860010e-02, 3.1342715115184e-03,
      5.1666302609602e-02, 1.0758157097633e-03, 2.6866887250211e-04}},
};

static DiagramSquares *squares_of(const char *process) {
  const Parameters parameters = parameters_default(sm());
  Request request = {.zeros = parameters_zeros(&parameters)};
  CHECK_OK(process_parse(sm(), process, &request.process, &error));
  DiagramSquares *squares;
  CHECK_OK(diagram_squares_create(&request, &parameters, &squares, &error));
  return squares;
}

static void they_are_madgraphs(void) {
  for (size_t k = 0; k < LENGTH(cases); k++) {
    DiagramSquares *squares = squares_of(cases[k].process);
    CHECK(diagram_squares_count(squares) == cases[k].count);
    DiagramPoint points[2] = {{.alpha_s = 0.118}, {.alpha_s = 0.236}};
    for (int lane = 0; lane < 2; lane++)
      memcpy(points[lane].momenta, cases[k].momenta, sizeof cases[k].momenta);
    void *scratch = diagram_squares_scratch(squares);
    const double *values = diagram_squares_run(squares, points, 2, scratch);
    unsigned matched = 0;
    for (int d = 0; d < cases[k].count; d++, values += DIAGRAM_LANES) {
      for (int other = 0; other < cases[k].count; other++)
        matched |= (unsigned)(fabs(values[0] / cases[k].squares[other] - 1) < 1e-11) << other;
      const int power = diagram_squares_diagrams(squares)[d].strong_power;
      CHECK_CLOSE(values[1], ldexp(values[0], power), 1e-12);
    }
    CHECK_MESSAGE(matched == (1U << cases[k].count) - 1, "%s: %x", cases[k].process, matched);
    free(scratch);
    diagram_squares_destroy(squares);
  }
}

static void they_are_madevents_channels(void) {
  const struct {
    const char *process;
    int count;
  } counts[] = {{"g g > g g", 3},
                {"e- e- > e- e-", 2},
                {"e+ e- > e+ e-", 3},
                {"g g > t t~ g g", 105},
                {"g g > t t~, t > b w+", 3}};
  for (size_t k = 0; k < LENGTH(counts); k++) {
    DiagramSquares *squares = squares_of(counts[k].process);
    CHECK_NEAR(diagram_squares_count(squares), counts[k].count, 0);
    diagram_squares_destroy(squares);
  }
}

int main(void) {
  RUN(they_are_madgraphs);
  RUN(they_are_madevents_channels);
}
