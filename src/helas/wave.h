/* Wavefunctions of symbolic reals, and the algebra that the Feynman rules share.
 *
 * Vectors have upper indices (E, x, y, z) and the metric is (+, -, -, -). Spinors are in the chiral
 * representation, a column's left-handed part first. A scalar uses component 0. */
#ifndef SIGMAKIN_HELAS_WAVE_H
#define SIGMAKIN_HELAS_WAVE_H

#include "expr/graph.h"
#include "model/model.h"

typedef struct {
  Value re, im;
} Complex;

typedef struct {
  Complex c[4];
} Wave;

enum { WAVE_REALS = 8 };

/* Bit 2 i is set if component i has a real part, and bit 2 i + 1 if it has an imaginary one. */
typedef unsigned char Pattern;

/* Which half of the column spinor a vertex acts on. */
typedef enum { CHIRALITY_BOTH, CHIRALITY_LEFT, CHIRALITY_RIGHT } Chirality;

static inline Complex complex_negate(Complex z) {
  return (Complex){-z.re, -z.im};
}

static inline Complex complex_conjugate(Complex z) {
  return (Complex){z.re, -z.im};
}

static inline Complex complex_real(Value x) {
  return (Complex){x, 0};
}

Complex complex_add(Graph *graph, Complex a, Complex b);
Complex complex_fma(Graph *graph, Complex a, Complex b, Complex sum);

/* The real that bit `bit` of a pattern stands for. */
Value *wave_real(Wave *wave, int bit);
Pattern wave_pattern(Wave wave);

/* The reals of `pattern`, loaded from consecutive offsets of the object at `column`. */
Wave wave_load(Graph *graph, Pattern pattern, int column);
void wave_store(Graph *graph, Wave wave, Pattern pattern, int column);

/* sum + factor * wave. */
Wave wave_fma(Graph *graph, Complex factor, const Wave *wave, Wave sum);
Wave wave_scale(Graph *graph, Complex factor, const Wave *wave);

/* sum + a.b, with the metric if they are vectors. */
Complex wave_contract(Graph *graph, Spin spin, const Wave *a, const Wave *b, Complex sum);

/* sum + slash(vector) spinor for a column, sum + spinor slash(vector) for a row. */
Wave wave_slash(Graph *graph, Spin spin, Chirality chirality, const Wave *spinor,
                const Wave *vector, Wave sum);

/* row gamma^mu column. */
Wave wave_bilinear(Graph *graph, Chirality chirality, const Wave *row, const Wave *column);

#endif
