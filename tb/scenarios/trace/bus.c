// The trace on the memory port: attributes, the window, bus errors, and sharing with the DMA.
#include "rig.h"

static uint64_t block_address(uint32_t index) {
    return rig.region.trace_address + index * RIG_BLOCK;
}

static void write_past(uint64_t position) {
    rig_saturate(1);
    TB_AWAIT(rig_head() > position, RIG_PATIENCE);
    tb_drive_traffic(NULL);
}

static struct sonde_bus_error take_error(enum sonde_bus_cause cause) {
    struct sonde_bus_error error;
    CHECK(sonde_bus_error_take(&rig, &error));
    CHECK(error.cause == cause && error.origin == SONDE_BUS_TRACE_WRITE);
    return error;
}

static void note_attributes(void *seen, const struct tb_pins *pins) {
    if (pins->out->m_axi_awvalid) {
        *(uint32_t *)seen =
            pins->out->m_axi_awcache | pins->out->m_axi_awprot << 4 | pins->out->m_axi_awqos << 8;
    }
}

TB_SCENARIO(trace_writes_carry_their_attributes_and_by_default_allocate_nothing,
            .verilator = TB_NAMED, .needs = TB_TRACE | TB_SET_WINDOW) {
    enum { NORMAL_NON_CACHEABLE = 2 };
    static uint32_t seen;
    tb_observe(note_attributes, &seen);
    rig_start(RIG_ROOMY, RIG_STREAM);
    rig_flush();
    CHECK_EQ(seen & 0xF, NORMAL_NON_CACHEABLE);
    for (uint32_t bit = 1; bit < 1 << 12; bit *= 2) {
        tb_write(SONDE_DMA_ATTRIBUTES, ~bit);
        tb_write(SONDE_TRACE_ATTRIBUTES, bit);
        rig_flush();
        CHECK_EQ(seen, bit & 0xF7F);
    }
}

TRACE_SCENARIO(trace_progresses_when_the_slave_waits_for_both_valids, .verilator = TB_EVERY) {
    tb_memory_profile()->waits_for_both = true;
    rig_start(RIG_ROOMY, RIG_STREAM);
    write_past(RIG_BLOCK);
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK_EQ(summary->events, tb_events_taken());
}

TRACE_SCENARIO(trace_keeps_as_many_writes_in_flight_as_it_may, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    tb_memory_stall(TB_B, UINT32_MAX);
    rig_saturate(0);
    rig_settle();
    CHECK_EQ(tb_memory_totals()->writes_in_flight, tb_params()->axi_max_outstanding);
    tb_drive_traffic(NULL);
    rig_release();
    rig_finish();
}

TRACE_SCENARIO(bus_error_is_latched_and_its_events_are_reported_lost, .verilator = TB_EVERY) {
    for (enum tb_response response = TB_SLVERR; response <= TB_DECERR; response++) {
        enum sonde_bus_cause cause = response == TB_SLVERR ? SONDE_BUS_SLVERR : SONDE_BUS_DECERR;
        rig_start(RIG_ROOMY, RIG_STREAM);
        CHECK_OK(sonde_irq_enable(&rig, SONDE_ON_BUS_ERROR));
        tb_memory_fail(block_address(1), RIG_BLOCK, TB_WRITES, response, 1);
        write_past(RIG_BLOCK + 2048);
        CHECK(tb_outputs()->irq);
        struct sonde_bus_error error = take_error(cause);
        CHECK(error.address == block_address(1) && !error.more);
        CHECK(tb_read(SONDE_BUS_ERROR) == 0 && !tb_outputs()->irq);
        rig_flush();

        uint32_t next = (uint32_t)(rig_head() / RIG_BLOCK) + 1;
        tb_memory_fail(block_address(next), RIG_BLOCK, TB_WRITES, response, 12);
        write_past((next + 1) * RIG_BLOCK);
        const struct sonde_capture_summary *summary = rig_finish();
        error = take_error(cause);
        CHECK(error.address == block_address(next) && error.more);
        CHECK(summary->lost > 0 && summary->damaged);
        CHECK_EQ(summary->events + summary->lost, witness_events());
        tb_memory_fail(0, 0, TB_WRITES, response, 0);
    }
    rig_start(RIG_ROOMY, RIG_STREAM);
    write_past(RIG_BLOCK);
    CHECK(!rig_finish()->damaged && tb_read(SONDE_BUS_ERROR) == 0);
}

TRACE_SCENARIO(flush_whose_report_fails_still_ends_and_the_next_accounts_for_it,
               .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    rig_flush();
    tb_memory_fail(block_address(0), RIG_BLOCK, TB_WRITES, TB_SLVERR, UINT32_MAX);
    rig_offer(0, 0, 1, 20);
    rig_flush();
    take_error(SONDE_BUS_SLVERR);
    tb_memory_fail(0, 0, TB_WRITES, TB_SLVERR, 0);
    rig_offer(0, 0, 1, 3);
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK(summary->events >= 3 && summary->events + summary->lost == 23);
}

TB_SCENARIO(trace_writes_nothing_through_the_empty_window_of_a_reset, .verilator = TB_EVERY,
            .icarus = TB_SMALL, .needs = TB_TRACE | TB_SET_WINDOW) {
    tb_init(&rig);
    tb_write(SONDE_TRACE_BLOCKS, 1);
    rig_command(RIG_FLUSH);
    TB_AWAIT(!rig_flushing(), RIG_PATIENCE);
    CHECK_EQ(tb_memory_totals()->write_bursts, 0);
    CHECK_EQ(take_error(SONDE_BUS_WINDOW).address, 0);
}

