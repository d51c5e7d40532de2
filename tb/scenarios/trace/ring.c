// The ring in memory: its pointers, its ends and its size.
#include "rig.h"

static bool has_wide_addresses(const struct sonde_model_params *params) {
    return params->axi_addr_width > 34;
}

// Ends a run whose ring may be full.
static void abort_run(void) {
    tb_drive_traffic(NULL);
    CHECK_OK(sonde_trace_abort(&rig));
    CHECK_OK(sonde_trace_wait(&rig));
}

TRACE_SCENARIO(stream_begins_a_block_only_when_it_has_been_read, .verilator = TB_EVERY) {
    *tb_memory_profile() = tb_memory_fixed(5);
    for (uint32_t blocks = 1; blocks <= 3; blocks += 2) {
        rig_start(blocks, RIG_STREAM);
        rig_saturate(1);
        for (uint32_t tail = 0; tail < 3; tail++) {
            tb_write(SONDE_TRACE_TAIL, tail);
            rig_settle();
            CHECK_EQ(rig_head(), (tail + blocks) * RIG_BLOCK);
            CHECK_EQ(tb_outputs()->trace_ready, 0);
        }
        abort_run();
    }
}

// Aged packets of one event each divide two blocks evenly, at every bus width.
TRACE_SCENARIO(data_that_fills_the_ring_exactly_causes_no_further_burst, .verilator = TB_NAMED) {
    unsigned packets = (unsigned)(2 * (RIG_BLOCK - RIG_SYNC)) / rig_packet_bytes(4);
    rig_without_compression();
    *tb_memory_profile() = tb_memory_fixed(1);
    for (enum rig_mode mode = RIG_STREAM; mode <= rig_best_mode(); mode++) {
        uint64_t beats = tb_memory_totals()->write_beats;
        rig_start(2, mode);
        CHECK_OK(sonde_trace_set_age(&rig, 8));
        while (witness_packets() < packets) {
            rig_offer(0, 0, 0, 1);
            uint64_t before = witness_packets();
            TB_AWAIT(witness_packets() > before, RIG_PATIENCE);
        }
        rig_settle();
        CHECK(tb_outputs()->idle && rig_head() == 2 * RIG_BLOCK);
        CHECK_EQ((tb_memory_totals()->write_beats - beats) * tb_params()->axi_data_width / 8,
                 2 * RIG_BLOCK);
        CHECK_EQ(dump_check_region(&rig)->events, packets);
        tb_write(SONDE_TRACE_TAIL, 1);
        const struct sonde_capture_summary *summary = rig_finish();
        CHECK_EQ(summary->events + summary->overwritten, packets);
    }
}

RECORDER_SCENARIO(packets_and_reports_cross_blocks_and_the_end_of_the_ring, .verilator = TB_EVERY) {
    *tb_memory_profile() = tb_memory_fixed(2);
    rig_open_layout(
        (struct sonde_layout){.trace_blocks = 3, .trace_first_block = 2, .recorder = true});
    rig_command(RIG_START);
    unsigned split[2] = {0, 0}; // packets, reports
    for (uint64_t n = 0; split[0] < 3 || split[1] < 3;) {
        // Short packets where reports are to be split, long ones otherwise.
        unsigned length = tb_params()->trace_payload_words;
        rig_offer(0, 0, length,
                  split[0] < 3 ? 4 * rig_capacity(length) + tb_below(3) : tb_below(3));
        rig_flush();
        for (; n < witness_packets(); n++) {
            const struct witness_packet *packet = witness_packet(n);
            if (packet->position / RIG_BLOCK != (packet->end - 1) / RIG_BLOCK) {
                split[packet->reason == SCOREBOARD_REPORT]++;
                CHECK(dump_check_region(&rig)->flushed);
            }
        }
    }
    CHECK(rig_finish()->overwritten > 0);
}

