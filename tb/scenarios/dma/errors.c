// Malformed packets, and bus errors under the DMA.
#include "lab.h"

#include <string.h>

struct packet {
    uint32_t operation, first, count;
    uint64_t address;
    uint32_t period, slots;
};

static enum sonde_error run(unsigned fifo, struct packet p) {
    lab_post_words(fifo, (uint32_t[8]){p.operation, p.first | p.count << 16, (uint32_t)p.address,
                                       (uint32_t)(p.address >> 32), p.period, 1, p.slots});
    return sonde_fifo_wait(&lab.fifo[fifo]);
}

// It must touch no memory but its own slot, change no counter and arm no sampler.
static void check_refused(struct packet packet, enum sonde_error code) {
    unsigned fifo = tb_below(lab.fifos);
    struct tb_memory_totals before = *tb_memory_totals();
    code = lab.plain && packet.operation == LAB_LOAD ? SONDE_ERROR_BAD_OPERATION : code;
    packet.operation |= SONDE_WITH_CLEAR;
    enum sonde_error result = run(fifo, packet);
    CHECK_MSG(result == code,
              "packet {%#x, %u, %u, %#" PRIx64 ", %u, %u} completed with %d, not %d",
              packet.operation, packet.first, packet.count, packet.address, packet.period,
              packet.slots, result, code);
    CHECK_EQ(tb_memory_totals()->write_bursts, before.write_bursts);
    CHECK_RANGE(tb_memory_totals()->read_beats - before.read_beats, 1,
                256 / tb_params()->axi_data_width);
    CHECK_EQ(sonde_fifo_take_flags(&lab.fifo[fifo]), SONDE_FIFO_FAILED);
    CHECK_EQ(tb_read(FIFO_REG(fifo, STATUS)), 0);
    TB_COVER("completion_code_%d", code);
}

static void begin(void) {
    lab_begin();
    tb_memory_profile()->max_latency = tb_memory_profile()->min_latency = 0;
    tb_control_max_delay(0);
    lab_set(0, 42);
}

static void check_next_packet_runs(void) {
    CHECK_EQ(tb_read(SONDE_BUS_ERROR), 0);
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        CHECK_EQ(lab_copy(fifo, 0, 1, 0)->value[0], 42);
    }
}

TB_SCENARIO(unknown_operation_or_reserved_bit_is_refused, ON_NAMED, .icarus = TB_SMALL) {
    begin();
    struct packet packet = {0, 0, 1, lab.scratch, 2, 1};
    check_refused(packet, SONDE_ERROR_BAD_OPERATION);
    for (unsigned bit = 2; bit < 16; bit += bit == 7 ? 4 : 1) {
        packet.operation = (1 + bit % 3) | 1U << bit;
        check_refused(packet, SONDE_ERROR_BAD_OPERATION);
    }
    check_next_packet_runs();
}

TB_SCENARIO(range_past_the_counters_is_refused, ON_EVERY) {
    begin();
    const uint32_t ranges[][2] = {{0, 0},        {0, lab.counters + 1}, {1, lab.counters},
                                  {lab.last, 2}, {lab.counters, 1},     {0xFFFF, 1},
                                  {1, 0xFFFF},   {0x8000, 0x8001}};
    for (unsigned i = 0; i < 3 * COUNT_OF(ranges); i++) {
        check_refused(
            (struct packet){1 + i % 3, ranges[i / 3][0], ranges[i / 3][1], lab.scratch, 2, 1},
            SONDE_ERROR_BAD_RANGE);
    }
    for (uint32_t bit = lab.counters; bit <= 0x8000; bit *= 2) {
        check_refused((struct packet){LAB_COPY, bit, 1, lab.scratch, 2, 1}, SONDE_ERROR_BAD_RANGE);
        check_refused((struct packet){LAB_LOAD, 0, bit + 1, lab.scratch, 2, 1},
                      SONDE_ERROR_BAD_RANGE);
    }
    check_next_packet_runs();
}

