/* libhdf5 is loaded at run time, since it brings dozens of libraries that no other job needs. The
 * Makefile gives its name as HDF5_LIBRARY. */
#include "lhe/hdf5.h"

#include "process/commands.h"
#include "support/error.h"
#include "system/shared_library.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef HDF5_LIBRARY
#define HDF5_LIBRARY ""
#endif

typedef int64_t Id; /* hid_t; it is negative after a failure */
typedef unsigned long long Size;
enum { READ_WRITE = 1, TRUNCATE = 2, ALLOCATE_EARLY = 1, NEVER_FILL = 1, UTF8 = 1 };

// clang-format off
#define CALLS(X) \
  X(int, H5open, void) \
  X(int, H5Eget_auto2, Id, void **, void **) \
  X(int, H5Eset_auto2, Id, void *, void *) \
  X(int, H5Idec_ref, Id) \
  X(Id, H5Pcreate, Id) \
  X(int, H5Pset_file_locking, Id, bool, bool) \
  X(int, H5Pset_obj_track_times, Id, bool) \
  X(int, H5Pset_alloc_time, Id, int) \
  X(int, H5Pset_fill_time, Id, int) \
  X(Id, H5Fcreate, const char *, unsigned, Id, Id) \
  X(Id, H5Fopen, const char *, unsigned, Id) \
  X(Id, H5Gcreate2, Id, const char *, Id, Id, Id) \
  X(Id, H5Screate_simple, int, const Size *, const Size *) \
  X(Id, H5Tcopy, Id) \
  X(int, H5Tset_size, Id, size_t) \
  X(int, H5Tset_cset, Id, int) \
  X(Id, H5Dcreate2, Id, const char *, Id, Id, Id, Id, Id) \
  X(int, H5Dwrite, Id, Id, Id, Id, Id, const void *) \
  X(uint64_t, H5Dget_offset, Id) \
  X(Id, H5Acreate2, Id, const char *, Id, Id, Id, Id) \
  X(int, H5Awrite, Id, Id, const void *)
#define CONSTANTS(X) \
  X(H5T_NATIVE_DOUBLE_g) X(H5T_NATIVE_INT_g) X(H5T_C_S1_g) X(H5P_CLS_FILE_ACCESS_ID_g) \
  X(H5P_CLS_FILE_CREATE_ID_g) X(H5P_CLS_GROUP_CREATE_ID_g) X(H5P_CLS_DATASET_CREATE_ID_g)
#define CALL_FIELD(result, name, ...) result (*name)(__VA_ARGS__);
#define CONSTANT_FIELD(name) const Id *name;
#define CONSTANT_SYMBOL(name) {#name, offsetof(Libhdf5, name)},
#define CALL_SYMBOL(result, name, ...) CONSTANT_SYMBOL(name)
// clang-format on

typedef struct {
  CALLS(CALL_FIELD)
  CONSTANTS(CONSTANT_FIELD)
} Libhdf5;

static sk_status load(Libhdf5 *library, sk_error *error) {
  static const Symbol symbols[] = {CALLS(CALL_SYMBOL) CONSTANTS(CONSTANT_SYMBOL){NULL, 0}};
  const char *failure = *HDF5_LIBRARY ? shared_library_bind(HDF5_LIBRARY, symbols, library)
                                      : "this sigmakin was built without it";
  if (!failure)
    return SK_OK;
  return FAIL(error, SK_ERROR_IO,
              "an HDF5 file needs libhdf5 1.10.7 or later, as in the package libhdf5-dev: %s",
              failure);
}

sk_status hdf5_check(sk_error *error) {
  return load(&(Libhdf5){0}, error);
}

/* ---- The layout. A call with a failed object fails too, so one test at the end suffices. */

enum { MOST_OBJECTS = 40 };

typedef struct {
  Libhdf5 h5;
  Id objects[MOST_OBJECTS]; /* all that are open */
  int count;
  int cause; /* errno at the first failure */
  Id file, dataset_settings, text_type;
  const char *path;
} Writer;

