// sonde_dma_fifo: the registers of one injection FIFO.
#include "sonde_model_dma_parts.h"

uint64_t sonde_dma_fifo_slot_addr(const struct sonde_dma_fifo *fifo) {
    uint64_t slots = 1U << fifo->size;
    uint64_t ring = fifo->base - fifo->base % (slots * SONDE_INJECTION_BYTES);
    return ring + fifo->fetched % slots * SONDE_INJECTION_BYTES;
}

uint32_t sonde_dma_fifo_value(const struct sonde_model_dma *dma, unsigned f, uint32_t offset) {
    const struct sonde_dma_fifo *fifo = &dma->fifo[f];
    const struct sonde_dma_sampler *sampler = &dma->sampler[f];
    switch (offset) {
    case SONDE_FIFO_DOORBELL:
        return fifo->doorbell;
    case SONDE_FIFO_DONE:
        return fifo->done;
    case SONDE_FIFO_CONTROL:
        return SONDE_IN_FIELD(fifo->enabled, SONDE_FIFO_CONTROL_ENABLE);
    case SONDE_FIFO_STATUS:
        return SONDE_IN_FIELD(fifo->busy || sampler->sampling, SONDE_FIFO_STATUS_BUSY) |
               SONDE_IN_FIELD(sampler->sampling, SONDE_FIFO_STATUS_SAMPLING);
    case SONDE_FIFO_FLAGS:
        return fifo->flags;
    case SONDE_FIFO_IRQ_ENABLE:
        return fifo->irq_enable;
    case SONDE_FIFO_BASE_LO:
    case SONDE_FIFO_BASE_HI:
        return sonde_half(dma->window_base | fifo->base, offset);
    case SONDE_FIFO_SIZE:
        return fifo->size;
    case SONDE_FIFO_SAMPLE_HEAD:
        return sampler->head;
    case SONDE_FIFO_SAMPLE_TAIL:
        return sampler->tail;
    default:
        return 0;
    }
}

bool sonde_dma_fifo_refuses(const struct sonde_dma_fifo *fifo, uint32_t offset, uint32_t data) {
    switch (offset) {
    case SONDE_FIFO_DOORBELL:
        return !fifo->enabled;
    case SONDE_FIFO_CONTROL:
        return (data & SONDE_FIFO_CONTROL_ENABLE_MASK) && !fifo->enabled && fifo->busy;
    case SONDE_FIFO_BASE_LO:
    case SONDE_FIFO_BASE_HI:
    case SONDE_FIFO_SIZE:
        return fifo->enabled || fifo->busy;
    default:
        return false;
    }
}

static void write_register(const struct sonde_model_dma *dma, struct sonde_dma_fifo *fifo,
                           uint32_t offset, uint32_t data) {
    switch (offset) {
    case SONDE_FIFO_DOORBELL:
        fifo->doorbell = (uint16_t)data;
        break;
    case SONDE_FIFO_CONTROL:
        // Enabling takes a cycle more.
        fifo->enabling = (data & SONDE_FIFO_CONTROL_ENABLE_MASK) && !fifo->enabled;
        fifo->enabled = (data & SONDE_FIFO_CONTROL_ENABLE_MASK) && fifo->enabled;
        break;
    case SONDE_FIFO_FLAGS:
        fifo->flags &= ~data;
        break;
    case SONDE_FIFO_IRQ_ENABLE:
        fifo->irq_enable = SONDE_FIELD_OF(data, SONDE_FIFO_IRQ_ENABLE_MASK);
        break;
    case SONDE_FIFO_BASE_LO:
    case SONDE_FIFO_BASE_HI:
        fifo->base = sonde_with_half(fifo->base, offset, data) & dma->address_mask;
        fifo->base -= fifo->base % SONDE_INJECTION_BYTES;
        break;
    case SONDE_FIFO_SIZE:
        fifo->size = SONDE_FIELD_OF(data, SONDE_FIFO_SIZE_LOG2);
        break;
    default:
        break;
    }
}

static void complete(struct sonde_dma_fifo *fifo, const struct sonde_dma_completion *completion) {
    fifo->code[fifo->done++ % SONDE_FIFO_CODE_ELEMENTS] = completion->code;
    fifo->flags |= SONDE_IN_FIELD(completion->irq, SONDE_FIFO_FLAGS_DONE) |
                   SONDE_IN_FIELD(completion->code != SONDE_COMPLETION_OK, SONDE_FIFO_FLAGS_FAILED);
}

void sonde_dma_fifo_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now, unsigned f,
                         int written) {
    const struct sonde_dma_completion *completion = &now->engine.completion;
    struct sonde_dma_fifo *fifo = &dma->fifo[f];
    uint32_t data = now->in->reg_wdata;
    bool fetching = now->fetching == (int)f;
    bool stop = !fifo->enabled || (written == (int)SONDE_FIFO_SAMPLE_STOP &&
                                   (data & SONDE_FIFO_SAMPLE_STOP_STOP_MASK));

    fifo->pending = fifo->enabled && fifo->doorbell != fifo->fetched;
    fifo->busy = fetching || fifo->fetched != fifo->done || dma->sampler[f].sampling;
    fifo->irq = (fifo->flags & fifo->irq_enable) != 0;

    fifo->fetched += fetching && now->fetch_ready;
    bool restarts = fifo->enabling;
    if (written != SONDE_NOBODY) {
        write_register(dma, fifo, (uint32_t)written, data);
    }
    if (completion->valid && !completion->sample && completion->fifo == f) {
        complete(fifo, completion);
    }

    // Arming zeroes the tail, even as it is written.
    fifo->flags |= sonde_dma_sampler_step(dma, now, f, stop);
    bool arming = now->engine.arms && now->engine.owner.fifo == f;
    if (written == (int)SONDE_FIFO_SAMPLE_TAIL && !arming) {
        dma->sampler[f].tail = (uint16_t)data;
    }

    if (restarts) {
        fifo->enabled = true;
        fifo->enabling = false;
        fifo->doorbell = fifo->fetched = fifo->done = 0;
        memset(fifo->code, SONDE_COMPLETION_NONE, sizeof fifo->code);
    }
}