TB_SCENARIO(unaligned_address_is_refused, ON_NAMED) {
    begin();
    for (unsigned i = 0; i < 12; i++) {
        check_refused((struct packet){1 + i % 3, 0, 1, lab.scratch + (1U << i / 3), 2, 1},
                      SONDE_ERROR_BAD_ALIGNMENT);
    }
    check_next_packet_runs();
}

TB_SCENARIO(short_period_or_impossible_ring_is_refused, ON_NAMED) {
    begin();
    for (uint32_t period = 0; period < 2; period++) {
        check_refused((struct packet){LAB_SAMPLE, 0, 1, lab.scratch, period, 1},
                      SONDE_ERROR_BAD_PERIOD);
    }
    check_refused((struct packet){LAB_SAMPLE, 0, 1, lab.scratch, 2, 0}, SONDE_ERROR_BAD_RING);
    for (unsigned bit = 16; bit < 32; bit++) {
        check_refused((struct packet){LAB_SAMPLE, 0, 1, lab.scratch, 2, 1U << bit | 1},
                      SONDE_ERROR_BAD_RING);
    }
    check_next_packet_runs();
}

TB_SCENARIO(period_of_any_one_bit_but_the_lowest_is_long_enough, ON_NAMED) {
    begin();
    for (unsigned bit = 1; bit < 32; bit++) {
        CHECK_OK(run(0, (struct packet){LAB_SAMPLE, 0, 1, lab.scratch, 1U << bit, 1}));
        CHECK_OK(sonde_sample_stop(&lab.fifo[0]));
    }
}

TB_SCENARIO(address_outside_the_window_is_refused, ON_EVERY) {
    begin();
    for (uint32_t operation = LAB_COPY; operation <= LAB_SAMPLE; operation++) {
        uint64_t far = lab.lowest != 0 ? 0 : 2 * lab.window_end;
        const uint64_t addresses[] = {lab.lowest - 16, lab.window_end, lab.window_end - 16, far,
                                      UINT64_MAX - 15};
        for (unsigned i = 0; i < COUNT_OF(addresses); i++) {
            check_refused((struct packet){operation, 0, 3, addresses[i], 2, 1},
                          SONDE_ERROR_BAD_ADDRESS);
        }
    }
    // Bits beyond the address bus count too.
    for (unsigned bit = tb_params()->fixed_window_pages != 0 ? tb_address_bits() : 21; bit < 64;
         bit++) {
        uint32_t operation = lab.plain ? LAB_COPY : LAB_COPY + bit % 3;
        check_refused((struct packet){operation, 0, 1, lab.scratch ^ (uint64_t)1 << bit, 2, 1},
                      SONDE_ERROR_BAD_ADDRESS);
    }
    check_next_packet_runs();
}

TB_SCENARIO(record_array_and_ring_may_end_with_the_window_and_no_later, ON_NAMED) {
    begin();
    for (unsigned trial = 0; trial < 18; trial++) {
        struct packet packet = {1 + trial % 3, 1, tb_between(1, trial < 9 ? 4 : lab.last), 0, 2, 1};
        uint64_t bytes = lab_record_bytes(packet.count);
        if (packet.operation == LAB_LOAD) {
            bytes -= 32;
        } else if (packet.operation == LAB_SAMPLE) {
            packet.slots = tb_between(1, (uint32_t)(LAB_SCRATCH_BYTES / bytes));
            bytes *= packet.slots;
        }
        packet.address = lab.window_end - bytes + 16;
        check_refused(packet, SONDE_ERROR_BAD_ADDRESS);
        packet.address -= 16;
        bool is_absent = lab.plain && packet.operation == LAB_LOAD;
        CHECK_ERROR(run(0, packet), is_absent ? SONDE_ERROR_BAD_OPERATION : SONDE_OK);
        CHECK_OK(sonde_sample_wait(&lab.fifo[0]));
        sonde_fifo_take_flags(&lab.fifo[0]);
    }
    check_next_packet_runs();
}

