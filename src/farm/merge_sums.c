#include "farm/merge_sums.h"

#include <math.h>

void merged_file_add(MergedFile *file, double weight) {
  if (!file->facts.events++ || fabs(weight) < file->least) {
    file->least = fabs(weight);
    file->least_events = 0;
  }
  file->least_events += fabs(weight) == file->least;
  file->sum += weight;
  file->size_sum += fabs(weight);
}

/* ---- Weights */

static double stated_sigma(const MergedFile *file) {
  double sigma = 0;
  for (int k = 0; k < file->processes.count; k++)
    sigma += file->processes.at[k].sigma;
  return sigma;
}

/* Without an event_norm, the weights of the largest file tell how they are normalised. */
static Normalisation find_norm(const MergedFile *files, int count) {
  const MergedFile *file = files;
  for (int k = 1; k < count; k++)
    file = files[k].facts.events > file->facts.events ? &files[k] : file;
  if (file->facts.norm != NORM_IS_UNKNOWN)
    return file->facts.norm;
  if (file->least == 1 && file->least_events == file->facts.events)
    return WEIGHTS_ARE_ONE;
  const double in_sigmas = fabs((double)file->sum / stated_sigma(file));
  return in_sigmas < sqrt((double)file->facts.events) ? SUM_IS_SIGMA : MEAN_IS_SIGMA;
}

/* What turns a file's weights into those whose mean is the cross section. */
static double to_mean(const MergedFile *file, Normalisation norm) {
  return norm == SUM_IS_SIGMA ? (double)file->facts.events : 1;
}

/* Each file has a unit weight of its own, from its own estimate of the cross section. The merged
 * sample is unweighted only if they get a common one. This one keeps the sum of all weights or,
 * where that is mostly noise, the sum of their sizes. It is 0 for weighted events. */
static double common_unit(const MergedFile *files, int count, Normalisation norm) {
  long double sum = 0, size_sum = 0, units = 0, size_units = 0;
  for (const MergedFile *file = files; file < files + count; file++) {
    if (file->least == 0 || 2 * file->least_events < file->facts.events)
      return 0;
    sum += file->sum * to_mean(file, norm);
    size_sum += file->size_sum * to_mean(file, norm);
    units += file->sum / file->least;
    size_units += file->size_sum / file->least;
  }
  return (double)(2 * fabsl(sum) >= size_sum ? sum / units : size_sum / size_units);
}

static void set_factors(MergedFile *files, int count, MergedFile *whole) {
  const Normalisation norm = whole->facts.norm = find_norm(files, count);
  const double unit = norm == WEIGHTS_ARE_ONE ? 0 : common_unit(files, count, norm);
  for (MergedFile *file = files; file < files + count; file++)
    file->factor = (unit > 0 ? unit / file->least : to_mean(file, norm)) / to_mean(whole, norm);
  whole->facts.results[RESULT_UNIT] = files->facts.results[RESULT_UNIT] * files->factor *
                                      to_mean(whole, norm) / to_mean(files, norm);
}

/* ---- Cross sections */

/* The jobs of a pack share its survey, so their errors are not independent. Adding them linearly
 * gives an upper bound. */
typedef struct {
  double squares, linear;
} ErrorSum;

static void error_add(ErrorSum *sum, const MergedFile *file, double error) {
  if (file->facts.has_packed_grids)
    sum->linear += error;
  else
    sum->squares += error * error;
}

static double error_total(ErrorSum sum) {
  return sqrt(sum.squares + sum.linear * sum.linear);
}

static double share_of(const MergedFile *file, const MergedFile *whole) {
  return (double)file->facts.events / (double)whole->facts.events;
}

static InitProcess sum_process(const MergedFile *files, int count, const MergedFile *whole,
                               int number) {
  InitProcess sum = {.number = number};
  ErrorSum error = {0};
  for (const MergedFile *file = files; file < files + count; file++)
    for (int k = 0; k < file->processes.count; k++) {
      const InitProcess *own = &file->processes.at[k];
      if (own->number != number)
        continue;
      sum.sigma += share_of(file, whole) * own->sigma;
      error_add(&error, file, share_of(file, whole) * own->error);
      sum.largest_weight = fmax(sum.largest_weight, file->factor * own->largest_weight);
    }
  sum.error = error_total(error);
  return sum;
}

/* MadEvent leaves out the line of a process without events, so files may differ in their lines. */
static void sum_processes(Arena *arena, const MergedFile *files, int count, MergedFile *whole) {
  for (const MergedFile *file = files; file < files + count; file++)
    for (int k = 0; k < file->processes.count; k++) {
      const int number = file->processes.at[k].number;
      bool is_known = false;
      for (int i = 0; i < whole->processes.count; i++)
        is_known |= whole->processes.at[i].number == number;
      if (!is_known)
        PUSH(arena, whole->processes, sum_process(files, count, whole, number));
    }
}

static void sum_results(const MergedFile *files, int count, MergedFile *whole) {
  double *results = whole->facts.results;
  for (const MergedFile *file = files; file < files + count; file++) {
    const double *own = file->facts.results;
    results[RESULT_TRIALS] += file->facts.has_packed_grids ? NAN : own[RESULT_TRIALS];
    results[RESULT_OVERWEIGHT_EVENTS] += own[RESULT_OVERWEIGHT_EVENTS];
    results[RESULT_NEGATIVE_EVENTS] += own[RESULT_NEGATIVE_EVENTS];
    results[RESULT_OVERWEIGHT_SHARE] += share_of(file, whole) * own[RESULT_OVERWEIGHT_SHARE];
    results[RESULT_LARGEST] = fmax(results[RESULT_LARGEST], own[RESULT_LARGEST]);
  }
  results[RESULT_SIGMA] = stated_sigma(whole);
  for (int k = 0; k < whole->processes.count; k++)
    results[RESULT_ERROR] = hypot(results[RESULT_ERROR], whole->processes.at[k].error);
}

MergedFile merged_files_sum(Arena *arena, MergedFile *files, int count) {
  MergedFile whole = {0};
  for (const MergedFile *file = files; file < files + count; file++) {
    whole.facts.events += file->facts.events;
    for (int k = 0; k < file->facts.seeds.count; k++)
      PUSH(arena, whole.facts.seeds, file->facts.seeds.at[k]);
  }
  set_factors(files, count, &whole);
  sum_processes(arena, files, count, &whole);
  sum_results(files, count, &whole);
  return whole;
}
