/* Setting up a batch's xorwow states. The host computes them for either place. */
#include "plan/batch.h"

#include "backend/host/host.h"
#include "rambo/xorwow_seed.h"

#include <stdlib.h>

enum { UPLOAD_STATES = 1 << 18, RUN_STATES = 1 << 12 };

typedef struct {
  const XorwowSeeder *seeder;
  u64 first;
  char *states;
  int bytes;
} Seeding;

static void seed_run(const void *context, u64 first, u64 count) {
  const Seeding *all = context;
  xorwow_seed(all->seeder, all->first + first, count, all->states + first * (u64)all->bytes,
              all->bytes);
}

static void seed_on_host(const Kernel *kernel, const Seeding *all, u64 count) {
  host_parallel_for(host_team(kernel, 50 * (double)count), count, RUN_STATES, seed_run, all);
}

static sk_status seed_on_gpu(Kernel *kernel, Seeding all, u64 count, sk_error *error) {
  char *const on_gpu = all.states;
  const u64 bytes = (u64)all.bytes;
  all.states = malloc(UPLOAD_STATES * bytes);
  sk_status status = all.states ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (; status == SK_OK && all.first < count; all.first += UPLOAD_STATES) {
    const u64 part = count - all.first < UPLOAD_STATES ? count - all.first : UPLOAD_STATES;
    seed_on_host(kernel, &all, part);
    status = kernel->backend->copy(kernel, SK_DEVICE, on_gpu + all.first * bytes, all.states,
                                   part * bytes, error);
  }
  free(all.states);
  return status;
}

sk_status batch_seed_states(sk_plan *plan, XorwowStates states, bool on_gpu, u64 count, u64 seed,
                            u64 batches_before, sk_error *error) {
  XorwowSeeder *seeder = malloc(sizeof *seeder);
  if (!seeder)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const int numbers = 4 * (plan->info.legs - plan->info.incoming);
  xorwow_seeder_init(seeder, seed, batches_before, (u32)(XORWOW_STEPS_A_NUMBER * numbers));
  const Seeding all = {seeder, 0, states.to, states.bytes};
  sk_status status = SK_OK;
  if (on_gpu)
    status = seed_on_gpu(&plan->kernel, all, count, error);
  else
    seed_on_host(&plan->kernel, &all, count);
  free(seeder);
  return status;
}
