// The parameters and ports of the top module `sonde`, as C structs with the RTL's names.
//
// Every field has room for the largest legal parameters. Bits and elements beyond the actual
// parameters are zero. A vector wider than 64 bits is an array, least significant word first.
#ifndef SONDE_PINS_H
#define SONDE_PINS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// X(RTL name, field), in the order of the PARAMETER registers.
#define SONDE_FOR_EACH_PARAM(X)                                                                    \
    X(COUNTERS, counters)                                                                          \
    X(EVENTS_PER_COUNTER, events_per_counter)                                                      \
    X(INC_WIDTH, inc_width)                                                                        \
    X(INJECTION_FIFOS, injection_fifos)                                                            \
    X(TRACE_SOURCES, trace_sources)                                                                \
    X(TRACE_CHANNELS, trace_channels)                                                              \
    X(TRACE_CLASSES, trace_classes)                                                                \
    X(TRACE_PAYLOAD_WORDS, trace_payload_words)                                                    \
    X(TRACE_QUEUE_DEPTH, trace_queue_depth)                                                        \
    X(TRACE_BUFFERS, trace_buffers)                                                                \
    X(TRACE_BUFFER_BYTES, trace_buffer_bytes)                                                      \
    X(AXI_DATA_WIDTH, axi_data_width)                                                              \
    X(AXI_ADDR_WIDTH, axi_addr_width)                                                              \
    X(AXI_ID_WIDTH, axi_id_width)                                                                  \
    X(AXI_MAX_BURST, axi_max_burst)                                                                \
    X(AXI_MAX_OUTSTANDING, axi_max_outstanding)                                                    \
    X(EXTERNAL_TIME, external_time)

// Those, and then the parameters that show in FEATURES and the window's registers. Each of these
// may be left 0, as in the RTL.
#define SONDE_FOR_EACH_RTL_PARAM(X)                                                                \
    SONDE_FOR_EACH_PARAM(X)                                                                        \
    X(TRACE_COMPRESS, trace_compress)                                                              \
    X(NO_FORMAT_1, no_format_1)                                                                    \
    X(NO_RECORDER, no_recorder)                                                                    \
    X(PLAIN_COUNTERS, plain_counters)                                                              \
    X(FIXED_WINDOW_PAGES, fixed_window_pages)                                                      \
    X(FIXED_WINDOW_FIRST, fixed_window_first)

struct sonde_model_params {
#define SONDE_PARAM_FIELD(name, field) unsigned field;
    SONDE_FOR_EACH_RTL_PARAM(SONDE_PARAM_FIELD)
#undef SONDE_PARAM_FIELD
};

enum {
    SONDE_PIN_SOURCES = 16,
    SONDE_PIN_PAYLOAD_WORDS = 8,
    SONDE_PIN_BEAT_WORDS = 4,
    SONDE_PIN_LINE_WORDS = 1024 * 16 * 8 / 32,
};

struct sonde_inputs {
    bool aresetn;
    bool freeze, error_in, trigger_in;
    uint64_t time_in;

    bool s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready;
    uint8_t s_axil_awprot, s_axil_arprot, s_axil_wstrb;
    uint32_t s_axil_awaddr, s_axil_araddr, s_axil_wdata;

    bool m_axi_awready, m_axi_wready, m_axi_bvalid, m_axi_arready, m_axi_rvalid, m_axi_rlast;
    uint8_t m_axi_bresp, m_axi_rresp;
    uint16_t m_axi_bid, m_axi_rid;
    uint32_t m_axi_rdata[SONDE_PIN_BEAT_WORDS];

    uint16_t trace_valid; // a bit for each source
    uint8_t trace_channel[SONDE_PIN_SOURCES];
    uint8_t trace_class[SONDE_PIN_SOURCES];
    uint8_t trace_id[SONDE_PIN_SOURCES];
    uint8_t trace_length[SONDE_PIN_SOURCES];
    // Word w of source s is at s * TRACE_PAYLOAD_WORDS + w.
    uint32_t trace_payload[SONDE_PIN_SOURCES * SONDE_PIN_PAYLOAD_WORDS];

    // Packed as in the RTL: use sonde_line and sonde_set_line. It comes last so that a copy can
    // stop at the words in use. The spare word lets a line be read as two whole words.
    uint32_t event_lines[SONDE_PIN_LINE_WORDS + 1];
};

struct sonde_outputs {
    uint64_t time_out;
    uint64_t m_axi_awaddr, m_axi_araddr;
    uint32_t m_axi_wdata[SONDE_PIN_BEAT_WORDS];
    uint32_t s_axil_rdata;
    uint16_t m_axi_awid, m_axi_arid, m_axi_wstrb;
    uint16_t trace_ready; // a bit for each source

    bool s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
    uint8_t s_axil_bresp, s_axil_rresp;

    bool m_axi_awvalid, m_axi_awlock;
    uint8_t m_axi_awlen, m_axi_awsize, m_axi_awburst, m_axi_awcache, m_axi_awprot, m_axi_awqos;
    bool m_axi_wvalid, m_axi_wlast, m_axi_bready;
    bool m_axi_arvalid, m_axi_arlock;
    uint8_t m_axi_arlen, m_axi_arsize, m_axi_arburst, m_axi_arcache, m_axi_arprot, m_axi_arqos;
    bool m_axi_rready;

    bool trigger_out, idle, irq;
    uint8_t fifo_irq; // a bit for each injection FIFO
};

// The value of an event line. Counter c owns the lines from c * EVENTS_PER_COUNTER on.
static inline unsigned sonde_line(const struct sonde_inputs *in, unsigned inc_width,
                                  unsigned line) {
    const uint32_t *word = &in->event_lines[line * inc_width / 32];
    uint64_t pair = word[0] | (uint64_t)word[1] << 32;
    return (unsigned)(pair >> (line * inc_width % 32)) & ((1U << inc_width) - 1);
}

static inline void sonde_set_line(struct sonde_inputs *in, unsigned inc_width, unsigned line,
                                  unsigned value) {
    uint32_t *word = &in->event_lines[line * inc_width / 32];
    uint64_t change = (value ^ sonde_line(in, inc_width, line)) & ((1U << inc_width) - 1);
    change <<= line * inc_width % 32;
    word[0] ^= (uint32_t)change;
    word[1] ^= (uint32_t)(change >> 32);
}

#ifdef __cplusplus
}
#endif
#endif
