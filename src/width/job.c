#include "width/job.h"

#include "process/commands.h"
#include "process/overlap.h"
#include "process/subprocesses.h"
#include "support/error.h"
#include "width/auto.h"
#include "width/decay_space.h"
#include "width/partial.h"
#include "width/total.h"

#include <math.h>
#include <stdlib.h>

#define BLANKS " \t"

typedef struct {
  jmp_buf exhausted;
  Arena arena, scratch;
  const char *text;
  Card *card;
  Parameters *parameters;
  WidthInputs inputs;
  sk_width_job *job;
  double accuracy;
  Processes listed; /* the subprocesses of one process */
  ARRAY(Process) open;
} WidthRun;

static void warn(const WidthRun *run, const char *text) {
  if (run->job->warning)
    run->job->warning(text, run->job->context);
}

static void pass_on_card_warnings(const WidthRun *run) {
  for (int k = 0; card_warning(run->card, k); k++)
    warn(run, card_warning(run->card, k));
}

/* ---- A particle */

static sk_status total_of_particle(WidthRun *run, DecayTable *table, sk_error *error) {
  const Model *model = run->parameters->model;
  const char *name = run->text + strspn(run->text, BLANKS);
  const size_t length = strcspn(name, BLANKS);
  const int particle = model_find_particle(model, name, length);
  if (particle == NO_PARTICLE || name[length + strspn(name + length, BLANKS)])
    return FAIL(error, SK_ERROR_PROCESS,
                "'%.100s' is neither a particle of %s nor a decay such as 't > b w+'", run->text,
                model->title);
  pass_on_card_warnings(run);
  WidthSolver solver = {.arena = &run->arena,
                        .scratch = &run->scratch,
                        .inputs = run->inputs,
                        .accuracy = run->accuracy,
                        .seed = run->job->seed,
                        .alpha_s = run->job->alpha_s};
  const DecayTable *found;
  TRY(total_width(&solver, particle, &found, error));
  *table = *found;
  return SK_OK;
}

/* ---- A process string */

static sk_status check_parent(const ListedProcess *listed, int particle, sk_error *error) {
  const Reaction *core = &listed->syntax.reactions[0];
  if (core->incoming != 1)
    return syntax_refuse(core->first, "a width needs one incoming particle, as in 't > b w+'",
                         error);
  if (core->label[0])
    return syntax_refuse(core->first, "a width is that of one particle, and not of a label", error);
  if (core->particle[0] != particle)
    return syntax_refuse(core->first, "the decays of a sum must have the same parent", error);
  return SK_OK;
}

static sk_status add_subprocess(WidthRun *run, SeenSubprocesses *seen, const Process *process,
                                int owner, sk_error *error) {
  const OverlapKind overlap = overlap_add(seen, process, owner).kind;
  if (overlap == OVERLAP_CERTAIN)
    return FAIL(error, SK_ERROR_PROCESS, "'%s' would be counted twice: leave it out of one process",
                process->text);
  if (overlap == OVERLAP_POSSIBLE) {
    Text text = {.arena = &run->arena};
    text_add(&text,
             "an earlier process has the particles of '%s': what they have in common is "
             "counted twice",
             process->text);
    warn(run, text.data);
  }
  PUSH(&run->arena, run->open, *process);
  return SK_OK;
}

/* Keeps only the subprocesses whose products are lighter than the parent. */
static sk_status list_open(WidthRun *run, const ProcessList *list, const Parent *parent,
                           sk_error *error) {
  const ParameterSet zeros = parameters_zeros(run->parameters);
  SeenSubprocesses seen = {.arena = &run->arena};
  double lightest = INFINITY;
  for (int owner = 0; owner < list->processes.count; owner++) {
    const ListedProcess *listed = &list->processes.at[owner];
    free(run->listed.at);
    TRY(subprocesses_list(parent->model, listed->text, listed->labels, &zeros, &run->listed,
                          error));
    const Process *all =
        arena_copy(&run->arena, run->listed.at, sizeof *all * (size_t)run->listed.count);
    for (const Process *process = all; process < all + run->listed.count; process++) {
      if (process->legs - 1 > MOST_DECAY_PRODUCTS)
        return FAIL(error, SK_ERROR_LIMIT, "'%s' has %d products, and the limit for a width is %d",
                    process->text, process->legs - 1, MOST_DECAY_PRODUCTS);
      const double mass = parent_summed_mass(parent, process->particle + 1, process->legs - 1);
      lightest = fmin(lightest, mass);
      if (mass < parent->mass)
        TRY(add_subprocess(run, &seen, process, owner, error));
    }
  }
  if (run->open.count)
    return SK_OK;
  return FAIL(
      error, SK_ERROR_KINEMATICS,
      "'%.900s' is closed: %s has a mass of %.7g GeV, and its products have at least %.7g GeV",
      run->text, parent->model->particles[parent->particle].name, parent->mass, lightest);
}

/* Labels such as `all` cannot be written so as to avoid a photon's or a gluon's radiation. So
 * infinite subprocesses are left out, as long as a finite one remains. */
