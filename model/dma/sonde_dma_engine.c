// sonde_dma_engine: runs one job at a time, and reports completions in order.
#include "sonde_model_dma_parts.h"

// The fields of a write's tag.
enum { TAG_IRQ = 1, TAG_SAMPLE = 2, TAG_FIFO_LSB = 2 };

// The arbiter's requester 0 is the fetched injection packet, and the samplers follow.
enum { PACKET, FIRST_SAMPLER };

uint8_t sonde_dma_engine_tag(const struct sonde_dma_engine *engine) {
    const struct sonde_dma_completion *owner = &engine->owner;
    return (uint8_t)(owner->fifo << TAG_FIFO_LSB | (owner->sample ? TAG_SAMPLE : 0) |
                     (owner->irq ? TAG_IRQ : 0));
}

static unsigned job_words(const struct sonde_dma_engine *engine) {
    return engine->loads ? sonde_dma_value_words(engine->job.count)
                         : sonde_dma_record_words(engine->job.count);
}

unsigned sonde_dma_engine_more(const struct sonde_model_dma *dma) {
    return (job_words(&dma->engine) - dma->engine.words_moved) / dma->beat_words - 1;
}

static void take_packet(struct sonde_model_dma *dma) {
    struct sonde_dma_engine *engine = &dma->engine;
    const struct sonde_dma_packet *packet = &dma->fetch.packet;
    uint8_t code = sonde_dma_fetch_code(dma);
    uint8_t operation = code == SONDE_COMPLETION_OK ? packet->operation : 0;

    engine->owner =
        (struct sonde_dma_completion){.valid = true,
                                      .fifo = (uint8_t)dma->fetch.fifo,
                                      .code = code,
                                      .irq = packet->irq && code != SONDE_COMPLETION_FETCH_ERROR};
    engine->loads = operation == SONDE_OPERATION_LOAD;
    engine->arms = operation == SONDE_OPERATION_SAMPLE;
    engine->job = packet->job;
    engine->job.clear = packet->job.clear && !engine->loads;
    engine->state = operation == SONDE_OPERATION_COPY ? SONDE_ENGINE_SNAP : SONDE_ENGINE_DRAIN;
}

// The sampler's fields are copied in the job's first cycle.
static void take_tick(struct sonde_dma_engine *engine, int fifo) {
    engine->owner = (struct sonde_dma_completion){.sample = true, .fifo = (uint8_t)fifo};
    engine->state = SONDE_ENGINE_SNAP;
}

static void receive_values(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    struct sonde_dma_engine *engine = &dma->engine;
    memcpy(&dma->record.word[SONDE_RECORD_HEAD_WORDS + engine->words_moved], in->beat_data,
           dma->beat_words * sizeof *in->beat_data);
    engine->words_moved += dma->beat_words;
    if (in->beat_last && in->beat_error) {
        engine->owner.code = SONDE_COMPLETION_READ_ERROR;
        engine->loads = false;
        engine->state = SONDE_ENGINE_DRAIN;
    } else if (in->beat_last) {
        bool has_all = engine->words_moved == job_words(engine);
        engine->state = has_all ? SONDE_ENGINE_SNAP : SONDE_ENGINE_READ;
    }
}

// A job without a record first waits for the answers to all records. So it completes after them,
// and a load sees what they wrote.
static void run_job(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    struct sonde_dma_engine *engine = &dma->engine;
    switch (now->engine.state) {
    case SONDE_ENGINE_IDLE:
        break;
    case SONDE_ENGINE_SNAP:
        if (in->snap_ready) {
            engine->state = engine->loads ? SONDE_ENGINE_APPLY : SONDE_ENGINE_SWEEP;
        }
        break;
    case SONDE_ENGINE_SWEEP:
        if (in->word_next) {
            engine->in_flight++;
            engine->state = SONDE_ENGINE_EMIT;
        }
        break;
    case SONDE_ENGINE_EMIT:
        engine->words_moved += now->beat_written ? dma->beat_words : 0;
        if (engine->words_moved == job_words(engine)) {
            engine->state = SONDE_ENGINE_IDLE;
        }
        break;
    case SONDE_ENGINE_DRAIN:
        if (now->engine.in_flight == 0 && !now->engine.job_starts) {
            engine->completion = engine->loads ? engine->completion : engine->owner;
            engine->state = engine->loads ? SONDE_ENGINE_READ : SONDE_ENGINE_IDLE;
        }
        break;
    case SONDE_ENGINE_READ:
        if (in->read_ready) {
            engine->state = SONDE_ENGINE_RECEIVE;
        }
        break;
    case SONDE_ENGINE_RECEIVE:
        if (in->beat_valid) {
            receive_values(dma, in);
        }
        break;
    case SONDE_ENGINE_APPLY:
        if (in->word_valid && !in->word_next) {
            engine->loads = false;
            engine->state = SONDE_ENGINE_DRAIN;
        }
        break;
    }
}

// A record completes with the answer to its last burst, whose tag says whose it was.
static void follow_answer(struct sonde_dma_engine *engine,
                          const struct sonde_model_dma_inputs *in) {
    bool failed = engine->burst_failed || in->answer_error;
    engine->burst_failed = failed && !in->answer_final;
    if (in->answer_final) {
        engine->in_flight--;
        engine->completion = (struct sonde_dma_completion){
            .valid = true,
            .sample = in->answer_tag & TAG_SAMPLE,
            .irq = in->answer_tag & TAG_IRQ,
            .fifo = in->answer_tag >> TAG_FIFO_LSB,
            .code = failed ? SONDE_COMPLETION_WRITE_ERROR : SONDE_COMPLETION_OK};
    }
}

void sonde_dma_engine_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    struct sonde_dma_engine *engine = &dma->engine;
    int grant = engine->arbiter.grant;
    uint32_t request = (uint32_t)now->due << FIRST_SAMPLER | (uint32_t)now->packet_valid << PACKET;
    bool take =
        engine->state == SONDE_ENGINE_IDLE && grant != SONDE_NOBODY && (request >> grant & 1);

    engine->completion.valid = false;
    if (now->in->answer_valid) {
        follow_answer(engine, now->in);
    }
    if (engine->job_starts && engine->owner.sample) {
        engine->job = sonde_dma_sampler_job(&dma->sampler[engine->owner.fifo]);
    }
    run_job(dma, now);

    engine->job_starts = take;
    engine->arms = false;
    if (take) {
        engine->words_moved = 0;
        if (grant == PACKET) {
            take_packet(dma);
        } else {
            take_tick(engine, grant - FIRST_SAMPLER);
        }
    }
    sonde_model_arbiter_step(&engine->arbiter, false, request, take);
}
