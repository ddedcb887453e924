/* The CPU's part of the cost model, in cycles of an AVX2 core. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_COST_CPU_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_COST_CPU_H

#include "sigmakin/schedule/schedule.h"

double cost_cpu_task(const Request *request, const Code *code);
double cost_cpu_schedule(const Schedule *schedule);

#endif
