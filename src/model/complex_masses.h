/* The complex-mass scheme, as a change of one model into another.
 *
 * A width in a denominator breaks gauge invariance. The scheme restores it by putting the complex
 * mass, whose square is M^2 - i M Gamma, wherever the mass stood: in numerators and in couplings
 * too. The weak mixing angle, for example, becomes complex.
 *
 * That needs the masses to be inputs. So, as in MadGraph, a W mass that follows from Gf becomes an
 * input in Gf's place, and the Yukawa masses follow the masses.
 *
 * The new model's parameters are all real, and only its couplings see the complex masses. A vertex
 * whose coupling has become complex is split into its real and its imaginary part. */
#ifndef SIGMAKIN_MODEL_COMPLEX_MASSES_H
#define SIGMAKIN_MODEL_COMPLEX_MASSES_H

#include "model/model.h"

/* Replaces a model that the caller owns by its version in the scheme. If that fails, the model is
 * released and replaced by NULL. */
sk_status model_make_masses_complex(const Model **model, sk_error *error);

#endif
