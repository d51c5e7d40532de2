#include "wishbone_traffic.h"

#include "tb_bench.h"
#include "tb_cores.h"
#include "tb_random.h"

#include <string.h>

enum { CLASSIC = 0, CONSTANT = 1, INCREMENTING = 2, END_OF_BURST = 7, MOST_REQUESTS = 100 };

void declare_wishbone_bus(const struct sonde_wishbone_bus *bus) {
    TB_INPUT(*bus, wb_cyc, 1);
    TB_INPUT(*bus, wb_stb, 1);
    TB_INPUT(*bus, wb_we, 1);
    TB_INPUT(*bus, wb_cti, 3);
    TB_INPUT(*bus, wb_stall, 1);
    TB_INPUT(*bus, wb_ack, 1);
    TB_INPUT(*bus, wb_err, 1);
}

// Returns the number of bytes that it selects.
static unsigned choose_lanes(const struct wishbone_traffic *traffic) {
    unsigned bytes = 0;
    memset(traffic->sel, 0, 4 * sizeof *traffic->sel);
    for (unsigned lane = 0; lane < traffic->lanes; lane++) {
        uint32_t selected = tb_chance(3, 4);
        traffic->sel[lane / 32] |= selected << lane % 32;
        bytes += selected;
    }
    return bytes;
}

// Signals that mean nothing in this cycle carry noise.
static void withdraw_request(const struct wishbone_traffic *traffic) {
    traffic->bus->wb_stb = !traffic->bus->wb_cyc && tb_chance(1, 2);
    traffic->bus->wb_we = tb_chance(1, 2);
    traffic->bus->wb_cti = (uint8_t)tb_below(8);
    *traffic->address = traffic->choose_address();
    choose_lanes(traffic);
}

static void pass_cycle(struct wishbone_traffic *traffic) {
    traffic->busy_cycles += traffic->bus->wb_cyc;
    tb_wait(1);
}

static void set_answer(struct sonde_wishbone_bus *bus, bool answers) {
    bus->wb_err = answers && tb_chance(1, 10);
    bus->wb_ack = answers && !bus->wb_err;
}

static void finish(const struct wishbone_traffic *traffic,
                   struct wishbone_transaction *transaction) {
    transaction->end = tb_now();
    transaction->failed = !transaction->aborted && traffic->bus->wb_err;
    traffic->listener(transaction);
}

// Returns whether CYC is still high.
static bool abort_classic(struct wishbone_traffic *traffic,
                          struct wishbone_transaction *transaction, bool in_burst) {
    traffic->bus->wb_cyc = !in_burst && tb_chance(1, 2);
    withdraw_request(traffic);
    set_answer(traffic->bus, tb_chance(1, 2));
    transaction->aborted = true;
    traffic->aborted_cycles++;
    finish(traffic, transaction);
    pass_cycle(traffic);
    return traffic->bus->wb_cyc;
}

// Returns whether CYC is still high.
static bool play_classic(struct wishbone_traffic *traffic) {
    struct sonde_wishbone_bus *bus = traffic->bus;
    struct wishbone_transaction transaction = {
        .write = tb_chance(1, 2), .address = traffic->choose_address(), .begin = tb_now()};
    unsigned beats = tb_chance(1, 2) ? 1 : tb_between(2, 8);
    uint8_t more = tb_chance(1, 4) ? CONSTANT : INCREMENTING;
    uint8_t last = beats == 1 && tb_chance(1, 2) ? CLASSIC : END_OF_BURST;
    for (unsigned beat = 0;; beat++) {
        for (; beat > 0 && tb_chance(1, 8); pass_cycle(traffic)) {
            withdraw_request(traffic);
            set_answer(bus, tb_chance(1, 2));
        }
        unsigned bytes = choose_lanes(traffic);
        *traffic->address = beat == 0 ? transaction.address : traffic->choose_address();
        bus->wb_cyc = bus->wb_stb = true;
        bus->wb_we = transaction.write;
        bus->wb_cti = beat + 1 < beats ? more : last;
        for (;; pass_cycle(traffic)) {
            if (tb_now() > transaction.begin && tb_chance(traffic->aborts, 100))
                return abort_classic(traffic, &transaction, beat > 0);
            bus->wb_stall = tb_chance(1, 2);
            set_answer(bus, tb_chance(traffic->answers, 100));
            if (bus->wb_ack || bus->wb_err)
                break;
            traffic->stalled_cycles++;
        }
        transaction.bytes += bytes;
        bool ends = bus->wb_err || beat + 1 == beats;
        if (ends)
            finish(traffic, &transaction);
        pass_cycle(traffic);
        if (ends)
            return true;
    }
}

static void play_pipelined(struct wishbone_traffic *traffic) {
    struct sonde_wishbone_bus *bus = traffic->bus;
    struct wishbone_transaction request[MOST_REQUESTS];
    unsigned total = tb_between(1, tb_chance(1, 8) ? MOST_REQUESTS : 8), sent = 0, answered = 0;
    bool waiting = false;
    bus->wb_cyc = true;
    for (; answered < total; pass_cycle(traffic)) {
        if (!waiting && tb_chance(traffic->aborts, 100))
            break;
        if (!waiting)
            withdraw_request(traffic);
        if (!waiting && sent < total && sent - answered < traffic->most_open && tb_chance(7, 8)) {
            request[sent] = (struct wishbone_transaction){
                .write = bus->wb_we, .address = *traffic->address, .bytes = choose_lanes(traffic)};
            bus->wb_stb = true;
        }
        bus->wb_stall = !tb_chance(traffic->answers, 100) && tb_chance(3, 4);
        waiting = bus->wb_stb && bus->wb_stall;
        if (waiting) {
            request[sent].stalled++;
            traffic->stalled_cycles++;
        } else if (bus->wb_stb) {
            request[sent++].begin = tb_now();
        }
        set_answer(bus, tb_chance(traffic->answers, 100));
        if ((bus->wb_ack || bus->wb_err) && answered < sent)
            finish(traffic, &request[answered++]);
    }
    traffic->aborted_cycles += answered < sent;
    for (; answered < sent; answered++) {
        request[answered].aborted = true;
        finish(traffic, &request[answered]);
    }
}

void play_wishbone_cycle(struct wishbone_traffic *traffic) {
    if (traffic->pipelined)
        play_pipelined(traffic);
    else
        while (play_classic(traffic) && tb_chance(1, 2)) {
        }
    do {
        traffic->bus->wb_cyc = false;
        withdraw_request(traffic);
        set_answer(traffic->bus, tb_chance(1, 2));
        pass_cycle(traffic);
    } while (tb_chance(1, 2));
}
