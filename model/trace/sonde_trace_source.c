// Decides each offered event's fate, and counts the events that each source has queued.
#include "sonde_trace_state.h"

static bool must_drop(const trace_model *t, int source) {
    return trace_has(trace_full_queues(t), source) && !t->q.overflow.diverting;
}

// An accepted event has no fate but OFFERED.
static enum trace_fate fate_of(const trace_model *t, const trace_inputs *in, int source) {
    const struct sonde_model_params *p = &t->params;
    const struct trace_regs *regs = &t->q.regs;
    uint8_t channel = in->trace_channel[source];

    if (!trace_has(regs->source_on, source)) {
        return FILTERED;
    }
    if (channel >= p->trace_channels || in->trace_class[source] >= p->trace_classes ||
        in->trace_length[source] > p->trace_payload_words) {
        return OUT_OF_RANGE;
    }
    if (!trace_has(regs->channel_enable[channel / 32], channel % 32) ||
        !trace_has(regs->class_enable, in->trace_class[source])) {
        return FILTERED;
    }
    return must_drop(t, source) ? DROPPED : OFFERED;
}

static void accept(trace_model *t, const trace_inputs *in, int source) {
    struct trace_event *event = sonde_trace_order_slot(t, source);
    *event = (struct trace_event){
        .time = in->now,
        .category = SONDE_IN_FIELD(in->trace_channel[source], SONDE_PACKET_CHANNEL) |
                    SONDE_IN_FIELD(in->trace_class[source], SONDE_PACKET_CLASS),
        .source = (uint8_t)source,
        .id = in->trace_id[source],
        .length = in->trace_length[source],
    };
    memcpy(event->payload, &in->trace_payload[(size_t)source * t->params.trace_payload_words],
           event->length * sizeof *event->payload);
    *(t->q.overflow.diverting ? &t->d.sources.diverted : &t->d.sources.queued) |=
        trace_only(source);
}

// The count follows an acceptance and a placing a cycle late, but `full` sees the first at once.
static void count_queued(trace_model *t, int source) {
    struct trace_sources *d = &t->d.sources;
    unsigned depth = t->params.trace_queue_depth;

    t->queued[source] += trace_has(t->q.sources.queued, source);
    t->queued[source] -= t->q.packer.placed_source == source && !t->q.packer.placed_diverted;
    unsigned held = t->queued[source] + trace_has(d->queued, source);
    d->holding = trace_with(d->holding, source, t->queued[source] != 0);
    d->crowded = trace_with(d->crowded, source, t->queued[source] >= depth / 2);
    d->nearly_full = trace_with(d->nearly_full, source, held + 1 >= depth);
    d->full = trace_with(d->full, source, held == depth);
}

// A diverted event counts as dropped once it is sure to be gone: the overflow has drained without
// it, or cannot hold so many. A cycle counts only one thing.
static void count_diverted(trace_model *t, int source) {
    struct trace_sources *d = &t->d.sources;
    unsigned *uncounted = &t->uncounted[source];
    bool any_gone = *uncounted >= t->overflow.slots || (t->q.overflow.drained && *uncounted != 0);

    if (t->q.packer.placed_source == source && t->q.packer.placed_diverted) {
        --*uncounted;
    } else if (any_gone && !must_drop(t, source)) {
        --*uncounted;
        d->fates[DROPPED] |= trace_only(source);
    }
    *uncounted += trace_has(t->q.sources.diverted, source);
    d->uncounted = trace_with(d->uncounted, source, *uncounted != 0);
}

void sonde_trace_sources_step(trace_model *t, const trace_inputs *in) {
    struct trace_sources *d = &t->d.sources;
    uint32_t offered = in->trace_valid & t->outputs.trace_ready;

    d->queued = d->diverted = 0;
    memset(d->fates, 0, sizeof d->fates);
    d->fates[OFFERED] = offered;

    // Only a source at which something happens takes any time.
    uint32_t active = offered | t->q.sources.queued | t->q.sources.diverted |
                      t->q.sources.uncounted | trace_only(t->q.packer.placed_source);
    for (int source = 0; active >> source != 0; source++) {
        if (trace_has(offered, source)) {
            enum trace_fate fate = fate_of(t, in, source);
            d->fates[fate] |= trace_only(source);
            if (fate == OFFERED) {
                accept(t, in, source);
            }
        }
        if (trace_has(active, source)) {
            count_queued(t, source);
            count_diverted(t, source);
        }
    }
}
