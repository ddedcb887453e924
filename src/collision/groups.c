#include "collision/groups.h"

#include "collision/beams.h"
#include "collision/poles.h"
#include "collision/reach.h"
#include "collision/resonances.h"
#include "collision/shape.h"
#include "cuts/apply.h"
#include "process/model_check.h"
#include "support/bits.h"

typedef struct {
  sk_collision *collision;
  const CollisionOptions *options;
  const Interactions *interactions;
  ARRAY(Shape) shapes;
  ARRAY(LooseShape) loose_shapes; /* only in a model whose flavours may differ by a coupling */
  bool is_sum;                    /* of several subprocesses */
  bool has_cuts;                  /* whether a cut acts */
  int vanishing; /* subprocesses that are zero for their helicities or squared orders */
  double least_masses, least_energy; /* that any subprocess needs */
} Grouping;

/* The masses and widths that the thresholds and poles need. */
static sk_status require_parameters(const Options *options, const Process *process,
                                    const Trees *trees, sk_error *error) {
  ParameterSet needed = {0};
  Widths widths;
  widths_of_trees(options->widths, process, trees, &options->parameters, &widths);
  for (unsigned legs = 1; legs < 1U << process->legs; legs++)
    for (int line = -1; particle_set_next(&trees->lines[legs], &line);) {
      const Particle *particle = &process->model->particles[line];
      parameter_set_add(&needed, particle->mass);
      if (particle_width(line, &options->parameters) < 0 && bit_count(legs) > 1 &&
          bit_count(legs) < process->legs - 1)
        return FAIL(error, SK_ERROR_ARGUMENT, "'%s' needs the width %s, which is negative",
                    process->text, parameter_name(process->model, particle->width));
      if (particle->width != PARAMETER_NONE && bit_count(legs) > 1 && !(legs & BEAM_LEGS) &&
          particle_mass(line, &options->parameters) != 0 &&
          widths_keep(&widths, process, legs, line))
        parameter_set_add(&needed, particle->width);
    }
  return card_require(&options->card, &options->parameters, needed, process->text, error);
}

static bool is_reachable(Grouping *grouping, const Group *group) {
  const Reach reach = reach_find(grouping->collision, group, &group->cuts);
  double masses = 0;
  for (int leg = 2; leg < group->process.legs; leg++)
    masses += group->mass[leg];
  grouping->least_masses = fmin(grouping->least_masses, masses);
  grouping->least_energy =
      fmin(grouping->least_energy, reach_energy(&reach, reach.outgoing, (MassCondition){0}));
  return reach_allows(&reach, reach.outgoing, (MassCondition){0});
}

static sk_status add_group(Grouping *grouping, Group group, sk_error *error) {
  sk_collision *collision = grouping->collision;
  const Parameters *parameters = &grouping->options->plan.parameters;
  if (collision->groups.count == MAX_GROUPS)
    return FAIL(error, SK_ERROR_LIMIT,
                "the subprocesses of '%s' need more than %d kernels: name some of the particles",
                collision->info.process, MAX_GROUPS);
  group.trees = trees_find(&collision->arena, grouping->interactions, &group.process);
  poles_list(&collision->arena, parameters, &group);
  TRY(poles_check(&group, error));
  TRY(resonances_prepare(&collision->arena, parameters,
                         cuts_resonance_range(&grouping->options->cuts), &group, error));
  PUSH(&collision->arena, collision->groups, group);
  return SK_OK;
}

/* `own` is the subprocess's shape, and `common` that of the group. */
static void join_group(sk_collision *collision, int number, const Process *process,
                       const Shape *own, const Shape *common, double weight) {
  Subprocess subprocess = {.swapped = common->order[0] != own->order[0], .weight = weight};
  for (int place = 0; place < process->legs; place++) {
    subprocess.particle[common->order[place]] = process->particle[own->order[place]];
    subprocess.typed[common->order[place]] = (unsigned char)own->order[place];
  }
  PUSH(&collision->arena, collision->groups.at[number].subprocesses, subprocess);
  collision->info.subprocesses++;
}

static bool vanishes(const Grouping *grouping, Arena *scratch, const Process *process,
                     const Trees *trees) {
  const Options *options = &grouping->options->plan;
  Request *request = NEW(scratch, Request, 1);
  request->process = *process;
  request->zeros = grouping->interactions->zeros;
  widths_of_trees(options->widths, process, trees, &options->parameters, &request->widths);
  return request_vanishes(scratch, request);
}

/* Puts a subprocess in the first group that has its |M|^2, or else in the first that has a multiple
 * of it, or else in a new one. */
