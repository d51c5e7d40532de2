// sonde_dma_fetch: fetches one packet at a time, checks it, and holds it for the engine.
#include "sonde_model_dma_parts.h"

// The fields of a packet's first word; see docs/format.md.
enum { OPERATION = 0x3, CLEAR = 0x100, IRQ = 0x200, OVERWRITE = 0x400, RESERVED = 0xF8FC };
enum { LEAST_PERIOD = 2, UNITS_IN_PAGE = 4096 / SONDE_DMA_UNIT_BYTES, ADDRESS_CHECK_CYCLES = 2 };

static void take_fields(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    struct sonde_dma_fetch *d = &dma->q.fetch;
    uint32_t word = 0;
    if (sonde_dma_arrives(dma, now, SONDE_WORD_COMMAND, &word)) {
        d->packet_operation = word & OPERATION;
        d->packet.clear = word & CLEAR;
        d->packet_irq = word & IRQ;
        d->packet_overwrite = word & OVERWRITE;
        d->packet.tag = word >> 16;
        d->bad_operation_q = d->packet_operation == 0 || (word & RESERVED);
    }
    if (sonde_dma_arrives(dma, now, SONDE_WORD_RANGE, &word)) {
        d->packet.first = word & (dma->counters - 1);
        d->packet.count = word >> 16 & (2 * dma->counters - 1);
        d->huge_range_q = word != ((uint32_t)d->packet.count << 16 | d->packet.first);
    }
    if (sonde_dma_arrives(dma, now, SONDE_WORD_ADDRESS_LO, &word)) {
        d->packet.addr = sonde_with_half(d->packet.addr, 0, word - word % SONDE_DMA_UNIT_BYTES);
        d->bad_alignment_q = word % SONDE_DMA_UNIT_BYTES != 0;
    }
    if (sonde_dma_arrives(dma, now, SONDE_WORD_ADDRESS_HI, &word)) {
        uint64_t addr = sonde_with_half(d->packet.addr, 4, word);
        d->packet.addr = addr & dma->address_mask;
        d->huge_addr_q = addr > dma->address_mask;
    }
    if (sonde_dma_arrives(dma, now, SONDE_WORD_PERIOD, &word)) {
        d->bad_period_q = word < LEAST_PERIOD;
    }
    if (sonde_dma_arrives(dma, now, SONDE_WORD_SLOTS, &word)) {
        d->bad_ring_q = word == 0 || word > UINT16_MAX;
    }
    d->failed_q = now->in->beat_error;
    d->beat_q++;
}

static enum sonde_dma_code verdict(const struct sonde_dma_fetch *q) {
    bool is_sample = q->packet_operation == SONDE_DMA_SAMPLE;
    return q->failed_q                                ? SONDE_DMA_FETCH_ERROR
           : q->bad_operation_q                       ? SONDE_DMA_BAD_OPERATION
           : q->bad_range_q                           ? SONDE_DMA_BAD_RANGE
           : q->bad_alignment_q                       ? SONDE_DMA_BAD_ALIGNMENT
           : is_sample && q->bad_period_q             ? SONDE_DMA_BAD_PERIOD
           : is_sample && q->bad_ring_q               ? SONDE_DMA_BAD_RING
           : is_sample && q->sampler_busy_q           ? SONDE_DMA_BUSY
           : !q->starts_inside_q || !q->ends_inside_q ? SONDE_DMA_BAD_ADDRESS
                                                      : SONDE_DMA_OK;
}

// The checks are a pipeline. The span is what the packet touches, in 16-byte units, less one.
static void check(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_fetch *q = &now->q.fetch;
    struct sonde_dma_fetch *d = &dma->q.fetch;
    unsigned last_unit =
        sonde_dma_last_unit(dma, q->packet.count, q->packet_operation == SONDE_DMA_LOAD);

    // A ring's slots are added once for each unit of its record.
    d->steps_q = q->state_q == SONDE_FETCH_MULTIPLY ? q->steps_q - 1U : last_unit;
    if (q->state_q == SONDE_FETCH_MULTIPLY) {
        d->span_q += dma->sampler[q->packet_fifo].slots;
    } else if (q->packet_operation != SONDE_DMA_SAMPLE) {
        d->span_q = last_unit;
    } else if (q->state_q == SONDE_FETCH_RECEIVE) {
        d->span_q = UINT32_MAX;
    }

    uint64_t first_unit = q->packet.addr / SONDE_DMA_UNIT_BYTES;
    d->end_page_q = (first_unit + q->span_q) / UNITS_IN_PAGE;
    d->ends_inside_q = q->end_page_q <= in->window_last;
    d->starts_inside_q =
        in->window_enable && !q->huge_addr_q && first_unit / UNITS_IN_PAGE >= in->window_first;
    d->bad_range_q = q->huge_range_q || q->packet.count == 0 ||
                     (unsigned)q->packet.first + q->packet.count > dma->counters;
    d->packet_code = verdict(q);
}

void sonde_dma_fetch_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_fetch *q = &now->q.fetch;
    struct sonde_dma_fetch *d = &dma->q.fetch;
    bool is_free = q->state_q == SONDE_FETCH_IDLE || now->packet_taken;
    bool granted = q->arbiter.grant != SONDE_NOBODY;

    switch (q->state_q) {
    case SONDE_FETCH_REQUEST:
        d->packet.number = dma->fifo[q->packet_fifo].fetched;
        d->beat_q = 0;
        if (now->fetch_ready) {
            d->state_q = SONDE_FETCH_RECEIVE;
        }
        break;
    case SONDE_FETCH_RECEIVE:
        if (q->beat_q == 0) {
            d->sampler_busy_q = dma->sampler[q->packet_fifo].sampling;
        }
        if (now->fetch_beat) {
            take_fields(dma, now);
        }
        // A narrow bus fills the address check while its later beats arrive.
        d->settle_q = dma->beat_words == SONDE_PIN_BEAT_WORDS ? ADDRESS_CHECK_CYCLES : 0;
        if (now->fetch_beat && in->beat_last) {
            bool ring = q->packet_operation == SONDE_DMA_SAMPLE && !in->beat_error;
            d->state_q = ring ? SONDE_FETCH_MULTIPLY : SONDE_FETCH_CHECK;
        }
        break;
    case SONDE_FETCH_MULTIPLY:
        d->settle_q = ADDRESS_CHECK_CYCLES;
        if (q->steps_q == 0) {
            d->state_q = SONDE_FETCH_CHECK;
        }
        break;
    case SONDE_FETCH_CHECK:
        d->settle_q--;
        if (q->settle_q == 0) {
            d->state_q = SONDE_FETCH_READY;
        }
        break;
    case SONDE_FETCH_IDLE:
    case SONDE_FETCH_READY:
        if (is_free) {
            d->state_q = granted ? SONDE_FETCH_REQUEST : SONDE_FETCH_IDLE;
            d->packet_fifo = q->arbiter.grant;
        }
        break;
    }
    if (q->state_q != SONDE_FETCH_IDLE) {
        check(dma, now);
    }
    sonde_model_arbiter_step(&d->arbiter, in->rst, now->pending, is_free && granted);
    if (in->rst) {
        d->state_q = SONDE_FETCH_IDLE;
    }
}
