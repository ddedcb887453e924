/* The phase-space sampler: everything in a Monte Carlo weight except |M|^2.
 *
 * A trial is one attempt to draw a point of phase space. Its random numbers follow from its number
 * (path.h), so any trial can be drawn again, anywhere. Its weight in pb is
 *
 *   weight = |M|^2 x parton luminosity / (flux x density of the points)
 *
 * or zero if the point fails the cuts. The mean weight of all trials is the cross section.
 *
 * The work has two stages, so that the expensive one sees only points that pass. sampler_draw picks
 * a channel (channels.h), builds the momenta (splitting.h) and applies the cuts (acceptance.h).
 * sampler_weigh sums the densities of all channels at the point (density.h), and evaluates the
 * scale, alpha_s and the parton densities. The caller then runs the kernel, and multiplies.
 *
 * For example, a trial of g g > t t~ g between protons draws the partons' energy and rapidity,
 * splits (t t~ g) into (t g) and t~, and then (t g) into t and g. Its density also counts every
 * other channel that could have given the same momenta.
 *
 * These headers are compiled for the CPU's vectors and, at run time, for the GPU, and give the same
 * bits on both (see lanes/portable.h). */
#ifndef SIGMAKIN_PHASESPACE_SAMPLER_H
#define SIGMAKIN_PHASESPACE_SAMPLER_H

#include "pdf/extrapolate.h"
#include "phasespace/damping.h"
#include "phasespace/density.h"
#include "phasespace/lepton_peak.h"
#include "phasespace/on_poles.h"
#include "phasespace/scale.h"

#define PICOBARN_GEV2 3.893793721e8

enum { MOST_PARTONS = PDF_MOST_PARTONS };

/* The partons that one incoming leg can be, in the subprocesses that the sampler serves. */
typedef struct {
  int count;
  int pdg[MOST_PARTONS]; /* as the beam's grid names them; 0 for a beam without a grid */
} Partons;

/* The density of the partons in one beam. */
typedef struct {
  DensityKind kind;
  double mass;     /* of the beam's particle, for a density in closed form */
  double exponent; /* with which lepton_peak.h draws its loss */
  u64 offset;      /* of the grid's table within SamplerTables.pdf */
  PdfGrid grid;
} BeamDensity;

/* One term of the parton luminosity: the subprocesses that need the same two densities.
 * `parton` indexes each leg's Partons, and `swapped` is 1 if leg 0 comes from the second beam. */
typedef struct {
  unsigned char swapped, parton[2];
  double weight; /* the sum of those subprocesses' weights */
} LuminosityTerm;

/* The description of a group of subprocesses that share |M|^2 and cuts. It has no pointers, so that
 * it can be copied to a GPU as it is. */
typedef struct {
  int legs;
  /* 1 to draw the outgoing momenta by RAMBO, and only the incoming ones by the channels. */
  int rambo;
  int double_double; /* 1 if the sampler is to run with DOUBLE_DOUBLE defined */
  Channels channels;
  double mass[MAX_LEGS];
  Cuts cuts;
  Damping damping;
  PoleScheme poles;

  /* The beams' squared energy in their rest frame, and that frame's rapidity in the laboratory,
   * indexed by `swapped`. */
  double s, boost[2];
  BeamDensity beams[2];
  int density_count; /* of the beams whose kind is not DENSITY_NONE */
  /* 1 if the beams' densities differ, and either beam can bring leg 0. */
  int mixes_densities;
  ScaleKind scale, shower_scale;
  ScaleInputs scale_inputs;
  ScaleRule scale_rule;
  double alpha_s; /* 0 if it runs with the scale */
  PdfGrid pdf;    /* the grid that has alpha_s */
  Partons partons[2];
  int term_count;
  LuminosityTerm terms[2 * MOST_PARTONS * MOST_PARTONS];
} Sampler;

typedef struct {
  const Sampler *sampler;
  const double *channels, *pdf;
} SamplerTables;

/* What a point has apart from its momenta, which are in the rest frame of legs 0 and 1: whether the
 * beams are swapped, the rapidity of that frame in the beams' rest frame, and a factor on its
 * weight, from RAMBO or from surrogate.h, or else 1. */
enum { FRAME_SWAPPED, FRAME_RAPIDITY, FRAME_VOLUME, FRAME_NUMBERS };

typedef struct {
  Paged momenta, frames;
} Points;

