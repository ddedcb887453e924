#include "width/partial.h"

#include "process/card_check.h"
#include "process/model_check.h"
#include "sigmakin/compiler.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/side_by_side.h"
#include "width/decay_space.h"
#include "width/halton.h"

#include <math.h>
#include <stdlib.h>

/* The integral is estimated this many times, each with another scrambling of the points. The
 * scatter of the estimates gives the error. */
enum { REPLICAS = 16 };

/* The interpreter's operations after which a decay gets no more points: some minutes on one core.
 */
static const double most_operations = 3e10;

/* In widths to each side of a pole that "$" vetoes, as in events. */
static const double veto_range = 15;

typedef struct {
  jmp_buf exhausted;
  Arena arena;
  const Parent *parent;
  Decay *decay;
  Program *program; /* NULL if |M|^2 vanishes */
  long double *arguments;
  void *scratch[REPLICAS];
  DecaySpace *space;
  uint64_t seed;
  uint32_t done, wanted; /* points of each replica */
  long double *sums;     /* for each replica */
} Integration;

/* ---- The matrix element */

static sk_status build_program(Integration *integration, sk_error *error) {
  const Parent *parent = integration->parent;
  const Process *process = &integration->decay->process;
  Request *request = NEW(&integration->arena, Request, 1);
  request->process = *process;
  request->machine = (Machine){.kind = MACHINE_INTERPRETER, .page_events = 1};
  request->zeros = parameters_zeros(&parent->parameters);
  request->real_bytes = sizeof(double);
  request->inputs = INPUT_ALPHA_S;
  request->veto = veto_choose(process, &parent->parameters, veto_range);
  TRY(card_extras_check(parent->card, parent->ignored_blocks, process, error));
  TRY(process_check_model(process, &request->zeros, error));
  Strategy strategy;
  const sk_status status = strategy_search(request, &strategy, error);
  if (status == SK_ERROR_PROCESS && request_vanishes(&integration->arena, request))
    return SK_OK;
  TRY(status);
  TRY(program_build(request, &strategy, &integration->program, error));
  const Program *program = integration->program;
  TRY(card_require(parent->card, &parent->parameters, program_parameters(program), process->text,
                   error));
  TRY(program_check_couplings(program, &parent->parameters, error));
  integration->arguments = NEW(&integration->arena, long double, program_info(program)->arguments);
  program_arguments(program, &parent->parameters, integration->arguments);
  for (int replica = 0; replica < REPLICAS; replica++)
    integration->scratch[replica] =
        arena_allocate(&integration->arena, program_scratch_bytes(program));
  return SK_OK;
}

/* Returns |M|^2 / (2 M), whose integral over phase space is the width. */
static long double rate(const Integration *integration, const long double *momenta, int replica) {
  return program_interpret(integration->program, integration->arguments, momenta,
                           integration->scratch[replica], NULL, NULL) /
         (2 * integration->parent->mass);
}

/* ---- Two products */

/* Only a polarised parent has an angular distribution. For a spin up to 2 that is a polynomial of
 * degree 4 in cos(theta), which Gauss's rule with three points integrates exactly. */
static long double two_body_width(const Integration *integration) {
  const Parent *parent = integration->parent;
  const long double first = decay_least_mass(parent, integration->decay, 1U << 1);
  const long double second = decay_least_mass(parent, integration->decay, 1U << 2);
  const long double p = two_body_momentum(parent->mass, first, second);
  long double mean = 0;
  for (int k = -1; k <= 1; k++) {
    const long double cosine = k * sqrtl(0.6L), sine = sqrtl(1 - cosine * cosine);
    const long double momenta[] = {parent->mass,      0,         0, 0,
                                   hypotl(first, p),  p * sine,  0, p * cosine,
                                   hypotl(second, p), -p * sine, 0, -p * cosine};
    mean += (k ? 5 : 8) * rate(integration, momenta, 0) / 18;
  }
  return mean * p / (4 * M_PIl * parent->mass);
}

/* ---- More products */

_Static_assert((int)MOST_DECAY_NUMBERS <= HALTON_DIMENSIONS, "each number has its own base");

static long double sample(const Integration *integration, uint64_t seed, uint32_t number,
                          int replica, DecayPoint *point) {
  double numbers[MOST_DECAY_NUMBERS];
  halton_point(seed, number, SPLIT_NUMBERS * (integration->decay->process.legs - 2), numbers);
  decay_space_draw(integration->space, numbers, point);
  return point->weight > 0 ? point->weight * rate(integration, &point->momenta[0][0], replica) : 0;
}

/* These points enter no result, so they have seeds of their own. */
static void adapt(Integration *integration, int rounds, uint32_t points) {
  for (int round = 0; round < rounds; round++) {
    const uint64_t seed = hash_pair(integration->seed, (uint64_t)REPLICAS + (uint64_t)round);
    for (uint32_t number = 0; number < points; number++) {
      DecayPoint point;
      const double value = (double)sample(integration, seed, number, 0, &point);
      decay_space_tally(integration->space, &point, value);
    }
    decay_space_adapt(integration->space);
  }
}

static sk_status extend_replica(const void *context, int replica, sk_error *error) {
  (void)error;
  const Integration *integration = context;
  long double sum = 0;
  DecayPoint point;
  const uint64_t seed = hash_pair(integration->seed, (uint64_t)replica);
  for (uint32_t number = integration->done; number < integration->wanted; number++)
    sum += sample(integration, seed, number, replica, &point);
  integration->sums[replica] += sum;
  return SK_OK;
}

