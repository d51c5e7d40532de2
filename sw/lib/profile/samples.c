// Weighs PC samples, and hangs each on the stack that a call trace shows at its time.
#include "profile.h"

#include <stdio.h>
#include <string.h>

enum {
    PERIOD_MASK = 0xFFFFFF,
    SETTINGS_SERIES_SHIFT = 24,
    SERIES_MASK = 0x1F, // the event and the bit that flips, alike in a sample's id and in SETTINGS
    SAMPLES_PER_SETTINGS = 32,
    MISSED_MASK = 0xFF
};

static unsigned measure_of(struct sonde_profile *p, uint8_t event_class, unsigned series) {
    unsigned event = series % SONDE_NAMES_SAMPLER_EVENTS;
    unsigned number = event_class * SONDE_NAMES_SAMPLER_EVENTS + event;
    struct measure *measure = &p->measure[number];
    if (!*measure->name) {
        const char *name = sonde_names_sampled(p->names, event_class, event);
        if (name || !event)
            snprintf(measure->name, sizeof measure->name, "%s", name ? name : "cycles");
        else
            snprintf(measure->name, sizeof measure->name, "event %u", event);
    }
    return number;
}

const char *sonde_profile_event(const struct sonde_profile *profile, size_t index) {
    for (const struct measure *m = profile->measure; m < profile->measure + MEASURES; m++) {
        const struct measure *first = profile->measure;
        while (strcmp(first->name, m->name) != 0)
            first++;
        if (*m->name && first == m && index-- == 0)
            return m->name;
    }
    return NULL;
}

// The child of `parent` for a place, or ROOT when memory runs out.
static uint32_t place_node(struct sonde_profile *p, struct tree *tree, uint32_t parent,
                           struct sample_place place) {
    uint64_t key = (uint64_t)place.measure << 40 | (uint64_t)place.core << 32 | place.address;
    size_t number = map_get(&p->place_index, key);
    if (!number) {
        number = p->places.count + 1;
        if (!VECTOR_APPEND(p->places, place) || !sondelib_map_put(&p->place_index, key, number))
            return ROOT;
    }
    return parent ? tree_child(tree, parent, item_of(ITEM_SAMPLE, number - 1)) : ROOT;
}

static bool charge(struct tree *tree, uint32_t node, uint64_t cost, uint64_t samples) {
    if (!node)
        return false;
    tree->nodes.items[node].self += cost;
    tree->nodes.items[node].count += samples;
    return true;
}

static uint32_t item_at(const struct sonde_profile *p, struct sample_place place) {
    if (place.address == SONDE_STACKS_NO_ADDRESS)
        return item_of(ITEM_SPECIAL, UNATTRIBUTED);
    return function_item(sonde_firmware_function_at(p->firmware, place.core, place.address));
}

// In a large program each look-up misses the processor's cache, so one stands in for four.
static uint32_t lone_node(struct sonde_profile *p, uint32_t thread, struct sample_place place) {
    enum { THREAD_BITS = 24 };
    bool fits = !(thread >> THREAD_BITS);
    uint64_t key = (uint64_t)thread << 40 | (uint64_t)place.measure << 32 | place.address;
    uint32_t node = fits ? map_get(&p->lone_samples, key) : ROOT;
    if (node)
        return node;
    node = place_node(p, &p->settled, tree_child(&p->settled, thread, item_at(p, place)), place);
    return node && (!fits || sondelib_map_put(&p->lone_samples, key, node)) ? node : ROOT;
}

// A period of 0 is unknown.
static bool charge_alone(struct sonde_profile *p, const struct sample *sample, uint32_t period) {
    p->measure[sample->place.measure].without_stack = true;
    p->measure[sample->place.measure].unweighed += !period;
    return charge(&p->settled, lone_node(p, sample->thread, sample->place), period, 1);
}

// The sample of a call or a return may come just after that instruction's own event.
static bool charge_in_stack(struct sonde_profile *p, const struct sample *sample, uint32_t period) {
    const struct sonde_stack *stack = sonde_stacks_running(p->stacks, sample->place.core);
    if (stack && stack->depth) {
        struct open_tree *open = &p->open.items[stack->index];
        if (!sondelib_profile_mark(open, stack))
            return false;
        uint32_t item = item_at(p, sample->place), top = stack->frame[stack->depth - 1].mark;
        uint32_t node = open->tree.nodes.items[top].item == item ? top : open->previous;
        if (open->tree.nodes.items[node].item == item)
            return charge(&open->tree, place_node(p, &open->tree, node, sample->place), period, 1);
    }
    return charge_alone(p, sample, period);
}

