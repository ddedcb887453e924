/* Tests the sampler without a matrix element, on channels built from random propagators and
 * cuts. */
#include "backend/host/instruction_set.h"
#include "fixture.h"
#include "phasespace/backends/host_sampler.h"
#include "phasespace/bounds.h"
#include "phasespace/graph.h"
#include "phasespace/vegas.h"

enum { BLOCK = 256 };

static const double SQRTS = 1000;

static Arena arena;
static unsigned short seed[3] = {1, 2, 3};

static double uniform(double low, double high) {
  return low + (high - low) * erand48(seed);
}

static void functions_agree_with_the_c_library(void) {
  for (int k = 0; k < 10000; k++) {
    const double x = uniform(-60, 60), y = uniform(-1, 1) * exp(uniform(-15, 15));
    const double angle = uniform(-1.5, 1.5);
    CHECK_CLOSE(exponential(x), exp(x), 1e-15);
    CHECK_CLOSE(arc_tangent(y, fabs(x)), atan2(y, fabs(x)), 2e-15);
    CHECK_NEAR(tangent(angle), tan(angle), 2e-15 * (1 + squared(tan(angle))));
  }
  CHECK(arc_tangent(0, 0) == 0);
}

typedef struct {
  Sampler sampler;
  double *channels;
} SamplerCase;

static SamplerTables tables_of(const SamplerCase *c) {
  return (SamplerTables){&c->sampler, c->channels, NULL};
}

static void add_cuts(Sampler *sampler) {
  Cuts *cuts = &sampler->cuts;
  for (int i = 2; i < sampler->legs; i++) {
    cuts->least_pt[i] = uniform(0, 1) < 0.7 ? uniform(10, 50) : 0;
    cuts->most_rapidity[i] = uniform(0, 1) < 0.5 ? uniform(2, 3) : 0;
    for (int j = 2; j < i; j++) {
      cuts->least_distance[i][j] = cuts->least_distance[j][i] = fmax(uniform(-1, 1), 0);
      cuts->least_mass[i][j] = cuts->least_mass[j][i] = fmax(uniform(-100, 100), 0);
    }
  }
  if (sampler->legs > 4)
    cuts->windows[cuts->window_count++] = (MassWindow){0xc, 150, 700};
}

/* The poles are wide, so that a flat integrand has a small variance. */
static SamplerCase *random_case(int outgoing, bool massive, bool cut) {
  SamplerCase *c = NEW(&arena, SamplerCase, 1);
  Sampler *sampler = &c->sampler;
  *sampler = (Sampler){.legs = 2 + outgoing,
                       .s = SQRTS * SQRTS,
                       .boost = {0.3, -0.3},
                       .scale_inputs = {.fixed = 1},
                       .alpha_s = 1,
                       .partons = {{1}, {1}},
                       .term_count = 1,
                       .terms = {{.weight = 1}}};
  for (int leg = 0; leg < sampler->legs && massive; leg++)
    sampler->mass[leg] = fmax(uniform(-50, 100), 0);
  if (cut)
    add_cuts(sampler);
  Pole poles[3 * MOST_SETS];
  int count = 0;
  for (unsigned set = 1; set < 1U << outgoing; set++) {
    if (uniform(0, 1) < 0.7 && set != (1U << outgoing) - 1)
      poles[count++] = (Pole){set << 2 | 1, uniform(150, 500), 0};
    for (int k = 0; k < 2 && (set & (set - 1)); k++)
      if (uniform(0, 1) < 0.5)
        poles[count++] = (Pole){set << 2, uniform(200, 600), k * uniform(100, 300)};
  }
  c->channels = channels_build(&arena, sampler, poles, count, NULL);
  CHECK(c->channels);
  return c;
}

typedef struct {
  double momenta[4 * MAX_LEGS * BLOCK], frames[FRAME_NUMBERS * BLOCK];
  double factor[BLOCK], alpha_s[BLOCK], outside[BLOCK];
  u32 trials[BLOCK], kept;
  Points points;
} Drawn;

static void draw(const SamplerCase *c, const HostSampler *with, u32 task, Drawn *drawn) {
  drawn->points = (Points){{drawn->momenta, 4 * c->sampler.legs, MOST_LANES, 8},
                           {drawn->frames, FRAME_NUMBERS, MOST_LANES, 8}};
  drawn->kept =
      with->draw(tables_of(c), (Series){7, 0, 0, task}, 0, BLOCK, drawn->points, drawn->trials);
  with->weigh(tables_of(c), drawn->points,
              (PointFactors){drawn->factor, drawn->alpha_s, drawn->outside}, drawn->kept);
}

static void read_point(const SamplerCase *c, const Drawn *drawn, u32 slot, Momentum *p) {
  double frame[FRAME_NUMBERS];
  load_point(drawn->points, slot, c->sampler.legs, p, frame);
}

