// How the words of a trace packet's entries are coded.
#include "sonde_model_compressor.h"

static unsigned nibbles_of(uint32_t value) {
    unsigned nibbles = 0;
    for (; value != 0; value >>= 4) {
        nibbles++;
    }
    return nibbles;
}

static void append(struct sonde_piece *piece, uint32_t value, unsigned nibbles) {
    piece->value |= (uint64_t)value << 4 * piece->nibbles;
    piece->nibbles += nibbles;
}

static unsigned slot_of(uint32_t word) {
    unsigned slot = 0;
    for (; word != 0; word /= SONDE_TABLE_SLOTS) {
        slot ^= word % SONDE_TABLE_SLOTS;
    }
    return slot;
}

static void append_coded_word(struct sonde_piece *piece, struct sonde_entry_coder *coder,
                              uint32_t word) {
    unsigned slot = slot_of(word);
    // The hardware's table cannot yet be read where the word just before went.
    bool readable = !coder->after_coded_word || coder->previous_slot != slot;
    uint32_t difference = word ^ coder->reference[coder->position];
    unsigned nibbles = nibbles_of(difference);

    if (readable && coder->table[slot].used && coder->table[slot].word == word) {
        append(piece, SONDE_WORD_CODE_IN_TABLE_MASK | slot, 1);
    } else if (nibbles >= 7) {
        append(piece, 7, 1);
        append(piece, difference, 8);
    } else {
        append(piece, nibbles, 1);
        append(piece, difference, nibbles);
    }

    coder->reference[coder->position++] = word;
    coder->table[slot].used = true;
    coder->table[slot].word = word;
    coder->after_coded_word = true;
    coder->previous_slot = slot;
}

static void append_event(struct sonde_piece *piece, struct sonde_entry_coder *coder,
                         uint32_t event) {
    uint32_t step = (event - coder->previous_event) & SONDE_ENTRY_TIME_MASK;
    uint32_t changes = (event ^ coder->previous_event) >> SONDE_ENTRY_TIME_WIDTH;
    unsigned change = SONDE_EVENT_CHANGE_NONE, change_nibbles = 0, step_nibbles = 1;
    if (changes > 0xFF) {
        change = SONDE_EVENT_CHANGE_ALL;
        change_nibbles = 4;
    } else if (changes > 1) {
        change = SONDE_EVENT_CHANGE_ID;
        change_nibbles = 2;
    } else if (changes == 1) {
        change = SONDE_EVENT_CHANGE_PARTNER;
        step_nibbles = 2; // a code of zero would start a time entry
    }
    if (nibbles_of(step) > step_nibbles) {
        step_nibbles = nibbles_of(step);
    }

    append(piece, change << SONDE_ENTRY_CODE_CHANGE_LSB | (step_nibbles - 1), 1);
    append(piece, change_nibbles != 0 ? changes : 0, change_nibbles);
    append(piece, step, step_nibbles);
    coder->previous_event = event;
    coder->after_coded_word = false;
}

struct sonde_piece sonde_entry_coder_add(struct sonde_entry_coder *coder, uint32_t word) {
    struct sonde_piece piece = {0};
    unsigned kind = word >> SONDE_ENTRY_KIND_LSB;
    if (coder->words_left > 0) {
        coder->words_left--;
        append_coded_word(&piece, coder, word);
    } else if (kind == SONDE_ENTRY_KIND_TIME) {
        coder->words_left = SONDE_TIME_ENTRY_WORDS - 1;
        coder->position = 0;
        append(&piece, 0, 1);
        append_coded_word(&piece, coder, word & ~SONDE_ENTRY_KIND_MASK);
    } else {
        coder->words_left = kind;
        coder->position = SONDE_TIME_ENTRY_WORDS;
        append_event(&piece, coder, word);
    }
    return piece;
}
