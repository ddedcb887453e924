/* Points that the caller gives, in place of trials that the sampler draws: as coordinates in the
 * unit cube, or as momenta. Like sampler.h, this is compiled for the CPU's vectors and for GPUs. */
#ifndef SIGMAKIN_PHASESPACE_GIVEN_H
#define SIGMAKIN_PHASESPACE_GIVEN_H

#include "phasespace/sampler.h"

/* ---- The unit cube. With n outgoing legs, a point has one coordinate that chooses its group, and
 * n that choose the splits of its path. After `choices` coordinates come one for each beam with a
 * density, and then for each split the two angles and the masses of those parts that are no single
 * legs. These are 3 n - 4 on any path. */

typedef struct {
  const double *points;
  int dimensions, choices;
  int legs; /* of an event in `momenta` */
  double *weights, *momenta;
  int *groups;
} Cube;

/* The points whose first coordinate is from `low` to below `high` belong to a group. `factor` makes
 * up for that share. */
typedef struct {
  int group;
  double low, high, factor;
} CubeSlice;

/* On the faces of the cube a map can be singular, so they count as the nearest points inside. */
PORTABLE Lanes coordinate(Cube cube, LaneBits rows, LaneBits dimension) {
  const Lanes given = gather(cube.points, rows * (unsigned)cube.dimensions + dimension);
  return clamped(given, every_lane(1 / 9007199254740992.0), every_lane(1 - 1 / 9007199254740992.0));
}

/* Takes the next coordinate in the lanes that need one. */
PORTABLE Lanes take_coordinate(Cube cube, LaneBits rows, LaneMask needed, Lanes *next) {
  const Lanes taken =
      coordinate(cube, rows, lanes_to_index(lanes_choose(needed, *next, every_lane(0))));
  *next = lanes_choose(needed, *next + 1, *next);
  return lanes_choose(needed, taken, every_lane(0.5));
}

PORTABLE PathStep cube_step(SamplerTables tables, Cube cube, LaneBits rows, int number, Lanes node,
                            Lanes *next) {
  const Sampler *sampler = tables.sampler;
  PathStep step;
  step.node = lanes_to_index(node);
  step.split = choose_split(sampler->channels, tables.channels, step.node,
                            coordinate(cube, rows, lanes_to_index(every_lane(1 + number))));
  const Lanes densities = every_lane(sampler->density_count), steps = every_lane(number);
  if (number == 0) {
    step.uniform[GRID_FIRST_MASS] = take_coordinate(cube, rows, densities > 0, next);
    step.uniform[GRID_ANGLE] = take_coordinate(cube, rows, densities > 1, next);
    step.uniform[GRID_SECOND_MASS] = step.azimuth = every_lane(0.5);
    return step;
  }
  step.uniform[GRID_ANGLE] = take_coordinate(cube, rows, steps > 0, next);
  step.azimuth = take_coordinate(cube, rows, steps > 0, next);
  UNROLLED for (int k = 0; k < 2; k++) {
    const Lanes part =
        gather(tables.channels + SPLIT_FIRST + k, SPLIT_AT(sampler->channels, step.split));
    step.uniform[GRID_FIRST_MASS + k] =
        take_coordinate(cube, rows, part >= (double)(sampler->legs - 2), next);
  }
  return step;
}

/* As sampler_draw, for the points in these rows. */
PORTABLE LaneMask cube_draw(SamplerTables tables, int legs, Cube cube, LaneBits rows, FourVector *p,
                            Lanes *frame) {
  const Sampler *sampler = tables.sampler;
  const Channels channels = sampler->channels;
  ChannelPath path;
  Lanes next = every_lane(cube.choices), waiting[MOST_OUTGOING];
  path.step[0] = cube_step(tables, cube, rows, 0, every_lane(channels.nodes - 1), &next);
  start_waiting(channels, tables.channels, legs - 2, path.step[0].split, waiting);
  UNROLLED for (int number = 1; number < legs - 2; number++) {
    path.step[number] = cube_step(tables, cube, rows, number, next_node(waiting, legs - 2), &next);
    let_parts_wait(channels, tables.channels, legs - 2, path.step[number].split, waiting);
  }
  const Lanes s = draw_incoming(tables, &path, p, frame);
  split_all(channels, tables.channels, legs - 2, &path, p[0], s, p + 2);
  return passes_cuts(&sampler->cuts, sampler->mass, p, legs, laboratory_rapidity(sampler, frame));
}

