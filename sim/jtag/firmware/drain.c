// Drains calls, PC samples and counter samples to the UART, which it shares with its console.
#include "sonde_pc_sampling.h"
#include "work.h"

enum { ROUNDS = 20 };

static bool send(void *unused, const void *data, size_t bytes) {
    (void)unused;
    for (size_t i = 0; i < bytes; i++)
        soc_uart = ((const uint8_t *)data)[i];
    return true;
}

int main(void) {
    static const char greeting[] = "Booted\r\n";
    static const struct sonde_platform sampler = {.registers = soc_sampler};
    static struct sonde sonde;
    static struct sonde_area area = {.use = SONDE_FOR_SAMPLES, .slots = 32, .counters = 6};
    static const struct sonde_sampling sampling = {.area = &area, .period = 20000};
    static struct sonde_layout layout = {
        .fifo_slots = 2, .areas = &area, .area_count = 1, .trace_blocks = 12};
    static struct sonde_pc_sampling pc_sampling;
    static struct sonde_fifo fifo;
    static struct sonde_drain drain;

    send(NULL, greeting, sizeof greeting - 1);
    set_up_sonde(&sonde, &layout);
    must(sonde_drain_begin(&drain, &sonde, send, NULL));
    must(sonde_fifo_open(&fifo, &sonde, 0));
    must(sonde_sample_start(&fifo, &sampling));
    must(sonde_trace_start(&sonde));
    must(sonde_pc_sampling_init(&pc_sampling, &sampler));
    must(sonde_pc_sampling_start(&pc_sampling, SONDE_PC_SAMPLING_CYCLES, 500));
    for (int round = 0; round < ROUNDS; round++)
        work();
    must(sonde_pc_sampling_stop(&pc_sampling));
    must(sonde_sample_stop(&fifo));
    must(sonde_trace_stop(&sonde));
    must(sonde_drain_samples(&drain, &fifo));
    must(sonde_drain_finish(&drain));
    return 0;
}
