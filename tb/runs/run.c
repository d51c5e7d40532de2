#include "run.h"
#include "sonde_notes.h"
#include "sonde_regs.h"

#include <stdio.h>

enum {
    FIFO_SLOTS = 128,
    BLOCK_BYTES = 4096,
    BLOCK_DATA_BYTES = 4080,
    SPARE_BYTES = 1 << 16, // for the header and the FIFOs
    NAMES_BYTES = 1 << 16,
    TIMEBASE_HZ = 100000000,
};

// The worst case is a packet for each event, and when sources drop, a report as well.
static uint64_t blocks_for(struct run_plan plan) {
    const struct sonde_model_params *p = tb_params();
    uint64_t packet = 32 + 4 * p->trace_payload_words;
    uint64_t report = 32 + 32 * p->trace_sources;
    uint64_t bytes = plan.events * (packet + (plan.drop ? report : 0)) + 4 * report;
    return bytes / BLOCK_DATA_BYTES + 2 + 7; // the driver may leave out 7
}

static enum sonde_mode mode_of(unsigned counter) {
    unsigned modes = tb_params()->plain_counters ? SONDE_MODE_HIGH : SONDE_MODE_FALL;
    return SONDE_MODE_SUM + counter % modes;
}

static unsigned line_of(unsigned counter) {
    return counter % tb_params()->events_per_counter;
}

static void start_counters(struct run *run) {
    const struct sonde_model_params *p = tb_params();
    for (unsigned counter = 0; counter < p->counters; counter++) {
        CHECK_OK(sonde_counter_configure(&run->sonde, counter, line_of(counter), mode_of(counter)));
    }
    CHECK_OK(sonde_counters_start(&run->sonde));
    CHECK_OK(sonde_fifo_open(&run->fifo, &run->sonde, p->injection_fifos - 1));
    tb_drive_lines(TB_LINES_PHASES);
}

static void start_trace(struct run *run, bool drop) {
    struct sonde_filter filter;
    sonde_filter_all(&run->sonde, &filter);
    filter.dropping = drop ? filter.sources : 0;
    CHECK_OK(sonde_trace_set_filter(&run->sonde, &filter));
    CHECK_OK(sonde_trace_start(&run->sonde));
}

static bool has_dma(const struct run *run) {
    return run->sonde.region.fifo_slots > 0;
}

static bool has_trace(const struct run *run) {
    return run->sonde.region.trace_blocks > 0;
}

// Counters are named for what they count. Of a workload's events, nothing is known but numbers.
static void note_names(struct run *run) {
#define MODE_NAME(name, value, text) [value] = (text),
    static const char *const modes[] = {SONDE_FOR_EACH_COUNTER_MODE(MODE_NAME)};
    static char text[NAMES_BYTES];
    const struct sonde_model_params *p = tb_params();
    char *end = text + sprintf(text, "kind,class,number,name\n");
    for (unsigned c = 0; c < p->counters && has_dma(run); c++) {
        end += sprintf(end, "counter,,%u,line %u %s\n", c, c * p->events_per_counter + line_of(c),
                       modes[mode_of(c)]);
    }
    for (unsigned source = 0; source < p->trace_sources && tb_option("EVENTS") == NULL; source++) {
        end += sprintf(end, "source,,%u,generator %u\n", source, source);
    }
    CHECK_OK(sonde_note_names(&run->sonde, text, (size_t)(end - text)));
}

void run_begin(struct run *run, struct run_plan plan) {
    const struct sonde_model_params *p = tb_params();
    struct sonde_layout layout = {.timebase_hz = TIMEBASE_HZ, .areas = run->areas};
    uint64_t bytes = SPARE_BYTES + NAMES_BYTES;
    if (p->counters > 0 && plan.copies > 0) {
        run->areas[RUN_COPIES] = (struct sonde_area){
            .use = SONDE_FOR_COPIES, .slots = plan.copies, .counters = p->counters};
        run->areas[RUN_SAMPLES] = (struct sonde_area){
            .use = SONDE_FOR_SAMPLES, .slots = plan.samples, .counters = p->counters};
        layout.area_count = plan.samples > 0 ? 2 : 1;
        layout.fifo_slots = FIFO_SLOTS;
        bytes += (uint64_t)(plan.copies + plan.samples) * (32 + 8 * p->counters);
    }
    if (p->trace_sources > 0 && plan.events > 0) {
        layout.trace_blocks = (uint32_t)blocks_for(plan);
    }
    layout.bytes = (bytes / BLOCK_BYTES + layout.trace_blocks) * BLOCK_BYTES;
    tb_open(&run->sonde, &layout);
    if (run->sonde.region.format != 1) {
        note_names(run);
    }
    if (has_dma(run)) {
        start_counters(run);
    }
    if (has_trace(run)) {
        start_trace(run, plan.drop);
    }
}

