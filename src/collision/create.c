#include "collision/create.h"

#include "collision/beams.h"
#include "collision/divergence.h"
#include "collision/groups.h"
#include "collision/resolution.h"
#include "collision/scale.h"
#include "collision/widths.h"
#include "process/reaction.h"
#include "support/compose.h"
#include "support/side_by_side.h"

#include <stdlib.h>
#include <string.h>

/* ---- Plans */

/* Plans are numbered by device, and then by group. */
typedef struct {
  const sk_collision *collision;
  const CollisionOptions *options;
} PlanJobs;

static sk_status make_plan(const void *context, int number, sk_error *error) {
  const PlanJobs *jobs = context;
  const int device = number / jobs->collision->groups.count;
  Options options = jobs->options->plan;
  options.one_product = true;
  if (jobs->options->all_devices)
    options.gpu = device;
  Group *group = &jobs->collision->groups.at[number % jobs->collision->groups.count];
  TRY(plan_create(group->process.text, &options, &group->plans[device], error));
  if (group->pole_scheme.factored_count) {
    group->plans[device]->width_fraction = FACTORED_WIDTH_FRACTION;
    plan_update_arguments(group->plans[device]);
  }
  return SK_OK;
}

static sk_status make_plans(sk_collision *collision, const CollisionOptions *options,
                            sk_error *error) {
  collision->devices = 1;
  if (options->all_devices)
    TRY(options->plan.backend->count(&collision->devices, error));
  for (int k = 0; k < collision->groups.count; k++)
    collision->groups.at[k].plans = NEW(&collision->arena, sk_plan *, collision->devices);
  const PlanJobs jobs = {.collision = collision, .options = options};
  TRY(side_by_side(collision->groups.count * collision->devices, make_plan, &jobs, error));
  for (int k = 0; k < collision->groups.count; k++)
    if (*collision->groups.at[k].plans[0]->tuning_warning.message)
      collision_warn(collision, "%s", collision->groups.at[k].plans[0]->tuning_warning.message);
  const sk_plan_info *plan = &first_plan(collision)->info;
  collision->info.backend = plan->backend;
  collision->info.precision = options->double_double ? DOUBLE_DOUBLE_NAME : plan->precision;
  collision->info.spacelike_widths = plan->spacelike_widths;
  return SK_OK;
}

/* ---- Creating */

/* What is needed only while the collision is being created. */
typedef struct {
  jmp_buf exhausted;
  Arena scratch;
  CollisionOptions options;
  Labels labels;
  Processes processes;
  bool former_defaults;
} Creation;

static void spell_cuts(Text *text, const void *context) {
  const NamedCuts *cuts = context;
  text_add(text, "%s", "");
  for (int cut = 0; cut < CUT_COUNT; cut++)
    if (cuts->value[cut] > 0)
      text_add(text, "%s%s=%.15g", text->length ? " " : "", cut_name(cut), cuts->value[cut]);
  if (cuts->spares_decays && text->length)
    text_add(text, " cut_decays=False");
}

static const char *copy_text(Arena *arena, const char *text) {
  return arena_copy(arena, text, strlen(text) + 1);
}

static void keep_arguments(sk_collision *collision, const char *process, const char *const *list) {
  ARRAY(const char *) copies = {0};
  for (; list && *list; list++)
    PUSH(&collision->arena, copies, copy_text(&collision->arena, *list));
  PUSH(&collision->arena, copies, NULL);
  collision->typed_process = copy_text(&collision->arena, process);
  collision->typed_options = copies.at;
}

static sk_status build(sk_collision *collision, Creation *creation, const char *process,
                       const char *const *list, sk_error *error) {
  if (setjmp(creation->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  CollisionOptions *options = &creation->options;
  keep_arguments(collision, process, list);
  TRY(collision_options_parse(&collision->arena, collision->model, collision->typed_options,
                              options, error));
  options->former_defaults = creation->former_defaults;
  if (!options->plan.widths_are_given && !options->former_defaults &&
      !model_has_complex_masses(collision->model))
    options->plan.widths = WIDTHS_AUTO;
  options->plan.veto_range = cuts_resonance_range(&options->cuts);
  collision->rambo = options->rambo;
  collision->cuts = options->cuts;
  collision->card_path = options->card;
  for (int k = 0; card_warning(&options->plan.card, k); k++)
    collision_warn(collision, "%s", card_warning(&options->plan.card, k));
  TRY(compose(spell_cuts, &options->cuts, &collision->cuts_text, error));
  collision->info.cuts = collision->cuts_text;

  const ParameterSet zeros = parameters_zeros(&options->plan.parameters);
  creation->labels = labels_default(collision->model, &zeros);
  Syntax syntax;
  TRY(syntax_read(collision->model, process, &creation->labels, &syntax, error));
  reaction_spell_chain(&syntax, 0, collision->process_text);
  collision->info.process = collision->process_text;
  TRY(subprocesses_list(collision->model, process, &creation->labels, &zeros, &creation->processes,
                        error));
  TRY(beams_choose(collision, &syntax.reactions[0], options, error));
  TRY(groups_create(collision, &creation->scratch, creation->processes, options, error));
  TRY(widths_check_complex_masses(collision, &options->plan, error));
  TRY(widths_check_auto(collision, &options->plan, error));
  TRY(divergence_check(collision, options, error));
  TRY(resolution_choose(collision, options, error));
  widths_settle(collision, &options->plan);
  TRY(scale_choose(collision, options, error));
  return make_plans(collision, options, error);
}

sk_status collision_create(const Model *model, const char *process, const char *const *options,
                           bool former_defaults, sk_collision **collision, sk_error *error) {
  sk_collision *created = calloc(1, sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  created->model = model_retain(model);
  Creation creation = {.former_defaults = former_defaults};
  created->arena.exhausted = creation.scratch.exhausted = &creation.exhausted;
  const sk_status status = build(created, &creation, process, options, error);
  created->arena.exhausted = NULL;
  arena_clear(&creation.scratch);
  free(creation.processes.at);
  if (status == SK_OK)
    *collision = created;
  else
    collision_destroy(created);
  return status;
}
