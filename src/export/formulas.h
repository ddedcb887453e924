/* The statements of an export that depend on the parameters; see export_parameters.inc. */
#ifndef SIGMAKIN_EXPORT_FORMULAS_H
#define SIGMAKIN_EXPORT_FORMULAS_H

#include "sigmakin/compiler.h"
#include "support/arena.h"

/* Each is whole lines. */
const char *formulas_fields(Arena *arena, const Parameters *parameters);
const char *formulas_defaults(Arena *arena, const Parameters *parameters);
const char *formulas_check_inputs(Arena *arena, const Parameters *parameters);
const char *formulas_derivation(Arena *arena, const Model *model);
const char *formulas_check_derived(Arena *arena, const Model *model, const Program *program);
const char *formulas_masses(Arena *arena, const Program *program, const Process *process);
const char *formulas_arguments(Arena *arena, const Model *model, const Program *program);

#endif
