// sonde_dma_values: the queue of bus beats between the bank and the bus, in either direction.
#include "sonde_model_dma_parts.h"

// Whether a beat holds two of the bank's words.
static bool in_pairs(const struct sonde_model_dma *dma) {
    return dma->beat_words == SONDE_PIN_BEAT_WORDS;
}

uint64_t sonde_dma_values_load_word(const struct sonde_model_dma *dma) {
    const uint32_t *values = dma->queue.data;
    const uint32_t *word = dma->q.values.upper_q ? &values[2] : values;
    return word[0] | (uint64_t)word[1] << 32;
}

void sonde_dma_values_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_values *q = &now->q.values;
    struct sonde_dma_values *d = &dma->q.values;
    bool snap_load = now->q.engine.snap_load;
    bool whole_beat = !in_pairs(dma) || q->upper_q;

    uint64_t padded = in->word_valid ? in->word : 0;
    uint64_t lower = in_pairs(dma) ? q->lower_q : padded;
    uint64_t upper = in_pairs(dma) ? padded : 0;
    const uint32_t gathered[SONDE_PIN_BEAT_WORDS] = {(uint32_t)lower, (uint32_t)(lower >> 32),
                                                     (uint32_t)upper, (uint32_t)(upper >> 32)};
    bool gathers = ((in->word_valid && !snap_load) || q->pad_q != 0) && whole_beat;
    const uint32_t *push_data = now->load_beat ? in->beat_data : gathers ? gathered : NULL;
    sonde_model_fifo_step(&dma->queue, in->rst || now->q.engine.state_q == SONDE_ENGINE_DRAIN,
                          push_data,
                          now->values_pop || (in->word_valid && snap_load && whole_beat));

    d->lower_q = in->word;
    d->upper_q = in_pairs(dma) && in->word_valid && !q->upper_q;

    // An odd number of values is followed by 64 zero bits.
    d->pad_q -= q->pad_q != 0;
    if (in->word_valid && !in->word_next && now->q.record.job.count % 2 != 0 && !snap_load) {
        d->pad_q = dma->beat_words == 1 ? 2 : 1;
    }
    if (in->rst) {
        d->pad_q = 0;
    }
}
