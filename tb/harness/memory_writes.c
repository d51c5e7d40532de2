// The slave's AW, W and B channels. Data may arrive before its address.
#include "tb_parts.h"

#include <string.h>

enum { QUEUE = 128, MAX_BEATS = 256 };

enum damage { NOTHING_WRITTEN, ALL_WRITTEN, SOME_BEATS, SOME_BYTES, DAMAGES };

struct write {
    struct tb_burst burst;
    enum damage damage;
    // It overlaps an earlier write in flight, which AXI forbids it to pass.
    bool ordered;
    uint64_t due;
    unsigned received;
    // The beats that have arrived and are not visible yet.
    unsigned hidden_count;
    uint8_t hidden[MAX_BEATS];
    uint16_t strobes[MAX_BEATS];
    uint8_t data[TB_MAX_BURST_BYTES];
};

static struct write queue[QUEUE];
// Counts of bursts whose address has arrived, whose data has all arrived, and that are answered.
static uint64_t addressed, filled, answered;
static bool both_offered, responding;

static struct write *at(uint64_t count) {
    return &queue[count % QUEUE];
}

static void show_beat(struct write *write, unsigned index) {
    unsigned beat = write->hidden[index];
    write->hidden[index] = write->hidden[--write->hidden_count];
    unsigned size = write->burst.beat_bytes;
    unsigned strobes = write->strobes[beat];
    if (write->damage == NOTHING_WRITTEN || (write->damage == SOME_BEATS && tb_chance(1, 2))) {
        return;
    }
    strobes &= write->damage == SOME_BYTES ? (unsigned)tb_random() : ~0U;
    size_t offset = (size_t)beat * size;
    uint8_t *to = tb_memory_at(write->burst.address + offset, size);
    if (strobes == (1U << size) - 1) {
        memcpy(to, write->data + offset, size);
        return;
    }
    for (unsigned i = 0; i < size; i++) {
        to[i] = strobes >> i & 1 ? write->data[offset + i] : to[i];
    }
}

static void show_all(struct write *write) {
    while (write->hidden_count > 0) {
        show_beat(write, write->hidden_count - 1);
    }
}

static void show_a_random_beat(void) {
    struct write *write = at(answered + tb_below((uint32_t)(addressed - answered)));
    if (write->hidden_count > 0 && !write->ordered) {
        show_beat(write, tb_below(write->hidden_count));
    }
}

// After the address, or a beat, of a burst whose address is known.
static void progress(uint64_t count) {
    struct write *write = at(count);
    if (!tb_memory_profile()->posts_writes && !write->ordered) {
        show_all(write);
    }
    if (count < filled) {
        write->due = tb_now() + 1 + tb_memory_latency();
    }
}

static bool overlap(const struct tb_burst *a, const struct tb_burst *b) {
    return a->address - b->address < (uint64_t)b->beats * b->beat_bytes ||
           b->address - a->address < (uint64_t)a->beats * a->beat_bytes;
}

static void take_address(const struct sonde_outputs *out) {
    struct write *write = at(addressed);
    write->burst = (struct tb_burst){.address = out->m_axi_awaddr,
                                     .beats = out->m_axi_awlen + 1U,
                                     .beat_bytes = tb_params()->axi_data_width / 8,
                                     .id = out->m_axi_awid};
    tb_memory_admit(&write->burst, TB_WRITES);
    write->damage = write->burst.response == TB_OKAY ? ALL_WRITTEN
                    : write->burst.forbidden         ? NOTHING_WRITTEN
                                                     : (enum damage)tb_below(DAMAGES);
    write->ordered = false;
    for (uint64_t earlier = answered; earlier < addressed; earlier++) {
        write->ordered |= overlap(&at(earlier)->burst, &write->burst);
    }
    tb_totals.write_bursts++;
    tb_totals.writes_in_flight++;
    progress(addressed++);
}

static void take_beat(const struct sonde_outputs *out) {
    uint64_t count = filled;
    struct write *write = at(count);
    CHECK_MSG(write->received < MAX_BEATS, "a write burst has no last beat");
    size_t size = tb_params()->axi_data_width / 8;
    memcpy(write->data + write->received * size, out->m_axi_wdata, size);
    write->strobes[write->received] = out->m_axi_wstrb;
    write->hidden[write->hidden_count++] = (uint8_t)write->received++;
    filled += out->m_axi_wlast;
    tb_totals.write_beats++;
    if (count < addressed) {
        progress(count);
    }
}

void tb_writes_see(const struct tb_pins *pins) {
    const struct sonde_inputs *in = pins->in;
    const struct sonde_outputs *out = pins->out;
    both_offered =
        out->m_axi_awvalid && !in->m_axi_awready && out->m_axi_wvalid && !in->m_axi_wready;
    if (in->m_axi_bvalid && out->m_axi_bready) {
        tb_totals.write_errors += in->m_axi_bresp != TB_OKAY;
        tb_totals.writes_in_flight--;
        at(answered++)->received = 0;
        responding = false;
    }
    if (out->m_axi_awvalid && in->m_axi_awready) {
        take_address(out);
    }
    if (out->m_axi_wvalid && in->m_axi_wready) {
        take_beat(out);
    }
    if (addressed > answered && tb_memory_profile()->posts_writes && tb_chance(1, 2)) {
        show_a_random_beat();
    }
}

static void drive_readies(struct sonde_inputs *in, unsigned stalled) {
    bool address = !(stalled & TB_AW) && addressed - answered < QUEUE - 1;
    bool data = !(stalled & TB_W) && filled - answered < QUEUE - 1;
    if (tb_memory_profile()->waits_for_both) {
        if (addressed > filled) {
            address = false;
        } else if (at(addressed)->received > 0) {
            data = false;
        } else {
            address = data = address && data && both_offered;
        }
    }
    in->m_axi_awready = address;
    in->m_axi_wready = data;
}

void tb_writes_drive(struct sonde_inputs *in, unsigned stalled) {
    drive_readies(in, stalled);
    struct write *write = at(answered);
    if (!responding && answered < addressed && answered < filled && write->due <= tb_now() &&
        !(stalled & TB_B)) {
        show_all(write);
        responding = true;
        in->m_axi_bid = write->burst.id;
        in->m_axi_bresp = (uint8_t)write->burst.response;
    } else if (!responding && in->m_axi_bvalid) {
        in->m_axi_bresp = (uint8_t)tb_below(4);
    }
    in->m_axi_bvalid = responding;
}

// What is still hidden is lost.
void tb_writes_reset(struct sonde_inputs *in) {
    for (unsigned i = 0; i < QUEUE; i++) {
        queue[i].received = queue[i].hidden_count = 0;
    }
    addressed = filled = answered = 0;
    tb_totals.writes_in_flight = 0;
    both_offered = responding = in->m_axi_bvalid = false;
}
