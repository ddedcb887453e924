/* A file has "name = value" lines: its version, its key, the winner and that one's settings. A last
 * line "end" tells a whole file from one that is cut off. Its name follows from the key, so the
 * spelling of the key is part of the format. */
#include "plan/tuning_file.h"

#include "plan/options.h"
#include "support/error.h"
#include "support/input_file.h"
#include "support/process_name.h"
#include "system/draft.h"
#include "system/spare_home.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { FILE_VERSION = 1, MAX_FILE_BYTES = 1 << 16, MAX_STEM = 64 };

#define VERSION_NAME "sigmakin-tuning"
#define WINNER_NAME "winner"

enum { PROCESS, BACKEND, ARCH, PRECISION, WARP, WIDTHS, ZEROS, SCHEDULE, REGISTERS };

static const char *const key_names[TUNING_KEYS] = {
    "process",          "backend",         "arch",     "precision",   "warp",
    "spacelike-widths", "zero-parameters", "schedule", "maxrregcount"};

/* ---- Finding */

static void fill_key(const Kernel *kernel, TuningFile *file) {
  static const char *const schedules[] = {
      [SCHEDULE_AUTO] = "auto", [SCHEDULE_FUSED] = "fused", [SCHEDULE_STAGED] = "staged"};
  const Request *request = &kernel->request;
  const size_t size = sizeof *file->key;
  /* The format has no line for the model, and files of the built-in one name only the process. */
  const Model *model = request->process.model;
  if (model->is_default)
    snprintf(file->key[PROCESS], size, "%s", request->process.text);
  else
    snprintf(file->key[PROCESS], size, "%.400s in %.32s %016" PRIx64, request->process.text,
             model->name, model->digest);
  snprintf(file->key[BACKEND], size, "%s", kernel->backend->name);
  snprintf(file->key[ARCH], size, "%s", kernel->arch);
  snprintf(file->key[PRECISION], size, "%s", precision_name(&kernel->request));
  snprintf(file->key[WARP], size, "%d", request->machine.warp);
  snprintf(file->key[WIDTHS], size, "%s", widths_name(request->widths.rule));
  char *zeros = file->key[ZEROS];
  for (ParameterId id = -1; parameter_set_next(&request->zeros, &id);)
    snprintf(strchr(zeros, '\0'), size - strlen(zeros), "%s%s", *zeros ? " " : "",
             parameter_name(request->process.model, id));
  snprintf(file->key[SCHEDULE], size, "%s", schedules[request->schedule]);
  snprintf(file->key[REGISTERS], size, "%d", request->machine.thread_registers);
}

/* Leaves the folder empty if tunings are off, or if there is no home. */
static bool find_folder(const char *named, TuningFile *file) {
  named = *named ? named : getenv("SIGMAKIN_TUNINGS");
  if (named && *named)
    return strcmp(named, "off") == 0 || path_format(&file->folder, "%s", named);
  const char *base = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
  Path usual = {""};
  if (home && *home && !path_format(&usual, "%s/.config", home))
    return false;
  /* Desktops spell out the default, and batch jobs inherit that. */
  file->in_home = !base || !*base || strcmp(base, usual.text) == 0;
  base = file->in_home ? usual.text : base;
  return !*base || path_format(&file->folder, "%s/sigmakin/tunings", base);
}

/* As "gg_ttx-cpu-avx2-double-1f2e3d4c.tuning", with a checksum of the key. */
static bool name_file(TuningFile *file) {
  char stem[MAX_STEM + 1];
  process_name(file->key[PROCESS], PROCESS_NAME_SHORT, stem, sizeof stem);
  unsigned long checksum = 0;
  for (int k = 0; k < TUNING_KEYS; k++)
    checksum = crc32_z(checksum, (const unsigned char *)file->key[k], strlen(file->key[k]) + 1);
  return path_format(&file->path, "%s/%s-%s-%s-%s-%08lx.tuning", file->folder.text, stem,
                     file->key[BACKEND], file->key[ARCH], file->key[PRECISION], checksum);
}

static sk_status move_to_spare_home(TuningFile *file, bool create, sk_error *error) {
  Path spare;
  TRY(spare_home(create, &spare, error));
  if (!path_format(&file->folder, "%s/tunings", spare.text) || !name_file(file))
    return FAIL(error, SK_ERROR_IO, "cannot use '%s': %s", spare.text, strerror(errno));
  return SK_OK;
}

