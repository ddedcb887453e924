/* Sorts the outgoing legs of a subprocess into the classes that cuts name, as MadEvent does. */
#ifndef SIGMAKIN_CUTS_CLASSES_H
#define SIGMAKIN_CUTS_CLASSES_H

#include "cuts/rules.h"
#include "process/process.h"

/* Its sets have bit i for leg i. */
typedef struct {
  const NamedCuts *named;
  const Process *process;
  double mass[MAX_LEGS];
  unsigned classes[MAX_LEGS];
  unsigned outgoing;
  unsigned unspared; /* all but the decay products, if cut_decays is false */
  unsigned light;    /* those of them that are light enough for the cuts on particles and pairs */
} CutLegs;

CutLegs cut_legs_find(const NamedCuts *named, const Process *process, const Parameters *parameters);

/* The legs that are in any of these classes. */
unsigned cut_legs_in(const CutLegs *legs, unsigned classes);

/* The PDG code of a leg, without its sign. */
int cut_legs_code(const CutLegs *legs, int leg);

/* The name of the cut on the particle's pT; NULL if its class has none. */
const char *cut_on_pt(const NamedCuts *named, int particle, const Parameters *parameters);

#endif
