/* The cpu back end's use of the C compiler and the cache. */
#include "fixture.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROCESS "e+ e- > mu+ mu-"

/* A compiler that keeps a mark for each kernel in $MARKS, and whose version is $VERSION. */
static const char counting_compiler[] = "#!/bin/sh\n"
                                        "if [ \"$1\" = --version ]; then\n"
                                        "  echo \"counting $VERSION\"\n"
                                        "  exit\n"
                                        "fi\n"
                                        "printf + >> \"$MARKS\"\n"
                                        "exec cc \"$@\"\n";
static const double event[] = {5, 0, 0, 5, 5, 0, 0, -5, 5, 3, 0, 4, 5, -3, 0, -4};
static sk_error error;

static void use_compiler(const char *name, const char *script) {
  CHECK(setenv("SIGMAKIN_CC", fixture_file(name, script).text, 1) == 0);
}

static long compilations(void) {
  const Path marks = fixture_path("marks");
  struct stat status;
  if (stat(marks.text, &status) != 0)
    return 0;
  CHECK(unlink(marks.text) == 0);
  return status.st_size;
}

static sk_status try_evaluate(const char *const *options, double *value) {
  sk_plan *plan = fixture_plan(PROCESS, options);
  const sk_status status = sk_evaluate(plan, 1, event, value, &error);
  sk_plan_destroy(plan);
  return status;
}

static double evaluate(const char *const *options) {
  double value;
  CHECK_OK(try_evaluate(options, &value));
  CHECK(value > 0);
  return value;
}

/* This comes first: OpenMP does not survive a fork. */
static void processes_that_start_together_compile_once(void) {
  pid_t children[6];
  for (size_t i = 0; i < LENGTH(children); i++) {
    CHECK((children[i] = fork()) >= 0);
    if (children[i] == 0)
      _exit(evaluate(NULL) > 0 ? 0 : 1);
  }
  for (size_t i = 0; i < LENGTH(children); i++) {
    int status;
    CHECK(waitpid(children[i], &status, 0) == children[i] && status == 0);
  }
  CHECK(compilations() == 1);
}

static void only_what_changes_the_code_compiles_again(void) {
  CHECK_CLOSE(evaluate(NULL), evaluate(OPTIONS("backend=ref")), 1e-13);
  CHECK(evaluate(OPTIONS("MZ=95")) != evaluate(NULL));
  CHECK(compilations() == 0);
  evaluate(OPTIONS("precision=float"));
  CHECK(compilations() == 1);
  CHECK(setenv("VERSION", "2", 1) == 0);
  evaluate(NULL);
  CHECK(compilations() == 1);
}

static void damaged_entries_are_never_used(void) {
  const Path cache = fixture_cache("damage");
  const double expected = evaluate(NULL);
  Path strategy, kernel;
  CHECK(fixture_count_files(cache.text, "*-strategy", &strategy) == 1);
  CHECK(fixture_count_files(cache.text, "*-cpu", &kernel) == 1);
  CHECK(truncate(strategy.text, 9) == 0 && truncate(kernel.text, 5000) == 0);
  CHECK(evaluate(NULL) == expected && compilations() == 2);

  sk_plan *plan = fixture_plan(PROCESS, NULL);
  CHECK_OK(sk_plan_compile(plan, &error));
  CHECK(strcmp(sk_plan_describe(plan)->compiler, "counting 2") == 0);
  CHECK(truncate(kernel.text, 5000) == 0);
  double value;
  CHECK_OK(sk_evaluate(plan, 1, event, &value, &error));
  CHECK(value == expected && compilations() == 1);
  sk_plan_destroy(plan);
}

