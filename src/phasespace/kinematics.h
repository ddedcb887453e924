/* What the sampler of phase space knows of a subprocess. Legs 0 and 1 come in, leg 0 along +z; a
 * set of legs has a bit for each. No pointers, so that a GPU can take a copy. */
#ifndef SIGMAKIN_PHASESPACE_KINEMATICS_H
#define SIGMAKIN_PHASESPACE_KINEMATICS_H

enum { MOST_LEGS = 8, MOST_WINDOWS = MOST_LEGS - 3 };

/* Bounds on the invariant mass of some outgoing legs. */
typedef struct {
  unsigned legs;
  double least, most;
} MassWindow;

/* In the laboratory frame, by outgoing leg. Zero is no cut. */
typedef struct {
  double least_pt[MOST_LEGS], most_rapidity[MOST_LEGS];
  double least_distance[MOST_LEGS][MOST_LEGS]; /* in rapidity and azimuth; symmetric */
  double least_mass[MOST_LEGS][MOST_LEGS];     /* symmetric */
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
enum { MOST_SCALE_RESONANCES = 2 << (MOST_LEGS - 2) };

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

#endif
