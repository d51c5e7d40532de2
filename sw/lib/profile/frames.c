#include "frames.h"

enum {
    // Tail calls keep their caller on the stack, so that its total does not depend on the
    // optimiser. Past this many in a row they replace each other, or a threaded interpreter would
    // have a stack for every order of its instructions.
    MOST_TAIL_FRAMES = 4,
    MOST_SEARCHED = 1024 // frames, which bounds the time that an event can take
};

static bool is_handler(const struct sonde_frame *frame) {
    return frame->kind == SONDE_FRAME_INTERRUPT || frame->kind == SONDE_FRAME_EXCEPTION;
}

bool sondelib_frames_pop_to(const struct move *move, size_t depth) {
    struct stack *stack = move->stack;
    const struct sonde_stacks_observer *observer = move->observer;
    for (; stack->shown.depth > depth; stack->shown.depth--) {
        if (observer->leaving &&
            !observer->leaving(observer->context, &stack->shown, move->time, move->event))
            return false;
        stack->handlers -= is_handler(top_frame(stack));
    }
    return true;
}

static bool start_anew(const struct move *move) {
    move->summary->breaks += move->stack->shown.depth != 0;
    return sondelib_frames_pop_to(move, 0);
}

static bool push(const struct move *move, enum sonde_frame_kind kind, struct point point) {
    struct stack *stack = move->stack;
    struct sonde_stack *shown = &stack->shown;
    if (shown->depth == SONDE_STACKS_MAX_DEPTH && !start_anew(move))
        return false;
    if (shown->depth == stack->capacity)
        shown->frame = sondelib_grow(shown->frame, &stack->capacity, sizeof *shown->frame);
    if (shown->depth == stack->capacity)
        return false;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a capacity means an array
    shown->frame[shown->depth++] =
        (struct sonde_frame){point.function, kind, point.address, point.address, 0};
    stack->handlers += is_handler(top_frame(stack));
    const struct sonde_stacks_observer *observer = move->observer;
    return !observer->entered ||
           observer->entered(observer->context, shown, move->time, move->event);
}

// The depth of the innermost frame of a function among the lowest `depth`, or 0. What a handler
// interrupted is out of its reach.
static size_t search(const struct stack *stack, size_t depth, struct point point) {
    const struct sonde_frame *frame = stack->shown.frame;
    for (size_t lowest = excess(depth, MOST_SEARCHED); depth > lowest; depth--) {
        if (frame[depth - 1].function == point.function)
            return depth;
        if (is_handler(&frame[depth - 1]))
            break;
    }
    return 0;
}

// The depth of the lowest frame that returns together with the top one.
static size_t last_called(const struct stack *stack) {
    const struct sonde_frame *frame = stack->shown.frame;
    size_t depth = stack->shown.depth;
    while (depth > 1 && (frame[depth - 1].kind == SONDE_FRAME_TAIL_CALL ||
                         frame[depth - 1].kind == SONDE_FRAME_FOUND))
        depth--;
    return depth;
}

static bool resume(const struct move *move, size_t depth, struct point point) {
    move->stack->shown.frame[depth - 1].at = point.address;
    return sondelib_frames_pop_to(move, depth);
}

static bool push_tail(const struct move *move, enum sonde_frame_kind kind, struct point point) {
    size_t most = last_called(move->stack) + MOST_TAIL_FRAMES;
    return sondelib_frames_pop_to(move, most - 1) && push(move, kind, point);
}

bool sondelib_frames_find(const struct move *move, struct point point) {
    size_t depth = search(move->stack, move->stack->shown.depth, point);
    return depth ? resume(move, depth, point) : push_tail(move, SONDE_FRAME_FOUND, point);
}

