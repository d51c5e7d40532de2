// What both halves share on the memory port: the window, bus errors, attributes and turns.
#include "lab.h"

#define ON_BOTH_HALVES .verilator = TB_NAMED, .needs = TB_COUNTERS | TB_TRACE

static uint64_t bursts(void) {
    return tb_memory_totals()->read_bursts + tb_memory_totals()->write_bursts;
}

static void check_latched(uint64_t address, enum sonde_bus_cause cause,
                          enum sonde_bus_origin origin, bool more) {
    struct sonde_bus_error error;
    CHECK(sonde_bus_error_take(&lab.sonde, &error));
    CHECK_EQ(error.address, address);
    CHECK_EQ(error.cause, cause);
    CHECK_EQ(error.origin, origin);
    CHECK_EQ(error.more, more);
    CHECK_EQ(tb_read(SONDE_BUS_ERROR), 0);
}

// Points FIFO 0 at an empty slot, without the driver, and tells whether the fetch reached the bus.
static bool can_fetch(uint64_t slot) {
    uint64_t before = bursts();
    tb_write(FIFO_REG(0, CONTROL), 0);
    tb_write(FIFO_REG(0, BASE_LO), (uint32_t)slot);
    tb_write(FIFO_REG(0, BASE_HI), (uint32_t)(slot >> 32));
    tb_write(FIFO_REG(0, CONTROL), 1);
    tb_write(FIFO_REG(0, DOORBELL), 1);
    while (tb_read(FIFO_REG(0, DONE)) != 1 || tb_read(FIFO_REG(0, STATUS)) != 0) {
    }
    bool reached = bursts() != before;
    CHECK_EQ(tb_read(FIFO_REG(0, CODE)), reached ? SONDE_ERROR_BAD_OPERATION : SONDE_ERROR_FETCH);
    if (!reached) {
        check_latched(slot, SONDE_BUS_WINDOW, SONDE_BUS_DMA_READ, false);
    }
    return reached;
}

TB_SCENARIO(window_is_empty_after_reset, ON_EVERY_WITH(TB_SET_WINDOW), .icarus = TB_SMALL) {
    lab_probe();
    CHECK(!can_fetch(0));
    CHECK(!can_fetch(lab.window));
}

TB_SCENARIO(window_admits_exactly_its_pages, ON_EVERY_WITH(TB_SET_WINDOW)) {
    lab_probe();
    uint64_t middle = lab.scratch + LAB_SCRATCH_BYTES / 2;
    for (uint64_t pages = 1; pages <= 3; pages++) {
        uint64_t first = middle - LAB_PAGE, end = first + pages * LAB_PAGE;
        CHECK_OK(sonde_window_set(&lab.sonde, first, end - first));
        CHECK(can_fetch(first) && can_fetch(end - 32));
        CHECK(!can_fetch(first - 32) && !can_fetch(end));
    }
    for (unsigned bit = 14; bit < tb_params()->axi_addr_width; bit++) {
        CHECK(!can_fetch(middle ^ (uint64_t)1 << bit));
    }
    tb_write(SONDE_WINDOW_CONTROL, 0);
    CHECK(!can_fetch(middle));
    // A first page after the last leaves no window, and not all the rest.
    CHECK_OK(sonde_window_set(&lab.sonde, middle, LAB_PAGE));
    tb_write(SONDE_WINDOW_CONTROL, 0);
    tb_write(SONDE_WINDOW_FIRST_LO, (uint32_t)middle + LAB_PAGE);
    tb_write(SONDE_WINDOW_FIRST_HI, (uint32_t)((middle + LAB_PAGE) >> 32));
    tb_write(SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_ENABLE_MASK);
    CHECK(!can_fetch(middle) && !can_fetch(middle + LAB_PAGE) && !can_fetch(middle - LAB_PAGE));
}

static void check_bounds_are_refused(void) {
    for (uint32_t bound = SONDE_WINDOW_FIRST_LO; bound <= SONDE_WINDOW_LAST_HI; bound += 4) {
        uint32_t value = tb_read(bound);
        CHECK_EQ(tb_try_write(bound, ~value), TB_SLVERR);
        CHECK_EQ(tb_read(bound), value);
    }
}

