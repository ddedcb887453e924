/* Wavefunctions whose components are symbolic, and the algebra that the Feynman rules share.
 *
 * Nothing in this room computes a number. A Value is a node of an expression graph (expr/graph.h),
 * and each function adds to that graph the arithmetic that a kernel will do. The Value 0 is a zero,
 * and -x is the negative of x; the graph folds both away. For example, wave_contract is written for
 * complex four-vectors, which take 16 multiply-adds, but it adds only 3 for two gluon
 * polarisations, which are real and have no time component.
 *
 * Vectors have upper indices (E, x, y, z), and the metric is (+, -, -, -). Spinors are in the
 * chiral representation: a column (u or v) has its left-handed half first, and a row (u-bar or
 * v-bar) is the Dirac adjoint of a column. A scalar uses component 0, and only a field of spin 2
 * (spin_two.h) has more than four. */
#ifndef SIGMAKIN_HELAS_WAVE_H
#define SIGMAKIN_HELAS_WAVE_H

#include "expr/graph.h"
#include "model/model.h"

typedef struct {
  Value re, im;
} Complex;

enum { WAVE_COMPONENTS = 16, WAVE_REALS = 2 * WAVE_COMPONENTS };

typedef struct {
  Complex c[WAVE_COMPONENTS];
} Wave;

/* Says which of a wave's reals can be non-zero: bit 2 i for the real part of component i, and
 * bit 2 i + 1 for its imaginary part. A real vector with no time component has the pattern 0x54. */
typedef uint32_t Pattern;

static inline Complex complex_negate(Complex z) {
  return (Complex){-z.re, -z.im};
}

static inline Complex complex_conjugate(Complex z) {
  return (Complex){z.re, -z.im};
}

static inline Complex complex_real(Value x) {
  return (Complex){x, 0};
}

static inline bool complex_is_zero(Complex z) {
  return !z.re && !z.im;
}

Complex complex_add(Graph *graph, Complex a, Complex b);
Complex complex_multiply(Graph *graph, Complex a, Complex b);
Complex complex_fma(Graph *graph, Complex a, Complex b, Complex sum);

/* Returns the real of the wave that bit `bit` of a pattern stands for. */
Value *wave_real(Wave *wave, int bit);
Pattern wave_pattern(Wave wave);

/* These two move a wave between the graph and a kernel's workspace, where only the reals of
 * `pattern` are kept, one after another. `column` names the operand that gives the wave's address
 * (see sigmakin/recipe/recipe.h). */
Wave wave_load(Graph *graph, Pattern pattern, int column);
void wave_store(Graph *graph, Wave wave, Pattern pattern, int column);

/* Returns sum + factor * wave. */
Wave wave_fma(Graph *graph, Complex factor, const Wave *wave, Wave sum);
Wave wave_scale(Graph *graph, Complex factor, const Wave *wave);

/* Returns sum + a.b, with the metric if a and b are vectors or have spin 2. Of two columns, a is
 * conjugated. */
Complex wave_contract(Graph *graph, Spin spin, const Wave *a, const Wave *b, Complex sum);

/* Returns sum + slash(vector) spinor for a column, and sum + spinor slash(vector) for a row. */
Wave wave_slash(Graph *graph, Spin spin, Chirality chirality, const Wave *spinor,
                const Wave *vector, Wave sum);

/* Returns the spinor with the half that the chirality leaves out set to zero. */
Wave wave_project(Chirality chirality, Wave spinor);

/* Returns the charge conjugate of a spinor of kind `spin`, which is of the other kind: C row^T for
 * a row, and column^T C for a column. */
Wave wave_conjugate(Spin spin, const Wave *spinor);

/* A vector as (J0 +- J3) / 2 and (J1 +- i J2) / 2. Each of those components of a current of two
 * spinors is the sum of one left-handed and one right-handed product, so such currents are added up
 * in this form. */
typedef struct {
  Complex c[4];
} LightCone;

LightCone wave_add_bilinear(Graph *graph, Chirality chirality, const Wave *row, const Wave *column,
                            LightCone sum);
Wave wave_of_light_cone(Graph *graph, LightCone cone);

/* Returns the vector current row gamma^mu column. */
Wave wave_bilinear(Graph *graph, Chirality chirality, const Wave *row, const Wave *column);

#endif
