// Runs random programs through the driver and the model, and holds what `sonde` then says of each
// capture against what truly happened. The rules are those of docs/command.md.
//
//     truth SONDE FOLDER FIRST_SEED RUNS
#include "checks.h"
#include "command.h"
#include "counting.h"
#include "tb_random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// With fewer runs, the draws may miss something by chance.
enum { RUNS_TO_REACH_ALL = 500, FORMATS = SONDE_FORMAT_2_UNCOMPRESSED + 1 };

static unsigned runs_that_reached[FORMATS][DISTURBANCES], undisturbed_runs[FORMATS];

static void write_names(const char *program, const char *folder) {
    char names[1024] =
        "kind,class,number,name,definition\n"
        "class,,0,work,spans\nid,0,0,frame\nid,0,1,decode\nid,0,2,parse\nid,0,3,draw\n"
        "class,,1,program\nid,1,0,call,begin\nid,1,1,return,end\n"
        "ratio,,,twins,tally0 / tally1\nratio,,,mixed,tally2 / tally4\n";
    for (unsigned c = 0; c < COUNTERS_USED; c++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "counter,,%u,tally%u\n", plan.first_counter + c,
                 c);
    }
    command_set_up(program, folder, names);
}

static bool write_bytes(void *file, const void *data, size_t bytes) {
    return fwrite(data, 1, bytes, file) == bytes;
}

static void make_capture(void) {
    FILE *file = command_new_capture();
    struct sonde_layout layout = {
        .address = MEMORY_ADDRESS, .bytes = MEMORY_BYTES - 4096, .memory = board.memory};
    struct sonde_drain the_drain, *drain = plan.is_drained ? &the_drain : NULL;
    counting_prepare(&layout);
    tracing_prepare(&layout);
    board_power_on();
    MUST(sonde_region_create(&board.sonde, &layout));
    REQUIRE(board.sonde.region.compressed == (plan.format == SONDE_FORMAT_2),
            "the driver chose another format");
    counting_begin();
    if (drain)
        MUST(sonde_drain_begin(drain, &board.sonde, write_bytes, file));
    tracing_begin();

    for (unsigned step = 0; step < plan.steps; step++) {
        board_run(tb_below(2U << tb_below(9)));
        counting_step(drain);
        tracing_step(drain);
        if (drain && tb_chance(1, 8))
            counting_drain(drain);
    }

    // Either half may go on after the other has ended.
    bool counters_end_first = tb_chance(1, 2);
    if (counters_end_first)
        counting_end(drain);
    tracing_end(drain);
    if (!counters_end_first)
        counting_end(drain);
    MUST(drain ? sonde_drain_preamble(drain) : sonde_region_send(&board.sonde, write_bytes, file));
    REQUIRE(fclose(file) == 0, "cannot write the capture");
    board_power_off();
}

static void run(uint64_t seed, const char *program, const char *folder) {
    static struct shown_trace shown;
    verdict_begin_run(seed);
    plan_draw(seed);
    write_names(program, folder);
    make_capture();
    check_counters();
    check_losses(&shown);
    check_spans(&shown);

    for (enum disturbance d = 0; d < DISTURBANCES; d++)
        runs_that_reached[plan.format][d] += reached[d];
    undisturbed_runs[plan.format] += !memchr(plan.has, true, sizeof plan.has);
}

static bool expect(uint64_t times, const char *what, const char *where) {
    if (times == 0)
        printf("FAIL truth-reach: never drawn: %s %s\n", what, where);
    return times != 0;
}

static bool has_reached_all(void) {
    static const char *const formats[FORMATS] = {[SONDE_FORMAT_1] = "in format 1",
                                                 [SONDE_FORMAT_2] = "in compressed format 2",
                                                 [SONDE_FORMAT_2_UNCOMPRESSED] = "in format 2"};
    static const char *const subjects[SUBJECTS] = {"counts", "ratios", "fates", "spans"};
    bool has_all = true;
    for (enum sonde_format f = SONDE_FORMAT_1; f <= SONDE_FORMAT_2_UNCOMPRESSED; f++) {
        has_all &= expect(undisturbed_runs[f], "no disturbance", formats[f]);
        for (enum disturbance d = 0; d < DISTURBANCES; d++)
            if (plan_allows(f, d))
                has_all &= expect(runs_that_reached[f][d], disturbance_words[d], formats[f]);
    }
    for (enum subject s = 0; s < SUBJECTS; s++) {
        has_all &= expect(judged[s][EXACT], "exact", subjects[s]);
        has_all &= expect(judged[s][PARTIAL], "partial", subjects[s]);
    }
    return has_all;
}

int main(int argc, char **argv) {
    uint64_t first = argc == 5 ? strtoull(argv[3], NULL, 0) : 0;
    uint64_t runs = argc == 5 ? strtoull(argv[4], NULL, 0) : 0;
    if (runs == 0) {
        fprintf(stderr, "usage: truth SONDE FOLDER FIRST_SEED RUNS\n");
        return 2;
    }
    for (uint64_t i = 0; i < runs; i++)
        run(first + i, argv[1], argv[2]);

    uint64_t exact = 0, partial = 0;
    for (enum subject s = 0; s < SUBJECTS; s++) {
        exact += judged[s][EXACT];
        partial += judged[s][PARTIAL];
    }
    printf("PASS truth (seeds %" PRIu64 " to %" PRIu64 ": %" PRIu64 " exact and %" PRIu64
           " partial figures)\n",
           first, first + runs - 1, exact, partial);
    if (runs < RUNS_TO_REACH_ALL)
        return EXIT_SUCCESS;
    if (!has_reached_all())
        return EXIT_FAILURE;
    printf("PASS truth-reach\n");
    return EXIT_SUCCESS;
}
