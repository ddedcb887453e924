#include "collision/options.h"

#include "options/lookup.h"
#include "support/error.h"

#include <string.h>

/* In the order of the row's choices. */
static const ScaleKind named_scales[] = {SCALE_LARGEST_MT, SCALE_SQRT_S, SCALE_HALF_HT,
                                         SCALE_HT,         SCALE_ET,     SCALE_CLUSTERED};

const char *scale_name(ScaleKind kind) {
  for (size_t k = 0; k < sizeof named_scales / sizeof *named_scales; k++)
    if (named_scales[k] == kind)
      return option_row(IN_COLLISION, OPTION_SCALE)->choices[k];
  return "";
}

static sk_status parse_beams(Arena *arena, const OptionValue *value, double *beams,
                             sk_error *error) {
  const char *words[2];
  TRY(beam_words(arena, value, false, words, error));
  const double limit = option_row(IN_COLLISION, OPTION_SQRTS)->limit;
  TRY(options_positive("a beam's energy", words[0], limit, &beams[0], error));
  return options_positive("a beam's energy", words[1], limit, &beams[1], error);
}

static sk_status parse_factorisation(Arena *arena, const OptionValue *value, double *scales,
                                     sk_error *error) {
  const char *words[2];
  TRY(beam_words(arena, value, true, words, error));
  const double limit = option_row(IN_COLLISION, OPTION_SCALE)->limit;
  for (int side = 0; side < 2; side++) {
    scales[side] = 0;
    if (strcmp(words[side], "0") != 0 || strcmp(words[1 - side], "0") == 0)
      TRY(options_positive(value->row->name, words[side], limit, &scales[side], error));
  }
  return SK_OK;
}

typedef struct {
  Arena *arena;
  CollisionOptions *options;
} CollisionParser;

static sk_status store(const OptionValue *value, void *context, sk_error *error) {
  const CollisionParser *parser = context;
  CollisionOptions *options = parser->options;
  if (cluster_settings_store(value, &options->clustering))
    return SK_OK;
  switch (value->row->id) {
  case OPTION_SQRTS:
    options->sqrts = value->number;
    return SK_OK;
  case OPTION_BEAMS:
    return parse_beams(parser->arena, value, options->beams, error);
  case OPTION_PDF:
    return beam_request_densities(parser->arena, value, &options->beam_request, error);
  case OPTION_BEAM_PARTICLES:
    return beam_request_particles(parser->arena, value, &options->beam_request, error);
  case OPTION_POLARISATION:
    return beam_request_polarisation(parser->arena, value, &options->beam_request, error);
  case OPTION_SCALE:
    options->scale_is_given = true;
    options->scale_kind = value->choice == NO_CHOICE ? SCALE_FIXED : named_scales[value->choice];
    options->scale = value->number;
    return SK_OK;
  case OPTION_SCALE_FACTOR:
    options->scale_rule.factor = value->number;
    return SK_OK;
  case OPTION_RENORMALISATION_SCALE:
    options->scale_rule.renormalisation = value->number;
    return SK_OK;
  case OPTION_FACTORISATION_SCALE:
    return parse_factorisation(parser->arena, value, options->scale_rule.factorisation, error);
  case OPTION_ALPHAS_RUNNING:
    options->alpha_s_runs = value->on;
    return SK_OK;
  case OPTION_ALPHAS:
    options->alpha_s = value->number;
    return SK_OK;
  case OPTION_ALPHAS_MZ:
    options->alpha_s_mz = value->number;
    return SK_OK;
  case OPTION_CUT:
    return cuts_set(&options->cuts, value->text, error);
  case OPTION_SYSTEMATICS:
  case OPTION_SYSTEMATICS_ARGUMENTS:
  case OPTION_EVENT_NORM:
    return weight_options_store(parser->arena, value, &options->weights, error);
  case OPTION_PHASE_SPACE:
    options->rambo = option_chose(value, "rambo");
    return SK_OK;
  case OPTION_SURROGATE:
    options->surrogate = (SurrogateUse)value->choice;
    return SK_OK;
  case OPTION_PRECISION:
    options->double_double = option_chose(value, DOUBLE_DOUBLE_NAME);
    options->plan.precision = options->double_double ? PRECISION_DOUBLE : (Precision)value->choice;
    return SK_OK;
  case OPTION_GRIDS: /* these two are read from the typed options where they are needed */
  case OPTION_REWEIGHT_CARD:
    return SK_OK;
  case OPTION_DEVICE:
    options->all_devices = option_chose(value, "all");
    return options_store(value, &options->plan, error);
  case OPTION_CARD:
    options->card = value->text;
    return options_store(value, &options->plan, error);
  default:
    return options_store(value, &options->plan, error);
  }
}

/* As in MadEvent, xqcut takes the place of the cuts that keep jets apart. */
static sk_status follow_xqcut(CollisionOptions *options, sk_error *error) {
  const ClusterSettings *settings = &options->clustering;
  if (settings->xqcut == 0)
    return SK_OK;
  NamedCuts *cuts = &options->cuts;
  static const char *const replaced[] = {"ptj", "mmjj"};
  for (int k = 0; k < 2; k++) {
    const double given = cuts->value[cut_find(replaced[k])];
    const double kept = given > settings->xqcut ? 0 : given;
    TRY(cuts_set_number(cuts, replaced[k], settings->xqcut_sets_cuts ? settings->xqcut : kept,
                        error));
  }
  TRY(cuts_set_number(cuts, "drjj", 0, error));
  return cuts_set_number(cuts, "drjl", 0, error);
}

sk_status collision_options_parse(Arena *arena, const Model *model, const char *const *list,
                                  CollisionOptions *options, sk_error *error) {
  *options = (CollisionOptions){0};
  CollisionParser parser = {arena, options};
  TRY(options_parse_job(IN_COLLISION, model, list, store, &parser, &options->plan, error));
  TRY(follow_xqcut(options, error));
  if (options->plan.rng != RNG_PHILOX)
    return FAIL(error, SK_ERROR_ARGUMENT, "rng=%s serves only batches: collisions use Philox",
                rng_name(options->plan.rng));
  if (options->alpha_s > 0 && options->alpha_s_mz > 0)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "alphas fixes alpha_s, and alphas-mz makes it run: give only one of them");
  if ((options->sqrts > 0) == (options->beams[0] > 0))
    return FAIL(error, SK_ERROR_ARGUMENT, "give the energy with the option sqrts or beams%s",
                options->sqrts > 0 ? ", not with both" : "");
  return SK_OK;
}
