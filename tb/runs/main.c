// What plain `make sim` runs: all three blocks at once, against a memory that stalls at random.
#include "run.h"

enum { COPIES = 12, SAMPLES = 200, AGE = 200 };

static struct run run;
static bool tracing_done;

// A second core, which copies the counters while the first is busy with other things.
static void inject_copies(void *gap) {
    do {
        tb_wait(*(uint64_t *)gap);
        run_inject_copy(&run);
    } while (!tracing_done && run.copies < COPIES);
}

static void trace(unsigned per_mille, unsigned categories, uint64_t events) {
    tb_drive_traffic(&(struct tb_traffic){.per_mille = per_mille,
                                          .categories = categories,
                                          .max_length = SONDE_PIN_PAYLOAD_WORDS,
                                          .events = events});
    tb_wait_events();
}

// A spell for each reason to unload a buffer. The stop at the end flushes the last.
static void trace_in_spells(uint64_t events) {
    const struct sonde_model_params *p = tb_params();
    unsigned calm = 100 / p->trace_sources;
    trace(calm, p->trace_buffers / 2, events / 2);
    trace(1000, p->trace_buffers, events / 4);
    trace(calm, p->trace_buffers + 2, events / 8);

    CHECK_OK(sonde_trace_set_age(&run.sonde, AGE));
    trace(calm / 2, 2, events / 32 + 1);
    tb_wait(2 * (uint64_t)AGE);
    CHECK_OK(sonde_trace_set_age(&run.sonde, 0));

    trace(calm, p->trace_buffers, events / 32 + 1);
    tb_inputs()->error_in = true;
    tb_wait(1);
    tb_inputs()->error_in = false;
    trace(calm, p->trace_buffers, events / 32 + 1);
}

TB_SCENARIO(main, .verilator = TB_EVERY, .icarus = TB_SMALL | TB_DEFAULT) {
    uint64_t events = tb_scaled(6000) + 8;
    uint64_t cycles = 10 * events; // roughly
    run_begin(&run, (struct run_plan){.copies = COPIES, .samples = SAMPLES, .events = events});

    // Rare enough to leave most of the bus to the trace.
    uint64_t period = cycles / (SAMPLES / 2) + 8 * (uint64_t)tb_params()->counters + 2;
    run_start_sampling(&run, (uint32_t)period, SAMPLES);
    static uint64_t gap;
    gap = cycles / COPIES;
    struct tb_core *copier = tb_spawn(inject_copies, &gap);
    if (tb_params()->trace_sources > 0) {
        trace_in_spells(events);
    } else {
        tb_wait(cycles);
    }
    tracing_done = true;
    tb_join(copier);
    run_end(&run);
    run_print_summary(&run);
}
