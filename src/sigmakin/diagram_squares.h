/* Computes the squares of single diagrams (amplitude/diagrams.h) on the host.
 *
 * Only few points of a job need them, so the kernel is not compiled. It is interpreted for several
 * points at once, in double precision. That takes no compiler, and gives the same bits whichever
 * back end computes |M|^2. */
#ifndef SIGMAKIN_SIGMAKIN_DIAGRAM_SQUARES_H
#define SIGMAKIN_SIGMAKIN_DIAGRAM_SQUARES_H

#include "sigmakin/amplitude/diagrams.h"
#include "sigmakin/compiler.h"

enum { DIAGRAM_LANES = 8 };

typedef struct DiagramSquares DiagramSquares;

/* Returns the request for the squares of another request's diagrams, for the interpreter. */
Request request_for_diagrams(const Request *request);

/* The diagrams of a program that was built from such a request. */
const Diagram *program_diagrams(const Program *program);

/* Takes the process, the zeros and the veto from `request`. As in MadEvent, the photon is in the
 * Feynman gauge, and spacelike propagators have no width unless the request's rule keeps it. */
sk_status diagram_squares_create(const Request *request, const Parameters *parameters,
                                 DiagramSquares **squares, sk_error *error);
void diagram_squares_destroy(DiagramSquares *squares);

/* Lists the same diagrams in the same order, without planning their kernel. `count` is 0 if the
 * process has no single diagram that could be computed. */
const Diagram *diagrams_list(Arena *arena, const Request *request, int *count);

int diagram_squares_count(const DiagramSquares *squares);
const Diagram *diagram_squares_diagrams(const DiagramSquares *squares);

/* Returns memory for diagram_squares_run, which the caller frees, or NULL. */
void *diagram_squares_scratch(const DiagramSquares *squares);

typedef struct {
  double momenta[MAX_LEGS][4];
  double alpha_s;
} DiagramPoint;

/* Evaluates from 1 to DIAGRAM_LANES points. The square of diagram d at point k is then element
 * d * DIAGRAM_LANES + k of the result, which lies in `scratch`. It is summed over helicities and
 * not averaged. A single diagram depends on the gauge, and so on the frame of the momenta. Threads
 * may share `squares`, but not `scratch`. */
const double *diagram_squares_run(const DiagramSquares *squares, const DiagramPoint *points,
                                  int count, void *scratch);

#endif
