// Model of rtl/adapters/sonde_stimulus.v.
#include "sonde_adapters.h"

#include <string.h>

enum { IDLE, ACCEPT, POP, OFFER, RESPOND };
enum { LONGEST = 8, STAGE = 15, BROKEN = 15 };
enum { OKAY = 0, SLVERR = 2, ALL_BYTES = 15 };

static bool offers_stand_in(const struct sonde_stimulus *port) {
    return port->stood_in != port->given_up && port->state != OFFER;
}

void sonde_stimulus_outputs(const struct sonde_stimulus *port, struct sonde_stimulus_outputs *out) {
    *out = (struct sonde_stimulus_outputs){
        .s_axil_awready = port->state == ACCEPT,
        .s_axil_wready = port->state == ACCEPT,
        .s_axil_bvalid = port->state == RESPOND,
        .s_axil_bresp = port->refused ? SLVERR : OKAY,
        .s_axil_arready = !port->rvalid,
        .s_axil_rvalid = port->rvalid,
        .s_axil_rresp = port->read_allowed ? OKAY : SLVERR,
        .s_axil_rdata = port->rdata,
        .source = port->event,
    };
    out->source.trace_valid = port->state == OFFER || offers_stand_in(port);
    if (offers_stand_in(port))
        out->source.trace_length = BROKEN;
}

// A full stack loses its oldest word.
static void push(struct sonde_stimulus *port, uint32_t word) {
    if (port->staged == port->stack_words)
        memmove(port->stack, port->stack + 1, --port->staged * sizeof *port->stack);
    port->stack[port->staged++] = word;
}

static unsigned accept_store(struct sonde_stimulus *port, const struct sonde_stimulus_inputs *in) {
    unsigned length = in->s_axil_awaddr >> 2 & 15;
    port->event = (struct sonde_source_outputs){
        .trace_channel = (uint8_t)(in->s_axil_awaddr >> 18),
        .trace_class = in->s_axil_awaddr >> 14 & 15,
        .trace_id = (uint8_t)(in->s_axil_awaddr >> 6),
        .trace_length = (uint8_t)length,
        .trace_payload = {in->s_axil_wdata},
    };
    port->waited = 0;
    port->refused = in->s_axil_wstrb != 0 && in->s_axil_wstrb != ALL_BYTES;
    if (in->s_axil_wstrb != ALL_BYTES)
        return RESPOND;
    if (length == STAGE) {
        push(port, in->s_axil_wdata);
        return RESPOND;
    }
    if (length < 2 || length > LONGEST)
        return OFFER;
    port->pops_left = length - 1;
    return POP;
}

// Puts the top of the stack in front of the event's words.
static unsigned pop_word(struct sonde_stimulus *port) {
    uint32_t *payload = port->event.trace_payload;
    memmove(payload + 1, payload, (port->trace_payload_words - 1) * sizeof *payload);
    if (port->staged > 0) {
        payload[0] = port->stack[--port->staged];
    } else {
        payload[0] = 0;
        port->event.trace_length = BROKEN;
    }
    return --port->pops_left == 0 ? OFFER : POP;
}

static unsigned offer_event(struct sonde_stimulus *port, bool taken) {
    if (taken)
        return RESPOND;
    if (port->timeout == 0 || port->waited++ < port->timeout)
        return OFFER;
    port->given_up++;
    return RESPOND;
}

static unsigned advance(struct sonde_stimulus *port, const struct sonde_stimulus_inputs *in) {
    switch (port->state) {
    case IDLE:
        return in->s_axil_awvalid && in->s_axil_wvalid ? ACCEPT : IDLE;
    case ACCEPT:
        return accept_store(port, in);
    case POP:
        return pop_word(port);
    case OFFER:
        return offer_event(port, in->trace_ready);
    default:
        return in->s_axil_bready ? IDLE : RESPOND;
    }
}

void sonde_stimulus_step(struct sonde_stimulus *port, const struct sonde_stimulus_inputs *in) {
    if (!port->rvalid && port->timeout > 0) {
        port->read_allowed = in->s_axil_araddr < 8;
        port->rdata = in->s_axil_araddr < 4 ? port->given_up : 0;
    }
    port->rvalid = port->rvalid ? !in->s_axil_rready : in->s_axil_arvalid;
    if (offers_stand_in(port) && in->trace_ready)
        port->stood_in++;
    port->state = advance(port, in);
    if (!in->aresetn) {
        port->state = IDLE;
        port->rvalid = false;
        port->staged = port->given_up = port->stood_in = 0;
    }
}
