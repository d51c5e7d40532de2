// Checks both sides of both AXI ports, and what docs/integration.md promises about bursts.
#ifndef TB_PROTOCOL_H
#define TB_PROTOCOL_H

#include "sonde_pins.h"

enum { TB_PROTOCOL_CHANNELS = 10, TB_PROTOCOL_BURSTS = 256 };

struct tb_protocol {
    const struct sonde_model_params *params;
    bool after_reset;
    // A channel that was valid and not ready must repeat this.
    struct tb_held {
        bool waiting;
        uint64_t payload[3];
    } held[TB_PROTOCOL_CHANNELS];
    // Handshakes since reset, a burst counting once.
    uint64_t lite_aw, lite_w, lite_b, lite_ar, lite_r, aw, w, b, ar, r;
    unsigned w_beats, r_beats, read_length;
    // The length of each write, from whichever of its address and last beat came first.
    uint16_t write_length[TB_PROTOCOL_BURSTS];
    char message[120];
};

void tb_protocol_init(struct tb_protocol *checker, const struct sonde_model_params *params);

// Takes one cycle's pins, and returns what is wrong with them or NULL.
const char *tb_protocol_check(struct tb_protocol *checker, const struct sonde_inputs *in,
                              const struct sonde_outputs *out);

#endif
