// Which task runs on each core, by the switches and the gaps of a feed. See docs/events.md.
#ifndef SONDE_RUNNING_TASKS_H
#define SONDE_RUNNING_TASKS_H

#include "sonde_losses.h"
#include "sonde_names.h"

enum { CORES = 256 };

struct running_task {
    bool known, ending;
    uint32_t word;
    // Where the core's switches come from, once one has.
    bool switched;
    uint16_t source, category;
};

static inline bool is_task_event(const struct sonde_names *names,
                                 const struct sonde_decode_event *event, enum sonde_names_id id) {
    return event->id == id &&
           sonde_names_family(names, event->event_class, event->id) == SONDE_NAMES_TASKS;
}

static inline struct running_task task_switched_to(const struct sonde_decode_event *event) {
    return (struct running_task){.known = event->words > 0,
                                 .word = event->words ? event->payload[0] : 0,
                                 .switched = true,
                                 .source = event->source,
                                 .category =
                                     (uint16_t)sonde_category(event->channel, event->event_class)};
}

// A bit for each class that holds task switches.
static inline unsigned task_classes(const struct sonde_names *names) {
    unsigned classes = 0;
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        classes |= (unsigned)sonde_names_has_family(names, (uint8_t)c, SONDE_NAMES_TASKS) << c;
    return classes;
}

static inline bool gap_may_hide_switch(const struct sonde_gap *gap, const struct running_task *task,
                                       unsigned classes) {
    if (task->switched)
        return sonde_gap_touches(gap, task->source, task->category);
    return gap->category == SONDE_GAP_ANY
               ? classes != 0
               : classes >> gap->category % SONDE_CAPTURE_MAX_CLASSES & 1;
}

#endif
