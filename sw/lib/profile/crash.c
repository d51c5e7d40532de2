#include "../analyse/running_tasks.h"
#include "../common/support.h"
#include "sonde_crash.h"

#include <stdlib.h>
#include <string.h>

// The trap that triggers a recorder may wait this many cycles behind other events.
enum { TRAP_DELAY = 8 };

struct core {
    struct sonde_crash_core shown;
    bool seen;
    bool trap_closed; // a later trap owns the causes that follow
    VECTOR(struct sonde_frame) frames;
    VECTOR(struct sonde_crash_call) calls;
    size_t calls_before_trap;
};

struct sonde_crash {
    const struct sonde_names *names;
    uint64_t moment;
    size_t kept;
    bool out_of_memory;
    struct sonde_stacks *stacks;
    VECTOR(uint64_t) since; // by the index of the stack
    struct sonde_messages *log;
    VECTOR(struct sonde_message) messages;
    struct core core[CORES];
    struct sonde_crash_core shown[CORES];
    struct sonde_crash_result result;
};

// Once `count` items are twice too many, drops the older half. Returns how many it dropped.
static size_t drop_old(void *items, size_t count, size_t item_bytes, size_t kept) {
    if (count <= 2 * kept)
        return 0;
    memmove(items, (char *)items + (count - kept) * item_bytes, kept * item_bytes);
    return count - kept;
}

static void take_message(void *context, const struct sonde_message *message) {
    struct sonde_crash *crash = context;
    if (message->time > crash->moment)
        return;
    crash->messages.count -=
        drop_old(crash->messages.items, crash->messages.count, sizeof *message, crash->kept);
    crash->out_of_memory |= !VECTOR_APPEND(crash->messages, *message);
}

static bool entered(void *context, struct sonde_stack *stack, uint64_t time,
                    const struct sonde_decode_event *event) {
    struct sonde_crash *crash = context;
    struct core *core = &crash->core[stack->core];
    const struct sonde_frame *frame = &stack->frame[stack->depth - 1];
    while (crash->since.count <= stack->index)
        if (!VECTOR_APPEND(crash->since, time))
            return false;
    if (stack->depth == 1 && frame->kind != SONDE_FRAME_CALLER)
        crash->since.items[stack->index] = time;
    if (!event || frame->kind >= SONDE_FRAME_FOUND)
        return true;
    // The calls before a trap stay until its handler has returned.
    size_t first = core->shown.trapped ? core->calls_before_trap : 0;
    if (core->calls.count > first)
        core->calls.count -= drop_old(core->calls.items + first, core->calls.count - first,
                                      sizeof *core->calls.items, crash->kept);
    struct sonde_crash_call call = {time, frame->kind, frame->entry,
                                    event->words > 1 ? event->payload[1] : SONDE_STACKS_NO_ADDRESS};
    return VECTOR_APPEND(core->calls, call);
}

struct sonde_crash *sonde_crash_open(const struct sonde_names *names,
                                     const struct sonde_firmware *firmware, uint64_t moment,
                                     size_t kept) {
    struct sonde_crash *crash = calloc(1, sizeof *crash);
    if (!crash)
        return NULL;
    crash->names = names;
    crash->moment = moment;
    crash->kept = min64(kept, SONDE_CRASH_MAX_KEPT);
    crash->stacks = sonde_stacks_open(
        names, firmware, &(struct sonde_stacks_observer){.context = crash, .entered = entered});
    crash->log = sonde_messages_open(names, (struct sonde_messages_sink){crash, take_message});
    if (crash->stacks && crash->log)
        return crash;
    sonde_crash_close(crash);
    return NULL;
}

void sonde_crash_close(struct sonde_crash *crash) {
    if (!crash)
        return;
    for (unsigned i = 0; i < CORES; i++) {
        free(crash->core[i].frames.items);
        free(crash->core[i].calls.items);
    }
    sonde_stacks_close(crash->stacks);
    sonde_messages_close(crash->log);
    free(crash->since.items);
    free(crash->messages.items);
    free(crash);
}

static bool keep_stack(struct sonde_crash *crash, unsigned number) {
    struct core *core = &crash->core[number];
    const struct sonde_stack *stack = sonde_stacks_running(crash->stacks, number);
    core->shown.task = sonde_stacks_task(crash->stacks, number);
    core->shown.stack_since = stack->depth ? crash->since.items[stack->index] : core->shown.time;
    core->frames.count = 0;
    for (size_t i = 0; i < stack->depth; i++)
        if (!VECTOR_APPEND(core->frames, stack->frame[i]))
            return false;
    return true;
}

