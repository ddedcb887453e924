/* Writes a gzip stream whose blocks are compressed in parallel. The bytes written depend only on
 * the data, not on the number of threads. */
#ifndef SIGMAKIN_SYSTEM_GZIP_H
#define SIGMAKIN_SYSTEM_GZIP_H

#include "system/files.h"

typedef struct Gzip Gzip;

/* Each function returns NULL or false on failure, with the cause in errno. */
Gzip *gzip_create(int file);
bool gzip_write(Gzip *gzip, const void *data, size_t bytes);
bool gzip_finish(Gzip *gzip);

/* Leaves the file open. */
void gzip_destroy(Gzip *gzip);

#endif
