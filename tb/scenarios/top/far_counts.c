// Counts that no run is long enough to fill. Each is skipped to just short of a carry, with any
// value in the bits above, and goes on from there.
#include "lab.h"
#include "rig.h"

#define FAR(half) .verilator = TB_SMALL | TB_DEFAULT, .icarus = TB_SMALL, .needs = TB_SKIPS | (half)

enum { TIME_BITS = 56, BLOCK_BITS = 32, EVENTS_BITS = 48, NUMBER_BITS = 32 };

// A count of so many bits that carries into this one, or wraps, when `less` is added.
static uint64_t short_of(unsigned bit, unsigned bits, uint64_t less) {
    return (((tb_random() | 1) << bit) - less) & ((UINT64_C(1) << bits) - 1);
}

// Icarus tries only some of the bits.
static unsigned stride(void) {
    return tb_scaled(20) == 1 ? 16 : 1;
}

// The scoreboard checks the times of all events, reports and records.
TB_SCENARIO(time_carries_into_every_bit, FAR(TB_COUNTERS | TB_TRACE)) {
    for (unsigned bit = 16; bit < TIME_BITS; bit += stride()) {
        tb_reset(1);
        lab_hurry();
        rig_open(RIG_ROOMY, RIG_STREAM);
        struct sonde_fifo fifo;
        CHECK_OK(sonde_fifo_open(&fifo, &rig, 0));
        tb_write(SONDE_TRACE_SOURCE_DROP, UINT32_MAX);
        tb_write(SONDE_TRACE_TRIGGERS, SONDE_TRACE_TRIGGERS_SOFTWARE_MASK);
        uint64_t first = short_of(bit, TIME_BITS, tb_between(50, 400));
        tb_skip(SONDE_COUNT_TIME, first - rig_time());
        tb_wait(1);

        rig_command(RIG_START);
        CHECK_OK(sonde_sample_start(
            &fifo, &(struct sonde_sampling){.area = &rig_samples, .period = 100, .records = 3}));
        rig_saturate(0);
        tb_wait(tb_below(400));
        rig_command(RIG_TRIGGER);
        TB_AWAIT(rig_time() > first + 500, RIG_PATIENCE);
        tb_drive_traffic(NULL);
        CHECK_OK(sonde_sample_wait(&fifo));

        const struct sonde_capture_summary *summary = rig_finish();
        CHECK(summary->report.all.dropped > 0);
        CHECK_RANGE(summary->first_time, first, first + 400);
        CHECK_RANGE(summary->last_time, first + 400, rig_time());
        CHECK_EQ(tb_read(SONDE_TIME_HI), rig_time() >> 32);
        uint64_t before = rig_time();
        CHECK_RANGE(tb_read(SONDE_TIME_LO) - (uint32_t)before, 0, 8);
    }
}

// The carry into the time's upper word is found ahead, from the bits below.
TB_SCENARIO(no_carry_of_the_time_passes_a_zero, FAR(0)) {
    for (unsigned bit = 16; bit < 32; bit++) {
        tb_reset(1);
        tb_wait(1);
        tb_skip(SONDE_COUNT_TIME, UINT32_MAX - (1U << bit) - 40);
        tb_wait(50);
        CHECK_EQ(tb_outputs()->time_out >> bit, UINT32_MAX >> bit);
    }
}

// With a 32-bit bus, the two words of the time are not queued in one cycle.
TB_SCENARIO(record_has_one_time_while_that_carries_across_bit_32, FAR(TB_COUNTERS)) {
    // The time skips by multiples of 4, so the period takes the records through the last four
    // cycles.
    enum { PERIOD = 501, TRIALS = 4 };
    static struct lab_record record;
    lab_begin();
    lab_hurry();
    struct sonde_area ring = lab_ring(lab.scratch, 1, 1);
    CHECK_OK(sonde_sample_start(&lab.fifo[0],
                                &(struct sonde_sampling){.area = &ring, .period = PERIOD}));
    for (uint64_t trial = 0, wanted = 0; trial <= TRIALS; trial++) {
        TB_AWAIT(sonde_sample_read(&lab.fifo[0], &record.head, record.value, 1) == SONDE_OK,
                 2 * (uint64_t)PERIOD);
        CHECK(trial == 0 || record.head.time == wanted);
        wanted = ((trial + 1) << 32) - 4 + (record.head.time + PERIOD) % 4;
        tb_skip(SONDE_COUNT_TIME, wanted - (record.head.time + PERIOD));
        tb_wait(1);
    }
}

