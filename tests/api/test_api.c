/* Options, parameters and the misuse of the public functions. */
#include "fixture.h"

#define PROCESS "g g > t t~"

static sk_error error;

static void bad_options_are_refused_with_the_valid_ones(void) {
  const struct {
    const char *options[3], *words;
  } cases[] = {
      {{"backend=gpu"}, "cpu, cuda, hip, ref"},
      {{"precision=half"}, "double, mixed, float-currents, float"},
      {{"spacelike-widths=0"}, "kept, zero"},
      {{"schedule=Fused"}, "auto, fused, staged"},
      {{"colour=3"},
       "unknown option 'colour': use model, complex-mass-scheme, card, set, ignore-block, backend"},
      {{"=3"}, "unknown option"},
      {{"backend"}, "name=value"},
      {{"arch="}, "name=value"},
      {{"MT=heavy"}, "finite number, not 'heavy'"},
      {{"MT=172,5"}, "finite number"},
      {{"MT= 172"}, "finite number"},
      {{"MT=nan"}, "finite number"},
      {{"MT=1e999"}, "finite number"},
      {{"MT=-1"}, "MT"},
      {{"MW=80"}, "MW"},
      {{"arch=sm_90"}, "unknown arch 'sm_90' for the cpu back end"},
      {{"maxrregcount=64"}, "applies to the cuda and hip back ends"},
      {{"backend=cuda", "wavefront=32"}, "applies to the hip back end"},
      {{"backend=hip", "wavefront=16"}, "32, 64"},
      {{"backend=hip", "arch=gfx90a", "wavefront=32"}, "wavefronts of 64 only"},
      {{"backend=hip", "arch=gfx9999"}, "gfx908, gfx90a"},
      {{"backend=hip", "arch=sm_90"}, "unknown arch 'sm_90'"},
      {{"backend=ref", "precision=float"}, "precision=float"},
      {{"backend=ref", "arch=avx2"}, "arch=avx2"},
      {{"backend=cuda", "arch=sm_900"}, "from sm_70 to"},
      {{"backend=cuda", "maxrregcount=23"}, "from 24 to 255"},
      {{"backend=cuda", "maxrregcount=256"}, "from 24 to 255"},
      {{"backend=cuda", "maxrregcount=64k"}, "from 24 to 255"},
      {{"backend=cuda", "maxrregcount=4294967360"}, "from 24 to 255"},
  };
  for (size_t i = 0; i < LENGTH(cases); i++) {
    sk_plan *plan;
    CHECK_FAILS(sk_plan_create(PROCESS, cases[i].options, &plan, &error), SK_ERROR_ARGUMENT,
                cases[i].words);
    CHECK(!plan && sk_plan_create(PROCESS, cases[i].options, &plan, NULL) == SK_ERROR_ARGUMENT);
  }
}

static void a_plan_describes_its_options(void) {
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=ref", "precision=float", "backend=cpu",
                                                "schedule=staged", "spacelike-widths=zero"));
  const sk_plan_info *info = sk_plan_describe(plan);
  CHECK(!strcmp(info->process, PROCESS) && !strcmp(info->backend, "cpu"));
  CHECK(!strcmp(info->precision, "float") && !strcmp(info->schedule, "staged"));
  CHECK(!strcmp(info->spacelike_widths, "zero") && !*info->compiler && !*info->device);
  CHECK(info->legs == 4 && info->incoming == 2 && info->registers == -1 && info->operations > 0);
  const char *source;
  CHECK_OK(sk_plan_source(plan, &source, &error));
  CHECK(strstr(source, "sigmakin_kernel"));
  sk_plan_destroy(plan);
}

static double listed_parameter(const sk_plan *plan, const char *wanted) {
  const char *name;
  double value;
  for (int i = 0; sk_plan_parameter(plan, i, &name, &value); i++)
    if (strcmp(name, wanted) == 0)
      return value;
  return NAN;
}

static void parameters_may_change_but_not_their_zeros(void) {
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=ref", "mt=172.5", "WT=0"));
  CHECK(sk_plan_mass(plan, 0) == 0 && sk_plan_mass(plan, 3) == 172.5);
  CHECK(isnan(sk_plan_mass(plan, 4)) && isnan(sk_plan_mass(plan, -1)));
  CHECK_OK(sk_plan_set_parameter(plan, "MT", 170, &error));
  CHECK_FAILS(sk_plan_set_parameter(plan, "MT", 0, &error), SK_ERROR_ARGUMENT, "new plan");
  CHECK_FAILS(sk_plan_set_parameter(plan, "WT", 1, &error), SK_ERROR_ARGUMENT, "new plan");
  CHECK_FAILS(sk_plan_set_parameter(plan, "MX", 1, &error), SK_ERROR_ARGUMENT, "MX");
  CHECK(listed_parameter(plan, "MT") == 170 && listed_parameter(plan, "WT") == 0);
  CHECK_CLOSE(listed_parameter(plan, "MW"), 80.419, 1e-6);
  CHECK(!sk_plan_parameter(plan, -1, NULL, NULL));
  double *momenta = fixture_momenta(plan, 1), *top = momenta + 8;
  CHECK_CLOSE(top[0], hypot(170, hypot(top[1], hypot(top[2], top[3]))), 1e-15);
  free(momenta);
  sk_plan_destroy(plan);
}

