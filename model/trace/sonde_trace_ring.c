// Lays the trace packets into the ring, block by block: a sync record, then their beats.
#include "sonde_trace_state.h"

enum { REST_CYCLES = 2 }; // between blocks

static bool wants_block(const trace_model *t, const trace_inputs *in) {
    const struct trace_ring *q = &t->q.ring;
    return q->state == RESTING && q->rested == REST_CYCLES && t->wires.packet.valid &&
           in->write_settled && !trace_final_busy(t);
}

static bool overwrites(const trace_model *t) {
    return trace_mode(t, SONDE_TRACE_MODE_RECORDER_MASK);
}

void sonde_trace_ring_outputs(trace_model *t, const trace_inputs *in) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_wires *w = &t->wires;

    w->port_is_free = !q->beat.valid || in->write_ready;
    w->packet_ready = (q->state == BODY && w->port_is_free) || q->discarding;
    w->ring_is_full =
        wants_block(t, in) && !overwrites(t) && t->q.room.full && t->q.room.all_answered;
    w->block_steps = q->state == ENDING && !q->beat.valid;
    w->index_moves = (q->state == SYNC && q->offset == 0) || w->set_index;
    w->index_wraps = wants_block(t, in) && t->q.room.past_end;
    w->report_answered = in->answer_valid && in->answer_final && in->answer_report;
}

void sonde_trace_ring_ports(trace_model *t) {
    const struct trace_ring *q = &t->q.ring;
    struct sonde_model_trace_outputs *out = &t->outputs;

    out->write_valid = q->beat.valid;
    if (q->beat.valid) {
        out->write_addr = q->page + q->beat_offset;
        out->write_place = q->block ^ q->beat_offset << SONDE_PLACE_OFFSET_LSB;
        out->write_packet = q->beat_in_packet;
        out->write_report = q->beat.report;
        out->write_first = q->beat.first;
        out->write_more = q->beat.more;
        memcpy(out->write_data, q->beat.data, sizeof out->write_data);
    }
}

static struct trace_beat sync_beat(const trace_model *t) {
    const struct trace_ring *q = &t->q.ring;
    const struct trace_beat *waiting = &t->wires.packet;
    unsigned beat_bytes = 4 * t->beat_words;
    unsigned unfinished_bytes = waiting->first ? 0 : (waiting->more + 1U) * beat_bytes;

    const uint32_t record[SONDE_SYNC_WORDS] = {
        [SONDE_SYNC_BLOCK_WORD] = q->block,
        [SONDE_SYNC_EVENTS_LO_WORD] = (uint32_t)q->events,
        [SONDE_SYNC_LAST_WORD] = SONDE_IN_FIELD(q->events >> 32, SONDE_SYNC_LAST_EVENTS_HI) |
                                 SONDE_IN_FIELD(unfinished_bytes, SONDE_SYNC_LAST_SKIP) |
                                 SONDE_IN_FIELD(SONDE_SYNC_LAST_MAGIC, SONDE_SYNC_LAST_MAGIC),
    };
    struct trace_beat beat = {.valid = true,
                              .first = q->offset == 0,
                              .more = (uint16_t)((SONDE_SYNC_BYTES - q->offset) / beat_bytes - 1)};
    memcpy(beat.data, &record[q->offset / 4], beat_bytes);
    return beat;
}

static void send(trace_model *t, struct trace_beat beat) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;

    d->beat = beat;
    d->beat_offset = q->offset;
    d->beat_in_packet = q->state == BODY;
    d->offset = (q->offset + 4 * t->beat_words) % SONDE_BLOCK_BYTES;
    if (d->offset == SONDE_SYNC_BYTES) {
        d->state = BODY;
    } else if (d->offset == 0) {
        d->state = ENDING;
    }
}

static uint64_t page_at(const trace_model *t, int64_t index) {
    return (t->q.regs.base + (uint64_t)index * SONDE_BLOCK_BYTES) &
           sonde_mask(sonde_address_bits(&t->params));
}

// It ends with the page before the ring.
static void send_final(trace_model *t, struct trace_beat beat) {
    struct trace_ring *d = &t->d.ring;
    d->beat = beat;
    d->beat_in_packet = false;
    d->page = page_at(t, -1);
    d->beat_offset = SONDE_BLOCK_BYTES - (beat.more + 1U) * 4 * t->beat_words;
}

// Begins the next block when a beat wants it and there is room. Without room an abort discards the
// beats, once memory has answered all that went before, and the final report.
static void rest(trace_model *t, const trace_inputs *in) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;
    bool has_room = (overwrites(t) || t->q.room.free_blocks != 0) && !t->q.room.awaits_answers;

    d->rested += q->rested < REST_CYCLES;
    d->discarding |= t->wires.ring_is_full && t->q.final.state == FINAL_NOT_OWED;
    if (t->q.final.state == FINAL_SENDING && t->wires.port_is_free) {
        send_final(t, t->q.final.beat);
    } else if (t->wires.index_wraps) {
        d->index = 0;
    } else if (wants_block(t, in) && has_room && t->q.room.in_ring && !q->discarding) {
        d->state = SYNC;
        d->page = page_at(t, q->index);
    }
}

void sonde_trace_ring_step(trace_model *t, const trace_inputs *in) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;
    const struct trace_beat *packet = &t->wires.packet;

    d->wrote_beat = q->beat.valid && in->write_ready;
    d->beat.valid &= !in->write_ready;
    if (q->state == RESTING) {
        rest(t, in);
    } else if (t->wires.block_steps) {
        d->state = RESTING;
        d->rested = 0;
        d->block++;
    } else if (q->state == SYNC && t->wires.port_is_free) {
        d->index = (q->index + (q->offset == 0)) & t->block_mask;
        send(t, sync_beat(t));
    } else if (q->state == BODY && t->wires.port_is_free && packet->valid) {
        send(t, *packet);
    }

    if (packet->valid && t->wires.packet_ready) {
        d->events += packet->events;
    }
    d->discarding &= t->q.control.aborting;
    d->report_done = (t->wires.report_answered && !trace_final_busy(t)) ||
                     (q->discarding && packet->valid && packet->last && packet->report);

    if (t->wires.set_index) {
        d->index = in->reg_wdata & t->block_mask;
    }
    if (trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK)) {
        *d = (struct trace_ring){.state = RESTING, .index = d->index};
    }
}
