/* MadGraph's commands define, generate and add process. */
#include "fixture.h"
#include "models.h"
#include "process/commands.h"
#include "process/overlap.h"

static sk_error error;
static Arena arena;

static sk_status read_list(const char *text, ProcessList *list) {
  const ParameterSet zeros = sm_zeros();
  *list = process_list_start(&arena, sm(), &zeros);
  return process_list_read(list, text, &error);
}

static const char *spell(const char *text) {
  ProcessList list;
  CHECK_OK(read_list(text, &list));
  Text spelt = {.arena = &arena};
  process_list_spell(&list, &spelt);
  return spelt.data;
}

static void lists_have_one_spelling(void) {
  static const char *const cases[][2] = {
      {"P P > T T~ @3", "p p > t t~"},
      {"21 21 > 6 -6 2j", "g g > t t~ j j"},
      {"g g >\n t t~,\n t > b w+\n QED=1", "g g > t t~, t > b w+ QED<=1"},
      {"u u~ > e+ e-\nd d~ > e+ e-", "u u~ > e+ e- @1; d d~ > e+ e- @2"},
      {"# Z\r\nGenerate p p > z @0 # ; a\r\n\r\nadd  process p p > \\\r\n z j;",
       "p p > z @0; p p > z j @2"},
      {"p p > w+; generate p p > z; add process p p > h", "p p > z @1; p p > h @2"},
      {"p p > t t~, (t > b w+) @5; p p > z", "p p > t t~, t > b w+ @5; p p > z @2"},
      {"define v=w+ w- 23; define x v h / z; define y = a; p p > x", "define x = w+ w- h; p p > x"},
      {"define p = p b b~; define j = p / g u u~ d d~ c c~ s s~; p p > j j",
       "define p = g u u~ d d~ c c~ s s~ b b~; define j = b b~; p p > j j"},
      {"define l+ = e+; p p > l+ vl; define l+ = ta+; p p > l+ vl",
       "define l+ = e+; p p > l+ vl @1; define l+ = ta+; p p > l+ vl @2"},
      {"define v = a | z; e+ e- > h v > e+ e- b b~", "e+ e- > h a | h z > e+ e- b b~"},
      {"define v = a|z; define x = v|h / a; e+ e- > x > b b~", "e+ e- > z | h > b b~"},
      {"define v = z h; e+ e- > v > e+ e- b b~", "e+ e- > z h > e+ e- b b~"},
      {"define v = z h; e+ e- > b b~ $$ v", "e+ e- > b b~ $$ z h"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const char *spelt = spell(cases[k][0]);
    CHECK_MESSAGE(strcmp(spelt, cases[k][1]) == 0, "%s", spelt);
    CHECK(strcmp(spell(spelt), spelt) == 0);
  }
}

static void a_definition_may_be_long(void) {
  Text text = {.arena = &arena};
  text_add(&text, "define x =");
  for (int k = 0; k < MAX_PROCESS_TEXT; k++)
    text_add(&text, " z");
  const size_t length = text.length;
  text_add(&text, "; p p > x");
  CHECK(strcmp(spell(text.data), "define x = z; p p > x") == 0);
  text.data[length - 1] = 'q';
  ProcessList list;
  CHECK_FAILS(read_list(text.data, &list), SK_ERROR_PROCESS, "unknown particle 'q'");
}

static void faults_are_named(void) {
  static const char *const cases[][2] = {
      {"define v = z", "no process follows"},
      {"p p > v; define v = z", "unknown particle 'v'"},
      {"define 23 = z; p p > z", "cannot be the name"},
      {"define v\xc3\xa9 = z; p p > z", "cannot be the name"},
      {"define v = z |; p p > z", "particles must stand"},
      {"import model heft; p p > h", "takes only define, generate and add process"},
      {"p p > z @99999999999", "too large"},
      {"p p > j > e+ e-", "at most 4 different"},
      {"define v = a|z|h; e+ e- > v v > b b~ b b~", "in 6 alternatives"}};
  ProcessList list;
  for (size_t k = 0; k < LENGTH(cases); k++)
    CHECK_FAILS(read_list(cases[k][0], &list), SK_ERROR_PROCESS, cases[k][1]);
  Text text = {.arena = &arena};
  for (int k = 0; k <= MAX_PROCESSES; k++)
    text_add(&text, "p p > z;");
  CHECK_FAILS(read_list(text.data, &list), SK_ERROR_LIMIT, "at most 200 processes");
}

static void a_plan_takes_definitions(void) {
  const char *const options[] = {"backend=ref", NULL};
  sk_plan *plan;
  CHECK_OK(sk_plan_create("define q = u; define v = a | z; generate q u~ > v > e+ e- / l+", options,
                          &plan, &error));
  CHECK(strcmp(sk_plan_describe(plan)->process, "u u~ > a | z > e+ e- / e+ mu+") == 0);
  sk_plan_destroy(plan);
  CHECK_FAILS(sk_plan_create("define v = a z; u u~ > g v", options, &plan, &error),
              SK_ERROR_PROCESS, "one subprocess\n  u u~ > g v\n           ^");
  CHECK_FAILS(sk_plan_create("g g > t t~; g g > b b~", options, &plan, &error), SK_ERROR_PROCESS,
              "several processes");
}

static void common_subprocesses_are_found(void) {
  static const struct {
    const char *first, *second;
    OverlapKind kind;
  } cases[] = {
      {"u u~ > t t~ g", "u u~ > g t~ t", OVERLAP_CERTAIN},
      {"u u~ > z z, z > e+ e-, z > b b~", "u u~ > z z, z > b~ b, z > e+ e-", OVERLAP_CERTAIN},
      {"u u~ > t t~ QED=0 QCD=2", "u u~ > t t~ QCD=2 QED=0", OVERLAP_CERTAIN},
      {"u u~ > t t~", "u u~ > t t~ QED=2", OVERLAP_POSSIBLE},
      {"u u~ > t t~", "u u~ > t{L} t~", OVERLAP_POSSIBLE},
      {"u u~ > t t~", "u~ u > t t~", OVERLAP_NONE},
      {"u u~ > t t~", "u u~ > t t~ QED==2", OVERLAP_NONE},
      {"u u~ > t{R} t~", "u u~ > t{L} t~", OVERLAP_NONE},
      {"u d > u d QED^2==2", "u d > u d QED^2==4", OVERLAP_NONE},
      {"u d > u d QED=0", "u d > u d QED^2==2", OVERLAP_NONE},
      {"u u~ > z > e+ e-", "u u~ > a > e+ e-", OVERLAP_NONE},
      {"u u~ > z h, z > b b~", "u u~ > z h, h > b b~", OVERLAP_NONE}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    Process first, second;
    CHECK_OK(process_parse(sm(), cases[k].first, &first, &error));
    CHECK_OK(process_parse(sm(), cases[k].second, &second, &error));
    SeenSubprocesses seen = {.arena = &arena};
    CHECK(overlap_add(&seen, &first, 0).kind == OVERLAP_NONE);
    CHECK_MESSAGE(overlap_add(&seen, &second, 1).kind == cases[k].kind, "%s", cases[k].second);
  }
}

int main(void) {
  RUN(lists_have_one_spelling);
  RUN(a_definition_may_be_long);
  RUN(faults_are_named);
  RUN(a_plan_takes_definitions);
  RUN(common_subprocesses_are_found);
  arena_clear(&arena);
  return 0;
}