PORTABLE Lanes by_swap(const double *values, Lanes swapped) {
  return lanes_choose(swapped > 0, every_lane(values[1]), every_lane(values[0]));
}

/* Returns the largest rapidity that partons with squared energy `s` can have in the beams' rest
 * frame, which is where one of them has x = 1. With a single density, the rapidity is always at
 * that limit. */
PORTABLE Lanes most_rapidity(const Sampler *sampler, Lanes s) {
  return 0.5 * portable_log(sampler->s / positive(s));
}

/* Whether the sampler needs none of the rarer cases that scale.h lists at ONLY_PLAIN. */
PORTABLE int sampler_is_plain(const Sampler *sampler) {
  for (int beam = 0; beam < 2; beam++)
    if ((sampler->beams[beam].kind != DENSITY_NONE && sampler->beams[beam].kind != DENSITY_GRID) ||
        sampler->beams[beam].offset || sampler->scale_rule.factorisation[beam] > 0)
      return 0;
  return !sampler->mixes_densities && sampler->scale != SCALE_ET && sampler->damping.scale == 0;
}

PORTABLE int has_lepton_density(const Sampler *sampler) {
  return !ONLY_PLAIN &&
         (sampler->beams[0].kind == DENSITY_LEPTON || sampler->beams[1].kind == DENSITY_LEPTON);
}

/* Gives the exponent with which each leg's loss is drawn. With a single density, the first is that
 * beam's. */
PORTABLE void loss_exponents(const Sampler *sampler, Lanes swapped, Lanes *beta) {
  const double by_beam[2] = {sampler->beams[0].exponent, sampler->beams[1].exponent};
  beta[0] = by_swap(by_beam, swapped);
  beta[1] = by_swap(by_beam, 1 - swapped);
  if (sampler->density_count == 1)
    beta[0] = every_lane(sampler->beams[0].kind == DENSITY_NONE ? by_beam[1] : by_beam[0]);
}

/* Draws the partons' squared energy `s` and their rapidity `y`, for beams with a density. */
PORTABLE void draw_partons(SamplerTables tables, const PathStep *step, Lanes swapped, Lanes *s,
                           Lanes *y) {
  const Sampler *sampler = tables.sampler;
  const double *table = tables.channels;
  const LaneBits split = SPLIT_AT(sampler->channels, step->split), grids = grids_at(table, split);
  const Lanes first =
      grid_draw(table, GRID_AT(grids, GRID_FIRST_MASS), step->uniform[GRID_FIRST_MASS]);
  const Lanes second = grid_draw(table, GRID_AT(grids, GRID_ANGLE), step->uniform[GRID_ANGLE]);
  *s = mass_draw(table, NODE_AT(lanes_to_index(gather(table + SPLIT_FIRST, split))),
                 every_lane(sampler->s), first);
  const Lanes edge = most_rapidity(sampler, *s);
  *y = edge;
  if (sampler->density_count == 2)
    *y *= 2 * second - 1;
  if (has_lepton_density(sampler)) {
    const Lanes range = gather(table + SPLIT_POLE, split);
    Lanes beta[2];
    loss_exponents(sampler, swapped, beta);
    const Lanes loss = loss_draw(range, beta[0], first);
    Lanes other_loss = every_lane(0), radiated_y = 0.5 * loss;
    if (sampler->density_count == 2) {
      other_loss = loss_draw(range - loss, beta[1], second);
      radiated_y = 0.5 * (other_loss - loss);
      *y = peaked_rapidity_draw(edge, beta, second);
    }
    *s = lanes_choose(range > 0, sampler->s * exponential(-loss - other_loss), *s);
    *y = lanes_choose(range > 0, radiated_y, *y);
  }
  /* The partons move in the direction of a leg that has its beam's whole energy. */
  if (sampler->density_count == 1)
    *y *= sampler->beams[0].kind == DENSITY_NONE ? 1 - 2 * swapped : 2 * swapped - 1;
}

