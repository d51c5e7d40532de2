#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stdbool.h>

// The program that is profiled. False if it computed a wrong result.
bool run_workload(void);

#endif
