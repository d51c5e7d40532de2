#include "stimulus_firmware.h"

#include "sonde_stimulus.h"
#include "tb_check.h"
#include "tb_random.h"
#include "tb_scenario.h"

struct stimulus_log taken;

static unsigned (*store)(uint32_t word, uint32_t data, uint8_t strobes);
static unsigned trace_payload_words, stack_words;

void firmware_begin(unsigned (*how)(uint32_t word, uint32_t data, uint8_t strobes)) {
    store = how;
    trace_payload_words = tb_parameter("TRACE_PAYLOAD_WORDS");
    stack_words = tb_parameter("STACK_WORDS");
}

void firmware_see(const struct sonde_source_outputs *event) {
    taken.latest = *event;
    taken.events++;
    taken.out_of_range += event->trace_length > SONDE_STIMULUS_MAX_WORDS;
}

void store_expecting(uint32_t word, uint32_t data, unsigned events) {
    unsigned before = taken.events;
    CHECK_EQ(store(word, data, ALL_BYTES), OKAY);
    CHECK_EQ(taken.events - before, events);
}

static void store_nothing(uint32_t word) {
    unsigned before = taken.events;
    CHECK_EQ(store(word, (uint32_t)tb_random(), 0), OKAY);
    CHECK_EQ(taken.events, before);
}

static unsigned broken_events;

static unsigned larger(unsigned a, unsigned b) {
    return a > b ? a : b;
}

// NOLINTNEXTLINE(misc-no-recursion): handlers nest
unsigned emit(struct habits habits) {
    uint32_t channel = tb_below(256), event_class = tb_below(16), id = tb_below(256), words[8];
    uint32_t event = SONDE_STIMULUS_WORD(channel, event_class, id, 0);
    unsigned length = habits.length ? habits.length : tb_between(0, trace_payload_words);
    unsigned stores = larger(length, 1), peak = stores - 1;
    tb_random_fill(words, sizeof words);

    struct habits handler = habits;
    handler.nesting--;
    for (unsigned i = 0; i < stores; i++) {
        if (i > 0 && habits.nesting > 0 && tb_chance(habits.interrupts, 100))
            peak = larger(peak, i + emit(handler));
        if (habits.narrow_stores && tb_chance(1, 2))
            CHECK_EQ(store(tb_below(1U << 24), 0, (uint8_t)tb_between(1, 14)), SLVERR);
        bool last = i + 1 == stores;
        uint32_t word = event + (last ? length : SONDE_STIMULUS_STAGE);
        if (habits.converter && word % 2 == 1)
            store_nothing(word - 1);
        store_expecting(word, words[i], last);
        if (habits.converter && word % 2 == 0)
            store_nothing(word + 1);
    }

    CHECK(taken.latest.trace_channel == channel && taken.latest.trace_class == event_class);
    CHECK_EQ(taken.latest.trace_id, id);
    if (peak > stack_words) {
        CHECK_RANGE(taken.latest.trace_length, SONDE_STIMULUS_MAX_WORDS + 1, 15);
        broken_events++;
        return peak;
    }
    CHECK_EQ(taken.latest.trace_length, length);
    for (unsigned i = 0; i < length && i < trace_payload_words; i++)
        CHECK_EQ(taken.latest.trace_payload[i], words[i]);
    return peak;
}

void emit_for(uint64_t cycles, struct habits habits) {
    for (uint64_t end = tb_now() + tb_scaled(cycles); tb_now() < end;)
        emit(habits);
}

// Stages all but the last word of an event at each level, then finishes them from the inside out.
// Returns how many arrived whole.
static unsigned nest_longest_events(unsigned levels, unsigned length) {
    for (unsigned level = 0; level < levels; level++)
        for (unsigned i = 0; i + 1 < length; i++)
            store_expecting(SONDE_STIMULUS_STAGE, level << 8 | i, 0);
    unsigned whole = 0;
    for (unsigned level = levels; level-- > 0;) {
        store_expecting(length, level << 8 | (length - 1), 1);
        if (taken.latest.trace_length > SONDE_STIMULUS_MAX_WORDS)
            continue;
        whole++;
        for (unsigned i = 0; i < length && i < trace_payload_words; i++)
            CHECK_EQ(taken.latest.trace_payload[i], level << 8 | i);
    }
    return whole;
}

void check_nested_handlers(void) {
    unsigned levels = stack_words / larger(trace_payload_words - 1, 1);
    emit_for(200000, (struct habits){.nesting = levels - 1, .interrupts = 25});
    CHECK_EQ(broken_events, 0);
}

void check_stated_depth(void) {
    for (unsigned length = 2; length <= SONDE_STIMULUS_MAX_WORDS; length++) {
        unsigned levels = stack_words / (length - 1);
        CHECK_EQ(nest_longest_events(levels, length), levels);
        CHECK_EQ(nest_longest_events(levels + 1, length), levels);
    }
}

void check_deeper_nesting(void) {
    emit_for(200000, (struct habits){.length = 8, .nesting = 16, .interrupts = 13});
    nest_longest_events(stack_words, 3);
    emit_for(20000, (struct habits){0});
}

void check_unfinished_events(void) {
    for (uint64_t n = tb_scaled(1000); n > 0; n--) {
        for (unsigned words = tb_below(8); words > 0; words--)
            store_expecting(SONDE_STIMULUS_STAGE, (uint32_t)tb_random(), 0);
        emit((struct habits){.nesting = 1, .interrupts = 20});
    }
}

void check_invalid_lengths(void) {
    store_expecting(SONDE_STIMULUS_STAGE, 0xAA, 0);
    for (unsigned length = SONDE_STIMULUS_INVALID; length < SONDE_STIMULUS_STAGE; length++) {
        store_expecting(length, 0, 1);
        CHECK_EQ(taken.latest.trace_length, length);
    }
    store_expecting(2, 0xBB, 1);
    CHECK(taken.latest.trace_length == 2 && taken.latest.trace_payload[0] == 0xAA);
}

// The level wanders between empty and overflowing.
void check_stack_at_every_level(void) {
    uint32_t stack[256] = {0};
    unsigned top = 0, intact = 0, percent_staged = 0;
    for (uint64_t n = 0; n < tb_scaled(20000); n++) {
        if (n % (4 * (uint64_t)stack_words) == 0)
            percent_staged = tb_between(60, 95);
        uint32_t word = (uint32_t)tb_random();
        if (tb_chance(percent_staged, 100)) {
            store_expecting(SONDE_STIMULUS_STAGE, word, 0);
            stack[top++ % 256] = word;
            intact += intact < stack_words;
            continue;
        }
        unsigned staged = tb_below(SONDE_STIMULUS_MAX_WORDS);
        store_expecting(staged + 1, word, 1);
        if (staged > intact) {
            CHECK(taken.latest.trace_length > SONDE_STIMULUS_MAX_WORDS);
            intact = 0;
            continue;
        }
        top -= staged;
        intact -= staged;
        CHECK_EQ(taken.latest.trace_length, staged + 1);
        for (unsigned i = 0; i <= staged && i < trace_payload_words; i++)
            CHECK_EQ(taken.latest.trace_payload[i], i < staged ? stack[(top + i) % 256] : word);
    }
}
