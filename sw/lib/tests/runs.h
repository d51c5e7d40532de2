// A random run of the writer, its image, and comparisons of a capture with what was written.
#ifndef SONDE_TEST_RUNS_H
#define SONDE_TEST_RUNS_H

#include "check.h"

extern struct writer w;
extern uint64_t seed;

// Starts a run with a random pool. Nine test cases in a row take each bus width with format 1,
// format 2 and compression. `image` keeps the run before it.
void begin_run(void);
void traffic(size_t events);
void whole_run(size_t events);
void add_samples(uint32_t count);

// Strikes out the packets that have bytes in this part of the stream, and counts their events.
uint64_t strike(uint64_t from, uint64_t to);
// The position from which a ring holds the stream.
uint64_t oldest_kept(uint32_t blocks);
// Replaces bytes of the image.
void splice(size_t offset, size_t removed, const void *added, size_t bytes);

// The capture must give exactly the events whose packets were written and not struck out.
const struct sonde_capture_summary *expect_events(struct sonde_capture *capture);
// Likewise with no finding and exact totals. It closes the capture.
void expect_clean(struct sonde_capture *capture, uint64_t overwritten);
// It must give only events that were offered. Counts those it lacks that were not struck out.
uint64_t missed_events(struct sonde_capture *capture);

#endif
