// The sampler.
#include "lab.h"

enum { SAMPLING = SONDE_FIFO_STATUS_SAMPLING_MASK | SONDE_FIFO_STATUS_BUSY_MASK };

static struct lab_record record;
static struct sonde_area ring;
static struct sonde_fifo *fifo;

// Uses the last FIFO, and a ring that crosses a page and is the only place where Sonde may write.
static void begin(unsigned counters, unsigned slots) {
    lab_begin();
    fifo = &lab.fifo[lab.fifos - 1];
    ring = lab_ring(lab.scratch + LAB_SCRATCH_BYTES / 2 - 80, counters, slots);
    tb_memory_permit(ring.address - LAB_PAGE, 0x40000, TB_NO_ACCESS);
    tb_memory_permit(ring.address, (uint64_t)ring.stride * slots, TB_WRITES);
}

static void start(uint32_t period, uint32_t records, uint32_t options) {
    struct sonde_sampling sampling = {&ring, lab.counters - ring.counters, period, records, options,
                                      0xA55A};
    CHECK_OK(sonde_sample_start(fifo, &sampling));
}

static uint32_t head(void) {
    return tb_read(FIFO_REG(fifo->index, SAMPLE_HEAD));
}

static enum sonde_error read_next(void) {
    return sonde_sample_read(fifo, &record.head, record.value, LAB_MAX_COUNTERS);
}

static void await_next(void) {
    enum sonde_error error;
    while ((error = read_next()) == SONDE_ERROR_PENDING) {
        tb_wait(8);
    }
    CHECK_OK(error);
}

// A period at which the DMA is free for each tick, if memory has no delay.
static uint32_t easy_period(void) {
    *tb_memory_profile() = tb_memory_fixed(0);
    return 3 * lab.sweep + 41;
}

TB_SCENARIO(sampler_copies_every_period_and_ends_after_its_records, ON_EVERY, .icarus = TB_SMALL) {
    enum { RECORDS = 5 };
    begin(3, RECORDS + 1);
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    uint32_t period = easy_period();
    uint64_t before = lab_time();
    start(period, RECORDS, SONDE_WITH_IRQ);
    uint64_t armed_by = lab_time();
    CHECK_EQ(sonde_fifo_take_flags(fifo), SONDE_FIFO_COMPLETED);
    CHECK_EQ(tb_read(FIFO_REG(fifo->index, STATUS)), SAMPLING);
    CHECK(!tb_outputs()->idle);
    CHECK_OK(sonde_sample_wait(fifo));
    CHECK_EQ(sonde_fifo_take_flags(fifo), SONDE_FIFO_SAMPLED | SONDE_FIFO_SAMPLING_ENDED);
    tb_wait(2 * (uint64_t)period);
    CHECK_EQ(head(), RECORDS);
    CHECK_EQ(tb_read(FIFO_REG(fifo->index, DONE)), 1);

    uint64_t first_time = 0;
    for (unsigned n = 0; n < RECORDS; n++) {
        CHECK_OK(read_next());
        first_time = n == 0 ? record.head.time : first_time;
        CHECK_EQ(record.head.time, first_time + (uint64_t)n * period);
        CHECK(record.head.sampled && record.head.tag == 0xA55A && record.head.fifo == fifo->index);
        CHECK(record.head.first == lab.counters - 3 && !record.head.cleared);
        CHECK_EQ(record.head.missed, 0);
        truth_check(&record);
    }
    CHECK_RANGE(first_time, before + period, armed_by + period + 16);
    CHECK_ERROR(read_next(), SONDE_ERROR_PENDING);
}

TB_SCENARIO(sampler_that_clears_loses_no_event, ON_NAMED) {
    begin(tb_params()->counters - 1, 3);
    truth_begin(SONDE_MODE_SUM, TB_LINES_PHASES);
    start(lab.sweep, 10, SONDE_WITH_CLEAR);
    for (unsigned n = 0; n < 10; n++) {
        await_next();
        CHECK(record.head.cleared);
        truth_check(&record);
    }
    truth_check_all();
}

TB_SCENARIO(sampler_fills_its_ring_exactly_and_waits_for_the_reader, ON_NAMED) {
    for (unsigned slots = 1; slots <= 5; slots += 2) {
        begin(2, slots);
        start(10, 0, 0);
        for (unsigned read = 0; read <= slots; read++) {
            while (head() < read + slots) {
                tb_wait(8);
            }
            uint64_t bursts = tb_memory_totals()->write_bursts;
            tb_wait(lab.patience);
            CHECK_EQ(tb_memory_totals()->write_bursts, bursts);
            CHECK_EQ(head(), read + slots);
            CHECK_OK(read_next());
            CHECK_EQ(record.head.sequence, read);
        }
        CHECK_OK(sonde_halt(&lab.sonde));
    }
}

