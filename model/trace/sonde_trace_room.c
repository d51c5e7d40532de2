// Follows the ring's head and tail. Each subtraction and each comparison takes a cycle.
#include "sonde_trace_state.h"

void sonde_trace_room_step(trace_model *t, const trace_inputs *in) {
    const struct trace_room *q = &t->q.room;
    struct trace_room *d = &t->d.room;
    const struct trace_regs *regs = &t->q.regs;
    bool recorder = trace_mode(t, SONDE_TRACE_MODE_RECORDER_MASK);
    uint32_t tail_mask = 2 * t->block_mask + 1;
    uint32_t head_block = (uint32_t)(q->head / SONDE_BLOCK_BYTES);

    d->begun = (t->q.ring.block - regs->tail) & tail_mask;
    d->has_room = recorder || q->begun < regs->blocks;
    d->past_end = t->q.ring.index >= regs->blocks;
    d->all_answered = head_block == t->q.ring.block;

    bool tail_past_head = q->unread > t->block_mask;
    d->unread = (head_block - regs->tail) & tail_mask;
    d->watching = !recorder && regs->watermark != 0;
    d->above_watermark = q->watching && !tail_past_head && q->unread >= regs->watermark;

    if (trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK)) {
        d->head = 0;
    } else if (in->answer_valid && !trace_final_busy(t)) {
        d->head = ((uint64_t)head_block * SONDE_BLOCK_BYTES + in->answer_end) &
                  sonde_mask(TRACE_HEAD_BITS);
    }
}
