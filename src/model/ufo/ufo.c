/* Finds a model's folder and restriction, and runs the steps of the translation. */
#include "model/ufo/ufo.h"

#include "model/built_in/built_in.h"
#include "model/ufo/parameters.h"
#include "model/ufo/particles.h"
#include "model/ufo/vertices.h"
#include "support/c_locale.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
  const char *name;
  Arena scratch, brief;
} ModelSearch;

static bool exists(const char *path, mode_t type) {
  struct stat status;
  return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

/* Returns the folder that the first `length` bytes of the name stand for, or NULL. */
static const char *find_folder(Arena *arena, const char *name, int length) {
  const char *list = getenv("SIGMAKIN_MODEL_PATH");
  for (size_t part; list && *list && !strchr(name, '/'); list += part + (list[part] == ':')) {
    part = strcspn(list, ":");
    Text path = {.arena = arena};
    text_add(&path, "%.*s/%.*s", (int)part, list, length, name);
    if (part && length && exists(path.data, S_IFDIR))
      return path.data;
  }
  Text path = {.arena = arena};
  text_add(&path, "%.*s", length, name);
  return exists(path.data, S_IFDIR) ? path.data : NULL;
}

/* As in MadGraph, a model without a stated restriction has the default one if there is such a card,
 * and "full" stands for none. */
static sk_status find_restriction(UfoTranslation *ufo, const char *folder, const char *name,
                                  sk_error *error) {
  Text path = {.arena = ufo->scratch};
  text_add(&path, "%s/restrict_%s.dat", folder, name ? name : "default");
  if (name && strcmp(name, "full") == 0)
    return SK_OK;
  if (exists(path.data, S_IFREG))
    ufo->restriction = path.data;
  else if (name)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the model has no restriction '%.100s': there is no %.900s", name, path.data);
  return SK_OK;
}

/* The name is that of the folder without its path, so that it is the same on every machine. */
static void name_model(const UfoTranslation *ufo, const char *folder, const char *restriction) {
  size_t end = strlen(folder);
  while (end > 1 && folder[end - 1] == '/')
    end--;
  size_t start = end;
  while (start && folder[start - 1] != '/')
    start--;
  Text name = {.arena = ufo->scratch}, title = {.arena = ufo->kept};
  text_add(&name, "%.*s%s%s", (int)(end - start), folder + start, restriction ? "-" : "",
           restriction ? restriction : "");
  Model *model = ufo->builder->model;
  model->name = ufo_harmless_name(ufo, name.data, "-.", MAX_MODEL_NAME_BYTES);
  text_add(&title, "the model %s", model->name);
  model->title = title.data;
  model->restriction = "";
  model->is_from_files = true;
}

sk_status model_find_folder(Arena *arena, const char *name, const char **folder,
                            const char **restriction, sk_error *error) {
  const char *dash = strrchr(name, '-');
  *restriction = NULL;
  *folder = find_folder(arena, name, (int)strlen(name));
  if (!*folder && dash && !strchr(dash, '/')) {
    *folder = find_folder(arena, name, (int)(dash - name));
    *restriction = dash + 1;
  }
  if (*folder)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "the model '%.900s' was not found: give the path of a UFO folder, or name the "
              "folder that holds it in SIGMAKIN_MODEL_PATH; built in are " BUILT_IN_MODELS,
              name);
}

static sk_status translate(UfoTranslation *ufo, const char *name, sk_error *error) {
  const char *folder, *restriction;
  TRY(model_find_folder(ufo->scratch, name, &folder, &restriction, error));
  name_model(ufo, folder, restriction);
  TRY(ufo_objects_read(ufo->scratch, folder, &ufo->objects, error));
  TRY(find_restriction(ufo, folder, restriction, error));
  TRY(ufo_add_parameters(ufo, error));
  TRY(ufo_add_particles(ufo, error));
  TRY(ufo->builder->status);
  return ufo_add_vertices(ufo, error);
}

static void describe(ModelBuilder *builder) {
  ModelSearch *search = builder->context;
  search->scratch.exhausted = search->brief.exhausted = builder->model->memory.exhausted;
  UfoTranslation ufo = {.builder = builder,
                        .kept = &builder->model->memory,
                        .scratch = &search->scratch,
                        .brief = &search->brief};
  const sk_status status = translate(&ufo, search->name, builder->error);
  if (status != SK_OK)
    builder->status = status;
}

sk_status model_open_folder(const char *name, const Model **model, sk_error *error) {
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  ModelSearch search = {.name = name};
  const sk_status status = model_build(describe, &search, model, error);
  arena_clear(&search.scratch);
  arena_clear(&search.brief);
  c_locale_leave(&locale);
  return status;
}

sk_status model_open(const char *name, const Model **model, sk_error *error) {
  TRY(built_in_open(name, model, error));
  return *model ? SK_OK : model_open_folder(name, model, error);
}
