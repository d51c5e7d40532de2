// Iterators over an open capture. Each `open` returns NULL when memory runs out. Each `next`
// returns NULL at the end or on a failure (see sonde_capture_failure), and its result is valid
// until the following call. Several iterators may be open at once, within one thread.
#ifndef SONDE_DECODE_H
#define SONDE_DECODE_H

#include "sonde_capture.h"

#ifdef __cplusplus
extern "C" {
#endif

struct sonde_decode_event {
    uint64_t time;
    uint8_t source, channel, event_class, id;
    uint8_t words;
    uint32_t payload[SONDE_CAPTURE_MAX_PAYLOAD]; // only the first `words` are defined
};

// Events of all categories, by time, then source, then place in the stream.
struct sonde_decode_events;
struct sonde_decode_events *sonde_decode_events_open(struct sonde_capture *capture);
const struct sonde_decode_event *sonde_decode_events_next(struct sonde_decode_events *events);
void sonde_decode_events_close(struct sonde_decode_events *events);

struct sonde_decode_packet {
    uint64_t position; // in the trace stream
    unsigned words;    // its `words` field
    enum sonde_capture_reason reason;
    uint8_t channel, event_class;
    unsigned events;
    uint64_t first_time, last_time;            // of its events; of a report, its time
    uint64_t lost;                             // events known so far to be lost before it
    const struct sonde_capture_report *report; // NULL unless it is one
    uint64_t overwritten;                      // events known so far to be overwritten before it
    // Stream bytes are missing just before it. `lost` or `overwritten` counts their events from the
    // next sync record or flush on.
    bool after_gap;
    unsigned plain_words; // `words` before any compression
};

// Whole packets and reports, in the order of the stream. A final report that counts comes last.
struct sonde_decode_packets;
struct sonde_decode_packets *sonde_decode_packets_open(struct sonde_capture *capture);
const struct sonde_decode_packet *sonde_decode_packets_next(struct sonde_decode_packets *packets);
void sonde_decode_packets_close(struct sonde_decode_packets *packets);

struct sonde_decode_record {
    uint64_t time;
    uint64_t offset; // in the file
    unsigned area, fifo, tag;
    bool sample, cleared, loaded;
    uint32_t sequence, missed;
    unsigned first, count;
    const uint64_t *values; // values[i] belongs to counter first + i

    // Format 2; see "Order and changes" in docs/format.md. All are zero in format 1.
    uint64_t values_address; // the bus address that values[0] had, or 0 if damage hides it
    uint16_t order;
    unsigned era;
    uint32_t changed;
    unsigned group;
    bool all_groups, reconfigured, replaced;
    bool resumed, discarded;
    uint32_t source; // with `resumed`: bits 31:0 of the address that the load read
};

// Whether the counter may have been changed since the record before this one in `order`.
static inline bool sonde_decode_record_changed(const struct sonde_decode_record *record,
                                               unsigned counter) {
    return record->changed >> counter % 32 & 1 &&
           (record->all_groups || record->group == counter / 32);
}

// Whole counter records of all areas, by time, and in format 2 then by `order`. One that was
// drained twice comes once.
struct sonde_decode_records;
struct sonde_decode_records *sonde_decode_records_open(struct sonde_capture *capture);
const struct sonde_decode_record *sonde_decode_records_next(struct sonde_decode_records *records);
void sonde_decode_records_close(struct sonde_decode_records *records);

// What a counter counted in `cycles` cycles.
struct sonde_decode_count {
    bool known;
    uint64_t count, cycles;
};

// Turns the values of records into counts, across clears, loads and wraps. Add every record in
// the order of sonde_decode_records_next.
struct sonde_decode_tally;
struct sonde_decode_tally *sonde_decode_tally_open(const struct sonde_capture *capture);
// Returns, by counter number, the counts since the previous record of the same series. They are
// unknown outside the record, in a series' first record, and across a load or a lost clear.
const struct sonde_decode_count *sonde_decode_tally_add(struct sonde_decode_tally *tally,
                                                        const struct sonde_decode_record *record);
// Returns, by counter number, the value in its first record plus all known counts since.
// `cycles` is the time that those later counts cover.
const struct sonde_decode_count *sonde_decode_tally_totals(const struct sonde_decode_tally *tally);
void sonde_decode_tally_close(struct sonde_decode_tally *tally);

#ifdef __cplusplus
}
#endif
#endif
