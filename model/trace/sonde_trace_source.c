// The sources' filters and queues. Only a source at which something happens takes any time.
#include "sonde_trace_state.h"

static unsigned next_slot(const trace_model *t, unsigned slot) {
    return (slot + 1) & (t->params.trace_queue_depth - 1);
}

// An accepted event has no fate but OFFERED.
static enum trace_fate fate_of(const trace_model *t, const trace_inputs *in, int s) {
    const struct sonde_model_params *p = &t->params;
    const struct trace_regs *regs = &t->q.regs;
    int channel = in->trace_channel[s];

    if (!trace_bit(regs->source_on, s)) {
        return FILTERED;
    }
    if (in->trace_channel[s] >= p->trace_channels || in->trace_class[s] >= p->trace_classes ||
        in->trace_length[s] > p->trace_payload_words) {
        return OUT_OF_RANGE;
    }
    if (!trace_bit(regs->channel_enable[channel / 32], channel % 32) ||
        !trace_bit(regs->class_enable, in->trace_class[s])) {
        return FILTERED;
    }
    return trace_bit(t->q.sources.full, s) ? DROPPED : OFFERED;
}

static void store(trace_model *t, const trace_inputs *in, int s) {
    struct trace_event *event = &t->queues[s].events[t->queues[s].write_q];
    event->head = (struct trace_head){
        .category = (uint16_t)(in->trace_class[s] << 8 | in->trace_channel[s]),
        .id = in->trace_id[s],
        .length = in->trace_length[s],
    };
    // Words beyond the length come along, and are never used.
    memcpy(event->payload, &in->trace_payload[(size_t)s * t->params.trace_payload_words],
           sizeof event->payload);
}

// The pointers follow an acceptance and a pop a cycle late.
static void source_step(trace_model *t, const trace_inputs *in, int s, bool offered) {
    struct trace_sources *d = &t->d.sources;
    struct trace_queue *queue = &t->queues[s];
    uint16_t bit = (uint16_t)trace_one_hot(s);

    if (t->q.sources.accepted & bit) {
        queue->write_q = next_slot(t, queue->write_q);
        queue->level_q++;
    }
    if (t->q.packer.payload_popped == s) {
        queue->payload_q = next_slot(t, queue->payload_q);
        queue->level_q--;
    }
    if (offered) {
        enum trace_fate fate = fate_of(t, in, s);
        d->fates[fate] |= bit;
        if (fate == OFFERED) {
            d->accepted |= bit;
            store(t, in, s);
        }
    }
    bool full = queue->level_q + trace_bit(d->accepted, s) == t->params.trace_queue_depth;
    bool crowded = queue->level_q >= t->params.trace_queue_depth / 2;
    d->full = full ? d->full | bit : d->full & (uint16_t)~bit;
    d->crowded = crowded ? d->crowded | bit : d->crowded & (uint16_t)~bit;
}

void sonde_trace_sources_step(trace_model *t, const trace_inputs *in) {
    struct trace_sources *d = &t->d.sources;
    const struct trace_packer *packer = &t->q.packer;
    uint16_t offered = in->trace_valid & t->outputs.trace_ready;

    d->accepted = d->fates[DROPPED] = d->fates[FILTERED] = d->fates[OUT_OF_RANGE] = 0;
    d->fates[OFFERED] = offered;

    uint32_t active = offered | t->q.sources.accepted | trace_one_hot(packer->payload_popped);
    for (; active != 0; active &= active - 1) {
        int s = trace_lowest_bit(active);
        source_step(t, in, s, trace_bit(offered, s));
    }

    if (t->wires.head_pop != SONDE_NOBODY) {
        struct trace_queue *queue = &t->queues[t->wires.head_pop];
        d->head = queue->events[queue->head_q].head;
        queue->head_q = next_slot(t, queue->head_q);
    }
    if (t->wires.time_read) {
        const struct trace_queue *queue = &t->queues[packer->source_q];
        memcpy(d->payload, queue->events[queue->payload_q].payload, sizeof d->payload);
    }
}
