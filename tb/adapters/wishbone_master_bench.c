// The Wishbone master in lockstep, between bursts such as Sonde issues and a slave that stalls,
// fails and falls silent. Data is a function of its address and burst, so each side checks the
// other.
#include "sonde_wishbone_adapters.h"
#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

#include <string.h>

enum { OKAY = 0, SLVERR = 2, DECERR = 3, INCREMENTING = 2, END_OF_BURST = 7, NO_BEAT = 1000 };

static struct sonde_wishbone_master model;
static struct sonde_wishbone_master_inputs in;
static struct {
    struct sonde_wishbone_master_outputs port;
    bool writes_data; // m_wb_dat_w counts
} expected;
static const struct sonde_wishbone_master_outputs *const out = &expected.port;
static unsigned beat_bytes;

static void describe(void) {
    unsigned data = tb_parameter("DATA_WIDTH"), address = tb_parameter("ADDR_WIDTH");
    TB_INPUT(in, aresetn, 1);
    TB_INPUT(in, s_axi_awaddr, address);
    TB_INPUT(in, s_axi_awvalid, 1);
    TB_INPUT(in, s_axi_wdata, data);
    TB_INPUT(in, s_axi_wlast, 1);
    TB_INPUT(in, s_axi_wvalid, 1);
    TB_INPUT(in, s_axi_bready, 1);
    TB_INPUT(in, s_axi_araddr, address);
    TB_INPUT(in, s_axi_arlen, 8);
    TB_INPUT(in, s_axi_arvalid, 1);
    TB_INPUT(in, s_axi_rready, 1);
    TB_INPUT(in, m_wb_stall, 1);
    TB_INPUT(in, m_wb_ack, 1);
    TB_INPUT(in, m_wb_err, 1);
    TB_INPUT(in, m_wb_dat_r, data);
    TB_OUTPUT(*out, s_axi_awready, 1);
    TB_OUTPUT(*out, s_axi_wready, 1);
    TB_OUTPUT(*out, s_axi_bvalid, 1);
    TB_OUTPUT(*out, s_axi_bresp, 2, TB_WHILE(out->s_axi_bvalid));
    TB_OUTPUT(*out, s_axi_arready, 1);
    TB_OUTPUT(*out, s_axi_rvalid, 1);
    TB_OUTPUT(*out, s_axi_rdata, data, TB_WHILE(out->s_axi_rvalid));
    TB_OUTPUT(*out, s_axi_rresp, 2, TB_WHILE(out->s_axi_rvalid));
    TB_OUTPUT(*out, s_axi_rlast, 1, TB_WHILE(out->s_axi_rvalid));
    TB_OUTPUT(*out, m_wb_cyc, 1);
    TB_OUTPUT(*out, m_wb_stb, 1);
    TB_OUTPUT(*out, m_wb_we, 1, TB_WHILE(out->m_wb_stb));
    TB_OUTPUT(*out, m_wb_adr, address, TB_WHILE(out->m_wb_stb));
    TB_OUTPUT(*out, m_wb_dat_w, data, TB_WHILE(expected.writes_data));
    TB_OUTPUT(*out, m_wb_sel, data / 8);
    TB_OUTPUT(*out, m_wb_cti, 3, TB_WHILE(out->m_wb_stb));
    TB_OUTPUT(*out, m_wb_bte, 2);
}

static void start(void) {
    model.data_width = tb_parameter("DATA_WIDTH");
    model.pipelined = tb_parameter("PIPELINED");
    model.burst_beats = tb_parameter("BURST_BEATS");
    model.pause = tb_parameter("PAUSE");
    model.timeout = tb_parameter("TIMEOUT");
    beat_bytes = model.data_width / 8;
}

// Percentages of cycles, and of bursts.
static struct mood { unsigned offers, ready, answers, errors, silences; } mood;

// The current read and the current write.
static struct burst {
    bool open, address_sent;
    uint64_t address, salt;
    unsigned beats, bad_beat, fault;
    unsigned passed, requested, acknowledged; // beats on AXI, and on Wishbone
    unsigned done, failed;                    // bursts
} bursts[2];

