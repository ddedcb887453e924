/* What the commands with a collision share: the collision, and the start of the summary. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_COLLISION_H
#define SIGMAKIN_CLI_SIGMAKIN_COLLISION_H

#include "cli/sigmakin/commands.h"
#include "cli/sigmakin/progress.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
  sk_collision *collision;
  int warnings; /* printed so far */
  ProgressBar bar;
  bool writes_events;
} CollisionRun;

void collision_run_start(CollisionRun *run, const CommandArguments *arguments);

/* Reads a MadGraph job, whose cards the flags override, and prints its warnings. */
sk_script *read_script(const char *path, Flags flags);

/* As collision_run_start, from a process and options. Of `run`, only writes_events may be set. */
sk_status collision_run_create(CollisionRun *run, const char *process, const char *const *options,
                               sk_error *error);

/* Both print the job's warnings. The second then dies if the job has failed. */
void collision_run_end(CollisionRun *run, sk_status status, const sk_error *error);
void collision_run_finish(CollisionRun *run, sk_status status, const sk_error *error);

/* The settings in use and the cross section, as lines or as the start of an object. */
void print_cross_section(FILE *stream, const CollisionRun *run, uint64_t seed, double sigma,
                         double error);
json_t *cross_section_facts(const CollisionRun *run, uint64_t seed, double sigma, double error);

/* The whole summary of generated events, in the same two forms. */
void print_sample(FILE *stream, const CollisionRun *run, const sk_generate_job *job);
json_t *sample_facts(const CollisionRun *run, const sk_generate_job *job);

/* Prints the JSON object, and frees it. */
void print_facts(FILE *stream, json_t *facts);

#endif
