// Counts that take long to reach their upper bits, mostly in the build that simulates fastest.
#include "lab.h"

static bool is_least(const struct sonde_model_params *params) {
    return params->counters == 4 && params->injection_fifos == 1;
}

#define ON_LEAST ON_EVERY, .applies = is_least, .max_cycles = 5000000

static struct lab_record record;

static enum sonde_error read_sample(void) {
    return sonde_sample_read(&lab.fifo[0], &record.head, record.value, 1);
}

// Malformed packets are the quickest to run.
TB_SCENARIO(packet_numbers_wrap_after_16_bits, ON_LEAST) {
    lab_begin_with(128);
    *tb_memory_profile() = tb_memory_fixed(0);
    struct sonde_fifo *ring = &lab.fifo[0];
    while (ring->submitted < 0xFFFF) {
        ring->submitted += ring->submitted == 0 ? 127 : 128;
        tb_write(FIFO_REG(0, DOORBELL), ring->submitted);
        CHECK_ERROR(sonde_fifo_wait(ring), SONDE_ERROR_BAD_OPERATION);
    }
    CHECK_EQ(lab_copy(0, 0, 1, 0)->head.sequence, 0xFFFF);
    CHECK_EQ(lab_copy(0, 0, 1, 0)->head.sequence, 0);
    CHECK_EQ(tb_read(FIFO_REG(0, DONE)), 1);
}

TB_SCENARIO(sampler_passes_65536_records_with_a_slow_reader, ON_LEAST) {
    enum { SLOTS = 20001, RECORDS = 0x10010 };
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    tb_control_max_delay(0);
    struct sonde_area ring = lab_ring(lab.scratch, 1, SLOTS);
    struct sonde_sampling sampling = {.area = &ring, .period = 2, .records = RECORDS};
    CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
    while (tb_read(FIFO_REG(0, SAMPLE_HEAD)) < SLOTS) {
        tb_wait(1000);
    }
    tb_wait(1000);
    CHECK_EQ(tb_read(FIFO_REG(0, SAMPLE_HEAD)), SLOTS);
    for (unsigned n = 0; n < RECORDS; n++) {
        enum sonde_error error;
        while ((error = read_sample()) == SONDE_ERROR_PENDING) {
        }
        CHECK_OK(error);
        CHECK_EQ(record.head.sequence, n);
    }
    CHECK_EQ(tb_read(FIFO_REG(0, STATUS)), 0);
    CHECK_EQ(tb_read(FIFO_REG(0, SAMPLE_HEAD)), RECORDS);
}

TB_SCENARIO(long_period_and_many_missed_ticks_are_exact, ON_LEAST) {
    enum { CYCLES = 0x25555 };
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    struct sonde_area ring = lab_ring(lab.scratch, 1, 1);
    for (unsigned slow = 0; slow < 2; slow++) {
        struct sonde_sampling sampling = {.area = &ring, .period = slow ? CYCLES : 2, .records = 2};
        CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
        tb_wait(CYCLES + 100);
        CHECK_OK(read_sample());
        uint64_t first_time = record.head.time;
        CHECK_OK(sonde_sample_wait(&lab.fifo[0]));
        CHECK_OK(read_sample());
        uint64_t elapsed = record.head.time - first_time;
        if (slow) {
            CHECK(elapsed == CYCLES && record.head.missed == 0);
        } else {
            CHECK_RANGE(1 + record.head.missed, elapsed / 2 - 4, elapsed / 2 + 4);
        }
    }
}

TB_SCENARIO(generation_counts_through_all_its_bits, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_FULL_COUNTERS, .max_cycles = 5000000) {
    lab_begin();
    tb_control_max_delay(0);
    for (uint32_t loads = 1; loads <= 4096; loads++) {
        tb_write(COUNTER_REG(1, VALUE_HI), loads);
        if (loads % 63 == 0 || loads == 4096) {
            CHECK_EQ(tb_read(COUNTER_REG(1, FLAGS)),
                     loads % 4096 << SONDE_COUNTER_FLAGS_GENERATION_LSB);
        }
    }
}
