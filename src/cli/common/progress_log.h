/* Where standard error is no terminal, as in a batch job's log, a long job prints a line of
 * progress now and then. The watcher's thread prints it, so it also comes while a compiler runs. */
#ifndef SIGMAKIN_CLI_COMMON_PROGRESS_LOG_H
#define SIGMAKIN_CLI_COMMON_PROGRESS_LOG_H

/* What the job is doing, and how much of that is done, from 0 to 1; 0 also if nobody knows. A
 * command that never calls this prints no line. */
void progress_log_stage(const char *stage, double done);

/* For the watcher: reads SIGMAKIN_PROGRESS; gives the time to sleep; prints. */
void progress_log_start(void);
int progress_log_milliseconds(void);
void progress_log_print_if_due(void);

#endif
