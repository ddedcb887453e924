/* Translates a Lorentz structure. The parts for which the planner has fast rules are recognised,
 * however they are written, and the rest becomes a tensor. */
#ifndef SIGMAKIN_MODEL_UFO_LORENTZ_H
#define SIGMAKIN_MODEL_UFO_LORENTZ_H

#include "model/ufo/products.h"
#include "model/ufo/translation.h"

/* A Vertex has its fermions first, as rows and columns in turn, then its vectors, its fields of
 * spin 2 and its scalars. A UFO vertex has its particles in any order, and its fermions are columns
 * and rows in turn. */
typedef struct {
  int count, fermions, vectors, spin_two;
  int of_particle[MAX_FIELDS]; /* the field of each particle of the UFO vertex */
} FieldOrder;

/* A particle k of spin 2 has the indices k + SPIN_TWO_INDEX and k + 2 SPIN_TWO_INDEX. */
enum { SPIN_TWO_INDEX = 1000 };

/* `spins` has 2 s + 1 for each of at most MAX_FIELDS particles. */
FieldOrder field_order(Integers spins);

typedef enum {
  FORM_LEFT, /* two fermions with a vector or with a scalar */
  FORM_RIGHT,
  FORM_SCALARS,
  FORM_VVV,
  FORM_VVVV, /* (V0.V1) (V2.V3); the next two pair V0 with V2 and with V3 */
  FORM_TENSOR = FORM_VVVV + 3,
  LORENTZ_FORMS
} LorentzForm;

/* The structure is the sum of the forms times their coefficients. */
typedef struct {
  ComplexNumber coefficient[LORENTZ_FORMS];
  int tensor; /* the model's number for FORM_TENSOR */
} LorentzParts;

sk_status ufo_lorentz(UfoTranslation *ufo, const UfoLorentz *lorentz, LorentzParts *parts,
                      sk_error *error);

/* Translates products to a tensor as they are, with its terms in `arena`. */
sk_status ufo_tensor(Arena *arena, const FieldOrder *order, SymbolProducts products, Tensor *tensor,
                     sk_error *error);

#endif
