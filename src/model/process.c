#include "model/process.h"

#include "model/particles.h"
#include "model/syntax.h"
#include "support/bits.h"
#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  Syntax syntax;
  int decay[MAX_STAGES][MAX_LEGS]; /* the reaction of each outgoing particle, or NO_REACTION */
  Process *process;
} Builder;

__attribute__((format(printf, 2, 3))) static void spell(Process *process, const char *format, ...) {
  const size_t used = strlen(process->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(process->text + used, sizeof process->text - used, format, arguments);
  va_end(arguments);
}

static void spell_reaction(Process *process, const Reaction *reaction) {
  for (int k = 0; k < reaction->count; k++) {
    const char *before = k == reaction->incoming ? " > " : " ";
    spell(process, "%s%s", k ? before : "", particles[reaction->particle[k]].name);
  }
  spell(process, "%s", reaction->excluded ? " /" : "");
  for (unsigned rest = reaction->excluded; rest; rest &= rest - 1)
    spell(process, " %s", particles[lowest_bit(rest)].name);
  for (int kind = 0; kind < ORDER_KINDS; kind++) {
    const OrderBound bound = reaction->order[kind];
    if (bound.given && !bound.least)
      spell(process, " %s<=%d", order_names[kind], bound.most);
    else if (bound.given && bound.least == bound.most)
      spell(process, " %s==%d", order_names[kind], bound.most);
    else if (bound.given)
      spell(process, " %s>%d", order_names[kind], bound.least - 1);
  }
}

static void spell_chain(Process *process, const Syntax *syntax, int number) {
  spell_reaction(process, &syntax->reactions[number]);
  for (int decay = number + 1; decay < syntax->count; decay++)
    if (syntax->reactions[decay].owner == number) {
      const bool nested = decay + 1 < syntax->count && syntax->reactions[decay + 1].owner == decay;
      spell(process, "%s", nested ? ", (" : ", ");
      spell_chain(process, syntax, decay);
      spell(process, "%s", nested ? ")" : "");
    }
}

static sk_status check_reaction(const Reaction *reaction, sk_error *error) {
  static const char *const names[] = {[FAMILY_NONE] = "electric charge",
                                      [FAMILY_QUARK] = "baryon number",
                                      [FAMILY_ELECTRON] = "electron number",
                                      [FAMILY_MUON] = "muon number",
                                      [FAMILY_TAU] = "tau number"};
  int balance[sizeof names / sizeof *names] = {0};
  for (int k = 0; k < reaction->count; k++) {
    const Particle *particle = &particles[reaction->particle[k]];
    const int direction = k < reaction->incoming ? 1 : -1;
    balance[FAMILY_NONE] += direction * particle->charge;
    if (particle->family != FAMILY_NONE)
      balance[particle->family] += particle->spin == SPIN_COLUMN ? direction : -direction;
  }
  Process alone = {0};
  spell_reaction(&alone, reaction);
  for (size_t k = 0; k < sizeof names / sizeof *names; k++)
    if (balance[k])
      return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: it does not conserve %s", alone.text,
                  names[k]);
  const int first = reaction->particle[0];
  if (reaction->incoming == 1 && (has_bit(reaction->excluded, first) ||
                                  has_bit(reaction->excluded, particles[first].antiparticle)))
    return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: it excludes the particle that decays",
                alone.text);
  if (reaction->count < 3)
    return syntax_refuse(reaction->first, "a decay needs at least two products", error);
  return SK_OK;
}

/* Lists the decays that `owner` gives for a particle. */
static int decays_of(const Syntax *syntax, int owner, int particle, int *decays) {
  int count = 0;
  for (int number = owner + 1; number < syntax->count; number++)
    if (syntax->reactions[number].owner == owner &&
        syntax->reactions[number].particle[0] == particle)
      decays[count++] = number;
  return count;
}

static int outgoing_copies(const Reaction *reaction, int particle, int before) {
  int copies = 0;
  for (int k = reaction->incoming; k < before; k++)
    copies += reaction->particle[k] == particle;
  return copies;
}

/* As in MadGraph, equal particles all take their one decay, or each its own in the order given. */
static sk_status assign_decays(Builder *builder, sk_error *error) {
  const Syntax *syntax = &builder->syntax;
  int decays[MAX_STAGES];
  for (int number = 1; number < syntax->count; number++) {
    const Reaction *decay = &syntax->reactions[number];
    const Reaction *owner = &syntax->reactions[decay->owner];
    const int parents = outgoing_copies(owner, decay->particle[0], owner->count);
    const int given = decays_of(syntax, decay->owner, decay->particle[0], decays);
    if (!parents)
      return syntax_refuse(decay->first,
                           "the process has no such outgoing particle; the decay of a decay "
                           "product goes in parentheses, as in '(t > b w+, w+ > e+ ve)'",
                           error);
    if (given != 1 && given != parents)
      return syntax_refuse(decay->first,
                           "give one decay for all of these particles, or one for each", error);
  }
  for (int number = 0; number < syntax->count; number++) {
    const Reaction *reaction = &syntax->reactions[number];
    for (int k = reaction->incoming; k < reaction->count; k++) {
      const int given = decays_of(syntax, number, reaction->particle[k], decays);
      const int turn = given > 1 ? outgoing_copies(reaction, reaction->particle[k], k) : 0;
      builder->decay[number][k] = given ? decays[turn] : NO_REACTION;
    }
  }
  return SK_OK;
}

static int count_products(const Builder *builder, int number) {
  const Reaction *reaction = &builder->syntax.reactions[number];
  int count = 0;
  for (int k = reaction->incoming; k < reaction->count; k++) {
    const int decay = builder->decay[number][k];
    count += decay == NO_REACTION ? 1 : count_products(builder, decay);
  }
  return count;
}

