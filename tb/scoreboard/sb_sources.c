// Works out the fates that each offered event may meet, checks trace_ready, and keeps the events
// that may have been accepted until the stream shows them.
#include "sb_trigger.h"

#include <stdlib.h>

enum { CHANGES = 1024 }; // remembered
enum { STOPS = SONDE_TRACE_COMMAND_STOP_MASK | SONDE_TRACE_COMMAND_ABORT_MASK };

struct settings {
    bool running;
    uint32_t sources, dropping, classes, channels[SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS];
};

struct waiting {
    uint64_t time, cycle;
    uint64_t contents; // a hash of the source, id and payload
    uint64_t number;   // in the ledger
    uint32_t change;   // if it is accepted on only one side of a change's edge: that change
    uint8_t source, id, fates;
    bool accepted_after; // which side
    uint64_t rank;       // among all events that may have been accepted
    bool only_gives_way; // a format 2 recorder cannot have dropped it for a full queue
};

struct sb_sources {
    struct settings now;
    struct sb_span recorder_stop;
    // The first cycle after the edge of each change, narrowed as events turn out.
    struct sb_span edge[CHANGES];
    uint32_t changes, stop_change, write_change;
    uint64_t that_write_began;

    struct sb_queue *category;
    unsigned categories, categories_waiting;
    bool crowded;
    uint64_t inside[SONDE_PIN_SOURCES]; // events waiting: at least as many as its queue holds
    uint64_t inside_all, ranks;
    bool overflowing; // a format 2 recorder may be using its overflow
    // By cycle: the events before it. And how many there were at the trigger, at least and at most.
    uint64_t ranks_before[SB_TRIGGER_DELAY];
    struct sb_span trigger_ranks;
    uint64_t excused; // events before this cycle may be missing
};

static uint64_t hash_event(unsigned source, unsigned id, unsigned length, const uint32_t *payload) {
    uint64_t hash = source << 16 | id << 8 | length;
    for (unsigned i = 0; i < length; i++) {
        hash *= 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29 ^ payload[i];
    }
    return hash;
}

// Returns whether the write is to a setting that decides fates.
static bool apply(struct settings *settings, const struct sb_access *write) {
    uint32_t channel_word = (write->address - SONDE_TRACE_CHANNEL_ENABLE) / 4;
    if (channel_word < SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS) {
        settings->channels[channel_word] = write->data;
    } else if (write->address == SONDE_TRACE_SOURCE_ENABLE) {
        settings->sources = write->data;
    } else if (write->address == SONDE_TRACE_SOURCE_DROP) {
        settings->dropping = write->data;
    } else if (write->address == SONDE_TRACE_CLASS_ENABLE) {
        settings->classes = write->data;
    } else if (write->address == SONDE_TRACE_COMMAND &&
               (write->data & (SONDE_TRACE_COMMAND_START_MASK | STOPS)) != 0) {
        settings->running = (write->data & STOPS) == 0;
    } else {
        return false;
    }
    return true;
}

static uint32_t new_change(struct sb_sources *sources) {
    sources->edge[++sources->changes % CHANGES] = (struct sb_span){0, SB_NEVER};
    return sources->changes;
}

static bool has_bit(uint32_t bits, unsigned bit) {
    return (bits >> bit & 1) != 0;
}

static bool queue_may_be_full(const struct scoreboard *sb, unsigned source) {
    return sb->sources->inside[source] >= sb->params.trace_queue_depth;
}

bool sb_sources_keep_newest(const struct scoreboard *sb) {
    return sb->run.format_2 && sb_stream_state(sb)->recorder;
}

// The overflow begins when a dropping source's queue has room for one more event at most.
static void follow_overflow(struct scoreboard *sb, uint32_t dropping) {
    struct sb_sources *sources = sb->sources;
    sources->overflowing &= sources->inside_all != 0;
    if (sources->overflowing || !sb_stream_state(sb)->recorder ||
        !(sb->run.format_2 || sb_is_writing(sb, SONDE_FORMAT, UINT32_MAX))) {
        return;
    }
    for (unsigned source = 0; source < sb->params.trace_sources; source++) {
        sources->overflowing |= has_bit(dropping, source) &&
                                sources->inside[source] + 1 >= sb->params.trace_queue_depth;
    }
}

static bool may_lack_room(const struct scoreboard *sb, unsigned source) {
    return queue_may_be_full(sb, source) || sb->sources->overflowing;
}

static unsigned fates_under(const struct scoreboard *sb, const struct settings *settings,
                            const struct sonde_inputs *in, unsigned source) {
    unsigned channel = in->trace_channel[source];
    if (!settings->running || !has_bit(settings->sources, source)) {
        return SB_FILTERED;
    }
    if (channel >= sb->params.trace_channels ||
        in->trace_class[source] >= sb->params.trace_classes ||
        in->trace_length[source] > sb->params.trace_payload_words) {
        return SB_OUT_OF_RANGE;
    }
    if (!has_bit(settings->channels[channel / 32], channel % 32) ||
        !has_bit(settings->classes, in->trace_class[source])) {
        return SB_FILTERED;
    }
    bool may_drop = has_bit(settings->dropping, source) && may_lack_room(sb, source);
    return SB_ACCEPTED | (may_drop ? SB_DROPPED : 0);
}

