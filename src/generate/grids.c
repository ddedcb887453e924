#include "generate/grids.h"

#include "integrate/adapt.h"
#include "integrate/settings.h"
#include "integrate/survey.h"
#include "phasespace/graph.h"
#include "support/compose.h"

#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

#define FIRST_LINE "sigmakin grids 1\n"

extern const char library_build_id[];

static sk_status integrate(Integrator *integrator, Goal goal, double *ceilings, sk_error *error) {
  TRY(adapt_channels(integrator, goal, error));
  return survey_weights(integrator, goal, ceilings, error);
}

/* ---- The file's first part, which says what the grids are for */

typedef struct {
  const sk_collision *collision;
  const char *settings;
} Subject;

/* Grids serve any back end, and any option that a cross section does not have. */
static bool shapes_grids(const char *line) {
  const size_t length = strcspn(line, " ");
  const OptionRow *row = option_named(IN_COLLISION, line, length);
  return !row || (row->id != OPTION_BACKEND && option_named(IN_XSEC, line, length));
}

/* Unlike a checkpoint, this has no checksums and not all digits: nodes with other CPUs round the
 * tables of densities and the Auto widths differently. */
static void print_subject(Text *text, const void *context) {
  const Subject *subject = context;
  text_add(text, FIRST_LINE "build = %s\n", library_build_id);
  for (const char *line = subject->settings; *line; line += strcspn(line, "\n") + 1)
    if (shapes_grids(line))
      text_add(text, "%.*s\n", (int)strcspn(line, "\n"), line);
  const Parameters *parameters = &first_plan(subject->collision)->parameters;
  for (ParameterId id = 0; id < parameters->model->input_count; id++)
    text_add(text, "%s = %.7g\n", parameter_name(parameters->model, id),
             (double)(float)parameters->value[id]);
}

static sk_status describe(const sk_collision *collision, char **text, sk_error *error) {
  char *settings;
  TRY(settings_text(collision, &(sk_generate_job){0}, &settings, error));
  const sk_status status = compose(print_subject, &(Subject){collision, settings}, text, error);
  free(settings);
  return status;
}

/* ---- Its numbers */

typedef struct {
  char *data; /* NULL to only count the bytes */
  size_t bytes;
  bool reads;
} Transfer;

static void transfer_bytes(Transfer *transfer, void *own, size_t bytes) {
  if (transfer->data && transfer->reads)
    memcpy(own, transfer->data + transfer->bytes, bytes);
  else if (transfer->data)
    memcpy(transfer->data + transfer->bytes, own, bytes);
  transfer->bytes += bytes;
}

/* Copies the state one way or the other, and returns its size. */
static size_t transfer_state(Transfer transfer, Integrator *integrator, double *ceilings) {
  for (int k = 0; k < integrator->count; k++) {
    Integrand *integrand = &integrator->integrands[k];
    const Channels channels = integrand->sampler.channels;
    transfer_bytes(&transfer, &integrator->vanishes[k], sizeof integrator->vanishes[k]);
    transfer_bytes(&transfer, &integrator->sums[k], sizeof integrator->sums[k]);
    transfer_bytes(&transfer, &ceilings[k], sizeof ceilings[k]);
    transfer_bytes(&transfer, &integrator->stages[k].ratio, sizeof integrator->stages[k].ratio);
    if (integrand->channels)
      transfer_bytes(&transfer, integrand->channels,
                     sizeof *integrand->channels * channels_numbers(channels));
  }
  return transfer.bytes;
}

static uint32_t checksum(const void *data, size_t bytes) {
  return (uint32_t)crc32_z(0, data, bytes);
}

