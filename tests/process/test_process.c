/* Process strings and parameters. */
#include "fixture.h"
#include "models.h"
#include "process/process.h"

static sk_error error;

static void spacing_and_case_do_not_matter(void) {
  const char *const spellings[] = {"g g > t t~ g", "G G > T T~ G", "  g\tg>t  t~ g\r\n"};
  for (size_t k = 0; k < LENGTH(spellings); k++) {
    Process process;
    CHECK_OK(process_parse(sm(), spellings[k], &process, &error));
    CHECK(strcmp(process.text, "g g > t t~ g") == 0 && process.legs == 5 && process.incoming == 2);
  }
}

static void options_and_decays_are_spelt_one_way(void) {
  static const char *const cases[][2] = {
      {"u u~>t t~ qed = 2 /Z a@3", "u u~ > t t~ / a z QED<=2"},
      {"u u~ > u u~ QED==2 QCD>0", "u u~ > u u~ QCD>0 QED==2"},
      {"g g > t t~ / h, (t > b e+ ve) / h", "g g > t t~ / h, t > b e+ ve / h"},
      {"g g > t t~,(t>b w+,w+>e+ ve),(t~>b~ w-) @1",
       "g g > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    Process typed, spelt;
    CHECK_OK(process_parse(sm(), cases[k][0], &typed, &error));
    CHECK_MESSAGE(strcmp(typed.text, cases[k][1]) == 0, "%s", typed.text);
    CHECK_OK(process_parse(sm(), typed.text, &spelt, &error));
    CHECK(memcmp(&typed, &spelt, sizeof typed) == 0);
  }
}

static void symmetry_factors_are_madgraphs(void) {
  static const struct {
    const char *process;
    int factor;
  } cases[] = {{"g g > g g g", 6},
               {"u u~ > e+ e- e+ e-", 4},
               {"u u~ > e+ e- mu+ mu-", 1},
               {"e+ e- > z z, z > e+ e-", 2},
               {"e+ e- > z z, z > e+ e-, z > e- e+", 2},
               {"e+ e- > z z, z > e+ e-, z > mu+ mu-", 1},
               {"u u~ > z e+ e-, z > e+ e-", 1},
               {"z z > h h, h > z z", 8},
               {"e+ e- > a z a z, z > ve ve~", 4},
               {"e+ e- > z z, (z > w+ w-, w+ > u d~), (z > w+ w-, w+ > c s~)", 1}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    Process process;
    CHECK_OK(process_parse(sm(), cases[k].process, &process, &error));
    CHECK_MESSAGE(process.symmetry == cases[k].factor, "%s", cases[k].process);
  }
}

static void faults_are_named_and_pointed_at(void) {
  static const char *const cases[][2] = {
      {"g g > t tbar", "unknown particle 'tbar'"},
      {"g g > t tbar", "\n  g g > t tbar\n          ^^^^"},
      {"e+ e- > \u03bc+ mu-", "\n          ^^"},
      {"g g t t~", "no '>'"},
      {"", "no '>'"},
      {"> t t~", "one or two incoming"},
      {"g g g > t t~", "one or two incoming"},
      {"u u~ > z", "at least two outgoing"},
      {"p p > t t~", "multiparticle labels"},
      {"g g > t t~ [QCD]", "loop corrections"},
      {"u u~ > t t~ NP=2", "unknown coupling order"},
      {"u u~ > t t~ QED=-1", "whole number"},
      {"u u~ > t t~ QED=0 QED=2", "given twice"},
      {"e+ e- > mu+ mu- /", "to exclude"},
      {"g g > t t~, t > b w+, w+ > e+ ve", "in parentheses"},
      {"g g > t t~, (t > b w+, w+ > e+ ve", "')'"},
      {"g g > t t~, t > b w+ @1 QED=2", "whole decay chain"},
      {"g g > t t~, t > b w-", "'t > b w-' is forbidden"},
      {"e+ e- > z h, z > e+ e-, z > u u~", "one for each"},
      {"e+ e- > h h, h > b b~ z / z, h > b b~ z", "different orders"},
      {"h > b b~ / h", "excludes the particle that decays"},
      {"g g > t t~, t~ > b~ w- / t", "excludes the particle that decays"},
      {"g g > t t", "electric charge"},
      {"u u~ > e+ mu-", "electron number"},
      {"u d > w+ d~ d~ d", "electric charge"},
      {"u u > e+ d~", "baryon number"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    Process process;
    CHECK_FAILS(process_parse(sm(), cases[k][0], &process, &error), SK_ERROR_PROCESS, cases[k][1]);
  }
}

static void limits_are_stated(void) {
  Process process;
  CHECK_OK(process_parse(sm(), "g g > t t~ g g g g g", &process, &error));
  CHECK_OK(process_parse(sm(), "u u~ > e+ e- g g g g g g", &process, &error));
  CHECK_OK(process_parse(sm(), "g g > t t~ g g g g, t > b e+ ve, t~ > b~ d u~", &process, &error));
  CHECK(process.legs == 12);
  CHECK_FAILS(process_parse(sm(), "g g > t t~ g g g g g g", &process, &error), SK_ERROR_LIMIT,
              "about 40320 colour flows");
  CHECK_FAILS(process_parse(sm(), "g g > t t~ g g g g g, t > b w+", &process, &error),
              SK_ERROR_LIMIT, "about 5040 colour flows");
  CHECK_FAILS(process_parse(sm(), "e+ e- > 9a", &process, &error), SK_ERROR_LIMIT, "11 particles");
  CHECK_FAILS(
      process_parse(sm(), "g g > t t~ h h h h h, t > b e+ ve, t~ > b~ d u~", &process, &error),
      SK_ERROR_LIMIT, "13 particles");
  sk_plan *plan;
  CHECK_FAILS(sk_plan_create("u u~ > u u~ u u~ u u~ u u~ QED=8", NULL, &plan, &error),
              SK_ERROR_LIMIT, "about 7.8e+08 vertices");
  CHECK_FAILS(sk_plan_create("u u~ > u u~ u u~ u u~ QED=9", NULL, &plan, &error), SK_ERROR_LIMIT,
              "statements, and the limit with 8 legs is 300000");
  char text[1000] = {0};
  memset(text, 'g', sizeof text - 1);
  CHECK_FAILS(process_parse(sm(), text, &process, &error), SK_ERROR_PROCESS, "longer than");
}

static void a_process_without_a_tree_is_refused(void) {
  const char *const processes[] = {"g g > h h",
                                   "a a > a a",
                                   "e+ e- > g g",
                                   "h > e+ e-",
                                   "u u~ > u c~",
                                   "h > a a",
                                   "u u~ > t t~ QED=1 QCD=1",
                                   "e+ e- > mu+ mu- / a z",
                                   "e+ e- > z h, h > g g"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    sk_plan *plan;
    CHECK_FAILS(sk_plan_create(processes[k], OPTIONS("backend=ref"), &plan, &error),
                SK_ERROR_PROCESS, "no tree diagram");
  }
  sk_plan *plan;
  CHECK_FAILS(sk_plan_create("e+ e- > z h, h > mu+ mu-", OPTIONS("backend=ref"), &plan, &error),
              SK_ERROR_PROCESS, "ymm is 0");
}

static void parameters_are_derived_as_in_madgraph(void) {
  Parameters parameters = parameters_default(sm());
  CHECK_CLOSE(parameters.value[sm_parameter("MW")], 80.41900244575616, 1e-15);
  CHECK_CLOSE(parameters.value[sm_parameter("gs")], 1.2177157847767195, 1e-15);
  CHECK_FAILS(parameters_set(&parameters, "MW", 80, &error), SK_ERROR_ARGUMENT, "derived");
  CHECK_FAILS(parameters_set(&parameters, "MZ", 10, &error), SK_ERROR_ARGUMENT, "value for MW");
  CHECK_FAILS(parameters_set(&parameters, "MZ", 0, &error), SK_ERROR_ARGUMENT, "positive");
  CHECK_FAILS(parameters_set(&parameters, "MT", NAN, &error), SK_ERROR_ARGUMENT, "non-negative");
  CHECK(parameters.value[sm_parameter("MZ")] == 91.188);
  ParameterSet zeros = parameters_zeros(&parameters);
  CHECK(parameter_set_has(&zeros, sm_parameter("MC")) &&
        !parameter_set_has(&zeros, sm_parameter("MB")));
  CHECK_OK(parameters_set(&parameters, "mb", 0, &error));
  const ParameterSet more = parameters_zeros(&parameters);
  parameter_set_add(&zeros, sm_parameter("MB"));
  CHECK(parameter_set_equal(&more, &zeros));
}

int main(void) {
  RUN(spacing_and_case_do_not_matter);
  RUN(options_and_decays_are_spelt_one_way);
  RUN(symmetry_factors_are_madgraphs);
  RUN(faults_are_named_and_pointed_at);
  RUN(limits_are_stated);
  RUN(a_process_without_a_tree_is_refused);
  RUN(parameters_are_derived_as_in_madgraph);
  return 0;
}
