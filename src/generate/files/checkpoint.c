/* Reads and appends the records of a checkpoint. The file is a line with its version, a record with
 * the run's settings, and then a record for each round. A run can be killed in the middle of a
 * write, so each record has a checksum. Reading stops at the first record that fails it, and the
 * resumed run writes from there on. */
#include "generate/files/checkpoint.h"

#include "generate/files/checkpoint_round.h"
#include "support/error.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "sigmakin checkpoint "
#define FIRST_LINE MAGIC "2\n"
#define FORMER_LINE MAGIC "1\n" /* version 1 has a part of this layout; see former.h */

/* A record is its payload's length, the payload, and the CRC-32 of both. */
enum { LENGTH_BYTES = 8, CRC_BYTES = 4, FRAME_BYTES = LENGTH_BYTES + CRC_BYTES };

struct Checkpoint {
  const Model *model; /* which has the events' particles */
  Path path;
  bool temporary;
  int file;
  off_t size, first_round, position;
  RoundBuffers buffers;
};

static sk_status refuse(const Checkpoint *checkpoint, const char *verb, sk_error *error) {
  return FAIL(error, SK_ERROR_IO, "cannot %s the checkpoint %s: %s", verb, checkpoint->path.text,
              strerror(errno));
}

static sk_status reserve(Bytes *buffer, size_t size, sk_error *error) {
  return bytes_reserve(buffer, size) ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

static sk_status read_at(const Checkpoint *checkpoint, off_t place, void *data, size_t bytes,
                         sk_error *error) {
  for (size_t done = 0; done < bytes;) {
    errno = ENODATA;
    const ssize_t got =
        pread(checkpoint->file, (char *)data + done, bytes - done, place + (off_t)done);
    if (got <= 0 && errno != EINTR)
      return refuse(checkpoint, "read", error);
    done += got > 0 ? (size_t)got : 0;
  }
  return SK_OK;
}

/* Gives the length of the payload at a place, or -1 if its record is missing or cut off. */
static sk_status read_length(const Checkpoint *checkpoint, off_t place, off_t *length,
                             sk_error *error) {
  *length = -1;
  const off_t room = checkpoint->size - place - FRAME_BYTES;
  if (room < 0)
    return SK_OK;
  unsigned char start[LENGTH_BYTES];
  TRY(read_at(checkpoint, place, start, sizeof start, error));
  const uint64_t stated = number_unpack(LENGTH_BYTES, start);
  *length = stated > (uint64_t)room ? -1 : (off_t)stated;
  return SK_OK;
}

/* Reads a record, and puts a NUL after its payload. The payload's data is NULL if the record is
 * missing, cut off or damaged. */
static sk_status read_record_at(const Checkpoint *checkpoint, off_t place, Bytes *buffer,
                                Bytes *payload, sk_error *error) {
  *payload = (Bytes){0};
  off_t found;
  TRY(read_length(checkpoint, place, &found, error));
  if (found < 0)
    return SK_OK;
  const size_t length = (size_t)found;
  TRY(reserve(buffer, length + FRAME_BYTES, error));
  unsigned char *record = buffer->data, *crc = record + LENGTH_BYTES + length;
  TRY(read_at(checkpoint, place, record, length + FRAME_BYTES, error));
  if (crc32_gzip_refl(0, record, LENGTH_BYTES + length) == number_unpack(CRC_BYTES, crc)) {
    *crc = '\0';
    *payload = (Bytes){record + LENGTH_BYTES, length};
  }
  return SK_OK;
}

static sk_status read_record(Checkpoint *checkpoint, Bytes *payload, sk_error *error) {
  return read_record_at(checkpoint, checkpoint->position, &checkpoint->buffers.record, payload,
                        error);
}

/* Writes at the current position, and discards all that followed it. */
static sk_status write_here(Checkpoint *checkpoint, const void *data, size_t bytes,
                            sk_error *error) {
  const off_t position = checkpoint->position;
  const bool has_tail = checkpoint->size > position;
  checkpoint->size = position + (off_t)bytes;
  if ((has_tail && ftruncate(checkpoint->file, position) != 0) ||
      lseek(checkpoint->file, position, SEEK_SET) < 0 ||
      !file_append(checkpoint->file, data, bytes))
    return refuse(checkpoint, "write", error);
  checkpoint->position = checkpoint->size;
  return SK_OK;
}

/* Frames a payload that lies in the record after the room for its length. */
static size_t frame(unsigned char *record, size_t length) {
  number_pack(length, LENGTH_BYTES, record);
  number_pack(crc32_gzip_refl(0, record, LENGTH_BYTES + length), CRC_BYTES,
              record + LENGTH_BYTES + length);
  return length + FRAME_BYTES;
}

size_t checkpoint_make_record(const Model *model, const Round *round, unsigned char *record) {
  return record ? frame(record, round_pack(model, round, record + LENGTH_BYTES))
                : round_pack(model, round, NULL) + FRAME_BYTES;
}

sk_status checkpoint_write_record(Checkpoint *checkpoint, Bytes record, sk_error *error) {
  return write_here(checkpoint, record.data, record.size, error);
}

sk_status checkpoint_write(Checkpoint *checkpoint, const Round *round, sk_error *error) {
  Bytes *record = &checkpoint->buffers.record;
  TRY(reserve(record, checkpoint_make_record(checkpoint->model, round, NULL), error));
  return write_here(checkpoint, record->data,
                    checkpoint_make_record(checkpoint->model, round, record->data), error);
}

int64_t checkpoint_start(const Checkpoint *checkpoint) {
  return checkpoint->first_round;
}

int64_t checkpoint_end(const Checkpoint *checkpoint) {
  return checkpoint->position;
}

/* A round starts with its number of events. */
sk_status checkpoint_find(const Checkpoint *checkpoint, int64_t start, RoundPlace *place,
                          sk_error *error) {
  *place = (RoundPlace){start, -1, 0};
  off_t length;
  unsigned char count[8];
  TRY(read_length(checkpoint, start, &length, error));
  if (length < (off_t)sizeof count)
    return SK_OK;
  TRY(read_at(checkpoint, start + LENGTH_BYTES, count, sizeof count, error));
  *place = (RoundPlace){start, start + length + FRAME_BYTES, number_unpack(sizeof count, count)};
  return SK_OK;
}

sk_status checkpoint_read_at(const Checkpoint *checkpoint, int64_t place, RoundBuffers *buffers,
                             const Round **round, sk_error *error) {
  *round = NULL;
  Bytes payload;
  TRY(read_record_at(checkpoint, place, &buffers->record, &payload, error));
  const size_t size = round_unpacked_size(payload);
  if (size == 0)
    return SK_OK;
  TRY(reserve(&buffers->round, size, error));
  if (round_unpack(checkpoint->model, payload, buffers->round.data))
    *round = buffers->round.data;
  return SK_OK;
}

sk_status checkpoint_read(Checkpoint *checkpoint, const Round **round, sk_error *error) {
  TRY(checkpoint_read_at(checkpoint, checkpoint->position, &checkpoint->buffers, round, error));
  RoundPlace place = {.end = checkpoint->position};
  if (*round)
    TRY(checkpoint_find(checkpoint, checkpoint->position, &place, error));
  checkpoint->position = place.end;
  return SK_OK;
}

void checkpoint_rewind(Checkpoint *checkpoint) {
  checkpoint->position = checkpoint->first_round;
}

/* ---- Opening */

static sk_status start_afresh(Checkpoint *checkpoint, const char *settings, sk_error *error) {
  const size_t length = strlen(settings);
  checkpoint->position = 0;
  TRY(reserve(&checkpoint->buffers.record, length + FRAME_BYTES, error));
  unsigned char *record = checkpoint->buffers.record.data;
  memcpy(record + LENGTH_BYTES, settings, length + 1);
  sk_status status = write_here(checkpoint, FIRST_LINE, strlen(FIRST_LINE), error);
  if (status == SK_OK)
    status = write_here(checkpoint, record, frame(record, length), error);
  if (status != SK_OK && !checkpoint->temporary)
    unlink(checkpoint->path.text);
  return status;
}

static sk_status refuse_settings(const Checkpoint *checkpoint, const char *old, const char *new,
                                 sk_error *error) {
  const size_t line = first_different_line(old, new);
  return FAIL(error, SK_ERROR_ARGUMENT,
              "%s is the checkpoint of an unfinished run with '%.*s', not '%.*s': finish that run, "
              "remove the file, or choose another output",
              checkpoint->path.text, (int)strcspn(old + line, "\n"), old + line,
              (int)strcspn(new + line, "\n"), new + line);
}

static bool is_former(const Checkpoint *checkpoint) {
  char line[sizeof FORMER_LINE] = "";
  return read_at(checkpoint, 0, line, strlen(FORMER_LINE), NULL) == SK_OK &&
         strcmp(line, FORMER_LINE) == 0;
}

/* Whether the file may hold events, which start with its third record, after the settings and the
 * survey. If the settings are damaged, there may be events behind them. */
static bool may_hold_events(Checkpoint *checkpoint) {
  checkpoint->position = strlen(FIRST_LINE);
  for (int records = 0; records < 3; records++) {
    Bytes payload;
    if (read_record(checkpoint, &payload, NULL) != SK_OK)
      return true;
    if (!payload.data)
      return records == 0;
    checkpoint->position += (off_t)(payload.size + FRAME_BYTES);
  }
  return true;
}

bool checkpoint_has_former_events(const char *output) {
  Checkpoint old = {.file = -1};
  if (output && path_format(&old.path, "%s.checkpoint", output))
    old.file = open(old.path.text, O_RDONLY | O_CLOEXEC);
  if (old.file < 0)
    return false;
  old.size = lseek(old.file, 0, SEEK_END);
  const bool has = is_former(&old) && may_hold_events(&old);
  close(old.file);
  free(old.buffers.record.data);
  return has;
}

static sk_status check_first_line(const Checkpoint *checkpoint, sk_error *error) {
  char line[sizeof FIRST_LINE + 8] = "";
  const size_t length =
      checkpoint->size < (off_t)sizeof line ? (size_t)checkpoint->size : sizeof line - 1;
  TRY(read_at(checkpoint, 0, line, length, error));
  if (strncmp(line, FIRST_LINE, length < strlen(FIRST_LINE) ? length : strlen(FIRST_LINE)) == 0)
    return SK_OK;
  const char *version = line + strlen(MAGIC);
  const int digits = (int)strspn(version, "0123456789");
  if (strncmp(line, MAGIC, strlen(MAGIC)) == 0 && digits > 0)
    return FAIL(
        error, SK_ERROR_ARGUMENT,
        "%s is a checkpoint of version %.*s, and this sigmakin reads up to version 2: finish the "
        "run with a newer one, or remove the file",
        checkpoint->path.text, digits, version);
  return FAIL(error, SK_ERROR_ARGUMENT,
              "%s is not a checkpoint of sigmakin: move it, or choose another output",
              checkpoint->path.text);
}

/* Checks that the checkpoint belongs to a run with these settings, and moves to its first round. A
 * file that ends before that round holds no work, and is started afresh whatever its settings. */
static sk_status read_settings(Checkpoint *checkpoint, const char *settings, sk_error *error) {
  if (!is_former(checkpoint))
    TRY(check_first_line(checkpoint, error));
  else if (!may_hold_events(checkpoint))
    return start_afresh(checkpoint, settings, error);
  checkpoint->position = strlen(FIRST_LINE);
  Bytes old;
  TRY(read_record(checkpoint, &old, error));
  checkpoint->position += (off_t)((old.data ? old.size : strlen(settings)) + FRAME_BYTES);
  if (checkpoint->position >= checkpoint->size)
    return start_afresh(checkpoint, settings, error);
  if (!old.data)
    return FAIL(error, SK_ERROR_IO, "the checkpoint %s is damaged: remove it to start again",
                checkpoint->path.text);
  return strcmp(old.data, settings) == 0 ? SK_OK
                                         : refuse_settings(checkpoint, old.data, settings, error);
}

static sk_status open_locked(Checkpoint *checkpoint, const char *output, sk_error *error) {
  for (;;) {
    checkpoint->file = path_format(&checkpoint->path, "%s.checkpoint", output)
                           ? open(checkpoint->path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666)
                           : -1;
    if (checkpoint->file < 0)
      return refuse(checkpoint, "open", error);
    /* Some file systems of clusters have no locks; a run must still be possible there. */
    if (flock(checkpoint->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      return FAIL(error, SK_ERROR_IO, "another run is writing %s: it has locked %s", output,
                  checkpoint->path.text);
    struct stat status;
    if (fstat(checkpoint->file, &status) != 0)
      return refuse(checkpoint, "open", error);
    checkpoint->size = status.st_size;
    if (status.st_nlink > 0) /* otherwise its run removed it before we had the lock */
      return SK_OK;
    close(checkpoint->file);
  }
}

static sk_status open_temporary(Checkpoint *checkpoint, sk_error *error) {
  const char *folder = getenv("TMPDIR");
  if (path_format(&checkpoint->path, "%s/sigmakin-XXXXXX", folder && *folder ? folder : P_tmpdir))
    checkpoint->file = mkostemp(checkpoint->path.text, O_CLOEXEC);
  if (checkpoint->file < 0)
    return refuse(checkpoint, "open", error);
  unlink(checkpoint->path.text);
  return SK_OK;
}

sk_status checkpoint_open(const Model *model, const char *output, const char *settings,
                          Checkpoint **checkpoint, sk_error *error) {
  *checkpoint = NULL;
  Checkpoint *opened = calloc(1, sizeof *opened);
  if (!opened)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  opened->model = model;
  opened->file = -1;
  opened->temporary = !output;
  sk_status status = output ? open_locked(opened, output, error) : open_temporary(opened, error);
  if (status == SK_OK)
    status = read_settings(opened, settings, error);
  if (status != SK_OK) {
    checkpoint_close(opened, true);
    return status;
  }
  opened->first_round = opened->position;
  *checkpoint = opened;
  return SK_OK;
}

const char *checkpoint_path(const Checkpoint *checkpoint) {
  return checkpoint->temporary ? NULL : checkpoint->path.text;
}

void checkpoint_close(Checkpoint *checkpoint, bool keep) {
  if (!checkpoint)
    return;
  if (!keep && !checkpoint->temporary)
    unlink(checkpoint->path.text);
  if (checkpoint->file >= 0)
    close(checkpoint->file);
  free(checkpoint->buffers.record.data);
  free(checkpoint->buffers.round.data);
  free(checkpoint);
}
