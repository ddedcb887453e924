/* |M|^2 of $process, written by sigmakin $version.
 * Precision: $precision. Spacelike widths: $widths. Tuned for $arch.
 *
 * Compile $name.$extension with
 *
 *   $compile
 *
 * and link it with $libraries. It needs no part of sigmakin. Then, from C or C++:
 *
 *   $name_parameters parameters = $name_defaults();
 *   parameters.$strong_input = 0.13;
 *   const char *problem = $name_evaluate(&parameters, events, momenta, NULL, values);
 *
 * Any number of threads may call these functions at once. Those that can fail return NULL, or a
 * constant string that names the cause. */
#ifndef $name_INCLUDED
#define $name_INCLUDED

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { $name_LEGS = $legs, $name_INCOMING = $incoming };

/* The inputs of MadGraph's model $model. Which $shaping are zero is built into the kernel, so a
 * change to or from zero is refused. */
typedef struct {
  $fields;
} $name_parameters;

/* The values at the time of the export. A NULL for `parameters` below stands for these. */
$name_parameters $name_defaults(void);

/* Each leg's mass in GeV. */
const char *$name_masses(const $name_parameters *parameters, double masses[$name_LEGS]);

/* |M|^2 of any number of events, summed over helicities and colours, averaged over the incoming
 * ones, and divided by the symmetry factor. The arrays are in $memory.
 *
 *   momenta  [event][leg][E px py pz] in GeV, incoming legs first; they are not checked
 *   alpha_s  [event], or NULL for the parameter $strong_input; each must be positive and finite,
 * which is $alpha_s_check values   [event] */
const char *$name_evaluate(const $name_parameters *parameters, size_t events, const double *momenta,
                           const double *alpha_s, double *values);

#ifdef __cplusplus
}
#endif
#endif
