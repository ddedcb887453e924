/* Reads a process string into a tree of reactions, as it is written.
 *
 *   chain    = reaction {"," (reaction | "(" chain ")")}
 *   reaction = leg [leg] ">" [required ">"] leg {leg} {option}
 *   leg      = particle ["{" helicities "}"]
 *   required = particle {particle} {"|" particle {particle}}
 *   option   = ("/" | "$" | "$$") particle {particle} | "@" number
 *            | order ["^2"] ("=" | "<=" | "==" | ">") number
 *   order    = one of the model's, such as "QCD" | "WEIGHTED"
 *
 * A label may stand wherever a particle does, except among the required ones. */
#ifndef SIGMAKIN_PROCESS_SYNTAX_H
#define SIGMAKIN_PROCESS_SYNTAX_H

#include "process/labels.h"
#include "process/process.h"

enum { MAX_PROCESS_TEXT = 400, NO_REACTION = -1 };

/* A reaction's orders go by their slots (orders.h), and WEIGHTED comes after them all. */
enum { ORDER_WEIGHTED = MAX_ORDERS, ORDER_KINDS };

typedef struct {
  const char *text;
  size_t start, length;
} Token;

typedef struct {
  bool given;
  int least, most;
} OrderBound;

typedef struct {
  Token first;
  int owner; /* the reaction whose product decays here; NO_REACTION for the core */
  int count, incoming;
  int particle[MAX_LEGS];
  const Label *label[MAX_LEGS]; /* the label in place of each particle, or NULL */
  TrackedOrders tracked;
  OrderBound order[ORDER_KINDS], squared[ORDER_KINDS];
  unsigned helicities[MAX_LEGS];
  SChannels s_channels;
  ParticleSet excluded; /* as written, without antiparticles */
} Reaction;

typedef struct {
  const Model *model;
  int count;
  Reaction reactions[MAX_STAGES]; /* the core first */
} Syntax;

/* Parses a process string. `labels` must outlive the result. If it is NULL, the string may have no
 * labels. */
sk_status syntax_read(const Model *model, const char *text, const Labels *labels, Syntax *syntax,
                      sk_error *error);

/* Refuses "$", whose veto no job applies. Unless `takes_selections` is true, it also refuses
 * squared orders, polarised legs and the other conditions on s-channels. `job` ends the sentence
 * "... are not supported in". */
sk_status syntax_check_for_job(const Syntax *syntax, const char *job, bool takes_selections,
                               sk_error *error);

/* Adds or replaces a label. `text` is what follows MadGraph's "define", such as "q = j b b~ / g",
 * where the "=" may be left out. A refused one leaves the labels as they were. */
sk_status syntax_define_label(const Model *model, const char *text, Labels *labels,
                              sk_error *error);

/* Returns the particles that may stand at a position in the reaction: those of its label, or the
 * one that it names. */
static inline ParticleSet syntax_choices(const Reaction *reaction, int place) {
  const Label *label = reaction->label[place];
  return label ? label->particles : particle_set_of(reaction->particle[place]);
}

/* Fails with the reason, and under it the string with carets at the token. */
sk_status syntax_refuse(Token token, const char *reason, sk_error *error);

/* Returns the error for a process that has too many legs, at least `legs`. */
sk_status syntax_refuse_legs(int legs, sk_error *error);

#endif