/* A tree on n legs has n - 2 couplings, each strong or electroweak. MadGraph's default is the
 * lowest QCD + 2 QED, except that a process with one incoming particle keeps all orders. */
static Stage stage_of_reaction(const Reaction *reaction) {
  Stage stage = {.parent = reaction->particle[0],
                 .strongest_only = reaction->incoming == 2 || reaction->owner != NO_REACTION};
  const int couplings = reaction->count - 2;
  for (int strong = 0; strong <= couplings; strong++) {
    const int order[ORDER_KINDS] = {strong, couplings - strong, 2 * couplings - strong};
    bool allowed = true;
    for (int kind = 0; kind < ORDER_KINDS; kind++) {
      const OrderBound bound = reaction->order[kind];
      allowed &= !bound.given || (bound.least <= order[kind] && order[kind] <= bound.most);
      stage.strongest_only &= !bound.given;
    }
    stage.strong_orders |= (unsigned)allowed << strong;
  }
  for (unsigned rest = reaction->excluded; rest; rest &= rest - 1)
    stage.excluded |= 1U << lowest_bit(rest) | 1U << particles[lowest_bit(rest)].antiparticle;
  return stage;
}

static bool same_product(const Builder *builder, int a, int in_a, int b, int in_b);

static int count_alike(const Builder *builder, int a, int in_a, int b, int before) {
  int count = 0;
  for (int k = builder->syntax.reactions[b].incoming; k < before; k++)
    count += same_product(builder, a, in_a, b, k);
  return count;
}

/* Whether two outgoing particles of reactions `a` and `b` are equal and decay alike. */
static bool same_product(const Builder *builder, int a, int in_a, int b, int in_b) {
  const Reaction *reactions = builder->syntax.reactions;
  if (reactions[a].particle[in_a] != reactions[b].particle[in_b])
    return false;
  const int x = builder->decay[a][in_a];
  const int y = builder->decay[b][in_b];
  if (x == y || x == NO_REACTION || y == NO_REACTION)
    return x == y;
  const int count = reactions[x].count;
  bool same = count == reactions[y].count;
  for (int k = 1; k < count && same; k++)
    same = count_alike(builder, x, k, x, count) == count_alike(builder, x, k, y, count);
  return same;
}

/* MadGraph counts two decays as identical if they have the same diagrams, which the strings alone
 * cannot tell once their orders or exclusions differ. */
static bool alike_but_for_options(const Builder *builder, int number, int a, int b) {
  const int x = builder->decay[number][a];
  const int y = builder->decay[number][b];
  if (x == y || !same_product(builder, number, a, number, b))
    return false;
  const Stage stages[] = {stage_of_reaction(&builder->syntax.reactions[x]),
                          stage_of_reaction(&builder->syntax.reactions[y])};
  return memcmp(&stages[0], &stages[1], sizeof *stages) != 0;
}

static sk_status add_stage(Builder *builder, int number, sk_error *error) {
  const Reaction *reaction = &builder->syntax.reactions[number];
  Process *process = builder->process;
  Stage *stage = &process->stages[process->stage_count++];
  *stage = stage_of_reaction(reaction);
  const unsigned earlier_legs = number ? (1U << process->legs) - 1 : 0;
  for (int k = reaction->incoming; k < reaction->count; k++) {
    for (int other = reaction->incoming; other < k; other++)
      if (alike_but_for_options(builder, number, other, k))
        return syntax_refuse(builder->syntax.reactions[builder->decay[number][k]].first,
                             "equal decays with different orders or exclusions are not supported",
                             error);
    process->symmetry *= count_alike(builder, number, k, number, k + 1);
    if (builder->decay[number][k] == NO_REACTION)
      process->particle[process->legs++] = reaction->particle[k];
    else
      TRY(add_stage(builder, builder->decay[number][k], error));
  }
  stage->legs = ((1U << process->legs) - 1) & ~earlier_legs;
  return SK_OK;
}

sk_status process_parse(const char *text, Process *process, sk_error *error) {
  *process = (Process){.symmetry = 1};
  Builder builder = {.process = process};
  TRY(syntax_read(text, &builder.syntax, error));
  for (int number = 0; number < builder.syntax.count; number++)
    TRY(check_reaction(&builder.syntax.reactions[number], error));
  TRY(assign_decays(&builder, error));
  const Reaction *core = &builder.syntax.reactions[0];
  const int products = count_products(&builder, 0);
  if (products < 2)
    return syntax_refuse(core->first, "the process needs at least two outgoing particles", error);
  if (core->incoming + products > MAX_LEGS)
    return syntax_refuse_legs(core->incoming + products, error);
  process->legs = process->incoming = core->incoming;
  memcpy(process->particle, core->particle, sizeof(int) * (size_t)core->incoming);
  TRY(add_stage(&builder, 0, error));
  spell_chain(process, &builder.syntax, 0);
  return SK_OK;
}

int process_stage_of(const Process *process, unsigned legs, bool strictly) {
  for (int stage = process->stage_count - 1; stage > CORE_STAGE; stage--) {
    const unsigned held = process->stages[stage].legs;
    if (!(legs & ~held) && !(strictly && legs == held))
      return stage;
  }
  return CORE_STAGE;
}

const char *process_leg_name(const Process *process, int leg) {
  return particles[process->particle[leg]].name;
}

long double process_leg_mass(const Process *process, const Parameters *parameters, int leg) {
  const ParameterId mass = particles[process->particle[leg]].mass;
  return mass == PARAMETER_NONE ? 0 : parameters->value[mass];
}