/* 0 if there is no such file. */
static double time_of_writing(const TuningFile *file) {
  struct stat status;
  if (stat(file->path.text, &status) != 0)
    return 0;
  return (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
}

sk_status tuning_file_find(const Kernel *kernel, const char *folder, TuningUse use,
                           TuningFile *file, sk_error *error) {
  *file = (TuningFile){0};
  if (!kernel->backend->compile)
    return SK_OK;
  fill_key(kernel, file);
  if (!find_folder(folder, file) || (*file->folder.text && !name_file(file)))
    return FAIL(error, SK_ERROR_IO, "cannot use the folder of tunings: %s", strerror(errno));
  if (!file->in_home)
    return SK_OK;
  if (use == TUNING_TO_READ) {
    TuningFile spare = *file;
    if (move_to_spare_home(&spare, false, NULL) == SK_OK &&
        time_of_writing(&spare) > time_of_writing(file))
      *file = spare;
    return SK_OK;
  }
  sk_error cause;
  if (tuning_file_prepare(file, NULL) == SK_OK || move_to_spare_home(file, true, &cause) == SK_OK)
    return SK_OK;
  return FAIL(error, SK_ERROR_IO,
              "a tuning has nowhere to go: HOME is not set or not writable, and %s; set "
              "SIGMAKIN_TUNINGS to a writable folder",
              cause.message);
}

bool tuning_file_exists(const TuningFile *file) {
  return access(file->path.text, F_OK) == 0;
}

/* ---- Reading */

typedef struct {
  TuningFile *file;
  bool version, winner, key[TUNING_KEYS], setting[SETTING_COUNT], end; /* whether each was read */
} TuningReader;

static sk_status refuse(const TuningFile *file, const char *fault, sk_error *error) {
  return FAIL(error, SK_ERROR_IO, "cannot use the tuning file '%s': %s; %s", file->path.text, fault,
              file->too_new ? "upgrade sigmakin, delete the file, or set SIGMAKIN_TUNINGS to "
                              "another folder or to off"
                            : "run 'sigmakin tune' again, delete the file, or set "
                              "SIGMAKIN_TUNINGS=off");
}

static char *trimmed(char *text) {
  text += strspn(text, " \t");
  for (char *end = strchr(text, '\0'); end > text && strchr(" \t", end[-1]);)
    *--end = '\0';
  return text;
}

static sk_status read_number(const char *name, const char *text, uint32_t *value, sk_error *fault) {
  char *end;
  const unsigned long long number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
  if (!isdigit((unsigned char)*text) || *end || number > UINT32_MAX)
    return FAIL(fault, SK_ERROR_IO, "%s must be a whole number, not '%.40s'", name, text);
  *value = (uint32_t)number;
  return SK_OK;
}

static sk_status read_version(TuningReader *reader, const char *name, const char *text,
                              sk_error *fault) {
  if (strcmp(name, VERSION_NAME) != 0)
    return FAIL(fault, SK_ERROR_IO, "expected '" VERSION_NAME " = %d'", FILE_VERSION);
  uint32_t version;
  TRY(read_number(name, text, &version, fault));
  reader->version = true;
  reader->file->too_new = version > FILE_VERSION;
  if (version != FILE_VERSION)
    return FAIL(fault, SK_ERROR_IO,
                "it has version %u, and sigmakin " SK_VERSION " reads version %d", version,
                FILE_VERSION);
  return SK_OK;
}

static sk_status once(bool *seen, const char *name, sk_error *fault) {
  if (*seen)
    return FAIL(fault, SK_ERROR_IO, "%s is given twice", name);
  *seen = true;
  return SK_OK;
}

static sk_status read_entry(TuningReader *reader, const char *name, const char *text,
                            sk_error *fault) {
  TuningFile *file = reader->file;
  if (strcmp(name, WINNER_NAME) == 0) {
    file->has_tuning = strcmp(text, "settings") == 0;
    if (!file->has_tuning && strcmp(text, "default") != 0)
      return FAIL(fault, SK_ERROR_IO, "%s must be default or settings, not '%.40s'", name, text);
    return once(&reader->winner, name, fault);
  }
  for (int k = 0; k < TUNING_KEYS; k++)
    if (strcmp(name, key_names[k]) == 0)
      return strcmp(text, file->key[k]) == 0
                 ? once(&reader->key[k], name, fault)
                 : FAIL(fault, SK_ERROR_IO, "it is for %s '%.200s', not '%s'", name, text,
                        file->key[k]);
  for (int k = 0; k < SETTING_COUNT; k++)
    if (strcmp(name, tuning_settings[k].name) == 0) {
      if (!file->has_tuning)
        return FAIL(fault, SK_ERROR_IO, "%s needs '" WINNER_NAME " = settings' before it", name);
      uint32_t value;
      TRY(read_number(name, text, &value, fault));
      tuning_set(&file->tuning, &tuning_settings[k], value);
      return once(&reader->setting[k], name, fault);
    }
  error_write(&file->misfit, "sigmakin " SK_VERSION " knows no setting '%.40s'", name);
  return SK_OK;
}

static sk_status read_line(TuningReader *reader, char *line, sk_error *fault) {
  line[strcspn(line, "#")] = '\0';
  char *text = line, *name = trimmed(strsep(&text, "="));
  if (!*name && !text)
    return SK_OK;
  if (reader->end)
    return FAIL(fault, SK_ERROR_IO, "there is more after 'end'");
  if (!reader->version)
    return read_version(reader, name, text ? trimmed(text) : "", fault);
  if (text)
    return read_entry(reader, name, trimmed(text), fault);
  reader->end = strcmp(name, "end") == 0;
  return reader->end ? SK_OK : FAIL(fault, SK_ERROR_IO, "expected 'name = value'");
}

static sk_status read_text(TuningFile *file, char *text, sk_error *fault) {
  TuningReader reader = {.file = file};
  text = skip_byte_order_mark(text);
  for (int number = 1; *text; number++) {
    char *line = text, *end = line + strcspn(line, "\r\n");
    text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    sk_error cause;
    if (read_line(&reader, line, &cause) != SK_OK)
      return FAIL(fault, SK_ERROR_IO, "line %d: %s", number, cause.message);
  }
  if (!reader.end)
    return FAIL(fault, SK_ERROR_IO, "it is cut off before the line 'end'");
  for (int k = 0; k < TUNING_KEYS; k++)
    if (!reader.key[k])
      return FAIL(fault, SK_ERROR_IO, "it has no %s", key_names[k]);
  return reader.winner ? SK_OK : FAIL(fault, SK_ERROR_IO, "it has no " WINNER_NAME);
}

sk_status tuning_file_read(TuningFile *file, sk_error *error) {
  Bytes text;
  if (!file_read(file->path.text, MAX_FILE_BYTES, &text))
    return refuse(file, strerror(errno), error);
  sk_error fault;
  const sk_status status = memchr(text.data, '\0', text.size)
                               ? FAIL(&fault, SK_ERROR_IO, "it is not ASCII or UTF-8 text")
                               : read_text(file, text.data, &fault);
  free(text.data);
  return status == SK_OK ? SK_OK : refuse(file, fault.message, error);
}

/* ---- Writing */

static sk_status unwritable(const TuningFile *file, sk_error *error) {
  return FAIL(error, SK_ERROR_IO,
              "cannot write the tuning file '%s': %s; set SIGMAKIN_TUNINGS to a writable folder",
              file->path.text, strerror(errno));
}

sk_status tuning_file_prepare(const TuningFile *file, sk_error *error) {
  if (!*file->folder.text)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "a tuning has nowhere to go, as tunings are off: name a folder with the "
                "option tunings or in SIGMAKIN_TUNINGS");
  Path inside; /* unlike the bare name, this must be a folder */
  if (!folder_create(file->folder.text) || !path_format(&inside, "%s/.", file->folder.text) ||
      access(inside.text, W_OK) != 0)
    return unwritable(file, error);
  return SK_OK;
}

