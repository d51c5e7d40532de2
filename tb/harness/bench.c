// The bench for `sonde`: what happens in one cycle, on any simulator.
#include "scoreboard.h"
#include "sonde_blocks.h"
#include "sonde_model.h"
#include "sonde_model_common.h"
#include "tb_bench.h"
#include "tb_parts.h"
#include "tb_protocol.h"

#include <stdio.h>

enum { MAX_HOOKS = 16 };

struct driven {
    uint64_t skips[SONDE_COUNTS];
    struct sonde_inputs pins;
};

struct compared {
    struct sonde_outputs top;
    struct sonde_block_outputs blocks;
};

struct hook {
    void (*function)(void); // a tb_observer or a tb_hook; NULL once removed
    void *context;
};

struct hooks {
    struct hook hook[MAX_HOOKS];
    unsigned used;
};

static struct driven driven;
static struct compared expected;
static struct sonde_outputs outputs;
static struct sonde_model *model;
static struct tb_protocol protocol;
static struct scoreboard *scoreboard;
static struct hooks observers, stimulus_hooks;
static uint64_t reset_until;
static bool was_in_reset;

static const char *in_fifo(unsigned fifo, const char *instance) {
    enum { BYTES = 64 };
    char *path = tb_resize(NULL, BYTES);
    snprintf(path, BYTES, "g_counters.u_dma.g_fifo[%u].%s", fifo, instance);
    return path;
}

