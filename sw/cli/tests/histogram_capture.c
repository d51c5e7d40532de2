// Usage: histogram_capture CAPTURE NAME CONTROL LONGEST FAST SLOW UNTIMED HANGS
// Writes the capture of a latency monitor with two bins, which watches 0x1000 to 0x1fff and takes
// 500 cycles for a hang: its note, and its four counters before and after the turn of task 7.
#include "writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 11, LONGEST_NAME = 64, TASK_SWITCH = 0x10, TASK_COPY = 0xFF00 };

int main(int argc, char **argv) {
    static struct writer w = {
        .run_id = 0x5EED1E55, .beat = 8, .buffers = 16, .buffer_bytes = 256, .format_2 = true};
    static struct bytes image;
    if (argc != 9 || strlen(argv[2]) > LONGEST_NAME) {
        fputs("usage: histogram_capture CAPTURE NAME CONTROL LONGEST FAST SLOW UNTIMED HANGS\n",
              stderr);
        return 2;
    }
    uint64_t number[6];
    for (unsigned i = 0; i < 6; i++)
        number[i] = strtoull(argv[3 + i], NULL, 0);
    const uint64_t words[WORDS] = {0x54414C53, 0x10000, 0x07201002, number[0], 500, number[1],
                                   0x1000,     0,       0x1FFF,     0,         1};
    uint8_t note[4 * WORDS + LONGEST_NAME + 1];
    for (size_t i = 0; i < WORDS; i++)
        store(note + 4 * i, words[i], 4);
    char *name = (char *)note + sizeof(uint32_t) * WORDS;
    int name_bytes = snprintf(name, LONGEST_NAME + 1, "%s", argv[2]);
    writer_note(&w, SONDE_CAPTURE_NOTE_ADAPTER, 0, note,
                sizeof(uint32_t) * WORDS + (size_t)name_bytes);
    const uint64_t zeros[WRITER_COUNTERS] = {0};
    for (uint16_t turn = 0; turn < 2; turn++) {
        writer_event(&w, &(struct sonde_decode_event){.time = 1 + 1000000 * (uint64_t)turn,
                                                      .id = TASK_SWITCH,
                                                      .words = 1,
                                                      .payload = {7U + turn}});
        writer_record(&w, &(struct sonde_decode_record){.time = ++w.time,
                                                        .tag = TASK_COPY,
                                                        .sequence = turn,
                                                        .order = turn,
                                                        .count = WRITER_COUNTERS,
                                                        .values = turn ? number + 2 : zeros});
    }
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_dump(&w, &image, 0, 0);
    FILE *file = fopen(argv[1], "wb");
    bool whole = file && fwrite(image.data, 1, image.size, file) == image.size;
    return file && fclose(file) == 0 && whole ? 0 : 1;
}