/* The rest takes one point at a time. */
#if !defined(LANES_TARGET) && !defined(DOUBLE_DOUBLE)

PORTABLE int is_in_slice(Cube cube, u32 row, CubeSlice slice) {
  const double first = coordinate(cube, row, 0);
  return first >= slice.low && first < slice.high;
}

PORTABLE int is_in_cube(Cube cube, u32 row) {
  int inside = 1;
  for (int k = 0; k < cube.dimensions; k++) {
    const double given = cube.points[(u64)row * (u64)cube.dimensions + (u64)k];
    inside &= given >= 0 && given <= 1;
  }
  return inside;
}

/* Writes all that a point has before it is weighed. */
PORTABLE void cube_store(const Sampler *sampler, int legs, Cube cube, u32 row, int group,
                         const Momentum *p, const double *frame) {
  Momentum *event = (Momentum *)cube.momenta + (u64)row * (u64)cube.legs;
  const int swapped = frame[FRAME_SWAPPED] > 0;
  UNROLLED for (int leg = 0; leg < legs; leg++) {
    event[leg < 2 ? leg ^ swapped : leg] =
        to_laboratory(p[leg], laboratory_rapidity(sampler, frame), swapped);
  }
  const Momentum none = {0, 0, 0, 0};
  for (int leg = legs; leg < cube.legs; leg++)
    event[leg] = none;
  cube.weights[row] = 0;
  cube.groups[row] = group;
}

/* ---- Momenta */

/* One way to deal the caller's momenta to a group's legs, with the subprocesses that it serves. */
typedef struct {
  int group;
  int place[MAX_LEGS];                       /* of each leg's momentum; leg 0 may have the second */
  double weight[MOST_PARTONS][MOST_PARTONS]; /* by each leg's index in its Partons */
} LegAssignment;

/* Takes an event from the laboratory to the sampler's frame. Returns the product of the momentum
 * fractions of the beams that have a density, or 0 if one has more than its beam's energy. */
PORTABLE double assign_momenta(const Sampler *sampler, int legs, const int *place,
                               const Momentum *event, Momentum *p, double *frame) {
  const int swapped = place[0];
  const double plus = event[0].e + event[0].z + (event[1].e + event[1].z);
  const double minus = event[0].e - event[0].z + (event[1].e - event[1].z);
  const double rapidity = 0.5 * portable_log(positive(plus) / positive(minus));
  UNROLLED for (int leg = 0; leg < legs; leg++) {
    p[leg] = to_laboratory(event[place[leg]], -rapidity, swapped);
  }
  frame[FRAME_SWAPPED] = swapped;
  frame[FRAME_RAPIDITY] = (swapped ? -rapidity : rapidity) - sampler->boost[swapped];
  frame[FRAME_VOLUME] = 1;
  double product = 1;
  for (int leg = 0; leg < 2; leg++) {
    const double x = partons_energy(p) / sqrt(sampler->s) *
                     exponential(leg ? -frame[FRAME_RAPIDITY] : frame[FRAME_RAPIDITY]);
    if (sampler->beams[leg ^ swapped].kind != DENSITY_NONE)
      product *= x > 1 + 1e-9 ? 0 : x;
  }
  return product;
}

/* Stores the momenta that the kernel must get for one event, with alpha_s and the factor that makes
 * its value a term of the flavour sum. */
PORTABLE void assignment_weigh(SamplerTables tables, int legs, const LegAssignment *assignment,
                               const double *momenta, u32 row, Paged for_kernel,
                               PointFactors factors) {
  const Sampler *sampler = tables.sampler;
  Momentum p[MAX_LEGS] = {{0}};
  double frame[FRAME_NUMBERS], sum = 0;
  const Momentum *event = (const Momentum *)momenta + (u64)row * (u64)legs;
  const double fractions = assign_momenta(sampler, legs, assignment->place, event, p, frame);
  BeamFactors beams;
  beam_factors(tables, legs, p, frame, &beams);
  for (int first = 0; first < sampler->partons[0].count; first++)
    for (int second = 0; second < sampler->partons[1].count; second++)
      sum += assignment->weight[first][second] * beams.xf[0][first] * beams.xf[1][second];
  factors.alpha_s[row] = beams.alpha_s;
  factors.factor[row] =
      (fractions == 0 ? 0 : sum / fractions) * pole_scheme_apply(&sampler->poles, legs, p);
  UNROLLED for (int leg = 0; leg < legs; leg++) {
    store_vector(for_kernel, row, leg, p[leg]);
  }
}

#endif
#endif
