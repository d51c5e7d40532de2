// The DMA's counts of sonde_skip.h.
#include "sonde_model_dma_parts.h"
#include "sonde_skip.h"

void sonde_model_dma_skip(struct sonde_model_dma *dma, enum sonde_count count, uint64_t amount) {
    dma->quiet_cycles = 0;
    for (unsigned f = 0; f < dma->fifos; f++) {
        struct sonde_dma_sampler *sampler = &dma->sampler[f];
        switch (count) {
        case SONDE_COUNT_FETCHED:
            dma->fifo[f].fetched += amount;
            break;
        case SONDE_COUNT_DONE:
            dma->fifo[f].done += amount;
            break;
        case SONDE_COUNT_RECORD_NUMBER:
            sampler->number += amount;
            break;
        case SONDE_COUNT_SAMPLE_HEAD:
            sampler->head += amount;
            break;
        case SONDE_COUNT_MISSED:
            sampler->missed = (sampler->missed + amount) & SONDE_RECORD_TAIL_MISSED_COUNT_MASK;
            break;
        case SONDE_COUNT_RECORDS_LEFT:
            sampler->left += amount;
            break;
        case SONDE_COUNT_SLOTS_LEFT:
            sampler->slots_left += amount;
            break;
        case SONDE_COUNT_PERIOD_LEFT:
            sonde_model_timer_skip(&sampler->timer, amount);
            break;
        default:
            break;
        }
    }
}
