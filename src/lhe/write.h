/* Writes the text of a Les Houches event file, version 3.0: the preamble, each event, and
 * LHE_ENDING. The mean of the events' weights is the cross section. */
#ifndef SIGMAKIN_LHE_WRITE_H
#define SIGMAKIN_LHE_WRITE_H

#include "lhe/event.h"

typedef struct {
  int pdg;
  int lhapdf_id; /* 0 if there is none */
  double energy;
} BeamLine;

/* The line of <init> for the events with one process number. */
typedef struct {
  double sigma, error, largest_weight; /* pb */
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
} Preamble;

/* Writes the preamble, which is the header and <init>. The caller frees the text. */
sk_status write_preamble(const Preamble *preamble, char **text, sk_error *error);

enum {
  MOST_LINE_BYTES = 192,
  MOST_EVENT_BYTES = (MAX_LEGS + MAX_RESONANCES + 2) * MOST_LINE_BYTES
};

/* Writes one <event> element without a final NUL, and returns its length. `number` is its
 * IDPRUP, and `unit` the weight in
 * pb of an event whose own weight is 1. */
size_t write_event(const Event *event, int number, double unit, double alpha_qed,
                   char text[MOST_EVENT_BYTES]);

#define LHE_ENDING "</LesHouchesEvents>\n"

#endif
