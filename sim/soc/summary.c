// Reads the demo's capture with the decoding library, and compares it with what the core and the
// memory counted themselves. It prints what it found, and fails where they disagree.
#include "soc_capture.h"
#include "sonde_names.h"
#include "sonde_stimulus.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// See mark() in firmware/workload.c. PicoRV32's rdinstret includes itself; rdcycle and two stores
// retire after it, and the third store is the one that stalls.
enum { INSTRUCTIONS_AFTER_RDINSTRET = 3 };
// From the cycle that rdcycle reads to the one in which the second store's event is taken.
enum { CYCLES_AFTER_RDCYCLE = 17 };
// From that cycle, time for the second store to retire and be counted.
enum { SETTLING_CYCLES = 16 };

// Core 0's own counts, and the sample that was taken while it stalled after reading them.
struct mark {
    uint64_t time, sample_time;
    uint32_t rdinstret, rdcycle;
    uint64_t sampled[SAMPLED_COUNTERS];
};

static struct sonde_capture *capture;

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

__attribute__((format(printf, 1, 2))) _Noreturn static void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("summary: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static struct sonde_decode_events *open_events(void) {
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    REQUIRE(events != NULL, "out of memory");
    return events;
}

static struct sonde_decode_records *open_records(void) {
    struct sonde_decode_records *records = sonde_decode_records_open(capture);
    REQUIRE(records != NULL, "out of memory");
    return records;
}

static const struct sonde_decode_event *next_note(struct sonde_decode_events *events,
                                                  enum soc_note note) {
    const struct sonde_decode_event *event;
    do
        event = sonde_decode_events_next(events);
    while (event != NULL && (event->event_class != CLASS_NOTE || event->id != note));
    return event;
}

// There is a mark before the first phase, and one after each.
static void read_marks(struct mark marks[PHASES + 1]) {
    struct sonde_decode_events *events = open_events();
    struct sonde_decode_records *records = open_records();
    for (int i = 0; i <= PHASES; i++) {
        const struct sonde_decode_event *event = next_note(events, NOTE_MARK);
        REQUIRE(event != NULL && event->words == 2, "mark %d is missing", i);
        const struct sonde_decode_record *record;
        do
            record = sonde_decode_records_next(records);
        while (record != NULL && (!record->sample || record->time < event->time + SETTLING_CYCLES));
        REQUIRE(record != NULL && record->count == SAMPLED_COUNTERS, "mark %d has no sample", i);
        marks[i] = (struct mark){.time = event->time,
                                 .sample_time = record->time,
                                 .rdinstret = event->payload[0],
                                 .rdcycle = event->payload[1]};
        memcpy(marks[i].sampled, record->values, sizeof marks[i].sampled);
    }
    sonde_decode_records_close(records);
    sonde_decode_events_close(events);
}

static uint64_t sampled_cycles_at(const struct mark *mark) {
    return mark->sampled[COUNTER_CYCLES] - (mark->sample_time - mark->time);
}

static void print_phases(const char *names_path) {
    struct sonde_decode_error error;
    struct sonde_names *names = sonde_names_read(names_path, &error);
    REQUIRE(names != NULL, "%s", error.message);
    struct mark marks[PHASES + 1];
    read_marks(marks);

    puts("  phase     cycles  instructions    IPC   loads  stores  branches");
    for (int phase = 0; phase < PHASES; phase++) {
        const struct mark *before = &marks[phase], *after = &marks[phase + 1];
        uint64_t count[SAMPLED_COUNTERS];
        for (int i = 0; i < SAMPLED_COUNTERS; i++)
            count[i] = after->sampled[i] - before->sampled[i];
        // The stall after a mark belongs to no phase.
        uint64_t cycles = sampled_cycles_at(after) - sampled_cycles_at(before) - MARK_PAUSE;
        const char *name =
            sonde_names_event(names, CLASS_PHASE, (uint8_t)(SONDE_SPAN_BEGIN + phase)).name;
        REQUIRE(name != NULL, "%s does not name phase %d", names_path, phase);
        printf("  %-7s %8" PRIu64 " %13" PRIu64 " %6.3f %7" PRIu64 " %7" PRIu64 " %9" PRIu64 "\n",
               name, cycles, count[COUNTER_INSTRUCTIONS],
               (double)count[COUNTER_INSTRUCTIONS] / (double)cycles, count[COUNTER_LOADS],
               count[COUNTER_STORES], count[COUNTER_BRANCHES]);
    }
    sonde_names_free(names);
}

static void check_counts(void) {
    struct mark marks[PHASES + 1];
    read_marks(marks);
    for (const struct mark *mark = marks; mark <= &marks[PHASES]; mark++) {
        uint64_t instructions = mark->sampled[COUNTER_INSTRUCTIONS];
        REQUIRE(instructions == mark->rdinstret + INSTRUCTIONS_AFTER_RDINSTRET,
                "sampled %" PRIu64 " instructions where rdinstret gave %" PRIu32, instructions,
                mark->rdinstret);
        REQUIRE(sampled_cycles_at(mark) == mark->rdcycle + CYCLES_AFTER_RDCYCLE,
                "sampled %" PRIu64 " cycles where rdcycle gave %" PRIu32, sampled_cycles_at(mark),
                mark->rdcycle);
    }
    printf("At all %d marks the samples equal rdinstret + %d and rdcycle + %d.\n", PHASES + 1,
           INSTRUCTIONS_AFTER_RDINSTRET, CYCLES_AFTER_RDCYCLE);
}

