// sonde_dma_sampler: one FIFO's timer, and the place and number of its next record.
#include "sonde_model_dma_parts.h"

enum { TIMER_BITS = 32, TIMER_LAST = 2 }; // so that ticks are exactly a period apart

struct sonde_dma_job sonde_dma_sampler_job(const struct sonde_dma_sampler *sampler) {
    struct sonde_dma_job job = sampler->packet.job;
    job.addr += 4 * (uint64_t)sonde_dma_record_words(job.count) * sampler->slot;
    job.number = sampler->number;
    job.missed = sampler->missed;
    return job;
}

static uint8_t run(struct sonde_dma_sampler *sampler, const struct sonde_dma_engine *engine,
                   unsigned f, bool stop) {
    const struct sonde_dma_packet *packet = &sampler->packet;
    const struct sonde_dma_completion *answer = &engine->completion;
    bool taken = engine->job_starts && engine->owner.sample && engine->owner.fifo == f;
    bool was_armed = sampler->armed;
    bool tick = sampler->timer.tick;
    uint8_t flags = 0;

    if (!was_armed && !taken && sampler->head == sampler->number) {
        sampler->sampling = false;
        flags |= SONDE_FIFO_FLAGS_SAMPLE_END_MASK;
    }
    sampler->armed = was_armed && !stop && !sampler->had_enough;
    sampler->had_enough = packet->records != 0 && sampler->left == 0;
    sampler->has_room = packet->overwrite || !sampler->ring_is_full;
    sampler->ring_is_full = (uint16_t)(sampler->number - sampler->tail) == packet->slots;

    // A tick is missed if the one before it still waits.
    sonde_model_timer_step(&sampler->timer, !was_armed, true, packet->period);
    if (tick && sampler->tick_waits && sampler->missed < SONDE_RECORD_TAIL_MISSED_COUNT_MASK) {
        sampler->missed++;
    }
    sampler->tick_waits = was_armed && (tick || (sampler->tick_waits && !taken));
    if (taken) {
        sampler->number++;
        sampler->missed = 0;
        sampler->slot = (sampler->slot + 1) % packet->slots;
        sampler->left--;
    }

    if (answer->valid && answer->sample && answer->fifo == f) {
        sampler->head++;
        flags |= SONDE_FIFO_FLAGS_SAMPLE_RECORD_MASK |
                 SONDE_IN_FIELD(answer->code != SONDE_COMPLETION_OK, SONDE_FIFO_FLAGS_SAMPLE_ERROR);
    }
    return flags;
}

uint8_t sonde_dma_sampler_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now,
                               unsigned f, bool stop) {
    struct sonde_dma_sampler *sampler = &dma->sampler[f];
    const struct sonde_dma_packet *packet = &dma->fetch.packet;
    if (now->engine.arms && now->engine.owner.fifo == f) {
        *sampler = (struct sonde_dma_sampler){
            .packet = *packet, .left = packet->records, .sampling = true, .armed = true};
        sonde_model_timer_init(&sampler->timer, TIMER_BITS, TIMER_LAST);
        return 0;
    }
    return sampler->sampling ? run(sampler, &now->engine, f, stop) : 0;
}
