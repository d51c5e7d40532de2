// One run: its settings, its scenario, and the function that every simulator calls once a cycle.
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_internal.h"
#include "tb_random.h"

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MAX_CYCLES = 2000000, ICARUS_DIVISOR = 20 };

static struct tb_scenario *scenarios;
static const struct tb_scenario *chosen;
static char parameters[1024];
static struct sonde_model_params params;
static unsigned build_options;
static bool checking, comparing, in_cycle, over;
static uint64_t now, last_cycle;
static jmp_buf cycle_exit;

void tb_register(struct tb_scenario *scenario) {
    struct tb_scenario **link = &scenarios;
    for (; *link != NULL; link = &(*link)->next) {
        CHECK_MSG(strcmp((*link)->name, scenario->name) != 0, "two scenarios are named %s",
                  scenario->name);
    }
    *link = scenario;
}

const struct tb_scenario *tb_scenarios(void) {
    return scenarios;
}

const char *tb_scenario_name(void) {
    return chosen->name;
}

const char *tb_obstacle(const struct tb_scenario *scenario) {
    if ((scenario->needs & TB_COUNTERS) && params.counters == 0) {
        return "it needs counters";
    }
    if ((scenario->needs & TB_TRACE) && params.trace_sources == 0) {
        return "it needs the trace";
    }
    if ((scenario->needs & TB_SKIPS) && !tb_can_skip()) {
        return "it needs to reach registers, which a netlist hides";
    }
    if (scenario->applies != NULL && !scenario->applies(&params)) {
        return "it needs other parameters";
    }
    return NULL;
}

const char *tb_option(const char *name) {
    char variable[64];
    snprintf(variable, sizeof variable, "SONDE_%s", name);
    const char *value = getenv(variable);
    return value != NULL && *value != '\0' ? value : NULL;
}

uint64_t tb_number_option(const char *name, uint64_t otherwise) {
    const char *text = tb_option(name);
    if (text == NULL) {
        return otherwise;
    }
    errno = 0;
    uint64_t value = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] != '\0' || errno != 0) {
        tb_fail("%s=%s is not a decimal number below 2^64", name, text);
    }
    return value;
}

unsigned tb_parameter(const char *name) {
    char key[80];
    snprintf(key, sizeof key, " %s=", name);
    const char *at = strstr(parameters, key);
    return at == NULL ? 0 : (unsigned)strtoul(at + strlen(key), NULL, 10);
}

const struct sonde_model_params *tb_params(void) {
    return &params;
}

bool tb_built_with(unsigned option) {
    return (build_options & option) != 0;
}

bool tb_passive(void) {
    return tb_built_with(TB_BUILD_PASSIVE);
}

bool tb_can_skip(void) {
    return !tb_passive() && (!tb_built_with(TB_BUILD_NETLIST) || tb_built_with(TB_BUILD_CUT));
}

bool tb_checking(void) {
    return checking;
}

bool tb_comparing(void) {
    return comparing;
}

bool tb_running(void) {
    return in_cycle;
}

uint64_t tb_now(void) {
    return now;
}

uint64_t tb_scaled(uint64_t usual) {
    uint64_t amount = usual * tb_number_option("LENGTH", 100) / 100;
    amount /= tb_built_with(TB_BUILD_ICARUS) ? ICARUS_DIVISOR : 1;
    return amount > 0 ? amount : 1;
}

void tb_watchdog(uint64_t cycles) {
    last_cycle = now + cycles;
}

void tb_configure(const char *text, unsigned options) {
    CHECK_MSG(strlen(text) + 1 < sizeof parameters, "too many parameters");
    snprintf(parameters, sizeof parameters, " %s", text);
    build_options = options;
#define READ_PARAM(name, field) params.field = tb_parameter(#name);
    SONDE_FOR_EACH_PARAM(READ_PARAM)
    tb_bench.describe();
}

static void choose_scenario(void) {
    const char *name = tb_option("SCENARIO");
    CHECK_MSG(name != NULL, "no SCENARIO was given");
    chosen = scenarios;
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
    last_cycle = chosen->max_cycles != 0 ? chosen->max_cycles : DEFAULT_MAX_CYCLES;
    last_cycle *= length > 100 ? (length + 99) / 100 : 1;
    tb_cores_start(chosen->run);
}

void tb_sim_open(const char *text, int options) {
    tb_configure(text, (unsigned)options);
    checking = tb_number_option("CHECKS", 1) != 0;
    comparing = checking && tb_number_option("MODEL", 1) != 0 && !tb_built_with(TB_BUILD_MODEL);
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
void tb_stop(bool passed) {
    tb_cores_escape(passed);
    if (!in_cycle) {
        exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    in_cycle = false;
    over = true;
    if (tb_option("BINS") != NULL) {
        tb_write_bins(tb_option("BINS"));
    }
    if (passed && chosen != NULL) {
        printf("%s passed after %" PRIu64 " cycles\n", chosen->name, now);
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
    now++;
    if (tb_passive()) {
        return;
    }
    if (!tb_cores_run()) {
        if (tb_bench.finish != NULL) {
            tb_bench.finish();
        }
        tb_check_all_failed_as_expected();
        tb_stop(true);
    }
    if (tb_bench.drive != NULL) {
        tb_bench.drive();
    }
    if (now > last_cycle) {
        tb_fail("the watchdog ended a scenario that did not finish");
    }
}

static int guarded_cycle(const void *outputs) {
    if (!over) {
        in_cycle = true;
        if (setjmp(cycle_exit) == 0) {
            run_cycle(outputs);
        }
        in_cycle = false;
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
