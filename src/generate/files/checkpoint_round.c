/* Packs and unpacks rounds. All numbers are little-endian, and an event takes only the bytes that
 * its particles need. A round that has shares ends with them, and with each event's process. */
#include "generate/files/checkpoint_round.h"

#include <endian.h>
#include <string.h>

enum { ROUND_BYTES = 40, EVENT_BYTES = 26, LEG_BYTES = 47, IDENTITY_BYTES = 6, SHARE_BYTES = 24 };

enum { SCALES_BYTES = 12, REAL_BYTES = 8, DENSITY_BYTES = 18 };

/* The high bits of an event's count of legs say what follows its resonances. */
enum { HAS_SCALES = 0x80, HAS_MERGING_SCALES = 0x40, LEG_COUNT_BITS = 0x3f };

_Static_assert(MAX_PROCESSES <= UINT8_MAX, "a process has one byte");

/* A particle has two bytes, which cannot hold a PDG code such as 1000022. The lowest MAX_PARTICLES
 * values therefore stand for the particles of the model, by their numbers. */
enum { FIRST_NUMBERED = INT16_MIN, LOWEST_CODE = FIRST_NUMBERED + MAX_PARTICLES };

void number_pack(uint64_t number, int width, unsigned char *bytes) {
  const uint64_t little = htole64(number);
  memcpy(bytes, &little, (size_t)width);
}

uint64_t number_unpack(int width, const unsigned char *bytes) {
  uint64_t little = 0;
  memcpy(&little, bytes, (size_t)width);
  return le64toh(little);
}

static void put(unsigned char **at, uint64_t number, int width) {
  number_pack(number, width, *at);
  *at += width;
}

static void put_real(unsigned char **at, double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  put(at, bits, 8);
}

static void put_identity(const Model *model, unsigned char **at, int pdg, const int tags[2]) {
  const bool fits = pdg >= LOWEST_CODE && pdg <= INT16_MAX;
  put(at, (uint64_t)(fits ? pdg : FIRST_NUMBERED + model_particle_of_pdg(model, pdg)), 2);
  put(at, (uint64_t)tags[0], 2);
  put(at, (uint64_t)tags[1], 2);
}

/* A resonance's products have a bit each. */
static int leg_set_bytes(const Event *event) {
  return (event->leg_count + 7) / 8;
}

static size_t particle_bytes(const Event *event) {
  return (size_t)event->leg_count * LEG_BYTES +
         (size_t)event->resonance_count * (size_t)(IDENTITY_BYTES + leg_set_bytes(event));
}

static bool has_scales(const Event *event) {
  return event->scales.renormalisation > 0;
}

static bool has_merging_scales(const Event *event) {
  return event->legs[event->leg_count - 1].merging_scale != 0;
}

/* The bytes of the lists whose lengths the first SCALES_BYTES give. */
static size_t factor_bytes(const EventScales *scales) {
  return (size_t)scales->emission_count * REAL_BYTES +
         (size_t)(scales->densities[0].count + scales->densities[1].count) * DENSITY_BYTES;
}

static size_t merging_bytes(const Event *event) {
  return (size_t)(event->leg_count - 2) * REAL_BYTES;
}

static size_t packed_event_bytes(const Event *event) {
  return EVENT_BYTES + particle_bytes(event) +
         (has_scales(event) ? SCALES_BYTES + factor_bytes(&event->scales) : 0) +
         (has_merging_scales(event) ? merging_bytes(event) : 0);
}

static void put_scales(unsigned char **at, const EventScales *scales) {
  put_real(at, scales->renormalisation);
  put(at, (uint64_t)scales->strong_power, 1);
  put(at, (uint64_t)scales->emission_count, 1);
  for (int side = 0; side < 2; side++)
    put(at, (uint64_t)scales->densities[side].count, 1);
  for (int k = 0; k < scales->emission_count; k++)
    put_real(at, scales->emissions[k]);
  for (const DensityFactors *beam = scales->densities; beam < scales->densities + 2; beam++)
    for (int k = 0; k < beam->count; k++) {
      put(at, (uint64_t)beam->pdg[k], 2);
      put_real(at, beam->fraction[k]);
      put_real(at, beam->scale[k]);
    }
}

