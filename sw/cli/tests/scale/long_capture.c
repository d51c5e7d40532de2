// Writes a long capture of a made-up run of a real program, and prints what a reader must find.
#include "writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: nm -S ELF | long_capture SHAPE[-compressed] BYTES CAPTURE\n"
    "  program    four tasks with calls, PC samples, spans and counter records, as a drain\n"
    "  samples    PC samples from all over the program\n"
    "  recursion  two functions that call each other 50,000 deep, again and again\n"
    "  tasks      ever new tasks with a few calls and spans, some of which are missed\n"
    "  stacks     random recursion, in which nearly each call makes a new stack\n";

static const char names[] = "kind,class,number,name,definition\n"
                            "class,,0,calls,calls\nclass,,1,samples,samples\n"
                            "class,,2,software,tasks spans\n"
                            "counter,,0,cycles\ncounter,,1,instructions\n"
                            "ratio,,,insn per cycle,instructions / cycles\n";

// Each has the source and the class of its number.
enum origin { CALLS, SAMPLER, SOFTWARE };
enum { CALL, RETURN, MISSED = 9, SWITCH = 0x10, TASK_END, SETTINGS = 0x18 };
enum { SPAN_BEGIN = 0x40, SPAN_END = 0x80, SAMPLE = 0xC0, SPAN_NAMES = 64, TASK_COPY = 0xFF00 };
enum { PERIOD = 251, SAMPLES_PER_SETTINGS = 32, DEEPEST = 50000 };

struct function {
    uint32_t address, bytes;
};

struct task {
    unsigned depth;
    uint32_t frame[DEEPEST + 1]; // functions, by index
};

static struct writer w = {.run_id = 0x5EED1E55,
                          .beat = 8,
                          .buffers = 16,
                          .buffer_bytes = 256,
                          .forgetful = true,
                          .format_2 = true};
static struct function *function;
static uint32_t functions;
static uint64_t seed = 1, calls, samples, spans;

static void read_functions(void) {
    static struct bytes list;
    char line[256], kind;
    struct function next;
    while (fgets(line, sizeof line, stdin)) {
        char *rest;
        next.address = (uint32_t)strtoul(line, &rest, 16);
        next.bytes = (uint32_t)strtoul(rest, &rest, 16);
        kind = rest[*rest == ' '];
        if (next.bytes >= 4 && (kind == 'T' || kind == 't'))
            memcpy(bytes_extend(&list, sizeof next), &next, sizeof next);
    }
    function = (struct function *)(void *)list.data;
    functions = (uint32_t)(list.size / sizeof next);
}

static void emit(enum origin origin, unsigned id, unsigned words, uint32_t first, uint32_t second) {
    writer_event(&w, &(struct sonde_decode_event){.time = w.time + 1 + draw(&seed, 40),
                                                  .source = origin,
                                                  .event_class = origin,
                                                  .id = (uint8_t)id,
                                                  .words = (uint8_t)words,
                                                  .payload = {first, second}});
}

static void call(struct task *task, uint32_t callee) {
    emit(CALLS, CALL, 2, function[callee].address, function[task->frame[task->depth]].address + 2);
    task->frame[++task->depth] = callee;
    calls++;
}

static void go_back(struct task *task) {
    task->depth--;
    emit(CALLS, RETURN, 2, function[task->frame[task->depth]].address + 2,
         function[task->frame[task->depth + 1]].address + 2);
}

static void sample(uint32_t in) {
    if (samples++ % SAMPLES_PER_SETTINGS == 0)
        emit(SAMPLER, SETTINGS, 1, 1U << 31 | PERIOD, 0);
    emit(SAMPLER, SAMPLE, 1, function[in].address + 4 * draw(&seed, function[in].bytes / 4), 0);
}

static void begin_span(unsigned number) {
    emit(SOFTWARE, SPAN_BEGIN + number % SPAN_NAMES, 0, 0, 0);
    spans++;
}

static void end_span(unsigned number) {
    emit(SOFTWARE, SPAN_END + number % SPAN_NAMES, 0, 0, 0);
}