static void data_of(const struct burst *burst, unsigned beat, uint32_t data[4]) {
    for (unsigned word = 0; word < beat_bytes / 4; word++)
        data[word] = (uint32_t)(burst->salt * (4 * beat + word + 1) >> 32);
}

static void check_data(const struct burst *burst, unsigned beat, const uint32_t data[4]) {
    uint32_t wanted[4] = {0};
    data_of(burst, beat, wanted);
    CHECK(memcmp(data, wanted, beat_bytes) == 0);
}

static void open_burst(struct burst *burst) {
    unsigned first = tb_below(256), longest = tb_chance(1, 16) ? 256 : 20;
    burst->open = true;
    burst->address_sent = false;
    burst->address =
        (tb_random() >> (64 - tb_parameter("ADDR_WIDTH"))) & ~(256ULL * beat_bytes - 1);
    burst->address += (uint64_t)first * beat_bytes;
    burst->salt = tb_random();
    burst->beats = tb_between(1, longest < 256 - first ? longest : 256 - first);
    burst->fault = tb_chance(mood.errors, 100)     ? SLVERR
                   : tb_chance(mood.silences, 100) ? DECERR
                                                   : OKAY;
    burst->bad_beat = burst->fault == OKAY ? NO_BEAT : tb_below(burst->beats);
    burst->passed = burst->requested = burst->acknowledged = 0;
}

static void close_burst(struct burst *burst) {
    CHECK_EQ(burst->passed, burst->beats);
    CHECK_EQ(burst->acknowledged, burst->fault == OKAY ? burst->beats : burst->bad_beat);
    burst->open = false;
    burst->done++;
    burst->failed += burst->fault != OKAY;
}

// The number of a beat's piece, counted from address 0.
static uint64_t piece_of(const struct burst *burst, unsigned beat) {
    return (burst->address / beat_bytes + beat) / model.burst_beats;
}

// ---- The slave

static struct {
    struct burst *burst; // of this Wishbone cycle
    bool ended, refused, seen_before;
    unsigned low, silent;
    uint64_t busy_cycles, beats;
} slave;

static void check_request(struct burst *burst) {
    unsigned beat = burst->requested;
    CHECK(burst->open && burst->address_sent && beat < burst->beats && !slave.ended);
    CHECK_EQ(out->m_wb_adr, burst->address + (uint64_t)beat * beat_bytes);
    bool last = beat + 1 == burst->beats || piece_of(burst, beat + 1) != piece_of(burst, beat);
    CHECK_EQ(out->m_wb_cti, last ? END_OF_BURST : INCREMENTING);
    if (out->m_wb_we)
        check_data(burst, beat, out->m_wb_dat_w);
    if (model.pipelined ? !in.m_wb_stall : in.m_wb_ack) {
        burst->requested++;
        slave.ended = last;
    }
}

// CYC is high only while the slave has work: a request to take, or an answer to give.
static void check_wishbone(void) {
    if (!out->m_wb_cyc) {
        CHECK(!out->m_wb_stb);
        if (slave.burst && !slave.refused && slave.burst->fault != DECERR)
            CHECK(slave.ended && slave.burst->acknowledged == slave.burst->requested);
        else if (slave.burst && slave.burst->acknowledged == slave.burst->bad_beat && slave.silent)
            CHECK_EQ(slave.silent, model.timeout);
        slave.burst = NULL;
        slave.low++;
        return;
    }
    if (!slave.burst) {
        CHECK(!slave.seen_before || slave.low >= model.pause);
        slave.burst = &bursts[out->m_wb_we];
        CHECK_EQ(slave.burst->requested, slave.burst->acknowledged);
        slave.ended = slave.refused = false;
        slave.seen_before = true;
        slave.low = slave.silent = 0;
    }
    CHECK(!slave.refused && out->m_wb_stb == !slave.ended);
    CHECK(out->m_wb_stb || slave.burst->acknowledged < slave.burst->requested);
    if (out->m_wb_stb) {
        CHECK(slave.burst == &bursts[out->m_wb_we]);
        check_request(slave.burst);
    }
    slave.burst->acknowledged += in.m_wb_ack;
    slave.refused = in.m_wb_err;
    slave.silent = in.m_wb_ack || in.m_wb_err ? 0 : slave.silent + 1;
    slave.busy_cycles++;
    slave.beats += in.m_wb_ack;
}

