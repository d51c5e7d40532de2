// Adds up the time of a call trace, stack by stack.
#include "profile.h"

#include <stdlib.h>

// Stacks get their nodes from this many cycles before the window, since a sample within it may
// belong to the stack before the latest event.
enum { LEAD_CYCLES = 65536 };

uint32_t sondelib_profile_thread(struct sonde_profile *p, unsigned core,
                                 struct sonde_stack_task task) {
    uint64_t key = (uint64_t)core << 33 | (uint64_t)task.known << 32 | task.word;
    uint32_t node = map_get(&p->thread_index, key);
    if (node)
        return node;
    struct thread thread = {core, task};
    if (!budget_take(&p->budget, SONDE_PROFILE_STACKS_A_TASK))
        return ROOT;
    node = tree_child(&p->settled, ROOT, item_of(ITEM_THREAD, p->threads.count));
    return node && VECTOR_APPEND(p->threads, thread) &&
                   sondelib_map_put(&p->thread_index, key, node)
               ? node
               : ROOT;
}

static struct open_tree *new_open_tree(struct sonde_profile *p, const struct sonde_stack *stack) {
    struct open_tree empty = {.tree.budget = &p->budget};
    while (p->open.count <= stack->index)
        if (!VECTOR_APPEND(p->open, empty))
            return NULL;
    struct open_tree *open = &p->open.items[stack->index];
    open->thread = sondelib_profile_thread(p, stack->core, stack->task);
    return open->thread ? open : NULL;
}

static inline struct open_tree *open_tree_of(struct sonde_profile *p,
                                             const struct sonde_stack *stack) {
    bool known = stack->index < p->open.count && p->open.items[stack->index].thread;
    return known ? &p->open.items[stack->index] : new_open_tree(p, stack);
}

static bool settle(struct sonde_profile *p, struct open_tree *open) {
    p->budget.used -= excess(open->tree.nodes.count, 1);
    bool merged = sondelib_tree_merge(&p->settled, open->thread, &open->tree);
    sondelib_tree_clear(&open->tree);
    open->foot = open->previous = ROOT;
    return merged;
}

// A handler's stacks start apart, so that it adds nothing to the total of what it interrupted.
static uint32_t handler_node(struct tree *tree, const struct sonde_frame *frame, bool counted) {
    enum special kind = frame->kind == SONDE_FRAME_INTERRUPT ? INTERRUPTS : EXCEPTIONS;
    uint32_t handlers = tree_child(tree, ROOT, item_of(ITEM_SPECIAL, kind));
    if (!handlers)
        return ROOT;
    tree->nodes.items[handlers].count += counted;
    return tree_child(tree, handlers, function_item(frame->function));
}

static bool needs_nodes(const struct sonde_profile *p, uint64_t from, uint64_t to) {
    return in_window(p, from, to + LEAD_CYCLES);
}

__attribute__((noinline)) bool sondelib_profile_mark(struct open_tree *open,
                                                     const struct sonde_stack *stack) {
    size_t depth = stack->depth;
    while (!stack->frame[depth - 1].mark)
        depth--;
    for (struct sonde_frame *f = stack->frame + depth; f < stack->frame + stack->depth; f++)
        if (!(f->mark = tree_child(&open->tree, f[-1].mark, function_item(f->function))))
            return false;
    return true;
}

static bool entered(void *context, struct sonde_stack *stack, uint64_t time,
                    const struct sonde_decode_event *event) {
    struct sonde_profile *p = context;
    struct open_tree *open = open_tree_of(p, stack);
    if (!open)
        return false;
    struct sonde_frame *frame = &stack->frame[stack->depth - 1];
    uint32_t item = function_item(frame->function);
    bool counted = event && frame->kind < SONDE_FRAME_FOUND && in_window(p, time, time);
    if (frame->kind == SONDE_FRAME_INTERRUPT || frame->kind == SONDE_FRAME_EXCEPTION)
        frame->mark = handler_node(&open->tree, frame, counted);
    else if (stack->depth > 1 && counted && frame[-1].mark)
        frame->mark = tree_child(&open->tree, frame[-1].mark, item);
    else if (stack->depth > 1 && !needs_nodes(p, time, time))
        return true;
    else if (stack->depth > 1)
        sondelib_profile_mark(open, stack);
    else if (frame->kind == SONDE_FRAME_CALLER)
        frame->mark = open->foot = sondelib_tree_caller(&open->tree, open->foot, item);
    else if (settle(p, open))
        frame->mark = open->foot = sondelib_tree_foot(&open->tree, item);
    if (!frame->mark)
        return false;
    open->tree.nodes.items[frame->mark].count += counted;
    return true;
}

