// The PC sampler in lockstep, set up through its driver. A core loops over a few instructions and
// counts what each one really cost. The checks read the events as docs/events.md tells a host to.
#include "adapter_signals.h"
#include "shift_register.h"
#include "sonde_pc_sampling.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

#include <string.h>

enum { OKAY = 0, SLVERR = 2, ALL_BYTES = 15, CONTROL = 12 };
enum { SETTINGS = 0x18, MISSED = 0x19, SAMPLE = 0xC0, STALLED = 0x20 };
enum { LOOP = 4 };

static struct sonde_pc_sampler model;
static struct {
    struct sonde_pc_sampler_inputs port;
    uint8_t s_axil_awprot, s_axil_arprot;
    uint32_t skip;
} pins;
static struct sonde_pc_sampler_inputs *const in = &pins.port;
static struct sonde_pc_sampler_outputs out;

static void describe(void) {
    TB_INPUT(*in, aresetn, 1);
    TB_INPUT(*in, trace_ready, 1);
    TB_INPUT(*in, retire_valid, 1);
    TB_INPUT(*in, retire_pc, 32);
    TB_INPUT(*in, lines, tb_parameter("LINES"));
    TB_INPUT(*in, s_axil_awaddr, 8);
    TB_INPUT(pins, s_axil_awprot, 3);
    TB_INPUT(*in, s_axil_awvalid, 1);
    TB_INPUT(*in, s_axil_wdata, 32);
    TB_INPUT(*in, s_axil_wstrb, 4);
    TB_INPUT(*in, s_axil_wvalid, 1);
    TB_INPUT(*in, s_axil_bready, 1);
    TB_INPUT(*in, s_axil_araddr, 8);
    TB_INPUT(pins, s_axil_arprot, 3);
    TB_INPUT(*in, s_axil_arvalid, 1);
    TB_INPUT(*in, s_axil_rready, 1);
    TB_OUTPUT(out, s_axil_awready, 1);
    TB_OUTPUT(out, s_axil_wready, 1);
    TB_OUTPUT(out, s_axil_bvalid, 1);
    TB_OUTPUT(out, s_axil_bresp, 2, TB_WHILE(out.s_axil_bvalid));
    TB_OUTPUT(out, s_axil_arready, 1);
    TB_OUTPUT(out, s_axil_rvalid, 1);
    TB_OUTPUT(out, s_axil_rresp, 2, TB_WHILE(out.s_axil_rvalid));
    TB_OUTPUT(out, s_axil_rdata, 32, TB_WHILE(out.s_axil_rvalid));
    declare_source(&out.source);
    declare_skip("interval", "left_q", &pins.skip, tb_parameter("PERIOD_BITS") + 1);
}

static void start(void) {
    model.lines = tb_parameter("LINES");
    model.period_bits = tb_parameter("PERIOD_BITS");
    model.channel = tb_parameter("CHANNEL");
    model.event_class = tb_parameter("CLASS");
}

// ---- The core. The sampler's last line marks the first cycle of each instruction that misses.

static struct {
    uint32_t pc[LOOP];
    unsigned cycles[LOOP];
    bool misses[LOOP];
    unsigned at, spent, total_misses, last_lines;
    bool asleep;
} core = {.pc = {0x1000, 0x1004, 0x1008, 0x100C}, .cycles = {1, 2, 1, 3}};
static unsigned percent_ready = 100;

static void drive(void) {
    bool misses = !core.asleep && core.spent == 0 && core.misses[core.at];
    unsigned last_line = 1U << (model.lines - 1);
    in->lines = (uint16_t)(tb_below(last_line) | (misses ? last_line : 0));
    core.total_misses += misses;
    in->retire_valid = !core.asleep && ++core.spent >= core.cycles[core.at];
    in->retire_pc = in->retire_valid ? core.pc[core.at] : (uint32_t)tb_random();
    if (in->retire_valid) {
        core.at = (core.at + 1) % LOOP;
        core.spent = 0;
    }
    in->trace_ready = tb_chance(percent_ready, 100);
}

// ---- The host

