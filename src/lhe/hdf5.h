/* Writes events as LHEH5, the Les Houches format in HDF5 (docs/reference/file-formats.md).
 *
 * The number of events is known before the first is written. So libhdf5 only lays the file out,
 * with tables that are whole and in one piece, and their rows are then written like any other
 * bytes. */
#ifndef SIGMAKIN_LHE_HDF5_H
#define SIGMAKIN_LHE_HDF5_H

#include "lhe/write.h"

enum { EVENT_COLUMNS = 10, PARTICLE_COLUMNS = 13 };

typedef struct {
  int particles; /* the rows of each event, of which the last may be zeros */
  int weights;   /* further ones */
  const char *const *ids;
  /* Where the two tables start in the file. */
  uint64_t events_place, particles_place;
} Hdf5Layout;

/* Says why such a file cannot be written here, if so. */
sk_status hdf5_check(sk_error *error);

/* Creates the two tables in the file `path`, and fills in their places. `name` is for messages. */
sk_status hdf5_lay_out(const char *path, const char *name, uint64_t events, Hdf5Layout *layout,
                       sk_error *error);

/* Adds what describes the run. `text` is what write_preamble gives. */
sk_status hdf5_add_run(const char *path, const char *name, const Preamble *preamble,
                       const char *text, const Hdf5Layout *layout, sk_error *error);

/* What the rows of an event have apart from its own numbers. */
typedef struct {
  int process; /* the place of its line in the preamble, from 1 */
  double unit, alpha_qed;
} Hdf5Event;

void hdf5_fill_rows(const Hdf5Layout *layout, const Event *event, Hdf5Event about,
                    const double *ratios, double *row, double *particle_rows);

/* Tells the rows of some events, of which the first has that index, where their particles are. */
void hdf5_number_rows(const Hdf5Layout *layout, double *rows, uint64_t first, uint64_t count);

#endif
