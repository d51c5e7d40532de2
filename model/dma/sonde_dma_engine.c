// sonde_dma_engine: runs one job at a time, and reports completions in order.
#include "sonde_model_dma_parts.h"

// The fields of a write's tag.
enum { TAG_IRQ = 1, TAG_SAMPLE = 2, TAG_FIFO_LSB = 2 };

// The arbiter's requester 0 is the fetched packet, and the samplers follow.
enum { PACKET, FIRST_SAMPLER };

uint8_t sonde_dma_engine_tag(const struct sonde_dma_engine *engine) {
    return (uint8_t)((unsigned)engine->job_fifo << TAG_FIFO_LSB |
                     (engine->job_sample ? TAG_SAMPLE : 0) | (engine->irq_q ? TAG_IRQ : 0));
}

static void take_job(struct sonde_dma_engine *d, const struct sonde_dma_fetch *fetch, int grant) {
    bool good = grant == PACKET && fetch->packet_code == SONDE_DMA_OK;
    d->job_sample = grant != PACKET;
    d->job_fifo = d->job_sample ? grant - FIRST_SAMPLER : fetch->packet_fifo;
    d->snap_load = good && fetch->packet_operation == SONDE_DMA_LOAD;
    d->arm = good && fetch->packet_operation == SONDE_DMA_SAMPLE;
    d->code_q = fetch->packet_code;
    d->irq_q = !d->job_sample && fetch->packet_irq && fetch->packet_code != SONDE_DMA_FETCH_ERROR;
    bool copies = d->job_sample || (good && fetch->packet_operation == SONDE_DMA_COPY);
    d->state_q = copies ? SONDE_ENGINE_SNAP : SONDE_ENGINE_DRAIN;
}

// Other jobs finish only when no record is in flight, so the two kinds of completion never meet.
static void run_job(struct sonde_dma_engine *d, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_engine *q = &now->q.engine;
    switch (q->state_q) {
    case SONDE_ENGINE_IDLE:
        break;
    case SONDE_ENGINE_SNAP:
        if (in->snap_ready) {
            d->state_q = q->snap_load ? SONDE_ENGINE_APPLY : SONDE_ENGINE_SWEEP;
        }
        break;
    case SONDE_ENGINE_SWEEP:
        if (in->word_next) {
            d->state_q = SONDE_ENGINE_EMIT;
        }
        break;
    case SONDE_ENGINE_EMIT:
        if (d->sent) {
            d->state_q = SONDE_ENGINE_IDLE;
        }
        break;
    case SONDE_ENGINE_DRAIN:
        if (q->flying_q == 0 && !q->fresh) {
            d->state_q = q->snap_load ? SONDE_ENGINE_READ : SONDE_ENGINE_IDLE;
            d->complete = q->snap_load ? SONDE_NOBODY : q->job_fifo;
        }
        break;
    case SONDE_ENGINE_READ:
        if (in->read_ready) {
            d->state_q = SONDE_ENGINE_RECEIVE;
        }
        break;
    case SONDE_ENGINE_RECEIVE:
        if (now->load_beat && in->beat_last && in->beat_error) {
            d->state_q = SONDE_ENGINE_DRAIN;
            d->code_q = SONDE_DMA_READ_ERROR;
            d->snap_load = false;
        } else if (now->load_beat && in->beat_last) {
            d->state_q = q->more_q == 0 ? SONDE_ENGINE_SNAP : SONDE_ENGINE_READ;
        }
        break;
    case SONDE_ENGINE_APPLY:
        if (in->word_valid && !in->word_next) {
            d->state_q = SONDE_ENGINE_DRAIN;
            d->snap_load = false;
        }
        break;
    }
}

// The address and the count of beats serve a record's writes and a load's reads.
static void follow_beats(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_dma_engine *q = &now->q.engine;
    struct sonde_dma_engine *d = &dma->q.engine;
    unsigned beat_bytes = 4 * dma->beat_words;

    if (now->written || now->load_beat) {
        d->addr_q = (q->addr_q + beat_bytes) & dma->address_mask;
        d->more_q--;
    }
    if (q->fresh) {
        d->addr_q = now->job.addr;
    }
    if (q->state_q == SONDE_ENGINE_SWEEP || q->state_q == SONDE_ENGINE_DRAIN) {
        unsigned units = sonde_dma_last_unit(dma, now->q.record.job.count, q->snap_load) + 1;
        d->more_q = (uint16_t)(units * SONDE_DMA_UNIT_BYTES / beat_bytes - 1);
    }
}

static void follow_answers(struct sonde_dma_engine *d, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_engine *q = &now->q.engine;

    d->complete = d->answered = SONDE_NOBODY;
    d->complete_code = q->code_q;
    d->complete_irq = q->irq_q;
    d->flying_q += now->record_start;
    if (!in->answer_valid) {
        return;
    }
    bool failed = q->failed_q || in->answer_error;
    d->failed_q = failed && !in->answer_final;
    if (in->answer_final) {
        d->flying_q--;
        d->complete_code = failed ? SONDE_DMA_WRITE_ERROR : SONDE_DMA_OK;
        d->complete_irq = in->answer_tag & TAG_IRQ;
        if (in->answer_tag & TAG_SAMPLE) {
            d->answered = in->answer_tag >> TAG_FIFO_LSB;
        } else {
            d->complete = in->answer_tag >> TAG_FIFO_LSB;
        }
    }
}

void sonde_dma_engine_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_dma_engine *q = &now->q.engine;
    struct sonde_dma_engine *d = &dma->q.engine;
    int grant = q->arbiter.grant;
    uint32_t request = (uint32_t)now->due << FIRST_SAMPLER;
    request |= now->q.fetch.state_q == SONDE_FETCH_READY;
    bool take = q->state_q == SONDE_ENGINE_IDLE && grant != SONDE_NOBODY && (request >> grant & 1);

    d->fresh = take;
    d->arm = false;
    d->sent = now->written && now->q.record.write_last;
    if (take) {
        take_job(d, &now->q.fetch, grant);
    }
    follow_answers(d, now);
    run_job(d, now);
    follow_beats(dma, now);
    sonde_model_arbiter_step(&d->arbiter, now->in->rst, request, take);
    if (now->in->rst) {
        *d = (struct sonde_dma_engine){
            .arbiter = d->arbiter, .complete = SONDE_NOBODY, .answered = SONDE_NOBODY};
    }
}
