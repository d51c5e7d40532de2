// The barrier and cache hooks: called wherever they are needed, and seldom.
#include "examples.h"
#include "lab.h"
#include "outlet.h"

#include <string.h>

// ---- A bus that posts writes. An event is on its way until a barrier, and a register write until
// the next register access.

static struct {
    bool event, write;
    uint32_t offset, value;
} posted;

static void deliver_write(void) {
    if (posted.write) {
        posted.write = false;
        tb_write(posted.offset, posted.value);
    }
}

static uint32_t posting_read(void *context, uint32_t offset) {
    (void)context;
    deliver_write();
    return tb_read(offset);
}

static void posting_write(void *context, uint32_t offset, uint32_t value) {
    (void)context;
    deliver_write();
    posted.write = true;
    posted.offset = offset;
    posted.value = value;
}

static void deliver_event(void *context) {
    (void)context;
    if (posted.event) {
        posted.event = false;
        tb_offer(&(struct tb_event){0});
        tb_wait_events();
    }
}

static enum sonde_error filter_out_all(const struct sonde *sonde) {
    return sonde_trace_set_filter(sonde, &(struct sonde_filter){0});
}

static void begin_posting(struct sonde *sonde) {
    struct sonde_filter filter;
    tb_open(sonde, &(struct sonde_layout){.trace_blocks = 2});
    sonde_filter_all(sonde, &filter);
    CHECK_OK(sonde_trace_set_filter(sonde, &filter));
    if (tb_params()->no_recorder == 0) {
        CHECK_OK(sonde_trace_set_triggers(sonde, SONDE_BY_SOFTWARE, 0, 0));
    }
    sonde->platform.register_read = posting_read;
    sonde->platform.register_write = posting_write;
    sonde->platform.barrier = deliver_event;
}

TB_SCENARIO(no_posted_event_passes_a_command, .verilator = TB_SMALL, .needs = TB_TRACE) {
    enum sonde_error (*const commands[])(const struct sonde *) = {
        sonde_trace_stop, sonde_trace_abort, sonde_trace_flush,
        sonde_halt,       filter_out_all,    sonde_trace_trigger};
    for (unsigned i = 0; i < COUNT_OF(commands) - tb_params()->no_recorder; i++) {
        struct sonde sonde;
        struct sonde_source_totals totals;
        begin_posting(&sonde);
        posted.event = true; // too early to be traced
        CHECK_OK(sonde_trace_start(&sonde));
        posted.event = true; // and one that must not overtake the start
        deliver_event(NULL);
        posted.event = true;
        CHECK_OK(commands[i](&sonde));
        CHECK(!posted.event && !posted.write);
        CHECK_OK(sonde_halt(&sonde));
        CHECK_OK(sonde_trace_get_totals(&sonde, 0, &totals));
        CHECK(totals.offered == 3 && totals.filtered == 1);
    }
}

TB_SCENARIO(counters_have_started_or_stopped_when_the_call_returns, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde sonde;
    begin_posting(&sonde);
    CHECK_OK(sonde_counters_start(&sonde));
    CHECK_EQ(tb_read(SONDE_COUNTER_CONTROL), 1);
    CHECK_OK(sonde_counters_stop(&sonde));
    CHECK_EQ(tb_read(SONDE_COUNTER_CONTROL), 0);
}

// ---- A cache

static struct sonde_platform cached;
static unsigned cache_calls;

static void count_clean(void *context, uint64_t address, size_t bytes) {
    cache_calls++;
    cached.cache_clean(context, address, bytes);
}

static void count_invalidate(void *context, uint64_t address, size_t bytes) {
    cache_calls++;
    cached.cache_invalidate(context, address, bytes);
}

static struct sonde *begin_cached(void) {
    uint64_t address = tb_region_address();
    tb_random_fill(tb_memory_map(address, LAB_CACHED_BYTES), LAB_CACHED_BYTES);
    struct sonde_platform platform = cached = lab_cached_platform(address);
    platform.cache_clean = count_clean;
    platform.cache_invalidate = count_invalidate;
    CHECK_OK(example_begin(&platform, NULL, address, LAB_CACHED_BYTES));
    return &example_sonde;
}

static void offer_events(void) {
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 20, .max_length = 2, .events = 40});
    tb_wait_events();
}

