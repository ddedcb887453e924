/* Densities that have a closed form: a lepton after it has radiated, and the almost real photons
 * around a lepton or a proton. Each function returns x f(x), with MadEvent's constants, so that a
 * run card means the same here as there. */
#ifndef SIGMAKIN_PDF_SPECTRA_H
#define SIGMAKIN_PDF_SPECTRA_H

#include "lanes/elementary.h"

/* Where a beam's partons come from. */
typedef enum {
  DENSITY_NONE, /* the beam's particle collides with all its energy */
  DENSITY_GRID,
  DENSITY_LEPTON,
  DENSITY_LEPTON_PHOTON,
  DENSITY_PROTON_PHOTON
} DensityKind;

/* The fine-structure constant over pi: for radiation at a hard scale, and for real photons. */
#define RADIATION_COUPLING (0.007562397 / 3.14159265358979324)
#define PHOTON_COUPLING (0.0072992701 / 3.14159265358979324)

/* A tenth of all electrons lose less than 1e-16 of their energy, which a double cannot tell from
 * nothing. So the lepton's peak at x = 1 is made flat within this distance, with the same area. */
#define LEPTON_PEAK_WIDTH 1e-10

PORTABLE Lanes spectrum_power(Lanes base, Lanes exponent) {
  return exponential(exponent * portable_log(base));
}

/* The lepton's peak is beta (1 - x)^(beta - 1). A scale near its mass leaves no radiation. */
PORTABLE Lanes lepton_beta(double mass, Lanes q2) {
  const Lanes ratio = lanes_max(q2 / (mass * mass), every_lane(1));
  return lanes_max(RADIATION_COUPLING * (portable_log(ratio) - 1), every_lane(0));
}

/* The derivative of gap^beta, or its mean within LEPTON_PEAK_WIDTH. */
PORTABLE Lanes lepton_peak(Lanes gap, Lanes beta) {
  const Lanes width = every_lane(LEPTON_PEAK_WIDTH);
  return lanes_choose(gap < width, every_lane(1), beta) *
         spectrum_power(lanes_max(gap, width), beta - 1);
}

/* The leading logarithms to second order, with soft photons summed to all orders. */
PORTABLE Lanes lepton_in_lepton(double mass, Lanes x, Lanes q2) {
  const Lanes beta = lepton_beta(mass, q2), gap = lanes_max(1 - x, every_lane(LEPTON_PEAK_WIDTH));
  const Lanes soft = 1 + beta * (0.75 + beta * ((27 - 8 * 9.8696044010893586) / 96));
  const Lanes two_photons =
      (1 + 3 * x * x) * portable_log(x) / gap + 4 * (1 + x) * portable_log(gap) + 5 + x;
  return x * (soft * lepton_peak(1 - x, beta) - beta * (0.5 * (1 + x) + beta * two_photons / 8));
}

/* The least virtuality of a photon that takes the fraction x from a particle of this mass. */
PORTABLE Lanes least_virtuality(double mass, Lanes x) {
  return mass * mass * x * x / lanes_max(1 - x, every_lane(1e-30));
}

/* The improved Weizsaecker-Williams spectrum, for virtualities up to q2. */
PORTABLE Lanes photon_in_lepton(double mass, Lanes x, Lanes q2) {
  const Lanes range = lanes_max(q2 / least_virtuality(mass, x), every_lane(1));
  const Lanes sum = (1 - x + 0.5 * x * x) * portable_log(range) - (1 - x) * (1 - 1 / range);
  return PHOTON_COUPLING * lanes_max(sum, every_lane(0));
}

/* An antiderivative of the proton's spectrum in q2, for dipole form factors. */
PORTABLE Lanes dipole_integral(Lanes y, Lanes q2) {
  const double dipole_scale = 0.71, a = 7.16, b = -3.96, c = 0.028;
  const Lanes q = q2 / dipole_scale, u = 1 / (1 + q), v = b * u;
  return (1 + a * y) * (portable_log(q * u) + u * (1 + u * (0.5 + u / 3))) +
         (1 - b) * y * u * u * u / (4 * q) +
         c * (1 + y / 4) * (portable_log(1 - v) + v * (1 + v * (0.5 + v / 3)));
}

/* The spectrum of Budnev et al. for a proton that stays whole, for virtualities up to q2. */
PORTABLE Lanes photon_in_proton(double mass, Lanes x, Lanes q2) {
  const Lanes least = least_virtuality(mass, x), y = least / (mass * mass);
  const Lanes sum = dipole_integral(y, lanes_max(q2, least)) - dipole_integral(y, least);
  return PHOTON_COUPLING * (1 - x) * lanes_max(sum, every_lane(0));
}

/* For any kind but DENSITY_GRID. `mass` is that of the beam's particle. */
PORTABLE Lanes spectrum_xf(DensityKind kind, double mass, Lanes x, Lanes q2) {
  if (kind == DENSITY_NONE)
    return every_lane(1);
  x = lanes_max(x, every_lane(1e-60));
  if (kind == DENSITY_LEPTON)
    return lepton_in_lepton(mass, x, q2);
  return kind == DENSITY_LEPTON_PHOTON ? photon_in_lepton(mass, x, q2)
                                       : photon_in_proton(mass, x, q2);
}

#endif
