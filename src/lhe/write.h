/* Writes the text of a Les Houches event file, version 3.0: the preamble, each event, and
 * LHE_ENDING. */
#ifndef SIGMAKIN_LHE_WRITE_H
#define SIGMAKIN_LHE_WRITE_H

#include "lhe/event.h"

/* The cross section in pb is the mean or the sum of the events' weights, or an ordinary event has
 * the weight 1. These are in the order of the option's choices. */
typedef enum { NORM_AVERAGE, NORM_SUM, NORM_UNITY } EventNorm;

typedef struct {
  int pdg;
  int lhapdf_id; /* 0 if there is none */
  double energy;
} BeamLine;

/* The line of <init> for the events with one process number. */
typedef struct {
  double sigma, error;   /* pb */
  double largest_weight; /* as the events have it */
  int number;
} InitLine;

typedef struct {
  const char *commands;           /* MadGraph's define and generate lines */
  const char *run_card;           /* lines of the form "value = name" */
  const char *settings, *results; /* lines of the form "name = value" */
  const char *card;               /* NULL, or the parameters as a card with decay tables */
  const Parameters *parameters;
  ParticleSet particles; /* those that events may list */
  BeamLine beams[2];
  const InitLine *lines;
  int line_count;
  uint64_t events;
  EventNorm norm;
  const char *weights; /* NULL, or the content of <initrwgt> */
} Preamble;

/* Writes the preamble, which is the header and <init>. The caller frees the text. */
sk_status write_preamble(const Preamble *preamble, char **text, sk_error *error);

/* An event's further weights. */
typedef struct {
  int count;
  const char *const *ids; /* which need no escapes in XML */
  const double *ratios;   /* to the event's own weight */
  /* Whether the event's scales are written, as <mgrwt>, and the product of the alpha_s's and
   * densities at those scales. */
  bool has_scales;
  double product;
} WeightRow;

/* Room for an event without further weights. <scales> takes two lines' worth, and <mgrwt> seven. */
enum {
  MOST_LINE_BYTES = 192,
  MOST_EVENT_BYTES = (MAX_LEGS + MAX_RESONANCES + 11) * MOST_LINE_BYTES
};

/* Room for an event that has weights with these ids. */
size_t write_event_bytes(const char *const *ids, int count);

/* Writes one <event> element without a final NUL, and returns its length. `number` is its IDPRUP,
 * and `unit` the weight in the file of an event whose own weight is 1. `weights` may be NULL. */
size_t write_event(const Event *event, int number, double unit, double alpha_qed,
                   const WeightRow *weights, char *text);

#define LHE_ENDING "</LesHouchesEvents>\n"

#endif
