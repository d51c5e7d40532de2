// What each event of a call trace does to one stack. All return false when memory runs out.
#ifndef SONDE_FRAMES_H
#define SONDE_FRAMES_H

#include "../common/support.h"
#include "sonde_stacks.h"

struct stack {
    struct sonde_stack shown;
    size_t capacity;
    size_t handlers; // frames of interrupts and exceptions
    bool is_listed;  // among those of its track that may have frames
};

// One change of a stack.
struct move {
    struct stack *stack;
    const struct sonde_stacks_observer *observer;
    struct sonde_stacks_summary *summary;
    uint64_t time;
    const struct sonde_decode_event *event; // or NULL
};

struct point {
    uint32_t address;
    const struct sonde_firmware_function *function;
};

static inline bool begins_function(struct point point) {
    return point.function && point.function->address == point.address;
}

static inline struct sonde_frame *top_frame(const struct stack *stack) {
    return stack->shown.depth ? &stack->shown.frame[stack->shown.depth - 1] : NULL;
}

bool sondelib_frames_pop_to(const struct move *move, size_t depth);
// The core turned up at a point outside the top frame's function.
bool sondelib_frames_find(const struct move *move, struct point point);
// A call, a jump, a return, or the entry or return of a handler.
bool sondelib_frames_go(const struct move *move, enum sonde_names_id id, struct point target);
// A new task begins in the scheduler, so it takes over what `from` shows of that.
bool sondelib_frames_inherit(const struct move *move, const struct stack *from);

#endif
