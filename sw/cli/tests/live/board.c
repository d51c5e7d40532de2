// A board for the tests of the live commands: the models of Sonde, a PC sampler and a latency
// monitor, a memory, and a made-up core whose behaviour is known. The arguments are Sonde's
// parameters, as NAME=VALUE.
//
// Each line of standard input is a request, with numbers in hex, and gets one line in answer:
//   read ADDRESS COUNT, write ADDRESS WORD..., run CYCLES, reset, trigger
//   events PERIOD    source 1 offers a numbered event this often, or never for 0
//   stalls           the cycles in which one had to wait, and the accesses that a port refused
//   firmware FORMAT  begins a run through the driver, as firmware does
//   drain, finish    what that firmware sends next, and at its end
#define _POSIX_C_SOURCE 200809L
#include "sonde_adapters.h"
#include "sonde_latency_adapters.h"
#include "sonde_model.h"
#include "sonde_notes.h"
#include "sonde_pc_sampling.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// As in mocks.py. The core spends three quarters of its time at HOT_PC, and misses at COLD_PC.
enum { MEMORY = 0x40000000, MEMORY_BYTES = 1 << 20, REGISTERS = 0x50000000, SAMPLER = 0x60000000 };
enum { REGION = MEMORY + 0x1000, FIRMWARE_BYTES = 0x10000, HOT_PC = 0x1000, COLD_PC = 0x1040 };
enum { MONITOR = 0x60000100, MONITOR_COUNTER = 8, MONITOR_BINS = 8, READ_CYCLES = 5 };

static struct sonde_model_params params;
static struct sonde_model *model;
static struct sonde_inputs in;
static struct sonde_outputs out;
static struct sonde_pc_sampler sampler;
static struct sonde_pc_sampler_inputs sampler_in;
static struct sonde_pc_sampler_outputs sampler_out;
static struct sonde_axi_latency monitor;
static struct sonde_axi_latency_inputs monitor_in;
static struct sonde_latency_outputs monitor_out;
static uint32_t memory[MEMORY_BYTES / 4];
static uint64_t now, event_period, stalls, refusals;

static uint32_t *word_at(uint64_t address) {
    if (address - MEMORY >= MEMORY_BYTES) {
        fprintf(stderr, "board: no memory at 0x%" PRIx64 "\n", address);
        exit(EXIT_FAILURE);
    }
    return &memory[(address - MEMORY) / 4];
}

// One burst at a time each way, on a bus of 32 bits.
static void serve_memory(void) {
    static uint64_t write_address, read_address;
    static unsigned beats_left;
    if (in.m_axi_bvalid && out.m_axi_bready) {
        in.m_axi_bvalid = false;
    } else if (in.m_axi_awready && out.m_axi_awvalid) {
        write_address = out.m_axi_awaddr;
        in.m_axi_wready = true;
    } else if (in.m_axi_wready && out.m_axi_wvalid) {
        *word_at(write_address) = out.m_axi_wdata[0];
        write_address += 4;
        in.m_axi_bvalid = out.m_axi_wlast;
        in.m_axi_wready = !out.m_axi_wlast;
    }
    in.m_axi_awready = !in.m_axi_wready && !in.m_axi_bvalid;

    if (in.m_axi_arready && out.m_axi_arvalid) {
        read_address = out.m_axi_araddr;
        beats_left = out.m_axi_arlen + 1U;
    } else if (in.m_axi_rvalid && out.m_axi_rready) {
        read_address += 4;
        beats_left--;
    }
    in.m_axi_rvalid = beats_left != 0;
    in.m_axi_arready = beats_left == 0;
    in.m_axi_rlast = beats_left == 1;
    in.m_axi_rdata[0] = beats_left ? *word_at(read_address) : 0;
}

// Counter c's line 0 is high in every 2^c-th cycle, for the first four, and its line 1 in every
// third.
static void run_core(void) {
    for (unsigned c = 0; c < 4 && c < params.counters; c++) {
        sonde_set_line(&in, params.inc_width, c * params.events_per_counter, now % (1U << c) == 0);
        sonde_set_line(&in, params.inc_width, c * params.events_per_counter + 1, now % 3 == 0);
    }
    bool is_cold = now % 28 < 7;
    sampler_in.aresetn = in.aresetn;
    sampler_in.retire_valid = true;
    sampler_in.retire_pc = is_cold ? COLD_PC : HOT_PC;
    sampler_in.lines = is_cold;
    sampler_in.trace_ready = out.trace_ready & 1;
    in.trace_id[0] = sampler_out.source.trace_id;
    in.trace_length[0] = sampler_out.source.trace_length;
    in.trace_payload[0] = sampler_out.source.trace_payload[0];
    in.trace_class[1] = in.trace_length[1] = 1;
    bool offers = in.trace_valid & 2 || (event_period && now % event_period == 0);
    in.trace_valid =
        params.trace_sources ? (uint16_t)(offers << 1 | sampler_out.source.trace_valid) : 0;
}

