// What the driver lays out and drains, as the decoding library reads it; and the manual's examples.
#include "examples.h"
#include "lab.h"
#include "outlet.h"
#include "sonde_losses.h"

#define BOTH_HALVES .needs = (TB_COUNTERS | TB_TRACE)

TB_SCENARIO(header_describes_the_build_the_layout_and_the_counters, .verilator = TB_NAMED,
            .needs = TB_COUNTERS | TB_TRACE | TB_RECORDER | TB_FULL_COUNTERS) {
    struct sonde sonde;
    struct sonde_area areas[] = {{.use = SONDE_FOR_SAMPLES, .slots = 5, .counters = 3},
                                 {.use = SONDE_FOR_COPIES, .slots = 70000, .counters = 2}};
    struct sonde_layout layout = {.timebase_hz = 5000000000,
                                  .fifo_slots = 2,
                                  .areas = areas,
                                  .area_count = 2,
                                  .trace_blocks = 7,
                                  .trace_first_block = 6,
                                  .recorder = true};
    tb_write(COUNTER_REG(1, CONFIG), 0x15);
    tb_open(&sonde, &layout);
    CHECK_OK(sonde_counter_configure(&sonde, 3, 1, SONDE_MODE_LOW));
    struct sonde_capture *capture = decode_region(&sonde);
    const struct sonde_capture_header *header = sonde_capture_header(capture);
#define CHECK_PARAMETER(name, field) CHECK_EQ(header->parameters.field, tb_params()->field);
    SONDE_FOR_EACH_PARAM(CHECK_PARAMETER)
    CHECK(header->recorder && !header->chunked && header->rate_hz == 5000000000);
    CHECK_EQ(header->run_id, tb_read(SONDE_RUN_ID));
    CHECK_EQ(header->hardware_version, tb_read(SONDE_VERSION));
    CHECK_EQ(header->region_address, layout.address);
    CHECK_EQ(header->region_bytes, header->ring_offset + 7 * (uint64_t)LAB_PAGE);
    CHECK_EQ((uint32_t)(layout.address + header->ring_offset), tb_read(SONDE_TRACE_BASE_LO));
    CHECK(header->ring_blocks == 7 && header->first_block == 6 && header->areas == 2);
    CHECK(tb_read(SONDE_TRACE_BLOCKS) == 7 && tb_read(SONDE_TRACE_INDEX) == 6);
    uint64_t end = sonde.region.fifo_address + 64 * (uint64_t)tb_params()->injection_fifos;
    for (unsigned i = 0; i < 2; i++) {
        const struct sonde_capture_area *area = &header->area[i];
        CHECK(area->kind == areas[i].use && area->slots == areas[i].slots);
        CHECK_EQ(area->slot_bytes, lab_record_bytes(areas[i].counters));
        CHECK_EQ(layout.address + area->offset, areas[i].address);
        CHECK(areas[i].address >= end && areas[i].address % 128 == 0);
        end = areas[i].address + (uint64_t)area->slots * area->slot_bytes;
    }
    CHECK(sonde.region.trace_address >= end);
    const struct sonde_capture_counter *counter = header->counter;
    CHECK(counter[0].known && counter[0].mode == SONDE_MODE_OFF);
    CHECK(counter[1].known && counter[1].line == 1 && counter[1].mode == SONDE_MODE_FALL);
    CHECK(counter[3].known && counter[3].line == 1 && counter[3].mode == SONDE_MODE_LOW);
    sonde_capture_close(capture);
}

// After a reset the register and the time repeat exactly, and only memory remembers.
TB_SCENARIO(each_run_gets_an_unrelated_id_also_after_a_reset, .verilator = TB_SMALL) {
    enum { RUNS = 24 };
    uint32_t ids[RUNS];
    unsigned changed_bits = 0;
    tb_control_max_delay(0);
    for (unsigned run = 0; run < RUNS; run++) {
        struct sonde sonde;
        if (run < RUNS / 2) {
            tb_reset(1);
        }
        tb_open(&sonde, &(struct sonde_layout){0});
        ids[run] = sonde.region.run_id;
        for (unsigned earlier = 0; earlier < run; earlier++) {
            CHECK(ids[earlier] != ids[run]);
        }
        changed_bits += run != 0 ? (unsigned)__builtin_popcount(ids[run] ^ ids[run - 1]) : 16;
    }
    CHECK_RANGE(changed_bits, 13 * RUNS, 19 * RUNS);
}

static struct outlet output;

static void check_output_is_whole(uint64_t events, uint64_t samples, uint64_t copies) {
    struct sonde_capture *capture = decode_whole(output.data, output.size);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK(sonde_capture_header(capture)->chunked && summary->flushed);
    CHECK_EQ(summary->events, events);
    CHECK_EQ(summary->samples, samples);
    CHECK_EQ(summary->copies, copies);
    CHECK_EQ(summary->lost + summary->overwritten + summary->samples_lost, 0);
    sonde_capture_close(capture);
}

