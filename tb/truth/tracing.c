#include "tracing.h"

#include "tb_random.h"
#include "verdict.h"

#include <string.h>

enum { MAX_DEPTH = 6, BEGIN_ID = 0x40, END_ID = 0x80, CALL_ID = 0, RETURN_ID = 1 };
enum { BLOCK_BYTES = 4096, ROOMY_BLOCKS = 128, MOST_BYTES_WAITING = 4000 };

struct tracing tracing;

struct open_spans {
    unsigned depth, spans[MAX_DEPTH];
};

static struct {
    struct open_spans open[SOURCES][CHANNELS][2];
    unsigned rate[SOURCES];       // events in 256 cycles
    unsigned rare_channel;        // events in 64 that go to channel 1
    uint64_t bytes_written, room; // in the ring, at the latest look
    bool has_traced;              // an event, since that look
    bool may_abort;
    bool is_offering, is_closing, is_running, is_triggered, stops_itself;
} now;

static uint64_t ring_bytes(void) {
    return (uint64_t)board.sonde.region.trace_blocks * BLOCK_BYTES;
}

// ---------------------------------------------------------------- the sources

static uint8_t begin_span(struct open_spans *open, unsigned class) {
    unsigned name = class == CALL_CLASS ? CALL : tb_below(CALL);
    open->spans[open->depth++] = tracing.span_count;
    tracing.spans[tracing.span_count++] = (struct true_span){tracing.event_count, NO_EVENT, name};
    return name == CALL ? CALL_ID : (uint8_t)(BEGIN_ID + name);
}

// Any name may end, so spans overlap. Of that name the innermost does, so they recurse.
static uint8_t end_span(struct open_spans *open) {
    unsigned name = tracing.spans[open->spans[tb_below(open->depth)]].name, at = 0, of_name = 0;
    for (unsigned i = 0; i < open->depth; i++) {
        if (tracing.spans[open->spans[i]].name == name) {
            at = i;
            of_name++;
        }
    }
    struct true_span *span = &tracing.spans[open->spans[at]];
    open->depth--;
    for (; at < open->depth; at++)
        open->spans[at] = open->spans[at + 1];

    // No capture can reveal that an end belongs to an outer span of the same name.
    if (plan.has[MISSING_ENDS] && of_name == 1 && tb_chance(1, 16)) {
        reached[MISSING_ENDS] = true;
        return RETURN_ID + 1;
    }
    span->end = tracing.event_count;
    return name == CALL ? RETURN_ID : (uint8_t)(END_ID + name);
}

static void offer(unsigned source) {
    static const uint8_t classes[] = {SPAN_CLASS, SPAN_CLASS,  SPAN_CLASS,
                                      SPAN_CLASS, SPAN_CLASS,  CALL_CLASS,
                                      CALL_CLASS, PLAIN_CLASS, FILTERED_CLASS};
    struct true_event event = {.time = board.time[board.cycle], .source = (uint8_t)source};
    event.channel = tb_chance(now.is_closing ? 32 : now.rare_channel, 64);
    event.class = classes[tb_below(sizeof classes)];
    if (plan.has[STRAY_EVENTS] && tb_chance(1, 200)) {
        event.class = CLASSES;
        reached[STRAY_EVENTS] = true;
    }
    event.length = (uint8_t)tb_between(1, 2);
    event.fate = !now.is_running                 ? WHILE_STOPPED
                 : event.class == CLASSES        ? OUT_OF_RANGE
                 : event.class == FILTERED_CLASS ? FILTERED
                                                 : TRACED;
    if (event.class > CALL_CLASS) {
        event.id = (uint8_t)tb_random();
    } else {
        struct open_spans *open = &now.open[source][event.channel][event.class];
        if (now.is_closing && open->depth == 0)
            return;
        bool ends = now.is_closing || tb_below(MAX_DEPTH) < open->depth;
        event.id = ends ? end_span(open) : begin_span(open, event.class);
    }

    struct sonde_inputs *in = &board.in;
    in->trace_valid |= 1U << source;
    in->trace_channel[source] = event.channel;
    in->trace_class[source] = event.class;
    in->trace_id[source] = event.id;
    in->trace_length[source] = event.length;
    uint32_t *payload = &in->trace_payload[(size_t)source * plan.params.trace_payload_words];
    payload[0] = tracing.event_count;
    payload[1] = (uint32_t)tb_random();
    REQUIRE(tracing.event_count < MAX_EVENTS - 1, "too many events");
    tracing.events[tracing.event_count++] = event;
    now.has_traced |= event.fate == TRACED;
}