static void misuse_is_an_error(void) {
  sk_plan *plan;
  sk_batch *batch;
  const char *source;
  double numbers[16] = {0};
  sk_statistics statistics = {0};
  const sk_status refused = SK_ERROR_ARGUMENT;
  CHECK_FAILS(sk_plan_create(NULL, NULL, &plan, &error), refused, "process is NULL");
  CHECK_FAILS(sk_plan_create("g g > t tt", NULL, &plan, &error), SK_ERROR_PROCESS, "tt");
  CHECK_FAILS(sk_plan_load(NULL, &error), refused, "plan is NULL");
  sk_plan_destroy(NULL);
  sk_batch_destroy(NULL);

  plan = fixture_plan(PROCESS, OPTIONS("backend=ref"));
  CHECK_FAILS(sk_plan_source(plan, &source, &error), refused, "no source");
  CHECK_OK(sk_evaluate(plan, 0, NULL, NULL, &error));
  CHECK_FAILS(sk_evaluate(plan, 1, numbers, NULL, &error), refused, "values is NULL");
  CHECK_FAILS(sk_batch_create(plan, 0, &batch, &error), refused, "at least one event");

  batch = fixture_batch(plan, 3);
  CHECK_FAILS(sk_batch_rambo(batch, SK_HOST, 1500, &error), refused, "no random numbers");
  CHECK_FAILS(sk_batch_rambo(batch, SK_HOST, 300, &error), SK_ERROR_KINEMATICS, "346");
  CHECK_FAILS(sk_batch_evaluate(batch, &error), refused, "no momenta");
  CHECK_FAILS(sk_batch_read(batch, SK_VALUES, 0, 1, numbers, &error), refused, "no values");
  CHECK_FAILS(sk_batch_write(batch, SK_VALUES, 2, 2, numbers, &error), refused, "do not fit");
  CHECK_FAILS(sk_batch_write(batch, SK_VALUES, 2, SIZE_MAX, numbers, &error), refused, "not fit");
  CHECK_FAILS(sk_batch_reserve(batch, (sk_buffer)4, SK_HOST, &error), refused, "sk_buffer");
  CHECK_FAILS(sk_batch_random(batch, (sk_place)-1, 1, 0, &error), refused, "sk_place");
  CHECK_FAILS(sk_batch_random(batch, SK_HOST, 1, UINT64_MAX - 1, &error), refused, "2^64");
  CHECK_OK(sk_batch_random(batch, SK_HOST, UINT64_MAX, UINT64_MAX - 2, &error));
  CHECK_FAILS(sk_batch_accumulate(batch, SK_RANDOM, SK_HOST, &statistics, &error), refused,
              "only weights and values");
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

static void without_a_gpu_cuda_plans_for_sm_90_and_says_what_is_missing(void) {
  CHECK(setenv("CUDA_VISIBLE_DEVICES", "", 1) == 0);
  CHECK(setenv("SIGMAKIN_NVRTC", fixture_path("libnvrtc.so").text, 1) == 0);
  CHECK_FAILS(sk_gpu_available(&error), SK_ERROR_NO_DEVICE, "no GPU");
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=cuda"));
  CHECK(strcmp(sk_plan_describe(plan)->arch, "sm_90") == 0);
  sk_batch *batch;
  CHECK_FAILS(sk_batch_create(plan, 1, &batch, &error), SK_ERROR_NO_DEVICE, "no GPU");
  CHECK(!strchr(error.message, '\n'));
  CHECK_FAILS(sk_plan_compile(plan, &error), SK_ERROR_COMPILER, "SIGMAKIN_NVRTC");
  sk_plan_destroy(plan);
}

int main(void) {
  RUN(bad_options_are_refused_with_the_valid_ones);
  RUN(a_plan_describes_its_options);
  RUN(parameters_may_change_but_not_their_zeros);
  RUN(misuse_is_an_error);
  RUN(without_a_gpu_cuda_plans_for_sm_90_and_says_what_is_missing);
}
