// Queues the accepted events in the order of their cycles, with the reports' marks and the changes
// of epoch among them, and hands them to the packer one by one.
#include "sonde_trace_state.h"

static bool has_tokens(const struct trace_tokens *tokens) {
    return tokens->mark || tokens->epoch || tokens->sources != 0;
}

static unsigned free_slot(const struct trace_queue *queue) {
    return (queue->first + queue->count) % queue->slots;
}

struct trace_event *sonde_trace_order_slot(trace_model *t, int source) {
    return &t->queue.events[free_slot(&t->queue) * t->params.trace_sources + (unsigned)source];
}

void sonde_trace_order_outputs(trace_model *t) {
    t->wires.backlog = t->queue.has_head;
}

bool sonde_trace_order_empty(const trace_model *t) {
    const struct trace_order *q = &t->q.order;
    return t->q.sources.accepted == 0 && t->queue.count == 0 && !t->queue.has_head &&
           !has_tokens(&q->unpicked) && q->picked.kind == NO_TOKEN && q->next.kind == NO_TOKEN;
}

// Takes out the first of a cycle's tokens.
static struct trace_token pick(struct trace_tokens *tokens) {
    if (tokens->mark) {
        tokens->mark = false;
        return (struct trace_token){.kind = MARK};
    }
    if (tokens->epoch) {
        tokens->epoch = false;
        return (struct trace_token){.kind = EPOCH};
    }
    int source = trace_first(tokens->sources);
    if (source == SONDE_NOBODY) {
        return (struct trace_token){.kind = NO_TOKEN};
    }
    tokens->sources &= ~trace_only(source);
    return (struct trace_token){.kind = EVENT, .event = &tokens->events[source]};
}

static void advance(trace_model *t) {
    struct trace_order *d = &t->d.order;
    d->next = d->picked;
    d->picked = pick(&d->unpicked);
    if (!has_tokens(&d->unpicked) && t->queue.has_head) {
        d->unpicked = t->queue.head;
        t->queue.has_head = false;
    }
}

static void fetch_head(struct trace_queue *queue) {
    if (!queue->has_head && queue->count != 0) {
        queue->head = queue->cycles[queue->first];
        queue->has_head = true;
        queue->first = (queue->first + 1) % queue->slots;
        queue->count--;
    }
}

// A change of epoch waits for an event to go with.
static void queue_last_cycle(trace_model *t, const trace_inputs *in) {
    uint32_t accepted = t->q.sources.accepted;
    bool epoch_unsent = t->q.order.epoch_unsent || in->new_epoch;

    t->d.order.epoch_unsent = epoch_unsent && accepted == 0;
    if (t->wires.mark || accepted != 0) {
        t->queue.cycles[free_slot(&t->queue)] =
            (struct trace_tokens){.mark = t->wires.mark,
                                  .epoch = epoch_unsent && accepted != 0,
                                  .sources = accepted,
                                  .events = sonde_trace_order_slot(t, 0)};
        t->queue.count++;
    }
}

void sonde_trace_order_step(trace_model *t, const trace_inputs *in) {
    if (t->wires.next_ready) {
        advance(t);
    }
    fetch_head(&t->queue);
    queue_last_cycle(t, in);
}
