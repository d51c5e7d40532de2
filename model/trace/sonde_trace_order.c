// Queues the accepted events in the order of their cycles, with the reports' marks and the changes
// of epoch among them, and hands them to the packer one by one.
#include "sonde_trace_state.h"

static bool has_tokens(const struct trace_tokens *tokens) {
    return tokens->mark || tokens->epoch || tokens->sources != 0;
}

// The slot that the next push fills.
static struct trace_tokens *back_of(const struct trace_queue *queue) {
    return &queue->cycles[(queue->first + queue->count) % queue->slots];
}

static void push(struct trace_queue *queue, struct trace_tokens tokens) {
    tokens.events = back_of(queue)->events;
    *back_of(queue) = tokens;
    queue->count++;
}

static struct trace_tokens pop(struct trace_queue *queue) {
    struct trace_tokens tokens = queue->cycles[queue->first];
    queue->first = (queue->first + 1) % queue->slots;
    queue->count--;
    return tokens;
}

struct trace_event *sonde_trace_order_slot(trace_model *t, int source) {
    return &back_of(t->q.overflow.diverting ? &t->overflow : &t->queue)->events[source];
}

bool sonde_trace_order_empty(const trace_model *t) {
    const struct trace_order *q = &t->q.order;
    return t->q.sources.queued == 0 && t->queue.count == 0 && !has_tokens(&q->entry) &&
           !has_tokens(&q->unpicked) && q->picked.kind == NO_TOKEN && q->next.kind == NO_TOKEN &&
           !t->q.overflow.overflowing;
}

void sonde_trace_order_outputs(trace_model *t) {
    t->wires.backlog = has_tokens(&t->q.order.entry);
}

// Takes out the first of a cycle's tokens.
static struct trace_token pick(struct trace_tokens *tokens) {
    struct trace_token token = {.kind = NO_TOKEN, .diverted = tokens->diverted};
    if (tokens->mark) {
        tokens->mark = false;
        token.kind = MARK;
    } else if (tokens->epoch) {
        tokens->epoch = false;
        token.kind = EPOCH;
    } else if (tokens->sources != 0) {
        int source = trace_first(tokens->sources);
        tokens->sources &= ~trace_only(source);
        token.kind = EVENT;
        token.event = &tokens->events[source];
    }
    return token;
}

// Returns whether the entry has moved on.
static bool advance(trace_model *t) {
    struct trace_order *d = &t->d.order;
    d->next = d->picked;
    d->picked = pick(&d->unpicked);
    if (has_tokens(&d->unpicked)) {
        return false;
    }
    d->unpicked = d->entry;
    if (d->entry.diverted && t->wires.backlog) {
        d->unpicked.epoch |= d->after_gap; // a change of epoch may have given way
        d->after_gap = false;
    }
    return true;
}

// What was diverted is replayed before anything that was queued after it.
static struct trace_tokens fetch(trace_model *t) {
    if (t->q.overflow.to_replay != 0) {
        return t->q.overflow.gives_way ? (struct trace_tokens){.diverted = true}
                                       : pop(&t->overflow);
    }
    return t->queue.count != 0 ? pop(&t->queue) : (struct trace_tokens){0};
}

// The overflow's oldest cycle goes, and with it the older ones that are in the stages.
static void give_way(trace_model *t) {
    struct trace_order *d = &t->d.order;
    pop(&t->overflow);
    d->after_gap = true;
    if (d->entry.diverted) {
        d->entry = (struct trace_tokens){.diverted = true};
    }
    if (d->unpicked.diverted) {
        d->unpicked = (struct trace_tokens){.diverted = true};
    }
    if (d->picked.diverted) {
        d->picked.kind = NO_TOKEN;
    }
    if (d->next.diverted) {
        d->next.kind = NO_TOKEN;
    }
}

// A change of epoch waits for an event to go with, and a mark for the end of a diversion.
static void push_last_cycle(trace_model *t, const trace_inputs *in) {
    const struct trace_overflow *overflow = &t->q.overflow;
    struct trace_order *d = &t->d.order;
    struct trace_tokens tokens = {.diverted = overflow->was_diverting};

    d->epoch_unsent |= in->new_epoch;
    d->mark_unsent |= t->wires.mark;
    if (!tokens.diverted) {
        tokens.sources = t->q.sources.queued;
        tokens.mark = d->mark_unsent;
        d->mark_unsent = false;
    } else if (!overflow->was_full) {
        tokens.sources = t->q.sources.diverted;
    }
    if (tokens.sources != 0) {
        tokens.epoch = d->epoch_unsent;
        d->epoch_unsent = false;
    }
    if (has_tokens(&tokens)) {
        push(tokens.diverted ? &t->overflow : &t->queue, tokens);
    }
    d->epoch_unsent |= overflow->was_diverting && !overflow->diverting;
}

// A queue that keeps only 16 bits of time closes when half an epoch has brought no event and older
// ones still wait.
static void close_if_stale(trace_model *t, const trace_inputs *in) {
    const struct trace_state *q = &t->q;
    bool late_in_epoch = in->now >> (SONDE_ENTRY_TIME_WIDTH - 1) & 1;
    bool stale = q->order.epoch_unsent && q->sources.queued == 0 && late_in_epoch;

    t->d.order.closed = q->order.holds_events && (q->order.closed || stale);
    t->d.order.holds_events =
        q->sources.queued != 0 || q->sources.holding != 0 || q->packer.placing.words != 0;
}

void sonde_trace_order_step(trace_model *t, const trace_inputs *in) {
    unsigned overflow_before = t->overflow.count;
    bool entry_moved = t->wires.next_ready && advance(t);

    if (entry_moved || !t->wires.backlog) {
        t->d.order.entry = fetch(t);
    }
    if (t->q.overflow.gives_way) {
        give_way(t);
    }
    if (!t->q.overflow.was_diverting) {
        t->d.overflow.to_replay = t->overflow.count;
    } else if (t->q.overflow.to_replay != 0) {
        t->d.overflow.to_replay -= overflow_before - t->overflow.count;
    }
    push_last_cycle(t, in);
    if (t->params.no_recorder != 0 && t->params.external_time == 0) {
        close_if_stale(t, in);
    }
}
