// Checks the trace: that each accepted event reaches memory once, unchanged and in order, and that
// the reports account for all others.
#ifndef SB_TRACE_H
#define SB_TRACE_H

#include "sb.h"

// The pins do not show when a setting changes or a queue is full, so an event has a set of fates,
// which the stream then narrows.
enum sb_fate {
    SB_DROPPED = 1 << 0,
    SB_FILTERED = 1 << 1,
    SB_OUT_OF_RANGE = 1 << 2,
    SB_ACCEPTED = 1 << 3,
};

enum sb_cause {
    SB_CAUSE_DROP = 1 << 0,
    SB_CAUSE_FLUSH = 1 << 1,
    SB_CAUSE_ERROR = 1 << 2,
    SB_CAUSE_TRIGGER = 1 << 3,
    SB_CAUSE_STOP = 1 << 4,
    SB_CAUSES_THAT_FLUSH = SB_CAUSE_FLUSH | SB_CAUSE_ERROR | SB_CAUSE_STOP,
};

enum { SB_TOTALS = 4 }; // offered, dropped, filtered, out of range

struct sb_report {
    uint64_t time, trigger_time;
    uint32_t first_drop, causes, trigger_causes;
    bool follows_previous; // no report between the two went unseen
    bool early_drop_time;  // `first_drop` may be the start of an overflow
    bool overflow;         // events that gave way may not be counted yet
    uint64_t total[SONDE_PIN_SOURCES][SB_TOTALS];
};

void sb_trace_open(struct scoreboard *sb);
void sb_trace_close(struct scoreboard *sb);
void sb_trace_cycle(struct scoreboard *sb, const struct tb_pins *pins);
void sb_trace_access(struct scoreboard *sb, const struct sb_access *access);
void sb_trace_idle(struct scoreboard *sb);
// Checks a packet whose framing is sound. Returns the number of its events.
unsigned sb_trace_packet(struct scoreboard *sb, struct scoreboard_packet *packet);
// The same for the words of a final report.
void sb_trace_final_report(struct scoreboard *sb, const uint32_t *word);

// ---------------------------------------------------------------- the stream and its ring

// Bursts outside the window, and those that ABORT discards, leave *gaps* that the pins do not
// show. Where one is possible, bad framing counts as one, and checks resume at the next block.
void sb_stream_open(struct scoreboard *sb);
void sb_stream_close(struct scoreboard *sb);
void sb_stream_access(struct scoreboard *sb, const struct sb_access *access);
void sb_stream_clear(struct scoreboard *sb);
void sb_stream_start(struct scoreboard *sb);
void sb_stream_abort(struct scoreboard *sb);
void sb_stream_window_changed(struct scoreboard *sb);
void sb_stream_idle(struct scoreboard *sb);
bool sb_stream_expects(const struct scoreboard *sb, uint64_t address);
// Returns the ticket for sb_stream_answered.
uint64_t sb_stream_write(struct scoreboard *sb, const struct sb_burst *burst);
void sb_stream_answered(struct scoreboard *sb, uint64_t ticket, unsigned bytes, bool failed);

struct sb_stream_state {
    bool recorder, has_ring;
    bool may_have_gaps;
    uint64_t events;   // in all packets so far, those in gaps too
    uint64_t answered; // position
};
const struct sb_stream_state *sb_stream_state(const struct scoreboard *sb);

// ---------------------------------------------------------------- offered events

void sb_sources_open(struct scoreboard *sb);
void sb_sources_close(struct scoreboard *sb);
void sb_sources_cycle(struct scoreboard *sb, const struct tb_pins *pins);
void sb_sources_write(struct scoreboard *sb, const struct sb_access *access);
// The recorder turns the sources off in one of these cycles. It holds until the next START.
void sb_sources_stop_within(struct scoreboard *sb, struct sb_span cycles);
bool sb_sources_surely_running(const struct scoreboard *sb);
// Whether more categories have been waiting at once than there are buffers, since the last idle.
bool sb_sources_crowded(const struct scoreboard *sb);

// Finds the event among those offered. Returns the cycle in which it was.
uint64_t sb_sources_match(struct scoreboard *sb, const struct scoreboard_event *event);
// No event from before this time is still to come.
void sb_sources_flushed(struct scoreboard *sb, uint64_t time);
void sb_sources_idle(struct scoreboard *sb);
// Any event offered so far may have fallen into a gap.
void sb_sources_excuse(struct scoreboard *sb);
// trigger_out has pulsed, or START has armed the trigger again.
void sb_sources_set_triggered(struct scoreboard *sb, bool triggered);
// This is a format 2 recorder.
bool sb_sources_keep_newest(const struct scoreboard *sb);

// ---------------------------------------------------------------- totals

void sb_ledger_open(struct scoreboard *sb);
void sb_ledger_close(struct scoreboard *sb);
void sb_ledger_clear(struct scoreboard *sb, const struct sb_access *command);
// Returns the event's number, for sb_ledger_narrow.
uint64_t sb_ledger_add(struct scoreboard *sb, unsigned source, unsigned fates);
void sb_ledger_narrow(struct scoreboard *sb, unsigned source, uint64_t number, unsigned fates);
void sb_ledger_report(struct scoreboard *sb, const struct sb_report *report);
void sb_ledger_final_report(struct scoreboard *sb, const struct sb_report *report);
void sb_ledger_read(struct scoreboard *sb, const struct sb_access *access);
void sb_ledger_idle(struct scoreboard *sb);

#endif