static sk_status find_group(Grouping *grouping, Arena *scratch, const Group *alone,
                            const Trees *trees, sk_error *error) {
  sk_collision *collision = grouping->collision;
  const Process *process = &alone->process;
  const int count = grouping->shapes.count;
  const Shape shape = shape_find(process, trees, &alone->cuts, &grouping->interactions->zeros);
  for (int number = 0; number < count; number++)
    if (grouping->shapes.at[number].hash == shape.hash) {
      join_group(collision, number, process, &shape, &grouping->shapes.at[number], 1);
      return SK_OK;
    }
  LooseShape loose = {0};
  if (collision->model->coupling_count)
    loose = shape_find_loose(scratch, process, trees, &alone->cuts,
                             &grouping->options->plan.parameters);
  for (int number = 0; number < count && collision->model->coupling_count; number++) {
    const LooseShape *common = &grouping->loose_shapes.at[number];
    double weight;
    if (shape_serves(common, &loose, &weight)) {
      join_group(collision, number, process, &loose.shape, &common->shape, weight);
      return SK_OK;
    }
  }
  /* With a mixing matrix, diagrams can cancel exactly, as those of u d > w+ s s do by GIM. A lone
   * subprocess is left to its plan, which refuses it. */
  if (collision->model->coupling_count && grouping->is_sum &&
      vanishes(grouping, scratch, process, trees))
    return process_check_model(process, &grouping->interactions->zeros, error);
  TRY(add_group(grouping, *alone, error));
  PUSH(&collision->arena, grouping->shapes, shape);
  PUSH(&collision->arena, grouping->loose_shapes, loose);
  join_group(collision, count, process, &shape, &shape, 1);
  return SK_OK;
}

static sk_status add_subprocess(Grouping *grouping, Arena *scratch, const Process *process,
                                sk_error *error) {
  sk_collision *collision = grouping->collision;
  const Options *options = &grouping->options->plan;
  TRY(beams_check(collision, process, error));
  const Trees *trees = trees_find(scratch, grouping->interactions, process);
  TRY(require_parameters(options, process, trees, error));
  if (process_selects_part(process) && vanishes(grouping, scratch, process, trees)) {
    TRY(process_check_model(process, &grouping->interactions->zeros, error));
    grouping->vanishing++;
    return SK_OK;
  }
  Group alone = {.process = *process};
  for (int leg = 0; leg < process->legs; leg++)
    alone.mass[leg] = particle_mass(process->particle[leg], &options->parameters);
  grouping->has_cuts |=
      cuts_apply(&grouping->options->cuts, process, &options->parameters,
                 collision_density_legs(collision), &alone.cuts, &collision->acting_cuts);
  return is_reachable(grouping, &alone) ? find_group(grouping, scratch, &alone, trees, error)
                                        : SK_OK;
}

static sk_status refuse_energy(const Grouping *grouping, sk_error *error) {
  const sk_collision *collision = grouping->collision;
  const char *process = collision->info.process;
  if (grouping->least_masses >= collision->sqrts)
    return FAIL(
        error, SK_ERROR_KINEMATICS,
        "sqrts = %.9g GeV is below threshold: the outgoing masses of '%s' add up to %.9g GeV",
        collision->sqrts, process, grouping->least_masses);
  if (grouping->least_energy >= collision->sqrts)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "no event of '%s' passes the cuts: they put the threshold at %.9g GeV or more, and "
                "sqrts is %.9g GeV",
                process, grouping->least_energy, collision->sqrts);
  if (grouping->has_cuts)
    return FAIL(error, SK_ERROR_KINEMATICS, "no event of '%s' passes the cuts %s", process,
                collision->info.cuts);
  return FAIL(
      error, SK_ERROR_KINEMATICS,
      "'%s' is forbidden: a single outgoing particle must be heavier than the incoming ones",
      process);
}

sk_status groups_create(sk_collision *collision, Arena *scratch, Processes processes,
                        const CollisionOptions *options, sk_error *error) {
  const ParameterSet zeros = parameters_zeros(&options->plan.parameters);
  Grouping grouping = {
      .collision = collision,
      .options = options,
      .interactions = interactions_create(&collision->arena, collision->model, &zeros, MAX_LEGS),
      .is_sum = processes.count > 1,
      .least_masses = INFINITY,
      .least_energy = INFINITY};
  for (int k = 0; k < processes.count; k++) {
    TRY(add_subprocess(&grouping, scratch, &processes.at[k], error));
    arena_clear(scratch);
  }
  if (grouping.vanishing == processes.count)
    return FAIL(error, SK_ERROR_PROCESS,
                "'%s' is forbidden: it vanishes for these helicities or squared orders",
                collision->info.process);
  collision->info.kernels = collision->groups.count;
  /* A merged sample that is binned in HT may still list the process without jets. */
  if (!collision->groups.count && grouping.least_masses < collision->sqrts &&
      collision->info.processes > 1) {
    collision_warn(collision, "'%s' is left out, as none of its events passes the cuts",
                   collision->info.process);
    return SK_OK;
  }
  return collision->groups.count ? SK_OK : refuse_energy(&grouping, error);
}