/* Either the tables of a new file, or the run of one that has them. */
typedef struct {
  Hdf5Layout layout;
  uint64_t events;
  const char *const *event_names;
  const Preamble *preamble; /* NULL for the tables */
  const char *header;
} Addition;

static void check(Writer *writer, Id result) {
  if (result < 0 && !writer->cause)
    writer->cause = errno ? errno : EIO;
}

static Id keep(Writer *writer, Id object) {
  check(writer, object);
  return writer->objects[writer->count++] = object;
}

/* A file without dates has the same bytes for one seed. */
static Id undated(Writer *writer, const Id *kind) {
  const Id settings = keep(writer, writer->h5.H5Pcreate(*kind));
  check(writer, writer->h5.H5Pset_obj_track_times(settings, false));
  return settings;
}

static Id add_dataset(Writer *writer, const char *name, Id type, int rank, const Size *shape,
                      const void *data) {
  const Libhdf5 *h5 = &writer->h5;
  const Id space = keep(writer, h5->H5Screate_simple(rank, shape, NULL));
  const Id settings =
      data ? undated(writer, h5->H5P_CLS_DATASET_CREATE_ID_g) : writer->dataset_settings;
  const Id dataset = keep(writer, h5->H5Dcreate2(writer->file, name, type, space, 0, settings, 0));
  if (data)
    check(writer, h5->H5Dwrite(dataset, type, 0, 0, 0, data));
  return dataset;
}

/* With `rows` 0 it has one row, and one dimension. Returns its place. */
static uint64_t add_table(Writer *writer, const char *name, Size rows, Size columns,
                          const char *const *names, const double *numbers) {
  const Libhdf5 *h5 = &writer->h5;
  const Size shape[] = {rows, columns};
  const Id table =
      add_dataset(writer, name, *h5->H5T_NATIVE_DOUBLE_g, rows ? 2 : 1, shape + !rows, numbers);
  const Id space = keep(writer, h5->H5Screate_simple(1, &columns, NULL));
  const Id attribute =
      keep(writer, h5->H5Acreate2(table, "properties", writer->text_type, space, 0, 0));
  check(writer, h5->H5Awrite(attribute, writer->text_type, names));
  const uint64_t place = h5->H5Dget_offset(table);
  check(writer, (Id)place);
  return place;
}

static void add_run(Writer *writer, const Preamble *preamble, int particles) {
  static const char *const init_names[] = {
      "beamA",     "beamB",   "energyA", "energyB",           "PDFgroupA",
      "PDFgroupB", "PDFsetA", "PDFsetB", "weightingStrategy", "numProcesses"};
  static const char *const process_names[] = {"procId",   "npLO",  "npNLO",
                                              "xSection", "error", "unitWeight"};
  /* Readers take the unit of version 2.0.0 as GeV^-2. */
  add_dataset(writer, "version", *writer->h5.H5T_NATIVE_INT_g, 1, &(Size){3}, (int[]){2, 0, 1});
  const BeamLine *beams = preamble->beams;
  const double init[] = {beams[0].pdg,
                         beams[1].pdg,
                         beams[0].energy,
                         beams[1].energy,
                         0,
                         0,
                         beams[0].lhapdf_id,
                         beams[1].lhapdf_id,
                         -4,
                         preamble->line_count};
  add_table(writer, "init", 0, 10, init_names, init);
  double processes[MAX_PROCESSES][6];
  for (int k = 0; k < preamble->line_count; k++) {
    const InitLine *line = &preamble->lines[k];
    const double row[] = {k + 1, particles, -1, line->sigma, line->error, line->largest_weight};
    memcpy(processes[k], row, sizeof row);
  }
  add_table(writer, "procInfo", (Size)preamble->line_count, 6, process_names, *processes);
}

