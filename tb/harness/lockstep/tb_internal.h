// What the files of the lockstep core share with each other and with the simulator glue.
#ifndef TB_INTERNAL_H
#define TB_INTERNAL_H

#include "tb_bench.h"
#include "tb_scenario.h"

#include <stdio.h>

// Options of a build.
enum {
    TB_BUILD_ICARUS = 1 << 0,
    TB_BUILD_WAVES = 1 << 1,
    TB_BUILD_NETLIST = 1 << 2, // the module has no parameters, and only its ports are compared
    TB_BUILD_PASSIVE = 1 << 3,
    TB_BUILD_CUT = 1 << 4, // the netlist has two ports for each skip; see tb/mutate/plant.sh
    TB_BUILD_MODEL = 1 << 5,
};

// run.c. The generated top calls tb_sim_*, whose vectors are the bench's structs, bit for bit.
void tb_configure(const char *text, unsigned options);
bool tb_built_with(unsigned option);
const struct tb_scenario *tb_scenarios(void);
const char *tb_scenario_name(void);
// Why the scenario cannot run with these parameters, or NULL.
const char *tb_obstacle(const struct tb_scenario *scenario);
_Noreturn void tb_stop(bool passed);
bool tb_running(void);

void tb_sim_open(const char *text, int options);
// These two return 1 when the run is over.
int tb_sim_cycle(const uint32_t *outputs, uint32_t *next_inputs);
int tb_sim_watch(const uint32_t *outputs, const uint32_t *inputs);
void tb_sim_expected(uint32_t *expected);

// signals.c
struct tb_signals {
    struct tb_signal *signal;
    unsigned count;
    size_t input_bytes;      // up to the last that is in use
    const uint32_t *unknown; // a 1 for each X or Z bit of the outputs, if there can be any
};
extern struct tb_signals tb_signals;
size_t tb_signal_offset(const struct tb_signal *signal);

// top_writer.c
void tb_write_top(FILE *file, const char *parameters);

// cores.c
void tb_cores_start(void (*first)(void));
// Returns false once the first core has returned.
bool tb_cores_run(void);
// In a core, this does not return, and tb_cores_run calls tb_stop instead.
void tb_cores_escape(bool passed);

// check.c
void tb_check_all_failed_as_expected(void);
void tb_write_bins(const char *path);

#endif
