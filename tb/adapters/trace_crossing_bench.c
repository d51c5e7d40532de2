// The crossing of a trace source in lockstep. The bench also keeps its own list of the events that
// went in, and when.
#include "adapter_signals.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"
#include "two_clocks.h"

#include <string.h>

enum { LOG = 2 * SONDE_CROSSING_MAX_DEPTH, LEAST_DELAY = 3, MOST_DELAY = 4 };

static struct sonde_trace_crossing model;
static struct two_clocks clocks;
static struct {
    struct sonde_crossing_instant instant;
    struct sonde_source_outputs offer;
    bool trace_ready;
} in;
static struct {
    struct sonde_source_outputs source;
    bool source_ready;
    uint8_t refused_events, overflows;
} out;

static unsigned offer_per_mille, ready_per_mille = 1000;
static struct {
    struct sonde_source_outputs event;
    uint64_t cycle; // Sonde's, in which the source's edge fell
} log_of[LOG];
static uint64_t sent, received, refused, refusals_counted, overflows;
static uint64_t cycle, first_free_cycle; // in which the output could show the next event
static bool shown;

static void declare_offer(const char *name, const void *field, size_t bytes, unsigned width) {
    tb_declare(&(struct tb_signal){
        .name = name, .field = field, .field_bytes = bytes, .width = width, .input = true});
}

static void describe(void) {
    const struct sonde_source_outputs *offer = &in.offer;
    two_clocks_declare(&clocks, &in.instant);
    declare_offer("source_valid", &offer->trace_valid, 1, 1);
    declare_offer("source_channel", &offer->trace_channel, 1, 8);
    declare_offer("source_class", &offer->trace_class, 1, 4);
    declare_offer("source_id", &offer->trace_id, 1, 8);
    declare_offer("source_length", &offer->trace_length, 1, 4);
    declare_offer("source_payload", offer->trace_payload, sizeof offer->trace_payload,
                  32 * tb_parameter("TRACE_PAYLOAD_WORDS"));
    TB_INPUT(in, trace_ready, 1);
    TB_OUTPUT(out, source_ready, 1);
    declare_source(&out.source);
    TB_OUTPUT(out, refused_events, tb_parameter("INC_WIDTH"));
    TB_OUTPUT(out, overflows, tb_parameter("INC_WIDTH"));
}

static void start(void) {
    model.inc_width = tb_parameter("INC_WIDTH");
    model.depth = tb_parameter("DEPTH");
}

static bool same_event(const struct sonde_source_outputs *a, const struct sonde_source_outputs *b) {
    return a->trace_channel == b->trace_channel && a->trace_class == b->trace_class &&
           a->trace_id == b->trace_id && a->trace_length == b->trace_length &&
           memcmp(a->trace_payload, b->trace_payload, sizeof a->trace_payload) == 0;
}

// An event shows 3 or 4 cycles after its own, or as soon as the one before it has gone.
static void end_sonde_cycle(void) {
    if (out.source.trace_valid) {
        CHECK_MSG(received < sent, "an event came out that never went in");
        CHECK(same_event(&out.source, &log_of[received % LOG].event));
        uint64_t delay = cycle - log_of[received % LOG].cycle;
        CHECK(delay >= LEAST_DELAY);
        CHECK(shown || delay <= MOST_DELAY || cycle == first_free_cycle);
        shown = !in.trace_ready;
        received += in.trace_ready;
        first_free_cycle = cycle + 1;
    }
    refusals_counted += out.refused_events;
    overflows += out.overflows;
    cycle++;
    if (!in.instant.aresetn) {
        received = sent;
        refused = refusals_counted = overflows = 0;
        shown = false;
    }
}

static void check(const void *rtl) {
    out.source = model.output;
    out.source_ready = sonde_trace_crossing_ready(&model);
    out.refused_events = model.refusals.line[0];
    out.overflows = model.refusals.overflows;
    if (clocks.defined) {
        tb_compare(rtl);
    }
    if (in.instant.aclk_edge) {
        end_sonde_cycle();
    }
    if (in.instant.source_edge && in.instant.source_resetn && in.offer.trace_valid) {
        log_of[sent % LOG].event = in.offer;
        log_of[sent % LOG].cycle = cycle;
        sent += out.source_ready;
        refused += !out.source_ready;
    }
    sonde_trace_crossing_step(&model, &in.instant, &in.offer, in.trace_ready);
}

