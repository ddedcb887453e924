/* A collision's options, beams and cuts. */
#include "collisions.h"
#include "cuts/apply.h"
#include "models.h"
#include "toy_pdf.h"

static sk_error error;

static void the_description_has_the_settings(void) {
  sk_collision *collision = collisions_make(
      "G G>T T~ J", "sqrts=1500 cut=etaj=2.50 cut=PTJ=5 cut=ptj=2e1 cut=etal=-1 cut=mmll=0 MT=170 "
                    "spacelike-widths=zero phase-space=rambo");
  const sk_collision_info *info = sk_collision_describe(collision);
  CHECK(strcmp(info->process, "g g > t t~ j") == 0 && strcmp(info->cuts, "ptj=20 etaj=2.5") == 0);
  CHECK(strcmp(info->backend, "ref") == 0 && strcmp(info->spacelike_widths, "zero") == 0);
  CHECK(!*info->pdf && info->beams[0] == 750 && info->beams[1] == 750 && collision->rambo);
  CHECK(info->scale == 0 && strcmp(info->scale_name, "clustered") == 0 && info->alpha_s == 0.118);
  CHECK(info->subprocesses == 1 && info->kernels == 1 && collision->devices == 1);
  const Group *group = &collision->groups.at[0];
  CHECK(group->mass[2] == 170 && sk_plan_mass(group->plans[0], 2) == 170);
  CHECK(!sk_collision_warning(collision, 0) && !sk_collision_warning(collision, -1));
  sk_collision_destroy(collision);
  CHECK(!sk_collision_describe(NULL) && !sk_collision_warning(NULL, 0));
  sk_collision_destroy(NULL);
}

static void beams_follow_the_incoming_particles(void) {
  static const struct {
    const char *process, *options;
    int hadron[2];
    double energy[2];
    int subprocesses;
  } cases[] = {{"p p > t t~", "toy beams=7000,4000", {1, 1}, {7000, 4000}, 9},
               {"p P~ > t t~", "toy sqrts=1960", {1, -1}, {980, 980}, 9},
               {"u u~ > t t~", "toy sqrts=1960", {1, 1}, {980, 980}, 1},
               {"e- p > ve j", "toy beams=27.5,920", {0, 1}, {27.5, 920}, 4},
               {"j e+ > ve~ j", "toy beams=920,27.5", {1, 0}, {920, 27.5}, 4},
               {"a a > w+ w-", "toy sqrts=1000", {1, 1}, {500, 500}, 1},
               {"h ve > z ve", "sqrts=250", {0, 0}, {156.25, 93.75}, 1}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k].process, cases[k].options);
    for (int side = 0; side < 2; side++) {
      CHECK(collision->beams[side].hadron == cases[k].hadron[side]);
      CHECK_CLOSE(collision->beams[side].energy, cases[k].energy[side], 1e-15);
    }
    CHECK(collision->info.subprocesses == cases[k].subprocesses);
    sk_collision_destroy(collision);
  }
}

static void a_slow_hadron_has_its_mass(void) {
  const double mass = 0.938272, energies[] = {mass / 2, mass, 0.938, 3};
  for (size_t k = 0; k < LENGTH(energies); k++) {
    char options[64];
    snprintf(options, sizeof options, "toy cut=mmll=4 beams=400,%g", energies[k]);
    sk_collision *collision = collisions_make("p p > e+ e-", options);
    const double energy = fmax(energies[k], mass), momentum = sqrt(energy * energy - mass * mass);
    CHECK_CLOSE(collision->sqrts, sqrt(2 * 400 * (energy + momentum)), 1e-3);
    CHECK_CLOSE(collision->info.beams[1], energies[k], 1e-6);
    sk_collision_destroy(collision);
  }
}

static double plan_alpha_s(const sk_collision *collision) {
  return (double)collision->groups.at[0].plans[0]->parameters.value[sm_parameter("aS")];
}

