// Files that lost, gained or changed bytes, and dumps that hold more than one lap or run.
#define _POSIX_C_SOURCE 200809L
#include "runs.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 40, PREAMBLE_BYTES = 196 };

static uint32_t ring_blocks, first_index; // of a dump; 0 for chunks

static uint32_t word_at(size_t offset) {
    const uint8_t *p = image.data + offset;
    return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;
}

// The position of a byte of the undamaged image, or UINT64_MAX if it is not of the stream.
static uint64_t position_of(size_t offset) {
    uint64_t ring_bytes = 4096 * (uint64_t)ring_blocks;
    if (ring_blocks) {
        uint64_t first = oldest_kept(ring_blocks);
        uint64_t first_in_ring = (first + 4096 * (uint64_t)first_index) % ring_bytes;
        return offset - RING_OFFSET >= ring_bytes
                   ? UINT64_MAX
                   : first + (offset - RING_OFFSET + ring_bytes - first_in_ring) % ring_bytes;
    }
    for (size_t at = 0, next;; at = next) {
        bool is_chunk = image.data[at] == 'C';
        next = at + (is_chunk ? 24 + word_at(at + 16) : PREAMBLE_BYTES);
        if (offset < next)
            return is_chunk && image.data[at + 4] == 1 && offset >= at + 24
                       ? word_at(at + 8) + (offset - at - 24)
                       : UINT64_MAX;
    }
}

// Nine cases in a row share a layout: a roomy ring, a wrapped ring, or chunks.
static void lay_out(size_t events) {
    whole_run(events);
    add_samples(SAMPLES);
    unsigned layout = test_case / 9 % 3;
    ring_blocks = layout == 2 ? 0 : (uint32_t)(w.stream.size / 4096 / (1 + layout) + 2);
    first_index = draw(&seed, ring_blocks);
    image.size = 0;
    if (ring_blocks)
        writer_dump(&w, &image, ring_blocks, first_index);
    else
        (w.format_2 ? writer_drain : writer_chunks)(&w, &image, seed, 1024U << draw(&seed, 5));
    if (ring_blocks)
        strike(0, oldest_kept(ring_blocks));
}

struct fault {
    size_t offset, removed, added;
    uint8_t bytes[64];
};

static struct fault draw_fault(size_t offset) {
    static const char text[] = "[  12.345678] eth0: link up, 100 Mbps, full duplex\r\n";
    struct fault fault = {.offset = offset, .bytes = {(uint8_t)draw(&seed, 256)}};
    switch (draw(&seed, 5)) {
    case 0:
        fault.removed = 1;
        break;
    case 1:
        fault.added = 1;
        break;
    case 2:
        fault.removed = fault.added = 1;
        fault.bytes[0] = (uint8_t)(image.data[offset] ^ 1 << draw(&seed, 8));
        break;
    case 3:
        fault.removed = 1 + draw(&seed, 40);
        break;
    default:
        fault.added = 2 + draw(&seed, sizeof text - 2);
        memcpy(fault.bytes, text, fault.added);
    }
    return fault;
}

static void strike_fault(const struct fault *fault) {
    for (size_t i = 0; i == 0 || i < fault->removed; i++) {
        uint64_t position = position_of(fault->offset + i);
        if (position != UINT64_MAX)
            strike(position, position + 1);
    }
}

// Format 1 has its header once, and that must be whole.
static size_t first_expendable(void) {
    return w.format_2 && !ring_blocks ? 0 : PREAMBLE_BYTES - 4 * WRITER_COUNTERS;
}

TEST(a_lost_added_or_changed_byte_costs_only_the_packet_or_record_that_it_hits) {
    for (; test_case < 2700; test_case++) {
        lay_out(800);
        size_t first = first_expendable();
        struct fault fault = draw_fault(first + draw(&seed, (uint32_t)(image.size - first - 40)));
        strike_fault(&fault);
        splice(fault.offset, fault.removed, fault.bytes, fault.added);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        CHECK(missed_events(capture) == 0);
        CHECK(s->samples + (fault.removed > 1 ? 2 : 1) >= SAMPLES && !s->samples_overwritten);
        CHECK(s->captures == 1 && !s->lapped);
        CHECK(!s->flushed || s->events + s->overwritten + s->lost == w.events);
        CHECK(!s->lost || s->damaged || !s->flushed);
        sonde_capture_close(capture);
    }
}

