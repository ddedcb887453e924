#include "export/publish.h"

#include "support/error.h"
#include "system/draft.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Creates the folders above `path`. folder_create would make them private, but an export is for
 * other users to read too. Errors are ignored here, since creating the file then fails and gives
 * the cause. */
static void create_parents(Path path) {
  for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path.text, 0777);
    *slash = '/';
  }
}

static sk_status publish_one(const char *folder, NewFile file, sk_error *error) {
  Path prefix, final;
  FileDraft draft;
  const bool fits = path_format(&prefix, "%s/.sigmakin-", folder);
  if (fits)
    create_parents(prefix);
  if (!fits || !draft_create_unique(&draft, prefix.text))
    return FAIL(error, SK_ERROR_IO, "cannot write to the folder '%s': %s", folder, strerror(errno));
  const bool published = path_format(&final, "%s/%s", folder, file.name) &&
                         file_append(draft.file, file.text, strlen(file.text)) &&
                         draft_flush(&draft) && draft_place_new(&draft, final.text);
  draft_close(&draft);
  if (published)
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
  sk_status status = SK_OK;
  for (int k = 0; k < count && status == SK_OK; k++) {
    status = publish_one(folder, files[k], error);
    if (status != SK_OK)
      withdraw(folder, files, k);
  }
  return status;
}
