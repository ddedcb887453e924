/* A block is the events of one round as they lie in the event file: with their further weights,
 * formatted and compressed. Any thread of any rank can make one, and the first rank only appends
 * it. Its bytes depend on nothing but its events and the file's form. */
#ifndef SIGMAKIN_GENERATE_FILES_BLOCKS_H
#define SIGMAKIN_GENERATE_FILES_BLOCKS_H

#include "generate/files/event_weights.h"
#include "lhe/hdf5.h"
#include "system/gzip.h"

typedef enum { FILE_TEXT, FILE_GZIP, FILE_HDF5 } FileKind;

typedef struct {
  FileKind kind;
  int particles; /* in HDF5, the rows of each event */
  double unit;   /* the weight that an ordinary event has in the file */
} FileForm;

/* It has no pointer, so that it can be sent to another rank. The bytes for the file follow the
 * shifts; in HDF5, those are the rows of the events and then those of their particles. */
typedef struct {
  size_t size; /* of the whole block */
  uint64_t events;
  GzipPiece piece;    /* only for gzip */
  uint64_t undefined; /* these two are as in a WeightTable */
  double shifts[];
} Block;

/* What one thread works in. */
typedef struct {
  Bytes block; /* with its capacity */
  char *text;  /* of a batch, before it is compressed */
} BlockRoom;

/* It starts as all zeros. */
typedef struct {
  EventWeights weights;
  BlockRoom *rooms; /* one for each of the weights' threads */
  FileForm form;
  Hdf5Layout layout;
  double alpha_qed;
  int numbers[MAX_PROCESSES]; /* by process, as its events state it */
} BlockMaker;

/* Loads what the further weights need, unless that is done. */
sk_status block_maker_open(BlockMaker *maker, sk_collision *collision, sk_error *error);
void block_maker_set_form(BlockMaker *maker, const sk_collision *collision, FileForm form);
void block_maker_close(BlockMaker *maker);

/* Whether the form has room for an event with so many legs and resonances. */
static inline bool form_fits(FileForm form, int particles) {
  return form.kind != FILE_HDF5 || particles <= form.particles;
}

/* Makes the block that block_of then gives, until the thread's next. */
sk_status block_make(const BlockMaker *maker, int thread, const Event *events, size_t count,
                     sk_error *error);

static inline Block *block_of(const BlockMaker *maker, int thread) {
  return maker->rooms[thread].block.data;
}

static inline Bytes block_contents(const BlockMaker *maker, Block *block) {
  char *start = (char *)(block->shifts + maker->weights.ids.count);
  return (Bytes){start, block->size - (size_t)(start - (char *)block)};
}

#endif