static sk_status list_decays(WidthRun *run, DecayTable *table, sk_error *error) {
  Text left_out = {.arena = &run->arena};
  int infinite = 0;
  sk_error first;
  for (int k = 0; k < run->open.count; k++) {
    Decay decay = {.process = run->open.at[k]};
    decay_find_diagrams(&run->arena, &run->scratch, table->parent, &decay);
    if (decay_check_finite(table->parent, &decay, infinite ? NULL : &first) != SK_OK)
      infinite++;
    else if (decay.vertices.count)
      PUSH(&run->arena, table->decays, decay);
  }
  if (!infinite)
    return SK_OK;
  if (!table->decays.count)
    return FAIL(error, SK_ERROR_PROCESS, "%s", first.message);
  text_add(&left_out, "the sum leaves out %d subprocess%s; %s%s", infinite,
           infinite == 1 ? "" : "es with infinite widths", infinite == 1 ? "" : "for example, ",
           first.message);
  warn(run, left_out.data);
  return SK_OK;
}

/* The parent is made twice, since it takes a copy of the parameters, and the open subprocesses
 * decide which Auto widths those need. */
static sk_status sum_of_process(WidthRun *run, DecayTable *table, sk_error *error) {
  const ParameterSet zeros = parameters_zeros(run->parameters);
  ProcessList list = process_list_start(&run->arena, run->parameters->model, &zeros);
  TRY(process_list_read(&list, run->text, error));
  if (list.discarded)
    warn(run, "as in MadGraph, 'generate' drops the processes before it: 'add process' keeps them");
  const int particle = list.processes.at[0].syntax.reactions[0].particle[0];
  for (int k = 0; k < list.processes.count; k++)
    TRY(check_parent(&list.processes.at[k], particle, error));
  Parent *parent;
  TRY(parent_create(&run->arena, run->inputs, particle, 0, run->job->alpha_s, &parent, error));
  TRY(list_open(run, &list, parent, error));
  TRY(auto_widths_for(run->open.at, run->open.count, run->inputs.ignored_blocks, run->card,
                      run->parameters, error));
  pass_on_card_warnings(run);
  TRY(parent_create(&run->arena, run->inputs, particle, MOST_DECAY_PRODUCTS, run->job->alpha_s,
                    &parent, error));
  table->parent = parent;
  TRY(list_decays(run, table, error));
  Decay *decays = table->decays.at;
  TRY(partial_widths_estimate(parent, decays, table->decays.count, run->job->seed, error));
  TRY(partial_widths_refine(parent, decays, table->decays.count, run->job->seed, run->accuracy,
                            error));
  table->decays.count = partial_widths_sort(decays, table->decays.count);
  decay_table_add_up(table);
  return SK_OK;
}

/* ---- Results */

static void give_results(const WidthRun *run, const DecayTable *table) {
  sk_width_job *job = run->job;
  const Parent *parent = table->parent;
  const Decay *decays = table->decays.at;
  job->width_gev = table->width;
  job->error_gev = 0;
  for (int k = 0; k < table->decays.count; k++)
    job->error_gev = hypot(job->error_gev, decays[k].error);
  job->mass_gev = parent->mass;
  job->alpha_s_used = parent->model->alpha_s == PARAMETER_NONE
                          ? NAN
                          : (double)parent->parameters.value[parent->model->alpha_s];
  job->channels = table->decays.count;
  if (!job->channels)
    warn(run, "the width is 0, since no open decay has a diagram that differs from zero");
  if (job->error_gev > 1.5 * run->accuracy * fabs(job->width_gev))
    warn(run, "the integration has ended before it reached the accuracy that was asked for");
  for (int k = 0; k < table->decays.count && job->channel; k++) {
    const Process *process = &decays[k].process;
    int codes[MAX_LEGS];
    for (int leg = 1; leg < process->legs; leg++)
      codes[leg - 1] = process_particle(process, leg)->pdg;
    job->channel(&(sk_partial_width){.process = process->text,
                                     .product_count = process->legs - 1,
                                     .products = codes,
                                     .width_gev = decays[k].width,
                                     .error_gev = decays[k].error,
                                     .branching_ratio = decays[k].width / table->width},
                 job->context);
  }
}

static sk_status run_guarded(WidthRun *run, sk_error *error) {
  if (setjmp(run->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  DecayTable table = {0};
  TRY(strchr(run->text, '>') ? sum_of_process(run, &table, error)
                             : total_of_particle(run, &table, error));
  give_results(run, &table);
  return SK_OK;
}

sk_status width_job_run(const char *process, const IgnoredBlocks *ignored, Card *card,
                        Parameters *parameters, sk_width_job *job, sk_error *error) {
  WidthRun run = {.text = process,
                  .card = card,
                  .parameters = parameters,
                  .inputs = {parameters, card, ignored},
                  .job = job,
                  .accuracy = job->accuracy > 0 ? job->accuracy : DEFAULT_WIDTH_ACCURACY};
  run.arena.exhausted = run.scratch.exhausted = &run.exhausted;
  const sk_status status = run_guarded(&run, error);
  free(run.listed.at);
  arena_clear(&run.arena);
  arena_clear(&run.scratch);
  return status;
}
