// Lays the packets into the ring, block by block: a sync record, then packet data. It follows
// memory's answers.
#include "sonde_trace_state.h"

#define SYNC_MAGIC 0x50000000U

enum { SYNC_WORDS = 4, SETTLED = 2 };

void sonde_trace_ring_outputs(trace_model *t, const trace_inputs *in) {
    const struct trace_ring *q = &t->q.ring;
    t->wires.packet_ready = ((!q->write_valid || in->write_ready) && q->body_q) || q->dropping_q;
}

void sonde_trace_ring_ports(trace_model *t) {
    const struct trace_ring *q = &t->q.ring;
    struct sonde_model_trace_outputs *out = &t->outputs;

    out->write_valid = q->write_valid;
    if (q->write_valid) {
        out->write_report = q->write_report;
        out->write_more = q->more_q;
        out->write_addr = q->page_q + q->offset_q;
        out->write_first = q->write_first;
        out->write_packet = q->write_packet;
        out->write_place = q->block_q ^ (uint32_t)q->offset_q << 20;
        memcpy(out->write_data, q->write_data, sizeof out->write_data);
    }
}

// The comparisons take two cycles, which `settled_q` waits for between blocks.
static void watch_room(trace_model *t, const trace_inputs *in) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;
    const struct trace_regs *regs = &t->q.regs;
    uint32_t count_mask = 2 * t->block_mask + 1;
    uint32_t head_block = (uint32_t)(q->head / TRACE_BLOCK_BYTES);

    d->used_q = (q->block_q - regs->tail) & count_mask;
    d->room_q = regs->recorder || q->used_q < regs->blocks;
    d->past_end_q = q->index >= regs->blocks;
    d->answered_q = head_block == q->block_q;
    d->unread_q = (head_block - regs->tail) & count_mask;
    d->watching_q = !regs->recorder && regs->watermark != 0;
    d->above_watermark =
        q->watching_q && q->unread_q <= t->block_mask && q->unread_q >= regs->watermark;

    if (in->answer_valid) {
        d->head = ((uint64_t)head_block * TRACE_BLOCK_BYTES + in->answer_end) &
                  sonde_mask(TRACE_HEAD_BITS);
    }
}

static unsigned next_offset(const trace_model *t) {
    return (t->q.ring.offset_q + 4 * t->beat_words) % TRACE_BLOCK_BYTES;
}

static void send_sync_beat(trace_model *t) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;
    const struct trace_beat *packet = &t->q.unloader.packet;
    unsigned beats = SYNC_WORDS / t->beat_words;
    unsigned beat = (unsigned)q->sync_q;

    uint32_t skip = packet->first ? 0 : (packet->more + 1U) * 4 * t->beat_words;
    uint32_t record[SYNC_WORDS] = {q->block_q, (uint32_t)q->events_q,
                                   SYNC_MAGIC | skip << 16 | (uint16_t)(q->events_q >> 32)};
    memcpy(d->write_data, &record[(size_t)beat * t->beat_words], t->beat_words * sizeof record[0]);
    d->write_first = beat == 0;
    d->write_packet = false;
    d->write_report = false;
    d->more_q = (uint16_t)(beats - 1 - beat);
    d->body_q = d->more_q == 0;
    d->sync_q = d->body_q ? SONDE_NOBODY : q->sync_q + 1;
}

static void send_packet_beat(trace_model *t) {
    struct trace_ring *d = &t->d.ring;
    const struct trace_beat *packet = &t->q.unloader.packet;

    memcpy(d->write_data, t->q.unloader.packet_data, sizeof d->write_data);
    d->write_first = packet->first;
    d->write_packet = true;
    d->write_report = packet->report;
    d->more_q = packet->more;
    if (next_offset(t) == TRACE_BLOCK_BYTES - 4 * t->beat_words) {
        d->body_q = false;
        d->between_q = d->ended_q = true;
    }
}

static void send(trace_model *t) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;
    bool in_sync = q->sync_q != SONDE_NOBODY;
    bool take = q->body_q && t->q.unloader.packet.valid;

    if (in_sync) {
        send_sync_beat(t);
    } else if (take) {
        send_packet_beat(t);
    }
    d->write_valid = in_sync || take;
    if (d->write_valid) {
        d->offset_q = (uint16_t)next_offset(t);
    }
}

// Finds the next block's page, and begins the block when a packet wants it and there is room.
static void wait_between_blocks(trace_model *t, bool wanted) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;

    if (!q->write_valid) {
        d->page_q = (t->q.regs.base_q + (uint64_t)q->index * TRACE_BLOCK_BYTES) &
                    sonde_mask(t->params.axi_addr_width);
    }
    if (q->ended_q) {
        // `write_place` needs the old number until the block's last beat has left.
        d->ended_q = q->write_valid;
        d->block_q += !q->write_valid;
    } else {
        d->settled_q = q->settled_q < SETTLED ? q->settled_q + 1 : SETTLED;
    }

    if (wanted && q->past_end_q) {
        d->index = 0;
    } else if (wanted && q->room_q && !q->dropping_q) {
        d->between_q = false;
        d->sync_q = 0;
    }
}

void sonde_trace_ring_step(trace_model *t, const trace_inputs *in) {
    const struct trace_ring *q = &t->q.ring;
    struct trace_ring *d = &t->d.ring;
    const struct trace_beat *packet = &t->q.unloader.packet;
    bool wanted = q->between_q && q->settled_q == SETTLED && packet->valid && in->write_settled;

    watch_room(t, in);
    d->ended_q = false;
    d->settled_q = 0;
    if (!q->write_valid || in->write_ready) {
        send(t);
    }
    if (q->between_q) {
        wait_between_blocks(t, wanted);
    }
    if (q->sync_q == 0) {
        d->index = (q->index + 1) & t->block_mask;
    }
    if (t->wires.set_index) {
        d->index = in->reg_wdata & t->block_mask;
    }
    if (packet->valid && t->wires.packet_ready) {
        d->events_q += t->q.unloader.packet_events;
    }

    d->dropping_q =
        t->q.control.discard && (q->dropping_q || (wanted && !q->room_q && q->answered_q));
    d->wrote_beat = q->write_valid && in->write_ready;
    d->report_done = (in->answer_valid && in->answer_final && in->answer_report) ||
                     (q->dropping_q && packet->valid && packet->last && packet->report);

    if (t->q.regs.clear) {
        d->head = d->events_q = 0;
        d->block_q = 0;
        d->settled_q = 0;
        d->body_q = false;
        d->between_q = true;
        d->offset_q = (uint16_t)(TRACE_BLOCK_BYTES - 4 * t->beat_words);
    }
}
