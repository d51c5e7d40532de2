// Model of rtl/adapters/sonde_stimulus.v.
#include "sonde_adapters.h"

#include <string.h>

enum { IDLE, ACCEPT, POP, OFFER, RESPOND };
enum { LONGEST = 8, STAGE = 15, BROKEN = 15 };
enum { OKAY = 0, SLVERR = 2 };

void sonde_stimulus_outputs(const struct sonde_stimulus *port, struct sonde_stimulus_outputs *out) {
    *out = (struct sonde_stimulus_outputs){
        .s_axil_awready = port->state == ACCEPT,
        .s_axil_wready = port->state == ACCEPT,
        .s_axil_bvalid = port->state == RESPOND,
        .s_axil_bresp = port->refused ? SLVERR : OKAY,
        .s_axil_arready = !port->rvalid,
        .s_axil_rvalid = port->rvalid,
        .s_axil_rresp = SLVERR,
        .source = port->event,
    };
    out->source.trace_valid = port->state == OFFER;
}

static void push(struct sonde_stimulus *port, uint32_t word) {
    port->stack[port->top] = word;
    port->top = (port->top + 1) % port->stack_words;
    if (port->staged < port->stack_words)
        port->staged++;
}

static void pop(struct sonde_stimulus *port) {
    if (port->staged == 0) {
        port->event.trace_length = BROKEN;
        return;
    }
    port->top = (port->top + port->stack_words - 1) % port->stack_words;
    port->staged--;
    port->popped = port->stack[port->top];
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
    port->pops_left = length - 1;
    port->refused = in->s_axil_wstrb != 15;
    if (port->refused)
        return RESPOND;
    if (length == STAGE) {
        push(port, in->s_axil_wdata);
        return RESPOND;
    }
    return length > 1 && length <= LONGEST ? POP : OFFER;
}

static unsigned take_popped_word(struct sonde_stimulus *port) {
    uint32_t *payload = port->event.trace_payload;
    memmove(payload + 1, payload, (port->trace_payload_words - 1) * sizeof *payload);
    payload[0] = port->event.trace_length == BROKEN ? 0 : port->popped;
    return --port->pops_left == 0 ? OFFER : POP;
}

static unsigned advance(struct sonde_stimulus *port, const struct sonde_stimulus_inputs *in) {
    switch (port->state) {
    case IDLE:
        return in->s_axil_awvalid && in->s_axil_wvalid ? ACCEPT : IDLE;
    case ACCEPT:
        return accept_store(port, in);
    case POP:
        return take_popped_word(port);
    case OFFER:
        return in->trace_ready ? RESPOND : OFFER;
    default:
        return in->s_axil_bready ? IDLE : RESPOND;
    }
}

void sonde_stimulus_step(struct sonde_stimulus *port, const struct sonde_stimulus_inputs *in) {
    port->rvalid = port->rvalid ? !in->s_axil_rready : in->s_axil_arvalid;
    port->state = advance(port, in);
    if (port->state == POP)
        pop(port);
    if (!in->aresetn) {
        port->state = IDLE;
        port->rvalid = false;
        port->top = port->staged = 0;
    }
}
