// The workloads of `make bench`. Each prints its figures as lines `key value`.
#include "run.h"
#include "sonde_regs.h"
#include "time_leap.h"

#include <stdio.h>
#include <time.h>

enum { SLOW_MEMORY = 64, EVENTS = 100000, THRASH_EVENTS = 20000, COPIES = 100, SAMPLES = 1000 };
enum { RANDOM_STEP = 1 << 14 };

static struct run run;
static struct { uint64_t first_event, doorbell, first_beat, last_beat, beats; } seen;

static void measure(void *unused, const struct tb_pins *pins) {
    (void)unused;
    const struct sonde_inputs *in = pins->in;
    if (seen.first_event == 0 && (in->trace_valid & pins->out->trace_ready) != 0) {
        seen.first_event = pins->cycle;
    }
    // From the first cycle of the request, so that the wait for ready counts too.
    if (seen.doorbell == 0 && in->s_axil_awvalid &&
        in->s_axil_awaddr ==
            SONDE_FIFO + run.fifo.index * SONDE_FIFO_STRIDE + SONDE_FIFO_DOORBELL) {
        seen.doorbell = pins->cycle;
    }
    if (pins->out->m_axi_wvalid && in->m_axi_wready) {
        seen.first_beat = seen.beats++ == 0 ? pins->cycle : seen.first_beat;
        seen.last_beat = pins->cycle;
    }
}

static void begin(unsigned latency, struct run_plan plan) {
    *tb_memory_profile() = tb_memory_fixed(latency);
    tb_control_max_delay(0);
    run_begin(&run, plan);
    tb_observe(measure, NULL);
}

static double bus_use(void) {
    return (double)seen.beats / (double)(seen.last_beat - seen.first_beat + 1);
}

// From the first handshake to the last beat of the final flush.
static double events_per_cycle(void) {
    return (double)tb_events_taken() / (double)(seen.last_beat - seen.first_event + 1);
}

static void saturate(unsigned min_length, unsigned max_length) {
    begin(SLOW_MEMORY, (struct run_plan){.events = EVENTS});
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 1000,
                                          .categories = 8,
                                          .min_length = min_length,
                                          .max_length = max_length,
                                          .events = EVENTS});
    tb_wait_events();
    CHECK_EQ(run_end(&run)->events, EVENTS);
}

TB_SCENARIO(bench_trace, .needs = TB_TRACE) {
    saturate(1, 1);
    printf("trace_bus_use %.4f\ntrace_events_per_cycle %.4f\n", bus_use(), events_per_cycle());
}

TB_SCENARIO(bench_trace_mixed, .needs = TB_TRACE) {
    saturate(0, 4);
    printf("trace_mixed_bus_use %.4f\n", bus_use());
}

TB_SCENARIO(bench_trace_thrash, .needs = TB_TRACE) {
    begin(SLOW_MEMORY, (struct run_plan){.events = THRASH_EVENTS});
    for (unsigned i = 0; i < THRASH_EVENTS; i++) {
        struct tb_event event = {
            .source = (uint8_t)(i % tb_params()->trace_sources), .length = 1, .payload = {i}};
        tb_set_category(&event, i % 128);
        tb_offer(&event);
    }
    tb_wait_events();
    const uint64_t *packets = run_end(&run)->packets;
    CHECK_EQ(packets[SONDE_CAPTURE_EVICTED] + packets[SONDE_CAPTURE_FLUSHED], THRASH_EVENTS);
    printf("trace_thrash_events_per_cycle %.4f\n", events_per_cycle());
}

// Everything is random, and the steps of time are mostly the longest that need no time entry.
TB_SCENARIO(bench_trace_random, .needs = TB_TRACE | TB_SKIPS) {
    const struct sonde_model_params *p = tb_params();
    begin(SLOW_MEMORY, (struct run_plan){.events = THRASH_EVENTS});
    for (unsigned i = 0; i < THRASH_EVENTS; i++) {
        struct tb_event event = {.source = (uint8_t)tb_below(p->trace_sources),
                                 .id = (uint8_t)tb_random(),
                                 .length = (uint8_t)tb_between(0, 4)};
        tb_random_fill(event.payload, sizeof event.payload);
        tb_offer(&event);
        time_leap(tb_below(RANDOM_STEP));
    }
    printf("ring_bytes %" PRIu64 "\n", run_end(&run)->stream_bytes);
}

// The worst of many copies, begun at all places in the counter bank's sweep.
TB_SCENARIO(bench_copy, .needs = TB_COUNTERS) {
    unsigned copies = 2 * tb_params()->counters;
    begin(0, (struct run_plan){.copies = copies});
    uint64_t worst = 0;
    for (unsigned i = 0; i < copies; i++) {
        tb_wait(i);
        seen.doorbell = 0;
        run_inject_copy(&run);
        CHECK_OK(sonde_fifo_wait(&run.fifo));
        CHECK(seen.doorbell != 0);
        worst = seen.last_beat - seen.doorbell > worst ? seen.last_beat - seen.doorbell : worst;
    }
    run_end(&run);
    printf("copy_cycles %" PRIu64 "\n", worst);
}

TB_SCENARIO(bench_copy_queue, .needs = TB_COUNTERS) {
    begin(SLOW_MEMORY, (struct run_plan){.copies = COPIES});
    for (unsigned i = 0; i < COPIES; i++) {
        run_inject_copy(&run);
    }
    run_end(&run);
    printf("copy_bus_use %.4f\n", bus_use());
}

static bool samples_miss_no_tick(uint32_t period) {
    static uint64_t values[SONDE_CAPTURE_MAX_COUNTERS];
    run_start_sampling(&run, period, SAMPLES);
    struct sonde_snapshot snapshot = {0};
    for (unsigned read = 0; read < SAMPLES && snapshot.missed == 0;) {
        enum sonde_error error =
            sonde_sample_read(&run.fifo, &snapshot, values, SONDE_CAPTURE_MAX_COUNTERS);
        CHECK(error == SONDE_OK || error == SONDE_ERROR_PENDING);
        read += error == SONDE_OK;
    }
    CHECK_OK(sonde_sample_stop(&run.fifo));
    return snapshot.missed == 0;
}

TB_SCENARIO(bench_sampling, .needs = TB_COUNTERS) {
    begin(SLOW_MEMORY, (struct run_plan){.copies = 1, .samples = SAMPLES});
    uint32_t period = 2;
    while (!samples_miss_no_tick(period)) {
        period++;
    }
    CHECK_EQ(run_end(&run)->samples, SAMPLES);
    printf("min_sample_period %" PRIu32 "\n", period);
}

// All three blocks busy, for comparing CHECKS=1 with CHECKS=0.
TB_SCENARIO(bench_speed, .needs = TB_COUNTERS | TB_TRACE) {
    clock_t start = clock();
    *tb_memory_profile() = tb_memory_fixed(SLOW_MEMORY);
    run_begin(&run, (struct run_plan){.copies = 1, .samples = SAMPLES, .events = EVENTS});
    run_start_sampling(&run, 400, SAMPLES);
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 250 / tb_params()->trace_sources,
                                          .categories = tb_params()->trace_buffers + 2,
                                          .max_length = SONDE_PIN_PAYLOAD_WORDS,
                                          .events = EVENTS});
    tb_wait_events();
    run_end(&run);
    printf("cycles_per_second %.0f\n",
           (double)tb_now() * CLOCKS_PER_SEC / (double)(clock() - start));
}
