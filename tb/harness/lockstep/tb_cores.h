// Cores are coroutines that run blocking code, such as the driver. Simulated time passes only
// while they wait or access a register.
#ifndef TB_CORES_H
#define TB_CORES_H

#include <stdbool.h>
#include <stdint.h>

struct tb_core;

// The core starts in this cycle. Up to 16 run at once.
struct tb_core *tb_spawn(void (*run)(void *context), void *context);
// Waits for the core to return, and frees its place.
void tb_join(struct tb_core *core);

// Ends all cores but the first, which calls it.
void tb_end_other_cores(void);

void tb_wait(uint64_t cycles);
// Asks once a cycle, which is much cheaper than a loop around tb_wait(1).
void tb_wait_for(bool (*ready)(void *context), void *context);

// Waits until the condition holds, and fails the run if that takes more than `limit` cycles.
#define TB_AWAIT(condition, limit)                                                                 \
    for (uint64_t tb_left = (limit); !(condition); tb_left--, tb_wait(1))                          \
    CHECK_MSG(tb_left > 0, "timed out waiting for %s", #condition)

// For run.c.
enum tb_cores_state {
    TB_CORES_RUNNING,
    TB_CORES_RETURNED, // the first core has
    TB_CORES_PASSED,   // a core has called tb_cores_escape
    TB_CORES_FAILED,
};
void tb_cores_start(void (*first)(void));
enum tb_cores_state tb_cores_run(void);
// In a core, this does not return, and tb_cores_run gives the verdict instead.
void tb_cores_escape(bool passed);

#endif
