/* How a set of parton densities lies in one flat table of doubles. No pointers, so that a GPU can
 * take a copy. */
#ifndef SIGMAKIN_PDF_GRID_H
#define SIGMAKIN_PDF_GRID_H

/* A cell is the interval between two knots. Its record starts with these numbers. */
enum { PDF_CELL_LOG, PDF_CELL_INVERSE_WIDTH, PDF_CELL_DATA };

/* The rest of a cell in x or Q^2: where the row below it lies among the values, and half its width
 * over that of each neighbour, which is 0 at the end of a subgrid. */
enum { PDF_CELL_OFFSET = PDF_CELL_DATA, PDF_CELL_BELOW, PDF_CELL_ABOVE };

/* The rest of a cell of alpha_s is four coefficients. */
enum { PDF_CELL_NUMBERS = PDF_CELL_DATA + 4 };

typedef struct {
  double least, most;
  unsigned edges;   /* where each cell's lower knot is, then infinities up to a power of two */
  unsigned half;    /* of that power */
  unsigned records; /* where the cells' records are */
} PdfAxis;

typedef enum {
  PDF_NO_ALPHA_S,
  PDF_ALPHA_S_CUBIC,   /* a cubic in each cell */
  PDF_ALPHA_S_ANALYTIC /* a cell for each number of flavours, with log(Lambda^2) and the betas */
} PdfAlphaS;

/* What a density is outside the grid: continued, frozen at the edge, or not to be asked for. */
typedef enum { PDF_CONTINUATION, PDF_NEAREST, PDF_ERROR } PdfExtrapolator;

enum { PDF_MOST_CODE = 25, PDF_MOST_FLAVOURS = 255 };

typedef struct {
  PdfAxis x, q2, alpha_s;
  /* The values are [x][Q][flavour], with a border of zeros in x and Q. */
  unsigned values, x_stride, q_stride;
  int alpha_s_kind;     /* a PdfAlphaS */
  int alpha_s_loops;    /* of the analytic form */
  double alpha_s_power; /* of Q^2, below the first knot */
  double least_value;   /* from ForcePositive */
  /* The knots next to the least x and the most Q^2, from which the continuation has its slopes. */
  double second_x, penultimate_q2;
  int extrapolator; /* a PdfExtrapolator */
  /* 1 + the flavour's place, by PDG code + PDF_MOST_CODE; 0 if the set lacks it. */
  unsigned char column[2 * PDF_MOST_CODE + 1];
} PdfGrid;

#endif
