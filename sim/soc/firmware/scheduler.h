// A preemptive round-robin scheduler for core 1, which tells Sonde of each switch.
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include "soc.h"
#include "sonde_task.h"

enum { TICK_CYCLES = 4000, STACK_BYTES = 1024 };

// The host names a task after the variable that holds this.
struct task {
    struct task *next;
    struct soc_context *context;
    __attribute__((aligned(16))) uint8_t stack[STACK_BYTES];
};

extern struct sonde_tasks traced_tasks;

// The function must end with task_exit.
void task_add(struct task *task, void (*function)(void));
__attribute__((noreturn)) void task_exit(void);
// The caller becomes a task too, and returns when all the others have ended.
void tasks_run(void);

#endif
