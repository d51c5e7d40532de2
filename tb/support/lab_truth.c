// A plain count of the event lines with its whole history, for checks at any past time.
#include "lab.h"

#include <string.h>

static struct {
    unsigned line, mode;
    bool was_high;
    uint64_t offset; // from loads and clears
} counter[LAB_MAX_COUNTERS];

// Row r holds each counter's events in the cycles before time first_time + r.
static uint32_t *history;
static size_t rows, room;
static uint64_t first_time;

static unsigned increment(unsigned mode, unsigned value, bool was_high) {
    switch (mode) {
    case SONDE_MODE_SUM:
        return value;
    case SONDE_MODE_HIGH:
        return value != 0;
    case SONDE_MODE_LOW:
        return value == 0;
    case SONDE_MODE_RISE:
        return value != 0 && !was_high;
    case SONDE_MODE_FALL:
        return value == 0 && was_high;
    default:
        return 0;
    }
}

static uint32_t *new_row(void) {
    if (rows == room) {
        room = 2 * room + 1024;
        history = tb_resize(history, room * lab.counters * sizeof *history);
    }
    return history + rows++ * lab.counters;
}

static void observe(void *context, const struct tb_pins *pins) {
    (void)context;
    unsigned width = tb_params()->inc_width;
    uint32_t *row = new_row();
    const uint32_t *before = row - lab.counters;
    for (unsigned c = 0; c < lab.counters; c++) {
        unsigned value = sonde_line(pins->in, width, counter[c].line);
        row[c] = before[c] +
                 (pins->in->freeze ? 0 : increment(counter[c].mode, value, counter[c].was_high));
        counter[c].was_high = value != 0;
    }
}

void truth_begin(int mode, enum tb_lines pattern) {
    unsigned lines = tb_params()->events_per_counter;
    tb_inputs()->freeze = true;
    if (rows == 0) {
        first_time = lab_time();
        memset(new_row(), 0, lab.counters * sizeof *history);
        tb_observe(observe, NULL);
    }
    tb_drive_lines(pattern);
    for (unsigned c = 0; c < lab.counters; c++) {
        unsigned line = tb_below(lines);
        // Modes 6 and 7, which the driver refuses, count nothing.
        counter[c].mode =
            mode == TRUTH_ANY_MODE ? tb_below(lab.plain ? SONDE_MODE_LOW : 8) : (unsigned)mode;
        counter[c].line = c * lines + line;
        lab_access(true, COUNTER_REG(c, CONFIG),
                   counter[c].mode | line << SONDE_COUNTER_CONFIG_LINE_LSB);
    }
    CHECK_OK(sonde_counters_start(&lab.sonde));
    tb_inputs()->freeze = false;
}

static uint64_t events_before(unsigned c, uint64_t time) {
    CHECK_RANGE(time, first_time, first_time + rows - 1);
    return history[(time - first_time) * lab.counters + c];
}

uint64_t truth_at(unsigned c, uint64_t time) {
    return counter[c].offset + events_before(c, time);
}

void truth_load(unsigned c, uint64_t value, uint64_t time) {
    counter[c].offset = value - events_before(c, time);
}

void truth_check(const struct lab_record *record) {
    for (unsigned i = 0; i < record->head.count; i++) {
        unsigned c = record->head.first + i;
        uint64_t wanted = truth_at(c, record->head.time);
        CHECK_MSG(record->value[i] == wanted,
                  "counter %u (mode %u) is %" PRIu64 " at time %" PRIu64 ", not %" PRIu64, c,
                  counter[c].mode, record->value[i], record->head.time, wanted);
        if (record->head.cleared) {
            truth_load(c, 0, record->head.time);
        }
    }
}

void truth_check_all(void) {
    truth_check(lab_copy(0, 0, lab.counters, 0));
}
