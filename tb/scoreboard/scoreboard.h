// The scoreboard: an untimed check of what the manual promises, from the top's pins alone.
//
// It learns the settings by watching the control port and the packets by watching memory, so a
// scenario tells it nothing. It shares no logic with the RTL, the model or the decoding library.
// A broken promise ends the run through tb_fail. Counters are checked some thousand cycles in
// arrears, so the message names the cycle concerned.
#ifndef SCOREBOARD_H
#define SCOREBOARD_H

#include "tb_system.h"

#include <stddef.h>

struct scoreboard;

struct scoreboard *scoreboard_open(const struct sonde_model_params *params);
// A tb_observer. It must see every cycle, from a reset on.
void scoreboard_observe(void *scoreboard, const struct tb_pins *pins);
// Makes the checks that are in arrears.
void scoreboard_close(struct scoreboard *scoreboard);

// The first one opened, which is the harness's own.
struct scoreboard *scoreboard_main(void);

struct scoreboard_event {
    uint64_t time;
    uint8_t source, channel, class_id, id, length;
    uint32_t payload[SONDE_PIN_PAYLOAD_WORDS];
};

enum scoreboard_reason {
    SCOREBOARD_FULL = 1,
    SCOREBOARD_EVICTED = 2,
    SCOREBOARD_ERROR = 3,
    SCOREBOARD_AGED = 4,
    SCOREBOARD_FLUSHED = 5,
    SCOREBOARD_REPORT = 7,
};

// A packet whose last beat has just gone to memory, and which has passed its checks. A final report
// has the position UINT64_MAX.
struct scoreboard_packet {
    uint64_t position, end; // in the stream: of its first byte, and just past its last
    enum scoreboard_reason reason;
    const uint32_t *word;
    unsigned words;        // its `words` field; both are as before any compression
    unsigned stored_words; // that field in memory
    const struct scoreboard_event *event;
    unsigned events;
};

// The internal time goes on so many cycles later.
void scoreboard_skip_time(struct scoreboard *scoreboard, uint64_t cycles);

// For scenarios that compare memory, or a decoded capture, with what went there. Any may be NULL.
struct scoreboard_listener {
    void (*packet)(const struct scoreboard_packet *packet);
    // Memory has answered the trace burst that ends at this position.
    void (*answered)(uint64_t position, unsigned bytes, bool failed);
    void (*record)(const uint32_t *word, unsigned words);
};
void scoreboard_listen(struct scoreboard *scoreboard, struct scoreboard_listener listener);

// What has been compared so far, over all resets.
struct scoreboard_totals {
    uint64_t records, values, reads, codes; // counter records, their values, register reads
    uint64_t packets, events, reports;
};
const struct scoreboard_totals *scoreboard_totals(const struct scoreboard *scoreboard);

#endif
