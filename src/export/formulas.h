/* Prints the parts of an export that depend on the model's parameters. The templates
 * export_header.inc and export_parameters.inc show where each goes. */
#ifndef SIGMAKIN_EXPORT_FORMULAS_H
#define SIGMAKIN_EXPORT_FORMULAS_H

#include "sigmakin/compiler.h"
#include "support/arena.h"

/* Each returns whole lines of C, for the placeholder of the same name. For example,
 * formulas_defaults gives a line such as "given.MT = 173;" for each input. */
const char *formulas_fields(Arena *arena, const Parameters *parameters);
const char *formulas_defaults(Arena *arena, const Parameters *parameters);
const char *formulas_check_inputs(Arena *arena, const Parameters *parameters);
const char *formulas_derivation(Arena *arena, const Model *model);
const char *formulas_check_derived(Arena *arena, const Parameters *parameters,
                                   const Program *program);
const char *formulas_masses(Arena *arena, const Program *program, const Process *process);
const char *formulas_arguments(Arena *arena, const Model *model, const Program *program);

#endif
