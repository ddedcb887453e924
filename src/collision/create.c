#include "collision/create.h"

#include "beams/polarise.h"
#include "collision/beams.h"
#include "collision/divergence.h"
#include "collision/groups.h"
#include "collision/resolution.h"
#include "collision/scale.h"
#include "collision/widths.h"
#include "cuts/print.h"
#include "process/card_check.h"
#include "process/model_check.h"
#include "process/overlap.h"
#include "process/reaction.h"
#include "support/bits.h"
#include "support/compose.h"
#include "support/side_by_side.h"
#include "width/auto.h"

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
  options.widths = jobs->collision->processes[group->owner].widths;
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
  return SK_OK;
}

/* Planning hundreds of kernels takes minutes, so a check plans only the first. */
static sk_status check_plans(sk_collision *collision, const CollisionOptions *options,
                             sk_error *error) {
  const ParameterSet zeros = parameters_zeros(&options->plan.parameters);
  for (int k = 0; k < collision->groups.count; k++) {
    const Process *process = &collision->groups.at[k].process;
    TRY(card_extras_check(&options->plan.card, &options->plan.ignored_blocks, process, error));
    TRY(process_check_model(process, &zeros, error));
    collision->groups.at[k].plans = NEW(&collision->arena, sk_plan *, 1);
  }
  collision->devices = 1;
  return make_plan(&(PlanJobs){collision, options}, 0, error);
}

/* ---- Creating */

/* What is needed only while the collision is being created. */
typedef struct {
  jmp_buf exhausted;
  Arena arena, scratch;
  CollisionOptions options;
  ProcessList list;
  Processes subprocesses[MAX_PROCESSES];
  bool former_defaults, only_checks;
} Creation;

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

/* The default model has a CKM matrix only if the options give it one. */
static void adopt_model(sk_collision *collision, const Options *options) {
  const Model *former = collision->model;
  collision->model = model_retain(options->parameters.model);
  model_release(former);
}

/* ---- Processes */

static sk_status read_processes(sk_collision *collision, Creation *creation, sk_error *error) {
  const ParameterSet zeros = parameters_zeros(&creation->options.plan.parameters);
  ProcessList *list = &creation->list;
  *list = process_list_start(&creation->arena, collision->model, &zeros);
  TRY(process_list_read(list, collision->typed_process, error));
  if (list->discarded)
    collision_warn(collision,
                   "as in MadGraph, 'generate' drops the processes before it, such as '%s': 'add "
                   "process' keeps them",
                   list->discarded);
  Text line = {.arena = &collision->arena}, script = line;
  process_list_spell(list, &line);
  process_list_write_script(list, &script);
  collision->info.process = line.data;
  collision->script = script.data;
  collision->info.processes = list->processes.count;
  collision->processes = NEW(&collision->arena, CollisionProcess, list->processes.count);
  for (int k = 0; k < list->processes.count; k++) {
    const ListedProcess *listed = &list->processes.at[k];
    char spelt[PROCESS_TEXT_BYTES] = "";
    reaction_spell_chain(&listed->syntax, 0, spelt);
    collision->processes[k].info =
        (sk_process_info){.process = copy_text(&collision->arena, spelt), .number = listed->number};
    TRY(subprocesses_list(collision->model, listed->text, listed->labels, &zeros,
                          &creation->subprocesses[k], error));
  }
  return SK_OK;
}

/* A job that the default model's CKM matrix cannot change goes on without it. */
static sk_status drop_idle_mixing(sk_collision *collision, Creation *creation, sk_error *error) {
  Options *options = &creation->options.plan;
  bool matters = false;
  for (int k = 0; k < collision->info.processes && !matters; k++)
    TRY(mixing_matters(&options->card, &options->parameters, creation->subprocesses[k].at,
                       creation->subprocesses[k].count, &matters, error));
  if (matters)
    return SK_OK;
  options_drop_mixing(options);
  adopt_model(collision, options);
  for (int k = 0; k < collision->info.processes; k++)
    for (int i = 0; i < creation->subprocesses[k].count; i++)
      creation->subprocesses[k].at[i].model = collision->model;
  return SK_OK;
}

