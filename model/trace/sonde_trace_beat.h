#ifndef SONDE_TRACE_BEAT_H
#define SONDE_TRACE_BEAT_H

#include "sonde_pins.h"

// Of a trace packet.
struct trace_beat {
    bool valid, first, last, report;
    uint16_t more;   // beats that follow
    uint16_t events; // in the trace packet; zero but in its first beat
    uint32_t data[SONDE_PIN_BEAT_WORDS];
};

#endif
