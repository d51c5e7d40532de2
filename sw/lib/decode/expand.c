// Turns a compressed packet back into its entries. See "Compressed packet" in docs/format.md.
#include "trace_format.h"

#include <string.h>

enum {
    TABLE_SLOTS = 8,
    FROM_TABLE = 8, // the first nibble of a coded word that names a slot
    OVERRUN = 64    // bytes that one entry can read past the end
};

struct expander {
    size_t at; // in nibbles
    uint32_t table[TABLE_SLOTS];
    unsigned filled, used_empty; // a bit for each slot
    uint8_t nibbles[MAX_PACKET_BYTES + OVERRUN];
};

static inline uint32_t take(struct expander *x, unsigned nibbles) {
    uint64_t bits = load64(x->nibbles + x->at / 2) >> 4 * (x->at % 2);
    x->at += nibbles;
    return (uint32_t)(bits & ((UINT64_C(1) << 4 * nibbles) - 1));
}

static inline unsigned slot_of(uint32_t word) {
    word ^= word >> 24;
    word ^= (word >> 12) & 0xFFF;
    word ^= (word >> 6) & 0x3F;
    return (word ^ word >> 3) % TABLE_SLOTS;
}

// Without branches, since the kinds of code follow each other much at random.
static inline uint32_t coded_word(struct expander *x, uint32_t *reference) {
    static const uint8_t nibbles_after[16] = {0, 1, 2, 3, 4, 5, 6, 8};
    unsigned code = take(x, 1), from_table = code / FROM_TABLE, slot = code % TABLE_SLOTS;
    const uint32_t base[2] = {*reference, x->table[slot]};
    uint32_t word = base[from_table] ^ take(x, nibbles_after[code]);
    x->used_empty |= from_table << slot & ~x->filled;
    slot = slot_of(word);
    x->filled |= 1U << slot;
    return *reference = x->table[slot] = word;
}

static inline uint32_t event_word(struct expander *x, unsigned code, uint32_t previous) {
    static const uint8_t identity_nibbles[4] = {0, 0, 2, 4};
    unsigned how = code / 4;
    uint32_t identity = take(x, identity_nibbles[how]) | (how == 0);
    uint32_t time = previous + take(x, code % 4 + 1);
    return ((previous & ~SONDE_ENTRY_TIME_MASK) ^ identity << SONDE_ENTRY_ID_LSB) |
           (time & SONDE_ENTRY_TIME_MASK);
}

unsigned sondelib_expand(const uint8_t *packet, unsigned words, uint8_t *plain,
                         unsigned most_words) {
    struct expander x;
    size_t bytes = 4 * (size_t)(words - 1), used = 2 * bytes;
    x.at = x.filled = x.used_empty = 0;
    memset(x.table, 0, sizeof x.table);
    memcpy(x.nibbles, packet + 4, bytes);
    memset(x.nibbles + bytes, 0, OVERRUN);
    while (used && (x.nibbles[(used - 1) / 2] >> 4 * ((used - 1) % 2) & 0xF) == 0)
        used--;

    uint32_t event = 0, epoch[SONDE_TIME_ENTRY_WORDS] = {0}, payload[SONDE_MAX_PAYLOAD_WORDS] = {0};
    uint8_t *out = plain + 4, *end = plain + 4 * (size_t)most_words;
    memcpy(plain, packet, 4);
    while (x.at < used) {
        unsigned code = take(&x, 1);
        if (code == 0) {
            if (end - out < SONDE_TIME_ENTRY_BYTES ||
                coded_word(&x, &epoch[0]) > SONDE_TIME_ENTRY_LO_EPOCH_MASK ||
                coded_word(&x, &epoch[1]) > SONDE_TIME_ENTRY_HI_EPOCH_MASK)
                return 0;
            store32(out, epoch[0] | SONDE_ENTRY_KIND_TIME << SONDE_ENTRY_KIND_LSB);
            store32(out + 4, epoch[1]);
            out += SONDE_TIME_ENTRY_BYTES;
            continue;
        }
        event = event_word(&x, code, event);
        unsigned length = BITS(event, SONDE_ENTRY_KIND);
        if (length > SONDE_MAX_PAYLOAD_WORDS || (end - out) / 4 <= length)
            return 0;
        store32(out, event);
        out += 4;
        for (unsigned i = 0; i < length; i++, out += 4)
            store32(out, coded_word(&x, &payload[i]));
    }
    return x.at <= 2 * bytes && !x.used_empty ? (unsigned)(out - plain) / 4 : 0;
}
