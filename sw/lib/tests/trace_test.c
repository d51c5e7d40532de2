// Decoding the trace: order, rings, chunks, damage and the count of what is missing.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "runs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(decoder_orders_events_across_categories_over_an_earlier_run) {
    for (; test_case < 30; test_case++) {
        whole_run(20000);
        writer_dump(&w, &image, 0, 0);
        expect_clean(open_image(&image), 0);
    }
}

TEST(decoder_places_a_buffer_that_stayed_open_for_the_whole_run) {
    for (; test_case < 9; test_case++) {
        begin_run();
        w.buffer_bytes = 128;
        for (uint8_t i = 0; i < 4; i++) {
            writer_event(&w, &(struct sonde_decode_event){.time = w.time + 1, .channel = 255});
            writer_traffic(&w, &(struct traffic){i, 4000, 1, false}, 10000);
        }
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        CHECK(written(&w)[0].start > w.stream.size - 8192);
        if (test_case % 2)
            writer_dump(&w, &image, 0, 0);
        else
            writer_chunks(&w, &image, seed, 64);
        expect_clean(open_image(&image), 0);
    }
}

TEST(decoder_sorts_ties_by_source_when_an_external_timebase_stands_still) {
    for (; test_case < 12; test_case++) {
        begin_run();
        w.external_time = true;
        traffic(5000);
        for (unsigned i = 0; i < 20000; i++)
            writer_event(&w, &(struct sonde_decode_event){w.time,
                                                          (uint8_t)draw(&seed, 16),
                                                          (uint8_t)draw(&seed, 40),
                                                          0,
                                                          (uint8_t)i,
                                                          0,
                                                          {0}});
        traffic(5000);
        writer_report(&w, SONDE_CAPTURE_CAUSE_FLUSH);
        writer_dump(&w, &image, 0, 0);
        expect_clean(open_image(&image), 0);
    }
}

TEST(decoder_finds_the_oldest_and_newest_packet_of_a_wrapped_ring) {
    for (; test_case < 60; test_case++) {
        begin_run();
        // Every other run takes the block number across 2^32.
        w.first_block = test_case % 2 ? UINT32_MAX - draw(&seed, 20) : 0;
        traffic(6000);
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        uint32_t blocks = 2 + draw(&seed, 20);
        writer_dump(&w, &image, blocks, draw(&seed, blocks));
        expect_clean(open_image(&image), strike(0, oldest_kept(blocks)));
    }
}

TEST(decoder_joins_chunks_of_any_size) {
    for (; test_case < 18; test_case++) {
        begin_run();
        w.first_block = test_case % 2 ? UINT32_MAX - 5 : 0;
        traffic(8000);
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        writer_chunks(&w, &image, seed, 64U << draw(&seed, 12));
        expect_clean(open_image(&image), 0);
    }
}

TEST(decoder_counts_the_events_of_errored_bursts_exactly) {
    for (; test_case < 90; test_case++) {
        whole_run(6000);
        uint64_t lost = 0, first = UINT64_MAX;
        for (unsigned burst = 0; burst < 5; burst++) {
            size_t length = w.beat << draw(&seed, 10);
            size_t from = (size_t)draw(&seed, (uint32_t)(w.stream.size - 9000) / 16) * 16;
            from = test_case % 5 == 0 && burst ? from / 4096 * 4096 : from;
            for (size_t at = from; at < from + length; at += 4) {
                store(w.stream.data + at, draw(&seed, UINT32_MAX), 4);
                if (at % 4096 >= 16 && (at == from || at % 16 == 0 || at + 4 == from + length))
                    lost += strike(at, at + 4 + (at + 16 <= from + length ? 12 : 0));
            }
            first = from < first ? from : first;
        }
        writer_dump(&w, &image, 0, 0);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = expect_events(capture);
        CHECK(s->damaged && s->flushed && s->lost == lost && s->overwritten == 0);
        CHECK(s->finding[0].offset <= RING_OFFSET + first);
        CHECK(s->finding[0].offset + s->finding[0].bytes > RING_OFFSET + first);
        sonde_capture_close(capture);
    }
}

TEST(decoder_keeps_all_packets_when_only_sync_records_are_damaged) {
    for (; test_case < 12; test_case++) {
        whole_run(3000);
        for (size_t at = 0; at < w.stream.size; at += 4096)
            w.stream.data[at + 5] ^= test_case < 6 || draw(&seed, 2) || !at;
        writer_dump(&w, &image, 0, 1);
        struct sonde_capture *capture = open_image(&image);
        CHECK(expect_events(capture)->lost == 0);
        const struct sonde_capture_finding *bad = find_finding(capture, SONDE_CAPTURE_BAD_SYNC);
        CHECK(bad && bad->offset == RING_OFFSET + 4096);
        sonde_capture_close(capture);
    }
}

