#include "sonde_task.h"

#include "sonde_format.h"

enum { LAST_CORE = 255 };

// Only the address differs from one copy to the next, so the packet is checked once.
static void copy_counters(struct sonde_tasks *tasks) {
    uint64_t address = sonde_area_slot(tasks->area, tasks->slot);
    tasks->packet.word[SONDE_INJECTION_ADDRESS_LO_WORD] = (uint32_t)address;
    tasks->packet.word[SONDE_INJECTION_ADDRESS_HI_WORD] = (uint32_t)(address >> 32);
    if (sonde_inject(tasks->fifo, &tasks->packet) == SONDE_OK) {
        tasks->slot = tasks->slot + 1 < tasks->area->slots ? tasks->slot + 1 : 0;
    }
}

enum sonde_error sonde_tasks_share_counters(struct sonde_tasks *tasks, struct sonde_fifo *fifo,
                                            const struct sonde_area *area, uint32_t first,
                                            uint32_t core) {
    if (fifo->sonde == NULL || area->use != SONDE_FOR_COPIES || core > LAST_CORE) {
        return SONDE_ERROR_ARGUMENT;
    }
    struct sonde_transfer copy;
    copy.first = first;
    copy.count = area->counters;
    copy.address = sonde_area_slot(area, 0);
    copy.options = 0;
    copy.tag = (uint16_t)(SONDE_TASKS_COPY_TAG + core);
    enum sonde_error error = sonde_prepare_copy(fifo->sonde, &copy, &tasks->packet);
    if (error != SONDE_OK) {
        return error;
    }
    tasks->fifo = fifo;
    tasks->area = area;
    tasks->slot = 0;
    tasks->copy_counters = copy_counters;
    return SONDE_OK;
}
