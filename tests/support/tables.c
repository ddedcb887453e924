#include "tables.h"
#include "models.h"

#include <glob.h>

#define FOLDER "tests/reference/"

static sk_error error;

static FILE *open_table(const char *name) {
  Path path;
  CHECK(path_format(&path, FOLDER "me/%s.txt", name));
  FILE *file = fopen(path.text, "r");
  CHECK_MESSAGE(file, "cannot open %s", path.text);
  return file;
}

static void read_row(ReferenceTable *table, char *line) {
  CHECK(table->rows < MAX_ROWS);
  double *momenta = table->momenta + (ptrdiff_t)table->rows * 4 * table->legs;
  for (int k = 0; k < 4 * table->legs; k++)
    momenta[k] = strtod(line, &line);
  table->values[table->rows++] = strtod(line, &line);
  CHECK(*line == '\n');
}

ReferenceTable table_read(const char *name) {
  ReferenceTable table = {.tolerance = 1e-11};
  snprintf(table.name, sizeof table.name, "%s", name);
  FILE *file = open_table(name);
  const char tolerance_key[] = "# tolerance:";
  for (char line[1024]; fgets(line, sizeof line, file);) {
    Process process;
    if (sscanf(line, "# process: %255[^\n]", table.process) == 1) {
      CHECK_OK(process_parse(sm(), table.process, &process, &error));
      table.legs = process.legs;
    }
    sscanf(line, "# card: %63s", table.card);
    sscanf(line, "# spacelike-widths: %7s", table.widths);
    if (strncmp(line, tolerance_key, strlen(tolerance_key)) == 0)
      table.tolerance = strtod(line + strlen(tolerance_key), NULL);
    if (line[0] != '#')
      read_row(&table, line);
  }
  fclose(file);
  CHECK(table.rows > 0);
  return table;
}

static void apply_card(sk_plan *plan, const char *name) {
  Path path;
  CHECK(path_format(&path, FOLDER "%s", name));
  sk_card *card;
  CHECK_OK(sk_card_read(path.text, &card, &error));
  CHECK_MESSAGE(!sk_card_warning(card, 0), "%s", sk_card_warning(card, 0));
  CHECK_OK(sk_plan_set_card(plan, card, &error));
  sk_card_destroy(card);
}

sk_plan *table_plan(const ReferenceTable *table, const char *backend, const char *option) {
  char backend_option[32], widths_option[32];
  snprintf(backend_option, sizeof backend_option, "backend=%s", backend);
  snprintf(widths_option, sizeof widths_option, "spacelike-widths=%s", table->widths);
  sk_plan *plan;
  CHECK_OK(sk_plan_create(table->process, OPTIONS(backend_option, widths_option, option), &plan,
                          &error));
  CHECK_OK(sk_plan_load(plan, &error));
  if (strcmp(table->card, "cards/default.dat") != 0)
    apply_card(plan, table->card);
  return plan;
}

static void check_table(const char *name, const char *backend, const char *option,
                        double tolerance) {
  const ReferenceTable table = table_read(name);
  sk_plan *plan = table_plan(&table, backend, option);
  double values[MAX_ROWS];
  CHECK_OK(sk_evaluate(plan, (size_t)table.rows, table.momenta, values, &error));
  for (int row = 0; row < table.rows; row++)
    CHECK_MESSAGE(fabs(values[row] / table.values[row] - 1) <=
                      (tolerance > 0 ? tolerance : table.tolerance),
                  "%s on %s, row %d: %.17g instead of %.17g", name, backend, row + 1, values[row],
                  table.values[row]);
  sk_plan_destroy(plan);
}

int tables_check(const char *pattern, const char *backend, const char *option, double tolerance) {
  Path path;
  CHECK(path_format(&path, FOLDER "me/%s.txt", pattern));
  glob_t found;
  CHECK_MESSAGE(glob(path.text, GLOB_BRACE, NULL, &found) == 0, "no table is like %s", pattern);
  const int count = (int)found.gl_pathc;
  for (int k = 0; k < count; k++) {
    *strrchr(found.gl_pathv[k], '.') = '\0';
    check_table(strrchr(found.gl_pathv[k], '/') + 1, backend, option, tolerance);
  }
  globfree(&found);
  return count;
}

void tables_check_benchmark(const char *backend) {
#define BENCHMARK "{epem_mupmum,gg_ttx,gg_ttxg,gg_ttxgg,gg_ttxggg}"
  CHECK(tables_check("{,edge_}" BENCHMARK "{,_tzero,_alt1}", backend, NULL, 0) == 16);
  CHECK(tables_check(BENCHMARK, backend, "precision=float", 2e-4) == 5);
  CHECK(tables_check(BENCHMARK, backend, "precision=float-currents", 2e-5) == 5);
  CHECK(tables_check(BENCHMARK, backend, "precision=mixed", 1e-6) == 5);
}
