/* Extracts the external legs from an event's particle lines, and repairs the rounding of their
 * momenta. */
#include "reweight/legs.h"

#include "rambo/reshuffle.h"
#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <string.h>

/* How far a momentum may be off shell or not conserved, relative to the energy or its square. It
 * allows for files with six digits. */
static const double tolerance = 1e-4;

static void add_up(const ExternalLegs *legs, unsigned set, double *sum) {
  momenta_add_up(legs->momentum, set, sum);
}

static unsigned incoming_legs(const ExternalLegs *legs) {
  return (1U << legs->flavours.incoming) - 1;
}

static unsigned outgoing_legs(const ExternalLegs *legs) {
  return (1U << legs->flavours.legs) - 1 - incoming_legs(legs);
}

/* ---- Reading */

/* Adds the lines with one status to the legs, sorted by particle. */
static sk_status collect(const Model *model, const LheParticle *lines, int count, int status,
                         Flavours *flavours, int *line_of, sk_error *error) {
  const int first = flavours->legs;
  for (int k = 0; k < count; k++) {
    if (lines[k].status != status)
      continue;
    const int particle = model_particle_of_pdg(model, lines[k].pdg);
    if (particle == NO_PARTICLE)
      return FAIL(error, SK_ERROR_PROCESS, "%s has no particle with PDG code %d", model->title,
                  lines[k].pdg);
    if (flavours->legs == MAX_LEGS)
      return FAIL(error, SK_ERROR_LIMIT, "it has more external particles than the limit of %d",
                  MAX_LEGS);
    int at = flavours->legs++;
    for (; at > first && flavours->particle[at - 1] > particle; at--) {
      flavours->particle[at] = flavours->particle[at - 1];
      line_of[at] = line_of[at - 1];
    }
    flavours->particle[at] = particle;
    line_of[at] = k;
  }
  return SK_OK;
}

sk_status legs_of_kind(const Model *model, const EventKind *kind, ExternalLegs *legs,
                       sk_error *error) {
  LheParticle lines[MAX_LEGS] = {0};
  for (int leg = 0; leg < kind->legs; leg++)
    lines[leg] = (LheParticle){kind->pdg[leg], .status = leg < 2 ? LHE_INCOMING : LHE_OUTGOING};
  *legs = (ExternalLegs){.model = model, .flavours.incoming = 2};
  int line_of[MAX_LEGS];
  TRY(collect(model, lines, kind->legs, LHE_INCOMING, &legs->flavours, line_of, error));
  return collect(model, lines, kind->legs, LHE_OUTGOING, &legs->flavours, line_of, error);
}

/* Reads each leg's helicity. Programs that have no helicities write 9, or write 0 even for
 * particles that cannot have it. So if any value is impossible, all of the event's are ignored. */
static void read_helicities(const LheParticle *lines, const int *line_of, ExternalLegs *legs) {
  bool meant = true;
  for (int leg = 0; leg < legs->flavours.legs; leg++) {
    const Particle *particle = &legs->model->particles[legs->flavours.particle[leg]];
    const double spin = lines[line_of[leg]].spin;
    legs->helicity[leg] = ANY_HELICITY;
    if (particle->spin == SPIN_SCALAR || spin == ANY_HELICITY)
      continue;
    if (fabs(spin) <= 2 && spin == (int)spin && particle_has_helicity(particle, (int)spin))
      legs->helicity[leg] = (int)spin;
    else
      meant = false;
  }
  for (int leg = 0; leg < legs->flavours.legs && !meant; leg++)
    legs->helicity[leg] = ANY_HELICITY;
  if (legs->flavours.incoming == 2 && legs->flavours.legs == 3)
    /* A single outgoing particle is at rest, and the incoming helicities fix its spin. */
    legs->helicity[2] = ANY_HELICITY;
}

