// The scoreboard must be able to fail. Each test gives a second scoreboard the pins of a sound run
// with one thing changed, and passes only if it objects for the right reason.
#include "rig.h"

// Changes this cycle's pins, and returns true once it has done its damage.
typedef bool tampering(struct sonde_inputs *in, struct sonde_outputs *out);

static struct {
    struct scoreboard *scoreboard;
    tampering *tamper;
    struct sonde_inputs in;
    struct sonde_outputs out;
} second;

static void observe(void *unused, const struct tb_pins *pins) {
    (void)unused;
    second.in = *pins->in;
    second.out = *pins->out;
    if (second.tamper != NULL && second.tamper(&second.in, &second.out)) {
        second.tamper = NULL;
    }
    scoreboard_observe(second.scoreboard, &(struct tb_pins){pins->cycle, &second.in, &second.out});
}

static void work(struct sonde_fifo *fifo) {
    struct sonde_packet packet;
    uint64_t value = 0;
    rig_offer(0, 0, 1, 2);
    rig_offer(0, 0, 15, 1);
    rig_flush();
    CHECK_OK(sonde_counter_read(&rig, 0, &value));
    CHECK_OK(sonde_prepare_copy(
        &rig, &(struct sonde_transfer){.count = 2, .address = rig_copies.address}, &packet));
    CHECK_OK(sonde_inject(fifo, &packet));
    CHECK_OK(sonde_fifo_wait(fifo));
}

static void run(tampering *tamper, const char *objection) {
    struct sonde_fifo fifo;
    second.scoreboard = scoreboard_open(tb_params());
    tb_observe(observe, NULL);
    tb_reset(1);
    rig_start(RIG_ROOMY, RIG_STREAM);
    CHECK_OK(sonde_counter_configure(&rig, 0, 0, SONDE_MODE_SUM));
    CHECK_OK(sonde_counters_start(&rig));
    CHECK_OK(sonde_fifo_open(&fifo, &rig, 0));
    work(&fifo);
    second.tamper = tamper;
    tb_expect_failure(objection);
    work(&fifo);
    tb_reset(1); // makes the checks that are in arrears
}

#define CATCHES(name, objection)                                                                   \
    static tampering tamper_##name;                                                                \
    TB_SCENARIO(scoreboard_catches_##name, .verilator = TB_SMALL,                                  \
                .needs = TB_TRACE | TB_COUNTERS) {                                                 \
        run(tamper_##name, objection);                                                             \
    }                                                                                              \
    static bool tamper_##name(struct sonde_inputs *in __attribute__((unused)),                     \
                              struct sonde_outputs *out __attribute__((unused)))

CATCHES(one_lost_increment, "counter 0: VALUE_LO shows 0x0") {
    in->event_lines[0] = 1;
    return true;
}

CATCHES(a_record_that_is_one_short, "counter 0: a record shows 0x0") {
    in->event_lines[0] = out->m_axi_arvalid;
    return out->m_axi_arvalid;
}

CATCHES(a_record_with_another_tag, "not its packet's tag") {
    in->m_axi_rdata[0] ^= 1 << 16;
    return in->m_axi_rvalid && out->m_axi_rready;
}

CATCHES(a_changed_payload_bit, "an event that is not due") {
    in->trace_payload[0] ^= 1;
    return in->trace_valid != 0;
}

CATCHES(an_event_that_was_never_offered, "an event that is not due") {
    bool offered = in->trace_valid != 0;
    in->trace_valid = 0;
    return offered;
}

CATCHES(a_lost_event, "is missing from the stream") {
    if (in->trace_valid != 0) {
        return false;
    }
    in->trace_valid = 1;
    in->trace_channel[0] = in->trace_class[0] = in->trace_length[0] = 0;
    return true;
}

CATCHES(a_total_that_is_one_short, "events offered for source 0") {
    if (in->trace_valid != 0) {
        return false;
    }
    in->trace_valid = 1;
    in->trace_length[0] = 15;
    return true;
}

CATCHES(a_changed_bit_in_memory, "a packet has a wrong checksum") {
    out->m_axi_wdata[0] ^= 1 << 16;
    return out->m_axi_wvalid && in->m_axi_wready;
}

CATCHES(a_needless_stall, "trace_ready[0] is low") {
    out->trace_ready = 0;
    return true;
}

CATCHES(a_burst_outside_the_window, "is outside the window") {
    out->m_axi_awaddr ^= UINT64_C(1) << 31;
    return out->m_axi_awvalid;
}

CATCHES(a_flush_that_ends_before_its_response, "FLUSHING is low") {
    in->m_axi_bvalid = out->idle = false;
    return false;
}

CATCHES(a_failed_write_that_completes_as_good, "has code 1") {
    in->m_axi_bresp = TB_SLVERR;
    return false;
}
