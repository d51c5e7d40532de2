/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */
// The simulated board, as the device, the shim and the guest's programs all see it.
#ifndef SONDE_LINUX_BOARD_H
#define SONDE_LINUX_BOARD_H

// QEMU's own vendor number, and one of the device numbers that it leaves for experiments.
enum { BOARD_PCI_VENDOR = 0x1AF4, BOARD_PCI_DEVICE = 0x10F0 };

// The first BAR is what an SoC would have. The second is the test bench's.
enum { BOARD_BAR_SOC, BOARD_BAR_BENCH, BOARD_BARS, BOARD_BAR_BYTES = 0x40000 };
enum { BOARD_CONTROL_BYTES = 0x20000, BOARD_SAMPLER = 0x20000, BOARD_SAMPLER_BYTES = 16 };

// X(name, counter, line, mode). The line of each is described in device/workload.c.
#define BOARD_FOR_EACH_EVENT(X)                                                                    \
    X("cycles", 0, 0, 2)                                                                           \
    X("instructions", 1, 0, 1)                                                                     \
    X("busy", 2, 0, 2)                                                                             \
    X("bytes", 2, 1, 1)                                                                            \
    X("misses", 3, 0, 4)                                                                           \
    X("miss-cycles", 4, 0, 2)

// X(NAME, "name") for what the workload has fed to Sonde.
#define BOARD_FOR_EACH_TOTAL(X)                                                                    \
    X(INSTRUCTIONS, "instructions")                                                                \
    X(BUSY, "busy")                                                                                \
    X(BYTES, "bytes")                                                                              \
    X(MISSES, "misses")                                                                            \
    X(MISS_CYCLES, "miss-cycles")                                                                  \
    X(EVENTS, "events")

#define BOARD_TOTAL(name, text) BOARD_##name,
enum board_total { BOARD_FOR_EACH_TOTAL(BOARD_TOTAL) BOARD_TOTALS };
#undef BOARD_TOTAL

// The bench's BAR begins with a second way to the control port, which no driver claims.
enum bench_register {
    BENCH_WORK = 0x20000,    // write: runs the workload for so many cycles
    BENCH_RESTART = 0x20004, // write: zeroes the totals
    BENCH_FAIL = 0x20008,    // write: memory answers so many of the next write bursts with SLVERR
    BENCH_REFUSED = 0x2000C, // read: accesses that the control port has answered with SLVERR
    BENCH_REBUILD = 0x20010, // write: replaces Sonde with the device's build of this number
    BENCH_IRQ_PIN = 0x20014, // write: the input of the I/O APIC that `irq` drives
    BENCH_WRITES = 0x20018,  // read: write bursts that reached memory
    BENCH_TOTALS = 0x20100   // read: a word for each enum board_total
};

#endif
