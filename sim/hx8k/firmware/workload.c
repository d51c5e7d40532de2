// Three small jobs. RV32I cannot divide, so the compiler's library shows in the profile too.
#include "workload.h"

#include <stdint.h>

// Not static either, or the compiler would make and name a copy of each for its one argument.
#define PROFILED __attribute__((noinline))

PROFILED uint32_t crc32(const char *text) {
    uint32_t crc = UINT32_MAX;
    while (*text) {
        crc ^= (uint8_t)*text++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xEDB88320 & -(crc & 1));
    }
    return ~crc;
}

PROFILED unsigned collatz_steps(uint32_t n) {
    unsigned steps = 0;
    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

PROFILED unsigned primes_below(unsigned limit) {
    unsigned primes = 0;
    for (unsigned n = 2; n < limit; n++) {
        unsigned divisor = 2;
        while (n % divisor != 0)
            divisor++;
        primes += divisor == n;
    }
    return primes;
}

bool run_workload(void) {
    return crc32("123456789") == 0xCBF43926 && collatz_steps(27) == 111 && primes_below(12) == 5;
}
