/* The options of clustering and of MLM merging. Their names are those of MadGraph's run card. */
#ifndef SIGMAKIN_CLUSTER_SETTINGS_H
#define SIGMAKIN_CLUSTER_SETTINGS_H

#include "options/value.h"

typedef struct {
  bool mlm;
  bool density_ratios;  /* pdfwgt */
  bool xqcut_sets_cuts; /* auto-ptj-mjj */
  bool madevent_flows;
  bool crosses_scales;        /* beam-scales=madevent */
  int strategy;               /* sde-strategy, or 0 for MadGraph's default for the process */
  int parton_flavours;        /* asrwgtflavor */
  double xqcut;               /* GeV, or 0 */
  double emission_factor;     /* alpsfact */
  double least_factorisation; /* GeV, or 0; a point with a lower scale is dropped */

  /* The collision works these out. */
  int jet_flavours;       /* the heaviest quark that is a jet, by its PDG code */
  double resonance_range; /* in widths */
  double least_scale;     /* GeV; a lower scale is raised to this */
  bool has_fixed_energy;  /* neither beam has a density, so distances are Durham's */
  bool alpha_s_runs;      /* it has a value at every scale, even if all events have the same */
} ClusterSettings;

/* Takes the value of an option, and returns false if that is not one of these. */
bool cluster_settings_store(const OptionValue *value, ClusterSettings *settings);

/* Whether xqcut gives its own value to the cut of this name. */
bool cluster_settings_set_cut(const ClusterSettings *settings, const char *name);

/* Whether a point's history changes its weight, whatever its scale is. */
static inline bool cluster_settings_merge(const ClusterSettings *settings) {
  return settings->mlm || settings->xqcut > 0;
}

#endif
