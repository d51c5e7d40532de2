// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// Injection FIFOs: preparing and submitting packets, their results, and the sampler.
#include "sonde_io.h"

enum { MIN_PERIOD = 2 };

static uint32_t read_page(const struct sonde_fifo *fifo, uint32_t offset) {
    return sonde_io_read(fifo->sonde, fifo_register(fifo->index, offset));
}

static void write_page(const struct sonde_fifo *fifo, uint32_t offset, uint32_t value) {
    sonde_io_write(fifo->sonde, fifo_register(fifo->index, offset), value);
}

static enum sonde_error wait_page(const struct sonde_fifo *fifo, uint32_t offset, uint32_t mask,
                                  uint32_t value) {
    if (!fifo_is_open(fifo)) {
        return SONDE_ERROR_ARGUMENT;
    }
    return sonde_io_wait(fifo->sonde, fifo_register(fifo->index, offset), mask, value);
}

static uint32_t pending(const struct sonde_fifo *fifo) {
    return (fifo->submitted - read_page(fifo, SONDE_FIFO_DONE)) & SONDE_FIFO_DONE_COUNT_MASK;
}

// Whether sonde_inject may use plain stores.
static bool is_direct(const struct sonde_platform *platform) {
    return platform->registers != NULL && platform->memory_read == NULL &&
           platform->barrier == NULL && platform->cache_clean == NULL;
}

enum sonde_error sonde_fifo_open(struct sonde_fifo *fifo, const struct sonde *sonde,
                                 uint32_t index) {
    uint32_t slots = sonde->region.fifo_slots;
    if (index >= fifo_count(sonde) || slots == 0) {
        return SONDE_ERROR_ABSENT;
    }
    if (fifo_is_busy(sonde, index)) {
        return SONDE_ERROR_BUSY;
    }
    fifo->sonde = sonde;
    fifo->run_id = sonde->region.run_id;
    fifo->index = index;
    fifo->submitted = 0;
    fifo->slot_mask = slots - 1;
    fifo->address =
        sonde->region.fifo_address + sonde_io_multiply(sonde_io_fifo_spacing(slots), index);
    fifo->ring = sonde_io_pointer(sonde, fifo->address);
    fifo->page = is_direct(&sonde->platform)
                     ? sonde->platform.registers + (fifo_register(index, 0) / 4)
                     : NULL;
    fifo->sample_area = NULL;

    uint32_t log2_slots = 0;
    while ((slots >> log2_slots) > 1) {
        log2_slots++;
    }
    sonde_io_write_pair(sonde, fifo_register(index, SONDE_FIFO_BASE_LO), fifo->address);
    write_page(fifo, SONDE_FIFO_SIZE, log2_slots);
    sonde_fifo_take_flags(fifo);
    write_page(fifo, SONDE_FIFO_CONTROL, SONDE_FIFO_CONTROL_ENABLE_MASK);
    return SONDE_OK;
}

enum sonde_error sonde_fifo_close(struct sonde_fifo *fifo) {
    if (fifo->sonde == NULL) {
        return SONDE_OK;
    }
    // After a timeout the FIFO takes no more packets, and closing can be tried again.
    fifo->page = NULL;
    enum sonde_error error = SONDE_OK;
    // A later run found the hardware's FIFO closed, and may have opened it for itself.
    bool is_superseded = fifo->sonde->region.bytes != 0 && !fifo_is_open(fifo);
    if (!is_superseded) {
        write_page(fifo, SONDE_FIFO_CONTROL, 0);
        error = sonde_io_wait(fifo->sonde, fifo_register(fifo->index, SONDE_FIFO_STATUS),
                              SONDE_FIFO_STATUS_BUSY_MASK, 0);
    }
    if (error == SONDE_OK) {
        fifo->sonde = NULL;
    }
    return error;
}

