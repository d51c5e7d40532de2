// The build, the run's settings and its clock. This is the lowest layer of the lockstep. Each of
// these calls only those before it: settings, check, cores, signals, scenario, run, top_writer.
#ifndef TB_SETTINGS_H
#define TB_SETTINGS_H

#include "sonde_pins.h"

// Options of a build.
enum {
    TB_BUILD_ICARUS = 1 << 0,
    TB_BUILD_WAVES = 1 << 1,
    TB_BUILD_NETLIST = 1 << 2, // the module has no parameters, and only its ports are compared
    TB_BUILD_PASSIVE = 1 << 3,
    TB_BUILD_CUT = 1 << 4, // the netlist has two ports for each skip; see tb/mutate/plant.sh
    TB_BUILD_MODEL = 1 << 5,
};
bool tb_built_with(unsigned option);

// A parameter of this build, or 0 if it has none of that name.
unsigned tb_parameter(const char *name);
const struct sonde_model_params *tb_params(void);

// True where the module sits in a larger design, which drives its inputs. No scenario runs then.
bool tb_passive(void);
// False where the bench cannot reach the registers: in most netlists, and in a larger design.
bool tb_can_skip(void);

// A setting of this run, such as "EVENTS", or NULL if it is absent or empty.
const char *tb_option(const char *name);

// The cycle that cores and stimulus hooks are choosing inputs for. It is never reset.
uint64_t tb_now(void);

// For run.c. The text is "NAME=VALUE ...", and false means that it is too long.
bool tb_set_build(const char *text, unsigned options);
void tb_next_cycle(void);

#endif
