// Pairs begins and ends. Each lane has a stack of its open spans.
#define _XOPEN_SOURCE 700
#include "../common/support.h"
#include "running_tasks.h"
#include "sonde_spans.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNNUMBERED = 64,    // after the numbers of a class of spans
    SPARE_LANES = 4096, // empty lanes are kept for their next span, up to this many
    CHAIN_BITS = 14
};

struct open_span {
    uint64_t serial, begin;
    uint64_t gap_from;     // with `in_gap`: its end may be missing from this time on
    uint64_t taken_tracks; // by spans that began before it and ended within it
    uint32_t word;
    uint8_t id, number;
    bool in_gap;
};

struct lane {
    uint64_t key; // first, for compare_keys
    struct sonde_span_lane name;
    unsigned core;
    struct lane *next; // in its chain
    VECTOR(struct open_span) open;
    uint16_t open_of_number[UNNUMBERED + 1];
};

// The names, looked up once for each class and id.
struct meaning {
    enum { OTHER, BEGIN, END, TASK_SWITCH, TASK_END } role;
    uint8_t number;
    bool interrupt;
};

struct sonde_spans {
    const struct sonde_names *names;
    struct sonde_period window;
    struct sonde_spans_sink sink;
    struct meaning meaning[SONDE_CAPTURE_MAX_CLASSES][256];
    unsigned task_classes;
    uint64_t serial;
    size_t open; // in all lanes

    void *tree; // of the lanes
    VECTOR(struct lane *) lanes;
    size_t sweep_at;
    struct lane *latest;
    // All lanes of one core and task are in one chain, oldest first.
    struct chain {
        struct lane *first, *last;
    } chain[1 << CHAIN_BITS];

    struct running_task task[CORES];
    // The first times after the gaps so far.
    uint64_t source_whole[SONDE_CAPTURE_MAX_SOURCES], category_whole[SONDE_CATEGORIES];
    uint64_t core_whole[CORES];
};

const char *sonde_span_status_name(enum sonde_span_status status) {
    static const char *const names[SONDE_SPAN_STATUSES] = {"whole", "clipped", "gap", "no_end",
                                                           "no_begin"};
    return status < SONDE_SPAN_STATUSES ? names[status] : NULL;
}

static struct meaning meaning_of(const struct sonde_names *names, uint8_t event_class, uint8_t id) {
    if (sonde_names_family(names, event_class, id) == SONDE_NAMES_TASKS) {
        if (id == SONDE_NAMES_INTERRUPT_BEGIN || id == SONDE_NAMES_INTERRUPT_END)
            return (struct meaning){id == SONDE_NAMES_INTERRUPT_END ? END : BEGIN, UNNUMBERED,
                                    true};
        if (id == SONDE_NAMES_TASK_SWITCH || id == SONDE_NAMES_TASK_END)
            return (struct meaning){.role = id == SONDE_NAMES_TASK_END ? TASK_END : TASK_SWITCH};
    }
    struct sonde_names_event event = sonde_names_event(names, event_class, id);
    if (event.role == SONDE_NAMES_INSTANT)
        return (struct meaning){.role = OTHER};
    return (struct meaning){event.role == SONDE_NAMES_BEGIN ? BEGIN : END,
                            event.number == id ? UNNUMBERED : (uint8_t)event.number, false};
}

bool sonde_spans_defined(const struct sonde_names *names) {
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_CLASSES * 256; i++) {
        struct meaning meaning = meaning_of(names, (uint8_t)(i >> 8), (uint8_t)i);
        if (meaning.role == BEGIN || meaning.role == END)
            return true;
    }
    return false;
}

struct sonde_spans *sonde_spans_open(const struct sonde_names *names, struct sonde_period window,
                                     struct sonde_spans_sink sink) {
    struct sonde_spans *spans = calloc(1, sizeof *spans);
    if (!spans)
        return NULL;
    spans->names = names;
    spans->window = window;
    spans->sink = sink;
    spans->task_classes = task_classes(names);
    spans->sweep_at = SPARE_LANES;
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_CLASSES * 256; i++)
        spans->meaning[i >> 8][i & 0xFF] = meaning_of(names, (uint8_t)(i >> 8), (uint8_t)i);
    return spans;
}