/* Follows each outgoing leg's mothers, to find the legs that each resonance decays into. */
static void read_resonances(const LheParticle *lines, const int *line_of, ExternalLegs *legs) {
  int seen[MOST_RESONANCE_LINES] = {0};
  for (int leg = legs->flavours.incoming; leg < legs->flavours.legs; leg++)
    for (int line = lines[line_of[leg]].mother; line >= 0 && lines[line].status == LHE_RESONANCE;
         line = lines[line].mother) {
      int k = 0;
      while (k < legs->resonance_count && seen[k] != line)
        k++;
      if (k == MOST_RESONANCE_LINES || has_bit(legs->resonances[k].legs, leg))
        break;
      seen[k] = line;
      legs->resonance_count = larger(legs->resonance_count, k + 1);
      legs->resonances[k].particle = model_particle_of_pdg(legs->model, lines[line].pdg);
      legs->resonances[k].legs |= 1U << leg;
      legs->resonances[k].blur +=
          fabs(mass_squared(legs->momentum[leg]) - legs->mass[leg] * legs->mass[leg]);
    }
}

static sk_status check_momenta(const ExternalLegs *legs, sk_error *error) {
  static const char *const names[4] = {"E", "px", "py", "pz"};
  for (int leg = 0; leg < legs->flavours.legs; leg++) {
    const double *p = legs->momentum[leg], mass = legs->mass[leg];
    if (!(p[0] > 0 && fabs(mass_squared(p) - mass * mass) <= tolerance * p[0] * p[0]))
      return FAIL(error, SK_ERROR_KINEMATICS,
                  "its %s is off shell: E is %.7g GeV, |p| is %.7g GeV and the mass is %.7g GeV",
                  legs->model->particles[legs->flavours.particle[leg]].name, p[0],
                  sqrt(space_squared(p)), mass);
  }
  double in[4], out[4];
  add_up(legs, incoming_legs(legs), in);
  add_up(legs, outgoing_legs(legs), out);
  for (int mu = 0; mu < 4; mu++)
    if (!(fabs(in[mu] - out[mu]) <= tolerance * in[0]))
      return FAIL(error, SK_ERROR_KINEMATICS,
                  "momentum is not conserved: %s is %.7g GeV in and %.7g GeV out", names[mu],
                  in[mu], out[mu]);
  return SK_OK;
}

sk_status legs_read(const Model *model, const LheParticle *lines, int count, ExternalLegs *legs,
                    sk_error *error) {
  *legs = (ExternalLegs){.model = model};
  Flavours *flavours = &legs->flavours;
  int line_of[MAX_LEGS] = {0};
  TRY(collect(model, lines, count, LHE_INCOMING, flavours, line_of, error));
  flavours->incoming = flavours->legs;
  TRY(collect(model, lines, count, LHE_OUTGOING, flavours, line_of, error));
  if (flavours->incoming < 1 || flavours->incoming > 2 || flavours->legs < 3)
    return FAIL(error, SK_ERROR_PROCESS,
                "it has %d incoming and %d outgoing particles, which is no collision or decay",
                flavours->incoming, flavours->legs - flavours->incoming);
  for (int leg = 0; leg < flavours->legs; leg++) {
    memcpy(legs->momentum[leg], lines[line_of[leg]].momentum, sizeof legs->momentum[leg]);
    legs->mass[leg] = fabs(lines[line_of[leg]].mass);
  }
  read_helicities(lines, line_of, legs);
  read_resonances(lines, line_of, legs);
  return check_momenta(legs, error);
}

/* ---- Putting on shell */

sk_status legs_put_on_shell(ExternalLegs *legs, const double *mass, sk_error *error) {
  unsigned resonances[MOST_RESONANCE_LINES];
  for (int k = 0; k < legs->resonance_count; k++)
    resonances[k] = legs->resonances[k].legs;
  const Kinematics event = {legs->momentum, mass, resonances, legs->resonance_count};
  double sum[4];
  add_up(legs, incoming_legs(legs), sum);
  /* The leg at rest in a decay, or in a 2 > 1. */
  const int lone = legs->flavours.incoming == 1 ? 0 : 2;
  const bool has_lone = lone == 0 || legs->flavours.legs == 3;
  const double at_rest[4] = {has_lone ? mass[lone] : sqrt(mass_squared(sum))};
  momenta_enter_rest_frame(legs->momentum, incoming_legs(legs) | outgoing_legs(legs), sum);
  if (isnan(reshuffle(&event, incoming_legs(legs), at_rest)) ||
      isnan(reshuffle(&event, outgoing_legs(legs), at_rest)))
    return FAIL(error, SK_ERROR_KINEMATICS,
                "its energy does not suffice for the old card's masses");
  return SK_OK;
}
