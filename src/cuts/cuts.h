/* Cuts under the names of MadGraph's run card, such as ptj, as the user gave them. rules.h says
 * what each name means. For each subprocess, apply.h turns them into bounds on its legs, which is
 * all that the sampler sees. */
#ifndef SIGMAKIN_CUTS_CUTS_H
#define SIGMAKIN_CUTS_CUTS_H

#include "model/parameters.h"
#include "sigmakin.h"

/* Cuts are numbered. First come the usual ones, which are those that a message proposes against a
 * divergence, then the others that are one number, and then the dictionaries by PDG code. */
enum { USUAL_CUTS = 23, CUT_COUNT = 96, CODE_CUTS = 7, ALL_CUTS = CUT_COUNT + CODE_CUTS };

/* The numbers and truths that modify cuts. */
typedef enum {
  MODIFIER_JET_FLAVOUR,        /* maxjetflavor */
  MODIFIER_ANY_JET,            /* cutuse */
  MODIFIER_ISOLATION_RADIUS,   /* r0gamma */
  MODIFIER_ISOLATION_POWER,    /* xn */
  MODIFIER_ISOLATION_FRACTION, /* epsgamma */
  MODIFIER_ISOLATES_CHARGES,   /* isoem */
  MODIFIER_KT_RADIUS,          /* dparameter */
  MODIFIER_COUNT
} CutModifier;

enum { MOST_CUT_CODES = 25, MOST_MERGED_CODES = MAX_PARTICLES };

/* A dictionary by PDG code, such as {6: 100}. */
typedef struct {
  int count, code[MOST_CUT_CODES];
  double value[MOST_CUT_CODES];
  double otherwise; /* the entry 'default', which only a dictionary of truths has */
} ByCode;

typedef struct {
  int count, code[MOST_MERGED_CODES];
} CodeList;

/* All zeros stand for no cuts. */
typedef struct {
  double value[CUT_COUNT]; /* zero for a cut that is off */
  ByCode by_code[CODE_CUTS];
  ByCode only_antiparticles; /* mxx_only_part_antipart */
  bool spares_decays;        /* cut_decays=False */
  bool has_modifier[MODIFIER_COUNT];
  double modifier[MODIFIER_COUNT];
  bool has_merged; /* without pdgs_for_merging_cut, all coloured particles are meant */
  CodeList merged;
} NamedCuts;

typedef struct {
  bool has[ALL_CUTS];
} CutSet;

const char *cut_name(int cut);

/* Returns the number of the cut with this name, in any case, or -1. */
int cut_find(const char *name);

/* Takes "ptj=20", "cut_decays=False" or "pt_min_pdg={6: 100}". */
sk_status cuts_set(NamedCuts *cuts, const char *setting, sk_error *error);

/* For a cut that is one number, with its value as a run card has it. */
sk_status cuts_set_number(NamedCuts *cuts, const char *name, double value, sk_error *error);

bool cut_is_on(const NamedCuts *cuts, int cut);

/* Whether it is one of the huge upper bounds with which older run cards say "no cut". */
bool cut_is_placeholder(const NamedCuts *cuts, int cut);

/* Whether the cut is on, but has no effect because photons are isolated. */
bool cut_yields_to_isolation(const NamedCuts *cuts, int cut);

/* As given, or else its default. For maxjetflavor, use cuts_jet_flavour. */
double cuts_modifier(const NamedCuts *cuts, CutModifier modifier);

/* The PDG code of the heaviest quark that is a jet. By default, a b is one if it is massless. */
int cuts_jet_flavour(const NamedCuts *cuts, const Parameters *parameters);

/* For one of the usual cuts: a value that takes away little but a singular region. */
double cut_mild_value(int cut);

/* In widths: how far from its mass a particle still counts as a resonance. */
double cuts_resonance_range(const NamedCuts *cuts);

/* For a cut that is one number, its value as a run card has it: -1 for an upper bound or a merging
 * scale that is off, and always a value for bwcutoff. */
double cut_in_run_card(const NamedCuts *cuts, int cut);

#endif