static struct {
    unsigned samples, stalled, at[LOOP], since_settings, most_since_settings;
    unsigned settings, refused, missed, saturated;
    uint64_t last_time, shortest, longest;
} host;
static uint32_t settings;

static void take_sample(uint8_t id, uint32_t pc) {
    if (percent_ready == 100)
        CHECK_MSG((id & 0x1FU) == (settings >> 24 & 0x1F), "a sample came without its settings");
    unsigned at = 0;
    while (core.pc[at] != pc)
        CHECK_MSG(++at < LOOP, "a sample has the address 0x%x, where the core never was", pc);
    host.at[at]++;
    host.stalled += (id & STALLED) != 0;
    if (++host.since_settings > host.most_since_settings)
        host.most_since_settings = host.since_settings;
    uint64_t interval = tb_now() - host.last_time;
    if (host.samples > 0 && (host.shortest == 0 || interval < host.shortest))
        host.shortest = interval;
    if (host.samples > 0 && interval > host.longest)
        host.longest = interval;
    host.last_time = tb_now();
    host.samples++;
}

static void take_event(const struct sonde_source_outputs *event) {
    CHECK(event->trace_channel == model.channel && event->trace_class == model.event_class);
    CHECK_EQ(event->trace_length, 1);
    uint32_t word = event->trace_payload[0];
    if (event->trace_id == SETTINGS) {
        settings = word;
        host.settings++;
        host.since_settings = 0;
    } else if (event->trace_id == MISSED) {
        CHECK_RANGE(word, 1, 255);
        host.missed += word;
        host.saturated += word == 255;
    } else {
        CHECK_RANGE(event->trace_id, SAMPLE, 0xFF);
        take_sample(event->trace_id, word);
    }
}

static void check(const void *rtl) {
    sonde_pc_sampler_outputs(&model, &out);
    tb_compare(rtl);
    sonde_pc_sampler_step(&model, in);
    pins.skip = 0;
    core.last_lines = in->lines;
    if (out.source.trace_valid && in->trace_ready)
        take_event(&out.source);
    else if (out.source.trace_valid && out.source.trace_id >= SAMPLE)
        host.refused++;
}

