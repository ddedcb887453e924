/* The cost model of a CPU, in cycles of an AVX2 core. Callers use it through cost.h. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_COST_CPU_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_COST_CPU_H

#include "sigmakin/schedule/schedule.h"

double cost_cpu_task(const Request *request, const Code *code);
double cost_cpu_schedule(const Schedule *schedule);

#endif