// Two faults in neighbouring packets can also cost one that lies between or behind them.
TEST(a_noisy_line_invents_nothing_and_costs_little_more_than_it_hits) {
    enum { FAULTS = 20 };
    uint64_t unhit = 0, missed = 0;
    for (; test_case < 270; test_case++) {
        lay_out(4000);
        struct fault faults[FAULTS];
        size_t part = (image.size - PREAMBLE_BYTES) / FAULTS;
        for (size_t i = 0; i < FAULTS; i++) {
            faults[i] = draw_fault(PREAMBLE_BYTES + i * part + draw(&seed, (uint32_t)part - 40));
            strike_fault(&faults[i]);
        }
        for (size_t i = FAULTS; i--;)
            splice(faults[i].offset, faults[i].removed, faults[i].bytes, faults[i].added);
        struct sonde_capture *capture = open_image(&image);
        CHECK(sonde_capture_summary(capture)->damaged);
        missed += missed_events(capture);
        unhit += strike(0, UINT64_MAX);
        sonde_capture_close(capture);
    }
    CHECK(missed < unhit / 200);
}

// In format 1 such a bit makes the packet valid at another place, which the length then suggests.
TEST(no_changed_bit_of_a_header_passes_for_a_shift) {
    for (; test_case < 32 * UINT64_C(9); test_case++) {
        begin_run();
        w.buffer_bytes = 256;
        for (unsigned i = 0; i < 400; i++) // in packets of 128 bytes, where they are not compressed
            writer_event(&w,
                         &(struct sonde_decode_event){.time = i + 1, .channel = (uint8_t)(i / 28)});
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        const struct written_event *hit = &written(&w)[28 * (2 + test_case % 7)];
        w.stream.data[hit->start + test_case / 9 / 8] ^= (uint8_t)(1 << test_case / 9 % 8);
        strike(hit->start, hit->start + 1);
        for (int longer = -256; longer <= 256; longer += 64) {
            image.size = 0;
            writer_dump(&w, &image, 0, 0);
            bytes_extend(&image, 256);
            image.size += (size_t)longer - 256;
            struct sonde_capture *capture = open_image(&image);
            CHECK(expect_events(capture)->damaged);
            sonde_capture_close(capture);
        }
    }
}

TEST(memory_that_looks_like_packets_behind_a_dump_is_no_damage) {
    for (; test_case < 54; test_case++) {
        whole_run(1000);
        image.size = 0;
        uint32_t blocks = (uint32_t)(w.stream.size / 4096 / (1 + test_case / 9 % 2) + 2);
        writer_dump(&w, &image, blocks, test_case / 18 ? draw(&seed, blocks) : 0);
        for (uint32_t left = 1 + draw(&seed, 2000); left--;)
            store(bytes_extend(&image, 8), 0xF0000000A0001004 + draw(&seed, 500), 8);
        expect_clean(open_image(&image), strike(0, oldest_kept(blocks)));
    }
}

TEST(console_text_between_and_after_chunks_is_no_damage) {
    static const char text[] = "\033[1mCHNK caf\xC3\xA9\033[0m\r\nok\r\n";
    for (test_case = 18; test_case < 270; test_case += test_case % 9 == 8 ? 19 : 1) {
        lay_out(3000);
        uint64_t added = 0;
        for (size_t at = PREAMBLE_BYTES; at <= image.size;) {
            size_t bytes = 1 + draw(&seed, sizeof text - 1);
            splice(at, 0, text, bytes);
            added += bytes;
            at += bytes;
            at += at == image.size        ? 1
                  : image.data[at] == 'C' ? 24 + word_at(at + 16)
                                          : PREAMBLE_BYTES;
        }
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = expect_events(capture);
        CHECK(!s->damaged && s->findings == 1 && s->samples == SAMPLES);
        CHECK(s->finding[0].kind == SONDE_CAPTURE_TEXT && s->finding[0].bytes == added);
        sonde_capture_close(capture);
    }
}