static sk_status check_overlaps(sk_collision *collision, Creation *creation, sk_error *error) {
  SeenSubprocesses seen = {.arena = &creation->arena};
  for (int owner = 0; owner < collision->info.processes; owner++) {
    const Processes own = creation->subprocesses[owner];
    bool warned = false;
    for (const Process *process = own.at; process < own.at + own.count; process++) {
      const Overlap overlap = overlap_add(&seen, process, owner);
      const char *first = collision->processes[overlap.owner].info.process;
      const char *second = collision->processes[owner].info.process;
      if (overlap.kind == OVERLAP_CERTAIN)
        return FAIL(error, SK_ERROR_PROCESS,
                    "'%s' would be counted twice, in '%s' and in '%s': leave it out of one",
                    process->text, first, second);
      if (overlap.kind == OVERLAP_POSSIBLE && !warned)
        collision_warn(collision,
                       "'%s' and '%s' both have the particles of '%s': what they have in common "
                       "is counted twice, as in MadGraph",
                       first, second, process->text);
      warned |= overlap.kind == OVERLAP_POSSIBLE;
    }
  }
  return SK_OK;
}

static void weigh_helicities(sk_collision *collision) {
  for (int number = 0; number < collision->groups.count; number++) {
    const Group *group = &collision->groups.at[number];
    for (int k = 0; k < group->subprocesses.count; k++) {
      Subprocess *subprocess = &group->subprocesses.at[k];
      for (int leg = 0; leg < 2; leg++)
        subprocess->weight *= polarised_share(&collision->beams[leg ^ subprocess->swapped],
                                              group->process.helicities[leg]);
    }
  }
}

/* Makes and checks the groups of one process. Meanwhile the collision holds only that process, so
 * that it gets the same treatment, and the same messages, as in a job of its own. */
static sk_status group_process(sk_collision *collision, Creation *creation, int owner,
                               sk_error *error) {
  CollisionProcess *process = &collision->processes[owner];
  CollisionOptions *options = &creation->options;
  collision->info.process = process->info.process;
  collision->info.subprocesses = 0;
  memset(&collision->groups, 0, sizeof collision->groups);
  memcpy(process->choices, creation->subprocesses[owner].choices, sizeof process->choices);
  TRY(polarise_subprocesses(collision->beams, &creation->subprocesses[owner], error));
  TRY(groups_create(collision, &creation->scratch, creation->subprocesses[owner], options, error));
  weigh_helicities(collision);
  process->info.subprocesses = collision->info.subprocesses;
  const WidthRule asked = options->plan.widths;
  TRY(widths_check_complex_masses(collision, &options->plan, error));
  TRY(widths_check_auto(collision, &options->plan, error));
  TRY(divergence_check(collision, options, error));
  process->widths = options->plan.widths;
  options->plan.widths = asked;
  return SK_OK;
}

static sk_status group_processes(sk_collision *collision, Creation *creation, sk_error *error) {
  sk_collision_info *info = &collision->info;
  const char *whole = info->process;
  ARRAY(Group) all = {0};
  int subprocesses = 0;
  for (int owner = 0; owner < info->processes; owner++) {
    TRY(group_process(collision, creation, owner, error));
    subprocesses += info->subprocesses;
    for (int k = 0; k < collision->groups.count; k++) {
      collision->groups.at[k].owner = owner;
      PUSH(&collision->arena, all, collision->groups.at[k]);
    }
    if (all.count > MAX_GROUPS)
      return FAIL(error, SK_ERROR_LIMIT,
                  "the processes need more than %d kernels: share them among several jobs",
                  MAX_GROUPS);
  }
  collision->groups.at = all.at;
  info->kernels = collision->groups.count = collision->groups.capacity = all.count;
  info->subprocesses = subprocesses;
  info->process = whole;
  if (!all.count)
    return FAIL(error, SK_ERROR_KINEMATICS, "no event of '%s' passes the cuts %s", whole,
                info->cuts);
  return SK_OK;
}

