// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// Brings the registers back to their state after reset, for a core that rebooted while Sonde ran.
#include "sonde_io.h"

static void zero(const struct sonde *sonde, uint32_t offset) {
    sonde_io_write(sonde, offset, 0);
}

void sonde_io_reset_trace(const struct sonde *sonde) {
    static const uint16_t settings[] = {
        SONDE_TRACE_IRQ_ENABLE,    SONDE_TRACE_MODE,        SONDE_TRACE_TRIGGERS,
        SONDE_TRACE_POST_BYTES,    SONDE_TRACE_POST_CYCLES, SONDE_TRACE_BASE_LO,
        SONDE_TRACE_BASE_HI,       SONDE_TRACE_BLOCKS,      SONDE_TRACE_INDEX,
        SONDE_TRACE_WATERMARK,     SONDE_TRACE_AGE,         SONDE_TRACE_SOURCE_DROP,
        SONDE_TRACE_SOURCE_ENABLE, SONDE_TRACE_CLASS_ENABLE};
    for (uint32_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        zero(sonde, settings[i]);
    }
    for (uint32_t word = 0; word < SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS; word++) {
        zero(sonde, SONDE_TRACE_CHANNEL_ENABLE + (word * SONDE_TRACE_CHANNEL_ENABLE_STRIDE));
    }
    sonde_io_write(sonde, SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_CLEAR_MASK);
    sonde_io_take(sonde, SONDE_TRACE_FLAGS);
}

static void reset_fifo(const struct sonde *sonde, uint32_t fifo) {
    // Enabling is what zeroes the counts. With no doorbell, nothing is fetched.
    sonde_io_write(sonde, fifo_register(fifo, SONDE_FIFO_CONTROL), SONDE_FIFO_CONTROL_ENABLE_MASK);
    zero(sonde, fifo_register(fifo, SONDE_FIFO_CONTROL));
    zero(sonde, fifo_register(fifo, SONDE_FIFO_IRQ_ENABLE));
    zero(sonde, fifo_register(fifo, SONDE_FIFO_SIZE));
    zero(sonde, fifo_register(fifo, SONDE_FIFO_SAMPLE_TAIL));
    sonde_io_write_pair(sonde, fifo_register(fifo, SONDE_FIFO_BASE_LO), 0);
    sonde_io_take(sonde, fifo_register(fifo, SONDE_FIFO_FLAGS));
}

static void reset_counter(const struct sonde *sonde, uint32_t counter) {
    zero(sonde, counter_register(counter, SONDE_COUNTER_CONFIG));
    // A needless clear would mark the first records as LOADED, after a true reset too.
    if (sonde_io_read_pair(sonde, counter_register(counter, SONDE_COUNTER_VALUE_LO)) != 0) {
        sonde_counter_clear(sonde, counter);
    }
    sonde_io_write_pair(sonde, counter_register(counter, SONDE_COUNTER_THRESHOLD_LO), 0);
    sonde_io_write(sonde, counter_register(counter, SONDE_COUNTER_FLAGS),
                   SONDE_COUNTER_REACHED | SONDE_COUNTER_WRAPPED);
}

static void reset_counters(const struct sonde *sonde) {
    zero(sonde, SONDE_COUNTER_CONTROL);
    for (uint32_t counter = 0; counter < sonde->parameter[SONDE_PARAM_COUNTERS]; counter++) {
        reset_counter(sonde, counter);
    }
    sonde_io_write(sonde, SONDE_COUNTER_ALERT, SONDE_COUNTER_ALERT_PENDING_MASK);
}

static void reset_shared(const struct sonde *sonde) {
    if ((sonde_io_read(sonde, SONDE_WINDOW_CONTROL) & SONDE_WINDOW_CONTROL_LOCK_MASK) == 0) {
        zero(sonde, SONDE_WINDOW_CONTROL);
        sonde_io_write_pair(sonde, SONDE_WINDOW_FIRST_LO, 0);
        sonde_io_write_pair(sonde, SONDE_WINDOW_LAST_LO, 0);
    }
    sonde_io_write(sonde, SONDE_DMA_ATTRIBUTES, SONDE_DMA_ATTRIBUTES_RESET);
    sonde_io_write(sonde, SONDE_TRACE_ATTRIBUTES, SONDE_TRACE_ATTRIBUTES_RESET);
    sonde_io_write(sonde, SONDE_BUS_ERROR, SONDE_BUS_ERROR_VALID_MASK);
    zero(sonde, SONDE_RUN_ID);
}

enum sonde_error sonde_reset(struct sonde *sonde) {
    zero(sonde, SONDE_IRQ_ENABLE); // first, since halting raises flags
    enum sonde_error error = sonde_halt(sonde);
    if (error != SONDE_OK) {
        return error;
    }
    sonde_io_table_publish(sonde);
    forget_region(sonde);
    if (has_trace(sonde)) {
        sonde_io_reset_trace(sonde);
    }
    for (uint32_t fifo = 0; fifo < fifo_count(sonde); fifo++) {
        reset_fifo(sonde, fifo);
    }
    if (has_counters(sonde)) {
        reset_counters(sonde);
    }
    reset_shared(sonde);
    return SONDE_OK;
}
