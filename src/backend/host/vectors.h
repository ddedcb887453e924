/* Random numbers, RAMBO and statistics in a CPU's vectors. Every width gives the same bits. */
#ifndef SIGMAKIN_BACKEND_HOST_VECTORS_H
#define SIGMAKIN_BACKEND_HOST_VECTORS_H

#include "backend/tally.h"
#include "rambo/rambo.h"

/* A multiple of every page and of every group of vectors. */
enum { RUN_EVENTS = 256 };

typedef struct {
  /* These two take the events that fill whole vectors within pages, and return their number. */
  u64 (*random)(Paged random, u64 events, u64 seed, u64 first_event);
  u64 (*rambo)(const RamboSetup *setup, Paged random, Paged momenta, double *log_weights,
               u64 events);
  /* Of an array with one number an event. */
  Tally (*tally)(Paged numbers, u64 first, u64 end);
} HostVectors;

extern const HostVectors host_vectors_128, host_vectors_256, host_vectors_512;

/* Those of `arch` if that is an instruction set of this CPU, and else its widest. */
const HostVectors *host_vectors(const char *arch);

/* All events, on the calling thread. The random numbers are doubles. */
void vectors_random(const HostVectors *vectors, Paged random, u64 events, u64 seed,
                    u64 first_event);
void vectors_rambo(const HostVectors *vectors, const RamboSetup *setup, Paged random, Paged momenta,
                   double *log_weights, u64 events);

#endif
