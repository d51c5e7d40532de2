// Turns the control port's pins into accesses, each with the cycles in which it may have acted.
#include "sb.h"

#include <stdlib.h>

struct transfer {
    uint32_t value;
    bool empty;           // write data without strobes, which does nothing
    uint64_t cycle, time; // when its valid rose
};

struct channel {
    struct sb_queue unanswered;
    bool held; // valid was high and not taken in the cycle before
};

struct sb_control {
    struct channel aw, w, ar;
    bool b_held, r_held;
    uint64_t answered; // the port serves one access at a time, so none acts before this cycle
    struct sb_access write;
};

void sb_control_open(struct scoreboard *sb) {
    struct sb_control *port = sb->control = sb_allocate(1, sizeof *port);
    port->aw.unanswered = port->w.unanswered = port->ar.unanswered = SB_QUEUE_OF(struct transfer);
}

void sb_control_close(struct scoreboard *sb) {
    sb_queue_free(&sb->control->aw.unanswered);
    sb_queue_free(&sb->control->w.unanswered);
    sb_queue_free(&sb->control->ar.unanswered);
    free(sb->control);
}

static bool begins(bool *held, bool valid, bool ready) {
    bool fresh = valid && !*held;
    *held = valid && !ready;
    return fresh;
}

static void watch(struct scoreboard *sb, struct channel *channel, bool valid, bool ready,
                  uint32_t value, bool empty) {
    if (begins(&channel->held, valid, ready)) {
        *(struct transfer *)sb_queue_push(&channel->unanswered) =
            (struct transfer){value, empty, sb->cycle, sb->time};
    }
}

static void find_write(struct scoreboard *sb) {
    struct sb_control *port = sb->control;
    if (sb_queue_empty(&port->aw.unanswered) || sb_queue_empty(&port->w.unanswered)) {
        return;
    }
    const struct transfer *address = sb_queue_pop(&port->aw.unanswered);
    const struct transfer *data = sb_queue_pop(&port->w.unanswered);
    // Without strobes it is as good as a write to a read-only register.
    port->write = (struct sb_access){.write = true,
                                     .address = data->empty ? SONDE_ID : address->value & ~3U,
                                     .data = data->value,
                                     .span = {sb->cycle, SB_NEVER},
                                     .time = sb->time};
    sb->writing = &port->write;
}

static void answer(struct scoreboard *sb, struct sb_access access, unsigned response) {
    access.span.first = sb_max(access.span.first, sb->control->answered);
    access.span.last = sb->control->answered = sb->cycle;
    if (response == 0) {
        sb_access(sb, &access);
    }
}

void sb_control_cycle(struct scoreboard *sb, const struct tb_pins *pins) {
    struct sb_control *port = sb->control;
    const struct sonde_inputs *in = pins->in;
    const struct sonde_outputs *out = pins->out;
    watch(sb, &port->aw, in->s_axil_awvalid, out->s_axil_awready, in->s_axil_awaddr, false);
    watch(sb, &port->w, in->s_axil_wvalid, out->s_axil_wready, in->s_axil_wdata,
          in->s_axil_wstrb == 0);
    watch(sb, &port->ar, in->s_axil_arvalid, out->s_axil_arready, in->s_axil_araddr, false);

    if (begins(&port->b_held, out->s_axil_bvalid, in->s_axil_bready)) {
        SB_REQUIRE(sb->writing != NULL, "a write response without a request");
        sb->writing = NULL;
        answer(sb, port->write, out->s_axil_bresp);
    }
    if (begins(&port->r_held, out->s_axil_rvalid, in->s_axil_rready)) {
        SB_REQUIRE(!sb_queue_empty(&port->ar.unanswered), "a read response without a request");
        const struct transfer *request = sb_queue_pop(&port->ar.unanswered);
        struct sb_access read = {.address = request->value & ~3U,
                                 .data = out->s_axil_rdata,
                                 .span = {request->cycle, SB_NEVER},
                                 .time = request->time};
        answer(sb, read, out->s_axil_rresp);
    }
    if (sb->writing == NULL) {
        find_write(sb);
    }
    if (sb->writing != NULL) {
        sb->stirred = sb->cycle;
    }
}

uint64_t sb_control_settled(const struct scoreboard *sb) {
    const struct transfer *read = sb_queue_oldest(&sb->control->ar.unanswered);
    uint64_t cycle = sb->cycle;
    if (read != NULL) {
        cycle = sb_min(cycle, read->cycle);
    }
    if (sb->writing != NULL) {
        cycle = sb_min(cycle, sb->writing->span.first);
    }
    return cycle;
}
