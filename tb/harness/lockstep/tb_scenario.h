// Declaring a scenario, and seeing the run that it is part of.
#ifndef TB_SCENARIO_H
#define TB_SCENARIO_H

#include "tb_settings.h"

// The builds in which `make test` runs a scenario. `make sim SCENARIO=name` runs it in any.
enum {
    TB_SMALL = 1 << 0,
    TB_DEFAULT = 1 << 1,
    TB_LARGE = 1 << 2,
    TB_TINY = 1 << 3,    // which also runs all those of TB_SMALL that it can
    TB_CORNERS = 1 << 4, // every other parameter set: range ends, a half removed, external time
    TB_NAMED = TB_TINY | TB_SMALL | TB_DEFAULT | TB_LARGE,
    TB_EVERY = TB_NAMED | TB_CORNERS,
};

// What a scenario needs.
enum {
    TB_COUNTERS = 1 << 0,
    TB_TRACE = 1 << 1,
    TB_SKIPS = 1 << 2,
    TB_FORMAT_1 = 1 << 3,
    TB_RECORDER = 1 << 4,      // and the triggers
    TB_FULL_COUNTERS = 1 << 5, // all modes, thresholds and loads
    TB_SET_WINDOW = 1 << 6,    // and the attributes, and so the whole address space
};

struct tb_scenario {
    const char *name;
    void (*run)(void);
    unsigned verilator, icarus; // builds; with neither, it runs only when asked for by name
    unsigned needs;             // halves and features that the build must have, and tb_skip
    bool (*applies)(const struct sonde_model_params *params); // any further condition
    uint64_t max_cycles;                                      // the watchdog; 0 means 2,000,000
    struct tb_scenario *next;
};

// TB_SCENARIO(copy_holds_one_edge, .verilator = TB_EVERY, .needs = TB_COUNTERS) { ... }
//
// The body is the first core. It starts in the first cycle after reset, with tb_memory_random()
// and random delays on the control port. The run passes when it returns.
#define TB_SCENARIO(id, ...)                                                                       \
    static void scenario_##id(void);                                                               \
    __attribute__((constructor)) static void register_##id(void) {                                 \
        static struct tb_scenario scenario = {.name = #id, .run = scenario_##id, __VA_ARGS__};     \
        tb_register(&scenario);                                                                    \
    }                                                                                              \
    static void scenario_##id(void)

void tb_register(struct tb_scenario *scenario);
const struct tb_scenario *tb_scenarios(void);
// Why the scenario cannot run with these parameters, or NULL.
const char *tb_obstacle(const struct tb_scenario *scenario);

// An amount of work for this run: `usual`, a twentieth of it on Icarus, and scaled by LENGTH=
// (in percent). At least 1.
uint64_t tb_scaled(uint64_t usual);

// Lets the run go on for this many more cycles, in place of max_cycles.
void tb_watchdog(uint64_t cycles);
bool tb_watchdog_expired(void);

// A setting of this run that must be a decimal number.
uint64_t tb_number_option(const char *name, uint64_t otherwise);

// False with CHECKS=0, which times a run without model, protocol checkers and scoreboard.
bool tb_checking(void);
// False then too, with MODEL=0, and in a run of the model alone.
bool tb_comparing(void);
// For run.c: reads those two settings, and MAX_CYCLES, which no scenario can extend.
void tb_choose_checks(void);

#endif
