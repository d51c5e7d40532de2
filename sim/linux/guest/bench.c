// Usage: bench work CYCLES [SLEEP_US]   runs the board's core, and prints what it fed to Sonde
//        bench REGISTER [VALUE]         reads or writes a register of the bench, or of Sonde
#define _DEFAULT_SOURCE
#include "bench.h"
#include "sonde_regs.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLICE_CYCLES = 2000, POLL_US = 1000 };

static bool reader_is_behind(void) {
    enum { TRACE_SOURCES = 4 }; // among the parameters
    return *bench_register(SONDE_PARAMETER + TRACE_SOURCES * SONDE_PARAMETER_STRIDE) &&
           *bench_register(SONDE_TRACE_FLAGS) & SONDE_TRACE_FLAGS_WATERMARK_MASK;
}

// The core waits while the ring is above its watermark, so that no event need be dropped. The
// longest of these waits shows whether the interrupt woke the reader.
static void work(unsigned long cycles, unsigned sleep_us) {
    unsigned longest_wait = 0;
    *bench_register(BENCH_RESTART) = 1;
    for (unsigned long slice; cycles; cycles -= slice) {
        slice = cycles < SLICE_CYCLES ? cycles : SLICE_CYCLES;
        *bench_register(BENCH_WORK) = (uint32_t)slice;
        usleep(sleep_us);
        for (unsigned wait = 1; reader_is_behind(); wait++) {
            usleep(POLL_US);
            longest_wait = wait > longest_wait ? wait : longest_wait;
        }
    }
    printf("fed");
#define PRINT(name, text) printf(" %s=%u", text, *bench_register(BENCH_TOTALS + 4 * BOARD_##name));
    BOARD_FOR_EACH_TOTAL(PRINT)
    printf(" longest-wait-ms=%u\n", longest_wait);
}

static uint32_t offset_of(const char *name) {
    static const struct {
        const char *name;
        uint32_t offset;
    } named[] = {{"fail", BENCH_FAIL},
                 {"refused", BENCH_REFUSED},
                 {"rebuild", BENCH_REBUILD},
                 {"writes", BENCH_WRITES}};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (strcmp(name, named[i].name) == 0)
            return named[i].offset;
    char *end;
    unsigned long offset = strtoul(name, &end, 0);
    if (*end || offset >= BOARD_CONTROL_BYTES)
        errx(2, "there is no register %s", name);
    return (uint32_t)offset;
}

int main(int argc, char **argv) {
    if (argc >= 3 && strcmp(argv[1], "work") == 0)
        work(strtoul(argv[2], NULL, 0), argc > 3 ? (unsigned)strtoul(argv[3], NULL, 0) : 0);
    else if (argc == 3)
        *bench_register(offset_of(argv[1])) = (uint32_t)strtoul(argv[2], NULL, 0);
    else if (argc == 2)
        printf("%u\n", *bench_register(offset_of(argv[1])));
    else
        errx(2, "usage: bench work CYCLES [SLEEP_US], or bench REGISTER [VALUE]");
}
