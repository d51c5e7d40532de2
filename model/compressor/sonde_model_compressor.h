// The model of sonde_compressor.
#ifndef SONDE_MODEL_COMPRESSOR_H
#define SONDE_MODEL_COMPRESSOR_H

#include "sonde_format.h"
#include "sonde_model_common.h"
#include "sonde_trace_beat.h"

// ---- The code of docs/format.md, with no timing

// What one word of a packet becomes.
struct sonde_piece {
    uint64_t value;
    unsigned nibbles;
};

enum { SONDE_TABLE_SLOTS = 1 << SONDE_WORD_CODE_NUMBER_WIDTH };

// All zero at the start of a packet.
struct sonde_entry_coder {
    uint32_t previous_event;
    uint32_t reference[SONDE_TIME_ENTRY_WORDS + SONDE_MAX_PAYLOAD_WORDS];
    struct {
        bool used;
        uint32_t word;
    } table[SONDE_TABLE_SLOTS];
    unsigned words_left, position; // within the entry
    bool after_coded_word;
    unsigned previous_slot;
};

// Codes the next word after the packet's header.
struct sonde_piece sonde_entry_coder_add(struct sonde_entry_coder *coder, uint32_t word);

// ---- The block

enum {
    SONDE_CODER_STAGES = 3,
    SONDE_JOINER_NIBBLES = 17,
    SONDE_STORE_WORDS = 1024, // two of the largest buffers
};

struct sonde_coder_stage {
    struct sonde_piece piece;
    bool is_header, is_end;
};

struct sonde_model_compressor {
    unsigned beat_words, store_rows;

    // Parser and coder
    bool in_packet;
    unsigned words_taken, packet_words;
    struct sonde_entry_coder coder;
    struct sonde_coder_stage stage[SONDE_CODER_STAGES];

    // Joiner
    uint8_t nibble[SONDE_JOINER_NIBBLES];
    unsigned nibbles;
    bool ending;

    // Store
    uint32_t word[SONDE_STORE_WORDS];
    unsigned words_in, words_out; // counted without end, so they index modulo the array
    unsigned rows, incoming_words;
    struct sonde_model_fifo lengths;
    bool sending;
    unsigned words_sent;

    struct trace_beat packet; // to the ring
};

// False if memory is short.
bool sonde_model_compressor_init(struct sonde_model_compressor *compressor,
                                 const struct sonde_model_params *params);
void sonde_model_compressor_free(struct sonde_model_compressor *compressor);
void sonde_model_compressor_reset(struct sonde_model_compressor *compressor);

bool sonde_model_compressor_empty(const struct sonde_model_compressor *compressor);

// Returns whether the beat `plain` would be taken, if it is valid.
bool sonde_model_compressor_step(struct sonde_model_compressor *compressor, bool compress,
                                 const struct trace_beat *plain, bool packet_ready);

#endif
