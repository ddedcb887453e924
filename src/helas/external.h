/* Wavefunctions of external legs, for kernels that sum over spins.
 *
 * That sum is the same in every orthonormal basis, so a leg's states need not be helicities, and
 * are so only for massless fermions. They are chosen to have many zero components. For example, a
 * gluon gets two real linear polarisations in place of the complex circular ones, and so all
 * currents of gluons alone are real. helicity.h has the true helicity states. */
#ifndef SIGMAKIN_HELAS_EXTERNAL_H
#define SIGMAKIN_HELAS_EXTERNAL_H

#include "helas/wave.h"

typedef enum {
  EXTERNAL_SCALAR,
  EXTERNAL_MASSLESS_VECTOR,
  EXTERNAL_MASSIVE_VECTOR,
  EXTERNAL_PURE_GAUGE, /* k / E in place of both polarisations, for Ward identities */
  EXTERNAL_MASSLESS_FERMION,
  EXTERNAL_MASSIVE_FERMION,     /* u or u-bar */
  EXTERNAL_MASSIVE_ANTIFERMION, /* v or v-bar */
  EXTERNAL_MASSLESS_SPIN_TWO,
  EXTERNAL_MASSIVE_SPIN_TWO
} ExternalKind;

/* A wavefunction that may not be normalised, because a spinor's norm would cost a square root. */
typedef struct {
  Wave wave;
  Value squared_norm; /* |M|^2 must be divided by it; the same for all states of a leg */
} External;

/* Returns how many spin states such a leg has. */
int external_states(ExternalKind kind);

/* Returns the wavefunction of state 0 <= `state` < external_states(kind). `momentum` is the leg's
 * physical one, whose energy is positive whether the leg comes in or goes out. */
External external_wave(Graph *graph, ExternalKind kind, Spin spin, int state,
                       const Value momentum[4], Value mass);

/* The mirror map, which is gamma_5 times charge conjugation, up to a phase. It takes a fermion's
 * state 0 to its state 1, and commutes with the slash of a real vector. sigmakin/amplitude/mirror.h
 * uses that to halve the sum over states. */
Wave spinor_mirror(const Wave *spinor);

Wave dirac_adjoint(Wave column);
Wave external_normalised(Graph *graph, const External *external);

#endif
