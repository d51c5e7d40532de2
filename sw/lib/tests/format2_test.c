// What format 2 adds: its checksum, compression, notes, the final report and the serial drain.
#include "runs.h"

#include <string.h>

enum { HEADER_BYTES = 180 };

static void begin_format_2(bool compress) {
    begin_run();
    w.format_2 = true;
    w.compress = compress;
    image.size = 0;
}

static uint64_t events_in_image(void) {
    struct sonde_capture *capture = open_image(&image);
    const struct sonde_capture_summary *s = sonde_capture_summary(capture);
    uint64_t found = s->events + s->samples + s->packets[SONDE_CAPTURE_REPORT];
    sonde_capture_close(capture);
    return found;
}

static uint32_t checksum_of_zeros(size_t words, uint32_t run_id) {
    uint8_t bytes[4 * 2056] = {0};
    seal(bytes, 4 * words, run_id, run_id);
    const uint8_t *last = bytes + 4 * (words - 1);
    return last[0] | last[1] << 8 | last[2] << 16 | (uint32_t)last[3] << 24;
}

// The checksum is linear, so another run id changes it by the checksum of zeros under the XOR of
// the two ids. That is never zero if the 32 single bits give independent results.
TEST(format_2_fails_under_every_other_run_id_at_every_length) {
    for (test_case = 3; test_case <= 2056; test_case++) {
        uint32_t basis[32] = {0}; // by the highest bit
        for (unsigned bit = 0; bit < 32; bit++) {
            uint32_t change = checksum_of_zeros(test_case, UINT32_C(1) << bit);
            while (change && basis[31 - __builtin_clz(change)])
                change ^= basis[31 - __builtin_clz(change)];
            CHECK(change);
            basis[31 - __builtin_clz(change)] = change;
        }
    }
}

TEST(format_2_decodes_nothing_under_a_neighbouring_run_id) {
    for (; test_case < 96; test_case++) {
        begin_format_2(test_case % 2);
        w.run_id = 7;
        traffic(1000);
        add_samples(10);
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        writer_dump(&w, &image, 15, 0);
        CHECK(events_in_image() > 1000);
        store(image.data + 16, test_case < 64 ? 8 + test_case : 7 ^ UINT32_C(1) << test_case % 32,
              4);
        seal(image.data, HEADER_BYTES, 0x534F4E44, 0);
        CHECK(events_in_image() == 0);
    }
}

// A chunk's header says where its packets are, so it can move them to any lap.
TEST(format_2_packets_fail_in_every_other_lap) {
    enum { CHUNK = 196 };
    begin_format_2(false);
    w.buffer_bytes = 128;
    traffic(30);
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_chunks(&w, &image, 1, UINT32_MAX);
    CHECK(w.stream.size < 4096 && image.size == CHUNK + 24 + w.stream.size);
    for (; test_case < 5000; test_case++) {
        uint64_t block = test_case < 4200   ? test_case
                         : test_case < 4232 ? UINT64_C(1) << test_case % 32
                                            : 1 + draw(&seed, UINT32_MAX);
        store(image.data + CHUNK + 8, 4096 * block, 8);
        seal(image.data + CHUNK, 24, w.run_id, 0);
        struct sonde_capture *capture = open_image(&image);
        struct sonde_decode_packets *packets = sonde_decode_packets_open(capture);
        for (const struct sonde_decode_packet *p; (p = sonde_decode_packets_next(packets));)
            CHECK(block == 0 || !p->events || p->position != written(&w)[0].start + 4096 * block);
        // From 2^20 blocks on, another lap can look like another offset, as if bytes were lost.
        CHECK(block >> 20 || sonde_capture_summary(capture)->events == (block ? 0 : 30));
        sonde_decode_packets_close(packets);
        sonde_capture_close(capture);
    }
}

