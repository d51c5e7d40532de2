// Injection FIFOs: their rings, their order and fairness, interrupts, stopping and restarting.
#include "lab.h"

#include <string.h>

static struct lab_record record;

static bool has_several_fifos(const struct sonde_model_params *params) {
    return params->injection_fifos > 1;
}

static uint64_t place(unsigned fifo, unsigned packet) {
    return lab.scratch + 64 * (uint64_t)(512 * fifo + packet);
}

static void write_copy(unsigned fifo, unsigned number, uint32_t options) {
    struct sonde_fifo *ring = &lab.fifo[fifo];
    uint32_t words[4] = {LAB_COPY | options | number << 16, 1U << 16, (uint32_t)place(fifo, number),
                         (uint32_t)(place(fifo, number) >> 32)};
    memcpy(lab_words(ring->address + 32 * (uint64_t)(number & ring->slot_mask), 16), words, 16);
}

// Many packets with one doorbell.
static void submit(unsigned fifo, unsigned packets) {
    for (unsigned i = 0; i < packets; i++) {
        write_copy(fifo, lab.fifo[fifo].submitted++, 0);
    }
    tb_write(FIFO_REG(fifo, DOORBELL), lab.fifo[fifo].submitted);
}

static uint64_t time_of_packet(unsigned fifo, unsigned number) {
    lab_read(place(fifo, number), &record);
    CHECK(record.head.tag == number && record.head.sequence == number && record.head.fifo == fifo);
    return record.head.time;
}

TB_SCENARIO(fifo_of_each_size_fills_wraps_and_keeps_order, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS) {
    for (unsigned slots = 1; slots <= 128; slots *= 2) {
        lab_begin_with(slots);
        unsigned fifo = slots / 2 % lab.fifos;
        struct sonde_fifo *ring = &lab.fifo[fifo];
        tb_memory_permit(lab.window, lab.scratch - lab.window, TB_NO_ACCESS);
        tb_memory_permit(ring->address, 32 * (uint64_t)slots, TB_READS);
        submit(fifo, 1);
        CHECK_OK(sonde_fifo_wait(ring));
        tb_memory_stall(TB_AR, UINT32_MAX);
        submit(fifo, slots);
        CHECK_ERROR(sonde_inject(ring, &(struct sonde_packet){{0}}), SONDE_ERROR_FULL);
        tb_memory_stall(TB_AR, 0);
        CHECK_OK(sonde_fifo_wait(ring));
        for (unsigned number = 1; number <= slots; number++) {
            CHECK(time_of_packet(fifo, number) > time_of_packet(fifo, number - 1));
            CHECK_OK(sonde_fifo_result(ring, number));
        }
        CHECK_OK(sonde_halt(&lab.sonde));
    }
}

TB_SCENARIO(each_of_128_packets_keeps_its_own_code, ON_NAMED) {
    const uint32_t packets[][8] = {
        {0}, {LAB_COPY}, {LAB_COPY, 1U << 16, 8}, {LAB_SAMPLE, 1U << 16}};
    uint8_t kinds[8][128];
    lab_begin_with(128);
    *tb_memory_profile() = tb_memory_fixed(0);
    tb_control_max_delay(0);
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        for (unsigned number = 0; number < 128; number++) {
            kinds[fifo][number] = (uint8_t)tb_below(4);
            lab_post_words(fifo, packets[kinds[fifo][number]]);
        }
        sonde_fifo_wait(&lab.fifo[fifo]);
    }
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        for (unsigned number = 0; number < 128; number++) {
            CHECK_EQ(sonde_fifo_result(&lab.fifo[fifo], number),
                     SONDE_ERROR_BAD_OPERATION + kinds[fifo][number]);
        }
    }
}

TB_SCENARIO(fifos_take_turns, ON_EVERY, .applies = has_several_fifos) {
    enum { PACKETS = 5 };
    lab_begin();
    tb_memory_stall(TB_AR, UINT32_MAX);
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        submit(fifo, PACKETS);
    }
    tb_memory_stall(TB_AR, 0);
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        CHECK_OK(sonde_fifo_wait(&lab.fifo[fifo]));
    }
    for (unsigned number = 1; number < PACKETS; number++) {
        for (unsigned pair = 0; pair < lab.fifos * lab.fifos; pair++) {
            CHECK(time_of_packet(pair / lab.fifos, number) >
                  time_of_packet(pair % lab.fifos, number - 1));
        }
    }
}

