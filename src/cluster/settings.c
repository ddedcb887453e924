#include "cluster/settings.h"

#include <string.h>

bool cluster_settings_set_cut(const ClusterSettings *settings, const char *name) {
  return settings->xqcut > 0 && settings->xqcut_sets_cuts &&
         (strcmp(name, "ptj") == 0 || strcmp(name, "mmjj") == 0);
}

bool cluster_settings_store(const OptionValue *value, ClusterSettings *settings) {
  switch (value->row->id) {
  case OPTION_MERGING:
    settings->mlm = option_chose(value, "mlm");
    return true;
  case OPTION_XQCUT:
    settings->xqcut = value->number;
    return true;
  case OPTION_ALPSFACT:
    settings->emission_factor = value->number;
    return true;
  case OPTION_ASRWGTFLAVOR:
    settings->parton_flavours = (int)value->whole;
    return true;
  case OPTION_PDFWGT:
    settings->density_ratios = option_chose(value, "on");
    return true;
  case OPTION_AUTO_PTJ_MJJ:
    settings->xqcut_sets_cuts = option_chose(value, "on");
    return true;
  case OPTION_FLOWS:
    settings->madevent_flows = option_chose(value, "madevent");
    return true;
  case OPTION_BEAM_SCALES:
    settings->crosses_scales = option_chose(value, "madevent");
    return true;
  case OPTION_SDE_STRATEGY:
    settings->strategy = (int)value->whole;
    return true;
  case OPTION_LEAST_FACTORISATION_SCALE:
    settings->least_factorisation = value->number;
    return true;
  default:
    return false;
  }
}