static void put_event(const Model *model, unsigned char **at, const Event *event) {
  put_real(at, event->weight);
  put_real(at, event->scale);
  put_real(at, event->alpha_s);
  const int marks =
      (has_scales(event) ? HAS_SCALES : 0) | (has_merging_scales(event) ? HAS_MERGING_SCALES : 0);
  put(at, (uint64_t)(event->leg_count | marks), 1);
  put(at, (uint64_t)event->resonance_count, 1);
  for (const EventLeg *leg = event->legs; leg < event->legs + event->leg_count; leg++) {
    put_identity(model, at, leg->pdg, leg->tags);
    put(at, (uint64_t)leg->helicity, 1);
    put_real(at, leg->mass);
    for (int k = 0; k < 4; k++)
      put_real(at, leg->momentum[k]);
  }
  for (int k = 0; k < event->resonance_count; k++) {
    put_identity(model, at, event->resonances[k].pdg, event->resonances[k].tags);
    put(at, event->resonances[k].legs, leg_set_bytes(event));
  }
  if (has_scales(event))
    put_scales(at, &event->scales);
  for (int leg = 2; has_merging_scales(event) && leg < event->leg_count; leg++)
    put_real(at, event->legs[leg].merging_scale);
}

static void put_shares(unsigned char **at, const Round *round) {
  put(at, (uint64_t)round->share_count, 1);
  for (const Share *share = round->shares; share < round->shares + round->share_count; share++) {
    put_real(at, share->sigma);
    put_real(at, share->variance);
    put_real(at, share->absolute);
  }
  for (uint64_t k = 0; k < round->count; k++)
    put(at, (uint64_t)round->events[k].process, 1);
}

size_t round_pack(const Model *model, const Round *round, unsigned char *bytes) {
  if (bytes) {
    put(&bytes, round->count, 8);
    put_real(&bytes, round->estimate.sigma);
    put_real(&bytes, round->estimate.variance);
    put(&bytes, round->estimate.trials, 8);
    put(&bytes, round->estimate.passed, 8);
  }
  size_t size = ROUND_BYTES;
  for (uint64_t k = 0; k < round->count; k++) {
    size += packed_event_bytes(&round->events[k]);
    if (bytes)
      put_event(model, &bytes, &round->events[k]);
  }
  if (!round->share_count)
    return size;
  if (bytes)
    put_shares(&bytes, round);
  return size + 1 + (size_t)round->share_count * SHARE_BYTES + round->count;
}

static uint64_t get(const unsigned char **at, int width) {
  *at += width;
  return number_unpack(width, *at - width);
}

static int get_signed(const unsigned char **at, int width) {
  const int sign = 1 << (8 * width - 1);
  return ((int)get(at, width) ^ sign) - sign;
}

