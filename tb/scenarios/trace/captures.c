// A plain dump of the region, or a drained stream, must decode with nothing else. dump.c has the
// checks, and these put them to the test.
#include "rig.h"

#include <string.h>

static void start_sampler(struct sonde_fifo *fifo) {
    CHECK_OK(sonde_counter_configure(&rig, 0, 0, SONDE_MODE_HIGH));
    tb_set_line(0, 1);
    CHECK_OK(sonde_counters_start(&rig));
    CHECK_OK(sonde_fifo_open(fifo, &rig, 0));
    CHECK_OK(sonde_sample_start(fifo, &(struct sonde_sampling){.area = &rig_samples,
                                                               .period = 6 * tb_params()->counters,
                                                               .options = SONDE_WITH_OVERWRITE}));
}

// Memory shows the beats in flight in any order, so most dumps hold torn packets and records.
TRACE_SCENARIO(dump_in_any_cycle_has_only_true_data_and_all_that_was_acknowledged,
               .verilator = TB_EVERY) {
    struct sonde_fifo fifo;
    tb_memory_profile()->posts_writes = true;
    tb_memory_profile()->max_latency = 150;
    rig_start(3, rig_best_mode());
    if (tb_params()->counters != 0) {
        start_sampler(&fifo);
    }
    rig_saturate(tb_params()->trace_buffers + 1);
    uint64_t events = 0;
    uint64_t samples = 0;
    for (unsigned dumps = 0; dumps < tb_scaled(200); dumps++) {
        tb_wait(tb_below(dumps < 20 ? 20 : 150));
        const struct sonde_capture_summary *summary = dump_check_region(&rig);
        events += summary->events;
        samples += summary->samples;
    }
    CHECK(events > 0 && (samples > 0 || tb_params()->counters == 0));
}

RECORDER_SCENARIO(recorder_that_wrapped_many_times_keeps_its_oldest_and_newest_packet,
                  .verilator = TB_NAMED) {
    *tb_memory_profile() = tb_memory_fixed(8);
    for (uint32_t blocks = 2; blocks <= 3; blocks++) {
        rig_start(blocks, RIG_RECORDER);
        rig_saturate(2);
        TB_AWAIT(witness_sent() > (4 * blocks + 1) * RIG_BLOCK, RIG_PATIENCE);
        tb_drive_traffic(NULL);
        const struct sonde_capture_summary *summary = rig_finish();
        uint64_t oldest_block = (witness_sent() - 1) / RIG_BLOCK + 1 - blocks;
        uint64_t n = 0;
        while (witness_packet(n)->position / RIG_BLOCK < oldest_block) {
            n++;
        }
        CHECK_EQ(summary->overwritten, witness_packet(n)->first_event);
        CHECK_EQ(summary->events, witness_events() - summary->overwritten);
        CHECK(!summary->damaged);
    }
}

TRACE_SCENARIO(earlier_run_in_the_region_is_never_decoded, .verilator = TB_NAMED) {
    static const unsigned events[] = {3000, 700, 0, 5};
    for (unsigned run = 0; run < 4; run++) {
        rig_start(16, rig_best_mode());
        CHECK_EQ(dump_check_region(&rig)->events, 0);
        rig_offer(0, 0, 1, events[run]);
        const struct sonde_capture_summary *summary = rig_finish();
        CHECK(summary->events == events[run] && !summary->damaged);
    }
}

// The payloads repeat this very run's sync records, headers and checksums.
RECORDER_SCENARIO(payload_that_looks_like_the_stream_stays_payload, .verilator = TB_NAMED) {
    unsigned length = tb_params()->trace_payload_words;
    rig_start(2, RIG_RECORDER);
    rig_flush();
    const uint32_t *ring = tb_memory_at(rig.region.trace_address, 2 * RIG_BLOCK);
    for (unsigned round = 0; witness_sent() < 7 * RIG_BLOCK; round++) {
        for (unsigned n = 0; n < 24; n++) {
            struct tb_event event = rig_event(0, 0, length);
            memcpy(event.payload, &ring[round % 2 * RIG_BLOCK / 4 + (size_t)n * length],
                   sizeof(uint32_t) * length);
            tb_offer(&event);
        }
        tb_wait_events();
        dump_check_region(&rig);
    }
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK(summary->events + summary->overwritten == tb_events_taken() && !summary->damaged);
}

TRACE_SCENARIO(stream_drained_over_100_ring_lengths_decodes_whole, .verilator = TB_NAMED) {
    uint32_t blocks = tb_params()->axi_data_width == 32 ? 1 : 2;
    struct sonde_drain drain;
    *tb_memory_profile() = tb_memory_fixed(10);
    tb_memory_profile()->posts_writes = true;
    rig_start(blocks, RIG_STREAM);
    dump_drain_begin(&drain, &rig);
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 1000,
                                          .categories = tb_params()->trace_buffers + 1,
                                          .min_length = tb_params()->trace_payload_words / 2,
                                          .max_length = SONDE_PIN_PAYLOAD_WORDS});
    while (drain.position < (uint64_t)100 * blocks * RIG_BLOCK) {
        tb_wait(tb_below(200));
        CHECK_OK(sonde_drain_trace(&drain));
    }
    CHECK_OK(sonde_trace_stop(&rig));
    tb_drive_traffic(NULL);
    CHECK_OK(sonde_drain_finish(&drain));
    const struct sonde_capture_summary *summary = dump_check_drained(&drain);
    CHECK(summary->flushed && !summary->damaged);
    CHECK_EQ(summary->events, summary->report.all.offered - summary->report.all.filtered);
}
