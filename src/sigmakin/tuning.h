/* A tuning is a strategy that was found by timing, or read from a user's file, and replaces the
 * planner's own. This file names its fields, so that they can be read, written and varied in a
 * loop, and checks a tuning before it is built. */
#ifndef SIGMAKIN_SIGMAKIN_TUNING_H
#define SIGMAKIN_SIGMAKIN_TUNING_H

#include "sigmakin/compiler.h"

enum { FEWEST_THREAD_REGISTERS = 24 };

/* Tunings are compared as bytes, so the struct must have no padding. */
typedef struct {
  Strategy strategy;
  int register_cap; /* GPU: a limit on a thread's registers, within the request's; 0 for none */
} Tuning;

typedef enum { SETTING_NUMBER, SETTING_SWITCH, SETTING_MASK } SettingKind;

typedef struct {
  const char *name;
  size_t offset; /* of a 32-bit field in Tuning */
  SettingKind kind;
  bool gpu_only;
} Setting;

enum { SETTING_COUNT = sizeof(Tuning) / sizeof(uint32_t) };

/* Describes each of the SETTING_COUNT fields of a Tuning. */
extern const Setting *const tuning_settings;

uint32_t tuning_get(const Tuning *tuning, const Setting *setting);
void tuning_set(Tuning *tuning, const Setting *setting, uint32_t value);

/* Writes the schedule, and the settings that are not zero and matter on the machine, such as
 * "staged cut=1 chunk_legs=0xc". */
void tuning_describe(const Tuning *tuning, const Machine *machine, char *text, size_t size);

/* Returns the request with the tuning's cap on registers applied. */
Request tuning_request(const Request *request, const Tuning *tuning);

/* Like program_build, but the tuning may hold any numbers, and this fails unless they are valid and
 * the kernel fits the machine. The request must be one for which strategy_search succeeds. */
sk_status tuning_build(const Request *request, const Tuning *tuning, Program **program,
                       sk_error *error);

#endif
