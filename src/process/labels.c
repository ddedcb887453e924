#include "process/labels.h"

#include "model/particles.h"
#include "process/syntax.h"
#include "support/bits.h"
#include "support/error.h"

#include <strings.h>

/* From PDG codes, which end with 0. */
static unsigned set_of(const int *codes) {
  unsigned set = 0;
  for (; *codes; codes++)
    set |= 1U << particle_of_pdg(*codes);
  return set;
}

#define SET(...) set_of((const int[]){__VA_ARGS__, 0})

Labels labels_default(uint32_t zero_parameters) {
  const unsigned bottoms = has_bit(zero_parameters, PARAMETER_MB) ? SET(5, -5) : 0;
  const unsigned partons = SET(21, 1, -1, 2, -2, 3, -3, 4, -4) | bottoms;
  Labels labels = {.at = {{"p", partons},
                          {"p~", partons},
                          {"j", partons},
                          {"l+", SET(-11, -13)},
                          {"l-", SET(11, 13)},
                          {"vl", SET(12, 14, 16)},
                          {"vl~", SET(-12, -14, -16)}}};
  while (labels.at[labels.count].particles)
    labels.count++;
  return labels;
}

sk_status labels_define(Labels *labels, const char *definition, sk_error *error) {
  Label label;
  TRY(syntax_read_label(definition, labels, &label, error));
  int place = 0;
  while (place < labels->count && strcasecmp(labels->at[place].name, label.name) != 0)
    place++;
  if (place == MAX_LABELS)
    return FAIL(error, SK_ERROR_LIMIT, "there are more than %d labels", MAX_LABELS);
  labels->at[place] = label;
  labels->count = larger(labels->count, place + 1);
  return SK_OK;
}
