#include "collision/divergence.h"

#include "collision/divergence_limits.h"
#include "support/bits.h"
#include "support/text.h"

/* A limit that events reach. */
typedef struct {
  const Group *group;
  Limit limit;
  unsigned remedies; /* a bit for each cut that would keep them from it */
} Need;

typedef ARRAY(Need) Needs;

static void find_remedies(const sk_collision *collision, const CollisionOptions *options,
                          Need *needs, int count) {
  const Parameters *parameters = &options->plan.parameters;
  for (int cut = 0; cut < CUT_NAMES && count; cut++) {
    NamedCuts named = options->cuts;
    const double given = named.value[cut];
    named.value[cut] = given > 0 ? fmin(given, cut_mild_value(cut)) : cut_mild_value(cut);
    Cuts cuts;
    if (!has_bit(cuts_apply(&named, &needs->group->process, parameters, &cuts), cut))
      continue;
    const Reach reach = reach_find(collision, needs->group, &cuts);
    for (int k = 0; k < count; k++)
      needs[k].remedies |= (unsigned)!limit_is_reached(&needs[k].limit, &reach, parameters) << cut;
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

/* Whether a cut that meets another need must meet this one too. */
static bool is_implied(Needs needs, int number) {
  const unsigned own = needs.at[number].remedies;
  for (int k = 0; k < needs.count; k++) {
    const unsigned other = needs.at[k].remedies;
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

static sk_status refuse(sk_collision *collision, Needs needs, const NamedCuts *cuts,
                        sk_error *error) {
  Text text = {.arena = &collision->arena};
  text_add(&text, "'%s' diverges", collision->info.process);
  const char *before = ": it needs a cut on ";
  for (int k = 0; k < needs.count; k++) {
    const Need *need = &needs.at[k];
    if (is_implied(needs, k))
      continue;
    text_add(&text, "%s", need->remedies ? before : ", and no cut can prevent it");
    list_remedies(&text, need->remedies);
    text_add(&text, " (");
    describe(&text, need->group, &need->limit);
    text_add(&text, ")");
    before = ", and one on ";
  }
  if (cuts->spares_decays && needs.at[0].group->process.stage_count > 1)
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

static sk_status check_group(sk_collision *collision, const CollisionOptions *options,
                             const Group *group, Needs *needs, sk_error *error) {
  const Limits limits = limits_find(&collision->arena, group, &options->plan);
  const Reach reach = reach_find(collision, group, &group->cuts);
  const int first = needs->count;
  for (const Limit *limit = limits.at; limit && limit < limits.at + limits.count; limit++) {
    if (!limit_is_reached(limit, &reach, &options->plan.parameters) ||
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
      PUSH(&collision->arena, *needs, (Need){group, *limit, 0});
  }
  if (needs->count > first)
    find_remedies(collision, options, needs->at + first, needs->count - first);
  return SK_OK;
}

sk_status divergence_check(sk_collision *collision, const CollisionOptions *options,
                           sk_error *error) {
  Needs needs = {0};
  for (int k = 0; k < collision->groups.count; k++)
    TRY(check_group(collision, options, &collision->groups.at[k], &needs, error));
  return needs.count ? refuse(collision, needs, &options->cuts, error) : SK_OK;
}