static struct sonde_drain drain;

// As sonde.h says: cut the output back, and repeat the call.
#define RETRY(call)                                                                                \
    for (enum sonde_error error; (error = (call)) != SONDE_OK; output.size = drain.bytes)          \
    CHECK_ERROR(error, SONDE_ERROR_SINK)

static void drain_with_a_failing_sink(uint32_t blocks) {
    struct sonde sonde;
    struct sonde_fifo fifo;
    struct sonde_filter filter;
    struct sonde_packet packet;
    struct sonde_area areas[] = {{.use = SONDE_FOR_COPIES, .slots = 2, .counters = 4},
                                 {.use = SONDE_FOR_SAMPLES, .slots = 3, .counters = 1}};
    tb_open(&sonde, &(struct sonde_layout){.fifo_slots = 1,
                                           .areas = areas,
                                           .area_count = 2,
                                           .trace_blocks = blocks,
                                           .trace_first_block = blocks - 1});
    output.size = output.failures = output.failures_per_100 = 0;
    CHECK_ERROR(sonde_drain_begin(&drain, &sonde, NULL, NULL), SONDE_ERROR_ARGUMENT);
    output.failures_per_100 = 100;
    CHECK_ERROR(sonde_drain_begin(&drain, &sonde, outlet_take, &output), SONDE_ERROR_SINK);
    output.size = output.failures = output.failures_per_100 = 0;
    CHECK_OK(sonde_drain_begin(&drain, &sonde, outlet_take, &output));
    output.failures_per_100 = 2;
    CHECK_OK(sonde_fifo_open(&fifo, &sonde, 0));
    CHECK_OK(sonde_sample_start(&fifo, &(struct sonde_sampling){.area = &areas[1], .period = 90}));
    sonde_filter_all(&sonde, &filter);
    CHECK_OK(sonde_trace_set_filter(&sonde, &filter));
    CHECK_OK(sonde_trace_start(&sonde));

    uint64_t earlier_events = tb_events_taken();
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 200, .max_length = 8, .events = 4000});
    while (tb_events_taken() - earlier_events < 4000) {
        tb_wait(tb_below(300));
        RETRY(sonde_drain_trace(&drain));
        RETRY(sonde_drain_samples(&drain, &fifo));
    }
    CHECK_OK(sonde_prepare_copy(
        &sonde, &(struct sonde_transfer){.count = 4, .address = sonde_area_slot(&areas[0], 1)},
        &packet));
    CHECK_OK(sonde_inject(&fifo, &packet));
    CHECK_OK(sonde_fifo_wait(&fifo));
    CHECK_ERROR(sonde_drain_slots(&drain, &areas[0], 1, 2), SONDE_ERROR_ARGUMENT);
    RETRY(sonde_drain_slots(&drain, &areas[0], 1, 1));
    CHECK_OK(sonde_sample_stop(&fifo));
    RETRY(sonde_drain_samples(&drain, &fifo));
    CHECK_OK(sonde_trace_stop(&sonde));
    RETRY(sonde_drain_finish(&drain));

    CHECK(output.failures != 0 && drain.position > 2 * (uint64_t)blocks * LAB_PAGE);
    CHECK_EQ(drain.bytes, output.size);
    check_output_is_whole(tb_events_taken() - earlier_events, tb_read(FIFO_REG(0, SAMPLE_HEAD)), 1);
    CHECK_ERROR(sonde_drain_begin(&drain, &sonde, outlet_take, &output), SONDE_ERROR_BUSY);
    CHECK_OK(sonde_fifo_close(&fifo));
}

TB_SCENARIO(drain_loses_nothing_when_its_sink_fails, .verilator = TB_SMALL | TB_DEFAULT,
            BOTH_HALVES) {
    drain_with_a_failing_sink(1);
    drain_with_a_failing_sink(3);
}

TB_SCENARIO(drain_refuses_rings_that_overwrite, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE | TB_RECORDER) {
    struct sonde sonde;
    struct sonde_fifo fifo;
    struct sonde_area ring = {.use = SONDE_FOR_SAMPLES, .slots = 3, .counters = 1};
    tb_open(
        &sonde,
        &(struct sonde_layout){
            .fifo_slots = 1, .areas = &ring, .area_count = 1, .trace_blocks = 2, .recorder = true});
    CHECK_OK(sonde_drain_begin(&drain, &sonde, outlet_take, &output));
    CHECK_ERROR(sonde_drain_trace(&drain), SONDE_ERROR_BAD_RING);
    CHECK_OK(sonde_fifo_open(&fifo, &sonde, 0));
    CHECK_ERROR(sonde_drain_samples(&drain, &fifo), SONDE_ERROR_ARGUMENT);
    CHECK_OK(sonde_sample_start(
        &fifo, &(struct sonde_sampling){&ring, 0, 2, 10, SONDE_WITH_OVERWRITE, 0}));
    CHECK_ERROR(sonde_drain_samples(&drain, &fifo), SONDE_ERROR_BUSY);
    CHECK_OK(sonde_sample_wait(&fifo));
    CHECK_OK(sonde_drain_samples(&drain, &fifo));
    struct sonde_capture *capture = decode_whole(output.data, output.size);
    CHECK_EQ(sonde_capture_summary(capture)->samples, 3);
    sonde_capture_close(capture);
}

