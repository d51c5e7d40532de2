// Model of rtl/adapters/sonde_wishbone_master.v.
#include "sonde_wishbone_adapters.h"

#include <string.h>

enum { IDLE, ACCEPT, GATHER, PLAN, BUS, FETCH, HAND_ON, RESPOND };
enum { OKAY = 0, SLVERR = 2, DECERR = 3, INCREMENTING = 2, END_OF_BURST = 7 };

static unsigned beat_bytes(const struct sonde_wishbone_master *master) {
    return master->data_width / 8;
}

// Beats from the piece's address to the next multiple of BURST_BEATS.
static unsigned room(const struct sonde_wishbone_master *master) {
    return master->burst_beats -
           (unsigned)(master->piece.address / beat_bytes(master) % master->burst_beats);
}

void sonde_wishbone_master_outputs(const struct sonde_wishbone_master *master,
                                   struct sonde_wishbone_master_outputs *out) {
    unsigned beats = master->piece.beats, taken = master->piece.taken;
    *out = (struct sonde_wishbone_master_outputs){
        .s_axi_awready = master->state == ACCEPT && master->writing,
        .s_axi_wready = master->state == GATHER,
        .s_axi_bvalid = master->state == RESPOND,
        .s_axi_bresp = (uint8_t)master->response,
        .s_axi_arready = master->state == ACCEPT && !master->writing,
        .s_axi_rvalid = master->state == HAND_ON,
        .s_axi_rresp = (uint8_t)master->response,
        .s_axi_rlast = master->piece.final && master->piece.handed_on + 1 == beats,
        .m_wb_cyc = master->cyc,
        .m_wb_stb = master->cyc && taken < beats,
        .m_wb_we = master->writing,
        .m_wb_adr = master->piece.address + (uint64_t)taken * beat_bytes(master),
        .m_wb_sel = (uint16_t)((1U << beat_bytes(master)) - 1),
        .m_wb_cti = taken + 1 == beats ? END_OF_BURST : INCREMENTING,
    };
    if (out->s_axi_rvalid)
        memcpy(out->s_axi_rdata, master->piece.data[master->piece.handed_on], beat_bytes(master));
    if (out->m_wb_stb)
        memcpy(out->m_wb_dat_w, master->piece.data[taken], beat_bytes(master));
}

static void begin_piece(struct sonde_wishbone_master *master, uint64_t address) {
    master->piece.address = address;
    master->piece.beats = master->piece.taken = 0;
    master->piece.answered = master->piece.handed_on = 0;
    master->state = master->writing ? GATHER : PLAN;
    if (!master->writing) {
        master->piece.final = master->reads_left <= room(master);
        master->piece.beats = master->piece.final ? master->reads_left : room(master);
        master->reads_left -= master->piece.beats;
        memset(master->piece.data, 0, master->piece.beats * sizeof master->piece.data[0]);
    }
}

static void end_piece(struct sonde_wishbone_master *master) {
    if (master->piece.final)
        master->state = master->writing ? RESPOND : IDLE;
    else
        begin_piece(master,
                    master->piece.address + (uint64_t)master->piece.beats * beat_bytes(master));
}

// Off the bus, after a failure, a beat passes in each cycle.
static void step_bus(struct sonde_wishbone_master *master,
                     const struct sonde_wishbone_master_inputs *in) {
    bool on_bus = master->cyc;
    bool taken = !on_bus || (master->pipelined ? !in->m_wb_stall : in->m_wb_ack);
    if (taken && master->piece.taken < master->piece.beats)
        master->piece.taken++;
    if (on_bus && in->m_wb_ack && !master->writing)
        memcpy(master->piece.data[master->piece.answered], in->m_wb_dat_r, beat_bytes(master));
    master->piece.answered += !on_bus || in->m_wb_ack;

    master->silent = in->m_wb_ack ? 0 : master->silent + 1;
    bool timed_out = master->timeout > 0 && master->silent == master->timeout;
    if (on_bus && (in->m_wb_err || timed_out)) {
        master->response = in->m_wb_err ? SLVERR : DECERR;
        master->cyc = false;
    }
    if (master->piece.answered == master->piece.beats) {
        master->cyc = false;
        if (master->writing)
            end_piece(master);
        else
            master->state = FETCH;
    }
}

void sonde_wishbone_master_step(struct sonde_wishbone_master *master,
                                const struct sonde_wishbone_master_inputs *in) {
    if (master->cyc)
        master->resting = master->pause;
    else if (master->resting > 0)
        master->resting--;

    switch (master->state) {
    case IDLE:
        if (in->s_axi_awvalid || in->s_axi_arvalid) {
            bool both = in->s_axi_awvalid && in->s_axi_arvalid;
            master->writing = both ? !master->writing : in->s_axi_awvalid;
            master->state = ACCEPT;
        }
        break;
    case ACCEPT:
        master->response = OKAY;
        master->reads_left = in->s_axi_arlen + 1U;
        begin_piece(master, master->writing ? in->s_axi_awaddr : in->s_axi_araddr);
        break;
    case GATHER:
        if (in->s_axi_wvalid) {
            memcpy(master->piece.data[master->piece.beats++], in->s_axi_wdata, beat_bytes(master));
            master->piece.final = in->s_axi_wlast;
            if (in->s_axi_wlast || master->piece.beats == room(master))
                master->state = PLAN;
        }
        break;
    case PLAN:
        if (master->resting == 0) {
            master->cyc = master->response == OKAY;
            master->silent = 0;
            master->state = BUS;
        }
        break;
    case BUS:
        step_bus(master, in);
        break;
    case FETCH:
        master->state = HAND_ON;
        break;
    case HAND_ON:
        if (in->s_axi_rready && ++master->piece.handed_on == master->piece.beats)
            end_piece(master);
        break;
    default:
        if (in->s_axi_bready)
            master->state = IDLE;
    }

    if (!in->aresetn) {
        master->state = IDLE;
        master->writing = master->cyc = false;
        master->resting = 0;
    }
}
