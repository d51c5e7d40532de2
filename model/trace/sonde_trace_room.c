// Follows the ring's head and tail. Each comparison is made once in a sweep, and is ignored if the
// RTL may have read its operands while they moved.
#include "sonde_trace_state.h"

enum { UPPER_HALF = 28 }; // the head's lowest bit that the sweep reads in a second cycle
// The RTL has one register for the upper bits of the head and of the block's number.
enum { SHARED_BLOCKS = 128 };

// How far a count of blocks is past the tail. More than a ring's size if the tail is past it.
static uint32_t past_tail(const trace_model *t, uint32_t block) {
    return (block - t->q.sweep.settings.tail) & (2 * t->block_mask + 1);
}

static void follow_ring(trace_model *t) {
    const struct trace_room *q = &t->q.room;
    struct trace_room *d = &t->d.room;
    const struct trace_wires *w = &t->wires;
    uint32_t blocks = t->q.sweep.settings.blocks;

    d->ring_moved &= !trace_in_phase(t, PHASE_COMPARISONS);
    d->ring_moved |= w->block_steps || w->index_moves || w->index_wraps || q->awaits_answers;
    if (w->block_steps) {
        d->free_blocks = q->free_blocks > 1;
        d->full = false;
    } else if (trace_in_phase(t, PHASE_FREE) && !q->ring_moved) {
        uint32_t begun = past_tail(t, t->q.ring.block);
        d->full = begun >= blocks;
        d->free_blocks = d->full ? 0 : 1 + (blocks - begun > 1);
    }
    if (w->index_moves || w->index_wraps) {
        d->in_ring = w->index_wraps;
        d->past_end = false;
    } else if (trace_in_phase(t, PHASE_INDEX) && !q->ring_moved) {
        d->in_ring = t->q.ring.index < blocks;
        d->past_end = !d->in_ring;
    }
}

static void follow_watermark(trace_model *t) {
    const struct trace_room *q = &t->q.room;
    struct trace_room *d = &t->d.room;

    d->head_bit = q->head >> UPPER_HALF & 1;
    d->head_moved &= !trace_in_phase(t, PHASE_COMPARISONS);
    d->head_moved |= d->head_bit != q->head_bit;
    if (trace_in_phase(t, PHASE_HEAD)) {
        d->head_block = (uint32_t)(q->head / SONDE_BLOCK_BYTES);
    } else if (trace_in_phase(t, PHASE_WATERMARK) && !q->head_moved) {
        uint32_t unread = past_tail(t, q->head_block);
        d->above_watermark = unread <= t->block_mask && unread >= t->q.sweep.settings.watermark;
    }
    d->above_watermark &=
        !trace_mode(t, SONDE_TRACE_MODE_RECORDER_MASK) && t->q.regs.swept.watermark != 0;
}

void sonde_trace_room_step(trace_model *t, const trace_inputs *in) {
    struct trace_room *d = &t->d.room;
    uint64_t head_block = t->q.room.head / SONDE_BLOCK_BYTES;
    bool clears = trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK);

    follow_ring(t);
    follow_watermark(t);
    if (clears || t->q.sweep.clear_waits || t->q.sweep.wiping) {
        d->free_blocks = 0;
        d->full = d->in_ring = d->past_end = d->above_watermark = false;
    }

    d->all_answered = (uint32_t)head_block == t->q.ring.block;
    d->awaits_answers = !d->all_answered && t->q.ring.block % SHARED_BLOCKS == 0;
    if (clears) {
        d->head = 0;
    } else if (in->answer_valid && !trace_final_busy(t)) {
        d->head = (head_block * SONDE_BLOCK_BYTES + in->answer_end) & sonde_mask(TRACE_HEAD_BITS);
    }
}
