// One run: the choice of its scenario, its end, and the function that every simulator calls once a
// cycle.
#include "tb_run.h"

#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"
#include "tb_signals.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MAX_CYCLES = 2000000 };

static const struct tb_scenario *chosen;
static bool over;
static jmp_buf cycle_exit;

void tb_configure(const char *text, unsigned options) {
    CHECK_MSG(tb_set_build(text, options), "too many parameters");
    tb_bench.describe();
}

static void choose_scenario(void) {
    const char *name = tb_option("SCENARIO");
    CHECK_MSG(name != NULL, "no SCENARIO was given");
    chosen = tb_scenarios();
    while (chosen != NULL && strcmp(chosen->name, name) != 0) {
        chosen = chosen->next;
    }
    if (chosen == NULL) {
        tb_fail("There is no scenario named %s. `make scenarios` lists them.", name);
    }
    if (tb_obstacle(chosen) != NULL) {
        tb_fail("Scenario %s cannot run in this build: %s.", name, tb_obstacle(chosen));
    }
    uint64_t length = tb_number_option("LENGTH", 100);
    uint64_t cycles = chosen->max_cycles != 0 ? chosen->max_cycles : DEFAULT_MAX_CYCLES;
    tb_watchdog(cycles * (length > 100 ? (length + 99) / 100 : 1));
    tb_cores_start(chosen->run);
}

void tb_sim_open(const char *text, int options) {
    tb_configure(text, (unsigned)options);
    tb_choose_checks();
    // Neighbouring seeds would otherwise start from neighbouring states.
    tb_random_state = tb_number_option("SEED", 1);
    tb_random_state = tb_random();
    if (!tb_passive()) {
        choose_scenario();
    }
    if (tb_bench.start != NULL) {
        tb_bench.start();
    }
}

static void exit_with_failure(void) {
    fflush(NULL);
    _Exit(EXIT_FAILURE);
}

// The simulator must end by itself, or it would leave its wave file unfinished.
static _Noreturn void stop(bool passed) {
    tb_cores_escape(passed);
    tb_stop_with(NULL);
    over = true;
    if (tb_option("BINS") != NULL) {
        tb_write_bins(tb_option("BINS"));
    }
    if (passed && chosen != NULL) {
        printf("%s passed after %" PRIu64 " cycles\n", chosen->name, tb_now());
    }
    if (!passed) {
        atexit(exit_with_failure);
    }
    // The simulator's own last words would only follow ours.
    CHECK(freopen("/dev/null", "w", stdout) != NULL);
    longjmp(cycle_exit, 1);
}

static void run_cycle(const void *outputs) {
    tb_bench.check(outputs);
    tb_next_cycle();
    if (tb_passive()) {
        return;
    }
    enum tb_cores_state cores = tb_cores_run();
    if (cores == TB_CORES_PASSED || cores == TB_CORES_FAILED) {
        stop(cores == TB_CORES_PASSED);
    }
    if (cores == TB_CORES_RETURNED) {
        if (tb_bench.finish != NULL) {
            tb_bench.finish();
        }
        tb_check_all_failed_as_expected();
        stop(true);
    }
    if (tb_bench.drive != NULL) {
        tb_bench.drive();
    }
    if (tb_watchdog_expired()) {
        tb_fail("the watchdog ended a scenario that did not finish");
    }
}

static int guarded_cycle(const void *outputs) {
    if (!over) {
        tb_stop_with(stop);
        if (setjmp(cycle_exit) == 0) {
            run_cycle(outputs);
        }
        tb_stop_with(NULL);
    }
    return over;
}

int tb_sim_cycle(const uint32_t *outputs, uint32_t *next_inputs) {
    int finished = guarded_cycle(outputs);
    if (next_inputs != NULL) {
        memcpy(next_inputs, tb_bench.inputs, tb_signals.input_bytes);
    }
    return finished;
}

int tb_sim_watch(const uint32_t *outputs, const uint32_t *inputs) {
    memcpy(tb_bench.inputs, inputs, tb_signals.input_bytes);
    return guarded_cycle(outputs);
}

void tb_sim_expected(uint32_t *expected) {
    memcpy(expected, tb_bench.expected, tb_bench.expected_bytes);
}
