// Searches a file byte by byte for a sync record or packet that tells its own position.
#ifndef SONDE_CLUES_H
#define SONDE_CLUES_H

#include "trace_format.h"

// A *lead* is what a stream position is ahead of its offset in the file, modulo 2^64.
struct clue {
    uint64_t offset, position;
    uint64_t laps;  // the part of the change of lead that is whole laps of the ring, in bytes
    bool confirmed; // the lap is, and is of this run
};

// Where the stream has stopped making sense.
struct hole {
    uint64_t lead;
    uint64_t checked;    // the position up to which it did
    bool has_checked;    // or else that is just its start
    uint64_t position;   // where a packet was due
    uint64_t limit;      // the position at which the chunk or the ring ends
    uint64_t begin, end; // the offsets between which to look
    uint64_t end_lead;   // what the length of the chunk or the file suggests
};

struct clue_search {
    struct sonde_capture *capture;
    uint64_t ring_bytes; // 0 for chunks
    bool wrapped;        // a sync record has shown that no earlier run is left in the ring
    struct effort effort;
    struct raw_packet raw;
    struct window window, scan_window;
};

bool sondelib_find_clue(struct clue_search *search, const struct hole *hole, struct clue *clue);

// Moves `offset` on to the next sync record of any block.
bool sondelib_find_sync(struct clue_search *search, uint64_t *offset, uint64_t end,
                        struct sync_record *sync);

// Whether the file has, at `position - lead`, the sync record of that position.
bool sondelib_sync_at(struct clue_search *search, uint64_t position, uint64_t lead,
                      struct sync_record *sync);
// Whether it has the start of a packet there, which `raw` then measures.
bool sondelib_start_at(struct clue_search *search, uint64_t position, uint64_t lead);
// Whether the rest of that packet is there, with its checksum.
bool sondelib_rest_at(struct clue_search *search, uint64_t lead);

#endif
