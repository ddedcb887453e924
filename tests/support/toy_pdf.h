/* A small, smooth set of parton densities that is roughly a proton's. It has the flavours d, u, s,
 * c, b, their antiquarks, the gluon and the photon, for x from 1e-7 and Q from 1.3 GeV to 100 TeV,
 * in two subgrids that meet at the b quark's threshold. toy_pdf.py writes the same set. */
#ifndef SIGMAKIN_TESTS_TOY_PDF_H
#define SIGMAKIN_TESTS_TOY_PDF_H

#include "fixture.h"

enum { TOY_PDF_ID = 990000 };

/* Writes the set "toy" into fixture_path("pdf"), and gives its folder. */
Path toy_pdf_write(void);

/* The functions that are tabulated. Interpolation reproduces them to about a per cent. */
double toy_pdf_xf(int pdg, double x, double q);
double toy_pdf_alpha_s(double q);

#endif
