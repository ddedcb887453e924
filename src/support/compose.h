/* Text for files that other programs read, whatever the caller's locale. */
#ifndef SIGMAKIN_SUPPORT_COMPOSE_H
#define SIGMAKIN_SUPPORT_COMPOSE_H

#include "sigmakin.h"
#include "support/text.h"

typedef void Composer(Text *text, const void *context);

/* Runs `composer` in the C locale. The caller frees the result. */
sk_status compose(Composer *composer, const void *context, char **result, sk_error *error);

/* For a composer: with the fewest digits that read back as the same number. */
void text_add_exact(Text *text, double number);

/* As the content of an XML element. A byte that is neither printable ASCII nor \n becomes '?'. */
void text_add_escaped(Text *text, const char *content);

#endif
