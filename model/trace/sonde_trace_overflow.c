// Decides when a format 2 recorder diverts events to the overflow, and when the oldest there give
// way. The order moves them.
#include "sonde_trace_state.h"

// Free slots at which the oldest gives way, and at which no more events are kept.
enum { NEARLY_FULL = 10, FULL = 8 };

static bool in_stages(const trace_model *t) {
    const struct trace_order *order = &t->q.order;
    return order->entry.diverted || order->unpicked.diverted || order->picked.diverted ||
           order->next.diverted || t->q.packer.waiting.diverted;
}

void sonde_trace_overflow_step(trace_model *t, const trace_inputs *in) {
    const struct trace_overflow *q = &t->q.overflow;
    struct trace_overflow *d = &t->d.overflow;
    unsigned free_slots = t->overflow.slots - t->overflow.count;

    bool keeps_newest = in->format_2 && trace_mode(t, SONDE_TRACE_MODE_RECORDER_MASK);
    bool nearly_full = (t->q.sources.nearly_full & t->q.regs.source_drop) != 0;
    bool queue_has_caught_up = q->was_diverting && q->to_replay == 0 && t->queue.count == 0;
    d->diverting = (keeps_newest && nearly_full) || (q->diverting && !queue_has_caught_up);
    d->was_diverting = q->diverting;

    d->gives_way = t->q.control.state == SONDE_TRACE_STATE_RUNNING && free_slots <= NEARLY_FULL;
    d->full = free_slots <= FULL;
    d->was_full = q->full;

    bool in_use = q->diverting || q->was_diverting || t->overflow.count != 0 || in_stages(t);
    d->drained = !in_use;
    d->overflowing = in_use || t->q.sources.uncounted != 0;
}
