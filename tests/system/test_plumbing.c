/* Drafts of files, the C locale, and the names that processes give to files. */
#include "fixture.h"
#include "support/c_locale.h"
#include "support/process_name.h"
#include "system/draft.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool holds(const char *path, const char *text) {
  Bytes contents;
  CHECK(file_read(path, 100, &contents));
  const bool same = strcmp(contents.data, text) == 0;
  free(contents.data);
  return same;
}

static void a_draft_replaces_a_file_only_when_asked(void) {
  const Path target = fixture_file("target", "old");
  FileDraft draft, rival;
  CHECK(draft_create_unique(&draft, target.text) && file_append(draft.file, "new", 3));
  CHECK(!draft_create(&rival, draft.path.text) && errno == EEXIST);
  draft_close(&rival);
  CHECK(!draft_place_new(&draft, target.text) && errno == EEXIST);
  CHECK(holds(target.text, "old"));
  CHECK(draft_replace(&draft, target.text));
  draft_close(&draft);
  CHECK(holds(target.text, "new"));
}

static void closing_removes_only_the_own_draft(void) {
  const Path path = fixture_file("draft", "");
  FileDraft first, second;
  CHECK(unlink(path.text) == 0 && draft_create(&first, path.text) && !draft_is_lost(&first));
  CHECK(unlink(path.text) == 0 && draft_create(&second, path.text) && draft_is_lost(&first));
  draft_close(&first);
  CHECK(access(path.text, F_OK) == 0);
  draft_close(&second);
  CHECK(access(path.text, F_OK) != 0);
}

static void a_saved_file_is_readable_by_all(void) {
  const Path path = fixture_file("saved", "old");
  const mode_t usual = umask(077);
  CHECK(draft_save(path.text, (Bytes){"new", 3}) && holds(path.text, "new"));
  umask(usual);
  struct stat status;
  CHECK(stat(path.text, &status) == 0 && (status.st_mode & 0777) == 0644);
}

static void the_callers_locale_comes_back(void) {
  locale_t own = uselocale((locale_t)0);
  CLocale locale;
  CHECK(c_locale_enter(&locale, NULL) == SK_OK && uselocale((locale_t)0) != own);
  c_locale_suspend(&locale);
  CHECK(uselocale((locale_t)0) == own);
  c_locale_resume(&locale);
  CHECK(uselocale((locale_t)0) != own);
  c_locale_leave(&locale);
  CHECK(uselocale((locale_t)0) == own);
}

static void processes_keep_their_released_names(void) {
  static const char *const cases[][3] = {
      {"g g > t t~", "gg_ttx", "gg_ttx"},
      {"e+ e- > mu+ mu- / z", "epem_mupmumz", "epem_mupmum_no_z"},
      {"u u~ > t t~ QED==2 QCD>0", "uux_ttxQED2QCD_0", "uux_ttx_QEDeq2_QCDgt0"}};
  char name[32];
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    process_name(cases[k][0], PROCESS_NAME_SHORT, name, sizeof name);
    CHECK(strcmp(name, cases[k][1]) == 0);
    CHECK(process_name(cases[k][0], PROCESS_NAME_FULL, NULL, 0) == strlen(cases[k][2]));
    process_name(cases[k][0], PROCESS_NAME_FULL, name, sizeof name);
    CHECK(strcmp(name, cases[k][2]) == 0);
  }
  CHECK(process_name("g g > t t~", PROCESS_NAME_SHORT, name, 4) == 6 && strcmp(name, "gg_") == 0);
}

int main(void) {
  a_draft_replaces_a_file_only_when_asked();
  closing_removes_only_the_own_draft();
  a_saved_file_is_readable_by_all();
  the_callers_locale_comes_back();
  processes_keep_their_released_names();
}