// A read begins in every 16th cycle. The monitor's lines are line 1 of their counters.
static void run_monitor(void) {
    sonde_latency_outputs(&monitor.core, &monitor_out);
    for (unsigned i = 0; i < MONITOR_BINS + 2 && params.counters; i++)
        sonde_set_line(&in, params.inc_width, (MONITOR_COUNTER + i) * params.events_per_counter + 1,
                       monitor_out.lines[i]);
    monitor_in.aresetn = in.aresetn;
    monitor_in.axi_arvalid = monitor_in.axi_arready = now % 16 == 4;
    monitor_in.axi_rvalid = monitor_in.axi_rready = monitor_in.axi_rlast =
        now % 16 == 4 + READ_CYCLES;
    sonde_axi_latency_step(&monitor, &monitor_in);
}

static void run_cycle(void) {
    sonde_model_outputs(model, &out);
    sonde_pc_sampler_outputs(&sampler, &sampler_out);
    run_core();
    run_monitor();
    sonde_model_step(model, &in);
    sonde_pc_sampler_step(&sampler, &sampler_in);
    if (in.aresetn)
        serve_memory();
    in.trace_payload[params.trace_payload_words] += (in.trace_valid & out.trace_ready) >> 1 & 1;
    in.trace_valid &= (uint16_t)~out.trace_ready;
    stalls += in.trace_valid >> 1 & 1;
    now++;
}

// All ports have the same names for their signals.
#define ACCESS(inputs, outputs, offset, written, result)                                           \
    (inputs).s_axil_awaddr = (inputs).s_axil_araddr = (offset);                                    \
    (inputs).s_axil_wdata = (written) ? *(written) : 0;                                            \
    (inputs).s_axil_awvalid = (inputs).s_axil_wvalid = (written) != NULL;                          \
    (inputs).s_axil_arvalid = (written) == NULL;                                                   \
    do {                                                                                           \
        run_cycle();                                                                               \
        (inputs).s_axil_awvalid &= !(outputs).s_axil_awready;                                      \
        (inputs).s_axil_wvalid &= !(outputs).s_axil_wready;                                        \
        (inputs).s_axil_arvalid &= !(outputs).s_axil_arready;                                      \
    } while (!(outputs).s_axil_bvalid && !(outputs).s_axil_rvalid);                                \
    refusals += ((written) ? (outputs).s_axil_bresp : (outputs).s_axil_rresp) != 0;                \
    (result) = (outputs).s_axil_rdata

// A read, unless there is a word to write. What is not mapped reads 0.
static uint32_t access_bus(uint64_t address, const uint32_t *written) {
    uint32_t value = 0;
    if (address - REGISTERS < 0x20000) {
        ACCESS(in, out, (uint32_t)(address - REGISTERS), written, value);
    } else if (address - SAMPLER < 0x100) {
        ACCESS(sampler_in, sampler_out, (uint8_t)address, written, value);
    } else if (address - MONITOR < 0x100) {
        ACCESS(monitor_in.page, monitor_out, (uint8_t)address, written, value);
    } else if (address - MEMORY < MEMORY_BYTES) {
        value = *word_at(address) = written ? *written : *word_at(address);
    }
    return value;
}

static void reset(void) {
    in.aresetn = in.m_axi_bvalid = in.m_axi_wready = false;
    in.s_axil_bready = in.s_axil_rready = true;
    sampler_in.s_axil_bready = sampler_in.s_axil_rready = true;
    monitor_in.page.s_axil_bready = monitor_in.page.s_axil_rready = true;
    in.s_axil_wstrb = sampler_in.s_axil_wstrb = monitor_in.page.s_axil_wstrb = 0xF;
    run_cycle();
    run_cycle();
    in.aresetn = true;
}

// ---------------------------------------------------------------- firmware

static struct sonde sonde;
static struct sonde_fifo fifo;
static struct sonde_drain drain;

static uint32_t read_register(void *base, uint32_t offset) {
    return access_bus(*(uint64_t *)base + offset, NULL);
}

static void write_register(void *base, uint32_t offset, uint32_t value) {
    access_bus(*(uint64_t *)base + offset, &value);
}

static void must(enum sonde_error error) {
    if (error != SONDE_OK) {
        fprintf(stderr, "board: %s\n", sonde_error_text(error));
        exit(EXIT_FAILURE);
    }
}

