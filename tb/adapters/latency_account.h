// What the benches of both latency monitors share: the register page behind the driver, and an
// account of the traffic that follows docs/latency.md, transaction by transaction.
#ifndef LATENCY_ACCOUNT_H
#define LATENCY_ACCOUNT_H

#include "sonde_latency.h"
#include "sonde_latency_adapters.h"

struct timed_transaction {
    bool write, aborted;
    bool untracked; // it began while the monitor had no room
    uint64_t address;
    uint64_t stalled, begin, end;
};

void latency_describe(bool *aresetn, struct sonde_latency_page_inputs *in,
                      struct sonde_latency_outputs *out);
void latency_take_parameters(struct sonde_latency_core *core);
void latency_count_lines(void);

// Starts the monitor through its driver. The bus must be quiet, as for the next two.
void latency_start(const struct sonde_latency_settings *chosen);
// Any bins, range and hang limit.
struct sonde_latency_settings latency_random_settings(bool reads, bool writes);
// For rounds from 0, starts the monitor with settings to suit ever longer latencies, up to beyond
// 2^16, and returns one.
uint32_t latency_start_long(unsigned round, bool reads, bool writes);
unsigned latency_long_rounds(void);
// Checks every line's sum, and LONGEST, against the account. Returns the sum of the untimed line.
uint64_t latency_stop_and_compare(void);

// Writes CONTROL unchanged, after which the open transactions are no longer watched.
void latency_write_control(void);

// An address that is often at an end of the range.
uint64_t latency_choose_address(void);
void latency_account(const struct timed_transaction *transaction);
// No line counts in the next few cycles.
void latency_check_silence(void);
// Fails unless the traffic so far has hung, missed the range, and filled several bins.
void latency_check_variety(void);

// `can_time` is bits 26:24 of PARAMETERS.
void latency_check_registers(unsigned can_time);
void latency_check_driver(unsigned can_time);
// Writes random settings without stopping the monitor, which only the model can follow.
void latency_write_at_random(void);

#endif
