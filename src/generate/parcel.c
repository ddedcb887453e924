/* A parcel's bytes are the size of its block, and then its parts in the order of their fields. */
#include "generate/parcel.h"

#include "generate/files/checkpoint.h"

#include <stdlib.h>
#include <string.h>

static size_t block_offset(const Round *round) {
  return sizeof(size_t) + sizeof *round + round->count * sizeof(EventDigest);
}

static bool fits_form(const BlockMaker *maker, const Round *round) {
  for (uint64_t k = 0; k < round->count; k++)
    if (!form_fits(maker->form, event_digest(&round->events[k]).particles))
      return false;
  return true;
}

sk_status parcel_pack(const Model *model, const BlockMaker *maker, int thread, Bytes *made,
                      sk_error *error) {
  Round *round = made->data;
  size_t block_size = 0;
  if (maker && fits_form(maker, round)) {
    TRY(block_make(maker, thread, round->events, round->count, error));
    block_size = block_of(maker, thread)->size;
  }
  const size_t record_offset = block_offset(round) + block_size;
  const size_t size = record_offset + checkpoint_make_record(model, round, NULL);
  size_t *parcel = malloc(size);
  if (!parcel)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  *parcel = block_size;
  EventDigest *digests = mempcpy(parcel + 1, round, sizeof *round);
  for (uint64_t k = 0; k < round->count; k++)
    digests[k] = event_digest(&round->events[k]);
  if (block_size)
    memcpy(digests + round->count, block_of(maker, thread), block_size);
  checkpoint_make_record(model, round, (unsigned char *)parcel + record_offset);
  free(round);
  *made = (Bytes){parcel, size};
  return SK_OK;
}

Parcel parcel_open(Bytes bytes) {
  const size_t *block_size = bytes.data;
  const Round *round = (const Round *)(block_size + 1);
  char *block = (char *)bytes.data + block_offset(round);
  return (Parcel){round,
                  (const EventDigest *)(round + 1),
                  *block_size ? (Block *)block : NULL,
                  {block + *block_size, bytes.size - block_offset(round) - *block_size}};
}
