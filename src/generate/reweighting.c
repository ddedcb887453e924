#include "generate/reweighting.h"

#include "model/mixing.h"
#include "model/ufo/ufo.h"
#include "reweight/event_classes.h"
#include "reweight/points.h"
#include "reweight/reweight.h"
#include "support/c_locale.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef sk_status Work(Arena *arena, void *context, sk_error *error);

static sk_status guard(Work *work, Arena *arena, void *context, sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return work(arena, context, error);
}

static sk_status with_arena(Work *work, void *context, sk_error *error) {
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const sk_status status = guard(work, &arena, context, error);
  arena_clear(&arena);
  return status;
}

/* ---- Before the events */

static sk_status check_masses(const sk_collision *collision, const Card *card, sk_error *error) {
  const Parameters *old = &first_plan(collision)->parameters;
  for (int number = 0; number < collision->groups.count; number++) {
    const Group *group = &collision->groups.at[number];
    for (int leg = 0; leg < group->process.legs; leg++)
      TRY(card_keeps_mass(card, group->process.particle[leg],
                          particle_mass(group->process.particle[leg], old), error));
  }
  return SK_OK;
}

static sk_status check_launches(Arena *arena, void *context, sk_error *error) {
  const sk_collision *collision = context;
  ReweightCard card;
  TRY(reweight_card_read(arena, typed_option(collision, OPTION_REWEIGHT_CARD), &card, error));
  Card *point = NEW(arena, Card, 1);
  const char *opened = NULL;
  for (int number = 0; number < card.launches.count; number++) {
    const WeightLaunch *launch = &card.launches.at[number];
    if (launch->changes.model && launch->changes.model != opened) {
      const Model *model;
      TRY(model_open(opened = launch->changes.model, &model, error));
      model_release(model);
    }
    for (int k = 0; k < launch->points && !launch->changes.model; k++) {
      *point = (Card){.parameters = first_plan(collision)->parameters};
      parameters_allow_mixing(&point->parameters);
      TRY(point_apply(card.path, launch, k, point, error));
      TRY(check_masses(collision, point, error));
    }
  }
  return SK_OK;
}

sk_status reweighting_check(const sk_collision *collision, sk_error *error) {
  if (!typed_option(collision, OPTION_REWEIGHT_CARD))
    return SK_OK;
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  const sk_status status = with_arena(check_launches, (void *)collision, error);
  c_locale_leave(&locale);
  return status;
}

static Path path_of_file(const Detour *detour) {
  Path path;
  path_format(&path, "/proc/self/fd/%d", detour->file);
  return path;
}

sk_status reweighting_start(Detour *detour, const sk_collision *collision, Output **events,
                            sk_error *error) {
  if (!typed_option(collision, OPTION_REWEIGHT_CARD))
    return SK_OK;
  const char *target = output_target(*events), *spare = getenv("TMPDIR");
  const Path beside = path_folder(target ? target : "");
  const char *folder = target ? beside.text : spare && *spare ? spare : P_tmpdir;
  Path path;
  detour->file =
      path_format(&path, "%s/sigmakin-XXXXXX", folder) ? mkostemp(path.text, O_CLOEXEC) : -1;
  if (detour->file < 0)
    return FAIL(error, SK_ERROR_IO, "cannot make a temporary file in %s: %s", folder,
                strerror(errno));
  unlink(path.text);
  detour->output = *events;
  return output_open(path_of_file(detour).text, NULL, events, error);
}

/* ---- After them */

typedef struct {
  Detour *detour;
  sk_collision *collision;
  const Team *team;
} Finishing;

static void pass_warning(const char *text, void *context) {
  collision_warn(((Finishing *)context)->collision, "%s", text);
}

static bool pass_progress(const sk_progress *progress, void *context) {
  const Team *team = ((Finishing *)context)->team;
  return team->progress(progress, team->context);
}

static FreshEvents list_kinds(Arena *arena, const sk_collision *collision) {
  ARRAY(EventKind) kinds = {0};
  for (int number = 0; number < collision->groups.count; number++) {
    const Group *group = &collision->groups.at[number];
    EventKind kind = {collision->processes[group->owner].info.number, group->process.legs, {0}};
    for (int k = 0; k < group->subprocesses.count; k++) {
      for (int leg = 0; leg < kind.legs; leg++)
        kind.pdg[leg] = collision->model->particles[group->subprocesses.at[k].particle[leg]].pdg;
      PUSH(arena, kinds, kind);
    }
  }
  return (FreshEvents){.name = "the generated file", .kinds = kinds.at, .kind_count = kinds.count};
}

/* The file's header gives the rest. The option "model" says that the collision's model holds,
 * although the header has only its name. */
static const char *const *list_options(Arena *arena, const sk_collision *collision) {
  ARRAY(const char *) options = {0};
  PUSH(arena, options, "model=given");
  for (const char *const *option = collision->typed_options; *option; option++) {
    const OptionRow *row = option_named(IN_REWEIGHTING, *option, strcspn(*option, "="));
    if (row && (row->id == OPTION_BACKEND || row->id == OPTION_ARCH || row->id == OPTION_TUNINGS ||
                (row->id == OPTION_DEVICE && strcmp(strchr(*option, '='), "=all") != 0) ||
                row->id == OPTION_IGNORE_BLOCK))
      PUSH(arena, options, *option);
  }
  PUSH(arena, options, NULL);
  return options.at;
}

static sk_status copy_with_weights(Arena *arena, void *context, sk_error *error) {
  const Finishing *finishing = context;
  const sk_collision *collision = finishing->collision;
  const Path path = path_of_file(finishing->detour);
  FreshEvents input = list_kinds(arena, collision);
  input.path = path.text;
  /* Ranks must make their reports in step, and only the first is here. */
  const bool reports = finishing->team->progress && finishing->team->ranks.count <= 1;
  sk_reweight_job job = {.size = sizeof job,
                         .progress = reports ? pass_progress : NULL,
                         .warning = pass_warning,
                         .context = context,
                         .reweight_card = typed_option(collision, OPTION_REWEIGHT_CARD)};
  return reweight_fresh(collision->model, &input, finishing->detour->output,
                        list_options(arena, collision), &job, error);
}

sk_status reweighting_finish(Detour *detour, sk_collision *collision, const Team *team,
                             sk_error *error) {
  if (!detour->output)
    return SK_OK;
  sk_status status = with_arena(copy_with_weights, &(Finishing){detour, collision, team}, error);
  status = output_close(detour->output, status, error);
  close(detour->file);
  *detour = (Detour){0};
  return status;
}

void reweighting_close(Detour *detour) {
  if (!detour->output)
    return;
  output_close(detour->output, SK_ERROR_STOPPED, NULL);
  close(detour->file);
}
