#include "board.h"

#include "counting.h"
#include "sonde_blocks.h"
#include "sonde_model.h"
#include "tb_random.h"
#include "tracing.h"
#include "verdict.h"

#include <string.h>

enum { SLVERR = 2 };

struct board board;

static struct sonde_model *model;
static unsigned cycles_a_tick;
static struct {
    uint64_t write_address, read_address;
    unsigned beats_left;
    bool fails;
} bus;

static uint32_t *word_at(uint64_t address) {
    REQUIRE(address - MEMORY_ADDRESS < MEMORY_BYTES, "an access outside the memory");
    return &board.memory[(address - MEMORY_ADDRESS) / 4];
}

static bool draw_failure(uint64_t address) {
    bool is_record = counting_owns(address);
    bool fails = tb_chance(is_record ? board.failing_records : board.failing_packets, 64);
    reached[is_record ? FAILED_RECORDS : FAILED_PACKETS] |= fails;
    return fails;
}

static void take_beat(void) {
    for (unsigned i = 0; i < plan.params.axi_data_width / 32; i++, bus.write_address += 4) {
        if (!(board.out.m_axi_wstrb >> 4 * i & 1))
            continue;
        if (counting_owns(bus.write_address))
            counters_see_write(board.out.m_axi_wdata[i]);
        else
            tracing_see_write();
        if (!bus.fails)
            *word_at(bus.write_address) = board.out.m_axi_wdata[i];
    }
}

// One burst at a time.
static void serve_writes(struct sonde_inputs *in, const struct sonde_outputs *out) {
    if (in->m_axi_bvalid && out->m_axi_bready) {
        in->m_axi_bvalid = false;
    } else if (in->m_axi_awready && out->m_axi_awvalid) {
        bus.write_address = out->m_axi_awaddr;
        bus.fails = draw_failure(out->m_axi_awaddr);
        in->m_axi_bid = out->m_axi_awid;
        in->m_axi_bresp = bus.fails ? SLVERR : 0;
        in->m_axi_wready = true;
    } else if (in->m_axi_wready && out->m_axi_wvalid) {
        take_beat();
        in->m_axi_bvalid = out->m_axi_wlast;
        in->m_axi_wready = !out->m_axi_wlast;
    }
    in->m_axi_awready = !in->m_axi_wready && !in->m_axi_bvalid && board.cycle >= board.busy_until;
}

static void serve_reads(struct sonde_inputs *in, const struct sonde_outputs *out) {
    unsigned beat_bytes = plan.params.axi_data_width / 8;
    if (in->m_axi_arready && out->m_axi_arvalid) {
        bus.read_address = out->m_axi_araddr;
        bus.beats_left = out->m_axi_arlen + 1U;
        in->m_axi_rid = out->m_axi_arid;
    } else if (in->m_axi_rvalid && out->m_axi_rready) {
        bus.read_address += beat_bytes;
        bus.beats_left--;
    }
    in->m_axi_rvalid = bus.beats_left != 0;
    in->m_axi_arready = bus.beats_left == 0;
    in->m_axi_rlast = bus.beats_left == 1;
    if (in->m_axi_rvalid)
        memcpy(in->m_axi_rdata, word_at(bus.read_address), beat_bytes);
}

static void run_cycle(void) {
    REQUIRE(board.cycle < MAX_CYCLES, "the run does not end");
    sonde_model_outputs(model, &board.out);
    if (plan.params.external_time && board.cycle % cycles_a_tick == 0)
        board.in.time_in++;
    board.time[board.cycle] = plan.params.external_time ? board.in.time_in : board.out.time_out;
    counters_drive();
    tracing_drive();
    sonde_model_step(model, &board.in);

    // A slow timebase does not tell a snapshot's cycle, and no pin does. The bank does, a cycle
    // late.
    const struct sonde_block_outputs *blocks = sonde_model_blocks(model);
    if (blocks->bank.snap_taken && !blocks->dma.snap_load)
        counters_see_snapshot(board.cycle - 1);
    serve_writes(&board.in, &board.out);
    serve_reads(&board.in, &board.out);
    board.cycle++;
}

void board_run(unsigned cycles) {
    while (cycles--)
        run_cycle();
}

static uint32_t access_register(uint32_t offset, bool writes, uint32_t value) {
    struct sonde_inputs *in = &board.in;
    const struct sonde_outputs *out = &board.out;
    in->s_axil_awaddr = in->s_axil_araddr = offset;
    in->s_axil_wdata = value;
    in->s_axil_awvalid = in->s_axil_wvalid = writes;
    in->s_axil_arvalid = !writes;
    do {
        run_cycle();
        in->s_axil_awvalid &= !out->s_axil_awready;
        in->s_axil_wvalid &= !out->s_axil_wready;
        in->s_axil_arvalid &= !out->s_axil_arready;
    } while (!out->s_axil_bvalid && !out->s_axil_rvalid);
    REQUIRE((writes ? out->s_axil_bresp : out->s_axil_rresp) == 0,
            "the control port refused an access to 0x%x", (unsigned)offset);
    return out->s_axil_rdata;
}

static uint32_t read_register(void *unused, uint32_t offset) {
    (void)unused;
    return access_register(offset, false, 0);
}

static void write_register(void *unused, uint32_t offset, uint32_t value) {
    (void)unused;
    access_register(offset, true, value);
}

void board_power_on(void) {
    static const struct sonde_platform platform = {.register_read = read_register,
                                                   .register_write = write_register};
    model = sonde_model_create(&plan.params);
    REQUIRE(model, "the model refuses its parameters");
    memset(board.memory, 0, sizeof board.memory);
    memset(&bus, 0, sizeof bus);
    board.cycle = board.busy_until = board.failing_records = board.failing_packets = 0;
    board.in =
        (struct sonde_inputs){.s_axil_bready = true, .s_axil_rready = true, .s_axil_wstrb = 0xF};
    sonde_model_step(model, &board.in);
    sonde_model_step(model, &board.in);
    board.in.aresetn = true;

    // A shared timebase is older than the run. Some runs pass a carry out of its low word.
    cycles_a_tick = tb_between(2, 4U << tb_below(10));
    if (plan.params.external_time && tb_chance(1, 2))
        board.in.time_in = (1ULL << 32) - tb_below(4000 / cycles_a_tick + 2);

    MUST(sonde_init(&board.sonde, &platform));
    MUST(sonde_window_set(&board.sonde, MEMORY_ADDRESS, MEMORY_BYTES));
    MUST(sonde_choose_format(&board.sonde, plan.format));
}

void board_power_off(void) {
    sonde_model_destroy(model);
}
