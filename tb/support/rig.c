#include "rig.h"

enum { QUIET_CYCLES = 150, PACKET_OPENING_WORDS = 3 };

struct sonde rig;
struct sonde_area rig_copies, rig_samples;

void rig_open_layout(struct sonde_layout layout) {
    unsigned counters = tb_params()->counters;
    struct sonde_area areas[] = {{.use = SONDE_FOR_COPIES, .slots = 4, .counters = counters},
                                 {.use = SONDE_FOR_SAMPLES, .slots = 4, .counters = counters}};
    if (counters != 0) {
        layout.fifo_slots = 8;
        layout.areas = areas;
        layout.area_count = 2;
    }
    tb_open(&rig, &layout);
    rig_copies = areas[0];
    rig_samples = areas[1];
    witness_begin();
    struct sonde_filter filter;
    sonde_filter_all(&rig, &filter);
    CHECK_OK(sonde_trace_set_filter(&rig, &filter));
}

void rig_open(uint32_t blocks, enum rig_mode mode) {
    rig_open_layout(
        (struct sonde_layout){.trace_blocks = blocks, .recorder = mode == RIG_RECORDER});
}

void rig_start(uint32_t blocks, enum rig_mode mode) {
    rig_open(blocks, mode);
    CHECK_OK(sonde_trace_start(&rig));
}

void rig_without_compression(void) {
    if (tb_params()->trace_compress != 0) {
        tb_choose_format(SONDE_FORMAT_2_UNCOMPRESSED);
    }
}

enum rig_mode rig_best_mode(void) {
    return tb_params()->no_recorder != 0 ? RIG_STREAM : RIG_RECORDER;
}

const struct sonde_capture_summary *rig_finish(void) {
    tb_wait_events();
    CHECK_OK(sonde_trace_stop(&rig));
    CHECK_OK(sonde_trace_wait(&rig));
    TB_AWAIT(tb_outputs()->idle, RIG_PATIENCE);
    const struct sonde_capture_summary *summary = dump_check_region(&rig);
    CHECK(summary->flushed);
    return summary;
}

void rig_command(uint32_t command) {
    tb_write(SONDE_TRACE_COMMAND, command);
}

void rig_flush(void) {
    tb_wait_events();
    CHECK_OK(sonde_trace_flush(&rig));
    CHECK_OK(sonde_trace_wait(&rig));
}

enum sonde_phase rig_phase(void) {
    return tb_read(SONDE_TRACE_STATUS) & SONDE_TRACE_STATUS_STATE_MASK;
}

bool rig_flushing(void) {
    return (tb_read(SONDE_TRACE_STATUS) & SONDE_TRACE_STATUS_FLUSHING_MASK) != 0;
}

uint32_t rig_flags(void) {
    return tb_read(SONDE_TRACE_FLAGS);
}

uint64_t rig_head(void) {
    struct sonde_trace_progress progress;
    CHECK_OK(sonde_trace_get_progress(&rig, &progress));
    return progress.head;
}

struct sonde_source_totals rig_totals(unsigned source) {
    struct sonde_source_totals totals;
    CHECK_OK(sonde_trace_get_totals(&rig, source, &totals));
    return totals;
}

uint64_t rig_time(void) {
    return tb_params()->external_time ? tb_inputs()->time_in : tb_outputs()->time_out + 1;
}

uint64_t rig_pulse(bool *input) {
    uint64_t time = rig_time();
    *input = true;
    tb_wait(1);
    *input = false;
    tb_wait(1);
    return time;
}

static uint64_t activity(void) {
    return tb_memory_totals()->write_beats + tb_memory_totals()->writes_in_flight +
           tb_events_taken();
}

void rig_settle(void) {
    for (uint64_t before = UINT64_MAX; before != activity();) {
        before = activity();
        tb_wait(QUIET_CYCLES + 2 * rig_sweep_cycles()); // which a report may take
    }
}

struct tb_event rig_event(unsigned source, unsigned category, unsigned length) {
    struct tb_event event = {
        .source = (uint8_t)source, .id = (uint8_t)tb_random(), .length = (uint8_t)length};
    tb_set_category(&event, category);
    tb_random_fill(event.payload, sizeof event.payload);
    return event;
}

void rig_offer(unsigned source, unsigned category, unsigned length, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        struct tb_event event = rig_event(source, category, length);
        tb_offer(&event);
    }
}

void rig_saturate(unsigned categories) {
    tb_drive_traffic(&(struct tb_traffic){
        .per_mille = 1000, .categories = categories, .max_length = SONDE_PIN_PAYLOAD_WORDS});
}

void rig_jam(void) {
    tb_memory_stall(TB_ALL_CHANNELS, UINT32_MAX);
    for (unsigned refused = 0; refused < QUIET_CYCLES; tb_wait(1)) {
        refused = tb_events_waiting() == 0 ? 0 : refused + 1;
        rig_offer(0, 0, tb_params()->trace_payload_words, refused == 0);
    }
}

void rig_release(void) {
    tb_memory_stall(TB_ALL_CHANNELS, 0);
}

unsigned rig_sweep_cycles(void) {
    return 28 + 16 * tb_params()->trace_sources;
}

unsigned rig_categories(void) {
    return tb_params()->trace_channels * tb_params()->trace_classes;
}

unsigned rig_packet_bytes(unsigned words) {
    unsigned beat = tb_params()->axi_data_width / 8;
    return (4 * (words + 1) + beat - 1) / beat * beat;
}

unsigned rig_report_bytes(void) {
    return rig_packet_bytes(7 + 8 * tb_params()->trace_sources);
}

unsigned rig_capacity(unsigned length) {
    // A buffer takes events while it has room for a time entry, the longest event and a checksum.
    unsigned reserve = 2 + 1 + tb_params()->trace_payload_words + 1;
    unsigned room = tb_params()->trace_buffer_bytes / 4 - PACKET_OPENING_WORDS - reserve;
    return room / (1 + length) + 1;
}

bool rig_has_two_sources(const struct sonde_model_params *params) {
    return params->trace_sources >= 2;
}

bool rig_has_spare_categories(const struct sonde_model_params *params) {
    return params->trace_channels * params->trace_classes >= 2 * params->trace_buffers;
}
