// The parts of the bench for `sonde`, as bench.c calls them. In each cycle a part's `see` gets the
// pins, and after the cores have run, its `drive` sets the next inputs. `reset` replaces both while
// aresetn is low.
#ifndef TB_PARTS_H
#define TB_PARTS_H

#include "tb.h"

void tb_control_see(const struct tb_pins *pins);
void tb_control_drive(struct sonde_inputs *in);
void tb_control_reset(struct sonde_inputs *in);

void tb_writes_see(const struct tb_pins *pins);
void tb_writes_drive(struct sonde_inputs *in, unsigned stalled_channels);
void tb_writes_reset(struct sonde_inputs *in);

void tb_reads_see(const struct tb_pins *pins);
void tb_reads_drive(struct sonde_inputs *in, unsigned stalled_channels);
void tb_reads_reset(struct sonde_inputs *in);

void tb_sources_see(const struct tb_pins *pins);
void tb_sources_drive(struct sonde_inputs *in);
void tb_sources_reset(struct sonde_inputs *in);

void tb_lines_drive(struct sonde_inputs *in);

// memory.c, for the two halves of the slave.
enum { TB_MAX_BURST_BYTES = 4096 };

struct tb_burst {
    uint64_t address;
    unsigned beats, beat_bytes;
    uint16_t id;
    enum tb_response response;
    bool forbidden;                // outside what the guard permits
    uint64_t fail_from, fail_last; // the bytes that a rule of tb_memory_fail named
};

extern struct tb_memory_totals tb_totals;

// Applies the guard and decides the response.
void tb_memory_admit(struct tb_burst *burst, unsigned access);
// The channels that wait in cycle tb_now().
unsigned tb_memory_stalls(void);
unsigned tb_memory_latency(void);
// memory_map.c
bool tb_memory_permits(uint64_t address, uint64_t bytes, unsigned access);

#endif