TB_SCENARIO(sampler_overwrites_its_oldest_record, ON_NAMED) {
    enum { SLOTS = 3, RECORDS = 11 };
    begin(1, SLOTS);
    start(2, RECORDS, SONDE_WITH_OVERWRITE);
    CHECK_OK(sonde_sample_wait(fifo));
    for (unsigned n = RECORDS - SLOTS; n < RECORDS; n++) {
        lab_read(sonde_area_slot(&ring, n % SLOTS), &record);
        CHECK_EQ(record.head.sequence, n);
        CHECK_OK(read_next());
        CHECK_EQ(record.head.sequence, n);
    }
    CHECK_ERROR(read_next(), SONDE_ERROR_PENDING);
}

// The first record is on time, which gives the phase. From then on, each tick up to a record's
// time has made a record or has been counted as missed.
TB_SCENARIO(every_tick_is_a_record_or_counted_as_missed, ON_NAMED) {
    const uint32_t periods[] = {2, 3, 17, 100};
    begin(2, 2);
    for (unsigned i = 0; i < COUNT_OF(periods); i++) {
        enum { RECORDS = 8 };
        uint64_t first_time = 0, ticks = 0;
        tb_wait(lab.patience);
        start(periods[i], RECORDS, 0);
        for (unsigned n = 0; n < RECORDS; n++) {
            if (n == 3) {
                tb_memory_stall(TB_AW << i % 3, 1000);
            }
            await_next();
            first_time = n == 0 ? record.head.time : first_time;
            ticks += 1 + record.head.missed;
            // A tick just before the snapshot may already belong to the next record.
            uint64_t elapsed = record.head.time - first_time;
            CHECK_RANGE(ticks, (elapsed < 8 ? 0 : elapsed - 8) / periods[i] + 1,
                        (elapsed + 8) / periods[i] + 1);
        }
        CHECK(ticks > RECORDS);
        CHECK_OK(sonde_sample_wait(fifo));
    }
}

TB_SCENARIO(later_packets_run_and_a_second_sampler_is_busy, ON_NAMED) {
    begin(1, 64);
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    start(2, 0, 0);
    struct sonde_area other = lab_ring(ring.address - LAB_PAGE, 2, 1);
    struct sonde_sampling second = {.area = &other, .period = 1000, .records = 1, .tag = 1};
    CHECK_ERROR(sonde_sample_start(fifo, &second), SONDE_ERROR_BUSY);
    for (unsigned n = 0; n < 4; n++) {
        truth_check(lab_copy(fifo->index, n, 4, 0));
        await_next();
        CHECK(record.head.tag == 0xA55A && record.head.count == 1);
        truth_check(&record);
    }
}

TB_SCENARIO(sampler_ends_only_when_its_last_record_is_answered, ON_NAMED) {
    begin(1, 64);
    for (unsigned way = 0; way < 3; way++) {
        tb_memory_stall(TB_B, UINT32_MAX);
        start(2, way == 0 ? 1 : 0, 0);
        TB_AWAIT(tb_memory_totals()->writes_in_flight != 0, 2 * (uint64_t)lab.patience + 100);
        if (way != 0) {
            tb_write(way == 1 ? FIFO_REG(fifo->index, SAMPLE_STOP) : FIFO_REG(fifo->index, CONTROL),
                     way == 1);
        }
        tb_wait(lab.patience);
        CHECK_EQ(tb_read(FIFO_REG(fifo->index, STATUS)), SAMPLING);
        CHECK_EQ(sonde_fifo_take_flags(fifo) | head(), 0);
        tb_memory_stall(TB_B, 0);
        CHECK_OK(sonde_sample_wait(fifo));
        CHECK_EQ(tb_memory_totals()->writes_in_flight, 0);
        CHECK_EQ(sonde_fifo_take_flags(fifo), SONDE_FIFO_SAMPLED | SONDE_FIFO_SAMPLING_ENDED);
        CHECK_OK(read_next());
        TB_AWAIT(tb_outputs()->idle, 10);
    }
}

TB_SCENARIO(sampler_stops_in_any_cycle_and_restarts_from_nothing, ON_NAMED) {
    begin(1, 4);
    *tb_memory_profile() = tb_memory_fixed(3);
    tb_control_max_delay(0);
    for (unsigned delay = 0; delay < lab_trials(20000, 3); delay++) {
        start(30, 0, 0);
        tb_wait(delay);
        CHECK_OK(sonde_sample_stop(fifo));
        uint64_t stopped = lab_time();
        uint32_t records = head();
        CHECK_EQ(sonde_fifo_take_flags(fifo),
                 SONDE_FIFO_SAMPLING_ENDED | (records != 0 ? SONDE_FIFO_SAMPLED : 0));
        for (unsigned n = 0; n < records; n++) {
            CHECK_OK(read_next());
            CHECK(record.head.time < stopped);
        }
        CHECK_ERROR(read_next(), SONDE_ERROR_PENDING);
    }
    // Neither a write of 0 nor a stop with nothing to stop means anything.
    CHECK_OK(sonde_sample_stop(fifo));
    start(UINT32_MAX, 0, 0);
    tb_write(FIFO_REG(fifo->index, SAMPLE_STOP), ~SONDE_FIFO_SAMPLE_STOP_STOP_MASK);
    CHECK_EQ(tb_read(FIFO_REG(fifo->index, STATUS)), SAMPLING);
    CHECK_EQ(sonde_fifo_take_flags(fifo) | tb_read(FIFO_REG(fifo->index, SAMPLE_TAIL)), 0);
}

