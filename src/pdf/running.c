#include "pdf/running.h"

#include "support/bits.h"

#include <math.h>

static const double largest_alpha_s = 2, largest_log_step = 0.01;

static double polynomial(const double *coefficients, int count, double x) {
  double sum = 0;
  while (count--)
    sum = sum * x + coefficients[count];
  return sum;
}

/* Baikov, Chetyrkin and Kuehn, Phys. Rev. Lett. 118 (2017) 082002, by power of the number of
 * flavours, and rounded as in LHAPDF. */
double running_beta(int index, int flavours) {
  static const double betas[MOST_LOOPS][MOST_LOOPS] = {
      {0.875352187, -0.053051647},
      {0.6459225457, -0.0802126037},
      {0.719864327, -0.140904490, 0.00303291339},
      {1.172686, -0.2785458, 0.01624467, 0.0000601247},
      {1.714138, -0.5940794, 0.05607482, -0.0007380571, -0.00000587968}};
  return polynomial(betas[index], MOST_LOOPS, flavours);
}

int running_flavours(const Running *running, double q) {
  int flavours = running->fewest_flavours;
  for (int quark = flavours + 1; quark <= running->most_flavours; quark++)
    if (running->threshold[quark] < q)
      flavours = quark;
  return flavours;
}

/* The factor on alpha_s across a threshold at `q` (Schroeder and Steinhauser, JHEP 01 (2006) 051),
 * by power of alpha_s / pi, of log(q^2 / m^2) and of the number of light flavours. */
static double decoupling(const Running *running, double alpha_s, double q, int from, int to) {
  static const double downwards[4][5][3] = {
      {{0}, {-1. / 6}},
      {{11. / 72}, {-11. / 24}, {1. / 36}},
      {{0.972057, -0.0846515}, {-1.65799, 0.116319}, {0.0920139, -1. / 36}, {-1. / 216}},
      {{5.17035, -1.00993, -0.0219784},
       {-8.42914, 1.30983, 0.0367852},
       {0.629919, -0.143036, 0.00371335},
       {-0.181617, -0.0244985, 1. / 324},
       {1. / 1296}}};
  static const double upwards[4][5][3] = {
      {{0}, {1. / 6}},
      {{-11. / 72}, {11. / 24}, {1. / 36}},
      {{-0.972057, 0.0846515}, {1.53067, -0.116319}, {0.289931, 1. / 36}, {1. / 216}},
      {{-5.10032, 1.00993, 0.0219784},
       {7.03696, -1.22518, -0.0367852},
       {1.59462, 0.0267168, 0.00371335},
       {0.280575, 0.0522762, -1. / 324},
       {1. / 1296}}};
  if (from == to || running->continuous)
    return 1;
  const double logarithm = 2 * log(q / running->mass[larger(from, to)]);
  const int orders = smaller(running->loops, 4);
  double by_order[5] = {1};
  for (int order = 0; order < orders; order++) {
    double by_log[5];
    for (int power = 0; power < 5; power++)
      by_log[power] =
          polynomial((to < from ? downwards : upwards)[order][power], 3, smaller(from, to));
    by_order[order + 1] = polynomial(by_log, 5, logarithm);
  }
  return polynomial(by_order, orders + 1, alpha_s / M_PI);
}

static double slope(const double *betas, int loops, double alpha_s) {
  return -alpha_s * alpha_s * polynomial(betas, loops, alpha_s);
}

/* The classical Runge-Kutta method in log Q^2, where no threshold lies between the ends. */
static double evolve_smoothly(const Running *running, double alpha_s, double from, double to) {
  double betas[MOST_LOOPS];
  for (int i = 0; i < MOST_LOOPS; i++)
    betas[i] = running_beta(i, running_flavours(running, sqrt(from * to)));
  const double distance = 2 * log(to / from);
  const int steps = 1 + (int)(fabs(distance) / largest_log_step);
  const double h = distance / steps;
  for (int step = 0; step < steps && alpha_s < largest_alpha_s; step++) {
    const double k1 = slope(betas, running->loops, alpha_s);
    const double k2 = slope(betas, running->loops, alpha_s + h / 2 * k1);
    const double k3 = slope(betas, running->loops, alpha_s + h / 2 * k2);
    const double k4 = slope(betas, running->loops, alpha_s + h * k3);
    alpha_s += h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  }
  return alpha_s > 0 && alpha_s < largest_alpha_s ? alpha_s : INFINITY;
}

static double evolve(const Running *running, double alpha_s, double from, double to) {
  while (from != to) {
    double stop = to;
    for (int quark = 1; quark <= QUARKS; quark++)
      if ((running->threshold[quark] - from) * (stop - running->threshold[quark]) > 0)
        stop = running->threshold[quark];
    alpha_s = evolve_smoothly(running, alpha_s, from, stop);
    from = stop;
  }
  return alpha_s;
}

PdfNumbers running_solve(const Running *running, double reference_q, double reference_alpha_s,
                         PdfNumbers knots, Arena *arena) {
  const PdfNumbers values = {NEW(arena, double, knots.count), knots.count, knots.count};
  int above = 0;
  while (above < knots.count && knots.at[above] < reference_q)
    above++;
  for (int step = -1; step <= 1; step += 2) {
    double q = reference_q, alpha_s = reference_alpha_s;
    const int first = step < 0 ? above - 1 : above;
    for (int i = first; i >= 0 && i < knots.count; i += step) {
      const int before = i - 2 * step, after = i + step;
      if (i != first && knots.at[i] == q && smaller(before, after) >= 0 &&
          larger(before, after) < knots.count)
        alpha_s *= decoupling(running, alpha_s, q, running_flavours(running, knots.at[before]),
                              running_flavours(running, knots.at[after]));
      alpha_s = evolve(running, alpha_s, q, knots.at[i]);
      values.at[i] = alpha_s = alpha_s > 0 && alpha_s < largest_alpha_s ? alpha_s : INFINITY;
      q = knots.at[i];
    }
  }
  return values;
}
