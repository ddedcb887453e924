/* Everything about a trial but its |M|^2, in two stages. The first draws a point and cuts it, and
 * the second gives one that passes its factor: flux and parton densities over the points' density.
 * One source serves the CPU's vectors and the GPU, and gives both the same bits. */
#ifndef SIGMAKIN_PHASESPACE_SAMPLER_H
#define SIGMAKIN_PHASESPACE_SAMPLER_H

#include "pdf/extrapolate.h"
#include "phasespace/density.h"
#include "phasespace/on_poles.h"
#include "phasespace/scale.h"

#define PICOBARN_GEV2 3.893793721e8

enum { MOST_PARTONS = PDF_MOST_PARTONS };

/* What one incoming leg can be. */
typedef struct {
  int count;
  int pdg[MOST_PARTONS]; /* as in a proton; 0 for a beam of fixed energy */
} Partons;

/* Subprocesses that have the same parton densities. */
typedef struct {
  unsigned char swapped, parton[2];
  int count;
} LuminosityTerm;

/* No pointers, so that a GPU can take a copy. */
typedef struct {
  int legs;
  int rambo;         /* 1 to take only the collision's step from the channels */
  int double_double; /* 1 if it is run with DOUBLE_DOUBLE */
  Channels channels;
  double mass[MAX_LEGS];
  Cuts cuts;
  PoleScheme poles;

  double s, boost[2]; /* of the two beams together; the boost is a rapidity, by `swapped` */
  int hadrons;
  ScaleKind scale, shower_scale;
  ScaleInputs scale_inputs;
  double alpha_s; /* 0 if it runs with the scale */
  PdfGrid pdf;
  Partons partons[2];
  int term_count;
  LuminosityTerm terms[2 * MOST_PARTONS * MOST_PARTONS];
} Sampler;

typedef struct {
  const Sampler *sampler;
  const double *channels, *pdf;
} SamplerTables;

/* What a point has beside its momenta, which are in the rest frame of legs 0 and 1. */
enum { FRAME_SWAPPED, FRAME_RAPIDITY, FRAME_RAMBO_VOLUME, FRAME_NUMBERS };

typedef struct {
  Paged momenta, frames;
} Points;

PORTABLE Lanes by_swap(const double *values, Lanes swapped) {
  return lanes_choose(swapped > 0, every_lane(values[1]), every_lane(values[0]));
}

/* The rapidity in the beams' rest frame lies within this of 0, and with one hadron at one end. */
PORTABLE Lanes most_rapidity(const Sampler *sampler, Lanes s) {
  return 0.5 * portable_log(sampler->s / positive(s));
}

PORTABLE void incoming_legs(const double *mass, Lanes s, FourVector *p) {
  const Lanes squares[2] = {every_lane(mass[0] * mass[0]), every_lane(mass[1] * mass[1])};
  const Real size = part_momentum(s, real_sqrt(real_of(positive(s))), squares[0], squares[1]);
  UNROLLED_ON_HOST_TOO for (int leg = 0; leg < 2; leg++) {
    p[leg] = at_rest(real_sqrt(real_fma(size, size, real_of(squares[leg]))));
    p[leg].z = leg ? real_negate(size) : size;
  }
}

#if !defined(LANES_TARGET) && !defined(DOUBLE_DOUBLE)
#define WITH_RAMBO
#include "phasespace/flat.h"
#endif

