/* A generated event, as the checkpoint stores it and the writer prints it. Its weight is in units
 * of the common weight of all events, which is known only when the run ends. */
#ifndef SIGMAKIN_LHE_EVENT_H
#define SIGMAKIN_LHE_EVENT_H

#include "process/process.h"

enum { MAX_RESONANCES = MAX_LEGS - 3, UNKNOWN_SPIN = 9 };

typedef struct {
  int pdg;
  int helicity; /* a fermion's is -1 or 1; or UNKNOWN_SPIN */
  int tags[2];  /* colour and anticolour, as in Les Houches files */
  double mass;
  double momentum[4];   /* E px py pz, in the laboratory frame */
  double merging_scale; /* with MLM, an outgoing leg's pt_clust in <scales>; otherwise 0 */
} EventLeg;

typedef struct {
  unsigned legs; /* a bit for each outgoing leg that it decays into */
  int pdg;
  int tags[2];
} Resonance;

/* The parton densities that are factors of an event's weight, for one beam. Without merging there
 * is one. MLM has one more for each emission from the beam, in the order of MadGraph's <pdfrwt>. */
typedef struct {
  int count; /* 0 for a beam without densities */
  int pdg[MAX_LEGS];
  double fraction[MAX_LEGS], scale[MAX_LEGS];
} DensityFactors;

/* What it takes to weigh an event anew for other scales and densities. */
typedef struct {
  double renormalisation; /* the scale of `strong_power` factors of alpha_s */
  int strong_power;
  int emission_count; /* with MLM, each of these gives a factor of alpha_s at its own scale */
  double emissions[MAX_LEGS];
  DensityFactors densities[2];
} EventScales;

typedef struct {
  double weight; /* 1, or more if it is overweight; it may be negative */
  double scale;  /* at which a shower starts */
  double alpha_s;
  int leg_count, resonance_count;
  int process;                          /* the index of its process in the job */
  EventLeg legs[MAX_LEGS];              /* leg 0 comes from the first beam, along +z */
  Resonance resonances[MAX_RESONANCES]; /* a mother comes before its daughters */
  EventScales scales;
} Event;

/* Sums the momenta of the legs that have a bit in `legs`, and returns their invariant mass. */
double event_sum(const Event *event, unsigned legs, double momentum[4]);

enum { STATUS_INCOMING = -1, STATUS_OUTGOING = 1, STATUS_RESONANCE = 2 };

/* A particle as a Les Houches file lists it. */
typedef struct {
  EventLeg leg;
  int status, mothers[2];
} ParticleLine;

/* Lines count from 0 here and from 1 as mothers: the two incoming legs, then the resonances, then
 * the outgoing legs. */
ParticleLine event_line(const Event *event, int line);

#endif
