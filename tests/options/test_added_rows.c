/* What a new row gets without further work. This file's table replaces the library's. */
#include "fixture.h"
#include "harness.h"
#include "integrate/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The rows that need code borrow the id of `tunings`, whose code takes any text. */
const OptionRow option_rows[] = {
#define OPTION(identifier, ...) {.id = OPTION_##identifier, .name = __VA_ARGS__},
#define VARIANT OPTION
#include "options/rows.h"
    {.id = OPTION_TUNINGS, .name = "beam-spread", .scopes = IN_COLLISION, .preset = "none"},
    {.id = OPTION_TUNINGS, .name = "veto", .scopes = IN_COLLISION, .repeats = true},
    {.id = OPTION_JSON, .name = "forgotten", .scopes = IN_COLLISION}};
const int option_row_count = LENGTH(option_rows);

static sk_error error;

static void check_last_settings(const char *const *options, const char *expected) {
  sk_collision *collision;
  CHECK_OK(sk_collision_create("e+ e- > mu+ mu-", options, &collision, &error));
  char *text;
  CHECK_OK(settings_text(collision, &(sk_generate_job){.events = 7}, &text, &error));
  const char *last = strstr(text, "events = 7\n");
  CHECK(last && strcmp(last + strlen("events = 7\n"), expected) == 0);
  free(text);
  sk_collision_destroy(collision);
}

static void jobs_without_them_keep_their_settings(void) {
  check_last_settings(OPTIONS("sqrts=500", "schedule=fused", "MT=170"), "");
  check_last_settings(OPTIONS("sqrts=500", "beam-spread=wide", "beam-spread=none"), "");
}

static void the_settings_record_the_values_that_count(void) {
  check_last_settings(
      OPTIONS("veto=b", "sqrts=500", "beam-spread=narrow", "beam-spread=wide", "veto=c\nseed = 2"),
      "beam-spread = wide\nveto = b\nveto = c?seed = 2\n");
}

static void messages_name_them(void) {
  sk_collision *collision;
  CHECK_FAILS(sk_collision_create("e+ e- > mu+ mu-", OPTIONS("spread=1"), &collision, &error),
              SK_ERROR_ARGUMENT, "beam-spread, veto");
  CHECK_FAILS(sk_collision_create("e+ e- > mu+ mu-", OPTIONS("forgotten=1"), &collision, &error),
              SK_ERROR_ARGUMENT, "forgotten has a row in the table, but no code uses it");
}

int main(void) {
  RUN(jobs_without_them_keep_their_settings);
  RUN(the_settings_record_the_values_that_count);
  RUN(messages_name_them);
  return 0;
}
