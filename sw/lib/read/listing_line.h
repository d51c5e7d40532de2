// One line of a listing of memory, whichever tool printed it.
#ifndef SONDE_LISTING_LINE_H
#define SONDE_LISTING_LINE_H

#include "../common/support.h"

enum { MAX_LINE = 4096 };

enum line_kind {
    LINE_OTHER,
    LINE_BARE,       // values alone
    LINE_ADDRESSED,  // an address and values
    LINE_CHECKED,    // a record of Intel HEX or an S-record, whose checksum holds
    LINE_UPPER,      // Intel HEX: `address` is added to those that follow
    LINE_WORD_INDEX, // Verilog's @: `address` counts values
    LINE_REPEAT      // a lone *: the last line repeats up to the next address
};

struct listing_line {
    enum line_kind kind;
    uint64_t address;
    size_t width; // the bytes in a value
    size_t bytes;
    uint8_t data[MAX_LINE / 2]; // in the order of their digits
};

// `text` is shorter than MAX_LINE.
void sondelib_parse_line(const char *text, struct listing_line *line);

#endif