/* Returns which of the trials pass the cuts. `legs` is the sampler's, as a constant on a GPU. */
PORTABLE LaneMask sampler_draw(SamplerTables tables, int legs, Series series, LaneBits trials,
                               FourVector *p, Lanes *frame) {
  const Sampler *sampler = tables.sampler;
  const double *table = tables.channels;
  ChannelPath path;
  draw_path(sampler->channels, table, legs - 2, series, trials, &path);
  const Step *step = &path.step[0];
  const LaneBits split = SPLIT_AT(sampler->channels, step->split);
  const Lanes swapped = frame[FRAME_SWAPPED] = gather(table + SPLIT_REVERSED, split);
  Lanes s = every_lane(sampler->s), y = every_lane(0);
  if (sampler->hadrons) {
    s = mass_draw(
        table, NODE_AT(lanes_to_index(gather(table + SPLIT_FIRST, split))), s,
        grid_draw(table, GRID_AT(split, GRID_FIRST_MASS), step->uniform[GRID_FIRST_MASS]));
    const Lanes fraction = grid_draw(table, GRID_AT(split, GRID_ANGLE), step->uniform[GRID_ANGLE]);
    y = most_rapidity(sampler, s);
    if (sampler->hadrons == 2)
      y *= 2 * fraction - 1;
    else if (sampler->partons[0].pdg[0])
      y = -y;
  }
  frame[FRAME_RAPIDITY] = y;
  frame[FRAME_RAMBO_VOLUME] = every_lane(1);
  incoming_legs(sampler->mass, s, p);
#ifdef WITH_RAMBO
  if (sampler->rambo && legs > 3)
    frame[FRAME_RAMBO_VOLUME] = draw_flat(sampler->mass + 2, legs - 2, s, series, trials, p + 2);
  else
#endif
    split_all(sampler->channels, table, legs - 2, &path, p[0], s, p + 2);
  return passes_cuts(&sampler->cuts, sampler->mass, p, legs, y + by_swap(sampler->boost, swapped));
}

PORTABLE void store_point(Points points, u64 slot, int legs, const FourVector *p,
                          const Lanes *frame) {
  UNROLLED for (int leg = 0; leg < legs; leg++) {
    store_vector(points.momenta, slot, leg, p[leg]);
  }
  UNROLLED for (int k = 0; k < FRAME_NUMBERS; k++) {
    store_lanes(points.frames, slot, k, frame[k]);
  }
}

PORTABLE void load_point(Points points, u64 slot, int legs, FourVector *p, Lanes *frame) {
  UNROLLED for (int leg = 0; leg < legs; leg++) {
    p[leg] = load_vector(points.momenta, slot, leg);
  }
  UNROLLED for (int k = 0; k < FRAME_NUMBERS; k++) {
    frame[k] = load_lanes(points.frames, slot, k);
  }
}

/* What the beams give a point. */
typedef struct {
  Lanes alpha_s;
  Lanes xf[2][MOST_PARTONS]; /* by leg, as in the sampler's partons */
  LaneMask outside;          /* the grid of the parton densities */
} BeamFactors;

PORTABLE void beam_factors(SamplerTables tables, int legs, const FourVector *p, const Lanes *frame,
                           BeamFactors *beams) {
  const Sampler *sampler = tables.sampler;
  const Lanes q2 =
      squared(event_scale(sampler->scale, &sampler->scale_inputs, sampler->mass, p, legs));
  beams->alpha_s = every_lane(sampler->alpha_s);
  if (sampler->alpha_s == 0)
    beams->alpha_s = pdf_alpha_s(&sampler->pdf, tables.pdf, q2);
  beams->outside = every_lane(0) > 0;
  const Lanes mean_x = partons_energy(p) / sqrt(sampler->s);
  const Lanes ratio = exponential(frame[FRAME_RAPIDITY]);
  for (int leg = 0; leg < 2; leg++) {
    const Partons *partons = &sampler->partons[leg];
    beams->xf[leg][0] = every_lane(1);
    if (!partons->pdg[0])
      continue;
    const Lanes x = lanes_min(leg ? mean_x / ratio : mean_x * ratio, every_lane(1));
    beams->outside |= pdf_densities(&sampler->pdf, tables.pdf, x, q2, partons->pdg, partons->count,
                                    beams->xf[leg]);
  }
}

