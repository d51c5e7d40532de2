// sonde_dma_record and sonde_dma_values: builds a job's record, and offers it beat by beat.
#include "sonde_model_dma_parts.h"

// 32-bit words in one of the bank's.
static unsigned bank_word_size(const struct sonde_model_dma *dma) {
    return dma->beat_words == 1 ? 1 : 2;
}

uint64_t sonde_dma_record_load_word(const struct sonde_model_dma *dma) {
    unsigned next = SONDE_RECORD_HEAD_WORDS + dma->record.bank_words;
    if (next >= sonde_dma_record_words(dma->counters)) {
        return 0; // a record of all counters is whole, and nothing is being loaded
    }
    const uint32_t *word = &dma->record.word[next];
    return bank_word_size(dma) == 1 ? word[0] : word[0] | (uint64_t)word[1] << 32;
}

static void tell_all_series_of_a_load(struct sonde_dma_record *record) {
    for (unsigned f = 0; f < SONDE_FIFO_ELEMENTS; f++) {
        record->untold_load[f][false] = record->untold_load[f][true] = true;
    }
}

// All but the values, and the fields that sonde_dma_changes adds. The checksum is the bus's.
static void frame(struct sonde_model_dma *dma) {
    struct sonde_dma_record *record = &dma->record;
    const struct sonde_dma_job *job = &dma->engine.job;
    const struct sonde_dma_completion *owner = &dma->engine.owner;
    bool *untold_load = &record->untold_load[owner->fifo][owner->sample];
    uint32_t *head = record->word;
    uint32_t *tail = sonde_dma_record_tail(dma);

    memset(record->word, 0, sonde_dma_record_words(job->count) * sizeof *record->word);
    head[SONDE_RECORD_HEAD_FLAGS_WORD] =
        SONDE_IN_FIELD(SONDE_RECORD_HEAD_FLAGS_MAGIC, SONDE_RECORD_HEAD_FLAGS_MAGIC) |
        SONDE_IN_FIELD(job->clear, SONDE_RECORD_HEAD_FLAGS_CLEARED) |
        SONDE_IN_FIELD(*untold_load, SONDE_RECORD_HEAD_FLAGS_LOADED) |
        SONDE_IN_FIELD(owner->sample, SONDE_RECORD_HEAD_FLAGS_SAMPLE) |
        SONDE_IN_FIELD(owner->fifo, SONDE_RECORD_HEAD_FLAGS_FIFO) |
        SONDE_IN_FIELD(job->tag, SONDE_RECORD_HEAD_FLAGS_TAG);
    head[SONDE_RECORD_HEAD_RANGE_WORD] = SONDE_IN_FIELD(job->first, SONDE_RECORD_HEAD_RANGE_FIRST) |
                                         SONDE_IN_FIELD(job->count, SONDE_RECORD_HEAD_RANGE_COUNT);
    // The snapshot holds the events up to two cycles before it is taken: its time is the last one.
    head[SONDE_RECORD_HEAD_TIME_LO_WORD] = (uint32_t)record->time;
    head[SONDE_RECORD_HEAD_TIME_HI_WORD] = (uint32_t)(record->time >> 32);
    tail[SONDE_RECORD_TAIL_SEQUENCE_WORD] = job->number;
    tail[SONDE_RECORD_TAIL_MISSED_WORD] = job->missed;
    *untold_load = false;
}

// The bank cannot wait: its words come, or go, one a cycle. A record's padding and tail follow.
static void follow_bank(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    struct sonde_dma_record *record = &dma->record;
    uint32_t *word = &record->word[SONDE_RECORD_HEAD_WORDS + record->bank_words];
    unsigned after_head = sonde_dma_record_words(now->engine.job.count) - SONDE_RECORD_HEAD_WORDS;
    unsigned size = bank_word_size(dma);

    record->earlier_words[1] = record->earlier_words[0];
    record->earlier_words[0] = record->bank_words;
    if (in->word_valid) {
        for (unsigned i = 0; i < size && !now->engine.loads; i++) {
            word[i] = (uint32_t)(in->word >> 32 * i);
        }
        record->bank_words += size;
    } else if (now->engine.state == SONDE_ENGINE_EMIT && record->bank_words < after_head) {
        record->bank_words += size;
    }
}

// A word takes two cycles through the RTL's queue, and three with a wide bus.
void sonde_dma_record_offer(struct sonde_model_dma *dma) {
    struct sonde_model_dma_outputs *out = &dma->out;
    unsigned next = dma->engine.words_moved;
    unsigned ready = SONDE_RECORD_HEAD_WORDS + dma->record.earlier_words[dma->beat_words > 1];

    out->write_valid = dma->engine.state == SONDE_ENGINE_EMIT && next + dma->beat_words <= ready;
    if (out->write_valid) {
        out->write_first = next == 0;
        memcpy(out->write_data, &dma->record.word[next], dma->beat_words * sizeof(uint32_t));
    }
}

// With a 32-bit bus, the RTL needs their register for the time until the snapshot is taken.
static void read_fields(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    enum { UNTIL_TAKEN = 4 };
    struct sonde_dma_record *record = &dma->record;
    const struct sonde_dma_engine *engine = &now->engine;

    record->until_fields -= record->until_fields != 0;
    if (engine->state == SONDE_ENGINE_SNAP && now->in->snap_ready && !engine->loads) {
        record->until_fields = dma->beat_words == 1 ? UNTIL_TAKEN : 1;
    }
    if (now->fields_read && engine->owner.sample) {
        dma->engine.job.missed = dma->sampler[engine->owner.fifo].missed;
    }
}

void sonde_dma_record_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    struct sonde_dma_record *record = &dma->record;

    read_fields(dma, now);
    follow_bank(dma, now);
    if (in->loaded || (in->snap_taken && now->engine.loads)) {
        tell_all_series_of_a_load(record);
    }
    if (in->snap_taken) {
        record->bank_words = record->earlier_words[0] = record->earlier_words[1] = 0;
        if (!now->engine.loads) {
            frame(dma);
        }
    }
    record->time = in->now;
}
