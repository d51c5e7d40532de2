// Core 0: the measured program. Each phase checks its own result, and a timer interrupts them all.
#include "soc.h"

enum { KEYS = 256, ORDER = 12, SIEVE_LIMIT = 2000, PRIMES_BELOW_LIMIT = 303 };
enum { TICK_CYCLES = 10000 };

static uint32_t keys[KEYS], key_sum;
static uint32_t left[ORDER][ORDER], right[ORDER][ORDER], product[ORDER][ORDER];
static uint8_t composite[SIEVE_LIMIT];

void soc_interrupt(void) {
    static unsigned ticks;
    soc_timer_set(TICK_CYCLES);
    if (++ticks % 10 == 0)
        SONDE_LOG("tick %u", ticks);
}

static uint32_t next_random(void) {
    static uint32_t state = 1;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

static void fill(void) {
    for (int i = 0; i < KEYS; i++) {
        keys[i] = next_random();
        key_sum += keys[i];
    }
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++) {
            left[i][j] = next_random();
            right[i][j] = next_random();
        }
}

// Merges the sorted runs keys[from, middle) and keys[middle, to).
__attribute__((noinline)) static void merge(int from, int middle, int to) {
    static uint32_t merged[KEYS];
    for (int i = from, low = from, high = middle; i < to; i++) {
        bool take_low = high == to || (low < middle && keys[low] <= keys[high]);
        merged[i] = keys[take_low ? low++ : high++];
    }
    for (int i = from; i < to; i++)
        keys[i] = merged[i];
}

// It ends in a tail call.
// NOLINTNEXTLINE(misc-no-recursion): the profile is to show recursion
__attribute__((noinline)) static void merge_sort(int from, int to) {
    int middle = (from + to) / 2;
    if (middle - from > 1)
        merge_sort(from, middle);
    if (to - middle > 1)
        merge_sort(middle, to);
    merge(from, middle, to);
}

static void sort(void) {
    merge_sort(0, KEYS);

    uint32_t sum = keys[0];
    for (int i = 1; i < KEYS; i++) {
        REQUIRE(keys[i - 1] <= keys[i]);
        sum += keys[i];
    }
    REQUIRE(sum == key_sum);
    SONDE_LOG("sorted %d keys, from %#010lx to %#010lx", KEYS, (unsigned long)keys[0],
              (unsigned long)keys[KEYS - 1]);
}

__attribute__((noinline)) static uint32_t crc32(uint32_t crc, const void *data, size_t bytes) {
    const uint8_t *byte = data;
    crc = ~crc;
    while (bytes--) {
        crc ^= *byte++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xEDB88320 & -(crc & 1));
    }
    return ~crc;
}

static void crc(void) {
    REQUIRE(crc32(0, "123456789", 9) == 0xCBF43926);
    uint32_t sum = crc32(0, keys, sizeof keys / 2);
    // Any message followed by its own CRC has this CRC.
    REQUIRE(crc32(sum, &sum, sizeof sum) == 0x2144DF1C);
}

__attribute__((noinline)) static void multiply_row(int i) {
    for (int j = 0; j < ORDER; j++)
        for (int k = 0; k < ORDER; k++)
            product[i][j] += left[i][k] * right[k][j];
}

static void matrix(void) {
    for (int i = 0; i < ORDER; i++)
        multiply_row(i);

    // The product's entries sum to the left's column sums times the right's row sums.
    uint32_t difference = 0;
    for (int k = 0; k < ORDER; k++) {
        uint32_t column = 0, row = 0;
        for (int i = 0; i < ORDER; i++) {
            column += left[i][k];
            row += right[k][i];
            difference += product[k][i];
        }
        difference -= column * row;
    }
    REQUIRE(difference == 0);
}

static void sieve(void) {
    int primes = 0;
    for (int n = 2; n < SIEVE_LIMIT; n++) {
        if (composite[n])
            continue;
        primes++;
        for (int multiple = n + n; multiple < SIEVE_LIMIT; multiple += n)
            composite[multiple] = 1;
    }
    REQUIRE(primes == PRIMES_BELOW_LIMIT);
    SONDE_LOG("%d primes below %d", primes, SIEVE_LIMIT);
}

// Traces the core's own counts, then stalls for longer than a sampling period, so that one sample
// finds the core exactly here. Assembly fixes the instructions in between, which summary.c counts.
static void mark(void) {
    volatile uint32_t *event = soc_stimulus + SONDE_STIMULUS_WORD(0, CLASS_NOTE, NOTE_MARK, 0);
    uint32_t instret, cycle;
    soc_interrupts_allow(0);
    __asm__ volatile(
        "rdinstret %[instret]\n"
        "rdcycle %[cycle]\n"
        "sw %[instret], %[stage]\n"
        "sw %[cycle], %[emit]\n"
        "sw %[length], %[pause]\n"
        : [instret] "=&r"(instret), [cycle] "=&r"(cycle), [stage] "=m"(event[SONDE_STIMULUS_STAGE]),
          [emit] "=m"(event[2]), [pause] "=m"(soc_core.pause)
        : [length] "r"(MARK_PAUSE));
    soc_interrupts_allow(SOC_TIMER_INTERRUPT);
}

int main(void) {
    static void (*const phases[PHASES])(void) = {fill, sort, crc, matrix, sieve};
    soc_timer_set(TICK_CYCLES);
    mark();
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        sonde_span_begin(soc_stimulus, 0, CLASS_PHASE, phase);
        phases[phase]();
        sonde_span_end(soc_stimulus, 0, CLASS_PHASE, phase);
        mark();
    }
    REQUIRE(sonde_stimulus_given_up(soc_stimulus) == 0);
    return 0;
}