const struct tb_bench tb_bench = {.module = "sonde_pc_sampler",
                                  .clock = "aclk",
                                  .inputs = &pins,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

// ---- The bus, and the driver on it

static unsigned bus_write(uint32_t offset, uint32_t data, uint8_t strobes) {
    bool sent = false;
    in->aresetn = true;
    for (unsigned cycles = 0;; cycles++) {
        CHECK_MSG(cycles < 200, "a write got no response");
        in->s_axil_awvalid = !sent && (in->s_axil_awvalid || tb_chance(2, 3));
        in->s_axil_wvalid = !sent && (in->s_axil_wvalid || tb_chance(2, 3));
        in->s_axil_awaddr = (uint8_t)(in->s_axil_awvalid ? offset : tb_random());
        in->s_axil_wdata = in->s_axil_wvalid ? data : (uint32_t)tb_random();
        in->s_axil_wstrb = in->s_axil_wvalid ? strobes : (uint8_t)tb_below(16);
        in->s_axil_bready = tb_chance(2, 3);
        tb_wait(1);
        CHECK(out.s_axil_awready == out.s_axil_wready && (sent || !out.s_axil_bvalid));
        if (out.s_axil_bvalid && in->s_axil_bready)
            return out.s_axil_bresp;
        sent |= out.s_axil_awready;
    }
}

static unsigned bus_read(uint32_t offset, uint32_t *data) {
    in->aresetn = in->s_axil_arvalid = true;
    in->s_axil_araddr = (uint8_t)offset;
    tb_wait(1);
    CHECK(out.s_axil_arready && !out.s_axil_rvalid);
    in->s_axil_arvalid = false;
    do {
        in->s_axil_araddr = (uint8_t)tb_random();
        in->s_axil_rready = tb_chance(1, 2);
        tb_wait(1);
        CHECK(out.s_axil_rvalid && !out.s_axil_arready);
    } while (!in->s_axil_rready);
    *data = out.s_axil_rdata;
    return out.s_axil_rresp;
}

static uint32_t read_hook(void *context, uint32_t offset) {
    (void)context;
    uint32_t data;
    CHECK_EQ(bus_read(offset, &data), OKAY);
    return data;
}

static void write_hook(void *context, uint32_t offset, uint32_t value) {
    (void)context;
    CHECK_EQ(bus_write(offset, value, ALL_BYTES), OKAY);
}

static const struct sonde_platform platform = {.register_read = read_hook,
                                               .register_write = write_hook};
static struct sonde_pc_sampling sampling;

static void start_sampling(uint32_t event, uint32_t period) {
    CHECK_EQ(sonde_pc_sampling_init(&sampling, &platform), SONDE_OK);
    CHECK_EQ(sonde_pc_sampling_start(&sampling, event, period), SONDE_OK);
    memset(&host, 0, sizeof host);
}

static void stop_sampling(void) {
    CHECK_EQ(sonde_pc_sampling_stop(&sampling), SONDE_OK);
    tb_wait(50);
}

static void set_loop(unsigned a, unsigned b, unsigned c, unsigned d) {
    memcpy(core.cycles, (unsigned[LOOP]){a, b, c, d}, sizeof core.cycles);
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(intervals_vary_within_half_a_period_and_average_to_it) {
    static const unsigned periods[] = {2, 3, 4, 7, 16, 51, 251, 400};
    set_loop(1, 1, 1, 1);
    for (unsigned i = 0;
         i < sizeof periods / sizeof *periods && periods[i] >> model.period_bits == 0; i++) {
        uint64_t period = periods[i], samples = tb_scaled(1000) + 30;
        start_sampling(0, periods[i]);
        tb_wait(samples * period);
        stop_sampling();
        CHECK_RANGE(host.shortest, period - period / 2, period - 1);
        CHECK_RANGE(host.longest, period + 1, period + period / 2);
        // An interval's deviation is under 0.36 periods, so this is four sigma of their sum.
        int64_t error = (int64_t)host.samples - (int64_t)samples;
        CHECK_MSG(error * error <= 2 * (int64_t)samples, "%u samples", host.samples);
    }
}

// Half of the intervals are a quarter of such a period away from it, or further.
SCENARIO(intervals_vary_by_a_quarter_of_each_power_of_two) {
    uint32_t longest = tb_built_with(TB_BUILD_ICARUS) ? 1 << 9 : 1 << 17;
    set_loop(1, 1, 1, 1);
    for (uint32_t period = 4; period >> model.period_bits == 0 && period <= longest; period *= 2) {
        start_sampling(0, period);
        TB_AWAIT(host.samples >= 2 &&
                     (host.shortest <= period - period / 4 || host.longest >= period + period / 4),
                 24ULL * period);
        CHECK(host.shortest >= period / 2 && host.longest <= period + period / 2);
    }
}

// ---- Exact intervals. The last line marks each cycle in which the core is awake.

static void start_sampling_by_hand(uint32_t period) {
    set_loop(1, 1, 1, 1);
    core.asleep = core.misses[0] = core.misses[1] = core.misses[2] = core.misses[3] = true;
    start_sampling(model.lines, period);
    tb_wait(2);
}

// Returns how many samples they gave.
static unsigned occur(unsigned times) {
    unsigned before = host.samples;
    core.asleep = false;
    tb_wait(times);
    core.asleep = true;
    tb_wait(2);
    return host.samples - before;
}

static uint32_t highest_bit(uint32_t number) {
    return 0x80000000U >> __builtin_clz(number);
}

// It skips to just before each borrow from the highest bit.
static void expect_interval(uint32_t left) {
    while (left > 4) {
        uint32_t before_borrow = highest_bit(left - 1) + 1;
        pins.skip = (before_borrow - left) & ((2U << model.period_bits) - 1);
        model.left -= left - before_borrow;
        CHECK_EQ(occur(2), 0);
        left = before_borrow - 2;
    }
    for (; left > 0; left--)
        CHECK_EQ(occur(1), left == 1);
}

// The intervals of the period 4 show its newest bit. It is returned as it was for the last of them.
static struct shift_register observe_shift_register(void) {
    enum { OBSERVED = 80 };
    bool seen[OBSERVED];
    start_sampling_by_hand(4);
    for (unsigned n = 0; n < OBSERVED; n++) {
        unsigned interval = 1;
        while (occur(1) == 0)
            CHECK(++interval <= 5);
        seen[n] = interval != 4;
    }
    return shift_register_find(seen, OBSERVED);
}

static uint32_t next_interval(struct shift_register *r, uint32_t period) {
    uint32_t power = highest_bit(period);
    uint32_t offset = r->bits % (power < 4 ? power : power / 2);
    bool shorter = r->bits >> (r->length - 1);
    shift_register_step(r);
    return shorter ? period - offset : period + offset;
}

TB_SCENARIO(each_interval_is_the_period_and_the_bits_of_a_maximal_shift_register,
            .verilator = TB_EVERY, .icarus = TB_EVERY, .needs = TB_SKIPS) {
    struct shift_register random = observe_shift_register();
    CHECK_EQ(shift_register_states(random), (1U << random.length) - 1);
    CHECK(random.length >= model.period_bits - 1);

    shift_register_step(&random); // past the last interval that was observed
    for (uint64_t n = 0; n < tb_scaled(600) + 20; n++) {
        uint32_t period = tb_between(1, UINT32_MAX >> (32 - tb_between(1, model.period_bits)));
        shift_register_step(&random); // past the interval that has begun
        start_sampling_by_hand(period);
        CHECK_EQ(read_hook(NULL, CONTROL) & 0xFFFFFF, period);
        CHECK_EQ(settings & 0xFFFFFF, period);
        expect_interval(next_interval(&random, period));
        expect_interval(next_interval(&random, period));
    }
}

SCENARIO(settings_follow_every_32nd_sample_as_soon_as_a_cycle_is_free) {
    set_loop(1, 1, 1, 1);
    start_sampling(0, 2);
    TB_AWAIT(host.samples == 1, 10);
    for (unsigned repeats = 1; repeats <= 20; repeats++) {
        unsigned before = host.settings;
        TB_AWAIT(host.samples == 32 * repeats, 200);
        CHECK_EQ(host.settings, before);
        do
            tb_wait(1);
        while (host.last_time + 1 == tb_now());
        CHECK_EQ(host.settings, before + 1);
    }
}

SCENARIO(each_event_is_sampled_just_where_its_line_is_high) {
    set_loop(1, 1, 1, 1);
    core.misses[2] = true;
    for (unsigned event = 1; event <= model.lines; event++) {
        start_sampling(event, 1);
        tb_wait(4);
        for (unsigned cycle = 0, earlier = 0; cycle < 100; cycle++) {
            unsigned samples = host.samples;
            tb_wait(1);
            CHECK(cycle == 0 || host.samples - samples == earlier);
            earlier = core.last_lines >> (event - 1) & 1;
        }
    }
}

SCENARIO(settings_wait_for_room) {
    for (unsigned period = 100; period < 110; period++) {
        percent_ready = 0;
        start_sampling(0, period);
        tb_wait(tb_between(1, 20));
        percent_ready = 100;
        tb_wait(3);
        CHECK_EQ(settings & 0xFFFFFF, period);
    }
}

// A fixed interval would find the same instruction every time.
SCENARIO(a_loop_as_long_as_the_period_is_sampled_fairly) {
    set_loop(2, 6, 4, 8);
    start_sampling(0, 20);
    tb_wait(20 * (tb_scaled(10000) + 300));
    unsigned slack = host.samples > 5000 ? host.samples / 50 : host.samples / 15;
    for (unsigned i = 0; i < LOOP; i++) {
        unsigned fair = host.samples * core.cycles[i] / 20;
        CHECK_RANGE(host.at[i], fair - slack, fair + slack);
    }
    CHECK_EQ(host.stalled, 0);
    CHECK_EQ(host.most_since_settings, 32);
    CHECK_RANGE(host.settings, host.samples / 32 - 1, host.samples / 32 + 2);
}

SCENARIO(a_miss_goes_to_the_instruction_that_waited_for_it) {
    set_loop(1, 30, 2, 1);
    core.asleep = core.misses[1] = core.misses[3] = true;
    start_sampling(model.lines, 1);
    core.asleep = false;
    TB_AWAIT(core.total_misses == 100 && core.at == 0, 10000);
    core.asleep = true;
    stop_sampling();
    CHECK(host.samples == 100 && host.at[1] == 50 && host.at[3] == 50 && host.stalled == 0);
}

SCENARIO(a_sleeping_core_is_sampled_at_its_last_instruction) {
    in->aresetn = true;
    TB_AWAIT(tb_now() > 10 && core.at == 3, 100);
    core.asleep = true;
    start_sampling(0, 16);
    tb_wait(16ULL * 100);
    CHECK_RANGE(host.samples, 90, 110);
    CHECK(host.stalled == host.samples && host.at[2] == host.samples);
}

SCENARIO(samples_have_every_bit_of_the_address) {
    core.asleep = true;
    core.pc[0] = UINT32_MAX;
    start_sampling(0, 2);
    tb_wait(20);
    CHECK(host.samples > 0 && host.at[0] == host.samples); // no instruction has retired yet
    for (uint64_t n = 0; n < tb_scaled(200); n++) {
        stop_sampling();
        tb_random_fill(core.pc, sizeof core.pc);
        set_loop(1, tb_between(1, 4), tb_between(1, 9), 2);
        core.asleep = false;
        tb_wait(10);
        start_sampling(0, tb_between(1, 4));
        TB_AWAIT(host.samples >= 30, 300);
    }
}

SCENARIO(samples_without_room_are_counted_in_the_trace) {
    percent_ready = 50;
    start_sampling(0, 5);
    tb_wait(tb_scaled(40000));
    stop_sampling();
    CHECK(host.refused > 0 && host.missed == host.refused && host.saturated == 0);

    percent_ready = 0;
    start_sampling(0, 2);
    tb_wait(1000);
    percent_ready = 99;
    stop_sampling();
    CHECK(host.refused > 255 && host.saturated == 1);
}

SCENARIO(each_start_and_stop_reaches_the_trace_before_its_samples) {
    core.misses[0] = core.misses[1] = true;
    for (unsigned starts = 1; starts <= tb_scaled(2000); starts++) {
        uint32_t event = tb_below(model.lines + 1), period = tb_between(1, 9);
        uint32_t wanted = period | event << 24 | starts % 2 << 28;
        start_sampling(event, period);
        tb_wait(tb_between(1, 20));
        CHECK_EQ(settings, wanted | 1U << 31);
        CHECK_EQ(read_hook(NULL, CONTROL), settings);
        if (tb_chance(1, 4)) {
            CHECK_EQ(sonde_pc_sampling_stop(&sampling), SONDE_OK);
            unsigned samples = host.samples;
            tb_wait(20);
            CHECK(settings == wanted && host.samples == samples);
        }
    }
}

// Up to 10 bits: wider ones would take too long.
SCENARIO(the_longest_period_does_not_overflow) {
    uint32_t period = (1U << (model.period_bits < 10 ? model.period_bits : 10)) - 1;
    start_sampling(0, period);
    TB_AWAIT(host.samples == 12, 18ULL * period);
    CHECK_RANGE(host.shortest, period / 2, period);
    CHECK_RANGE(host.longest, period, period + period / 2);
}

SCENARIO(registers_refuse_what_the_sampler_cannot_do) {
    static const uint32_t enable = 1U << 31;
    CHECK_EQ(read_hook(NULL, 0), 'S' | 'P' << 8 | 'C' << 16 | 'S' << 24);
    CHECK_EQ(read_hook(NULL, 4), 0x10000);
    CHECK_EQ(read_hook(NULL, 8), model.lines | model.period_bits << 8);
    for (uint32_t offset = 0, data; offset < 256; offset += 4) {
        CHECK_EQ(bus_read(offset, &data), offset < 16 ? OKAY : SLVERR);
        CHECK_EQ(bus_write(offset, enable | 1, 0), OKAY);
        CHECK_EQ(bus_write(offset, enable | 1, offset == CONTROL ? 7 : ALL_BYTES), SLVERR);
    }
    for (unsigned strobes = 1; strobes < ALL_BYTES; strobes++)
        CHECK_EQ(bus_write(CONTROL, enable | 1, (uint8_t)strobes), SLVERR);
    CHECK_EQ(bus_write(CONTROL, enable, ALL_BYTES), SLVERR);
    for (uint32_t event = model.lines + 1; event <= 15; event++)
        CHECK_EQ(bus_write(CONTROL, enable | event << 24 | 1, ALL_BYTES), SLVERR);
    for (unsigned bit = model.period_bits; bit < 24; bit++)
        CHECK_EQ(bus_write(CONTROL, enable | 1U << bit | 1, ALL_BYTES), SLVERR);
    CHECK(read_hook(NULL, CONTROL) == 0 && settings == 0);
    for (unsigned bit = 0; bit < model.period_bits; bit++) {
        write_hook(NULL, CONTROL, enable | 1U << bit);
        CHECK_EQ(read_hook(NULL, CONTROL), enable | (bit + 1) % 2 << 28 | 1U << bit);
    }
}

SCENARIO(a_write_waits_until_the_one_before_it_is_answered) {
    unsigned accepted = 0, answered = 0;
    in->aresetn = in->s_axil_awvalid = in->s_axil_wvalid = true;
    in->s_axil_awaddr = CONTROL;
    while (answered < 50) {
        in->s_axil_wstrb = accepted % 2 == 0 ? ALL_BYTES : 1;
        in->s_axil_bready = tb_chance(1, 4);
        tb_wait(1);
        CHECK_EQ(out.s_axil_bvalid, accepted - answered);
        if (out.s_axil_bvalid)
            CHECK_EQ(out.s_axil_bresp, answered % 2 == 0 ? OKAY : SLVERR);
        answered += out.s_axil_bvalid && in->s_axil_bready;
        accepted += out.s_axil_awready;
    }
}

SCENARIO(driver_checks_identity_and_settings_before_it_writes) {
    uint32_t page[4] = {0x444E4F53, 0x10000, 0x0801};
    const struct sonde_platform direct = {.registers = page}, empty = {0};
    CHECK_EQ(sonde_pc_sampling_init(&sampling, &empty), SONDE_ERROR_ARGUMENT);
    CHECK_EQ(sonde_pc_sampling_init(&sampling, &direct), SONDE_ERROR_NO_DEVICE);
    CHECK_EQ(sonde_pc_sampling_start(&sampling, 0, 9), SONDE_ERROR_NO_DEVICE);
    CHECK_EQ(sonde_pc_sampling_stop(&sampling), SONDE_ERROR_NO_DEVICE);
    page[0] = read_hook(NULL, 0);
    page[1] = 0x20000;
    CHECK_EQ(sonde_pc_sampling_init(&sampling, &direct), SONDE_ERROR_VERSION);
    page[1] = 0x10007;
    CHECK_EQ(sonde_pc_sampling_init(&sampling, &direct), SONDE_OK);
    CHECK_EQ(sonde_pc_sampling_start(&sampling, 2, 9), SONDE_ERROR_ABSENT);
    CHECK_EQ(sonde_pc_sampling_start(&sampling, 1, 0), SONDE_ERROR_BAD_PERIOD);
    CHECK_EQ(sonde_pc_sampling_start(&sampling, 1, 256), SONDE_ERROR_BAD_PERIOD);
    CHECK_EQ(page[3], 0);
    CHECK_EQ(sonde_pc_sampling_start(&sampling, 1, 255), SONDE_OK);
    CHECK_EQ(page[3], 0x810000FF);
}

SCENARIO(reset_in_any_cycle_stops_the_sampler) {
    for (unsigned cycles = 1; cycles < 40; cycles++) {
        percent_ready = 50;
        start_sampling(0, 2);
        tb_wait(cycles);
        in->aresetn = false;
        tb_wait(1);
        CHECK_EQ(read_hook(NULL, CONTROL), 0);
        CHECK(!out.source.trace_valid);
    }
}
