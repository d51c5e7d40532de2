// Compresses a packet as docs/format.md says, with the shortest codes.
#include "writer.h"

struct coder {
    uint32_t *word;
    size_t nibbles;
    uint32_t table[8];
    bool filled[8];
};

static void put(struct coder *c, uint32_t value, unsigned nibbles) {
    for (; nibbles--; c->nibbles++, value >>= 4)
        c->word[1 + c->nibbles / 8] |= (value & 15) << 4 * (c->nibbles % 8);
}

static unsigned nibbles_in(uint32_t value) {
    unsigned nibbles = 0;
    for (; value; value >>= 4)
        nibbles++;
    return nibbles;
}

static void put_word(struct coder *c, uint32_t word, uint32_t *reference) {
    unsigned slot = 0, nibbles = nibbles_in(word ^ *reference);
    for (uint32_t rest = word; rest; rest >>= 3)
        slot ^= rest & 7;
    if (nibbles && c->filled[slot] && c->table[slot] == word) {
        put(c, 8 + slot, 1);
    } else {
        put(c, nibbles < 7 ? nibbles : 7, 1);
        put(c, word ^ *reference, nibbles < 7 ? nibbles : 8);
    }
    c->filled[slot] = true;
    c->table[slot] = *reference = word;
}

static void put_event(struct coder *c, uint32_t word, uint32_t previous) {
    uint32_t change = (word ^ previous) >> 16, step = (word - previous) & 0xFFFF;
    unsigned how = change == 1 ? 0 : change == 0 ? 1 : change < 256 ? 2 : 3;
    unsigned nibbles = nibbles_in(step | (how ? 1 : 0x10)); // nibble 0 would start a time entry
    put(c, 4 * how + nibbles - 1, 1);
    put(c, change, how < 2 ? 0 : 2 * (how - 1));
    put(c, step, nibbles);
}

size_t compress_packet(const uint32_t *word, size_t words, uint32_t *coded) {
    struct coder c = {.word = coded};
    uint32_t previous = 0, time[2] = {0}, payload[8] = {0};
    for (size_t at = 1; at < words;) {
        uint32_t first = word[at++];
        if (first >> 28 == 15) {
            put(&c, 0, 1);
            put_word(&c, first & 0x0FFFFFFF, &time[0]);
            put_word(&c, word[at++], &time[1]);
            continue;
        }
        put_event(&c, first, previous);
        previous = first;
        for (unsigned i = 0; i < first >> 28; i++)
            put_word(&c, word[at++], &payload[i]);
    }
    size_t length = 1 + (c.nibbles + 7) / 8;
    coded[0] = (word[0] & 0xFFFFF000) | 0x8000 | (uint32_t)length;
    return length;
}
