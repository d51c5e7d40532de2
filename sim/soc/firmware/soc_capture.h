// What the firmware puts in a capture, for the firmware and for the programs that read it.
// names.csv names the same things. An event's channel is its core.
#ifndef SOC_CAPTURE_H
#define SOC_CAPTURE_H

enum soc_source {
    SOURCE_CORE0,
    SOURCE_CORE0_PROBE,
    SOURCE_CORE1,
    SOURCE_CORE1_PROBE,
    SOURCE_CORE0_SAMPLER,
    SOURCE_CORE1_SAMPLER
};
enum soc_class { CLASS_CALLS, CLASS_PHASE, CLASS_WORK, CLASS_NOTE, CLASS_LOG, CLASS_SAMPLES };
enum soc_sampled { SAMPLED_CYCLES, SAMPLED_LOADS, SAMPLED_WAITS };

enum soc_phase { PHASE_FILL, PHASE_SORT, PHASE_CRC, PHASE_MATRIX, PHASE_SIEVE, PHASES };
enum soc_work { WORK_SEARCH, WORK_INTERRUPT, WORK_JOB };

enum soc_note {
    NOTE_MARK,      // core 0's rdinstret and rdcycle
    NOTE_INJECTED,  // the packet's number
    NOTE_PROGRESS,  // a numbered event from core 1's main loop: see soc_numbered_word
    NOTE_COMPLETED, // one from its interrupt handler
    NOTE_BENCH,     // cycles to copy the counters by a loop, to inject a packet, and to prepare it
};

enum soc_counter {
    COUNTER_CYCLES,
    COUNTER_INSTRUCTIONS,
    COUNTER_LOADS,
    COUNTER_STORES,
    COUNTER_BRANCHES,
    COUNTER_TAKEN_BRANCHES,
    CORE_COUNTERS = 7, // core 1's follow core 0's
    COUNTER_READ_BYTES = 16,
    COUNTER_WRITE_BYTES,
    SAMPLED_COUNTERS = 20,
    USED_COUNTERS = 27,
};

enum { SAMPLE_PERIOD = 2000, MARK_PAUSE = SAMPLE_PERIOD + 32, NUMBERED_WORDS = 4 };

// No two words of any numbered events are equal, so a word that strays into another event shows.
static inline unsigned soc_numbered_word(unsigned note, unsigned number, unsigned word) {
    return note << 24 | word << 16 | number;
}

#endif
