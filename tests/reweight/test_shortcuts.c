/* Which cards are evaluated, and which follow from others. */
#include "harness.h"
#include "model/standard_model.h"
#include "reweight/shortcuts.h"

enum { CARDS = 40 };

static double amplitude(const long double *g, int degree) {
  return (double)(1.5 + g[0] - 2 * g[1] + 0.3 * g[2] + (degree == 2 ? g[0] * g[2] : 0));
}

/* Three couplings that depend on two coefficients. */
static void check_basis(Arena *arena, int degree, int evaluated) {
  long double values[CARDS][3];
  for (int card = 0; card < CARDS; card++) {
    const long double a = sinl(card * card), b = cosl(3 * card);
    memcpy(values[card], (long double[]){a, 7 + a - b, 1e-6L * b}, sizeof values[card]);
  }
  const Combination *combinations = basis_find(arena, &(Insertions){3, *values, degree}, CARDS);
  CHECK(combinations[0].count == 0);
  for (int card = 0; card < CARDS; card++) {
    double sum = 0;
    for (int k = 0; k < combinations[card].count; k++) {
      const BasisTerm term = combinations[card].at[k];
      CHECK(combinations[term.card].count == 0);
      sum += term.coefficient * pow(amplitude(values[term.card], degree), 2);
    }
    evaluated -= !combinations[card].count;
    CHECK(!combinations[card].count || fabs(sum - pow(amplitude(values[card], degree), 2)) < 1e-10);
  }
  CHECK(evaluated == 0);
}

/* Returns how many cards of a scan over one input are evaluated. */
static int count_evaluated(Arena *arena, const char *process, const char *input) {
  sk_error error;
  CardSet card_set = {.arena = arena, .card_count = CARDS};
  CHECK_OK(standard_model(&card_set.model, &error));
  Card *cards = NEW(arena, Card, CARDS);
  for (int k = 0; k < CARDS; k++) {
    cards[k].parameters = parameters_default(card_set.model);
    CHECK_OK(parameters_set(&cards[k].parameters, input, 1 + k, &error));
  }
  card_set.cards = cards;
  MatrixElement element;
  CHECK_OK(matrix_element_create(&card_set, process, process, &(ParameterSet){0}, WIDTHS_KEPT,
                                 &element, &error));
  shortcuts_find(&card_set, &element);
  int evaluated = 0;
  for (int k = 0; k < CARDS; k++)
    evaluated += !element.card_plans[k].combination.count;
  return evaluated;
}

int main(void) {
  Arena arena = {0};
  check_basis(&arena, 1, 6);
  check_basis(&arena, 2, 15);
  CHECK(count_evaluated(&arena, "g g > t t~", "ymt") == 1);
  CHECK(count_evaluated(&arena, "g g > t t~ h", "ymt") == 3);
  CHECK(count_evaluated(&arena, "g g > t t~ h h", "ymt") == 5);
  /* With QED=2 the Higgs boson can also be exchanged, which takes two insertions. */
  CHECK(count_evaluated(&arena, "t t~ > t t~ QED=0", "ymt") == 1);
  CHECK(count_evaluated(&arena, "t t~ > t t~ QED=2", "ymt") == 5);
  /* Any of the three vertices can be a Yukawa coupling, but the order allows only one. */
  CHECK(count_evaluated(&arena, "t t~ > t t~ h QED=1", "ymt") == 3);
  CHECK(count_evaluated(&arena, "g g > t t~", "WT") == CARDS);
  arena_clear(&arena);
  return 0;
}
