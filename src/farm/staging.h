/* The temporary folder in which a pack is put together and tried, before it becomes an archive. */
#ifndef SIGMAKIN_FARM_STAGING_H
#define SIGMAKIN_FARM_STAGING_H

#include "sigmakin.h"
#include "support/text.h"
#include "system/files.h"

/* The folder beside run.sh that holds all else, and in which the program runs. */
#define PACK_FOLDER "sigmakin"

typedef struct {
  Arena *arena;
  const char *root; /* an absolute path, which becomes the top of the archive */
} Staging;

typedef ARRAY(const char *) Words;

/* Each `name` is relative to PACK_FOLDER. The functions create the folders above it. */
const char *staging_path(const Staging *staging, const char *name);
sk_status staging_write(const Staging *staging, const char *name, Bytes contents, bool is_program,
                        sk_error *error);
sk_status staging_copy(const Staging *staging, const char *name, const char *source,
                       sk_error *error);

/* For large files. The archive gets the file that the link leads to. The same link may be asked for
 * again. */
sk_status staging_link(const Staging *staging, const char *name, const char *source,
                       sk_error *error);

/* Links the files of `folder` whose names match a pattern of the shell into the folder `name`. */
sk_status staging_link_all(const Staging *staging, const char *name, const char *folder,
                           const char *pattern, sk_error *error);

/* Runs a fixed `script` of the shell in the root, with `argument` as its $1, and gives what it
 * prints. If it fails, that makes the message. */
sk_status staging_run(const Staging *staging, const char *script, const char *argument,
                      char **printed, sk_error *error);

/* Lists a folder without "." and "..", in the order of the bytes. */
sk_status folder_list(Arena *arena, const char *folder, Words *names, sk_error *error);

#endif
