/* The command that integrates a cross section. */
#include "cli/common/ranks.h"
#include "cli/sigmakin/collision.h"
#include "cli/sigmakin/json.h"

#include <inttypes.h>

void command_xsec(const CommandArguments *arguments) {
  CollisionRun run;
  sk_xsec_job job = {.size = sizeof job,
                     .seed = flag_value(&arguments->flags, OPTION_SEED).whole,
                     .accuracy = flag_value(&arguments->flags, OPTION_ACCURACY).number,
                     .ranks = ranks_world(),
                     .progress = progress_show,
                     .context = &run.bar};
  collision_run_start(&run, arguments);
  sk_error error;
  collision_run_finish(&run, sk_xsec(run.collision, &job, &error), &error);
  if (arguments->json) {
    json_t *facts = cross_section_facts(&run, job.seed, job.sigma_pb, job.error_pb);
    add_fact(facts, "events", json_integer((json_int_t)job.events));
    add_fact(facts, "matrix_elements", json_integer((json_int_t)job.matrix_elements));
    print_facts(stdout, facts);
  } else {
    print_cross_section(stdout, &run, job.seed, job.sigma_pb, job.error_pb);
    printf("events            %" PRIu64 " tried, of which %" PRIu64 " pass the cuts\n", job.events,
           job.matrix_elements);
  }
  sk_collision_destroy(run.collision);
}
