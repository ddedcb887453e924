#include "cuts/fingerprint.h"

#include "support/hash.h"

typedef struct {
  const uint64_t *marks;
  uint64_t *seen, total;
} Fingerprint;

/* The parameters of isolation and merging are those of the whole collision, so only their sets of
 * legs can differ. */
enum { OF_WINDOW = 100, OF_ISOLATION = 200, OF_MERGING = 300, OF_RADIATOR = 400 };

static void add(Fingerprint *print, uint64_t kind, unsigned legs, double least, double most) {
  const double bounds[] = {least, most};
  const uint64_t hash = hash_bytes(hash_pair(kind, print->marks[legs]), bounds, sizeof bounds);
  print->total += hash;
  print->seen[legs] += hash;
}

static void add_merging(Fingerprint *print, const MergingCut *merging) {
  const unsigned sets[] = {
      merging->legs,    merging->radiating,       merging->emitted_against_beam,
      merging->emitted, merging->heavy_quarks[0], merging->heavy_quarks[1]};
  for (size_t k = 0; k < sizeof sets / sizeof *sets; k++)
    add(print, OF_MERGING + k, sets[k], merging->least_kt, merging->least_lund_pt);
  for (int radiator = 0; radiator < MAX_LEGS; radiator++)
    for (int leg = 0; leg < MAX_LEGS; leg++)
      if (merging->mass_before[radiator][leg] > 0)
        add(print, hash_pair(OF_RADIATOR, print->marks[1U << radiator]), 1U << leg,
            merging->mass_before[radiator][leg], 0);
}

uint64_t cuts_fingerprint(const Cuts *cuts, const uint64_t *marks, uint64_t *seen) {
  Fingerprint print = {.marks = marks};
  print.seen = seen;
  /* The windows of a decay chain follow from its stages, which the caller knows. */
  for (int k = cuts->decay_windows; k < cuts->window_count; k++)
    add(&print, OF_WINDOW, cuts->windows[k].legs, cuts->windows[k].least, cuts->windows[k].most);
  for (const CutRange *range = cuts->ranges; range < cuts->ranges + cuts->range_count; range++)
    add(&print,
        hash_pair(range->observed, 2 * (uint64_t)range->rank + (uint64_t)range->is_alternative),
        range->legs, range->least, range->most);
  const Isolation *isolation = &cuts->isolation;
  const unsigned sets[] = {isolation->photons, isolation->partners[0], isolation->partners[1]};
  for (size_t k = 0; k < sizeof sets / sizeof *sets && isolation->photons; k++)
    add(&print, OF_ISOLATION + k, sets[k], 0, 0);
  if (cuts->merging.legs)
    add_merging(&print, &cuts->merging);
  return print.total;
}
