#include "work.h"

#define APART __attribute__((noinline)) // so that a profile shows it

enum { VALUES = 32, SIEVE = 160 };
static uint32_t values[VALUES];
static volatile uint32_t result;

static APART uint32_t next_random(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 8;
}

static APART void fill(void) {
    for (int i = 0; i < VALUES; i++)
        values[i] = next_random();
}

static APART void sort(void) {
    for (int i = 1; i < VALUES; i++) {
        uint32_t value = values[i];
        int place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

static APART uint32_t crc32(void) {
    uint32_t crc = UINT32_MAX;
    for (int i = 0; i < VALUES / 4; i++) {
        crc ^= values[i];
        for (int bit = 0; bit < 32; bit++)
            crc = crc >> 1 ^ (0xEDB88320 & -(crc & 1));
    }
    return ~crc;
}

static APART uint32_t count_primes(void) {
    static uint8_t round, struck_in[SIEVE];
    uint32_t primes = 0;
    round++;
    for (int n = 2; n < SIEVE; n++) {
        if (struck_in[n] == round)
            continue;
        primes++;
        for (int multiple = n * n; multiple < SIEVE; multiple += n)
            struck_in[multiple] = round;
    }
    return primes;
}

void work(void) {
    fill();
    sort();
    result = crc32() + count_primes();
}
