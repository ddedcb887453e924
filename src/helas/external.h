/* Wavefunctions of external legs. A leg's states are an orthonormal basis, chosen so that many of
 * their reals are zero; they are not helicities, except for massless fermions. */
#ifndef SIGMAKIN_HELAS_EXTERNAL_H
#define SIGMAKIN_HELAS_EXTERNAL_H

#include "helas/wave.h"

typedef enum {
  EXTERNAL_SCALAR,
  EXTERNAL_MASSLESS_VECTOR,
  EXTERNAL_MASSIVE_VECTOR,
  EXTERNAL_PURE_GAUGE, /* k / E in place of both polarisations, for Ward identities */
  EXTERNAL_MASSLESS_FERMION,
  EXTERNAL_MASSIVE_FERMION,    /* u or u-bar */
  EXTERNAL_MASSIVE_ANTIFERMION /* v or v-bar */
} ExternalKind;

/* Spinors come without their norm, which would cost a square root. */
typedef struct {
  Wave wave;
  Value squared_norm; /* |M|^2 must be divided by it; the same for all states of a leg */
} External;

int external_states(ExternalKind kind);

/* `momentum` is the leg's own, with positive energy. */
External external_wave(Graph *graph, ExternalKind kind, Spin spin, int state,
                       const Value momentum[4], Value mass);

/* Takes a fermion's state 0 to its state 1, and commutes with the slash of a real vector. */
Wave spinor_mirror(const Wave *spinor);

Wave dirac_adjoint(Wave column);
Wave external_normalised(Graph *graph, const External *external);

#endif