/* Gives the share x of its beam's energy that each incoming leg has. */
PORTABLE void momentum_fractions(const Sampler *sampler, const FourVector *p, const Lanes *frame,
                                 Lanes *x) {
  const Lanes mean = partons_energy(p) / sqrt(sampler->s);
  const Lanes ratio = exponential(frame[FRAME_RAPIDITY]);
  x[0] = lanes_min(mean * ratio, every_lane(1));
  x[1] = lanes_min(mean / ratio, every_lane(1));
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

/* Gives the incoming legs and the frame of a path, and returns the partons' squared energy. */
PORTABLE Lanes draw_incoming(SamplerTables tables, const ChannelPath *path, FourVector *p,
                             Lanes *frame) {
  const Sampler *sampler = tables.sampler;
  const LaneBits split = SPLIT_AT(sampler->channels, path->step[0].split);
  frame[FRAME_SWAPPED] = gather(tables.channels + SPLIT_REVERSED, split);
  Lanes s = every_lane(sampler->s), y = every_lane(0);
  if (sampler->density_count)
    draw_partons(tables, &path->step[0], frame[FRAME_SWAPPED], &s, &y);
  frame[FRAME_RAPIDITY] = y;
  frame[FRAME_VOLUME] = every_lane(1);
  incoming_legs(sampler->mass, s, p);
  return s;
}

/* The rapidity of a point's frame in the laboratory, along leg 0. */
PORTABLE Lanes laboratory_rapidity(const Sampler *sampler, const Lanes *frame) {
  return frame[FRAME_RAPIDITY] + by_swap(sampler->boost, frame[FRAME_SWAPPED]);
}

/* Light-cone components keep a beam's parton on its axis and its shell. With swapped beams, the
 * event is turned about the x axis, which changes no helicity. */
PORTABLE Momentum to_laboratory(Momentum p, Lanes rapidity, Lanes swapped) {
  const Lanes factor = exponential(rapidity), turn = 1 - 2 * swapped;
  const Lanes plus = (p.e + p.z) * factor, minus = (p.e - p.z) / factor;
  const Momentum boosted = {0.5 * (plus + minus), p.x, 0 + turn * p.y, turn * 0.5 * (plus - minus)};
  return boosted;
}

/* The first stage: draws the momenta `p` and the `frame` of each lane's trial, and returns which
 * lanes pass the cuts. `legs` equals the sampler's, and is an argument so that it can be a constant
 * on a GPU. */
PORTABLE LaneMask sampler_draw(SamplerTables tables, int legs, Series series, LaneBits trials,
                               FourVector *p, Lanes *frame) {
  const Sampler *sampler = tables.sampler;
  const double *table = tables.channels;
  ChannelPath path;
  draw_path(sampler->channels, table, legs - 2, series, trials, &path);
  const Lanes s = draw_incoming(tables, &path, p, frame);
#ifdef WITH_RAMBO
  if (sampler->rambo && legs > 3)
    frame[FRAME_VOLUME] = draw_flat(sampler->mass + 2, legs - 2, s, series, trials, p + 2);
  else
#endif
    split_all(sampler->channels, table, legs - 2, &path, p[0], s, p + 2);
  return passes_cuts(&sampler->cuts, sampler->mass, p, legs, laboratory_rapidity(sampler, frame));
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

/* The factors of a point's weight that depend on its scales. The arrays go by leg, and leg 0 comes
 * from the second beam where the frame says that they are swapped. */
typedef struct {
  PointScales scales;
  Lanes x[2];
  Lanes alpha_s;
  Lanes xf[2][MOST_PARTONS]; /* x f(x, Q^2), by leg and by index in the leg's Partons */
  LaneMask outside;          /* whether x or Q lies outside the grid of the parton densities */
} BeamFactors;

/* Gives x f(x, Q^2) of each of the partons in one beam. Returns the lanes outside its grid. */
PORTABLE LaneMask beam_densities(SamplerTables tables, int plain, int beam, const Partons *partons,
                                 Lanes x, Lanes q2, Lanes *xf) {
  const BeamDensity *density = &tables.sampler->beams[beam];
  if (density->kind == DENSITY_GRID)
    return pdf_densities(plain ? &tables.sampler->pdf : &density->grid,
                         tables.pdf + (plain ? 0 : density->offset), x, q2, partons->pdg,
                         partons->count, xf);
  xf[0] = plain ? every_lane(1) : spectrum_xf(density->kind, density->mass, x, q2);
  for (int k = 1; !plain && k < partons->count; k++)
    xf[k] = xf[0];
  return every_lane(0) > 0;
}

/* `plain` is a constant, and may be 1 only if sampler_is_plain. */
PORTABLE void fill_beam_factors(SamplerTables tables, int plain, const FourVector *p,
                                const Lanes *frame, PointScales scales, BeamFactors *beams) {
  const Sampler *sampler = tables.sampler;
  beams->scales = scales;
  beams->alpha_s = every_lane(sampler->alpha_s);
  if (sampler->alpha_s == 0)
    beams->alpha_s = pdf_alpha_s(&sampler->pdf, tables.pdf, squared(scales.renormalisation));
  beams->outside = every_lane(0) > 0;
  momentum_fractions(sampler, p, frame, beams->x);
  const int mixes = !plain && sampler->mixes_densities;
  for (int leg = 0; leg < 2; leg++) {
    const Partons *partons = &sampler->partons[leg];
    const Lanes x = leg ? beams->x[1] : beams->x[0];
    const Lanes q2 = squared(leg ? scales.factorisation[1] : scales.factorisation[0]);
    Lanes *xf = beams->xf[leg], other_xf[MOST_PARTONS];
    ROLLED for (int swapped = 0; swapped <= mixes; swapped++) {
      LaneMask outside =
          beam_densities(tables, plain, leg ^ swapped, partons, x, q2, swapped ? other_xf : xf);
      if (mixes)
        outside &= frame[FRAME_SWAPPED] == (double)swapped;
      beams->outside |= outside;
      for (int k = 0; swapped && k < partons->count; k++)
        xf[k] = lanes_choose(frame[FRAME_SWAPPED] > 0, other_xf[k], xf[k]);
    }
  }
}

/* The factors at exactly these scales, to which the sampler's ScaleRule is not applied. */
PORTABLE void beam_factors_at(SamplerTables tables, const FourVector *p, const Lanes *frame,
                              PointScales scales, BeamFactors *beams) {
  fill_beam_factors(tables, 0, p, frame, scales, beams);
}

PORTABLE PointScales point_scales(const Sampler *sampler, ScaleKind kind, int legs,
                                  const FourVector *p, const Lanes *frame) {
  const Lanes scale = event_scale(kind, &sampler->scale_inputs, sampler->mass, p, legs);
  const PointScales plain = {scale, {scale, scale}};
  return apply_scale_rule(&sampler->scale_rule, plain, frame[FRAME_SWAPPED]);
}

PORTABLE void beam_factors(SamplerTables tables, int legs, const FourVector *p, const Lanes *frame,
                           BeamFactors *beams) {
  const Sampler *sampler = tables.sampler;
  PointScales scales = point_scales(sampler, sampler->scale, legs, p, frame);
  if (ONLY_PLAIN || sampler_is_plain(sampler)) {
    /* With one grid and one scale, the compiler finds that scale's cell once for both beams. */
    scales.factorisation[1] = scales.factorisation[0];
    fill_beam_factors(tables, 1, p, frame, scales, beams);
  } else {
    beam_factors_at(tables, p, frame, scales, beams);
  }
}

/* As in MadEvent, a shower starts at the larger of the two factorisation scales. */
PORTABLE Lanes shower_start(const Sampler *sampler, int legs, const FourVector *p,
                            const Lanes *frame) {
  const PointScales scales = point_scales(sampler, sampler->shower_scale, legs, p, frame);
  return lanes_max(scales.factorisation[0], scales.factorisation[1]);
}

/* Returns the sum of x1 f(x1) x2 f(x2) over the subprocesses that have the point's order of the
 * beams. */
PORTABLE Lanes luminosity(const Sampler *sampler, const BeamFactors *beams, Lanes swapped) {
  Lanes sums[2] = {every_lane(0), every_lane(0)};
  for (int k = 0; k < sampler->term_count; k++) {
    const LuminosityTerm term = sampler->terms[k];
    sums[term.swapped] += term.weight * beams->xf[0][term.parton[0]] * beams->xf[1][term.parton[1]];
  }
  return lanes_choose(swapped > 0, sums[1], sums[0]);
}

/* Returns the inverse of the density with which a split of the collision draws the partons' energy
 * and rapidity, if a beam is a lepton that radiates. `mass` is that of its node's distribution in
 * log s. The losses come from the very x that the densities get, so that their roundings cancel. */
PORTABLE Lanes radiation_volume(const Sampler *sampler, const double *split, const double *grids,
                                Lanes mass, const FourVector *p, const Lanes *frame) {
  Lanes x[2], beta[2];
  momentum_fractions(sampler, p, frame, x);
  loss_exponents(sampler, frame[FRAME_SWAPPED], beta);
  const int both = sampler->density_count == 2;
  const Lanes loss[2] = {-portable_log(positive(both ? x[0] : lanes_min(x[0], x[1]))),
                         both ? -portable_log(positive(x[1])) : every_lane(0)};
  if (split[SPLIT_POLE] == 0) {
    if (both)
      mass *= peaked_rapidity_volume(GRID_AT(grids, GRID_ANGLE), beta, loss);
    return mass;
  }
  const Lanes range = every_lane(split[SPLIT_POLE]);
  Lanes volume = loss_volume(GRID_AT(grids, GRID_FIRST_MASS), range, beta[0], loss[0]);
  if (both)
    volume *= loss_volume(GRID_AT(grids, GRID_ANGLE), range - loss[0], beta[1], loss[1]);
  return lanes_choose(loss[0] + loss[1] < range, volume, every_lane(1e100));
}

/* Returns the probability density with which all channels together draw this point. The measure is
 * Lorentz-invariant phase space, times d(log s) with one density, and times d(log s) d(rapidity)
 * with two. */
PORTABLE Lanes point_density(SamplerTables tables, int legs, const FourVector *p,
                             const Lanes *frame) {
  const Sampler *sampler = tables.sampler;
  const double *table = tables.channels;
  NodeAtPoint nodes[ROOM_FOR_NODES(sampler->channels.nodes)];
  if (!sampler->rambo) {
    Invariants sets[ROOM_FOR_SETS(legs - 2)];
    find_invariants(sampler->mass, p, legs - 2, sets);
    node_densities(sampler->channels, table, sets, nodes);
  }
  const Lanes s = squared(partons_energy(p)), edge = positive(most_rapidity(sampler, s));
  const double *collision = table + NODE_AT(sampler->channels.nodes - 1);
  const double *split = table + SPLIT_AT(sampler->channels, (int)collision[NODE_FIRST_SPLIT]);
  Lanes sum = every_lane(0);
  for (int k = 0; k < (int)collision[NODE_SPLITS]; k++, split += SPLIT_FIELDS) {
    const int node = (int)split[SPLIT_FIRST];
    const double *grids = grids_of(table, split);
    Lanes volume = frame[FRAME_VOLUME];
    if (sampler->density_count) {
      const Lanes mass = 2 * PI / s *
                         mass_volume(table + NODE_AT(node), GRID_AT(grids, GRID_FIRST_MASS),
                                     every_lane(sampler->s), s);
      volume *= has_lepton_density(sampler)
                    ? radiation_volume(sampler, split, grids, mass, p, frame)
                    : mass;
    }
    if (sampler->density_count == 2 && !has_lepton_density(sampler))
      volume *=
          2 * GRID_BINS * edge *
          grid_bin_width(GRID_AT(grids, GRID_ANGLE), 0.5 + 0.5 * frame[FRAME_RAPIDITY] / edge);
    const Lanes term = split[SPLIT_PROBABILITY] *
                       (sampler->rambo ? every_lane(1) : nodes[node].density) / positive(volume);
    sum += lanes_choose(frame[FRAME_SWAPPED] == split[SPLIT_REVERSED], term, every_lane(0));
  }
  return sum;
}

/* The results of the second stage. Each array has one number for each point. */
typedef struct {
  double *factor; /* multiplied by |M|^2, this is the weight in pb */
  double *alpha_s;
  double *outside; /* 1 if the point is outside the grid of the parton densities, else 0 */
} PointFactors;

/* The second stage, for the points from `slot` on, one in each lane. If the pole approximation
 * moves a point (see on_poles.h), its stored momenta are replaced by those that the kernel must
 * get. */
PORTABLE void sampler_weigh(SamplerTables tables, int legs, Points points, PointFactors factors,
                            u64 slot) {
  FourVector p[MAX_LEGS];
  Lanes frame[FRAME_NUMBERS];
  load_point(points, slot, legs, p, frame);
  /* In this order a GPU needs fewer registers. */
  const Lanes density = point_density(tables, legs, p, frame);
  BeamFactors beams;
  beam_factors(tables, legs, p, frame, &beams);
  const Lanes flux = 4 * rounded(p[0].z) * partons_energy(p);
  Lanes factor =
      PICOBARN_GEV2 * luminosity(tables.sampler, &beams, frame[FRAME_SWAPPED]) / (flux * density);
  if (!ONLY_PLAIN && tables.sampler->damping.scale > 0)
    factor *= damping_factor(&tables.sampler->damping, legs, p);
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
