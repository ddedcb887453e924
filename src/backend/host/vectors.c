/* Picks the vector width, and finishes in scalar code the events that do not fill a vector. */
#include "backend/host/vectors.h"

#include "backend/host/instruction_set.h"
#include "lanes/philox.h"

const HostVectors *host_vectors(const char *arch) {
  const InstructionSet *set;
  if (instruction_set_find(arch, &set, NULL) != SK_OK || !set->runs_here())
    instruction_set_find("", &set, NULL);
#if defined(__x86_64__)
  if (set->vector_bytes > 16)
    return set->vector_bytes == 64 ? &host_vectors_512 : &host_vectors_256;
#endif
  return &host_vectors_128;
}

void vectors_random(const HostVectors *vectors, Paged random, u64 events, u64 seed,
                    u64 first_event) {
  for (u64 event = vectors->random(random, events, seed, first_event); event < events; event++)
    philox_event(random, event, seed, first_event + event);
}

void vectors_rambo(const HostVectors *vectors, const RamboSetup *setup, Paged random, Paged momenta,
                   double *log_weights, u64 events) {
  for (u64 event = vectors->rambo(setup, random, momenta, log_weights, events); event < events;
       event++)
    rambo_event(setup, random, momenta, log_weights, event);
}