TB_SCENARIO(largest_ring_is_measured_without_overflow, ON_NAMED_WITH(TB_SET_WINDOW)) {
    begin();
    uint64_t bytes = 65535 * (uint64_t)lab_record_bytes(lab.counters);
    uint64_t pages = (bytes + LAB_PAGE - 1) / LAB_PAGE * LAB_PAGE;
    // The window grows away from the nearer end of the address space.
    bool upwards = lab.window < ((uint64_t)1 << (tb_params()->axi_addr_width - 1));
    uint64_t first = upwards ? lab.window : lab.window - pages;
    uint64_t end = upwards ? lab.window_end + pages : lab.window_end;
    CHECK_OK(sonde_window_set(&lab.sonde, first, end - first));
    struct packet packet = {LAB_SAMPLE, 0, lab.counters, end - bytes + 16, UINT32_MAX, 65535};
    check_refused(packet, SONDE_ERROR_BAD_ADDRESS);
    packet.address -= 16;
    CHECK_OK(run(0, packet));
}

TB_SCENARIO(first_fault_of_a_packet_gives_the_code, ON_NAMED) {
    begin();
    struct sonde_area ring = lab_ring(lab.scratch, 1, 1);
    CHECK_OK(sonde_sample_start(&lab.fifo[0],
                                &(struct sonde_sampling){.area = &ring, .period = UINT32_MAX}));
    struct packet packet = {LAB_SAMPLE | 0x800, 0, 0, lab.window_end + 8, 0, 0};
    tb_memory_fail(lab.fifo[0].address, 16 * (uint64_t)32, TB_READS, TB_SLVERR, 1);
    CHECK_ERROR(run(0, packet), SONDE_ERROR_FETCH);
    CHECK_ERROR(run(0, packet), SONDE_ERROR_BAD_OPERATION);
    packet.operation = LAB_SAMPLE;
    CHECK_ERROR(run(0, packet), SONDE_ERROR_BAD_RANGE);
    packet.count = 1;
    CHECK_ERROR(run(0, packet), SONDE_ERROR_BAD_ALIGNMENT);
    packet.address -= 8;
    CHECK_ERROR(run(0, packet), SONDE_ERROR_BAD_PERIOD);
    packet.period = 2;
    CHECK_ERROR(run(0, packet), SONDE_ERROR_BAD_RING);
    packet.slots = 1;
    CHECK_ERROR(run(0, packet), SONDE_ERROR_BUSY);
    CHECK_OK(sonde_sample_stop(&lab.fifo[0]));
    CHECK_ERROR(run(0, packet), SONDE_ERROR_BAD_ADDRESS);
}

static void check_latched(uint64_t low, uint64_t high, enum tb_response response,
                          enum sonde_bus_origin origin) {
    struct sonde_bus_error error;
    CHECK(sonde_bus_error_take(&lab.sonde, &error));
    CHECK_RANGE(error.address, low, high);
    CHECK_EQ(error.cause, response);
    CHECK_EQ(error.origin, origin);
    CHECK(!error.more);
}

