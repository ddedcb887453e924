/* Packs and unpacks rounds. All numbers are little-endian, and an event takes only the bytes that
 * its particles need. A round that has shares ends with them, and with each event's process. */
#include "generate/checkpoint_round.h"

#include <endian.h>
#include <string.h>

enum { ROUND_BYTES = 40, EVENT_BYTES = 26, LEG_BYTES = 47, RESONANCE_BYTES = 7, SHARE_BYTES = 24 };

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

static size_t particle_bytes(const Event *event) {
  return (size_t)event->leg_count * LEG_BYTES + (size_t)event->resonance_count * RESONANCE_BYTES;
}

static void put_event(const Model *model, unsigned char **at, const Event *event) {
  put_real(at, event->weight);
  put_real(at, event->scale);
  put_real(at, event->alpha_s);
  put(at, (uint64_t)event->leg_count, 1);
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
    put(at, event->resonances[k].legs, 1);
  }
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
    size += EVENT_BYTES + particle_bytes(&round->events[k]);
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

static bool get_event(const Model *model, const unsigned char **at, const unsigned char *end,
                      Event *event) {
  if (end - *at < EVENT_BYTES)
    return false;
  event->process = 0;
  event->weight = get_real(at);
  event->scale = get_real(at);
  event->alpha_s = get_real(at);
  event->leg_count = (int)get(at, 1);
  event->resonance_count = (int)get(at, 1);
  if (event->leg_count < 3 || event->leg_count > MAX_LEGS ||
      event->resonance_count > MAX_RESONANCES || (size_t)(end - *at) < particle_bytes(event))
    return false;
  for (EventLeg *leg = event->legs; leg < event->legs + event->leg_count; leg++) {
    if (!get_identity(model, at, &leg->pdg, leg->tags))
      return false;
    leg->helicity = get_signed(at, 1);
    leg->mass = get_real(at);
    for (int k = 0; k < 4; k++)
      leg->momentum[k] = get_real(at);
  }
  for (int k = 0; k < event->resonance_count; k++) {
    if (!get_identity(model, at, &event->resonances[k].pdg, event->resonances[k].tags))
      return false;
    event->resonances[k].legs = (unsigned)get(at, 1);
  }
  return true;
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