// Unloads one partly filled buffer after another, until one has crossed a block in a later lap.
static void split_a_packet(enum scoreboard_reason reason) {
    enum { BLOCKS = 2, AGE = 128 };
    rig_start(BLOCKS, RIG_RECORDER);
    CHECK_OK(sonde_trace_set_age(&rig, reason == SCOREBOARD_AGED ? AGE : 0));
    for (uint64_t unloads = 1;; unloads++) {
        uint64_t n = witness_packets();
        rig_offer(0, 0, 0, tb_between(1, rig_capacity(0) - 1));
        tb_wait_events();
        if (reason == SCOREBOARD_ERROR) {
            rig_pulse(&tb_inputs()->error_in);
        } else if (reason == SCOREBOARD_FLUSHED) {
            rig_flush();
        }
        TB_AWAIT(witness_count(reason) == unloads && !rig_flushing(), RIG_PATIENCE);
        const struct witness_packet *packet = witness_packet(n);
        CHECK_EQ(packet->reason, reason);
        uint64_t block = packet->position / RIG_BLOCK;
        if (block >= BLOCKS && block != (packet->end - 1) / RIG_BLOCK) {
            break;
        }
    }
    CHECK(rig_finish()->overwritten > 0);
}

RECORDER_SCENARIO(partly_filled_buffers_cross_blocks_of_a_wrapped_recorder, .verilator = TB_SMALL) {
    *tb_memory_profile() = tb_memory_fixed(2);
    split_a_packet(SCOREBOARD_AGED);
    split_a_packet(SCOREBOARD_ERROR);
    split_a_packet(SCOREBOARD_FLUSHED);
}

static bool above_watermark(void) {
    bool above = (rig_flags() & SONDE_TRACE_ABOVE_WATERMARK) != 0;
    CHECK_EQ(tb_outputs()->irq, above);
    return above;
}

TRACE_SCENARIO(watermark_is_high_while_that_many_whole_blocks_are_unread, .verilator = TB_EVERY) {
    enum { BLOCKS = 3 };
    *tb_memory_profile() = tb_memory_fixed(30);
    rig_start(BLOCKS, RIG_STREAM);
    CHECK_OK(sonde_trace_set_watermark(&rig, 2));
    CHECK_OK(sonde_trace_irq_enable(&rig, SONDE_TRACE_ABOVE_WATERMARK));
    CHECK_OK(sonde_irq_enable(&rig, SONDE_ON_TRACE));
    rig_saturate(1);
    TB_AWAIT(tb_outputs()->irq || witness_answered() >= 2 * RIG_BLOCK, RIG_PATIENCE);
    CHECK(witness_answered() >= 2 * RIG_BLOCK);
    TB_AWAIT(tb_outputs()->irq, rig_sweep_cycles() + 16);
    rig_settle();
    tb_write(SONDE_TRACE_FLAGS, UINT32_MAX);
    CHECK(above_watermark());

    tb_memory_stall(TB_B, UINT32_MAX); // holds the head still
    for (uint32_t tail = 0; tail <= BLOCKS; tail++) {
        tb_write(SONDE_TRACE_TAIL, tail);
        for (uint32_t mark = 0; mark <= BLOCKS + 1; mark++) {
            tb_write(SONDE_TRACE_WATERMARK, mark);
            tb_wait(8);
            CHECK_EQ(above_watermark(), mark != 0 && BLOCKS - tail >= mark);
        }
    }
    tb_write(SONDE_TRACE_TAIL, 1);
    for (unsigned bit = 2; bit < 31 && bit < tb_address_bits() - 12; bit++) {
        tb_write(SONDE_TRACE_WATERMARK, 1U << bit | 1);
        tb_wait(8);
        CHECK(!above_watermark());
    }
}

static void forbid_irq(void *context, const struct tb_pins *pins) {
    (void)context;
    CHECK(!pins->out->irq);
}

