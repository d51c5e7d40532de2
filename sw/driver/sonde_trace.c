// The trace packer's settings, commands and status.
#include "sonde_io.h"

enum { TRIGGERS = SONDE_BY_INPUT | SONDE_BY_ERROR | SONDE_BY_COUNTER | SONDE_BY_SOFTWARE };

static enum sonde_error write_setting(const struct sonde *sonde, uint32_t offset, uint32_t value,
                                      bool is_valid) {
    if (!has_trace(sonde)) {
        return SONDE_ERROR_ABSENT;
    }
    if (!is_valid) {
        return SONDE_ERROR_ARGUMENT;
    }
    sonde_io_write(sonde, offset, value);
    return SONDE_OK;
}

static uint32_t channel_mask(const struct sonde *sonde, uint32_t word) {
    uint32_t channels = sonde->parameter[SONDE_PARAM_TRACE_CHANNELS];
    return channels > 32 * word ? low_bits(channels - (32 * word)) : 0;
}

void sonde_filter_all(const struct sonde *sonde, struct sonde_filter *filter) {
    filter->sources = low_bits(sonde->parameter[SONDE_PARAM_TRACE_SOURCES]);
    filter->classes = low_bits(sonde->parameter[SONDE_PARAM_TRACE_CLASSES]);
    filter->dropping = 0;
    for (uint32_t word = 0; word < SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS; word++) {
        filter->channels[word] = channel_mask(sonde, word);
    }
}

enum sonde_error sonde_trace_set_filter(const struct sonde *sonde,
                                        const struct sonde_filter *filter) {
    struct sonde_filter all;
    sonde_filter_all(sonde, &all);
    uint32_t unknown =
        ((filter->sources | filter->dropping) & ~all.sources) | (filter->classes & ~all.classes);
    for (uint32_t word = 0; word < SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS; word++) {
        unknown |= filter->channels[word] & ~all.channels[word];
    }
    sonde_io_barrier(sonde); // earlier events meet the old filter
    enum sonde_error error =
        write_setting(sonde, SONDE_TRACE_SOURCE_DROP, filter->dropping, unknown == 0);
    if (error != SONDE_OK) {
        return error;
    }
    sonde_io_write(sonde, SONDE_TRACE_CLASS_ENABLE, filter->classes);
    for (uint32_t word = 0; word < SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS; word++) {
        sonde_io_write(sonde,
                       SONDE_TRACE_CHANNEL_ENABLE + (word * SONDE_TRACE_CHANNEL_ENABLE_STRIDE),
                       filter->channels[word]);
    }
    // Last, so that a source which comes on finds the rest in place.
    sonde_io_write_ordered(sonde, SONDE_TRACE_SOURCE_ENABLE, filter->sources);
    return SONDE_OK;
}

enum sonde_error sonde_trace_set_age(const struct sonde *sonde, uint32_t cycles) {
    return write_setting(sonde, SONDE_TRACE_AGE, (cycles + 7) & SONDE_TRACE_AGE_VALUE_MASK,
                         cycles <= SONDE_TRACE_AGE_VALUE_MASK);
}

enum sonde_error sonde_trace_set_watermark(const struct sonde *sonde, uint32_t blocks) {
    return write_setting(sonde, SONDE_TRACE_WATERMARK, blocks,
                         blocks <= sonde->region.trace_blocks);
}