static void begin_firmware(enum sonde_format format) {
    static const char names[] =
        "kind,class,number,name,definition\nclass,,0,profile,samples\n"
        "counter,,0,ticks\ncounter,,1,halves\nratio,,,share,halves / ticks\n";
    static uint64_t bases[] = {REGISTERS, SAMPLER};
    static const struct sonde_platform platforms[] = {
        {.context = &bases[0], .register_read = read_register, .register_write = write_register},
        {.context = &bases[1], .register_read = read_register, .register_write = write_register}};
    static struct sonde_area area = {.use = SONDE_FOR_SAMPLES, .slots = 64, .counters = 2};
    struct sonde_layout layout = {.address = REGION,
                                  .bytes = FIRMWARE_BYTES,
                                  .memory = word_at(REGION),
                                  .fifo_slots = 2,
                                  .areas = &area,
                                  .area_count = 1,
                                  .trace_blocks = 12};
    struct sonde_filter filter;
    struct sonde_pc_sampling sampling;
    must(sonde_init(&sonde, &platforms[0]));
    must(sonde_reset(&sonde));
    must(sonde_window_set(&sonde, REGION, FIRMWARE_BYTES));
    must(sonde_choose_format(&sonde, format));
    must(sonde_region_create(&sonde, &layout));
    if (format != SONDE_FORMAT_1)
        must(sonde_note_names(&sonde, names, strlen(names)));
    for (uint32_t c = 0; c < area.counters; c++)
        must(sonde_counter_configure(&sonde, c, 0, SONDE_MODE_SUM));
    must(sonde_counters_start(&sonde));
    must(sonde_fifo_open(&fifo, &sonde, 0));
    must(sonde_sample_start(&fifo, &(struct sonde_sampling){.area = &area, .period = 2000}));
    sonde_filter_all(&sonde, &filter);
    filter.dropping = filter.sources;
    must(sonde_trace_set_filter(&sonde, &filter));
    must(sonde_trace_start(&sonde));
    must(sonde_pc_sampling_init(&sampling, &platforms[1]));
    must(sonde_pc_sampling_start(&sampling, SONDE_PC_SAMPLING_CYCLES, 50));
    drain.sonde = NULL;
}

static bool print_bytes(void *unused, const void *data, size_t bytes) {
    (void)unused;
    for (size_t i = 0; i < bytes; i++)
        printf("%02x", ((const uint8_t *)data)[i]);
    return true;
}

static void drain_firmware(bool finishes) {
    if (!drain.sonde)
        must(sonde_drain_begin(&drain, &sonde, print_bytes, NULL));
    must(sonde_drain_samples(&drain, &fifo));
    if (finishes)
        must(sonde_trace_stop(&sonde));
    must(finishes ? sonde_drain_finish(&drain) : sonde_drain_trace(&drain));
}

// ---------------------------------------------------------------- requests

static bool asks(const char *line, const char *request) {
    return strncmp(line, request, strlen(request)) == 0;
}

static void answer(const char *line) {
    char *rest;
    uint64_t number = strtoull(line + strcspn(line, " "), &rest, 16);
    if (asks(line, "read")) {
        for (uint64_t i = 0, count = strtoull(rest, NULL, 16); i < count; i++)
            printf("%" PRIx32 " ", access_bus(number + 4 * i, NULL));
    } else if (asks(line, "write")) {
        for (; *rest == ' '; number += 4)
            access_bus(number, &(uint32_t){(uint32_t)strtoul(rest, &rest, 16)});
    } else if (asks(line, "run")) {
        while (number--)
            run_cycle();
    } else if (asks(line, "reset")) {
        reset();
    } else if (asks(line, "trigger")) {
        in.trigger_in = true;
        printf("%" PRIx32, in.trace_payload[params.trace_payload_words]);
    } else if (asks(line, "events")) {
        event_period = number;
    } else if (asks(line, "stalls")) {
        printf("%" PRIx64 " %" PRIx64, stalls, refusals);
    } else if (asks(line, "firmware")) {
        begin_firmware(number == 1 ? SONDE_FORMAT_1 : SONDE_FORMAT_2);
    } else {
        drain_firmware(asks(line, "finish"));
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
#define READ_PARAM(name, field)                                                                    \
    if (asks(argv[i], #name "="))                                                                  \
        params.field = (unsigned)strtoul(argv[i] + sizeof #name, NULL, 10);
        SONDE_FOR_EACH_RTL_PARAM(READ_PARAM)
    }
    if (!(model = sonde_model_create(&params)))
        return EXIT_FAILURE;
    sampler = (struct sonde_pc_sampler){.lines = 1, .period_bits = 24};
    monitor = (struct sonde_axi_latency){
        .read_slots = 2,
        .write_slots = 2,
        .core = {.addr_width = 32, .bins = MONITOR_BINS, .latency_bits = 12}};
    reset();
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0; fflush(stdout)) {
        answer(line);
        putchar('\n');
    }
    free(line);
    sonde_model_destroy(model);
    return EXIT_SUCCESS;
}
