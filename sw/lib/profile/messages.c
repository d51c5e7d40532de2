#include "../analyse/running_tasks.h"
#include "gap_watch.h"
#include "sonde_messages.h"

#include <stdlib.h>
#include <string.h>

struct unfinished {
    struct sonde_message message;
    uint64_t task;
    unsigned lacking;
    bool doubtful; // it began within a gap, so what follows may be the end of another
};

struct sonde_messages {
    const struct sonde_names *names;
    struct sonde_messages_sink sink;
    uint64_t task[CORES]; // its word plus 1, or 0 before the first switch
    struct gap_watch watch;
    unsigned count;
    struct unfinished unfinished[SONDE_MESSAGES_MAX_UNFINISHED]; // oldest first
};

struct sonde_messages *sonde_messages_open(const struct sonde_names *names,
                                           struct sonde_messages_sink sink) {
    struct sonde_messages *messages = calloc(1, sizeof *messages);
    if (messages) {
        messages->names = names;
        messages->sink = sink;
    }
    return messages;
}

void sonde_messages_close(struct sonde_messages *messages) {
    free(messages);
}

static void hand_over(struct sonde_messages *m, struct unfinished *u) {
    u->message.whole = !u->lacking && !u->doubtful;
    m->sink.take(m->sink.context, &u->message);
    memmove(u, u + 1, (size_t)(m->unfinished + --m->count - u) * sizeof *u);
}

void sonde_messages_finish(struct sonde_messages *messages) {
    while (messages->count)
        hand_over(messages, messages->unfinished);
}

static struct unfinished *begin(struct sonde_messages *m, const struct sonde_decode_event *event,
                                unsigned core, unsigned words) {
    if (m->count == SONDE_MESSAGES_MAX_UNFINISHED)
        hand_over(m, m->unfinished);
    struct unfinished *u = &m->unfinished[m->count++];
    *u = (struct unfinished){.message = {.time = event->time,
                                         .source = event->source,
                                         .channel = event->channel,
                                         .event_class = event->event_class,
                                         .core = (uint8_t)core},
                             .task = m->task[core],
                             .lacking = words};
    return u;
}

static struct unfinished *to_continue(struct sonde_messages *m,
                                      const struct sonde_decode_event *event, unsigned core,
                                      unsigned words) {
    for (unsigned i = m->count; i-- > 0;) {
        struct unfinished *u = &m->unfinished[i];
        if (u->message.source != event->source || u->message.core != core ||
            u->task != m->task[core])
            continue;
        if (u->lacking == words)
            return u;
        hand_over(m, u);
        break;
    }
    struct unfinished *rest = begin(m, event, core, words);
    rest->doubtful = true;
    return rest;
}

static void add_words(struct sonde_messages *m, const struct sonde_decode_event *event,
                      unsigned core) {
    bool first = event->id < SONDE_NAMES_LOG_MORE;
    unsigned to_come = event->id - (first ? SONDE_NAMES_LOG_FIRST : SONDE_NAMES_LOG_MORE);
    unsigned words = event->words + to_come;
    struct unfinished *u =
        first ? begin(m, event, core, words) : to_continue(m, event, core, words);
    for (unsigned i = 0; i < event->words && !u->doubtful; i++)
        if (u->message.words < SONDE_MESSAGES_MAX_WORDS)
            u->message.word[u->message.words++] = event->payload[i];
    u->lacking = to_come;
    if (!to_come)
        hand_over(m, u);
    else if (event->time < whole_from(&m->watch, event))
        u->doubtful = true;
}

void sonde_messages_add(struct sonde_messages *messages, const struct sonde_feed_item *item) {
    if (item->kind == SONDE_FEED_GAP && gap_has_holes(item->gap)) {
        watch_gap(&messages->watch, item->gap);
        for (unsigned i = 0; i < messages->count; i++) {
            const struct sonde_message *m = &messages->unfinished[i].message;
            messages->unfinished[i].doubtful |=
                sonde_gap_touches(item->gap, m->source, sonde_category(m->channel, m->event_class));
        }
    }
    if (item->kind != SONDE_FEED_EVENT || !item->event->words)
        return;
    const struct sonde_decode_event *event = item->event;
    unsigned core = sonde_names_core(messages->names, event->source, event->channel);
    if (is_task_event(messages->names, event, SONDE_NAMES_TASK_SWITCH))
        messages->task[core] = (uint64_t)event->payload[0] + 1;
    if (sonde_names_family(messages->names, event->event_class, event->id) == SONDE_NAMES_LOG)
        add_words(messages, event, core);
}
