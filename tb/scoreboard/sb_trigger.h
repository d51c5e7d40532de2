// Checks trigger_out and the trigger that reports name, and tells when the recorder may stop.
#ifndef SB_TRIGGER_H
#define SB_TRIGGER_H

#include "sb_trace.h"

// A trigger shows on trigger_out within this many cycles.
enum { SB_TRIGGER_DELAY = 8 };

struct sb_moment {
    uint64_t time;
    uint8_t causes; // that may have fired in this cycle
};

struct sb_firing {
    bool fired, reported;
    struct sb_moment moment[SB_TRIGGER_DELAY]; // the cycles up to the pulse
    uint64_t pulse_cycle;
    uint64_t named_after; // reports of a later time must name it
    uint64_t time;        // as reported
    uint32_t causes;
};

struct sb_trigger {
    uint32_t enabled, mode, post_cycles;
    bool armed, trigger_in;
    uint64_t due; // the cycle by which trigger_out must have pulsed, or 0
    struct sb_moment recent[SB_TRIGGER_DELAY];
    struct sb_firing firing, earlier; // since, and before, the latest START
};

void sb_trigger_declare_bins(void);
// Returns whether trigger_out pulsed.
bool sb_trigger_cycle(struct scoreboard *sb, struct sb_trigger *trigger, const struct tb_pins *pins,
                      bool error_rose);
void sb_trigger_write(struct scoreboard *sb, struct sb_trigger *trigger,
                      const struct sb_access *access);
void sb_trigger_check_report(struct sb_trigger *trigger, const struct sb_report *report);

#endif
