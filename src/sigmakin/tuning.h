/* A tuning: the settings of a kernel that timing may choose in the planner's place. */
#ifndef SIGMAKIN_SIGMAKIN_TUNING_H
#define SIGMAKIN_SIGMAKIN_TUNING_H

#include "sigmakin/compiler.h"

enum { FEWEST_THREAD_REGISTERS = 24 };

/* No padding. */
typedef struct {
  Strategy strategy;
  int register_cap; /* GPU: below the request's own; or 0 */
} Tuning;

typedef enum { SETTING_NUMBER, SETTING_SWITCH, SETTING_MASK } SettingKind;

typedef struct {
  const char *name;
  size_t offset; /* of a 32-bit field in Tuning */
  SettingKind kind;
  bool gpu_only;
} Setting;

enum { SETTING_COUNT = sizeof(Tuning) / sizeof(uint32_t) };

/* Every field of a Tuning. */
extern const Setting *const tuning_settings;

uint32_t tuning_get(const Tuning *tuning, const Setting *setting);
void tuning_set(Tuning *tuning, const Setting *setting, uint32_t value);

/* The settings that are not zero and matter on the machine, as "cut=1 chunk_legs=0xc". */
void tuning_describe(const Tuning *tuning, const Machine *machine, char *text, size_t size);

/* The request with the tuning's register cap. */
Request tuning_request(const Request *request, const Tuning *tuning);

/* As program_build, but the tuning may hold any numbers: this fails unless they are valid and fit.
 * The request must be one for which strategy_search succeeds. */
sk_status tuning_build(const Request *request, const Tuning *tuning, Program **program,
                       sk_error *error);

#endif
