#include "sb_expand.h"

enum { NO_SLOT = 8 };

struct expansion {
    unsigned most_words;
    const uint32_t *packet;
    unsigned at, end; // in nibbles
    uint32_t *plain;
    unsigned words;
    uint32_t event, time_reference[2], payload_reference[8], table[8];
    unsigned filled;      // a bit for each slot of the table
    unsigned latest_slot; // NO_SLOT after an event's first word
};

static uint32_t nibble_at(const struct expansion *x, unsigned at) {
    return x->packet[at / 8] >> at % 8 * 4 & 0xF;
}

static uint32_t number(struct expansion *x, unsigned nibbles) {
    SB_REQUIRE(x->at + nibbles <= x->end, "a compressed packet ends within an entry");
    uint32_t value = 0;
    for (unsigned i = 0; i < nibbles; i++) {
        value |= nibble_at(x, x->at++) << 4 * i;
    }
    return value;
}

static unsigned nibbles_in(uint32_t value) {
    return value == 0 ? 0 : 8 - (unsigned)__builtin_clz(value) / 4;
}

static void put(struct expansion *x, uint32_t word) {
    SB_REQUIRE(x->words < x->most_words, "a compressed packet expands to more than a buffer");
    x->plain[x->words++] = word;
}

static uint32_t coded_word(struct expansion *x, uint32_t *reference) {
    unsigned code = number(x, 1);
    uint32_t before = *reference;
    if (code >= 8) {
        SB_REQUIRE((x->filled >> (code - 8) & 1) != 0, "a compressed packet names an empty slot");
        *reference = x->table[code - 8];
    } else {
        *reference ^= number(x, code == 7 ? 8 : code);
    }
    unsigned slot = 0;
    for (unsigned bit = 0; bit < 3; bit++) {
        slot |= (unsigned)__builtin_parity(*reference & 0x49249249U << bit) << bit;
    }
    bool was_in_table = (x->filled >> slot & 1) != 0 && x->table[slot] == *reference;
    bool must_name_slot = was_in_table && slot != x->latest_slot && before != *reference;
    SB_REQUIRE(code >= 8 || (!must_name_slot && code == sb_min(nibbles_in(before ^ *reference), 7)),
               "a compressed word has a longer code than it needs");
    x->latest_slot = slot;
    x->table[slot] = *reference;
    x->filled |= 1U << slot;
    return *reference;
}

static void event(struct expansion *x, unsigned code) {
    static const unsigned changed_nibbles[4] = {0, 0, 2, 4};
    uint32_t changed = code < 4 ? 1 : number(x, changed_nibbles[code / 4]);
    uint32_t step = number(x, code % 4 + 1);
    unsigned change = changed > 0xFF ? 3 : changed > 1 ? 2 : changed == 0;
    unsigned step_code = step > 0xF ? nibbles_in(step) - 1 : change == 0; // 0 is a time entry
    SB_REQUIRE(code == 4 * change + step_code,
               "a compressed event has a longer code than it needs");
    x->latest_slot = NO_SLOT;
    uint32_t time = (x->event + step) & 0xFFFF;
    x->event = ((x->event >> 16 ^ changed) << 16) | time;
    put(x, x->event);
    SB_REQUIRE(x->event >> 28 <= 8, "a compressed event has more than 8 words");
    for (unsigned i = 0; i < x->event >> 28; i++) {
        put(x, coded_word(x, &x->payload_reference[i]));
    }
}

unsigned sb_expand(struct scoreboard *sb, const uint32_t *packet, uint32_t *plain) {
    struct expansion x = {.most_words = sb->params.trace_buffer_bytes / 4 - 1,
                          .packet = packet,
                          .at = 8,
                          .end = 8 * (packet[0] & 0xFFF),
                          .plain = plain};
    unsigned padding_from = x.end;
    while (padding_from > 8 && nibble_at(&x, padding_from - 1) == 0) {
        padding_from--;
    }
    put(&x, 0);
    while (x.at < padding_from) {
        unsigned code = number(&x, 1);
        if (code != 0) {
            event(&x, code);
        } else {
            put(&x, 0xF0000000 | coded_word(&x, &x.time_reference[0]));
            put(&x, coded_word(&x, &x.time_reference[1]));
        }
    }
    SB_REQUIRE(x.end - x.at < 8, "a compressed packet has a whole word of padding");
    SB_REQUIRE(x.end <= 8 + (9 * (x.words - 1) + 7) / 8 * 8,
               "compression has added more than a nibble to each word");
    plain[0] = (packet[0] & 0xFFFF7000) | x.words;
    return x.words;
}
