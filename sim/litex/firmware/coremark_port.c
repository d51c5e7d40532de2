// CoreMark with timer interrupts, under the profiler that the simulator's +mode names.
#include "board.h"
#include "coremark.h"
#include "software_profilers.h"

#include <generated/mem.h>

// sim/litex/litex_runs.py has the same list.
enum mode { SONDE_OFF, SONDE_CALLS, SONDE_SAMPLES, INTERRUPT_SAMPLES, FOREVER };

enum { SEED_ITERATIONS = 4, SEED_DATA_BYTES = 7, MOST_DATA_BYTES = 15000 };

ee_u32 default_num_contexts = 1;
static CORE_TICKS began, ended;

static bool uses_sonde(void) {
    return testbench_mode_read() == SONDE_CALLS || testbench_mode_read() == SONDE_SAMPLES;
}

void isr(void) {
    timer0_ev_pending_write(1);
    tick();
    resume_interrupt_sampling();
}

// With the other seeds 0, CoreMark makes its performance run.
ee_s32 get_seed_32(int seed) {
    if (seed == SEED_ITERATIONS) {
        return testbench_mode_read() == FOREVER ? -1 : (ee_s32)testbench_iterations_read();
    }
    return seed == SEED_DATA_BYTES ? (ee_s32)testbench_data_bytes_read() : 0;
}

void *portable_malloc(ee_size_t size) {
    static uint32_t data[MOST_DATA_BYTES / 4] __attribute__((section(".noinit")));
    TRY(size <= sizeof data ? SONDE_OK : SONDE_ERROR_NO_SPACE);
    return data;
}

void portable_free(void *p) {
    (void)p;
}

void start_time(void) {
    static const struct sonde_latency_settings refills = {.name = "memory latency",
                                                          .reads = true,
                                                          .first_address = MAIN_RAM_BASE,
                                                          .last_address =
                                                              MAIN_RAM_BASE + MAIN_RAM_SIZE - 1};
    if (uses_sonde()) {
        struct sonde_litex_settings settings = {.calls = testbench_mode_read() == SONDE_CALLS,
                                                .sample_event = testbench_sample_event_read(),
                                                .sample_period = testbench_sample_period_read(),
                                                .latency = &refills,
                                                .build_id = build_id_section};
        TRY(sonde_litex_start(&sonde_run, &sonde_soc, &settings));
    }
    if (testbench_mode_read() == INTERRUPT_SAMPLES) {
        start_interrupt_sampling(testbench_sample_period_read());
    } else {
        start_timer(TICK_CYCLES);
    }
    testbench_measuring_write(1);
    began = testbench_cycle_read();
}

void stop_time(void) {
    ended = testbench_cycle_read();
    testbench_measuring_write(0);
    stop_timer();
    if (uses_sonde()) {
        TRY(sonde_litex_stop(&sonde_run));
    }
}

CORE_TICKS get_time(void) {
    return ended - began;
}

secs_ret time_in_secs(CORE_TICKS ticks) {
    return ticks / CONFIG_CLOCK_FREQUENCY;
}

void portable_init(core_portable *port, const int *argc, char *argv[]) {
    (void)port, (void)argc, (void)argv;
}

void portable_fini(const core_portable *port) {
    (void)port;
    ee_printf("Software records : %u\n", software_records());
    if (uses_sonde()) {
        send_capture();
    }
    finish(0);
}
