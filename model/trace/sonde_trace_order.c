// Merges the sources, and the reports' marks, into one stream in time order.
#include "sonde_trace_state.h"

enum { MARK = 0 };

static bool drained(const struct trace_order *q) {
    return q->left_q == 0 && q->read_q == SONDE_NOBODY && !q->next_event && !q->next_mark;
}

void sonde_trace_order_outputs(trace_model *t) {
    const struct trace_order *q = &t->q.order;
    struct trace_wires *w = &t->wires;

    int pick = w->next_ready ? trace_lowest_bit(q->left_q) : SONDE_NOBODY;
    w->head_pop = pick > MARK ? pick - 1 : SONDE_NOBODY;
    w->backlog = t->order_queue.valid;
    w->order_empty =
        sonde_model_fifo_empty(&t->order_queue) && drained(q) && t->q.sources.accepted == 0;
}

void sonde_trace_order_step(trace_model *t, const trace_inputs *in) {
    const struct trace_order *q = &t->q.order;
    struct trace_order *d = &t->d.order;
    const struct trace_wires *w = &t->wires;
    const struct trace_order_entry *entry = t->order_queue.data;

    uint32_t others = q->left_q & (q->left_q - 1);
    bool refill = w->next_ready && others == 0;
    bool may_leave = w->backlog && (!entry->new_epoch || q->epoch_ready_q);

    // The epoch changes only when no event of the old one is on its way into the pool.
    d->epoch_changes = w->backlog && !may_leave && !q->epoch_changes && drained(q) &&
                       w->stages_empty && t->q.pool.left_q == 0;
    d->epoch_ready_q = q->epoch_changes || (q->epoch_ready_q && !refill);
    if (q->epoch_changes) {
        d->epoch = entry->time >> 16;
    }

    if (w->next_ready) {
        d->left_q = others;
        d->read_q = trace_lowest_bit(q->left_q);
        d->read_time_q = q->left_time_q;
        d->next_event = q->read_q > MARK;
        d->next_mark = q->read_q == MARK;
        d->next_source = q->read_q - 1;
        d->next_head = t->q.sources.head;
        d->next_time = q->read_time_q;
    }
    if (refill && may_leave) {
        d->left_q = entry->sources;
        d->left_time_q = (uint16_t)entry->time;
    }

    struct trace_order_entry arriving = {
        .time = in->stamp,
        .sources = (uint32_t)t->q.sources.accepted << 1 | w->mark,
        .new_epoch = q->epoch_unsent_q || in->new_epoch,
    };
    bool push = arriving.sources != 0;
    d->epoch_unsent_q = arriving.new_epoch && !push;
    sonde_model_fifo_step(&t->order_queue, false, push ? &arriving : NULL, refill && may_leave);
}
