// A scheduler's calls. An array stands in for the stimulus port; the example SoC has a real one.
#include "lab.h"
#include "sonde_task.h"

enum { CHANNEL = 0, CLASS = 1, CORE = 7, SLOTS = 3, FIFO_SLOTS = 2 };

static volatile uint32_t port[2 << 12];

static uint32_t word_of(uint32_t id) {
    return port[SONDE_STIMULUS_WORD(CHANNEL, CLASS, id, 1)];
}

TB_SCENARIO(task_calls_store_their_documented_events, .verilator = TB_SMALL) {
    struct sonde_tasks tasks = {.port = port, .channel = CHANNEL, .event_class = CLASS};
    sonde_task_switch(&tasks, 100);
    sonde_task_end(&tasks, 101);
    sonde_interrupt_begin(&tasks, 102);
    sonde_interrupt_end(&tasks, 103);
    for (uint32_t i = 0; i < 4; i++)
        CHECK_EQ(word_of(0x10 + i), 100 + i);
}

TB_SCENARIO(each_task_switch_copies_the_counters_to_the_next_slot, .verilator = TB_NAMED,
            .needs = TB_COUNTERS) {
    struct sonde sonde;
    struct sonde_fifo fifo = {0};
    struct sonde_area areas[] = {{.use = SONDE_FOR_COPIES, .slots = SLOTS, .counters = 2},
                                 {.use = SONDE_FOR_SAMPLES, .slots = SLOTS, .counters = 2}};
    struct sonde_tasks tasks = {.port = port, .channel = CHANNEL, .event_class = CLASS};
    tb_open(&sonde,
            &(struct sonde_layout){.fifo_slots = FIFO_SLOTS, .areas = areas, .area_count = 2});
    CHECK_ERROR(sonde_tasks_share_counters(&tasks, &fifo, areas, 1, CORE), SONDE_ERROR_ARGUMENT);
    CHECK_OK(sonde_fifo_open(&fifo, &sonde, 0));
    CHECK_ERROR(sonde_tasks_share_counters(&tasks, &fifo, areas, 1, 256), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_tasks_share_counters(&tasks, &fifo, areas + 1, 1, CORE),
                SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_tasks_share_counters(&tasks, &fifo, areas, 255, CORE), SONDE_ERROR_BAD_RANGE);
    sonde_task_switch(&tasks, 0);
    CHECK_EQ(fifo.submitted, 0);

    CHECK_OK(sonde_tasks_share_counters(&tasks, &fifo, areas, 1, CORE));
    for (uint32_t task = 0; task < 2 * SLOTS + 1; task++) {
        uint64_t before = sonde_time(&sonde), values[2];
        sonde_task_switch(&tasks, task);
        CHECK_OK(sonde_fifo_wait(&fifo));
        struct sonde_snapshot copy;
        CHECK_OK(
            sonde_snapshot_read(&sonde, sonde_area_slot(areas, task % SLOTS), &copy, values, 2));
        CHECK(copy.tag == 0xFF00 + CORE && copy.first == 1 && copy.count == 2);
        CHECK(copy.time > before && copy.sequence == task && word_of(0x10) == task);
    }

    // A switch is traced even when its copy cannot be made.
    CHECK_OK(sonde_fifo_close(&fifo));
    sonde_task_switch(&tasks, 99);
    CHECK(word_of(0x10) == 99 && tasks.slot == 1);
}
