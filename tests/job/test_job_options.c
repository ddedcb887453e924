/* Scripts and cards give the options, events, seeds and files that MadGraph's rules imply. */
#include "fixture.h"

#include <unistd.h>

#define TOPS "generate p p > t t~\nlaunch\n"
#define JETS "generate p p > e+ e- @0\nadd process p p > e+ e- j @1\nlaunch\n"
#define LEPTONS "generate e+ e- > w+ w-\nlaunch\n"

static sk_error error;
static sk_script *script;

static sk_status read_path(const char *path, const char *const *options) {
  const char *all[16] = {"check=on"};
  for (int k = 0; options && options[k]; k++)
    all[k + 1] = options[k];
  sk_script_destroy(script);
  return sk_script_read(path, all, &script, &error);
}

static sk_status read_text(const char *text, const char *const *options) {
  return read_path(fixture_file("job.mg5", text).text, options);
}

static const char *options_of(int run) {
  static char text[4096];
  CHECK(sk_script_get(script, run));
  size_t used = 0;
  for (const char *const *option = sk_script_get(script, run)->options; *option; option++)
    used += (size_t)snprintf(text + used, sizeof text - used, " %s ", *option);
  return text;
}

/* Each of the `words` is an option of the run. One after a "!" is the start of none. */
static void expect_in(int run, const char *words) {
  for (size_t length; *words; words += length + (words[length] == ' ')) {
    char wanted[256];
    const bool absent = *words == '!';
    length = strcspn(words, " ");
    snprintf(wanted, sizeof wanted, " %.*s%s", (int)length - absent, words + absent,
             absent ? "" : " ");
    CHECK_MESSAGE(!strstr(options_of(run), wanted) == absent, "%.*s fails for%s", (int)length,
                  words, options_of(run));
  }
}

static void expect(const char *text, const char *words) {
  CHECK_OK(read_text(text, NULL));
  expect_in(0, words);
}

static bool warns(const char *words) {
  for (int k = 0; sk_script_warning(script, k); k++)
    if (strstr(sk_script_warning(script, k), words))
      return true;
  return false;
}

static void defaults_follow_the_process(void) {
  expect(TOPS, "model=sm-default beams=6500,6500 pdf=NNPDF23_lo_as_0130_qed alphas-mz=0.13 "
               "scale=clustered flows=madevent systematics=on cut=maxjetflavor=4 "
               "cut=cut_decays=false !cut=pt !merging !event-norm !spacelike !beam-particles");
  CHECK(sk_script_get(script, 0)->events == 10000 && !sk_script_get(script, 1));
  expect("generate p p > a j j e+ e-",
         "cut=ptj=20 cut=pta=10 cut=ptl=10 cut=etaj=5 cut=etaa=2.5 cut=etal=2.5 cut=drjj=0.4 "
         "cut=drll=0.4 cut=draj=0.4 cut=drjl=0.4 cut=dral=0.4 !cut=draa");
  expect("generate p p > z b, z > e+ e-", "!cut=ptl !cut=ptj cut=bwcutoff=15");
  expect(TOPS, "!cut=bwcutoff beam-scales=madevent");
  expect("import model --modelname heft\n" TOPS, "model=heft");
  expect("generate p p > z b, z > e+ e-\nlaunch\nset cut_decays T\nset maxjetflavor 5",
         "cut=ptl=10 cut=drll=0.4 cut=ptj=20 cut=drjl=0.4");
  expect(LEPTONS, "beams=500,500 alphas-running=on !pdf !systematics !alphas-mz");
  expect("generate e- p > e- j", "beams=1000,6500 pdf=none,NNPDF23_lo_as_0130_qed");
  expect("generate vm p > mu- j", "beams=1000,6500 !polarisation");
  expect("import model sm-no_b_mass\n" TOPS, "cut=maxjetflavor=5");
  expect(JETS, "merging=mlm xqcut=30 asrwgtflavor=4 !cut=drjl");
  CHECK(strstr(options_of(0), "--alps=0.5,1,2"));
  expect("generate p p > z\nadd process p p > z h", "!merging !xqcut");
  expect("generate p p > j j QCD^2==2 QED^2==2", "scale=ht/2 !systematics");
}