// `trace_ready` does not depend on `trace_valid`, so a source can wait for it.
void tracing_drive(void) {
    board.in.trace_valid = 0;
    for (unsigned s = 0; s < SOURCES && now.is_offering; s++)
        if (board.out.trace_ready >> s & 1 && tb_chance(now.rate[s], 256))
            offer(s);
}

void tracing_see_write(void) {
    now.bytes_written += 4;
    reached[RECORDER] |= plan.has[RECORDER] && now.bytes_written > ring_bytes();
}

static bool has_open_spans(void) {
    for (unsigned s = 0; s < SOURCES; s++)
        for (unsigned c = 0; c < CHANNELS; c++)
            if (now.open[s][c][SPAN_CLASS].depth || now.open[s][c][CALL_CLASS].depth)
                return true;
    return false;
}

// ---------------------------------------------------------------- commands

// The sources rest meanwhile, since a command takes effect on some edge of its write.
static void command(enum sonde_error (*call)(const struct sonde *), bool runs) {
    now.is_offering = false;
    MUST(call(&board.sonde));
    now.is_triggered &= now.is_running;
    now.is_running = runs;
    now.is_offering = true;
}

static void wait_for_memory(struct sonde_drain *drain) {
    now.room = ring_bytes();
    MUST(drain ? sonde_drain_finish(drain) : sonde_trace_wait(&board.sonde));
}

// A stop or flush would wait for ever.
static bool may_be_stuck(const struct sonde_drain *drain) {
    return plan.has[FULL_RING] && !drain;
}

static void trigger(void) {
    now.is_triggered = board.in.trigger_in = true;
    board_run(1);
    tracing.triggers[tracing.trigger_count++] = board.time[board.cycle - 1];
    board.in.trigger_in = false;
}

static void interrupt(struct sonde_drain *drain, enum disturbance how) {
    command(how == ABORTS ? sonde_trace_abort : sonde_trace_stop, false);
    now.is_offering = tb_chance(2, 3);
    if (how == ABORTS)
        MUST(sonde_trace_wait(&board.sonde));
    else
        wait_for_memory(drain);
    board_run(tb_below(200));
    command(sonde_trace_start, true);
    reached[how] = true;
    now.room = ring_bytes();
    now.has_traced = false;
}

// ---------------------------------------------------------------- the program

void tracing_prepare(struct sonde_layout *layout) {
    memset(&now, 0, sizeof now);
    tracing.event_count = tracing.span_count = tracing.trigger_count = 0;
    layout->recorder = plan.has[RECORDER];
    // A drain empties a small ring in time, unless the plan is that it does not.
    bool is_small = plan.has[RECORDER] || plan.has[FULL_RING] || plan.is_drained;
    layout->trace_blocks = is_small ? tb_between(1 + plan.has[RECORDER], 3) : ROOMY_BLOCKS;
    layout->trace_first_block = tb_below(layout->trace_blocks);
}

void tracing_begin(void) {
    struct sonde_filter filter;
    sonde_filter_all(&board.sonde, &filter);
    filter.classes &= ~(1U << FILTERED_CLASS);
    filter.dropping = plan.has[DROPS] ? tb_between(1, filter.sources) : 0;
    MUST(sonde_trace_set_filter(&board.sonde, &filter));
    MUST(sonde_trace_set_age(&board.sonde, tb_chance(1, 4) ? tb_between(100, 2000) : 0));
    now.stops_itself = plan.has[RECORDER] && !plan.has[NO_FLUSH] && tb_chance(1, 2);
    MUST(sonde_trace_set_triggers(&board.sonde, SONDE_BY_INPUT, SONDE_NO_LIMIT,
                                  now.stops_itself ? tb_below(400) : SONDE_NO_LIMIT));
    now.rare_channel = 1U << tb_below(6);
    for (unsigned s = 0; s < SOURCES; s++)
        now.rate[s] = tb_between(1, 24);
    board.failing_packets = plan.has[FAILED_PACKETS] ? tb_between(1, 6) : 0;
    command(sonde_trace_start, true);
}