static void copy_and_load_own_counters(void *context) {
    unsigned fifo = ((struct sonde_fifo *)context)->index;
    for (unsigned trial = 0; trial < lab_trials(12000, 4 * lab.fifos); trial++) {
        uint64_t values[3] = {tb_random(), tb_random(), tb_random()};
        lab_load(fifo, 3 * fifo, 3, values);
        const struct lab_record *copy = lab_copy(fifo, 3 * fifo, 3, SONDE_WITH_CLEAR);
        CHECK(memcmp(copy->value, values, sizeof values) == 0);
        lab_post_words(fifo, (uint32_t[8]){LAB_COPY});
        CHECK_ERROR(sonde_fifo_wait(&lab.fifo[fifo]), SONDE_ERROR_BAD_RANGE);
    }
}

TB_SCENARIO(cores_use_their_own_fifos_without_a_lock, ON_NAMED, .applies = has_several_fifos) {
    struct tb_core *cores[8];
    lab_begin();
    unsigned fifos = lab.fifos;
    for (unsigned fifo = 0; fifo < fifos; fifo++) {
        cores[fifo] = tb_spawn(copy_and_load_own_counters, &lab.fifo[fifo]);
    }
    for (unsigned fifo = 0; fifo < fifos; fifo++) {
        tb_join(cores[fifo]);
    }
}

static void check_interrupts(unsigned fifo_irq, bool irq) {
    tb_wait(3);
    CHECK_EQ(tb_outputs()->fifo_irq, fifo_irq);
    CHECK_EQ(tb_outputs()->irq, irq);
    CHECK_EQ(sonde_irq_pending(&lab.sonde), fifo_irq * SONDE_ON_FIFO0);
}

// Sets all five flags, then lets each in turn raise the interrupt and clears it.
TB_SCENARIO(each_fifo_flag_raises_only_its_own_interrupt, ON_NAMED) {
    lab_begin();
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        struct sonde_fifo *ring = &lab.fifo[fifo];
        lab_copy(fifo, 0, 1, 0);
        CHECK_EQ(tb_read(FIFO_REG(fifo, FLAGS)), 0);
        lab_post_words(fifo, (uint32_t[8]){SONDE_WITH_IRQ});
        struct sonde_area area = lab_ring(lab.scratch, 1, 2);
        tb_memory_fail(area.address, 16, TB_WRITES, TB_SLVERR, 1);
        CHECK_OK(sonde_sample_start(
            ring, &(struct sonde_sampling){.area = &area, .period = 2, .records = 2}));
        CHECK_OK(sonde_sample_wait(ring));
        tb_write(SONDE_BUS_ERROR, SONDE_BUS_ERROR_VALID_MASK);

        uint32_t others = ((1U << lab.fifos) - 1 - (1U << fifo)) * SONDE_ON_FIFO0;
        for (uint32_t flag = 1; flag <= SONDE_FIFO_SAMPLE_LOST; flag *= 2) {
            CHECK_EQ(tb_read(FIFO_REG(fifo, FLAGS)), 32 - flag);
            CHECK_OK(sonde_fifo_irq_enable(ring, flag - 1));
            check_interrupts(0, false);
            CHECK_OK(sonde_fifo_irq_enable(ring, flag));
            CHECK_OK(sonde_irq_enable(&lab.sonde, others | 7));
            check_interrupts(1U << fifo, false);
            CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_FIFO0 << fifo));
            check_interrupts(1U << fifo, true);
            tb_write(FIFO_REG(fifo, FLAGS), flag);
            check_interrupts(0, false);
        }
    }
}