TB_SCENARIO(error_on_any_beat_of_a_fetch_runs_nothing, ON_NAMED) {
    begin();
    for (unsigned word = 0; word < 8; word++) {
        struct sonde_fifo *fifo = &lab.fifo[word % lab.fifos];
        uint64_t slot = fifo->address + 32 * (uint64_t)(fifo->submitted & fifo->slot_mask);
        enum tb_response response = word % 2 != 0 ? TB_SLVERR : TB_DECERR;
        uint64_t writes = tb_memory_totals()->write_bursts;
        tb_memory_fail(slot + 4 * (uint64_t)word, 4, TB_READS, response, 1);
        uint32_t operation = LAB_SAMPLE | SONDE_WITH_CLEAR | SONDE_WITH_IRQ;
        CHECK_EQ(run(fifo->index, (struct packet){operation, 0, 1, lab.scratch, 2, 1}),
                 SONDE_ERROR_FETCH);
        CHECK_EQ(tb_read(FIFO_REG(fifo->index, FLAGS)), SONDE_FIFO_FLAGS_FAILED_MASK);
        check_latched(slot, slot, response, SONDE_BUS_DMA_READ);
        CHECK_EQ(tb_read(FIFO_REG(fifo->index, STATUS)), 0);
        CHECK_EQ(tb_memory_totals()->write_bursts, writes);
    }
    check_next_packet_runs();
}

TB_SCENARIO(error_on_any_value_of_a_load_changes_no_counter, ON_EVERY_WITH(TB_FULL_COUNTERS)) {
    begin();
    uint64_t array = lab.scratch + LAB_PAGE - 16;
    uint64_t bytes = 8 * (uint64_t)lab.counters;
    const uint64_t failing[] = {0, 12, 16, bytes / 2, bytes - 4};
    memset(lab_words(array, bytes), 0x5A, bytes);
    lab_copy(0, 0, 1, 0);
    for (unsigned i = 0; i < COUNT_OF(failing); i++) {
        tb_memory_fail(array + failing[i], 4, TB_READS, TB_DECERR, 1);
        CHECK_ERROR(run(0, (struct packet){LAB_LOAD, 0, lab.counters, array, 0, 0}),
                    SONDE_ERROR_READ);
        check_latched(failing[i] < 16 ? array : array + 16, array + failing[i], TB_DECERR,
                      SONDE_BUS_DMA_READ);
        const struct lab_record *record = lab_copy(0, 0, lab.counters, 0);
        CHECK(!record->head.loaded);
        for (unsigned c = 0; c < lab.counters; c++) {
            CHECK_EQ(record->value[c], c == 0 ? 42 : 0);
        }
    }
    CHECK_OK(run(0, (struct packet){LAB_LOAD, 0, lab.counters, array, 0, 0}));
    CHECK_EQ(lab_value(lab.last), 0x5A5A5A5A5A5A5A5A);
}

// The copies around it are in flight with it, and must keep their own codes.
TB_SCENARIO(error_on_any_burst_of_a_record_fails_that_copy_alone, ON_EVERY) {
    begin();
    struct sonde_fifo *fifo = &lab.fifo[lab.fifos - 1];
    uint64_t record = lab.scratch + LAB_PAGE - 16;
    const uint64_t failing[] = {0, 16, lab_record_bytes(lab.counters) - 4};
    for (unsigned i = 0; i < COUNT_OF(failing); i++) {
        uint32_t number = fifo->submitted;
        tb_memory_fail(record + failing[i], 4, TB_WRITES, TB_SLVERR, 1);
        tb_memory_stall(TB_B, 3 * (uint64_t)lab.patience);
        lab_post_copy(fifo->index, (struct sonde_transfer){.count = 1, .address = lab.scratch});
        lab_post_copy(fifo->index,
                      (struct sonde_transfer){.count = lab.counters, .address = record});
        lab_post_copy(fifo->index,
                      (struct sonde_transfer){.count = 1, .address = lab.scratch + 64});
        CHECK_OK(sonde_fifo_wait(fifo));
        CHECK_OK(sonde_fifo_result(fifo, number));
        CHECK_ERROR(sonde_fifo_result(fifo, number + 1), SONDE_ERROR_WRITE);
        CHECK_EQ(sonde_fifo_take_flags(fifo), SONDE_FIFO_FAILED);
        check_latched(i == 0 ? record : record + 16, record + failing[i], TB_SLVERR,
                      SONDE_BUS_DMA_WRITE);
    }
    check_next_packet_runs();
}
