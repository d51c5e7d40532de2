// Turns the values of counter records into counts.
//
// A clear by one series moves the values of all, so each value is first lifted by what all earlier
// records cleared. The difference of two lifted values is a count, unless a load or a lost clear
// lies between them. Each of those begins a new epoch.
#include "../decode/record_format.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    uint64_t lifted, time;
    uint64_t epoch; // 0 before the first reading
};

struct series {
    uint64_t epoch;
    bool begun;
    uint32_t next_sequence;
    struct reading reading[SONDE_CAPTURE_MAX_COUNTERS];
};

struct sonde_decode_tally {
    uint64_t most_per_cycle; // 0 if time is not in cycles
    bool begun, began_loaded;
    unsigned first, count; // the counters of the last record
    uint64_t cleared[SONDE_CAPTURE_MAX_COUNTERS];
    struct sonde_decode_count interval[SONDE_CAPTURE_MAX_COUNTERS];
    struct sonde_decode_count total[SONDE_CAPTURE_MAX_COUNTERS];
    struct series series[SERIES], all;
};

struct sonde_decode_tally *sonde_decode_tally_open(const struct sonde_capture *capture) {
    const struct sonde_capture_parameters *p = &capture->header.parameters;
    struct sonde_decode_tally *tally = calloc(1, sizeof *tally);
    if (!tally)
        return NULL;
    if (!p->external_time && p->inc_width <= 8)
        tally->most_per_cycle = (1U << p->inc_width) - 1;
    tally->all.epoch = 1;
    for (unsigned i = 0; i < SERIES; i++)
        tally->series[i].epoch = 1;
    return tally;
}

void sonde_decode_tally_close(struct sonde_decode_tally *tally) {
    free(tally);
}

static struct sonde_decode_count advance(const struct sonde_decode_tally *tally,
                                         struct reading *last, struct reading now) {
    struct sonde_decode_count count = {last->epoch == now.epoch, now.lifted - last->lifted,
                                       now.time - last->time};
    *last = now;
    // What no counter can count was a load or a clear whose record is not in the capture.
    uint64_t most = tally->most_per_cycle ? count.cycles * tally->most_per_cycle : INT64_MAX;
    return count.known && count.count <= most ? count : (struct sonde_decode_count){0};
}

static void note_breaks(struct sonde_decode_tally *tally, struct series *series,
                        const struct sonde_decode_record *record) {
    if (!tally->begun)
        tally->began_loaded = record->loaded;
    // A series' first record also tells of the loads that set the counters up before the run.
    if (record->loaded && (series->begun || !tally->began_loaded)) {
        series->epoch++;
        tally->all.epoch++;
    }
    if (record->sample && record->cleared && record->sequence && tally->begun &&
        record->sequence != series->next_sequence) {
        for (unsigned i = 0; i < SERIES; i++)
            tally->series[i].epoch++;
        tally->all.epoch++;
    }
    series->next_sequence = record->sequence + 1;
    tally->begun = series->begun = true;
}

const struct sonde_decode_count *sonde_decode_tally_add(struct sonde_decode_tally *tally,
                                                        const struct sonde_decode_record *record) {
    struct series *series = &tally->series[record_series(record)];
    note_breaks(tally, series, record);
    memset(tally->interval + tally->first, 0, tally->count * sizeof *tally->interval);
    tally->first = record->first;
    tally->count = record->count;
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        struct reading now = {tally->cleared[c] + record->values[i], record->time, series->epoch};
        tally->interval[c] = advance(tally, &series->reading[c], now);

        now.epoch = tally->all.epoch;
        struct sonde_decode_count since = advance(tally, &tally->all.reading[c], now);
        struct sonde_decode_count *total = &tally->total[c];
        total->count += total->known ? since.count : record->values[i];
        total->cycles += since.cycles;
        total->known = true;
        if (record->cleared)
            tally->cleared[c] = now.lifted;
    }
    return tally->interval;
}

const struct sonde_decode_count *sonde_decode_tally_totals(const struct sonde_decode_tally *tally) {
    return tally->total;
}
