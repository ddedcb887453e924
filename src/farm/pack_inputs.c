#include "farm/pack_inputs.h"

#include "model/built_in/built_in.h"
#include "model/ufo/ufo.h"
#include "options/lookup.h"
#include "options/value.h"
#include "pdf/find.h"
#include "reweight/reweight_card.h"
#include "support/error.h"

typedef struct {
  const Staging *staging;
  bool whole_sets; /* the weights of systematics need every member */
  Text index;      /* LHAPDF's pdfsets.index, for the sets that are named by their IDs */
  Table models;
  int cards;
} Packer;

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* Each of the next functions packs what `*value` names, and makes it name the packed copy. */

static sk_status pack_card(Packer *packer, const char **value, sk_error *error) {
  const char *source = *value;
  *value = formatted(packer->staging->arena, "param_card_%d.dat", ++packer->cards);
  return staging_copy(packer->staging, *value, source, error);
}

/* The folder keeps its name, since that is the model's. */
static sk_status pack_model(Packer *packer, const char **value, sk_error *error) {
  const Staging *staging = packer->staging;
  const Model *built_in;
  TRY(built_in_open(*value, &built_in, error));
  model_release(built_in);
  if (built_in)
    return SK_OK;
  const char *found, *restriction;
  TRY(model_find_folder(staging->arena, *value, &found, &restriction, error));
  char *folder = formatted(staging->arena, "%s", found);
  for (char *end = strchr(folder, '\0'); end > folder + 1 && end[-1] == '/';)
    *--end = '\0';
  const int number = table_intern(staging->arena, &packer->models, folder, strlen(folder));
  const char *name = formatted(staging->arena, "./models/%d/%s", number + 1, last_part(folder));
  *value = formatted(staging->arena, "%s%s%s", name, restriction ? "-" : "",
                     restriction ? restriction : "");
  TRY(staging_link_all(staging, name, folder, "*.py", error));
  return staging_link_all(staging, name, folder, "restrict_*.dat", error);
}

static sk_status pack_reweight_card(Packer *packer, const char **value, sk_error *error) {
  const Staging *staging = packer->staging;
  ReweightCard card;
  TRY(reweight_card_read(staging->arena, *value, &card, error));
  for (int number = 0; number < card.launches.count; number++) {
    WeightLaunch *launch = &card.launches.at[number];
    if (launch->changes.model)
      TRY(pack_model(packer, &launch->changes.model, error));
    for (int k = 0; k < launch->edits.count; k++)
      if (launch->edits.at[k].kind == GIVES_CARD)
        TRY(pack_card(packer, &launch->edits.at[k].words[0], error));
  }
  Text text = {.arena = staging->arena};
  reweight_card_print(&text, &card);
  *value = "reweight_card.dat";
  return staging_write(staging, *value, (Bytes){text.data, text.length}, false, error);
}

/* ---- Parton densities */

/* A word that names no set, such as "none" or "errorset", stays as it is. So does an ID, which the
 * event file states. */
static sk_status pack_set(Packer *packer, const char **value, sk_error *error) {
  const Staging *staging = packer->staging;
  PdfFiles files;
  if (pdf_find(*value, &files, NULL) != SK_OK)
    return SK_OK;
  const char *name = formatted(staging->arena, PACKED_DENSITIES "/%s", files.name);
  const char *grid = formatted(staging->arena, "%s/%s", name, last_part(files.grid));
  TRY(staging_link(staging, grid, files.grid, error));
  if (*files.info)
    TRY(staging_link(staging, formatted(staging->arena, "%s/%s", name, last_part(files.info)),
                     files.info, error));
  if (*files.info && packer->whole_sets)
    TRY(staging_link_all(staging, name, path_folder(files.info).text,
                         formatted(staging->arena, "%s_[0-9][0-9][0-9][0-9].dat*", files.name),
                         error));
  if (files.lhapdf_id)
    text_add(&packer->index, "%d %s 1\n", files.lhapdf_id - files.member, files.name);
  else
    *value = grid;
  return SK_OK;
}

/* Adds the first `length` bytes of a list such as "A,B@3" to `packed`. */
static sk_status pack_list(Packer *packer, const char *list, size_t length, Text *packed,
                           sk_error *error) {
  char *rest = formatted(packer->staging->arena, "%.*s", (int)length, list);
  for (char *part; (part = strsep(&rest, ","));) {
    part += strspn(part, " ");
    const size_t own = strcspn(part, "@");
    const char *set = formatted(packer->staging->arena, "%.*s", (int)own, part);
    TRY(pack_set(packer, &set, error));
    text_add(packed, "%s%s%s", set, part + own, rest ? "," : "");
  }
  return SK_OK;
}