static void describe_groups(sk_collision *collision) {
  for (int cut = 0; cut < ALL_CUTS; cut++)
    if (cut_yields_to_isolation(&collision->cuts, cut))
      collision_warn(collision, "as in MadGraph, ptgmin switches the cut %s off", cut_name(cut));
    else if (cut_is_on(&collision->cuts, cut) && !collision->acting_cuts.has[cut] &&
             !cut_is_placeholder(&collision->cuts, cut) &&
             !cluster_settings_set_cut(&collision->clustering, cut_name(cut)))
      collision_warn(collision, "the cut %s applies to no particle of '%s'", cut_name(cut),
                     collision->info.process);
  collision->info.helicity_frame = "";
  for (int k = 0; k < collision->groups.count; k++) {
    const Process *process = &collision->groups.at[k].process;
    collision->is_signed |= process_has_squared_orders(process);
    if (process_is_polarised(process))
      collision->info.helicity_frame = "the rest frame of the incoming particles";
  }
}

/* ---- The whole */

static sk_status build(sk_collision *collision, Creation *creation, const char *process,
                       const char *const *list, sk_error *error) {
  if (setjmp(creation->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  CollisionOptions *options = &creation->options;
  keep_arguments(collision, process, list);
  TRY(collision_options_parse(&collision->arena, collision->model, collision->typed_options,
                              options, error));
  adopt_model(collision, &options->plan);
  options->former_defaults = creation->former_defaults;
  if (!options->plan.widths_are_given && !options->former_defaults &&
      !model_has_complex_masses(collision->model))
    options->plan.widths = WIDTHS_AUTO;
  options->plan.veto_range = cuts_resonance_range(&options->cuts);
  collision->rambo = options->rambo;
  collision->surrogate = options->surrogate;
  collision->weights = options->weights;
  collision->weights.merged = options->clustering.mlm;
  collision->clustering = options->clustering;
  collision->cuts = options->cuts;
  collision->card_path = options->card;
  TRY(compose(cuts_spell, &options->cuts, &collision->cuts_text, error));
  collision->info.cuts = collision->cuts_text;

  TRY(read_processes(collision, creation, error));
  TRY(drop_idle_mixing(collision, creation, error));
  for (int k = 0; k < collision->info.processes; k++)
    TRY(auto_widths_for(creation->subprocesses[k].at, creation->subprocesses[k].count,
                        &options->plan.ignored_blocks, &options->plan.card,
                        &options->plan.parameters, error));
  for (int k = 0; card_warning(&options->plan.card, k); k++)
    collision_warn(collision, "%s", card_warning(&options->plan.card, k));
  TRY(beams_choose(collision, &creation->list, options, error));
  if (collision->info.processes > 1)
    TRY(check_overlaps(collision, creation, error));
  TRY(group_processes(collision, creation, error));
  describe_groups(collision);
  TRY(resolution_choose(collision, options, error));
  widths_settle(collision, &options->plan);
  collision->card_alpha_s = options->plan.parameters.value[collision->model->alpha_s];
  TRY(scale_choose(collision, options, error));
  if (creation->only_checks)
    return check_plans(collision, options, error);
  return make_plans(collision, options, error);
}

static sk_status create(const Model *model, const char *process, const char *const *options,
                        bool former_defaults, bool only_checks, sk_collision **collision,
                        sk_error *error) {
  sk_collision *created = calloc(1, sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  created->model = model_retain(model);
  Creation creation = {.former_defaults = former_defaults, .only_checks = only_checks};
  created->arena.exhausted = creation.arena.exhausted = creation.scratch.exhausted =
      &creation.exhausted;
  const sk_status status = build(created, &creation, process, options, error);
  created->arena.exhausted = NULL;
  arena_clear(&creation.scratch);
  arena_clear(&creation.arena);
  for (int k = 0; k < MAX_PROCESSES; k++)
    free(creation.subprocesses[k].at);
  if (status == SK_OK)
    *collision = created;
  else
    collision_destroy(created);
  return status;
}

sk_status collision_create(const Model *model, const char *process, const char *const *options,
                           bool former_defaults, sk_collision **collision, sk_error *error) {
  return create(model, process, options, former_defaults, false, collision, error);
}

sk_status collision_check(const Model *model, const char *process, const char *const *options,
                          sk_collision **collision, sk_error *error) {
  return create(model, process, options, false, true, collision, error);
}
