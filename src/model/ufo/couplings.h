/* Finds which couplings of a UFO model are zero, and which are multiples of each other.
 *
 * The planner shares currents only if it sees that they differ by a factor. A UFO file hides that:
 * the photon's couplings to u and d are just two formulas. So every coupling is evaluated at a few
 * probes, which are random values of the inputs, and their defaults. Two whose ratio is the same
 * small fraction at all probes become multiples of one coupling of the model. Varying alpha_s gives
 * the power of g_s. */
#ifndef SIGMAKIN_MODEL_UFO_COUPLINGS_H
#define SIGMAKIN_MODEL_UFO_COUPLINGS_H

#include "model/ufo/translation.h"

enum { RANDOM_PROBES = 5, DEFAULT_PROBE = RANDOM_PROBES, PROBES };

/* A sum of couplings that have one power of g_s, without that power. Start with all zeros. */
typedef struct {
  const Formula *formula;
  const char *name; /* of its first coupling */
  /* The coefficients that it names. Random values would take x / (x + 1e-40) for 1, although it is
   * a switch, so sums that name other coefficients never count as alike. */
  ParameterSet coefficients;
  ComplexNumber at[PROBES];
  long double size[PROBES]; /* the sum of the terms' magnitudes, which sets the rounding */
} CouplingSum;

typedef struct {
  const char *fault; /* NULL, or why the rest is unknown */
  bool is_zero;      /* or of so high an order that no diagram may have it */
  int strong_power;
  VertexOrders orders;
  CouplingSum value;
} ProbedCoupling;

typedef struct CouplingProbes CouplingProbes;

/* Adds the model's orders too. */
CouplingProbes *couplings_probe(UfoTranslation *ufo);

/* Returns the coupling at a place of the objects. */
const ProbedCoupling *couplings_get(CouplingProbes *probes, int place);

void coupling_sum_add(Arena *arena, CouplingSum *sum, ComplexNumber factor,
                      const CouplingSum *term);
bool coupling_sums_equal(const CouplingSum *a, const CouplingSum *b);

/* Writes the sum's real and imaginary part, each as a fraction times at most one coupling of the
 * model. The fraction is 0 for a part that is always zero. */
void couplings_factor(CouplingProbes *probes, const CouplingSum *sum, Factor parts[2]);

#endif
