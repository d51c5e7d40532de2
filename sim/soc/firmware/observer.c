// Core 1: has Sonde sample core 0, injects copies, and works on while they run.
#include "setup.h"

SONDE_EMBED(core0_build_id, "workload.build-id");

enum { SAMPLE_FIFO, COPY_FIFO };
enum { SAMPLE_SLOTS = 384, COPY_SLOTS = 128, SEARCHES_PER_COPY = 12 };
enum { CYCLES_PER_PC_SAMPLE = 101, LOADS_PER_PC_SAMPLE = 5 };

static struct sonde sonde;
static struct sonde_fifo sample_fifo, copy_fifo;
static struct sonde_area areas[] = {
    [SAMPLE_FIFO] = {.use = SONDE_FOR_SAMPLES, .slots = SAMPLE_SLOTS, .counters = SAMPLED_COUNTERS},
    [COPY_FIFO] = {.use = SONDE_FOR_COPIES, .slots = COPY_SLOTS, .counters = USED_COUNTERS},
};
static volatile uint32_t completions;

static void emit_completed(uint32_t number) {
    uint32_t words[NUMBERED_WORDS];
    for (uint32_t i = 0; i < NUMBERED_WORDS; i++)
        words[i] = soc_numbered_word(NOTE_COMPLETED, number, i);
    sonde_emit_words(soc_stimulus, 1, CLASS_NOTE, NOTE_COMPLETED, words, NUMBERED_WORDS);
}

void soc_interrupt(void) {
    sonde_span_begin(soc_stimulus, 1, CLASS_WORK, WORK_INTERRUPT);
    REQUIRE(sonde_fifo_take_flags(&copy_fifo) == SONDE_FIFO_COMPLETED);
    emit_completed(completions++);
    sonde_span_end(soc_stimulus, 1, CLASS_WORK, WORK_INTERRUPT);
}

static void inject_copy(void) {
    uint32_t number = copy_fifo.submitted;
    static struct sonde_transfer copy = {.count = USED_COUNTERS, .options = SONDE_WITH_IRQ};
    copy.address = sonde_area_slot(&areas[COPY_FIFO], number % COPY_SLOTS);
    struct sonde_packet packet;
    TRY(sonde_prepare_copy(&sonde, &copy, &packet));
    sonde_emit_word(soc_stimulus, 1, CLASS_NOTE, NOTE_INJECTED, number);
    TRY(sonde_inject(&copy_fifo, &packet));
}

// The other work: following Collatz sequences, one number after the other.
static void search(void) {
    static uint32_t start = 2;
    sonde_span_begin(soc_stimulus, 1, CLASS_WORK, WORK_SEARCH);
    for (int i = 0; i < SEARCHES_PER_COPY; i++)
        for (uint32_t n = start++; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
            __asm__ volatile(""); // or the compiler would assume that the conjecture holds
    sonde_span_end(soc_stimulus, 1, CLASS_WORK, WORK_SEARCH);
}

// Injects a copy and works on. It does both between the stores of one long event, which
// sonde_emit_words would make back to back, so that the completion interrupt lands among them.
static void search_during_copy(void) {
    volatile uint32_t *event = soc_stimulus + SONDE_STIMULUS_WORD(1, CLASS_NOTE, NOTE_PROGRESS, 0);
    uint32_t number = copy_fifo.submitted;
    for (uint32_t i = 0; i + 1 < NUMBERED_WORDS; i++) {
        sonde_stimulus_store(&event[SONDE_STIMULUS_STAGE],
                             soc_numbered_word(NOTE_PROGRESS, number, i));
        if (i == number % (NUMBERED_WORDS - 1)) {
            REQUIRE(completions == number);
            inject_copy();
            search();
            REQUIRE(completions == number + 1);
        }
    }
    sonde_stimulus_store(&event[NUMBERED_WORDS],
                         soc_numbered_word(NOTE_PROGRESS, number, NUMBERED_WORDS - 1));
}

int main(void) {
    static struct sonde_layout layout = {
        .fifo_slots = 4, .areas = areas, .area_count = 2, .trace_blocks = 34};
    set_up_sonde(&sonde, &layout, WATCHING_CORE0);
    note_program(&sonde, 0, core0_build_id);
    TRY(sonde_trace_start(&sonde));

    TRY(sonde_fifo_open(&sample_fifo, &sonde, SAMPLE_FIFO));
    TRY(sonde_fifo_open(&copy_fifo, &sonde, COPY_FIFO));
    TRY(sonde_fifo_irq_enable(&copy_fifo, SONDE_FIFO_COMPLETED | SONDE_FIFO_FAILED));
    TRY(sonde_irq_enable(&sonde, SONDE_ON_FIFO0 << COPY_FIFO));
    soc_interrupts_allow(SOC_SONDE_INTERRUPT);

    static const struct sonde_sampling sampling = {.area = &areas[SAMPLE_FIFO],
                                                   .period = SAMPLE_PERIOD};
    bool measuring = soc_core.options & SOC_SAMPLING;
    if (measuring)
        TRY(sonde_sample_start(&sample_fifo, &sampling));

    static struct sonde_pc_sampling pc_sampling;
    set_up_sampler(&pc_sampling, 0);
    soc_core0 = 1;
    if (soc_core.options & SOC_PC_BY_CYCLES)
        TRY(sonde_pc_sampling_start(&pc_sampling, SAMPLED_CYCLES, CYCLES_PER_PC_SAMPLE));
    if (soc_core.options & SOC_PC_BY_LOADS)
        TRY(sonde_pc_sampling_start(&pc_sampling, SAMPLED_LOADS, LOADS_PER_PC_SAMPLE));
    while (!soc_core0) {
        if (measuring)
            search_during_copy();
        else
            search();
    }

    TRY(sonde_pc_sampling_stop(&pc_sampling));
    TRY(sonde_sample_stop(&sample_fifo));
    TRY(sonde_trace_stop(&sonde));
    TRY(sonde_trace_wait(&sonde));
    // The totals. Nothing else is on the bus now.
    inject_copy();
    TRY(sonde_fifo_wait(&copy_fifo));
    return 0;
}
