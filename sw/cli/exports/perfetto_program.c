// The functions, tasks and messages of a Perfetto export, on tracks beside those of their events.
#include "perfetto_parts.h"
#include "program.h"

// These tracks have one of these bits, and below it the number of a stack, a core or a source.
#define STACK_TRACKS (UINT64_C(1) << 61)
#define TASK_TRACKS (UINT64_C(1) << 60)
#define MESSAGE_TRACKS (UINT64_C(1) << 59)

// A frame's mark. One that was entered before the window is drawn once it is seen to last into it.
enum { BEFORE_WINDOW, DRAWN, HIDDEN };

struct painter {
    struct trace *t;
    const struct selection *selection;
};

static void declare(const struct painter *p, uint64_t track, unsigned source, struct label name) {
    track_of_slices(p->t, SOURCE_GROUPS + source, 0,
                    name_of(p->selection->job, SONDE_NAMES_SOURCE, source));
    track_of_slices(p->t, track, SOURCE_GROUPS + source, name);
}

static bool any_selected(const struct selection *s, enum sonde_names_family family, uint8_t id) {
    for (uint8_t c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        if (s->id[c][id] && sonde_names_has_family(s->job->names, c, family))
            return true;
    return false;
}

static void begin_frame(const struct painter *p, const struct sonde_stack *stack,
                        struct sonde_frame *frame, uint64_t time) {
    const struct job *job = p->selection->job;
    uint64_t track = STACK_TRACKS | stack->index;
    if (!track_exists(p->t, track))
        declare(p, track, stack->source,
                stack->task.known ? label("core %u functions, %s", stack->core,
                                          task_phrase(job, stack->core, stack->task.word).text)
                                  : label("core %u functions", stack->core));
    trace_name(p->t, frame->function ? frame->function->name
                                     : address_phrase(job, stack->core, frame->entry).text);
    if (frame->kind >= SONDE_FRAME_FOUND)
        trace_category(p->t, "no_begin");
    trace_event(p->t, track, SLICE_BEGIN, time);
    frame->mark = DRAWN;
}

// Draws those of the lowest `depth` frames that have waited for the window.
static void catch_up(const struct painter *p, struct sonde_stack *stack, size_t depth) {
    size_t first = depth = min_of(depth, PERFETTO_MAX_DEPTH);
    while (first && stack->frame[first - 1].mark == BEFORE_WINDOW)
        first--;
    for (; first < depth; first++)
        begin_frame(p, stack, &stack->frame[first], p->selection->window.first);
}

static bool entered(void *context, struct sonde_stack *stack, uint64_t time,
                    const struct sonde_decode_event *event) {
    const struct painter *p = context;
    struct sonde_frame *frame = &stack->frame[stack->depth - 1];
    (void)event;
    if (time < p->selection->window.first)
        return true;
    catch_up(p, stack, stack->depth - 1);
    frame->mark = HIDDEN;
    if (time <= p->selection->window.last && stack->depth <= PERFETTO_MAX_DEPTH)
        begin_frame(p, stack, frame, time);
    return true;
}

static bool leaving(void *context, struct sonde_stack *stack, uint64_t time,
                    const struct sonde_decode_event *event) {
    const struct painter *p = context;
    (void)event;
    if (time < p->selection->window.first)
        return true;
    catch_up(p, stack, stack->depth);
    if (stack->frame[stack->depth - 1].mark == DRAWN)
        trace_event(p->t, STACK_TRACKS | stack->index, SLICE_END,
                    min_of(time, p->selection->window.last));
    return true;
}

static void put_functions(struct painter *p) {
    const struct selection *s = p->selection;
    const struct job *job = s->job;
    struct sonde_stacks *stacks = checked(sonde_stacks_open(
        job->names, job->firmware, &(struct sonde_stacks_observer){p, entered, leaving, NULL}));
    struct sonde_feed *feed = open_feed(job);
    for (const struct sonde_feed_item *item; (item = sonde_feed_next(feed));) {
        const struct sonde_decode_event *e = item->event;
        bool left_out =
            item->kind == SONDE_FEED_EVENT &&
            sonde_names_family(job->names, e->event_class, e->id) == SONDE_NAMES_CALLS &&
            !(s->source[e->source] && s->channel[e->channel] &&
              s->id[e->event_class][SONDE_NAMES_CALL]);
        need_memory(left_out || sonde_stacks_add(stacks, item));
    }
    close_feed(job, feed);
    need_memory(sonde_stacks_unwind(stacks, job->summary->last_time));
    check_calls(job, sonde_stacks_summary(stacks));
    sonde_stacks_close(stacks);
}

static void put_turn(void *context, const struct turn *turn) {
    const struct painter *p = context;
    const struct selection *s = p->selection;
    if (!s->source[turn->source] || !s->channel[turn->channel] || turn->end < s->window.first ||
        turn->begin > s->window.last)
        return;
    declare(p, TASK_TRACKS | turn->core, turn->source, label("core %u tasks", turn->core));
    trace_slice(p->t, TASK_TRACKS | turn->core, task_phrase(s->job, turn->core, turn->task).text,
                max_of(turn->begin, s->window.first), min_of(turn->end, s->window.last));
}

static void put_message(void *context, const struct sonde_message *message) {
    const struct painter *p = context;
    if (!selection_has_message(p->selection, message))
        return;
    struct phrase place;
    declare(p, MESSAGE_TRACKS | message->source, message->source, label("messages"));
    trace_name(p->t, message_phrase(p->selection->job, message, &place).text);
    if (*place.text)
        trace_category(p->t, place.text);
    trace_event(p->t, MESSAGE_TRACKS | message->source, INSTANT, message->time);
}

void perfetto_program(struct trace *t, const struct selection *selection) {
    struct painter painter = {t, selection};
    const struct job *job = selection->job;
    if (any_selected(selection, SONDE_NAMES_CALLS, SONDE_NAMES_CALL))
        put_functions(&painter);
    if (any_selected(selection, SONDE_NAMES_TASKS, SONDE_NAMES_TASK_SWITCH))
        for_each_turn(job, put_turn, &painter);
    if (job->firmware)
        for_each_message(job, (struct sonde_messages_sink){&painter, put_message});
}
