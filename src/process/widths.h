/* Which propagators have their particle's width.
 *
 * Diagrams cancel each other by many orders of magnitude for an almost real photon, and for
 * longitudinal W and Z bosons at high energy. That needs gauge invariance, which a width breaks. So
 * the rule `auto` leaves a width only in propagators that can resonate, and only near their peaks
 * if they take part in such cancellations. Where a resonance is charged, a photon that two legs
 * make takes an axial gauge, in which nothing has to cancel. */
#ifndef SIGMAKIN_PROCESS_WIDTHS_H
#define SIGMAKIN_PROCESS_WIDTHS_H

#include "process/trees.h"

/* The first two are about spacelike propagators, and keep every timelike width. */
typedef enum { WIDTHS_KEPT, WIDTHS_ZERO, WIDTHS_AUTO } WidthRule;

/* No padding, so that equal bytes mean equal treatments. */
typedef struct {
  WidthRule rule;
  /* The rest is zero unless the rule is auto. */
  int axial_photons;            /* 0 or 1 */
  int near_peaks;               /* 1 if widths act only for 0 < p^2 < 4 M^2 */
  ParticleSet widthless[LEG_SETS]; /* the particles that come from the set without their width */
} Widths;

/* In the line "widths" of an event file whose resonances are a common factor. */
#define FACTORED_WORD "factored"

/* As the option spells it. Tuning files hold it, so no name may change. */
const char *widths_name(WidthRule rule);

/* Where auto comes to the same as another rule, the result has that rule, and so its kernel. */
sk_status widths_choose(WidthRule rule, const Process *process, const Parameters *parameters,
                        Widths *widths, sk_error *error);

/* The same, for a caller that has the trees. */
void widths_of_trees(WidthRule rule, const Process *process, const Trees *trees,
                     const Parameters *parameters, Widths *widths);

/* For the propagator between a set of legs and all the others. */
bool widths_keep(const Widths *widths, const Process *process, unsigned legs, int particle);

/* An unstable particle other than a lepton: a W, Z, Higgs boson or top. */
bool is_heavy(const Particle *particle);
int heavy_legs(const Process *process, unsigned legs);

/* Without a W or a top, the diagrams of each resonance are gauge invariant by themselves. */
bool has_charged_heavy_line(const Process *process, const Trees *trees);

/* Whether the set is two legs whose photon can be almost real: two outgoing ones, or a beam and an
 * outgoing one. */
bool is_photon_source(const Process *process, unsigned legs);

#endif
