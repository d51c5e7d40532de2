// Which stack an event belongs to, and whose the time is. frames.c changes the stack itself.
#include "../analyse/running_tasks.h"
#include "frames.h"
#include "gap_watch.h"
#include "map.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_BITS = 14 };

// The calls of one source and core.
struct track {
    unsigned source, core, category;
    struct stack *running;
    VECTOR(struct stack *) stacks;
    struct map stack_of_task;      // its index, plus 1
    VECTOR(struct stack *) listed; // those that have run since all were last forgotten
    bool timed;                    // `since` holds the end of the time that has been spent
    uint64_t since;
    bool lost;                      // events are missing since the latest
    struct sonde_decode_event held; // see add_call; it has no words while there is none
};

struct core {
    struct sonde_stack_task task;
    bool ending;               // the task will not run again
    bool switched;             // and the latest switch came from here:
    unsigned source, category; //
    struct track *latest, *track[SONDE_CAPTURE_MAX_SOURCES];
};

struct sonde_stacks {
    const struct sonde_names *names;
    const struct sonde_firmware *firmware;
    struct sonde_stacks_observer observer;
    struct sonde_stacks_summary summary;
    size_t stacks;
    VECTOR(struct track *) tracks;
    struct track *latest;
    struct core core[CORES];
    struct gap_watch watch;
    struct {
        uint64_t key; // core and address, plus 1
        const struct sonde_firmware_function *function;
    } cache[1 << CACHE_BITS];
};

struct sonde_stacks *sonde_stacks_open(const struct sonde_names *names,
                                       const struct sonde_firmware *firmware,
                                       const struct sonde_stacks_observer *observer) {
    struct sonde_stacks *stacks = calloc(1, sizeof *stacks);
    if (stacks) {
        stacks->names = names;
        stacks->firmware = firmware;
        stacks->observer = observer ? *observer : (struct sonde_stacks_observer){0};
    }
    return stacks;
}

void sonde_stacks_close(struct sonde_stacks *stacks) {
    if (!stacks)
        return;
    for (size_t i = 0; i < stacks->tracks.count; i++) {
        struct track *track = stacks->tracks.items[i];
        for (size_t k = 0; k < track->stacks.count; k++) {
            free(track->stacks.items[k]->shown.frame);
            free(track->stacks.items[k]);
        }
        free(track->stacks.items);
        free(track->listed.items);
        free(track->stack_of_task.slot);
        free(track);
    }
    free(stacks->tracks.items);
    free(stacks);
}

static inline struct point locate(struct sonde_stacks *s, unsigned core, uint32_t address) {
    // Nearby code never collides, as in an instruction cache.
    size_t slot =
        ((address >> 1) + (address >> (CACHE_BITS + 1)) + 4099 * core) % (1 << CACHE_BITS);
    uint64_t key = ((uint64_t)core << 32 | address) + 1;
    if (s->cache[slot].key != key) {
        s->cache[slot].key = key;
        s->cache[slot].function = sonde_firmware_function_at(s->firmware, core, address);
    }
    return (struct point){address, s->cache[slot].function};
}

static struct move move_of(struct sonde_stacks *s, struct stack *stack, uint64_t time) {
    return (struct move){stack, &s->observer, &s->summary, time, NULL};
}

static struct stack *stack_of(struct sonde_stacks *s, struct track *track,
                              struct sonde_stack_task task) {
    uint64_t key = task.known ? task.word : UINT64_MAX;
    uint32_t found = map_get(&track->stack_of_task, key);
    if (found && track->stacks.items)
        return track->stacks.items[found - 1];
    struct stack *stack = calloc(1, sizeof *stack);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!stack || !VECTOR_APPEND(track->stacks, stack)) {
        free(stack);
        return NULL;
    }
    stack->shown = (struct sonde_stack){track->source, track->core, task, s->stacks++, NULL, 0};
    return sondelib_map_put(&track->stack_of_task, key, track->stacks.count) ? stack : NULL;
}

static bool run_on(struct track *track, struct stack *stack) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!stack || (!stack->is_listed && !VECTOR_APPEND(track->listed, stack)))
        return false;
    stack->is_listed = true;
    track->running = stack;
    return true;
}

static struct track *new_track(struct sonde_stacks *s, const struct sonde_decode_event *event,
                               unsigned core) {
    struct track *track = calloc(1, sizeof *track);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!track || !VECTOR_APPEND(s->tracks, track)) {
        free(track);
        return NULL;
    }
    track->source = event->source;
    track->core = core;
    s->summary.gaps += whole_from(&s->watch, event) != 0;
    if (!run_on(track, stack_of(s, track, s->core[core].task)))
        return NULL;
    return s->core[core].track[event->source] = track;
}

static inline bool spend(struct sonde_stacks *s, struct track *track, uint64_t time, bool certain) {
    uint64_t from = track->since;
    if (!track->timed || time <= from)
        return true;
    track->since = time;
    return !s->observer.spent ||
           s->observer.spent(s->observer.context, &track->running->shown, from, time,
                             certain && !track->lost && track->running->shown.depth);
}

