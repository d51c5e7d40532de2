#include "counting.h"

#include "tb_random.h"
#include "verdict.h"

#include <string.h>

enum { COUNTING_AREAS = 2 * FIFOS + 1, TASKS = 3, ROOMY_COPIES = 256, ROOMY_SAMPLES = 512 };
enum { VALUES_ADDRESS = MEMORY_ADDRESS + MEMORY_BYTES - 4096 }; // beyond the region

struct series {
    struct sonde_area *area;
    uint32_t first, count, options, slots_used;
    bool is_used;
};

static struct {
    struct sonde_area areas[COUNTING_AREAS];
    struct sonde_fifo fifos[FIFOS];
    struct series copies[FIFOS], samples[FIFOS], switches;
    bool is_sampling[FIFOS];
    uint64_t task_records[TASKS];
    unsigned task, tags;
    bool switches_under_freeze;
} now;

// Format 1 takes a missing record to be like those beside it, and tells it by a gap in the numbers
// of its FIFO's packets. So each FIFO then has one series, of records that are all alike.
static bool is_regular(void) {
    return plan.format == SONDE_FORMAT_1 && plan_loses_records();
}

bool counting_owns(uint64_t address) {
    for (const struct sonde_area *area = now.areas; area < now.areas + COUNTING_AREAS; area++)
        if (address - area->address < (uint64_t)area->slots * area->stride)
            return true;
    return false;
}

// ---------------------------------------------------------------- copies and samples

static void draw_range(uint32_t *first, uint32_t *count) {
    bool is_all = tb_chance(1, 2);
    *first = is_all ? 0 : tb_below(COUNTERS_USED);
    *count = is_all ? COUNTERS_USED : tb_between(1, COUNTERS_USED - *first);
}

static void draw_series(struct series *series) {
    draw_range(&series->first, &series->count);
    series->options = tb_chance(1, 3) ? SONDE_WITH_CLEAR : 0;
}

// A tag tells records apart where the time does not. Elsewhere the analysis gets no such help.
static uint16_t next_tag(void) {
    return plan.has[SLOW_TIME] ? (uint16_t)++now.tags : 0;
}

static void wait_for(unsigned fifo) {
    enum sonde_error result = sonde_fifo_wait(&now.fifos[fifo]);
    if (result != SONDE_ERROR_WRITE)
        MUST(result);
}

static void inject(unsigned fifo, const struct sonde_packet *packet) {
    enum sonde_error result;
    while ((result = sonde_inject(&now.fifos[fifo], packet)) == SONDE_ERROR_FULL)
        wait_for(fifo);
    MUST(result);
}

static uint64_t copy(unsigned fifo, struct series *series) {
    reached[REUSED_SLOTS] |= series->slots_used >= series->area->slots;
    struct sonde_transfer transfer = {
        .first = plan.first_counter + series->first,
        .count = series->count,
        .address = sonde_area_slot(series->area, series->slots_used++ % series->area->slots),
        .options = series->options,
        .tag = next_tag()};
    struct sonde_packet packet;
    MUST(sonde_prepare_copy(&board.sonde, &transfer, &packet));
    inject(fifo, &packet);
    return transfer.address;
}

static void start_sampler(unsigned fifo) {
    const struct series *series = &now.samples[fifo];
    struct sonde_sampling sampling = {
        .area = series->area,
        .first = plan.first_counter + series->first,
        .period = tb_between(150, 900),
        .options = series->options | (plan.has[REUSED_SLOTS] ? SONDE_WITH_OVERWRITE : 0),
        .tag = next_tag()};
    wait_for(fifo);
    MUST(sonde_sample_start(&now.fifos[fifo], &sampling));
    now.is_sampling[fifo] = true;
}

// Copies every series, and waits until each sampler has taken a snapshot too.
static void record_all_series(void) {
    for (unsigned f = 0; f < FIFOS; f++) {
        if (now.copies[f].is_used) {
            copy(f, &now.copies[f]);
            wait_for(f);
        }
        for (unsigned r = counting.snapshots; now.is_sampling[f]; r++) {
            while (r >= counting.record_count)
                board_run(1);
            if (counting.records[r].is_sample && counting.records[r].fifo == f)
                break;
        }
    }
}

// ---------------------------------------------------------------- changes

// A step that a counter could have made, one that it could not, or a wrap in the making.
static uint64_t draw_value(unsigned counter) {
    switch (tb_below(4)) {
    case 0:
        return counting.counted[board.cycle][counter] + tb_below(100);
    case 1:
        return tb_below(1000);
    case 2:
        return UINT64_MAX - tb_below(300);
    default:
        return tb_random();
    }
}

