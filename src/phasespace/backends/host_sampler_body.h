/* The code of a HostSampler. The including file defines SAMPLER_NAME, and may choose an instruction
 * set with LANES and LANES_TARGET, and a precision with DOUBLE_DOUBLE. */
#include "phasespace/backends/host_sampler.h"

#ifdef LANES_TARGET
#define FOR_TARGET static __attribute__((target(LANES_TARGET)))
#else
#define FOR_TARGET static
#endif

FOR_TARGET void copy_numbers(Paged to, u64 slot, Paged from, u64 source) {
  double *target = (double *)to.data + paged_index(to, slot, 0);
  const double *numbers = (const double *)from.data + paged_index(from, source, 0);
  for (int k = 0; k < to.width; k++)
    target[k * to.page] = numbers[k * from.page];
}

FOR_TARGET void copy_point(Points to, u64 slot, Points from, u64 source) {
  copy_numbers(to.momenta, slot, from.momenta, source);
  copy_numbers(to.frames, slot, from.frames, source);
}

/* One vector of trials. */
typedef struct {
  Lanes trials, passes;
  Lanes momenta[4 * REAL_PARTS * MAX_LEGS], frame[FRAME_NUMBERS];
} DrawnVector;

FOR_TARGET Points draw_vector(SamplerTables tables, Series series, DrawnVector *own) {
  const int legs = tables.sampler->legs;
  const Points drawn = {{own->momenta, 4 * REAL_PARTS * legs, LANES, 8},
                        {own->frame, FRAME_NUMBERS, LANES, 8}};
  FourVector p[MAX_LEGS];
  const LaneMask mask =
      sampler_draw(tables, legs, series, lanes_to_index(own->trials), p, own->frame);
  own->passes = lanes_choose(mask, every_lane(1), every_lane(0));
  for (int leg = 0; leg < legs; leg++)
    store_vector(drawn.momenta, 0, leg, p[leg]);
  return drawn;
}

FOR_TARGET u32 draw_points(SamplerTables tables, Series series, u32 first, u32 count, Points points,
                           u32 *trials) {
  u32 kept = 0;
  DrawnVector own;
  for (u32 trial = first; trial - first < count; trial += LANES) {
    own.trials = lanes_from_index(trial + lane_numbers());
    const Points drawn = draw_vector(tables, series, &own);
    for (u32 lane = 0; lane < LANES; lane++) {
      if (((const double *)&own.passes)[lane] == 0)
        continue;
      copy_point(points, kept, drawn, lane);
      trials[kept++] = trial + lane;
    }
  }
  for (u32 slot = kept; slot % LANES; slot++)
    copy_point(points, slot, points, kept - 1);
  return kept;
}

FOR_TARGET void redraw_points(SamplerTables tables, Series series, const u32 *trials, u32 count,
                              Points points, Paged beams) {
  DrawnVector own;
  BeamFactors factors = {0};
  for (u32 slot = 0; slot < count; slot += LANES) {
    for (u32 lane = 0; lane < LANES; lane++)
      ((double *)&own.trials)[lane] = trials[slot + lane < count ? slot + lane : slot];
    const Points drawn = draw_vector(tables, series, &own);
    FourVector p[MAX_LEGS];
    load_point(drawn, 0, tables.sampler->legs, p, own.frame);
    beam_factors(tables, tables.sampler->legs, p, own.frame, &factors);
    for (u32 lane = 0; lane < LANES && slot + lane < count; lane++) {
      copy_point(points, slot + lane, drawn, lane);
      copy_numbers(beams, slot + lane, (Paged){&factors, BEAM_NUMBERS, LANES, 8}, lane);
    }
  }
}

FOR_TARGET void trace_paths(SamplerTables tables, Series series, u32 first, u32 count, u32 *words) {
  const int steps = tables.sampler->legs - 2;
  for (u32 done = 0; done < count; done += LANES)
    path_trace(tables.sampler->channels, tables.channels, steps, series, first + done,
               words + (u64)done * (u64)steps);
}

PORTABLE void store_mask(LaneMask mask, bool *flags) {
  const Lanes ones = lanes_choose(mask, every_lane(1), every_lane(0));
  for (u32 lane = 0; lane < LANES; lane++)
    flags[lane] = ((const double *)&ones)[lane] > 0;
}

FOR_TARGET void map_points(SamplerTables tables, Cube cube, const u32 *rows, u32 count,
                           Points points, bool *passes) {
  const int legs = tables.sampler->legs;
  for (u32 slot = 0; slot < count; slot += LANES) {
    FourVector p[MAX_LEGS];
    Lanes frame[FRAME_NUMBERS], own;
    for (u32 lane = 0; lane < LANES; lane++)
      ((double *)&own)[lane] = rows[slot + lane];
    store_mask(cube_draw(tables, legs, cube, lanes_to_index(own), p, frame), passes + slot);
    store_point(points, slot, legs, p, frame);
  }
}

FOR_TARGET void weigh_points(SamplerTables tables, Points points, PointFactors factors, u32 count) {
  points.momenta.real_bytes = points.frames.real_bytes = 8;
  for (u32 slot = 0; slot < count; slot += LANES)
    sampler_weigh(tables, tables.sampler->legs, points, factors, slot);
}

FOR_TARGET void sift_points(SamplerTables tables, Series series, KeptPoints kept, u32 count,
                            double *guesses, bool *goes_on) {
  kept.points.momenta.real_bytes = kept.points.frames.real_bytes = 8;
  for (u32 slot = 0; slot < count; slot += LANES) {
    Lanes trials;
    for (u32 lane = 0; lane < LANES; lane++)
      ((double *)&trials)[lane] = kept.trials[slot + lane < count ? slot + lane : slot];
    store_mask(surrogate_sift(tables, tables.sampler->legs, series, lanes_to_index(trials), kept,
                              slot, (Lanes *)(guesses + slot)),
               goes_on + slot);
  }
}

FOR_TARGET void prepare_points(const PoleScheme *poles, const double *mass, Paged momenta,
                               u32 count, double *factors) {
  const int legs = momenta.width / (4 * REAL_PARTS);
  for (u32 slot = 0; slot < count; slot += LANES) {
    FourVector p[MAX_LEGS];
    for (int leg = 0; leg < legs; leg++)
      p[leg] = on_shell(load_vector(momenta, slot, leg), real_constant(mass[leg] * mass[leg]));
    *(Lanes *)(factors + slot) = pole_scheme_apply(poles, legs, p);
    for (int leg = 0; leg < legs; leg++)
      store_vector(momenta, slot, leg, p[leg]);
  }
}

const HostSampler SAMPLER_NAME = {draw_points,  redraw_points, trace_paths,   map_points,
                                  weigh_points, sift_points,   prepare_points};