static struct sb_queue *category_of(const struct scoreboard *sb, unsigned channel,
                                    unsigned class_id) {
    return &sb->sources->category[class_id * sb->params.trace_channels + channel];
}

// `next` is NULL unless a write may be changing the settings in this cycle.
static void offer(struct scoreboard *sb, const struct sonde_inputs *in, unsigned source,
                  const struct settings *next) {
    struct sb_sources *sources = sb->sources;
    bool may_have_stopped = sb->cycle >= sources->recorder_stop.first;
    unsigned before = fates_under(sb, &sources->now, in, source);
    unsigned after = next != NULL ? fates_under(sb, next, in, source) : before;
    unsigned fates = before | after | (may_have_stopped ? SB_FILTERED : 0);
    uint64_t number = sb_ledger_add(sb, source, fates);
    if ((fates & SB_ACCEPTED) == 0) {
        return;
    }
    struct waiting event = {.time = sb->time,
                            .cycle = sb->cycle,
                            .number = number,
                            .source = (uint8_t)source,
                            .id = in->trace_id[source],
                            .fates = (uint8_t)fates,
                            .rank = sources->ranks++,
                            .only_gives_way = sb_sources_keep_newest(sb) && sb->writing == NULL &&
                                              (fates & SB_FILTERED) == 0};
    event.contents =
        hash_event(source, event.id, in->trace_length[source],
                   &in->trace_payload[(size_t)source * sb->params.trace_payload_words]);
    if (may_have_stopped) {
        event.change = next == NULL ? sources->stop_change : 0;
    } else if (((before ^ after) & SB_ACCEPTED) != 0) {
        event.change = sources->write_change;
        event.accepted_after = (after & SB_ACCEPTED) != 0;
    }
    struct sb_queue *category = category_of(sb, in->trace_channel[source], in->trace_class[source]);
    sources->categories_waiting += sb_queue_empty(category);
    sources->crowded |= sources->categories_waiting > sb->params.trace_buffers;
    sources->inside[source]++;
    sources->inside_all++;
    *(struct waiting *)sb_queue_push(category) = event;
    sb->stirred = sb->cycle;
}

static uint32_t stalling(const struct settings *settings) {
    return settings->running ? settings->sources & ~settings->dropping : 0;
}

void sb_sources_cycle(struct scoreboard *sb, const struct tb_pins *pins) {
    struct sb_sources *sources = sb->sources;
    sources->now.running &= sb->cycle < sources->recorder_stop.last;
    struct settings changed;
    const struct settings *next = NULL;
    if (sb->writing != NULL) {
        changed = sources->now;
        next = apply(&changed, sb->writing) ? &changed : NULL;
    }
    if (next != NULL && sources->that_write_began != sb->writing->span.first) {
        sources->that_write_began = sb->writing->span.first;
        sources->write_change = new_change(sources);
    }

    sources->ranks_before[sb->cycle % SB_TRIGGER_DELAY] = sources->ranks;
    follow_overflow(sb, sources->now.dropping | (next != NULL ? next->dropping : 0));

    uint32_t held = ~(uint32_t)pins->out->trace_ready & ((1U << sb->params.trace_sources) - 1);
    uint32_t may_stall = stalling(&sources->now) | (next != NULL ? stalling(next) : 0);
    for (; held != 0; held &= held - 1) {
        unsigned source = (unsigned)__builtin_ctz(held);
        SB_REQUIRE(has_bit(may_stall, source),
                   "trace_ready[%u] is low, but that source is off or set to drop", source);
        SB_REQUIRE(may_lack_room(sb, source),
                   "trace_ready[%u] is low, but only %" PRIu64 " of its events are under way",
                   source, sources->inside[source]);
    }
    for (uint32_t taken = pins->in->trace_valid & pins->out->trace_ready; taken != 0;
         taken &= taken - 1) {
        offer(sb, pins->in, (unsigned)__builtin_ctz(taken), next);
    }
}

void sb_sources_write(struct scoreboard *sb, const struct sb_access *access) {
    apply(&sb->sources->now, access);
}

void sb_sources_stop_within(struct scoreboard *sb, struct sb_span cycles) {
    sb->sources->recorder_stop = cycles;
    sb->sources->stop_change = new_change(sb->sources);
}

bool sb_sources_surely_running(const struct scoreboard *sb) {
    return sb->sources->now.running && sb->cycle < sb->sources->recorder_stop.first &&
           !sb_is_writing(sb, SONDE_TRACE_COMMAND, STOPS);
}

bool sb_sources_crowded(const struct scoreboard *sb) {
    return sb->sources->crowded;
}

