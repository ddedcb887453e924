/* Encodes the run lists. A run takes one or more rows, and a row has a packet of four words for
 * each task that a warp can hold. A task's first word is the control word, which names the codelet,
 * and the other words hold its table entries. So a single 16-byte load prefetches the next run and
 * its first entries while the current run computes. */
#include "sigmakin/emit/print_run_lists.h"

#include "sigmakin/emit/print_codelet.h"
#include "sigmakin/schedule/cost.h"
#include "support/bits.h"

/* The fields of the control word. They must match those in target_gpu.inc. */
enum { ACTIVE = 1, BARRIER = 2, END = 4, ROWS_SHIFT = 3, CODELET_SHIFT = 18 };

enum { PACKET_WORDS = 4 };

typedef ARRAY(unsigned) Words;

typedef struct {
  Arena *arena;
  const Schedule *schedule;
  int row_words;
  Words words;
} RunList;

int run_list_entries_a_word(const Schedule *schedule) {
  return schedule_has_short_entries(schedule) ? 2 : 1;
}

static int rows_of(const Schedule *schedule, Run run) {
  const int entries = run.tasks ? schedule->codelets.at[run.codelet].entries : 0;
  return divide_up(1 + divide_up(entries, run_list_entries_a_word(schedule)), PACKET_WORDS);
}

static unsigned entries_word(const Schedule *schedule, Run run, int task, int word) {
  const Codelet *codelet = &schedule->codelets.at[run.codelet];
  const int packed = run_list_entries_a_word(schedule);
  unsigned bits = 0;
  for (int k = 0; k < packed && word * packed + k < codelet->entries && task < run.tasks; k++)
    bits |= (unsigned)codelet->table[(word * packed + k) * codelet->tasks + run.first_task + task]
            << 16 * k;
  return bits;
}

static void add_run(RunList *list, Run run, int rows, unsigned flags) {
  const unsigned control =
      (unsigned)run.codelet << CODELET_SHIFT | (unsigned)rows << ROWS_SHIFT | flags;
  for (int row = 0; row < rows; row++)
    for (int k = 0; k < list->row_words; k++) {
      const int task = k / PACKET_WORDS;
      const int word = row * PACKET_WORDS + k % PACKET_WORDS;
      PUSH(list->arena, list->words,
           word ? entries_word(list->schedule, run, task, word - 1)
                : control | (task < run.tasks ? ACTIVE : 0));
    }
}

/* Appends one warp's runs of a phase, or an empty run if it has none. The last run carries the flag
 * `ending`, and is padded up to `end_row` unless that is 0. */
static void add_phase(RunList *list, Runs runs, unsigned ending, int end_row) {
  for (int k = 0; k + 1 < runs.count; k++)
    add_run(list, runs.at[k], rows_of(list->schedule, runs.at[k]), 0);
  const Run last = runs.count ? runs.at[runs.count - 1] : (Run){0};
  add_run(list, last,
          larger(rows_of(list->schedule, last), end_row - list->words.count / list->row_words),
          ending);
}

static int most_rows(const RunList *lists, const Runs *warp_runs, int warps) {
  int most = 0;
  for (int warp = 0; warp < warps; warp++) {
    int rows = lists[warp].words.count / lists[warp].row_words + !warp_runs[warp].count;
    for (int k = 0; k < warp_runs[warp].count; k++)
      rows += rows_of(lists->schedule, warp_runs[warp].at[k]);
    most = larger(most, rows);
  }
  return most;
}

typedef struct {
  RunList *of_warp;
  int warps;
  int *first_rows; /* set for each phase that follows an END, and one past the last phase */
  /* NULL, unless passes share phases: by warp, the row that comes after each phase. */
  unsigned **next_rows;
} RunLists;

