// `make sim EVENTS=FILE`. With LATENCY=n the memory is always ready and n cycles late, and the DMA
// is off, so that the figures depend on nothing else. With DROP=1 the sources drop.
#include "run.h"
#include "sonde_workload.h"

#include <stdio.h>
#include <string.h>

enum { COPIES = 8, SAMPLES = 200, MAX_SPAN = 1000000000, MAX_LATENCY = 100000 };

static struct run run;
static struct sonde_workload workload;
static uint64_t stall_cycles;

static void read_workload(void) {
    const struct sonde_model_params *p = tb_params();
    const struct sonde_workload_limits limits = {p->trace_sources, p->trace_channels,
                                                 p->trace_classes, p->trace_payload_words};
    const char *path = tb_option("EVENTS");
    struct sonde_decode_error error;
    if (path == NULL) {
        tb_refuse("A replay needs EVENTS=FILE.");
    }
    if (!sonde_workload_read(&workload, path, &limits, &error)) {
        tb_refuse(error.message);
    }
    if (workload.count == 0) {
        snprintf(error.message, sizeof error.message, "%s: there is no event to replay", path);
        tb_refuse(error.message);
    }
    if (workload.events[workload.count - 1].time - workload.events[0].time > MAX_SPAN) {
        snprintf(error.message, sizeof error.message,
                 "%s: the events span more than %d cycles, which is too long to simulate", path,
                 MAX_SPAN);
        tb_refuse(error.message);
    }
}

static void count_stalls(void *unused, const struct tb_pins *pins) {
    (void)unused;
    stall_cycles += (unsigned)__builtin_popcount(pins->in->trace_valid & ~pins->out->trace_ready);
}

static uint64_t cycles_after_first(size_t index) {
    return workload.events[index].time - workload.events[0].time;
}

static void offer_all(void) {
    for (size_t i = 0; i < workload.count; i++) {
        const struct sonde_decode_event *from = &workload.events[i];
        struct tb_event event = {.cycle = tb_now() + cycles_after_first(i),
                                 .source = from->source,
                                 .channel = from->channel,
                                 .class_id = from->event_class,
                                 .id = from->id,
                                 .length = from->words};
        memcpy(event.payload, from->payload, sizeof event.payload);
        tb_offer(&event);
    }
}

// Each source's decoded events must be its rows of the file, in order, and none early. Returns how
// many came later than the file says.
static uint64_t compare_with_file(uint64_t first_time) {
    struct sonde_decode_events *events = sonde_decode_events_open(run.capture);
    CHECK(events != NULL);
    size_t next[SONDE_PIN_SOURCES] = {0};
    uint64_t late = 0;
    for (const struct sonde_decode_event *got; (got = sonde_decode_events_next(events)) != NULL;) {
        size_t *row = &next[got->source];
        while (*row < workload.count && workload.events[*row].source != got->source) {
            ++*row;
        }
        CHECK_MSG(*row < workload.count, "source %u has too many events", got->source);
        const struct sonde_decode_event *wanted = &workload.events[*row];
        uint64_t due = first_time + cycles_after_first((*row)++);
        CHECK_MSG(got->time >= due && got->channel == wanted->channel &&
                      got->event_class == wanted->event_class && got->id == wanted->id &&
                      got->words == wanted->words &&
                      memcmp(got->payload, wanted->payload, sizeof(uint32_t) * got->words) == 0,
                  "the event of source %u in cycle %" PRIu64 " decodes to another", got->source,
                  wanted->time);
        late += got->time != due;
    }
    sonde_decode_events_close(events);
    return late;
}

TB_SCENARIO(replay, .needs = TB_TRACE) {
    read_workload();
    bool fixed = tb_option("LATENCY") != NULL;
    uint64_t latency = tb_number_option("LATENCY", 0);
    if (latency > MAX_LATENCY) {
        tb_refuse("LATENCY is at most 100000 cycles.");
    }
    if (fixed) {
        *tb_memory_profile() = tb_memory_fixed((unsigned)latency);
        tb_control_max_delay(0);
    }
    run_begin(&run, (struct run_plan){.copies = fixed ? 0 : COPIES,
                                      .samples = SAMPLES,
                                      .events = workload.count,
                                      .drop = tb_number_option("DROP", 0) != 0});
    uint64_t span = cycles_after_first(workload.count - 1);
    tb_watchdog(span + (workload.count + 1000) * (1000 + 4 * latency));
    uint64_t period = span / SAMPLES + 8 * (uint64_t)tb_params()->counters + 2;
    run_start_sampling(&run, (uint32_t)period, SAMPLES);

    tb_observe(count_stalls, NULL);
    offer_all();
    for (unsigned copy = 0; copy < COPIES && !fixed; copy++) {
        tb_wait(span / COPIES);
        run_inject_copy(&run);
    }
    tb_wait_events();
    const struct sonde_capture_summary *summary = run_end(&run);

    if (summary->report.all.dropped == 0) {
        uint64_t late = compare_with_file(summary->first_time);
        printf("The capture holds the file's %zu events. %" PRIu64 " had to wait their turn.\n",
               workload.count, late);
    }
    printf("Sources stalled for %" PRIu64 " cycles in all.\n", stall_cycles);
    run_print_summary(&run);
    sonde_workload_free(&workload);
}
