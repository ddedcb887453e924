/* Reads a Les Houches event file, plain or gzipped, in blocks of whole events.
 *
 * A block has the parsed events, and also the file's own bytes with the points at which new weights
 * can be inserted. weights.h can therefore copy a file without changing anything else in it. A
 * caller opens the file, and calls lhe_next until it returns an empty block. The first block starts
 * with the header and <init>, which lhe_head describes. */
#ifndef SIGMAKIN_LHE_READ_H
#define SIGMAKIN_LHE_READ_H

#include "sigmakin.h"
#include "support/arena.h"

enum { LHE_BLOCK_BYTES = 2 << 20 };

enum { LHE_INCOMING = -1, LHE_OUTGOING = 1, LHE_RESONANCE = 2 };

typedef struct {
  int pdg, status;
  int mother;         /* the index of its first mother in the event, or -1 */
  double momentum[4]; /* E px py pz */
  double mass, spin;
} LheParticle;

/* Where more content can be added to an element, as an offset into a block's bytes. */
typedef struct {
  enum {
    TAG_ABSENT,  /* there is no such element; `at` is where it would start */
    TAG_EMPTY,   /* it is written <name/>; `at` is the slash */
    TAG_PRESENT, /* `at` is the start of its closing tag */
  } kind;
  size_t at;
} InsertionPoint;

typedef struct {
  uint64_t number, line; /* both from 1 */
  int process;           /* IDPRUP */
  double weight, alpha_s;
  double trials;    /* Sherpa's attribute: 0 if the event has none, and NaN if it is no count */
  int first, count; /* its range in the block's particles */
  InsertionPoint rwgt;
  size_t weight_at, end; /* the offsets in the block of XWGTUP, and of the byte after </event> */
} LheEvent;

/* What the file says up to </init>. These bytes are the start of the first block. */
typedef struct {
  size_t bytes;
  size_t init_at; /* the offset of what follows the tag <init> */
  const char *line_end;
  InsertionPoint header, initrwgt; /* if <initrwgt> is absent, its `at` means nothing */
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

/* The reader must be closed even if this call fails. `path` and `arena` must outlive it. The thread
 * must be in the C locale while it reads. */
sk_status lhe_open(Arena *arena, const char *path, size_t block_bytes, LheReader **opened,
                   sk_error *error);
void lhe_close(LheReader *reader);

/* Reads the next block, which is valid until the next call. */
sk_status lhe_next(LheReader *reader, const LheBlock **block, sk_error *error);

/* The result is complete once lhe_next has returned a block. */
const LheHead *lhe_head(const LheReader *reader);

/* Returns the fraction of the file that has been read. For a pipe, it is 0 until the end. */
double lhe_progress(const LheReader *reader);

#endif
