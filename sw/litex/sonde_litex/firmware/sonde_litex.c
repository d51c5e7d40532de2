#include "sonde_litex.h"

#include "sonde_notes.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        enum sonde_error failure = (call);                                                         \
        if (failure != SONDE_OK) {                                                                 \
            return failure;                                                                        \
        }                                                                                          \
    } while (0)

enum {
    BLOCK_BYTES = 4096,
    FEWEST_BLOCKS = 2,
    SMALL_NOTES_BYTES = 512, // the build id, the monitor's notes, and what frames the names
    HANG_CYCLES = 50000
};
enum { TOTALS, RECORDS };
enum { AT_START, AT_STOP, COPIES };

static bool has(const struct sonde_platform *adapter) {
    return adapter->registers != NULL;
}

// Gives the trace ring all that the rest leaves.
static enum sonde_error create_region(struct sonde_litex *run,
                                      const struct sonde_litex_settings *settings) {
    const struct sonde_litex_soc *soc = run->soc;
    struct sonde_area *areas = run->totals_and_records;
    areas[TOTALS] =
        (struct sonde_area){.use = SONDE_FOR_COPIES, .slots = COPIES, .counters = soc->counters};
    areas[RECORDS] = (struct sonde_area){
        .use = SONDE_FOR_SAMPLES, .slots = settings->counter_records, .counters = soc->counters};
    struct sonde_layout layout = {.address = (uintptr_t)soc->region,
                                  .bytes = soc->region_bytes,
                                  .memory = soc->region,
                                  .timebase_hz = soc->clock_hz,
                                  .fifo_slots = 4,
                                  .areas = areas,
                                  .area_count = settings->counter_records != 0 ? 2 : 1,
                                  .recorder = settings->recorder};
    TRY(sonde_window_set(&run->sonde, layout.address, layout.bytes));
    if (run->sonde.parameter[SONDE_PARAM_TRACE_SOURCES] == 0) {
        return sonde_region_create(&run->sonde, &layout);
    }

    uint32_t notes_bytes = soc->names_bytes + SMALL_NOTES_BYTES;
    for (layout.trace_blocks = (soc->region_bytes / BLOCK_BYTES) - 1;
         layout.trace_blocks >= FEWEST_BLOCKS; layout.trace_blocks--) {
        enum sonde_error error = sonde_region_create(&run->sonde, &layout);
        if (error == SONDE_OK ? run->sonde.region.bytes + notes_bytes <= layout.bytes
                              : error != SONDE_ERROR_NO_SPACE) {
            return error;
        }
    }
    return SONDE_ERROR_NO_SPACE;
}

static enum sonde_error copy_counters(struct sonde_litex *run, uint32_t slot) {
    const struct sonde_area *area = &run->totals_and_records[TOTALS];
    struct sonde_transfer copy = {.count = area->counters, .address = sonde_area_slot(area, slot)};
    struct sonde_packet packet;
    TRY(sonde_prepare_copy(&run->sonde, &copy, &packet));
    TRY(sonde_inject(&run->fifo, &packet));
    return sonde_fifo_wait(&run->fifo);
}

static enum sonde_error set_up_counters(struct sonde_litex *run,
                                        const struct sonde_litex_settings *settings) {
    const struct sonde_litex_soc *soc = run->soc;
    for (uint32_t counter = soc->first_named; counter < soc->counters; counter++) {
        TRY(sonde_counter_configure(&run->sonde, counter, 0, SONDE_MODE_SUM));
    }
    if (has(&soc->monitor)) {
        static const struct sonde_latency_settings all_reads = {
            .name = "read latency", .reads = true, .hang_cycles = HANG_CYCLES};
        TRY(sonde_latency_init(&run->latency, &soc->monitor));
        TRY(sonde_latency_start(&run->latency, &run->sonde,
                                settings->latency != NULL ? settings->latency : &all_reads));
    }
    TRY(sonde_fifo_open(&run->fifo, &run->sonde, 0));
    TRY(copy_counters(run, AT_START));
    if (settings->counter_records == 0) {
        return SONDE_OK;
    }
    struct sonde_sampling records = {.area = &run->totals_and_records[RECORDS],
                                     .period = settings->counter_period,
                                     .records = settings->counter_records};
    return sonde_sample_start(&run->fifo, &records);
}

