#include "generate/former.h"

#include "collision/create.h"
#include "pdf/pdf.h"

#include <stdio.h>

sk_status former_create(sk_collision *collision, sk_error *error) {
  return collision_create(collision->model, collision->typed_process, collision->typed_options,
                          true, &collision->former, error);
}

void former_report(sk_collision *collision) {
  const sk_collision *former = collision->former;
  const sk_collision_info *info = &former->info;
  char scale[32];
  snprintf(scale, sizeof scale, "%.10g GeV", info->scale);
  collision_warn(
      collision,
      "the checkpoint is from a version with other defaults, so the run goes on with its "
      "recorded settings: scale %s, spacelike widths %s, precision %s%s. For today's "
      "defaults, which can give another result, run it again without the checkpoint",
      info->scale > 0 ? scale : info->scale_name, info->spacelike_widths, info->precision,
      former->pdf ? ", densities frozen outside their grid" : "");
  for (int k = 0; k < former->warning_count; k++)
    collision_warn(collision, "%s", former->warnings[k]);
}