static void add_event_tables(Writer *writer, Addition *tables) {
  static const char *const particle_names[PARTICLE_COLUMNS] = {
      "id", "status", "mother1", "mother2", "color1",   "color2", "px",
      "py", "pz",     "e",       "m",       "lifetime", "spin"};
  const Libhdf5 *h5 = &writer->h5;
  Hdf5Layout *layout = &tables->layout;
  writer->dataset_settings = undated(writer, h5->H5P_CLS_DATASET_CREATE_ID_g);
  check(writer, h5->H5Pset_alloc_time(writer->dataset_settings, ALLOCATE_EARLY));
  check(writer, h5->H5Pset_fill_time(writer->dataset_settings, NEVER_FILL));
  layout->events_place =
      add_table(writer, "events", tables->events, EVENT_COLUMNS + (Size)layout->weights,
                tables->event_names, NULL);
  layout->particles_place = add_table(writer, "particles", tables->events * (Size)layout->particles,
                                      PARTICLE_COLUMNS, particle_names, NULL);
}

static void add(Writer *writer, Addition *addition) {
  const Libhdf5 *h5 = &writer->h5;
  const Id access = keep(writer, h5->H5Pcreate(*h5->H5P_CLS_FILE_ACCESS_ID_g));
  check(writer, h5->H5Pset_file_locking(access, false, true)); /* the caller holds the lock */
  const Id creation = undated(writer, h5->H5P_CLS_FILE_CREATE_ID_g);
  writer->file =
      keep(writer, addition->preamble ? h5->H5Fopen(writer->path, READ_WRITE, access)
                                      : h5->H5Fcreate(writer->path, TRUNCATE, creation, access));
  writer->text_type = keep(writer, h5->H5Tcopy(*h5->H5T_C_S1_g));
  check(writer, h5->H5Tset_size(writer->text_type, SIZE_MAX));
  check(writer, h5->H5Tset_cset(writer->text_type, UTF8));
  if (!addition->preamble) {
    add_event_tables(writer, addition);
    return;
  }
  add_run(writer, addition->preamble, addition->layout.particles);
  const Id group_settings = undated(writer, h5->H5P_CLS_GROUP_CREATE_ID_g);
  keep(writer, h5->H5Gcreate2(writer->file, "xml", 0, group_settings, 0));
  add_dataset(writer, "xml/header", writer->text_type, 0, NULL, (const void *)&addition->header);
}

/* Few builds of libhdf5 allow two threads, and all print their failures unless told not to. */
static void add_quietly(Writer *writer, Addition *addition) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  const Libhdf5 *h5 = &writer->h5;
  void *printer = NULL, *its_data = NULL;
  pthread_mutex_lock(&lock);
  check(writer, h5->H5open());
  h5->H5Eget_auto2(0, &printer, &its_data);
  h5->H5Eset_auto2(0, NULL, NULL);
  errno = 0;
  add(writer, addition);
  while (writer->count)
    check(writer, h5->H5Idec_ref(writer->objects[--writer->count]));
  h5->H5Eset_auto2(0, printer, its_data);
  pthread_mutex_unlock(&lock);
}

/* libhdf5 1.10 crashes at the program's end if it could not close a file. So this first tries
 * whether the disk has room for what libhdf5 itself writes, and whether the file may grow by the
 * rows too. Returns an errno. */
static int try_room(const char *path, const Addition *addition) {
  const Hdf5Layout *layout = &addition->layout;
  const uint64_t own_bytes =
      (addition->header ? strlen(addition->header) : 128 * (uint64_t)layout->weights) + (1 << 16);
  const uint64_t numbers =
      EVENT_COLUMNS + (uint64_t)(layout->weights + PARTICLE_COLUMNS * layout->particles);
  const int file = open(path, O_WRONLY | O_CLOEXEC);
  if (file < 0)
    return errno;
  const off_t end = addition->preamble ? lseek(file, 0, SEEK_END) : 0;
  int cause = posix_fallocate(file, end, (off_t)own_bytes);
  if (!cause && !addition->preamble &&
      ftruncate(file, (off_t)(own_bytes + addition->events * numbers * sizeof(double))) != 0)
    cause = errno;
  close(file);
  return cause;
}