TB_SCENARIO(locked_window_cannot_change_until_reset, .verilator = TB_NAMED,
            .needs = TB_SET_WINDOW) {
    for (uint32_t enable = 0; enable < 2; enable++) {
        lab_probe();
        CHECK_OK(sonde_window_set(&lab.sonde, lab.window, LAB_PAGE));
        check_bounds_are_refused();
        tb_write(SONDE_WINDOW_CONTROL, enable);
        sonde_window_lock(&lab.sonde);
        sonde_window_lock(&lab.sonde);
        check_bounds_are_refused();
        CHECK_EQ(tb_try_write(SONDE_WINDOW_CONTROL, !enable), TB_SLVERR);
        CHECK_EQ(tb_read(SONDE_WINDOW_CONTROL), SONDE_WINDOW_CONTROL_LOCK_MASK | enable);
        CHECK_ERROR(sonde_window_set(&lab.sonde, 0, LAB_PAGE), SONDE_ERROR_LOCKED);
        CHECK(lab.counters == 0 || can_fetch(lab.window) == enable);
        tb_reset(1);
    }
}

// The packet was checked against the old window, so only the check of each burst stops these.
TB_SCENARIO(window_that_shrinks_stops_a_running_sampler_at_its_edge, ON_NAMED_WITH(TB_SET_WINDOW)) {
    lab_begin();
    uint64_t edge = lab.scratch + LAB_SCRATCH_BYTES / 2;
    struct sonde_area ring = lab_ring(edge - 64, 2, 3);
    CHECK_OK(sonde_sample_start(
        &lab.fifo[0], &(struct sonde_sampling){.area = &ring, .period = 500, .records = 3}));
    CHECK_OK(sonde_window_set(&lab.sonde, lab.window, edge - lab.window));
    tb_memory_permit(edge, LAB_PAGE, TB_NO_ACCESS);
    CHECK_OK(sonde_sample_wait(&lab.fifo[0]));
    check_latched(edge, SONDE_BUS_WINDOW, SONDE_BUS_DMA_WRITE, true);
    CHECK((sonde_fifo_take_flags(&lab.fifo[0]) & SONDE_FIFO_SAMPLE_LOST) != 0);
    for (unsigned n = 0; n < 3; n++) {
        static struct lab_record record;
        CHECK_ERROR(sonde_sample_read(&lab.fifo[0], &record.head, record.value, 2),
                    n == 0 ? SONDE_OK : SONDE_ERROR_NO_RECORD);
    }
}

TB_SCENARIO(trace_ring_outside_the_window_is_never_written, .verilator = TB_NAMED,
            .needs = TB_SET_WINDOW | TB_TRACE) {
    lab_begin();
    uint64_t ring = lab.sonde.region.trace_address;
    CHECK_OK(sonde_window_set(&lab.sonde, lab.window, ring - lab.window));
    lab_trace(100);
    tb_wait(100);
    CHECK_OK(sonde_trace_stop(&lab.sonde));
    CHECK_OK(sonde_trace_wait(&lab.sonde));
    CHECK_EQ(bursts(), 0);
    check_latched(ring, SONDE_BUS_WINDOW, SONDE_BUS_TRACE_WRITE, true);
}

static enum sonde_error copy_that_fails(uint64_t address, enum tb_response response) {
    tb_memory_fail(address, 4, TB_WRITES, response, 1);
    lab_post_copy(0, (struct sonde_transfer){.count = 1, .address = address});
    return sonde_fifo_wait(&lab.fifo[0]);
}

TB_SCENARIO(first_bus_error_is_latched_raises_irq_and_needs_no_reset, ON_NAMED) {
    lab_begin();
    CHECK_ERROR(copy_that_fails(lab.scratch + 0xF0, TB_DECERR), SONDE_ERROR_WRITE);
    CHECK_EQ(sonde_irq_pending(&lab.sonde), SONDE_ON_BUS_ERROR);
    CHECK(!tb_outputs()->irq);
    CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_BUS_ERROR));
    TB_AWAIT(tb_outputs()->irq, 3);
    tb_write(SONDE_BUS_ERROR, ~SONDE_BUS_ERROR_VALID_MASK);
    CHECK_ERROR(copy_that_fails(lab.scratch + 0x700, TB_SLVERR), SONDE_ERROR_WRITE);
    check_latched(lab.scratch + 0xF0, SONDE_BUS_DECERR, SONDE_BUS_DMA_WRITE, true);
    CHECK(!tb_outputs()->irq);

    lab_copy(0, 0, lab.counters, 0);
    CHECK(!sonde_bus_error_take(&lab.sonde, &(struct sonde_bus_error){0}));
    CHECK_ERROR(copy_that_fails(lab.window_end - 48, TB_SLVERR), SONDE_ERROR_WRITE);
    check_latched(lab.window_end - 48, SONDE_BUS_SLVERR, SONDE_BUS_DMA_WRITE, false);
}

