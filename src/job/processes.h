/* A launch's model and processes, and the defaults of the run card that follow from them. */
#ifndef SIGMAKIN_JOB_PROCESSES_H
#define SIGMAKIN_JOB_PROCESSES_H

#include "job/run_settings.h"
#include "job/script.h"
#include "process/commands.h"

typedef struct {
  const Model *model; /* NULL after a problem; the caller releases it */
  const char *model_name;
  const char *text;  /* the commands, for a collision */
  const char *title; /* the same in short, for the user */
  ProcessList list;  /* without processes after a problem */
} JobProcesses;

/* A model is also looked for in `folder`, beside the script. */
void processes_read(Report *report, const Launch *launch, const char *folder,
                    JobProcesses *processes);

/* The particles that may come in on one side, in any of the processes. */
ParticleSet processes_incoming(const JobProcesses *processes, int side);

/* A set of roles has a bit for each. */
#define ROLE_BIT(role) (1U << (role))
#define PARTON_ROLES (ROLE_BIT(ROLE_GLUON) | ROLE_BIT(ROLE_LIGHT_QUARK) | ROLE_BIT(ROLE_BOTTOM))

bool has_role(const Model *model, ParticleSet particles, unsigned roles);

/* Counts the outgoing particles that can have one of the roles. The result tells apart only none,
 * one and perhaps more. */
int processes_most_outgoing(const JobProcesses *processes, unsigned roles, bool with_decays);

bool processes_are_polarised(const JobProcesses *processes);
bool processes_have_decays(const JobProcesses *processes);

/* The run card that MadGraph would write for these processes. */
RunSettings processes_defaults(Report *report, const JobProcesses *processes);

#endif
