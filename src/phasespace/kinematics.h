/* What the sampler of phase space knows of a subprocess. Legs 0 and 1 come in, leg 0 along +z; a
 * set of legs has a bit for each. No pointers, so that a GPU can take a copy. */
#ifndef SIGMAKIN_PHASESPACE_KINEMATICS_H
#define SIGMAKIN_PHASESPACE_KINEMATICS_H

#include "support/legs.h"

enum { MOST_WINDOWS = MAX_LEGS - 3 };

/* Bounds on the invariant mass of some outgoing legs. */
typedef struct {
  unsigned legs;
  double least, most;
} MassWindow;

/* In the laboratory frame, by outgoing leg. Zero is no cut. */
typedef struct {
  double least_pt[MAX_LEGS], most_rapidity[MAX_LEGS];
  double least_distance[MAX_LEGS][MAX_LEGS]; /* in rapidity and azimuth; symmetric */
  double least_mass[MAX_LEGS][MAX_LEGS];     /* symmetric */
  int window_count;
  MassWindow windows[MOST_WINDOWS];
} Cuts;

typedef enum {
  SCALE_FIXED,
  SCALE_HALF_HT,    /* half the sum of the outgoing legs' transverse masses */
  SCALE_LARGEST_MT, /* the largest transverse mass of an outgoing leg or resonance */
  SCALE_SQRT_S      /* the energy of the incoming legs in their rest frame */
} ScaleKind;

/* A set of outgoing legs has at most the peaks of the Z and the Higgs boson. */
enum { MOST_SCALE_RESONANCES = 2 << (MAX_LEGS - 2) };

typedef struct {
  double fixed; /* GeV */
  /* Each set of legs counts as one particle while its mass is in the window. */
  int resonance_count;
  MassWindow resonances[MOST_SCALE_RESONANCES];
} ScaleInputs;

/* A propagator of some diagram. Its legs never hold leg 1; with leg 0 it is a t-channel. It has at
 * least two legs on each side, but that both beams alone may be its other side. */
typedef struct {
  unsigned legs;
  double mass, width;
} Pole;

/* All the outgoing legs together, a parent in a decay chain, or one leg. */
typedef struct {
  unsigned legs;
  int parent; /* the body that decays to it */
  int goes_to_pole;
  double mass, width;
} DecayBody;

enum { MOST_BODIES = 2 * (MAX_LEGS - 2) - 1 };

/* Small enough to break nothing, and large enough for rounding not to meet the pole. */
#define FACTORED_WIDTH_FRACTION 1e-6

/* See on_poles.h. All zeros leave the kernel's value as it is. */
typedef struct {
  int body_count, factored_count;
  DecayBody bodies[MOST_BODIES]; /* each after its parent, and the legs last and in order */
  /* The parents move if the partons have this energy, or one is so many widths above its mass. */
  double always_from, widths_above;
  Pole factored[1 << (MAX_LEGS - 2)];
} PoleScheme;

#endif
