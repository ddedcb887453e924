/* Crossing and Ward identities, for processes drawn from the model's vertices. */
#include "fixture.h"
#include "models.h"
#include "plan/plan.h"

enum { PROCESSES = 150, EVENTS = 2 };

#define NO_WIDTHS "WT=0", "WZ=0", "WW=0", "WH=0"

static sk_error error;

/* Legs 0 and 1 are incoming, and the others are the antiparticles of outgoing ones. */
typedef struct {
  int count;
  int particle[MAX_LEGS];
} Legs;

static int draw(unsigned *seed, int choices) {
  CHECK(choices > 0);
  return rand_r(seed) % choices;
}

typedef ARRAY(Vertex) Vertices;

static bool is_gauge_boson(int particle) {
  return particle == sm_particle("g") || particle == sm_particle("a");
}

/* A process is drawn by growing a random tree of vertices, so that it has a diagram. Gluons and
 * photons are favoured. */
static Legs random_legs(unsigned *seed, Vertices vertices) {
  const int wanted = 4 + draw(seed, 3);
  const Vertex *vertex = &vertices.at[draw(seed, vertices.count)];
  Legs legs = {.count = vertex->fields};
  memcpy(legs.particle, vertex->particle, sizeof vertex->particle);
  while (legs.count < wanted) {
    vertex = &vertices.at[draw(seed, vertices.count)];
    const int leg = draw(seed, legs.count), field = draw(seed, vertex->fields);
    const bool gauge = is_gauge_boson(vertex->particle[vertex->fields - 1]);
    if (sm()->particles[vertex->particle[field]].antiparticle != legs.particle[leg] ||
        legs.count + vertex->fields - 2 > wanted || (!gauge && draw(seed, 3)))
      continue;
    legs.particle[leg] = legs.particle[--legs.count];
    for (int other = 0; other < vertex->fields; other++)
      if (other != field)
        legs.particle[legs.count++] = vertex->particle[other];
  }
  for (int leg = legs.count - 1; leg > 0; leg--) {
    const int other = draw(seed, leg + 1), kept = legs.particle[leg];
    legs.particle[leg] = legs.particle[other];
    legs.particle[other] = kept;
  }
  return legs;
}

static Path spell(const Legs *legs, const char *orders) {
  Path text = {0};
  size_t used = 0;
  for (int leg = 0; leg < legs->count; leg++) {
    const Particle *particle = &sm()->particles[legs->particle[leg]];
    used +=
        (size_t)snprintf(text.text + used, sizeof text.text - used, "%s%s ", leg == 2 ? "> " : "",
                         leg < 2 ? particle->name : sm()->particles[particle->antiparticle].name);
  }
  snprintf(text.text + used, sizeof text.text - used, "%s", orders);
  return text;
}

/* The fused schedule takes no square root, so it also serves negative energies. */
static sk_plan *plan_of(const Legs *legs, const char *orders, uint32_t gauge_legs) {
  Options options;
  CHECK_OK(options_parse(OPTIONS("backend=ref", "schedule=fused", NO_WIDTHS), &options, &error));
  options.gauge_legs = gauge_legs;
  sk_plan *plan;
  CHECK_OK(plan_create(spell(legs, orders).text, &options, &plan, &error));
  return plan;
}

/* |M|^2 without the average and the symmetry factor. */
static void summed_values(sk_plan *plan, const double *momenta, double *values) {
  const Process *process = &plan->kernel.request.process;
  double divisor = process->symmetry;
  for (int leg = 0; leg < 2; leg++) {
    const Particle *particle = &sm()->particles[process->particle[leg]];
    const bool massive_vector = particle->spin == SPIN_VECTOR && sk_plan_mass(plan, leg) > 0;
    divisor *= particle->colours * (particle->spin == SPIN_SCALAR ? 1 : massive_vector ? 3 : 2);
  }
  CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values, &error));
  for (int event = 0; event < EVENTS; event++)
    values[event] *= divisor;
}

/* Incoming leg 1 and outgoing leg 2 trade places, and each fermion that crosses gives a sign. */
static void check_crossing(const Legs *legs, const char *orders, const double *momenta,
                           const double *values) {
  Legs crossed = *legs;
  crossed.particle[1] = legs->particle[2];
  crossed.particle[2] = legs->particle[1];
  double moved[EVENTS * MAX_LEGS * 4], crossed_values[EVENTS];
  for (int k = 0; k < EVENTS * legs->count * 4; k++) {
    const int leg = k / 4 % legs->count;
    moved[k] = leg == 1 ? -momenta[k + 4] : leg == 2 ? -momenta[k - 4] : momenta[k];
  }
  sk_plan *plan = plan_of(&crossed, orders, 0);
  summed_values(plan, moved, crossed_values);
  const bool odd = spin_is_fermion(sm()->particles[legs->particle[1]].spin) !=
                   spin_is_fermion(sm()->particles[legs->particle[2]].spin);
  for (int event = 0; event < EVENTS; event++)
    CHECK_MESSAGE(fabs(crossed_values[event] / values[event] - (odd ? -1 : 1)) < 1e-7,
                  "%s gives %.17g, and crossed %.17g", spell(legs, orders).text, values[event],
                  crossed_values[event]);
  sk_plan_destroy(plan);
}

static int check_ward_identities(const Legs *legs, const char *orders, const double *momenta,
                                 const double *values) {
  int checked = 0;
  for (int leg = 0; leg < legs->count; leg++) {
    if (!is_gauge_boson(legs->particle[leg]))
      continue;
    sk_plan *plan = plan_of(legs, orders, 1U << leg);
    double gauge_values[EVENTS];
    summed_values(plan, momenta, gauge_values);
    for (int event = 0; event < EVENTS; event++)
      CHECK_MESSAGE(gauge_values[event] < 1e-18 * values[event], "%s, leg %d: %g of %g is left",
                    spell(legs, orders).text, leg, gauge_values[event], values[event]);
    sk_plan_destroy(plan);
    checked++;
  }
  return checked;
}

int main(void) {
  jmp_buf exhausted;
  CHECK(!setjmp(exhausted));
  Arena arena = {.exhausted = &exhausted};
  const ParameterSet zeros = sm_zeros();
  Vertices vertices = {0};
  for (const Vertex *v = sm()->vertices; v < sm()->vertices + sm()->vertex_count; v++)
    if (!factor_vanishes(&v->coupling, &zeros))
      PUSH(&arena, vertices, *v);
  unsigned seed = 2;
  int ward_identities = 0;
  for (int k = 0; k < PROCESSES; k++) {
    const Legs legs = random_legs(&seed, vertices);
    const char *orders = k % 2 ? "QED<=9" : "";
    sk_plan *plan = plan_of(&legs, orders, 0);
    double *momenta = fixture_momenta(plan, EVENTS);
    for (double *p = momenta; p < momenta + 4L * EVENTS * legs.count; p += 4) {
      const double x = p[1]; /* off the axis, where a crossed beam would have E + |pz| = 0 */
      p[1] = 0.6 * x + 0.8 * p[3];
      p[3] = 0.6 * p[3] - 0.8 * x;
    }
    double values[EVENTS];
    summed_values(plan, momenta, values);
    CHECK(isnormal(values[0]) && values[0] > 0);
    check_crossing(&legs, orders, momenta, values);
    ward_identities += check_ward_identities(&legs, orders, momenta, values);
    free(momenta);
    sk_plan_destroy(plan);
  }
  CHECK(ward_identities > PROCESSES / 2);
  arena_clear(&arena);
  return 0;
}