// ---------------------------------------------------------------- lanes

static int compare_keys(const void *left, const void *right) {
    return compare64(*(const uint64_t *)left, *(const uint64_t *)right);
}

// `task` is 0 for the lanes that have none.
static struct chain *chain_of(struct sonde_spans *spans, unsigned core, uint32_t task) {
    return &spans->chain[((uint64_t)core << 32 | task) * 0x9E3779B97F4A7C15U >> (64 - CHAIN_BITS)];
}

static void add_to_chain(struct sonde_spans *spans, struct lane *lane) {
    struct chain *chain = chain_of(spans, lane->core, lane->name.task);
    *(chain->last ? &chain->last->next : &chain->first) = lane;
    chain->last = lane;
    lane->next = NULL;
}

static void free_lanes(struct sonde_spans *spans, bool all) {
    size_t kept = 0;
    memset(spans->chain, 0, sizeof spans->chain);
    for (size_t i = 0; i < spans->lanes.count; i++) {
        struct lane *lane = spans->lanes.items[i];
        if (lane->open.count && !all) {
            spans->lanes.items[kept++] = lane;
            add_to_chain(spans, lane);
            continue;
        }
        tdelete(lane, &spans->tree, compare_keys);
        free(lane->open.items);
        free(lane);
    }
    spans->lanes.count = kept;
    spans->sweep_at = kept + SPARE_LANES;
    spans->latest = NULL;
}

void sonde_spans_close(struct sonde_spans *spans) {
    if (!spans)
        return;
    free_lanes(spans, true);
    free((void *)spans->lanes.items);
    free(spans);
}

static struct lane *new_lane(struct sonde_spans *spans, struct lane model) {
    if (spans->lanes.count == spans->sweep_at)
        free_lanes(spans, false);
    struct lane *lane = malloc(sizeof *lane);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!lane || !VECTOR_APPEND(spans->lanes, lane)) {
        free(lane);
        return NULL;
    }
    *lane = model;
    add_to_chain(spans, lane);
    return tsearch(lane, &spans->tree, compare_keys) ? lane : NULL;
}

static struct lane *lane_of(struct sonde_spans *spans, const struct sonde_decode_event *e,
                            bool interrupt) {
    unsigned core = sonde_names_core(spans->names, e->source, e->channel);
    bool has_task = spans->task[core].known && !interrupt;
    struct sonde_span_lane name = {e->source, e->channel, e->event_class,
                                   interrupt, has_task,   has_task ? spans->task[core].word : 0};
    uint64_t key = sonde_span_lane_key(&name);
    if (!spans->latest || spans->latest->key != key) {
        struct lane **found = tfind(&key, &spans->tree, compare_keys);
        spans->latest =
            found ? *found : new_lane(spans, (struct lane){.key = key, .name = name, .core = core});
    }
    return spans->latest;
}

// ---------------------------------------------------------------- spans

static struct sonde_span span_of(const struct lane *lane, const struct open_span *open) {
    return (struct sonde_span){.lane = lane->name,
                               .id = open->id,
                               .end_id = open->id,
                               .word = open->word,
                               .status = SONDE_SPAN_NO_END,
                               .begin = open->begin,
                               .end = open->begin,
                               .serial = open->serial,
                               .track = SONDE_SPANS_NO_TRACK};
}

static void tell_ended(const struct sonde_spans *spans, struct sonde_span span) {
    struct sonde_period window = spans->window;
    if (!spans->sink.ended || span.end < window.first || span.begin > window.last)
        return;
    if (span.status == SONDE_SPAN_WHOLE && (span.begin < window.first || span.end > window.last))
        span.status = SONDE_SPAN_CLIPPED;
    span.begin = max64(span.begin, window.first);
    span.end = min64(span.end, window.last);
    spans->sink.ended(spans->sink.context, &span);
}

