/* A process with explicit particles, as parsed from one of MadGraph's strings.
 *
 * A Process is a list of external legs, divided into stages: the core and each decay. The products
 * of a decay take their parent's place among the legs, so
 *
 *   g g > t t~, t > b w+
 *
 * has the legs g g b w+ t~, numbered from 0. Stage 0 is the core and holds all five. Stage 1 has
 * the parent t, and holds legs 2 and 3. A set of legs is a bit mask, here 0xc.
 *
 * syntax.h parses the string, subprocesses.h expands labels, and trees.h finds the diagrams. */
#ifndef SIGMAKIN_PROCESS_PROCESS_H
#define SIGMAKIN_PROCESS_PROCESS_H

#include "model/parameters.h"
#include "process/stage.h"
#include "support/legs.h"

enum { MAX_STAGES = MAX_LEGS - 2, CORE_STAGE = 0, PROCESS_TEXT_BYTES = 512 };

/* A Process is part of a Request, which is hashed as bytes, so it must have no padding. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
typedef struct {
  const Model *model;
  int legs, incoming;
  int particle[MAX_LEGS];        /* incoming legs first */
  unsigned helicities[MAX_LEGS]; /* in the frame of the momenta */
  int stage_count;
  Stage stages[MAX_STAGES];      /* a stage comes before its decays */
  int symmetry;                  /* the factor for identical particles and identical decays */
  char text[PROCESS_TEXT_BYTES]; /* with standard names and single spaces */
} Process;
#pragma GCC diagnostic pop

/* Refuses a misspelt or unsupported string, pointing at the fault, and a process that does not
 * conserve one of the charges that the model names. */
sk_status process_parse(const Model *model, const char *text, Process *process, sk_error *error);

/* Like process_parse, but `one_product` also allows a single outgoing particle, as in u u~ > z.
 * Only a hadron beam can make such a process. */
sk_status process_read(const Model *model, const char *text, bool one_product, Process *process,
                       sk_error *error);

/* The same for a string that syntax.h has read, and that has no labels among its legs. */
typedef struct Syntax Syntax;
sk_status process_build(const Syntax *syntax, bool one_product, Process *process, sk_error *error);

/* Returns the innermost stage that holds all of `legs`. With `strictly`, it must hold at least one
 * more leg. */
static inline int process_stage_of(const Process *process, unsigned legs, bool strictly) {
  for (int stage = process->stage_count - 1; stage > CORE_STAGE; stage--) {
    const unsigned held = process->stages[stage].legs;
    if (!(legs & ~held) && !(strictly && legs == held))
      return stage;
  }
  return CORE_STAGE;
}

bool process_is_polarised(const Process *process);

/* Whether its only product is polarised, as in u u~ > z{L}. That particle is at rest, where its
 * spin is taken along +z, so the value depends on which beam brings which parton. */
static inline bool process_has_spin_along_beam(const Process *process) {
  const unsigned outgoing = (1U << process->legs) - (1U << process->incoming);
  return process->legs == process->incoming + 1
             ? process->helicities[process->incoming] != 0
             : process->stage_count > 1 && process->stages[1].legs == outgoing &&
                   process->stages[1].helicities;
}

static inline bool process_has_squared_orders(const Process *process) {
  return process->stages[CORE_STAGE].squared_slots != 0;
}

/* Whether it is only a part of the square of its diagrams' sum. */
static inline bool process_selects_part(const Process *process) {
  return process_is_polarised(process) || process_has_squared_orders(process);
}

static inline const Particle *process_particle(const Process *process, int leg) {
  return &process->model->particles[process->particle[leg]];
}

/* Returns a leg's particle when all legs count as incoming, which for an outgoing leg is its
 * antiparticle. */
static inline int process_crossed_particle(const Process *process, int leg) {
  return leg < process->incoming ? process->particle[leg]
                                 : process_particle(process, leg)->antiparticle;
}

const char *process_leg_name(const Process *process, int leg);
long double process_leg_mass(const Process *process, const Parameters *parameters, int leg);

#endif
