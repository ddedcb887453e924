/* Prints the lines of the run card. MadGraph uses its own default for a missing line, and warns of
 * some, so even the cuts that are off are listed. */
#include "generate/run_card.h"

#include "pdf/pdf.h"
#include "support/compose.h"

#include <inttypes.h>

static void print_number(Text *text, double number, const char *name) {
  text_add_exact(text, number);
  text_add(text, " = %s\n", name);
}

static void print_truth(Text *text, bool truth, const char *name) {
  text_add(text, "%s = %s\n", truth ? "True" : "False", name);
}

static void print_beams(Text *text, const sk_collision *collision) {
  for (int side = 0; side < 2; side++) {
    const int hadron = collision->beams[side].hadron;
    const bool conjugate = hadron && collision->pdf->particle < 0;
    text_add(text, "%d = lpp%d\n", conjugate ? -hadron : hadron, side + 1);
    print_number(text, collision->info.beams[side], side ? "ebeam2" : "ebeam1");
  }
  if (collision->pdf)
    text_add(text, "lhapdf = pdlabel\n%d = lhaid\n", collision->pdf->lhapdf_id);
}

static void print_scales(Text *text, const sk_collision *collision) {
  /* 0 stands for a scale that is none of MadGraph's own. */
  static const int choices[] = {[SCALE_HALF_HT] = 3, [SCALE_LARGEST_MT] = 0, [SCALE_SQRT_S] = 4};
  const bool fixed = collision->scale == SCALE_FIXED;
  print_truth(text, fixed, "fixed_ren_scale");
  print_truth(text, fixed, "fixed_fac_scale");
  if (!fixed) {
    text_add(text, "%d = dynamical_scale_choice\n", choices[collision->scale]);
    return;
  }
  print_number(text, collision->info.scale, "scale");
  print_number(text, collision->info.scale, "dsqrt_q2fact1");
  print_number(text, collision->info.scale, "dsqrt_q2fact2");
}

void run_card_print(Text *text, const sk_collision *collision, uint64_t events) {
  text_add(text, "%" PRIu64 " = nevents\naverage = event_norm\n3.0 = lhe_version\n", events);
  text_add(text,
           "sigmakin = run_tag\n0 = ickkw\n0 = nhel\nFalse = use_syst\n-1 = time_of_flight\n"
           "[] = custom_fcts\n{} = pt_min_pdg\n{} = pt_max_pdg\n{} = eta_min_pdg\n"
           "{} = eta_max_pdg\n{} = mxx_min_pdg\n{'default': False} = mxx_only_part_antipart\n");
  print_beams(text, collision);
  print_scales(text, collision);
  if (*collision->info.helicity_frame)
    text_add(text, "1, 2 = me_frame\n");
  const Parameters *parameters = &collision->groups.at[0].plans[0]->parameters;
  bool is_jet = false;
  for (int id = 0; id < collision->model->particle_count; id++)
    is_jet |=
        collision->model->particles[id].role == ROLE_BOTTOM && particle_mass(id, parameters) == 0;
  text_add(text, "%d = maxjetflavor\n", is_jet ? 5 : 4);
  print_truth(text, !collision->cuts.spares_decays, "cut_decays");
  for (int cut = 0; cut < CUT_COUNT; cut++)
    print_number(text, cut_in_run_card(&collision->cuts, cut), cut_name(cut));
}
