// The control port's handshakes, refused writes, and flags that are set as they are cleared.
#include "lab.h"

static unsigned requests[2], responses[2]; // reads, writes

static void count_handshakes(void *context, const struct tb_pins *pins) {
    (void)context;
    requests[0] += pins->in->s_axil_arvalid && pins->out->s_axil_arready;
    requests[1] += pins->in->s_axil_awvalid && pins->out->s_axil_awready;
    responses[0] += pins->in->s_axil_rready && pins->out->s_axil_rvalid;
    responses[1] += pins->in->s_axil_bready && pins->out->s_axil_bvalid;
}

static void check_one_response_a_request(void) {
    tb_wait(20);
    CHECK(requests[0] != 0 && requests[1] != 0);
    CHECK_EQ(responses[0], requests[0]);
    CHECK_EQ(responses[1], requests[1]);
}

// The protocol checker holds a stalled response to its first value, which the time would not be.
TB_SCENARIO(control_port_takes_data_before_address_and_stalled_responses, .verilator = TB_NAMED,
            .icarus = TB_SMALL) {
    const unsigned delays[] = {0, 1, 2, 9};
    tb_wait(1);
    tb_observe(count_handshakes, NULL);
    for (unsigned i = 0; i < 64; i++) {
        struct tb_access_delays delay = {delays[i % 4], delays[i / 4 % 4], delays[i / 16]};
        // The low two address bits mean nothing.
        struct tb_access write = {.write = true,
                                  .address = SONDE_RUN_ID + tb_below(4),
                                  .data = (uint32_t)tb_random(),
                                  .strobes = 0xF,
                                  .delays = &delay};
        struct tb_access read = {.address = SONDE_RUN_ID + tb_below(4), .delays = &delay};
        struct tb_access time = {.address = SONDE_TIME_LO, .delays = &delay};
        tb_access(&write);
        tb_access(&read);
        tb_access(&time);
        CHECK(write.response == TB_OKAY && read.response == TB_OKAY);
        CHECK_EQ(read.data, write.data);
        CHECK_RANGE(time.data, lab_time_of(time.requested), lab_time_of(time.answered));
    }
    check_one_response_a_request();
}

enum { UNMAPPED = 0xFF8 };

static bool others_go_on = true;

static void keep_reading(void *context) {
    while (others_go_on) {
        uint32_t data;
        CHECK_EQ(tb_read(SONDE_ID), SONDE_ID_RESET);
        CHECK_EQ(tb_try_read(UNMAPPED, &data), TB_SLVERR);
        ++*(unsigned *)context;
    }
}

static void keep_writing(void *context) {
    while (others_go_on) {
        tb_write(SONDE_RUN_ID, *(unsigned *)context);
        CHECK_EQ(tb_try_write(UNMAPPED, 0), TB_SLVERR);
        ++*(unsigned *)context;
    }
}

TB_SCENARIO(reads_and_writes_of_several_cores_take_turns, .verilator = TB_NAMED) {
    unsigned rounds[4] = {0};
    struct tb_core *cores[4];
    tb_wait(1);
    tb_observe(count_handshakes, NULL);
    tb_control_max_delay(0);
    for (unsigned i = 0; i < 4; i++) {
        cores[i] = tb_spawn(i < 2 ? keep_reading : keep_writing, &rounds[i]);
    }
    tb_wait(1000);
    CHECK(rounds[0] > 5);
    CHECK_RANGE(rounds[0] + rounds[1], rounds[2] + rounds[3] - 2, rounds[2] + rounds[3] + 2);
    tb_control_max_delay(12);
    tb_wait(2000);
    others_go_on = false;
    for (unsigned i = 0; i < 4; i++) {
        tb_join(cores[i]);
    }
    check_one_response_a_request();
}

static void check_refused(uint32_t address, uint32_t data) {
    uint32_t before = tb_read(address);
    CHECK_MSG(tb_try_write(address, data) == TB_SLVERR, "%#x takes %#x", address, data);
    CHECK_EQ(tb_read(address), before);
}

