#include "collision/divergence.h"

#include "collision/divergence_limits.h"
#include "collision/merged_limits.h"
#include "cuts/apply.h"
#include "support/bits.h"
#include "support/text.h"

/* A singular limit that events can reach, and so a cut that the user must add. */
typedef struct {
  const Group *group;
  Limit limit;
  unsigned remedies; /* a bit for each of the usual cuts that would keep them from it */
} Divergence;

typedef ARRAY(Divergence) Divergences;

static void find_remedies(const sk_collision *collision, const CollisionOptions *options,
                          Divergence *divergences, int count) {
  const Parameters *parameters = &options->plan.parameters;
  for (int cut = 0; cut < USUAL_CUTS && count; cut++) {
    NamedCuts named = options->cuts;
    const double given = named.value[cut];
    named.value[cut] = given > 0 ? fmin(given, cut_mild_value(cut)) : cut_mild_value(cut);
    Cuts cuts;
    CutSet acting = {0};
    cuts_apply(&named, &divergences->group->process, parameters, collision_density_legs(collision),
               &cuts, &acting);
    if (!acting.has[cut])
      continue;
    const Reach reach = reach_find(collision, divergences->group, &cuts);
    for (int k = 0; k < count; k++)
      divergences[k].remedies |=
          (unsigned)!limit_is_reached(&divergences[k].limit, &reach, parameters) << cut;
  }
}

static void describe(Text *text, const Group *group, const Limit *limit) {
  static const char *const words[][2] = {[LIMIT_SOFT] = {"soft", ""},
                                         [LIMIT_COLLINEAR] = {"collinear", ""},
                                         [LIMIT_BEAM] = {"massless", " along a beam"},
                                         [LIMIT_FORWARD] = {"forward scattering of", ""},
                                         [LIMIT_NO_ENERGY] = {"vanishing mass of", ""}};
  text_add(text, "%s", words[limit->kind][0]);
  for (unsigned rest = limit->legs; rest; rest &= rest - 1)
    text_add(text, " %s", process_leg_name(&group->process, lowest_bit(rest)));
  text_add(text, "%s", words[limit->kind][1]);
}

static sk_status refuse_on_shell(const Group *group, const Limit *limit, sk_error *error) {
  const Particle *particle = &group->process.model->particles[limit->particle];
  const char *process = group->process.text;
  if (limit->kind == LIMIT_EXCHANGE)
    return FAIL(error, SK_ERROR_PROCESS,
                "'%s' diverges: the incoming %s can decay, which puts the exchanged %s on its mass "
                "shell, where it has no width; a cut on the pT of %s above %.3g GeV excludes that",
                process, process_leg_name(&group->process, limit->beam), particle->name,
                process_leg_name(&group->process, lowest_bit(limit->legs)),
                group->mass[limit->beam] / 2);
  if (particle->width == PARAMETER_NONE)
    return FAIL(error, SK_ERROR_PROCESS,
                "'%s' diverges: %s can be on its mass shell, and has no width in this model; cut "
                "that region out, or exclude it with '/ %s'",
                process, particle->name, particle->name);
  return FAIL(error, SK_ERROR_PROCESS,
              "'%s' diverges: %s can be on its mass shell, so its width %s must not be zero",
              process, particle->name, parameter_name(group->process.model, particle->width));
}

/* Whether every cut that removes some other divergence removes this one too. The message then
 * leaves this one out. */
static bool is_implied(Divergences divergences, int number) {
  const unsigned own = divergences.at[number].remedies;
  for (int k = 0; k < divergences.count; k++) {
    const unsigned other = divergences.at[k].remedies;
    if (!(other & ~own) && (other != own || k < number))
      return true;
  }
  return false;
}

static void list_remedies(Text *text, unsigned remedies) {
  for (unsigned rest = remedies; rest; rest &= rest - 1) {
    const char *before = rest == remedies ? "" : bit_count(rest) > 1 ? ", " : " or ";
    text_add(text, "%s%s", before, cut_name(lowest_bit(rest)));
  }
}

static sk_status refuse(sk_collision *collision, Divergences divergences, const NamedCuts *cuts,
                        sk_error *error) {
  Text text = {.arena = &collision->arena};
  text_add(&text, "'%s' diverges", collision->info.process);
  const char *before = ": it needs a cut on ";
  for (int k = 0; k < divergences.count; k++) {
    const Divergence *divergence = &divergences.at[k];
    if (is_implied(divergences, k))
      continue;
    text_add(&text, "%s", divergence->remedies ? before : ", and no cut can prevent it");
    list_remedies(&text, divergence->remedies);
    text_add(&text, " (");
    describe(&text, divergence->group, &divergence->limit);
    text_add(&text, ")");
    before = ", and one on ";
  }
  if (cuts->spares_decays && divergences.at[0].group->process.stage_count > 1)
    text_add(&text, "; with cut_decays=False, no cut acts on decay products");
  return FAIL(error, SK_ERROR_PROCESS, "%s", text.data);
}

/* Massless quarks let even an electron decay. That is no physics, and far too rare to be met. */
static bool needs_light_hadrons(const Group *group, const Limit *limit,
                                const Parameters *parameters) {
  const double pion_mass = 0.135;
  if (limit->kind != LIMIT_EXCHANGE && limit->kind != LIMIT_ON_SHELL)
    return false;
  bool coloured = false;
  for (unsigned rest = limit->legs; rest; rest &= rest - 1)
    coloured |= process_particle(&group->process, lowest_bit(rest))->colours > 1;
  return coloured &&
         pion_mass > (limit->kind == LIMIT_EXCHANGE ? group->mass[limit->beam]
                                                    : particle_mass(limit->particle, parameters));
}

static sk_status check_group(sk_collision *collision, const CollisionOptions *options, Group *group,
                             Divergences *divergences, sk_error *error) {
  const Limits limits = limits_find(&collision->arena, group, &options->plan);
  const Reach reach = reach_find(collision, group, &group->cuts);
  group->damping = damping_find(group, limits, options);
  const int first = divergences->count;
  for (const Limit *limit = limits.at; limit && limit < limits.at + limits.count; limit++) {
    if (!limit_is_reached(limit, &reach, &options->plan.parameters) ||
        limit_is_merged_away(group, limit, options) ||
        needs_light_hadrons(group, limit, &options->plan.parameters))
      continue;
    if (limit->kind == LIMIT_EXCHANGE &&
        !exchange_is_certain(limit, &reach, &options->plan.parameters))
      collision_warn(
          collision,
          "the incoming %s can decay, so an exchanged particle may be on its mass shell, "
          "where the cross section diverges",
          process_leg_name(&group->process, limit->beam));
    else if (limit->kind == LIMIT_EXCHANGE || limit->kind == LIMIT_ON_SHELL)
      return refuse_on_shell(group, limit, error);
    else
      PUSH(&collision->arena, *divergences, (Divergence){group, *limit, 0});
  }
  if (divergences->count > first)
    find_remedies(collision, options, divergences->at + first, divergences->count - first);
  return SK_OK;
}

sk_status divergence_check(sk_collision *collision, const CollisionOptions *options,
                           sk_error *error) {
  Divergences divergences = {0};
  for (int k = 0; k < collision->groups.count; k++)
    TRY(check_group(collision, options, &collision->groups.at[k], &divergences, error));
  return divergences.count ? refuse(collision, divergences, &options->cuts, error) : SK_OK;
}