static void load_by_dma(unsigned fifo, uint32_t first, uint32_t count, uint64_t address) {
    struct sonde_transfer load = {
        .first = plan.first_counter + first, .count = count, .address = address};
    struct sonde_packet packet;
    MUST(sonde_prepare_load(&board.sonde, &load, &packet));
    inject(fifo, &packet);
    wait_for(fifo);
}

static void load(unsigned counter) {
    uint32_t count = tb_between(1, COUNTERS_USED - counter);
    uint64_t values[COUNTERS_USED] = {0};
    for (unsigned i = 0; i < count; i++)
        values[i] = draw_value(counter + i);
    if (tb_chance(1, 2)) {
        count = 1;
        MUST(sonde_counter_load(&board.sonde, plan.first_counter + counter, values[0]));
    } else {
        memcpy(&board.memory[(VALUES_ADDRESS - MEMORY_ADDRESS) / 4], values,
               count * sizeof *values);
        load_by_dma(tb_below(FIFOS), counter, count, VALUES_ADDRESS);
    }
    memset(&counting.is_changed[counter], true, count);
    reached[LOADS] = true;
}

// Whether the run keeps to what docs/dma.md asks of slices that are to add up.
static bool slices_add_up(void) {
    return now.switches_under_freeze && !plan.has[CLEARS] && !plan.has[LOADS] &&
           !plan.has[NEW_SETTINGS];
}

static void switch_task(void) {
    const struct series *series = &now.switches;
    board.in.freeze = now.switches_under_freeze;
    now.task_records[now.task] = copy(0, &now.switches);
    now.task = tb_below(TASKS);
    if (now.task_records[now.task]) {
        load_by_dma(0, series->first, series->count,
                    now.task_records[now.task] + SONDE_VALUES_OFFSET);
        if (!slices_add_up())
            memset(&counting.is_changed[series->first], true, series->count);
        reached[SWITCHES] = true;
    }
    wait_for(0);
    board.in.freeze = false;
}

// ---------------------------------------------------------------- the program

static void prepare_series(struct series *series, unsigned area, enum sonde_area_use use) {
    bool is_sampled = use == SONDE_FOR_SAMPLES;
    draw_series(series);
    series->area = &now.areas[area];
    *series->area = (struct sonde_area){.use = use,
                                        .slots = is_sampled ? ROOMY_SAMPLES : ROOMY_COPIES,
                                        .counters = is_sampled ? series->count : COUNTERS_USED};
    if (plan.has[REUSED_SLOTS] && tb_chance(2, 3))
        series->area->slots = tb_between(1, 10);
}

void counting_prepare(struct sonde_layout *layout) {
    memset(&now, 0, sizeof now);
    counters_forget();
    now.switches_under_freeze = plan.has[SWITCHES] && tb_chance(1, 2);
    for (unsigned f = 0; f < FIFOS; f++) {
        prepare_series(&now.copies[f], f, SONDE_FOR_COPIES);
        prepare_series(&now.samples[f], FIFOS + f, SONDE_FOR_SAMPLES);
        now.copies[f].is_used = !slices_add_up() && (f == 0 || tb_chance(1, 3));
        now.samples[f].is_used = tb_chance(1, 3) && !(is_regular() && now.copies[f].is_used);
        if (slices_add_up())
            now.samples[f].options = 0;
    }
    prepare_series(&now.switches, 2 * FIFOS, SONDE_FOR_COPIES);
    now.switches.options = SONDE_WITH_CLEAR;
    layout->fifo_slots = 4;
    layout->areas = now.areas;
    layout->area_count = COUNTING_AREAS;
}

// A total begins with the value in the first record, so what is cleared before that is no part of
// it.
static void clear_as_set_up(void) {
    board_run(50);
    board.in.freeze = true;
    for (unsigned c = 0; c < COUNTERS_USED; c++)
        MUST(sonde_counter_clear(&board.sonde, plan.first_counter + c));
    counting.origin = board.cycle;
    // A record does not tell which of its changes were only clears.
    memset(counting.is_changed, plan.has[LOADS] || plan.has[SWITCHES] || plan.has[NEW_SETTINGS],
           sizeof counting.is_changed);
    board.in.freeze = false;
}

void counting_begin(void) {
    for (unsigned c = 0; c < COUNTERS_USED; c++) {
        counting.density[c] = tb_between(1, 4);
        enum sonde_mode mode = tb_between(SONDE_MODE_SUM, SONDE_MODE_FALL);
        counters_configure(c, c < TWINS ? 0 : tb_below(LINES), c < TWINS ? SONDE_MODE_SUM : mode);
    }
    counters_set_running(true);
    if (plan.has[CLEARS] && plan.format != SONDE_FORMAT_1 && tb_chance(1, 2))
        clear_as_set_up();
    for (unsigned f = 0; f < FIFOS; f++) {
        MUST(sonde_fifo_open(&now.fifos[f], &board.sonde, f));
        if (now.samples[f].is_used && (plan.format == SONDE_FORMAT_1 || tb_chance(1, 2)))
            start_sampler(f);
    }
    // Format 1 cannot reveal a change that comes before the first record of a series.
    if (plan.format == SONDE_FORMAT_1 && plan.has[SWITCHES])
        switch_task();
    if (plan.format == SONDE_FORMAT_1 &&
        (plan.has[CLEARS] || plan.has[LOADS] || plan.has[SWITCHES]))
        record_all_series();
    board.failing_records = plan.has[FAILED_RECORDS] ? tb_between(2, 24) : 0;
}

