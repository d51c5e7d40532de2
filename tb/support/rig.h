// What the trace scenarios share. The scoreboard checks every event and report in all of them, so
// a scenario itself checks only what the scoreboard cannot know: how many, why and when.
#ifndef RIG_H
#define RIG_H

#include "dump.h"
#include "sonde_regs.h"
#include "tb.h"
#include "witness.h"

#define TRACE_SCENARIO(id, ...) TB_SCENARIO(id, .needs = TB_TRACE, __VA_ARGS__)
#define RECORDER_SCENARIO(id, ...) TB_SCENARIO(id, .needs = TB_TRACE | TB_RECORDER, __VA_ARGS__)

#define RIG_BLOCK UINT64_C(4096)
enum { RIG_SYNC = 16, RIG_ROOMY = 256, RIG_PATIENCE = 50000 };
enum rig_mode { RIG_STREAM, RIG_RECORDER };
enum {
    RIG_CLEAR = SONDE_TRACE_COMMAND_CLEAR_MASK,
    RIG_START = SONDE_TRACE_COMMAND_START_MASK,
    RIG_FLUSH = SONDE_TRACE_COMMAND_FLUSH_MASK,
    RIG_STOP = SONDE_TRACE_COMMAND_STOP_MASK,
    RIG_ABORT = SONDE_TRACE_COMMAND_ABORT_MASK,
    RIG_TRIGGER = SONDE_TRACE_COMMAND_TRIGGER_MASK,
};

extern struct sonde rig;
// Where there are counters: four slots for copies of them all, and four for samples.
extern struct sonde_area rig_copies, rig_samples;

// A new run, with every source on and set to stall. Only rig_start starts the trace.
void rig_open_layout(struct sonde_layout layout);
void rig_open(uint32_t blocks, enum rig_mode mode);
void rig_start(uint32_t blocks, enum rig_mode mode);
// For a scenario that predicts the sizes or delays of packets. Call it before a run is opened.
void rig_without_compression(void);
// For a scenario that can do with either: the recorder, if the build has one.
enum rig_mode rig_best_mode(void);
// Waits for the queued events, stops the trace, and checks a dump of the region.
const struct sonde_capture_summary *rig_finish(void);

void rig_command(uint32_t command);
// Waits for the queued events, and until a flush has reached memory.
void rig_flush(void);
enum sonde_phase rig_phase(void);
bool rig_flushing(void);
uint32_t rig_flags(void);
uint64_t rig_head(void);
struct sonde_source_totals rig_totals(unsigned source);

// The time of cycle tb_now().
uint64_t rig_time(void);
// Holds an input high for one cycle, and low for the next. Returns the time of the first.
uint64_t rig_pulse(bool *input);
// Waits until nothing has moved on the memory port, or been taken from a source, for a while.
void rig_settle(void);

// With a random id and payload.
struct tb_event rig_event(unsigned source, unsigned category, unsigned length);
void rig_offer(unsigned source, unsigned category, unsigned length, unsigned count);
// All sources offer events of any length in every cycle. No categories means all.
void rig_saturate(unsigned categories);
// Stalls memory, and offers events at source 0 until the packer and that queue are full.
void rig_jam(void);
void rig_release(void);

unsigned rig_categories(void);
// In which the trace passes its totals and wide settings once.
unsigned rig_sweep_cycles(void);
// Ring bytes of a packet with this `words` field.
unsigned rig_packet_bytes(unsigned words);
unsigned rig_report_bytes(void);
// Events of this length in a full buffer.
unsigned rig_capacity(unsigned length);

// Conditions for .applies.
bool rig_has_two_sources(const struct sonde_model_params *params);
bool rig_has_spare_categories(const struct sonde_model_params *params);

#endif