static void alpha_s_comes_from_the_option_the_set_or_the_card(void) {
  const struct {
    const char *options;
    double scale, alpha_s;
  } cases[] = {{"sqrts=500 aS=0.11 scale=ht/2", 0, 0.11},
               {"sqrts=500 aS=0.11 alphas=0.13", 91.188, 0.13},
               {"sqrts=500 aS=0.11", 0, 0.11},
               {"toy sqrts=500", 0, 0},
               {"toy sqrts=500 MZ=90 alphas=0.13", 90, 0.13},
               {"toy sqrts=500 scale=500", 500, toy_pdf_alpha_s(500)},
               {"toy sqrts=500 scale=HT/2", 0, 0},
               {"toy sqrts=500 scale=ht/2 alphas=0.13", 0, 0.13}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make("u u~ > t t~", cases[k].options);
    CHECK(collision->info.scale == cases[k].scale);
    CHECK_CLOSE(collision->info.alpha_s, cases[k].alpha_s, 1e-3);
    if (cases[k].alpha_s == 0)
      CHECK_CLOSE(plan_alpha_s(collision), toy_pdf_alpha_s(91.1876), 1e-3);
    else
      CHECK(plan_alpha_s(collision) == collision->info.alpha_s);
    sk_collision_destroy(collision);
  }
}

static void a_lone_grid_has_no_alpha_s_and_may_lack_flavours(void) {
  char grid[1024] = "Format: lhagrid1\n---\n1e-5 1e-3 0.1 1\n1 10 100 1000\n-2 2 21\n";
  for (int row = 0; row <= 16; row++)
    snprintf(grid + strlen(grid), 16, "%s\n", row < 16 ? "1 2 3" : "---");
  char option[sizeof(Path) + 8];
  snprintf(option, sizeof option, "pdf=%s", fixture_file("lone.dat", grid).text);
  const char *const *options = OPTIONS("backend=ref", "sqrts=1000", option);
  sk_collision *collision;
  CHECK_FAILS(sk_collision_create("g g > t t~", options, &collision, &error), SK_ERROR_ARGUMENT,
              "option alphas-mz");
  CHECK_FAILS(sk_collision_create("p p > z h", options, &collision, &error), SK_ERROR_ARGUMENT,
              "no density of d");
  CHECK_OK(sk_collision_create("a u > z u h",
                               OPTIONS("backend=ref", "sqrts=1000", option, "cut=ptj=1"),
                               &collision, &error));
  CHECK(!collision->beams[0].hadron && strstr(sk_collision_warning(collision, 0), "no photon"));
  sk_collision_destroy(collision);
}

/* Each cut alone must fill exactly the places that it names, for two outgoing particles. */
static void cuts_act_on_their_classes(void) {
  static const char *const cases[][3] = {{"g", "c~", " ptj etaj drjj mmjj "},
                                         {"b", "b~", " ptb etab drbb mmbb "},
                                         {"a", "a", " pta etaa draa mmaa "},
                                         {"ta+", "ta-", " ptl etal drll mmll "},
                                         {"e+", "mu-", " ptl etal drll "},
                                         {"e+", "e+", " ptl etal drll "},
                                         {"b", "u", " ptb etab drbj "},
                                         {"g", "a", " ptj etaj draj "},
                                         {"mu-", "s", " ptl etal drjl "},
                                         {"a", "b~", " pta etaa drab "},
                                         {"b", "e-", " ptb etab drbl "},
                                         {"e-", "a", " ptl etal dral "},
                                         {"t", "g", ""},
                                         {"ve", "e+", ""},
                                         {"w+", "a", ""}};
  const Parameters parameters = parameters_default(sm());
  for (size_t k = 0; k < LENGTH(cases); k++)
    for (int cut = 0; cut < USUAL_CUTS; cut++) {
      Process process = {.model = sm(), .legs = 4, .incoming = 2, .stage_count = 1};
      for (int id = 0; id < sm()->particle_count; id++)
        for (int leg = 2; leg < 4; leg++)
          if (strcmp(sm()->particles[id].name, cases[k][leg - 2]) == 0)
            process.particle[leg] = id;
      NamedCuts named = {0};
      named.value[cut] = 7;
      Cuts cuts;
      cuts_apply(&named, &process, &parameters, 0, &cuts, &(CutSet){0});
      char word[16];
      snprintf(word, sizeof word, " %s ", cut_name(cut));
      const double value = strstr(cases[k][2], word) ? 7 : 0;
      CHECK(cuts.least_pt[2] == (word[1] == 'p' ? value : 0) && cuts.least_pt[0] == 0);
      CHECK(cuts.most_rapidity[2] == (word[1] == 'e' ? value : 0));
      for (int leg = 2; leg < 4; leg++) {
        CHECK(cuts.least_distance[leg][5 - leg] == (word[1] == 'd' ? value : 0));
        CHECK(cuts.least_mass[leg][5 - leg] == (word[1] == 'm' ? value : 0));
      }
    }
}

