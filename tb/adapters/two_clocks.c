#include "two_clocks.h"

#include "tb_bench.h"
#include "tb_cores.h"
#include "tb_random.h"

void two_clocks_declare(struct two_clocks *clocks, struct sonde_crossing_instant *instant) {
    *clocks = (struct two_clocks){.instant = instant, .source_period = TICK, .aclk_period = TICK};
    TB_INPUT(*instant, source_edge, 1);
    TB_INPUT(*instant, aclk_edge, 1);
    TB_INPUT(*instant, source_resetn, 1);
    TB_INPUT(*instant, aresetn, 1);
    TB_INPUT(*instant, pointer_late, 1);
    TB_INPUT(*instant, restart_late, 1);
}

void two_clocks_choose(struct two_clocks *clocks) {
    unsigned fast = tb_between(TICK, 2 * TICK);
    unsigned slow = tb_chance(1, 8) ? fast : fast + tb_below(tb_chance(1, 4) ? 23 * TICK : fast);
    bool source_is_fast = tb_chance(1, 2);
    clocks->source_period = source_is_fast ? fast : slow;
    clocks->aclk_period = source_is_fast ? slow : fast;
    clocks->source_phase = tb_below(clocks->source_period);
    clocks->aclk_phase = tb_below(clocks->aclk_period);
}

static bool rises(unsigned *phase, unsigned period) {
    *phase += TICK;
    bool edge = *phase >= period;
    *phase %= period;
    return edge;
}

void two_clocks_drive(struct two_clocks *clocks) {
    struct sonde_crossing_instant *instant = clocks->instant;
    instant->source_edge =
        rises(&clocks->source_phase, clocks->source_period) && !clocks->source_stopped;
    instant->aclk_edge = rises(&clocks->aclk_phase, clocks->aclk_period);
    instant->pointer_late = tb_chance(1, 2);
    instant->restart_late = tb_chance(1, 2);
    clocks->aclk_cycles += instant->aclk_edge;
}

void two_clocks_wait(const struct two_clocks *clocks, unsigned aclk_cycles,
                     unsigned source_cycles) {
    uint64_t time = (uint64_t)aclk_cycles * clocks->aclk_period +
                    (uint64_t)source_cycles * clocks->source_period;
    tb_wait((time + TICK - 1) / TICK);
}

void two_clocks_wait_slower(const struct two_clocks *clocks, unsigned cycles) {
    bool aclk_is_slower = clocks->aclk_period > clocks->source_period;
    two_clocks_wait(clocks, aclk_is_slower ? cycles : 0, aclk_is_slower ? 0 : cycles);
}

void two_clocks_power_up(struct two_clocks *clocks) {
    two_clocks_choose(clocks);
    two_clocks_wait_slower(clocks, RESET_CYCLES);
    clocks->defined = true;
    clocks->instant->aresetn = clocks->instant->source_resetn = true;
    two_clocks_wait_slower(clocks, RESTART_CYCLES);
}

void two_clocks_pulse_aresetn(struct two_clocks *clocks) {
    uint64_t before = clocks->aclk_cycles;
    clocks->instant->aresetn = false;
    while (clocks->aclk_cycles == before) {
        tb_wait(1);
    }
    clocks->instant->aresetn = true;
}