static void a_warm_cache_needs_no_compiler(void) {
  const double expected = evaluate(NULL);
  const char *compiler = getenv("SIGMAKIN_CC");
  CHECK(compiler && unlink(compiler) == 0);
  sk_plan *plan = fixture_plan(PROCESS, NULL);
  double value;
  CHECK_OK(sk_evaluate(plan, 1, event, &value, &error));
  CHECK(value == expected && strcmp(sk_plan_describe(plan)->compiler, "counting 2") == 0);
  sk_plan_destroy(plan);
  CHECK_FAILS(try_evaluate(OPTIONS("precision=float"), &value), SK_ERROR_COMPILER, "cannot run");
}

/* The staged schedule has assembly, into which GCC would copy the path. The two kernels are loaded
 * side by side, so that the loader could take one for the other. */
static void any_character_may_be_in_the_path_of_the_cache(void) {
  CHECK(unsetenv("SIGMAKIN_CC") == 0);
  fixture_cache("a\"b\\c\n$ORIGIN ${LIB},%s=@\xff");
  const char *const processes[] = {PROCESS, "u u~ > d d~"};
  sk_plan *plans[LENGTH(processes)];
  for (size_t i = 0; i < LENGTH(plans); i++) {
    plans[i] = fixture_plan(processes[i], OPTIONS("schedule=staged"));
    sk_plan *reference = fixture_plan(processes[i], OPTIONS("backend=ref"));
    double value, expected;
    CHECK_OK(sk_evaluate(plans[i], 1, event, &value, &error));
    CHECK_OK(sk_evaluate(reference, 1, event, &expected, &error));
    CHECK_CLOSE(value, expected, 1e-13);
    sk_plan_destroy(reference);
  }
  for (size_t i = 0; i < LENGTH(plans); i++)
    sk_plan_destroy(plans[i]);
}

static void a_missing_or_broken_compiler_is_explained(void) {
  const struct {
    const char *script, *words;
  } cases[] = {
      {"#!/bin/sh\n[ $1 = --version ] || { echo no room >&2; exit 3; }\n", "status 3:\nno room"},
      {"#!/bin/sh\n[ $1 = --version ] || { yes warning | head -n 50000; exit 1; }\n", "warning"},
      {"#!/bin/sh\n[ $1 = --version ] || kill -9 $$\n", "killed by signal 9"},
      {"#!/bin/sh\n", "made no shared object"},
  };
  double value;
  for (size_t i = 0; i < LENGTH(cases); i++) {
    use_compiler("broken", cases[i].script);
    CHECK_FAILS(try_evaluate(NULL, &value), SK_ERROR_COMPILER, cases[i].words);
  }
  CHECK(setenv("SIGMAKIN_CC", "no-such-compiler", 1) == 0);
  CHECK_FAILS(try_evaluate(NULL, &value), SK_ERROR_COMPILER, "'no-such-compiler'");
  CHECK(strstr(error.message, "SIGMAKIN_CC"));
}

static void ref_needs_neither_compiler_nor_cache(void) {
  fixture_file("a file", "");
  fixture_cache("a file");
  evaluate(OPTIONS("backend=ref"));
  sk_plan *plan;
  CHECK_FAILS(sk_plan_create(PROCESS, NULL, &plan, &error), SK_ERROR_IO, "XDG_CACHE_HOME");
}

int main(void) {
  /* A shell would misread both paths. */
  fixture_cache("a cache; $(false) 'with' \"quotes\" & *");
  use_compiler("a compiler; $(false) 'with' \"quotes\" & *", counting_compiler);
  CHECK(setenv("MARKS", fixture_path("marks").text, 1) == 0 && setenv("VERSION", "1", 1) == 0);
  RUN(processes_that_start_together_compile_once);
  RUN(only_what_changes_the_code_compiles_again);
  RUN(damaged_entries_are_never_used);
  RUN(a_warm_cache_needs_no_compiler);
  RUN(any_character_may_be_in_the_path_of_the_cache);
  RUN(a_missing_or_broken_compiler_is_explained);
  RUN(ref_needs_neither_compiler_nor_cache);
}
