/* Prints the lines of the run card. MadGraph uses its own default for a missing line, and warns of
 * some, so even the cuts that are off are listed. */
#include "generate/files/run_card.h"

#include "beams/request.h"
#include "cuts/print.h"
#include "pdf/pdf.h"
#include "support/compose.h"
#include "systematics/arguments.h"

#include <inttypes.h>
#include <string.h>

static void print_number(Text *text, double number, const char *name) {
  text_add_exact(text, number);
  text_add(text, " = %s\n", name);
}

static void print_truth(Text *text, bool truth, const char *name) {
  text_add(text, "%s = %s\n", truth ? "True" : "False", name);
}

static int lpp_of(const Beam *beam) {
  const int sign = beam->pdg < 0 ? -1 : 1;
  if (beam->density == DENSITY_NONE)
    return 0;
  if (code_is_lepton_beam(beam->pdg))
    return sign * (beam_species(beam->pdg) == BEAM_ELECTRON ? 3 : 4);
  return beam->density == DENSITY_GRID ? sign : 2 * sign;
}

/* A run card has room for only one set's ID. */
static void print_beams(Text *text, const sk_collision *collision) {
  const char *labels[2];
  for (int side = 0; side < 2; side++) {
    const Beam *beam = &collision->beams[side];
    labels[side] = beam->pdf ? "lhapdf" : density_name(beam->density);
    text_add(text, "%d = lpp%d\n", lpp_of(beam), side + 1);
    print_number(text, collision->info.beams[side], side ? "ebeam2" : "ebeam1");
    if (beam->polarisation != 0)
      print_number(text, beam->polarisation, side ? "polbeam2" : "polbeam1");
    if (beam->swaps_isospin)
      text_add(text, "0 = nb_proton%d\n1 = nb_neutron%d\n", side + 1, side + 1);
  }
  const bool has_two = !density_is_none(labels[0]) && !density_is_none(labels[1]);
  if (has_two && strcmp(labels[0], labels[1]) != 0)
    text_add(text, "%s = pdlabel1\n%s = pdlabel2\n", labels[0], labels[1]);
  else if (collision_energy_varies(collision))
    text_add(text, "%s = pdlabel\n", labels[density_is_none(labels[0])]);
  if (collision->pdf)
    text_add(text, "%d = lhaid\n", collision->pdf->lhapdf_id);
}

static void print_scales(Text *text, const sk_collision *collision) {
  /* 0 stands for a scale that is none of MadGraph's own. */
  static const int choices[] = {[SCALE_ET] = 1,         [SCALE_HT] = 2,     [SCALE_HALF_HT] = 3,
                                [SCALE_LARGEST_MT] = 0, [SCALE_SQRT_S] = 4, [SCALE_CLUSTERED] = -1};
  static const char *const names[] = {"scale", "dsqrt_q2fact1", "dsqrt_q2fact2"};
  const ScaleRule *rule = &collision->scale_rule;
  double fixed[] = {rule->renormalisation, rule->factorisation[0], rule->factorisation[1]};
  for (int k = 0; k < 3; k++)
    fixed[k] = fixed[k] > 0 ? fixed[k] : rule->factor * collision->info.scale;
  print_truth(text, fixed[0] > 0, "fixed_ren_scale");
  if ((fixed[1] > 0) == (fixed[2] > 0)) {
    print_truth(text, fixed[1] > 0, "fixed_fac_scale");
  } else {
    print_truth(text, fixed[1] > 0, "fixed_fac_scale1");
    print_truth(text, fixed[2] > 0, "fixed_fac_scale2");
  }
  if (collision->scale != SCALE_FIXED)
    text_add(text, "%d = dynamical_scale_choice\n", choices[collision->scale]);
  if (collision->scale != SCALE_FIXED && rule->factor != 1)
    print_number(text, rule->factor, "scalefact");
  for (int k = 0; k < 3; k++)
    if (fixed[k] > 0)
      print_number(text, fixed[k], names[k]);
}

/* Pythia's JetMatching:setMad reads these. */
static void print_merging(Text *text, const ClusterSettings *settings) {
  text_add(text, "%d = ickkw\n", settings->mlm);
  if (!cluster_settings_merge(settings))
    return;
  print_number(text, settings->xqcut, "xqcut");
  print_number(text, settings->emission_factor, "alpsfact");
  text_add(text, "1 = ktscheme\n%d = asrwgtflavor\n", settings->parton_flavours);
  print_truth(text, settings->density_ratios, "pdfwgt");
  print_truth(text, settings->xqcut_sets_cuts, "auto_ptj_mjj");
}

static void print_weights(Text *text, const sk_collision *collision) {
  const WeightOptions *options = &collision->weights;
  text_add(text, "%s = event_norm\n", event_norm_name(options->norm));
  print_truth(text, options->systematics, "use_syst");
  SystematicsArguments arguments;
  if (!options->systematics ||
      systematics_arguments_parse(text->arena, options->arguments, options->merged, &arguments,
                                  NULL) != SK_OK)
    return;
  text_add(text, "systematics = systematics_program\n");
  systematics_arguments_print(text, &arguments);
  text_add(text, " = systematics_arguments\n");
}

void run_card_print(Text *text, const sk_collision *collision, const sk_generate_job *job) {
  text_add(text, "%" PRIu64 " = nevents\n%" PRIu64 " = iseed\n3.0 = lhe_version\n", job->events,
           job->seed);
  print_weights(text, collision);
  text_add(text, "sigmakin = run_tag\n0 = nhel\n-1 = time_of_flight\n"
                 "[] = custom_fcts\n");
  print_beams(text, collision);
  print_scales(text, collision);
  print_merging(text, &collision->clustering);
  if (*collision->info.helicity_frame)
    text_add(text, "1, 2 = me_frame\n");
  cuts_print_run_card(text, &collision->cuts, &first_plan(collision)->parameters);
}
