// The totals that the analysis finds in what the driver and the hardware leave, through clears,
// loads and new settings.
#include "examples.h"
#include "lab.h"
#include "outlet.h"
#include "sonde_counts.h"

enum { REGION_BYTES = 0x8000, COUNTERS = 4, SLOTS = 8, SLICE = 1000 };

#define ON_SMALL .verilator = TB_SMALL, .needs = TB_COUNTERS | TB_TRACE

// Counters 0 and 1 count the cycles in which their first line is high.
static void begin(void) {
    uint64_t address = tb_region_address();
    CHECK_OK(
        example_begin(tb_platform(), tb_memory_map(address, REGION_BYTES), address, REGION_BYTES));
    CHECK_OK(sonde_counter_configure(&example_sonde, 1, 0, SONDE_MODE_HIGH));
}

static uint64_t slot(unsigned number) {
    return sonde_area_slot(&example_areas[0], number);
}

static void copy_to(unsigned number) {
    struct sonde_packet packet;
    const struct sonde_transfer copy = {.count = COUNTERS, .address = slot(number)};
    CHECK_OK(sonde_prepare_copy(&example_sonde, &copy, &packet));
    CHECK_OK(sonde_inject(&example_fifo, &packet));
    CHECK_OK(sonde_fifo_wait(&example_fifo));
}

static struct sonde_counts_total total_of(unsigned counter) {
    struct sonde_capture *capture = decode_region(&example_sonde);
    struct sonde_counts *counts = sonde_counts_of_capture(capture, NULL);
    struct sonde_decode_records *records = sonde_decode_records_open(capture);
    CHECK(counts != NULL && records != NULL);
    for (const struct sonde_decode_record *r; (r = sonde_decode_records_next(records)) != NULL;) {
        CHECK(sonde_counts_add(counts, r));
    }
    struct sonde_counts_total total = sonde_counts_totals(counts)[counter];
    sonde_decode_records_close(records);
    sonde_counts_close(counts);
    sonde_capture_close(capture);
    return total;
}

static void check_exact(unsigned counter, uint64_t count) {
    struct sonde_counts_total total = total_of(counter);
    CHECK_EQ(total.count, count);
    CHECK_EQ(total.trust, SONDE_EXACT);
}

static void check_partial(unsigned counter, uint64_t truth) {
    struct sonde_counts_total total = total_of(counter);
    CHECK(total.trust == SONDE_PARTIAL && total.count <= truth);
}

TB_SCENARIO(clearing_or_loading_one_counter_leaves_the_total_of_another_exact, ON_SMALL) {
    begin();
    for (unsigned n = 0; n < SLOTS; n++) {
        lab_add(0, SLICE);
        lab_add(1, 10);
        CHECK_OK(n % 2 == 0 || tb_params()->plain_counters != 0
                     ? sonde_counter_clear(&example_sonde, 1)
                     : sonde_counter_load(&example_sonde, 1, 1000000));
        copy_to(n);
    }
    check_exact(0, (uint64_t)SLOTS * SLICE);
    check_partial(1, (uint64_t)SLOTS * 10);
}

TB_SCENARIO(new_setting_marks_its_own_total_and_no_other, ON_SMALL) {
    begin();
    for (unsigned n = 0; n < SLOTS; n++) {
        if (n == SLOTS / 2) {
            CHECK_OK(sonde_counter_configure(&example_sonde, 1, 0, SONDE_MODE_SUM));
        }
        lab_add(0, SLICE);
        lab_add(1, 10);
        copy_to(n);
    }
    check_exact(0, (uint64_t)SLOTS * SLICE);
    check_partial(1, (uint64_t)SLOTS / 2 * 10);
    CHECK(total_of(1).restarted);
}

TB_SCENARIO(manual_context_switch_gives_the_total_of_all_tasks, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE | TB_FULL_COUNTERS) {
    uint64_t tasks[3] = {0};
    begin();
    for (unsigned n = 0; n < SLOTS; n++) {
        lab_add(0, SLICE);
        CHECK_OK(example_switch(&tasks[n % 3], tasks[(n + 1) % 3], slot(n)));
        CHECK_OK(sonde_fifo_wait(&example_fifo));
    }
    check_exact(0, (uint64_t)SLOTS * SLICE);
}
