// The AXI4 latency monitor in lockstep. Transactions share a few IDs, and those of different IDs
// end in any order, with their beats interleaved.
#include "latency_account.h"
#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

#include <string.h>

enum { MOST_OPEN = 1023 }; // the monitor's limit

static struct sonde_axi_latency model;
static struct {
    struct sonde_axi_latency_inputs port;
    uint8_t s_axil_awprot, s_axil_arprot;
} pins;
static struct sonde_axi_latency_inputs *const in = &pins.port;
static struct sonde_latency_outputs out;

static void describe(void) {
    unsigned id = tb_parameter("ID_WIDTH"), address = tb_parameter("ADDR_WIDTH");
    TB_INPUT(*in, aresetn, 1);
    TB_INPUT(*in, axi_awid, id);
    TB_INPUT(*in, axi_awaddr, address);
    TB_INPUT(*in, axi_awvalid, 1);
    TB_INPUT(*in, axi_awready, 1);
    TB_INPUT(*in, axi_bid, id);
    TB_INPUT(*in, axi_bvalid, 1);
    TB_INPUT(*in, axi_bready, 1);
    TB_INPUT(*in, axi_arid, id);
    TB_INPUT(*in, axi_araddr, address);
    TB_INPUT(*in, axi_arvalid, 1);
    TB_INPUT(*in, axi_arready, 1);
    TB_INPUT(*in, axi_rid, id);
    TB_INPUT(*in, axi_rlast, 1);
    TB_INPUT(*in, axi_rvalid, 1);
    TB_INPUT(*in, axi_rready, 1);
    TB_INPUT(pins, s_axil_awprot, 3);
    TB_INPUT(pins, s_axil_arprot, 3);
    latency_describe(&in->aresetn, &in->page, &out);
}

static struct channel {
    bool write;
    unsigned slots;
    bool requesting, answering;
    struct open {
        struct timed_transaction account;
        uint16_t id;
        unsigned beats_left;
        bool unwatched;
    } request, open[MOST_OPEN]; // the oldest first
    unsigned count, answered, overtaken;
} reads, writes = {.write = true};

// Percentages of cycles; how many may be open beyond the monitor's slots; and how many stay open.
static struct mood { unsigned requests, answers, ready, beyond, unanswered; } mood;
static uint16_t ids[3];

static void start(void) {
    reads.slots = model.read_slots = tb_parameter("READ_SLOTS");
    writes.slots = model.write_slots = tb_parameter("WRITE_SLOTS");
    latency_take_parameters(&model.core);
}

static void check(const void *rtl) {
    sonde_latency_outputs(&model.core, &out);
    tb_compare(rtl);
    sonde_axi_latency_step(&model, in);
    latency_count_lines();
}

static void play_answer(struct channel *channel, bool *valid, bool *ready, uint16_t *id,
                        bool *last) {
    if (!channel->answering && channel->count > mood.unanswered && tb_chance(mood.answers, 100)) {
        uint16_t chosen = channel->open[tb_below(channel->count)].id;
        for (channel->answered = 0; channel->open[channel->answered].id != chosen;)
            channel->answered++;
        channel->answering = true;
    }
    struct open *open = &channel->open[channel->answered];
    *valid = channel->answering;
    *ready = tb_chance(mood.ready, 100);
    *id = *valid ? open->id : ids[tb_below(3)];
    *last = *valid ? open->beats_left == 1 : tb_chance(1, 2);
    if (!*valid || !*ready)
        return;
    channel->answering = false;
    if (--open->beats_left > 0)
        return;
    open->account.end = tb_now();
    if (channel->slots > 0 && !open->unwatched)
        latency_account(&open->account);
    channel->overtaken += channel->answered;
    memmove(open, open + 1, (--channel->count - channel->answered) * sizeof *open);
}

static bool has_untracked(const struct channel *channel) {
    return channel->count > 0 && channel->open[channel->count - 1].account.untracked;
}

