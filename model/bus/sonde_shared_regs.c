// sonde_shared_regs: identity, interrupts, time, the window and bus errors.
#include "sonde_model_bus.h"

enum {
    ATTRIBUTES_MASK = SONDE_DMA_ATTRIBUTES_CACHE_MASK | SONDE_DMA_ATTRIBUTES_PROT_MASK |
                      SONDE_DMA_ATTRIBUTES_QOS_MASK,
    BLOCK_IRQS = SONDE_IRQ_STATUS_BUS_ERROR_MASK | SONDE_IRQ_STATUS_COUNTER_MASK |
                 SONDE_IRQ_STATUS_TRACE_MASK,
    COUNTER_FEATURES =
        SONDE_FEATURES_ALL_MODES_MASK | SONDE_FEATURES_THRESHOLDS_MASK | SONDE_FEATURES_LOADS_MASK,
    USUAL_FEATURES = SONDE_FEATURES_FORMAT_1_MASK | SONDE_FEATURES_FORMAT_2_MASK |
                     SONDE_FEATURES_RECORDER_MASK | COUNTER_FEATURES |
                     SONDE_FEATURES_SET_WINDOW_MASK,
};

static bool can_compress(const struct sonde_model_params *params) {
    return params->trace_compress != 0 && params->trace_sources != 0;
}

// The bits of FEATURES that the parameters remove.
static uint32_t absent(const struct sonde_model_params *params) {
    return SONDE_IN_FIELD(params->no_format_1, SONDE_FEATURES_FORMAT_1) |
           SONDE_IN_FIELD(params->no_recorder, SONDE_FEATURES_RECORDER) |
           (params->plain_counters ? COUNTER_FEATURES : 0) |
           SONDE_IN_FIELD(params->fixed_window_pages != 0, SONDE_FEATURES_SET_WINDOW);
}

static uint32_t irq_status(const struct sonde_shared_regs *regs,
                           const struct sonde_shared_regs_inputs *in) {
    return SONDE_IN_FIELD(regs->cause_q != SONDE_FAULT_CAUSE_NONE, SONDE_IRQ_STATUS_BUS_ERROR) |
           SONDE_IN_FIELD(in->counter_irq, SONDE_IRQ_STATUS_COUNTER) |
           SONDE_IN_FIELD(in->trace_irq, SONDE_IRQ_STATUS_TRACE) |
           SONDE_IN_FIELD(in->fifo_irq, SONDE_IRQ_STATUS_FIFO);
}

static uint32_t bus_error(const struct sonde_shared_regs *regs) {
    return SONDE_BUS_ERROR_VALID_MASK | SONDE_IN_FIELD(regs->more_q, SONDE_BUS_ERROR_MORE) |
           SONDE_IN_FIELD(regs->cause_q, SONDE_BUS_ERROR_CAUSE) |
           SONDE_IN_FIELD(regs->origin_q, SONDE_BUS_ERROR_ORIGIN);
}

static uint32_t read_parameter(const struct sonde_model_params *params, uint32_t offset) {
#define VALUE_OF(name, field) params->field,
    const unsigned parameters[SONDE_PARAMETER_ELEMENTS] = {SONDE_FOR_EACH_PARAM(VALUE_OF)};
#undef VALUE_OF
    uint32_t index = (offset - SONDE_PARAMETER) / SONDE_PARAMETER_STRIDE;
    return index < SONDE_PARAMETER_ELEMENTS ? parameters[index] : 0;
}

