/* Converts a round to and from the bytes of a checkpoint, which are the same on every machine. */
#ifndef SIGMAKIN_GENERATE_FILES_CHECKPOINT_ROUND_H
#define SIGMAKIN_GENERATE_FILES_CHECKPOINT_ROUND_H

#include "generate/files/round.h"

/* Write and read an unsigned little-endian number of `width` bytes. */
void number_pack(uint64_t number, int width, unsigned char *bytes);
uint64_t number_unpack(int width, const unsigned char *bytes);

/* Packs a round into `bytes`, and returns its size. If `bytes` is NULL, it only returns the
 * size. */
size_t round_pack(const Model *model, const Round *round, unsigned char *bytes);

/* Returns the memory that the unpacked round needs, or 0 if the bytes cannot be a round. */
size_t round_unpacked_size(Bytes packed);
/* Returns false if the bytes are malformed, or name a particle that the model lacks. */
bool round_unpack(const Model *model, Bytes packed, Round *round);

#endif