// It sees the master's outputs of the same cycle, so it can answer without a wait state. While the
// master is off the bus, the answers for other masters go by.
static void drive_slave(void) {
    struct sonde_wishbone_master_outputs now;
    sonde_wishbone_master_outputs(&model, &now);
    tb_random_fill(in.m_wb_dat_r, beat_bytes);
    if (!now.m_wb_cyc) {
        in.m_wb_stall = tb_chance(1, 2);
        in.m_wb_ack = tb_chance(1, 2);
        in.m_wb_err = tb_chance(1, 2);
        return;
    }
    const struct burst *burst = slave.burst ? slave.burst : &bursts[now.m_wb_we];
    bool must_answer = model.timeout > 0 && slave.burst && slave.silent + 1 >= model.timeout;
    in.m_wb_stall = !must_answer && model.timeout != 1 && !tb_chance(mood.answers, 100);
    bool asked = burst->acknowledged < burst->requested ||
                 (now.m_wb_stb && !(model.pipelined && in.m_wb_stall));
    bool answers = asked && (must_answer || model.timeout == 1 || tb_chance(mood.answers, 100));
    bool bad = burst->acknowledged == burst->bad_beat;
    in.m_wb_ack = answers && !bad;
    in.m_wb_err = answers && bad && burst->fault == SLVERR;
    if (in.m_wb_ack)
        data_of(burst, burst->acknowledged, in.m_wb_dat_r);
}

// ---- Sonde's side

static bool issuing, data_taken;

// A failure spoils the whole piece that it falls in, and all later ones.
static void check_axi(void) {
    struct burst *read = &bursts[0], *write = &bursts[1];
    if (out->s_axi_rvalid) {
        CHECK(read->open && read->address_sent);
        bool spoiled = piece_of(read, read->passed) >= piece_of(read, read->bad_beat);
        CHECK_EQ(out->s_axi_rresp, spoiled ? read->fault : OKAY);
        CHECK_EQ(out->s_axi_rlast, read->passed + 1 == read->beats);
        if (!spoiled)
            check_data(read, read->passed, out->s_axi_rdata);
        if (in.s_axi_rready && ++read->passed == read->beats)
            close_burst(read);
    }
    if (out->s_axi_bvalid) {
        CHECK(write->open && write->address_sent);
        CHECK_EQ(out->s_axi_bresp, write->fault);
        if (in.s_axi_bready)
            close_burst(write);
    }
    read->address_sent |= in.s_axi_arvalid && out->s_axi_arready;
    write->address_sent |= in.s_axi_awvalid && out->s_axi_awready;
    data_taken = in.s_axi_wvalid && out->s_axi_wready;
    write->passed += data_taken;
}

static void drive_axi(void) {
    struct burst *read = &bursts[0], *write = &bursts[1];
    for (unsigned i = 0; i < 2; i++)
        if (issuing && !bursts[i].open && tb_chance(mood.offers, 100))
            open_burst(&bursts[i]);
    in.s_axi_arvalid = read->open && !read->address_sent;
    in.s_axi_araddr = in.s_axi_arvalid ? read->address : (uint32_t)tb_random();
    in.s_axi_arlen = (uint8_t)(in.s_axi_arvalid ? read->beats - 1 : tb_random());
    in.s_axi_awvalid =
        write->open && !write->address_sent && (in.s_axi_awvalid || tb_chance(mood.offers, 100));
    in.s_axi_awaddr = in.s_axi_awvalid ? write->address : (uint32_t)tb_random();
    in.s_axi_wvalid = write->open && write->passed < write->beats &&
                      ((in.s_axi_wvalid && !data_taken) || tb_chance(mood.offers, 100));
    in.s_axi_wlast = in.s_axi_wvalid ? write->passed + 1 == write->beats : tb_chance(1, 2);
    data_of(write, in.s_axi_wvalid ? write->passed : NO_BEAT, in.s_axi_wdata);
    in.s_axi_rready = tb_chance(mood.ready, 100);
    in.s_axi_bready = tb_chance(mood.ready, 100);
}

