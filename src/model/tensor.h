/* A Lorentz structure of any form, as a sum of products of dot products, Levi-Civita symbols and
 * chains of Dirac matrices. The chromomagnetic vertex of a quark, for example, has the term
 *
 *   row0 slash(p2) slash(V2) column1
 *
 * which is one chain of two slashes. helas/tensor_rule.c turns a tensor into arithmetic. */
#ifndef SIGMAKIN_MODEL_TENSOR_H
#define SIGMAKIN_MODEL_TENSOR_H

#include <stdint.h>

enum { MAX_DOTS = 6, MAX_EPSILONS = 2, MAX_CHAINS = 3, MAX_SLASHES = 6, MAX_SUMMED_INDICES = 4 };

/* Which half of the column spinor a vertex acts on. */
typedef enum { CHIRALITY_BOTH, CHIRALITY_LEFT, CHIRALITY_RIGHT } Chirality;

static inline Chirality chirality_opposite(Chirality chirality) {
  return chirality == CHIRALITY_BOTH   ? chirality
         : chirality == CHIRALITY_LEFT ? CHIRALITY_RIGHT
                                       : CHIRALITY_LEFT;
}

typedef enum {
  VECTOR_FIELD,    /* the polarisation or current of field `number`; for spin 2, its first index */
  VECTOR_MOMENTUM, /* that field's incoming momentum */
  VECTOR_INDEX,    /* summed index `number`, which joins two Dirac matrices or symbols */
  VECTOR_SECOND    /* the second index of field `number`, which has spin 2 */
} TensorVectorKind;

typedef struct {
  uint8_t kind, number;
} TensorVector;

/* The row field, times the slashes, times the projector of the chirality, times the column field.
 */
typedef struct {
  uint8_t row, column, chirality, slash_count;
  TensorVector slashes[MAX_SLASHES];
} DiracChain;

/* It consists of bytes, and its unused parts are zero, so it can be hashed and compared. An epsilon
 * is the determinant of its four vectors, with upper indices. All scalar fields are factors too. */
typedef struct {
  uint8_t dot_count, epsilon_count, chain_count, index_count;
  TensorVector dots[MAX_DOTS][2];
  TensorVector epsilons[MAX_EPSILONS][4];
  DiracChain chains[MAX_CHAINS];
} TensorProduct;

typedef struct {
  long double real, imaginary;
  TensorProduct product;
} TensorTerm;

typedef struct {
  int term_count;
  const TensorTerm *terms;
  unsigned scalars, spin_two; /* a bit for each field that has such a spin */
} Tensor;

#endif
