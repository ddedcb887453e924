/* Checks that the planner's optimisations save the operations that they should. Other tests check
 * that the values stay right. */
#include "models.h"
#include "requests.h"
#include "sigmakin/amplitude/build.h"
#include "sigmakin/amplitude/bundles.h"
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
  const int late_root = root_count(&early->request->process) / ROOT_VARIANTS / 2;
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

/* The photon and the Z of the muons are added once for each chirality of the quark. */
static void a_quark_absorbs_a_photon_and_a_z_in_one_vertex(void) {
  const Dag *dag = dag_of("u u~ > mu+ mu- g g g", 0);
  int currents = 0;
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    if (current->key.kind == CURRENT_LINE || current->key.legs != (1U | 3U << 2))
      continue;
    currents++;
    CHECK(current->term_count == 2);
    for (int t = 0; t < 2; t++)
      CHECK(current_is_sum(&dag->currents.at[current->terms[t].operand[1]]));
  }
  CHECK(currents == 1);
}

static void a_root_that_prefers_fermions_spares_the_bilinears(void) {
  const Dag *plain = dag_of("e+ e- > z e+ e-", 0);
  const int root = root_with_variant(&plain->request->process, 0, ROOT_PREFERS_FERMIONS);
  CHECK(4 * operations(dag_of("e+ e- > z e+ e-", root)) < 3 * operations(plain));
}

static int staged_statements(const char *process, bool merges) {
  Arena scratch = {0};
  const Dag *dag = dag_of(process, 0);
  const Instances *instances =
      instances_create(&arena, merges ? bundles_dissolve(&arena, dag) : dag, true);
  const Strategy strategy = {.staged = 1, .merged_shapes = merges};
  return schedule_statements(schedule_staged(&arena, &scratch, instances, &strategy));
}

static void merged_shapes_shorten_the_code_of_three_quark_lines(void) {
  const char *const process = "g d > d u u~ d d~";
  CHECK(5 * staged_statements(process, true) < staged_statements(process, false));
}

static int fused_live(const char *process, Strategy strategy) {
  Arena scratch = {0};
  const Instances *instances =
      instances_for_pass(&arena, dag_of(process, 0), strategy.outer_legs, false);
  return schedule_fused(&arena, &scratch, instances, &strategy)->codelets.at[0].code.peak_live;
}

static void cuts_passes_and_recomputing_each_keep_fewer_values_live(void) {
  const char *const leptons = "e+ e- > e+ e- mu+ mu-", *const tops = "g g > t t~ g";
  const int nested = fused_live(leptons, (Strategy){0});
  CHECK(5 * fused_live(leptons, (Strategy){.cut_order = 1}) < 4 * nested);
  const char *const quarks = "u u > d d e+ ve mu+ vm QCD=0";
  CHECK(10 * fused_live(quarks, (Strategy){.most_live = 100}) <
        9 * fused_live(quarks, (Strategy){0}));
  CHECK(4 * fused_live(tops, (Strategy){.outer_legs = 3}) < 3 * fused_live(tops, (Strategy){0}));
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
  RUN(a_quark_absorbs_a_photon_and_a_z_in_one_vertex);
  RUN(a_root_that_prefers_fermions_spares_the_bilinears);
  RUN(merged_shapes_shorten_the_code_of_three_quark_lines);
  RUN(cuts_passes_and_recomputing_each_keep_fewer_values_live);
  RUN(triples_shorten_the_colour_sum_and_keep_its_value);
  arena_clear(&arena);
}