static void check(const void *rtl) {
    sonde_wishbone_master_outputs(&model, &expected.port);
    expected.writes_data = out->m_wb_stb && out->m_wb_we;
    tb_compare(rtl);
    sonde_wishbone_master_step(&model, &in);
    check_wishbone();
    check_axi();
    if (!in.aresetn) {
        memset(&slave, 0, sizeof slave);
        bursts[0].open = bursts[1].open = false;
    }
}

static void drive(void) {
    drive_axi();
    drive_slave();
}

const struct tb_bench tb_bench = {.module = "sonde_wishbone_master",
                                  .clock = "aclk",
                                  .inputs = &in,
                                  .expected = &expected,
                                  .expected_bytes = sizeof expected,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

static struct mood random_mood(unsigned errors, unsigned silences) {
    return (struct mood){tb_between(20, 100), tb_between(20, 100), tb_between(20, 100), errors,
                         silences};
}

static void run(uint64_t cycles, struct mood wanted) {
    mood = wanted;
    in.aresetn = issuing = true;
    tb_wait(cycles);
}

static void drain(void) {
    issuing = false;
    TB_AWAIT(!bursts[0].open && !bursts[1].open, 200000);
}

// Until both directions have had that many bursts, or failures if there are any.
static void run_moods(uint64_t count, unsigned errors, unsigned silences) {
    bool fails = errors + silences > 0;
    for (unsigned i = 0; i < 2; i++)
        while ((fails ? bursts[i].failed : bursts[i].done) < count)
            run(200, random_mood(errors, silences));
    drain();
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(bursts_arrive_whole_and_the_bus_never_waits_for_sonde) {
    run_moods(tb_scaled(1000), 0, 0);
}

SCENARIO(an_error_ends_the_cycle_and_fails_its_burst_alone) {
    run_moods(tb_scaled(500), 50, 0);
}

static bool has_timeout(const struct sonde_model_params *unused) {
    (void)unused;
    return tb_parameter("TIMEOUT") > 0;
}

TB_SCENARIO(a_silent_slave_holds_the_bus_for_just_the_timeout, .verilator = TB_EVERY,
            .icarus = TB_EVERY, .applies = has_timeout) {
    run_moods(model.timeout > 1000 ? 1 : tb_scaled(300), 0, model.timeout > 1000 ? 100 : 50);
}

SCENARIO(a_prompt_slave_is_held_for_one_cycle_a_beat) {
    run(tb_scaled(20000), (struct mood){.offers = 30, .ready = 30, .answers = 100});
    drain();
    CHECK(slave.beats > 0);
    CHECK_EQ(slave.busy_cycles, slave.beats);
}

SCENARIO(reads_and_writes_take_turns) {
    run(tb_scaled(40000), (struct mood){.offers = 100, .ready = 100, .answers = 100});
    drain();
    CHECK_RANGE(bursts[0].done + 1, bursts[1].done, bursts[1].done + 2);
}

SCENARIO(reset_in_any_cycle_frees_the_bus) {
    for (uint64_t left = tb_scaled(500); left > 0; left--) {
        run(tb_between(1, 60), random_mood(20, 0));
        in.aresetn = false;
        tb_wait(1);
        run(1, mood);
        CHECK(!out->m_wb_cyc && !out->s_axi_bvalid && !out->s_axi_rvalid);
    }
    drain();
}
