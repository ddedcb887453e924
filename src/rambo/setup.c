#include "rambo/setup.h"

#include "support/error.h"

_Static_assert(MAX_LEGS - 1 <= RAMBO_MAX_OUTGOING, "RAMBO must hold the products of any decay");

/* Each mass is first rounded to the double that the caller sees. An energy that the caller forms as
 * their sum is then at the threshold, and not a rounding error above it. */
static long double sum_of_masses(const Process *process, const Parameters *parameters, int first,
                                 int end) {
  long double sum = 0;
  for (int leg = first; leg < end; leg++)
    sum += (double)process_leg_mass(process, parameters, leg);
  return sum;
}

static sk_status check_energy(const Process *process, double sqrts, double initial_mass,
                              double final_mass, sk_error *error) {
  if (!isfinite(sqrts) || sqrts <= 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "sqrt(s) must be positive and finite, not %g", sqrts);
  if (process->incoming == 1 && initial_mass <= final_mass)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "'%s' is below threshold: the mass of %s is %.9g GeV and must exceed %.9g GeV",
                process->text, process_leg_name(process, 0), initial_mass, final_mass);
  if (process->incoming == 1 && fabs(sqrts - initial_mass) > 1e-5 * initial_mass)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "'%s' is a decay at rest, so sqrt(s) must be the mass of %s, %.9g GeV, not %.9g",
                process->text, process_leg_name(process, 0), initial_mass, sqrts);
  const double threshold = fmax(initial_mass, final_mass);
  if (process->incoming == 2 && sqrts <= threshold)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "'%s' is below threshold: sqrt(s) is %.9g GeV and must exceed %.9g GeV",
                process->text, sqrts, threshold);
  return SK_OK;
}

static void set_beams(RamboSetup *setup, long double first_mass, long double second_mass) {
  const long double sqrts = setup->sqrts;
  const long double sum = first_mass + second_mass, difference = first_mass - second_mass;
  setup->beam_energy[0] = (double)((sqrts + sum * difference / sqrts) / 2);
  setup->beam_energy[1] = (double)((sqrts - sum * difference / sqrts) / 2);
  const long double kallen =
      (sqrts - sum) * (sqrts + sum) * (sqrts - difference) * (sqrts + difference);
  setup->beam_momentum = (double)(sqrtl(kallen) / (2 * sqrts));
}

/* Returns the logarithm of the volume of phase space for n massless particles, which is
 * (pi/2)^(n-1) s^(n-2) / ((n-1)! (n-2)!). */
static double massless_log_weight(int outgoing, double sqrts) {
  const double half_pi = M_PI / 2;
  double volume = half_pi;
  for (int n = 3; n <= outgoing; n++)
    volume *= half_pi / ((n - 1) * (n - 2));
  return portable_log(volume) + (2 * outgoing - 4) * portable_log(sqrts);
}

sk_status rambo_setup(const Process *process, const Parameters *parameters, double sqrts,
                      RamboSetup *setup, sk_error *error) {
  const int incoming = process->incoming, outgoing = process->legs - incoming;
  if (outgoing < 2)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "RAMBO needs at least two outgoing particles, and '%s' has one", process->text);
  const double initial_mass = (double)sum_of_masses(process, parameters, 0, incoming);
  const long double final_mass = sum_of_masses(process, parameters, incoming, process->legs);
  TRY(check_energy(process, sqrts, initial_mass, (double)final_mass, error));

  *setup = (RamboSetup){.sqrts = incoming == 1 ? initial_mass : sqrts, .massive = final_mass > 0};
  if (incoming == 1)
    setup->beam_energy[0] = initial_mass;
  else
    set_beams(setup, (double)process_leg_mass(process, parameters, 0),
              (double)process_leg_mass(process, parameters, 1));
  for (int i = 0; i < outgoing; i++)
    setup->mass[i] = (double)process_leg_mass(process, parameters, incoming + i) / setup->sqrts;
  setup->kinetic_energy = (double)(setup->sqrts - final_mass) / setup->sqrts;
  setup->momentum_bound = sqrt(setup->kinetic_energy * (2 - setup->kinetic_energy));
  setup->massless_log_weight = massless_log_weight(outgoing, setup->sqrts);
  return SK_OK;
}