// The guard watches the pages on either side.
TB_SCENARIO(trace_skips_the_blocks_outside_a_locked_window, .verilator = TB_EVERY,
            .needs = TB_TRACE | TB_SET_WINDOW | TB_RECORDER) {
    rig_start(4, RIG_RECORDER);
    CHECK_OK(sonde_window_set(&rig, block_address(1), 2 * RIG_BLOCK));
    sonde_window_lock(&rig);
    CHECK_EQ(tb_try_write(SONDE_WINDOW_CONTROL, 0), TB_SLVERR);
    CHECK_EQ(tb_try_write(SONDE_WINDOW_FIRST_LO, 0), TB_SLVERR);
    CHECK_EQ(tb_try_write(SONDE_WINDOW_LAST_LO, UINT32_MAX), TB_SLVERR);
    tb_memory_permit(block_address(0), RIG_BLOCK, TB_NO_ACCESS);
    tb_memory_permit(block_address(3), RIG_BLOCK, TB_NO_ACCESS);

    write_past(RIG_BLOCK);
    CHECK_EQ(take_error(SONDE_BUS_WINDOW).address, block_address(0));
    write_past(4 * RIG_BLOCK);
    CHECK_EQ(take_error(SONDE_BUS_WINDOW).address, block_address(3));
    CHECK_OK(sonde_trace_stop(&rig));
    CHECK_OK(sonde_trace_wait(&rig));
    uint64_t bytes = tb_memory_totals()->write_beats * tb_params()->axi_data_width / 8;
    CHECK(bytes >= 2 * RIG_BLOCK && witness_events() > 0);
}

// Each of the bounds in turn misses the ring by one bit, from below and from above.
TB_SCENARIO(window_compares_every_address_bit, .verilator = TB_NAMED,
            .needs = TB_TRACE | TB_SET_WINDOW) {
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_open(1, RIG_STREAM);
    uint64_t ring = block_address(0);
    for (unsigned bit = 12; bit < tb_params()->axi_addr_width; bit++) {
        uint64_t other = ring ^ UINT64_C(1) << bit;
        for (unsigned includes = 0; includes < 2; includes++) {
            uint64_t first = includes && ring < other ? ring : other;
            uint64_t last = includes && ring > other ? ring : other;
            uint64_t bursts = tb_memory_totals()->write_bursts;
            CHECK_OK(sonde_window_set(&rig, first, last - first + RIG_BLOCK));
            rig_command(RIG_CLEAR);
            rig_flush();
            CHECK_EQ(tb_memory_totals()->write_bursts > bursts, includes);
        }
    }
}

TB_SCENARIO(closing_the_window_stops_the_writes_and_opening_it_resumes_them, .verilator = TB_EVERY,
            .needs = TB_TRACE | TB_SET_WINDOW) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    write_past(1000);
    rig_saturate(1);
    tb_write(SONDE_WINDOW_CONTROL, 0);
    uint64_t bursts = tb_memory_totals()->write_bursts;
    write_past(rig_head() + 2 * RIG_BLOCK);
    CHECK_RANGE(tb_memory_totals()->write_bursts - bursts, 0, 4);
    take_error(SONDE_BUS_WINDOW);
    tb_write(SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_ENABLE_MASK);
    uint64_t events = witness_events();
    write_past(rig_head() + 2 * RIG_BLOCK);
    rig_flush();
    CHECK(witness_events() > events && witness_report(SONDE_CAPTURE_CAUSE_FLUSH) != NULL);
}

static void copy_counters(struct sonde_fifo *fifo) {
    struct sonde_packet packet;
    struct sonde_transfer copy = {.count = tb_params()->counters, .address = rig_copies.address};
    CHECK_OK(sonde_prepare_copy(&rig, &copy, &packet));
    CHECK_OK(sonde_inject(fifo, &packet));
    CHECK_OK(sonde_fifo_wait(fifo));
}

// The ring fills in the middle of a packet, which then waits for as long as software likes.
TB_SCENARIO(full_trace_ring_never_blocks_a_counter_copy, .verilator = TB_EVERY,
            .needs = TB_TRACE | TB_COUNTERS, .max_cycles = 100000) {
    struct sonde_fifo fifo;
    rig_start(1, RIG_STREAM);
    CHECK_OK(sonde_fifo_open(&fifo, &rig, 0));
    rig_saturate(1);
    rig_settle();
    CHECK(rig_head() == RIG_BLOCK && tb_outputs()->trace_ready == 0);
    copy_counters(&fifo);
    rig_command(RIG_FLUSH);
    copy_counters(&fifo);
    CHECK(witness_records() == 2 && rig_flushing());
}

TB_SCENARIO(trace_and_dma_share_the_bus_fairly, .verilator = TB_NAMED,
            .needs = TB_TRACE | TB_COUNTERS) {
    enum { CYCLES = 8000 };
    struct sonde_fifo fifo;
    *tb_memory_profile() = tb_memory_fixed(4);
    tb_memory_profile()->w_stall = 50;
    rig_start(RIG_ROOMY, rig_best_mode());
    CHECK_OK(sonde_fifo_open(&fifo, &rig, 0));
    CHECK_OK(sonde_sample_start(&fifo, &(struct sonde_sampling){.area = &rig_samples,
                                                                .period = 2,
                                                                .options = SONDE_WITH_OVERWRITE}));
    rig_saturate(1);
    for (unsigned spell = 0; spell < 2; spell++) {
        uint64_t trace = witness_sent();
        uint64_t records = witness_records();
        tb_wait(CYCLES);
        trace = witness_sent() - trace;
        records = (witness_records() - records) * rig_samples.stride;
        CHECK_RANGE(100 * trace / (trace + records), 20, 80);
    }
}
