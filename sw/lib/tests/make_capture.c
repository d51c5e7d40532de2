// Writes a made-up capture for tests and benchmarks, and optionally its events as a workload.
#include "writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: make_capture KIND[-2|-compressed] EVENTS CAPTURE [EVENTS.csv]\n"
    "  mixed    0 to 4 words in 16 categories\n"
    "  tiny     no payload in 4,096 categories, so one event a packet, and one buffer that stays "
    "open\n"
    "  chunks   as tiny, in chunks of at most 64 bytes\n"
    "  lossy    as mixed, with 1,000 drops, a trigger, and counter samples\n"
    "  filtered EVENTS events that were all filtered\n"
    "  records  EVENTS counter samples, and no trace\n"
    "With -2 or -compressed it is of format 2, and names counter 0 and source 0.\n";

static struct writer w = {.run_id = 0x5EED1E55, .beat = 8, .buffers = 16, .buffer_bytes = 256};

// Counter c counts c + 1 in each cycle.
static void add_sample(uint32_t sequence) {
    const uint64_t values[WRITER_COUNTERS] = {w.time, 2 * w.time, 3 * w.time, 4 * w.time};
    writer_record(&w, &(struct sonde_decode_record){.time = w.time,
                                                    .sample = true,
                                                    .sequence = sequence,
                                                    .count = WRITER_COUNTERS,
                                                    .values = values});
}

static bool make_run(const char *kind, size_t events) {
    struct traffic traffic = {.seed = 1, .categories = 16, .most_words = 4};
    uint32_t causes = SONDE_CAPTURE_CAUSE_STOP;
    if (strcmp(kind, "mixed") == 0) {
        writer_traffic(&w, &traffic, events);
    } else if (strcmp(kind, "tiny") == 0 || strcmp(kind, "chunks") == 0) {
        w.buffers = 32;
        w.buffer_bytes = 2048;
        writer_traffic(&w, &(struct traffic){.seed = 1, .categories = 4096}, events);
    } else if (strcmp(kind, "lossy") == 0) {
        for (uint32_t i = 0; i < 10; i++) {
            writer_drop(&w, i % 2, 100);
            writer_report(&w, SONDE_CAPTURE_CAUSE_DROP);
            writer_traffic(&w, &traffic, events / 10);
            add_sample(i);
        }
        causes |= SONDE_CAPTURE_TRIGGER_SOFTWARE;
    } else if (strcmp(kind, "filtered") == 0) {
        w.totals[0].offered = w.totals[0].filtered = events;
    } else if (strcmp(kind, "records") == 0) {
        for (uint32_t i = 0; i < events; i++, w.time += 100)
            add_sample(i);
    } else {
        return false;
    }
    writer_report(&w, causes);
    return true;
}

static bool write_events(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("cycle,source,channel,class,id,payload\n", file);
    for (size_t i = 0; i < w.events; i++) {
        const struct sonde_decode_event *e = &written(&w)[i].event;
        fprintf(file, "%" PRIu64 ",%u,%u,%u,%u,", e->time, e->source, e->channel, e->event_class,
                e->id);
        for (unsigned k = 0; k < e->words; k++)
            fprintf(file, "%s%08" PRIx32, k ? " " : "", e->payload[k]);
        fputc('\n', file);
    }
    return fclose(file) == 0;
}

int main(int argc, char **argv) {
    static struct bytes image;
    w.forgetful = argc == 4;
    char *format = argc > 1 ? strchr(argv[1], '-') : NULL;
    if (format) {
        *format++ = '\0';
        w.format_2 = true;
        w.compress = strcmp(format, "compressed") == 0;
    }
    if (argc < 4 || argc > 5 || !make_run(argv[1], strtoull(argv[2], NULL, 10))) {
        fputs(usage, stderr);
        return 2;
    }
    static const char names[] = "kind,number,name\ncounter,0,own cycles\nsource,0,own core\n";
    if (w.format_2)
        writer_note(&w, SONDE_CAPTURE_NOTE_NAMES, 0, names, sizeof names - 1);
    if (strcmp(argv[1], "chunks") == 0)
        (w.format_2 ? writer_drain : writer_chunks)(&w, &image, 1, 64);
    else
        writer_dump(&w, &image, 0, 0);
    FILE *file = fopen(argv[3], "wb");
    bool whole = file && fwrite(image.data, 1, image.size, file) == image.size;
    if (!file || fclose(file) != 0 || !whole || (argc == 5 && !write_events(argv[4]))) {
        perror("make_capture");
        return 1;
    }
    return 0;
}