static void start_at_block(uint32_t first) {
    tb_skip(SONDE_COUNT_BLOCK, first);
    tb_skip(SONDE_COUNT_HEAD, first * RIG_BLOCK);
    tb_write(SONDE_TRACE_TAIL, first);
    rig_command(RIG_START);
}

// The ring has one block. Returns the block number and the count of events in its sync record.
static void read_sync(uint32_t *block, uint64_t *events) {
    const uint32_t *word = tb_memory_at(rig.region.trace_address, RIG_SYNC);
    *block = word[0];
    *events = word[1] | (uint64_t)(uint16_t)word[2] << 32;
}

// The scoreboard knows only the block numbers that it has counted up to.
static void check_first_packet_is_sealed_with(uint32_t block) {
    const uint32_t *word = tb_memory_at(rig.region.trace_address + RIG_SYNC, RIG_BLOCK - RIG_SYNC);
    unsigned last = rig_packet_bytes(word[0] & 0xFFF) / 4 - 1;
    bool is_format_1 = tb_read(SONDE_FORMAT) == 0;
    uint32_t run = tb_read(SONDE_RUN_ID);
    uint32_t sum = lab_checksum(is_format_1 ? run ^ block ^ RIG_SYNC << 20 : run, word, last);
    CHECK_EQ(word[last], is_format_1 ? sum : sum ^ run ^ block ^ (RIG_SYNC + 4 * last) << 20);
}

TB_SCENARIO(block_number_head_and_events_carry_into_every_bit, FAR(TB_TRACE)) {
    lab_hurry();
    rig_open(1, RIG_STREAM);
    for (unsigned bit = 8; bit <= EVENTS_BITS; bit += stride()) {
        uint32_t first = short_of(1 + (bit - 1) % BLOCK_BITS, BLOCK_BITS, 1);
        uint64_t earlier = short_of(bit, EVENTS_BITS, 10);
        rig_command(RIG_CLEAR);
        tb_skip(SONDE_COUNT_EVENTS, earlier);
        start_at_block(first);

        uint64_t before = tb_events_taken();
        rig_saturate(1);
        for (uint64_t head = first * RIG_BLOCK; head / RIG_BLOCK == first;) {
            uint64_t later = rig_head();
            CHECK_RANGE((later - head) % (RIG_BLOCK << BLOCK_BITS), 0, RIG_BLOCK);
            head = later;
        }
        tb_drive_traffic(NULL);
        uint32_t block;
        uint64_t events;
        read_sync(&block, &events);
        CHECK(block == first && events == earlier);
        check_first_packet_is_sealed_with(first);
        rig_settle();
        CHECK_EQ(rig_head(), (uint32_t)(first + 1) * RIG_BLOCK);

        tb_write(SONDE_TRACE_TAIL, first + 1);
        rig_settle();
        read_sync(&block, &events);
        CHECK_EQ(block, (uint32_t)(first + 1));
        CHECK_RANGE((events - earlier) % (UINT64_C(1) << EVENTS_BITS), RIG_BLOCK / 64,
                    tb_events_taken() - before);
        rig_command(RIG_ABORT);
        CHECK_OK(sonde_trace_wait(&rig));
    }
}

// A ring counts as full once memory has answered, which Sonde sees from the low bits of the number.
TB_SCENARIO(full_ring_is_aborted_at_any_block_number, FAR(TB_TRACE)) {
    lab_hurry();
    rig_open(1, RIG_STREAM);
    for (unsigned bit = 0; bit < 8; bit += stride()) {
        uint32_t first = (1U << bit) - 1;
        rig_command(RIG_CLEAR);
        start_at_block(first);
        rig_saturate(1);
        TB_AWAIT(rig_head() == (first + 1) * RIG_BLOCK, RIG_PATIENCE);
        tb_drive_traffic(NULL);
        rig_command(RIG_ABORT);
        CHECK_OK(sonde_trace_wait(&rig));
    }
}

