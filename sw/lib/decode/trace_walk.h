// Follows the packets of the trace stream across holes, and accounts for the missing events.
#ifndef SONDE_TRACE_WALK_H
#define SONDE_TRACE_WALK_H

#include "trace_format.h"

enum walk_mode {
    WALK_CHECK,   // checks every packet
    WALK_EXPLAIN, // and notes the findings in the capture's summary
    WALK_TRUST    // fills only `raw`, unpacked, for a stream that is known to be gapless
};

#define NO_POSITION UINT64_MAX

struct sonde_decode_packets {
    enum walk_mode mode;
    uint64_t position;   // where the next packet is expected
    uint64_t packet_end; // of the last packet, or 0
    uint64_t block;      // the last one entered
    uint64_t last_sync;  // position of the last valid sync record
    uint64_t bad_sync;   // position of an invalid one that no packet has followed yet
    uint64_t hole;       // position of the first byte since the last packet that should be one
    bool hole_is_absent; // the file lacks part of it, which has a finding of its own
    bool in_step;        // `position` is known to be the start of a packet
    bool anchored;       // `overwritten` is known
    bool passed_lap_gap; // since the totals were last compared, in a dump that was lapped
    bool final_report_given;
    uint64_t decoded, overwritten, lost;
    struct effort effort;

    struct sonde_decode_packet packet;
    struct sonde_capture_report report;
    struct raw_packet raw;
    struct trace_stream stream;
};

struct sonde_decode_packets *sondelib_walk_open(struct sonde_capture *capture, enum walk_mode mode,
                                                uint64_t start);
// Describes the capture's final report in `packet`, without counting it.
bool sondelib_walk_to_final_report(struct sonde_decode_packets *walk);
// The place in the file of a stream position, or the end of the file.
uint64_t sondelib_walk_offset(struct sonde_decode_packets *walk, uint64_t position);

#endif