static void remove_spans(struct sonde_spans *spans, struct lane *lane, size_t index, size_t count) {
    struct open_span *at = lane->open.items + index;
    for (size_t i = 0; i < count; i++)
        lane->open_of_number[at[i].number]--;
    lane->open.count -= count;
    spans->open -= count;
    memmove(at, at + count, (lane->open.count - index) * sizeof *at);
}

// The spans that began later and are still open overlap this one, and need another track.
static uint8_t take_track(struct lane *lane, size_t index) {
    uint8_t track = 0;
    while (track < SONDE_SPANS_CUT_TRACK && lane->open.items[index].taken_tracks >> track & 1)
        track++;
    if (track == SONDE_SPANS_CUT_TRACK)
        return SONDE_SPANS_NO_TRACK;
    for (size_t i = index + 1; i < lane->open.count; i++)
        lane->open.items[i].taken_tracks |= UINT64_C(1) << track;
    return track;
}

// `end` is NULL if none will come.
static void close_span(struct sonde_spans *spans, struct lane *lane, size_t index, uint64_t time,
                       const struct sonde_decode_event *end) {
    const struct open_span *open = &lane->open.items[index];
    struct sonde_span span = span_of(lane, open);
    bool cut = !end && open->in_gap;
    span.end = max64(span.begin, cut ? open->gap_from : time);
    span.track = cut ? SONDE_SPANS_CUT_TRACK : take_track(lane, index);
    span.depth = (uint16_t)index;
    if (end) {
        span.status = open->in_gap ? SONDE_SPAN_GAP : SONDE_SPAN_WHOLE;
        span.end_id = end->id;
    }
    remove_spans(spans, lane, index, 1);
    tell_ended(spans, span);
}

static void abandon_lane(struct sonde_spans *spans, struct lane *lane, uint64_t time) {
    while (lane->open.count)
        close_span(spans, lane, lane->open.count - 1, time, NULL);
}

static void give_up_oldest(struct sonde_spans *spans, struct lane *lane) {
    size_t count = (lane->open.count + 3) / 4;
    for (size_t i = 0; i < count; i++)
        tell_ended(spans, span_of(lane, &lane->open.items[i]));
    remove_spans(spans, lane, 0, count);
}

static bool begin_span(struct sonde_spans *spans, struct lane *lane,
                       const struct sonde_decode_event *e, uint8_t number) {
    uint64_t whole = max64(spans->source_whole[e->source],
                           spans->category_whole[sonde_category(e->channel, e->event_class)]);
    struct open_span open = {.serial = spans->serial++,
                             .begin = e->time,
                             .gap_from = e->time,
                             .word = e->words ? e->payload[0] : 0,
                             .id = e->id,
                             .number = number,
                             .in_gap = e->time < max64(whole, spans->core_whole[lane->core])};
    if (!VECTOR_APPEND(lane->open, open))
        return false;
    lane->open_of_number[number]++;
    spans->open++;
    if (spans->sink.began) {
        struct sonde_span span = span_of(lane, &open);
        spans->sink.began(spans->sink.context, &span);
    }
    if (lane->open.count > SONDE_SPANS_MAX_OPEN_IN_LANE || spans->open > SONDE_SPANS_MAX_OPEN)
        give_up_oldest(spans, lane);
    return true;
}

static void end_span(struct sonde_spans *spans, struct lane *lane,
                     const struct sonde_decode_event *e, uint8_t number) {
    uint32_t word = e->words ? e->payload[0] : 0;
    for (size_t i = lane->open_of_number[number] ? lane->open.count : 0; i--;) {
        const struct open_span *open = &lane->open.items[i];
        if (open->number == number && (!lane->name.interrupts || open->word == word)) {
            close_span(spans, lane, i, e->time, e);
            return;
        }
    }
    struct sonde_span span =
        span_of(lane, &(struct open_span){.begin = e->time, .word = word, .id = e->id});
    span.status = SONDE_SPAN_NO_BEGIN;
    tell_ended(spans, span);
}

