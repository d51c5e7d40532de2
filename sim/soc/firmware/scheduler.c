#include "scheduler.h"

enum { TIMER_NUMBER = 0 };

struct sonde_tasks traced_tasks = {.port = soc_stimulus, .channel = 1, .event_class = CLASS_CALLS};

static struct task main_task = {.next = &main_task};
static struct task *running = &main_task;

void task_add(struct task *task, void (*function)(void)) {
    task->context = (struct soc_context *)(task->stack + STACK_BYTES) - 1;
    task->context->return_address = soc_first_resume;
    task->context->interrupted_address = function;
    task->next = main_task.next;
    main_task.next = task;
}

// Takes the task out of the ring. It spins until the next tick, and never runs again.
void task_exit(void) {
    soc_interrupts_allow(0);
    struct task *before = running;
    while (before->next != running)
        before = before->next;
    before->next = running->next;
    sonde_task_end(&traced_tasks, (uintptr_t)running);
    soc_interrupts_allow(SOC_TIMER_INTERRUPT);
    for (;;)
        continue;
}

void soc_interrupt(void) {
    sonde_interrupt_begin(&traced_tasks, TIMER_NUMBER);
    soc_timer_set(TICK_CYCLES);
    struct task *previous = running;
    running = running->next;
    sonde_interrupt_end(&traced_tasks, TIMER_NUMBER);
    if (running != previous) {
        sonde_task_switch(&traced_tasks, (uintptr_t)running);
        soc_switch(&previous->context, running->context);
    }
}

void tasks_run(void) {
    sonde_task_switch(&traced_tasks, (uintptr_t)&main_task);
    soc_timer_set(TICK_CYCLES);
    soc_interrupts_allow(SOC_TIMER_INTERRUPT);
    while (main_task.next != &main_task)
        soc_timer_set(1); // gives up the rest of its slice
    soc_interrupts_allow(0);
    // Only a further switch ends the last slice's share of the counters.
    sonde_task_switch(&traced_tasks, (uintptr_t)&main_task);
}
