// Countdowns that no run is long enough to use up. Each starts at a number with some bit set, is
// skipped to just before it borrows from that bit, and after the borrow to just before its end.
#include "lab.h"
#include "rig.h"

#define FAR(half) .verilator = TB_SMALL | TB_DEFAULT, .needs = TB_SKIPS | (half)

// A number below 2^bits, as the part from `bit` on, which has that bit set, and the rest.
struct start {
    uint32_t upper, lower;
};

// Each bit has two trials, and in the first it is the highest.
static struct start start_of(unsigned trial, unsigned bits) {
    unsigned bit = trial / 2;
    uint64_t upper = (trial % 2 == 0 ? 1 : tb_random() | 1) << bit;
    return (struct start){upper & ((UINT64_C(1) << bits) - 1), tb_below(1U << bit)};
}

// ---- Timers

enum { TO_BORROW = 128, TO_END = 256, ROUND = TO_BORROW + TO_END, LOWEST_TIMER_BIT = 9 };

// Makes the round that has just begun last ROUND cycles, and waits as long. Timers skip by fours.
static void shorten_round(enum sonde_count timer, struct start period) {
    tb_skip(timer, TO_BORROW / 4 - (uint64_t)period.lower / 4);
    tb_wait(ROUND / 2);
    tb_skip(timer, TO_END / 4 - (uint64_t)period.upper / 4);
    tb_wait(ROUND / 2);
}

TB_SCENARIO(period_borrows_from_every_bit, FAR(TB_COUNTERS)) {
    static struct lab_record record;
    lab_begin();
    lab_hurry();
    for (unsigned trial = 2 * LOWEST_TIMER_BIT; trial < 2 * 32; trial++) {
        struct start period = start_of(trial, 32);
        struct sonde_fifo *fifo = &lab.fifo[trial % lab.fifos];
        struct sonde_area ring = lab_ring(lab.scratch, 1, 2);
        struct sonde_sampling sampling = {
            .area = &ring, .period = period.upper + period.lower, .records = 2};
        CHECK_OK(sonde_sample_start(fifo, &sampling));
        CHECK_OK(sonde_fifo_wait(fifo));
        shorten_round(SONDE_COUNT_PERIOD_LEFT, period);
        shorten_round(SONDE_COUNT_PERIOD_LEFT, period);
        tb_wait(lab.patience);
        CHECK_OK(sonde_sample_read(fifo, &record.head, record.value, 1));
        uint64_t first_time = record.head.time;
        CHECK_OK(sonde_sample_read(fifo, &record.head, record.value, 1));
        CHECK_EQ(record.head.time - first_time, ROUND + period.lower % 4);
        CHECK_OK(sonde_sample_wait(fifo));
    }
}

// A buffer is unloaded at the fifth tick, and four come in an age. Returns whether it was.
static bool ages_in_five_rounds(uint32_t age, struct start period) {
    enum { UNLOAD_CYCLES = 100 };
    uint64_t before = tb_memory_totals()->write_bursts;
    rig_offer(0, 0, 0, 1);
    tb_wait(30);
    tb_write(SONDE_TRACE_AGE, age);
    for (unsigned round = 0; round < 5; round++) {
        CHECK_EQ(tb_memory_totals()->write_bursts, before);
        shorten_round(SONDE_COUNT_AGE_LEFT, period);
    }
    tb_wait(UNLOAD_CYCLES);
    tb_write(SONDE_TRACE_AGE, 0);
    return tb_memory_totals()->write_bursts != before;
}

TB_SCENARIO(age_borrows_from_every_bit_and_none_never_ends, FAR(TB_TRACE)) {
    enum { PERIOD_BITS = 22 };
    lab_hurry();
    rig_start(RIG_ROOMY, RIG_STREAM);
    rig_flush();
    for (unsigned trial = 2 * LOWEST_TIMER_BIT; trial < 2 * PERIOD_BITS; trial++) {
        struct start period = start_of(trial, PERIOD_BITS);
        period.lower -= period.lower % 4;
        CHECK(ages_in_five_rounds(4 * (period.upper + period.lower), period));
    }
    CHECK(!ages_in_five_rounds(0, (struct start){.upper = 1 << PERIOD_BITS}));
}

// ---- Counts of records

enum {
    RECORDS_TO_BORROW = 2,
    RECORDS_TO_END = 5,
    RECORDS = 7,
    LOWEST_RECORD_BIT = 3,
    PERIOD = 150
};

static uint32_t sample_head(const struct sonde_fifo *fifo) {
    return tb_read(FIFO_REG(fifo->index, SAMPLE_HEAD));
}

