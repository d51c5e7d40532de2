// sonde_dma_sampler: one FIFO's timer, and the place and number of its next record.
#include "sonde_model_dma_parts.h"
#include "sonde_regs.h"

enum { MOST_MISSED = 0xFFFFFF };

// While the sampler is idle, these words of each packet of its FIFO land in it as they are fetched.
static void set_words(const struct sonde_model_dma *dma, const struct sonde_dma_cycle *now,
                      struct sonde_dma_sampler *d) {
    uint32_t word = 0;
    if (sonde_dma_arrives(dma, now, SONDE_WORD_PERIOD, &word)) {
        d->period_q = word;
    }
    if (sonde_dma_arrives(dma, now, SONDE_WORD_RECORDS, &word)) {
        d->left_q = word;
    }
    if (sonde_dma_arrives(dma, now, SONDE_WORD_SLOTS, &word)) {
        d->slots = (uint16_t)word;
    }
}

static uint8_t run(struct sonde_dma_sampler *d, const struct sonde_dma_engine *engine, int f,
                   bool sample_stop) {
    const struct sonde_dma_sampler q = *d;
    bool own_job = engine->job_sample && engine->job_fifo == f;
    bool take = own_job && engine->fresh;
    bool sent = own_job && engine->sent;
    uint8_t sample_flags = 0;

    sonde_model_timer_step(&d->timer, !q.armed_q, true, q.period_q);
    d->unread_q = (uint16_t)(q.job.number - q.sample_tail);
    d->room_q = q.overwrite_q || q.unread_q != q.slots;
    d->wrap_q = q.slot_q == q.slots;

    // A tick is missed if the one before it still waits.
    d->waiting_q = q.armed_q && (q.timer.tick || (q.waiting_q && !take));
    d->job.missed += q.timer.tick && q.waiting_q && q.job.missed < MOST_MISSED;
    if (take) {
        d->job.number++;
        d->job.missed = 0;
        d->slot_q++;
        d->left_q--;
    }
    if (q.fresh_q || sent) {
        d->job.addr = q.fresh_q || q.wrap_q ? q.base_q : engine->addr_q;
    }
    if (sent && q.wrap_q) {
        d->slot_q = 0;
    }

    // A sampler that has none left before its first record has no limit.
    d->fresh_q = false;
    d->some_left_q = q.left_q != 0;
    if (q.fresh_q) {
        d->endless_q = q.left_q == 0;
    }
    d->armed_q = q.armed_q && !sample_stop && (q.fresh_q || q.some_left_q || q.endless_q);

    if (engine->answered == f) {
        d->sample_head++;
        sample_flags = SONDE_FIFO_FLAGS_SAMPLE_RECORD_MASK;
        if (engine->complete_code != SONDE_DMA_OK) {
            sample_flags |= SONDE_FIFO_FLAGS_SAMPLE_ERROR_MASK;
        }
    }
    if (!q.armed_q && !take && q.sample_head == q.job.number) {
        d->sampling = false;
        sample_flags |= SONDE_FIFO_FLAGS_SAMPLE_END_MASK;
    }
    return sample_flags;
}

uint8_t sonde_dma_sampler_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now,
                               int f, bool sample_stop, bool set_tail) {
    const struct sonde_dma_engine *engine = &now->q.engine;
    const struct sonde_dma_fetch *fetch = &now->q.fetch;
    struct sonde_dma_sampler *d = &dma->sampler[f];
    bool arm = engine->arm && engine->job_fifo == f;

    // An idle sampler can rest: its pipelines refill between `arm` and the first tick.
    uint8_t sample_flags = d->sampling ? run(d, engine, f, sample_stop) : 0;
    if (now->fetch_beat && fetch->packet_fifo == f && !fetch->sampler_busy_q) {
        set_words(dma, now, d);
    }
    if (set_tail) {
        d->sample_tail = (uint16_t)now->in->reg_wdata;
    }
    if (arm || now->in->rst) {
        sonde_model_timer_step(&d->timer, true, true, d->period_q);
        d->job = fetch->packet;
        d->job.number = d->sample_head = 0;
        d->sample_tail = d->slot_q = 0;
        d->base_q = fetch->packet.addr;
        d->overwrite_q = fetch->packet_overwrite;
        d->waiting_q = false;
        d->armed_q = d->sampling = d->fresh_q = !now->in->rst;
    }
    return sample_flags;
}