static void drive(void) {
    two_clocks_drive(&clocks);
    in.trace_ready = tb_chance(ready_per_mille, 1000);
    in.offer = (struct sonde_source_outputs){.trace_valid = tb_chance(offer_per_mille, 1000),
                                             .trace_channel = (uint8_t)tb_random(),
                                             .trace_class = (uint8_t)tb_below(16),
                                             .trace_id = (uint8_t)tb_random(),
                                             .trace_length = (uint8_t)tb_below(16)};
    tb_random_fill(in.offer.trace_payload, sizeof(uint32_t) * tb_parameter("TRACE_PAYLOAD_WORDS"));
}

const struct tb_bench tb_bench = {.module = "sonde_trace_crossing_clocked",
                                  .clock = "tick",
                                  .inputs = &in,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

static void run(unsigned ticks) {
    offer_per_mille = tb_chance(1, 3) ? 1000 : tb_between(1, tb_chance(1, 2) ? 50 : 1000);
    ready_per_mille = tb_chance(1, 2) ? 1000 : tb_between(1, 1000);
    tb_wait(ticks);
}

static void expect_all_events(void) {
    unsigned batch_cycles = 255 / ((1U << model.inc_width) - 1) + 1;
    offer_per_mille = 0;
    ready_per_mille = 1000;
    two_clocks_wait(&clocks, model.depth + 4 * batch_cycles + 12, 8);
    CHECK_EQ(received, sent);
    CHECK(overflows == 0 ? refusals_counted == refused : refusals_counted < refused);
    refused = refusals_counted = overflows = 0;
}

#define EVERYWHERE .verilator = TB_EVERY, .icarus = TB_EVERY

TB_SCENARIO(events_arrive_in_order_and_in_time_or_count_as_refused, EVERYWHERE) {
    bool ever_refused = false;
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(300000); tb_now() < end || !ever_refused;) {
        two_clocks_choose(&clocks);
        run(tb_between(1, 2000));
        ever_refused = ever_refused || refused > 0;
        expect_all_events();
    }
    CHECK(received > 0);
}

TB_SCENARIO(refusals_of_a_fast_source_are_exact_unless_an_overflow_is_counted, EVERYWHERE) {
    bool must_overflow = model.inc_width == 4; // these ratios and lengths suit that width
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(200000); tb_now() < end || must_overflow;) {
        clocks.source_period = TICK;
        clocks.aclk_period = tb_between(8 * TICK, 80 * TICK);
        clocks.source_phase = clocks.aclk_phase = 0;
        offer_per_mille = tb_chance(1, 2) ? 1000 : tb_between(500, 1000);
        ready_per_mille = 0;
        tb_wait(tb_between(100, 4000));
        must_overflow = must_overflow && overflows == 0;
        expect_all_events();
    }
}

TB_SCENARIO(queue_of_sixteen_keeps_up_with_a_source_that_is_no_faster, EVERYWHERE) {
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(100000); tb_now() < end;) {
        two_clocks_choose(&clocks);
        bool keeps_up = model.depth >= 16 && clocks.source_period >= clocks.aclk_period;
        offer_per_mille = 1000;
        tb_wait(1000);
        CHECK(!keeps_up || refused == 0);
        expect_all_events();
    }
}

TB_SCENARIO(reset_of_the_source_alone_loses_no_event, EVERYWHERE) {
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(100000); tb_now() < end; two_clocks_choose(&clocks)) {
        run(tb_between(1, 300));
        in.instant.source_resetn = false;
        clocks.source_stopped = tb_chance(1, 2);
        run(tb_between(1, 100));
        clocks.source_stopped = false;
        in.instant.source_resetn = true;
        run(tb_between(1, 300));
        expect_all_events();
    }
}

TB_SCENARIO(reset_of_sonde_alone_forgets_old_events_and_invents_none, EVERYWHERE) {
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(100000); tb_now() < end; two_clocks_choose(&clocks)) {
        run(tb_between(1, 300));
        offer_per_mille = 0;
        clocks.source_stopped = tb_chance(1, 2);
        two_clocks_pulse_aresetn(&clocks);
        tb_wait(clocks.source_stopped ? tb_below(100) : 0);
        clocks.source_stopped = false;
        two_clocks_wait_slower(&clocks, RESTART_CYCLES);
        run(tb_between(1, 300));
        expect_all_events();
    }
}
