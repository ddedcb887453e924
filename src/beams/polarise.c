#include "beams/polarise.h"

#include "process/reaction.h"
#include "support/error.h"

#include <stdlib.h>

double polarised_share(const Beam *beam, unsigned helicities) {
  if (beam->polarisation == 0)
    return 1;
  return (100 + (helicities == HELICITY_PLUS ? 1 : -1) * beam->polarisation) / 200;
}

/* A kernel is planned from its process's text, so the helicities must get into that. */
static sk_status add_with_helicities(const Beam *beams, const Process *process,
                                     const int *helicities, Processes *list, sk_error *error) {
  Syntax syntax;
  TRY(syntax_read(process->model, process->text, NULL, &syntax, error));
  for (int side = 0; side < 2; side++) {
    const unsigned bit = helicity_bit(helicities[side]);
    if (beams[side].polarisation == 0)
      continue;
    if (polarised_share(&beams[side], bit) == 0 ||
        !particle_has_helicity(process_particle(process, side), helicities[side]))
      return SK_OK;
    syntax.reactions[0].helicities[side] = bit;
  }
  char text[PROCESS_TEXT_BYTES] = "";
  reaction_spell_chain(&syntax, 0, text);
  return process_read(process->model, text, true, &list->at[list->count++], error);
}

sk_status polarise_subprocesses(const Beam beams[2], Processes *processes, sk_error *error) {
  const int first = beams[0].polarisation != 0 ? 2 : 1, second = beams[1].polarisation != 0 ? 2 : 1;
  const int states = first * second;
  if (states == 1)
    return SK_OK;
  Processes split = {.at = calloc((size_t)processes->count * (size_t)states, sizeof *split.at)};
  if (!split.at)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  sk_status status = SK_OK;
  for (int k = 0; k < processes->count * states && status == SK_OK; k++) {
    const int helicities[2] = {k % first ? 1 : -1, k / first % second ? 1 : -1};
    status = add_with_helicities(beams, &processes->at[k / states], helicities, &split, error);
  }
  free(processes->at);
  *processes = split;
  return status;
}