/* A test integrand that is symmetric neither in the legs nor in the directions, so that a channel
 * that mixed them up would give a wrong integral. */
static double asymmetric(const Momentum *p, int legs) {
  double value = 1;
  for (int leg = 2; leg < legs; leg++)
    value *= 1 + (leg * p[leg].e + (leg % 2 ? p[leg].z : p[leg].x)) / SQRTS;
  return value;
}

static const HostSampler *sampler_for(const SamplerCase *c) {
  return c->sampler.rambo ? &host_sampler_64 : &host_sampler_128;
}

typedef struct {
  double mean, error;
} Mean;

static Mean integrate(const SamplerCase *c, double (*function)(const Momentum *, int), int blocks) {
  static Drawn drawn;
  double sum = 0, squares = 0, trials = blocks * BLOCK;
  for (int block = 0; block < blocks; block++) {
    draw(c, sampler_for(c), (u32)block, &drawn);
    for (u32 slot = 0; slot < drawn.kept; slot++) {
      Momentum p[MAX_LEGS] = {{0}};
      read_point(c, &drawn, slot, p);
      const double flux = 4 * p[0].z * SQRTS;
      const double weight =
          drawn.factor[slot] * flux / PICOBARN_GEV2 * (function ? function(p, c->sampler.legs) : 1);
      sum += weight;
      squares += weight * weight;
    }
  }
  return (Mean){sum / trials, sqrt(fmax(squares - sum * sum / trials, 0)) / trials};
}

static void adapt(const SamplerCase *c, int iterations, int squares) {
  static Drawn drawn;
  const Channels channels = c->sampler.channels;
  for (u32 task = 1000, k = 0; k < (u32)iterations; k++) {
    SplitTally *tallies = NEW(&arena, SplitTally, channels.splits);
    for (const u32 end = task + 16; task < end; task++) {
      draw(c, sampler_for(c), task, &drawn);
      for (u32 trial = 0, slot = 0; trial < BLOCK; trial++) {
        double weight = 0;
        if (slot < drawn.kept && drawn.trials[slot] == trial) {
          Momentum p[MAX_LEGS];
          read_point(c, &drawn, slot, p);
          weight = drawn.factor[slot++] * asymmetric(p, c->sampler.legs);
        }
        u32 steps[MOST_OUTGOING];
        path_trace(channels, c->channels, c->sampler.legs - 2, (Series){7, 0, 0, task}, trial,
                   steps);
        vegas_tally(tallies, steps, c->sampler.legs - 2, squares ? weight * weight : weight);
      }
    }
    vegas_adapt(channels, c->channels, tallies, 1 + squares);
  }
}

static void massless_volumes_are_exact(void) {
  double volume = 1 / (8 * M_PI);
  for (int outgoing = 2; outgoing <= 5; outgoing++) {
    SamplerCase *c = random_case(outgoing, false, false);
    const Mean channels = integrate(c, NULL, 50);
    CHECK_NEAR(channels.mean, volume, 4 * channels.error + 1e-9 * volume);
    CHECK(channels.error < 0.02 * volume);
    c = random_case(outgoing, false, false);
    c->sampler.rambo = 1;
    c->channels = channels_build(&arena, &c->sampler, NULL, 0, NULL);
    CHECK_CLOSE(integrate(c, NULL, 1).mean, volume, 1e-12);
    volume *= SQRTS * SQRTS / (16 * M_PI * M_PI * outgoing * (outgoing - 1));
  }
}

static void adapted_channels_agree_with_rambo(void) {
  for (int k = 0; k < 9; k++) {
    SamplerCase *c = random_case(2 + k % 5, true, k >= 5);
    const int blocks = k % 5 == 4 ? 16 : 50;
    adapt(c, 2 - k % 5 / 2, k % 2);
    const Mean channels = integrate(c, asymmetric, blocks);
    c->sampler.rambo = 1;
    c->channels = channels_build(&arena, &c->sampler, NULL, 0, NULL);
    const Mean flat = integrate(c, asymmetric, blocks);
    CHECK_NEAR(channels.mean, flat.mean, 4 * hypot(channels.error, flat.error));
    CHECK_MESSAGE(channels.error < 0.04 * flat.mean, "case %d is too rough to tell", k);
  }
}

static void adaptation_lowers_the_variance(void) {
  for (int squares = 0; squares < 2; squares++) {
    const SamplerCase *c = random_case(3, true, true);
    const Mean before = integrate(c, asymmetric, 40);
    adapt(c, 6, squares);
    CHECK(integrate(c, asymmetric, 40).error < 0.8 * before.error);
  }
}