// The two responses move across each other, and in one trial share a cycle.
TB_SCENARIO(read_and_write_errors_close_together_are_both_noticed, .verilator = TB_SMALL,
            .needs = TB_COUNTERS) {
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    for (unsigned offset = 0; offset < 24; offset++) {
        tb_memory_stall(TB_B, UINT32_MAX);
        tb_memory_fail(lab.window, lab.window_end - lab.window, TB_WRITES, TB_SLVERR, 1);
        lab_post_copy(0, (struct sonde_transfer){.count = 1, .address = lab.scratch});
        tb_wait(lab.patience);
        tb_memory_stall(TB_R, UINT32_MAX);
        tb_memory_fail(lab.window, lab.window_end - lab.window, TB_READS, TB_DECERR, 1);
        lab_post_words(0, (uint32_t[8]){0});
        tb_wait(20);
        tb_memory_stall(TB_R, 6);
        tb_memory_stall(TB_B, 1 + offset);
        CHECK_ERROR(sonde_fifo_wait(&lab.fifo[0]), SONDE_ERROR_FETCH);
        struct sonde_bus_error error;
        CHECK(sonde_bus_error_take(&lab.sonde, &error) && error.more);
        bool is_write = error.origin == SONDE_BUS_DMA_WRITE;
        CHECK_EQ(error.cause, is_write ? SONDE_BUS_SLVERR : SONDE_BUS_DECERR);
        CHECK_EQ(error.address == lab.scratch, is_write);
    }
}

static uint32_t attributes[2] = {0x22, 0x22};
static unsigned checked[3];

static void check_attributes(void *context, const struct tb_pins *pins) {
    const struct sonde_outputs *out = pins->out;
    (void)context;
    if (out->m_axi_arvalid) {
        CHECK_EQ(out->m_axi_arcache | out->m_axi_arprot << 4 | out->m_axi_arqos << 8,
                 attributes[SONDE_MASTER_DMA]);
        checked[2]++;
    }
    if (out->m_axi_awvalid) {
        unsigned master = out->m_axi_awaddr < lab.scratch ? SONDE_MASTER_TRACE : SONDE_MASTER_DMA;
        CHECK_EQ(out->m_axi_awcache | out->m_axi_awprot << 4 | out->m_axi_awqos << 8,
                 attributes[master]);
        checked[master]++;
    }
}

static void set_attributes(enum sonde_master master, uint32_t value) {
    CHECK_OK(sonde_attributes_set(&lab.sonde, master, value & 15, value >> 4 & 7, value >> 8));
}

static void start_both_halves(void) {
    CHECK_OK(sonde_trace_flush(&lab.sonde));
    lab_post_copy(0, (struct sonde_transfer){.count = 1, .address = lab.scratch});
}

static void finish_both_halves(void) {
    CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
    CHECK_OK(sonde_trace_wait(&lab.sonde));
}

TB_SCENARIO(each_half_uses_its_own_attributes_and_the_default_allocates_nothing,
            ON_NAMED_WITH(TB_TRACE | TB_SET_WINDOW)) {
    const uint32_t settings[][2] = {{0xF7F, 0x000}, {0x000, 0xF7F}, {0x523, 0xA56}};
    lab_begin();
    tb_observe(check_attributes, NULL);
    for (unsigned i = 0; i <= COUNT_OF(settings); i++) {
        start_both_halves();
        finish_both_halves();
        for (unsigned master = 0; master < 2 && i < COUNT_OF(settings); master++) {
            set_attributes(master, attributes[master] = settings[i][master]);
        }
    }
    CHECK(checked[0] >= 4 && checked[1] >= 4 && checked[2] >= 4);
}

// The protocol checker fails a burst that changes while it waits.
TB_SCENARIO(offered_burst_outlasts_new_attributes_and_a_closed_window,
            ON_NAMED_WITH(TB_TRACE | TB_SET_WINDOW)) {
    lab_begin();
    tb_memory_stall(TB_AR | TB_AW, UINT32_MAX);
    start_both_halves();
    TB_AWAIT(tb_outputs()->m_axi_arvalid && tb_outputs()->m_axi_awvalid, 2000);
    set_attributes(SONDE_MASTER_DMA, 0xF5F);
    set_attributes(SONDE_MASTER_TRACE, 0xF51);
    tb_write(SONDE_WINDOW_CONTROL, 0);
    tb_wait(5);
    CHECK(tb_outputs()->m_axi_arvalid && tb_outputs()->m_axi_awvalid);
    tb_write(SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_ENABLE_MASK);
    tb_memory_stall(TB_AR | TB_AW, 0);
    finish_both_halves();
}

