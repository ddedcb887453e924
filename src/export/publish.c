#include "export/publish.h"

#include "support/error.h"
#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Unlike the cache's folders, these are for others to read. A failure shows at the next step. */
static void create_folders(Path path) {
  for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path.text, 0777);
    *slash = '/';
  }
}

/* NFS lacks the first way, and FAT the second. */
static bool move_unless_taken(const char *from, const char *to) {
  return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
         (errno != EEXIST && link(from, to) == 0);
}

static sk_status publish_one(const char *drafts, const char *folder, NewFile file,
                             sk_error *error) {
  Path draft, final;
  const Bytes contents = {(void *)file.text, strlen(file.text)};
  if (path_format(&draft, "%s/%s", drafts, file.name) &&
      path_format(&final, "%s/%s", folder, file.name) && file_write(draft.text, &contents, 1) &&
      move_unless_taken(draft.text, final.text))
    return SK_OK;
  if (errno == EEXIST)
    return FAIL(error, SK_ERROR_IO, "'%s/%s' exists: remove it, or choose another name or folder",
                folder, file.name);
  return FAIL(error, SK_ERROR_IO, "cannot write '%s/%s': %s", folder, file.name, strerror(errno));
}

static void withdraw(const char *folder, const NewFile *files, int count) {
  Path path;
  for (int k = 0; k < count; k++)
    if (path_format(&path, "%s/%s", folder, files[k].name))
      unlink(path.text);
}

sk_status publish(const char *folder, const NewFile *files, int count, sk_error *error) {
  Path drafts;
  const bool fits = path_format(&drafts, "%s/.sigmakin-XXXXXX", folder);
  if (fits)
    create_folders(drafts);
  if (!fits || !mkdtemp(drafts.text))
    return FAIL(error, SK_ERROR_IO, "cannot write to the folder '%s': %s", folder, strerror(errno));
  sk_status status = SK_OK;
  for (int k = 0; k < count && status == SK_OK; k++) {
    status = publish_one(drafts.text, folder, files[k], error);
    if (status != SK_OK)
      withdraw(folder, files, k);
  }
  tree_remove(drafts.text);
  return status;
}
