/* A parcel is a finished round on its way from the thread that made it to the files. It holds all
 * that the totals and the files need, ready to be written, so that little work is left for the part
 * that takes turns. */
#ifndef SIGMAKIN_GENERATE_PARCEL_H
#define SIGMAKIN_GENERATE_PARCEL_H

#include "generate/files/blocks.h"
#include "generate/totals.h"

typedef struct {
  const Round *round; /* without its events */
  const EventDigest *digests;
  Block *block; /* or NULL */
  Bytes record; /* for the checkpoint */
} Parcel;

/* Replaces a round by the bytes of its parcel. That has a block if `maker` is not NULL, and its
 * form fits the events. */
sk_status parcel_pack(const Model *model, const BlockMaker *maker, int thread, Bytes *made,
                      sk_error *error);
Parcel parcel_open(Bytes bytes);

#endif