// Tracking resumes in the cycle after the last untracked transaction has ended.
static void play_request(struct channel *channel, bool after_untracked, bool *valid, bool *ready,
                         uint16_t *id, uint64_t *address) {
    struct open *request = &channel->request;
    if (!channel->requesting) {
        *request = (struct open){{.write = channel->write, .address = latency_choose_address()},
                                 ids[tb_below(3)],
                                 channel->write ? 1 : tb_between(1, 3),
                                 false};
        channel->requesting =
            channel->count < MOST_OPEN &&
            channel->count < (channel->slots ? channel->slots : 2) + mood.beyond &&
            tb_chance(mood.requests, 100);
    }
    *valid = channel->requesting;
    *ready = tb_chance(mood.ready, 100);
    *id = request->id;
    *address = request->account.address;
    request->account.stalled += *valid && !*ready;
    if (*valid && *ready) {
        request->account.begin = tb_now();
        request->account.untracked = after_untracked || channel->count >= channel->slots;
        channel->open[channel->count++] = *request;
        channel->requesting = false;
    }
}

static void drive(void) {
    bool reads_untracked = has_untracked(&reads), writes_untracked = has_untracked(&writes), last;
    play_answer(&reads, &in->axi_rvalid, &in->axi_rready, &in->axi_rid, &in->axi_rlast);
    play_answer(&writes, &in->axi_bvalid, &in->axi_bready, &in->axi_bid, &last);
    play_request(&reads, reads_untracked, &in->axi_arvalid, &in->axi_arready, &in->axi_arid,
                 &in->axi_araddr);
    play_request(&writes, writes_untracked, &in->axi_awvalid, &in->axi_awready, &in->axi_awid,
                 &in->axi_awaddr);
}

