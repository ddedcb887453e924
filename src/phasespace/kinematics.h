/* The cuts, scales and propagators of a subprocess, in the form that the sampler reads.
 *
 * Legs 0 and 1 are incoming, and leg 0 moves along +z. A set of legs has bit i for leg i. The
 * structs have no pointers, so that they can be copied to a GPU as they are. */
#ifndef SIGMAKIN_PHASESPACE_KINEMATICS_H
#define SIGMAKIN_PHASESPACE_KINEMATICS_H

#include "support/legs.h"

enum { MOST_PAIRS = (MAX_LEGS - 2) * (MAX_LEGS - 3) / 2 };

/* One for each decay and each pair of legs, one for all leptons, and one for all legs. */
enum { MOST_WINDOWS = MAX_LEGS - 3 + MOST_PAIRS + 2 };

/* Bounds on the invariant mass of some outgoing legs. */
typedef struct {
  unsigned legs;
  double least, most;
} MassWindow;

/* What a CutRange measures on its legs. Rapidities are those in the laboratory. */
typedef enum {
  OBSERVE_PT,           /* of their summed momentum */
  OBSERVE_RANKED_PT,    /* of the leg that is number `rank` by falling pT, from 1 */
  OBSERVE_HT,           /* the sum of the `rank` largest pT */
  OBSERVE_ENERGY,       /* of one leg, in the partons' rest frame */
  OBSERVE_RAPIDITY,     /* the size of one leg's */
  OBSERVE_DISTANCE,     /* delta R of two legs */
  OBSERVE_VETOED_MASS,  /* of two legs; it must lie outside the range */
  OBSERVE_RAPIDITY_GAP, /* between the two hardest legs, which must be in opposite hemispheres */
  OBSERVE_TAG_RAPIDITY  /* the smaller size of their rapidities, on the same condition */
} Observed;

typedef struct {
  Observed observed;
  unsigned legs;
  int rank;
  int is_alternative; /* of all ranges with this flag, only one need be met */
  double least, most; /* `most` may be infinite */
} CutRange;

/* Three for each leg and each pair, and those on classes of particles. */
enum { MOST_RANGES = 3 * (MAX_LEGS - 2 + MOST_PAIRS) + 24 };

/* Frixione's isolation (hep-ph/9801442). Within any distance R below `radius` of a photon, the
 * summed pT of each set of `partners` must not exceed the photon's times
 *
 *   fraction ((1 - cos R) / (1 - cos radius))^power. */
typedef struct {
  unsigned photons, partners[2]; /* the jets; and the leptons and photons */
  double radius, fraction, power;
} Isolation;

/* The least merging scale of CKKW-L, in either of two measures. See merging_cuts.h. */
typedef struct {
  unsigned legs;      /* those that it is measured between; 0 for no cut */
  unsigned radiating; /* the incoming legs that come from a density */
  double least_kt, radius, least_lund_pt;
  /* The rest serves the Lund pT. First, the legs that a shower can emit, and those that count as
   * emitted if an incoming leg takes the recoil. */
  unsigned emitted, emitted_against_beam;
  unsigned heavy_quarks[2];               /* massive charm and bottom quarks */
  double mass_before[MAX_LEGS][MAX_LEGS]; /* of a radiator, by it and the leg that it emitted */
} MergingCut;

/* The cuts of a subprocess. The tables are indexed by leg, and zero means no cut. They also hold
 * what the further cuts imply, so that code which knows only the tables loses little. */
typedef struct {
  double least_pt[MAX_LEGS], most_rapidity[MAX_LEGS]; /* in the laboratory */
  double least_distance[MAX_LEGS][MAX_LEGS]; /* delta R, in rapidity and azimuth; symmetric */
  double least_mass[MAX_LEGS][MAX_LEGS];     /* of a pair of legs; symmetric */
  int window_count;
  int decay_windows; /* so many of them come first, and surround the parents of a decay chain */
  MassWindow windows[MOST_WINDOWS];
  int rejects_all; /* as a cut on the second jet does where there is only one */
  /* The further cuts, which most jobs do without. */
  int has_further, range_count;
  CutRange ranges[MOST_RANGES];
  Isolation isolation;
  MergingCut merging;
} Cuts;

/* The limits in which a provisional weight is damped; see damping.h. */
typedef struct {
  double scale;                /* GeV; 0 for no damping */
  unsigned legs;               /* as their pT vanishes */
  unsigned quarks;             /* those of them that are damped less */
  unsigned partners[MAX_LEGS]; /* as they merge with a later leg, by that leg */
} Damping;

typedef enum {
  SCALE_FIXED,
  SCALE_HALF_HT,    /* half the sum of the outgoing legs' transverse masses */
  SCALE_LARGEST_MT, /* the largest transverse mass of an outgoing leg or resonance */
  SCALE_SQRT_S,     /* the energy of the incoming legs in their rest frame */
  SCALE_HT,         /* the sum of the outgoing legs' transverse masses */
  SCALE_ET,         /* the sum of their E sin(angle to the beam), in that frame */
  SCALE_CLUSTERED   /* the sampler takes SCALE_LARGEST_MT for it; see integrate/second_stage.h */
} ScaleKind;

/* How the scales of alpha_s and of each beam's density follow from a scale of some ScaleKind: each
 * is `factor` times that, unless it has a fixed value here. */
typedef struct {
  double factor;
  double renormalisation, factorisation[2]; /* GeV, or 0; by beam */
} ScaleRule;

/* Room for two resonances, such as the Z and the Higgs boson, in every set of six outgoing legs. */
enum { MOST_SCALE_RESONANCES = 128 };

typedef struct {
  double fixed; /* GeV */
  double least; /* GeV; SCALE_LARGEST_MT goes no lower */
  /* For SCALE_LARGEST_MT: sets of legs that count as one particle when their mass is in the
   * window. */
  int resonance_count;
  MassWindow resonances[MOST_SCALE_RESONANCES];
} ScaleInputs;

/* A propagator of some diagram, named by the legs on the side that does not have leg 1. It is a
 * t-channel propagator if those include leg 0, and otherwise an s-channel one. Each side has at
 * least two legs; the other side may be just the two incoming legs. An infinite mass
 * stands for a part of a contact vertex, whose legs need an s-channel although no diagram has one.
 */
typedef struct {
  unsigned legs;
  double mass, width;
} Pole;

/* A node in the tree of a decay chain: the whole final state, a decaying particle, or one leg. */
typedef struct {
  unsigned legs;
  int parent; /* the index of the body that decays to this one */
  int goes_to_pole;
  double mass, width;
} DecayBody;

enum { MOST_BODIES = 2 * (MAX_LEGS - 2) - 1 };

/* The share of its width that a factored resonance keeps in the kernel. It is too small to break
 * gauge invariance, but keeps the propagator finite on the pole. */
#define FACTORED_WIDTH_FRACTION 1e-6

/* How on_poles.h treats a subprocess's resonances: `bodies` is for the pole approximation, and
 * `factored` for the overall-factor scheme. All zeros leave the kernel's value as it is. */
typedef struct {
  int body_count, factored_count;
  DecayBody bodies[MOST_BODIES]; /* parents before products; the legs last, in order */
  /* The parents are put on shell if the partons' energy exceeds `always_from`, in GeV, or if any
   * parent is more than `widths_above` widths above its mass. */
  double always_from, widths_above;
  Pole factored[MOST_SCALE_RESONANCES];
} PoleScheme;

#endif
