// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
#include "sonde_latency.h"

#include "sonde_io.h"
#include "sonde_latency_regs.h"
#include "sonde_notes.h"
#include "sonde_page_io.h"

// The note is a copy of the registers, then the counters' line, then the name.
enum { REGISTER_BYTES = SONDE_LATENCY_LAST_HI + 4, NOTE_NAME = REGISTER_BYTES + 4 };
enum { LONGEST_SHIFT = 7, LARGEST_OFFSET = 255 };

enum sonde_error sonde_latency_init(struct sonde_latency *latency,
                                    const struct sonde_platform *platform) {
    latency->platform = NULL;
    if (!page_is_reachable(platform)) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (page_read(platform, SONDE_LATENCY_ID) != SONDE_LATENCY_ID_RESET) {
        return SONDE_ERROR_NO_DEVICE;
    }
    uint32_t version = page_read(platform, SONDE_LATENCY_VERSION);
    if (FIELD_OF(version, SONDE_LATENCY_VERSION_MAJOR) !=
        FIELD_OF(SONDE_LATENCY_VERSION_RESET, SONDE_LATENCY_VERSION_MAJOR)) {
        return SONDE_ERROR_VERSION;
    }
    latency->parameters = page_read(platform, SONDE_LATENCY_PARAMETERS);
    latency->counters = FIELD_OF(latency->parameters, SONDE_LATENCY_PARAMETERS_BINS) + 2;
    latency->noted = false;
    latency->platform = platform;
    return SONDE_OK;
}

// Counts no further than one past the limit.
static uint32_t name_bytes(const char *name) {
    uint32_t bytes = 0;
    while (name != NULL && bytes <= SONDE_LATENCY_NAME_BYTES && name[bytes] != '\0') {
        bytes++;
    }
    return bytes;
}

static enum sonde_error choose_control(uint32_t parameters,
                                       const struct sonde_latency_settings *settings,
                                       uint32_t *control) {
    uint32_t step = settings->step != 0 ? settings->step : 1;
    uint32_t shift = 0;
    while (shift < LONGEST_SHIFT && 1U << shift < step) {
        shift++;
    }
    if (1U << shift != step || (settings->from & (step - 1)) != 0 ||
        settings->from >> shift > LARGEST_OFFSET || (!settings->reads && !settings->writes)) {
        return SONDE_ERROR_ARGUMENT;
    }
    uint32_t needs =
        AS_FIELD(settings->reads, SONDE_LATENCY_PARAMETERS_READS) |
        AS_FIELD(settings->writes, SONDE_LATENCY_PARAMETERS_WRITES) |
        AS_FIELD(settings->reads && settings->writes, SONDE_LATENCY_PARAMETERS_TOGETHER);
    *control = AS_FIELD(settings->reads, SONDE_LATENCY_CONTROL_READS) |
               AS_FIELD(settings->writes, SONDE_LATENCY_CONTROL_WRITES) |
               AS_FIELD(settings->linear, SONDE_LATENCY_CONTROL_LINEAR) |
               AS_FIELD(shift, SONDE_LATENCY_CONTROL_SHIFT) |
               AS_FIELD(settings->from >> shift, SONDE_LATENCY_CONTROL_OFFSET);
    return (parameters & needs) == needs ? SONDE_OK : SONDE_ERROR_ABSENT;
}

static bool has_range(const struct sonde_latency_settings *settings) {
    return settings->first_address != 0 || settings->last_address != 0;
}

static enum sonde_error check_limits(uint32_t parameters,
                                     const struct sonde_latency_settings *settings) {
    uint32_t bits = FIELD_OF(parameters, SONDE_LATENCY_PARAMETERS_RANGE_BITS);
    uint64_t highest = join_words(low_bits(bits), bits > 32 ? low_bits(bits - 32) : 0);
    if (has_range(settings) && bits == 0) {
        return SONDE_ERROR_ABSENT;
    }
    if (settings->first_address > settings->last_address || settings->last_address > highest) {
        return SONDE_ERROR_BAD_ADDRESS;
    }
    if (settings->hang_cycles >
            low_bits(FIELD_OF(parameters, SONDE_LATENCY_PARAMETERS_LATENCY_BITS)) ||
        name_bytes(settings->name) > SONDE_LATENCY_NAME_BYTES) {
        return SONDE_ERROR_ARGUMENT;
    }
    return SONDE_OK;
}

static bool takes_notes(const struct sonde *sonde) {
    return sonde != NULL && sonde->region.bytes != 0 && sonde->region.format != 1;
}

static bool is_noted(const struct sonde_latency *latency, const struct sonde *sonde) {
    return sonde != NULL && latency->noted && is_current_run(sonde, latency->run_id);
}

static enum sonde_error check_run(const struct sonde_latency *latency, const struct sonde *sonde,
                                  const struct sonde_latency_settings *settings) {
    uint32_t counters = sonde->parameter[SONDE_PARAM_COUNTERS];
    if (settings->first_counter > counters ||
        latency->counters > counters - settings->first_counter) {
        return SONDE_ERROR_BAD_RANGE;
    }
    if (settings->line >= sonde->parameter[SONDE_PARAM_EVENTS_PER_COUNTER]) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (is_noted(latency, sonde)) {
        return SONDE_ERROR_BUSY;
    }
    uint32_t both_notes = 2 * note_bytes(NOTE_NAME + name_bytes(settings->name));
    bool fits = both_notes <= sonde->region.bytes_on_offer - sonde->region.bytes;
    return !takes_notes(sonde) || fits ? SONDE_OK : SONDE_ERROR_NO_SPACE;
}