static uint32_t read_register(const struct sonde_shared_regs *regs,
                              const struct sonde_model_params *params,
                              const struct sonde_shared_regs_inputs *in, uint32_t offset) {
    const struct sonde_bus_settings *settings = &regs->settings;
    bool faulted = regs->cause_q != SONDE_FAULT_CAUSE_NONE;
    uint64_t base = sonde_window_base(params);
    switch (offset) {
    case SONDE_ID:
        return SONDE_ID_RESET;
    case SONDE_VERSION:
        return SONDE_VERSION_RESET + SONDE_IN_FIELD(absent(params) != 0, SONDE_VERSION_MAJOR);
    case SONDE_RUN_ID:
        return settings->run_id;
    case SONDE_FORMAT:
        return SONDE_IN_FIELD(settings->format_2 ? 2 : 1, SONDE_FORMAT_VERSION) |
               SONDE_IN_FIELD(regs->compress, SONDE_FORMAT_COMPRESS);
    case SONDE_FEATURES:
        return (USUAL_FEATURES & ~absent(params)) |
               SONDE_IN_FIELD(can_compress(params), SONDE_FEATURES_COMPRESS);
    case SONDE_IRQ_STATUS:
        return irq_status(regs, in);
    case SONDE_IRQ_ENABLE:
        return regs->irq_enable_q;
    case SONDE_TIME_LO:
    case SONDE_TIME_HI:
        return sonde_half(in->now, offset);
    case SONDE_WINDOW_FIRST_LO:
    case SONDE_WINDOW_FIRST_HI:
        return sonde_half(base | settings->window_first << SONDE_PAGE_BITS, offset);
    case SONDE_WINDOW_LAST_LO:
    case SONDE_WINDOW_LAST_HI:
        return sonde_half(base | settings->window_last << SONDE_PAGE_BITS, offset);
    case SONDE_WINDOW_CONTROL:
        return SONDE_IN_FIELD(settings->window_enable, SONDE_WINDOW_CONTROL_ENABLE) |
               SONDE_IN_FIELD(regs->lock_q, SONDE_WINDOW_CONTROL_LOCK);
    case SONDE_DMA_ATTRIBUTES:
        return settings->attributes[SONDE_CLIENT_DMA];
    case SONDE_TRACE_ATTRIBUTES:
        return settings->attributes[SONDE_CLIENT_TRACE];
    case SONDE_BUS_ERROR:
        return faulted ? bus_error(regs) : 0;
    case SONDE_BUS_ERROR_ADDRESS_LO:
    case SONDE_BUS_ERROR_ADDRESS_HI:
        return faulted ? sonde_half(base | regs->fault_addr_q, offset) : 0;
    default:
        return read_parameter(params, offset);
    }
}

static void select_format(struct sonde_shared_regs *regs, unsigned format, bool compress) {
    regs->settings.format_2 = format == 2;
    regs->compress = format == 2 && compress;
    regs->keep_notes = false;
}

// False if the write is refused.
static bool write_register(struct sonde_shared_regs *regs, const struct sonde_model_params *params,
                           uint32_t offset, uint32_t data) {
    struct sonde_bus_settings *settings = &regs->settings;
    switch (offset) {
    case SONDE_RUN_ID:
        settings->run_id = data;
        select_format(regs, params->no_format_1 ? 2 : 1, false);
        break;
    case SONDE_FORMAT: {
        unsigned format = SONDE_FIELD_OF(data, SONDE_FORMAT_VERSION);
        if (format != 2 && (format != 1 || params->no_format_1)) {
            return false;
        }
        select_format(regs, format, (data & SONDE_FORMAT_COMPRESS_MASK) && can_compress(params));
        break;
    }
    case SONDE_IRQ_ENABLE:
        regs->irq_enable_q =
            data & (BLOCK_IRQS | sonde_mask(params->injection_fifos) << SONDE_IRQ_ENABLE_FIFO_LSB);
        break;
    case SONDE_DMA_ATTRIBUTES:
    case SONDE_TRACE_ATTRIBUTES:
        if (params->fixed_window_pages == 0) {
            bool of_dma = offset == SONDE_DMA_ATTRIBUTES;
            settings->attributes[of_dma ? SONDE_CLIENT_DMA : SONDE_CLIENT_TRACE] =
                data & ATTRIBUTES_MASK;
        }
        break;
    case SONDE_WINDOW_FIRST_LO:
    case SONDE_WINDOW_FIRST_HI:
    case SONDE_WINDOW_LAST_LO:
    case SONDE_WINDOW_LAST_HI: {
        if (settings->window_enable || regs->lock_q) {
            return false;
        }
        uint64_t *page =
            offset < SONDE_WINDOW_LAST_LO ? &settings->window_first : &settings->window_last;
        uint64_t addr = sonde_with_half(*page << SONDE_PAGE_BITS, offset, data);
        *page = (addr & sonde_mask(params->axi_addr_width)) >> SONDE_PAGE_BITS;
        break;
    }
    case SONDE_WINDOW_CONTROL:
        if (regs->lock_q) {
            return false;
        }
        settings->window_enable = data & SONDE_WINDOW_CONTROL_ENABLE_MASK;
        regs->lock_q = data & SONDE_WINDOW_CONTROL_LOCK_MASK;
        break;
    case SONDE_BUS_ERROR:
        if (data & SONDE_BUS_ERROR_VALID_MASK) {
            regs->cause_q = SONDE_FAULT_CAUSE_NONE;
        }
        break;
    default:
        break;
    }
    return true;
}