const struct tb_bench tb_bench = {.module = "sonde_axi_latency",
                                  .clock = "aclk",
                                  .inputs = &pins,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

static void drain(void) {
    mood = (struct mood){.answers = 100, .ready = 100};
    TB_AWAIT(reads.count + writes.count == 0 && !reads.requesting && !writes.requesting, 5000);
}

static struct mood random_mood(unsigned beyond) {
    return (struct mood){tb_between(5, 100), tb_between(10, 100), tb_between(20, 100), beyond, 0};
}

static struct sonde_latency_settings random_settings(void) {
    bool of_reads = reads.slots > 0 && (writes.slots == 0 || tb_chance(1, 2));
    return latency_random_settings(of_reads, !of_reads);
}

// Two of them differ from the first in one bit.
static void choose_ids(void) {
    unsigned width = tb_parameter("ID_WIDTH");
    ids[0] = (uint16_t)tb_below(1U << width);
    ids[1] = ids[0] ^ (uint16_t)(1U << tb_below(width));
    ids[2] = ids[0] ^ (uint16_t)(1U << tb_below(width));
}

// Returns the number of untimed transactions.
static uint64_t run_and_compare(struct mood wanted, unsigned cycles) {
    struct sonde_latency_settings settings = random_settings();
    latency_start(&settings);
    choose_ids();
    mood = wanted;
    tb_wait(cycles);
    drain();
    return latency_stop_and_compare();
}

static unsigned can_time(void) {
    return (reads.slots > 0 ? 1 : 0) | (writes.slots > 0 ? 2 : 0);
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(bins_longest_and_hangs_are_those_of_traffic_that_ends_out_of_order) {
    for (uint64_t left = tb_scaled(300) + 10; left > 0; left--)
        CHECK_EQ(run_and_compare(random_mood(0), tb_between(1, 300)), 0);
    latency_check_variety();
    CHECK(reads.overtaken > 0 || reads.slots == 1);
}

SCENARIO(more_transactions_than_slots_are_untimed_and_never_mistimed) {
    uint64_t untimed = 0;
    for (uint64_t left = tb_scaled(200); left > 0 || untimed == 0; left -= left > 0)
        untimed += run_and_compare(random_mood(tb_between(1, 20)), tb_between(1, 300));
}

SCENARIO(timing_resumes_just_after_the_last_of_many_untimed_transactions) {
    unsigned most = tb_built_with(TB_BUILD_ICARUS) ? 63 : MOST_OPEN;
    for (unsigned round = 0, beyond = 3; beyond <= most;
         beyond += round++ % 4 == 3 ? beyond + 1 : 0) {
        struct sonde_latency_settings settings = random_settings();
        latency_start(&settings);
        choose_ids();
        mood = (struct mood){.requests = 100, .ready = 100, .beyond = beyond};
        tb_wait(beyond + 70);
        mood = (struct mood){.requests = 10, .answers = 100, .ready = 100, .beyond = beyond};
        TB_AWAIT(!has_untracked(&reads) && !has_untracked(&writes), 100 * beyond + 5000);
        tb_wait(100);
        drain();
        latency_stop_and_compare();
    }
}

// Short traffic leaves one transaction of each direction in any slot.
SCENARIO(long_latencies_are_timed_in_every_bit) {
    for (unsigned round = 0; round < latency_long_rounds(); round++) {
        bool of_reads = reads.slots > 0 && (writes.slots == 0 || round % 2 == 0);
        uint32_t cycles = latency_start_long(round, of_reads, !of_reads);
        choose_ids();
        mood = (struct mood){.requests = 100, .answers = 30, .ready = 100, .unanswered = 1};
        tb_wait(20);
        mood.requests = 0;
        tb_wait(cycles);
        drain();
        latency_stop_and_compare();
    }
}

SCENARIO(write_to_control_ends_the_watch_on_open_transactions) {
    for (uint64_t left = tb_scaled(40); left > 0; left--) {
        struct sonde_latency_settings settings = random_settings();
        settings.hang_cycles = 200;
        latency_start(&settings);
        mood = (struct mood){.requests = 100, .ready = 100};
        tb_wait(tb_between(1, 20));
        mood.requests = 0;
        latency_write_control();
        for (unsigned i = 0; i < MOST_OPEN; i++)
            reads.open[i].unwatched = writes.open[i].unwatched = true;
        tb_wait(250);
        mood = random_mood(0);
        tb_wait(100);
        drain();
        latency_stop_and_compare();
    }
}

SCENARIO(a_silent_slave_raises_hang_while_it_is_silent) {
    for (unsigned ready = 0; ready <= 100; ready += 100) {
        struct sonde_latency_settings settings = random_settings();
        settings.first_address = settings.last_address = 0;
        settings.hang_cycles = 100;
        latency_start(&settings);
        mood = (struct mood){.requests = 100, .ready = ready};
        uint64_t begin = tb_now();
        TB_AWAIT(out.hang, 200);
        CHECK_EQ(tb_now() - 1 - begin, 100 + 3);
        tb_wait(300); // beyond the shortest LATENCY_BITS
        drain();
        latency_stop_and_compare();
    }
}

static void reset_both_sides(void) {
    mood = (struct mood){0};
    in->aresetn = reads.requesting = writes.requesting = false;
    reads.answering = writes.answering = false;
    reads.count = writes.count = 0;
    tb_wait(1);
    in->aresetn = true;
    latency_check_silence();
}

SCENARIO(reset_in_any_cycle_silences_the_lines) {
    for (uint64_t left = tb_scaled(200); left > 0; left--) {
        struct sonde_latency_settings settings = random_settings();
        latency_start(&settings);
        mood = (struct mood){.requests = 100, .answers = 100, .ready = 90, .beyond = 2};
        tb_wait(tb_between(1, 40));
        reset_both_sides();
    }
}

SCENARIO(settings_and_resets_amid_traffic_leave_no_trace) {
    for (uint64_t left = tb_scaled(100); left > 0; left--) {
        mood = random_mood(2);
        for (unsigned i = 0; i < 20; i++)
            latency_write_at_random();
        if (tb_chance(1, 2))
            reset_both_sides();
        drain();
        run_and_compare(random_mood(0), 50);
    }
}

SCENARIO(registers_refuse_what_the_monitor_cannot_do) {
    latency_check_registers(can_time());
}

SCENARIO(driver_checks_identity_and_settings_before_it_writes) {
    latency_check_driver(can_time());
}