static enum sonde_error set_up_trace(const struct sonde_litex *run,
                                     const struct sonde_litex_settings *settings) {
    struct sonde_filter filter;
    sonde_filter_all(&run->sonde, &filter);
    filter.sources &= settings->calls ? ~0U : ~run->soc->call_sources;
    filter.dropping = filter.sources; // nothing may wait for Sonde
    TRY(sonde_trace_set_filter(&run->sonde, &filter));
    uint32_t triggers = SONDE_BY_INPUT | SONDE_BY_SOFTWARE | SONDE_BY_COUNTER;
    return sonde_trace_set_triggers(&run->sonde, triggers, SONDE_NO_LIMIT, 0);
}

static bool has_trace(const struct sonde_litex *run) {
    return run->sonde.region.trace_blocks != 0;
}

enum sonde_error sonde_litex_start(struct sonde_litex *run, const struct sonde_litex_soc *soc,
                                   const struct sonde_litex_settings *settings) {
    bool samples = settings->sample_period != 0;
    if ((settings->calls && soc->call_sources == 0) || (samples && !has(&soc->sampler))) {
        return SONDE_ERROR_ABSENT;
    }
    run->soc = soc;
    TRY(sonde_init(&run->sonde, &soc->control));
    if (has(&soc->sampler)) {
        TRY(sonde_pc_sampling_init(&run->sampling, &soc->sampler));
        TRY(sonde_pc_sampling_stop(&run->sampling));
    }
    TRY(sonde_reset(&run->sonde));
    TRY(create_region(run, settings));
    TRY(sonde_note_names(&run->sonde, soc->names, soc->names_bytes));
    if (settings->build_id != NULL) {
        TRY(sonde_note_gnu_build_id(&run->sonde, SONDE_ANY_CORE, settings->build_id));
    }
    TRY(set_up_counters(run, settings));
    if (!has_trace(run)) {
        return sonde_counters_start(&run->sonde);
    }

    // The set-up is over before anything counts.
    TRY(set_up_trace(run, settings));
    TRY(sonde_counters_start(&run->sonde));
    TRY(sonde_trace_start(&run->sonde));
    return samples ? sonde_pc_sampling_start(&run->sampling, settings->sample_event,
                                             settings->sample_period)
                   : SONDE_OK;
}

enum sonde_error sonde_litex_stop(struct sonde_litex *run) {
    if (has(&run->soc->sampler)) {
        TRY(sonde_pc_sampling_stop(&run->sampling));
    }
    if (has_trace(run)) {
        TRY(sonde_trace_abort(&run->sonde)); // a stop would wait for room in a full ring
    }
    TRY(sonde_counters_stop(&run->sonde));
    if (has(&run->soc->monitor)) {
        TRY(sonde_latency_stop(&run->latency, &run->sonde));
    }
    if (run->totals_and_records[RECORDS].slots != 0) {
        TRY(sonde_sample_stop(&run->fifo));
    }
    TRY(copy_counters(run, AT_STOP));
    return has_trace(run) ? sonde_trace_wait(&run->sonde) : SONDE_OK;
}

enum sonde_error sonde_litex_send(struct sonde_litex *run, sonde_sink sink, void *context) {
    if (run->sonde.region.recorder) {
        return sonde_region_send(&run->sonde, sink, context);
    }
    struct sonde_drain drain;
    TRY(sonde_drain_begin(&drain, &run->sonde, sink, context));
    TRY(sonde_drain_slots(&drain, &run->totals_and_records[TOTALS], 0, COPIES));
    if (run->totals_and_records[RECORDS].slots != 0) {
        TRY(sonde_drain_samples(&drain, &run->fifo));
    }
    return has_trace(run) ? sonde_drain_finish(&drain) : sonde_drain_preamble(&drain);
}
