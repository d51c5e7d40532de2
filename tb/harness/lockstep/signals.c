// The declared signals, and their comparison. The RTL's outputs arrive in the layout of the model's
// struct, so a cycle's comparison is a short run of masked words.
#include "tb_check.h"
#include "tb_signals.h"

#include <stdio.h>
#include <string.h>

enum { WORD_BYTES = 4, TEXT_BYTES = 600, MAX_REPORTED = 6 };

struct tb_signals tb_signals;

// The bits of one word that are compared while some bits of another are not all zero.
struct masked_word {
    uint32_t offset, mask, valid_offset, valid_mask;
};

static struct masked_word *words;
static unsigned word_count;

size_t tb_signal_offset(const struct tb_signal *signal) {
    const char *base = signal->input ? tb_bench.inputs : tb_bench.expected;
    return (size_t)((const char *)signal->field - base);
}

static size_t used_bytes(const struct tb_signal *signal) {
    size_t last = (signal->width + 7) / 8;
    return (signal->elements - 1) * signal->element_bytes + last;
}

static void plan_byte(size_t byte, struct masked_word wanted) {
    wanted.offset = (uint32_t)(byte - byte % WORD_BYTES);
    unsigned i = 0;
    while (i < word_count &&
           (words[i].offset != wanted.offset || words[i].valid_offset != wanted.valid_offset ||
            words[i].valid_mask != wanted.valid_mask)) {
        i++;
    }
    if (i == word_count) {
        words = tb_resize(words, ++word_count * sizeof *words);
        words[i] = wanted;
    }
    words[i].mask |= 0xFFU << byte % WORD_BYTES * 8;
}

static void plan(const struct tb_signal *signal) {
    struct masked_word word = {0};
    if (signal->valid != NULL) {
        size_t at = (size_t)((const char *)signal->valid - (const char *)tb_bench.expected);
        CHECK_MSG(at < tb_bench.expected_bytes && signal->valid_bytes <= WORD_BYTES,
                  "the valid of %s is no small field of the model's outputs", signal->name);
        word.valid_offset = (uint32_t)(at - at % WORD_BYTES);
        word.valid_mask = UINT32_MAX >> (32 - 8 * signal->valid_bytes) << at % WORD_BYTES * 8;
    }
    for (size_t i = 0; i < used_bytes(signal); i++) {
        plan_byte(tb_signal_offset(signal) + i, word);
    }
}

void tb_declare(const struct tb_signal *declared) {
    struct tb_signal signal = *declared;
    bool hidden =
        signal.skip ? !tb_can_skip() : signal.group != NULL && tb_built_with(TB_BUILD_NETLIST);
    if (signal.width == 0 || hidden) {
        return;
    }
    if (signal.element_bytes == 0) {
        signal.elements = 1;
        signal.element_bytes = signal.field_bytes;
    }
    CHECK_MSG(signal.elements > 0 && signal.width <= 8 * signal.element_bytes &&
                  used_bytes(&signal) <= signal.field_bytes,
              "%s is wider than its field", signal.name);
    struct tb_signals *all = &tb_signals;
    all->signal = tb_resize(all->signal, (all->count + 1) * sizeof signal);
    all->signal[all->count++] = signal;
    if (signal.input) {
        size_t end = tb_signal_offset(&signal) + used_bytes(&signal);
        all->input_bytes = end > all->input_bytes ? end : all->input_bytes;
    } else {
        plan(&signal);
    }
}

static bool any_set(const void *data, size_t bytes) {
    const uint8_t *byte = data;
    while (bytes > 0 && byte[bytes - 1] == 0) {
        bytes--;
    }
    return bytes > 0;
}

// Hexadecimal, with an x for each digit that has an unknown bit.
static void format_value(char *text, const uint8_t *value, const uint8_t *unknown, size_t bytes) {
    size_t length = 0;
    for (size_t digit = 2 * bytes; digit-- > 0 && length + 1 < TEXT_BYTES;) {
        unsigned shift = digit % 2 * 4;
        char c = "0123456789abcdef"[value[digit / 2] >> shift & 15];
        if (unknown != NULL && (unknown[digit / 2] >> shift & 15) != 0) {
            c = 'x';
        }
        if (c != '0' || length > 0 || digit == 0) {
            text[length++] = c;
        }
    }
    text[length] = '\0';
}

static bool describe_mismatch(const struct tb_signal *signal, const uint8_t *rtl, char *line,
                              size_t room) {
    if (signal->input || (signal->valid != NULL && !any_set(signal->valid, signal->valid_bytes))) {
        return false;
    }
    size_t offset = tb_signal_offset(signal);
    size_t bytes = used_bytes(signal);
    const uint8_t *unknown = (const uint8_t *)tb_signals.unknown;
    unknown = unknown != NULL ? unknown + offset : NULL;
    if (memcmp(rtl + offset, signal->field, bytes) == 0 &&
        (unknown == NULL || !any_set(unknown, bytes))) {
        return false;
    }
    char in_rtl[TEXT_BYTES];
    char in_model[TEXT_BYTES];
    format_value(in_rtl, rtl + offset, unknown, bytes);
    format_value(in_model, signal->field, NULL, bytes);
    snprintf(line, room, "%s%s%s is 0x%s in the RTL and 0x%s in the model",
             signal->group != NULL ? signal->instance : "", signal->group != NULL ? "." : "",
             signal->name, in_rtl, in_model);
    return true;
}

static _Noreturn void report_mismatches(const uint8_t *rtl) {
    char message[3 * TEXT_BYTES] = "";
    unsigned found = 0;
    for (unsigned i = 0; i < tb_signals.count && found < MAX_REPORTED; i++) {
        char line[3 * TEXT_BYTES];
        if (describe_mismatch(&tb_signals.signal[i], rtl, line, sizeof line)) {
            size_t length = strlen(message);
            snprintf(message + length, sizeof message - length, "%s%.1400s",
                     found++ > 0 ? "\n  and " : "", line);
        }
    }
    tb_fail("%s", message);
}

static uint32_t word_at(const void *base, uint32_t offset) {
    uint32_t word;
    memcpy(&word, (const char *)base + offset, sizeof word);
    return word;
}

static const void *expected_in_whole_words(void) {
    static void *padded;
    if (tb_bench.expected_bytes % WORD_BYTES == 0) {
        return tb_bench.expected;
    }
    if (padded == NULL) {
        padded = tb_resize(NULL, tb_bench.expected_bytes + WORD_BYTES);
    }
    return memcpy(padded, tb_bench.expected, tb_bench.expected_bytes);
}

void tb_compare(const void *rtl) {
    if (rtl == NULL || tb_now() == 0) {
        return;
    }
    if (tb_signals.without_model) {
        memcpy(tb_bench.expected, rtl, tb_bench.expected_bytes);
        return;
    }
    const void *model = expected_in_whole_words();
    const void *unknown = tb_signals.unknown;
    uint32_t wrong = 0;
    for (const struct masked_word *w = words; w < words + word_count; w++) {
        uint32_t differs = word_at(rtl, w->offset) ^ word_at(model, w->offset);
        differs |= unknown != NULL ? word_at(unknown, w->offset) : 0;
        // Without branches, which the changing valids would mislead.
        uint32_t compared =
            (w->valid_mask == 0) | ((word_at(model, w->valid_offset) & w->valid_mask) != 0);
        wrong |= differs & w->mask & -compared;
    }
    if (wrong != 0) {
        report_mismatches(rtl);
    }
}
