// What `sonde stat` and `sonde top` show: a target, one interval after the other. Each interval is
// decoded and analysed as a capture of its own.
#ifndef SONDE_FRAMES_H
#define SONDE_FRAMES_H

#include "listener.h"
#include "output.h"
#include "run.h"
#include "sonde_counts.h"
#include "sonde_profile.h"

struct frames {
    // Of the latest interval. A counter that is not shown has no count.
    struct counter_choice shown;
    struct sonde_counts_interval count[SONDE_CAPTURE_MAX_COUNTERS];
    struct sonde_counts_ratio ratio[SONDE_NAMES_MAX_RATIOS];
    uint64_t cycle, cycles;               // of its last counter record, and since the one before it
    struct sonde_profile_result *profile; // or NULL
    struct label event;                   // of the profile's samples, or "" for calls

    struct session *session;
    bool profiles;
    struct bytes capture;
    struct sonde_counts *counts;
    struct sonde_counts_total before[SONDE_CAPTURE_MAX_COUNTERS];
    struct sonde_profile *analysis;
    uint64_t next_event; // the first cycle that no profile has covered

    // With a link that only listens.
    struct listener listener;
    // With any other.
    struct run *run;
    uint32_t sampled, period;
    double samples_wanted;
};

// `seconds` is the usual length of an interval. There is one of these.
struct frames *frames_open(struct session *session, bool profiles, double seconds);
// Measures up to a time of link_now, or an interruption.
void frames_next(struct frames *frames, double until);
void frames_close(struct frames *frames);

// frame_analysis.c. Takes in what is new in the capture.
void analyse_frame(struct frames *frames);
void forget_analysis(struct frames *frames);

// stat.c. With `rates`, counts are shown by the second, or by the cycle without a clock rate.
// Returns the number of lines, which is at most `most_lines`.
unsigned put_counts(struct output *out, const struct frames *frames, bool rates,
                    unsigned most_lines);

#endif