static void settings_become_options(void) {
  expect(TOPS "set lhc 14", "beams=7000,7000 least-factorisation-scale=2 !sde-strategy");
  expect(TOPS "set SDE_strategy 2", "sde-strategy=2");
  expect(TOPS "set ebeam 4k\nset ebeam2=0", "beams=4000,0.938");
  expect("generate a a > mu+ mu-\nlaunch\nset lpp1 2\nset lpp2 2\nset pdlabel iww",
         "pdf=iww beam-particles=p,p");
  expect("generate a g > t t~\nlaunch\nset lpp1 2\nset pdlabel1 iww\nset fixed_fac_scale F",
         "pdf=iww,NNPDF23_lo_as_0130_qed factorisation-scale=91.188,0");
  expect(TOPS "set lpp2 -1", "beam-particles=p,p~");
  expect(TOPS "set nb_proton1 0\nset nb_neutron1 1", "beam-particles=n,p");
  expect(TOPS "set pdlabel lhapdf\nset lhaid 260000", "pdf=260000 !alphas");
  expect(TOPS "set fixed_scale 173\nset scalefact 2", "scale=173 !scale-factor !factorisation");
  expect(TOPS "set fixed_ren_scale T\nset scale 80\nset dynamical_scale_choice 1\nset scalefact .5",
         "scale=et scale-factor=0.5 renormalisation-scale=80 !factorisation");
  expect(TOPS "set fixed_fac_scale2 True\nset dsqrt_q2fact2 50", "factorisation-scale=0,50");
  expect(TOPS "set pt_min_pdg {6: 100}\nset pt_min_pdg 25:5", "cut=pt_min_pdg={6:100,25:5}");
  expect(TOPS "set event_norm SUM\nset use_syst F\nset nhel 1", "event-norm=sum !systematics");
  expect("set zerowidth_tchannel False\n" TOPS, "spacelike-widths=kept");
  expect("set complex_mass_scheme True\n" TOPS, "complex-mass-scheme=on");
  expect(LEPTONS "set ilc 250\nset polbeam1 30\nset polbeam2 -80",
         "beams=125,125 polarisation=30,-80");
  expect(LEPTONS "set lpp1 -3\nset lpp2 3\nset pdlabel isronlyll",
         "pdf=isronlyll beam-particles=e+,e-");
  expect(JETS "set ickkw 0\nset xqcut 0\nset ktdurham 20",
         "cut=ktdurham=20 cut=dparameter=0.4 !merging !xqcut");
  expect(JETS "set use_syst F\nset alpsfact 2\nset pdfwgt F\nset auto_ptj_mjj F\nset drjl 1",
         "alpsfact=2 pdfwgt=off auto-ptj-mjj=off !cut=drjl");
  expect("generate p p > a j\nlaunch\nset ptgmin 25", "cut=ptgmin=25 cut=isoem=true !cut=pta=");
  expect("generate p p > e+ e-\nlaunch\nset no_parton_cut\nset mmll 50", "cut=mmll=50 !cut=ptl");
  expect("generate p p > j j\nlaunch\nset ptj 50\nset ptj default", "cut=ptj=20");
}

static void parameters_are_set_in_every_form(void) {
  static const char *const lines[] = {
      "mt 170",      "MT = 1.7d2",        "mass 6 170",
      "mass mt 170", "param_card mt 170", "param_card MASS 6 170 # top"};
  for (size_t k = 0; k < LENGTH(lines); k++) {
    char text[256];
    snprintf(text, sizeof text, TOPS "set mt 1\nset %s", lines[k]);
    expect(text, "set=MT=170");
  }
  expect(TOPS "set width 6 Auto\ncompute_widths z 25", "set=WT=auto set=WZ=auto set=WH=auto");
  expect(TOPS "set decay all auto", "set=WT=auto set=WW=auto");
  expect(TOPS "set mt 170\nset param_card default", "!set");
  expect(TOPS "set mw 80", "!set");
  CHECK(warns("line 3: MW is no input"));
}

static void options_override_cards(void) {
  CHECK_OK(read_text(TOPS "set nevents 5\nset iseed 7\nset fixed_scale 50\nset lpp1 0",
                     OPTIONS("events=1e3", "seed=9", "pdf=mine", "sqrts=900", "scale=ht",
                             "output=a.lhe", "model=heft")));
  expect_in(0, "pdf=none,mine sqrts=900 scale=ht model=heft !beams !alphas !scale=50");
  const sk_script_run *run = sk_script_get(script, 0);
  CHECK(run->events == 1000 && run->seed == 9 && strcmp(run->output, "a.lhe") == 0);
}

