// Profiles the workload once, and sends the capture through the UART.
#include "sonde_notes.h"
#include "sonde_pc_sampling.h"
#include "workload.h"

// From link.ld. A store to the UART waits until it can take the byte.
extern volatile uint32_t board_sonde[], board_sampler[], board_uart, board_status;
extern uint32_t board_region[], board_region_end[];
extern const uint32_t board_build_id[];

// What the LEDs show. FAILED comes with the driver's error, or alone for a wrong result.
enum { MEASURING = 1, SENDING = 2, DONE = 4, FAILED = 0x40 };

// The ring holds about 300 samples, so a longer workload needs a longer period.
enum { CYCLES_PER_SAMPLE = 997, COUNTERS = 8, CLOCK_HZ = 12000000, PAGE = 4096 };

#define TRY(call)                                                                                  \
    do {                                                                                           \
        enum sonde_error error = (call);                                                           \
        if (error != SONDE_OK)                                                                     \
            return error;                                                                          \
    } while (0)

SONDE_EMBED(names, "sim/hx8k/firmware/names.csv");

static struct sonde sonde;
static struct sonde_pc_sampling sampling;
static struct sonde_area totals = {.use = SONDE_FOR_COPIES, .slots = 1, .counters = COUNTERS};

static enum sonde_error set_up(void) {
    static const struct sonde_platform platform = {.registers = board_sonde};
    static const struct sonde_platform sampler = {.registers = board_sampler};
    static struct sonde_layout layout = {.memory = board_region,
                                         .timebase_hz = CLOCK_HZ,
                                         .fifo_slots = 1,
                                         .areas = &totals,
                                         .area_count = 1,
                                         .trace_blocks = 1};
    layout.address = (uintptr_t)board_region;
    layout.bytes = (uintptr_t)board_region_end - (uintptr_t)board_region;
    TRY(sonde_init(&sonde, &platform));
    TRY(sonde_window_set(&sonde, 0, 3 * (uint64_t)PAGE));
    TRY(sonde_region_create(&sonde, &layout));
    TRY(sonde_note_names(&sonde, names, names_bytes));
    TRY(sonde_note_gnu_build_id(&sonde, 0, board_build_id));
    for (uint32_t counter = 0; counter < COUNTERS; counter++)
        TRY(sonde_counter_configure(&sonde, counter, 0, SONDE_MODE_SUM));

    struct sonde_filter filter;
    sonde_filter_all(&sonde, &filter);
    filter.dropping = filter.sources;
    TRY(sonde_trace_set_filter(&sonde, &filter));
    return sonde_pc_sampling_init(&sampling, &sampler);
}

static enum sonde_error measure(bool *right) {
    TRY(sonde_trace_start(&sonde));
    TRY(sonde_counters_start(&sonde));
    TRY(sonde_pc_sampling_start(&sampling, SONDE_PC_SAMPLING_CYCLES, CYCLES_PER_SAMPLE));
    board_status = MEASURING;
    *right = run_workload();
    board_status = SENDING;
    TRY(sonde_pc_sampling_stop(&sampling));
    TRY(sonde_counters_stop(&sonde));
    return sonde_trace_stop(&sonde);
}

static enum sonde_error copy_totals(void) {
    static struct sonde_fifo fifo;
    static struct sonde_transfer copy = {.count = COUNTERS};
    struct sonde_packet packet;
    copy.address = totals.address;
    TRY(sonde_fifo_open(&fifo, &sonde, 0));
    TRY(sonde_prepare_copy(&sonde, &copy, &packet));
    TRY(sonde_inject(&fifo, &packet));
    return sonde_fifo_wait(&fifo);
}

static bool to_uart(void *context, const void *data, size_t bytes) {
    (void)context;
    for (const uint8_t *byte = data, *end = byte + bytes; byte != end; byte++)
        board_uart = *byte;
    return true;
}

static enum sonde_error run(bool *right) {
    struct sonde_drain drain;
    TRY(set_up());
    TRY(measure(right));
    TRY(copy_totals());
    TRY(sonde_drain_begin(&drain, &sonde, to_uart, NULL));
    TRY(sonde_drain_slots(&drain, &totals, 0, 1));
    return sonde_drain_finish(&drain);
}

int main(void) {
    bool right = false;
    enum sonde_error error = run(&right);
    return error == SONDE_OK && right ? DONE : FAILED | (int)error;
}