enum sonde_error sonde_trace_set_triggers(const struct sonde *sonde, uint32_t triggers,
                                          uint32_t post_bytes, uint32_t post_cycles) {
    if (has_trace(sonde) && trace_is_busy(sonde)) {
        return SONDE_ERROR_BUSY;
    }
    if (!has_feature(sonde, SONDE_FEATURES_RECORDER_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    bool has_thresholds = has_counters(sonde) && has_feature(sonde, SONDE_FEATURES_THRESHOLDS_MASK);
    if (triggers == SONDE_BY_COUNTER && !has_thresholds) {
        return SONDE_ERROR_ABSENT; // nothing could ever fire
    }
    bool is_valid =
        (triggers & ~(uint32_t)TRIGGERS) == 0 &&
        (post_bytes <= SONDE_TRACE_POST_BYTES_VALUE_MASK || post_bytes == SONDE_NO_LIMIT);
    enum sonde_error error = write_setting(sonde, SONDE_TRACE_TRIGGERS, triggers, is_valid);
    if (error != SONDE_OK) {
        return error;
    }
    uint32_t mode = sonde_io_read(sonde, SONDE_TRACE_MODE) &
                    ~(SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK | SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK);
    mode |= post_bytes == SONDE_NO_LIMIT ? SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK : 0;
    mode |= post_cycles == SONDE_NO_LIMIT ? SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK : 0;
    sonde_io_write(sonde, SONDE_TRACE_MODE, mode);
    sonde_io_write(sonde, SONDE_TRACE_POST_BYTES,
                   (post_bytes + 15) & SONDE_TRACE_POST_BYTES_VALUE_MASK);
    sonde_io_write(sonde, SONDE_TRACE_POST_CYCLES, post_cycles);
    return SONDE_OK;
}

enum sonde_error sonde_trace_irq_enable(const struct sonde *sonde, uint32_t flags) {
    return write_setting(sonde, SONDE_TRACE_IRQ_ENABLE, flags,
                         (flags & ~SONDE_TRACE_IRQ_ENABLE_MASK_MASK) == 0);
}

uint32_t sonde_trace_take_flags(const struct sonde *sonde) {
    return has_trace(sonde) ? sonde_io_take(sonde, SONDE_TRACE_FLAGS) : 0;
}

static enum sonde_error command(const struct sonde *sonde, uint32_t bit) {
    if (sonde->region.trace_blocks == 0) {
        return SONDE_ERROR_ABSENT;
    }
    sonde_io_write_ordered(sonde, SONDE_TRACE_COMMAND, bit);
    return SONDE_OK;
}

// The most that may follow a trigger, if the events before it are to stay in the ring. The rest is
// for what the queues and buffers hold at the trigger and at the stop (docs/trace.md).
static uint64_t room_after_trigger(const struct sonde *sonde) {
    const uint16_t *p = sonde->parameter;
    uint64_t buffers =
        sonde_io_multiply(p[SONDE_PARAM_TRACE_BUFFERS], p[SONDE_PARAM_TRACE_BUFFER_BYTES]);
    uint32_t depth = p[SONDE_PARAM_TRACE_QUEUE_DEPTH];
    uint32_t events = (uint32_t)sonde_io_multiply(p[SONDE_PARAM_TRACE_SOURCES], (3 * depth) + 16);
    uint64_t rest = PAGE_BYTES + (buffers << 1) +
                    sonde_io_multiply(4U * (p[SONDE_PARAM_TRACE_PAYLOAD_WORDS] + 5U), events);
    uint64_t ring = blocks_to_bytes(sonde->region.trace_blocks);
    return ring > rest + (ring >> 3) ? ring - rest : ring >> 3;
}

// A recorder with neither limit was told never to stop.
static void keep_trigger_in_ring(const struct sonde *sonde) {
    uint32_t mode = sonde_io_read(sonde, SONDE_TRACE_MODE);
    bool has_byte_limit = (mode & SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK) == 0;
    bool has_cycle_limit = (mode & SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK) == 0;
    uint64_t room = room_after_trigger(sonde);
    if (has_byte_limit ? sonde_io_read(sonde, SONDE_TRACE_POST_BYTES) > room
                       : has_cycle_limit && room <= UINT32_MAX) {
        sonde_io_write(sonde, SONDE_TRACE_POST_BYTES,
                       (uint32_t)room & SONDE_TRACE_POST_BYTES_VALUE_MASK);
        sonde_io_write(sonde, SONDE_TRACE_MODE, mode & ~SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK);
    }
}

enum sonde_error sonde_trace_start(const struct sonde *sonde) {
    if (has_trace(sonde) && trace_is_busy(sonde)) {
        return SONDE_ERROR_BUSY;
    }
    if (sonde->region.trace_blocks != 0 && sonde->region.recorder && sonde->region.format != 1) {
        keep_trigger_in_ring(sonde);
    }
    return command(sonde, SONDE_TRACE_COMMAND_START_MASK);
}

enum sonde_error sonde_trace_trigger(const struct sonde *sonde) {
    if (!has_feature(sonde, SONDE_FEATURES_RECORDER_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    if (has_trace(sonde) && (sonde_io_read(sonde, SONDE_TRACE_TRIGGERS) & SONDE_BY_SOFTWARE) == 0) {
        return SONDE_ERROR_BAD_OPERATION;
    }
    return command(sonde, SONDE_TRACE_COMMAND_TRIGGER_MASK);
}

enum sonde_error sonde_trace_flush(const struct sonde *sonde) {
    return command(sonde, SONDE_TRACE_COMMAND_FLUSH_MASK);
}

enum sonde_error sonde_trace_stop(const struct sonde *sonde) {
    return command(sonde, SONDE_TRACE_COMMAND_STOP_MASK);
}

enum sonde_error sonde_trace_abort(const struct sonde *sonde) {
    return command(sonde, SONDE_TRACE_COMMAND_ABORT_MASK);
}

bool sonde_io_trace_is_settled(const struct sonde *sonde) {
    uint32_t status = sonde_io_read(sonde, SONDE_TRACE_STATUS);
    return (status & SONDE_TRACE_STATUS_FLUSHING_MASK) == 0 &&
           FIELD_OF(status, SONDE_TRACE_STATUS_STATE) != SONDE_PHASE_STOPPING;
}

enum sonde_error sonde_trace_wait(const struct sonde *sonde) {
    if (!has_trace(sonde)) {
        return SONDE_ERROR_ABSENT;
    }
    uint32_t polls = 0;
    while (!sonde_io_trace_is_settled(sonde)) {
        if (!sonde_io_poll_again(sonde, &polls)) {
            return SONDE_ERROR_TIMEOUT;
        }
    }
    sonde_io_barrier(sonde);
    return SONDE_OK;
}

enum sonde_error sonde_trace_get_progress(const struct sonde *sonde,
                                          struct sonde_trace_progress *progress) {
    if (!has_trace(sonde)) {
        return SONDE_ERROR_ABSENT;
    }
    // The status first, so that the head covers a flush that it shows as finished.
    uint32_t status = sonde_io_read(sonde, SONDE_TRACE_STATUS);
    progress->phase = (enum sonde_phase)FIELD_OF(status, SONDE_TRACE_STATUS_STATE);
    progress->triggers = FIELD_OF(status, SONDE_TRACE_STATUS_TRIGGER);
    progress->flushing = (status & SONDE_TRACE_STATUS_FLUSHING_MASK) != 0;
    progress->head = sonde_io_trace_head(sonde);
    return SONDE_OK;
}

enum sonde_error sonde_trace_get_totals(const struct sonde *sonde, uint32_t source,
                                        struct sonde_source_totals *totals) {
    if (source >= sonde->parameter[SONDE_PARAM_TRACE_SOURCES]) {
        return SONDE_ERROR_ABSENT;
    }
    uint32_t base = SONDE_TRACE_TOTAL + (source * SONDE_TRACE_TOTAL_STRIDE);
    totals->dropped = sonde_io_read_count(sonde, base + SONDE_TRACE_TOTAL_DROPPED_LO);
    totals->filtered = sonde_io_read_count(sonde, base + SONDE_TRACE_TOTAL_FILTERED_LO);
    totals->out_of_range = sonde_io_read_count(sonde, base + SONDE_TRACE_TOTAL_OUT_OF_RANGE_LO);
    // Last, so that it is never below the sum of the others.
    totals->offered = sonde_io_read_count(sonde, base + SONDE_TRACE_TOTAL_OFFERED_LO);
    return SONDE_OK;
}