// Counts the mixtures of two laps whose checksum is right in the `compared` bits, as a
// narrower checksum would be. The headers differ just as the block numbers do: format 1's worst
// case.
static unsigned passing_mixtures(bool format_2, bool header_only, unsigned trials,
                                 uint32_t compared) {
    enum { WORDS = 8, BYTES = 4 * WORDS };
    unsigned passed = 0;
    for (unsigned trial = 0; trial < trials; trial++) {
        uint32_t run_id = draw(&seed, UINT32_MAX), difference = (1 + draw(&seed, 255)) << 16;
        uint32_t old_place = draw(&seed, UINT32_MAX), new_place = old_place ^ difference;
        uint8_t old[BYTES], mixture[BYTES];
        for (size_t i = 0; i < WORDS - 1; i++)
            store(old + 4 * i, draw(&seed, UINT32_MAX), 4);
        memcpy(mixture, old, BYTES);
        mixture[2] ^= (uint8_t)(difference >> 16);
        for (size_t i = 1, fresh = header_only ? 0 : 1 + draw(&seed, WORDS - 2); i <= fresh; i++)
            store(mixture + 4 * i, draw(&seed, UINT32_MAX), 4);
        seal(old, BYTES, format_2 ? run_id : run_id ^ old_place, format_2 ? run_id ^ old_place : 0);
        seal(mixture, BYTES, format_2 ? run_id : run_id ^ new_place,
             format_2 ? run_id ^ new_place : 0);
        uint32_t wrong = 0;
        for (size_t i = 0; i < 4; i++)
            wrong |= (uint32_t)(old[BYTES - 4 + i] ^ mixture[BYTES - 4 + i]) << 8 * i;
        passed += (wrong & compared) == 0;
    }
    return passed;
}

TEST(format_2_passes_a_mixture_of_two_laps_only_by_chance) {
    CHECK(passing_mixtures(false, true, 5000, UINT32_MAX) == 5000);
    CHECK(passing_mixtures(true, true, 5000, UINT32_MAX) == 0);
    // Chance gives 256, with a standard deviation of 16.
    for (unsigned bits = 4; bits <= 12; bits += 4) {
        for (test_case = 0; test_case + bits <= 32; test_case += 32 - bits) {
            unsigned passed =
                passing_mixtures(true, false, 256U << bits, ((1U << bits) - 1) << test_case);
            CHECK(passed > 256 - 64 && passed < 256 + 64);
        }
    }
}

TEST(compressed_packets_are_smaller_and_tell_their_plain_length) {
    uint64_t bytes[2] = {0}, words[2] = {0};
    for (; test_case < 2; test_case++) {
        begin_format_2(test_case);
        w.beat = 4;
        w.buffers = 2;
        w.buffer_bytes = 256;
        for (uint32_t i = 0; i < 1000; i++)
            writer_event(&w, &(struct sonde_decode_event){.time = 70000 + 9 * i,
                                                          .id = i % 2,
                                                          .words = 1,
                                                          .payload = {0x80001000 + i % 5 * 64}});
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        writer_dump(&w, &image, 0, 0);
        struct sonde_capture *capture = open_image(&image);
        CHECK(sonde_capture_header(capture)->compressed == test_case);
        bytes[test_case] = sonde_capture_summary(capture)->stream_bytes;
        words[test_case] = sonde_capture_summary(capture)->packet_words[SONDE_CAPTURE_FULL];
        expect_clean(capture, 0);
    }
    CHECK(bytes[1] < bytes[0] / 2 && words[1] == words[0]);
}

TEST(a_corrupt_compressed_packet_gets_a_warning_and_costs_only_itself) {
    // The nibbles, lowest first. 0x000 is a time entry, and 0x14 an event one cycle on.
    static const uint32_t contents[][3] = {
        {0x00000014},                         // no time entry
        {0x00000000},                         // nothing
        {0x00000110},                         // no event
        {0x00014080},                         // an empty slot
        {0xF0014000},                         // ends within an event
        {0x9000C000, 0x00000001},             // nine payload words
        {0xF000C000, 0x00000001},             // a time entry for an event
        {0x00000070, 0x00014010},             // a time beyond its field
        {0x8000C000, 0x00000001, 0x00000140}, // more than a buffer holds
    };
    for (; test_case < 2 * sizeof contents / sizeof *contents; test_case++) {
        const uint32_t *nibbles = contents[test_case / 2];
        uint32_t words = nibbles[2] ? 5 : nibbles[1] ? 3 : 2;
        begin_format_2(true);
        w.buffer_bytes = 64;
        traffic(300);
        uint32_t packet[5] = {0xA0009000 | words, nibbles[0], nibbles[1], nibbles[2]};
        uint64_t start = writer_packet(&w, packet, words, 0);
        if (test_case % 2) { // or else it is the last of a running trace
            traffic(300);
            writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        }
        writer_dump(&w, &image, 0, 0);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_finding *bad = find_finding(capture, SONDE_CAPTURE_BAD_CONTENT);
        CHECK(expect_events(capture)->damaged && bad && bad->offset == RING_OFFSET + start);
        sonde_capture_close(capture);
    }
}

static void lay_out(bool chunked) {
    if (chunked)
        writer_drain(&w, &image, seed, 2048);
    else
        writer_dump(&w, &image, 0, 0);
}

