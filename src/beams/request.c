#include "beams/request.h"

#include "support/error.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static sk_status refuse_value(const OptionValue *value, sk_error *error) {
  return FAIL(error, SK_ERROR_ARGUMENT, "%s takes %s, not '%s'", value->row->name,
              value->row->values, value->text);
}

sk_status beam_words(Arena *arena, const OptionValue *value, bool one_serves_both,
                     const char *words[2], sk_error *error) {
  char *first = arena_copy(arena, value->text, strlen(value->text) + 1);
  char *comma = strchr(first, ',');
  words[0] = words[1] = first;
  if (!comma)
    return one_serves_both ? SK_OK : refuse_value(value, error);
  *comma = '\0';
  words[1] = comma + 1 + strspn(comma + 1, " ");
  return strchr(words[1], ',') ? refuse_value(value, error) : SK_OK;
}

/* ---- Densities */

const char *density_name(DensityKind kind) {
  return kind == DENSITY_NONE ? NO_DENSITY_NAME : kind == DENSITY_LEPTON ? "isronlyll" : "iww";
}

bool density_is_none(const char *name) {
  return strcmp(name, NO_DENSITY_NAME) == 0;
}

/* MadGraph's other densities in closed form, which would otherwise be looked up as sets. */
static sk_status refuse_missing_density(const char *name, sk_error *error) {
  static const struct {
    const char *name, *meaning;
  } missing[] = {{"eva", "W, Z and photon densities of a lepton by helicity"},
                 {"edff", "gamma-UPC's photon pairs with an electric dipole form factor"},
                 {"chff", "gamma-UPC's photon pairs with a charge form factor"}};
  for (size_t k = 0; k < sizeof missing / sizeof *missing; k++)
    if (strcasecmp(name, missing[k].name) == 0)
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "the density %s (%s) is not supported: iww gives the photons of a lepton or a "
                  "proton",
                  missing[k].name, missing[k].meaning);
  return SK_OK;
}

/* Whether the last comma lies within the name of a file or folder that exists. */
static bool is_one_path(Arena *arena, const char *text) {
  char *path = arena_copy(arena, text, strlen(text) + 1), *comma = strrchr(path, ',');
  if (!comma)
    return true;
  comma[strcspn(comma, "/")] = '\0';
  return access(path, F_OK) == 0;
}

sk_status beam_request_densities(Arena *arena, const OptionValue *value, BeamRequest *request,
                                 sk_error *error) {
  static const DensityKind named[] = {DENSITY_NONE, DENSITY_LEPTON, DENSITY_LEPTON_PHOTON};
  request->name[0] = request->name[1] = value->text;
  request->has_two_densities = !is_one_path(arena, value->text);
  if (request->has_two_densities)
    TRY(beam_words(arena, value, false, request->name, error));
  for (int side = 0; side < 2; side++) {
    if (request->has_two_densities && !*request->name[side])
      return refuse_value(value, error);
    TRY(refuse_missing_density(request->name[side], error));
    request->density[side] = DENSITY_GRID;
    for (size_t k = 0; k < sizeof named / sizeof *named; k++)
      if (strcasecmp(request->name[side], density_name(named[k])) == 0) {
        request->density[side] = named[k];
        request->name[side] = density_name(named[k]);
      }
  }
  return SK_OK;
}

/* ---- Particles and their polarisation */

sk_status beam_request_particles(Arena *arena, const OptionValue *value, BeamRequest *request,
                                 sk_error *error) {
  return beam_words(arena, value, false, request->particle, error);
}

sk_status beam_request_code(const BeamRequest *request, const Model *model, int side, int *pdg,
                            sk_error *error) {
  const char *word = request->particle[side];
  *pdg = word ? beam_particle_named(word) : 0;
  if (*pdg || !word || strcasecmp(word, NO_DENSITY_NAME) == 0)
    return SK_OK;
  const int particle = model_find_particle(model, word, strlen(word));
  char *end;
  const long number = strtol(word, &end, 10);
  if (particle == NO_PARTICLE && (end == word || *end || number <= -INT_MAX || number >= INT_MAX))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "beam-particles takes p, p~, n, n~, none, a particle of the model or a PDG code, "
                "not '%s'",
                word);
  *pdg = particle == NO_PARTICLE ? (int)number : model->particles[particle].pdg;
  return SK_OK;
}

sk_status beam_request_polarisation(Arena *arena, const OptionValue *value, BeamRequest *request,
                                    sk_error *error) {
  const char *words[2];
  TRY(beam_words(arena, value, false, words, error));
  for (int side = 0; side < 2; side++) {
    TRY(options_number(value->row->name, words[side], &request->polarisation[side], error));
    if (!(fabs(request->polarisation[side]) <= 100))
      return refuse_value(value, error);
  }
  return SK_OK;
}