static bool spent(void *context, struct sonde_stack *stack, uint64_t from, uint64_t to,
                  bool certain) {
    struct sonde_profile *p = context;
    struct open_tree *open = open_tree_of(p, stack);
    if (!open)
        return false;
    uint32_t node = stack->depth ? stack->frame[stack->depth - 1].mark : ROOT;
    if (!node && stack->depth && needs_nodes(p, from, to)) {
        if (!sondelib_profile_mark(open, stack))
            return false;
        node = stack->frame[stack->depth - 1].mark;
    }
    open->previous = node;
    if (!in_window(p, from, to - 1))
        return true;
    if (!certain && !(node = tree_child(&open->tree, node, item_of(ITEM_SPECIAL, UNATTRIBUTED))))
        return false;
    open->tree.nodes.items[node].self +=
        min64(to - 1, p->window.last) - max64(from, p->window.first) + 1;
    return true;
}

struct sonde_profile *sonde_profile_open(const struct sonde_names *names,
                                         const struct sonde_firmware *firmware,
                                         const struct sonde_period *window) {
    struct sonde_profile *p = calloc(1, sizeof *p);
    if (!p)
        return NULL;
    p->names = names;
    p->firmware = firmware;
    p->budget.most = SIZE_MAX;
    p->settled.budget = &p->budget;
    p->window = window ? *window : (struct sonde_period){0, UINT64_MAX};
    struct sonde_stacks_observer observer = {.context = p, .entered = entered, .spent = spent};
    if (!(p->stacks = sonde_stacks_open(names, firmware, &observer))) {
        free(p);
        return NULL;
    }
    p->calls = sonde_stacks_summary(p->stacks);
    return p;
}

void sonde_profile_close(struct sonde_profile *profile) {
    if (!profile)
        return;
    sonde_stacks_close(profile->stacks);
    for (size_t i = 0; i < profile->open.count; i++)
        sondelib_tree_clear(&profile->open.items[i].tree);
    sondelib_tree_clear(&profile->settled);
    free(profile->open.items);
    free(profile->threads.items);
    free(profile->thread_index.slot);
    free(profile->places.items);
    free(profile->place_index.slot);
    free(profile->lone_samples.slot);
    free(profile);
}

void sonde_profile_limit_stacks(struct sonde_profile *profile, size_t most) {
    profile->budget.most = most;
}

bool sonde_profile_has_too_many_stacks(const struct sonde_profile *profile) {
    return profile->budget.exceeded;
}

uint64_t sonde_profile_calls_end(const struct sonde_profile *profile) {
    return sonde_stacks_spent_until(profile->stacks);
}

const struct sonde_stacks_summary *sonde_profile_calls(const struct sonde_profile *profile) {
    return profile->calls;
}

bool sonde_profile_add(struct sonde_profile *profile, const struct sonde_feed_item *item) {
    const struct sonde_decode_event *event = item->kind == SONDE_FEED_EVENT ? item->event : NULL;
    if (event && event->id >= SONDE_NAMES_SAMPLER_SETTINGS &&
        sonde_names_family(profile->names, event->event_class, event->id) == SONDE_NAMES_SAMPLES)
        return sondelib_profile_sample(profile, event);
    if (item->kind == SONDE_FEED_GAP)
        sondelib_profile_sample_gap(profile, item->gap);
    const struct sonde_stacks_summary *summary = profile->calls;
    uint64_t gaps = summary->gaps, breaks = summary->breaks;
    if (!sonde_stacks_add(profile->stacks, item))
        return false;
    if (summary->gaps != gaps || summary->breaks != breaks) {
        uint64_t last = item->kind == SONDE_FEED_GAP ? item->gap->last : item->time;
        profile->calls_missing |= summary->gaps != gaps && in_window(profile, item->time, last);
        // Also outside the window, a stack that starts anew loses callers that it had within.
        profile->stacks_broken = true;
    }
    return true;
}

bool sonde_profile_read(struct sonde_profile *profile, struct sonde_capture *capture,
                        const struct sonde_losses_found *losses) {
    struct sonde_feed *feed =
        sonde_feed_open(capture, SONDE_FEED_EVENT | SONDE_FEED_GAP, losses->gap, losses->gaps);
    bool added = feed != NULL;
    size_t loss = 0;
    for (const struct sonde_feed_item *item; added && (item = sonde_feed_next(feed));) {
        while (added && loss < losses->losses && losses->loss[loss].last < item->time)
            added = sonde_profile_add_loss(profile, &losses->loss[loss++]);
        added = added && sonde_profile_add(profile, item);
    }
    while (added && loss < losses->losses)
        added = sonde_profile_add_loss(profile, &losses->loss[loss++]);
    sonde_feed_close(feed);
    return added && !sonde_capture_failure(capture);
}