static void scans_and_launches_are_runs(void) {
  CHECK_OK(read_text(TOPS "set iseed 40\nset mt scan1:[170, 175]\nset ymt scan1:[1, 2]\n"
                          "set ebeam1 scan:[1000 * i for i in range(1, 4)]",
                     OPTIONS("output=a.b/t.lhe.gz")));
  CHECK(sk_script_get(script, 5) && !sk_script_get(script, 6));
  expect_in(2, "set=MT=170 set=ymt=1 beams=3000,6500");
  expect_in(3, "set=MT=175 set=ymt=2 beams=1000,6500");
  const sk_script_run *run = sk_script_get(script, 3);
  CHECK(run->seed == 43 && strcmp(run->output, "a.b/t_04.lhe.gz") == 0);
  CHECK(strcmp(run->scan[0], "MT=175") == 0 && !run->scan[3]);

  fixture_file("scanned.dat", "Block mass\n 6 scan:range(170, 172) # MT\nDECAY 6 1.5\n");
  CHECK_OK(read_text(TOPS "set mz 90\nscanned.dat", NULL));
  expect_in(1, "set=MT=171 !set=MZ");

  CHECK_OK(read_text(TOPS "set mt 170\nset iseed 5\nlaunch\nset lhc 8\n" LEPTONS, NULL));
  expect_in(0, "set=MT=170 beams=6500,6500");
  expect_in(1, "set=MT=170 beams=4000,4000");
  expect_in(2, "!set beams=500,500");
  CHECK(sk_script_get(script, 1)->seed == 6);
  CHECK_FAILS(read_text(TOPS "set mt scan:__import__('os')", NULL), SK_ERROR_ARGUMENT,
              "not a scan");
  CHECK_FAILS(read_text(TOPS "set mt scan:range(200)\nset mz scan:range(200)", NULL),
              SK_ERROR_ARGUMENT, "more than 10000");
}

static void finished_files_are_kept(void) {
  CHECK(chdir(fixture_path("").text) == 0);
  CHECK_OK(read_text("generate p p > t t~\noutput runs/tops -nojpeg", NULL));
  CHECK(strcmp(sk_script_get(script, 0)->output, "tops.lhe.gz") == 0);
  fixture_file("tops.lhe.gz", "");
  CHECK_OK(read_text("generate p p > t t~\noutput tops", NULL));
  CHECK(strcmp(sk_script_get(script, 0)->output, "tops_run_02.lhe.gz") == 0);
  /* A scan that has gained a point keeps the files too, and a stopped run keeps its name. */
  fixture_file("events_01.lhe.gz", "");
  fixture_file("events_02.lhe.gz.checkpoint", "");
  CHECK_OK(read_text(TOPS "set mt scan:[170, 171, 172]", NULL));
  static const char *const names[] = {"events_run_02_01.lhe.gz", "events_02.lhe.gz",
                                      "events_run_02_03.lhe.gz"};
  for (int k = 0; k < 3; k++)
    CHECK(strcmp(sk_script_get(script, k)->output, names[k]) == 0);
  CHECK(unlink("events_01.lhe.gz") == 0);
  CHECK_FAILS(read_text(TOPS, OPTIONS("output=job.mg5")), SK_ERROR_ARGUMENT, "would replace");
  CHECK_FAILS(read_text(TOPS "set mt scan:[170, 171]", OPTIONS("set=mt=3")), SK_ERROR_ARGUMENT,
              "is overridden");
  CHECK_OK(read_text(TOPS "set systematics_arguments ['--pdf=errorset,Absent@1']", NULL));
  CHECK(warns("lhapdf install Absent"));
}