static void watch_ring(const struct sonde_drain *drain) {
    struct sonde_trace_progress progress;
    MUST(sonde_trace_get_progress(&board.sonde, &progress));
    uint64_t freed = drain ? drain->position / BLOCK_BYTES * BLOCK_BYTES : 0;
    uint64_t room = plan.has[RECORDER] ? ring_bytes() : ring_bytes() - (progress.head - freed);
    // No capture can reveal an abort that discards its report and nothing else. So either all that
    // waits must fit, or an event must be waiting.
    now.may_abort = room > MOST_BYTES_WAITING || (room == 0 && now.room == 0 && now.has_traced);
    now.room = room;
    now.has_traced = false;
    reached[FULL_RING] |= plan.has[FULL_RING] && room == 0;
}

void tracing_step(struct sonde_drain *drain) {
    watch_ring(drain);
    unsigned choice = tb_below(32);
    if (choice < 4) {
        unsigned source = tb_below(SOURCES);
        now.rate[source] = tb_between(1, 4U << tb_below(6));
    } else if (choice < 7 && plan.has[DROPS]) {
        board.busy_until = board.cycle + tb_below(600);
    } else if (choice == 7 && plan.has[STOPS] && !may_be_stuck(drain)) {
        interrupt(drain, STOPS);
    } else if (choice == 8 && plan.has[ABORTS] && now.may_abort) {
        interrupt(drain, ABORTS);
    } else if (choice == 9 && !may_be_stuck(drain) && tb_chance(1, 2)) {
        MUST(sonde_trace_flush(&board.sonde));
        wait_for_memory(drain);
    } else if (choice == 10 && !now.is_triggered && !now.stops_itself) {
        trigger();
    }
    if (drain && (!plan.has[FULL_RING] || tb_chance(1, 32))) {
        MUST(sonde_drain_trace(drain));
        now.room = ring_bytes();
    }
}

// A recorder stops at an edge of its own choice. The events after it are the last, and the
// hardware's total tells how many they are.
static void find_the_end(void) {
    uint64_t filtered = 0, offered = 0;
    for (unsigned s = 0; s < SOURCES; s++) {
        struct sonde_source_totals totals;
        MUST(sonde_trace_get_totals(&board.sonde, s, &totals));
        tracing.dropped[s] = totals.dropped;
        reached[DROPS] |= totals.dropped != 0;
        filtered += totals.filtered;
        offered += totals.offered;
    }
    REQUIRE(offered == tracing.event_count, "the hardware miscounts the offered events");
    for (unsigned e = 0; e < tracing.event_count; e++)
        filtered -= tracing.events[e].fate == FILTERED || tracing.events[e].fate == WHILE_STOPPED;
    REQUIRE(filtered == 0 || now.stops_itself, "the hardware miscounts the filtered events");
    unsigned end = tracing.event_count;
    while (filtered && end) {
        struct true_event *event = &tracing.events[--end];
        filtered -= event->fate == TRACED || event->fate == OUT_OF_RANGE;
        event->fate = WHILE_STOPPED;
    }
    tracing.events_before_end = end;
}

static void close_all_spans(struct sonde_drain *drain) {
    now.is_closing = true;
    for (unsigned s = 0; s < SOURCES; s++)
        now.rate[s] = 64;
    while (has_open_spans()) {
        board_run(50);
        if (drain)
            MUST(sonde_drain_trace(drain));
    }
}

void tracing_end(struct sonde_drain *drain) {
    if (!may_be_stuck(drain) && tb_chance(3, 4))
        close_all_spans(drain);
    now.is_offering = now.stops_itself;
    tracing.ends_with_stop = !plan.has[NO_FLUSH];
    tracing.end_time = board.time[board.cycle - 1];
    if (now.stops_itself) {
        now.is_closing = false;
        trigger();
        board_run(600);
        now.is_offering = false;
        wait_for_memory(drain);
    } else if (plan.has[NO_FLUSH]) {
        reached[NO_FLUSH] = true;
    } else if (may_be_stuck(drain) || (plan.has[ABORTS] && tb_chance(1, 2))) {
        MUST(sonde_trace_abort(&board.sonde));
        wait_for_memory(drain);
    } else {
        tracing.ends_with_stop = tb_chance(2, 3);
        MUST((tracing.ends_with_stop ? sonde_trace_stop : sonde_trace_flush)(&board.sonde));
        wait_for_memory(drain);
    }
    // A recorder that fell behind counts its drops late.
    board.busy_until = 0;
    board_run(plan.has[NO_FLUSH] ? 1000 : 0);
    find_the_end();
}
