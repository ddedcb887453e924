/* Random numbers, RAMBO and statistics in SIMD vectors. Every vector width gives the same bits. */
#ifndef SIGMAKIN_BACKEND_HOST_VECTORS_H
#define SIGMAKIN_BACKEND_HOST_VECTORS_H

#include "backend/tally.h"
#include "rambo/rambo.h"

/* The events that a thread takes at a time: a multiple of every page size and of GROUP_EVENTS. */
enum { GRAIN_EVENTS = 256 };

typedef struct {
  /* These two handle as many events as fill whole vectors, and return that number. */
  u64 (*random)(Paged random, u64 events, u64 seed, u64 first_event);
  u64 (*rambo)(const RamboSetup *setup, Paged random, Paged momenta, double *log_weights,
               u64 events);
  /* `numbers` has one number for each event. */
  Tally (*tally)(Paged numbers, u64 first, u64 end);
} HostVectors;

extern const HostVectors host_vectors_128, host_vectors_256, host_vectors_512;

/* The functions for `arch` if this CPU has that instruction set, and else for its widest one. */
const HostVectors *host_vectors(const char *arch);

/* These handle all events, the remainder too, on the calling thread. `random` holds doubles. */
void vectors_random(const HostVectors *vectors, Paged random, u64 events, u64 seed,
                    u64 first_event);
void vectors_rambo(const HostVectors *vectors, const RamboSetup *setup, Paged random, Paged momenta,
                   double *log_weights, u64 events);

#endif