TEST(the_final_report_gives_the_totals_that_a_full_ring_had_no_room_for) {
    for (; test_case < 12; test_case++) {
        begin_format_2(test_case % 3 == 0);
        traffic(2000);
        while (w.packed == w.events) // some must still be in their buffers
            writer_event(&w, &(struct sonde_decode_event){.time = w.time});
        writer_drop(&w, 2, 1066);
        writer_final_report(&w);
        bool reached_ring = test_case >= 8;
        if (reached_ring) {
            w.time--;
            writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        }
        lay_out(test_case % 2);
        if (test_case % 4 == 2)
            splice(400, 1, "", 0);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = expect_events(capture);
        CHECK(s->flushed && s->report.all.dropped == 1066 && s->lost == w.events - w.packed);
        CHECK(s->packets[SONDE_CAPTURE_REPORT] == 1 && s->damaged == (test_case % 4 == 2));
        CHECK(reached_ring == !s->lost);
        struct sonde_decode_packets *packets = sonde_decode_packets_open(capture);
        const struct sonde_decode_packet *p;
        while ((p = sonde_decode_packets_next(packets)) && !p->report)
            continue;
        CHECK(p && p->lost == s->lost && p->after_gap == !reached_ring);
        CHECK(!sonde_decode_packets_next(packets));
        sonde_decode_packets_close(packets);
        sonde_capture_close(capture);
    }
}

TEST(the_final_report_of_an_earlier_stop_does_not_count) {
    begin_format_2(false);
    traffic(500);
    writer_final_report(&w);
    traffic(5000);
    writer_dump(&w, &image, 0, 0);
    struct sonde_capture *capture = open_image(&image);
    CHECK(!expect_events(capture)->flushed);
    sonde_capture_close(capture);
}

TEST(an_earlier_final_report_does_not_count_where_only_a_sync_record_is_later) {
    begin_format_2(false);
    traffic(500);
    writer_final_report(&w);
    traffic(5000);
    writer_dump(&w, &image, 1, 0);
    memset(image.data + image.size - 4096 + 16, 0, 4096 - 16);
    struct sonde_capture *capture = open_image(&image);
    const struct sonde_capture_summary *s = sonde_capture_summary(capture);
    CHECK(s->events == 0 && s->overwritten > 500 && !s->flushed);
    sonde_capture_close(capture);
}

TEST(a_changed_byte_in_the_last_packet_of_a_drain_is_damage) {
    begin_format_2(false);
    traffic(500);
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_chunks(&w, &image, seed, 4096);
    image.data[image.size - 20] ^= 1;
    struct sonde_capture *capture = open_image(&image);
    CHECK(find_finding(capture, SONDE_CAPTURE_BAD_PACKET));
    sonde_capture_close(capture);
}

TEST(a_packet_that_the_end_of_a_drain_cuts_off_is_not_called_invalid) {
    begin_format_2(false);
    traffic(900);
    writer_chunks(&w, &image, seed, 24);
    for (size_t end = image.size - 4; end > image.size / 2; end -= 4) {
        if (memcmp(image.data + end, "CHNK", 4) != 0)
            continue;
        struct sonde_capture *capture =
            open_image(&(struct bytes){.data = image.data, .size = end});
        CHECK(!find_finding(capture, SONDE_CAPTURE_BAD_PACKET));
        sonde_capture_close(capture);
        test_case++;
    }
    CHECK(test_case > 200);
}

static void add_notes(void) {
    writer_note(&w, SONDE_CAPTURE_NOTE_NAMES, 0, "first", 5);
    writer_note(&w, 200, 3, "", 0);
    writer_note(&w, SONDE_CAPTURE_NOTE_BUILD_ID, SONDE_CAPTURE_ANY_CORE, "NNNNNNNN", 8);
    writer_note(&w, SONDE_CAPTURE_NOTE_NAMES, 0, "second", 6);
}

static void expect_notes(const struct sonde_capture *capture) {
    const struct sonde_capture_note *names =
        sonde_capture_note(capture, SONDE_CAPTURE_NOTE_NAMES, 0);
    CHECK(names && names->bytes == 6 && memcmp(names->data, "second", 6) == 0);
    CHECK(sonde_capture_note(capture, SONDE_CAPTURE_NOTE_BUILD_ID, SONDE_CAPTURE_ANY_CORE));
    CHECK(!sonde_capture_note(capture, SONDE_CAPTURE_NOTE_BUILD_ID, 0));
    CHECK(sonde_capture_note_at(capture, 2) && !sonde_capture_note_at(capture, 3));
}

