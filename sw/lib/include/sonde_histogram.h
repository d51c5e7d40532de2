// The histograms of latency monitors, with their percentiles and maxima. See docs/latency.md.
#ifndef SONDE_HISTOGRAM_H
#define SONDE_HISTOGRAM_H

#include "sonde_counts.h"
#include "sonde_firmware.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_HISTOGRAM_MAX_BINS 30
#define SONDE_HISTOGRAM_PERCENTILES 4 // the 50th, 90th, 99th and 99.9th
#define SONDE_HISTOGRAM_UNBOUNDED UINT64_MAX

// A latency lies from `least` to `most` cycles. A partial percentile is that of the transactions
// that were counted. A partial maximum has no upper bound.
struct sonde_histogram_range {
    enum sonde_trust trust;
    uint64_t least, most;
};

// Of the transactions that ended between the monitor's start and its stop, or else the last record.
struct sonde_histogram {
    char name[SONDE_FIRMWARE_MAX_TEXT]; // printable, and empty if it has none
    unsigned first_counter, counters;
    bool reads, writes;
    bool has_range;
    uint64_t first_address, last_address;
    uint32_t hang_cycles; // or 0

    struct sonde_figure transactions; // in all bins. Its trust is that of the whole histogram
    struct sonde_figure untimed, hangs;
    unsigned bins;
    struct sonde_histogram_bin {
        uint64_t least, most;
        struct sonde_figure count;
    } bin[SONDE_HISTOGRAM_MAX_BINS];
    struct sonde_histogram_percentile {
        unsigned permille;
        struct sonde_histogram_range latency; // by nearest rank
    } percentile[SONDE_HISTOGRAM_PERCENTILES];
    struct sonde_histogram_range maximum;
};

// False if the note is not a latency monitor's. `totals` are those of sonde_counts_totals.
bool sonde_histogram_of(const struct sonde_capture_note *note,
                        const struct sonde_capture_header *header,
                        const struct sonde_counts_total *totals, struct sonde_histogram *histogram);

#ifdef __cplusplus
}
#endif
#endif
