// The memory and the watchdog must be as hostile as the other scenarios assume.
#include "tb.h"

#include <string.h>

enum { OLD = 0xEE, COPIES = 60 };

static struct sonde sonde;
static struct sonde_fifo fifo;
static struct sonde_area area = {.use = SONDE_FOR_COPIES, .slots = 1};
static struct sonde_packet packet;
static uint8_t *record;

// The counters stay zero, so that no byte of their values is OLD.
static void prepare(void) {
    area.counters = tb_params()->counters;
    tb_open(&sonde, &(struct sonde_layout){.fifo_slots = 2, .areas = &area, .area_count = 1});
    CHECK_OK(sonde_fifo_open(&fifo, &sonde, 0));
    const struct sonde_transfer copy = {.count = area.counters, .address = area.address};
    CHECK_OK(sonde_prepare_copy(&sonde, &copy, &packet));
    record = tb_memory_at(area.address, area.stride);
}

static enum sonde_error copy(void) {
    memset(record, OLD, area.stride);
    CHECK_OK(sonde_inject(&fifo, &packet));
    return sonde_fifo_wait(&fifo);
}

static unsigned old_bytes(unsigned counter) {
    unsigned old = 0;
    for (unsigned i = 0; i < 8; i++) {
        old += record[SONDE_VALUES_OFFSET + 8 * counter + i] == OLD;
    }
    return old;
}

static void note_reordering(void *seen, const struct tb_pins *pins) {
    (void)pins;
    *(bool *)seen |= old_bytes(0) == 8 && old_bytes(1) == 0;
}

TB_SCENARIO(memory_shows_beats_out_of_order_and_all_by_the_response, .verilator = TB_SMALL) {
    prepare();
    static bool reordered;
    tb_observe(note_reordering, &reordered);
    tb_memory_profile()->min_latency = tb_memory_profile()->max_latency = 100;
    for (unsigned i = 0; i < COPIES; i++) {
        CHECK_OK(copy());
        for (unsigned counter = 0; counter < area.counters; counter++) {
            CHECK_EQ(old_bytes(counter), 0);
        }
    }
    CHECK(reordered);
}

TB_SCENARIO(failed_write_leaves_any_mix_of_old_and_new_bytes, .verilator = TB_SMALL) {
    prepare();
    tb_memory_fail(area.address, area.stride, TB_WRITES, TB_SLVERR, UINT32_MAX);
    unsigned counts_seen = 0;
    for (unsigned i = 0; i < COPIES; i++) {
        CHECK_ERROR(copy(), SONDE_ERROR_WRITE);
        counts_seen |= 1U << old_bytes(0);
    }
    CHECK_MSG((counts_seen & 0x101) == 0x101, "never all old, or never all new");
    CHECK_MSG((counts_seen & 0xEE) != 0, "never a mix within a beat");
}

struct delays {
    uint64_t read_asked, write_sent, read, write;
};

static void note_delays(void *context, const struct tb_pins *pins) {
    struct delays *d = context;
    if (pins->in->m_axi_rvalid && d->read == 0) {
        d->read = pins->cycle - d->read_asked;
    }
    d->write = pins->in->m_axi_bvalid ? pins->cycle - d->write_sent : d->write;
    d->read_asked = pins->out->m_axi_arvalid ? pins->cycle : d->read_asked;
    d->write_sent =
        pins->out->m_axi_wvalid || pins->out->m_axi_awvalid ? pins->cycle : d->write_sent;
    CHECK(pins->in->m_axi_awready && pins->in->m_axi_wready && pins->in->m_axi_arready);
}

TB_SCENARIO(fixed_memory_is_always_ready_and_late_by_its_latency, .verilator = TB_DEFAULT) {
    *tb_memory_profile() = tb_memory_fixed(0);
    prepare();
    static struct delays delays;
    tb_observe(note_delays, &delays);
    for (unsigned latency = 0; latency <= 64; latency += 64) {
        *tb_memory_profile() = tb_memory_fixed(latency);
        delays = (struct delays){0};
        CHECK_OK(copy());
        CHECK_EQ(delays.read, 1 + latency);
        CHECK_EQ(delays.write, 1 + latency);
    }
}

TB_SCENARIO(guard_catches_one_forbidden_byte, .verilator = TB_SMALL) {
    prepare();
    CHECK_OK(copy());
    tb_memory_permit(area.address + area.stride - 1, 1, TB_READS);
    tb_expect_failure("the guard saw a write");
    copy();
}

TB_SCENARIO(watchdog_ends_a_scenario_that_hangs, .verilator = TB_SMALL, .max_cycles = 100) {
    tb_wait(99);
    tb_expect_failure("watchdog");
    tb_wait(3);
}