// The head is zero at once, but the tail only when the sweep has passed it.
TRACE_SCENARIO(clear_in_any_cycle_raises_no_watermark, .verilator = TB_SMALL | TB_DEFAULT) {
    rig_open(1, RIG_STREAM);
    tb_control_max_delay(0);
    tb_write(SONDE_TRACE_WATERMARK, 2);
    tb_write(SONDE_TRACE_IRQ_ENABLE, SONDE_TRACE_FLAGS_WATERMARK_MASK);
    CHECK_OK(sonde_irq_enable(&rig, SONDE_ON_TRACE));
    tb_observe(forbid_irq, NULL);
    for (unsigned delay = 0; delay < rig_sweep_cycles(); delay += 2) {
        tb_write(SONDE_TRACE_TAIL, delay % 4 == 0 ? 1 : -1);
        tb_wait(delay);
        rig_command(RIG_CLEAR);
    }
}

RECORDER_SCENARIO(recorder_heeds_neither_tail_nor_watermark, .verilator = TB_NAMED) {
    rig_start(2, RIG_RECORDER);
    tb_write(SONDE_TRACE_WATERMARK, 1);
    tb_write(SONDE_TRACE_TAIL, 1000);
    rig_saturate(1);
    TB_AWAIT(witness_answered() > 3 * RIG_BLOCK, RIG_PATIENCE);
    tb_write(SONDE_TRACE_TAIL, 0);
    CHECK_EQ(rig_flags(), 0);
    tb_drive_traffic(NULL);
    CHECK(rig_finish()->overwritten > 0);
}

TRACE_SCENARIO(tail_beyond_the_head_stalls_the_trace_until_it_is_corrected, .verilator = TB_EVERY) {
    rig_start(2, RIG_STREAM);
    rig_saturate(1);
    rig_settle();
    for (unsigned bit = 2; bit < 32 && bit <= tb_address_bits() - 12; bit++) {
        tb_write(SONDE_TRACE_TAIL, 1U << bit | 1);
        tb_wait(40);
        CHECK_EQ(tb_memory_totals()->write_beats * tb_params()->axi_data_width / 8, 2 * RIG_BLOCK);
    }
    tb_write(SONDE_TRACE_TAIL, 3);
    rig_settle();
    CHECK_EQ(rig_head(), 2 * RIG_BLOCK);
    tb_write(SONDE_TRACE_TAIL, 1);
    rig_settle();
    CHECK_EQ(rig_head(), 3 * RIG_BLOCK);
    abort_run();
}

TRACE_SCENARIO(index_outside_the_ring_becomes_zero, .verilator = TB_EVERY & ~TB_LARGE) {
    enum { BLOCKS = 5 };
    for (unsigned bit = 2; bit < 31 && bit < tb_address_bits() - 12; bit++) {
        rig_open(BLOCKS, RIG_STREAM);
        tb_write(SONDE_TRACE_INDEX, 1U << bit | 1);
        rig_flush();
        CHECK_EQ(tb_read(SONDE_TRACE_INDEX), 1);
        CHECK(dump_check_region(&rig)->flushed);
    }
}

static void fill_two_blocks(void) {
    rig_command(RIG_START);
    rig_saturate(1);
    TB_AWAIT(witness_answered() > RIG_BLOCK, RIG_PATIENCE);
    tb_drive_traffic(NULL);
    tb_wait_events();
    CHECK_OK(sonde_trace_stop(&rig));
}

