// Usage: scripted_capture CAPTURE < SCRIPT
// Writes a capture from lines in time order, each a letter and five numbers:
//   e CYCLE SOURCE CHANNEL CLASS ID    an event
//   s CYCLE VALUE VALUE VALUE VALUE    a sample of the four counters
#include "writer.h"

#include <stdio.h>
#include <stdlib.h>

enum { NUMBERS = 5 };

static struct writer w = {.run_id = 0x5EED1E55, .beat = 8, .buffers = 16, .buffer_bytes = 256};

static void add_line(char *line) {
    static uint32_t samples;
    uint64_t number[NUMBERS];
    char *rest = line + 1;
    for (unsigned i = 0; i < NUMBERS; i++)
        number[i] = strtoull(rest, &rest, 0);
    w.time = number[0];
    if (line[0] == 's') {
        writer_record(&w, &(struct sonde_decode_record){.time = w.time,
                                                        .sample = true,
                                                        .sequence = samples++,
                                                        .count = WRITER_COUNTERS,
                                                        .values = number + 1});
    } else {
        writer_event(&w, &(struct sonde_decode_event){.time = w.time,
                                                      .source = (uint8_t)number[1],
                                                      .channel = (uint8_t)number[2],
                                                      .event_class = (uint8_t)number[3],
                                                      .id = (uint8_t)number[4]});
    }
}

int main(int argc, char **argv) {
    static struct bytes image;
    if (argc != 2) {
        fputs("usage: scripted_capture CAPTURE < SCRIPT\n", stderr);
        return 2;
    }
    for (char line[256]; fgets(line, sizeof line, stdin);)
        add_line(line);
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_dump(&w, &image, 0, 0);
    FILE *file = fopen(argv[1], "wb");
    bool whole = file && fwrite(image.data, 1, image.size, file) == image.size;
    if (!file || fclose(file) != 0 || !whole) {
        perror(argv[1]);
        return 1;
    }
    return 0;
}
