// A log of the packets and records that went to memory, each already checked by the scoreboard.
// Scenarios look at it to see why and when a buffer was unloaded, and compare captures with it.
#ifndef WITNESS_H
#define WITNESS_H

#include "sb_queue.h"
#include "scoreboard.h"
#include "sonde_capture.h"

struct witness_packet {
    uint64_t position, end; // in the stream
    uint64_t cycle;         // of its last beat
    enum scoreboard_reason reason;
    unsigned words, stored_words, category;
    unsigned events;
    uint64_t first_event; // for witness_event
    // Of a report.
    uint64_t time, trigger_time;
    uint32_t causes, first_drop;
    struct sonde_capture_totals all;
};

// Forgets what came before. Call it whenever the stream begins anew.
void witness_begin(void);

uint64_t witness_packets(void);
const struct witness_packet *witness_packet(uint64_t number);
uint64_t witness_count(enum scoreboard_reason reason);
// The newest report with one of these causes, or NULL.
const struct witness_packet *witness_report(uint32_t causes);
// The newest final report. It is all zero if there was none.
const struct witness_packet *witness_final_report(void);

uint64_t witness_events(void);
const struct scoreboard_event *witness_event(uint64_t number);

// The positions up to which packets have been sent, and up to which memory has answered.
uint64_t witness_sent(void);
uint64_t witness_answered(void);
// Whether memory refused a burst that holds one of these stream bytes.
bool witness_failed(uint64_t position, uint64_t end);

uint64_t witness_records(void);
bool witness_saw_record(uint64_t time, unsigned tag, uint32_t sequence, const uint64_t *values,
                        unsigned count);

#endif
