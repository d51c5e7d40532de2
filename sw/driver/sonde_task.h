// Task switches and interrupts, for a scheduler. See docs/firmware.md.
//
// Only sonde_tasks_share_counters needs the driver's C files. The rest is one store a call.
#ifndef SONDE_TASK_H
#define SONDE_TASK_H

#include "sonde.h"
#include "sonde_events.h"
#include "sonde_stimulus.h"

#ifdef __cplusplus
extern "C" {
#endif

// One for each core. Set the first three fields, and zero the rest.
struct sonde_tasks {
    volatile uint32_t *port; // the core's stimulus port
    uint32_t channel;
    uint32_t event_class; // one that the names file defines as `tasks`

    // Set by sonde_tasks_share_counters.
    void (*copy_counters)(struct sonde_tasks *tasks);
    struct sonde_fifo *fifo;
    const struct sonde_area *area;
    struct sonde_packet packet;
    uint32_t slot;
};

// Makes each switch also copy `area->counters` counters, from `first` on, to the area's next slot.
// The FIFO must be open, and is the scheduler's alone. `core` is this core's number in the names
// file. A switch that finds the FIFO full makes no copy, and the host marks the shares as partial.
enum sonde_error sonde_tasks_share_counters(struct sonde_tasks *tasks, struct sonde_fifo *fifo,
                                            const struct sonde_area *area, uint32_t first,
                                            uint32_t core);

// `task` runs from now on. It is a small number, or the address of the task's control block. Call
// this from one place in the scheduler, where it cannot be preempted, and once for the first task.
static inline void sonde_task_switch(struct sonde_tasks *tasks, uintptr_t task) {
    sonde_emit_word(tasks->port, tasks->channel, tasks->event_class, SONDE_TASKS_SWITCH,
                    (uint32_t)task);
    if (tasks->copy_counters != NULL) {
        tasks->copy_counters(tasks);
    }
}

// `task` will not run again after its next switch away.
static inline void sonde_task_end(const struct sonde_tasks *tasks, uintptr_t task) {
    sonde_emit_word(tasks->port, tasks->channel, tasks->event_class, SONDE_TASKS_END,
                    (uint32_t)task);
}

// Around a handler's work, to show which interrupt it was and how long it took.
static inline void sonde_interrupt_begin(const struct sonde_tasks *tasks, uint32_t number) {
    sonde_emit_word(tasks->port, tasks->channel, tasks->event_class, SONDE_TASKS_INTERRUPT_BEGIN,
                    number);
}

static inline void sonde_interrupt_end(const struct sonde_tasks *tasks, uint32_t number) {
    sonde_emit_word(tasks->port, tasks->channel, tasks->event_class, SONDE_TASKS_INTERRUPT_END,
                    number);
}

#ifdef __cplusplus
}
#endif
#endif
