// The tally of sonde_decode.h: the counts of sonde_counts.h, with a flag in place of their trust.
#include "counts_state.h"

#include <stdlib.h>
#include <string.h>

struct sonde_decode_tally {
    struct sonde_counts *counts;
    unsigned first, count; // the counters of the last record
    struct sonde_decode_count interval[SONDE_CAPTURE_MAX_COUNTERS];
    struct sonde_decode_count total[SONDE_CAPTURE_MAX_COUNTERS];
};

struct sonde_decode_tally *sonde_decode_tally_open(const struct sonde_capture *capture) {
    struct sonde_decode_tally *tally = calloc(1, sizeof *tally);
    // No capture is a constant object, and reading one changes it only by a failure.
    if (tally && (tally->counts = sonde_counts_of_capture((struct sonde_capture *)capture, NULL)))
        return tally;
    free(tally);
    return NULL;
}

void sonde_decode_tally_close(struct sonde_decode_tally *tally) {
    if (tally)
        sonde_counts_close(tally->counts);
    free(tally);
}

const struct sonde_decode_count *sonde_decode_tally_add(struct sonde_decode_tally *tally,
                                                        const struct sonde_decode_record *record) {
    sonde_counts_add(tally->counts, record); // without memory, a task's slice stays unknown
    const struct sonde_counts_interval *interval = sonde_counts_intervals(tally->counts);
    const struct sonde_counts_total *total = sonde_counts_totals(tally->counts);
    memset(tally->interval + tally->first, 0, tally->count * sizeof *tally->interval);
    tally->first = record->first;
    tally->count = record->count;
    for (unsigned c = record->first; c < record->first + record->count; c++) {
        if (interval[c].trust != SONDE_UNKNOWN)
            tally->interval[c] =
                (struct sonde_decode_count){true, interval[c].count, interval[c].cycles};
        tally->total[c] = (struct sonde_decode_count){
            true, tally->counts->counter[c].preset + total[c].count, total[c].cycles};
    }
    return tally->interval;
}

const struct sonde_decode_count *sonde_decode_tally_totals(const struct sonde_decode_tally *tally) {
    return tally->total;
}
