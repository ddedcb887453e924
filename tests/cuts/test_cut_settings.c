/* How cuts are read and written, and what a collision makes of them. */
#include "collisions.h"
#include "cuts/print.h"
#include "models.h"
#include "support/compose.h"

#define LHC "toy sqrts=13000 "

static sk_error error;

static void check_spelling(const NamedCuts *cuts, const char *expected) {
  char *text;
  CHECK_OK(compose(cuts_spell, cuts, &text, &error));
  CHECK_MESSAGE(strcmp(text, expected) == 0, "%s", text);
  free(text);
}

static void values_are_read_as_a_card_spells_them(void) {
  static const char *const settings[] = {"PTJmax=1d5",
                                         "mmllmax=-1",
                                         "ktdurham=-1",
                                         "ptlund=20",
                                         "pt_min_pdg={25: 1}",
                                         "pt_min_pdg={ '6': 1.5D2,\t\"23\" :50, 24: 0, }",
                                         "pt_min_pdg=23: 60",
                                         "E_max_pdg={6: -1}",
                                         "eta_max_pdg={}",
                                         "mxx_only_part_antipart={'default': .true., 6: F}",
                                         "pdgs_for_merging_cut=[21, 1 2 , 3]",
                                         "isoEM=.false.",
                                         "R0gamma=0.4",
                                         "epsgamma=0",
                                         "maxjetflavor=4"};
  const char *spelt = "ptjmax=100000 ptlund=20 pt_min_pdg={6:150,23:60} maxjetflavor=4 epsgamma=0 "
                      "isoem=False mxx_only_part_antipart={'default':True,6:False} "
                      "pdgs_for_merging_cut=21,1,2,3";
  NamedCuts cuts = {0}, again = {0};
  for (size_t k = 0; k < LENGTH(settings); k++)
    CHECK_OK(cuts_set(&cuts, settings[k], &error));
  check_spelling(&cuts, spelt);
  char *words = strdup(spelt), *rest = NULL;
  for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
    CHECK_OK(cuts_set(&again, word, &error));
  check_spelling(&again, spelt);
  free(words);
}

