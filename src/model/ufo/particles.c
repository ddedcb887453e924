#include "model/ufo/particles.h"

#include "model/ufo/propagators.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* MadGraph renames the particles that have these PDG codes, and users' process strings follow it.
 */
// clang-format off
static const struct {
  int pdg;
  const char *name, *anti_name;
} usual_names[] = {
    {1, "d", "d~"}, {2, "u", "u~"}, {3, "s", "s~"}, {4, "c", "c~"}, {5, "b", "b~"}, {6, "t", "t~"},
    {11, "e-", "e+"}, {12, "ve", "ve~"}, {13, "mu-", "mu+"}, {14, "vm", "vm~"},
    {15, "ta-", "ta+"}, {16, "vt", "vt~"},
    {21, "g", NULL}, {22, "a", NULL}, {23, "z", NULL}, {24, "w+", "w-"},
    {35, "h2", NULL}, {36, "h3", NULL}, {37, "h+", "h-"},
    {1000001, "dl", "dl~"}, {1000002, "ul", "ul~"}, {1000003, "sl", "sl~"},
    {1000004, "cl", "cl~"}, {1000005, "b1", "b1~"}, {1000006, "t1", "t1~"},
    {2000001, "dr", "dr~"}, {2000002, "ur", "ur~"}, {2000003, "sr", "sr~"},
    {2000004, "cr", "cr~"}, {2000005, "b2", "b2~"}, {2000006, "t2", "t2~"},
    {1000011, "el-", "el+"}, {1000013, "mul-", "mul+"}, {1000015, "ta1-", "ta1+"},
    {2000011, "er-", "er+"}, {2000013, "mur-", "mur+"}, {2000015, "ta2-", "ta2+"},
    {1000012, "sve", "sve~"}, {1000014, "svm", "svm~"}, {1000016, "svt", "svt~"},
    {1000021, "go", NULL}, {1000022, "n1", NULL}, {1000023, "n2", NULL}, {1000025, "n3", NULL},
    {1000035, "n4", NULL}, {1000024, "x1+", "x1-"}, {1000037, "x2+", "x2-"}};
// clang-format on

static const char *usual_name(int pdg) {
  for (size_t k = 0; k < sizeof usual_names / sizeof *usual_names; k++)
    if (usual_names[k].pdg == abs(pdg))
      return pdg > 0 ? usual_names[k].name : usual_names[k].anti_name;
  return NULL;
}

/* Whether another particle of the file has this name, in some letter case. */
static bool is_taken(const UfoTranslation *ufo, const UfoParticle *own, const char *name) {
  for (int k = 0; k < ufo->objects.particles.count; k++) {
    const UfoParticle *other = &ufo->objects.particles.at[k];
    if (other != own && !other->is_unphysical && strcasecmp(other->name, name) == 0)
      return true;
  }
  return false;
}

/* Names are in small letters, unless only their case tells two particles apart. */
static const char *name_of(const UfoTranslation *ufo, const UfoParticle *particle) {
  const char *usual = usual_name(particle->pdg);
  if (usual && !is_taken(ufo, particle, usual))
    return usual;
  char *name = ufo_harmless_name(ufo, particle->name, "+-~", MAX_NAME_BYTES);
  for (char *c = name; *c && !is_taken(ufo, particle, particle->name); c++)
    *c = (char)tolower((unsigned char)*c);
  return name;
}

static Role role_of(const UfoParticle *particle) {
  const int code = abs(particle->pdg);
  if (code == 21 || code == 22)
    return code == 21 ? ROLE_GLUON : ROLE_PHOTON;
  if (code >= 1 && code <= 5)
    return code == 5 ? ROLE_BOTTOM : ROLE_LIGHT_QUARK;
  if (code >= 11 && code <= 16)
    return code % 2 ? ROLE_CHARGED_LEPTON : ROLE_NEUTRINO;
  return ROLE_OTHER;
}

/* Whether the two can be each other's antiparticle. They may be the same one. */
static bool are_conjugate(const UfoParticle *particle, const UfoParticle *anti) {
  const bool is_real = particle->colour == 1 || particle->colour == 8;
  return anti->spin == particle->spin && anti->mass == particle->mass &&
         anti->colour == (is_real ? particle->colour : -particle->colour);
}

/* Returns why no vertex with this particle or its antiparticle can be computed, or NULL. */
static const char *find_fault(const UfoTranslation *ufo, const UfoParticle *particle,
                              const UfoParticle *anti) {
  const char *reason = particle->origin.fault ? particle->origin.fault : anti->origin.fault;
  if (!reason && !are_conjugate(particle, anti))
    reason = "its antiparticle must have the same spin and mass, and the conjugate colour";
  if (!reason && (particle->spin < 1 || particle->spin > 5 || particle->spin == 4))
    reason = particle->spin == 4 ? "spin 3/2 is not supported" : "its spin is not 0, 1/2, 1 or 2";
  if (!reason && particle->mass >= 0)
    reason = ufo->values[particle->mass].fault;
  if (!reason && particle->width >= 0)
    reason = ufo->values[particle->width].fault;
  return reason ? ufo_fault(ufo, particle->origin, particle->name, "%s", reason) : NULL;
}

/* An auxiliary field needs nothing special. MadGraph gives it the usual propagator, and only leaves
 * its line out of drawings, so the models make it very heavy. */
static void add_propagator(UfoTranslation *ufo, const UfoParticle *declared,
                           const UfoParticle *anti, Particle *particle) {
  const UfoParticle *owner = declared->propagator ? declared : anti;
  if (owner->propagator)
    particle->fault = ufo_propagator(ufo, owner, &particle->propagator);
}