// The stop moves a cycle at a time across the engine's choice between a tick and a packet.
TB_SCENARIO(stopped_sampler_makes_no_record_while_packets_wait, .verilator = TB_SMALL,
            .needs = TB_COUNTERS) {
    enum { COPIES = 8 };
    begin(1, 4);
    lab_hurry();
    for (unsigned delay = 0; delay < 2 * lab.sweep + 60; delay++) {
        start(2, 0, SONDE_WITH_OVERWRITE);
        for (unsigned n = 0; n < COPIES; n++) {
            lab_post_copy(0, (struct sonde_transfer){.count = 1, .address = lab.scratch});
        }
        tb_wait(delay);
        CHECK_OK(sonde_sample_stop(fifo));
        uint32_t records = head();
        CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
        TB_AWAIT(tb_outputs()->idle, 100);
        CHECK_EQ(head(), records);
    }
}

TB_SCENARIO(sampler_goes_on_after_a_bus_error_and_the_record_counts_as_lost, ON_NAMED) {
    begin(4, 4);
    // The second round finds whole records of the first in its ring.
    for (unsigned failing = 0; failing < 4; failing += 3) {
        tb_memory_fail(sonde_area_slot(&ring, failing), 4, TB_WRITES, TB_DECERR, 1);
        start(2, 4, 0);
        CHECK_OK(sonde_sample_wait(fifo));
        CHECK_EQ(sonde_fifo_take_flags(fifo),
                 SONDE_FIFO_SAMPLED | SONDE_FIFO_SAMPLING_ENDED | SONDE_FIFO_SAMPLE_LOST);
        for (unsigned n = 0; n < 4; n++) {
            // A failed burst may leave all its new bytes, and then the record is good.
            enum sonde_error error = read_next();
            CHECK(error == SONDE_OK ? record.head.sequence == n
                                    : n == failing && error == SONDE_ERROR_NO_RECORD);
        }
    }
}

TB_SCENARIO(samplers_of_all_fifos_and_packets_take_turns, ON_EVERY) {
    static struct sonde_area rings[8];
    enum { SLOTS = 256, ROOM = 0x8000 };
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    for (unsigned f = 0; f < lab.fifos; f++) {
        rings[f] = lab_ring(lab.scratch + (uint64_t)f * ROOM, 1 + f % 3, SLOTS);
        struct sonde_sampling sampling = {&rings[f], f % 2, 2 + f, 0, 0, (uint16_t)f};
        CHECK_OK(sonde_sample_start(&lab.fifo[f], &sampling));
    }
    uint64_t from = lab_time();
    for (unsigned f = 0; f < 3; f++) {
        truth_check(lab_copy(f % lab.fifos, 0, 2, 0));
    }
    tb_wait(4 * (uint64_t)lab.fifos * lab.sweep);
    uint64_t until = lab_time();
    for (unsigned f = 0; f < lab.fifos; f++) {
        CHECK_OK(sonde_sample_stop(&lab.fifo[f]));
    }
    unsigned turns[8] = {0};
    for (unsigned f = 0; f < lab.fifos; f++) {
        for (fifo = &lab.fifo[f]; read_next() == SONDE_OK;) {
            CHECK(record.head.tag == f && record.head.fifo == f && record.head.first == f % 2);
            truth_check(&record);
            turns[f] += record.head.time >= from && record.head.time < until;
        }
        CHECK(turns[0] >= 2);
        CHECK_RANGE(turns[f], turns[0] - 1, turns[0] + 1);
    }
}

TB_SCENARIO(tail_outside_the_sample_ring_neither_hangs_nor_escapes, ON_NAMED) {
    begin(1, 3);
    start(2, 0, 0);
    const uint32_t tails[] = {1000, 0xFFFF, 0x8000, 5};
    for (unsigned i = 0; i < COUNT_OF(tails); i++) {
        tb_write(FIFO_REG(fifo->index, SAMPLE_TAIL), tails[i]);
        tb_wait(lab.patience);
        lab_copy(fifo->index, 0, 1, 0);
    }
    CHECK_OK(sonde_sample_stop(fifo));
}