static unsigned turns[2], run_length, longest_run;

static void count_turns(void *context, const struct tb_pins *pins) {
    static unsigned previous;
    (void)context;
    if (pins->out->m_axi_awvalid && pins->in->m_axi_awready) {
        unsigned master = pins->out->m_axi_awaddr < lab.scratch;
        run_length = master == previous ? run_length + 1 : 1;
        longest_run = run_length > longest_run ? run_length : longest_run;
        turns[master]++;
        previous = master;
    }
}

TB_SCENARIO(neither_half_starves_the_other, ON_BOTH_HALVES) {
    lab_begin();
    *tb_memory_profile() = (struct tb_memory_profile){.w_stall = 80};
    tb_write(SONDE_TRACE_MODE, SONDE_TRACE_MODE_RECORDER_MASK);
    lab_trace(1000);
    struct sonde_area ring = lab_ring(lab.scratch, lab.counters, 2);
    struct sonde_sampling sampling = {&ring, 0, 2, 0, SONDE_WITH_OVERWRITE, 0};
    CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
    tb_wait(2 * (uint64_t)lab.patience);
    tb_observe(count_turns, NULL);
    TB_AWAIT(turns[0] >= 12 && turns[1] >= 12, 30000);
    // More than one in a row only while the other half gets its next burst ready.
    CHECK_RANGE(longest_run, 1, 5);
}

TB_SCENARIO(full_trace_ring_never_blocks_a_copy, ON_BOTH_HALVES) {
    lab_begin();
    lab_trace(1000);
    struct sonde_trace_progress progress;
    do {
        tb_wait(200);
        CHECK_OK(sonde_trace_get_progress(&lab.sonde, &progress));
    } while (progress.head < (uint64_t)LAB_TRACE_BLOCKS * LAB_PAGE);
    CHECK_OK(sonde_trace_flush(&lab.sonde));
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        if (lab.plain) {
            lab_set(lab.last, fifo == 0 ? 5 : 1);
        } else {
            lab_load(fifo, lab.last, 1, &(uint64_t){fifo + 5});
        }
        CHECK_EQ(lab_copy(fifo, 0, lab.counters, 0)->value[lab.last], fifo + 5);
    }
    CHECK_OK(sonde_trace_get_progress(&lab.sonde, &progress));
    CHECK(progress.flushing && progress.head == (uint64_t)LAB_TRACE_BLOCKS * LAB_PAGE);
    CHECK_OK(sonde_halt(&lab.sonde));
}

TB_SCENARIO(writes_in_flight_stay_within_their_limit, ON_NAMED) {
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    unsigned limit = tb_params()->axi_max_outstanding;
    struct sonde_area ring = lab_ring(lab.scratch, 1, 256);
    tb_memory_stall(TB_B, UINT32_MAX);
    struct sonde_sampling sampling = {.area = &ring, .period = 2, .records = limit + 3};
    CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
    tb_wait((limit + 5) * (uint64_t)(lab.sweep + 16));
    CHECK_RANGE(tb_memory_totals()->writes_in_flight, limit > 1 ? 2 : 1, limit);
    tb_memory_stall(TB_B, 0);
    CHECK_OK(sonde_sample_wait(&lab.fifo[0]));
    for (unsigned n = 0; n < sampling.records; n++) {
        static struct lab_record record;
        CHECK_OK(sonde_sample_read(&lab.fifo[0], &record.head, record.value, 1));
    }
}

static bool has_external_time(const struct sonde_model_params *params) {
    return params->external_time != 0;
}

// Only an external timebase gets there within a simulation.
TB_SCENARIO(time_is_whole_in_registers_and_records_across_bit_32, ON_EVERY,
            .applies = has_external_time) {
    lab_begin();
    tb_control_max_delay(0);
    for (uint64_t trial = 1; trial < 24; trial++) {
        tb_inputs()->time_in = ((uint64_t)1 << (32 + trial)) - trial;
        tb_wait(3);
        uint64_t before = lab_time();
        uint64_t time = sonde_time(&lab.sonde);
        CHECK_RANGE(time, before, lab_time());
        lab_copy(0, 0, 1, 0);
    }
}