TB_SCENARIO(cached_region_is_sent_as_memory_holds_it, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde *sonde = begin_cached();
    struct outlet output = {0};
    uint64_t cycles;
    CHECK_OK(example_count(offer_events, &cycles));
    CHECK_OK(example_trace(offer_events));
    CHECK_OK(sonde_counters_stop(sonde));
    CHECK_OK(sonde_counter_configure(sonde, 2, 0, SONDE_MODE_SUM));
    CHECK_ERROR(sonde_region_send(sonde, NULL, NULL), SONDE_ERROR_ARGUMENT);
    CHECK_OK(sonde_region_send(sonde, outlet_take, &output));
    CHECK_EQ(output.size, sonde->region.bytes);
    CHECK(memcmp(output.data, tb_memory_at(sonde->region.address, output.size), output.size) == 0);
    struct sonde_capture *capture = decode_whole(output.data, output.size);
    CHECK_EQ(sonde_capture_summary(capture)->copies, 2);
    CHECK(sonde_capture_summary(capture)->events > 0);
    sonde_capture_close(capture);

    output.failures_per_100 = 100;
    CHECK_ERROR(sonde_region_send(sonde, outlet_take, &output), SONDE_ERROR_SINK);
    CHECK_OK(sonde_init(sonde, &cached));
    CHECK_ERROR(sonde_region_refresh(sonde), SONDE_ERROR_ABSENT);
}

static unsigned take_cache_calls(void) {
    unsigned calls = cache_calls;
    cache_calls = 0;
    return calls;
}

static unsigned mode_in_memory(const struct sonde *sonde, unsigned counter) {
    struct sonde_capture *capture = decode_region(sonde);
    unsigned mode = sonde_capture_header(capture)->counter[counter].mode;
    sonde_capture_close(capture);
    return mode;
}

// The manual's table of cache calls.
TB_SCENARIO(cache_hooks_are_called_a_few_times_in_a_run, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde *sonde = begin_cached();
    CHECK_EQ(take_cache_calls(), 3);

    CHECK_OK(sonde_counters_stop(sonde));
    for (unsigned c = 0; c < tb_params()->counters; c++) {
        CHECK_OK(sonde_counter_configure(sonde, c, 0, SONDE_MODE_SUM));
    }
    CHECK_OK(sonde_counters_start(sonde));
    CHECK_EQ(take_cache_calls(), 1);
    CHECK_EQ(mode_in_memory(sonde, tb_params()->counters - 1), SONDE_MODE_SUM);

    uint64_t values[4];
    CHECK_OK(example_count(offer_events, values));
    CHECK_EQ(take_cache_calls(), 3);

    struct sonde_snapshot snapshot;
    CHECK_OK(sonde_sample_start(&example_fifo,
                                &(struct sonde_sampling){&example_areas[1], 0, 50, 12, 0, 0}));
    CHECK_OK(sonde_sample_wait(&example_fifo));
    for (unsigned sample = 0; sample < 12; sample++) {
        CHECK_OK(sonde_sample_read(&example_fifo, &snapshot, values, 4));
    }
    CHECK_EQ(take_cache_calls(), 2);

    CHECK_OK(example_trace(offer_events));
    CHECK_OK(sonde_region_refresh(sonde));
    CHECK_EQ(take_cache_calls(), 1);

    CHECK_OK(sonde_counter_configure(sonde, 1, 0, SONDE_MODE_HIGH));
    CHECK_EQ(mode_in_memory(sonde, 1), SONDE_MODE_HIGH);
}

TB_SCENARIO(records_of_any_length_are_read_through_a_stale_cache, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde *sonde = begin_cached();
    struct sonde_snapshot snapshot;
    struct sonde_packet packet;
    uint64_t values[32];
    const unsigned most = tb_params()->counters < 32 ? tb_params()->counters : 32;
    const unsigned counts[] = {most - 2, 1, most};
    for (unsigned i = 0; i < COUNT_OF(counts); i++) {
        struct sonde_transfer copy = {0, counts[i], example_areas[0].address, 0, (uint16_t)i};
        CHECK_OK(sonde_prepare_copy(sonde, &copy, &packet));
        CHECK_OK(sonde_inject(&example_fifo, &packet));
        CHECK_OK(sonde_fifo_wait(&example_fifo));
        CHECK_OK(sonde_snapshot_read(sonde, copy.address, &snapshot, values, 32));
        CHECK(snapshot.count == counts[i] && snapshot.tag == i);
    }
    // A reader that keeps up, around the ring.
    CHECK_OK(sonde_sample_start(&example_fifo,
                                &(struct sonde_sampling){&example_areas[1], 0, 30, 50, 0, 0}));
    for (unsigned sample = 0; sample < 50;) {
        tb_wait(tb_below(80));
        enum sonde_error error = sonde_sample_read(&example_fifo, &snapshot, values, 4);
        CHECK(error == SONDE_OK || error == SONDE_ERROR_PENDING);
        sample += error == SONDE_OK;
    }
}
