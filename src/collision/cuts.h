/* Cuts under the names of MadGraph's run card, such as ptj. For each subprocess they become a table
 * by leg and by pair of legs, which is all that the sampler sees. */
#ifndef SIGMAKIN_COLLISION_CUTS_H
#define SIGMAKIN_COLLISION_CUTS_H

#include "phasespace/kinematics.h"
#include "process/process.h"

enum { CUT_COUNT = 23 };

/* The cuts as the user gave them, by their number. Zero stands for no cut. */
typedef struct {
  double value[CUT_COUNT];
  bool spares_decays; /* cut_decays=False */
} NamedCuts;

const char *cut_name(int cut);

/* Takes "ptj=20". */
sk_status cuts_set(NamedCuts *cuts, const char *setting, sk_error *error);

/* The name of the cut on the particle's pT; NULL if there is none. */
const char *cut_on_pt(int particle, const Parameters *parameters);

/* A value that takes away little but a singular region. */
double cut_mild_value(int cut);

/* Fills the table of a subprocess. Returns a bit for each cut that acts on it. */
unsigned cuts_apply(const NamedCuts *named, const Process *process, const Parameters *parameters,
                    Cuts *cuts);

/* In widths: how far from its mass a particle still counts as a resonance. */
double cuts_resonance_range(const NamedCuts *cuts);

/* As a run card has it: -1 for a rapidity without a cut, and always a value for bwcutoff. */
double cut_in_run_card(const NamedCuts *cuts, int cut);

#endif