static double get_real(const unsigned char **at) {
  const uint64_t bits = get(at, 8);
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static bool get_identity(const Model *model, const unsigned char **at, int *pdg, int tags[2]) {
  *pdg = get_signed(at, 2);
  if (*pdg - FIRST_NUMBERED < model->particle_count)
    *pdg = model->particles[*pdg - FIRST_NUMBERED].pdg;
  tags[0] = get_signed(at, 2);
  tags[1] = get_signed(at, 2);
  return model_particle_of_pdg(model, *pdg) != NO_PARTICLE;
}

static bool get_scales(const unsigned char **at, const unsigned char *end, EventScales *scales) {
  if (end - *at < SCALES_BYTES)
    return false;
  scales->renormalisation = get_real(at);
  scales->strong_power = get_signed(at, 1);
  scales->emission_count = (int)get(at, 1);
  for (int side = 0; side < 2; side++)
    scales->densities[side].count = (int)get(at, 1);
  if (scales->emission_count > MAX_LEGS || scales->densities[0].count > MAX_LEGS ||
      scales->densities[1].count > MAX_LEGS || (size_t)(end - *at) < factor_bytes(scales))
    return false;
  for (int k = 0; k < scales->emission_count; k++)
    scales->emissions[k] = get_real(at);
  for (DensityFactors *beam = scales->densities; beam < scales->densities + 2; beam++)
    for (int k = 0; k < beam->count; k++) {
      beam->pdg[k] = get_signed(at, 2);
      beam->fraction[k] = get_real(at);
      beam->scale[k] = get_real(at);
    }
  return true;
}

static bool get_merging_scales(const unsigned char **at, const unsigned char *end, Event *event) {
  if ((size_t)(end - *at) < merging_bytes(event))
    return false;
  for (int leg = 2; leg < event->leg_count; leg++)
    event->legs[leg].merging_scale = get_real(at);
  return true;
}

static bool get_event(const Model *model, const unsigned char **at, const unsigned char *end,
                      Event *event) {
  if (end - *at < EVENT_BYTES)
    return false;
  event->process = 0;
  event->scales.renormalisation = 0;
  event->weight = get_real(at);
  event->scale = get_real(at);
  event->alpha_s = get_real(at);
  const int marks = (int)get(at, 1);
  event->leg_count = marks & LEG_COUNT_BITS;
  event->resonance_count = (int)get(at, 1);
  if (event->leg_count < 3 || event->leg_count > MAX_LEGS ||
      event->resonance_count > MAX_RESONANCES || (size_t)(end - *at) < particle_bytes(event))
    return false;
  for (EventLeg *leg = event->legs; leg < event->legs + event->leg_count; leg++) {
    if (!get_identity(model, at, &leg->pdg, leg->tags))
      return false;
    leg->helicity = get_signed(at, 1);
    leg->merging_scale = 0;
    leg->mass = get_real(at);
    for (int k = 0; k < 4; k++)
      leg->momentum[k] = get_real(at);
  }
  for (int k = 0; k < event->resonance_count; k++) {
    if (!get_identity(model, at, &event->resonances[k].pdg, event->resonances[k].tags))
      return false;
    event->resonances[k].legs = (unsigned)get(at, leg_set_bytes(event));
  }
  return (!(marks & HAS_SCALES) || get_scales(at, end, &event->scales)) &&
         (!(marks & HAS_MERGING_SCALES) || get_merging_scales(at, end, event));
}

static bool get_shares(const unsigned char *at, const unsigned char *end, Round *round) {
  round->share_count = (int)get(&at, 1);
  if (round->share_count > MAX_PROCESSES ||
      (size_t)(end - at) != (size_t)round->share_count * SHARE_BYTES + round->count)
    return false;
  for (Share *share = round->shares; share < round->shares + round->share_count; share++) {
    share->sigma = get_real(&at);
    share->variance = get_real(&at);
    share->absolute = get_real(&at);
  }
  for (uint64_t k = 0; k < round->count; k++) {
    round->events[k].process = (int)get(&at, 1);
    if (round->events[k].process >= round->share_count)
      return false;
  }
  return true;
}

size_t round_unpacked_size(Bytes packed) {
  if (packed.size < ROUND_BYTES)
    return 0;
  const uint64_t count = number_unpack(8, packed.data);
  return count > packed.size / EVENT_BYTES ? 0 : sizeof(Round) + count * sizeof(Event);
}

bool round_unpack(const Model *model, Bytes packed, Round *round) {
  const unsigned char *at = packed.data, *end = at + packed.size;
  round->count = get(&at, 8);
  round->estimate.sigma = get_real(&at);
  round->estimate.variance = get_real(&at);
  round->estimate.trials = get(&at, 8);
  round->estimate.passed = get(&at, 8);
  for (uint64_t k = 0; k < round->count; k++)
    if (!get_event(model, &at, end, &round->events[k]))
      return false;
  round->share_count = 0;
  return at == end || get_shares(at, end, round);
}
