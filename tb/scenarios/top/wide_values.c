// Comparisons and timers, with values in which every bit matters. Ordinary scenarios leave the
// upper bits at zero, where a fault in them cannot show.
#include "lab.h"

#define ON_SMALL_AND_DEFAULT .verilator = TB_SMALL | TB_DEFAULT, .needs = TB_COUNTERS | TB_TRACE

enum { PAGE_BITS = 12, PATIENCE = 2000 };

static uint64_t ones(unsigned bits) {
    return ((uint64_t)1 << bits) - 1;
}

// A number that agrees with `value` above this bit, and differs from it there.
static uint64_t differing_at(uint64_t value, unsigned bit) {
    return value ^ (uint64_t)1 << bit ^ (tb_random() & ones(bit));
}

static unsigned page_bits(void) {
    return tb_address_bits() - PAGE_BITS;
}

static unsigned block_bits(void) {
    return page_bits() < 31 ? page_bits() : 31;
}

static void write_address(uint32_t low_register, uint64_t address) {
    tb_write(low_register, (uint32_t)address);
    tb_write(low_register + 4, (uint32_t)(address >> 32));
}

static void set_window(uint64_t first_page, uint64_t last_page) {
    tb_write(SONDE_WINDOW_CONTROL, 0);
    write_address(SONDE_WINDOW_FIRST_LO, first_page << PAGE_BITS);
    write_address(SONDE_WINDOW_LAST_LO, last_page << PAGE_BITS);
    tb_write(SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_ENABLE_MASK);
}

// Memory then answers DECERR wherever nothing is mapped, so BUS_ERROR shows where a burst went.
static void make_haste(void) {
    tb_memory_guard(false);
    lab_hurry();
}

static void command(uint32_t bit) {
    tb_write(SONDE_TRACE_COMMAND, bit);
}

static void await_idle(void) {
    tb_wait(8);
    TB_AWAIT(tb_outputs()->idle, PATIENCE);
}

static struct sonde_bus_error take_error(void) {
    struct sonde_bus_error error;
    await_idle();
    CHECK(sonde_bus_error_take(&lab.sonde, &error));
    return error;
}

static void fetch_from(uint64_t page) {
    write_address(FIFO_REG(0, BASE_LO), page << PAGE_BITS);
    tb_write(FIFO_REG(0, CONTROL), 1);
    tb_write(FIFO_REG(0, DOORBELL), 1);
    await_idle();
    tb_write(FIFO_REG(0, CONTROL), 0);
}

static void place_ring(uint64_t page, uint32_t blocks, uint32_t index) {
    command(SONDE_TRACE_COMMAND_CLEAR_MASK);
    write_address(SONDE_TRACE_BASE_LO, page << PAGE_BITS);
    tb_write(SONDE_TRACE_BLOCKS, blocks);
    tb_write(SONDE_TRACE_INDEX, index);
}

static void report_to(uint64_t page) {
    place_ring(page, 1, 0);
    command(SONDE_TRACE_COMMAND_FLUSH_MASK);
}

static void check_window_with(void (*access)(uint64_t page), unsigned rounds) {
    lab_probe();
    make_haste();
    for (unsigned trial = 0; trial < 2 * rounds * page_bits(); trial++) {
        uint64_t page = tb_random() & ones(page_bits());
        uint64_t bound = differing_at(page, trial / 2 % page_bits());
        uint64_t first = trial % 2 ? bound : 0;
        uint64_t last = trial % 2 ? ones(page_bits()) : bound;
        if (!tb_memory_is_mapped(page << PAGE_BITS, LAB_PAGE)) {
            set_window(first, last);
            access(page);
            bool inside = page >= first && page <= last;
            CHECK_EQ(take_error().cause, inside ? SONDE_BUS_DECERR : SONDE_BUS_WINDOW);
        }
    }
}

TB_SCENARIO(every_bit_of_the_window_bounds_a_read, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS | TB_TRACE | TB_SET_WINDOW) {
    check_window_with(fetch_from, 8);
}

TB_SCENARIO(every_bit_of_the_window_bounds_a_write, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS | TB_TRACE | TB_SET_WINDOW) {
    check_window_with(report_to, 6);
}

// The FIFO must stay inside, so the bounds are beside the record, on the side away from the FIFO.
TB_SCENARIO(every_bit_of_the_window_bounds_a_packet, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS | TB_TRACE | TB_SET_WINDOW) {
    lab_begin();
    make_haste();
    uint64_t home = lab.window >> PAGE_BITS;
    for (unsigned trial = 0; trial < 12 * page_bits(); trial++) {
        uint64_t page = tb_random() & ones(page_bits());
        uint64_t bound = differing_at(page, trial % page_bits());
        uint64_t first = page < home ? bound : 0;
        uint64_t last = page < home ? ones(page_bits()) : bound;
        uint64_t address = page << PAGE_BITS;
        if (first <= home && last >= lab.window_end >> PAGE_BITS &&
            !tb_memory_is_mapped(address, LAB_PAGE)) {
            set_window(first, last);
            lab_post_words(
                0, (uint32_t[8]){LAB_COPY, 1U << 16, (uint32_t)address, (uint32_t)(address >> 32)});
            CHECK_ERROR(sonde_fifo_wait(&lab.fifo[0]), page >= first && page <= last
                                                           ? SONDE_ERROR_WRITE
                                                           : SONDE_ERROR_BAD_ADDRESS);
        }
    }
}