TEST(a_dump_that_is_slower_than_the_ring_gives_its_whole_packets_and_the_cause) {
    for (; test_case < 54; test_case++) {
        begin_run();
        w.buffer_bytes = 128;
        traffic(30000);
        size_t blocks = 2 + draw(&seed, 6), ring_bytes = 4096 * blocks, whole = w.stream.size;
        // At one more than a multiple of `blocks`, each sync record could be the very place that is
        // overtaken.
        size_t speed = 3 + draw(&seed, 12);
        speed += speed % blocks == 1;
        size_t head = ring_bytes + 4 * (size_t)draw(&seed, 10000);
        CHECK(head + speed * ring_bytes < whole);
        w.stream.size = 0;
        image.size = 0;
        writer_dump(&w, &image, (uint32_t)blocks, 0);
        w.stream.size = whole;
        for (size_t at = 0, next = 0; at < ring_bytes; at += 4, head += 4 * speed) {
            size_t position = head - 4 - (head - 4 - at) % ring_bytes;
            memcpy(image.data + RING_OFFSET + at, w.stream.data + position, 4);
            if (position != next)
                strike(next, position);
            next = position + 4;
            if (at + 4 == ring_bytes)
                strike(next, UINT64_MAX);
        }
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        CHECK(missed_events(capture) == 0);
        CHECK(s->lapped && s->gaps >= speed - 2 && find_finding(capture, SONDE_CAPTURE_LAPPED));
        CHECK(!s->damaged && !s->lost && s->overwritten && s->events + s->overwritten <= w.packed);
        sonde_capture_close(capture);
    }
}

// Leaves a run with this id in the image, over what that holds.
static void run_with_id(uint32_t run_id, uint32_t blocks, uint64_t time, size_t events, bool stop) {
    uint64_t drawn = seed;
    begin_run();
    seed = drawn;
    w.run_id = run_id;
    w.buffer_bytes = 128;
    w.time = time;
    writer_traffic(&w, &(struct traffic){seed + run_id, 4, 2, false}, events);
    if (stop)
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_dump(&w, &image, blocks, 0);
}

TEST(a_run_with_the_next_id_never_gives_the_events_of_the_one_before) {
    unsigned warned = 0;
    for (; test_case < 1800; test_case++) {
        uint32_t id = 1 + draw(&seed, 32), blocks = 2 + draw(&seed, 15);
        image.size = 0;
        run_with_id(id, blocks, 0, 300 + draw(&seed, 600 * blocks), true);
        // The time goes on, or starts again after a reset.
        run_with_id(id + 1, blocks, draw(&seed, 2) ? w.time : 0, draw(&seed, 200), draw(&seed, 2));
        struct sonde_capture *capture = open_image(&image);
        expect_events(capture);
        warned += find_finding(capture, SONDE_CAPTURE_OTHER_RUN) != NULL;
        CHECK(!w.format_2 || !sonde_capture_summary(capture)->damaged);
        sonde_capture_close(capture);
    }
    CHECK(warned > 10);
}

TEST(a_torn_sync_record_with_a_near_id_hides_no_packet) {
    for (; test_case < 90; test_case++) {
        whole_run(3000);
        uint8_t *newest = w.stream.data + (w.stream.size - 1) / 4096 * 4096;
        seal(newest, 16, w.run_id ^ (0x10000 + draw(&seed, 0xF0000)), 0);
        size_t hit = (size_t)(newest - w.stream.data) - 2048;
        w.stream.data[hit] ^= 1;
        strike(hit, hit + 1);
        writer_dump(&w, &image, 0, 0);
        struct sonde_capture *capture = open_image(&image);
        CHECK(expect_events(capture)->flushed && !find_finding(capture, SONDE_CAPTURE_OTHER_RUN));
        sonde_capture_close(capture);
    }
}

// In format 1, one lap's block number before another lap's words passes for a neighbouring id.
TEST(a_sync_record_torn_between_two_laps_hides_no_packet) {
    for (; test_case < 90; test_case++) {
        whole_run(3000);
        while (w.stream.size % 4096 < 2048) // so that the last report is clear of the damage
            writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
        uint32_t blocks = (uint32_t)(w.stream.size / 4096 + 1);
        size_t hit = (size_t)(blocks - 1) * 4096 - 4;
        w.stream.data[hit] ^= 1;
        strike(hit, hit + 1);
        writer_dump(&w, &image, blocks, 0);
        store(image.data + RING_OFFSET, blocks, 4);
        struct sonde_capture *capture = open_image(&image);
        CHECK(expect_events(capture)->flushed && !find_finding(capture, SONDE_CAPTURE_OTHER_RUN));
        sonde_capture_close(capture);
    }
}

TEST(a_stopped_run_does_not_go_on_with_an_earlier_one_of_the_same_id) {
    for (; test_case < 9; test_case++) {
        image.size = 0;
        run_with_id(8, 8, 0, 1000, true);
        run_with_id(8, 8, w.time, 100, true);
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = expect_events(capture);
        CHECK(s->flushed && !s->lost && find_finding(capture, SONDE_CAPTURE_OTHER_RUN));
        sonde_capture_close(capture);
    }
}
