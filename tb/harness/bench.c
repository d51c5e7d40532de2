// The bench for `sonde`: what happens in one cycle, on any simulator.
#include "scoreboard.h"
#include "sonde_blocks.h"
#include "sonde_model.h"
#include "sonde_model_common.h"
#include "tb_bench.h"
#include "tb_parts.h"
#include "tb_protocol.h"

enum { MAX_HOOKS = 16 };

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

static struct sonde_inputs inputs;
static struct compared expected;
static struct sonde_outputs outputs;
static struct sonde_model *model;
static struct tb_protocol protocol;
static struct scoreboard *scoreboard;
static struct hooks observers, stimulus_hooks;
static uint64_t reset_until;
static bool was_in_reset;

static void describe(void) {
    const struct sonde_model_params *p = tb_params();
    const char *unsupported = sonde_model_check_params(p);
    if (unsupported != NULL) {
        tb_fail("%s=%u is not supported; docs/integration.md gives its range.", unsupported,
                tb_parameter(unsupported));
    }
#define AT_LEAST_1(count) ((count) > 0 ? (count) : 1)
#define INPUT(port, bits) TB_INPUT(inputs, port, bits);
#define ARRAY_INPUT(port, count, bits)                                                             \
    TB_INPUT(inputs, port, bits, TB_ELEMENTS(inputs.port, count));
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
    if (tb_comparing() || rtl == NULL) {
        sonde_model_outputs(model, &expected.top);
        sonde_model_step(model, &inputs);
        expected.blocks = *sonde_model_blocks(model);
        tb_compare(rtl);
    }
    outputs = rtl != NULL ? rtl->top : expected.top;
    const struct tb_pins pins = {tb_now(), &inputs, &outputs};
    const char *violation = tb_checking() ? tb_protocol_check(&protocol, &inputs, &outputs) : NULL;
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
    was_in_reset = !inputs.aresetn;
    if (!was_in_reset) {
        tb_control_see(&pins);
        tb_writes_see(&pins);
        tb_reads_see(&pins);
        tb_sources_see(&pins);
    }
    inputs.time_in = was_in_reset ? 0 : (inputs.time_in + 1) & (((uint64_t)1 << 56) - 1);
}

static void drive(void) {
    inputs.aresetn = tb_now() >= reset_until;
    if (inputs.aresetn) {
        // AXI allows no request before an edge has seen the reset high.
        if (!was_in_reset) {
            tb_control_drive(&inputs);
        }
        unsigned stalls = tb_memory_stalls();
        tb_writes_drive(&inputs, stalls);
        tb_reads_drive(&inputs, stalls);
        tb_sources_drive(&inputs);
    } else {
        tb_control_reset(&inputs);
        tb_writes_reset(&inputs);
        tb_reads_reset(&inputs);
        tb_sources_reset(&inputs);
    }
    tb_lines_drive(&inputs);
    const struct hooks *all = &stimulus_hooks;
    for (const struct hook *h = all->hook; h < all->hook + all->used; h++) {
        if (h->function != NULL) {
            ((tb_hook *)h->function)(h->context, &inputs);
        }
    }
}

const struct tb_bench tb_bench = {.module = "sonde",
                                  .clock = "aclk",
                                  .inputs = &inputs,
                                  .expected = &expected,
                                  .expected_bytes = sizeof expected,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive,
                                  .finish = finish};

struct sonde_inputs *tb_inputs(void) {
    return &inputs;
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
