/* Reads a process string into a tree of reactions, as it is written.
 *
 *   chain    = reaction {"," (reaction | "(" chain ")" | "(" reaction ")" {option})}
 *   reaction = leg [leg] ">" [required ">"] leg {leg} {option}
 *   leg      = [digit] particle ["{" helicities "}"]
 *   required = particle {particle} {"|" particle {particle}}
 *   option   = ("/" | "$" | "$$") particle {particle} | "@" number
 *            | order ["^2"] ("=" | "<=" | "==" | ">") number
 *   order    = one of the model's, such as "QCD" | "WEIGHTED"
 *
 * A particle is a name, a PDG code or a label. A digit repeats it, as in "2j". */
#ifndef SIGMAKIN_PROCESS_SYNTAX_H
#define SIGMAKIN_PROCESS_SYNTAX_H

#include "process/labels.h"
#include "process/process.h"

enum { MAX_PROCESS_TEXT = 400, NO_REACTION = -1, NO_NUMBER = -1 };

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

struct Syntax {
  const Model *model;
  int number; /* after "@", or NO_NUMBER */
  int count;
  Reaction reactions[MAX_STAGES]; /* the core first */
};

/* Parses a process string. `labels` must outlive the result. If it is NULL, the string may have no
 * labels. */
sk_status syntax_read(const Model *model, const char *text, const Labels *labels, Syntax *syntax,
                      sk_error *error);

/* Replaces each label among the legs with its only particle, and refuses one that has several. */
sk_status syntax_remove_labels(Syntax *syntax, sk_error *error);

/* Adds or replaces a label. `text` is what follows MadGraph's "define", such as "q = j b b~ / g"
 * or "v = a | z", where the "=" may be left out. A refused one leaves the labels as they were. */
sk_status syntax_define_label(const Model *model, const char *text, Labels *labels,
                              sk_error *error);

/* Returns the particles that may stand at a position in the reaction: those of its label, or the
 * one that it names. */
static inline ParticleSet syntax_choices(const Reaction *reaction, int place) {
  const Label *label = reaction->label[place];
  return label ? label->particles : particle_set_of(reaction->particle[place]);
}

static inline bool reaction_has_squared_orders(const Reaction *reaction) {
  bool given = false;
  for (int kind = 0; kind < ORDER_KINDS; kind++)
    given |= reaction->squared[kind].given;
  return given;
}

/* Fails with the reason, and under it the string with carets at the token. */
sk_status syntax_refuse(Token token, const char *reason, sk_error *error);

/* Returns the error for a process that has too many legs, at least `legs`. */
sk_status syntax_refuse_legs(int legs, sk_error *error);

#endif