void run_inject_copy(struct run *run) {
    if (!has_dma(run)) {
        return;
    }
    const struct sonde_area *area = &run->areas[RUN_COPIES];
    const struct sonde_transfer copy = {.count = area->counters,
                                        .address = sonde_area_slot(area, run->copies),
                                        .tag = (uint16_t)run->copies};
    struct sonde_packet packet;
    CHECK_OK(sonde_prepare_copy(&run->sonde, &copy, &packet));
    enum sonde_error error;
    do {
        error = sonde_inject(&run->fifo, &packet);
    } while (error == SONDE_ERROR_FULL);
    CHECK_OK(error);
    run->copies++;
}

void run_start_sampling(struct run *run, uint32_t period, uint32_t records) {
    if (has_dma(run)) {
        const struct sonde_sampling sampling = {
            .area = &run->areas[RUN_SAMPLES], .period = period, .records = records};
        CHECK_OK(sonde_sample_start(&run->fifo, &sampling));
    }
}

const struct sonde_capture_summary *run_end(struct run *run) {
    if (has_trace(run)) {
        CHECK_OK(sonde_trace_stop(&run->sonde));
        CHECK_OK(sonde_trace_wait(&run->sonde));
    }
    if (has_dma(run)) {
        CHECK_OK(sonde_fifo_wait(&run->fifo));
        CHECK_OK(sonde_fifo_close(&run->fifo));
    }
    tb_save_capture(&run->sonde);

    const struct sonde_region *region = &run->sonde.region;
    struct sonde_decode_error error;
    run->capture = sonde_capture_open_memory(tb_memory_at(region->address, region->bytes),
                                             region->bytes, &error);
    CHECK_MSG(run->capture != NULL, "the region does not decode: %s", error.message);
    const struct sonde_capture_summary *summary = sonde_capture_summary(run->capture);
    CHECK_MSG(summary->findings == 0, "the capture at byte %" PRIu64 ": %s",
              summary->finding[0].offset, sonde_capture_finding_text(summary->finding[0].kind));
    CHECK_EQ(summary->copies, run->copies);
    CHECK_EQ(summary->events + summary->report.all.dropped, has_trace(run) ? tb_events_taken() : 0);
    return summary;
}

static void print_trace(const struct sonde_capture_summary *summary) {
    printf("  Trace events     %" PRIu64 " decoded, %" PRIu64 " dropped\n", summary->events,
           summary->report.all.dropped);
    printf("  Packets          ");
    for (int reason = SONDE_CAPTURE_FULL; reason <= SONDE_CAPTURE_FLUSHED; reason++) {
        printf("%" PRIu64 " %s%s", summary->packets[reason], sonde_capture_reason_name(reason),
               reason < SONDE_CAPTURE_FLUSHED ? ", " : "\n");
    }
    if (summary->events > 0) {
        printf("  Bytes an event   %.2f (%" PRIu64 " ring bytes, all framing included)\n",
               (double)summary->stream_bytes / (double)summary->events, summary->stream_bytes);
    }
}

void run_print_summary(const struct run *run) {
    const struct sonde_capture_summary *summary = sonde_capture_summary(run->capture);
    if (tb_comparing()) {
        printf("\nThe RTL and the C model agreed in every cycle.\n\n");
        printf("  Cycles compared  %" PRIu64 "\n", tb_now() - 1);
    } else {
        printf("\nThe RTL was not compared with the C model in this run.\n\n");
        printf("  Cycles           %" PRIu64 "\n", tb_now() - 1);
    }
    if (has_dma(run)) {
        printf("  Counter copies   %" PRIu64 " injected and %" PRIu64 " sampled, of %u counters\n",
               summary->copies, summary->samples, tb_params()->counters);
    }
    if (has_trace(run)) {
        print_trace(summary);
    }
    const char *capture = tb_option("CAPTURE");
    const char *command = tb_option("COMMAND");
    if (capture != NULL && command != NULL) {
        printf("  Capture          %s\n\nTry next:\n", capture);
        printf("  %s info %s\n", command, capture);
        printf("  %s events %s | head\n", command, capture);
        printf("  %s counters %s\n", command, capture);
        printf("  make sim EVENTS=sim/workloads/server.csv   (replay a workload)\n");
        printf("  make sim WAVES=1 waves                     (look at the signals)\n\n");
    }
}
