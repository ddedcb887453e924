/* Reads a Les Houches event file, plain or gzipped, a block of whole events at a time. A block
 * keeps the file's own bytes, and says where more weights would go. */
#ifndef SIGMAKIN_LHE_READ_H
#define SIGMAKIN_LHE_READ_H

#include "sigmakin.h"
#include "support/arena.h"

enum { LHE_BLOCK_BYTES = 2 << 20 };

enum { LHE_INCOMING = -1, LHE_OUTGOING = 1, LHE_RESONANCE = 2 };

typedef struct {
  int pdg, status;
  int mother;         /* the first one's place in the event, or -1 */
  double momentum[4]; /* E px py pz */
  double mass, spin;
} LheParticle;

/* The end of an element's content, in a block's bytes. */
typedef struct {
  enum {
    SLOT_ABSENT,  /* there is no such element; `at` is where it would start */
    SLOT_EMPTY,   /* it is written <name/>; `at` is the slash */
    SLOT_PRESENT, /* `at` is the start of its closing tag */
  } kind;
  size_t at;
} LheSlot;

typedef struct {
  uint64_t number, line; /* both from 1 */
  int process;           /* IDPRUP */
  double weight, alpha_s;
  double trials;    /* Sherpa's attribute: 0 if the event has none, and NaN if it is no count */
  int first, count; /* of the block's particles */
  LheSlot rwgt;
} LheEvent;

/* All up to </init>. Its bytes start the first block. */
typedef struct {
  size_t bytes;
  const char *line_end;
  LheSlot header, initrwgt; /* an absent <initrwgt> has no place of its own */
  bool has_hadron_beam;
  int weighting;   /* IDWTUP */
  int processes;   /* NPRUP */
  double sigma_pb; /* the sum over the processes; NaN if the file has a placeholder */
  /* The text of <MGVersion>, <MG5ProcCard>, <MGRunCard> and <sigmakin>, or NULL. */
  const char *version, *commands, *run_card, *settings;
} LheHead;

typedef struct {
  const char *data;
  size_t bytes; /* 0 past the file's end */
  ARRAY(LheEvent) events;
  ARRAY(LheParticle) particles;
} LheBlock;

typedef struct LheReader LheReader;

/* The reader must be closed also after a failure. `path` and `arena` must outlive it.
 * Reading needs the C locale. */
sk_status lhe_open(Arena *arena, const char *path, size_t block_bytes, LheReader **opened,
                   sk_error *error);
void lhe_close(LheReader *reader);

/* The block lasts until the next call. */
sk_status lhe_next(LheReader *reader, const LheBlock **block, sk_error *error);

/* Complete once there has been a block. */
const LheHead *lhe_head(const LheReader *reader);

/* The share of the file that has been read; of a pipe, 0 until its end. */
double lhe_progress(const LheReader *reader);

#endif