static void change_something(void) {
    unsigned counter = tb_below(COUNTERS_USED), choice = tb_below(8);
    if (choice == 0 && plan.has[CLEARS] && counting.snapshots) {
        MUST(sonde_counter_clear(&board.sonde, plan.first_counter + counter));
        reached[CLEARS] = counting.is_changed[counter] = true;
    } else if (choice == 1 && plan.has[LOADS]) {
        load(counter);
    } else if (choice == 2 && plan.has[NEW_SETTINGS] && counter >= TWINS) {
        unsigned line = tb_below(LINES);
        counters_configure(counter, line, tb_between(SONDE_MODE_OFF, SONDE_MODE_FALL));
    } else if (choice == 3) {
        counting.density[counter] = tb_below(5);
    } else if (choice == 4 && (!counting.is_running || tb_chance(1, 4))) {
        counters_set_running(!counting.is_running);
    } else if (choice >= 6 && plan.has[SWITCHES]) {
        switch_task();
    }
}

// Either begins a series' numbers anew.
static void restart(unsigned fifo, struct sonde_drain *drain) {
    if (now.is_sampling[fifo]) {
        // The next sampler writes over what was not drained.
        if (!drain && !plan.has[REUSED_SLOTS])
            return;
        // Format 1 takes the packet of a sampler that wrote nothing for a missing copy.
        if (plan.format == SONDE_FORMAT_1)
            record_all_series();
        MUST(sonde_sample_stop(&now.fifos[fifo]));
        if (drain)
            MUST(sonde_drain_samples(drain, &now.fifos[fifo]));
        now.is_sampling[fifo] = false;
    }
    if (tb_chance(1, 2)) {
        wait_for(fifo);
        MUST(sonde_fifo_close(&now.fifos[fifo]));
        MUST(sonde_fifo_open(&now.fifos[fifo], &board.sonde, fifo));
    }
    // Were the first new records missing, the numbers could go on as if nothing had happened.
    unsigned failing_records = board.failing_records;
    board.failing_records = 0;
    if (now.copies[fifo].is_used)
        copy(fifo, &now.copies[fifo]);
    if (now.samples[fifo].is_used)
        start_sampler(fifo);
    record_all_series();
    board.failing_records = failing_records;
}

static bool may_restart(void) {
    if (plan.format == SONDE_FORMAT_1)
        return !plan_loses_records() && !plan.has[SLOW_TIME];
    return !plan.has[REUSED_SLOTS] ||
           !(plan.has[LOADS] || plan.has[SWITCHES] || plan.has[NEW_SETTINGS]);
}

void counting_step(struct sonde_drain *drain) {
    unsigned f = tb_below(FIFOS);
    if (now.copies[f].is_used) {
        if (!is_regular() && tb_chance(1, 4))
            draw_series(&now.copies[f]);
        copy(f, &now.copies[f]);
    }
    if (now.samples[f].is_used && !now.is_sampling[f] && tb_chance(1, 4))
        start_sampler(f);
    if (tb_chance(1, 2))
        change_something();
    if (may_restart() && tb_chance(1, 32))
        restart(f, drain);
}

void counting_drain(struct sonde_drain *drain) {
    for (unsigned f = 0; f < FIFOS; f++)
        if (now.is_sampling[f])
            MUST(sonde_drain_samples(drain, &now.fifos[f]));
}

void counting_end(struct sonde_drain *drain) {
    // Nor can format 1 reveal a missing record after the last of its series.
    if (is_regular())
        board.failing_records = 0;
    if (slices_add_up())
        copy(0, &now.switches);
    if (plan.format == SONDE_FORMAT_1 || tb_chance(1, 2))
        record_all_series();
    for (unsigned f = 0; f < FIFOS; f++) {
        if (now.is_sampling[f])
            MUST(sonde_sample_stop(&now.fifos[f]));
        wait_for(f);
    }
    if (!drain)
        return;
    counting_drain(drain);
    for (unsigned f = 0; f <= FIFOS; f++) {
        const struct series *series = f < FIFOS ? &now.copies[f] : &now.switches;
        if (series->slots_used)
            MUST(sonde_drain_slots(drain, series->area, 0, series->slots_used));
    }
}
