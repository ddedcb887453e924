#include "integrate/second_stage.h"

#include "cluster/draw.h"
#include "cluster/jets.h"
#include "cluster/shortcuts.h"
#include "collision/reach.h"

/* Whether the clustered scale changes a weight at all. */
static bool scale_matters(const sk_collision *collision, const Integrand *integrand,
                          const SecondStage *stage) {
  if (collision->scale != SCALE_CLUSTERED)
    return false;
  for (int beam = 0; beam < 2; beam++)
    if (collision->beams[beam].density != DENSITY_NONE &&
        collision->scale_rule.factorisation[beam] == 0)
      return true;
  return integrand->sampler.alpha_s == 0 && (stage->strong_powers[0] || stage->strong_powers[1]);
}

/* Whether xqcut or MLM can change a weight. They act on outgoing partons, except that MLM also
 * applies scale-factor to the densities' first scale, and lowers one that is not clustered. */
static bool merging_matters(const sk_collision *collision, const Process *process) {
  const ClusterSettings *settings = &collision->clustering;
  if (settings->mlm && (collision->scale != SCALE_CLUSTERED || collision->scale_rule.factor != 1))
    return true;
  for (int leg = 2; leg < process->legs; leg++)
    if (process_particle(process, leg)->colours > 1)
      return cluster_settings_merge(settings);
  return false;
}

/* Returns the sampler's scale that equals the clustered one, or SCALE_CLUSTERED if none does. The
 * cuts must keep it above the scales at which a clustered one is raised or dropped. */
static ScaleKind equal_scale(const sk_collision *collision, const Group *group,
                             const DiagramSet *diagrams) {
  const ScaleFormula formula = clustered_formula(diagrams);
  if (formula == FORMULA_NONE)
    return SCALE_CLUSTERED;
  const Reach reach = reach_find(collision, group, &group->cuts);
  const ClusterSettings *settings = &collision->clustering;
  const double energy = settings->has_fixed_energy
                            ? collision->sqrts
                            : reach_energy(&reach, reach.outgoing, (MassCondition){0});
  const double lowest =
      formula == FORMULA_ENERGY ? energy : reach_energy(&reach, 1U << 2, (MassCondition){0});
  if (lowest < fmax(settings->least_scale, 2) ||
      collision->scale_rule.factor * lowest < settings->least_factorisation)
    return SCALE_CLUSTERED;
  return formula == FORMULA_ENERGY ? SCALE_SQRT_S : SCALE_HALF_HT;
}

/* MadEvent computes a subprocess such as u g as the mirror image of g u, and then gives each of the
 * two densities the other's scale. Returns whether the group has such pairs. */
static bool has_mirror_images(const Group *group) {
  const Subprocess *first = group->subprocesses.at, *end = first + group->subprocesses.count;
  for (const Subprocess *other = first + 1; other < end; other++) {
    const int turn = other->swapped == first->swapped;
    if (other->particle[turn] == first->particle[0] && other->particle[!turn] == first->particle[1])
      return first->particle[0] != first->particle[1];
  }
  return false;
}

static void replace_clustered(Sampler *sampler, ScaleKind kind) {
  if (sampler->scale == SCALE_CLUSTERED)
    sampler->scale = kind;
  if (sampler->shower_scale == SCALE_CLUSTERED)
    sampler->shower_scale = kind;
}

static DiagramSet *list_diagrams(const sk_collision *collision, const sk_plan *plan, Arena *arena,
                                 Arena *scratch) {
  int count = 0;
  const Request *request = &plan->kernel.request;
  const Diagram *diagrams =
      request->process.legs > 3 ? diagrams_list(scratch, request, &count) : NULL;
  DiagramSet *set = diagram_set_create(arena, &request->process, &plan->parameters,
                                       &collision->clustering, diagrams, count);
  jets_count(set);
  return set;
}

static void choose_work(const sk_collision *collision, Integrand *integrand, bool for_events,
                        SecondStage *stage, Arena *scratch) {
  const Group *group = integrand->group;
  Sampler *sampler = &integrand->sampler;
  const bool has_flows = for_events && collision->clustering.madevent_flows;
  strong_power_range(scratch, &group->process, group->trees, stage->strong_powers);
  const bool matters = scale_matters(collision, integrand, stage);
  const bool merges = merging_matters(collision, &group->process);
  bool needs_history = matters || (for_events && sampler->shower_scale == SCALE_CLUSTERED);
  if (integrand->channels && (needs_history || merges || has_flows)) {
    const DiagramSet *diagrams = list_diagrams(collision, group->plans[0], &stage->arena, scratch);
    const ScaleKind equal = equal_scale(collision, group, diagrams);
    replace_clustered(sampler, equal);
    const bool is_known = equal != SCALE_CLUSTERED;
    stage->reweighs = merges || (matters && !is_known) || (collision->clustering.mlm && !is_known);
    needs_history = stage->reweighs || (needs_history && !is_known);
    stage->diagrams = needs_history || has_flows ? diagrams : NULL;
    stage->crosses_scales = collision->clustering.crosses_scales && has_mirror_images(group);
    stage->draws_for_history = needs_history && history_depends_on_diagram(scratch, diagrams);
    stage->draws_for_event =
        has_flows && diagrams->count > 1 &&
        (!collision->clustering.mlm || !needs_history || stage->draws_for_history);
  }
  /* Between leptons, the clustered scale is seldom far from their energy. */
  if (sampler->scale == SCALE_CLUSTERED && !collision->pdf &&
      process_particle(&group->process, 0)->colours == 1)
    sampler->scale = SCALE_SQRT_S;
}

static sk_status choose_work_or_run_out(const sk_collision *collision, Integrand *integrand,
                                        bool for_events, SecondStage *stage, Arena *scratch,
                                        sk_error *error) {
  jmp_buf exhausted;
  if (setjmp(exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory for the diagrams of '%s'",
                integrand_name(integrand));
  stage->arena.exhausted = scratch->exhausted = &exhausted;
  choose_work(collision, integrand, for_events, stage, scratch);
  stage->arena.exhausted = scratch->exhausted = NULL;
  return SK_OK;
}

bool second_stage_lacks_squares(const SecondStage *stage) {
  return (stage->draws_for_history || stage->draws_for_event) && !stage->squares &&
         draw_strategy(stage->diagrams) == 1;
}

sk_status second_stage_create(const sk_collision *collision, Integrand *integrand, bool for_events,
                              SecondStage *stage, sk_error *error) {
  *stage = (SecondStage){.ratio = {1, 1}};
  Arena scratch = {0};
  sk_status status =
      choose_work_or_run_out(collision, integrand, for_events, stage, &scratch, error);
  arena_clear(&scratch);
  if (status != SK_OK || !second_stage_lacks_squares(stage))
    return status;
  const sk_plan *plan = integrand->group->plans[0];
  status = diagram_squares_create(&plan->kernel.request, &plan->parameters, &stage->squares, error);
  return status == SK_ERROR_PROCESS ? SK_OK : status;
}

void second_stage_destroy(SecondStage *stage) {
  diagram_squares_destroy(stage->squares);
  arena_clear(&stage->arena);
}