// The parameters are a page of their own, which follows this one.
static int decode(const struct sonde_reg_request *request) {
    uint32_t offset = 4 * request->reg_addr;
    if (offset < SONDE_PARAMETER) {
        return sonde_model_reg_page_decode(SONDE_SHARED_MAPPED, offset, request->reg_write);
    }
    int parameter = sonde_model_reg_page_decode((uint32_t)sonde_mask(SONDE_PARAMETER_ELEMENTS),
                                                offset - SONDE_PARAMETER, request->reg_write);
    return parameter == SONDE_NOBODY ? SONDE_NOBODY : (int)offset;
}

// The first fault stays until software clears it.
static void latch(struct sonde_shared_regs *regs, uint8_t cause, uint8_t origin, uint64_t addr) {
    if (cause == SONDE_FAULT_CAUSE_NONE) {
        return;
    }
    regs->more_q = regs->cause_q != SONDE_FAULT_CAUSE_NONE;
    if (!regs->more_q) {
        regs->cause_q = cause;
        regs->origin_q = origin;
        regs->fault_addr_q = addr;
    }
}

void sonde_shared_regs_step(struct sonde_shared_regs *regs, const struct sonde_model_params *params,
                            const struct sonde_shared_regs_inputs *in) {
    const struct sonde_reg_request *request = &in->request;
    regs->irq = (irq_status(regs, in) & regs->irq_enable_q) != 0;
    regs->keep_notes = regs->settings.format_2;

    uint32_t value = 0;
    bool refused = false;
    if (regs->page.active_q && regs->page.selected != SONDE_NOBODY) {
        uint32_t offset = (uint32_t)regs->page.selected;
        value = read_register(regs, params, in, offset);
        refused = request->reg_write && !write_register(regs, params, offset, request->reg_wdata);
    }
    sonde_model_reg_page_step(&regs->page, in->rst, request->reg_start,
                              request->reg_start ? decode(request) : SONDE_NOBODY, value, refused);

    latch(regs, in->read_fault, SONDE_FAULT_ORIGIN_DMA_READ, in->read_fault_addr);
    latch(regs, in->write_fault,
          in->write_fault_trace ? SONDE_FAULT_ORIGIN_TRACE_WRITE : SONDE_FAULT_ORIGIN_DMA_WRITE,
          in->write_fault_addr);

    if (in->rst) {
        *regs = (struct sonde_shared_regs){
            .page = regs->page,
            .settings.attributes = {SONDE_DMA_ATTRIBUTES_RESET, SONDE_TRACE_ATTRIBUTES_RESET}};
        regs->settings.format_2 = params->no_format_1;
        if (params->fixed_window_pages != 0) {
            regs->settings.window_enable = regs->lock_q = true;
            regs->settings.window_last = params->fixed_window_pages - 1;
        }
    }
}
