#include "tb_protocol.h"

#include <stdio.h>

enum { INCR = 1, EXOKAY = 1, PAGE = 4096 };
enum channel { LITE_AW, LITE_W, LITE_B, LITE_AR, LITE_R, AW, W, B, AR, R };

static const char *const channel_names[TB_PROTOCOL_CHANNELS] = {
    "s_axil_aw", "s_axil_w", "s_axil_b", "s_axil_ar", "s_axil_r",
    "m_axi_aw",  "m_axi_w",  "m_axi_b",  "m_axi_ar",  "m_axi_r"};

struct request {
    uint64_t address;
    uint16_t id;
    uint8_t len, size, burst, lock, cache, prot, qos;
};

void tb_protocol_init(struct tb_protocol *checker, const struct sonde_model_params *params) {
    *checker = (struct tb_protocol){.params = params, .after_reset = true};
}

// Keeps the first violation.
static inline void require(struct tb_protocol *c, bool holds, enum channel channel,
                           const char *otherwise) {
    if (!holds && c->message[0] == '\0') {
        snprintf(c->message, sizeof c->message, "%s %s", channel_names[channel], otherwise);
    }
}

// The rules of every channel. Returns whether this is a handshake.
static inline bool transfer(struct tb_protocol *c, enum channel channel, bool valid, bool ready,
                            uint64_t first, uint64_t second, uint64_t third) {
    struct tb_held *held = &c->held[channel];
    if (held->waiting) {
        require(c, valid, channel, "dropped valid before ready");
        require(
            c, held->payload[0] == first && held->payload[1] == second && held->payload[2] == third,
            channel, "changed its payload before ready");
    }
    require(c, !(valid && c->after_reset), channel, "is valid in the cycle after a reset");
    *held = (struct tb_held){valid && !ready, {first, second, third}};
    return valid && ready;
}

// Responses are checked against the handshakes of earlier cycles, so they come first.
static void check_control_port(struct tb_protocol *c, const struct sonde_inputs *in,
                               const struct sonde_outputs *out) {
    if (out->s_axil_bvalid) {
        require(c, c->lite_b < c->lite_aw && c->lite_b < c->lite_w, LITE_B,
                "answers before the address and the data");
        require(c, out->s_axil_bresp != EXOKAY, LITE_B, "answers EXOKAY");
    }
    if (out->s_axil_rvalid) {
        require(c, c->lite_r < c->lite_ar, LITE_R, "answers before the address");
        require(c, out->s_axil_rresp != EXOKAY, LITE_R, "answers EXOKAY");
    }
    c->lite_b +=
        transfer(c, LITE_B, out->s_axil_bvalid, in->s_axil_bready, out->s_axil_bresp, 0, 0);
    c->lite_r += transfer(c, LITE_R, out->s_axil_rvalid, in->s_axil_rready, out->s_axil_rresp,
                          out->s_axil_rdata, 0);
    c->lite_aw += transfer(c, LITE_AW, in->s_axil_awvalid, out->s_axil_awready, in->s_axil_awaddr,
                           in->s_axil_awprot, 0);
    c->lite_w += transfer(c, LITE_W, in->s_axil_wvalid, out->s_axil_wready, in->s_axil_wdata,
                          in->s_axil_wstrb, 0);
    c->lite_ar += transfer(c, LITE_AR, in->s_axil_arvalid, out->s_axil_arready, in->s_axil_araddr,
                           in->s_axil_arprot, 0);
}

static bool check_request(struct tb_protocol *c, enum channel channel, bool valid, bool ready,
                          const struct request *r) {
    if (valid) {
        uint64_t beat = c->params->axi_data_width / 8;
        uint64_t last = r->address + (r->len + 1U) * beat - 1;
        require(c, r->burst == INCR, channel, "is not INCR");
        require(c, 1U << r->size == beat, channel, "is not full width");
        require(c, (r->address & (beat - 1)) == 0, channel, "is not aligned");
        require(c, (r->address ^ last) < PAGE, channel, "crosses 4 KiB");
        require(c, (r->address ^ last) < c->params->axi_max_burst * beat, channel,
                "crosses a multiple of AXI_MAX_BURST beats");
        require(c, r->id == 0, channel, "has an ID other than 0");
        require(c, !r->lock, channel, "is exclusive");
    }
    uint64_t shape = r->id | r->len << 16 | (uint64_t)r->size << 24 | (uint64_t)r->burst << 32;
    uint64_t attributes = r->lock | r->cache << 8 | r->prot << 16 | (uint64_t)r->qos << 24;
    return transfer(c, channel, valid, ready, r->address, shape, attributes);
}

