/* Multiparticle labels. */
#include "fixture.h"
#include "models.h"
#include "process/subprocesses.h"
#include "process/syntax.h"

static sk_error error;

static const ParameterSet *zeros_of(bool five_flavours) {
  static ParameterSet zeros[2];
  zeros[0] = zeros[1] = sm_zeros();
  parameter_set_add(&zeros[1], sm_parameter("MB"));
  parameter_set_add(&zeros[1], sm_parameter("ymb"));
  return &zeros[five_flavours];
}

/* From MadGraph 3.5.7's `sm` and `sm-no_b_mass`, with a mirrored process counted twice. */
static void counts_are_madgraphs(void) {
  static const struct {
    const char *process;
    bool five_flavours;
    int count;
  } cases[] = {{"p p > j j", false, 117},
               {"p p > j j j", false, 181},
               {"p p > t t~", false, 9},
               {"p p > all", false, 16}, /* the Z and the Ws; MadGraph lists gluons and quarks */
               {"p p > t t~ j", false, 25},
               {"p p > t t~ j j", false, 117},
               {"p p > l+ l-", false, 16},
               {"p p > l+ vl", false, 8},
               {"p p > l- vl~ j", false, 24},
               {"p p > l+ l- j j", false, 232},
               {"p p > vl vl~ a", false, 24},
               {"p p > w+ j j", false, 90},
               {"p p > w+ w+ j j", false, 20},
               {"p p > w+ w- j", false, 24},
               {"p p > h j j", false, 112},
               {"p p > j j QED=2", false, 141},
               {"p p > j j QCD=0", false, 112},
               {"p p > j j QED==2", false, 112},
               {"p p > j j / g", false, 29},
               {"p p > t b~ j", false, 12},
               {"p p > t j j b~", false, 90},
               {"p p > l+ l- l+ l-", false, 24},
               {"p p > l+ l- vl vl~", false, 64},
               {"p p > j a a", false, 24},
               {"p p > u j", false, 24},
               {"p p > g j j", false, 117},
               {"e+ e- > j j j", false, 4},
               {"e+ e- > j j j j", false, 14},
               {"e+ e- > l+ l- j j", false, 8},
               {"e- p > e- j j", false, 12},
               {"e- p > vl j", false, 4},
               {"p p > z", false, 8},
               {"p p > w+", false, 4},
               {"p p > b b~ j", false, 25},
               {"p p > z z, z > l+ l-", false, 24},
               {"p p > z z, z > l+ l-, z > j j", false, 64},
               {"p p > z z, z > l+ l-, z > l+ l-", false, 24},
               {"p p > z z, z > l+ l-, z > e+ e-", false, 16},
               {"p p > w+ w-, w+ > l+ vl, w- > j j", false, 32},
               {"p p > t t~, (t > b w+, w+ > l+ vl), (t~ > b~ w-, w- > j j)", false, 36},
               {"p p > t t~, t > b j j", false, 18},
               {"p p > z j, z > j j", false, 96},
               {"p p > z h, z > vl vl~, h > b b~", false, 24},
               {"p p > z, z > l+ l-, z > j j", false, 48},
               {"e+ e- > z h, z > e+ e-, z > u u~", false, 2},
               {"e+ e- > z z z, z > l+ l-", false, 4},
               {"e+ e- > z z z, z > e+ e-, z > mu+ mu-", false, 4},
               {"e+ e- > z h, (h > z z, z > l+ l-)", false, 3},
               {"p p > w+ z, w+ > l+ vl, z > l+ l-", false, 16},
               {"p p > h z, h > l+ l- l+ l-", false, 24},
               {"p p > j j", true, 176},
               {"p p > t j", true, 12},
               {"p p > t w-", true, 2},
               {"p p > b j", true, 30},
               {"p p > b b~ j", true, 31},
               {"p p > t t~ j", true, 31},
               {"p p > w+ w- j", true, 30},
               {"p p > z, z > j j", true, 50},
               {"p p > t j j", true, 24}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const ParameterSet zeros = *zeros_of(cases[k].five_flavours);
    const Labels labels = labels_default(sm(), &zeros);
    Processes found;
    CHECK_OK(subprocesses_list(sm(), cases[k].process, &labels, &zeros, &found, &error));
    CHECK_MESSAGE(found.count == cases[k].count, "%s: %d", cases[k].process, found.count);
    free(found.at);
  }
}

static void check_list(const Labels *labels, const char *process, const char *expected) {
  Processes found;
  CHECK_OK(subprocesses_list(sm(), process, labels, zeros_of(false), &found, &error));
  char list[1024] = "";
  for (int k = 0; k < found.count; k++)
    snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", k ? "; " : "",
             found.at[k].text);
  CHECK_MESSAGE(strcmp(list, expected) == 0, "%s", list);
  free(found.at);
}