/* The sum of x1 f1 x2 f2 over the subprocesses with that order of the beams. */
PORTABLE Lanes luminosity(const Sampler *sampler, const BeamFactors *beams, Lanes swapped) {
  Lanes sums[2] = {every_lane(0), every_lane(0)};
  for (int k = 0; k < sampler->term_count; k++) {
    const LuminosityTerm term = sampler->terms[k];
    sums[term.swapped] +=
        (double)term.count * beams->xf[0][term.parton[0]] * beams->xf[1][term.parton[1]];
  }
  return lanes_choose(swapped > 0, sums[1], sums[0]);
}

/* In phase space and, with hadrons, in log s and the rapidity. */
PORTABLE Lanes point_density(SamplerTables tables, int legs, const FourVector *p,
                             const Lanes *frame) {
  const Sampler *sampler = tables.sampler;
  const double *table = tables.channels;
  Lanes density[MOST_NODES];
  if (!sampler->rambo) {
    Invariants sets;
    find_invariants(sampler->mass, p, legs - 2, &sets);
    node_densities(sampler->channels, table, &sets, density);
  }
  const Lanes s = squared(partons_energy(p)), edge = positive(most_rapidity(sampler, s));
  const double *collision = table + NODE_AT(sampler->channels.nodes - 1);
  const double *split = table + SPLIT_AT(sampler->channels, (int)collision[NODE_FIRST_SPLIT]);
  Lanes sum = every_lane(0);
  for (int k = 0; k < (int)collision[NODE_SPLITS]; k++, split += SPLIT_FIELDS) {
    const int node = (int)split[SPLIT_FIRST];
    Lanes volume = frame[FRAME_RAMBO_VOLUME];
    if (sampler->hadrons)
      volume *= 2 * PI / s *
                mass_volume(table + NODE_AT(node), GRID_AT(split, GRID_FIRST_MASS),
                            every_lane(sampler->s), s);
    if (sampler->hadrons == 2)
      volume *=
          2 * GRID_BINS * edge *
          grid_bin_width(GRID_AT(split, GRID_ANGLE), 0.5 + 0.5 * frame[FRAME_RAPIDITY] / edge);
    const Lanes term =
        split[SPLIT_CHANCE] * (sampler->rambo ? every_lane(1) : density[node]) / positive(volume);
    sum += lanes_choose(frame[FRAME_SWAPPED] == split[SPLIT_REVERSED], term, every_lane(0));
  }
  return sum;
}

/* The results of the second stage, each with one number a point. */
typedef struct {
  double *factor; /* times |M|^2, the weight in pb */
  double *alpha_s;
  double *outside; /* 1 or 0 */
} Factors;

/* Leaves the momenta that the kernel must get in the slot. */
PORTABLE void sampler_weigh(SamplerTables tables, int legs, Points points, Factors factors,
                            u64 slot) {
  FourVector p[MAX_LEGS];
  Lanes frame[FRAME_NUMBERS];
  load_point(points, slot, legs, p, frame);
  /* In this order a GPU needs fewer registers. */
  const Lanes density = point_density(tables, legs, p, frame);
  BeamFactors beams;
  beam_factors(tables, legs, p, frame, &beams);
  const Lanes flux = 4 * rounded(p[0].z) * partons_energy(p);
  const Lanes factor =
      PICOBARN_GEV2 * luminosity(tables.sampler, &beams, frame[FRAME_SWAPPED]) / (flux * density);
  const PoleScheme *poles = &tables.sampler->poles;
  *(Lanes *)(factors.factor + slot) = factor * pole_scheme_apply(poles, legs, p);
  UNROLLED for (int leg = 2; leg < legs; leg++) {
    if (poles->body_count)
      store_vector(points.momenta, slot, leg, p[leg]);
  }
  *(Lanes *)(factors.alpha_s + slot) = beams.alpha_s;
  *(Lanes *)(factors.outside + slot) = lanes_choose(beams.outside, every_lane(1), every_lane(0));
}

#endif
