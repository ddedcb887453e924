/* Declares the variations in an event file's <initrwgt>. Programs such as CMSSW tell the weights
 * apart by this text, so it follows the layout of MadGraph's `systematics` to the blank. */
#ifndef SIGMAKIN_SYSTEMATICS_DECLARE_H
#define SIGMAKIN_SYSTEMATICS_DECLARE_H

#include "systematics/variations.h"

/* It needs the C locale. */
void variations_declare(Text *text, const Variations *variations);

#endif