static void bad_values_are_refused(void) {
  static const char *const cases[][2] = {
      {"ptjmax=0", "-1 for none"},
      {"htjmin=-1", "0 for no cut"},
      {"misset=1d", "not '1d'"},
      {"cutuse=2", "0 or 1"},
      {"maxjetflavor=4.5", "whole number"},
      {"dparameter=0", "at least"},
      {"r0gamma=nan", "finite"},
      {"isoem=maybe", "True or False"},
      {"pt_min_pdg=100", "as in {6: 100}"},
      {"pt_min_pdg=", "as in {6: 100}"},
      {"pt_min_pdg={6: 100", "PDG codes"},
      {"pt_min_pdg={-6: 100}", "positive PDG codes"},
      {"pt_min_pdg={t: 100}", "not 't'"},
      {"pt_max_pdg={6: 0}", "-1 for none"},
      {"pdgs_for_merging_cut=21,g", "not 'g'"},
      {"a_name_that_is_longer_than_that_of_any_cut=1", "unknown"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    NamedCuts cuts = {0};
    CHECK_FAILS(cuts_set(&cuts, cases[k][0], &error), SK_ERROR_ARGUMENT, cases[k][1]);
  }
  NamedCuts cuts = {0};
  for (int code = 1; code <= MOST_CUT_CODES + 1; code++) {
    char setting[32];
    snprintf(setting, sizeof setting, "pt_min_pdg=%d:5", code);
    CHECK(cuts_set(&cuts, setting, &error) == (code > MOST_CUT_CODES ? SK_ERROR_LIMIT : SK_OK));
  }
}

static void print_card(Text *text, const void *cuts) {
  const Parameters parameters = parameters_default(sm());
  text_add(text, "\n");
  cuts_print_run_card(text, cuts, &parameters);
}

static void the_run_card_has_every_cut_and_reads_back(void) {
  NamedCuts cuts = {0}, again = {0};
  CHECK_OK(cuts_set_number(&cuts, "mmjj", 30, &error));
  CHECK_OK(cuts_set(&cuts, "eta_max_pdg={6: 2.5}", &error));
  char *card, *rest = NULL;
  CHECK_OK(compose(print_card, &cuts, &card, &error));
  static const char *const lines[] = {"\n30 = mmjj\n",       "\n-1 = mmjjmax\n",
                                      "\n-1 = ktdurham\n",   "\n0 = ptgmin\n",
                                      "\nTrue = isoem\n",    "\n4 = maxjetflavor\n",
                                      "\n{} = pt_min_pdg\n", "\n{6:2.5} = eta_max_pdg\n"};
  for (size_t k = 0; k < LENGTH(lines); k++)
    CHECK_MESSAGE(strstr(card, lines[k]), "%s", lines[k]);
  for (char *line = strtok_r(card, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    char value[64], name[32], setting[128];
    CHECK(sscanf(line, "%63s = %31s", value, name) == 2);
    snprintf(setting, sizeof setting, "%s=%s", name, value);
    CHECK_OK(cuts_set(&again, setting, &error));
  }
  check_spelling(&again, "mmjj=30 bwcutoff=15 eta_max_pdg={6:2.5} maxjetflavor=4");
  CHECK(again.merged.count == 7);
  free(card);
}

static void further_cuts_remove_divergences(void) {
  /* Each process diverges with the first options, and is finite with the second ones too. */
  static const char *const cases[][3] = {
      {"u u~ > e+ e- g g", LHC "cut=mmll=50", "cut=ktdurham=20"},
      {"u u~ > e+ e- g g", LHC "cut=mmll=50", "cut=ptlund=20"},
      {"u u~ > e+ e- g g", LHC "cut=mmll=50 cut=ptj=20", "cut=mmjj=20"},
      {"u u~ > z g g", LHC "cut=ktdurham=20 cut=pdgs_for_merging_cut=1",
       "cut=pdgs_for_merging_cut=21"},
      {"u u~ > z g g", LHC "cut=xptj=50 cut=drjj=0.4", "cut=ptj2min=20"},
      {"u u~ > z g g", LHC "cut=ptj=20", "cut=deltaeta=2"},
      {"u u~ > z g g", LHC "cut=drjj=1 cut=ptj1min=50 cut=ptj2min=20 cut=cutuse=1", "cut=cutuse=0"},
      {"e+ e- > u u~ g", "sqrts=100", "cut=ktdurham=5"},
      {"e+ e- > u u~ g", "sqrts=100", "cut=ptlund=5"},
      {"e+ e- > t t~ g", "sqrts=500", "cut=ktdurham=5"},
      {"e+ e- > t t~ g", "sqrts=500", "cut=ptlund=5"},
      {"e+ e- > t t~ g", "sqrts=500 cut=ejmax=50", "cut=ej=5"},
      {"u u~ > z g", LHC, "cut=xptj=20"},
      {"u u~ > z g", LHC, "cut=pt_min_pdg={23:20}"},
      {"u u~ > z g", LHC "cut=ej=20", "cut=etaj=4"},
      {"u u~ > z g", LHC "cut=dsqrt_shat=50 cut=ptjmax=100", "cut=ptheavy=20"},
      {"u u~ > ve ve~ g", LHC, "cut=misset=100"},
      {"u u~ > e+ e- g", LHC "cut=mmll=50", "cut=ptllmin=100"},
      {"u u~ > e+ e- g", LHC "cut=ptj=20", "cut=mmnl=50"},
      {"g g > g g", LHC, "cut=htjmin=100"},
      {"g g > g g", LHC, "cut=ptlund=20"},
      {"u u~ > e+ e-", LHC, "cut=dsqrt_shat=50"},
      {"u u~ > e+ e-", LHC "cut=mmllmax=50", "cut=el=5"},
      {"u u~ > e+ e-", LHC "WZ=0 cut=mmll=50", "cut=mmllmax=80"},
      {"u u~ > e+ e-", LHC "WZ=0 cut=ptl=10", "cut=mmll=100 cut=mmllmax=80"},
      {"u g > a u g", LHC "cut=ptj=20 cut=drjj=0.4 cut=pta=20", "cut=pta=0 cut=ptgmin=20"},
      {"u g > a u g", LHC "cut=ptj=20 cut=drjj=0.4 cut=ptgmin=20 cut=xn=0", "cut=epsgamma=0"},
      {"e+ e- > mu+ mu- a", "sqrts=500 cut=mmll=20 cut=ptgmin=20 cut=isoem=F", "cut=isoem=T"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision;
    CHECK_MESSAGE(collisions_try(cases[k][0], cases[k][1], &collision, &error) ==
                          SK_ERROR_PROCESS &&
                      strstr(error.message, "diverges"),
                  "%s with %s is not refused", cases[k][0], cases[k][1]);
    char cured[256];
    snprintf(cured, sizeof cured, "%s %s", cases[k][1], cases[k][2]);
    sk_collision_destroy(collisions_make(cases[k][0], cured));
  }
}

static void cuts_that_no_event_passes_are_refused(void) {
  static const char *const cases[][2] = {{"u u~ > z g", "cut=ptj=20 cut=ptj2min=20"},
                                         {"u u~ > z g", "cut=ptj=20 cut=ptjmax=10"},
                                         {"u u~ > z g", "cut=htjmin=7000"},
                                         {"u u~ > z h", "cut=mmnl=10"},
                                         {"u u~ > z h", "cut=ihtmin=10"},
                                         {"u u~ > z h", "cut=dsqrt_shat=14000"},
                                         {"u u~ > z", "cut=dsqrt_shat=100"},
                                         {"u u~ > e+ e-", "cut=mmll=50 cut=ptllmin=10"},
                                         {"u u~ > e+ e-", "cut=ptl=50 cut=mmllmax=90"},
                                         {"u u~ > z h; u u~ > z z", "cut=htjmin=10"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    char options[128];
    snprintf(options, sizeof options, LHC "%s", cases[k][1]);
    sk_collision *collision;
    CHECK_FAILS(collisions_try(cases[k][0], options, &collision, &error), SK_ERROR_KINEMATICS,
                "passes the cuts");
  }
}

static void the_placeholders_of_old_cards_cause_no_warning(void) {
  sk_collision *collision = collisions_make("g g > t t~", LHC "cut=ptbmax=1e5 cut=etab=1e2");
  CHECK(!sk_collision_warning(collision, 0));
  sk_collision_destroy(collision);
}

static void idle_cuts_cause_warnings(void) {
  static const char *const cases[][3] = {
      {"u u~ > z a", LHC "cut=pta=10 cut=ptgmin=20", "ptgmin switches the cut pta off"},
      {"u u~ > z h", LHC "cut=pt_min_pdg={6:10}", "pt_min_pdg applies to no particle"},
      {"g g > t t~", LHC "cut=ptbmax=500", "ptbmax applies to no particle"},
      {"g g > t t~", LHC "cut=ktdurham=20", "ktdurham applies to no particle"},
      {"u u~ > z; u u~ > z g", LHC "cut=htjmin=100", "'u u~ > z' is left out"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k][0], cases[k][1]);
    CHECK(sk_collision_warning(collision, 0) &&
          strstr(sk_collision_warning(collision, 0), cases[k][2]));
    sk_collision_destroy(collision);
  }
}

static int kernels_of(const char *process, const char *options) {
  sk_collision *collision = collisions_make(process, options);
  const int kernels = collision->info.kernels;
  sk_collision_destroy(collision);
  return kernels;
}

/* All these quarks have one matrix element, and only a cut can part them. */
static void subprocesses_share_a_group_only_if_they_share_their_cuts(void) {
  const char *process = "define q = d s b d~ s~ b~; e+ e- > q q g";
#define JETS "sqrts=100 MB=0 cut=ptj=5 cut=ptb=5 cut=drjj=1 cut=drbj=1 cut=drbb=1 "
  CHECK(kernels_of(process, JETS "cut=maxjetflavor=4") == 1);
  CHECK(kernels_of(process, JETS "cut=maxjetflavor=4 cut=ihtmin=30 cut=ptlund=5") == 1);
  static const char *const parting[] = {
      JETS "cut=maxjetflavor=4 cut=htjmin=10", JETS "cut=maxjetflavor=4 cut=mmbbmax=50",
      JETS "cut=e_min_pdg={3:20}", JETS "cut=ktdurham=1 cut=pdgs_for_merging_cut=21,1,3"};
  for (size_t k = 0; k < LENGTH(parting); k++)
    CHECK_MESSAGE(kernels_of(process, parting[k]) == 2, "%s", parting[k]);
}

int main(void) {
  RUN(values_are_read_as_a_card_spells_them);
  RUN(bad_values_are_refused);
  RUN(the_run_card_has_every_cut_and_reads_back);
  RUN(further_cuts_remove_divergences);
  RUN(cuts_that_no_event_passes_are_refused);
  RUN(idle_cuts_cause_warnings);
  RUN(the_placeholders_of_old_cards_cause_no_warning);
  RUN(subprocesses_share_a_group_only_if_they_share_their_cuts);
  return 0;
}
