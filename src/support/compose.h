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

/* As the content of an XML element in UTF-8. A control character other than \n becomes '?', and so
 * does a byte that is not valid UTF-8. */
void text_add_escaped(Text *text, const char *content);

/* The same for XML in any encoding: letters outside ASCII are written as &#246; is. */
void text_add_escaped_ascii(Text *text, const char *content);

#endif