static uint32_t period_for(const struct sampler *sampler, uint8_t id) {
    bool agrees = ((sampler->settings >> SETTINGS_SERIES_SHIFT ^ id) & SERIES_MASK) == 0;
    return sampler->has_settings && agrees ? sampler->settings & PERIOD_MASK : 0;
}

static bool end_waiting(struct sonde_profile *p, struct sampler *sampler, bool weighed) {
    bool charged = true;
    for (unsigned i = 0; charged && i < sampler->waiting; i++)
        charged = charge_alone(p, &sampler->waits[i],
                               weighed ? period_for(sampler, sampler->waits[i].id) : 0);
    sampler->waiting = 0;
    return charged;
}

static uint32_t running_thread(struct sonde_profile *p, unsigned core) {
    return sondelib_profile_thread(p, core, sonde_stacks_task(p->stacks, core));
}

static bool add_sample(struct sonde_profile *p, struct sampler *sampler,
                       const struct sonde_decode_event *event) {
    struct sample sample = {{(uint8_t)sampler->measure, (uint8_t)sampler->core, event->payload[0]},
                            event->id,
                            running_thread(p, sampler->core)};
    if (!sample.thread)
        return false;
    uint32_t period = period_for(sampler, event->id);
    if (period && sampler->settings_time >= whole_from(&p->watch, event))
        return charge_in_stack(p, &sample, period);
    if (sampler->waiting == MOST_WAITING && !end_waiting(p, sampler, false))
        return false;
    sampler->waits[sampler->waiting++] = sample;
    return true;
}

// Nothing tells in which task they fell.
static bool add_missing(struct sonde_profile *p, const struct sampler *sampler, uint64_t samples) {
    struct sample_place nowhere = {(uint8_t)sampler->measure, (uint8_t)sampler->core,
                                   SONDE_STACKS_NO_ADDRESS};
    uint32_t thread = sondelib_profile_thread(p, sampler->core, (struct sonde_stack_task){0});
    p->measure[sampler->measure].missing = true;
    return thread && charge(&p->settled, lone_node(p, thread, nowhere),
                            samples * (sampler->settings & PERIOD_MASK), 0);
}

bool sondelib_profile_sample(struct sonde_profile *p, const struct sonde_decode_event *event) {
    struct sampler *sampler = &p->sampler[event->source];
    bool settings = event->id == SONDE_NAMES_SAMPLER_SETTINGS;
    bool counts = in_window(p, event->time, event->time);
    if (!event->words)
        return true;
    if (event->id == SONDE_NAMES_SAMPLES_MISSED && sampler->seen && counts)
        return add_missing(p, sampler, event->payload[0] & MISSED_MASK);
    if (!settings && event->id < SONDE_NAMES_SAMPLE)
        return true;
    sampler->category = event_category(event);
    sampler->core = sonde_names_core(p->names, event->source, event->channel);
    sampler->measure = measure_of(
        p, event->event_class, settings ? event->payload[0] >> SETTINGS_SERIES_SHIFT : event->id);
    uint64_t whole = whole_from(&p->watch, event);
    if (whole > p->window.first && (!sampler->seen || event->time < whole))
        p->measure[sampler->measure].missing = true;
    sampler->seen = true;
    if (!settings)
        return !counts || add_sample(p, sampler, event);
    sampler->has_settings = true;
    sampler->settings = event->payload[0];
    sampler->settings_time = event->time;
    return end_waiting(p, sampler, true);
}

void sondelib_profile_sample_gap(struct sonde_profile *p, const struct sonde_gap *gap) {
    watch_gap(&p->watch, gap);
    if (gap->kind == SONDE_GAP_STOPPED || !in_window(p, gap->first, gap->last))
        return;
    p->ends_missing |= !gap_has_holes(gap);
    for (unsigned source = 0; source < SONDE_CAPTURE_MAX_SOURCES; source++) {
        const struct sampler *sampler = &p->sampler[source];
        if (sampler->seen && sonde_gap_touches(gap, source, sampler->category))
            p->measure[sampler->measure].missing = true;
    }
}

bool sonde_profile_add_loss(struct sonde_profile *profile, const struct sonde_gap *loss) {
    if (loss->kind != SONDE_GAP_DROPPED || loss->source >= SONDE_CAPTURE_MAX_SOURCES ||
        !profile->sampler[loss->source].seen || loss->first < profile->window.first ||
        loss->last > profile->window.last)
        return true;
    uint64_t settings = loss->events.value / (SAMPLES_PER_SETTINGS + 1);
    return add_missing(profile, &profile->sampler[loss->source], loss->events.value - settings);
}
