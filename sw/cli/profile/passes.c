// Passes over a capture that hand its messages, or the turns of its tasks, to a view.
#include "program.h"

struct sonde_feed *open_feed(const struct job *job) {
    const struct sonde_losses_found *found = losses_of(job);
    return checked(
        sonde_feed_open(job->capture, SONDE_FEED_EVENT | SONDE_FEED_GAP, found->gap, found->gaps));
}

void close_feed(const struct job *job, struct sonde_feed *feed) {
    sonde_feed_close(feed);
    check_reading(job);
}

void for_each_message(const struct job *job, struct sonde_messages_sink sink) {
    if (!defines_family(job, SONDE_NAMES_LOG))
        return;
    struct sonde_messages *messages = checked(sonde_messages_open(job->names, sink));
    struct sonde_feed *feed = open_feed(job);
    for (const struct sonde_feed_item *item; (item = sonde_feed_next(feed));)
        sonde_messages_add(messages, item);
    close_feed(job, feed);
    sonde_messages_finish(messages);
    sonde_messages_close(messages);
}

bool selection_has_message(const struct selection *selection, const struct sonde_message *message) {
    return selection_has(selection,
                         &(struct sonde_decode_event){.time = message->time,
                                                      .source = message->source,
                                                      .channel = message->channel,
                                                      .event_class = message->event_class,
                                                      .id = SONDE_NAMES_LOG_FIRST});
}

static void keep_if_whole(void *kept, const struct sonde_message *message) {
    if (message->whole)
        *(struct sonde_message *)kept = *message;
}

void for_each_event(const struct selection *selection,
                    void (*take)(void *context, const struct sonde_decode_event *event,
                                 const struct sonde_message *message),
                    void *context) {
    const struct job *job = selection->job;
    struct sonde_message message;
    struct sonde_messages *messages = checked(
        sonde_messages_open(job->names, (struct sonde_messages_sink){&message, keep_if_whole}));
    struct sonde_feed *feed = open_feed(job);
    for (const struct sonde_feed_item *item;
         (item = sonde_feed_next(feed)) && item->time <= selection->window.last;) {
        message.whole = false;
        if (job->firmware)
            sonde_messages_add(messages, item);
        if (item->kind == SONDE_FEED_EVENT && selection_has(selection, item->event))
            take(context, item->event, message.whole ? &message : NULL);
    }
    close_feed(job, feed);
    sonde_messages_close(messages);
}

struct turns {
    void (*take)(void *context, const struct turn *turn);
    void *context;
    bool running[UINT8_MAX + 1];
    struct turn turn[UINT8_MAX + 1];
};

static void end_turn(struct turns *turns, unsigned core, uint64_t time) {
    turns->turn[core].end = time;
    if (turns->running[core])
        turns->take(turns->context, &turns->turn[core]);
    turns->running[core] = false;
}

void for_each_turn(const struct job *job, void (*take)(void *context, const struct turn *turn),
                   void *context) {
    if (!defines_family(job, SONDE_NAMES_TASKS))
        return;
    struct turns turns = {.take = take, .context = context};
    struct sonde_stacks *stacks = checked(sonde_stacks_open(job->names, NULL, NULL));
    struct sonde_feed *feed = open_feed(job);
    for (const struct sonde_feed_item *item; (item = sonde_feed_next(feed));) {
        const struct sonde_decode_event *e = item->kind == SONDE_FEED_EVENT ? item->event : NULL;
        if (e && (e->id != SONDE_NAMES_TASK_SWITCH ||
                  sonde_names_family(job->names, e->event_class, e->id) != SONDE_NAMES_TASKS))
            continue;
        need_memory(sonde_stacks_add(stacks, item));
        if (!e) {
            for (unsigned core = 0; core <= UINT8_MAX; core++)
                if (!sonde_stacks_task(stacks, core).known)
                    end_turn(&turns, core, item->time);
            continue;
        }
        uint8_t core = (uint8_t)sonde_names_core(job->names, e->source, e->channel);
        struct sonde_stack_task task = sonde_stacks_task(stacks, core);
        if (task.known && turns.running[core] && task.word == turns.turn[core].task)
            continue;
        end_turn(&turns, core, e->time);
        turns.running[core] = task.known;
        turns.turn[core] =
            (struct turn){e->source, e->channel, e->event_class, core, task.word, e->time, 0};
    }
    close_feed(job, feed);
    for (unsigned core = 0; core <= UINT8_MAX; core++)
        end_turn(&turns, core, job->summary->last_time);
    sonde_stacks_close(stacks);
}
