#include "model/vertices.h"

typedef struct {
  Arena *arena;
  uint32_t zero_parameters;
  Vertices vertices;
} List;

enum {
  G = PARTICLE_GLUON,
  A = PARTICLE_PHOTON,
  Z = PARTICLE_Z,
  WP = PARTICLE_W_PLUS,
  WM = PARTICLE_W_MINUS,
  H = PARTICLE_HIGGS
};

static void add(List *list, Vertex vertex) {
  if (!factor_vanishes(&vertex.coupling, list->zero_parameters))
    PUSH(list->arena, list->vertices, vertex);
}

static Factor single(ParameterId parameter) {
  return factor_with(factor_fraction(1, 1), parameter, 1);
}

static Factor product(int numerator, int denominator, Factor a, Factor b) {
  return factor_scale(factor_multiply(a, b), numerator, denominator);
}

/* The SU(2) coupling, e / sw, times cw to a power. */
static Factor weak(int cw_power) {
  return factor_with(factor_with(single(PARAMETER_EE), PARAMETER_SW, -1), PARAMETER_CW, cw_power);
}

static void add_gluons(List *list) {
  const Factor gs = single(PARAMETER_GS);
  add(list, (Vertex){3, {G, G, G}, LORENTZ_VVV, COLOUR_TRACE, factor_scale(gs, 2, 3)});
  add(list, (Vertex){4, {G, G, G, G}, LORENTZ_VVVV, COLOUR_TRACE_CROSSED, product(1, 1, gs, gs)});
  add(list, (Vertex){4, {G, G, G, G}, LORENTZ_VVVV, COLOUR_TRACE, product(-1, 1, gs, gs)});
}

static void add_weak_bosons(List *list) {
  const int neutral[] = {A, Z};
  const Factor coupling[] = {single(PARAMETER_EE), weak(1)};
  for (int i = 0; i < 2; i++) {
    add(list, (Vertex){3, {WP, WM, neutral[i]}, LORENTZ_VVV, COLOUR_NONE, coupling[i]});
    for (int j = 0; j < 2; j++) {
      const Factor both = factor_multiply(coupling[i], coupling[j]);
      add(list, (Vertex){4, {WP, neutral[i], WM, neutral[j]}, LORENTZ_VVVV, COLOUR_NONE, both});
      const Factor minus = factor_scale(both, -1, 1);
      add(list, (Vertex){4, {WP, WM, neutral[i], neutral[j]}, LORENTZ_VVVV, COLOUR_NONE, minus});
    }
  }
  const Factor g = weak(0);
  add(list, (Vertex){4, {WP, WP, WM, WM}, LORENTZ_VVVV, COLOUR_NONE, product(1, 2, g, g)});
  add(list, (Vertex){4, {WP, WM, WP, WM}, LORENTZ_VVVV, COLOUR_NONE, product(-1, 2, g, g)});
}

static void add_higgs(List *list) {
  const Factor vev = single(PARAMETER_VEV);
  const Factor ww = product(1, 4, weak(0), weak(0));
  const Factor zz = product(1, 8, weak(-1), weak(-1));
  const Factor hh = factor_scale(single(PARAMETER_LAMBDA), -1, 4);
  add(list, (Vertex){3, {WP, WM, H}, LORENTZ_SCALARS, COLOUR_NONE, product(2, 1, ww, vev)});
  add(list, (Vertex){4, {WP, WM, H, H}, LORENTZ_SCALARS, COLOUR_NONE, ww});
  add(list, (Vertex){3, {Z, Z, H}, LORENTZ_SCALARS, COLOUR_NONE, product(2, 1, zz, vev)});
  add(list, (Vertex){4, {Z, Z, H, H}, LORENTZ_SCALARS, COLOUR_NONE, zz});
  add(list, (Vertex){3, {H, H, H}, LORENTZ_SCALARS, COLOUR_NONE, product(4, 1, hh, vev)});
  add(list, (Vertex){4, {H, H, H, H}, LORENTZ_SCALARS, COLOUR_NONE, hh});
}

/* T3 - Q sw^2. */
static Factor left_z_charge(const Particle *fermion) {
  if (!fermion->charge)
    return factor_fraction(1, 2);
  if (fermion->colours == 1)
    return single(PARAMETER_ZL_LEPTON);
  return single(fermion->charge > 0 ? PARAMETER_ZL_UP : PARAMETER_ZL_DOWN);
}

/* `f` becomes `partner` by taking up `w`. */
static void add_fermion(List *list, int f, int partner, int w) {
  const Particle *fermion = &particles[f];
  const int bar = fermion->antiparticle;
  const ColourStructure line = fermion->colours == 3 ? COLOUR_LINE : COLOUR_NONE;
  const Factor photon = factor_scale(single(PARAMETER_EE), -fermion->charge, 3);
  const Factor left = product(-1, 1, weak(-1), left_z_charge(fermion));
  const Factor right = factor_with(factor_scale(weak(-1), fermion->charge, 3), PARAMETER_SW, 2);
  const Factor charged = factor_scale(single(PARAMETER_GW), -1, 1);
  add(list, (Vertex){3, {bar, f, A}, LORENTZ_FFV, line, photon});
  add(list, (Vertex){3, {bar, f, Z}, LORENTZ_FFV_LEFT, line, left});
  add(list, (Vertex){3, {bar, f, Z}, LORENTZ_FFV_RIGHT, line, right});
  add(list, (Vertex){3, {particles[partner].antiparticle, f, w}, LORENTZ_FFV_LEFT, line, charged});
  if (fermion->colours == 3) {
    const Factor gluon = factor_scale(single(PARAMETER_GS), -1, 1);
    add(list, (Vertex){3, {bar, f, G}, LORENTZ_FFV, COLOUR_GENERATOR, gluon});
  }
  if (fermion->yukawa_mass != PARAMETER_NONE) {
    const Factor yukawa = factor_with(single(fermion->yukawa_mass), PARAMETER_VEV, -1);
    add(list, (Vertex){3, {bar, f, H}, LORENTZ_SCALARS, line, factor_scale(yukawa, -1, 1)});
  }
}

Vertices vertices_list(Arena *arena, uint32_t zero_parameters) {
  List list = {.arena = arena, .zero_parameters = zero_parameters};
  add_gluons(&list);
  add_weak_bosons(&list);
  add_higgs(&list);
  for (int upper = PARTICLE_FIRST_DOUBLET; upper < PARTICLE_COUNT; upper += PARTICLES_IN_DOUBLET) {
    const int lower = upper + 2;
    add_fermion(&list, upper, lower, WM);
    add_fermion(&list, lower, upper, WP);
  }
  return list.vertices;
}
