// sonde_dma_sampler: one FIFO's timer, and the place and number of its next record.
#include "sonde_model_dma_parts.h"

struct sonde_dma_job sonde_dma_sampler_job(const struct sonde_dma_sampler *sampler) {
    struct sonde_dma_job job = sampler->packet.job;
    job.addr += 4 * (uint64_t)sonde_dma_record_words(job.count) * sampler->slot;
    job.number = sampler->number;
    return job;
}

static uint8_t run(struct sonde_dma_sampler *sampler, const struct sonde_dma_cycle *now, unsigned f,
                   bool stop) {
    const struct sonde_dma_engine *engine = &now->engine;
    const struct sonde_dma_packet *packet = &sampler->packet;
    const struct sonde_dma_completion *answer = &engine->completion;
    bool in_job =
        engine->state != SONDE_ENGINE_IDLE && engine->owner.sample && engine->owner.fifo == f;
    bool taken = in_job && now->fields_read;
    bool was_armed = sampler->armed;
    bool tick = sampler->timer.tick;
    uint8_t flags = 0;

    if (!was_armed && !in_job && sampler->head == sampler->number) {
        sampler->sampling = false;
        flags |= SONDE_FIFO_FLAGS_SAMPLE_END_MASK;
    }
    sampler->armed = was_armed && !stop && !sampler->had_enough;
    sampler->had_enough = packet->records != 0 && sampler->left == 0;
    sampler->has_room =
        packet->overwrite || (uint16_t)(sampler->number - sampler->tail) != packet->slots;

    // A tick is missed if the one before it still waits.
    sonde_model_timer_step(&sampler->timer, !was_armed, packet->period);
    if (tick && sampler->tick_waits && sampler->missed < SONDE_RECORD_TAIL_MISSED_COUNT_MASK) {
        sampler->missed++;
    }
    sampler->tick_waits = was_armed && (tick || (sampler->tick_waits && !taken));
    sampler->number += in_job && now->number_read;
    if (taken) {
        sampler->missed = 0;
        sampler->left--;
        sampler->slot++;
        if (--sampler->slots_left == 0) {
            sampler->slot = 0;
            sampler->slots_left = packet->slots;
        }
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
        *sampler = (struct sonde_dma_sampler){.packet = *packet,
                                              .left = packet->records,
                                              .slots_left = packet->slots,
                                              .sampling = true,
                                              .armed = true};
        return 0;
    }
    return sampler->sampling ? run(sampler, now, f, stop) : 0;
}
