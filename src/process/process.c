/* Turns the syntax tree of a process string into a Process. It gives each decay to its parent,
 * numbers the legs, and computes the symmetry factor. */
#include "process/process.h"

#include "process/default_orders.h"
#include "process/reaction.h"
#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <string.h>

typedef struct {
  Syntax syntax;
  /* For each reaction and each of its outgoing particles, the reaction in which it decays, or
   * NO_REACTION. */
  int decay[MAX_STAGES][MAX_LEGS];
  Process *process;
} ProcessBuilder;

/* Lists the decays that the string gives for a product `particle` of the reaction `owner`, and
 * returns their number. */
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

/* As in MadGraph, identical particles either share one decay, as in "z z, z > e+ e-", or each take
 * their own in the order given, as in "z z, z > e+ e-, z > u u~". */
static sk_status assign_decays(ProcessBuilder *builder, sk_error *error) {
  const Syntax *syntax = &builder->syntax;
  int decays[MAX_STAGES];
  for (int number = 1; number < syntax->count; number++) {
    const Reaction *decay = &syntax->reactions[number];
    const Reaction *owner = &syntax->reactions[decay->owner];
    const int parents = outgoing_copies(owner, decay->particle[0], owner->count);
    const int given = decays_of(syntax, decay->owner, decay->particle[0], decays);
    if (!parents)
      return reaction_refuse_orphan(decay, error);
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

/* Counts the final particles of a reaction, after all decays. */
static int count_products(const ProcessBuilder *builder, int number) {
  const Reaction *reaction = &builder->syntax.reactions[number];
  int count = 0;
  for (int k = reaction->incoming; k < reaction->count; k++) {
    const int decay = builder->decay[number][k];
    count += decay == NO_REACTION ? 1 : count_products(builder, decay);
  }
  return count;
}

static bool same_product(const ProcessBuilder *builder, int a, int in_a, int b, int in_b);

static int count_alike(const ProcessBuilder *builder, int a, int in_a, int b, int before) {
  int count = 0;
  for (int k = builder->syntax.reactions[b].incoming; k < before; k++)
    count += same_product(builder, a, in_a, b, k);
  return count;
}

/* Whether particle `in_a` of reaction `a` and particle `in_b` of reaction `b` are identical and
 * decay into the same particles. */
static bool same_product(const ProcessBuilder *builder, int a, int in_a, int b, int in_b) {
  const Reaction *reactions = builder->syntax.reactions;
  if (reactions[a].particle[in_a] != reactions[b].particle[in_b] ||
      reactions[a].helicities[in_a] != reactions[b].helicities[in_b])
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

static sk_status compare_diagrams(Arena *arena, const Model *model, const Reaction *first,
                                  const Reaction *second, sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const Interactions *interactions =
      interactions_create(arena, model, &(ParameterSet){0}, first->count);
  if (reaction_hash_diagrams(arena, interactions, first) ==
      reaction_hash_diagrams(arena, interactions, second))
    return SK_OK;
  return syntax_refuse(second->first,
                       "equal decays with different orders or exclusions are not supported, unless "
                       "they keep the same diagrams",
                       error);
}

/* Refuses two products of a reaction that decay into the same particles through different diagrams,
 * since their symmetry factor would be in doubt. */
static sk_status check_equal_decays(const ProcessBuilder *builder, int number, int a, int b,
                                    sk_error *error) {
  const int x = builder->decay[number][a];
  const int y = builder->decay[number][b];
  if (x == y || !same_product(builder, number, a, number, b))
    return SK_OK;
  const Model *model = builder->syntax.model;
  const Reaction *first = &builder->syntax.reactions[x], *second = &builder->syntax.reactions[y];
  const Stage stages[] = {reaction_stage(model, first), reaction_stage(model, second)};
  if (memcmp(&stages[0], &stages[1], sizeof *stages) == 0)
    return SK_OK;
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const sk_status status = compare_diagrams(&arena, model, first, second, error);
  arena_clear(&arena);
  return status;
}

/* Appends a reaction's stage and legs to the process, with those of its decays in their parents'
 * places. */
static sk_status add_stage(ProcessBuilder *builder, int number, unsigned helicities,
                           sk_error *error) {
  const Reaction *reaction = &builder->syntax.reactions[number];
  Process *process = builder->process;
  Stage *stage = &process->stages[process->stage_count++];
  *stage = reaction_stage(process->model, reaction);
  stage->helicities = helicities;
  const unsigned earlier_legs = number ? (1U << process->legs) - 1 : 0;
  for (int k = reaction->incoming; k < reaction->count; k++) {
    for (int other = reaction->incoming; other < k; other++)
      TRY(check_equal_decays(builder, number, other, k, error));
    process->symmetry *= count_alike(builder, number, k, number, k + 1);
    if (builder->decay[number][k] != NO_REACTION) {
      TRY(add_stage(builder, builder->decay[number][k], reaction->helicities[k], error));
      continue;
    }
    process->helicities[process->legs] = reaction->helicities[k];
    process->particle[process->legs++] = reaction->particle[k];
  }
  stage->legs = ((1U << process->legs) - 1) & ~earlier_legs;
  return SK_OK;
}

/* ---- The limits on a process's size */

/* Up to nine legs, the colour basis may have any size. With more, it may be as large as it can be
 * with eight. Only decays may lead past ten. */
enum { LEGS_OF_ANY_COLOUR = 9, MOST_FLOWS = 720, MOST_LEGS_OF_REACTION = 10 };

/* Estimates the colour flows of one reaction. The gluons can stand in any order on its quark lines,
 * whose ends can be paired in any way, except in a decay, which mostly goes through a colourless
 * boson. A sextet counts as two ends. */
static double flows_of(const Model *model, const Reaction *reaction) {
  int gluons = 0, ends = 0;
  for (int k = 0; k < reaction->count; k++) {
    const int colours = model->particles[reaction->particle[k]].colours;
    gluons += colours == 8;
    ends += colours == 3 ? 1 : colours == 6 ? 2 : 0;
  }
  const int lines = ends / 2;
  if (!lines)
    return tgamma(larger(gluons - 1, 1));
  return reaction->owner == NO_REACTION ? lines * tgamma(gluons + lines)
                                        : tgamma(gluons + lines) / tgamma(lines);
}

static double flows_with_decays(const ProcessBuilder *builder, int number) {
  const Reaction *reaction = &builder->syntax.reactions[number];
  double flows = flows_of(builder->syntax.model, reaction);
  for (int k = reaction->incoming; k < reaction->count; k++)
    if (builder->decay[number][k] != NO_REACTION)
      flows *= flows_with_decays(builder, builder->decay[number][k]);
  return flows;
}

static sk_status check_size(const ProcessBuilder *builder, int legs, sk_error *error) {
  const Syntax *syntax = &builder->syntax;
  if (legs > MAX_LEGS)
    return syntax_refuse_legs(legs, error);
  char text[PROCESS_TEXT_BYTES] = "";
  if (legs > LEGS_OF_ANY_COLOUR)
    reaction_spell_chain(syntax, 0, text);
  const double flows = round(flows_with_decays(builder, 0));
  for (const Reaction *r = syntax->reactions; r < syntax->reactions + syntax->count; r++)
    if (r->count > MOST_LEGS_OF_REACTION)
      return FAIL(error, SK_ERROR_LIMIT,
                  "'%s' has %d particles and about %.0f colour flows, and the limit is %d "
                  "particles, or %d with those of further decays",
                  text, r->count, flows, MOST_LEGS_OF_REACTION, MAX_LEGS);
  if (legs > LEGS_OF_ANY_COLOUR && flows > MOST_FLOWS)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' has about %.0f colour flows, and the limit with more than %d particles is %d",
                text, flows, LEGS_OF_ANY_COLOUR, MOST_FLOWS);
  return SK_OK;
}

sk_status process_build(const Syntax *syntax, bool one_product, Process *process, sk_error *error) {
  const Model *model = syntax->model;
  *process = (Process){.model = model, .symmetry = 1};
  ProcessBuilder builder = {.syntax = *syntax, .process = process};
  for (int number = 0; number < builder.syntax.count; number++) {
    TRY(reaction_check(model, &builder.syntax.reactions[number], error));
    TRY(reaction_check_helicities(model, &builder.syntax.reactions[number], error));
  }
  TRY(assign_decays(&builder, error));
  const Reaction *core = &builder.syntax.reactions[0];
  const int products = count_products(&builder, 0);
  if (products < 2 && !one_product)
    return syntax_refuse(core->first, "the process needs at least two outgoing particles", error);
  TRY(check_size(&builder, core->incoming + products, error));
  process->legs = process->incoming = core->incoming;
  memcpy(process->particle, core->particle, sizeof(int) * (size_t)core->incoming);
  memcpy(process->helicities, core->helicities, sizeof(unsigned) * (size_t)core->incoming);
  TRY(default_orders_settle(&builder.syntax, error));
  TRY(add_stage(&builder, 0, 0, error));
  reaction_spell_chain(&builder.syntax, 0, process->text);
  if (strlen(process->text) == sizeof process->text - 1)
    return FAIL(error, SK_ERROR_LIMIT,
                "with its labels written out, the process is longer than %d characters",
                MAX_PROCESS_TEXT);
  return SK_OK;
}

sk_status process_read(const Model *model, const char *text, bool one_product, Process *process,
                       sk_error *error) {
  Syntax syntax;
  TRY(syntax_read(model, text, NULL, &syntax, error));
  return process_build(&syntax, one_product, process, error);
}

sk_status process_parse(const Model *model, const char *text, Process *process, sk_error *error) {
  return process_read(model, text, false, process, error);
}

bool process_is_polarised(const Process *process) {
  unsigned helicities = 0;
  for (int leg = 0; leg < process->legs; leg++)
    helicities |= process->helicities[leg];
  for (int stage = 0; stage < process->stage_count; stage++)
    helicities |= process->stages[stage].helicities;
  return helicities != 0;
}

const char *process_leg_name(const Process *process, int leg) {
  return process_particle(process, leg)->name;
}

long double process_leg_mass(const Process *process, const Parameters *parameters, int leg) {
  const ParameterId mass = process_particle(process, leg)->mass;
  return mass == PARAMETER_NONE ? 0 : fabsl(parameters->value[mass]);
}
