// The slave's AR and R channels.
#include "tb_parts.h"

#include <string.h>

enum { QUEUE = 4 };

struct read {
    struct tb_burst burst;
    uint64_t due;
    unsigned sent;
    bool early; // memory was read when the address arrived, not as each beat leaves
    uint8_t data[TB_MAX_BURST_BYTES];
};

static struct read queue[QUEUE];
static uint64_t addressed, answered;
static bool responding;

static void fetch_beat(struct read *read, unsigned beat) {
    size_t size = read->burst.beat_bytes;
    memcpy(read->data + beat * size, tb_memory_at(read->burst.address + beat * size, size), size);
}

static void take_address(const struct sonde_outputs *out) {
    struct read *read = &queue[addressed++ % QUEUE];
    read->burst = (struct tb_burst){.address = out->m_axi_araddr,
                                    .beats = out->m_axi_arlen + 1U,
                                    .beat_bytes = tb_params()->axi_data_width / 8,
                                    .id = out->m_axi_arid};
    tb_memory_admit(&read->burst, TB_READS);
    read->due = tb_now() + 1 + tb_memory_latency();
    read->sent = 0;
    read->early = !read->burst.forbidden && tb_chance(1, 2);
    for (unsigned beat = 0; read->early && beat < read->burst.beats; beat++) {
        fetch_beat(read, beat);
    }
    tb_totals.read_bursts++;
    tb_totals.reads_in_flight++;
}

void tb_reads_see(const struct tb_pins *pins) {
    if (pins->in->m_axi_rvalid && pins->out->m_axi_rready) {
        struct read *read = &queue[answered % QUEUE];
        responding = false;
        tb_totals.read_beats++;
        if (++read->sent == read->burst.beats) {
            tb_totals.read_errors += read->burst.response != TB_OKAY;
            tb_totals.reads_in_flight--;
            answered++;
        }
    }
    if (pins->out->m_axi_arvalid && pins->in->m_axi_arready) {
        take_address(pins->out);
    }
}

static void offer_beat(struct sonde_inputs *in, struct read *read) {
    const struct tb_burst *burst = &read->burst;
    size_t size = burst->beat_bytes;
    uint64_t address = burst->address + read->sent * size;
    bool fails = burst->response != TB_OKAY && address <= burst->fail_last &&
                 burst->fail_from <= address + (size - 1);
    if (fails) {
        tb_random_fill(in->m_axi_rdata, size);
    } else {
        if (!read->early) {
            fetch_beat(read, read->sent);
        }
        memcpy(in->m_axi_rdata, read->data + read->sent * size, size);
    }
    in->m_axi_rid = burst->id;
    in->m_axi_rresp = (uint8_t)(fails ? burst->response : TB_OKAY);
    in->m_axi_rlast = read->sent + 1 == burst->beats;
}

void tb_reads_drive(struct sonde_inputs *in, unsigned stalled) {
    in->m_axi_arready = !(stalled & TB_AR) && addressed - answered < QUEUE;
    struct read *read = &queue[answered % QUEUE];
    if (!responding && answered < addressed && read->due <= tb_now() && !(stalled & TB_R)) {
        responding = true;
        offer_beat(in, read);
    } else if (!responding && in->m_axi_rvalid) {
        tb_random_fill(in->m_axi_rdata, tb_params()->axi_data_width / 8);
        in->m_axi_rresp = (uint8_t)tb_below(4);
        in->m_axi_rlast = tb_chance(1, 2);
    }
    in->m_axi_rvalid = responding;
}

void tb_reads_reset(struct sonde_inputs *in) {
    addressed = answered = 0;
    tb_totals.reads_in_flight = 0;
    responding = in->m_axi_rvalid = false;
}
