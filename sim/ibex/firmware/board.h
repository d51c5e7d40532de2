// The Ibex SoC, as its firmware sees it. link.ld has the addresses, and start.S the functions.
#ifndef IBEX_BOARD_H
#define IBEX_BOARD_H

#include <stdbool.h>
#include <stdint.h>

enum { BOARD_RAM_BYTES = 2 << 20, BOARD_CAPTURE_BYTES = 1 << 20 };
enum { BOARD_COUNTERS = 32, BOARD_NAMED_COUNTERS = 11, BOARD_LATENCY_COUNTER = 16 };
enum { BOARD_SOURCE_CALLS, BOARD_SOURCE_SAMPLER };
enum { BOARD_CLASS_WORK = 2, BOARD_SPAN_COREMARK = 0, BOARD_SPAN_TICK = 1 };
// mcycle, minstret, and mhpmcounter3 and 5 to 10
enum { BOARD_IBEX_COUNTERS = 9 };

extern volatile struct board_registers { uint32_t console, exit, tick_done; } board;
extern volatile uint32_t board_sonde[], board_sampler[], board_latency[], board_stimulus[];
extern uint32_t board_capture[];
extern const char board_build_id[];

void board_exit(int code);
// Writes mcountinhibit, which Sonde's counters follow too.
void board_inhibit_counters(uint32_t mask);
void board_allow_interrupts(bool allow);
// Reads Ibex's counters, and clears them.
void board_take_counters(uint32_t values[BOARD_IBEX_COUNTERS]);

#endif
