/* Reads the options that say what the two beams are. collision/beams.c matches them with the
 * process's incoming particles. */
#ifndef SIGMAKIN_BEAMS_REQUEST_H
#define SIGMAKIN_BEAMS_REQUEST_H

#include "beams/beam.h"
#include "options/value.h"
#include "support/arena.h"

#define NO_DENSITY_NAME "none"

/* All zeros stand for no option. The arrays go by beam. */
typedef struct {
  DensityKind density[2];  /* iww counts as DENSITY_LEPTON_PHOTON, whatever the beam's particle */
  const char *name[2];     /* of each density, as it was given */
  bool has_two_densities;  /* rather than one for both beams */
  const char *particle[2]; /* as given, or NULL */
  double polarisation[2];  /* per cent */
} BeamRequest;

/* Splits a value such as "6500, 4000" at its comma. With `one_serves_both`, it may have none. */
sk_status beam_words(Arena *arena, const OptionValue *value, bool one_serves_both,
                     const char *words[2], sk_error *error);

/* These read the options pdf, beam-particles and polarisation. */
sk_status beam_request_densities(Arena *arena, const OptionValue *value, BeamRequest *request,
                                 sk_error *error);
sk_status beam_request_particles(Arena *arena, const OptionValue *value, BeamRequest *request,
                                 sk_error *error);
sk_status beam_request_polarisation(Arena *arena, const OptionValue *value, BeamRequest *request,
                                    sk_error *error);

/* Gives the PDG code of the particle that the option names for a beam, or 0 if it names none. */
sk_status beam_request_code(const BeamRequest *request, const Model *model, int side, int *pdg,
                            sk_error *error);

/* Returns the word of the option pdf and of a run card for any kind but DENSITY_GRID. */
const char *density_name(DensityKind kind);
bool density_is_none(const char *name);

#endif