static void record(bool is_sample) {
    static uint32_t sequence[2];
    const uint64_t values[WRITER_COUNTERS] = {w.time, w.time / 2, w.time / 7, w.time / 90};
    writer_record(&w, &(struct sonde_decode_record){.time = w.time,
                                                    .sample = is_sample,
                                                    .tag = is_sample ? 0 : TASK_COPY,
                                                    .order = (uint16_t)(sequence[0] + sequence[1]),
                                                    .sequence = sequence[is_sample],
                                                    .count = WRITER_COUNTERS,
                                                    .values = values});
    sequence[is_sample]++;
}

// ---------------------------------------------------------------- a stretch of each shape

// The functions form a tree, of which each task has a branch. So stacks grow in number with the
// program, and not with the run.
static void run_job(struct task *task, uint32_t branch) {
    enum { CALLEES = 4 };
    for (uint32_t callee = branch; callee < functions;
         callee = CALLEES * callee + 1 + draw(&seed, CALLEES)) {
        if (task->depth % 4 == 2)
            begin_span(callee);
        call(task, callee);
        if (draw(&seed, 6) == 0)
            sample(callee);
    }
    while (task->depth) {
        uint32_t callee = task->frame[task->depth];
        go_back(task);
        if (task->depth % 4 == 2)
            end_span(callee);
    }
}

static void run_program(struct task *task) {
    for (uint32_t number = 1; number <= 4; number++) {
        emit(SOFTWARE, SWITCH, 1, number, 0);
        record(false);
        for (unsigned job = 0; job < 20; job++)
            run_job(task, number);
        record(true);
    }
}

static void run_samples(struct task *task) {
    (void)task;
    sample(draw(&seed, functions));
}

static void run_recursion(struct task *task) {
    while (task->depth < DEEPEST) {
        begin_span(0);
        call(task, 1 + task->depth % 2);
    }
    while (task->depth) {
        go_back(task);
        end_span(0);
    }
}

// Each leaves a span open, and only every second one ends.
static void run_task(struct task *task) {
    static uint32_t number;
    emit(SOFTWARE, SWITCH, 1, ++number, 0);
    record(false);
    begin_span(0);
    for (unsigned i = 0; i < 200; i++) {
        call(task, 1);
        go_back(task);
    }
    emit(CALLS, MISSED, 0, 0, 0);
    if (number % 2)
        emit(SOFTWARE, TASK_END, 1, number, 0);
}

static void run_stacks(struct task *task) {
    while (task->depth < 100)
        call(task, draw(&seed, functions));
    while (task->depth)
        go_back(task);
}

static const struct shape {
    const char *name;
    void (*run)(struct task *task);
} shapes[] = {{"program", run_program}, {"samples", run_samples}, {"recursion", run_recursion},
              {"tasks", run_task},      {"stacks", run_stacks},   {0}};

int main(int argc, char **argv) {
    static struct task task;
    static struct bytes image;
    const struct shape *shape = shapes;
    while (argc == 4 && shape->name && strncmp(argv[1], shape->name, strlen(shape->name)) != 0)
        shape++;
    if (argc == 4 && shape->name)
        read_functions();
    if (functions < 5) {
        fputs(usage, stderr);
        return 2;
    }
    w.compress = strstr(argv[1], "-compressed");
    writer_note(&w, SONDE_CAPTURE_NOTE_NAMES, 0, names, sizeof names - 1);
    for (uint64_t bytes = strtoull(argv[2], NULL, 10);
         w.stream.size + w.area[0].size + w.area[1].size < bytes;)
        shape->run(&task);
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    if (shape->run == run_program)
        writer_drain(&w, &image, 1, 4096);
    else
        writer_dump(&w, &image, 0, 0);
    FILE *file = fopen(argv[3], "wb");
    bool whole = file && fwrite(image.data, 1, image.size, file) == image.size;
    if (!file || fclose(file) != 0 || !whole) {
        perror(argv[3]);
        return 1;
    }
    printf("{\"calls\": %" PRIu64 ", \"samples\": %" PRIu64 ", \"spans\": %" PRIu64 "}\n", calls,
           samples, spans);
    return 0;
}