static sk_status store(Integrator *integrator, double *ceilings, Bytes *file, sk_error *error) {
  char *subject;
  TRY(describe(integrator->collision, &subject, error));
  const size_t start = strlen(subject) + 1;
  const size_t end = start + transfer_state((Transfer){0}, integrator, ceilings);
  char *data = malloc(end + sizeof(uint32_t));
  if (data) {
    memcpy(data, subject, start);
    transfer_state((Transfer){.data = data + start}, integrator, ceilings);
    memcpy(data + end, &(uint32_t){checksum(data, end)}, sizeof(uint32_t));
    *file = (Bytes){data, end + sizeof(uint32_t)};
  }
  free(subject);
  return data ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

static sk_status restore(const char *path, Bytes file, const char *subject, Integrator *integrator,
                         double *ceilings, sk_error *error) {
  char *data = file.data;
  if (strncmp(data, FIRST_LINE, strlen(FIRST_LINE)) != 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s does not hold sigmakin's grids of version 1", path);
  const size_t end = file.size - sizeof(uint32_t), start = strlen(subject) + 1;
  if (memcmp(data + end, &(uint32_t){checksum(data, end)}, sizeof(uint32_t)) != 0)
    return FAIL(error, SK_ERROR_IO, "the grids %s are damaged: unpack the pack again", path);
  if (strcmp(data, subject) != 0) {
    const size_t line = first_different_line(data, subject);
    return FAIL(error, SK_ERROR_ARGUMENT, "the grids %s were made with '%.*s', not '%.*s'", path,
                (int)strcspn(data + line, "\n"), data + line, (int)strcspn(subject + line, "\n"),
                subject + line);
  }
  if (start + transfer_state((Transfer){0}, integrator, ceilings) != end)
    return FAIL(error, SK_ERROR_ARGUMENT, "the grids %s have other channels than this collision",
                path);
  transfer_state((Transfer){.data = data + start, .reads = true}, integrator, ceilings);
  for (int k = 0; k < integrator->count; k++)
    if (!integrator->vanishes[k])
      TRY(integrator_update(integrator, k, error));
  return SK_OK;
}

static sk_status load(const char *path, Integrator *integrator, double *ceilings, sk_error *error) {
  Bytes file;
  if (!file_read(path, SIZE_MAX, &file))
    return FAIL(error, SK_ERROR_IO, "cannot read the grids %s: %s", path, strerror(errno));
  char *subject = NULL;
  sk_status status = describe(integrator->collision, &subject, error);
  if (status == SK_OK)
    status = restore(path, file, subject, integrator, ceilings, error);
  free(subject);
  free(file.data);
  return status;
}

sk_status grids_obtain(Integrator *integrator, Goal goal, double *ceilings, sk_error *error) {
  const char *path = typed_option(integrator->collision, OPTION_GRIDS);
  if (!path)
    return integrate(integrator, goal, ceilings, error);
  if (goal.accuracy > 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "stored grids have their accuracy, so give no other");
  return team_agree(&integrator->team, load(path, integrator, ceilings, error), error);
}

static void report(const Integrator *integrator, Estimate *estimate) {
  sk_collision *collision = integrator->collision;
  Share shares[MAX_PROCESSES] = {0};
  shares_estimate(integrator, shares);
  shares_report(collision, shares);
  *estimate = integrator_estimate(integrator);
  estimate->sigma *= collision->polarisation_factor;
  estimate->variance *= collision->polarisation_factor * collision->polarisation_factor;
}

sk_status grids_make(sk_collision *collision, const Team *team, uint64_t seed, Goal goal,
                     Bytes *file, Estimate *estimate, sk_error *error) {
  double *ceilings = calloc((size_t)collision->groups.count, sizeof *ceilings);
  Integrator integrator = {0};
  sk_status status =
      team_agree(team, ceilings ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory"), error);
  if (status == SK_OK)
    status = integrator_start(&integrator, collision, team, seed, true, error);
  if (status == SK_OK)
    status = integrate(&integrator, goal, ceilings, error);
  if (status == SK_OK && ceilings) {
    report(&integrator, estimate);
    status = team_agree(team, store(&integrator, ceilings, file, error), error);
  }
  integrator_destroy(&integrator);
  free(ceilings);
  return status;
}