// The number shares its upper bits with the head, which memory's answers hold back.
TB_SCENARIO(block_number_is_right_while_earlier_blocks_await_their_answers, FAR(TB_TRACE)) {
    enum { BLOCKS = 4, FIRST = 0x5FF - 1 };
    rig_open(BLOCKS, RIG_STREAM);
    *tb_memory_profile() = tb_memory_fixed(100);
    start_at_block(FIRST);
    rig_saturate(1);
    TB_AWAIT(rig_head() == (FIRST + BLOCKS) * RIG_BLOCK, RIG_PATIENCE);
    tb_drive_traffic(NULL);
    for (uint32_t b = 0; b < BLOCKS; b++) {
        const uint32_t *sync = tb_memory_at(rig.region.trace_address + b * RIG_BLOCK, RIG_SYNC);
        CHECK_EQ(sync[0], FIRST + b);
    }
    rig_command(RIG_ABORT);
    CHECK_OK(sonde_trace_wait(&rig));
}

TB_SCENARIO(head_is_read_whole_while_it_carries_across_bit_32, FAR(TB_TRACE)) {
    const uint64_t before = 0x5FFFFF000;
    rig_open(1, RIG_STREAM);
    tb_skip(SONDE_COUNT_HEAD, before);
    CHECK_EQ(tb_read(SONDE_TRACE_HEAD_LO), (uint32_t)before);
    tb_skip(SONDE_COUNT_HEAD, RIG_BLOCK);
    bool latches = tb_read(SONDE_FORMAT) == 0; // only format 1 does
    CHECK_EQ(tb_read(SONDE_TRACE_HEAD_HI), (before >> 32) + !latches);
    CHECK_EQ(rig_head(), before + RIG_BLOCK);
}

// The sweep reads the head's block in two halves, and the step moves across those two cycles.
TB_SCENARIO(watermark_stays_low_while_the_head_carries_into_its_upper_half, FAR(TB_TRACE)) {
    enum { LAST_OF_HALF = 0xFFFF };
    lab_hurry();
    rig_open(1, RIG_STREAM);
    tb_write(SONDE_TRACE_IRQ_ENABLE, SONDE_TRACE_FLAGS_WATERMARK_MASK);
    CHECK_OK(sonde_irq_enable(&rig, SONDE_ON_TRACE));
    for (unsigned delay = 0; delay < rig_sweep_cycles(); delay += stride()) {
        tb_write(SONDE_TRACE_WATERMARK, 0);
        rig_command(RIG_CLEAR);
        tb_skip(SONDE_COUNT_HEAD, LAST_OF_HALF * RIG_BLOCK);
        tb_write(SONDE_TRACE_TAIL, LAST_OF_HALF);
        tb_write(SONDE_TRACE_WATERMARK, 2);
        tb_wait(delay);
        tb_skip(SONDE_COUNT_HEAD, RIG_BLOCK);
        for (unsigned cycle = 0; cycle < rig_sweep_cycles() + 16; cycle++, tb_wait(1)) {
            CHECK(!tb_outputs()->irq);
        }
    }
}