static void windows_surround_the_parents(void) {
  sk_collision *collision =
      collisions_make("e+ e- > t t~, (t > b w+, w+ > e+ ve)", "sqrts=500 cut=bwcutoff=50");
  const Cuts *cuts = &collision->groups.at[0].cuts;
  CHECK(cuts->window_count == 2 && cuts->windows[0].legs == 0x1c && cuts->windows[1].legs == 0x18);
  CHECK_CLOSE(cuts->windows[0].least, 173 - 50 * 1.4915, 1e-15);
  CHECK_CLOSE(cuts->windows[0].most, 173 + 50 * 1.4915, 1e-15);
  CHECK(cuts->windows[1].least == 0);
  sk_collision_destroy(collision);
}

static void decay_products_can_be_spared(void) {
  static const char *const options[] = {"sqrts=500 cut=ptj=20 cut=drjj=1 cut=cut_decays=T",
                                        "sqrts=500 cut=ptj=20 cut=drjj=1 cut=Cut_Decays=False"};
  for (int spared = 0; spared < 2; spared++) {
    sk_collision *collision = collisions_make("u d~ > g g w+, w+ > c s~", options[spared]);
    const Cuts *cuts = &collision->groups.at[0].cuts;
    CHECK(cuts->least_pt[2] == 20 && cuts->least_distance[2][3] == 1);
    CHECK(cuts->least_pt[4] == (spared ? 0 : 20) && cuts->least_pt[5] == cuts->least_pt[4]);
    CHECK(cuts->least_distance[2][4] == !spared && cuts->least_distance[4][5] == !spared);
    CHECK(!strstr(collision->info.cuts, "cut_decays=False") == !spared);
    sk_collision_destroy(collision);
  }
}

static void warnings_are_listed_once(void) {
  sk_collision *collision = collisions_make("e+ e- > b b~", "sqrts=500 cut=ptj=20 cut=ptb=20");
  collision_warn(collision, "number %d", 1);
  collision_warn(collision, "number 1");
  CHECK(strstr(sk_collision_warning(collision, 0), "ptj applies to no particle"));
  CHECK(strcmp(sk_collision_warning(collision, 1), "number 1") == 0);
  CHECK(!sk_collision_warning(collision, 2));
  sk_collision_destroy(collision);
}

static void doubtful_numbers_get_a_warning(void) {
  static const char *const tau = "e+ e- > ta+ ta-, ta- > vt e- ve~", *const higgs =
                                                                         "e+ e- > z h, h > b b~";
  const char *const cases[][3] = {
      {"ve e- > ve e-", "sqrts=100", NULL},
      {"p p > e+ e-", "toy beams=400,0.938 cut=mmll=4", NULL},
      {"p p > e+ e-", "toy beams=400,0.469 cut=mmll=4", NULL},
      {"p p > e+ e-", "toy sqrts=15 cut=mmll=4", NULL},
      {tau, "sqrts=91 WTau=2.27e-12", NULL},
      {tau, "sqrts=1000 WTau=2.27e-12", NULL},
      {higgs, "sqrts=3000 backend=cpu precision=float", NULL},
      {higgs, "sqrts=7000 backend=cpu precision=float-currents", NULL},
      {higgs, "sqrts=200 WH=1e-20", NULL},
      {"e+ e- > e+ ve w-", "sqrts=500 cut=etal=7", NULL},
      {"g g > t t~", "sqrts=1000 scale=ht/2", "alpha_s is the card's at every scale"},
      {"g g > t t~", "sqrts=1000 scale=1000 alphas=0.09", NULL},
      {"e+ e- > t t~", "sqrts=1000 scale=1000", NULL}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k][0], cases[k][1]);
    const char *warning = sk_collision_warning(collision, 0);
    CHECK_MESSAGE(cases[k][2] ? warning && strstr(warning, cases[k][2]) : !warning,
                  "%s with %s: %s", cases[k][0], cases[k][1], warning ? warning : "no warning");
    sk_collision_destroy(collision);
  }
}

static void the_card_is_checked_and_its_warnings_pass_on(void) {
  const Path card = fixture_file("card.dat", "Block mass\n 6 173\n 23 91.188\n 24 70\n 25 125\n"
                                             "Block sminputs\n 1 132.507\n 2 1.16639e-5\n"
                                             "DECAY 6 1.5\nDECAY 23 Auto\n");
  char option[sizeof(Path) + 8];
  snprintf(option, sizeof option, "card=%s", card.text);
  const char *const *options = OPTIONS("backend=ref", "sqrts=1000", option, "alphas=0.1");
  sk_collision *collision;
  CHECK_FAILS(sk_collision_create("u u~ > ve ve~", options, &collision, &error), SK_ERROR_ARGUMENT,
              "WZ");
  CHECK_OK(sk_collision_create("g g > t t~", options, &collision, &error));
  CHECK(strcmp(sk_collision_warning(collision, 0),
               sk_plan_warning(collision->groups.at[0].plans[0], 0)) == 0);
  sk_collision_destroy(collision);
}

