#include "systematics/uncertainty.h"

#include "pdf/set_id.h"
#include "systematics/variations.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static void add(Uncertainties *found, const char *name, const char *type, sk_uncertainty result) {
  snprintf(result.name, sizeof result.name, "%s", name);
  snprintf(result.type, sizeof result.type, "%s", type);
  if (found->count < MOST_UNCERTAINTIES)
    found->at[found->count++] = result;
}

/* ---- Scales */

typedef enum { ENVELOPE_SCALE, ENVELOPE_EMISSION, ENVELOPE_FORMULA, ENVELOPES } Envelope;

static bool is_in_envelope(const Variation *variation, Envelope envelope) {
  const bool central = variation->mur == 1 && variation->muf == 1;
  if (variation->dyn != OWN_SCALE)
    return envelope == ENVELOPE_FORMULA && central && variation->alps == 1;
  if (envelope == ENVELOPE_EMISSION)
    return central && variation->alps != 1;
  return envelope == ENVELOPE_SCALE && !variation_keeps_scales(variation);
}

static void add_envelope(const Variations *variations, Envelope envelope, double nominal,
                         const double *sigmas, Uncertainties *found) {
  static const char *const names[ENVELOPES] = {"scale", "emission scale", "scale choice"};
  sk_uncertainty result = {.sigma_pb = nominal};
  bool any = false;
  for (int k = 0; k < variations->list.count; k++) {
    const Variation *variation = &variations->list.at[k];
    if (!is_in_envelope(variation, envelope) || !variation_keeps_densities(variations, variation))
      continue;
    any = true;
    result.up_pb = fmax(result.up_pb, sigmas[k] - nominal);
    result.down_pb = fmax(result.down_pb, nominal - sigmas[k]);
  }
  if (any)
    add(found, names[envelope], "envelope", result);
}

/* ---- Sets */

/* How many standard deviations hold this percentage of a normal distribution. */
static double deviations_of(double confidence) {
  if (!(confidence > 0 && confidence < 100))
    return 1;
  double low = 0, high = 10;
  for (int step = 0; step < 60; step++) {
    const double middle = (low + high) / 2;
    *(100 * erf(middle / sqrt(2)) < confidence ? &low : &high) = middle;
  }
  return low;
}

static void combine_replicas(const double *members, int count, sk_uncertainty *result) {
  double mean = 0, squares = 0;
  for (int k = 1; k <= count; k++)
    mean += members[k] / count;
  for (int k = 1; k <= count; k++)
    squares += (members[k] - mean) * (members[k] - mean);
  result->sigma_pb = mean;
  result->up_pb = result->down_pb = count > 1 ? sqrt(squares / (count - 1)) : 0;
}

/* An eigenvector has one member in a symmetric set, and two in another. */
static void combine_eigenvectors(const double *members, int count, bool symmetric,
                                 double deviations, sk_uncertainty *result) {
  for (int k = 1; k + !symmetric <= count; k += 1 + !symmetric) {
    const double first = members[k] - members[0];
    const double second = symmetric ? -first : members[k + 1] - members[0];
    result->up_pb = hypot(result->up_pb, fmax(fmax(first, second), 0) / deviations);
    result->down_pb = hypot(result->down_pb, fmin(fmin(first, second), 0) / deviations);
  }
}

/* In a type such as "hessian+as", each further word stands for members at the set's end that vary a
 * parameter of the fit: two, or one if the word starts with #. They are no part of the error. */
static void add_set(const MemberSet *set, const double *members, Uncertainties *found) {
  static const char *const types[] = {"replicas", "symmhessian", "hessian"};
  const size_t length = strcspn(set->error_type, "+");
  int count = set->size - 1;
  for (const char *at = set->error_type; (at = strpbrk(at, "+*")); at++)
    count -= at[1] == '#' ? 1 : 2;
  for (int type = 0; type < 3 && count > 0; type++) {
    if (length != strlen(types[type]) || strncasecmp(set->error_type, types[type], length) != 0)
      continue;
    sk_uncertainty result = {.sigma_pb = members[0]};
    if (type == 0)
      combine_replicas(members, count, &result);
    else
      combine_eigenvectors(members, count, type == 1, deviations_of(set->confidence), &result);
    add(found, set->name, types[type], result);
  }
}

void uncertainties_find(const Variations *variations, double nominal, const double *sigmas,
                        Uncertainties *found) {
  for (int envelope = 0; envelope < ENVELOPES; envelope++)
    add_envelope(variations, (Envelope)envelope, nominal, sigmas, found);
  double members[PDF_MOST_MEMBERS] = {0};
  for (int k = 0; k < variations->list.count; k++) {
    const Member *member = variations->list.at[k].member;
    if (!member || !member->with_its_set || !variation_keeps_scales(&variations->list.at[k]))
      continue;
    members[member->number] = sigmas[k];
    if (member->number == member->set->size - 1)
      add_set(member->set, members, found);
  }
}
