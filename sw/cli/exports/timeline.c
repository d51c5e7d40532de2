#include "timeline.h"

uint64_t export_rate(const struct job *job) {
    const uint64_t giga = 1000000000, rate = job->header->rate_hz;
    if (rate && rate <= INT64_MAX &&
        sonde_losses_period(job->summary).last / rate < INT64_MAX / giga)
        return rate;
    warn("%s: note: the clock rate is %s, so one cycle is shown as 1 ns", job->input,
         rate ? "out of range for these times" : "unknown");
    return giga;
}

void for_each_loss(const struct job *job,
                   void (*take)(void *context, unsigned lane, const struct sonde_gap *loss),
                   void *context) {
    const struct sonde_losses_found *found = losses_of(job);
    uint64_t reached[LOSS_LANES] = {0};
    for (size_t i = 0; i < found->losses; i++) {
        struct sonde_gap loss = found->loss[i];
        unsigned lane = loss.kind == SONDE_GAP_DROPPED ? loss.source
                                                       : SONDE_CAPTURE_MAX_SOURCES + loss.kind - 1;
        loss.first = max_of(loss.first, reached[lane]);
        reached[lane] = loss.last = max_of(loss.first, loss.last);
        take(context, lane, &loss);
    }
}
