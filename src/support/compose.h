/* Builds text for files that other programs read, whatever the locale of the application. */
#ifndef SIGMAKIN_SUPPORT_COMPOSE_H
#define SIGMAKIN_SUPPORT_COMPOSE_H

#include "sigmakin.h"
#include "support/text.h"

typedef void Composer(Text *text, const void *context);

/* Runs `composer` in the C locale. The caller frees the result. */
sk_status compose(Composer *composer, const void *context, char **result, sk_error *error);

/* Adds a number with the fewest digits, from 15 on, that read back as the same double. Call it from
 * a Composer, since it needs the C locale. */
void text_add_exact(Text *text, double number);

/* Adds `content`, escaped for an XML element in UTF-8. A control character other than \n becomes
 * '?', and so does a byte that is not valid UTF-8. */
void text_add_escaped(Text *text, const char *content);

/* The same for XML in any encoding: a character outside ASCII becomes a reference such as &#246;.
 */
void text_add_escaped_ascii(Text *text, const char *content);

#endif
