/* What must hold for batches on every back end. */
#ifndef SIGMAKIN_TESTS_BATCH_CHECKS_H
#define SIGMAKIN_TESTS_BATCH_CHECKS_H

/* Runs all the checks for options such as "backend=cpu" and "precision=float". */
void check_batches(const char *backend_option, const char *precision_option);

#endif
