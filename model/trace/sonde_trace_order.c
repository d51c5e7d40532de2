// Merges the sources into one stream in time order, with the reports' marks and the changes of
// epoch among them. Times wait in a queue of their own until their events are written.
#include "sonde_trace_state.h"

static int source_of(int token) {
    return token >= FIRST_SOURCE ? token - FIRST_SOURCE : SONDE_NOBODY;
}

void sonde_trace_order_outputs(trace_model *t) {
    const struct trace_order *q = &t->q.order;
    struct trace_wires *w = &t->wires;

    bool drained = q->left_q == 0 && q->read_q == SONDE_NOBODY && !q->next_event && !q->next_mark &&
                   !q->next_epoch;
    w->head_pop = w->next_ready ? source_of(trace_lowest_bit(q->left_q)) : SONDE_NOBODY;
    w->backlog = t->order_queue.valid;
    w->order_empty =
        sonde_model_fifo_empty(&t->order_queue) && drained && t->q.sources.accepted == 0;
}

// Every cycle's time is written, and kept only if an event was accepted in it.
static void queue_times(trace_model *t, uint64_t now) {
    const struct trace_order *q = &t->q.order;
    struct trace_order *d = &t->d.order;
    unsigned last_slot = t->order_queue.depth - 1;

    d->time_write_q = (q->time_write_q + (t->q.sources.accepted != 0)) & last_slot;
    d->time_read_q = (q->time_read_q + t->q.packer.time_popped) & last_slot;
    if (t->wires.time_read) {
        d->event_time = t->times[d->time_read_q];
    }
    t->times[d->time_write_q] = now;
}

void sonde_trace_order_step(trace_model *t, const trace_inputs *in) {
    const struct trace_order *q = &t->q.order;
    struct trace_order *d = &t->d.order;
    const struct trace_wires *w = &t->wires;
    const uint32_t *entry = t->order_queue.data;

    uint32_t others = q->left_q & (q->left_q - 1);
    bool last = others == 0;
    if (w->next_ready) {
        d->left_q = last && w->backlog ? *entry : others;
        d->read_q = trace_lowest_bit(q->left_q);
        d->read_last_q = last;
        d->next_event = q->read_q >= FIRST_SOURCE;
        d->next_mark = q->read_q == MARK;
        d->next_epoch = q->read_q == EPOCH;
        d->next_last = q->read_last_q;
        d->next_source = source_of(q->read_q);
        d->next_head = t->q.sources.head;
    }

    uint32_t accepted = t->q.sources.accepted;
    bool epoch_unsent = q->epoch_unsent_q || in->new_epoch;
    uint32_t tokens = accepted << FIRST_SOURCE |
                      (uint32_t)(accepted != 0 && epoch_unsent) << EPOCH |
                      (uint32_t)w->mark << MARK;
    d->epoch_unsent_q = epoch_unsent && accepted == 0;
    sonde_model_fifo_step(&t->order_queue, false, tokens != 0 ? &tokens : NULL,
                          w->next_ready && last);
    queue_times(t, in->now);
}