// The trace is stopped, so each event counts as offered and as filtered.
TB_SCENARIO(totals_carry_into_every_bit, FAR(TB_TRACE)) {
    enum { EVENTS = 300, FIRST_IN_ADDER = 25 };
    unsigned sources = tb_params()->trace_sources;
    uint64_t sweep = rig_sweep_cycles(); // the first begins with the time
    lab_hurry();
    rig_open(1, RIG_STREAM);
    for (unsigned bit = 9; bit < 64; bit += stride()) {
        uint64_t first = ((tb_random() | 1) << bit) - 256;
        rig_command(RIG_CLEAR);
        tb_wait(2 * sweep - (rig_time() + sweep - FIRST_IN_ADDER) % sweep);
        for (unsigned part = 0; part < 16 * sources; part++) { // every total gets it
            tb_skip(SONDE_COUNT_TOTAL_WORD, (uint16_t)(first >> 16 * (part % 4)));
            tb_wait(1);
        }
        unsigned source = tb_below(sources);
        rig_offer(source, 0, 0, EVENTS);
        rig_flush();
        struct sonde_source_totals totals = rig_totals(source);
        CHECK_EQ(totals.offered, first + EVENTS);
        CHECK_EQ(totals.filtered, totals.offered);
        CHECK_EQ(totals.dropped, first);
    }
}

static bool has_plain_counters(const struct sonde_model_params *params) {
    return params->plain_counters;
}

// Other counters can be loaded. The sweeps begin with the time, and keep step until a snapshot.
TB_SCENARIO(plain_counters_carry_into_every_bit, .verilator = TB_EVERY,
            .needs = TB_SKIPS | TB_COUNTERS, .applies = has_plain_counters) {
    enum { EVENTS = 12, FIRST_IN_ADDER = 3, ROUNDS = 3 };
    static uint64_t first[LAB_MAX_COUNTERS];
    unsigned words = tb_params()->axi_data_width == 32 ? 2 : 1; // of a counter
    for (unsigned trial = 0; trial < 64 * ROUNDS;) {
        tb_reset(1);
        lab_hurry();
        lab_begin();
        tb_wait(2 * (uint64_t)lab.sweep - (lab_time() + lab.sweep - FIRST_IN_ADDER) % lab.sweep);
        for (unsigned c = 0; c < lab.counters; c++) {
            first[c] = ((tb_random() | 1) << trial++ % 64) - EVENTS / 2;
            for (unsigned word = 0; word < words; word++) {
                tb_skip(SONDE_COUNT_COUNTER_WORD,
                        words == 1 ? first[c] : (uint32_t)(first[c] >> 32 * word));
                tb_wait(1);
            }
        }
        for (unsigned c = 0; c < lab.counters; c++) {
            lab_sum(c);
            lab_add(c, EVENTS);
            CHECK_EQ(lab_value(c), first[c] + EVENTS);
            uint64_t value;
            CHECK_OK(sonde_counter_read(&lab.sonde, c, &value));
            CHECK_EQ(value, first[c] + EVENTS);
        }
        const struct lab_record *record = lab_copy(0, 0, lab.counters, SONDE_WITH_CLEAR);
        for (unsigned c = 0; c < lab.counters; c++) {
            CHECK_EQ(record->value[c], first[c] + EVENTS);
            CHECK_EQ(lab_value(c), 0);
        }
    }
}

// A FIFO fetches while its doorbell differs from its count, so the two must change on one edge.
static void skip_with_doorbell(void *amount, struct sonde_inputs *in) {
    static unsigned cycles_since_write;
    cycles_since_write = in->s_axil_wvalid ? 0 : cycles_since_write + 1;
    if (cycles_since_write == 2) {
        tb_skip(SONDE_COUNT_FETCHED, *(uint16_t *)amount);
        tb_skip(SONDE_COUNT_DONE, *(uint16_t *)amount);
    }
}

TB_SCENARIO(packet_numbers_carry_into_every_bit, FAR(TB_COUNTERS)) {
    lab_begin();
    lab_hurry();
    for (unsigned f = 0; f < lab.fifos; f++) {
        CHECK_OK(sonde_fifo_close(&lab.fifo[f]));
    }
    for (unsigned trial = 0; trial < 16 * lab.fifos; trial += stride()) {
        unsigned f = trial / 16;
        uint16_t first = short_of(1 + trial % 16, 16, 1);
        CHECK_OK(sonde_fifo_open(&lab.fifo[f], &lab.sonde, f));
        tb_wait(4);
        tb_stimulate(skip_with_doorbell, &first);
        tb_write(FIFO_REG(f, DOORBELL), first);
        tb_wait(4);
        tb_unstimulate(skip_with_doorbell, &first);
        lab.fifo[f].submitted = first;
        CHECK_EQ(lab_copy(f, 0, lab.counters, 0)->head.sequence, first);
        CHECK_EQ(tb_read(FIFO_REG(f, DONE)), (uint16_t)(first + 1));
        CHECK_EQ(lab_copy(f, lab.last, 1, 0)->head.sequence, (uint16_t)(first + 1));
        CHECK_OK(sonde_fifo_close(&lab.fifo[f]));
    }
}

