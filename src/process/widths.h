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

/* Spacelike propagators keep their widths under WIDTHS_KEPT, and lose them under WIDTHS_ZERO. Both
 * rules keep every timelike width. */
typedef enum { WIDTHS_KEPT, WIDTHS_ZERO, WIDTHS_AUTO } WidthRule;

/* Enough for any process of up to eight legs, and for any in the Standard Model. */
enum { MOST_WIDTHLESS_SETS = 256 };

/* The struct has no padding, so it can be hashed and compared as bytes. */
typedef struct {
  WidthRule rule;
  /* The rest is zero unless the rule is auto. */
  int axial_photons; /* 1 if photons that two legs make take an axial gauge */
  int near_peaks;    /* 1 if widths act only for 0 < p^2 < 4 M^2 */
  /* For each set of legs, the propagators from it that have no width, as an index in `distinct`.
   * The first of those is empty, and `last` is the index of the last. */
  uint8_t widthless[LEG_SETS];
  int last, padding;
  ParticleSet distinct[MOST_WIDTHLESS_SETS];
} Widths;

/* An event file has this word in its setting "widths" if its resonances were taken out of the
 * amplitudes as a common factor. */
#define FACTORED_WORD "factored"

/* That setting also names each process of a job that has fallen back from auto, by its place. */
#define OWN_WIDTH_RULE "process %d has the rule zero"

/* Returns the rule's name as the option spells it. Tuning files store these names, so they must not
 * change. */
const char *widths_name(WidthRule rule);

/* Applies a rule to a process. If auto has the same effect as kept or zero, the result has that
 * rule instead, so that both share a kernel. */
sk_status widths_choose(WidthRule rule, const Process *process, const Parameters *parameters,
                        Widths *widths, sk_error *error);

/* Like widths_choose, for a caller that has the trees already. */
void widths_of_trees(WidthRule rule, const Process *process, const Trees *trees,
                     const Parameters *parameters, Widths *widths);

/* Whether the propagator between a set of legs and all the others has its width. */
bool widths_keep(const Widths *widths, const Process *process, unsigned legs, int particle);

/* Whether a particle has a width and is no lepton. In the Standard Model, these are the W, Z, Higgs
 * boson and top quark. */
bool is_heavy(const Particle *particle);
int heavy_legs(const Process *process, unsigned legs);

/* Whether some diagram has a charged heavy particle, such as a W or a top. Without one, the
 * diagrams of each resonance are gauge invariant by themselves. */
bool has_charged_heavy_line(const Process *process, const Trees *trees);

/* Whether the set is two legs whose photon can be almost real: two outgoing ones, or a beam and an
 * outgoing one. */
bool is_photon_source(const Process *process, unsigned legs);

#endif