// A clear would make the total of a counter partial that an earlier record holds, so only those
// that need it get one.
static enum sonde_error set_counters_up(const struct sonde_latency *latency,
                                        const struct sonde *sonde) {
    enum sonde_error error = SONDE_OK;
    for (uint32_t i = 0; i < latency->counters && error == SONDE_OK; i++) {
        uint32_t counter = latency->first_counter + i;
        uint64_t value = 0;
        error = sonde_counter_configure(sonde, counter, latency->line, SONDE_MODE_SUM);
        if (error == SONDE_OK) {
            error = sonde_counter_read(sonde, counter, &value);
        }
        if (value != 0) {
            error = sonde_counter_clear(sonde, counter);
        }
    }
    return error;
}

static void put_word(uint8_t *bytes, uint32_t word) {
    for (uint32_t i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(word >> (8 * i));
    }
}

static enum sonde_error note(const struct sonde_latency *latency, struct sonde *sonde,
                             uint32_t control) {
    uint8_t bytes[NOTE_NAME + SONDE_LATENCY_NAME_BYTES];
    for (uint32_t offset = 0; offset < REGISTER_BYTES; offset += 4) {
        put_word(&bytes[offset], page_read(latency->platform, offset));
    }
    put_word(&bytes[SONDE_LATENCY_CONTROL], control);
    put_word(&bytes[REGISTER_BYTES], latency->line);
    uint32_t length = smaller(name_bytes(latency->name), SONDE_LATENCY_NAME_BYTES);
    for (uint32_t i = 0; i < length; i++) {
        bytes[NOTE_NAME + i] = (uint8_t)latency->name[i];
    }
    return sonde_note(sonde, SONDE_NOTE_ADAPTER, latency->first_counter, bytes, NOTE_NAME + length);
}

static void write_pair(const struct sonde_platform *platform, uint32_t offset, uint64_t value) {
    page_write(platform, offset, (uint32_t)value);
    page_write(platform, offset + 4, (uint32_t)(value >> 32));
}

enum sonde_error sonde_latency_start(struct sonde_latency *latency, struct sonde *sonde,
                                     const struct sonde_latency_settings *settings) {
    const struct sonde_platform *platform = latency->platform;
    if (platform == NULL) {
        return SONDE_ERROR_NO_DEVICE;
    }
    uint32_t control = 0;
    enum sonde_error error = choose_control(latency->parameters, settings, &control);
    if (error == SONDE_OK) {
        error = check_limits(latency->parameters, settings);
    }
    if (error == SONDE_OK && sonde != NULL) {
        error = check_run(latency, sonde, settings);
    }
    if (error != SONDE_OK) {
        return error;
    }

    page_write(platform, SONDE_LATENCY_CONTROL, 0);
    write_pair(platform, SONDE_LATENCY_FIRST_LO, settings->first_address);
    write_pair(platform, SONDE_LATENCY_LAST_LO,
               has_range(settings) ? settings->last_address : UINT64_MAX);
    page_write(platform, SONDE_LATENCY_HANG, settings->hang_cycles);
    page_write(platform, SONDE_LATENCY_LONGEST, 0);
    latency->first_counter = settings->first_counter;
    latency->line = settings->line;
    latency->name = settings->name;
    latency->noted = false;
    control |= SONDE_LATENCY_CONTROL_ENABLE_MASK;
    if (sonde != NULL) {
        error = set_counters_up(latency, sonde);
    }
    if (error == SONDE_OK && takes_notes(sonde)) {
        error = note(latency, sonde, control);
        latency->noted = error == SONDE_OK;
        latency->run_id = sonde->region.run_id;
    }
    // Last, so that the driver's own accesses are not timed.
    if (error == SONDE_OK) {
        page_write(platform, SONDE_LATENCY_CONTROL, control);
    }
    return error;
}

enum sonde_error sonde_latency_stop(const struct sonde_latency *latency, struct sonde *sonde) {
    if (latency->platform == NULL) {
        return SONDE_ERROR_NO_DEVICE;
    }
    uint32_t control = page_read(latency->platform, SONDE_LATENCY_CONTROL);
    if ((control & SONDE_LATENCY_CONTROL_ENABLE_MASK) == 0) {
        return SONDE_OK;
    }
    control &= ~(uint32_t)SONDE_LATENCY_CONTROL_ENABLE_MASK;
    page_write(latency->platform, SONDE_LATENCY_CONTROL, control);
    return is_noted(latency, sonde) ? note(latency, sonde, control) : SONDE_OK;
}

enum sonde_error sonde_latency_longest(const struct sonde_latency *latency, uint32_t *cycles,
                                       bool *hung) {
    if (latency->platform == NULL) {
        return SONDE_ERROR_NO_DEVICE;
    }
    uint32_t word = page_read(latency->platform, SONDE_LATENCY_LONGEST);
    *cycles = FIELD_OF(word, SONDE_LATENCY_LONGEST_CYCLES);
    *hung = (word & SONDE_LATENCY_LONGEST_HUNG_MASK) != 0;
    return SONDE_OK;
}