static uint64_t pair(const uint32_t *words) {
    return words[0] | (uint64_t)words[1] << 32;
}

static void check_write_address(struct tb_protocol *c, const struct sonde_inputs *in,
                                const struct sonde_outputs *out) {
    const struct request request = {out->m_axi_awaddr,  out->m_axi_awid,    out->m_axi_awlen,
                                    out->m_axi_awsize,  out->m_axi_awburst, out->m_axi_awlock,
                                    out->m_axi_awcache, out->m_axi_awprot,  out->m_axi_awqos};
    if (check_request(c, AW, out->m_axi_awvalid, in->m_axi_awready, &request)) {
        uint16_t *length = &c->write_length[c->aw % TB_PROTOCOL_BURSTS];
        require(c, c->aw >= c->w || *length == request.len + 1, AW,
                "has not the length of its data");
        require(c, c->aw != c->w || c->w_beats <= request.len, AW,
                "has not the length of its data");
        *length = (uint16_t)(request.len + 1);
        require(c, ++c->aw - c->b <= c->params->axi_max_outstanding, AW,
                "exceeds AXI_MAX_OUTSTANDING");
    }
}

static void check_write_data(struct tb_protocol *c, const struct sonde_inputs *in,
                             const struct sonde_outputs *out) {
    if (transfer(c, W, out->m_axi_wvalid, in->m_axi_wready, pair(out->m_axi_wdata),
                 pair(out->m_axi_wdata + 2), out->m_axi_wstrb << 1 | out->m_axi_wlast)) {
        uint16_t *length = &c->write_length[c->w % TB_PROTOCOL_BURSTS];
        c->w_beats++;
        require(c, out->m_axi_wstrb == (1U << c->params->axi_data_width / 8) - 1, W,
                "has a strobe low");
        require(c, c->w >= c->aw || out->m_axi_wlast == (c->w_beats == *length), W,
                "has last on the wrong beat");
        if (out->m_axi_wlast) {
            *length = (uint16_t)c->w_beats;
            c->w_beats = 0;
            c->w++;
        }
    }
}

static void check_writes(struct tb_protocol *c, const struct sonde_inputs *in,
                         const struct sonde_outputs *out) {
    require(c, !in->m_axi_bvalid || (c->b < c->aw && c->b < c->w), B,
            "answers before the address and the last beat");
    c->b += transfer(c, B, in->m_axi_bvalid, out->m_axi_bready, in->m_axi_bid, in->m_axi_bresp, 0);
    check_write_address(c, in, out);
    check_write_data(c, in, out);
}

static void check_reads(struct tb_protocol *c, const struct sonde_inputs *in,
                        const struct sonde_outputs *out) {
    require(c, !in->m_axi_rvalid || c->r < c->ar, R, "answers before the address");
    if (transfer(c, R, in->m_axi_rvalid, out->m_axi_rready, pair(in->m_axi_rdata),
                 pair(in->m_axi_rdata + 2),
                 in->m_axi_rid << 3 | in->m_axi_rresp << 1 | in->m_axi_rlast)) {
        require(c, in->m_axi_rlast == (++c->r_beats == c->read_length), R,
                "has last on the wrong beat");
        c->r += in->m_axi_rlast;
    }
    const struct request request = {out->m_axi_araddr,  out->m_axi_arid,    out->m_axi_arlen,
                                    out->m_axi_arsize,  out->m_axi_arburst, out->m_axi_arlock,
                                    out->m_axi_arcache, out->m_axi_arprot,  out->m_axi_arqos};
    if (check_request(c, AR, out->m_axi_arvalid, in->m_axi_arready, &request)) {
        require(c, c->ar++ == c->r, AR, "starts a second read in flight");
        c->read_length = request.len + 1U;
        c->r_beats = 0;
    }
}

const char *tb_protocol_check(struct tb_protocol *checker, const struct sonde_inputs *in,
                              const struct sonde_outputs *out) {
    if (!in->aresetn) {
        tb_protocol_init(checker, checker->params);
        return NULL;
    }
    check_control_port(checker, in, out);
    check_writes(checker, in, out);
    check_reads(checker, in, out);
    checker->after_reset = false;
    return checker->message[0] != '\0' ? checker->message : NULL;
}
