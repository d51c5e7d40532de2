// A made-up core. It retires instructions, waits for misses, and traces the end of each miss.
#include "device.h"

enum { FIRST_PC = 0x1000, CODE_BYTES = 0x100, BYTES_A_CYCLE = 3, MISS_ID = 1 };
// This one also counts every cycle, so that a group with `cycles` has a known ratio at all times.
enum { SECOND_CLOCK = 31 };

static uint32_t next_random(struct workload *workload) {
    workload->random = workload->random * 1664525U + 1013904223U;
    return workload->random >> 16;
}

// Returns what the line holds, which is less than `value` if it is too narrow.
static unsigned drive(const struct sonde_model_params *params, struct sonde_inputs *in,
                      unsigned counter, unsigned line, unsigned value) {
    unsigned most = (1U << params->inc_width) - 1;
    value = value < most ? value : most;
    if (counter < params->counters)
        sonde_set_line(in, params->inc_width, counter * params->events_per_counter + line, value);
    return value;
}

// The first word numbers the events, so that a reader can tell which are missing.
static void offer_event(struct workload *workload, struct sonde_inputs *in) {
    uint32_t number = workload->total[BOARD_EVENTS]++;
    in->trace_valid |= 1;
    in->trace_id[0] = MISS_ID;
    in->trace_length[0] = 2;
    in->trace_payload[0] = number;
    in->trace_payload[1] = ~number;
}

void workload_step(struct workload *workload, bool is_working,
                   const struct sonde_model_params *params, struct sonde_inputs *in) {
    uint32_t *total = workload->total;
    bool waits = is_working && workload->miss_left;
    workload->retires = is_working && !waits;
    in->trace_valid &= ~1U;
    if (waits && --workload->miss_left == 0 && params->trace_sources)
        offer_event(workload, in);
    if (workload->retires) {
        workload->pc = FIRST_PC + (workload->pc + 4) % CODE_BYTES;
        if (next_random(workload) % 12 == 0)
            workload->miss_left = 2 + next_random(workload) % 8;
    }

    total[BOARD_MISSES] += waits && !workload->waited;
    workload->waited = waits;
    drive(params, in, 0, 0, 1);
    total[BOARD_INSTRUCTIONS] += drive(params, in, 1, 0, workload->retires);
    total[BOARD_BUSY] += drive(params, in, 2, 0, is_working);
    total[BOARD_BYTES] += drive(params, in, 2, 1, is_working ? BYTES_A_CYCLE : 0);
    drive(params, in, 3, 0, waits);
    total[BOARD_MISS_CYCLES] += drive(params, in, 4, 0, waits);
    drive(params, in, SECOND_CLOCK, 0, 1);
}