static void describe(void) {
    const struct sonde_model_params *p = tb_params();
    const char *unsupported = sonde_model_check_params(p);
    if (unsupported != NULL) {
        tb_fail("%s=%u is not supported; docs/integration.md gives its range.", unsupported,
                tb_parameter(unsupported));
    }
#define AT_LEAST_1(count) ((count) > 0 ? (count) : 1)
#define INPUT(port, bits) TB_INPUT(driven.pins, port, bits);
#define ARRAY_INPUT(port, count, bits)                                                             \
    TB_INPUT(driven.pins, port, bits, TB_ELEMENTS(driven.pins.port, count));
#define OUTPUT(port, bits) TB_OUTPUT(expected.top, port, bits);
#define PAYLOAD(port, bits, valid)                                                                 \
    TB_OUTPUT(expected.top, port, bits, TB_WHILE(expected.top.valid));
#define BLOCK_OUTPUT(block, port, ...)                                                             \
    if (PRESENT_##block) {                                                                         \
        TB_OUTPUT(expected.blocks.block, port, __VA_ARGS__, .group = #block,                       \
                  .instance = INSTANCE_##block);                                                   \
    }
#define BLOCK_PAYLOAD(block, port, bits, valid)                                                    \
    BLOCK_OUTPUT(block, port, bits, TB_WHILE(expected.blocks.valid))
#define SKIP(count, block, register, bits)                                                         \
    tb_declare(&(struct tb_signal){.instance = (block),                                            \
                                   .name = #register,                                              \
                                   .field = &driven.skips[SONDE_COUNT_##count],                    \
                                   .field_bytes = sizeof driven.skips[0],                          \
                                   .width = (bits),                                                \
                                   .input = true,                                                  \
                                   .skip = true});
#include "signals.def"
}

static void start(void) {
    model = sonde_model_create(tb_params());
    CHECK_MSG(model != NULL, "no memory for the model");
    tb_protocol_init(&protocol, tb_params());
    *tb_memory_profile() = tb_memory_random();
    if (tb_checking() && tb_number_option("SCOREBOARD", 1) != 0) {
        scoreboard = scoreboard_open(tb_params());
        tb_observe(scoreboard_observe, scoreboard);
    }
}

static void finish(void) {
    if (scoreboard != NULL) {
        scoreboard_close(scoreboard);
    }
}

static void check(const void *simulated) {
    const struct compared *rtl = simulated;
    memset(driven.skips, 0, sizeof driven.skips);
    if (tb_comparing() || rtl == NULL) {
        sonde_model_outputs(model, &expected.top);
        sonde_model_step(model, &driven.pins);
        expected.blocks = *sonde_model_blocks(model);
        tb_compare(rtl);
    }
    outputs = rtl != NULL ? rtl->top : expected.top;
    const struct tb_pins pins = {tb_now(), &driven.pins, &outputs};
    const char *violation =
        tb_checking() ? tb_protocol_check(&protocol, &driven.pins, &outputs) : NULL;
    if (violation != NULL) {
        tb_fail("protocol violation: %s", violation);
    }
    for (const struct hook *h = observers.hook; h < observers.hook + observers.used; h++) {
        if (h->function != NULL) {
            ((tb_observer *)h->function)(h->context, &pins);
        }
    }
    if (tb_passive()) {
        return;
    }
    was_in_reset = !driven.pins.aresetn;
    if (!was_in_reset) {
        tb_control_see(&pins);
        tb_writes_see(&pins);
        tb_reads_see(&pins);
        tb_sources_see(&pins);
    }
    driven.pins.time_in = was_in_reset ? 0 : (driven.pins.time_in + 1) & (((uint64_t)1 << 56) - 1);
}

static void drive(void) {
    driven.pins.aresetn = tb_now() >= reset_until;
    if (driven.pins.aresetn) {
        // AXI allows no request before an edge has seen the reset high.
        if (!was_in_reset) {
            tb_control_drive(&driven.pins);
        }
        unsigned stalls = tb_memory_stalls();
        tb_writes_drive(&driven.pins, stalls);
        tb_reads_drive(&driven.pins, stalls);
        tb_sources_drive(&driven.pins);
    } else {
        tb_control_reset(&driven.pins);
        tb_writes_reset(&driven.pins);
        tb_reads_reset(&driven.pins);
        tb_sources_reset(&driven.pins);
    }
    tb_lines_drive(&driven.pins);
    const struct hooks *all = &stimulus_hooks;
    for (const struct hook *h = all->hook; h < all->hook + all->used; h++) {
        if (h->function != NULL) {
            ((tb_hook *)h->function)(h->context, &driven.pins);
        }
    }
}

const struct tb_bench tb_bench = {.module = "sonde",
                                  .clock = "aclk",
                                  .inputs = &driven,
                                  .expected = &expected,
                                  .expected_bytes = sizeof expected,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive,
                                  .finish = finish};

struct sonde_inputs *tb_inputs(void) {
    return &driven.pins;
}

const struct sonde_outputs *tb_outputs(void) {
    return &outputs;
}

void tb_reset(unsigned cycles) {
    CHECK_MSG(cycles > 0, "a reset takes at least one cycle");
    tb_end_other_cores();
    reset_until = tb_now() + cycles;
    tb_wait(cycles);
}

void tb_skip(enum sonde_count count, uint64_t amount) {
    CHECK_MSG(tb_can_skip(), "a scenario that skips must say that it needs TB_SKIPS");
    amount -= count == SONDE_COUNT_TIME ? amount % 4 : 0; // the trace's sweep follows bits 1:0
    driven.skips[count] += amount;
    sonde_model_skip(model, count, amount);
    if (scoreboard != NULL && count == SONDE_COUNT_TIME) {
        scoreboard_skip_time(scoreboard, amount);
    } else if (scoreboard != NULL) {
        tb_unobserve(scoreboard_observe, scoreboard);
        scoreboard_close(scoreboard);
        scoreboard = NULL;
    }
}

// Hooks run in the order in which they were added, and may remove themselves.
static void add_hook(struct hooks *hooks, struct hook hook) {
    unsigned kept = 0;
    for (unsigned i = 0; i < hooks->used; i++) {
        if (hooks->hook[i].function != NULL) {
            hooks->hook[kept++] = hooks->hook[i];
        }
    }
    CHECK_MSG(kept < MAX_HOOKS, "more than %d hooks", MAX_HOOKS);
    hooks->hook[kept] = hook;
    hooks->used = kept + 1;
}

static void remove_hook(struct hooks *hooks, struct hook hook) {
    for (unsigned i = 0; i < hooks->used; i++) {
        if (hooks->hook[i].function == hook.function && hooks->hook[i].context == hook.context) {
            hooks->hook[i].function = NULL;
        }
    }
}

void tb_observe(tb_observer *observer, void *context) {
    add_hook(&observers, (struct hook){(void (*)(void))observer, context});
}

void tb_unobserve(tb_observer *observer, void *context) {
    remove_hook(&observers, (struct hook){(void (*)(void))observer, context});
}

void tb_stimulate(tb_hook *hook, void *context) {
    add_hook(&stimulus_hooks, (struct hook){(void (*)(void))hook, context});
}

void tb_unstimulate(tb_hook *hook, void *context) {
    remove_hook(&stimulus_hooks, (struct hook){(void (*)(void))hook, context});
}