/* Lists each distinct phase once. The kernel then jumps from one to the next by a table. */
static void add_shared_phases(Arena *arena, const Schedule *schedule, RunLists *lists) {
  const int phases = schedule->phases.count;
  lists->next_rows = NEW(arena, unsigned *, lists->warps);
  for (int warp = 0; warp < lists->warps; warp++)
    lists->next_rows[warp] = NEW(arena, unsigned, phases);
  for (int phase = 0; phase < phases; phase++) {
    const int original = schedule_original_phase(schedule, phase);
    const Runs *warp_runs =
        original == phase ? cost_share_phase(arena, schedule, schedule->phases.at[phase]) : NULL;
    for (int warp = 0; warp < lists->warps; warp++) {
      RunList *list = &lists->of_warp[warp];
      unsigned *next = lists->next_rows[warp];
      if (phase)
        next[phase - 1] =
            warp_runs ? (unsigned)(list->words.count / list->row_words) : next[original - 1];
      if (warp_runs)
        add_phase(list, warp_runs[warp], phase == 0 || phase + 1 == phases ? END : BARRIER, 0);
    }
  }
  int longest = 0;
  for (int warp = 0; warp < lists->warps; warp++) {
    lists->next_rows[warp][phases - 1] = lists->next_rows[warp][0];
    longest = larger(longest, lists->of_warp[warp].words.count);
  }
  for (RunList *list = lists->of_warp; list < lists->of_warp + lists->warps; list++)
    while (list->words.count < longest)
      PUSH(arena, list->words, 0);
}

/* A block runs phase 0 once, and then loops over the other phases, once for each group of events.
 * Both parts are padded to the same length in all warps, so that one constant leads back to the
 * start of the loop. With the switch `split`, every phase is padded so. */
static RunLists create_run_lists(Arena *arena, const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  const int warps = schedule->strategy.block_threads / request->machine.warp;
  const int row_words = PACKET_WORDS * schedule->warp_layout.tasks, phases = schedule->phases.count;
  RunList *lists = NEW(arena, RunList, warps);
  int *first_rows = NEW(arena, int, phases + 1);
  for (int warp = 0; warp < warps; warp++)
    lists[warp] = (RunList){arena, schedule, row_words, {0}};
  RunLists all = {lists, warps, first_rows, NULL};
  if (schedule->strategy.outer_legs && !request->switches.split) {
    add_shared_phases(arena, schedule, &all);
    return all;
  }
  for (int phase = 0; phase < phases; phase++) {
    const Runs *warp_runs = cost_share_phase(arena, schedule, schedule->phases.at[phase]);
    const bool ends = phase == 0 || phase + 1 == phases || request->switches.split;
    first_rows[phase + 1] = ends ? most_rows(lists, warp_runs, warps) : 0;
    for (int warp = 0; warp < warps; warp++)
      add_phase(&lists[warp], warp_runs[warp], ends ? END : BARRIER, first_rows[phase + 1]);
  }
  for (RunList *list = lists; list < lists + warps; list++)
    /* Repeat the loop's first row, for the prefetch. */
    for (int k = 0; k < row_words && list->words.at; k++) {
      const unsigned word = list->words.at[first_rows[1] * row_words + k];
      PUSH(arena, list->words, word);
    }
  return all;
}

int run_list_bytes(Arena *arena, const Schedule *schedule) {
  const RunLists lists = create_run_lists(arena, schedule);
  return lists.warps * lists.of_warp->words.count * (int)sizeof(unsigned);
}

const int *print_run_lists(Text *text, const Schedule *schedule) {
  const RunLists lists = create_run_lists(text->arena, schedule);
  text_add(text, "\n#define LOOP_ROWS %d\nRUN_LISTS run_lists[%d][%d] = {\n",
           lists.first_rows[schedule->phases.count] - lists.first_rows[1], lists.warps,
           lists.of_warp->words.count);
  for (int warp = 0; warp < lists.warps; warp++)
    print_row(text, lists.of_warp[warp].words.at, lists.of_warp[warp].words.count, true);
  text_add(text, "};\n");
  if (!lists.next_rows)
    return lists.first_rows;
  text_add(text, "#define LISTED_PHASES %d\n", schedule->phases.count);
  text_add(text, "static __device__ const unsigned next_rows[%d][LISTED_PHASES] = {\n",
           lists.warps);
  for (int warp = 0; warp < lists.warps; warp++)
    print_row(text, lists.next_rows[warp], schedule->phases.count, false);
  text_add(text, "};\n");
  return lists.first_rows;
}

void print_pass_table(Text *text, const Schedule *schedule) {
  const Run run = schedule->phases.at[0].at[0];
  text_add(text, "\nstatic __constant__ const __align__(16) unsigned pass_table[%d][%d] = {\n",
           run.tasks, PACKET_WORDS);
  for (int task = 0; task < run.tasks; task++) {
    unsigned words[PACKET_WORDS] = {0};
    for (int word = 1; word < PACKET_WORDS; word++)
      words[word] = entries_word(schedule, run, task, word - 1);
    print_row(text, words, PACKET_WORDS, true);
  }
  text_add(text, "};\n");
}
