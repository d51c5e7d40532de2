#include "runs.h"

#include <stdlib.h>
#include <string.h>

struct writer w;
uint64_t seed;

void begin_run(void) {
    seed = (test_case + 1) * 0x9E3779B97F4A7C15U;
    writer_free(&w);
    w = (struct writer){.run_id = draw(&seed, UINT32_MAX), .beat = 4U << test_case % 3};
    w.format_2 = test_case / 3 % 3 > 0;
    w.compress = test_case / 3 % 3 > 1;
    w.buffers = 2 + draw(&seed, 31);
    w.buffer_bytes = 64U << draw(&seed, 6);
}

void traffic(size_t events) {
    struct traffic t = {.seed = seed, .most_words = 8, .long_gaps = true};
    t.categories = 1U << draw(&seed, 13);
    writer_traffic(&w, &t, events);
}

void whole_run(size_t events) {
    begin_run();
    traffic(events);
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
}

static int in_order(const void *left, const void *right) {
    const struct written_event *const *pa = left, *const *pb = right, *a = *pa, *b = *pb;
    if (a->event.time != b->event.time)
        return a->event.time < b->event.time ? -1 : 1;
    if (a->event.source != b->event.source)
        return a->event.source - b->event.source;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a < b ? -1 : 1;
}

static bool same_event(const struct sonde_decode_event *a, const struct sonde_decode_event *b) {
    return a->time == b->time && a->source == b->source && a->channel == b->channel &&
           a->event_class == b->event_class && a->id == b->id && a->words == b->words &&
           memcmp(a->payload, b->payload, a->words * sizeof *a->payload) == 0;
}

static uint64_t compare_events(struct sonde_capture *capture, bool struck_may_come) {
    static struct bytes list;
    list.size = 0;
    const struct written_event **offered = (void *)bytes_extend(&list, w.events * sizeof(void *));
    for (size_t i = 0; i < w.events; i++)
        offered[i] = &written(&w)[i];
    qsort(offered, w.events, sizeof(void *), in_order);
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    const struct sonde_decode_event *next = sonde_decode_events_next(events);
    uint64_t count = 0, missed = 0;
    for (size_t i = 0; i < w.events; i++) {
        if (next && (offered[i]->end || struck_may_come) && same_event(next, &offered[i]->event)) {
            next = sonde_decode_events_next(events);
            count++;
        } else {
            missed += offered[i]->end != 0;
        }
    }
    CHECK(!next && !sonde_capture_failure(capture));
    sonde_decode_events_close(events);
    CHECK(sonde_capture_summary(capture)->events == count);
    return missed;
}

const struct sonde_capture_summary *expect_events(struct sonde_capture *capture) {
    CHECK(compare_events(capture, false) == 0);
    return sonde_capture_summary(capture);
}

uint64_t missed_events(struct sonde_capture *capture) {
    return compare_events(capture, true);
}

void expect_clean(struct sonde_capture *capture, uint64_t overwritten) {
    CHECK(capture);
    const struct sonde_capture_summary *s = expect_events(capture);
    CHECK(s->flushed && !s->findings && !s->lost && s->overwritten == overwritten);
    CHECK(s->report.all.offered == s->events + s->overwritten + s->report.all.dropped);
    sonde_capture_close(capture);
}

uint64_t strike(uint64_t from, uint64_t to) {
    uint64_t struck = 0;
    for (struct written_event *e = written(&w); e < written(&w) + w.events; e++) {
        if (e->start < to && e->end > from) {
            e->end = 0;
            struck++;
        }
    }
    return struck;
}

uint64_t oldest_kept(uint32_t blocks) {
    uint64_t used = (w.stream.size + 4095) / 4096;
    return used > blocks ? (used - blocks) * 4096 : 0;
}

void add_samples(uint32_t count) {
    for (uint32_t n = 0; n < count; n++) {
        const uint64_t values[WRITER_COUNTERS] = {n, 0xC5, 0x100C5, n};
        writer_record(&w, &(struct sonde_decode_record){.time = 100 * (uint64_t)n,
                                                        .sample = true,
                                                        .sequence = n,
                                                        .order = (uint16_t)n,
                                                        .count = WRITER_COUNTERS,
                                                        .values = values});
    }
}

void splice(size_t offset, size_t removed, const void *added, size_t bytes) {
    size_t rest = image.size - offset - removed;
    bytes_extend(&image, bytes);
    memmove(image.data + offset + bytes, image.data + offset + removed, rest);
    memcpy(image.data + offset, added, bytes);
    image.size -= removed;
}
