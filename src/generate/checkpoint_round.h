/* A round as bytes that are the same on every machine. */
#ifndef SIGMAKIN_GENERATE_CHECKPOINT_ROUND_H
#define SIGMAKIN_GENERATE_CHECKPOINT_ROUND_H

#include "generate/generator.h"

/* Unsigned and little-endian, of `width` bytes. */
void number_pack(uint64_t number, int width, unsigned char *bytes);
uint64_t number_unpack(int width, const unsigned char *bytes);

/* Returns the size. With NULL for `bytes`, does nothing else. */
size_t round_pack(const Round *round, unsigned char *bytes);

/* The memory that unpacking needs; 0 if the bytes cannot be a round. */
size_t round_unpacked_size(Bytes packed);
bool round_unpack(const Model *model, Bytes packed, Round *round);

#endif