// The checks that the hardware makes, in its order. `bytes` is what the packet will touch.
static enum sonde_error prepare(const struct sonde *sonde, const struct sonde_transfer *transfer,
                                uint32_t operation, uint64_t bytes, uint32_t *words) {
    static const uint16_t options_of[] = {
        [SONDE_OPERATION_COPY] = SONDE_WITH_IRQ | SONDE_WITH_CLEAR,
        [SONDE_OPERATION_LOAD] = SONDE_WITH_IRQ,
        [SONDE_OPERATION_SAMPLE] = SONDE_WITH_IRQ | SONDE_WITH_CLEAR | SONDE_WITH_OVERWRITE};
    uint32_t counters = sonde->parameter[SONDE_PARAM_COUNTERS];
    if ((transfer->options & ~(uint32_t)options_of[operation]) != 0) {
        return SONDE_ERROR_BAD_OPERATION;
    }
    if (transfer->count == 0 || transfer->count > counters ||
        transfer->first > counters - transfer->count) {
        return SONDE_ERROR_BAD_RANGE;
    }
    if (transfer->address % SONDE_UNIT_BYTES != 0) {
        return SONDE_ERROR_BAD_ALIGNMENT;
    }
    if (!sonde_io_in_window(sonde, transfer->address, bytes)) {
        return SONDE_ERROR_BAD_ADDRESS;
    }
    words[SONDE_INJECTION_COMMAND_WORD] =
        operation | transfer->options | AS_FIELD(transfer->tag, SONDE_INJECTION_COMMAND_TAG);
    words[SONDE_INJECTION_RANGE_WORD] =
        transfer->first | AS_FIELD(transfer->count, SONDE_INJECTION_RANGE_COUNT);
    words[SONDE_INJECTION_ADDRESS_LO_WORD] = (uint32_t)transfer->address;
    words[SONDE_INJECTION_ADDRESS_HI_WORD] = (uint32_t)(transfer->address >> 32);
    return SONDE_OK;
}

enum sonde_error sonde_prepare_copy(const struct sonde *sonde, const struct sonde_transfer *copy,
                                    struct sonde_packet *packet) {
    return prepare(sonde, copy, SONDE_OPERATION_COPY, record_bytes(copy->count), packet->word);
}

