#include "counters.h"

#include "tb_random.h"
#include "verdict.h"

#include <string.h>

struct counting counting;

static struct {
    struct {
        unsigned line, was[LINES];
        enum sonde_mode mode;
    } settings[COUNTERS_USED];

    unsigned words_seen;
    uint32_t words[32];
} now;

void counters_forget(void) {
    memset(&now, 0, sizeof now);
    memset(counting.is_changed, 0, sizeof counting.is_changed);
    memset(counting.density, 0, sizeof counting.density);
    counting.snapshots = counting.record_count = counting.new_setting_count = counting.origin = 0;
    counting.is_running = false;
}

static unsigned increment(enum sonde_mode mode, unsigned line, unsigned was) {
    switch (mode) {
    case SONDE_MODE_SUM:
        return line;
    case SONDE_MODE_HIGH:
        return line != 0;
    case SONDE_MODE_LOW:
        return line == 0;
    case SONDE_MODE_RISE:
        return line != 0 && was == 0;
    case SONDE_MODE_FALL:
        return line == 0 && was != 0;
    default:
        return 0;
    }
}

void counters_drive(void) {
    unsigned width = plan.params.inc_width, lines[LINES] = {0};
    for (unsigned c = 0; c < COUNTERS_USED; c++) {
        for (unsigned l = 0; l < LINES; l++) {
            if (c == 0 || c >= TWINS)
                lines[l] = tb_chance(counting.density[c], 4) ? tb_between(1, (1U << width) - 1) : 0;
            sonde_set_line(&board.in, width, (plan.first_counter + c) * LINES + l, lines[l]);
        }
        unsigned line = now.settings[c].line;
        unsigned added = increment(now.settings[c].mode, lines[line], now.settings[c].was[line]);
        counting.counted[board.cycle + 1][c] =
            counting.counted[board.cycle][c] +
            (counting.is_running && !board.in.freeze ? added : 0);
        memcpy(now.settings[c].was, lines, sizeof lines);
    }
}

void counters_see_snapshot(uint32_t cycle) {
    REQUIRE(counting.snapshots < MAX_RECORDS, "too many records");
    counting.records[counting.snapshots++].cycle = cycle;
}

// Records leave in the order of their snapshots.
void counters_see_write(uint32_t word) {
    const uint32_t *words = now.words;
    now.words[now.words_seen++] = word;
    unsigned count = words[1] >> 16 & 0x7FF, length = 8 + 4 * ((count + 1) / 2);
    if (now.words_seen < length)
        return;
    now.words_seen = 0;
    struct true_record *record = &counting.records[counting.record_count++];
    REQUIRE(counting.record_count <= counting.snapshots &&
                board.time[record->cycle] == (words[2] | (uint64_t)(words[3] & 0xFFFFFF) << 32),
            "a record does not have the time of its snapshot");
    record->is_sample = words[0] >> 10 & 1;
    record->fifo = words[0] >> 12 & 7;
    record->tag = words[0] >> 16;
    record->first = (words[1] & 0x3FF) - plan.first_counter;
    record->count = count;
    record->sequence = words[length - 4] & 0xFFFF;
}

// A setting takes effect on some edge of its write. Under `freeze` it does not matter which.
void counters_configure(unsigned counter, unsigned line, enum sonde_mode mode) {
    struct new_setting change = {.counter = counter, .from = board.cycle};
    bool is_change = now.settings[counter].mode != SONDE_MODE_OFF &&
                     (now.settings[counter].mode != mode || now.settings[counter].line != line);
    board.in.freeze = true;
    MUST(sonde_counter_configure(&board.sonde, plan.first_counter + counter, line, mode));
    board_run(2);
    board.in.freeze = false;
    now.settings[counter].line = line;
    now.settings[counter].mode = mode;
    if (is_change) {
        change.to = board.cycle;
        counting.new_settings[counting.new_setting_count++] = change;
        reached[NEW_SETTINGS] = counting.is_changed[counter] = true;
    }
}

void counters_set_running(bool runs) {
    board.in.freeze = true;
    MUST(runs ? sonde_counters_start(&board.sonde) : sonde_counters_stop(&board.sonde));
    board.in.freeze = false;
    counting.is_running = runs;
}
