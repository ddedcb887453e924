#include "generate/former.h"

#include "collision/create.h"
#include "pdf/pdf.h"

#include <stdio.h>

sk_status former_create(sk_collision *collision, sk_error *error) {
  return collision_create(collision->model, collision->typed_process, collision->typed_options,
                          true, &collision->former, error);
}

static bool has_other_beams(const sk_collision *collision) {
  return collision->former->sqrts != collision->sqrts;
}

void former_report(sk_collision *collision) {
  const sk_collision *former = collision->former;
  const sk_collision_info *info = &former->info;
  char scale[32];
  snprintf(scale, sizeof scale, "%.10g GeV", info->scale);
  collision_warn(
      collision,
      "the checkpoint is from a version with other defaults, so the run goes on with its "
      "recorded settings: scale %s, spacelike widths %s, precision %s%s%s. For today's "
      "defaults, which can give another result, run it again without the checkpoint",
      info->scale > 0 ? scale : info->scale_name, info->spacelike_widths, info->precision,
      former->pdf ? ", densities frozen outside their grid" : "",
      has_other_beams(collision)
          ? ", a slow hadron taken as massless, which for a fixed target doubles s"
          : "");
  if (former->polarisation_factor != 1)
    collision_warn(collision,
                   "a neutrino beam has one helicity, so the cross section is %g times "
                   "what the checkpoint's version would have given",
                   former->polarisation_factor);
  for (int k = 0; k < former->warning_count; k++)
    collision_warn(collision, "%s", former->warnings[k]);
}
