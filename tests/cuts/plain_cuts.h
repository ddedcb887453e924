/* The cuts of MadEvent's run card, written out one by one from their definitions, on one event and
 * with the C library. It shares nothing with the sampler's code but the values of the settings. */
#ifndef SIGMAKIN_TESTS_PLAIN_CUTS_H
#define SIGMAKIN_TESTS_PLAIN_CUTS_H

#include "cuts/cuts.h"
#include "cuts/values.h"
#include "harness.h"
#include "support/legs.h"

#include <math.h>

typedef struct {
  double e, x, y, z;
} Vector;

typedef struct {
  Vector p; /* in the partons' rest frame */
  double mass, pt, y, phi;
  int pdg;
  char kind; /* j, b, a, l, n or - */
  bool is_spared, is_coloured;
} PlainLeg;

typedef struct {
  const NamedCuts *named;
  int count;
  bool has_density[2];
  PlainLeg leg[MAX_LEGS];
} PlainEvent;

static Vector plus(Vector a, double factor, Vector b) {
  return (Vector){a.e + factor * b.e, a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static double dot(Vector a, Vector b) {
  return a.e * b.e - a.x * b.x - a.y * b.y - a.z * b.z;
}

static double length(Vector p) {
  return sqrt(p.x * p.x + p.y * p.y + p.z * p.z);
}

static char plain_kind(int pdg, int jet_flavour) {
  const int code = abs(pdg);
  if (code <= jet_flavour || code == 21)
    return 'j';
  if (code >= 11 && code <= 16)
    return code % 2 ? 'l' : 'n';
  return code <= 5 ? 'b' : code == 22 ? 'a' : '-';
}

/* The name is `pattern` with its question marks replaced. A cut that does not exist is off. */
static double setting(const PlainEvent *event, const char *pattern, int first, int second) {
  char name[32];
  snprintf(name, sizeof name, "%s", pattern);
  for (char *mark; (mark = strchr(name, '?')); first = second)
    *mark = (char)first;
  for (int cut = 0; cut < CUT_COUNT; cut++)
    if (event->named->value[cut] > 0 && strcmp(name, cut_name(cut)) == 0)
      return event->named->value[cut];
  return 0;
}

static bool within(const PlainEvent *event, double value, const char *least, const char *most,
                   int first, int second) {
  const double upper = setting(event, most, first, second);
  return value >= setting(event, least, first, second) && (upper == 0 || value <= upper);
}

static double by_code(const PlainEvent *event, const char *name, const PlainLeg *leg) {
  return leg->is_spared
             ? 0
             : by_code_value(&event->named->by_code[cut_find(name) - CUT_COUNT], abs(leg->pdg));
}

static bool within_by_code(const PlainEvent *event, double value, const char *least,
                           const char *most, const PlainLeg *leg) {
  return value >= by_code(event, least, leg) &&
         (by_code(event, most, leg) == 0 || value <= by_code(event, most, leg));
}

static bool is_cut(const PlainLeg *leg) {
  return !leg->is_spared && leg->mass <= 20 && strchr("jbal", leg->kind);
}

static double delta_phi(const PlainLeg *a, const PlainLeg *b) {
  return remainder(a->phi - b->phi, 2 * M_PI);
}

static bool plain_single(const PlainEvent *event, const PlainLeg *leg) {
  const bool isolates = leg->kind == 'a' && setting(event, "ptgmin", 0, 0) > 0;
  return within_by_code(event, leg->pt, "pt_min_pdg", "pt_max_pdg", leg) &&
         within_by_code(event, leg->p.e, "e_min_pdg", "e_max_pdg", leg) &&
         within_by_code(event, fabs(leg->y), "eta_min_pdg", "eta_max_pdg", leg) &&
         (!is_cut(leg) || (within(event, leg->pt, isolates ? "" : "pt?", "pt?max", leg->kind, 0) &&
                           within(event, leg->p.e, "e?", "e?max", leg->kind, 0) &&
                           within(event, fabs(leg->y), "eta?min", "eta?", leg->kind, 0)));
}

static bool plain_pair(const PlainEvent *event, const PlainLeg *a, const PlainLeg *b) {
  const Vector sum = plus(a->p, 1, b->p);
  const double mass = sqrt(dot(sum, sum));
  const bool opposite = a->pdg == -b->pdg, two_charged = a->kind == 'l' && b->kind == 'l';
  if (strchr("ln", a->kind) && strchr("ln", b->kind) && (!two_charged || opposite) &&
      !within(event, hypot(sum.x, sum.y), "ptllmin", "ptllmax", 0, 0))
    return false;
  if (abs(a->pdg) == abs(b->pdg) && !b->is_spared && mass < by_code(event, "mxx_min_pdg", a) &&
      (opposite || by_code_value(&event->named->only_antiparticles, abs(a->pdg)) == 0))
    return false;
  if (!is_cut(a) || !is_cut(b))
    return true;
  const bool isolates = a->kind == 'a' && b->kind == 'j' && setting(event, "ptgmin", 0, 0) > 0;
  if (!within(event, hypot(a->y - b->y, delta_phi(a, b)), isolates ? "" : "dr??", "dr??max",
              a->kind, b->kind))
    return false;
  if (two_charged && !opposite)
    return true;
  const double least = setting(event, "mm??", a->kind, b->kind);
  const double most = setting(event, "mm??max", a->kind, b->kind);
  if (most > 0 && least > most)
    return mass >= least || mass <= most;
  return within(event, mass, "mm??", "mm??max", a->kind, b->kind);
}

typedef struct {
  int count;
  const PlainLeg *at[MAX_LEGS]; /* by falling pT */
  double ht;
  Vector sum;
} PlainClass;

static PlainClass plain_class(const PlainEvent *event, const char *kinds) {
  PlainClass found = {0};
  for (const PlainLeg *leg = event->leg + 2; leg < event->leg + event->count; leg++) {
    if (!strchr(kinds, leg->kind))
      continue;
    int place = found.count++;
    for (; place > 0 && found.at[place - 1]->pt < leg->pt; place--)
      found.at[place] = found.at[place - 1];
    found.at[place] = leg;
    found.ht += leg->pt;
    found.sum = plus(found.sum, 1, leg->p);
  }
  return found;
}

static bool plain_ordered(const PlainEvent *event, const char *kind, bool one_suffices) {
  const PlainClass own = plain_class(event, kind);
  int passing = 0, tested = 0;
  for (int k = 0; k < 4; k++)
    if (k < own.count) {
      tested++;
      passing += within(event, own.at[k]->pt, "pt??min", "pt??max", *kind, '1' + k);
    } else if (setting(event, "pt??min", *kind, '1' + k) > 0)
      return false;
  return passing == tested || (one_suffices && passing > 0);
}

static bool plain_jets(const PlainEvent *event) {
  const PlainClass jets = plain_class(event, "j");
  double ht = 0;
  for (int k = 0; k < jets.count; k++) {
    ht += jets.at[k]->pt;
    if (!within(event, ht, "ht?min", "ht?max", '1' + k, 0))
      return false;
  }
  const double gap = setting(event, "deltaeta", 0, 0), tag = setting(event, "xetamin", 0, 0);
  if (jets.count > 1 && gap + tag > 0) {
    const double first = jets.at[0]->y, second = jets.at[1]->y;
    if (first * second > 0 || fabs(first - second) < gap || fabs(first) < tag || fabs(second) < tag)
      return false;
  }
  return within(event, jets.ht, "htjmin", "htjmax", 0, 0) &&
         within(event, plain_class(event, "jb").ht, "ihtmin", "ihtmax", 0, 0) &&
         plain_ordered(event, "j", cuts_modifier(event->named, MODIFIER_ANY_JET) != 0);
}

static bool plain_classes(const PlainEvent *event) {
  for (const char *kind = "jbal"; *kind; kind++) {
    const PlainClass own = plain_class(event, (char[]){*kind, 0});
    if (own.count && own.at[0]->pt < setting(event, "xpt?", *kind, 0))
      return false;
  }
  double heavy_pt = -1;
  for (int k = 2; k < event->count; k++)
    if (event->leg[k].mass > 10)
      heavy_pt = fmax(heavy_pt, event->leg[k].pt);
  const PlainClass missing = plain_class(event, "n"), leptons = plain_class(event, "ln");
  return (heavy_pt < 0 || heavy_pt > setting(event, "ptheavy", 0, 0)) &&
         (!missing.count ||
          within(event, hypot(missing.sum.x, missing.sum.y), "misset", "missetmax", 0, 0)) &&
         within(event, sqrt(fabs(dot(leptons.sum, leptons.sum))), "mmnl", "mmnlmax", 0, 0) &&
         plain_jets(event) && plain_ordered(event, "l", false) &&
         event->leg[0].p.e + event->leg[1].p.e >= setting(event, "dsqrt_shat", 0, 0);
}

static double cone_distance(const PlainLeg *a, const PlainLeg *b) {
  return hypot(asinh(a->p.z / a->pt) - asinh(b->p.z / b->pt), delta_phi(a, b));
}

static bool plain_cone(const PlainEvent *event, const PlainLeg *photon, const char *kinds) {
  const double radius = cuts_modifier(event->named, MODIFIER_ISOLATION_RADIUS);
  const PlainClass near = plain_class(event, kinds);
  for (int i = 0; i < near.count; i++) {
    const double r = cone_distance(photon, near.at[i]);
    double sum = 0;
    for (int j = 0; j < near.count; j++)
      sum += near.at[j] != photon && cone_distance(photon, near.at[j]) <= r ? near.at[j]->pt : 0;
    const double share = pow((1 - cos(r)) / (1 - cos(radius)),
                             fabs(cuts_modifier(event->named, MODIFIER_ISOLATION_POWER)));
    if (r <= radius &&
        sum > cuts_modifier(event->named, MODIFIER_ISOLATION_FRACTION) * photon->pt * share)
      return false;
  }
  return true;
}

static bool plain_isolation(const PlainEvent *event) {
  const double least = setting(event, "ptgmin", 0, 0);
  const bool charges = cuts_modifier(event->named, MODIFIER_ISOLATES_CHARGES) != 0;
  const PlainClass photons = plain_class(event, "a");
  for (int k = 0; k < photons.count && least > 0; k++)
    if (photons.at[k]->pt < least || !plain_cone(event, photons.at[k], "j") ||
        (charges && !plain_cone(event, photons.at[k], "al")))
      return false;
  return true;
}

/* ---- Merging scales */

static double plain_kt(const PlainEvent *event, const PlainClass *partons) {
  const bool hadronic = event->has_density[0] || event->has_density[1];
  double least = INFINITY;
  for (int i = 0; i < partons->count; i++) {
    const PlainLeg *a = partons->at[i];
    least = hadronic ? fmin(least, a->pt) : least;
    for (int j = 0; j < i; j++) {
      const PlainLeg *b = partons->at[j];
      const double cosine = (a->p.e * b->p.e - dot(a->p, b->p)) / length(a->p) / length(b->p);
      least = fmin(least, hadronic ? fmin(a->pt, b->pt) * hypot(a->y - b->y, delta_phi(a, b)) /
                                         cuts_modifier(event->named, MODIFIER_KT_RADIUS)
                                   : fmin(a->p.e, b->p.e) * sqrt(2 * (1 - cosine)));
    }
  }
  return least;
}

static double initial_lund_pt(const PlainEvent *event, int beam, const PlainLeg *leg) {
  const Vector q = plus(event->leg[beam].p, -1, leg->p);
  const Vector after = plus(event->leg[0].p, 1, event->leg[1].p), before = plus(after, -1, leg->p);
  const double z = dot(before, before) / dot(after, after), q2 = -dot(q, q);
  if (q2 < 0)
    return INFINITY;
  const bool near_threshold = abs(leg->pdg) == 5 && sqrt((1 - z) * q2) <= 2 * 4.7 * 4.7;
  return sqrt((1 - z) * (q2 + (near_threshold ? 4.7 * 4.7 : 0)));
}

static double final_lund_pt(const PlainLeg *radiator, const PlainLeg *leg, Vector recoiler,
                            bool is_incoming) {
  const Vector q = plus(radiator->p, 1, leg->p);
  const double q2 = dot(q, q), m1 = pow(radiator->mass, 2), m3 = pow(leg->mass, 2);
  const double before = abs(radiator->pdg) == abs(leg->pdg) ? 0 : m1;
  Vector dipole = plus(q, 1, recoiler);
  if (is_incoming) {
    const double ratio = (q2 - before) / (dot(dipole, dipole) - 2 * q2 + before);
    if ((1 - ratio) / (1 + ratio) < 0)
      return INFINITY;
    recoiler = plus((Vector){0}, (1 - ratio) / (1 + ratio), recoiler);
    dipole = plus(q, 1, recoiler);
  }
  const double x1 = 2 * dot(dipole, radiator->p) / dot(dipole, dipole);
  const double x2 = 2 * dot(dipole, recoiler) / dot(dipole, dipole);
  const double root = sqrt(pow(q2 - m1 - m3, 2) - 4 * m1 * m3);
  const double k1 = (q2 - root + m3 - m1) / (2 * q2), k3 = (q2 - root - m3 + m1) / (2 * q2);
  const double z = (x1 / (2 - x2) - k3) / (1 - k1 - k3);
  return x1 > 1 || x2 > 1 || z < 0 || z > 1 ? INFINITY : sqrt(z * (1 - z) * (q2 - before));
}

static double plain_lund_pt(const PlainEvent *event, const PlainClass *partons, int light) {
  const bool hadronic = event->has_density[0] || event->has_density[1];
  if (event->count == 4 && partons->count == 2 && light == 2)
    return hadronic ? partons->at[0]->pt : INFINITY;
  double least = INFINITY;
  for (int i = 0; i < partons->count; i++) {
    const PlainLeg *leg = partons->at[i];
    for (int beam = 0; beam < 2 && hadronic; beam++)
      least = fmin(least, initial_lund_pt(event, beam, leg));
    for (int j = 0; j < partons->count; j++) {
      for (int k = 0; k < partons->count && j != i; k++)
        if (k != i && k != j)
          least = fmin(least, final_lund_pt(partons->at[j], leg, partons->at[k]->p, false));
      for (int beam = 0; beam < 2 && j != i; beam++)
        if (event->has_density[beam])
          least = fmin(least, final_lund_pt(partons->at[j], leg, event->leg[beam].p, true));
    }
  }
  return least;
}

static bool plain_merging(const PlainEvent *event) {
  PlainClass partons = {0};
  int light = 0;
  for (const PlainLeg *leg = event->leg + 2; leg < event->leg + event->count; leg++) {
    bool is_listed = leg->is_coloured && !event->named->has_merged;
    for (int k = 0; k < event->named->merged.count; k++)
      is_listed |= event->named->merged.code[k] == abs(leg->pdg);
    if (is_listed && !leg->is_spared)
      partons.at[partons.count++] = leg;
    light += leg->kind == 'b' || (leg->kind == 'j' && is_listed && !leg->is_spared);
  }
  const double kt = setting(event, "ktdurham", 0, 0), lund = setting(event, "ptlund", 0, 0);
  return !light || ((kt == 0 || plain_kt(event, &partons) >= kt) &&
                    (lund == 0 || plain_lund_pt(event, &partons, light) >= lund));
}

static bool plain_cuts_pass(const PlainEvent *event) {
  for (int i = 2; i < event->count; i++) {
    if (!plain_single(event, &event->leg[i]))
      return false;
    for (int j = 2; j < event->count; j++)
      if (j != i && !plain_pair(event, &event->leg[i], &event->leg[j]))
        return false;
  }
  return plain_classes(event) && plain_isolation(event) && plain_merging(event);
}

#endif
