// The trace sources: a queue of events for each, and random traffic where a queue has none to
// offer.
#include "tb_parts.h"

#include <string.h>

enum { MAX_CHANNEL = 255, MAX_CLASS = 15, MAX_LENGTH = 15 };

struct queue {
    struct tb_event *event;
    size_t first, count, room;
};

static struct queue queues[SONDE_PIN_SOURCES];
static uint64_t waiting, taken;
// A bit for each source that offers a queued event, that offers a random one, and whose event was
// taken in the cycle before.
static unsigned offering_queued, offering_random, just_taken;
static struct tb_traffic traffic;
static uint64_t random_left; // events still to make; UINT64_MAX stands for no limit

void tb_set_category(struct tb_event *event, unsigned category) {
    event->channel = (uint8_t)(category % tb_params()->trace_channels);
    event->class_id = (uint8_t)(category / tb_params()->trace_channels);
}

static unsigned source_count(void) {
    return tb_params()->trace_sources > 0 ? tb_params()->trace_sources : 1;
}

void tb_offer(const struct tb_event *event) {
    CHECK_MSG(event->source < source_count(), "there is no source %u", event->source);
    CHECK(event->class_id <= MAX_CLASS && event->length <= MAX_LENGTH);
    struct queue *queue = &queues[event->source];
    if (queue->first + queue->count == queue->room) {
        if (queue->first <= queue->count) {
            queue->room = 2 * queue->room + 64;
            queue->event = tb_resize(queue->event, queue->room * sizeof *event);
        }
        memmove(queue->event, queue->event + queue->first, queue->count * sizeof *event);
        queue->first = 0;
    }
    queue->event[queue->first + queue->count++] = *event;
    waiting++;
}

uint64_t tb_events_waiting(void) {
    return waiting;
}

uint64_t tb_events_taken(void) {
    return taken;
}

static bool all_taken(void *unused) {
    (void)unused;
    return waiting == 0 && (random_left == UINT64_MAX || (random_left == 0 && !offering_random));
}

void tb_wait_events(void) {
    tb_wait_for(all_taken, NULL);
}

void tb_drive_traffic(const struct tb_traffic *chosen) {
    random_left = 0;
    if (chosen == NULL) {
        traffic.withdraw_per_mille = 0;
        return;
    }
    const struct sonde_model_params *p = tb_params();
    traffic = *chosen;
    unsigned categories = p->trace_channels * p->trace_classes;
    if (traffic.categories == 0 || traffic.categories > categories) {
        traffic.categories = categories;
    }
    unsigned words = p->trace_payload_words;
    traffic.max_length = traffic.max_length < words ? traffic.max_length : words;
    if (traffic.min_length > traffic.max_length) {
        traffic.min_length = traffic.max_length;
    }
    traffic.sources = traffic.sources != 0 ? traffic.sources : UINT16_MAX;
    random_left = traffic.events != 0 ? traffic.events : UINT64_MAX;
}

static void put_out_of_range(struct tb_event *event) {
    const struct sonde_model_params *p = tb_params();
    unsigned field = tb_below(3);
    if (field == 0 && p->trace_channels <= MAX_CHANNEL) {
        event->channel = (uint8_t)tb_between(p->trace_channels, MAX_CHANNEL);
    } else if (field == 1 && p->trace_classes <= MAX_CLASS) {
        event->class_id = (uint8_t)tb_between(p->trace_classes, MAX_CLASS);
    } else {
        event->length = (uint8_t)tb_between(p->trace_payload_words + 1, MAX_LENGTH);
    }
}

// Payload words from `meant` on are random.
static void show(struct sonde_inputs *in, unsigned source, const struct tb_event *event,
                 unsigned meant) {
    size_t words = tb_params()->trace_payload_words;
    uint32_t *payload = &in->trace_payload[source * words];
    in->trace_channel[source] = event->channel;
    in->trace_class[source] = event->class_id;
    in->trace_id[source] = event->id;
    in->trace_length[source] = event->length;
    tb_random_fill(payload, 4 * words);
    memcpy(payload, event->payload, 4 * (meant < words ? meant : words));
}

static void show_random(struct sonde_inputs *in, unsigned source) {
    struct tb_event event = {.id = (uint8_t)tb_random()};
    event.length = (uint8_t)tb_between(traffic.min_length, traffic.max_length);
    tb_set_category(&event, tb_below(traffic.categories));
    if (tb_chance(traffic.bad_per_mille, 1000)) {
        put_out_of_range(&event);
    }
    show(in, source, &event, 0);
}

static void show_junk(struct sonde_inputs *in, unsigned source) {
    uint64_t junk = tb_random();
    struct tb_event event = {.channel = (uint8_t)junk,
                             .class_id = junk >> 8 & MAX_CLASS,
                             .id = (uint8_t)(junk >> 16),
                             .length = junk >> 24 & MAX_LENGTH};
    show(in, source, &event, 0);
}

void tb_sources_see(const struct tb_pins *pins) {
    just_taken =
        (offering_queued | offering_random) & pins->in->trace_valid & pins->out->trace_ready;
    taken += (unsigned)__builtin_popcount(just_taken);
    for (unsigned left = just_taken & offering_queued; left != 0; left &= left - 1) {
        struct queue *queue = &queues[__builtin_ctz(left)];
        queue->first++;
        queue->count--;
        waiting--;
    }
    offering_queued &= ~just_taken;
    offering_random &= ~just_taken;
    tb_inputs()->trace_valid &= (uint16_t)~just_taken;
}

static void drive_source(struct sonde_inputs *in, unsigned source) {
    unsigned bit = 1U << source;
    bool ended = (just_taken & bit) != 0;
    if ((offering_random & bit) && tb_chance(traffic.withdraw_per_mille, 1000)) {
        offering_random &= ~bit;
        in->trace_valid &= (uint16_t)~bit;
        random_left += random_left != UINT64_MAX;
        ended = true;
    }
    if (in->trace_valid & bit) {
        return;
    }
    const struct queue *queue = &queues[source];
    if (queue->count > 0 && queue->event[queue->first].cycle <= tb_now()) {
        show(in, source, &queue->event[queue->first], queue->event[queue->first].length);
        offering_queued |= bit;
        in->trace_valid |= (uint16_t)bit;
    } else if (random_left > 0 && (traffic.sources & bit) && tb_chance(traffic.per_mille, 1000)) {
        show_random(in, source);
        random_left -= random_left != UINT64_MAX;
        offering_random |= bit;
        in->trace_valid |= (uint16_t)bit;
    } else if (ended) {
        show_junk(in, source);
    }
}

void tb_sources_drive(struct sonde_inputs *in) {
    if (waiting > 0 || random_left > 0 || (just_taken | offering_random) != 0) {
        for (unsigned source = 0, count = source_count(); source < count; source++) {
            drive_source(in, source);
        }
    }
}

void tb_sources_reset(struct sonde_inputs *in) {
    for (unsigned source = 0; source < SONDE_PIN_SOURCES; source++) {
        queues[source].count = 0;
    }
    in->trace_valid &= (uint16_t) ~(offering_queued | offering_random);
    waiting = offering_queued = offering_random = just_taken = 0;
}
