// The test bench's BAR, for the guest's programs.
#ifndef SONDE_LINUX_BENCH_H
#define SONDE_LINUX_BENCH_H

#include "../board.h"

#include <err.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

static inline volatile uint32_t *bench_register(uint32_t offset) {
    static const char path[] = "/sys/bus/pci/devices/0000:00:04.0/resource1";
    static uint32_t *bar;
    if (!bar)
        bar =
            mmap(NULL, BOARD_BAR_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
    if (bar == MAP_FAILED)
        err(1, "%s", path);
    return &bar[offset / 4];
}

#endif