// ---------------------------------------------------------------- tasks and gaps

// No end can find the spans of a task that has ended, or of one that was never known.
static void abandon_task(struct sonde_spans *spans, unsigned core, bool known, uint32_t task,
                         uint64_t time) {
    for (struct lane *lane = chain_of(spans, core, task)->first; lane; lane = lane->next)
        if (lane->core == core && !lane->name.interrupts && lane->name.has_task == known &&
            lane->name.task == task)
            abandon_lane(spans, lane, time);
}

static void switch_task(struct sonde_spans *spans, const struct sonde_decode_event *e) {
    unsigned core = sonde_names_core(spans->names, e->source, e->channel);
    struct running_task old = spans->task[core];
    spans->task[core] = task_switched_to(e);
    if (!old.known || old.ending)
        abandon_task(spans, core, old.known, old.known ? old.word : 0, e->time);
}

static void end_task(struct sonde_spans *spans, const struct sonde_decode_event *e) {
    unsigned core = sonde_names_core(spans->names, e->source, e->channel);
    struct running_task *running = &spans->task[core];
    if (e->words && running->known && running->word == e->payload[0])
        running->ending = true;
    else if (e->words)
        abandon_task(spans, core, true, e->payload[0], e->time);
}

static void raise_to(uint64_t *time, uint64_t at_least) {
    *time = max64(*time, at_least);
}

static void add_gap(struct sonde_spans *spans, const struct sonde_gap *gap) {
    // What was overwritten came before all that is left of its category.
    bool breaks = gap->kind != SONDE_GAP_OVERWRITTEN;
    if (breaks && gap->category != SONDE_GAP_ANY)
        raise_to(&spans->category_whole[gap->category], gap->last + 1);
    for (unsigned s = 0; breaks && s < SONDE_CAPTURE_MAX_SOURCES; s++)
        if (sonde_gap_touches(gap, s, SONDE_GAP_ANY))
            raise_to(&spans->source_whole[s], gap->last + 1);
    bool hides_switch[CORES] = {false};
    for (unsigned core = 0; spans->task_classes && core < CORES; core++) {
        if (!gap_may_hide_switch(gap, &spans->task[core], spans->task_classes))
            continue;
        hides_switch[core] = true;
        spans->task[core].known = false;
        raise_to(&spans->core_whole[core], gap->last + 1);
    }
    for (size_t i = 0; i < spans->lanes.count; i++) {
        struct lane *lane = spans->lanes.items[i];
        unsigned category = sonde_category(lane->name.channel, lane->name.event_class);
        if (!hides_switch[lane->core] &&
            !(breaks && sonde_gap_touches(gap, lane->name.source, category)))
            continue;
        for (size_t k = lane->open.count; k-- && !lane->open.items[k].in_gap;) {
            lane->open.items[k].in_gap = true;
            lane->open.items[k].gap_from = gap->first;
        }
    }
}

bool sonde_spans_add(struct sonde_spans *spans, const struct sonde_feed_item *item) {
    if (item->kind == SONDE_FEED_GAP)
        add_gap(spans, item->gap);
    if (item->kind != SONDE_FEED_EVENT)
        return true;
    const struct sonde_decode_event *e = item->event;
    struct meaning meaning = spans->meaning[e->event_class][e->id];
    if (meaning.role == TASK_SWITCH)
        switch_task(spans, e);
    if (meaning.role == TASK_END)
        end_task(spans, e);
    if (meaning.role != BEGIN && meaning.role != END)
        return true;
    struct lane *lane = lane_of(spans, e, meaning.interrupt);
    if (!lane)
        return false;
    if (meaning.role == BEGIN)
        return begin_span(spans, lane, e, meaning.number);
    end_span(spans, lane, e, meaning.number);
    return true;
}

void sonde_spans_finish(struct sonde_spans *spans, uint64_t time) {
    for (size_t i = 0; i < spans->lanes.count; i++)
        abandon_lane(spans, spans->lanes.items[i], time);
}
