// Draws recorded cycles as a timing picture in SVG.
#ifndef TIMING_SVG_H
#define TIMING_SVG_H

#include <stdbool.h>

enum { TIMING_MAX_CYCLES = 200, TIMING_MAX_ROWS = 16, TIMING_LABEL_BYTES = 16 };

// A row is a wire, or a bus that has a label in each cycle in which it carries something.
struct timing_row {
    const char *name;
    bool is_bus;
    bool high[TIMING_MAX_CYCLES];
    char label[TIMING_MAX_CYCLES][TIMING_LABEL_BYTES];
};

struct timing {
    unsigned rows, cycles;
    unsigned origin; // the cycle that is numbered 0
    struct timing_row row[TIMING_MAX_ROWS];
};

// Both set the current cycle of the named row, which they add if it is new. Names and labels must
// not need escaping.
void timing_wire(struct timing *timing, const char *name, bool high);
void timing_bus(struct timing *timing, const char *name, bool valid, const char *label);

void timing_write_svg(const struct timing *timing, const char *title, const char *path);

#endif
