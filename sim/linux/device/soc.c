#include "device.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLER_SOURCE = 1, SAMPLER_CLASS = 1, SAMPLER_PERIOD_BITS = 16 };
// What a core would spend between two accesses. It also lets `irq` follow a write.
enum { CYCLES_AFTER_ACCESS = 8 };

static void connect_sampler(struct soc *soc) {
    const struct sonde_source_outputs *source = &soc->sampler_out.source;
    struct sonde_inputs *in = &soc->in;
    soc->sampler_in.aresetn = in->aresetn;
    soc->sampler_in.retire_valid = soc->workload.retires;
    soc->sampler_in.retire_pc = soc->workload.pc;
    soc->sampler_in.trace_ready = soc->out.trace_ready >> SAMPLER_SOURCE & 1;
    if (soc->params.trace_sources <= SAMPLER_SOURCE)
        return;
    in->trace_valid = (uint16_t)((in->trace_valid & 1) | source->trace_valid << SAMPLER_SOURCE);
    in->trace_class[SAMPLER_SOURCE] = source->trace_class;
    in->trace_id[SAMPLER_SOURCE] = source->trace_id;
    in->trace_length[SAMPLER_SOURCE] = source->trace_length;
    in->trace_payload[(size_t)SAMPLER_SOURCE * soc->params.trace_payload_words] =
        source->trace_payload[0];
}

static void run_cycle(struct soc *soc, bool is_working) {
    sonde_model_outputs(soc->model, &soc->out);
    sonde_pc_sampler_outputs(&soc->sampler, &soc->sampler_out);
    workload_step(&soc->workload, is_working, &soc->params, &soc->in);
    connect_sampler(soc);
    sonde_model_step(soc->model, &soc->in);
    sonde_pc_sampler_step(&soc->sampler, &soc->sampler_in);
    if (soc->in.aresetn)
        guest_memory_step(&soc->memory, &soc->in, &soc->out);
}

static void run(struct soc *soc, uint32_t cycles, bool is_working) {
    while (cycles--)
        run_cycle(soc, is_working);
}

static unsigned parameter(const char *list, const char *name) {
    for (const char *at = list; (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ' ') && at[strlen(name)] == '=')
            return (unsigned)strtoul(at + strlen(name) + 1, NULL, 10);
    die("the build \"%s\" has no %s", list, name);
}

void soc_build(struct soc *soc, unsigned number) {
    if (number >= soc->build_count)
        die("there is no build %u", number);
#define READ_PARAMETER(name, field) soc->params.field = parameter(soc->builds[number], #name);
    SONDE_FOR_EACH_RTL_PARAM(READ_PARAMETER)
#undef READ_PARAMETER
    if (soc->model)
        sonde_model_destroy(soc->model);
    if (!(soc->model = sonde_model_create(&soc->params)))
        die("the model refuses the build \"%s\"", soc->builds[number]);
    soc->memory.beat_bytes = soc->params.axi_data_width / 8;
    soc->sampler = (struct sonde_pc_sampler){
        .lines = 1, .period_bits = SAMPLER_PERIOD_BITS, .event_class = SAMPLER_CLASS};
    soc->in = (struct sonde_inputs){.s_axil_wstrb = 0xF, .s_axil_bready = 1, .s_axil_rready = 1};
    soc->sampler_in = (struct sonde_pc_sampler_inputs){
        .s_axil_wstrb = 0xF, .s_axil_bready = 1, .s_axil_rready = 1};
    run(soc, 2, false);
    soc->in.aresetn = true;
}

// One access to an AXI4-Lite port. The pins of Sonde and of the sampler have the same names.
#define ACCESS(in, out)                                                                            \
    (in).s_axil_araddr = (in).s_axil_awaddr = offset;                                              \
    (in).s_axil_wdata = value;                                                                     \
    (in).s_axil_arvalid = !is_write;                                                               \
    (in).s_axil_awvalid = (in).s_axil_wvalid = is_write;                                           \
    do {                                                                                           \
        run_cycle(soc, false);                                                                     \
        (in).s_axil_arvalid &= !(out).s_axil_arready;                                              \
        (in).s_axil_awvalid &= !(out).s_axil_awready;                                              \
        (in).s_axil_wvalid &= !(out).s_axil_wready;                                                \
    } while (!(out).s_axil_rvalid && !(out).s_axil_bvalid);                                        \
    soc->refused += (is_write ? (out).s_axil_bresp : (out).s_axil_rresp) != 0;                     \
    value = (out).s_axil_rdata

static uint32_t access_port(struct soc *soc, uint32_t offset, bool is_write, uint32_t value) {
    if (offset < BOARD_CONTROL_BYTES) {
        ACCESS(soc->in, soc->out);
    } else {
        offset -= BOARD_SAMPLER;
        ACCESS(soc->sampler_in, soc->sampler_out);
    }
    run(soc, CYCLES_AFTER_ACCESS, false);
    return value;
}

static bool is_port(unsigned bar, uint32_t offset) {
    return offset <
           (bar == BOARD_BAR_SOC ? BOARD_SAMPLER + BOARD_SAMPLER_BYTES : BOARD_CONTROL_BYTES);
}

uint32_t soc_read(struct soc *soc, unsigned bar, uint32_t offset) {
    uint32_t total = (offset - BENCH_TOTALS) / 4;
    if (is_port(bar, offset))
        return access_port(soc, offset, false, 0);
    if (bar == BOARD_BAR_BENCH && offset == BENCH_REFUSED)
        return soc->refused;
    if (bar == BOARD_BAR_BENCH && offset == BENCH_WRITES)
        return soc->memory.writes;
    if (bar == BOARD_BAR_BENCH && total < BOARD_TOTALS)
        return soc->workload.total[total];
    die("the guest read 0x%x of BAR %u, where nothing is", offset, bar);
}

void soc_write(struct soc *soc, unsigned bar, uint32_t offset, uint32_t value) {
    if (is_port(bar, offset)) {
        access_port(soc, offset, true, value);
        return;
    }
    switch (bar == BOARD_BAR_BENCH ? offset : 0) {
    case BENCH_WORK:
        run(soc, value, true);
        run(soc, CYCLES_AFTER_ACCESS, false);
        break;
    case BENCH_RESTART:
        memset(soc->workload.total, 0, sizeof soc->workload.total);
        break;
    case BENCH_FAIL:
        soc->memory.writes_to_fail = value;
        break;
    case BENCH_REBUILD:
        soc_build(soc, value);
        break;
    case BENCH_IRQ_PIN:
        soc->irq_pin = value;
        break;
    default:
        die("the guest wrote 0x%x of BAR %u, where nothing is", offset, bar);
    }
}