enum sonde_error sonde_prepare_load(const struct sonde *sonde, const struct sonde_transfer *load,
                                    struct sonde_packet *packet) {
    if (!has_feature(sonde, SONDE_FEATURES_LOADS_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    return prepare(sonde, load, SONDE_OPERATION_LOAD, (uint64_t)load->count << 3, packet->word);
}

enum sonde_error sonde_inject_words(struct sonde_fifo *fifo, const uint32_t *words,
                                    uint32_t count) {
    // sonde_halt, or a reset, disables a FIFO behind its owner's back.
    if (!fifo_is_open(fifo) || count > SONDE_INJECTION_WORDS ||
        read_page(fifo, SONDE_FIFO_CONTROL) == 0) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (pending(fifo) > fifo->slot_mask) {
        return SONDE_ERROR_FULL;
    }
    uint64_t slot =
        fifo->address + (uint32_t)((fifo->submitted & fifo->slot_mask) * SONDE_INJECTION_BYTES);
    for (uint32_t i = 0; i < count; i++) {
        sonde_io_store(fifo->sonde, slot + (i << 2), words[i]);
    }
    sonde_io_publish(fifo->sonde, slot, SONDE_INJECTION_BYTES);
    fifo->submitted++;
    write_page(fifo, SONDE_FIFO_DOORBELL, fifo->submitted);
    return SONDE_OK;
}

enum sonde_error sonde_fifo_result(const struct sonde_fifo *fifo, uint32_t number) {
    uint32_t age = fifo->submitted - number;
    if (!fifo_is_open(fifo) || age == 0 || age > SONDE_FIFO_CODE_ELEMENTS) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (age <= pending(fifo)) {
        return SONDE_ERROR_PENDING;
    }
    uint32_t entry = number % SONDE_FIFO_CODE_ELEMENTS;
    uint32_t code = read_page(fifo, SONDE_FIFO_CODE + (entry * SONDE_FIFO_CODE_STRIDE));
    sonde_io_barrier(fifo->sonde);
    if (code == SONDE_COMPLETION_NONE) {
        return SONDE_ERROR_ARGUMENT; // no packet ever had this number
    }
    return code == SONDE_COMPLETION_OK ? SONDE_OK : (enum sonde_error)code;
}

enum sonde_error sonde_fifo_wait(const struct sonde_fifo *fifo) {
    enum sonde_error error =
        wait_page(fifo, SONDE_FIFO_DONE, SONDE_FIFO_DONE_COUNT_MASK, fifo->submitted);
    if (error != SONDE_OK || fifo->submitted == 0) {
        return error;
    }
    return sonde_fifo_result(fifo, fifo->submitted - 1);
}

enum sonde_error sonde_fifo_irq_enable(const struct sonde_fifo *fifo, uint32_t flags) {
    if (!fifo_is_open(fifo) || (flags & ~SONDE_FIFO_IRQ_ENABLE_MASK_MASK) != 0) {
        return SONDE_ERROR_ARGUMENT;
    }
    write_page(fifo, SONDE_FIFO_IRQ_ENABLE, flags);
    return SONDE_OK;
}

uint32_t sonde_fifo_take_flags(const struct sonde_fifo *fifo) {
    if (!fifo_is_open(fifo)) {
        return 0;
    }
    return sonde_io_take(fifo->sonde, fifo_register(fifo->index, SONDE_FIFO_FLAGS));
}

static enum sonde_error prepare_sample(const struct sonde *sonde,
                                       const struct sonde_sampling *sampling, uint32_t *words) {
    const struct sonde_area *area = sampling->area;
    if (area == NULL || area->use != SONDE_FOR_SAMPLES) {
        return SONDE_ERROR_BAD_RING;
    }
    if (sampling->period < MIN_PERIOD) {
        return SONDE_ERROR_BAD_PERIOD;
    }
    // Field by field, because an initializer would zero the padding with memset.
    struct sonde_transfer transfer;
    transfer.first = sampling->first;
    transfer.count = area->counters;
    transfer.address = area->address;
    transfer.options = sampling->options;
    transfer.tag = sampling->tag;
    words[SONDE_INJECTION_PERIOD_WORD] = sampling->period;
    words[SONDE_INJECTION_RECORDS_WORD] = sampling->records;
    words[SONDE_INJECTION_SLOTS_WORD] = area->slots;
    words[SONDE_INJECTION_RESERVED_WORD] = 0;
    return prepare(sonde, &transfer, SONDE_OPERATION_SAMPLE,
                   sonde_io_multiply(area->stride, area->slots), words);
}

enum sonde_error sonde_sample_start(struct sonde_fifo *fifo,
                                    const struct sonde_sampling *sampling) {
    if (!fifo_is_open(fifo)) {
        return SONDE_ERROR_ARGUMENT;
    }
    uint32_t words[SONDE_INJECTION_WORDS];
    uint64_t epoch = sonde_time(fifo->sonde);
    enum sonde_error error = prepare_sample(fifo->sonde, sampling, words);
    if (error == SONDE_OK) {
        error = sonde_inject_words(fifo, words, SONDE_INJECTION_WORDS);
    }
    if (error != SONDE_OK) {
        return error;
    }
    error = sonde_fifo_wait(fifo);
    if (error == SONDE_OK) {
        fifo->sample_area = sampling->area;
        fifo->sample_epoch = epoch;
        fifo->samples_read = 0;
        fifo->samples_refreshed = 0;
        fifo->sample_slot = 0;
        fifo->sample_overwrites = (sampling->options & SONDE_WITH_OVERWRITE) != 0;
    } else if (error == SONDE_ERROR_TIMEOUT) {
        fifo->sample_area = NULL; // the packet may still arm the sampler, at an unknown time
    }
    return error;
}

enum sonde_error sonde_sample_wait(const struct sonde_fifo *fifo) {
    return wait_page(fifo, SONDE_FIFO_STATUS, SONDE_FIFO_STATUS_SAMPLING_MASK, 0);
}

enum sonde_error sonde_sample_stop(const struct sonde_fifo *fifo) {
    if (fifo_is_open(fifo)) {
        write_page(fifo, SONDE_FIFO_SAMPLE_STOP, SONDE_FIFO_SAMPLE_STOP_STOP_MASK);
    }
    return sonde_sample_wait(fifo);
}
