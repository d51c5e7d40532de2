// What the programs of the simulated LiteX SoCs share.
#ifndef BOARD_H
#define BOARD_H

#include <generated/csr.h>
#include <generated/sonde_soc.h>

enum { TICK_CYCLES = 40 * 251 };

extern struct sonde_litex sonde_run;
extern const char build_id_section[];

int ee_printf(const char *format, ...); // CoreMark's

// Ends the simulation.
__attribute__((noreturn)) void finish(uint32_t status);
#define TRY(call) require_ok(call, #call)
void require_ok(enum sonde_error error, const char *call);

void start_timer(uint32_t period);
void stop_timer(void);
// The work of a timer interrupt.
void tick(void);
// Into the simulator's capture.bin.
void send_capture(void);

#endif