static void check_point(const SamplerCase *c, const Momentum *p) {
  Momentum total = momentum_plus(p[0], 1, p[1]);
  for (int leg = 0; leg < c->sampler.legs; leg++) {
    CHECK_NEAR(minkowski(p[leg], p[leg]), squared(c->sampler.mass[leg]), 1e-14 * squared(p[leg].e));
    total = momentum_plus(total, leg < 2 ? 0 : -1, p[leg]);
  }
  CHECK_NEAR(fabs(total.e) + fabs(total.x) + fabs(total.y) + fabs(total.z), 0, 1e-11 * SQRTS);
}

static void every_width_gives_the_same_points(void) {
  static Drawn plain, vector;
  const char *const names[] = {"", "avx2", "avx512"};
#if defined(__x86_64__)
  const HostSampler *const widths[] = {&host_sampler_128, &host_sampler_256, &host_sampler_512};
#else
  const HostSampler *const widths[] = {&host_sampler_128};
#endif
  for (int outgoing = 2; outgoing <= 7; outgoing++) {
    const SamplerCase *c = random_case(outgoing, true, true);
    draw(c, &host_sampler_64, 0, &plain);
    CHECK(plain.kept > 0 && plain.kept < BLOCK + (outgoing == 2));
    for (u32 slot = 0; slot < plain.kept; slot++) {
      Momentum p[MAX_LEGS] = {{0}};
      read_point(c, &plain, slot, p);
      check_point(c, p);
    }
    for (size_t k = 0; k < LENGTH(widths); k++) {
      const InstructionSet *set;
      if (instruction_set_find(names[k], &set, NULL) != SK_OK || !set->runs_here())
        continue;
      draw(c, widths[k], 0, &vector);
      CHECK(vector.kept == plain.kept);
      const size_t whole_pages = plain.kept / MOST_LANES * MOST_LANES * 4 * (size_t)c->sampler.legs;
      CHECK(fixture_same_bits(vector.momenta, plain.momenta, whole_pages * sizeof(double)));
      CHECK(fixture_same_bits(vector.factor, plain.factor, plain.kept * sizeof(double)));
    }
  }
}

static bool passes_plainly(const Sampler *sampler, const Momentum *p) {
  const Cuts *cuts = &sampler->cuts;
  bool passes = true;
  for (int i = 2; i < sampler->legs; i++) {
    const double y = atanh(p[i].z / p[i].e);
    passes &= hypot(p[i].x, p[i].y) >= cuts->least_pt[i];
    passes &= cuts->most_rapidity[i] == 0 || fabs(y + sampler->boost[0]) <= cuts->most_rapidity[i];
    for (int j = 2; j < i; j++) {
      const double phi = remainder(atan2(p[i].y, p[i].x) - atan2(p[j].y, p[j].x), 2 * M_PI);
      const Momentum pair = momentum_plus(p[i], 1, p[j]);
      const double mass = sqrt(minkowski(pair, pair));
      passes &= hypot(phi, y - atanh(p[j].z / p[j].e)) >= cuts->least_distance[i][j];
      passes &= mass >= cuts->least_mass[i][j];
      if (cuts->window_count && i == 3)
        passes &= mass >= cuts->windows[0].least && mass <= cuts->windows[0].most;
    }
  }
  return passes;
}

/* The channels never draw outside the mass bounds, so a point that passed the cuts there would be
 * missing from the integral. */
static void cuts_are_as_defined_and_imply_the_bounds(void) {
  int passed = 0, failed = 0;
  for (int k = 0; k < 20; k++) {
    const Sampler *sampler = &random_case(2 + k % 4, k % 3, true)->sampler;
    const int outgoing = sampler->legs - 2;
    MassBounds bounds;
    CHECK(mass_bounds_find(sampler, &bounds));
    for (u32 trial = 0; trial < 2000; trial++) {
      Momentum p[MAX_LEGS] = {{0}};
      const double s = squared(uniform(410, SQRTS));
      draw_flat(sampler->mass + 2, outgoing, s, (Series){(u64)k, 0, 0, 0}, trial, p + 2);
      const bool passes = passes_plainly(sampler, p);
      CHECK(passes == passes_cuts(&sampler->cuts, sampler->mass, p, sampler->legs, 0.3));
      passed += passes;
      failed += !passes;
      Invariants sets[MOST_SETS] = {0};
      find_invariants(sampler->mass, p, outgoing, sets);
      for (int set = 1; set < 1 << outgoing && passes; set++)
        CHECK(sets[set].s >= bounds.least[set] && sets[set].s <= bounds.most[set]);
    }
  }
  CHECK(passed > 5000 && failed > 5000);
}

int main(void) {
  RUN(functions_agree_with_the_c_library);
  RUN(massless_volumes_are_exact);
  RUN(adapted_channels_agree_with_rambo);
  RUN(adaptation_lowers_the_variance);
  RUN(every_width_gives_the_same_points);
  RUN(cuts_are_as_defined_and_imply_the_bounds);
  arena_clear(&arena);
  return 0;
}
