// sonde_dma_fifo: the register page of one injection FIFO.
#include "sonde_model_dma_parts.h"
#include "sonde_regs.h"

enum { PACKET_BYTES = 4 * SONDE_WORDS_IN_PACKET };

uint64_t sonde_dma_fifo_slot_addr(const struct sonde_dma_fifo *fifo) {
    uint64_t ring_mask = ((uint64_t)PACKET_BYTES << fifo->size_q) - 1;
    return (fifo->base_q & ~ring_mask) | ((uint64_t)fifo->fetched * PACKET_BYTES & ring_mask);
}

uint32_t sonde_dma_fifo_value(const struct sonde_model_dma *dma, unsigned f, uint32_t offset) {
    const struct sonde_dma_fifo *fifo = &dma->fifo[f];
    const struct sonde_dma_sampler *sampler = &dma->sampler[f];
    switch (offset) {
    case SONDE_FIFO_DOORBELL:
        return fifo->doorbell_q;
    case SONDE_FIFO_DONE:
        return fifo->done_q;
    case SONDE_FIFO_CONTROL:
        return fifo->enable_q;
    case SONDE_FIFO_STATUS:
        return (fifo->busy || sampler->sampling ? SONDE_FIFO_STATUS_BUSY_MASK : 0) |
               (sampler->sampling ? SONDE_FIFO_STATUS_SAMPLING_MASK : 0);
    case SONDE_FIFO_FLAGS:
        return fifo->flags_q;
    case SONDE_FIFO_IRQ_ENABLE:
        return fifo->irq_enable_q;
    case SONDE_FIFO_BASE_LO:
    case SONDE_FIFO_BASE_HI:
        return sonde_half(fifo->base_q, offset);
    case SONDE_FIFO_SIZE:
        return fifo->size_q;
    case SONDE_FIFO_SAMPLE_HEAD:
        return sampler->sample_head;
    case SONDE_FIFO_SAMPLE_TAIL:
        return sampler->sample_tail;
    default:
        return 0;
    }
}

bool sonde_dma_fifo_refuses(const struct sonde_dma_fifo *fifo, uint32_t offset, uint32_t data) {
    switch (offset) {
    case SONDE_FIFO_DOORBELL:
        return !fifo->enable_q;
    case SONDE_FIFO_CONTROL:
        return (data & SONDE_FIFO_CONTROL_ENABLE_MASK) && !fifo->enable_q && fifo->busy;
    case SONDE_FIFO_BASE_LO:
    case SONDE_FIFO_BASE_HI:
    case SONDE_FIFO_SIZE:
        return fifo->enable_q || fifo->busy;
    default:
        return false;
    }
}

static void write_register(const struct sonde_model_dma *dma, struct sonde_dma_fifo *fifo,
                           uint32_t offset, uint32_t data) {
    switch (offset) {
    case SONDE_FIFO_DOORBELL:
        fifo->doorbell_q = (uint16_t)data;
        break;
    case SONDE_FIFO_CONTROL:
        // Enabling takes a cycle more, in which the counts start again.
        fifo->restart_q = (data & SONDE_FIFO_CONTROL_ENABLE_MASK) && !fifo->enable_q;
        fifo->enable_q = (data & SONDE_FIFO_CONTROL_ENABLE_MASK) && fifo->enable_q;
        break;
    case SONDE_FIFO_FLAGS:
        fifo->flags_q &= ~data;
        break;
    case SONDE_FIFO_IRQ_ENABLE:
        fifo->irq_enable_q = data & SONDE_FIFO_IRQ_ENABLE_MASK_MASK;
        break;
    case SONDE_FIFO_BASE_LO:
    case SONDE_FIFO_BASE_HI:
        fifo->base_q = sonde_with_half(fifo->base_q, offset, data) & dma->address_mask;
        fifo->base_q -= fifo->base_q % PACKET_BYTES;
        break;
    case SONDE_FIFO_SIZE:
        fifo->size_q = data & SONDE_FIFO_SIZE_LOG2_MASK;
        break;
    default:
        break;
    }
}

void sonde_dma_fifo_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now, int f,
                         int written) {
    const struct sonde_dma_engine *engine = &now->q.engine;
    const struct sonde_dma_fifo q = dma->fifo[f];
    struct sonde_dma_fifo *d = &dma->fifo[f];
    uint32_t data = now->in->reg_wdata;
    bool fetching = now->q.fetch.state_q == SONDE_FETCH_REQUEST && now->q.fetch.packet_fifo == f;

    d->restart_q = false;
    if (written != SONDE_NOBODY && !sonde_dma_fifo_refuses(&q, (uint32_t)written, data)) {
        write_register(dma, d, (uint32_t)written, data);
    }

    d->fetched += fetching && now->fetch_ready;
    if (engine->complete == f) {
        d->done_q++;
        d->flags_q |= (engine->complete_irq ? SONDE_FIFO_FLAGS_DONE_MASK : 0) |
                      (engine->complete_code != SONDE_DMA_OK ? SONDE_FIFO_FLAGS_FAILED_MASK : 0);
    }
    d->lapped_q = q.lapped_q || q.done_q >= SONDE_DMA_CODES;
    d->pending = q.enable_q && q.doorbell_q != q.fetched;
    d->busy = fetching || q.fetched != q.done_q || dma->sampler[f].sampling;
    d->irq = (q.flags_q & q.irq_enable_q) != 0;

    bool sample_stop = !q.enable_q || (written == (int)SONDE_FIFO_SAMPLE_STOP &&
                                       (data & SONDE_FIFO_SAMPLE_STOP_STOP_MASK));
    d->flags_q |=
        sonde_dma_sampler_step(dma, now, f, sample_stop, written == (int)SONDE_FIFO_SAMPLE_TAIL);

    if (q.restart_q) {
        d->enable_q = true;
        d->doorbell_q = d->fetched = d->done_q = 0;
        d->lapped_q = false;
    }
    if (now->in->rst) {
        *d = (struct sonde_dma_fifo){0};
    }
}