static void print_file(FILE *stream, const TuningFile *file, const char *remark) {
  fprintf(stream, VERSION_NAME " = %d\n# %s\n\n", FILE_VERSION, remark);
  for (int k = 0; k < TUNING_KEYS; k++)
    fprintf(stream, "%s = %s\n", key_names[k], file->key[k]);
  fprintf(stream, "\n" WINNER_NAME " = %s\n", file->has_tuning ? "settings" : "default");
  for (int k = 0; k < SETTING_COUNT && file->has_tuning; k++) {
    const Setting *setting = &tuning_settings[k];
    const uint32_t value = tuning_get(&file->tuning, setting);
    if (value) /* so that versions that lack a setting can read the files that do not use it */
      fprintf(stream, setting->kind == SETTING_MASK ? "%s = %#x\n" : "%s = %u\n", setting->name,
              value);
  }
  fputs("end\n", stream);
}

sk_status tuning_file_write(const TuningFile *file, const char *remark, sk_error *error) {
  TRY(tuning_file_prepare(file, error));
  char *text = NULL;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  if (!stream)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  print_file(stream, file, remark);
  const bool written = fclose(stream) == 0 && draft_save(file->path.text, (Bytes){text, size});
  const sk_status status = written ? SK_OK : unwritable(file, error);
  free(text);
  return status;
}
