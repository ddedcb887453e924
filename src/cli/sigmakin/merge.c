/* The command that joins the event files of several jobs. */
#include "cli/common/program.h"
#include "cli/sigmakin/collision.h"
#include "cli/sigmakin/json.h"

#include <inttypes.h>

void command_merge(const CommandArguments *arguments) {
  const char *output = output_path(flag_text(&arguments->flags, OPTION_OUTPUT));
  FILE *stream = is_standard_output(output) ? stderr : stdout;
  ProgressBar bar;
  sk_merge_job job = {.size = sizeof job, .progress = progress_show, .context = &bar};
  sk_error error;
  progress_start(&bar);
  const sk_status status = sk_merge(arguments->files, output, &job, &error);
  progress_finish(&bar, status, &error);
  require(status, &error);
  int files = 0;
  while (arguments->files[files])
    files++;
  if (!arguments->json) {
    fprintf(stream, "events            %" PRIu64 " in %s, from %d file%s\n", job.events, output,
            files, files == 1 ? "" : "s");
    fprintf(stream, "cross section     %.7g +- %.2g pb\n", job.sigma_pb, job.error_pb);
    fprintf(stream, "event_norm        %s\n", job.event_norm);
    return;
  }
  json_t *facts = json_object();
  add_fact(facts, "files", json_integer(files));
  add_fact(facts, "events", json_integer((json_int_t)job.events));
  add_fact(facts, "sigma_pb", json_of_number(job.sigma_pb));
  add_fact(facts, "error_pb", json_of_number(job.error_pb));
  add_fact(facts, "event_norm", json_string(job.event_norm));
  add_fact(facts, "output", json_of_text(output));
  print_facts(stream, facts);
}
