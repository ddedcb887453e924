#include "job/check.h"

#include "collision/create.h"
#include "generate/reweighting.h"
#include "pdf/find.h"
#include "support/error.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool write_stand_in(Arena *arena, int file) {
  enum { KNOTS = 4 * 4 };
  Text grid = {.arena = arena};
  text_add(&grid, "AlphaS_Type: ipol\nAlphaS_Qs: [1, 10, 1e3, 1e6]\n"
                  "AlphaS_Vals: [0.5, 0.18, 0.09, 0.05]\n---\n1e-9 1e-3 0.1 1\n1 10 1e3 1e6\n"
                  "-6 -5 -4 -3 -2 -1 1 2 3 4 5 6 21 22\n");
  for (int knot = 0; knot < KNOTS; knot++)
    text_add(&grid, "1 1 1 1 1 1 1 1 1 1 1 1 1 1\n");
  text_add(&grid, "---\n");
  return write(file, grid.data, grid.length) == (ssize_t)grid.length;
}

static sk_status plan_with(Arena *arena, int file, const JobRun *run, sk_collision **collision,
                           sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  if (file < 0 || !write_stand_in(arena, file))
    return FAIL(error, SK_ERROR_IO, "cannot make a file in memory: %s", strerror(errno));
  Densities densities = run->densities;
  for (int side = 0; side < 2; side++) {
    PdfFiles files;
    if (density_is_set(densities.of[side]) && pdf_find(densities.of[side], &files, NULL) != SK_OK)
      densities.of[side] = formatted(arena, "/proc/self/fd/%d", file);
  }
  Strings options = {0};
  for (const char *const *option = run->shown.options; *option; option++)
    PUSH(arena, options, is_among(*option, "pdf=*") ? densities_option(arena, densities) : *option);
  PUSH(arena, options, NULL);
  const Model *model;
  TRY(options_open_model(options.at, &model, error));
  const sk_status status = collision_check(model, run->shown.process, options.at, collision, error);
  model_release(model);
  TRY(status);
  const sk_status card_status = reweighting_check(*collision, error);
  if (card_status != SK_OK)
    collision_destroy(*collision);
  return card_status;
}

sk_status job_plan(const JobRun *run, sk_collision **collision, sk_error *error) {
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const int file = memfd_create("densities", MFD_CLOEXEC);
  const sk_status status = plan_with(&arena, file, run, collision, error);
  if (file >= 0)
    close(file);
  arena_clear(&arena);
  return status;
}