enum { EXAMPLE_BYTES = LAB_CACHED_BYTES, EXAMPLE_EVENTS = 3000 };

static void work(void) {
    // Long enough for the first snapshot to be taken.
    tb_wait(1500);
    tb_set_line(0, 1);
    tb_wait(123);
    tb_set_line(0, 0);
}

static bool step(void) {
    if (tb_events_taken() == 0) {
        tb_drive_traffic(
            &(struct tb_traffic){.per_mille = 100, .max_length = 8, .events = EXAMPLE_EVENTS});
    }
    tb_wait(300);
    return tb_events_taken() < EXAMPLE_EVENTS;
}

static void begin_example(const struct sonde_platform *platform) {
    uint64_t address = tb_region_address();
    void *memory = tb_memory_map(address, EXAMPLE_BYTES);
    tb_random_fill(memory, EXAMPLE_BYTES);
    CHECK_OK(example_begin(platform, memory, address, EXAMPLE_BYTES));
    sonde_capture_close(decode_region(&example_sonde));
}

static void run_examples(const struct sonde_platform *platform) {
    begin_example(platform);
    for (unsigned round = 0; round < 2; round++) {
        uint64_t cycles_high = 0;
        CHECK_OK(example_count(work, &cycles_high));
        CHECK_EQ(cycles_high, 123);
    }
    CHECK_OK(example_stream(step, outlet_take, &output));
    uint32_t samples = tb_read(FIFO_REG(0, SAMPLE_HEAD));
    CHECK(samples >= 2);
    check_output_is_whole(tb_events_taken(), samples, 0);
}

TB_SCENARIO(manual_examples_run_on_plain_memory, .verilator = TB_NAMED, BOTH_HALVES) {
    struct sonde_platform platform = *tb_platform();
    platform.memory_read = NULL;
    platform.memory_write = NULL;
    run_examples(&platform);
}

TB_SCENARIO(manual_examples_run_through_a_cache_with_barriers, .verilator = TB_SMALL, BOTH_HALVES) {
    struct sonde_platform platform = lab_cached_platform(tb_region_address());
    run_examples(&platform);
    if (tb_params()->plain_counters != 0) {
        return;
    }

    struct sonde_transfer load = {.count = 1, .address = sonde_area_slot(&example_areas[0], 7)};
    struct sonde_packet packet;
    uint64_t value = 0x123456789;
    CHECK_OK(sonde_values_write(&example_sonde, load.address, &value, 1));
    CHECK_OK(sonde_prepare_load(&example_sonde, &load, &packet));
    CHECK_OK(sonde_inject(&example_fifo, &packet));
    CHECK_OK(sonde_fifo_wait(&example_fifo));
    CHECK_OK(sonde_counter_read(&example_sonde, 0, &value));
    CHECK_EQ(value, 0x123456789);
}

static unsigned events_to_offer;

static void offer_events(void) {
    tb_drive_traffic(
        &(struct tb_traffic){.per_mille = 20, .max_length = 8, .events = events_to_offer});
    TB_AWAIT(tb_events_taken() == events_to_offer, 1000000);
}

static struct sonde_capture *trace_example(unsigned events) {
    events_to_offer = events;
    begin_example(tb_platform());
    CHECK_OK(example_trace(offer_events));
    return decode_region(&example_sonde);
}

TB_SCENARIO(manual_example_leaves_a_whole_trace_to_dump, .verilator = TB_SMALL, BOTH_HALVES) {
    struct sonde_capture *capture = trace_example(40);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK(summary->flushed && summary->events > 0);
    CHECK_EQ(summary->events + summary->report.all.dropped, 40);
    sonde_capture_close(capture);
}

TB_SCENARIO(manual_example_leaves_its_totals_in_a_full_ring, .verilator = TB_SMALL, BOTH_HALVES) {
    struct sonde_capture *capture = trace_example(EXAMPLE_EVENTS);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK(summary->stream_bytes > 3 * (uint64_t)LAB_PAGE && summary->events < EXAMPLE_EVENTS);
    struct sonde_fates fates = sonde_losses_fates(summary);
    CHECK(fates.offered.trust == SONDE_EXACT && fates.missing.trust == SONDE_EXACT);
    CHECK_EQ(fates.offered.value, EXAMPLE_EVENTS);
    CHECK_EQ(fates.missing.value, EXAMPLE_EVENTS - summary->events);
    struct sonde_source_totals totals;
    CHECK_OK(sonde_trace_get_totals(&example_sonde, 0, &totals));
    CHECK(totals.dropped > 0 && summary->report.source[0].dropped == totals.dropped);
    sonde_capture_close(capture);
}
