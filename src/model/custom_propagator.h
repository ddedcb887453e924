/* A propagator that a model defines itself: i times a numerator over a denominator.
 *
 * The numerator is a tensor (tensor.h) of two fields, each of whose terms has a function of p^2 as
 * its coefficient. The denominator is one such function. A function is a list of operations on
 * complex numbers, in which all that depends on parameters alone is a coupling of the model, so
 * that the host evaluates it. For example, the vector propagator of the Landau gauge has
 *
 *   0  PROPAGATOR_NUMBER    -1         the coefficient of g^{mu nu}
 *   1  PROPAGATOR_MOMENTUM             p^2
 *   2  PROPAGATOR_INVERSE   of 1       the coefficient of p^mu p^nu, and the inverse denominator
 *
 * helas/custom_propagator.c turns it into arithmetic. */
#ifndef SIGMAKIN_MODEL_CUSTOM_PROPAGATOR_H
#define SIGMAKIN_MODEL_CUSTOM_PROPAGATOR_H

#include "model/sets.h"
#include "model/tensor.h"

enum { MAX_PROPAGATOR_TERMS = 13, MAX_PROPAGATOR_OPERATIONS = 256, MAX_PROPAGATOR_COUPLINGS = 64 };

typedef enum {
  PROPAGATOR_NUMBER,
  PROPAGATOR_COUPLING, /* its real and imaginary part are places in `couplings`, or -1 for zero */
  PROPAGATOR_MOMENTUM, /* p^2 */
  PROPAGATOR_WIDTH,    /* it is zero where the treatment of widths says so */
  PROPAGATOR_SUM,
  PROPAGATOR_PRODUCT,
  PROPAGATOR_INVERSE,
  PROPAGATOR_ROOT,
  PROPAGATOR_CONJUGATE
} PropagatorOperationKind;

typedef struct {
  PropagatorOperationKind kind;
  int operand[2]; /* earlier operations */
  long double real, imaginary;
} PropagatorOperation;

typedef struct {
  /* A boson's source is field 0. A fermion's numerator stands between row 0 and column 1. */
  Tensor numerator;
  int coefficient[MAX_PROPAGATOR_TERMS]; /* the operation that multiplies each of its terms */
  int inverse_denominator;
  int operation_count, coupling_count;
  const PropagatorOperation *operations;
  ParameterId couplings[MAX_PROPAGATOR_COUPLINGS];
  uint64_t digest; /* a hash of all the above */
} CustomPropagator;

#endif
