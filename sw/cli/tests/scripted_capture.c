// Usage: scripted_capture CAPTURE < SCRIPT
// Writes a capture from lines in time order, each a letter and numbers:
//   e CYCLE SOURCE CHANNEL CLASS ID WORD...      an event
//   s CYCLE VALUE...                             the next sample of up to four counters
//   r CYCLE FLAGS SEQUENCE TAG VALUE...          any record; flags: 1 sample, 2 cleared, 4 loaded
//   d CYCLE SOURCE EVENTS                        drops; f and o: filtered, out of range
//   p CYCLE CAUSES                               a report, in the next cycle
// As the first lines, which make it format 2:
//   b CORE BYTE...                               a build id
// And anywhere:
//   x                                            the timebase is external
//   w BLOCKS                                     the ring has this size, and wraps
//   n                                            no stop ends the trace
#include "writer.h"

#include <stdio.h>
#include <stdlib.h>

enum { NUMBERS = 5 + SONDE_CAPTURE_MAX_PAYLOAD };

static struct writer w = {.run_id = 0x5EED1E55, .beat = 8, .buffers = 16, .buffer_bytes = 256};
static uint32_t blocks;
static bool stops = true;

static void add_event(const uint64_t *number, unsigned count) {
    struct sonde_decode_event event = {.time = number[0],
                                       .source = (uint8_t)number[1],
                                       .channel = (uint8_t)number[2],
                                       .event_class = (uint8_t)number[3],
                                       .id = (uint8_t)number[4]};
    for (unsigned i = 5; i < count; i++)
        event.payload[event.words++] = (uint32_t)number[i];
    writer_event(&w, &event);
}

static void add_record(uint64_t flags, uint64_t sequence, uint64_t tag, const uint64_t *values,
                       unsigned count) {
    writer_record(&w, &(struct sonde_decode_record){.time = w.time,
                                                    .sample = flags & 1,
                                                    .cleared = flags & 2,
                                                    .loaded = flags & 4,
                                                    .sequence = (uint32_t)sequence,
                                                    .tag = (unsigned)tag,
                                                    .count = count,
                                                    .values = values});
}

static bool add_timed(char letter, const uint64_t *number, unsigned count) {
    static uint32_t samples;
    struct sonde_capture_totals *totals = &w.totals[number[1] % SONDE_CAPTURE_MAX_SOURCES];
    w.time = number[0];
    if (letter == 'e' && count >= 5) {
        add_event(number, count);
    } else if (letter == 's' && count > 1 && count <= 1 + WRITER_COUNTERS) {
        add_record(1, samples++, 0, number + 1, count - 1);
    } else if (letter == 'r' && count > 4 && count <= 4 + WRITER_COUNTERS) {
        add_record(number[1], number[2], number[3], number + 4, count - 4);
    } else if (letter == 'd') {
        writer_drop(&w, (unsigned)(totals - w.totals), number[2]);
    } else if (letter == 'f' || letter == 'o') {
        totals->offered += number[2];
        *(letter == 'f' ? &totals->filtered : &totals->out_of_range) += number[2];
    } else if (letter == 'p') {
        writer_report(&w, (uint32_t)number[1]);
    } else {
        return false;
    }
    return true;
}

static void add_build_id(const uint64_t *number, unsigned count) {
    uint8_t id[NUMBERS];
    for (unsigned i = 1; i < count; i++)
        id[i - 1] = (uint8_t)number[i];
    w.format_2 = true;
    writer_note(&w, SONDE_CAPTURE_NOTE_BUILD_ID, (unsigned)number[0], id, count - 1);
}

static bool add_line(char *line) {
    uint64_t number[NUMBERS] = {0};
    unsigned count = 0;
    for (char *at = line + 1, *end; count < NUMBERS; at = end, count++) {
        number[count] = strtoull(at, &end, 0);
        if (end == at)
            break;
    }
    if (line[0] == 'x')
        w.external_time = true;
    else if (line[0] == 'w')
        blocks = (uint32_t)number[0];
    else if (line[0] == 'n')
        stops = false;
    else if (line[0] == 'b' && count > 1)
        add_build_id(number, count);
    else
        return add_timed(line[0], number, count);
    return true;
}

int main(int argc, char **argv) {
    static struct bytes image;
    if (argc != 2) {
        fputs("usage: scripted_capture CAPTURE < SCRIPT\n", stderr);
        return 2;
    }
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        if (!add_line(line)) {
            fprintf(stderr, "scripted_capture: bad line: %s", line);
            return 2;
        }
    }
    if (stops)
        writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_dump(&w, &image, blocks, 0);
    FILE *file = fopen(argv[1], "wb");
    bool whole = file && fwrite(image.data, 1, image.size, file) == image.size;
    if (!file || fclose(file) != 0 || !whole) {
        perror(argv[1]);
        return 1;
    }
    return 0;
}
