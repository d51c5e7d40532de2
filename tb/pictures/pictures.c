// The manual's timing pictures, drawn from the pins of real runs against memory without delay.
#include "run.h"
#include "timing_svg.h"

enum { LEAD_IN = 2, COPIED_COUNTERS = 8 };

static struct run run;
static struct timing timing = {.origin = LEAD_IN};

static void begin(struct run_plan plan) {
    *tb_memory_profile() = tb_memory_fixed(0);
    tb_control_max_delay(0);
    run_begin(&run, plan);
}

static void write_picture(const char *title) {
    if (tb_option("PICTURE") == NULL) {
        tb_refuse("Use `make timing-pictures`.");
    }
    timing_write_svg(&timing, title, tb_option("PICTURE"));
}

static void record_write(const struct tb_pins *pins, const char *data) {
    timing_bus(&timing, "m_axi_aw", pins->out->m_axi_awvalid, "address");
    timing_bus(&timing, "m_axi_w", pins->out->m_axi_wvalid, data);
    timing_bus(&timing, "m_axi_b", pins->in->m_axi_bvalid, "OKAY");
}

static void record_copy(void *unused, const struct tb_pins *pins) {
    (void)unused;
    timing_bus(&timing, "s_axil_w", pins->in->s_axil_wvalid, "doorbell");
    timing_bus(&timing, "m_axi_ar", pins->out->m_axi_arvalid, "address");
    timing_bus(&timing, "m_axi_r", pins->in->m_axi_rvalid, "packet");
    record_write(pins, "record");
    timing_wire(&timing, "fifo_irq", pins->out->fifo_irq != 0);
    timing_wire(&timing, "idle", pins->out->idle);
    timing.cycles++;
}

// The picture begins just before the doorbell, after the driver's look at the FIFO.
static void begin_at_doorbell(void) {
    unsigned doorbell = 0;
    while (timing.row[0].label[doorbell][0] == '\0') {
        doorbell++;
    }
    timing.origin = doorbell;
}

TB_SCENARIO(picture_of_a_copy, .needs = TB_COUNTERS) {
    begin((struct run_plan){.copies = 1});
    CHECK_OK(sonde_fifo_irq_enable(&run.fifo, SONDE_FIFO_COMPLETED));
    const struct sonde_transfer copy = {.count = COPIED_COUNTERS,
                                        .address = run.areas[RUN_COPIES].address,
                                        .options = SONDE_WITH_IRQ};
    struct sonde_packet packet;
    CHECK_OK(sonde_prepare_copy(&run.sonde, &copy, &packet));
    tb_observe(record_copy, NULL);
    CHECK_OK(sonde_inject(&run.fifo, &packet));
    TB_AWAIT(tb_outputs()->fifo_irq != 0, 150);
    tb_wait(3);
    begin_at_doorbell();
    write_picture("A copy of 8 counters, from doorbell to completion");
}

static void record_event(void *unused, const struct tb_pins *pins) {
    (void)unused;
    timing_bus(&timing, "trace source 0", pins->in->trace_valid & pins->out->trace_ready & 1,
               "event");
    record_write(pins, "packet");
    timing_wire(&timing, "idle", pins->out->idle);
    timing.cycles++;
}

static void send_event(void) {
    tb_offer(&(struct tb_event){.length = 1});
    TB_AWAIT(!tb_outputs()->idle, 10);
    TB_AWAIT(tb_outputs()->idle, 150);
}

// It shows the second event, since a sync record goes before the first.
TB_SCENARIO(picture_of_an_event, .needs = TB_TRACE) {
    begin((struct run_plan){.events = 2});
    CHECK_OK(sonde_trace_set_age(&run.sonde, 8));
    send_event();
    tb_observe(record_event, NULL);
    tb_wait(LEAD_IN);
    send_event();
    tb_wait(3);
    write_picture("An event, from its handshake to its burst, with an age of 8 cycles");
}
