#include "plan.h"

#include "tb_random.h"

#include <string.h>

struct plan plan;
bool reached[DISTURBANCES];

const char *const disturbance_words[DISTURBANCES] = {
#define DISTURBANCE_WORDS(name, words) words,
    FOR_EACH_DISTURBANCE(DISTURBANCE_WORDS)
#undef DISTURBANCE_WORDS
};

bool plan_allows(enum sonde_format format, enum disturbance disturbance) {
    return format != SONDE_FORMAT_1 || disturbance != NEW_SETTINGS;
}

bool plan_loses_records(void) {
    return plan.has[FAILED_RECORDS] || plan.has[REUSED_SLOTS];
}

bool plan_loses_events(void) {
    return plan.has[STRAY_EVENTS] || plan.has[DROPS] || plan.has[FAILED_PACKETS] ||
           plan.has[RECORDER] || plan.has[FULL_RING] || plan.has[STOPS] || plan.has[ABORTS] ||
           plan.has[NO_FLUSH];
}

bool plan_may_overflow(void) {
    return plan.format != SONDE_FORMAT_1 && plan.has[RECORDER] && plan.has[DROPS];
}

// One disturbance can hide a fault in the handling of another, so many runs have few.
static void draw_disturbances(void) {
    static const unsigned sixteenths[] = {0, 1, 2, 2, 4, 4, 6, 8};
    unsigned share = sixteenths[tb_below(sizeof sixteenths / sizeof *sixteenths)];
    for (enum disturbance d = 0; d < DISTURBANCES; d++)
        plan.has[d] = tb_chance(share, 16) && plan_allows(plan.format, d);

    // Format 1 cannot reveal a missing record beside a load or a clear through the register.
    if (plan.format == SONDE_FORMAT_1 && plan_loses_records())
        plan.has[CLEARS] = plan.has[LOADS] = plan.has[SWITCHES] = false;
    // Only a report reveals that a format 2 recorder has fallen behind.
    if (plan_may_overflow())
        plan.has[NO_FLUSH] = false;
    // A recorder's ring is never full.
    if (plan.has[RECORDER])
        plan.has[FULL_RING] = false;
}

void plan_draw(uint64_t seed) {
    static const enum sonde_format formats[] = {SONDE_FORMAT_1, SONDE_FORMAT_2,
                                                SONDE_FORMAT_2_UNCOMPRESSED};
    tb_random_state = seed;
    tb_random_state = tb_random();
    memset(reached, 0, sizeof reached);
    plan = (struct plan){.format = formats[seed % 3]};
    draw_disturbances();
    plan.steps = tb_between(30, 120);
    // The driver drains neither a recorder nor a sampler that overwrites.
    plan.is_drained = tb_chance(1, 3) && !plan.has[RECORDER] && !plan.has[REUSED_SLOTS];

    // A record notes changes by groups of 32 counters, so some runs use two groups.
    bool has_groups = tb_chance(1, 5);
    plan.first_counter = has_groups ? 32 - COUNTERS_USED / 2 : tb_below(3);
    struct sonde_model_params *params = &plan.params;
    *params = (struct sonde_model_params){.counters = has_groups ? 64 : 8,
                                          .events_per_counter = 2,
                                          .injection_fifos = FIFOS,
                                          .trace_sources = SOURCES,
                                          .trace_channels = CHANNELS,
                                          .trace_classes = CLASSES,
                                          .trace_payload_words = 2,
                                          .axi_addr_width = 32,
                                          .axi_id_width = 1,
                                          .axi_max_burst = 256,
                                          .external_time = plan.has[SLOW_TIME],
                                          .trace_compress = 1};
    // One draw a statement, since C leaves the order within an initializer open.
    params->inc_width = tb_between(1, 3);
    params->trace_queue_depth = 2U << tb_below(4);
    params->trace_buffers = tb_between(2, 10);
    params->trace_buffer_bytes = 64U << tb_below(3);
    params->axi_data_width = 32U << tb_below(3);
    params->axi_max_outstanding = tb_between(1, 4);
}
