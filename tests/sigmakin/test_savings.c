/* Checks that the planner's optimisations save the operations that they should. Other tests check
 * that the values stay right. */
#include "models.h"
#include "requests.h"
#include "sigmakin/amplitude/build.h"
#include "sigmakin/amplitude/roots.h"
#include "sigmakin/amplitude/span.h"
#include "sigmakin/schedule/schedule.h"
#include "support/bits.h"

static sk_error error;
static Arena arena;

static const Dag *dag_of(const char *process, int root) {
  const Parameters parameters = parameters_default(sm());
  Request *request = NEW(&arena, Request, 1);
  *request = (Request){.zeros = parameters_zeros(&parameters), .real_bytes = 8};
  CHECK_OK(process_parse(sm(), process, &request->process, &error));
  return dag_build(&arena, request, root);
}

static void a_span_finds_fractions(void) {
  LinearSpan span = {.arena = &arena, .dimension = 3, .most_vectors = 4};
  SparseEntry a[] = {{0, 3, 1}, {1, 1, 1}};
  SparseEntry b[] = {{1, 1, 2}, {2, 1, 1}};
  SparseEntry combined[] = {{0, 1, 1}, {1, 1, 3}, {1, -1, 1}, {2, -2, 1}}; /* a / 3 - 2 b */
  SparseEntry other[] = {{0, 1, 1}};
  SparseVector found;
  CHECK(!span_express(&span, (SparseVector){a, 2, 2}, 0, &found));
  CHECK(!span_express(&span, (SparseVector){b, 2, 2}, 1, &found));
  CHECK(span_express(&span, (SparseVector){combined, 4, 4}, 2, &found));
  const SparseEntry expected[] = {{0, 1, 3}, {1, -2, 1}};
  CHECK(found.count == 2 && memcmp(found.at, expected, sizeof expected) == 0);
  CHECK(!span_express(&span, (SparseVector){other, 1, 1}, 3, &found));
}

/* Up to reflection, k gluons have k! / 2 orders. Only (k - 1)! of those currents need vertices, and
 * the rest are sums. */
static void gluon_currents_obey_kleiss_kuijf(void) {
  const Dag *dag = dag_of("t t~ > g g g g g", 1);
  const int orders[] = {[2] = 1, 3, 12, 60}, independent[] = {[2] = 1, 2, 6, 24};
  for (int k = 2; k <= 5; k++) {
    int all = 0, sums = 0;
    for (int id = 0; id < dag->currents.count; id++) {
      const Current *current = &dag->currents.at[id];
      if (current->key.kind == CURRENT_PROPAGATED && current->key.legs == ((1U << k) - 1) << 2) {
        all++;
        sums += current_is_sum(current);
      }
    }
    CHECK_MESSAGE(all == orders[k] && all - sums == independent[k],
                  "%d gluons: %d currents, of which %d are sums", k, all, sums);
  }
}

/* With two quark lines of different flavours, the partial amplitudes obey one relation, because the
 * 1 / N part of a gluon has no three-gluon vertex. */
static void dependent_amplitudes_are_folded_into_the_colour_matrix(void) {
  const Dag *dag = dag_of("u u~ > t t~ g", 0);
  CHECK(dag->flows.count == 4 && dag->amplitudes.count == 3 && dag->colour->size == 3);
  CHECK(dag_of("u u~ > u u~ g", 0)->amplitudes.count == 4);
}

static int needed_amplitudes(const Dag *dag) {
  const Instances *instances = instances_create(&arena, dag, false);
  const int id = dag->amplitudes.at[0];
  int count = 0;
  for (int i = instances->first[id]; i < instances->first[id + 1]; i++)
    count += instances->pattern[i] != 0;
  return count;
}

