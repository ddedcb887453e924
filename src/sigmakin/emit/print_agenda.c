/* An agenda is a list of rows, each with a packet of four words for every task that a warp can
 * hold. A run's first word says what to do, and its other words are the tasks' entries. So one load
 * brings the next run and its first entries, while the present one computes. */
#include "sigmakin/emit/print_agenda.h"

#include "sigmakin/emit/print_codelet.h"
#include "sigmakin/schedule/cost.h"
#include "support/bits.h"

#include <limits.h>

/* The first word, as target_gpu.inc has it. */
enum { ACTIVE = 1, BARRIER = 2, END = 4, ROWS_SHIFT = 3, CODELET_SHIFT = 18 };

enum { PACKET_WORDS = 4 };

typedef ARRAY(unsigned) Words;

typedef struct {
  Arena *arena;
  const Schedule *schedule;
  int row_words;
  Words words;
} Agenda;

int agenda_entries_a_word(const Schedule *schedule) {
  return schedule_places(schedule) > USHRT_MAX ? 1 : 2;
}

static int rows_of(const Schedule *schedule, Run run) {
  const int entries = run.tasks ? schedule->codelets.at[run.codelet].entries : 0;
  return divide_up(1 + divide_up(entries, agenda_entries_a_word(schedule)), PACKET_WORDS);
}

static unsigned entries_word(const Schedule *schedule, Run run, int task, int word) {
  const Codelet *codelet = &schedule->codelets.at[run.codelet];
  const int packed = agenda_entries_a_word(schedule);
  unsigned bits = 0;
  for (int k = 0; k < packed && word * packed + k < codelet->entries && task < run.tasks; k++)
    bits |= (unsigned)codelet->table[(word * packed + k) * codelet->tasks + run.first_task + task]
            << 16 * k;
  return bits;
}

static void add_run(Agenda *agenda, Run run, int rows, unsigned flags) {
  const unsigned head =
      (unsigned)run.codelet << CODELET_SHIFT | (unsigned)rows << ROWS_SHIFT | flags;
  for (int row = 0; row < rows; row++)
    for (int k = 0; k < agenda->row_words; k++) {
      const int task = k / PACKET_WORDS;
      const int word = row * PACKET_WORDS + k % PACKET_WORDS;
      PUSH(agenda->arena, agenda->words,
           word ? entries_word(agenda->schedule, run, task, word - 1)
                : head | (task < run.tasks ? ACTIVE : 0));
    }
}

/* A warp has at least one run, which may be empty. With `end_row`, the last is padded up to it. */
static void add_phase(Agenda *agenda, Runs runs, unsigned ending, int end_row) {
  for (int k = 0; k + 1 < runs.count; k++)
    add_run(agenda, runs.at[k], rows_of(agenda->schedule, runs.at[k]), 0);
  const Run last = runs.count ? runs.at[runs.count - 1] : (Run){0};
  add_run(
      agenda, last,
      larger(rows_of(agenda->schedule, last), end_row - agenda->words.count / agenda->row_words),
      ending);
}

static int most_rows(const Agenda *agendas, const Runs *shares, int warps) {
  int most = 0;
  for (int warp = 0; warp < warps; warp++) {
    int rows = agendas[warp].words.count / agendas[warp].row_words + !shares[warp].count;
    for (int k = 0; k < shares[warp].count; k++)
      rows += rows_of(agendas->schedule, shares[warp].at[k]);
    most = larger(most, rows);
  }
  return most;
}

typedef struct {
  Agenda *of_warp;
  int warps;
  int *first_rows; /* of the phases that follow an end, and past the last */
} Agendas;

/* A block starts with phase 0, and then goes through the others for each group of events. Both
 * parts are equally long for all warps, and so is each phase that is a kernel of its own. */
static Agendas create_agendas(Arena *arena, const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  const int warps = schedule->strategy.block_threads / request->machine.warp;
  const int row_words = PACKET_WORDS * schedule->seating.tasks, phases = schedule->phases.count;
  Agenda *agendas = NEW(arena, Agenda, warps);
  int *first_rows = NEW(arena, int, phases + 1);
  for (int warp = 0; warp < warps; warp++)
    agendas[warp] = (Agenda){arena, schedule, row_words, {0}};
  for (int phase = 0; phase < phases; phase++) {
    const Runs *shares = cost_share_phase(arena, schedule, schedule->phases.at[phase]);
    const bool ends = phase == 0 || phase + 1 == phases || request->switches.split;
    first_rows[phase + 1] = ends ? most_rows(agendas, shares, warps) : 0;
    for (int warp = 0; warp < warps; warp++)
      add_phase(&agendas[warp], shares[warp], ends ? END : BARRIER, first_rows[phase + 1]);
  }
  for (Agenda *agenda = agendas; agenda < agendas + warps; agenda++)
    for (int k = 0; k < row_words && agenda->words.at; k++) { /* the next turn's first run */
      const unsigned word = agenda->words.at[first_rows[1] * row_words + k];
      PUSH(arena, agenda->words, word);
    }
  return (Agendas){agendas, warps, first_rows};
}

int agenda_bytes(Arena *arena, const Schedule *schedule) {
  const Agendas agendas = create_agendas(arena, schedule);
  return agendas.warps * agendas.of_warp->words.count * (int)sizeof(unsigned);
}

const int *print_agendas(Text *text, const Schedule *schedule) {
  const Agendas agendas = create_agendas(text->arena, schedule);
  text_add(text, "\n#define TURN_ROWS %d\nAGENDAS agendas[%d][%d] = {\n",
           agendas.first_rows[schedule->phases.count] - agendas.first_rows[1], agendas.warps,
           agendas.of_warp->words.count);
  for (int warp = 0; warp < agendas.warps; warp++)
    print_row(text, agendas.of_warp[warp].words.at, agendas.of_warp[warp].words.count, true);
  text_add(text, "};\n");
  return agendas.first_rows;
}
