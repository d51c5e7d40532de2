// The compressor's timing: a word is coded as it is taken, passes the coder's stages and the
// joiner, and waits in the store until its packet is whole. The blocks step from last to first, so
// that each takes what the one before it held in this cycle.
#include "sonde_model_compressor.h"

enum { WORD_NIBBLES = 8 };

bool sonde_model_compressor_init(struct sonde_model_compressor *compressor,
                                 const struct sonde_model_params *params) {
    compressor->beat_words = params->axi_data_width / 32;
    compressor->store_rows = 2 * params->trace_buffer_bytes / 4 / compressor->beat_words;
    return sonde_model_fifo_init(&compressor->lengths, sizeof(unsigned), compressor->store_rows);
}

void sonde_model_compressor_free(struct sonde_model_compressor *compressor) {
    sonde_model_fifo_free(&compressor->lengths);
}

static bool blocks_empty(const struct sonde_model_compressor *compressor) {
    return !compressor->stage[0].is_header && !compressor->stage[1].is_header &&
           compressor->stage[2].piece.nibbles == 0 && compressor->nibbles == 0 &&
           compressor->rows == 0 && !compressor->sending;
}

bool sonde_model_compressor_empty(const struct sonde_model_compressor *compressor) {
    return blocks_empty(compressor) && !compressor->packet.valid;
}

static uint32_t with_words_field(uint32_t header, unsigned value) {
    return (header & ~SONDE_PACKET_WORDS_MASK) | value;
}

// ---- Parser and coder

// Takes the next word of `plain`, or the packet's end, into `stage`. True if that uses up the beat.
static bool take_word(struct sonde_model_compressor *compressor, const struct trace_beat *plain,
                      struct sonde_coder_stage *stage) {
    if (!compressor->in_packet) {
        // The field for the length carries the events until the length is known.
        uint32_t header = with_words_field(plain->data[0], plain->events);
        stage->piece = (struct sonde_piece){header | SONDE_PACKET_COMPRESSED_MASK, WORD_NIBBLES};
        stage->is_header = true;
        compressor->in_packet = true;
        compressor->packet_words = plain->data[0] & SONDE_PACKET_WORDS_MASK;
        compressor->words_taken = 0;
        compressor->coder = (struct sonde_entry_coder){0};
    } else if (compressor->words_taken == compressor->packet_words) {
        stage->is_end = true;
        compressor->in_packet = false;
        return true;
    } else {
        uint32_t word = plain->data[compressor->words_taken % compressor->beat_words];
        stage->piece = sonde_entry_coder_add(&compressor->coder, word);
    }
    compressor->words_taken++;
    return compressor->words_taken % compressor->beat_words == 0;
}

// ---- Joiner

static uint32_t remove_word(struct sonde_model_compressor *compressor) {
    uint32_t word = 0;
    for (unsigned n = 0; n < WORD_NIBBLES; n++) {
        word |= (uint32_t)compressor->nibble[n] << 4 * n;
    }
    compressor->nibbles -= WORD_NIBBLES;
    memmove(compressor->nibble, compressor->nibble + WORD_NIBBLES, compressor->nibbles);
    return word;
}

static void join(struct sonde_model_compressor *compressor, const struct sonde_coder_stage *stage) {
    for (unsigned n = 0; n < stage->piece.nibbles; n++) {
        compressor->nibble[compressor->nibbles++] = stage->piece.value >> 4 * n & 0xF;
    }
    while (stage->is_end && compressor->nibbles % WORD_NIBBLES != 0) {
        compressor->nibble[compressor->nibbles++] = 0;
    }
    compressor->ending = stage->is_end;
}

// ---- Store. A row is the words of one beat.

static uint32_t *stored_word(struct sonde_model_compressor *compressor, unsigned number) {
    return &compressor->word[number % (sizeof compressor->word / sizeof compressor->word[0])];
}

static void store_word(struct sonde_model_compressor *compressor, uint32_t word) {
    *stored_word(compressor, compressor->words_in++) = word;
    compressor->rows += compressor->incoming_words % compressor->beat_words == 0;
    compressor->incoming_words++;
}

// The last beat has room for the checksum, so it may hold no stored word.
static struct trace_beat send_beat(struct sonde_model_compressor *compressor) {
    unsigned length = *(const unsigned *)compressor->lengths.data;
    unsigned words_left = length - compressor->words_sent;
    struct trace_beat beat = {.valid = true,
                              .first = compressor->words_sent == 0,
                              .last = words_left < compressor->beat_words,
                              .more = (uint16_t)(words_left / compressor->beat_words)};
    for (unsigned w = 0; w < compressor->beat_words && w < words_left; w++) {
        beat.data[w] = *stored_word(compressor, compressor->words_out++);
        compressor->words_sent++;
    }
    compressor->rows -= words_left > 0;
    if (beat.first) {
        beat.events = beat.data[0] & SONDE_PACKET_WORDS_MASK;
        beat.data[0] = with_words_field(beat.data[0], length);
    }
    return beat;
}

// ---- The block

void sonde_model_compressor_reset(struct sonde_model_compressor *compressor) {
    compressor->in_packet = compressor->ending = compressor->sending = false;
    compressor->packet.valid = false;
    memset(compressor->stage, 0, sizeof compressor->stage);
    compressor->nibbles = compressor->rows = compressor->incoming_words = 0;
    compressor->words_out = compressor->words_in;
    sonde_model_fifo_step(&compressor->lengths, true, NULL, false);
}

bool sonde_model_compressor_step(struct sonde_model_compressor *compressor, bool compress,
                                 const struct trace_beat *plain, bool packet_ready) {
    bool compressing = compressor->in_packet || (plain->first && compress && !plain->report);
    bool passing = !compressing && blocks_empty(compressor);
    bool output_free = !compressor->packet.valid || packet_ready;
    bool room = compressor->rows < compressor->store_rows;
    bool advance = room && compressor->nibbles < SONDE_JOINER_NIBBLES;
    bool plain_ready = passing && output_free;

    bool packet_sent = false;
    if (!compressor->sending) {
        compressor->sending = compressor->lengths.valid;
        compressor->words_sent = 0;
        if (output_free) {
            compressor->packet = *plain;
            compressor->packet.valid = plain->valid && passing;
        }
    } else if (output_free) {
        compressor->packet = send_beat(compressor);
        packet_sent = compressor->packet.last;
        compressor->sending = !packet_sent;
    }

    unsigned length = 0;
    if (room && compressor->nibbles >= WORD_NIBBLES) {
        store_word(compressor, remove_word(compressor));
    }
    if (room && compressor->ending) {
        length = compressor->incoming_words;
        compressor->incoming_words = 0;
        compressor->ending = false;
    }
    sonde_model_fifo_step(&compressor->lengths, false, length != 0 ? &length : NULL, packet_sent);

    if (advance) {
        join(compressor, &compressor->stage[2]);
        compressor->stage[2] = compressor->stage[1];
        compressor->stage[1] = compressor->stage[0];
        compressor->stage[0] = (struct sonde_coder_stage){0};
        if (compressing && plain->valid) {
            plain_ready = take_word(compressor, plain, &compressor->stage[0]);
        } else {
            compressor->coder.after_coded_word = false;
        }
    }
    return plain_ready;
}