static void subprocesses_keep_their_options_and_decays(void) {
  const Labels labels = labels_default(sm(), zeros_of(false));
  check_list(&labels, "G G > T T~", "g g > t t~");
  check_list(&labels, "a a>L+ L-/VL QED=2",
             "a a > e+ e- / ve vm vt QED<=2; a a > mu+ mu- / ve vm vt QED<=2");
  check_list(&labels, "u u~ > z z, z > l+ l-",
             "u u~ > z z, z > e+ e-, z > e+ e-; u u~ > z z, z > e+ e-, z > mu+ mu-; "
             "u u~ > z z, z > mu+ mu-, z > mu+ mu-");
  check_list(&labels, "g g > t t~, (t > b w+, w+ > j j)",
             "g g > t t~, (t > b w+, w+ > u d~); g g > t t~, (t > b w+, w+ > c s~)");
  check_list(&labels, "t > all all", "t > w+ b");
  check_list(&labels, "e+ e- > h all", "e+ e- > h z");
  /* u d~ > c s~ has no strong diagram. */
  check_list(&labels, "u d~ > j j", "u d~ > u d~");
  check_list(&labels, "u d~ > j j QED=2", "u d~ > u d~ QED<=2; u d~ > c s~ QED<=2");
}

static void labels_can_be_defined(void) {
  Labels labels = labels_default(sm(), zeros_of(false));
  CHECK_OK(syntax_define_label(sm(), "V = w+ w- z", &labels, &error));
  CHECK_OK(syntax_define_label(sm(), "L- l- ta- / e-", &labels, &error));
  CHECK_FAILS(syntax_define_label(sm(), "t = u c", &labels, &error), SK_ERROR_PROCESS,
              "cannot be the name");
  CHECK_FAILS(syntax_define_label(sm(), "", &labels, &error), SK_ERROR_PROCESS,
              "cannot be the name");
  CHECK_FAILS(syntax_define_label(sm(), "v =", &labels, &error), SK_ERROR_PROCESS,
              "particles must stand");
  CHECK_FAILS(syntax_define_label(sm(), "v = x", &labels, &error), SK_ERROR_PROCESS,
              "unknown particle 'x'");
  CHECK_FAILS(syntax_define_label(sm(), "v = g / j", &labels, &error), SK_ERROR_PROCESS,
              "no particle");
  check_list(&labels, "u u~ > v v, v > l- vl~",
             "u u~ > z z; u u~ > w+ w-, w- > mu- vm~; u u~ > w+ w-, w- > ta- vt~");
  sk_status status = SK_OK;
  for (int k = 0; k < MAX_LABELS && status == SK_OK; k++) {
    char definition[32];
    snprintf(definition, sizeof definition, "x%d = g", k);
    status = syntax_define_label(sm(), definition, &labels, &error);
  }
  CHECK(status == SK_ERROR_LIMIT && labels.count == MAX_LABELS);
}

static void faults_are_named(void) {
  static const char *const cases[][2] = {
      {"p p > q q", "vl vl~ all)\n  p p > q q\n        ^"},
      {"p p > l+ l+", "'p p > l+ l+' is forbidden"},
      {"p p > t t~, t > b l- vl~", "'t > b l- vl~' is forbidden"},
      {"p p > t t~, t > b w-", "electric charge"},
      {"p p > t t~, t > b w+, w+ > l+ vl", "in parentheses"}};
  Labels labels = labels_default(sm(), zeros_of(false));
  Processes found;
  for (size_t k = 0; k < LENGTH(cases); k++) {
    CHECK_FAILS(subprocesses_list(sm(), cases[k][0], &labels, zeros_of(false), &found, &error),
                SK_ERROR_PROCESS, cases[k][1]);
    CHECK(!found.at && !found.count);
  }
  CHECK_FAILS(subprocesses_list(sm(), "p p > j j j j z z z z, z > l+ l-", &labels, zeros_of(false),
                                &found, &error),
              SK_ERROR_LIMIT, "14 particles");
  CHECK_OK(syntax_define_label(sm(), "x = j l+ l- vl vl~ a z h w+ w-", &labels, &error));
  CHECK_FAILS(
      subprocesses_list(sm(), "x x > x x x x x x QED=9", &labels, zeros_of(false), &found, &error),
      SK_ERROR_LIMIT, "too many subprocesses");
  sk_plan *plan;
  CHECK_FAILS(sk_plan_create("g g > t t~ j", NULL, &plan, &error), SK_ERROR_PROCESS, "xsec");
}

int main(void) {
  RUN(counts_are_madgraphs);
  RUN(subprocesses_keep_their_options_and_decays);
  RUN(labels_can_be_defined);
  RUN(faults_are_named);
  return 0;
}