static void the_mirror_halves_the_states_without_widths_or_chirality(void) {
  const Dag *massless = dag_of("u u~ > g g g", 0);
  CHECK(needed_amplitudes(massless) == 8);
  CHECK(instances_nonzero_states(instances_create(&arena, massless, false)) == 16);
  CHECK(dag_of("g g > t t~ g", 0)->mirror_leg == NO_LEG);
  CHECK(dag_of("u d~ > w+ g", 0)->mirror_leg == NO_LEG);
}

static uint64_t operations(const Dag *dag) {
  Arena scratch = {0};
  const Strategy strategy = {0};
  const Instances *instances = instances_create(&arena, dag, false);
  return schedule_operations(schedule_fused(&arena, &scratch, instances, &strategy));
}

static void late_widths_keep_the_mirror_and_save_a_fifth(void) {
  const Dag *early = dag_of("g g > t t~ g", 0);
  const int late_root = root_count(&early->request->process) / 2;
  const Dag *late = dag_of("g g > t t~ g", late_root);
  CHECK(late->late_widths && late->mirror_leg != NO_LEG);
  CHECK(5 * operations(late) < 4 * operations(early));
  CHECK(!dag_of("g g > t t~ z", late_root)->late_widths);
}

/* The Z, with its own couplings and denominator, adds no product of the two currents. */
static void a_photon_and_a_z_share_their_products(void) {
  const uint64_t photon = operations(dag_of("e+ e- > mu+ mu- / z", 0));
  const uint64_t product = 16, helicities = 4;
  CHECK(operations(dag_of("e+ e- > mu+ mu-", 0)) < photon + helicities * product);
}

static long double sum_by_blocks(const ColourBlock *block, const long double *parent) {
  long double *x = NEW(&arena, long double, block->size);
  for (int i = 0; i < block->size; i++) {
    x[i] = block->parent ? 0 : parent[i];
    for (int k = 0; block->parent && k < block->elements[i].count; k++)
      x[i] += block->elements[i].weight[k] * parent[block->elements[i].element[k]];
  }
  if (block->child[0])
    return sum_by_blocks(block->child[0], x) + sum_by_blocks(block->child[1], x);
  long double sum = 0;
  for (int row = 0; row < block->rank; row++) {
    long double y = 0;
    for (int i = 0; i < block->size; i++)
      y += block->rows[row * block->size + i] * x[i];
    sum += block->pivot[row] * y * y;
  }
  return sum;
}

/* Swaps alone leave 1,390 operations for five gluons and over 20,000 for six. */
static void triples_shorten_the_colour_sum_and_keep_its_value(void) {
  const struct {
    const char *process;
    int most_operations;
  } cases[] = {
      {"g g > t t~ g g g", 1200}, {"g g > g g g g g", 1200}, {"g g > u u~ g g g g", 15500}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const Dag *dag = dag_of(cases[k].process, 0);
    const int size = dag->amplitudes.count;
    const long double *matrix =
        basis_matrix(&arena, &(ColourBasis){dag_coloured_legs(dag), dag->flows, size});
    long double *x = NEW(&arena, long double, size);
    for (int i = 0; i < size; i++)
      x[i] = sinl(i * i + 1);
    long double expected = 0;
    for (int i = 0; i < size * size; i++)
      expected += x[i / size] * matrix[i] * x[i % size];
    CHECK_CLOSE(sum_by_blocks(dag->colour, x), expected, 1e-15);
    CHECK(colour_block_operations(dag->colour) <= cases[k].most_operations);
  }
}

int main(void) {
  RUN(a_span_finds_fractions);
  RUN(gluon_currents_obey_kleiss_kuijf);
  RUN(dependent_amplitudes_are_folded_into_the_colour_matrix);
  RUN(the_mirror_halves_the_states_without_widths_or_chirality);
  RUN(late_widths_keep_the_mirror_and_save_a_fifth);
  RUN(a_photon_and_a_z_share_their_products);
  RUN(triples_shorten_the_colour_sum_and_keep_its_value);
  arena_clear(&arena);
}
