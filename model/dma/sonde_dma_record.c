// sonde_dma_record: holds a job's fields, and sends its record in 16-byte units.
#include "sonde_model_dma_parts.h"

// The fields of a record's first word; see docs/format.md.
enum { MAGIC = 0xC5, CLEARED = 0x100, AFTER_LOAD = 0x200, SAMPLED = 0x400, FIFO_LSB = 12 };
enum { UNIT_WORDS = SONDE_DMA_UNIT_BYTES / 4, UNIT_VALUES = 2 };

// The beat of the header or the trailer that is next.
static void frame(const struct sonde_model_dma *dma, const struct sonde_dma_cycle *now,
                  uint32_t *beat) {
    const struct sonde_dma_record *q = &now->q.record;
    const struct sonde_dma_engine *engine = &now->q.engine;
    uint32_t flags = (q->job.clear ? CLEARED : 0) | (q->after_load_q ? AFTER_LOAD : 0) |
                     (engine->job_sample ? SAMPLED : 0);
    const uint32_t header[UNIT_WORDS] = {
        MAGIC | flags | (uint32_t)engine->job_fifo << FIFO_LSB | (uint32_t)q->job.tag << 16,
        q->job.first | (uint32_t)q->job.count << 16,
        (uint32_t)q->time_q,
        (uint32_t)(q->time_q >> 32),
    };
    const uint32_t trailer[UNIT_WORDS] = {q->job.number, q->job.missed};
    const uint32_t *unit = q->part_q == SONDE_IN_HEADER ? header : trailer;
    for (unsigned i = 0; i < dma->beat_words; i++) {
        beat[i] = unit[q->word_q + i];
    }
}

static void advance(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_dma_record *q = &now->q.record;
    struct sonde_dma_record *d = &dma->q.record;
    bool in_values = q->part_q == SONDE_IN_VALUES;
    bool unit_ends = q->word_q + dma->beat_words == UNIT_WORDS;

    d->write_valid = in_values ? dma->queue.valid : q->part_q != SONDE_IN_NOTHING;
    d->write_first = q->part_q == SONDE_IN_HEADER && q->word_q == 0;
    d->write_last = q->part_q == SONDE_IN_TRAILER && unit_ends;
    if (now->record_start) {
        d->part_q = SONDE_IN_HEADER;
    }
    if (!d->write_valid) {
        return;
    }
    if (in_values) {
        memcpy(d->write_data, dma->queue.data, sizeof d->write_data);
    } else {
        frame(dma, now, d->write_data);
    }
    d->word_q = (q->word_q + dma->beat_words) % UNIT_WORDS;
    if (d->write_last) {
        d->part_q = SONDE_IN_NOTHING;
    } else if (unit_ends) {
        d->left_q = in_values ? q->left_q - UNIT_VALUES : q->job.count;
        d->part_q = in_values && q->left_q <= UNIT_VALUES ? SONDE_IN_TRAILER : SONDE_IN_VALUES;
    }
}

void sonde_dma_record_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_engine *engine = &now->q.engine;
    const struct sonde_dma_record *q = &now->q.record;
    struct sonde_dma_record *d = &dma->q.record;

    if (engine->fresh) {
        d->job = now->job;
        d->job.clear = now->job.clear && !engine->snap_load;
    }
    // The snapshot holds the events up to two cycles before it is taken: its time is the last one.
    d->timing_q = engine->fresh || (q->timing_q && !in->snap_taken);
    if (q->timing_q && !in->snap_taken) {
        d->time_q = in->now;
    }
    if (in->loaded) {
        d->unseen_load_q = UINT16_MAX;
    }
    if (in->snap_taken) {
        // Each FIFO has a series of copies and one of samples, and each learns of a load once.
        unsigned series = 1U << (2 * engine->job_fifo + engine->job_sample);
        d->after_load_q = d->unseen_load_q & series;
        d->unseen_load_q = engine->snap_load ? UINT16_MAX : d->unseen_load_q & ~series;
    }
    if (!q->write_valid || in->write_ready) {
        advance(dma, now);
    }
    if (in->rst) {
        *d = (struct sonde_dma_record){0};
    }
}
