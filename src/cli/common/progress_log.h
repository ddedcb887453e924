/* Where standard error is no terminal, as in a batch job's log, a long job prints a line of
 * progress now and then. The watcher's thread prints it, so it also comes while a compiler runs. */
#ifndef SIGMAKIN_CLI_COMMON_PROGRESS_LOG_H
#define SIGMAKIN_CLI_COMMON_PROGRESS_LOG_H

/* Records what the job is doing, and the fraction of it that is done, or 0 if that is unknown. A
 * command that never calls this prints no line. */
void progress_log_stage(const char *stage, double done);

/* The watcher's thread calls these three. They read SIGMAKIN_PROGRESS, give the time until the next
 * line is due, and print that line. */
void progress_log_start(void);
int progress_log_milliseconds(void);
void progress_log_print_if_due(void);

#endif