static int by_index(const void *left, const void *right) {
    const struct stack *const *a = left, *const *b = right;
    return compare64((*a)->shown.index, (*b)->shown.index);
}

// While events were missing, any task may have run. The running stack keeps `kept` frames.
static bool forget(struct sonde_stacks *s, struct track *track, uint64_t time, size_t kept) {
    qsort(track->listed.items, track->listed.count, sizeof(struct stack *), by_index);
    for (size_t i = 0; i < track->listed.count; i++) {
        struct move move = move_of(s, track->listed.items[i], time);
        move.stack->is_listed = false;
        if (!sondelib_frames_pop_to(&move, move.stack == track->running ? kept : 0))
            return false;
    }
    track->listed.count = 0;
    return run_on(track, track->running);
}

// ---------------------------------------------------------------- calls

static uint32_t word_of(const struct sonde_decode_event *event, unsigned index) {
    return index < event->words ? event->payload[index] : SONDE_STACKS_NO_ADDRESS;
}

// Where the core was when the event happened must be in the top frame. If it is not, the core went
// there by a way that the trace does not show, at a time that it does not tell.
static bool arrive(struct sonde_stacks *s, struct track *track, const struct move *move,
                   uint32_t address) {
    if (address == SONDE_STACKS_NO_ADDRESS)
        return spend(s, track, move->time, true);
    struct point from = locate(s, track->core, address);
    struct sonde_frame *top = top_frame(move->stack);
    if (top && top->function == from.function) {
        top->at = address;
        return spend(s, track, move->time, true);
    }
    return spend(s, track, move->time, false) && sondelib_frames_find(move, from);
}

static bool follow(struct sonde_stacks *s, struct track *track,
                   const struct sonde_decode_event *event, struct point target) {
    struct move move = move_of(s, track->running, event->time);
    move.event = event;
    if (track->lost && !sondelib_frames_pop_to(&move, 0))
        return false;
    bool trap = event->id == SONDE_NAMES_TRAP;
    if (!arrive(s, track, &move, word_of(event, trap ? 0 : 1)))
        return false;
    if (event->words < 2 && !trap && top_frame(move.stack))
        top_frame(move.stack)->at = SONDE_STACKS_NO_ADDRESS;
    track->since = max64(track->since, event->time);
    track->timed = true;
    track->lost = event->time < whole_from(&s->watch, event);
    return trap || sondelib_frames_go(&move, event->id, target);
}

static bool release(struct sonde_stacks *s, struct track *track) {
    struct sonde_decode_event event = track->held;
    track->held.words = 0;
    return !event.words || follow(s, track, &event, locate(s, track->core, event.payload[0]));
}

static struct track *choose_track(struct sonde_stacks *s, const struct sonde_decode_event *event,
                                  unsigned core) {
    struct track *track = s->core[core].track[event->source];
    if (!track && !(track = new_track(s, event, core)))
        return NULL;
    track->category = event_category(event);
    return s->latest = s->core[core].latest = track;
}

static bool add_call(struct sonde_stacks *s, struct track *track,
                     const struct sonde_decode_event *event) {
    s->summary.events++;
    if (track->held.words) {
        if (event->id == SONDE_NAMES_CALL && word_of(event, 0) == word_of(&track->held, 0) &&
            word_of(event, 1) == word_of(&track->held, 1))
            track->held.words = 0;
        if (!release(s, track))
            return false;
    }
    if (event->id == SONDE_NAMES_CALLS_MISSED) {
        s->summary.gaps++;
        track->lost = true;
        return forget(s, track, event->time, 0);
    }
    if (event->id > SONDE_NAMES_TRAP_RETURN || !event->words)
        return true;
    // `jalr ra, t0` gives a return and then a call with the same words. Compilers mean it as a
    // call, so a return to the start of a function waits for the next event.
    struct point target = locate(s, track->core, event->payload[0]);
    if (event->id != SONDE_NAMES_RETURN || !begins_function(target))
        return follow(s, track, event, target);
    track->held = *event;
    return true;
}

// ---------------------------------------------------------------- tasks and gaps

static bool switch_track(struct sonde_stacks *s, struct track *track, struct sonde_stack_task task,
                         bool ending, uint64_t time) {
    if (!release(s, track) || !spend(s, track, time, true))
        return false;
    struct stack *old = track->running, *next = stack_of(s, track, task);
    if (!run_on(track, next))
        return false;
    struct move enter = move_of(s, next, time), leave = move_of(s, old, time);
    if (next == old)
        return true;
    if (!next->shown.depth && !sondelib_frames_inherit(&enter, old))
        return false;
    return (old->shown.task.known && !ending) || sondelib_frames_pop_to(&leave, 0);
}

static bool switch_core(struct sonde_stacks *s, struct core *core, struct sonde_stack_task task,
                        uint64_t time) {
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_SOURCES; i++)
        if (core->track[i] && !switch_track(s, core->track[i], task, core->ending, time))
            return false;
    core->task = task;
    core->ending = false;
    return true;
}

