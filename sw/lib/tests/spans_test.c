// Spans, their durations, and the gaps that put them in doubt.
#include "check.h"
#include "sonde_spans.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 20000, BEGIN = 0x40, END = 0x80 };

static const struct sonde_period always = {0, UINT64_MAX};
static struct sonde_span found[MOST];
static size_t founds;

static const struct sonde_names *span_names(void) {
    static const char table[] = "kind,number,name,definition\nclass,0,a,spans\nclass,1,b,spans\n";
    static struct sonde_names *names;
    if (!names)
        CHECK((names = sonde_names_parse("names", table, strlen(table), NULL)));
    return names;
}

static void keep(void *unused, const struct sonde_span *span) {
    (void)unused;
    CHECK(founds < MOST);
    found[founds++] = *span;
}

static struct sonde_spans *open_spans(void) {
    founds = 0;
    struct sonde_spans *spans =
        sonde_spans_open(span_names(), always, (struct sonde_spans_sink){NULL, NULL, keep});
    CHECK(spans);
    return spans;
}

static void add(struct sonde_spans *spans, uint64_t time, unsigned id) {
    struct sonde_decode_event event = {.time = time, .id = (uint8_t)id};
    CHECK(sonde_spans_add(
        spans, &(struct sonde_feed_item){.kind = SONDE_FEED_EVENT, .time = time, .event = &event}));
}

TEST(spans_of_one_track_nest_however_they_overlap) {
    for (; test_case < 20; test_case++) {
        uint64_t seed = test_case;
        struct sonde_spans *spans = open_spans();
        for (uint64_t time = 0; time < 600; time++)
            add(spans, time, (draw(&seed, 2) ? BEGIN : END) + draw(&seed, 5));
        sonde_spans_finish(spans, 600);
        sonde_spans_close(spans);
        CHECK(founds >= 300);
        for (const struct sonde_span *a = found; a < found + founds; a++)
            for (const struct sonde_span *b = found; b < found + founds; b++)
                if (a->track == b->track && a->begin < b->begin && b->begin < a->end)
                    CHECK(b->end <= a->end && b->depth > a->depth);
    }
}

TEST(beyond_the_limit_the_oldest_open_spans_are_given_up) {
    struct sonde_spans *spans = open_spans();
    for (uint64_t time = 0; time < 10000; time++)
        add(spans, time, BEGIN);
    CHECK(10000 - founds <= SONDE_SPANS_MAX_OPEN_IN_LANE);
    CHECK(found[0].begin == 0 && found[0].status == SONDE_SPAN_NO_END);
    add(spans, 10005, END);
    CHECK(found[founds - 1].begin == 9999 && found[founds - 1].status == SONDE_SPAN_WHOLE);
    sonde_spans_finish(spans, 20000);
    sonde_spans_close(spans);
    CHECK(founds == 10000);
}

