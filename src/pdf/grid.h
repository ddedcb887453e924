/* The layout of a set of parton densities in one flat table of doubles. It uses offsets instead of
 * pointers, so that it can be copied to a GPU. */
#ifndef SIGMAKIN_PDF_GRID_H
#define SIGMAKIN_PDF_GRID_H

/* A cell is the interval between two knots. Its record starts with these numbers. */
enum { PDF_CELL_LOG, PDF_CELL_INVERSE_WIDTH, PDF_CELL_DATA };

/* The record of a cell in x or Q^2 goes on with the offset, among the grid values, of the first of
 * the four knots that it is interpolated from. Then comes half its width divided by that of the
 * cell below, and of the cell above; each is 0 at the end of a subgrid. */
enum { PDF_CELL_OFFSET = PDF_CELL_DATA, PDF_CELL_BELOW, PDF_CELL_ABOVE };

/* The record of a cell of alpha_s goes on with four coefficients. */
enum { PDF_CELL_NUMBERS = PDF_CELL_DATA + 4 };

typedef struct {
  double least, most;
  unsigned edges;   /* offset of the cells' lower knots, padded with infinities to a power of two */
  unsigned half;    /* half that power of two: the first step of the binary search */
  unsigned records; /* offset of the cells' records */
} PdfAxis;

typedef enum {
  PDF_NO_ALPHA_S,
  PDF_ALPHA_S_CUBIC,   /* a cubic in each cell */
  PDF_ALPHA_S_ANALYTIC /* a cell for each number of flavours, with log(Lambda^2) and the betas */
} PdfAlphaS;

/* What happens outside the grid: a density is extrapolated, frozen at the edge, or refused. */
typedef enum { PDF_CONTINUATION, PDF_NEAREST, PDF_ERROR } PdfExtrapolator;

enum { PDF_MOST_CODE = 25, PDF_MOST_FLAVOURS = 255 };

typedef struct {
  PdfAxis x, q2, alpha_s;
  /* The values are [x][Q][flavour], with a border of zeros in x and Q. */
  unsigned values, x_stride, q_stride;
  int alpha_s_kind;     /* a PdfAlphaS */
  int alpha_s_loops;    /* of the analytic form */
  double alpha_s_power; /* exponent of Q^2 below the first knot */
  double least_value;   /* the lower bound that the set's ForcePositive asks for */
  /* The knots next to the least x and the most Q^2, from which the continuation has its slopes. */
  double second_x, penultimate_q2;
  int extrapolator; /* a PdfExtrapolator */
  /* Indexed by PDG code + PDF_MOST_CODE: the flavour's column, from 1, or 0 if the set lacks it. */
  unsigned char column[2 * PDF_MOST_CODE + 1];
} PdfGrid;

#endif
