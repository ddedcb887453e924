/* Reads a process string into a tree of reactions, as it is written.
 *
 *   chain    = reaction {"," (reaction | "(" chain ")")}
 *   reaction = particle [particle] ">" particle {particle} {option}
 *   option   = "/" particle {particle} | order ("=" | "<=" | "==" | ">") number | "@" number
 *   order    = "QCD" | "QED" | "WEIGHTED"
 *
 * A label may stand wherever a particle does. */
#ifndef SIGMAKIN_PROCESS_SYNTAX_H
#define SIGMAKIN_PROCESS_SYNTAX_H

#include "process/labels.h"

enum { MAX_PROCESS_TEXT = 400, NO_REACTION = -1 };

typedef enum { ORDER_QCD, ORDER_QED, ORDER_WEIGHTED, ORDER_KINDS } OrderKind;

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
  const Label *label[MAX_LEGS]; /* NULL, or what stands in place of the particle */
  OrderBound order[ORDER_KINDS];
  unsigned excluded; /* as written, without antiparticles */
} Reaction;

typedef struct {
  int count;
  Reaction reactions[MAX_STAGES]; /* the core first */
} Syntax;

extern const char *const order_names[ORDER_KINDS];

/* `labels` must outlive the syntax. With NULL, labels are refused. */
sk_status syntax_read(const char *text, const Labels *labels, Syntax *syntax, sk_error *error);

/* Reads `name ["="] particle {particle} ["/" particle {particle}]`. */
sk_status syntax_read_label(const char *text, const Labels *labels, Label *label, sk_error *error);

/* A bit for each particle that may stand at a place of the reaction. */
static inline unsigned syntax_choices(const Reaction *reaction, int place) {
  const Label *label = reaction->label[place];
  return label ? label->particles : 1U << reaction->particle[place];
}

/* Fails with the reason, and under it the string with carets at the token. */
sk_status syntax_refuse(Token token, const char *reason, sk_error *error);

/* Fails for a process of at least `legs` legs. */
sk_status syntax_refuse_legs(int legs, sk_error *error);

#endif