static bool keep_trap(struct sonde_crash *crash, unsigned number,
                      const struct sonde_decode_event *event) {
    struct core *core = &crash->core[number];
    core->shown = (struct sonde_crash_core){
        .trapped = true, .time = event->time, .address = event->payload[0]};
    if (event->words > 1)
        core->shown.instruction = (struct sonde_figure){event->payload[1], SONDE_EXACT};
    core->trap_closed = false;
    core->calls.count -=
        drop_old(core->calls.items, core->calls.count, sizeof *core->calls.items, crash->kept);
    core->calls_before_trap = core->calls.count;
    return keep_stack(crash, number);
}

static void keep_detail(struct core *core, const struct sonde_decode_event *event) {
    uint64_t high = event->words > 1 ? event->payload[1] : 0;
    if (event->id == SONDE_NAMES_CAUSE)
        core->shown.cause = (struct sonde_figure){event->payload[0], SONDE_EXACT};
    if (event->id == SONDE_NAMES_FAULT_ADDRESS)
        core->shown.fault_address =
            (struct sonde_figure){high << 32 | event->payload[0], SONDE_EXACT};
}

static bool add_call(struct sonde_crash *crash, const struct sonde_feed_item *item) {
    const struct sonde_decode_event *event = item->event;
    unsigned number = sonde_names_core(crash->names, event->source, event->channel);
    struct core *core = &crash->core[number];
    bool trap = event->id == SONDE_NAMES_TRAP && event->words;
    uint64_t late = excess(event->time, crash->moment);
    core->trap_closed |= trap;
    if (core->shown.trapped && !core->trap_closed && event->words)
        keep_detail(core, event);
    if (late && (core->shown.trapped || late > TRAP_DELAY))
        return true;
    core->seen = true;
    if (!sonde_stacks_add(crash->stacks, item))
        return false;
    if (event->id == SONDE_NAMES_TRAP_RETURN || !core->shown.trapped)
        core->shown = (struct sonde_crash_core){.time = event->time};
    return !trap || keep_trap(crash, number, event);
}

bool sonde_crash_add(struct sonde_crash *crash, const struct sonde_feed_item *item) {
    sonde_messages_add(crash->log, item);
    if (crash->out_of_memory)
        return false;
    if (item->kind == SONDE_FEED_EVENT && sonde_names_family(crash->names, item->event->event_class,
                                                             item->event->id) == SONDE_NAMES_CALLS)
        return add_call(crash, item);
    return item->time > crash->moment || sonde_stacks_add(crash->stacks, item);
}

static int latest_trap_first(const void *left, const void *right) {
    const struct sonde_crash_core *a = left, *b = right;
    if (a->trapped != b->trapped)
        return b->trapped - a->trapped;
    if (a->trapped && a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return (int)a->core - (int)b->core;
}

// One that was interrupted or given up is handed over late.
static void sort_messages(struct sonde_message *all, size_t count) {
    for (size_t i = 1; i < count; i++)
        for (size_t k = i; k && all[k - 1].time > all[k].time; k--) {
            struct sonde_message later = all[k - 1];
            all[k - 1] = all[k];
            all[k] = later;
        }
}

const struct sonde_crash_result *sonde_crash_finish(struct sonde_crash *crash) {
    struct sonde_crash_result *result = &crash->result;
    sonde_messages_finish(crash->log);
    for (unsigned i = 0; i < CORES; i++) {
        struct core *core = &crash->core[i];
        if (!core->seen)
            continue;
        if (!core->shown.trapped && !keep_stack(crash, i))
            return NULL;
        size_t calls = core->shown.trapped ? core->calls_before_trap : core->calls.count;
        core->shown.core = i;
        core->shown.frame = core->frames.items;
        core->shown.depth = core->frames.count;
        core->shown.calls = min64(calls, crash->kept);
        core->shown.call = calls ? core->calls.items + calls - core->shown.calls : NULL;
        crash->shown[result->cores++] = core->shown;
    }
    qsort(crash->shown, result->cores, sizeof *crash->shown, latest_trap_first);
    result->core = crash->shown;
    sort_messages(crash->messages.items, crash->messages.count);
    result->messages = min64(crash->messages.count, crash->kept);
    if (result->messages)
        result->message = crash->messages.items + crash->messages.count - result->messages;
    result->summary = *sonde_stacks_summary(crash->stacks);
    return crash->out_of_memory ? NULL : result;
}