// The window stays empty, so that each first burst is latched with its address.
TB_SCENARIO(every_bit_of_the_ring_size_bounds_index_and_tail, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS | TB_TRACE | TB_SET_WINDOW) {
    lab_probe();
    make_haste();
    for (unsigned trial = 0; trial < 8 * block_bits(); trial++) {
        unsigned bit = trial % block_bits();
        uint32_t blocks = tb_between(1, (uint32_t)ones(block_bits()));
        uint32_t index = (uint32_t)differing_at(blocks, bit);
        uint32_t used = (uint32_t)differing_at(blocks, bit);
        uint64_t base = tb_below((uint32_t)ones(block_bits()) - blocks + 1);
        place_ring(base, blocks, index);
        tb_write(SONDE_TRACE_TAIL, -used);
        command(SONDE_TRACE_COMMAND_FLUSH_MASK);
        if (used >= blocks) {
            tb_wait(60 + 24 * tb_params()->trace_sources);
            CHECK_EQ(tb_read(SONDE_BUS_ERROR), 0);
            tb_write(SONDE_TRACE_TAIL, 0);
        }
        CHECK_EQ(take_error().address >> PAGE_BITS, base + (index < blocks ? index : 0));
    }
}

TB_SCENARIO(every_bit_of_the_watermark_is_compared, ON_SMALL_AND_DEFAULT) {
    make_haste();
    for (unsigned trial = 0; trial < 16 * block_bits(); trial++) {
        uint32_t watermark = tb_between(1, (uint32_t)ones(block_bits()));
        uint32_t unread = (uint32_t)differing_at(watermark, trial % block_bits());
        tb_write(SONDE_TRACE_WATERMARK, watermark);
        tb_write(SONDE_TRACE_TAIL, -unread);
        tb_wait(8);
        CHECK_EQ(tb_read(SONDE_TRACE_FLAGS),
                 unread >= watermark ? SONDE_TRACE_FLAGS_WATERMARK_MASK : 0);
    }
}

static uint32_t trace_state(void) {
    return tb_read(SONDE_TRACE_STATUS) & SONDE_TRACE_STATUS_STATE_MASK;
}

// A timer that lost its one upper bit would be over at once.
TB_SCENARIO(no_upper_bit_of_a_trace_timer_is_lost, ON_SMALL_AND_DEFAULT) {
    lab_begin();
    make_haste();
    tb_write(SONDE_TRACE_TRIGGERS, SONDE_TRACE_TRIGGERS_SOFTWARE_MASK);
    for (unsigned bit = 10; bit < 32; bit++) {
        tb_write(SONDE_TRACE_MODE, SONDE_TRACE_MODE_RECORDER_MASK);
        tb_write(SONDE_TRACE_POST_CYCLES, 1U << bit | 8);
        tb_write(SONDE_TRACE_POST_BYTES, 1U << bit | 16);
        tb_write(SONDE_TRACE_AGE, bit < 24 ? 1U << bit | 16 : 0);
        lab_trace(0);
        command(SONDE_TRACE_COMMAND_TRIGGER_MASK);
        await_idle();
        uint64_t bursts = tb_memory_totals()->write_bursts;
        tb_offer(&(struct tb_event){0});
        tb_wait(150);
        CHECK_EQ(tb_memory_totals()->write_bursts, bursts);
        CHECK_EQ(trace_state(),
                 tb_params()->no_recorder ? SONDE_PHASE_RUNNING : SONDE_PHASE_TRIGGERED);
        command(SONDE_TRACE_COMMAND_STOP_MASK);
        await_idle();
    }
}

// With the window empty, each fetch fails and counts as a packet.
TB_SCENARIO(doorbell_holds_every_bit, ON_SMALL_AND_DEFAULT) {
    lab_probe();
    make_haste();
    for (unsigned trial = 0; trial < 48; trial++) {
        uint32_t count = trial < 16 ? 1U << trial : tb_between(1, 0xFFFF);
        tb_write(FIFO_REG(0, CONTROL), 1);
        tb_write(FIFO_REG(0, DOORBELL), count);
        CHECK_EQ(tb_read(FIFO_REG(0, DOORBELL)), count);
        tb_wait(60);
        tb_write(FIFO_REG(0, CONTROL), 0);
        await_idle();
        CHECK_RANGE(tb_read(FIFO_REG(0, DONE)), 1, count);
    }
}

TB_SCENARIO(sampler_wraps_a_ring_of_two_thousand_slots, .verilator = TB_SMALL,
            .needs = TB_COUNTERS) {
    enum { SLOTS = 2050, RECORDS = 2100 };
    static struct lab_record record;
    lab_begin();
    make_haste();
    struct sonde_area ring = lab_ring(lab.scratch, 1, SLOTS);
    struct sonde_sampling sampling = {
        .area = &ring, .period = 2, .records = RECORDS, .options = SONDE_WITH_OVERWRITE};
    CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
    for (uint32_t head = 0; head < RECORDS; tb_wait(500)) {
        uint32_t later = tb_read(FIFO_REG(0, SAMPLE_HEAD));
        CHECK_RANGE(later, head, RECORDS);
        head = later;
    }
    CHECK_OK(sonde_sample_wait(&lab.fifo[0]));
    lab_read(sonde_area_slot(&ring, 0), &record);
    CHECK_EQ(record.head.sequence, SLOTS);
}