// The skip comes before the first tick, and the ring overwrites, so that the tail does not matter.
TB_SCENARIO(record_numbers_carry_into_every_bit, FAR(TB_COUNTERS)) {
    static struct lab_record record;
    lab_begin();
    lab_hurry();
    for (unsigned trial = 0; trial < NUMBER_BITS * lab.fifos; trial += stride()) {
        unsigned f = trial / NUMBER_BITS;
        uint32_t first = short_of(1 + trial % NUMBER_BITS, NUMBER_BITS, 1);
        struct sonde_area ring = lab_ring(lab.scratch, tb_between(1, 4), 3);
        struct sonde_sampling sampling = {
            .area = &ring, .period = 100, .records = 3, .options = SONDE_WITH_OVERWRITE};
        CHECK_OK(sonde_sample_start(&lab.fifo[f], &sampling));
        CHECK_OK(sonde_fifo_wait(&lab.fifo[f]));
        tb_skip(SONDE_COUNT_RECORD_NUMBER, first);
        tb_skip(SONDE_COUNT_SAMPLE_HEAD, first);
        tb_wait(1);
        CHECK_EQ(tb_read(FIFO_REG(f, SAMPLE_HEAD)), first);
        CHECK_OK(sonde_sample_wait(&lab.fifo[f]));
        CHECK_EQ(tb_read(FIFO_REG(f, SAMPLE_HEAD)), (uint32_t)(first + 3));
        for (unsigned slot = 0; slot < 3; slot++) {
            lab_read(sonde_area_slot(&ring, slot), &record);
            CHECK_EQ(record.head.sequence, (uint32_t)(first + slot));
        }
    }
}

// The ring has one slot, so the sampler misses a tick in every other cycle until it is read.
TB_SCENARIO(missed_ticks_carry_into_every_bit_and_saturate, FAR(TB_COUNTERS)) {
    enum { MISSED_BITS = 24, MOST_MISSED = (1 << MISSED_BITS) - 1 };
    static struct lab_record record;
    lab_begin();
    lab_hurry();
    for (unsigned trial = 0; trial < 12 * lab.fifos; trial += stride()) {
        struct sonde_fifo *fifo = &lab.fifo[trial / 12];
        unsigned bit = MISSED_BITS - trial % 12;
        uint32_t carried = short_of(bit, MISSED_BITS, 1) + 1;
        struct sonde_area ring = lab_ring(lab.scratch, 1, 1);
        CHECK_OK(sonde_sample_start(
            fifo, &(struct sonde_sampling){.area = &ring, .period = 2, .records = 2}));
        TB_AWAIT(tb_read(FIFO_REG(fifo->index, SAMPLE_HEAD)) == 1, 4 * (uint64_t)lab.patience);
        tb_skip(SONDE_COUNT_MISSED, carried - lab.patience);
        tb_wait(2 * (uint64_t)lab.patience);
        CHECK_OK(sonde_sample_read(fifo, &record.head, record.value, 1));
        uint64_t first_time = record.head.time;
        CHECK_OK(sonde_sample_wait(fifo));
        CHECK_OK(sonde_sample_read(fifo, &record.head, record.value, 1));
        CHECK_EQ(record.head.sequence, 1);
        if (bit == MISSED_BITS) {
            CHECK_EQ(record.head.missed, MOST_MISSED);
        } else {
            uint64_t ticks = carried - lab.patience + (record.head.time - first_time) / 2;
            CHECK_RANGE(record.head.missed, ticks - lab.sweep - 4, ticks + lab.sweep + 4);
        }
    }
}
