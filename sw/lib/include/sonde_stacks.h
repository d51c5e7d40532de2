// Follows the call stacks of all cores and tasks through a call trace, by the rules in
// docs/events.md. Profiles, crashes and timelines all watch this one account of them.
#ifndef SONDE_STACKS_H
#define SONDE_STACKS_H

#include "sonde_feed.h"
#include "sonde_firmware.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_STACKS_NO_ADDRESS 0xFFFFFFFFU
#define SONDE_STACKS_MAX_DEPTH 65536 // a deeper stack starts anew

// How a frame came onto its stack.
enum sonde_frame_kind {
    SONDE_FRAME_CALL,
    SONDE_FRAME_TAIL_CALL, // it returns together with the frame below
    SONDE_FRAME_INTERRUPT,
    SONDE_FRAME_EXCEPTION,
    SONDE_FRAME_FOUND, // it was seen running, but not how it was entered
    SONDE_FRAME_CALLER // the stack's lowest frame returned into it, so it was there all along
};

struct sonde_frame {
    const struct sonde_firmware_function *function; // NULL without a symbol
    enum sonde_frame_kind kind;
    uint32_t entry; // the first address seen
    uint32_t at;    // the last, such as that of its call; or SONDE_STACKS_NO_ADDRESS
    uint32_t mark;  // the observer's
};

struct sonde_stack_task {
    bool known;
    uint32_t word;
};

// One for each source of calls, core and task.
struct sonde_stack {
    unsigned source, core;
    struct sonde_stack_task task;
    size_t index;              // counts stacks in the order in which they appeared
    struct sonde_frame *frame; // outermost first
    size_t depth;
};

// Any function may be NULL. Each returns false when memory runs out.
struct sonde_stacks_observer {
    void *context;
    // The top frame is new, or is about to go. `event` may be NULL.
    bool (*entered)(void *context, struct sonde_stack *stack, uint64_t time,
                    const struct sonde_decode_event *event);
    bool (*leaving)(void *context, struct sonde_stack *stack, uint64_t time,
                    const struct sonde_decode_event *event);
    // The cycles from `from` up to `to` were the top frame's, if `certain`. If not, they went to it
    // or to code that the trace does not show, and the stack may be empty.
    bool (*spent)(void *context, struct sonde_stack *stack, uint64_t from, uint64_t to,
                  bool certain);
};

struct sonde_stacks_summary {
    uint64_t events;    // of calls
    uint64_t calls;     // among them
    uint64_t misplaced; // calls of an address where no function begins
    uint64_t gaps;      // that touched calls or task switches
    uint64_t breaks;    // a stack started anew, since an event did not fit it
};

struct sonde_stacks;

// `names` and `firmware` must outlast it. `firmware` and `observer` may be NULL.
struct sonde_stacks *sonde_stacks_open(const struct sonde_names *names,
                                       const struct sonde_firmware *firmware,
                                       const struct sonde_stacks_observer *observer);
void sonde_stacks_close(struct sonde_stacks *stacks);

// Add the events and gaps of a feed. False when memory runs out.
bool sonde_stacks_add(struct sonde_stacks *stacks, const struct sonde_feed_item *item);
// Every frame leaves, as at the end of a capture.
bool sonde_stacks_unwind(struct sonde_stacks *stacks, uint64_t time);

struct sonde_stack_task sonde_stacks_task(const struct sonde_stacks *stacks, unsigned core);
// The running stack of a core's latest source of calls, or NULL.
const struct sonde_stack *sonde_stacks_running(const struct sonde_stacks *stacks, unsigned core);
const struct sonde_stacks_summary *sonde_stacks_summary(const struct sonde_stacks *stacks);
// The time up to which every core's cycles have been spent so far, or UINT64_MAX without calls.
uint64_t sonde_stacks_spent_until(const struct sonde_stacks *stacks);

#ifdef __cplusplus
}
#endif
#endif
