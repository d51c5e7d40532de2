// Everything that a scenario needs. docs/simulation.md shows how to write one.
//
// A process runs one scenario, so scenarios may keep state in static variables.
#ifndef TB_H
#define TB_H

#include "tb_check.h"
#include "tb_control.h"
#include "tb_cores.h"
#include "tb_driver.h"
#include "tb_memory.h"
#include "tb_random.h"
#include "tb_scenario.h"
#include "tb_stimulus.h"
#include "tb_system.h"

#endif