static sk_status extend(Integration *integration, uint32_t points, sk_error *error) {
  integration->wanted = points;
  TRY(side_by_side(REPLICAS, extend_replica, integration, error));
  integration->done = points;
  long double mean = 0, squares = 0;
  for (int replica = 0; replica < REPLICAS; replica++)
    mean += integration->sums[replica] / REPLICAS;
  for (int replica = 0; replica < REPLICAS; replica++)
    squares += (integration->sums[replica] - mean) * (integration->sums[replica] - mean);
  integration->decay->width = (double)(mean / points);
  /* All replicas can miss a region that is a few points in size, and then agree too well. */
  const long double unseen = 3 * mean / (points * REPLICAS);
  integration->decay->error =
      (double)(hypotl(sqrtl(squares / (REPLICAS * (REPLICAS - 1))), unseen) / points);
  return SK_OK;
}

/* `wanted_error` is in GeV, and infinite for a rough estimate. */
static sk_status integrate(Integration *integration, double wanted_error, sk_error *error) {
  Decay *decay = integration->decay;
  integration->space = decay_space_create(&integration->arena, integration->parent, decay);
  integration->sums = NEW(&integration->arena, long double, REPLICAS);
  const uint32_t fewest = 8U << 2 * smaller(decay->process.legs - 4, 2);
  if (isinf(wanted_error))
    return extend(integration, fewest, error);
  adapt(integration, 3, fewest * REPLICAS * 2);
  const double sampling_operations = 200.0 * decay->process.legs;
  const double operations =
      REPLICAS * (sampling_operations + (double)program_info(integration->program)->operations);
  uint32_t points = 8 * fewest;
  do {
    TRY(extend(integration, points, error));
    points *= 2;
  } while (decay->error > wanted_error && points <= HALTON_POINTS &&
           (double)points * operations < most_operations);
  return SK_OK;
}

/* ---- Any decay */

static sk_status compute_guarded(Integration *integration, double wanted_error, sk_error *error) {
  if (setjmp(integration->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  Decay *decay = integration->decay;
  decay->width = decay->error = 0;
  TRY(build_program(integration, error));
  if (!integration->program)
    return SK_OK;
  if (decay->process.legs == 3)
    decay->width = (double)two_body_width(integration);
  else
    TRY(integrate(integration, wanted_error, error));
  if (!isfinite(decay->width))
    return FAIL(error, SK_ERROR_KINEMATICS, "the width of '%s' is not finite with these parameters",
                decay->process.text);
  return SK_OK;
}

/* Each decay has its own seed, so that the errors of like decays are independent. */
static sk_status compute(const Parent *parent, Decay *decay, uint64_t seed, double wanted_error,
                         sk_error *error) {
  const char *text = decay->process.text;
  Integration integration = {
      .parent = parent, .decay = decay, .seed = hash_bytes(seed, text, strlen(text))};
  integration.arena.exhausted = &integration.exhausted;
  const sk_status status = compute_guarded(&integration, wanted_error, error);
  program_destroy(integration.program);
  arena_clear(&integration.arena);
  return status;
}

typedef struct {
  const Parent *parent;
  Decay *decays;
  uint64_t seed;
} Estimates;

static sk_status estimate(const void *context, int number, sk_error *error) {
  const Estimates *all = context;
  return compute(all->parent, &all->decays[number], all->seed, INFINITY, error);
}

sk_status partial_widths_estimate(const Parent *parent, Decay *decays, int count, uint64_t seed,
                                  sk_error *error) {
  return side_by_side(count, estimate, &(Estimates){parent, decays, seed}, error);
}

/* Each decay may have a share of the squared error in proportion to its width. A rough estimate has
 * too few points for its own error to be trusted, so it stands only if it is small beside that
 * share. The shares are set anew if the rough sum proves to have been too large. */
sk_status partial_widths_refine(const Parent *parent, Decay *decays, int count, uint64_t seed,
                                double accuracy, sk_error *error) {
  for (int pass = 0; pass < 2; pass++) {
    double sum = 0, integrated = 0, variance = 0;
    for (const Decay *decay = decays; decay < decays + count; decay++) {
      sum += fabs(decay->width);
      integrated += decay->error > 0 ? fabs(decay->width) : 0;
      variance += decay->error * decay->error;
    }
    if (pass && sqrt(variance) <= accuracy * sum)
      break;
    for (Decay *decay = decays; decay < decays + count; decay++) {
      if (decay->error == 0)
        continue;
      const double size = fabs(decay->width);
      const double allowed = fmin(accuracy * sum * sqrt(size / integrated), 10 * accuracy * size);
      const bool is_rough = !pass && size > 0.01 * accuracy * sum;
      if (is_rough || (pass && decay->error > allowed && size > accuracy * sum))
        TRY(compute(parent, decay, seed, allowed, error));
    }
  }
  return SK_OK;
}

static int compare_decays(const void *first, const void *second) {
  const Decay *a = first, *b = second;
  if (a->width != b->width)
    return fabs(a->width) > fabs(b->width) ? -1 : fabs(a->width) < fabs(b->width) ? 1 : 0;
  return strcmp(a->process.text, b->process.text);
}

int partial_widths_sort(Decay *decays, int count) {
  if (count)
    qsort(decays, (size_t)count, sizeof *decays, compare_decays);
  while (count && decays[count - 1].width == 0)
    count--;
  return count;
}
