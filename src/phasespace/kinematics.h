/* The cuts, scales and propagators of a subprocess, in the form that the sampler reads.
 *
 * Legs 0 and 1 are incoming, and leg 0 moves along +z. A set of legs has bit i for leg i. The
 * structs have no pointers, so that they can be copied to a GPU as they are. */
#ifndef SIGMAKIN_PHASESPACE_KINEMATICS_H
#define SIGMAKIN_PHASESPACE_KINEMATICS_H

#include "support/legs.h"

enum { MOST_WINDOWS = MAX_LEGS - 3 };

/* Bounds on the invariant mass of some outgoing legs. */
typedef struct {
  unsigned legs;
  double least, most;
} MassWindow;

/* Cuts in the laboratory frame, indexed by leg. Zero means no cut. */
typedef struct {
  double least_pt[MAX_LEGS], most_rapidity[MAX_LEGS];
  double least_distance[MAX_LEGS][MAX_LEGS]; /* delta R, in rapidity and azimuth; symmetric */
  double least_mass[MAX_LEGS][MAX_LEGS];     /* of a pair of legs; symmetric */
  int window_count;
  MassWindow windows[MOST_WINDOWS];
} Cuts;

typedef enum {
  SCALE_FIXED,
  SCALE_HALF_HT,    /* half the sum of the outgoing legs' transverse masses */
  SCALE_LARGEST_MT, /* the largest transverse mass of an outgoing leg or resonance */
  SCALE_SQRT_S,     /* the energy of the incoming legs in their rest frame */
  SCALE_HT,         /* the sum of the outgoing legs' transverse masses */
  SCALE_ET          /* the sum of their E sin(angle to the beam), in that frame */
} ScaleKind;

/* How the scales of alpha_s and of each beam's density follow from a scale of some ScaleKind: each
 * is `factor` times that, unless it has a fixed value here. */
typedef struct {
  double factor;
  double renormalisation, factorisation[2]; /* GeV, or 0; by beam */
} ScaleRule;

/* Room for two resonances in every set of outgoing legs, such as the Z and the Higgs boson. */
enum { MOST_SCALE_RESONANCES = 2 << (MAX_LEGS - 2) };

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
  Pole factored[1 << (MAX_LEGS - 2)];
} PoleScheme;

#endif