// The last report runs into a new lap, whose sync record memory has refused.
TEST(decoder_counts_what_was_overwritten_in_a_ring_of_one_block_with_a_stale_sync_record) {
    for (; test_case < 45; test_case++) {
        whole_run(3000);
        size_t block = w.stream.size / 4096;
        while (w.stream.size <= (block + 1) * 4096)
            writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        writer_dump(&w, &image, 1, 0);
        memcpy(image.data + RING_OFFSET, w.stream.data + block * 4096, 16);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        CHECK(s->flushed && s->events + s->overwritten == w.packed && !s->lost);
        sonde_capture_close(capture);
    }
}

TEST(decoder_takes_a_copied_packet_for_no_packet) {
    whole_run(3000);
    const struct written_event *e = written(&w);
    while (e->start / 4096 != e->end / 4096)
        e++;
    size_t to = w.stream.size / 8192 * 4096 + 1024, bytes = e->end - e->start;
    memmove(w.stream.data + to, w.stream.data + e->start, bytes);
    uint64_t lost = strike(to, to + bytes);
    writer_dump(&w, &image, 0, 0);
    struct sonde_capture *capture = open_image(&image);
    CHECK(lost && expect_events(capture)->lost == lost);
    sonde_capture_close(capture);
}

TEST(decoder_sees_no_damage_in_a_dump_of_a_running_ring) {
    for (; test_case < 200; test_case++) {
        begin_run();
        traffic(4000);
        uint32_t blocks = 6 + draw(&seed, 30);
        // The last bytes become visible in any order, sync records too.
        size_t size = w.stream.size, settled = size - w.buffer_bytes;
        struct bytes final = {0};
        writer_dump(&w, &final, blocks, 0);
        w.stream.size = settled;
        image.size = 0;
        writer_dump(&w, &image, blocks, 0);
        w.stream.size = size;
        for (size_t at = settled; at < size; at += w.beat) {
            size_t offset = RING_OFFSET + at % (4096 * (size_t)blocks);
            if (draw(&seed, 8))
                memcpy(image.data + offset, final.data + offset, w.beat);
        }
        free(final.data);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        CHECK(!s->damaged && !s->flushed && find_finding(capture, SONDE_CAPTURE_UNFLUSHED));
        CHECK(s->events + s->overwritten + s->lost <= w.packed);
        strike(0, oldest_kept(blocks));
        strike(settled, size);
        CHECK(s->events >= strike(0, size));
        sonde_capture_close(capture);
    }
}

TEST(decoder_gives_every_whole_packet_of_a_truncated_dump) {
    for (; test_case < 360; test_case++) {
        whole_run(1000);
        writer_dump(&w, &image, 0, 0);
        size_t kept = draw(&seed, (uint32_t)w.stream.size);
        kept -= test_case % 2 * (kept % 16); // as tools cut it
        image.size = RING_OFFSET + kept;
        strike(kept, UINT64_MAX);
        struct sonde_capture *capture = open_image(&image);
        CHECK(expect_events(capture)->damaged);
        const struct sonde_capture_finding *cut = find_finding(capture, SONDE_CAPTURE_TRUNCATED);
        CHECK(cut && cut->offset == image.size && !find_finding(capture, SONDE_CAPTURE_SHIFTED));
        sonde_capture_close(capture);
    }
}

TEST(decoder_loses_nothing_to_a_damaged_chunk_header) {
    whole_run(1000);
    writer_chunks(&w, &image, seed, 1024);
    size_t header = 196;
    for (int i = 0; i < 3; i++)
        header += 24 + image.data[header + 16] + 256 * (size_t)image.data[header + 17];
    for (; test_case < 24; test_case++) {
        image.data[header + test_case] ^= 0x40;
        struct sonde_capture *capture = open_image(&image);
        CHECK(expect_events(capture)->findings == 1);
        CHECK(find_finding(capture, SONDE_CAPTURE_BAD_CHUNK)->offset == header);
        sonde_capture_close(capture);
        image.data[header + test_case] ^= 0x40;
    }
}

TEST(decoder_counts_a_missing_chunk_and_ignores_a_repeated_one) {
    whole_run(3000);
    writer_chunks(&w, &image, seed, 2048);
    size_t first = 24 + image.data[196 + 16] + 256 * (size_t)image.data[196 + 17];
    uint8_t *second = image.data + 196 + first;
    size_t length = 24 + second[16] + 256 * (size_t)second[17], rest = image.size - 196 - first;
    bytes_extend(&image, length);
    second = image.data + 196 + first;
    memmove(second + length, second, rest);
    expect_clean(open_image(&image), 0);

    memmove(second, second + 2 * length, rest - length);
    image.size -= 2 * length;
    uint64_t lost = strike(first - 24, first - 24 + length - 24);
    struct sonde_capture *capture = open_image(&image);
    const struct sonde_capture_summary *s = expect_events(capture);
    CHECK(s->lost == lost && s->findings == 1 && s->finding[0].kind == SONDE_CAPTURE_MISSING_CHUNK);
    sonde_capture_close(capture);
}

