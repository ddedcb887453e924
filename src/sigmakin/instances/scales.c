#include "sigmakin/instances/scales.h"

#include <string.h>

static const Factor *scale_at(const Instances *instances, int number) {
  return instances->scales.keys.at[number].data;
}

static Factor with_operand_scales(const Instances *instances, const Term *term, States states) {
  Factor size = factor_magnitude(term->factor);
  for (int k = 0; k < term->rule.operands && instances->scales.keys.count > 1; k++) {
    const int id = term->operand[k];
    const States source = source_states(instances, id, operand_states(instances->dag, states));
    const int number = instances->scale_of[instance_of(instances, id, source)];
    if (number)
      size = factor_multiply(size, *scale_at(instances, number));
  }
  return size;
}

Factor scales_coefficient(const Instances *instances, int current, const Term *term,
                          States states) {
  const Factor size = with_operand_scales(instances, term, states);
  const int number = instances->scale_of[instance_of(instances, current, states)];
  return number ? factor_divide(size, *scale_at(instances, number)) : size;
}

/* The vertices of bosons apply a coefficient to a single number, so it costs them little. */
static int weight_of(const Term *term) {
  const RuleKind kind = term->rule.kind;
  return kind == RULE_SLASH || kind == RULE_BILINEAR || kind == RULE_COPY ? 4 : 1;
}

/* Sets `sizes` to the coefficients of the terms that contribute, and returns their number. The one
 * that would cost most comes first. */
static int list_coefficients(const Instances *instances, int id, States states, Factor *sizes,
                             int *weights) {
  const Current *current = &instances->dag->currents.at[id];
  const int instance = instance_of(instances, id, states);
  int count = 0, best = 0;
  for (int t = 0; t < current->term_count; t++) {
    if (!term_contributes(instances, id, instance, t))
      continue;
    sizes[count] = with_operand_scales(instances, &current->terms[t], states);
    weights[count] = 0;
    int k = 0;
    while (memcmp(&sizes[k], &sizes[count], sizeof *sizes) != 0)
      k++;
    count += k == count;
    weights[k] += weight_of(&current->terms[t]);
    best = weights[k] > weights[best] ? k : best;
  }
  const Factor first = sizes[0];
  sizes[0] = sizes[best];
  sizes[best] = first;
  return count;
}

/* The scale is chosen as current_sum chooses a current's. Returns false if a coefficient no longer
 * fits a Factor. */
static bool choose_scale(Arena *arena, Instances *instances, int instance, const Factor *sizes,
                         int count) {
  Factor scale = model_dimensionless(instances->dag->model, sizes[0]);
  for (int k = 0; k < count; k++)
    scale = factor_with_common_powers(scale, &sizes[k], FIRST_COUPLING);
  for (int k = 0; k < count; k++)
    if (!factor_divide(sizes[k], scale).denominator)
      return false;
  instances->scale_of[instance] = table_intern(arena, &instances->scales, &scale, sizeof scale);
  return true;
}

/* If no term depends on a chirality and no operand has a scale, the current's own normalisation
 * serves all its instances. */
static bool may_have_scales(const Current *current, const bool *has_scales) {
  bool may = false;
  for (const Term *term = current->terms; term < current->terms + current->term_count; term++) {
    may |= term->rule.chirality != CHIRALITY_BOTH || term->rule.kind == RULE_BILINEAR;
    for (int k = 0; k < term->rule.operands; k++)
      may |= has_scales[term->operand[k]];
  }
  return may;
}

static bool scale_instances(Arena *arena, Instances *instances, int id, bool *has_scales) {
  const Dag *dag = instances->dag;
  const Current *current = &dag->currents.at[id];
  Factor *sizes = NEW(arena, Factor, current->term_count);
  int *weights = NEW(arena, int, current->term_count);
  const LegList legs = leg_list(current->key.legs);
  bool fit = true;
  States states = 0;
  for (int instance = instances->first[id]; instance < instances->first[id + 1]; instance++) {
    const int count =
        instances->pattern[instance] ? list_coefficients(instances, id, states, sizes, weights) : 0;
    for (int k = 0; k < count; k++)
      fit &= sizes[k].denominator != 0;
    if (count && fit && current->key.kind != CURRENT_AMPLITUDE)
      fit = choose_scale(arena, instances, instance, sizes, count);
    has_scales[id] |= instances->scale_of[instance] != 0;
    states_next(dag, &legs, &states);
  }
  return fit;
}

void scales_find(Arena *arena, Instances *instances) {
  const Currents currents = instances->dag->currents;
  const Factor one = factor_fraction(1, 1);
  table_intern(arena, &instances->scales, &one, sizeof one);
  instances->scale_of = NEW(arena, int, instances->count);
  bool *has_scales = NEW(arena, bool, currents.count), fit = true;
  for (int id = 0; id < currents.count && fit; id++)
    if (may_have_scales(&currents.at[id], has_scales))
      fit = scale_instances(arena, instances, id, has_scales);
  if (!fit)
    memset(instances->scale_of, 0, sizeof(int) * (size_t)instances->count);
}
