// The functions that CoreMark asks of a port. Its timed part runs under Sonde and Ibex's counters.
// CoreMark's headers come with its package, which lint does not have, so this includes none.
#include "board.h"
#include "sonde_latency.h"
#include "sonde_notes.h"
#include "sonde_pc_sampling.h"
#include "sonde_stimulus.h"

// A failure exits with its line number.
#define TRY(call) ((call) == SONDE_OK ? (void)0 : board_exit(__LINE__))

enum { ITERATIONS = 2, CYCLES_PER_SAMPLE = 79, CYCLES_PER_RECORD = 10000, NOMINAL_HZ = 50000000 };
enum { SAMPLES, COPIES };

SONDE_EMBED(names, "sim/ibex/names.csv");

int ee_printf(const char *format, ...);

// The seeds of the performance run, the iterations, and all algorithms.
volatile int32_t seed1_volatile, seed2_volatile, seed3_volatile = 0x66;
volatile int32_t seed4_volatile = ITERATIONS, seed5_volatile;
uint32_t default_num_contexts = 1;

static struct sonde sonde;
static struct sonde_fifo fifo;
static struct sonde_pc_sampling pc_sampling;
static struct sonde_latency latency;
static struct sonde_area areas[] = {
    [SAMPLES] = {.use = SONDE_FOR_SAMPLES, .slots = 160, .counters = BOARD_COUNTERS},
    [COPIES] = {.use = SONDE_FOR_COPIES, .slots = 1, .counters = BOARD_COUNTERS},
};
static uint32_t ibex_counts[BOARD_IBEX_COUNTERS];

int putchar(int character) {
    board.console = (uint32_t)character;
    return character;
}

void timer_interrupt(void) {
    sonde_span_begin(board_stimulus, 0, BOARD_CLASS_WORK, BOARD_SPAN_TICK);
    board.tick_done = 1;
    sonde_span_end(board_stimulus, 0, BOARD_CLASS_WORK, BOARD_SPAN_TICK);
}

// Ibex has no cache here and keeps its accesses in order, so the driver needs no hooks.
void portable_init(void *port, const int *argc, char *argv[]) {
    static const struct sonde_platform platform = {.registers = board_sonde},
                                       sampler = {.registers = board_sampler},
                                       monitor = {.registers = board_latency};
    static struct sonde_layout layout = {.memory = board_capture,
                                         .bytes = BOARD_CAPTURE_BYTES,
                                         .timebase_hz = NOMINAL_HZ,
                                         .fifo_slots = 2,
                                         .areas = areas,
                                         .area_count = 2,
                                         .trace_blocks = 220};
    (void)port, (void)argc, (void)argv;
    layout.address = (uintptr_t)board_capture;
    TRY(sonde_init(&sonde, &platform));
    TRY(sonde_pc_sampling_init(&pc_sampling, &sampler));
    TRY(sonde_latency_init(&latency, &monitor));
    TRY(sonde_window_set(&sonde, layout.address, layout.bytes));
    TRY(sonde_region_create(&sonde, &layout));
    TRY(sonde_note_names(&sonde, names, names_bytes));
    TRY(sonde_note_gnu_build_id(&sonde, 0, board_build_id));
    TRY(sonde_fifo_open(&fifo, &sonde, 0));

    for (uint32_t counter = 0; counter < BOARD_NAMED_COUNTERS; counter++)
        TRY(sonde_counter_configure(&sonde, counter, 0, SONDE_MODE_SUM));
    TRY(sonde_counters_start(&sonde));

    // The hardware's sources cannot stall the core, so they drop.
    struct sonde_filter filter;
    sonde_filter_all(&sonde, &filter);
    filter.dropping = 1U << BOARD_SOURCE_CALLS | 1U << BOARD_SOURCE_SAMPLER;
    TRY(sonde_trace_set_filter(&sonde, &filter));
}

void start_time(void) {
    static const struct sonde_latency_settings accesses = {.name = "memory latency",
                                                           .first_counter = BOARD_LATENCY_COUNTER,
                                                           .reads = true,
                                                           .writes = true,
                                                           .last_address = BOARD_RAM_BYTES - 1,
                                                           .hang_cycles = 1000};
    static const struct sonde_sampling records = {.area = &areas[SAMPLES],
                                                  .period = CYCLES_PER_RECORD};
    TRY(sonde_latency_start(&latency, &sonde, &accesses));
    TRY(sonde_sample_start(&fifo, &records));
    TRY(sonde_trace_start(&sonde));
    TRY(sonde_pc_sampling_start(&pc_sampling, SONDE_PC_SAMPLING_CYCLES, CYCLES_PER_SAMPLE));
    sonde_span_begin(board_stimulus, 0, BOARD_CLASS_WORK, BOARD_SPAN_COREMARK);
    board_take_counters(ibex_counts);
    board_inhibit_counters(0);
    board_allow_interrupts(true);
}

void stop_time(void) {
    board_allow_interrupts(false);
    board_inhibit_counters(UINT32_MAX);
    sonde_span_end(board_stimulus, 0, BOARD_CLASS_WORK, BOARD_SPAN_COREMARK);
    TRY(sonde_pc_sampling_stop(&pc_sampling));
    TRY(sonde_trace_stop(&sonde));
    TRY(sonde_latency_stop(&latency, &sonde));
    TRY(sonde_trace_wait(&sonde));
    TRY(sonde_sample_stop(&fifo));
    board_take_counters(ibex_counts);

    static struct sonde_transfer totals = {.count = BOARD_COUNTERS};
    struct sonde_packet packet;
    totals.address = sonde_area_slot(&areas[COPIES], 0);
    TRY(sonde_prepare_copy(&sonde, &totals, &packet));
    TRY(sonde_inject(&fifo, &packet));
    TRY(sonde_fifo_wait(&fifo));
}

uint32_t get_time(void) {
    return ibex_counts[0];
}

uint32_t time_in_secs(uint32_t ticks) {
    return ticks / NOMINAL_HZ;
}

void portable_fini(void *port) {
    static const char *const counters[BOARD_IBEX_COUNTERS] = {
        "mcycle",       "minstret",     "mhpmcounter3", "mhpmcounter5", "mhpmcounter6",
        "mhpmcounter7", "mhpmcounter8", "mhpmcounter9", "mhpmcounter10"};
    (void)port;
    for (unsigned i = 0; i < BOARD_IBEX_COUNTERS; i++)
        ee_printf("%-17s: %u\n", counters[i], (unsigned)ibex_counts[i]);
}