static ParameterId mass_or_width(const UfoTranslation *ufo, int place) {
  return place < 0 || !ufo->values[place].formula || formula_is_zero(ufo->values[place].formula)
             ? PARAMETER_NONE
             : ufo->parameter_ids[place];
}

/* A fermion's mass may be negative, as a neutralino's is, but the m width of its propagator is not.
 */
static void add_magnitude(const UfoTranslation *ufo, ParameterId mass) {
  ModelBuilder *builder = ufo->builder;
  if (mass == PARAMETER_NONE || builder->parameters.at[mass].magnitude != mass)
    return;
  Text name = {.arena = ufo->kept};
  text_add(&name, "_mass%d", mass);
  const Formula *formula = formula_apply(ufo->kept, "abs", formula_parameter(ufo->kept, mass));
  const ParameterId magnitude = builder_add_formula(
      builder, (Parameter){.name = name.data, .formula = formula, .hidden = true});
  builder->parameters.at[mass].magnitude = magnitude;
}

static int place_of_antiparticle(const UfoTranslation *ufo, const UfoParticle *particle) {
  for (int k = 0; k < ufo->objects.particles.count; k++)
    if (strcmp(ufo->objects.particles.at[k].name, particle->anti_name) == 0)
      return k;
  return (int)(particle - ufo->objects.particles.at);
}

static void add_pair(UfoTranslation *ufo, int place, int anti_place) {
  const UfoParticle *declared = &ufo->objects.particles.at[place];
  const char *fault = find_fault(ufo, declared, &ufo->objects.particles.at[anti_place]);
  const double thirds = fabs(declared->charge) < 1000 ? 3 * declared->charge : 0;
  const bool is_coloured =
      abs(declared->colour) == 3 || abs(declared->colour) == 6 || declared->colour == 8;
  Particle particle = {.name = name_of(ufo, declared),
                       .pdg = declared->pdg,
                       .spin = declared->spin == 2   ? SPIN_COLUMN
                               : declared->spin == 3 ? SPIN_VECTOR
                               : declared->spin == 5 ? SPIN_TWO
                                                     : SPIN_SCALAR,
                       .colours = is_coloured ? abs(declared->colour) : 1,
                       .anticolour = is_coloured && declared->colour < 0,
                       .role = role_of(declared),
                       .charges = {[ELECTRIC_CHARGE] = (int)lround(thirds)},
                       .family = ufo->builder->particles.count,
                       .mass = mass_or_width(ufo, declared->mass),
                       .width = mass_or_width(ufo, declared->width),
                       .yukawa_mass = PARAMETER_NONE};
  particle.declared_spin = declared->spin;
  if (!fault)
    add_propagator(ufo, declared, &ufo->objects.particles.at[anti_place], &particle);
  if (particle.spin == SPIN_COLUMN)
    add_magnitude(ufo, particle.mass);
  const bool has_anti = anti_place != place;
  const int id =
      builder_add_particle(ufo->builder, particle,
                           has_anti ? name_of(ufo, &ufo->objects.particles.at[anti_place]) : NULL);
  ufo->particle_ids[place] = id;
  ufo->particle_ids[anti_place] = id + has_anti;
  ufo->particle_faults[place] = ufo->particle_faults[anti_place] = fault;
}

/* Adds a label for those of the PDG codes that the model has, unless a particle has its name. The
 * codes end with 0. */
static void add_label(ModelBuilder *builder, const char *name, bool partons, const int *codes) {
  const char *names[10] = {0};
  int count = 0;
  for (int id = 0; id < builder->particles.count; id++) {
    if (strcasecmp(builder->particles.at[id].name, name) == 0)
      return;
    for (const int *code = codes; *code; code++)
      if (builder->particles.at[id].pdg == *code)
        names[count++] = builder->particles.at[id].name;
  }
  if (count)
    builder_add_label(builder, name, partons, names);
}

sk_status ufo_add_particles(UfoTranslation *ufo, sk_error *error) {
  ModelBuilder *builder = ufo->builder;
  const int count = ufo->objects.particles.count;
  if (count > 2 * MAX_PARTICLES)
    return FAIL(error, SK_ERROR_LIMIT, "the model has more than %d particles", MAX_PARTICLES);
  ufo->particle_ids = NEW(ufo->scratch, int, count);
  ufo->particle_faults = NEW(ufo->scratch, const char *, count);
  for (int place = 0; place < count; place++)
    ufo->particle_ids[place] = NO_PARTICLE;
  /* Of a pair, the one with the positive code counts as the particle. */
  for (int pass = 0; pass < 2; pass++)
    for (int place = 0; place < count && builder->status == SK_OK; place++) {
      const UfoParticle *particle = &ufo->objects.particles.at[place];
      if (!particle->is_unphysical && ufo->particle_ids[place] == NO_PARTICLE &&
          (pass || particle->pdg > 0))
        add_pair(ufo, place, place_of_antiparticle(ufo, particle));
    }
  TRY(builder->status);
  static const char *const hadrons_and_jets[] = {"p", "p~", "j"};
  for (int k = 0; k < 3; k++)
    add_label(builder, hadrons_and_jets[k], true, (const int[]){21, 1, -1, 2, -2, 3, -3, 4, -4, 0});
  add_label(builder, "l+", false, (const int[]){-11, -13, 0});
  add_label(builder, "l-", false, (const int[]){11, 13, 0});
  add_label(builder, "vl", false, (const int[]){12, 14, 16, 0});
  add_label(builder, "vl~", false, (const int[]){-12, -14, -16, 0});
  return builder->status;
}
