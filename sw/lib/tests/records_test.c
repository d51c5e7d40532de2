// Counter records, and the counts between them.
#include "check.h"

#include <string.h>

static struct writer w;

static void begin_run(void) {
    writer_free(&w);
    w = (struct writer){.run_id = 77, .beat = 8, .buffers = 2, .buffer_bytes = 64};
    image.size = 0;
}

// A record of counter 1 alone. `kind` has s for a sample, c for cleared and l for loaded.
static void add(const char *kind, uint32_t sequence, uint64_t time, uint64_t value) {
    writer_record(&w, &(struct sonde_decode_record){.time = time,
                                                    .sample = strchr(kind, 's'),
                                                    .cleared = strchr(kind, 'c'),
                                                    .loaded = strchr(kind, 'l'),
                                                    .sequence = sequence,
                                                    .missed = sequence == 5,
                                                    .first = 1,
                                                    .count = 1,
                                                    .values = &value});
}

enum { UNKNOWN = -1 };

static void expect_counts(const int *deltas, size_t records, uint64_t total, uint64_t cycles) {
    writer_dump(&w, &image, 1, 0);
    struct sonde_capture *capture = open_image(&image);
    struct sonde_decode_records *all = sonde_decode_records_open(capture);
    struct sonde_decode_tally *tally = sonde_decode_tally_open(capture);
    for (test_case = 0; test_case < records; test_case++) {
        const struct sonde_decode_record *record = sonde_decode_records_next(all);
        CHECK(record);
        const struct sonde_decode_count *counts = sonde_decode_tally_add(tally, record);
        CHECK(!counts[0].known &&
              (counts[1].known ? (int)counts[1].count : UNKNOWN) == deltas[test_case]);
    }
    CHECK(!sonde_decode_records_next(all));
    const struct sonde_decode_count *totals = sonde_decode_tally_totals(tally);
    CHECK(totals[1].count == total && totals[1].cycles == cycles);
    sonde_decode_tally_close(tally);
    sonde_decode_records_close(all);
    sonde_capture_close(capture);
}

TEST(counts_hold_when_another_series_clears) {
    begin_run();
    add("s", 0, 100, 10);
    add("c", 0, 150, 14);
    add("s", 1, 200, 6);
    add("c", 1, 250, 9);
    expect_counts((const int[]){UNKNOWN, UNKNOWN, 10, 9}, 4, 23, 150);
}

TEST(counts_hold_across_a_wrap) {
    begin_run();
    add("sl", 0, 100, UINT64_MAX - 2);
    add("s", 1, 200, 4);
    expect_counts((const int[]){UNKNOWN, 7}, 2, 4, 100);
}

TEST(counts_are_unknown_across_a_load_or_a_lost_clear) {
    begin_run();
    add("sc", 0, 100, 10);
    add("scl", 1, 200, 500);
    add("sc", 2, 300, 20);
    add("sc", 4, 500, 30);
    add("sc", 5, 600, 40);
    expect_counts((const int[]){UNKNOWN, UNKNOWN, 20, UNKNOWN, 40}, 5, 70, 200);
}

TEST(counts_that_no_counter_can_reach_are_unknown) {
    begin_run();
    add("s", 0, 100, 50);
    add("s", 1, 200, 20);
    add("s", 2, 300, 1520);
    add("s", 3, 400, 3021);
    expect_counts((const int[]){UNKNOWN, UNKNOWN, 1500, UNKNOWN}, 4, 1550, 100);
}

TEST(records_of_a_wrapped_ring_come_in_time_order_and_once) {
    for (; test_case < 2; test_case++) {
        begin_run();
        for (uint32_t slot = 0; slot < 1000; slot++) {
            uint32_t n = 3 + (slot + 700) % 1000;
            add("s", n, 10 * (uint64_t)n, n);
        }
        for (uint32_t i = 0; i < 200; i++)
            add("", i * 7 % 100, i * 7 % 100 * 100 + 5, 0);
        if (test_case)
            writer_chunks(&w, &image, 1, 512);
        else
            writer_dump(&w, &image, 1, 0);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        CHECK(s->samples == 1000 && s->copies == 100 && s->samples_overwritten == 3);
        CHECK(s->ticks_missed == 1 && !s->samples_lost && !s->findings);
        struct sonde_decode_records *all = sonde_decode_records_open(capture);
        uint64_t time = 0;
        for (const struct sonde_decode_record *r; (r = sonde_decode_records_next(all));
             time = r->time)
            CHECK(r->time > time && r->values[0] == (r->sample ? r->sequence : 0));
        CHECK(time == 10020);
        sonde_decode_records_close(all);
        sonde_capture_close(capture);
    }
}

TEST(a_spoilt_record_is_found_with_its_offset) {
    for (; test_case < 2; test_case++) {
        begin_run();
        for (uint32_t n = 0; n < 4; n++)
            add(test_case ? "s" : "", n, 10 * (uint64_t)n, n);
        w.area[test_case].data[SLOT_BYTES + 17] ^= 1;
        writer_dump(&w, &image, 1, 0);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        CHECK(s->damaged && s->samples + s->copies == 3 && s->samples_lost == test_case);
        CHECK(s->finding[0].offset == RING_OFFSET + 4096 + SLOT_BYTES);
        sonde_capture_close(capture);
    }
}

TEST(a_record_that_is_being_overwritten_is_no_damage) {
    begin_run();
    for (uint32_t slot = 0; slot < 4; slot++)
        add("s", slot ? slot : 4, slot ? slot : 4, 0);
    w.area[1].data[SLOT_BYTES + 8] ^= 4;
    writer_dump(&w, &image, 1, 0);
    struct sonde_capture *capture = open_image(&image);
    CHECK(!sonde_capture_summary(capture)->damaged &&
          find_finding(capture, SONDE_CAPTURE_IN_FLIGHT));
    sonde_capture_close(capture);
}