static bool add_task(struct sonde_stacks *s, const struct sonde_decode_event *event,
                     struct core *core) {
    if (event->id == SONDE_NAMES_TASK_SWITCH && event->words) {
        core->switched = true;
        core->source = event->source;
        core->category = event_category(event);
        // Within a gap, the switch away from this task may be missing.
        bool known = event->time >= whole_from(&s->watch, event);
        return switch_core(s, core, (struct sonde_stack_task){known, known ? event->payload[0] : 0},
                           event->time);
    }
    if (event->id != SONDE_NAMES_TASK_END || !event->words)
        return true;
    if (core->task.known && core->task.word == event->payload[0]) {
        core->ending = true;
        return true;
    }
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_SOURCES; i++) {
        struct track *track = core->track[i];
        uint32_t found = track ? map_get(&track->stack_of_task, event->payload[0]) : 0;
        struct move move = move_of(s, found ? track->stacks.items[found - 1] : NULL, event->time);
        if (found && !sondelib_frames_pop_to(&move, 0))
            return false;
    }
    return true;
}

static bool break_track(struct sonde_stacks *s, struct track *track, const struct sonde_gap *gap) {
    const struct core *core = &s->core[track->core];
    bool calls = sonde_gap_touches(gap, track->source, track->category);
    if (!calls && !(core->switched && sonde_gap_touches(gap, core->source, core->category)))
        return true;
    if (!release(s, track) || !spend(s, track, gap->first, true))
        return false;
    if (calls && gap->kind == SONDE_GAP_STOPPED)
        track->timed = false;
    track->lost |= calls;
    s->summary.gaps += gap_has_holes(gap);
    s->summary.breaks += !gap_has_holes(gap);
    // With only switches missing, the running stack is still right about its top frames.
    struct sonde_stack_task unknown = {0};
    if (!calls && !switch_track(s, track, unknown, true, gap->first))
        return false;
    return forget(s, track, gap->first, calls ? 0 : track->running->shown.depth);
}

static bool add_gap(struct sonde_stacks *s, const struct sonde_gap *gap) {
    watch_gap(&s->watch, gap);
    // Unreported drops are only possible, and an event that does not fit its stack will show them.
    if (gap->kind == SONDE_GAP_UNREPORTED || gap->kind == SONDE_GAP_OVERWRITTEN) {
        s->summary.gaps++;
        return true;
    }
    for (size_t i = 0; i < s->tracks.count; i++)
        if (!break_track(s, s->tracks.items[i], gap))
            return false;
    for (struct core *core = s->core; core < s->core + CORES; core++)
        if (core->task.known && sonde_gap_touches(gap, core->source, core->category) &&
            !switch_core(s, core, (struct sonde_stack_task){0}, gap->first))
            return false;
    return true;
}

// Kept out of line, so that the common case need not save its registers.
__attribute__((noinline)) static bool add_other(struct sonde_stacks *s,
                                                const struct sonde_feed_item *item) {
    if (item->kind != SONDE_FEED_EVENT)
        return item->kind != SONDE_FEED_GAP || add_gap(s, item->gap);
    const struct sonde_decode_event *event = item->event;
    enum sonde_names_family family = sonde_names_family(s->names, event->event_class, event->id);
    unsigned core = sonde_names_core(s->names, event->source, event->channel);
    if (family == SONDE_NAMES_CALLS)
        return choose_track(s, event, core) && add_call(s, s->latest, event);
    return family != SONDE_NAMES_TASKS || add_task(s, event, &s->core[core]);
}

bool sonde_stacks_add(struct sonde_stacks *stacks, const struct sonde_feed_item *item) {
    const struct sonde_decode_event *event = item->event;
    struct track *track = stacks->latest;
    // Most events are one more call of the same track, and need no look at the names.
    bool same_track = item->kind == SONDE_FEED_EVENT && track &&
                      event->id < SONDE_NAMES_TASK_SWITCH && event->source == track->source &&
                      event_category(event) == track->category;
    return same_track ? add_call(stacks, track, event) : add_other(stacks, item);
}

bool sonde_stacks_unwind(struct sonde_stacks *stacks, uint64_t time) {
    for (size_t i = 0; i < stacks->tracks.count; i++)
        if (!release(stacks, stacks->tracks.items[i]) ||
            !forget(stacks, stacks->tracks.items[i], time, 0))
            return false;
    return true;
}

struct sonde_stack_task sonde_stacks_task(const struct sonde_stacks *stacks, unsigned core) {
    return core < CORES ? stacks->core[core].task : (struct sonde_stack_task){0};
}

const struct sonde_stack *sonde_stacks_running(const struct sonde_stacks *stacks, unsigned core) {
    const struct track *track = core < CORES ? stacks->core[core].latest : NULL;
    return track ? &track->running->shown : NULL;
}

const struct sonde_stacks_summary *sonde_stacks_summary(const struct sonde_stacks *stacks) {
    return &stacks->summary;
}

uint64_t sonde_stacks_spent_until(const struct sonde_stacks *stacks) {
    uint64_t until = UINT64_MAX;
    for (size_t i = 0; i < stacks->tracks.count; i++)
        if (stacks->tracks.items[i]->timed)
            until = min64(until, stacks->tracks.items[i]->since);
    return until;
}
