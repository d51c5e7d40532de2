// What each core was doing at one moment, such as the trigger of a flight recorder.
#ifndef SONDE_CRASH_H
#define SONDE_CRASH_H

#include "sonde_messages.h"
#include "sonde_stacks.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_CRASH_MAX_KEPT 10000

struct sonde_crash_call {
    uint64_t time;
    enum sonde_frame_kind kind; // a call, a tail call, an interrupt or an exception
    uint32_t target, from;      // `from` may be SONDE_STACKS_NO_ADDRESS
};

// A core at its last trap, if it has not returned from that; otherwise at the moment asked for.
struct sonde_crash_core {
    unsigned core;
    struct sonde_stack_task task;
    bool trapped;
    uint64_t time;    // of the trap, or else of the core's last event
    uint32_t address; // of the trapping instruction
    struct sonde_figure instruction, cause, fault_address; // each exact or unknown
    // Outermost first. Callers that have not run since the cycle `stack_since` are missing.
    const struct sonde_frame *frame;
    size_t depth;
    uint64_t stack_since;
    const struct sonde_crash_call *call; // oldest first
    size_t calls;
};

struct sonde_crash_result {
    const struct sonde_crash_core *core; // the trapped ones first, and of those the latest
    size_t cores;
    const struct sonde_message *message; // of all cores, oldest first
    size_t messages;
    struct sonde_stacks_summary summary;
};

struct sonde_crash;

// Keeps the last `kept` calls of each core, and as many messages, up to the cycle `moment`. `names`
// and `firmware` must outlast the result. NULL or false when memory runs out.
struct sonde_crash *sonde_crash_open(const struct sonde_names *names,
                                     const struct sonde_firmware *firmware, uint64_t moment,
                                     size_t kept);
// Add the events and gaps of a feed, and then finish, once. The result holds until the close.
bool sonde_crash_add(struct sonde_crash *crash, const struct sonde_feed_item *item);
const struct sonde_crash_result *sonde_crash_finish(struct sonde_crash *crash);
void sonde_crash_close(struct sonde_crash *crash);

// Such as "load access fault". Without the core's own word for it, this is what the instruction
// tells, such as "a load failed". NULL if neither tells anything.
const char *sonde_crash_cause_text(const struct sonde_crash_core *core);

#ifdef __cplusplus
}
#endif
#endif