static void faults_are_named(void) {
  static const struct {
    const char *process, *options;
    sk_status status;
    const char *words;
  } cases[] = {
      {"g g > t t~", "", SK_ERROR_ARGUMENT, "the option sqrts or beams"},
      {"g g > t t~", "sqrts=500 beams=1,2", SK_ERROR_ARGUMENT, "not with both"},
      {"g g > t t~", "sqrts=1,5", SK_ERROR_ARGUMENT, "sqrts must be a finite number"},
      {"g g > t t~", "sqrts=-500", SK_ERROR_ARGUMENT, "must be positive"},
      {"g g > t t~", "sqrts=", SK_ERROR_ARGUMENT, "name=value"},
      {"g g > t t~", "beams=500", SK_ERROR_ARGUMENT, "two energies"},
      {"g g > t t~", "beams=500,nan", SK_ERROR_ARGUMENT, "finite number"},
      {"g g > t t~", "energy=500", SK_ERROR_ARGUMENT, "use sqrts, beams, pdf"},
      {"g g > t t~", "sqrts=500 scale=ht/3", SK_ERROR_ARGUMENT, "et or clustered"},
      {"g g > t t~", "sqrts=500 alphas=0", SK_ERROR_ARGUMENT, "alphas must be positive"},
      {"g g > t t~", "sqrts=500 alphas=0.1 alphas-mz=0.1", SK_ERROR_ARGUMENT, "only one"},
      {"p p > e+ e-", "toy beams=400,0.7", SK_ERROR_KINEMATICS, "a fixed target has 0.938"},
      {"g g > t t~", "sqrts=500 phase-space=flat", SK_ERROR_ARGUMENT, "channels, rambo"},
      {"g g > t t~", "sqrts=500 device=all", SK_ERROR_ARGUMENT, "cuda and hip"},
      {"g g > t t~", "sqrts=500 cut=ptt=5", SK_ERROR_ARGUMENT, "'ptt': use one of ptj"},
      {"g g > t t~", "sqrts=500 cut=ptj", SK_ERROR_ARGUMENT, "NAME=VALUE"},
      {"g g > t t~", "sqrts=500 cut=ptj=20GeV", SK_ERROR_ARGUMENT, "finite number"},
      {"g g > t t~", "sqrts=500 cut=ptj=-20", SK_ERROR_ARGUMENT, "0 for no cut"},
      {"g g > t t~", "sqrts=500 cut=cut_decays=2", SK_ERROR_ARGUMENT, "True or False"},
      {"g g > t t~", "sqrts=500 cut=etaj=0", SK_ERROR_ARGUMENT, "-1 for none"},
      {"p p > t t~", "sqrts=500", SK_ERROR_ARGUMENT, "needs parton densities"},
      {"e+ e- > t t~", "toy sqrts=500", SK_ERROR_ARGUMENT, "no incoming particle"},
      {"t t~ > h h", "toy sqrts=500", SK_ERROR_ARGUMENT, "no density of t"},
      {"l+ l- > t t~", "sqrts=500", SK_ERROR_PROCESS, "'l+' cannot be a beam"},
      {"t > b w+", "sqrts=173", SK_ERROR_PROCESS, "two incoming particles"},
      {"u u~ > z", "sqrts=91.188", SK_ERROR_PROCESS, "needs a hadron beam"},
      {"u u~ > e+ mu-", "sqrts=500", SK_ERROR_PROCESS, "electron number"},
      {"p p > h h", "toy sqrts=500", SK_ERROR_PROCESS, "no tree diagram"},
      {"e+ e- > z h, h > mu+ mu-", "sqrts=250", SK_ERROR_PROCESS, "ymm is 0"},
      {"p p > t j", "toy sqrts=500", SK_ERROR_PROCESS, "hold b only if MB is 0"},
      {"e+ e- > z h, h > b b~", "sqrts=250 WH=1e-20", SK_ERROR_KINEMATICS, "lost in rounding"},
      {"e+ e- > z h, h > b b~", "sqrts=7000 backend=cpu precision=float", SK_ERROR_KINEMATICS,
       "use a wider precision"},
      {"p p > j", "toy sqrts=500", SK_ERROR_KINEMATICS, "must be heavier"},
      {"g g > t t~", "sqrts=300", SK_ERROR_KINEMATICS, "below threshold"},
      {"g g > t t~", "sqrts=346", SK_ERROR_KINEMATICS, "add up to 346 GeV"},
      {"p p > t t~", "toy beams=1000,25", SK_ERROR_KINEMATICS, "below threshold"},
      {"z z > e+ e-", "sqrts=150", SK_ERROR_KINEMATICS, "the beams' masses"},
      {"z z > e+ e-", "beams=500,50", SK_ERROR_KINEMATICS, "below its particle's mass"},
      {"p p > j j", "toy sqrts=100 cut=ptj=50", SK_ERROR_KINEMATICS, "passes the cuts"},
      {"p p > z j", "toy sqrts=230 cut=ptj=100", SK_ERROR_KINEMATICS, "passes the cuts"},
      {"e+ e- > e+ e-", "sqrts=100 cut=mmll=101", SK_ERROR_KINEMATICS, "passes the cuts"},
      {"e+ e- > z, z > e+ e-", "sqrts=200 cut=bwcutoff=15", SK_ERROR_KINEMATICS,
       "passes the cuts"}};
  sk_collision *collision;
  for (size_t k = 0; k < LENGTH(cases); k++) {
    CHECK_FAILS(collisions_try(cases[k].process, cases[k].options, &collision, &error),
                cases[k].status, cases[k].words);
    CHECK(!collision);
  }
  CHECK_FAILS(sk_collision_create(NULL, NULL, &collision, &error), SK_ERROR_ARGUMENT, "NULL");
  CHECK(sk_collision_create("g g > t t~", NULL, &collision, NULL) == SK_ERROR_ARGUMENT);
}