// A change has one edge, so all events must agree on it.
static void narrow_edge(struct sb_sources *sources, const struct waiting *event, bool accepted) {
    if (event->change == 0 || sources->changes - event->change >= CHANGES ||
        (!accepted && (event->fates & SB_DROPPED) != 0)) {
        return;
    }
    struct sb_span *edge = &sources->edge[event->change % CHANGES];
    if (accepted == event->accepted_after) {
        edge->last = sb_min(edge->last, event->cycle);
    } else {
        edge->first = sb_max(edge->first, event->cycle + 1);
    }
    SB_REQUIRE(edge->first <= edge->last,
               "a trace setting was in force in cycle %" PRIu64 ", but not in cycle %" PRIu64,
               edge->last, edge->first - 1);
}

void sb_sources_set_triggered(struct scoreboard *sb, bool triggered) {
    struct sb_sources *sources = sb->sources;
    struct sb_span ranks = {sources->ranks_before[sb->cycle % SB_TRIGGER_DELAY], sources->ranks};
    sources->trigger_ranks = triggered ? ranks : (struct sb_span){SB_NEVER, SB_NEVER};
}

// Before the trigger, only an event with a queue's depth of newer ones may give way.
static void check_gave_way(const struct scoreboard *sb, const struct waiting *event) {
    const struct sb_sources *sources = sb->sources;
    uint64_t newest = sb_min(sources->ranks, sources->trigger_ranks.last);
    SB_REQUIRE(event->rank >= sources->trigger_ranks.first ||
                   event->rank + sb->params.trace_queue_depth < newest,
               "the event of cycle %" PRIu64
               ", source %u, id %u gave way, but was among the newest",
               event->cycle, event->source, event->id);
}

static void settle_oldest(struct scoreboard *sb, struct sb_queue *category, bool accepted) {
    struct sb_sources *sources = sb->sources;
    const struct waiting *event = sb_queue_pop(category);
    sources->categories_waiting -= sb_queue_empty(category);
    sources->inside[event->source]--;
    sources->inside_all--;
    if (!accepted && event->cycle < sources->excused) {
        return;
    }
    SB_REQUIRE(accepted || event->fates != SB_ACCEPTED,
               "the event of cycle %" PRIu64 ", source %u, id %u is missing from the stream, or "
               "out of order",
               event->cycle, event->source, event->id);
    if (!accepted && event->only_gives_way) {
        check_gave_way(sb, event);
    }
    narrow_edge(sources, event, accepted);
    if (event->fates != SB_ACCEPTED) {
        sb_ledger_narrow(sb, event->source, event->number,
                         accepted ? SB_ACCEPTED : event->fates & ~SB_ACCEPTED);
    }
}

uint64_t sb_sources_match(struct scoreboard *sb, const struct scoreboard_event *event) {
    struct sb_queue *category = category_of(sb, event->channel, event->class_id);
    uint64_t contents = hash_event(event->source, event->id, event->length, event->payload);
    for (uint64_t n = category->head; n != category->tail; n++) {
        const struct waiting *offered = sb_queue_at(category, n);
        if (offered->time == event->time && offered->contents == contents) {
            while (category->head != n) {
                settle_oldest(sb, category, false);
            }
            settle_oldest(sb, category, true);
            return offered->cycle;
        }
    }
    const struct waiting *due = sb_queue_oldest(category);
    SB_FAIL(
        "the stream has an event that is not due: time %" PRIu64 ", source %u, channel %u, "
        "class %u, id %u, %u words. The next offered there has time %" PRIu64 ", source %d, id %d",
        event->time, event->source, event->channel, event->class_id, event->id, event->length,
        due != NULL ? due->time : 0, due != NULL ? due->source : -1, due != NULL ? due->id : -1);
}

void sb_sources_flushed(struct scoreboard *sb, uint64_t time) {
    struct sb_sources *sources = sb->sources;
    for (unsigned i = 0; i < sources->categories && sources->categories_waiting != 0; i++) {
        const struct waiting *event = NULL;
        while ((event = sb_queue_oldest(&sources->category[i])) != NULL && event->time < time) {
            settle_oldest(sb, &sources->category[i], false);
        }
    }
}

void sb_sources_idle(struct scoreboard *sb) {
    sb_sources_flushed(sb, SB_NEVER);
    sb->sources->crowded = false;
}

void sb_sources_excuse(struct scoreboard *sb) {
    sb->sources->excused = sb->cycle + 1;
}

void sb_sources_open(struct scoreboard *sb) {
    struct sb_sources *sources = sb->sources = sb_allocate(1, sizeof *sources);
    sources->recorder_stop = sources->trigger_ranks = (struct sb_span){SB_NEVER, SB_NEVER};
    sources->categories = sb->params.trace_channels * sb->params.trace_classes;
    sources->category = sb_allocate(sources->categories, sizeof *sources->category);
    for (unsigned i = 0; i < sources->categories; i++) {
        sources->category[i] = SB_QUEUE_OF(struct waiting);
    }
}

void sb_sources_close(struct scoreboard *sb) {
    for (unsigned i = 0; i < sb->sources->categories; i++) {
        sb_queue_free(&sb->sources->category[i]);
    }
    free(sb->sources->category);
    free(sb->sources);
}