/* The value names one set, or one for each beam. */
static sk_status pack_densities(Packer *packer, const char **value, sk_error *error) {
  if (pdf_find(*value, &(PdfFiles){0}, NULL) == SK_OK)
    return pack_set(packer, value, error);
  Text packed = {.arena = packer->staging->arena};
  TRY(pack_list(packer, *value, strlen(*value), &packed, error));
  *value = packed.data;
  return SK_OK;
}

/* The arguments of MadGraph's systematics name further sets, as in "--pdf=errorset,CT18LO@0". */
static sk_status pack_further_sets(Packer *packer, const char **value, sk_error *error) {
  Text packed = {.arena = packer->staging->arena};
  const char *rest = *value;
  for (const char *list; (list = strcasestr(rest, "pdf="));) {
    list += strlen("pdf=");
    const size_t length = strcspn(list, " \t'\"]");
    text_add(&packed, "%.*s", (int)(list - rest), rest);
    TRY(pack_list(packer, list, length, &packed, error));
    rest = list + length;
  }
  text_add(&packed, "%s", rest);
  *value = packed.data;
  return SK_OK;
}

/* ---- Options */

static sk_status pack_value(Packer *packer, const OptionRow *row, const char **value,
                            sk_error *error) {
  switch (row->id) {
  case OPTION_CARD:
    return pack_card(packer, value, error);
  case OPTION_MODEL:
    return pack_model(packer, value, error);
  case OPTION_PDF:
    return pack_densities(packer, value, error);
  case OPTION_REWEIGHT_CARD:
    return pack_reweight_card(packer, value, error);
  case OPTION_GRIDS:
    return FAIL(error, SK_ERROR_ARGUMENT, "a pack makes its own grids, and takes no others");
  case OPTION_SYSTEMATICS_ARGUMENTS:
    return pack_further_sets(packer, value, error);
  default:
    return SK_OK;
  }
}

/* Whether the option concerns only the machine that integrates. */
static bool stays_here(const OptionRow *row, const char *value) {
  return row->gpus || row->id == OPTION_ARCH || row->id == OPTION_TUNINGS ||
         (row->id == OPTION_BACKEND && strcmp(value, "ref") != 0);
}

static sk_status pack_option(Packer *packer, const char *option, Words *flags, sk_error *error) {
  const Staging *staging = packer->staging;
  const size_t length = strcspn(option, "=");
  const OptionRow *row = option_named(IN_COLLISION, option, length);
  const char *value = option + length + 1;
  if (!row) {
    PUSH(staging->arena, *flags,
         formatted(staging->arena, "--%s=%s", option_name(OPTION_SET), option));
    return SK_OK;
  }
  if (stays_here(row, value))
    return SK_OK;
  if (row->type != TAKES_ON_OFF) {
    TRY(pack_value(packer, row, &value, error));
    PUSH(staging->arena, *flags, formatted(staging->arena, "--%s=%s", row->name, value));
    return SK_OK;
  }
  OptionValue given;
  TRY(option_read(row, row->name, value, &given, error));
  if (given.on)
    PUSH(staging->arena, *flags, formatted(staging->arena, "--%s", row->name));
  return SK_OK;
}

/* Whether a later value takes the place of this one, whose file then need not even exist. */
static bool is_overridden(const char *const *option) {
  const size_t length = strcspn(*option, "=");
  const OptionRow *row = option_named(IN_COLLISION, *option, length);
  for (const char *const *later = option + 1; row && !row->repeats && *later; later++)
    if (strncmp(*later, *option, length + 1) == 0)
      return true;
  return false;
}

sk_status pack_inputs(const Staging *staging, const char *const *options, Words *flags,
                      sk_error *error) {
  Packer packer = {.staging = staging, .index.arena = staging->arena};
  bool is_off = false;
  for (const char *const *option = options; *option; option++) {
    packer.whole_sets |= strncmp(*option, "systematics", strlen("systematics")) == 0;
    is_off |= strcmp(*option, "systematics=off") == 0 && !is_overridden(option);
  }
  packer.whole_sets &= !is_off;
  for (const char *const *option = options; *option; option++)
    if (!is_overridden(option))
      TRY(pack_option(&packer, *option, flags, error));
  if (!packer.index.length)
    return SK_OK;
  return staging_write(staging, PACKED_DENSITIES "/pdfsets.index",
                       (Bytes){packer.index.data, packer.index.length}, false, error);
}