TB_SCENARIO(restart_with_responses_outstanding_credits_nothing_to_the_new_job, ON_NAMED) {
    const unsigned channels[] = {TB_B, TB_W, TB_AW, TB_R, TB_AR};
    lab_begin();
    unsigned fifo = lab.fifos - 1;
    struct sonde_fifo *ring = &lab.fifo[fifo];
    for (unsigned i = 0; i < COUNT_OF(channels); i++) {
        tb_memory_stall(channels[i], UINT32_MAX);
        submit(fifo, 8);
        tb_wait(lab.patience + 100);
        tb_write(FIFO_REG(fifo, CONTROL), 0);
        CHECK_EQ(tb_read(FIFO_REG(fifo, STATUS)), SONDE_FIFO_STATUS_BUSY_MASK);
        CHECK_EQ(tb_try_write(FIFO_REG(fifo, CONTROL), 1), TB_SLVERR);
        CHECK_EQ(tb_try_write(FIFO_REG(fifo, BASE_LO), 0), TB_SLVERR);
        CHECK_EQ(tb_try_write(FIFO_REG(fifo, BASE_HI), 0), TB_SLVERR);
        CHECK_EQ(tb_try_write(FIFO_REG(fifo, SIZE), 0), TB_SLVERR);
        CHECK_ERROR(sonde_fifo_open(ring, &lab.sonde, fifo), SONDE_ERROR_BUSY);
        tb_memory_stall(channels[i], 0);
        CHECK_OK(sonde_fifo_close(ring));

        struct tb_memory_totals before = *tb_memory_totals();
        CHECK_EQ(before.reads_in_flight + before.writes_in_flight, 0);
        uint32_t done = tb_read(FIFO_REG(fifo, DONE));
        CHECK_RANGE(done, 1, 8);
        time_of_packet(fifo, done - 1);
        CHECK_OK(sonde_fifo_open(ring, &lab.sonde, fifo));
        tb_wait(lab.patience);
        CHECK_EQ(tb_read(FIFO_REG(fifo, DONE)) | tb_read(FIFO_REG(fifo, DOORBELL)), 0);
        CHECK_EQ(tb_memory_totals()->read_bursts, before.read_bursts);
        CHECK_EQ(tb_memory_totals()->write_bursts, before.write_bursts);
    }
    lab_copy(fifo, 0, 1, 0);
}

// Whichever cycle the stop meets, BUSY must cover all that the FIFO still does.
TB_SCENARIO(fifo_is_quiet_once_closed_in_any_cycle, ON_NAMED) {
    lab_begin();
    tb_control_max_delay(0);
    for (unsigned delay = 0; delay < lab_trials(20000, 4); delay++) {
        *tb_memory_profile() = tb_memory_fixed(delay % 2 * 5);
        submit(0, 4);
        tb_wait(delay / 2);
        CHECK_OK(sonde_fifo_close(&lab.fifo[0]));
        struct tb_memory_totals before = *tb_memory_totals();
        CHECK_EQ(before.reads_in_flight + before.writes_in_flight, 0);
        CHECK_OK(sonde_fifo_open(&lab.fifo[0], &lab.sonde, 0));
        tb_wait(20);
        CHECK_EQ(tb_read(FIFO_REG(0, DONE)), 0);
        CHECK_EQ(tb_memory_totals()->read_bursts, before.read_bursts);
        CHECK_EQ(tb_memory_totals()->write_bursts, before.write_bursts);
    }
}

TB_SCENARIO(enabling_an_enabled_fifo_keeps_its_counts, ON_NAMED) {
    lab_begin();
    lab_copy(0, 0, 1, 0);
    tb_write(FIFO_REG(0, CONTROL), 1);
    CHECK_EQ(tb_read(FIFO_REG(0, DONE)), 1);
    CHECK_EQ(tb_read(FIFO_REG(0, DOORBELL)), 1);
    lab_copy(0, 0, 1, 0);
}

TB_SCENARIO(runaway_doorbell_stays_in_its_ring_and_can_be_stopped, ON_NAMED) {
    lab_begin_with(4);
    struct sonde_fifo *ring = &lab.fifo[0];
    // A base that is not aligned to the ring's size loses its low bits.
    tb_write(FIFO_REG(0, CONTROL), 0);
    tb_write(FIFO_REG(0, BASE_LO), (uint32_t)ring->address + 3 * 32);
    tb_write(FIFO_REG(0, CONTROL), 1);
    tb_memory_permit(lab.window, lab.window_end - lab.window, TB_NO_ACCESS);
    tb_memory_permit(ring->address, 4 * (uint64_t)32, TB_READS);
    tb_memory_permit(place(0, 0), 4 * (uint64_t)64, TB_WRITES);
    submit(0, 4);
    CHECK_OK(sonde_fifo_wait(ring));
    time_of_packet(0, 0);
    tb_write(FIFO_REG(0, DOORBELL), 3); // behind FIFO_DONE, so 65,535 packets ahead
    while (tb_read(FIFO_REG(0, DONE)) < 12) {
        tb_wait(20);
    }
    CHECK_OK(sonde_fifo_close(ring));
    TB_AWAIT(tb_outputs()->idle, 10);
}