static int rising(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

TEST(percentiles_are_those_of_the_sorted_durations) {
    static uint64_t length[3000];
    for (; test_case < 57; test_case++) {
        uint64_t seed = test_case, total = 0;
        size_t count = 1 + draw(&seed, test_case % 2 ? 3000 : 5);
        for (size_t i = 0; i < count; i++) {
            length[i] = ((uint64_t)draw(&seed, 1 << 28) << 28 | draw(&seed, 1 << 28)) >> test_case;
            total += length[i];
        }
        struct sonde_durations *durations = sonde_durations_open(span_names());
        unsigned repeats = 0;
        do {
            for (size_t i = 0; i < count; i++)
                CHECK(sonde_durations_add(durations,
                                          &(struct sonde_span){.id = BEGIN, .end = length[i]}));
        } while (sonde_durations_again(durations, NULL, 0, always) && ++repeats);
        qsort(length, count, sizeof *length, rising);
        const struct sonde_durations_row *row = sonde_durations_row(durations, 0);
        CHECK(repeats <= 7 && row->count.value == count && row->total.value == total);
        CHECK(row->minimum.value == length[0] && row->maximum.value == length[count - 1]);
        CHECK(row->median.value == length[(count - 1) / 2] && row->median.trust == SONDE_EXACT);
        CHECK(row->percentile_99.value == length[count - count / 100 - 1]);
        sonde_durations_close(durations);
    }
}

// Two sources each begin and end one span in turn, in categories of very different rates. An
// event's word is the time of its span's begin.
static void write_spans(struct writer *w, uint64_t *seed) {
    uint32_t began[2][8] = {0};
    for (uint32_t time = 1; time < 6000; time++) {
        unsigned source = draw(seed, 2), lane = draw(seed, 1 + draw(seed, 8));
        uint32_t *begin = &began[source][lane];
        struct sonde_decode_event event = {.time = time,
                                           .source = (uint8_t)source,
                                           .channel = (uint8_t)(lane / 2),
                                           .event_class = lane % 2,
                                           .id = *begin ? END : BEGIN,
                                           .words = 1,
                                           .payload = {*begin ? *begin : time}};
        *begin = *begin ? 0 : time;
        w->time = time;
        if (draw(seed, 1000)) {
            writer_event(w, &event);
        } else {
            writer_drop(w, source, 1);
            writer_report(w, SONDE_CAPTURE_CAUSE_DROP);
        }
    }
    writer_report(w, SONDE_CAPTURE_CAUSE_STOP);
}

static void pair_all(struct sonde_capture *capture, const struct sonde_losses_found *losses) {
    struct sonde_spans *spans = open_spans();
    struct sonde_feed *feed = sonde_feed_open(
        capture, SONDE_FEED_EVENT | SONDE_FEED_GAP | SONDE_FEED_GAP_END, losses->gap, losses->gaps);
    uint64_t time = 0, open_gaps = 0;
    for (const struct sonde_feed_item *item; (item = sonde_feed_next(feed)); time = item->time) {
        size_t before = founds;
        CHECK(item->time >= time && sonde_spans_add(spans, item));
        open_gaps += item->kind == SONDE_FEED_GAP;
        open_gaps -= item->kind == SONDE_FEED_GAP_END;
        if (founds > before && found[before].status == SONDE_SPAN_WHOLE)
            CHECK(found[before].begin == item->event->payload[0]);
    }
    CHECK(!open_gaps);
    sonde_feed_close(feed);
    sonde_spans_close(spans);
}

TEST(a_whole_span_is_true_through_drops_wraps_and_damage) {
    static struct writer w;
    uint64_t whole = 0, doubted = 0;
    for (; test_case < 60; test_case++) {
        uint64_t seed = test_case;
        writer_free(&w);
        w = (struct writer){
            .run_id = 99, .beat = 8, .buffers = 3 + draw(&seed, 8), .buffer_bytes = 128};
        write_spans(&w, &seed);
        image.size = 0;
        writer_dump(&w, &image, test_case % 2 ? 9 : 0, 0);
        for (unsigned hits = draw(&seed, 6); hits--;)
            image.data[RING_OFFSET + draw(&seed, 8 * 4096)] ^= 0x10;
        struct sonde_capture *capture = open_image(&image);
        const struct sonde_capture_summary *s = sonde_capture_summary(capture);
        struct sonde_losses *losses = sonde_losses_read(capture);
        const struct sonde_losses_found *list = sonde_losses_found(losses);
        uint64_t listed = 0;
        for (size_t i = 0; i < list->losses; i++)
            listed += list->loss[i].events.value;
        CHECK(listed == s->report.all.dropped + s->lost + s->overwritten);
        pair_all(capture, list);
        for (size_t i = 0; i < founds; i++)
            *(found[i].status == SONDE_SPAN_WHOLE ? &whole : &doubted) += 1;
        sonde_losses_close(losses);
        sonde_capture_close(capture);
    }
    CHECK(doubted && whole > 5 * doubted);
}

TEST(very_many_losses_are_joined_and_keep_their_sum) {
    enum { DROPS = 5 * SONDE_LOSSES_MAX_GAPS };
    struct sonde_losses *losses = sonde_losses_open(&(struct sonde_capture_header){0});
    struct sonde_capture_summary summary = {.flushed = true};
    struct sonde_capture_report *report = &summary.report;
    report->causes = SONDE_CAPTURE_CAUSE_DROP;
    for (uint64_t n = 1; n <= DROPS; n++) {
        report->first_drop_time = 100 * n;
        report->time = 100 * n + 10;
        report->source[n % 2].dropped += 3;
        CHECK(sonde_losses_add(losses,
                               &(struct sonde_decode_packet){.position = 16, .report = report}));
    }
    CHECK(sonde_losses_finish(losses, &summary));
    const struct sonde_losses_found *list = sonde_losses_found(losses);
    uint64_t events = 0;
    for (const struct sonde_gap *loss = list->loss; loss < list->loss + list->losses; loss++) {
        CHECK(loss->events.value == 3 * ((loss->last - loss->first) / 200 + 1));
        events += loss->events.value;
    }
    CHECK(list->losses <= SONDE_LOSSES_MAX_GAPS && events == 3 * (uint64_t)DROPS);
    sonde_losses_close(losses);
}