static void check_bytes(uint64_t memory_read, uint64_t memory_written) {
    uint64_t read = 0, written = 0;
    struct sonde_decode_records *records = open_records();
    for (const struct sonde_decode_record *record; (record = sonde_decode_records_next(records));) {
        REQUIRE(record->count > COUNTER_WRITE_BYTES, "a record lacks the byte counters");
        // The last record is the last write of the run, and cannot count itself.
        read = record->values[COUNTER_READ_BYTES];
        written = record->values[COUNTER_WRITE_BYTES] + 32 + 16ULL * ((record->count + 1) / 2);
    }
    sonde_decode_records_close(records);
    REQUIRE(read == memory_read && written == memory_written,
            "the monitor counted %" PRIu64 " bytes read and %" PRIu64
            " written, the memory %" PRIu64 " and %" PRIu64,
            read, written, memory_read, memory_written);
    printf("Monitor and memory both counted %" PRIu64 " bytes read and %" PRIu64 " written.\n",
           read, written);
}

static void check_numbered(enum soc_note note, uint64_t wanted) {
    struct sonde_decode_events *events = open_events();
    unsigned number = 0;
    for (const struct sonde_decode_event *event; (event = next_note(events, note)); number++) {
        REQUIRE(event->words == NUMBERED_WORDS, "event %u has %u words", number, event->words);
        for (unsigned i = 0; i < NUMBERED_WORDS; i++)
            REQUIRE(event->payload[i] == soc_numbered_word(note, number, i), "event %u is corrupt",
                    number);
    }
    sonde_decode_events_close(events);
    REQUIRE(number == wanted, "%u numbered events for %" PRIu64 " copies", number, wanted);
}

// The firmware itself checks that each interrupt came between two stores of a progress event.
static void check_interrupts(void) {
    uint64_t copies = sonde_capture_summary(capture)->copies;
    REQUIRE(copies > NUMBERED_WORDS, "too few copies to interrupt each store");
    copies--; // the last comes after the trace has stopped
    check_numbered(NOTE_PROGRESS, copies);
    check_numbered(NOTE_COMPLETED, copies);
    printf("Core 1 traced %" PRIu64 " completion interrupts, each inside a long event. "
           "All events are whole.\n",
           copies);
}

static void check_losses(void) {
    const struct sonde_capture_summary *all = sonde_capture_summary(capture);
    REQUIRE(all->flushed && !all->damaged, "the capture is damaged or was not flushed");
    REQUIRE(all->lost + all->overwritten + all->report.all.dropped + all->report.all.out_of_range ==
                0,
            "events are missing");
    REQUIRE(all->samples_lost + all->samples_overwritten + all->ticks_missed == 0,
            "samples are missing");
    printf("The capture holds %" PRIu64 " events, %" PRIu64 " samples and %" PRIu64
           " copies, with none lost.\n",
           all->events, all->samples, all->copies);
}

static void check_recorder(void) {
    const struct sonde_capture_summary *all = sonde_capture_summary(capture);
    REQUIRE(all->flushed && !all->damaged, "the capture is damaged or was not flushed");
    REQUIRE(all->report.causes & SONDE_CAPTURE_TRIGGER_INPUT, "the call trace gave no trigger");
    REQUIRE(all->packets[SONDE_CAPTURE_ERROR] > 0, "the error input flushed nothing");
    REQUIRE(all->overwritten > 0, "the ring never wrapped");
    printf("The trigger came in cycle %" PRIu64 ". The ring holds the last %" PRIu64
           " events; %" PRIu64 " were overwritten.\n",
           all->report.trigger_time, all->events, all->overwritten);
}

int main(int argc, char **argv) {
    const char *usage = "usage: summary CAPTURE phases NAMES | bytes READ WRITTEN | counts | "
                        "interrupts | losses | recorder";
    REQUIRE(argc >= 3, "%s", usage);
    struct sonde_decode_error error;
    capture = sonde_capture_open_file(argv[1], &error);
    REQUIRE(capture != NULL, "%s", error.message);

    if (strcmp(argv[2], "phases") == 0 && argc == 4)
        print_phases(argv[3]);
    else if (strcmp(argv[2], "bytes") == 0 && argc == 5)
        check_bytes(strtoull(argv[3], NULL, 10), strtoull(argv[4], NULL, 10));
    else if (strcmp(argv[2], "counts") == 0)
        check_counts();
    else if (strcmp(argv[2], "interrupts") == 0)
        check_interrupts();
    else if (strcmp(argv[2], "losses") == 0)
        check_losses();
    else if (strcmp(argv[2], "recorder") == 0)
        check_recorder();
    else
        fail("%s", usage);
    sonde_capture_close(capture);
    return EXIT_SUCCESS;
}