TB_SCENARIO(line_beyond_the_counters_own_is_refused, ON_EVERY) {
    lab_probe();
    for (unsigned line = 0; line < 16; line++) {
        uint32_t config = line << SONDE_COUNTER_CONFIG_LINE_LSB | (line + 1) % 8;
        if (line < tb_params()->events_per_counter) {
            tb_write(COUNTER_REG(lab.last, CONFIG), config);
            CHECK_EQ(tb_read(COUNTER_REG(lab.last, CONFIG)), config);
        } else {
            check_refused(COUNTER_REG(lab.last, CONFIG), config);
        }
    }
}

TB_SCENARIO(fifo_refuses_its_settings_while_enabled_and_its_doorbell_while_not, ON_NAMED) {
    lab_begin();
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        check_refused(FIFO_REG(fifo, BASE_LO), ~(uint32_t)lab.fifo[fifo].address);
        check_refused(FIFO_REG(fifo, BASE_HI), ~(uint32_t)(lab.fifo[fifo].address >> 32));
        check_refused(FIFO_REG(fifo, SIZE), 1);
        lab_copy(fifo, 0, 1, 0);
        CHECK_OK(sonde_fifo_close(&lab.fifo[fifo]));
        check_refused(FIFO_REG(fifo, DOORBELL), 2);
        CHECK_EQ(tb_read(FIFO_REG(fifo, CODE)), 1);
        CHECK_OK(sonde_fifo_open(&lab.fifo[fifo], &lab.sonde, fifo));
        CHECK_EQ(tb_read(FIFO_REG(fifo, CODE)), 0);
    }
}

static bool irq_was_high;

static void note_irq(void *context, const struct tb_pins *pins) {
    (void)context;
    irq_was_high |= pins->out->irq;
}

// The clearing write moves a cycle at a time across the event that sets the flag. Wherever it
// falls, the flag must be set for at least a cycle, and so raise the interrupt.
static void race(void (*provoke)(void), uint32_t address, uint32_t flag) {
    *tb_memory_profile() = tb_memory_fixed(8);
    tb_control_max_delay(0);
    tb_observe(note_irq, NULL);
    unsigned kept = 0, cleared = 0;
    for (unsigned delay = 0; cleared < 3; delay++) {
        irq_was_high = false;
        provoke();
        tb_wait(delay);
        tb_write(address, flag);
        TB_AWAIT(irq_was_high, lab.patience + 100);
        tb_wait(8);
        ++*((tb_read(address) & flag) != 0 ? &kept : &cleared);
        tb_write(address, flag);
        TB_AWAIT(tb_outputs()->idle && !tb_outputs()->irq, lab.patience + 100);
    }
    CHECK(kept != 0);
}

static void fail_a_packet(void) {
    lab_post_words(0, (uint32_t[8]){SONDE_WITH_IRQ});
}

TB_SCENARIO(fifo_flag_survives_a_clear_in_the_cycle_that_sets_it, ON_NAMED) {
    lab_begin();
    CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_FIFO0));
    for (uint32_t flag = SONDE_FIFO_COMPLETED; flag <= SONDE_FIFO_FAILED; flag++) {
        sonde_fifo_take_flags(&lab.fifo[0]);
        CHECK_OK(sonde_fifo_irq_enable(&lab.fifo[0], flag));
        race(fail_a_packet, FIFO_REG(0, FLAGS), flag);
        tb_unobserve(note_irq, NULL);
    }
}

static void fail_a_fetch(void) {
    tb_memory_fail(lab.window, lab.scratch - lab.window, TB_READS, TB_SLVERR, 1);
    fail_a_packet();
}

TB_SCENARIO(bus_error_survives_a_clear_in_the_cycle_that_sets_it, ON_NAMED) {
    lab_begin();
    CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_BUS_ERROR));
    race(fail_a_fetch, SONDE_BUS_ERROR, SONDE_BUS_ERROR_VALID_MASK);
}

static void flush_the_trace(void) {
    CHECK_OK(sonde_trace_flush(&lab.sonde));
}

TB_SCENARIO(trace_flag_survives_a_clear_in_the_cycle_that_sets_it, .verilator = TB_SMALL,
            .needs = TB_TRACE) {
    lab_begin();
    tb_write(SONDE_TRACE_MODE, SONDE_TRACE_MODE_RECORDER_MASK);
    CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_TRACE));
    CHECK_OK(sonde_trace_irq_enable(&lab.sonde, SONDE_TRACE_FLUSHED));
    lab.patience = 1000;
    race(flush_the_trace, SONDE_TRACE_FLAGS, SONDE_TRACE_FLUSHED);
}
