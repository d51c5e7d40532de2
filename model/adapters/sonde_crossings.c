#include "sonde_crossings.h"

#include <string.h>

// ---- The queue

static void synchronize(struct sonde_synchronizer *synchronizer, bool edge,
                        const struct sonde_crossing_instant *instant,
                        struct sonde_crossing_news news) {
    if (edge) {
        synchronizer->settled = synchronizer->first;
        synchronizer->first.count = instant->pointer_late ? synchronizer->before.count : news.count;
        synchronizer->first.restart =
            instant->restart_late ? synchronizer->before.restart : news.restart;
    }
    synchronizer->before = news;
}

static bool is_restarting(const struct sonde_crossing_queue *queue) {
    return queue->to_source.settled.restart;
}

static bool is_full(const struct sonde_crossing_queue *queue, unsigned depth) {
    return !is_restarting(queue) &&
           (queue->written - queue->to_source.settled.count) % (2 * depth) == depth;
}

static bool is_readable(const struct sonde_crossing_queue *queue) {
    return queue->open && queue->from_source.settled.count != queue->taken;
}

static void step_queue(struct sonde_crossing_queue *queue, unsigned depth,
                       const struct sonde_crossing_instant *instant, bool wrote, bool took) {
    const struct sonde_crossing_news from_source = {queue->written, is_restarting(queue)};
    const struct sonde_crossing_news to_source = {queue->taken, queue->restart};
    if (instant->source_edge) {
        queue->written = is_restarting(queue) ? 0 : (queue->written + wrote) % (2 * depth);
    }
    if (instant->aclk_edge) {
        queue->taken = (queue->taken + took) % (2 * depth);
        if (queue->from_source.settled.restart) {
            queue->restart = false;
        } else if (!queue->restart) {
            queue->open = true;
        }
        if (!instant->aresetn) {
            queue->taken = 0;
            queue->restart = true;
            queue->open = false;
        }
    }
    synchronize(&queue->to_source, instant->source_edge, instant, to_source);
    synchronize(&queue->from_source, instant->aclk_edge, instant, from_source);
}

// ---- Event lines

enum { BATCHES = 2 };

// Returns whether it took a batch from the queue.
static bool pay_out(struct sonde_line_crossing *crossing, bool aresetn) {
    unsigned most = (1U << crossing->inc_width) - 1;
    bool paid_up = true;
    for (unsigned l = 0; l < crossing->lines; l++) {
        unsigned *owed = &crossing->owed.sum[l];
        crossing->line[l] = (uint8_t)(*owed < most ? *owed : most);
        *owed -= crossing->line[l];
        paid_up = paid_up && *owed == 0;
    }
    bool takes = paid_up && is_readable(&crossing->queue);
    if (takes) {
        crossing->owed = crossing->entry[crossing->queue.taken % BATCHES];
    }
    crossing->overflows = aresetn && takes && crossing->owed.overflowed;
    if (!aresetn) {
        crossing->owed = (struct sonde_line_batch){0};
        memset(crossing->line, 0, sizeof crossing->line);
    }
    return takes;
}

// Returns whether it put a batch into the queue.
static bool gather(struct sonde_line_crossing *crossing, bool counting, const uint8_t *amounts) {
    struct sonde_line_batch *batch = &crossing->gathering;
    unsigned largest = (1U << crossing->sum_bits) - 1;
    bool sends = batch->has_counts && !is_full(&crossing->queue, BATCHES);
    if (sends) {
        crossing->entry[crossing->queue.written % BATCHES] = *batch;
        *batch = (struct sonde_line_batch){0};
    }
    for (unsigned l = 0; l < crossing->lines && counting; l++) {
        batch->sum[l] += amounts[l];
        batch->has_counts = batch->has_counts || amounts[l] != 0;
        if (batch->sum[l] > largest) {
            batch->sum[l] = largest;
            batch->overflowed = true;
        }
    }
    if (is_restarting(&crossing->queue)) {
        *batch = (struct sonde_line_batch){0};
    }
    return sends;
}

void sonde_line_crossing_step(struct sonde_line_crossing *crossing,
                              const struct sonde_crossing_instant *instant,
                              const uint8_t *source_lines) {
    bool took = instant->aclk_edge && pay_out(crossing, instant->aresetn);
    bool wrote = instant->source_edge && gather(crossing, instant->source_resetn, source_lines);
    step_queue(&crossing->queue, BATCHES, instant, wrote, took);
}

// ---- A trace source

bool sonde_trace_crossing_ready(const struct sonde_trace_crossing *crossing) {
    return !is_full(&crossing->queue, crossing->depth);
}

void sonde_trace_crossing_step(struct sonde_trace_crossing *crossing,
                               const struct sonde_crossing_instant *instant,
                               const struct sonde_source_outputs *offer, bool trace_ready) {
    struct sonde_crossing_queue *queue = &crossing->queue;
    bool ready = sonde_trace_crossing_ready(crossing);
    bool output_free = instant->aclk_edge && (!crossing->output.trace_valid || trace_ready);
    bool took = output_free && is_readable(queue);
    bool wrote = instant->source_edge && instant->source_resetn && offer->trace_valid && ready;

    if (took) {
        crossing->output = crossing->entry[queue->taken % crossing->depth];
    } else if (output_free) {
        crossing->output.trace_valid = false;
    }
    if (instant->aclk_edge && !instant->aresetn) {
        crossing->output.trace_valid = false;
    }
    if (wrote) {
        crossing->entry[queue->written % crossing->depth] = *offer;
    }
    step_queue(queue, crossing->depth, instant, wrote, took);

    const uint8_t refused = offer->trace_valid && !ready;
    crossing->refusals.lines = 1;
    crossing->refusals.inc_width = crossing->inc_width;
    crossing->refusals.sum_bits = 8;
    sonde_line_crossing_step(&crossing->refusals, instant, &refused);
}