TEST(decoder_gives_drops_with_the_time_of_the_first) {
    begin_run();
    w.time = (UINT64_C(1) << 32) - 1;
    writer_drop(&w, 3, 17);
    w.time += 9;
    writer_report(&w, SONDE_CAPTURE_CAUSE_DROP | SONDE_CAPTURE_CAUSE_STOP);
    writer_dump(&w, &image, 0, 0);
    struct sonde_capture *capture = open_image(&image);
    const struct sonde_capture_report *report = &sonde_capture_summary(capture)->report;
    CHECK(report->source[3].dropped == 17 && report->first_drop_time == UINT32_MAX);
    expect_clean(capture, 0);
}

TEST(decoder_reads_a_ring_that_lies_and_wraps_past_4_gib) {
    const uint64_t ring = UINT64_C(5) << 30;
    const uint32_t blocks = 3 << 19, first = blocks - 3;
    whole_run(5000);
    FILE *file = tmpfile();
    CHECK(file);
    uint8_t header[256];
    size_t length = writer_header(&w, header, false, ring, blocks, first);
    int fd = fileno(file);
    const size_t high = (size_t)3 * 4096, low = w.stream.size - high;
    CHECK(pwrite(fd, header, length, 0) == (ssize_t)length);
    CHECK(pwrite(fd, w.stream.data, high, (off_t)(ring + 4096ULL * first)) == (ssize_t)high);
    CHECK(pwrite(fd, w.stream.data + high, low, (off_t)ring) == (ssize_t)low);
    expect_clean(sonde_capture_open_fd(fd, NULL, NULL), 0);

    CHECK(pwrite(fd, "damage", 6, (off_t)(ring + 4096ULL * first + 16)) == 6);
    struct sonde_capture *capture = sonde_capture_open_fd(fd, NULL, NULL);
    CHECK(capture &&
          sonde_capture_summary(capture)->finding[0].offset == ring + 4096ULL * first + 16);
    sonde_capture_close(capture);
    fclose(file);
}

static int read_until_told(void *context, uint64_t offset, void *to, size_t bytes) {
    memcpy(to, image.data + offset, bytes);
    return *(const int *)context;
}

// Packets of one length in beats, and in cycling channels, lie alike in every lap. Their headers
// then differ as little as their block numbers do, and the checksum alone would take some mixtures.
TEST(decoder_takes_no_mixture_of_two_laps_for_a_packet) {
    enum { EVENTS = 1000, FIRST_TIME = 100 };
    for (; test_case < 180; test_case++) {
        begin_run();
        w.buffers = 2; // the first event keeps one, and each other evicts the one before it
        for (unsigned i = 0; i < EVENTS; i++) {
            struct sonde_decode_event event = {.time = FIRST_TIME + i,
                                               .channel = i == 0 ? 0 : 1 + i % 5,
                                               .words = draw(&seed, w.beat / 4)};
            writer_event(&w, &event);
        }
        size_t blocks = 1 + test_case / 9 % 3, whole = w.stream.size;
        w.stream.size = 4096 * blocks;
        writer_dump(&w, &image, (uint32_t)blocks, 0);
        for (size_t at = 0; at < 4096; at += w.beat)
            if (draw(&seed, 2))
                memcpy(image.data + RING_OFFSET + at, w.stream.data + w.stream.size + at, w.beat);
        w.stream.size = whole;

        struct sonde_capture *capture = sonde_capture_open_memory(image.data, image.size, NULL);
        struct sonde_decode_events *events = sonde_decode_events_open(capture);
        size_t next = 0;
        for (const struct sonde_decode_event *got; (got = sonde_decode_events_next(events));) {
            CHECK(got->time >= FIRST_TIME + next && got->time < FIRST_TIME + EVENTS);
            next = got->time - FIRST_TIME;
            const struct sonde_decode_event *sent = &written(&w)[next++].event;
            CHECK(got->channel == sent->channel && got->words == sent->words);
        }
        CHECK(next > 0 || blocks == 1);
        sonde_decode_events_close(events);
        sonde_capture_close(capture);
    }
}

TEST(decoder_reports_a_failed_read_instead_of_ending_quietly) {
    whole_run(3000);
    writer_dump(&w, &image, 0, 0);
    int result = 0;
    struct sonde_capture_reader reader = {&result, image.size, read_until_told, NULL};
    struct sonde_capture *capture = sonde_capture_open_reader(&reader, NULL, NULL);
    CHECK(capture);
    result = EIO;
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    CHECK(!sonde_decode_events_next(events) && sonde_capture_failure(capture));
    sonde_decode_events_close(events);
    sonde_capture_close(capture);
    struct sonde_decode_error error;
    CHECK(!sonde_capture_open_reader(&reader, NULL, &error) &&
          strstr(error.message, strerror(EIO)));
}

TEST(decoder_notices_any_changed_byte_of_the_header) {
    whole_run(100);
    writer_dump(&w, &image, 0, 0);
    for (; test_case < 196; test_case++) {
        image.data[test_case] ^= 0x10;
        struct sonde_decode_error error = {""};
        struct sonde_capture *capture = sonde_capture_open_memory(image.data, image.size, &error);
        CHECK(capture ? sonde_capture_summary(capture)->damaged : *error.message);
        CHECK(test_case != 8 || strstr(error.message, "newer"));
        sonde_capture_close(capture);
        image.data[test_case] ^= 0x10;
    }
}