TEST(notes_come_with_a_dump_a_shifted_dump_and_a_drain) {
    for (; test_case < 4; test_case++) {
        begin_format_2(false);
        traffic(500);
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        add_notes();
        lay_out(test_case == 0);
        if (test_case >= 2)
            splice(400, test_case == 2, "text", test_case == 2 ? 0 : 4);
        struct sonde_capture *capture = open_image(&image);
        expect_notes(capture);
        CHECK(!find_finding(capture, SONDE_CAPTURE_BAD_NOTE));
        sonde_capture_close(capture);
    }
    image.data[image.size - 8] ^= 1;
    struct sonde_capture *capture = open_image(&image);
    CHECK(find_finding(capture, SONDE_CAPTURE_BAD_NOTE));
    sonde_capture_close(capture);
}

TEST(a_listener_that_joins_late_has_all_from_the_next_chunk_on) {
    for (; test_case < 60; test_case++) {
        begin_format_2(test_case % 2);
        traffic(6000);
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        add_notes();
        writer_drain(&w, &image, seed, 4096);
        // It may leave before the end as well, once it has had a preamble.
        size_t missed = 700 + draw(&seed, (uint32_t)image.size / 2);
        splice(0, missed, "", 0);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        strike(0, missed + 4096);
        CHECK(missed_events(capture) == 0 && !s->findings && s->captures == 1);
        CHECK(s->events + s->overwritten == 6000 &&
              sonde_capture_header(capture)->counter[3].known);
        expect_notes(capture);
        sonde_capture_close(capture);
        image.size = 16384 + 2 * 4096;
        CHECK(events_in_image() > 0);
    }
}

TEST(records_of_one_time_come_by_their_order_across_its_wrap) {
    enum { RECORDS = 150000, A_TICK = 40000 };
    for (; test_case < 2; test_case++) {
        begin_format_2(false);
        for (uint64_t n = 0; n < RECORDS; n++)
            writer_record(&w, &(struct sonde_decode_record){.time = test_case ? n / A_TICK : n / 7,
                                                            .sample = draw(&seed, 2),
                                                            .order = (uint16_t)(n - 3),
                                                            .count = 1,
                                                            .values = &n});
        lay_out(test_case);
        struct sonde_capture *capture = open_image(&image);
        struct sonde_decode_records *records = sonde_decode_records_open(capture);
        for (uint64_t n = 0; n < RECORDS; n++) {
            const struct sonde_decode_record *r = sonde_decode_records_next(records);
            CHECK(r && r->values[0] == n);
        }
        sonde_decode_records_close(records);
        sonde_capture_close(capture);
    }
}

TEST(records_tell_their_changes_and_their_address) {
    for (; test_case < 3; test_case++) {
        begin_format_2(false);
        const uint64_t values[2] = {5, 6};
        struct sonde_decode_record sent = {.sequence = 0xFFFE,
                                           .first = 1,
                                           .count = 2,
                                           .values = values,
                                           .order = 0xABCD,
                                           .era = 31,
                                           .changed = 0x80000004,
                                           .group = 30,
                                           .reconfigured = true,
                                           .resumed = true,
                                           .source = 0xFEDCBA90};
        for (; sent.time < 40; sent.time++)
            writer_record(&w, &sent);
        if (test_case == 1)
            writer_drain(&w, &image, seed, 256);
        else
            writer_dump(&w, &image, 4, 0);
        if (test_case == 2)
            splice(400, 0, "x", 1);
        struct sonde_capture *capture = open_image(&image);
        struct sonde_decode_records *records = sonde_decode_records_open(capture);
        for (uint64_t n = 0; n < 40; n++) {
            const struct sonde_decode_record *r = sonde_decode_records_next(records);
            CHECK(r && r->time == n && r->first == 1 && r->count == 2 && r->values[1] == 6);
            CHECK(r->sequence == 0xFFFE && !r->missed && r->order == 0xABCD && r->era == 31);
            CHECK(r->reconfigured && !r->replaced && r->resumed && !r->discarded);
            CHECK(r->source == 0xFEDCBA90 && sonde_decode_record_changed(r, 30 * 32 + 2));
            CHECK(!sonde_decode_record_changed(r, 2) && !sonde_decode_record_changed(r, 30 * 32));
            uint64_t slot = REGION_ADDRESS + RING_OFFSET + 4 * 4096 + SLOT_BYTES * n;
            CHECK(r->values_address == (test_case == 2 ? 0 : slot + 16));
        }
        sonde_decode_records_close(records);
        sonde_capture_close(capture);
    }
}