static void folders_have_either_names(void) {
  fixture_file("cms/dy_proc_card.dat", "import model sm-ckm_no_b_mass\ngenerate p p > l+ l-\n");
  fixture_file("cms/dy_run_card.dat", "# CMS\n 25 = nevents ! events\n 'lhapdf' = pdlabel\n"
                                      " $DEFAULT_PDF_SETS = lhaid\n 5 = maxjetflavor\n 4d1 = mmll\n"
                                      " .false. = use_syst\n 0.5 1 2 = sys_scalefact\n");
  fixture_file("cms/dy_customizecards.dat", "set run_card ptl 5\nset param_card mass 23 91\n");
  fixture_file("cms/dy_reweight_card.dat", "launch\nset mz 92\n");
  CHECK_OK(read_path(fixture_path("cms").text, NULL));
  expect_in(0, "pdf=NNPDF31_nnlo_as_0118_mc_hessian_pdfas cut=mmll=40 cut=ptl=5 set=MZ=91 "
               "event-norm=sum !systematics");
  CHECK(strstr(options_of(0), "cms/dy_reweight_card.dat ") && warns("is taken as"));
  char clean[4096];
  snprintf(clean, sizeof clean, "%s", options_of(0));
  fixture_file("cms/dy_proc_card.dat",
               "\xef\xbb\xbfIMPORT  MODEL\tSM-CKM_no_b_mass\r\nGenerate P P > L+ L- # \xe9\r\n");
  fixture_file("cms/dy_run_card.dat", "25=NEVENTS\rLHAPDF\t=\tPDLABEL\r$default_pdf_sets=lhaid\r"
                                      "5=MaxJetFlavor\r40.0 =MMLL\rFALSE= use_syst");
  CHECK_OK(read_path(fixture_path("cms/dy_proc_card.dat").text, NULL));
  CHECK(strcmp(clean, options_of(0)) == 0 && sk_script_get(script, 0)->events == 25);

  fixture_file("own/Cards/proc_card_mg5.dat",
               "set group_subprocesses Auto\ngenerate p p > t \\\nt~");
  fixture_file("own/Cards/run_card.dat", "100 = ebeam1\n");
  fixture_file("own/Cards/param_card.dat", "Block mass\n6 170\n");
  fixture_file("own/Cards/madspin_card_default.dat", "decay t > b w+\n");
  CHECK_OK(read_path(fixture_path("own").text, NULL));
  expect_in(0, "beams=100,6500");
  CHECK(strstr(options_of(0), "own/Cards/param_card.dat "));
  fixture_file("own/Cards/madspin_card.dat", "decay t > b w+\n");
  CHECK_FAILS(read_path(fixture_path("own").text, NULL), SK_ERROR_ARGUMENT, "decay chain");
  CHECK_OK(read_path(fixture_path("own").text, OPTIONS("skip-madspin=on")));
}

static void all_refusals_come_at_once(void) {
  CHECK_FAILS(read_text("generate p p > t t~ [QCD]\nlaunch\nmadspin=ON\nset ptjj 5\nset ickkw 3\n"
                        "set lpp1 2\nset bias_module ptj_bias\nset dynamical_scale_choice 0\n"
                        "set ptj many\nset time_of_flight 0\nmissing.dat",
                        NULL),
              SK_ERROR_ARGUMENT, "10 problems");
  static const char *const causes[] = {"line 3: MadSpin", "line 4: 'ptjj'", "ickkw = 3",
                                       "lpp1 = 2",        "ptj_bias",       "choice = 0",
                                       "not 'many'",      "time_of_flight", "missing.dat"};
  for (size_t k = 0; k < LENGTH(causes); k++)
    CHECK_MESSAGE(strstr(error.message, causes[k]), "%s lacks %s", error.message, causes[k]);
  CHECK_FAILS(read_text("generate w+ w- > h h", NULL), SK_ERROR_ARGUMENT, "eva");
  CHECK_FAILS(read_text("generate p p > z{0} j\nlaunch\nset me_frame 3", NULL), SK_ERROR_ARGUMENT,
              "me_frame");
  CHECK_FAILS(read_text("generate t > b w+", NULL), SK_ERROR_ARGUMENT, "sigmakin width");
  CHECK_FAILS(read_text("", NULL), SK_ERROR_ARGUMENT, "a process is needed");
}

static void what_is_missing_is_explained(void) {
  CHECK_FAILS(read_text("import model absent\n" TOPS, NULL), SK_ERROR_ARGUMENT, "feynrules");
  CHECK_FAILS(read_text(TOPS, OPTIONS("check=off")), SK_ERROR_ARGUMENT,
              "lhapdf install NNPDF23_lo_as_0130_qed");
  fixture_file("sets/pdfsets.index", "260000 Some_set 1\n");
  CHECK_FAILS(read_text(TOPS "set pdlabel lhapdf\nset lhaid 260002", OPTIONS("check=off")),
              SK_ERROR_ARGUMENT, "/Some_set.tar.gz");
}

static void no_command_is_run(void) {
  CHECK_OK(read_text("shell touch ran\n!touch ran\ninstall pythia8\n" TOPS "shower=Pythia8", NULL));
  CHECK(access("ran", F_OK) != 0 && warns("'shell touch ran' is not run") && warns("shower="));
}

int main(void) {
  setenv("LHAPDF_DATA_PATH", fixture_path("sets").text, 1);
  unsetenv("LHAPATH");
  RUN(defaults_follow_the_process);
  RUN(settings_become_options);
  RUN(parameters_are_set_in_every_form);
  RUN(options_override_cards);
  RUN(scans_and_launches_are_runs);
  RUN(finished_files_are_kept);
  RUN(folders_have_either_names);
  RUN(all_refusals_come_at_once);
  RUN(what_is_missing_is_explained);
  RUN(no_command_is_run);
  sk_script_destroy(script);
  return 0;
}