static void subprocesses_below_threshold_are_left_out(void) {
  sk_collision *collision = collisions_make("e+ e- > j j", "sqrts=2 MC=1.5");
  CHECK(collision->info.subprocesses == 3);
  sk_collision_destroy(collision);
}

/* Summed over spins and colours, |M|^2 is 3 g^2 MW^2. */
static void one_outgoing_particle_has_its_value_and_helicities(void) {
  sk_collision *collision = collisions_make("u d~ > w+", "toy sqrts=500 backend=cpu");
  CHECK_OK(collision_load(collision, &error));
  sk_plan *plan = collision->groups.at[0].plans[0];
  CHECK(plan->kernel.loaded);
  const double m = sk_plan_mass(plan, 2), gw = (double)plan->parameters.value[sm_parameter("gw")];
  const double momenta[] = {m / 2, 0, 0, m / 2, m / 2, 0, 0, -m / 2, m, 0, 0, 0};
  double value, shares[12];
  sk_job job = {.size = sizeof job, .events = 1, .momenta = momenta, .values = &value};
  CHECK_OK(sk_evaluate_job(plan, &job, &error));
  CHECK_CLOSE(value, 6 * gw * gw * m * m / 36, 1e-13);
  job.helicities = shares;
  CHECK_OK(sk_evaluate_job(plan, &job, &error));
  int count;
  const int *helicities;
  CHECK_OK(sk_plan_helicities(plan, &count, &helicities, &error));
  for (const int *h = helicities; h < helicities + 3 * count; h += 3)
    CHECK_NEAR(shares[(h - helicities) / 3], h[0] < 0 && h[1] > 0 && h[2] < 0 ? value : 0, 1e-10);
  sk_collision_destroy(collision);
}

int main(void) {
  RUN(the_description_has_the_settings);
  RUN(beams_follow_the_incoming_particles);
  RUN(a_slow_hadron_has_its_mass);
  RUN(alpha_s_comes_from_the_option_the_set_or_the_card);
  RUN(a_lone_grid_has_no_alpha_s_and_may_lack_flavours);
  RUN(cuts_act_on_their_classes);
  RUN(windows_surround_the_parents);
  RUN(decay_products_can_be_spared);
  RUN(warnings_are_listed_once);
  RUN(doubtful_numbers_get_a_warning);
  RUN(the_card_is_checked_and_its_warnings_pass_on);
  RUN(faults_are_named);
  RUN(subprocesses_below_threshold_are_left_out);
  RUN(one_outgoing_particle_has_its_value_and_helicities);
  return 0;
}
