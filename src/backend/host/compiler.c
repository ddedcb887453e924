/* Runs the C compiler on a CPU kernel, and keeps the shared object in the cache. */
#include "backend/host/compiler.h"

#include "support/error.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

extern const char library_build_id[];

const char *host_compiler_name(void) {
  const char *named = getenv("SIGMAKIN_CC");
  return named && *named ? named : "cc";
}

/* ---- The shared object */

static sk_status compile_text(const HostBuild *build, const char *text, const char *folder,
                              Bytes *library, sk_error *error) {
  /* The #line gives the file a plain name, since GCC would copy its path into the assembly without
   * escaping it. */
  static const char plain_name[] = "#line 1 \"kernel.c\"\n";
  const Bytes parts[] = {{(void *)plain_name, strlen(plain_name)}, {(void *)text, strlen(text)}};
  Path input, output;
  if (!path_format(&input, "%s/kernel.c", folder) ||
      !path_format(&output, "%s/kernel.so", folder) || !file_write(input.text, parts, 2))
    return FAIL(error, SK_ERROR_IO, "cannot write to the kernel cache in '%s' (XDG_CACHE_HOME): %s",
                folder, strerror(errno));

  const char *command[MAX_FLAGS + 6] = {build->compiler};
  int count = 1;
  for (const char *const *flag = build->instructions->flags; *flag; flag++)
    command[count++] = *flag;
  if (build->instructions->assembly && !build->searches)
    command[count++] = "-O1"; /* little but the loops around the assembly is left to optimise */
  command[count++] = input.text;
  command[count++] = "-o";
  command[count] = output.text;
  CompilerOutput log;
  TRY(spawn_compiler(command, folder, &log, error));

  Bytes made = {0};
  if (file_read(output.text, SIZE_MAX, &made) && strncmp(made.data, "\177ELF", 4) == 0) {
    *library = made;
    return SK_OK;
  }
  free(made.data);
  return FAIL(error, SK_ERROR_COMPILER, "the C compiler '%s' made no shared object",
              build->compiler);
}

static sk_status make_library(void *context, const char *folder, Bytes *library, sk_error *error) {
  const HostBuild *build = context;
  const char *text = build->source;
  Arena arena = {0};
  sk_status status = build->instructions->assembly
                         ? program_assembly(build->program, build->searches, &arena, &text, error)
                         : SK_OK;
  if (status == SK_OK)
    status = compile_text(build, text, folder, library, error);
  arena_clear(&arena);
  return status;
}

/* Looks up or makes an entry whose key is the compiler's name, its flags, `version` and
 * `source`. */
static sk_status obtain(const HostBuild *build, CacheQuery query, const char *version,
                        const char *source, CacheEntry *entry, sk_error *error) {
  char *key = NULL;
  FILE *stream = open_memstream(&key, &query.key.size);
  if (!stream)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  fprintf(stream, "%s\n%s\n", build->compiler, version);
  for (const char *const *flag = build->instructions->flags; *flag; flag++)
    fprintf(stream, "%s\n", *flag);
  /* Scheduling the assembly is slow, so it is not in the key. The C source and this library's build
   * determine it. */
  if (build->instructions->assembly)
    fprintf(stream, "%s %d\n", library_build_id, build->searches);
  const bool written = fputs(source, stream) >= 0;
  const bool closed = fclose(stream) == 0;
  query.key.data = key;
  query.folder = build->cache_folder;
  const sk_status status = written && closed ? cache_obtain(&query, entry, error)
                                             : FAIL(error, SK_ERROR_MEMORY, "out of memory");
  free(key);
  return status;
}

sk_status host_obtain(HostBuild *build, CacheEntry *entry, sk_error *error) {
  const CacheQuery query = {.kind = "cpu", .make = make_library, .context = build};
  return obtain(build, query, build->version.text, build->source, entry, error);
}

/* ---- The compiler's version. It is part of a shared object's key, so a second, small entry
 * records it for machines that have no compiler to ask. */

static sk_status copy_version(void *version, const char *folder, Bytes *payload, sk_error *error) {
  (void)folder;
  if (!version)
    return SK_ERROR_COMPILER;
  *payload = (Bytes){strdup(version), strlen(version) + 1};
  return payload->data ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

/* Gives the version that first compiled this source. If the cache has no record, it stores
 * `version`, or fails if that is NULL. A checksum of the source suffices for this key, since the
 * shared object's key has the whole source. */
static bool obtain_version(const HostBuild *build, char *version, CompilerOutput *first) {
  const size_t length = strlen(build->source);
  char digest[48];
  snprintf(digest, sizeof digest, "%zu %lx", length,
           crc32_z(0, (const unsigned char *)build->source, length));
  const CacheQuery query = {.kind = "compiler", .make = copy_version, .context = version};
  CacheEntry entry;
  if (obtain(build, query, "", digest, &entry, NULL) != SK_OK)
    return false;
  snprintf(first->text, sizeof first->text, "%s", (const char *)entry.payload.data);
  free(entry.payload.data);
  return true;
}

sk_status host_compile(HostBuild *build, sk_error *error) {
  const sk_status asked = spawn_compiler((const char *[]){build->compiler, "--version", NULL}, NULL,
                                         &build->version, error);
  if (asked != SK_OK && !obtain_version(build, NULL, &build->version))
    return asked;
  CacheEntry entry;
  TRY(host_obtain(build, &entry, error));
  free(entry.payload.data);
  CompilerOutput first;
  if (asked == SK_OK) /* only later runs need this entry, so a failure is ignored */
    obtain_version(build, build->version.text, &first);
  return SK_OK;
}