// Starts the sampler, and makes its count end after RECORDS records.
static void shorten_count(enum sonde_count count, struct start start, struct sonde_fifo *fifo,
                          const struct sonde_sampling *sampling) {
    CHECK_OK(sonde_sample_start(fifo, sampling));
    CHECK_OK(sonde_fifo_wait(fifo));
    tb_skip(count, RECORDS_TO_BORROW - (uint64_t)start.lower);
    TB_AWAIT(sample_head(fifo) > RECORDS_TO_BORROW, (uint64_t)RECORDS * PERIOD);
    tb_skip(count, RECORDS_TO_END - (uint64_t)start.upper);
}

TB_SCENARIO(limit_of_records_borrows_from_every_bit, FAR(TB_COUNTERS)) {
    lab_begin();
    lab_hurry();
    for (unsigned trial = 2 * LOWEST_RECORD_BIT; trial < 2 * 32; trial++) {
        struct start records = start_of(trial, 32);
        struct sonde_fifo *fifo = &lab.fifo[trial % lab.fifos];
        struct sonde_area ring = lab_ring(lab.scratch, 1, 2 * RECORDS);
        struct sonde_sampling sampling = {
            .area = &ring, .period = PERIOD, .records = records.upper + records.lower};
        shorten_count(SONDE_COUNT_RECORDS_LEFT, records, fifo, &sampling);
        tb_wait((uint64_t)(RECORDS_TO_END + 1) * PERIOD);
        CHECK_EQ(sample_head(fifo), RECORDS);
        CHECK_EQ(tb_read(FIFO_REG(fifo->index, STATUS)), 0);
    }
}

// Only the ring's first slots are written, so the rest needs a window but no memory.
static struct sonde_area long_ring(uint32_t slots) {
    enum { BYTES = 0x300000 };
    static uint64_t address;
    if (address == 0) {
        address = lab.lowest != lab.window ? lab.lowest + LAB_PAGE : lab.window - BYTES;
        tb_memory_map(address, LAB_PAGE);
    }
    CHECK_OK(sonde_window_set(&lab.sonde, address, lab.window_end - address));
    return lab_ring(address, 1, slots);
}

TB_SCENARIO(lap_of_a_sampler_borrows_from_every_bit, FAR(TB_COUNTERS)) {
    static struct lab_record record;
    lab_begin();
    lab_hurry();
    for (unsigned trial = 2 * LOWEST_RECORD_BIT; trial < 2 * 16; trial++) {
        struct start slots = start_of(trial, 16);
        struct sonde_fifo *fifo = &lab.fifo[trial % lab.fifos];
        struct sonde_area ring = long_ring(slots.upper + slots.lower);
        struct sonde_sampling sampling = {.area = &ring, .period = PERIOD, .records = RECORDS + 1};
        shorten_count(SONDE_COUNT_SLOTS_LEFT, slots, fifo, &sampling);
        CHECK_OK(sonde_sample_wait(fifo));
        lab_read(sonde_area_slot(&ring, 0), &record);
        CHECK_EQ(record.head.sequence, RECORDS);
    }
}

// A tail behind 0 stands for records that are still unread.
TB_SCENARIO(every_bit_of_the_slots_decides_whether_a_sampler_has_room, FAR(TB_COUNTERS)) {
    enum { ROOM = 2 };
    lab_begin();
    lab_hurry();
    for (unsigned trial = 2 * LOWEST_RECORD_BIT; trial < 2 * 16; trial++) {
        struct start start = start_of(trial, 16);
        uint32_t slots = start.upper + start.lower;
        struct sonde_fifo *fifo = &lab.fifo[trial % lab.fifos];
        struct sonde_area ring = long_ring(slots);
        CHECK_OK(
            sonde_sample_start(fifo, &(struct sonde_sampling){.area = &ring, .period = PERIOD}));
        CHECK_OK(sonde_fifo_wait(fifo));
        tb_write(FIFO_REG(fifo->index, SAMPLE_TAIL), ROOM - slots);
        tb_wait((uint64_t)(ROOM + 2) * PERIOD);
        CHECK_EQ(sample_head(fifo), ROOM);
        // Now the number of unread records differs from the slots in that bit alone.
        tb_write(FIFO_REG(fifo->index, SAMPLE_TAIL), ROOM - (slots ^ 1U << trial / 2));
        TB_AWAIT(sample_head(fifo) > ROOM, PERIOD);
        CHECK_OK(sonde_sample_stop(fifo));
    }
}