static bool jump(const struct move *move, struct point target) {
    const struct stack *stack = move->stack;
    if (!stack->shown.depth || top_frame(stack)->function == target.function ||
        !begins_function(target))
        return sondelib_frames_find(move, target);
    // Functions that call each other in a circle of tail calls need no more frames.
    size_t called = last_called(stack);
    for (size_t depth = called + 1; depth <= stack->shown.depth; depth++)
        if (stack->shown.frame[depth - 1].function == target.function)
            return sondelib_frames_pop_to(move, depth - 1) &&
                   push(move, SONDE_FRAME_TAIL_CALL, target);
    return push_tail(move, SONDE_FRAME_TAIL_CALL, target);
}

static bool go_back(const struct move *move, struct point target) {
    const struct stack *stack = move->stack;
    size_t called = last_called(stack);
    const struct sonde_frame *frame = called ? &stack->shown.frame[called - 1] : NULL;
    bool from_handler = frame && is_handler(frame);
    size_t depth = frame && !from_handler ? search(stack, called - 1, target) : 0;
    if (depth)
        return resume(move, depth, target);
    // No caller is returned to at its first instruction: this is how a scheduler starts a task.
    if (begins_function(target) && !stack->handlers)
        return sondelib_frames_pop_to(move, 0) && push(move, SONDE_FRAME_FOUND, target);
    // A frame whose entry was not seen may have been called after all.
    if (stack->shown.depth > called && (depth = search(stack, stack->shown.depth - 1, target)))
        return resume(move, depth, target);
    if (called == 1 && !from_handler)
        return sondelib_frames_pop_to(move, 0) && push(move, SONDE_FRAME_CALLER, target);
    if (!stack->handlers && (!frame || top_frame(stack)->function != target.function))
        return start_anew(move) && push(move, SONDE_FRAME_FOUND, target);
    return sondelib_frames_find(move, target);
}

// The depth of the innermost handler's first frame, or 0.
static size_t innermost_handler(const struct stack *stack) {
    size_t depth = stack->handlers ? stack->shown.depth : 0;
    while (depth && !is_handler(&stack->shown.frame[depth - 1]))
        depth--;
    return depth;
}

static bool leave_handler(const struct move *move, struct point target) {
    // Without a handler's frame, the trace began inside it, and all frames are the handler's.
    if (!sondelib_frames_pop_to(move, excess(innermost_handler(move->stack), 1)))
        return false;
    const struct sonde_frame *top = top_frame(move->stack);
    if (top && top->function == target.function)
        return resume(move, move->stack->shown.depth, target);
    return start_anew(move) && push(move, SONDE_FRAME_FOUND, target);
}

bool sondelib_frames_go(const struct move *move, enum sonde_names_id id, struct point target) {
    // Ahead of the switch, whose jump table is hard to predict.
    if (id == SONDE_NAMES_RETURN)
        return go_back(move, target);
    if (id == SONDE_NAMES_CALL) {
        move->summary->calls++;
        move->summary->misplaced += !begins_function(target);
        return push(move, SONDE_FRAME_CALL, target);
    }
    switch (id) {
    case SONDE_NAMES_JUMP:
        return jump(move, target);
    case SONDE_NAMES_INTERRUPT:
        return push(move, SONDE_FRAME_INTERRUPT, target);
    case SONDE_NAMES_EXCEPTION:
        return push(move, SONDE_FRAME_EXCEPTION, target);
    case SONDE_NAMES_TRAP_RETURN:
        return leave_handler(move, target);
    default:
        return true;
    }
}

bool sondelib_frames_inherit(const struct move *move, const struct stack *from) {
    size_t handler = innermost_handler(from), top = from->shown.depth;
    if (top - handler > MOST_SEARCHED)
        handler = 0;
    for (size_t depth = handler ? handler : top; depth && depth <= top; depth++) {
        const struct sonde_frame *frame = &from->shown.frame[depth - 1];
        if (!push(move, handler ? frame->kind : SONDE_FRAME_FOUND,
                  (struct point){frame->at, frame->function}))
            return false;
    }
    return true;
}
