#include "sonde_pc_sampling.h"

#include "sonde_io.h"
#include "sonde_pc_sampler_regs.h"

static uint32_t read_register(const struct sonde_platform *platform, uint32_t offset) {
    if (platform->register_read != NULL) {
        return platform->register_read(platform->context, offset);
    }
    return platform->registers[offset / 4];
}

// The barriers keep the write between the trace's start and its stop, which go to another device.
static void write_control(const struct sonde_platform *platform, uint32_t value) {
    if (platform->barrier != NULL) {
        platform->barrier(platform->context);
    }
    if (platform->register_write != NULL) {
        platform->register_write(platform->context, SONDE_PC_SAMPLER_CONTROL, value);
    } else {
        platform->registers[SONDE_PC_SAMPLER_CONTROL_WORD] = value;
    }
    if (platform->barrier != NULL) {
        platform->barrier(platform->context);
    }
}

enum sonde_error sonde_pc_sampling_init(struct sonde_pc_sampling *sampling,
                                        const struct sonde_platform *platform) {
    sampling->platform = NULL;
    bool has_hooks = platform->register_read != NULL && platform->register_write != NULL;
    if (platform->registers == NULL && !has_hooks) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (read_register(platform, SONDE_PC_SAMPLER_ID) != SONDE_PC_SAMPLER_ID_RESET) {
        return SONDE_ERROR_NO_DEVICE;
    }
    uint32_t version = read_register(platform, SONDE_PC_SAMPLER_VERSION);
    if (FIELD_OF(version, SONDE_PC_SAMPLER_VERSION_MAJOR) !=
        FIELD_OF(SONDE_PC_SAMPLER_VERSION_RESET, SONDE_PC_SAMPLER_VERSION_MAJOR)) {
        return SONDE_ERROR_VERSION;
    }
    uint32_t parameters = read_register(platform, SONDE_PC_SAMPLER_PARAMETERS);
    sampling->last_event = FIELD_OF(parameters, SONDE_PC_SAMPLER_PARAMETERS_LINES);
    sampling->longest_period =
        low_bits(FIELD_OF(parameters, SONDE_PC_SAMPLER_PARAMETERS_PERIOD_BITS));
    sampling->platform = platform;
    return SONDE_OK;
}

enum sonde_error sonde_pc_sampling_start(const struct sonde_pc_sampling *sampling, uint32_t event,
                                         uint32_t period) {
    if (sampling->platform == NULL) {
        return SONDE_ERROR_NO_DEVICE;
    }
    if (event > sampling->last_event) {
        return SONDE_ERROR_ABSENT;
    }
    if (period == 0 || period > sampling->longest_period) {
        return SONDE_ERROR_BAD_PERIOD;
    }
    write_control(sampling->platform, SONDE_PC_SAMPLER_CONTROL_ENABLE_MASK |
                                          (event << SONDE_PC_SAMPLER_CONTROL_EVENT_LSB) |
                                          (period << SONDE_PC_SAMPLER_CONTROL_PERIOD_LSB));
    return SONDE_OK;
}

enum sonde_error sonde_pc_sampling_stop(const struct sonde_pc_sampling *sampling) {
    if (sampling->platform == NULL) {
        return SONDE_ERROR_NO_DEVICE;
    }
    write_control(sampling->platform, 0);
    return SONDE_OK;
}