static sk_status add_to_file(const char *path, const char *name, Addition *addition,
                             sk_error *error) {
  Writer writer = {.path = path};
  TRY(load(&writer.h5, error));
  writer.cause = addition->event_names || addition->header ? try_room(path, addition) : ENOMEM;
  if (!writer.cause)
    add_quietly(&writer, addition);
  return writer.cause
             ? FAIL(error, SK_ERROR_IO, "cannot write %s: %s", name, strerror(writer.cause))
             : SK_OK;
}

sk_status hdf5_lay_out(const char *path, const char *name, uint64_t events, Hdf5Layout *layout,
                       sk_error *error) {
  static const char *const fixed_names[EVENT_COLUMNS] = {"pid",   "nparticles", "start",  "trials",
                                                         "scale", "fscale",     "rscale", "aqed",
                                                         "aqcd",  "NOMINAL"};
  const char **names = calloc(EVENT_COLUMNS + (size_t)layout->weights, sizeof *names);
  for (int k = 0; names && k < EVENT_COLUMNS + layout->weights; k++)
    names[k] = k < EVENT_COLUMNS ? fixed_names[k] : layout->ids[k - EVENT_COLUMNS];
  Addition tables = {.layout = *layout, .events = events, .event_names = names};
  const sk_status status = add_to_file(path, name, &tables, error);
  *layout = tables.layout;
  free((void *)names);
  return status;
}

sk_status hdf5_add_run(const char *path, const char *name, const Preamble *preamble,
                       const char *text, const Hdf5Layout *layout, sk_error *error) {
  const char *start = strstr(text, "<header>"),
             *end = strstr(text, "</header>") + strlen("</header>");
  char *header = strndup(start, (size_t)(end - start));
  const sk_status status = add_to_file(
      path, name, &(Addition){.layout = *layout, .preamble = preamble, .header = header}, error);
  free(header);
  return status;
}

/* ---- The rows */

/* Pythia starts its shower at rscale, so all three scales are the shower's. */
void hdf5_fill_rows(const Hdf5Layout *layout, const Event *event, Hdf5Event about,
                    const double *ratios, double *row, double *particle_rows) {
  const int particles = event->leg_count + event->resonance_count;
  const double weight = about.unit * event->weight;
  const double fixed[EVENT_COLUMNS] = {about.process,
                                       particles,
                                       0,
                                       1,
                                       event->scale,
                                       event->scale,
                                       event->scale,
                                       isfinite(about.alpha_qed) ? about.alpha_qed : -1,
                                       isfinite(event->alpha_s) ? event->alpha_s : -1,
                                       weight};
  memcpy(row, fixed, sizeof fixed);
  for (int k = 0; k < layout->weights; k++)
    row[EVENT_COLUMNS + k] = weight * ratios[k];
  for (int k = 0; k < layout->particles; k++, particle_rows += PARTICLE_COLUMNS) {
    const ParticleLine line = k < particles ? event_line(event, k) : (ParticleLine){0};
    const double *p = line.leg.momentum;
    const double numbers[PARTICLE_COLUMNS] = {line.leg.pdg,
                                              line.status,
                                              line.mothers[0],
                                              line.mothers[1],
                                              line.leg.tags[0],
                                              line.leg.tags[1],
                                              p[1],
                                              p[2],
                                              p[3],
                                              p[0],
                                              line.leg.mass,
                                              0,
                                              line.leg.helicity};
    memcpy(particle_rows, numbers, sizeof numbers);
  }
}

void hdf5_number_rows(const Hdf5Layout *layout, double *rows, uint64_t first, uint64_t count) {
  enum { START_COLUMN = 2 };
  for (uint64_t k = 0; k < count; k++, rows += EVENT_COLUMNS + layout->weights)
    rows[START_COLUMN] = (double)(first + k) * layout->particles;
}