// The stream begins just before the 4 GiB mark, and then just before the ring's far end.
TRACE_SCENARIO(ring_may_exceed_4_gib, .verilator = TB_DEFAULT | TB_LARGE,
               .applies = has_wide_addresses) {
    enum { FOUR_GIB = 1 << 20, BLOCKS = FOUR_GIB + 77 };
    static const uint32_t first_blocks[] = {FOUR_GIB - 1, BLOCKS - 1};
    for (unsigned i = 0; i < 2; i++) {
        rig_open_layout((struct sonde_layout){.bytes = (BLOCKS + 1024) * RIG_BLOCK,
                                              .trace_blocks = BLOCKS,
                                              .trace_first_block = first_blocks[i]});
        struct sonde_drain drain;
        dump_drain_begin(&drain, &rig);
        fill_two_blocks();
        CHECK_OK(sonde_drain_finish(&drain));
        CHECK_EQ(dump_check_drained(&drain)->events, witness_events());
        uint64_t second = (first_blocks[i] + 1) % BLOCKS;
        CHECK_EQ(*(uint32_t *)tb_memory_at(rig.region.trace_address + second * RIG_BLOCK, 4), 1);
    }
    if (tb_params()->axi_addr_width < 64) { // once is enough for a million sync records
        CHECK_EQ(dump_check_region(&rig)->events, witness_events());
    }
}

// Headers of one length in beats agree in bits 11:2, so no header can make up for a difference
// there.
TB_SCENARIO(driver_makes_a_ring_whose_laps_no_header_can_confuse, .verilator = TB_SMALL,
            .needs = TB_TRACE | TB_FORMAT_1 | TB_SET_WINDOW) {
    static const uint32_t multiples[] = {4096, 3 * 4096, 65536};
    tb_choose_format(SONDE_FORMAT_1);
    tb_control_max_delay(0);
    for (unsigned i = 0; i < 3 * 11; i++) {
        uint32_t asked = multiples[i / 11] - 5 + i % 11;
        rig_open_layout((struct sonde_layout){.bytes = (65536 + 64) * RIG_BLOCK,
                                              .trace_blocks = asked,
                                              .trace_first_block = asked - 1});
        uint32_t blocks = rig.region.trace_blocks;
        CHECK_EQ(blocks, i % 11 < 2 || i % 11 > 8 ? asked : multiples[i / 11] - 4);
        for (uint32_t block = 0; block < 4096; block++) {
            CHECK(((block ^ (block + blocks)) & 0xFFC) != 0);
        }
        CHECK_EQ(tb_read(SONDE_TRACE_BLOCKS), blocks);
        if (asked == 4096) {
            CHECK_OK(sonde_trace_start(&rig));
            rig_offer(0, 0, 1, 10);
            CHECK_EQ(rig_finish()->events, 10);
        }
    }
}

// Nothing is mapped there, so the bursts fail, but the scoreboard checks each address.
TB_SCENARIO(ring_addresses_carry_through_every_bit, .verilator = TB_NAMED,
            .needs = TB_TRACE | TB_SET_WINDOW | TB_RECORDER) {
    unsigned width = tb_params()->axi_addr_width;
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_open(4, RIG_RECORDER);
    tb_memory_guard(false);
    CHECK_OK(sonde_window_set(&rig, 0, (UINT64_MAX >> (64 - width)) - RIG_BLOCK + 1));
    for (unsigned bit = 13; bit < width; bit++) {
        // The index carries where it has the bits, and otherwise its sum with the base does.
        uint32_t index = bit < 12 + 31 ? (1U << (bit - 12)) - 1 : 0;
        uint64_t base = index != 0 ? 0 : (UINT64_C(1) << bit) - RIG_BLOCK;
        tb_write(SONDE_TRACE_BASE_LO, (uint32_t)base);
        tb_write(SONDE_TRACE_BASE_HI, (uint32_t)(base >> 32));
        tb_write(SONDE_TRACE_BLOCKS, index + 2);
        tb_write(SONDE_TRACE_INDEX, index);
        rig_command(RIG_CLEAR);
        witness_begin();
        fill_two_blocks();
        CHECK_OK(sonde_trace_wait(&rig));
        struct sonde_bus_error error;
        CHECK(sonde_bus_error_take(&rig, &error));
        CHECK_EQ(error.address, (UINT64_C(1) << bit) - RIG_BLOCK);
    }
}
