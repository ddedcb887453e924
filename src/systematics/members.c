#include "systematics/members.h"

#include "pdf/search_path.h"
#include "pdf/set_id.h"
#include "pdf/source.h"
#include "support/side_by_side.h"
#include "system/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* All that must be freed after loading, even if the arena runs out. */
typedef struct {
  Pdf *named;
  PdfSource info;
  Metadata metadata;
  const Pdf *any;
  const MemberSet *set;
  int first; /* the number of opened[0] */
  Pdf *opened[MOST_BUNDLED];
} MemberLoader;

static const char *copy_text(Arena *arena, const char *text) {
  return arena_copy(arena, text, strlen(text) + 1);
}

static sk_status describe_set(Arena *arena, MemberLoader *loader, sk_error *error) {
  const Pdf *any = loader->any;
  const PdfFiles *files = &any->files;
  MemberSet *set = NEW(arena, MemberSet, 1);
  loader->set = set;
  *set = (MemberSet){.name = copy_text(arena, files->name),
                     .id = any->lhapdf_id ? any->lhapdf_id - files->member : 0,
                     .size = 1,
                     .particle = any->particle};
  Metadata *metadata = &loader->metadata;
  if (*files->info) {
    TRY(pdf_source_read(&loader->info, files->info, PDF_MOST_METADATA_MIB, error));
    TRY(metadata_add(metadata, files->info, loader->info.text, strlen(loader->info.text), error));
  }
  set->description = copy_text(arena, metadata_text(metadata, "SetDesc"));
  const char *type = metadata_text(metadata, "ErrorType");
  set->error_type = copy_text(arena, *type ? type : "unknown");
  TRY(metadata_number(metadata, "ErrorConfLevel", &set->confidence, error));
  return metadata_integer(metadata, "NumMembers", 1, PDF_MOST_MEMBERS, &set->size, error);
}

/* Looks for a member beside the set's .info file. */
static bool find_member(const PdfFiles *files, int number, Path *path) {
  const int stem = (int)strlen(files->info) - (int)strlen(".info");
  for (int gzipped = 0; stem > 0 && gzipped <= 1; gzipped++)
    if (path_format(path, "%.*s_%04d.dat%s", stem, files->info, number, gzipped ? ".gz" : "") &&
        access(path->text, F_OK) == 0)
      return true;
  return false;
}

bool members_are_installed(const Pdf *any) {
  Path path;
  return find_member(&any->files, any->files.member == 0, &path);
}

static sk_status open_member(const void *context, int slot, sk_error *error) {
  MemberLoader *loader = (MemberLoader *)context; /* each job writes only its own slot */
  const PdfFiles *files = &loader->any->files;
  const int number = loader->first + slot;
  if (number == files->member)
    return pdf_open(files->grid, &loader->opened[slot], error);
  Path path;
  if (find_member(files, number, &path))
    return pdf_open(path.text, &loader->opened[slot], error);
  return FAIL(error, SK_ERROR_IO,
              "the weights of systematics need member %d of %s, which is not beside %s: get the "
              "whole set, or give systematics-arguments=--pdf=central",
              number, files->name, files->grid);
}

static void close_members(MemberLoader *loader) {
  for (int slot = 0; slot < MOST_BUNDLED; slot++) {
    pdf_destroy(loader->opened[slot]);
    loader->opened[slot] = NULL;
  }
}

static sk_status load(Arena *arena, MemberLoader *loader, int number, Members *members,
                      sk_error *error) {
  TRY(describe_set(arena, loader, error));
  /* A grid file without an .info file is a set of its own, whatever its name says. */
  if (number == WHOLE_SET && loader->any->files.member >= loader->set->size)
    number = loader->any->files.member;
  const bool whole = number == WHOLE_SET;
  const int end = whole ? loader->set->size : number + 1;
  for (loader->first = whole ? 0 : number; loader->first < end; loader->first += MOST_BUNDLED) {
    const int count = end - loader->first < MOST_BUNDLED ? end - loader->first : MOST_BUNDLED;
    TRY(side_by_side(count, open_member, loader, error));
    for (int done = 0; done < count;) {
      Bundle *bundle = NEW(arena, Bundle, 1);
      *bundle = bundle_create(arena, loader->opened + done, count - done);
      for (int slot = 0; slot < bundle->count; slot++, done++)
        PUSH(arena, *members, (Member){loader->set, loader->first + done, whole, bundle, slot});
    }
    close_members(loader);
  }
  return SK_OK;
}

static sk_status load_or_run_out(Arena *arena, MemberLoader *loader, int number, Members *members,
                                 sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return load(arena, loader, number, members, error);
}

static sk_status load_and_close(Arena *arena, MemberLoader *loader, int number, Members *members,
                                sk_error *error) {
  jmp_buf exhausted, *callers = arena->exhausted;
  arena->exhausted = &exhausted;
  const sk_status status = load_or_run_out(arena, loader, number, members, error);
  arena->exhausted = callers;
  close_members(loader);
  metadata_free(&loader->metadata);
  pdf_source_free(&loader->info);
  pdf_destroy(loader->named);
  return status;
}

sk_status members_add(Arena *arena, const Pdf *any, int number, Members *members, sk_error *error) {
  return load_and_close(arena, &(MemberLoader){.any = any}, number, members, error);
}

sk_status members_add_named(Arena *arena, const char *name, Members *members, sk_error *error) {
  char *set = arena_copy(arena, name, strlen(name) + 1), *mark = strrchr(set, '@');
  const size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
  const bool has_member = digits > 0 && digits <= 4 && !mark[1 + digits];
  if (has_member)
    *mark = '\0';
  MemberLoader loader = {0};
  TRY(pdf_open(set, &loader.named, error));
  loader.any = loader.named;
  /* An LHAPDF ID may be that of any member, and the number after it counts from there. */
  const int number =
      has_member ? loader.any->files.member + (int)strtol(mark + 1, NULL, 10) : WHOLE_SET;
  return load_and_close(arena, &loader, number, members, error);
}
