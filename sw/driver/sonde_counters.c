// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// The counters, through their registers.
#include "sonde_io.h"

enum {
    FLAGS = SONDE_COUNTER_REACHED | SONDE_COUNTER_WRAPPED,
    ALERTS = SONDE_ALERT_IRQ | SONDE_ALERT_TRIGGER
};

static bool exists(const struct sonde *sonde, uint32_t counter) {
    return counter < sonde->parameter[SONDE_PARAM_COUNTERS];
}

enum sonde_error sonde_counter_configure(const struct sonde *sonde, uint32_t counter, uint32_t line,
                                         enum sonde_mode mode) {
    if (!exists(sonde, counter)) {
        return SONDE_ERROR_BAD_RANGE;
    }
    if (line >= sonde->parameter[SONDE_PARAM_EVENTS_PER_COUNTER] || !is_mode((uint32_t)mode)) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (mode > SONDE_MODE_HIGH && !has_feature(sonde, SONDE_FEATURES_ALL_MODES_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    uint32_t config = (uint32_t)mode | (line << SONDE_COUNTER_CONFIG_LINE_LSB);
    sonde_io_write(sonde, counter_register(counter, SONDE_COUNTER_CONFIG), config);
    sonde_io_table_set(sonde, counter, config);
    return SONDE_OK;
}

static enum sonde_error control(const struct sonde *sonde, uint32_t value) {
    if (!has_counters(sonde)) {
        return SONDE_ERROR_ABSENT;
    }
    if (value != 0) {
        sonde_io_table_publish(sonde);
    }
    sonde_io_write_ordered(sonde, SONDE_COUNTER_CONTROL, value);
    return SONDE_OK;
}

enum sonde_error sonde_counters_start(const struct sonde *sonde) {
    return control(sonde, SONDE_COUNTER_CONTROL_RUN_MASK);
}

enum sonde_error sonde_counters_stop(const struct sonde *sonde) {
    return control(sonde, 0);
}

enum sonde_error sonde_counter_read(const struct sonde *sonde, uint32_t counter, uint64_t *value) {
    if (!exists(sonde, counter)) {
        return SONDE_ERROR_BAD_RANGE;
    }
    // Plain counters have no generation, but nothing loads them, so their upper word tells.
    if (!has_feature(sonde, SONDE_FEATURES_THRESHOLDS_MASK)) {
        *value = sonde_io_read_count(sonde, counter_register(counter, SONDE_COUNTER_VALUE_LO));
        return SONDE_OK;
    }
    uint32_t flags = counter_register(counter, SONDE_COUNTER_FLAGS);
    uint32_t before = sonde_io_read(sonde, flags);
    uint32_t polls = 0;
    do {
        uint64_t words =
            sonde_io_read_pair(sonde, counter_register(counter, SONDE_COUNTER_VALUE_LO));
        uint32_t after = sonde_io_read(sonde, flags);
        if (((before ^ after) & SONDE_COUNTER_FLAGS_GENERATION_MASK) == 0) {
            *value = words;
            return SONDE_OK;
        }
        before = after;
    } while (sonde_io_poll_again(sonde, &polls));
    return SONDE_ERROR_TIMEOUT;
}

enum sonde_error sonde_counter_clear(const struct sonde *sonde, uint32_t counter) {
    if (!exists(sonde, counter)) {
        return SONDE_ERROR_BAD_RANGE;
    }
    sonde_io_write(sonde, counter_register(counter, SONDE_COUNTER_CLEAR),
                   SONDE_COUNTER_CLEAR_CLEAR_MASK);
    return SONDE_OK;
}

enum sonde_error sonde_counter_load(const struct sonde *sonde, uint32_t counter, uint64_t value) {
    if (!exists(sonde, counter)) {
        return SONDE_ERROR_BAD_RANGE;
    }
    if (!has_feature(sonde, SONDE_FEATURES_LOADS_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    sonde_io_write_pair(sonde, counter_register(counter, SONDE_COUNTER_VALUE_LO), value);
    return SONDE_OK;
}

enum sonde_error sonde_counter_set_threshold(const struct sonde *sonde, uint32_t counter,
                                             uint64_t threshold, uint32_t alerts) {
    if (!exists(sonde, counter)) {
        return SONDE_ERROR_BAD_RANGE;
    }
    if ((alerts & ~(uint32_t)ALERTS) != 0) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (!has_feature(sonde, SONDE_FEATURES_THRESHOLDS_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    bool has_triggers = has_trace(sonde) && has_feature(sonde, SONDE_FEATURES_RECORDER_MASK);
    if ((alerts & SONDE_ALERT_TRIGGER) != 0 && !has_triggers) {
        return SONDE_ERROR_ABSENT; // `trigger_out` leaves with the trace
    }
    // The alerts go first, because a crossing that comes before them would trigger nothing.
    sonde_io_write(sonde, counter_register(counter, SONDE_COUNTER_FLAGS), alerts);
    sonde_io_write_pair(sonde, counter_register(counter, SONDE_COUNTER_THRESHOLD_LO), threshold);
    return SONDE_OK;
}

static uint32_t take_flags(const struct sonde *sonde, uint32_t counter) {
    return sonde_io_take(sonde, counter_register(counter, SONDE_COUNTER_FLAGS)) & FLAGS;
}

enum sonde_error sonde_counter_take_flags(const struct sonde *sonde, uint32_t counter,
                                          uint32_t *flags) {
    if (!exists(sonde, counter)) {
        return SONDE_ERROR_BAD_RANGE;
    }
    if (!has_feature(sonde, SONDE_FEATURES_THRESHOLDS_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    *flags = take_flags(sonde, counter);
    return SONDE_OK;
}

bool sonde_counter_take_alert(const struct sonde *sonde, uint32_t *counter, uint32_t *flags) {
    uint32_t alert = has_counters(sonde) ? sonde_io_read(sonde, SONDE_COUNTER_ALERT) : 0;
    if ((alert & SONDE_COUNTER_ALERT_PENDING_MASK) == 0) {
        return false;
    }
    *counter = FIELD_OF(alert, SONDE_COUNTER_ALERT_INDEX);
    *flags = take_flags(sonde, *counter);
    sonde_io_write(sonde, SONDE_COUNTER_ALERT, SONDE_COUNTER_ALERT_PENDING_MASK);
    return *flags != 0;
}
